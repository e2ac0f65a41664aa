/* Each item's predictions from a model that has not seen it. */
#include "validate/validate.h"

#include "gram/gram.h"
#include "kernel/nodes/nodes.h"
#include "model/together.h"
#include "tune/follow.h"

#include <string.h>

static size_t count_classes(const mc_learner *learner, const mc_dataset *data)
{
    return learner->task == MC_CLASSIFICATION && data->labels != NULL ? data->labels->classes.count
                                                                      : 1;
}

static bool has_type(const mc_dataset *data, const mc_kernel_type *type)
{
    return mc_kernel_has_type(data->views[0], type) || mc_kernel_has_type(data->views[1], type);
}

bool mc_is_tuned(const mc_dataset *data)
{
    return has_type(data, &mc_tuned_type);
}

mc_folding mc_folding_of(const mc_learner *learner, const mc_dataset *data, size_t folds,
                         const mc_labels *groups)
{
    return (mc_folding){mc_kernel_rows(data->views[0]), folds,
                        learner->task == MC_CLASSIFICATION ? data->labels : NULL,
                        count_classes(learner, data) <= learner->parallel_fold_classes &&
                            !mc_is_tuned(data),
                        groups};
}

static mc_status note_lone_class(const mc_labels *labels, mc_context *context)
{
    MC_AUTO size_t *sizes = mc_allocate(labels->classes.count, sizeof *sizes, context);
    if (sizes == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < labels->count; i++)
        sizes[labels->class_of[i]]++;
    for (size_t c = 0; c < labels->classes.count; c++)
        if (sizes[c] == 1) {
            mc_note(context,
                    "class '%.60s' has only 1 item, so the fit that leaves it out lacks that class",
                    labels->classes.text[c]);
            break;
        }
    return MC_OK;
}

static mc_status check_leave_one_out(const mc_learner *learner, const mc_folding *folding,
                                     mc_context *context)
{
    if (learner->leave_one_out == NULL)
        return mc_fail(context, MC_BAD_USAGE,
                       "cross-validation needs at least 2 folds; only ridge regression can leave "
                       "one out exactly");
    if (folding->groups != NULL)
        return mc_fail(context, MC_BAD_USAGE, "groups need folds, and leave-one-out has none");
    if (folding->items < 2)
        return mc_fail(context, MC_BAD_DATA, "leaving one item out takes at least 2 items");
    return folding->classes != NULL ? note_lone_class(folding->classes, context) : MC_OK;
}

mc_status mc_check_validation(const mc_learner *learner, const mc_dataset *data,
                              const mc_folding *folding, mc_context *context)
{
    MC_TRY(mc_learner_check_data(learner, data, context));
    MC_TRY(folding->folds > 0 ? mc_check_folding(folding, context)
                              : check_leave_one_out(learner, folding, context));
    if (has_type(data, &mc_aligned_type))
        return mc_fail(context, MC_BAD_DATA,
                       "kcompose --align learnt this kernel's weights from the labels, so "
                       "cross-validation would flatter it; test on held-out items with kpredict");
    if (folding->folds == 0 && mc_is_tuned(data))
        return mc_fail(
            context, MC_BAD_DATA,
            "ktune learnt this kernel from the labels, so leaving one out would flatter it; "
            "give -v FOLDS, which repeats the tuning in each fold");
    if (learner->no_intercept && mc_kernel_has_centering(data->views[0]))
        mc_note(
            context,
            "the kernel or its data is centred on all the items, so it has seen those left out, "
            "and without an intercept that can flatter the score; leave out --no-intercept");
    return MC_OK;
}

typedef struct {
    const mc_learner *learner;
    mc_dataset data;
    const double *settings;
    size_t count;
    mc_predictions *predictions;
} validation;

/* Fits a range of the settings together, and records what their models predict. */
static mc_status try_settings(const validation *job, const mc_dataset *training, mc_index held_out,
                              mc_index chosen, mc_context *context)
{
    MC_AUTO mc_model **models = mc_allocate(chosen.count, sizeof(mc_model *), context);
    if (models == NULL)
        return MC_NO_MEMORY;
    const double *settings = job->settings + chosen.first * mc_learner_parameters(job->learner);
    mc_status status =
        job->learner->fit(job->learner, training, settings, chosen.count, models, context);
    if (status == MC_OK)
        status = mc_models_predict(models, chosen.count, training->views, held_out,
                                   &job->predictions[chosen.first], context);
    for (size_t i = 0; i < chosen.count; i++)
        mc_model_free(models[i]);
    return status;
}

static mc_status run_fold(void *data, size_t fold, mc_index training, mc_index held_out,
                          mc_context *context)
{
    (void)fold;
    const validation *job = data;
    mc_dataset tuned = job->data;
    const mc_dataset *all = &tuned;
    MC_AUTO_KERNEL mc_kernel *first = mc_kernel_retune(all->views[0], training, context);
    MC_AUTO_KERNEL mc_kernel *second =
        first != NULL ? mc_kernel_retune(all->views[1], training, context) : NULL;
    if (first == NULL || (second == NULL && all->views[1] != NULL))
        return context->status;
    tuned.views[0] = first;
    tuned.views[1] = second;
    MC_AUTO_SUBSET mc_subset part = {0};
    MC_TRY(mc_dataset_select(all, training, &part, context));
    const size_t weights = training.count * count_classes(job->learner, all);
    /* The settings of CCA share an embedding, which takes far more memory than their models. */
    const size_t together = job->learner->task == MC_CORRELATION
                                ? job->count
                                : mc_max(1, mc_model_budget(context) / sizeof(double) / weights);
    for (size_t done = 0; done < job->count; done += together)
        MC_TRY(try_settings(job, &part.data, held_out,
                            mc_slice(mc_range(0, job->count), done, together), context));
    return MC_OK;
}

/* How many settings may be validated together, for their held-out scores and probabilities to fit
 * half of the budget. */
static size_t settings_that_fit(const validation *job, const bool wanted[MC_RESULTS],
                                const mc_context *context)
{
    const size_t classes = count_classes(job->learner, &job->data);
    const size_t scores = mc_max(classes, job->learner->pairwise ? classes * (classes - 1) / 2 : 0);
    const size_t targets = job->data.targets != NULL ? job->data.targets->headings.count : 0;
    const size_t columns = wanted[MC_SCORES] * mc_max(scores, targets) + targets +
                           (size_t)(wanted[MC_PROBABILITIES] + wanted[MC_CLASS_SCORES]) * classes;
    const size_t numbers = columns * mc_kernel_rows(job->data.views[0]);
    return numbers > 0 ? mc_max(1, context->memory / 2 / sizeof(double) / numbers) : job->count;
}

/* Runs all the folds for a range of the settings. */
static mc_status run_folds(validation job, mc_folding folding, mc_index chosen,
                           const mc_receiver *receiver, mc_context *context)
{
    folding.parallel &= receiver->pool == NULL;
    MC_AUTO mc_predictions *predictions = mc_allocate(chosen.count, sizeof *predictions, context);
    if (predictions == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < chosen.count; i++) {
        predictions[i] = (mc_predictions){folding.items, .pool = receiver->pool};
        memcpy(predictions[i].wanted, receiver->wanted, sizeof receiver->wanted);
    }
    job.settings += chosen.first * mc_learner_parameters(job.learner);
    job.count = chosen.count;
    job.predictions = predictions;
    mc_status status = mc_for_folds(&folding, run_fold, &job, context);
    for (size_t i = 0; i < chosen.count; i++) {
        if (status == MC_OK)
            status = receiver->receive(receiver->data, mc_at(chosen, i), &predictions[i], context);
        mc_predictions_clear(&predictions[i]);
    }
    return status;
}

mc_status mc_hold_out(const mc_learner *learner, const mc_dataset *data, const mc_folding *folding,
                      const double *settings, size_t count, const mc_receiver *receiver,
                      mc_context *context)
{
    if (folding->folds == 0)
        return learner->leave_one_out(learner, data, settings, count, receiver, context);
    /* A tuned kernel has other entries in each fold. */
    bool few = learner->low_rank || mc_is_tuned(data);
    if (!few && learner->reads_few != NULL)
        MC_TRY(learner->reads_few(learner, data, folding->folds * count, &few, context));
    const mc_access access = few ? MC_READ_FEW : MC_READ_FOLDS;
    MC_AUTO_GRAM mc_gram *first = mc_gram_open(data->views[0], access, context);
    MC_AUTO_GRAM mc_gram *second = first != NULL && data->views[1] != NULL
                                       ? mc_gram_open(data->views[1], access, context)
                                       : NULL;
    if (first == NULL || (second == NULL && data->views[1] != NULL))
        return context->status;
    validation job = {learner, *data, settings, count};
    job.data.views[0] = first->kernel;
    job.data.views[1] = second != NULL ? second->kernel : NULL;
    job.data.skips_calibration = !receiver->wanted[MC_PROBABILITIES];
    const size_t most = settings_that_fit(&job, receiver->wanted, context);
    for (size_t done = 0; done < count; done += most)
        MC_TRY(
            run_folds(job, *folding, mc_slice(mc_range(0, count), done, most), receiver, context));
    return MC_OK;
}
