#include "tune/trial.h"

#include "model/softmax.h"
#include "tune/blocks.h"
#include "tune/criterion.h"
#include "tune/space.h"
#include "tune/targets.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_statistics_double.h>

enum { FOLDS = 4, MOST_ITEMS = 1200 };

/* Of the progress, for each of the two trials. */
static const double TRIAL_SHARE = 0.4;

/* It owns the matrices. */
typedef struct {
    mc_index items; /* a sample, in a random order */
    bool classes;
    gsl_matrix *targets; /* a column for each of those */
    gsl_matrix *scores;  /* a row for each, from ridge regression on the others */
} trial;

static void clear_trial(trial *job)
{
    gsl_matrix_free(job->targets);
    gsl_matrix_free(job->scores);
}

typedef struct {
    double loss;      /* the mean negative log probability of the labels, less a constant */
    double deviation; /* the root mean squared error, or the temperature of the softmax */
} verdict;

/* Sets the leave-one-out scores of a range of the items. */
static mc_status score_items(const trial *job, mc_kernel *tuned, mc_index range,
                             mc_context *context)
{
    const size_t size = job->items.count;
    MC_AUTO_MATRIX gsl_matrix *space = mc_matrix_new(MC_LOSS_MATRICES * size, size, context);
    MC_AUTO_MATRIX gsl_matrix *targets = mc_matrix_copy(job->targets, context);
    if (space == NULL || targets == NULL)
        return MC_NO_MEMORY;
    gsl_matrix matrices[MC_LOSS_MATRICES];
    for (size_t k = 0; k < MC_LOSS_MATRICES; k++)
        matrices[k] = mc_part(space, k * size, 0, size, size);
    MC_TRY(mc_kernel_prepare(tuned, context));
    MC_TRY(mc_kernel_fill_all(tuned, job->items, job->items, &matrices[MC_KERNEL_MATRIX], context));
    const mc_loss_settings ridge = {.loo_weight = 1, .intercept = true, .factor = 1};
    MC_TRY(mc_find_loss(&ridge, matrices, targets, false, &(mc_loss){0}, context));
    for (size_t i = range.first; i < range.first + range.count; i++) {
        const double *inverse = mc_row(&matrices[MC_INVERSE_MATRIX], i);
        for (size_t r = 0; r < targets->size1; r++)
            mc_row(job->scores, i)[r] =
                mc_row(job->targets, r)[i] -
                cblas_ddot((int)size, inverse, 1, mc_row(targets, r), 1) / inverse[i];
    }
    return MC_OK;
}

static mc_status judge_scores(const trial *job, verdict *result, mc_context *context)
{
    const size_t size = job->items.count, rows = job->targets->size1;
    double sum = 0;
    if (!job->classes) {
        for (size_t i = 0; i < size; i++)
            for (size_t r = 0; r < rows; r++)
                sum = hypot(sum, mc_row(job->scores, i)[r] - mc_row(job->targets, r)[i]);
        *result = (verdict){log(sum), sum / sqrt((double)(size * rows))};
        return MC_OK;
    }
    MC_AUTO size_t *class_of = mc_allocate_raw(size, sizeof *class_of, context);
    if (class_of == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < size; i++)
        class_of[i] = gsl_stats_max_index(job->targets->data + i, size, rows);
    mc_temperature found;
    MC_TRY(mc_fit_temperature(job->scores, class_of, NULL, &found, context));
    MC_AUTO_MATRIX gsl_matrix *probabilities = mc_softmax_rows(job->scores, found.slope, context);
    if (probabilities == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < size; i++)
        sum -= log(mc_row(probabilities, i)[class_of[i]]);
    *result = (verdict){sum / (double)size, 1 / found.slope};
    return MC_OK;
}

/* Scores each fold under a tuning on the others. The plan's progress moves on. */
static mc_status run_folds(const trial *job, mc_kernel *kernel, mc_search_plan *plan,
                           mc_scales scales, verdict *result, mc_context *context)
{
    const mc_index items = job->items;
    MC_AUTO size_t *rest = mc_allocate_raw(items.count, sizeof *rest, context);
    if (rest == NULL)
        return MC_NO_MEMORY;
    for (size_t f = 0; f < FOLDS; f++) {
        const mc_index fold = mc_block_range(&(mc_blocks){NULL, items.count, FOLDS}, f);
        const size_t count = items.count - fold.count;
        for (size_t i = 0; i < count; i++)
            rest[i] = mc_at(items, i < fold.first ? i : i + fold.count);
        const mc_search_plan part = {plan->recipe, scales, mc_list(rest, count), plan->from,
                                     plan->from + TRIAL_SHARE / FOLDS};
        MC_AUTO_KERNEL mc_kernel *tuned = mc_search_parameters(kernel, &part, context);
        MC_TRY(tuned != NULL ? score_items(job, tuned, fold, context) : context->status);
        plan->from = part.to;
    }
    return judge_scores(job, result, context);
}

/* Sets the tuned node, which the caller releases in any case. */
static mc_status run_trial(const trial *job, mc_kernel *kernel, mc_search_plan plan,
                           mc_kernel **tuned, mc_context *context)
{
    verdict unseen = {0}, without = {INFINITY}, seen = {0};
    MC_TRY(run_folds(job, kernel, &plan, plan.scales, &unseen, context));
    /* A small sample cannot tell what all the items could teach. */
    if (plan.scales == MC_SCALES_CHOSEN && 2 * job->items.count >= plan.items.count)
        MC_TRY(run_folds(job, kernel, &plan, MC_SCALES_NONE, &without, context));
    if (unseen.loss > without.loss) {
        plan.scales = MC_SCALES_NONE;
        unseen = without;
    }
    if ((*tuned = mc_search_parameters(kernel, &plan, context)) == NULL)
        return context->status;
    MC_TRY(score_items(job, *tuned, mc_range(0, job->items.count), context));
    MC_TRY(judge_scores(job, &seen, context));
    /* With p parameters and n items, the square of this ratio is 1 + 2 p / n. */
    const double ratio = unseen.deviation / seen.deviation;
    mc_recipe *kept = (*tuned)->state;
    const double measured = (ratio * ratio - 1) * (double)kept->items / 2;
    if (isfinite(measured))
        kept->parameters = fmax(kept->parameters, measured);
    return MC_OK;
}

mc_kernel *mc_search_after_trial(mc_kernel *kernel, mc_search_plan plan, mc_context *context)
{
    size_t columns = 0;
    if (mc_count_scalable_columns(kernel, &columns, context) != MC_OK)
        return NULL;
    if (plan.items.count >= MC_ROWS_A_COLUMN * columns || plan.items.count < FOLDS)
        return mc_search_parameters(kernel, &plan, context);
    MC_AUTO_BLOCKS mc_blocks shuffled = {0};
    if (mc_choose_blocks(&shuffled, plan.items, 1, SIZE_MAX, NULL, context) != MC_OK)
        return NULL;
    const size_t size =
        mc_min(shuffled.count, mc_min(MOST_ITEMS, mc_largest_block(plan.recipe, context)));
    MC_CLEANUP(clear_trial) trial job = {mc_list(shuffled.items, size), plan.recipe->classes > 0};
    MC_AUTO_MATRIX gsl_matrix *labels =
        mc_gather_labels(plan.recipe, job.items, &(double){0}, context);
    if (labels != NULL && mc_labels_are_constant(labels))
        return mc_search_parameters(kernel, &plan, context);
    MC_AUTO_KERNEL mc_kernel *tuned = NULL;
    if (labels == NULL ||
        (job.targets = mc_targets_of_labels(plan.recipe, labels, context)) == NULL ||
        (job.scores = mc_matrix_new(size, job.targets->size1, context)) == NULL ||
        run_trial(&job, kernel, plan, &tuned, context) != MC_OK)
        return NULL;
    return MC_TAKE(tuned);
}
