/* The types of kernel that do not depend on the kind of item. */
#ifndef MERCER_KERNEL_NODES_NODES_H
#define MERCER_KERNEL_NODES_NODES_H

#include "kernel/stored/stored.h"

/* Entry by entry: a + b and a b; then, with the node's number c, c a, a / c, a + c, a^c, exp a. */
extern const mc_kernel_type mc_sum_type, mc_product_type;
extern const mc_kernel_type mc_scale_type, mc_divide_type, mc_shift_type, mc_power_type,
    mc_exp_type;

/* c a again: for a term of a sum that ktune has given a weight, and for all that it has tuned. */
extern const mc_kernel_type mc_weight_type, mc_tuned_type;

static inline bool mc_is_scaling(const mc_kernel_type *type)
{
    return type == &mc_scale_type || type == &mc_weight_type || type == &mc_tuned_type;
}

extern const mc_kernel_type mc_normalize_type, mc_center_type;

/* The Gaussian kernel in its operand's feature space. Its number is sigma. */
extern const mc_kernel_type mc_feature_gaussian_type;

/* Its number times the squared distance in its operand's feature space. It cannot be saved. */
extern const mc_kernel_type mc_distance_type;

extern const mc_kernel_type mc_tanimoto_type;

/* The Tanimoto coefficient of two vectors, from their product and their squared norms; 0 for 0/0.
 * Halving the terms keeps their sum from overflowing. */
static inline double mc_tanimoto_of(double product, double square, double other_square)
{
    const double half_union = (square / 2 + other_square / 2) - product / 2;
    return product / 2 / (half_union + (product == 0 && half_union == 0));
}

/* True for the nodes that need k(x,x) of their operand's items. */
static inline bool mc_needs_diagonal(const mc_kernel_type *type)
{
    return type == &mc_normalize_type || type == &mc_feature_gaussian_type ||
           type == &mc_tanimoto_type;
}

/* The member "version" of a type that version 1 lacks. */
size_t mc_second_version(const mc_kernel *node);

/* Passes its operand on. Its number is that operand's position among the inputs of an expression,
 * which is the order in which a model asks for new items. */
extern const mc_kernel_type mc_input_type;

/* Passes on a sum whose weights were learnt from labels. */
extern const mc_kernel_type mc_aligned_type;

/* Passes its operand on. Its number holds the mc_line_rule bits that the operand's items were read
 * by, and that new items are read by too. */
extern const mc_kernel_type mc_dialect_type;

/* True for those three. */
static inline bool mc_is_marker(const mc_kernel_type *type)
{
    return type == &mc_input_type || type == &mc_aligned_type || type == &mc_dialect_type;
}

/* The kernel under any markers, which is borrowed. */
static inline mc_kernel *mc_unmarked(mc_kernel *kernel)
{
    while (mc_is_marker(kernel->type))
        kernel = kernel->operands[0];
    return kernel;
}

/* Leaves: 1 between an item and itself; and f(x) f(z). */
extern const mc_kernel_type mc_identity_type, mc_outer_type;

/* The identity kernel in the shape of another. */
mc_kernel *mc_identity_like(const mc_kernel *like, mc_context *context);

/* The kernel f(x) f(z) of a column of numbers. */
mc_kernel *mc_outer_read(mc_source *source, mc_context *context);

#endif
