/* The twin of a leaf on dense columns, which computes in single precision. */
#ifndef MERCER_ITEMS_VECTOR_TWIN_H
#define MERCER_ITEMS_VECTOR_TWIN_H

#include "kernel/core/type.h"

/* The member single of mc_kernel_type. */
mc_kernel *mc_vector_twin(mc_kernel *leaf, mc_context *context);

#endif
