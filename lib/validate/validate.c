/* Scoring candidates by their held-out predictions, and keeping the best. */
#include "validate/validate.h"

#include "base/options.h"
#include "base/threads.h"
#include "gram/series.h"
#include "metrics/metric.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const mc_learner *learner;
    const mc_dataset *data;
    const mc_validation_options *options;
    mc_folding folding;
    const mc_metric *metric;
    mc_truth truth;
    mc_candidates candidates;
    mc_validation *result;
    mc_predictions best;
    mc_index group; /* the candidates that are being scored, which share their kernel */
} search;

static void clear_search(search *job)
{
    mc_truth_clear(&job->truth);
    mc_candidates_clear(&job->candidates);
    mc_predictions_clear(&job->best);
}

/* Takes the predictions if the candidate is the best so far. */
static mc_status score(void *data, size_t member, mc_predictions *predictions, mc_context *context)
{
    search *job = data;
    const size_t candidate = mc_at(job->group, member);
    double *scores = job->result->scores;
    MC_TRY(job->metric->measure(predictions, &job->truth, &scores[candidate], context));
    const double gain =
        (job->metric->higher_is_better ? 1 : -1) * (scores[candidate] - scores[job->result->best]);
    if (job->best.items == 0 || gain > 0 || (gain == 0 && candidate < job->result->best)) {
        const mc_predictions beaten = job->best;
        job->best = *predictions;
        *predictions = beaten;
        job->result->best = candidate;
    }
    return MC_OK;
}

static mc_dataset with_kernel(const mc_dataset *data, mc_kernel *kernel)
{
    mc_dataset changed = *data;
    changed.views[0] = kernel;
    return changed;
}

/* Scores the job's group of candidates. The series may be NULL. */
static mc_status score_group(search *job, mc_series *series, mc_context *context)
{
    const mc_index group = job->group;
    MC_AUTO_MATRIX gsl_matrix *settings = mc_gather_rows(job->candidates.settings, group, context);
    MC_AUTO_KERNEL mc_kernel *kernel =
        mc_candidates_kernel(&job->candidates, mc_at(group, 0), context);
    if (settings == NULL || kernel == NULL)
        return context->status;
    const mc_dataset data =
        with_kernel(job->data, series != NULL ? mc_series_open(series, kernel, context) : kernel);
    if (data.views[0] == NULL)
        return context->status;
    mc_receiver receiver = {{[MC_ANSWERS] = data.labels != NULL,
                             [MC_SCORES] = job->options->keep_scores,
                             [MC_PROBABILITIES] = job->options->keep_probabilities,
                             [MC_CLASS_SCORES] = job->options->keep_class_scores},
                            job->metric->pool,
                            score,
                            job};
    receiver.wanted[job->metric->needs] |= receiver.pool == NULL;
    return mc_hold_out(job->learner, &data, &job->folding, settings->data, group.count, &receiver,
                       context);
}

static mc_status score_all(search *job, mc_context *context)
{
    const mc_candidates *candidates = &job->candidates;
    const size_t count = job->result->candidates = candidates->settings->size1;
    job->result->scores = mc_allocate(count, sizeof(double), context);
    MC_AUTO size_t *members = mc_allocate(count, sizeof *members, context);
    if (job->result->scores == NULL || members == NULL)
        return MC_NO_MEMORY;
    const bool several = mc_candidates_group(candidates, 0, members).count < count;
    const bool shares =
        several && job->folding.folds > 0 && !job->learner->low_rank && !mc_is_tuned(job->data);
    MC_AUTO_SERIES mc_series *series =
        shares ? mc_series_new(candidates->kernel, candidates->values, candidates->varying, context)
               : NULL;
    if (shares && series == NULL)
        return context->status;
    const char *task = several ? "searching" : NULL;
    mc_progress(context, task, 0, 1);
    for (size_t first = 0, done = 0; first < count; first++) {
        job->group = mc_candidates_group(candidates, first, members);
        if (job->group.count == 0)
            continue;
        if (score_group(job, series, context) != MC_OK)
            return mc_blame_candidate(candidates, first, context);
        done += job->group.count;
        mc_progress(context, task, (double)done, (double)count);
    }
    return MC_OK;
}

static mc_status refit(const search *job, mc_context *context)
{
    mc_validation *result = job->result;
    MC_AUTO_KERNEL mc_kernel *kernel =
        mc_candidates_kernel(&job->candidates, result->best, context);
    const mc_dataset data = with_kernel(job->data, kernel);
    if (kernel != NULL &&
        job->learner->fit(job->learner, &data, mc_row(job->candidates.settings, result->best), 1,
                          &result->model, context) == MC_OK)
        return MC_OK;
    return mc_blame_candidate(&job->candidates, result->best, context);
}

static mc_status choose_metric(search *job, mc_context *context)
{
    const mc_validation_options *options = job->options;
    const mc_metric *metric = job->metric =
        mc_metric_find(options->metric, job->learner->task, context);
    if (metric == NULL)
        return context->status;
    if (options->positive != NULL && !metric->takes_positive)
        return mc_fail(context, MC_BAD_USAGE, "%s has no positive class", metric->name);
    return MC_OK;
}

static mc_status run(search *job, mc_context *context)
{
    const mc_dataset *data = job->data;
    mc_validation *result = job->result;
    MC_TRY(choose_metric(job, context));
    MC_TRY(mc_check_validation(job->learner, data, &job->folding, context));
    if (job->learner->task == MC_CLASSIFICATION)
        MC_TRY(
            mc_truth_match(&job->truth, &data->labels->classes, job->options->positive, context));
    if (job->metric->is_one_sided && job->options->positive == NULL)
        mc_note_default_positive(&job->truth, context);
    MC_TRY(
        mc_candidates_init(&job->candidates, job->learner, data->views[0], job->options, context));
    MC_TRY(score_all(job, context));
    result->held_out_answers = MC_TAKE(job->best.results[MC_ANSWERS]);
    if (job->options->keep_scores)
        result->held_out_scores = MC_TAKE(job->best.results[MC_SCORES]);
    if (job->options->keep_probabilities)
        result->held_out_probabilities = MC_TAKE(job->best.results[MC_PROBABILITIES]);
    if (job->options->keep_class_scores)
        result->held_out_class_scores = MC_TAKE(job->best.results[MC_CLASS_SCORES]);
    return job->options->refit ? refit(job, context) : MC_OK;
}

static mc_validation *validate(const mc_learner *learner, const mc_dataset *data,
                               const mc_validation_options *options, mc_context *context)
{
    MC_BLAS_THREADS(context->threads);
    MC_CLEANUP(clear_search)
    search job = {learner,
                  data,
                  options,
                  mc_folding_of(learner, data, options->folds, options->groups),
                  .truth = {data->labels, data->targets},
                  .result = mc_allocate(1, sizeof *job.result, context)};
    if (job.result != NULL && run(&job, context) != MC_OK)
        mc_validation_free(MC_TAKE(job.result));
    return job.result;
}

mc_validation *mc_cross_validate(const mc_learner *learner, mc_kernel *kernel,
                                 const mc_labels *labels, const mc_validation_options *options,
                                 mc_context *context)
{
    mc_validation_options own;
    mc_dataset data;
    if (mc_copy_options(&own, sizeof own, options, context) != MC_OK ||
        mc_dataset_init(&data, kernel, labels, own.fit, context) != MC_OK)
        return NULL;
    return validate(learner, &data, &own, context);
}

void mc_validation_free(mc_validation *validation)
{
    if (validation == NULL)
        return;
    free(validation->scores);
    gsl_matrix_free(validation->held_out_answers);
    gsl_matrix_free(validation->held_out_scores);
    gsl_matrix_free(validation->held_out_probabilities);
    gsl_matrix_free(validation->held_out_class_scores);
    mc_model_free(validation->model);
    free(validation);
}

mc_status mc_score_values(const mc_learner *learner, const mc_dataset *data, size_t folds,
                          const double *settings, size_t count, double *scores, mc_context *context)
{
    const mc_folding folding = mc_folding_of(learner, data, folds, NULL);
    if (count == 0)
        return mc_check_validation(learner, data, &folding, context);
    const mc_validation_options options = {.folds = folds,
                                           .names = learner->names,
                                           .name_count = mc_learner_parameters(learner),
                                           .values = settings,
                                           .candidates = count};
    mc_validation *validation = validate(learner, data, &options, context);
    if (validation == NULL)
        return context->status;
    memcpy(scores, validation->scores, count * sizeof *scores);
    mc_validation_free(validation);
    return MC_OK;
}
