/* Which machines are solved by decomposition, on tiles of the kernel's twin. */
#ifndef MERCER_METHOD_SVM_TWIN_H
#define MERCER_METHOD_SVM_TWIN_H

#include "method/svm/plan.h"

/* Sets a twin for the plan's machines, which the caller releases; or NULL, if they do better on
 * single rows or on the whole matrix. Each is trained for so many values. The choice depends
 * neither on the threads nor on the memory budget, so neither do the solutions. */
mc_status mc_svm_choose_twin(const mc_svm_plan *plan, size_t values, mc_kernel *kernel,
                             mc_kernel **twin, mc_context *context);

/* A machine with fewer items than this does without it. */
enum { MC_SVM_LEAST_DECOMPOSED = 750 };

#endif
