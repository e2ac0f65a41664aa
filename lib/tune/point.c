/* What a point of the space stands for: a kernel, and a density of the prior. */
#include "tune/space.h"

static gsl_matrix *scales_at(const mc_space *space, const mc_scaled_leaf *leaf, const double *x,
                             mc_context *context)
{
    gsl_matrix *scales = mc_matrix_zeros(leaf->base->size1, leaf->base->size2, context);
    if (scales == NULL)
        return NULL;
    for (const mc_link *link = leaf->links; link < leaf->links + leaf->count; link++)
        scales->data[link->entry] +=
            link->coefficient * mc_logarithm_at(space, x, link->coordinate);
    for (size_t k = 0; k < scales->size1 * scales->size2; k++)
        scales->data[k] = k < leaf->first_additive ? leaf->base->data[k] * exp(scales->data[k])
                                                   : leaf->base->data[k] + scales->data[k];
    return scales;
}

mc_kernel *mc_kernel_at(const mc_space *space, const double *x, mc_kernel *kernel,
                        mc_context *context)
{
    MC_AUTO mc_setting *settings =
        mc_duplicate(space->starts, space->parameters, sizeof *settings, context);
    if (settings == NULL)
        return NULL;
    for (size_t i = 0; i < space->parameters; i++)
        settings[i].value *= exp(mc_logarithm_at(space, x, MC_FIRST_PARAMETER + i));
    MC_AUTO_KERNEL mc_kernel *result =
        mc_kernel_with_parameters(kernel, settings, space->parameters, context);
    for (size_t i = 0; result != NULL && i < space->leaf_count; i++) {
        MC_AUTO_KERNEL mc_kernel *before = MC_TAKE(result);
        MC_AUTO const mc_kernel **leaves = mc_scalable_leaves(before, context);
        MC_AUTO_MATRIX gsl_matrix *scales = scales_at(space, &space->leaves[i], x, context);
        if (leaves != NULL && scales != NULL)
            result =
                mc_kernel_with_scales(before, leaves[space->leaves[i].ordinal], scales, context);
    }
    return MC_TAKE(result);
}

void mc_add_linked_gradient(const mc_scaled_leaf *leaf, const gsl_matrix *scales,
                            const gsl_matrix *by_scales, double *gradient)
{
    for (const mc_link *link = leaf->links; link < leaf->links + leaf->count; link++)
        gradient[link->coordinate] +=
            link->coefficient * by_scales->data[link->entry] *
            (link->entry < leaf->first_additive ? scales->data[link->entry] : 1);
}

double mc_add_prior(const mc_space *space, const double *x, double *gradient)
{
    double sum = 0;
    for (size_t i = 0; i < space->count; i++) {
        const double deviation = space->coordinates[i].deviation;
        const double z = mc_logarithm_at(space, x, i) / deviation;
        sum += z * z / 2;
        if (gradient != NULL)
            gradient[i] += z / deviation;
    }
    return sum;
}
