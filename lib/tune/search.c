/* The search has up to three stages. Each candidate is fitted without scales on a small sample; the
 * best is fitted with them on blocks of random items; and that is refined on all the items or, if
 * they are too many, on blocks of neighbours. */
#include "tune/search.h"

#include "base/array.h"
#include "kernel/nodes/nodes.h"
#include "tune/probe.h"
#include "tune/start.h"

#include <stdlib.h>

/* Sizes of blocks: the least that a budget may force, those of random items and of neighbours, and
 * the most items that are taken as one. */
enum { FEWEST_IN_BLOCK = 50, BLOCK = 800, NEIGHBORS = 1000, WHOLE = 2500, MOST_BLOCKS = 6 };

enum { CANDIDATE_EVALUATIONS = 15 };

typedef struct {
    size_t fitting, refining; /* the most evaluations in those two stages */
    double tolerance;
} effort;

/* A few parameters are fitted to the end. Scales are many, and overfit less if stopped early. */
static effort effort_for(const mc_space *space)
{
    return space->leaf_count > 0 ? (effort){25, 5, 1e-2} : (effort){300, 50, 1e-4};
}

typedef struct {
    const mc_search_plan *plan;
    size_t largest;    /* the size of block that the budget holds */
    mc_kernel *kernel; /* with the values of a row of the starts */
    mc_space space;
    mc_loss_settings settings;
    double *x, value;
    double log_likelihood;
    size_t evaluated; /* the number of items in the last stage */

    mc_context *reporting; /* receives the progress of the stage, which spans this part of all */
    double from, to;
} search;

static void clear_search(search *job)
{
    mc_kernel_release(MC_TAKE(job->kernel));
    mc_space_clear(&job->space);
    free(MC_TAKE(job->x));
}

/* Puts the search at the origin of the space for one row of the starts. */
static mc_status begin(search *job, mc_kernel *kernel, size_t row, mc_scales scales,
                       mc_index sample, mc_context *context)
{
    const mc_recipe *recipe = job->plan->recipe;
    clear_search(job);
    job->settings = mc_first_settings(recipe, kernel, job->plan->items.count);
    job->space.parameters = recipe->continuous;
    if ((job->space.starts = mc_grid_settings(&recipe->starts, row, context)) == NULL ||
        (job->kernel = mc_grid_kernel(kernel, &recipe->starts, row, context)) == NULL)
        return context->status;
    MC_TRY(mc_space_add_parameters(&job->space, job->kernel, recipe->criterion, sample, context));
    MC_TRY(mc_space_add_scales(&job->space, job->kernel, scales, context));
    MC_TRY(mc_require_memory(mc_minimization_bytes(job->space.count), "tuning so many scales",
                             "raise --memory, or give --scales none", context));
    job->x = mc_allocate(job->space.count, sizeof *job->x, context);
    return job->x != NULL ? MC_OK : MC_NO_MEMORY;
}

typedef struct {
    search *job;
    mc_objective *objective;
    size_t evaluations, most_evaluations;
} stage;

static mc_status evaluate_and_report(void *data, const double *x, double *value, double *gradient,
                                     mc_context *context)
{
    stage *own = data;
    search *job = own->job;
    const double done = fmin(1, (double)own->evaluations++ / (double)own->most_evaluations);
    mc_report_tuning(job->plan, job->from + (job->to - job->from) * done, job->reporting);
    MC_TRY(mc_objective_evaluate(own->objective, x, value, gradient, context));
    if (*value <= job->value) {
        job->value = *value;
        job->log_likelihood = own->objective->log_likelihood;
    }
    return MC_OK;
}

static mc_status run_stage(search *job, const mc_blocks *blocks, size_t evaluations, bool is_first,
                           mc_context *context)
{
    const mc_space *space = &job->space;
    MC_AUTO_OBJECTIVE mc_objective objective = {space, blocks, job->plan->recipe, job->settings,
                                                mc_kernel_uncentered(job->kernel)};
    MC_AUTO double *bounds = mc_allocate(2 * space->count, sizeof *bounds, context);
    MC_TRY(bounds != NULL ? mc_objective_open(&objective, context) : MC_NO_MEMORY);
    stage own = {job, &objective, 0, evaluations};
    job->evaluated = blocks->count;
    job->value = INFINITY;
    for (size_t i = 0; i < space->count; i++) {
        bounds[i] = space->coordinates[i].least / space->coordinates[i].step;
        bounds[space->count + i] = space->coordinates[i].most / space->coordinates[i].step;
    }
    const mc_minimization problem = {
        evaluate_and_report,        &own, space->count, bounds, bounds + space->count, evaluations,
        effort_for(space).tolerance};
    if (!is_first)
        return mc_minimize(&problem, job->x, &job->value, context);
    double first_factor = 1;
    MC_TRY(mc_probe_settings(&objective, &first_factor, context));
    job->settings = objective.settings;
    MC_TRY(mc_minimize(&problem, job->x, &job->value, context));
    bool moved = false;
    MC_TRY(mc_probe_widths(&objective, first_factor, job->value, job->x, &moved, context));
    return moved ? mc_minimize(&problem, job->x, &job->value, context) : MC_OK;
}

/* A candidate that fails is passed over, unless all do. */
static mc_status choose_candidate(search *job, mc_kernel *kernel, const mc_blocks *blocks,
                                  size_t *best, mc_context *context)
{
    const mc_grid *starts = &job->plan->recipe->starts;
    const size_t count = starts->values->size1;
    double least = INFINITY;
    for (size_t row = 0; row < count && count > 1; row++) {
        job->from = job->to;
        job->to += 0.4 / (double)count;
        mc_status status =
            begin(job, kernel, row, MC_SCALES_NONE, mc_list(blocks->items, blocks->count), context);
        if (status == MC_OK)
            status = run_stage(job, blocks, CANDIDATE_EVALUATIONS, true, context);
        if (status != MC_OK && (status != MC_BAD_DATA || (row + 1 == count && isinf(least))))
            return mc_grid_blame(starts, row, context);
        if (status == MC_OK && job->value < least) {
            least = job->value;
            *best = row;
        }
    }
    return MC_OK;
}

static mc_status refine(search *job, mc_context *context)
{
    const bool whole = job->plan->items.count <= mc_min(WHOLE, job->largest);
    MC_AUTO_KERNEL mc_kernel *kernel = NULL;
    if (!whole) {
        kernel = mc_kernel_at(&job->space, job->x, mc_kernel_uncentered(job->kernel), context);
        MC_TRY(kernel != NULL ? mc_kernel_prepare(kernel, context) : context->status);
    }
    MC_AUTO_BLOCKS mc_blocks blocks = {0};
    MC_TRY(mc_choose_blocks(&blocks, job->plan->items,
                            whole ? WHOLE : mc_min(NEIGHBORS, job->largest), MOST_BLOCKS, kernel,
                            context));
    job->from = job->to;
    job->to = 1;
    return run_stage(job, &blocks, effort_for(&job->space).refining, false, context);
}

size_t mc_largest_block(const mc_recipe *recipe, const mc_context *context)
{
    size_t size = WHOLE;
    while (size > FEWEST_IN_BLOCK && mc_objective_bytes(size, recipe) > (double)context->memory / 2)
        size--;
    return size;
}

static mc_status run(search *job, mc_kernel *kernel, mc_context *context)
{
    MC_TRY(mc_require_memory(
        mc_objective_bytes(mc_min(job->plan->items.count, FEWEST_IN_BLOCK), job->plan->recipe),
        "tuning", "raise --memory", context));
    job->largest = mc_largest_block(job->plan->recipe, context);
    MC_AUTO_BLOCKS mc_blocks blocks = {0};
    MC_TRY(mc_choose_blocks(&blocks, job->plan->items, mc_min(BLOCK, job->largest), MOST_BLOCKS,
                            NULL, context));
    size_t best = 0;
    MC_TRY(choose_candidate(job, kernel, &blocks, &best, context));
    MC_TRY(
        begin(job, kernel, best, job->plan->scales, mc_list(blocks.items, blocks.count), context));
    const bool is_last = blocks.blocks == 1;
    job->from = job->to;
    job->to = is_last ? 1 : (1 + job->from) / 2;
    MC_TRY(run_stage(job, &blocks, effort_for(&job->space).fitting, true, context));
    return is_last ? MC_OK : refine(job, context);
}

/* The result's factor makes the noise 1, floor included. */
static mc_kernel *make_node(const search *job, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *learnt = mc_kernel_at(&job->space, job->x, job->kernel, context);
    const mc_index some = mc_slice(job->plan->items, 0, BLOCK);
    MC_AUTO double *diagonal = mc_allocate(some.count, sizeof *diagonal, context);
    double spread = 0;
    if (learnt == NULL || diagonal == NULL ||
        mc_find_spread(mc_kernel_uncentered(learnt), some, &spread, context) != MC_OK ||
        mc_kernel_diagonal(mc_kernel_uncentered(learnt), some, diagonal, context) != MC_OK)
        return NULL;
    const double factor =
        job->settings.factor * exp(mc_logarithm_at(&job->space, job->x, MC_FACTOR_COORDINATE));
    const double noise =
        1 + job->settings.floor * factor *
                fmax(mc_array_sum(diagonal, some.count) / (double)some.count, spread);
    MC_AUTO_KERNEL mc_kernel *node =
        mc_node_new(&mc_tuned_type, learnt, NULL, factor / noise, context);
    if (node == NULL || mc_recipe_duplicate(node->state, job->plan->recipe, context) != MC_OK)
        return NULL;
    mc_recipe *kept = node->state;
    kept->items = job->evaluated;
    kept->likelihood = job->log_likelihood;
    /* Under a Gaussian prior, a coordinate counts as far as it has moved from the mean (MacKay,
     * 1992). */
    kept->parameters =
        (double)(1 + job->space.parameters) + 2 * mc_add_prior(&job->space, job->x, NULL);
    return MC_TAKE(node);
}

mc_kernel *mc_search_parameters(mc_kernel *kernel, const mc_search_plan *plan, mc_context *context)
{
    mc_context quiet = mc_quiet_subcontext(context);
    MC_CLEANUP(clear_search) search job = {plan, .reporting = context};
    mc_kernel *node = run(&job, kernel, &quiet) == MC_OK ? make_node(&job, &quiet) : NULL;
    if (node == NULL)
        mc_fail(context, quiet.status, "%s", quiet.message);
    return node;
}
