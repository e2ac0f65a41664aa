/* Tests for leakage: the ways in which a kernel can contain the labels that it is scored on. */
#include "base/array.h"
#include "kernel/nodes/nodes.h"

const char *mc_kernel_taught_by(const mc_kernel *kernel)
{
    return mc_kernel_has_type(kernel, &mc_aligned_type) ? "kcompose --align"
           : mc_kernel_has_type(kernel, &mc_tuned_type) ? "ktune"
                                                        : NULL;
}

size_t mc_kernel_find_column(const mc_kernel *kernel, const mc_labels *labels)
{
    size_t column =
        kernel->type->find_column != NULL ? kernel->type->find_column(kernel, labels) : 0;
    for (size_t i = 0; i < kernel->type->arity && column == 0; i++)
        column = mc_kernel_find_column(kernel->operands[i], labels);
    return column;
}

static bool has_zero_mean(const gsl_matrix *matrix)
{
    double sum = 0, trace = 0;
    for (size_t i = 0; i < matrix->size1; i++) {
        sum += mc_array_sum(mc_row(matrix, i), matrix->size2);
        trace += mc_row(matrix, i)[i];
    }
    return mc_sum_is_cancelled(sum, trace);
}

bool mc_kernel_has_centering(const mc_kernel *kernel)
{
    const mc_kernel_type *type = kernel->type;
    if (mc_kernel_stored(kernel) != NULL)
        return has_zero_mean(mc_kernel_stored(kernel));
    bool found =
        type == &mc_center_type || (type->is_centered != NULL && type->is_centered(kernel));
    /* Distances do not depend on the origin. */
    for (size_t i = 0; i < type->arity && !found && type != &mc_feature_gaussian_type; i++)
        found = mc_kernel_has_centering(kernel->operands[i]);
    return found;
}
