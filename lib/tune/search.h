/* The stages of one search for a kernel's parameters. */
#ifndef MERCER_TUNE_SEARCH_H
#define MERCER_TUNE_SEARCH_H

#include "kernel/nodes/recipe.h"

typedef struct {
    const mc_recipe *recipe;
    mc_scales scales; /* in place of the recipe's */
    mc_index items;   /* whose labels it may see */
    double from, to;  /* the part of the bar of progress that it spans */
} mc_search_plan;

static inline void mc_report_tuning(const mc_search_plan *plan, double done, mc_context *context)
{
    mc_progress(context, "tuning", plan->from + (plan->to - plan->from) * done, 1);
}

/* The most items that are taken as one block, within the budget. */
size_t mc_largest_block(const mc_recipe *recipe, const mc_context *context);

/* A tuned node on all the items of a kernel whose leaves have the scales that they were read with.
 * Whatever the recipe learns, it starts from the recipe's values, not the kernel's. */
mc_kernel *mc_search_parameters(mc_kernel *kernel, const mc_search_plan *plan, mc_context *context);

#endif
