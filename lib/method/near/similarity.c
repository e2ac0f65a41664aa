#include "method/near/similarity.h"

#include "items/common/kind.h"
#include "kernel/nodes/nodes.h"

#include <math.h>

static double product_value(double product, double square, double other_square)
{
    (void)square, (void)other_square;
    return product;
}

static mc_threshold product_threshold(double value, double square)
{
    (void)square;
    return (mc_threshold){.constant = value};
}

static double cosine_value(double product, double square, double other_square)
{
    return product > 0 ? product / sqrt(square * other_square) : 0;
}

static mc_threshold cosine_threshold(double value, double square)
{
    return (mc_threshold){.linear = value * sqrt(square)};
}

static mc_threshold tanimoto_threshold(double value, double square)
{
    const double share = value / (1 + value);
    return (mc_threshold){share * square, .quadratic = share};
}

static double closeness_value(double product, double square, double other_square)
{
    return 2 * product - (square + other_square);
}

/* A little is taken off: the sum of large squares is rounded, and a float cannot hold a threshold
 * just below 0. */
static mc_threshold closeness_threshold(double value, double square)
{
    return (mc_threshold){(square + value) / 2 - 1e-15 * square - 1e-6, .quadratic = 0.5};
}

static const mc_similarity product = {product_value, product_threshold, 0, INFINITY},
                           cosine = {cosine_value, cosine_threshold, 0, 1},
                           tanimoto = {mc_tanimoto_of, tanimoto_threshold, 0, 1},
                           closeness = {closeness_value, closeness_threshold, -INFINITY, 0};

mc_count_kernel mc_as_count_kernel(mc_kernel *kernel)
{
    mc_kernel *node = mc_unmarked(kernel);
    const mc_similarity *similarity = node->type == &mc_normalize_type  ? &cosine
                                      : node->type == &mc_tanimoto_type ? &tanimoto
                                      : node->type == &mc_distance_type ? &closeness
                                                                        : &product;
    mc_kernel *leaf = similarity == &product ? node : mc_unmarked(node->operands[0]);
    if (leaf->type->fill != mc_kind_fill || mc_kind_of(leaf)->factors == NULL)
        return (mc_count_kernel){0};
    const mc_sparse_factors factors = mc_kind_of(leaf)->factors(leaf);
    return (mc_count_kernel){factors.rows != NULL ? similarity : NULL, leaf, factors};
}
