/* The parameters of any kernel: their list, a copy with other values, and derivatives by them. */
#ifndef MERCER_KERNEL_CORE_PARAMETERS_H
#define MERCER_KERNEL_CORE_PARAMETERS_H

#include "kernel/core/formula.h"
#include "kernel/core/kernel.h"

/* A parameter has the name of its long option, or in an expression "scale", "divisor", "shift",
 * "power" or "sigma". Where several have one name, each is prefixed with the operand that it lies
 * in, as in "K2.sigma". Those that still clash are numbered from 1, as in "scale2". Saving, binding
 * and views change no name. */
typedef struct {
    const char *name;
    double value;
    mc_interval range;
    bool differentiable;
    mc_value_list candidates; /* which are borrowed; see candidates.h */
    const mc_kernel *node;    /* the training node that has it, */
    size_t index;             /* and its position in that node's formula */
} mc_kernel_parameter;

typedef struct {
    mc_kernel_parameter *at;
    size_t count, capacity;
    mc_names names; /* which own the text */
} mc_parameter_list;

#define MC_AUTO_PARAMETERS MC_CLEANUP(mc_parameter_list_clear)
void mc_parameter_list_clear(mc_parameter_list *list);

/* Fills a list of all zeros, operands before their node, and a shared node once. It leaves out a
 * parameter that has no value, such as gamma where sigma gives the width. Clear the list whether or
 * not this succeeds. */
mc_status mc_kernel_parameters(const mc_kernel *kernel, mc_parameter_list *list,
                               mc_context *context);

/* The parameter of that name in the list. If there is none it fails, and names those there are. */
mc_kernel_parameter *mc_find_parameter(const mc_parameter_list *list, const char *name,
                                       mc_context *context);

/* True if the parameter is that of the node or of one under it. The node may be NULL. */
bool mc_depends_on(const mc_kernel *node, const mc_kernel_parameter *parameter);

typedef struct {
    const char *name;
    double value;
} mc_setting;

/* The same kernel with other values for some of its parameters, which then have no candidates. It
 * shares all item sets with the original, and every subtree in which no value changes. So two such
 * kernels must not be prepared at the same time, unless the original has been prepared. */
mc_kernel *mc_kernel_with_parameters(mc_kernel *kernel, const mc_setting *settings, size_t count,
                                     mc_context *context);

/* The same for a training kernel with a copy of other scales in one of its leaves, which has no
 * candidates. NULL gives that leaf the scales that it was read with, if any. */
mc_kernel *mc_kernel_with_scales(mc_kernel *kernel, const mc_kernel *leaf, const gsl_matrix *scales,
                                 mc_context *context);

/* The derivative of every entry by one parameter. It is a kernel of the same shape, so
 * mc_kernel_prepare and mc_kernel_fill give any tile of it. It serves only to compute values: do
 * not save it, bind it or ask for its parameters. */
mc_kernel *mc_kernel_derivative(mc_kernel *kernel, const char *name, mc_context *context);

/* Likewise the derivative of each entry off the diagonal by the same entry of a leaf, whose own
 * diagonal is held constant. No centring or view may stand above that leaf. */
mc_kernel *mc_kernel_sensitivity(mc_kernel *kernel, const mc_kernel *leaf, mc_context *context);

#endif
