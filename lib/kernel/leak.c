/* The two ways in which labels can find their way into a lazy kernel. */
#include "kernel/nodes.h"

bool mc_kernel_has_seen_labels(const mc_kernel *kernel)
{
    bool seen = kernel->type == &mc_aligned_type;
    for (size_t i = 0; i < kernel->type->arity && !seen; i++)
        seen = mc_kernel_has_seen_labels(kernel->operands[i]);
    return seen;
}

size_t mc_kernel_find_column(const mc_kernel *kernel, const double *values)
{
    size_t column =
        kernel->type->find_column != NULL ? kernel->type->find_column(kernel, values) : 0;
    for (size_t i = 0; i < kernel->type->arity && column == 0; i++)
        column = mc_kernel_find_column(kernel->operands[i], values);
    return column;
}
