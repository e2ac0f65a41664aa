#include "tune/probe.h"

#include "tune/start.h"

enum { MOST_POWERS = 8, NARROWINGS = 4 };

/* Gains in the loss, which is a negative log probability: one that is worth a move, and one that
 * shows that a likelihood without an intercept is the wrong model. */
static const double CLEAR_GAIN = 1, DECISIVE_GAIN = 10;

/* Raises the factor by powers of 10 while that pays, and gives the value there. */
static mc_status raise_factor(mc_objective *objective, const double *origin, double *least,
                              mc_context *context)
{
    MC_TRY(mc_objective_evaluate(objective, origin, least, NULL, context));
    for (size_t power = 0; power < MOST_POWERS; power++) {
        const double factor = objective->settings.factor;
        double value = 0;
        objective->settings.factor *= 10;
        const mc_status status = mc_objective_evaluate(objective, origin, &value, NULL, context);
        if (status != MC_OK || value > *least - CLEAR_GAIN) {
            objective->settings.factor = factor;
            return status == MC_BAD_DATA ? MC_OK : status;
        }
        *least = value;
    }
    return MC_OK;
}

mc_status mc_probe_settings(mc_objective *objective, double *first_factor, mc_context *context)
{
    const mc_blocks *blocks = objective->blocks;
    MC_AUTO double *origin = mc_allocate(objective->space->count, sizeof *origin, context);
    MC_AUTO_KERNEL mc_kernel *start =
        origin != NULL ? mc_kernel_at(objective->space, origin, objective->kernel, context) : NULL;
    if (start == NULL)
        return context->status;
    double spread = 1, without = INFINITY, with = INFINITY;
    MC_TRY(mc_find_spread(start,
                          objective->picked ? mc_range(0, blocks->count)
                                            : mc_list(blocks->items, blocks->count),
                          &spread, context));
    mc_loss_settings *settings = &objective->settings;
    settings->factor = *first_factor = 10 / spread;
    /* A kernel that is only conditionally positive fails without an intercept. One whose functions
     * all pass through 0 at some point, as the linear kernel's do, may fit far worse. */
    mc_status status =
        settings->intercept ? MC_OK : raise_factor(objective, origin, &without, context);
    if (status != MC_OK && status != MC_BAD_DATA)
        return status;
    const mc_loss_settings plain = *settings;
    settings->intercept = true;
    settings->factor = *first_factor;
    MC_TRY(raise_factor(objective, origin, &with, context));
    if (with > without - DECISIVE_GAIN)
        *settings = plain;
    return MC_OK;
}

mc_status mc_probe_widths(mc_objective *objective, double first_factor, double value, double *x,
                          bool *moved, mc_context *context)
{
    const mc_space *space = objective->space;
    MC_AUTO double *trial = mc_allocate(space->count, sizeof *trial, context);
    if (trial == NULL)
        return MC_NO_MEMORY;
    trial[MC_FACTOR_COORDINATE] = log(first_factor / objective->settings.factor) /
                                  space->coordinates[MC_FACTOR_COORDINATE].step;
    for (size_t i = MC_FIRST_PARAMETER; i < space->count; i++) {
        const mc_coordinate *own = &space->coordinates[i];
        for (size_t k = 1; own->narrowing != 0 && k <= NARROWINGS; k++) {
            trial[i] =
                fmax(own->least, fmin(own->narrowing * (double)k * log(4), own->most)) / own->step;
            double found = INFINITY;
            const mc_status status = mc_objective_evaluate(objective, trial, &found, NULL, context);
            if (status != MC_OK && status != MC_BAD_DATA)
                return status;
            if (status == MC_OK && found < value - CLEAR_GAIN) {
                value = found;
                memcpy(x, trial, space->count * sizeof *x);
                *moved = true;
            }
        }
        trial[i] = 0;
    }
    return MC_OK;
}
