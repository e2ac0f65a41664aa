#include "tune/start.h"

#include "kernel/nodes/nodes.h"

enum { SPREAD_ITEMS = 100, ITEMS_OF_SMALL_CLASS = 25 };

/* The least noise, as a share of the signal. Classes would otherwise be fitted with none. */
static const double FLOOR_FOR_AMOUNTS = 1e-10, FLOOR_FOR_CLASSES = 1e-4;

/* At this slope a score of 1 against 0 stands for odds of 400 to 1. */
static const double FIRST_SLOPE = 6;
static const mc_coordinate OF_SLOPE = {0.2, 0.5, -3, 1.5};

/* Of the prior on the logarithm of a parameter, under the default criterion. */
static const double DEVIATION = 3;

/* Rows of 0 and 1 are far from Gaussian, so their likelihood only steadies the leave-one-out loss.
 * It has a term for each class but one, and together they count as one; except that small classes
 * make too few errors to learn from, and need them all. */
static double likelihood_weight_of_classes(size_t classes, size_t items)
{
    const double smallness = ITEMS_OF_SMALL_CLASS * (double)classes / (double)items;
    return 0.15 * fmin(1, fmax(smallness, 1 / ((double)classes - 1)));
}

mc_loss_settings mc_first_settings(const mc_recipe *recipe, const mc_kernel *kernel, size_t items)
{
    const bool classes = recipe->classes > 0;
    mc_loss_settings settings = {
        .likelihood_weight = recipe->criterion == MC_CRITERION_LIKELIHOOD,
        .loo_weight = recipe->criterion != MC_CRITERION_LIKELIHOOD,
        .classes = classes,
        .intercept =
            recipe->criterion != MC_CRITERION_LIKELIHOOD || kernel->type == &mc_center_type,
        .floor = classes ? FLOOR_FOR_CLASSES : FLOOR_FOR_AMOUNTS,
        .factor = 1,
        .slope = FIRST_SLOPE,
    };
    if (recipe->criterion == MC_CRITERION_BOTH && classes)
        settings.likelihood_weight = likelihood_weight_of_classes(recipe->classes, items);
    else if (recipe->criterion == MC_CRITERION_BOTH)
        settings.likelihood_weight = settings.loo_weight = 0.5;
    return settings;
}

mc_status mc_find_spread(mc_kernel *kernel, mc_index items, double *spread, mc_context *context)
{
    const mc_index some = mc_slice(items, 0, SPREAD_ITEMS);
    const double count = (double)some.count;
    MC_AUTO_MATRIX gsl_matrix *tile = mc_matrix_new(some.count, some.count, context);
    if (tile == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_kernel_prepare(kernel, context));
    MC_TRY(mc_kernel_fill_all(kernel, some, some, tile, context));
    *spread = 0;
    for (size_t i = 0; i < some.count; i++)
        for (size_t j = 0; j < some.count; j++)
            *spread += (mc_row(tile, i)[i] - mc_row(tile, i)[j]) / count / count;
    if (!(*spread > 1e-300 && *spread < 1e300))
        *spread = 1;
    return MC_OK;
}

/* A parameter may change by a factor of e^15, within its range. The bounds leave room for rounding,
 * and for the step of a finite difference. */
static mc_coordinate coordinate_of(const mc_kernel_parameter *own, double start, double deviation)
{
    const double least = log(fmax(own->range.least, 1e-300) / start) + 1e-3;
    const double most = log(fmin(own->range.most, 1e300) / start) - 1e-12;
    const char *name = own->node->formula->parameters[own->index].name;
    return (mc_coordinate){0.5, deviation, fmin(0, fmax(least, -15)), fmax(0, fmin(most, 15)),
                           (strcmp(name, "gamma") == 0) - (strcmp(name, "sigma") == 0)};
}

mc_status mc_space_add_parameters(mc_space *space, const mc_kernel *kernel, mc_criterion criterion,
                                  mc_index sample, mc_context *context)
{
    MC_AUTO_PARAMETERS mc_parameter_list list = {0};
    MC_TRY(mc_kernel_parameters(kernel, &list, context));
    const double deviation = criterion == MC_CRITERION_BOTH ? DEVIATION : INFINITY;
    const mc_coordinate of_factor = {0.5, deviation, -25, 25};
    MC_TRY(mc_space_add(space, of_factor, 1, context));
    MC_TRY(mc_space_add(space, OF_SLOPE, 1, context));
    for (mc_setting *start = space->starts; start < space->starts + space->parameters; start++) {
        const mc_kernel_parameter *own = mc_find_parameter(&list, start->name, context);
        if (own == NULL)
            return context->status;
        if (own->node->type == &mc_weight_type) {
            MC_TRY(mc_find_spread(own->node->operands[0], sample, &start->value, context));
            start->value = 1 / start->value;
        }
        MC_TRY(mc_space_add(space, coordinate_of(own, start->value, deviation), 1, context));
    }
    return MC_OK;
}
