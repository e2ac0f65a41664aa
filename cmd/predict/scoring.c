#include "scoring.h"

#include "method/ridge/ridge.h"
#include "report.h"

void scoring_clear(scorer *job)
{
    for (size_t result = 0; result < MC_RESULTS; result++)
        mc_growing_clear(&job->results[result]);
    true_labels_clear(&job->labels);
}

/* A report goes on without probabilities if the training items allow no calibration, or a slow one.
 */
static mc_status try_calibrating(scorer *job, mc_context *context)
{
    if (mc_ridge_calibrates_slowly(job->model)) {
        job->wanted[MC_PROBABILITIES] = false;
        mc_note(context, "logloss is left out, since it takes as long as the model's fit; "
                         "--metric logloss gives it");
        return MC_OK;
    }
    mc_context trial = mc_subcontext(context);
    const mc_status status = mc_model_prepare(job->model, MC_PROBABILITIES, &trial);
    if (status != MC_BAD_DATA)
        return status == MC_OK ? MC_OK : mc_fail(context, status, "%s", trial.message);
    job->wanted[MC_PROBABILITIES] = false;
    mc_note(context, "logloss is left out: %s", trial.message);
    return MC_OK;
}

mc_status scoring_begin(scorer *job)
{
    mc_context *context = job->session->context;
    mc_model *model = job->model;
    const char *positive = job->options.positive;
    const bool classifies = job->labels.are_classes = model->classes.count > 0;
    const mc_task task = model->method->clusters ? MC_CLUSTERING
                         : classifies            ? MC_CLASSIFICATION
                                                 : MC_REGRESSION;
    job->metric = mc_metric_find(job->options.metric, task, context);
    if (job->metric == NULL)
        return context->status;
    MC_TRY(mc_model_check_result(model, job->metric->needs, context));
    if (positive != NULL && task != MC_CLASSIFICATION)
        return mc_fail(context, MC_BAD_USAGE, "--positive names a class, but the model predicts %s",
                       classifies ? "clusters" : "numbers");
    if (positive != NULL && !job->options.report && !job->metric->takes_positive)
        return mc_fail(context, MC_BAD_USAGE,
                       "--positive needs --report, or --metric f1, auc or auprc");
    if (positive != NULL)
        MC_TRY(mc_find_class(&model->classes, positive, &(size_t){0}, context));
    if (job->session->labels == NULL && mc_kernel_target_headings(model->kernel)->count == 0)
        return mc_fail(context, MC_BAD_USAGE,
                       "the model was trained without -t, so it does not know where the true "
                       "labels are; give -y FILE[:COLUMN]");
    job->wanted[job->metric->needs] = true;
    if (!job->options.report)
        return mc_model_prepare(model, job->metric->needs, context);
    mc_context trial = mc_quiet_subcontext(context);
    for (const mc_metric *metric = job->metric; metric->name != NULL; metric++)
        if (metric->task == job->metric->task)
            job->wanted[metric->needs] =
                mc_model_check_result(model, metric->needs, &trial) == MC_OK;
    MC_TRY(cli_choose_separator(job->session, "the report", &(char){0}));
    return job->wanted[MC_PROBABILITIES] ? try_calibrating(job, context) : MC_OK;
}

/* Lists the items of a batch that have labels, and keeps those. */
static mc_status take_labels(scorer *job, const mc_new_items *batch, size_t *labelled,
                             size_t *count)
{
    *count = 0;
    for (size_t item = 0, gaps = 0; item < mc_kernel_rows(batch->kernel); item++) {
        while (gaps < batch->gaps.count && mc_at(batch->gaps, gaps) <= item)
            gaps++;
        bool added = true;
        if (job->session->labels == NULL)
            MC_TRY(true_labels_add(&job->labels, batch->labelled, item + gaps, &added,
                                   job->session->context));
        if (added)
            labelled[(*count)++] = item;
    }
    return MC_OK;
}

static mc_status take_results(scorer *job, const mc_new_items *batch, mc_context *context)
{
    MC_AUTO size_t *labelled =
        mc_allocate_raw(mc_kernel_rows(batch->kernel), sizeof *labelled, context);
    size_t count = 0;
    MC_TRY(labelled != NULL ? take_labels(job, batch, labelled, &count) : MC_NO_MEMORY);
    MC_AUTO_MATRIX gsl_matrix *scores =
        mc_model_evaluate(job->model, MC_SCORES, batch->kernel, context);
    if (scores == NULL)
        return context->status;
    for (mc_result result = MC_ANSWERS; (size_t)result < MC_RESULTS && count > 0; result++) {
        if (!job->wanted[result])
            continue;
        MC_AUTO_MATRIX gsl_matrix *all = mc_model_derive(job->model, result, scores, context);
        MC_AUTO_MATRIX gsl_matrix *rows =
            all != NULL ? mc_gather_rows(all, mc_list(labelled, count), context) : NULL;
        MC_TRY(rows != NULL ? mc_growing_append(&job->results[result], rows, context)
                            : context->status);
    }
    return MC_OK;
}

/* An empty name matches none. */
static size_t find_name(const mc_names *names, const char *name)
{
    return name[0] != '\0' ? mc_names_find(names, name) : names->count;
}

static void swap_targets(mc_targets *targets, size_t a, size_t b)
{
    char *heading = targets->headings.text[a];
    mc_labels *labels = targets->labels[a];
    targets->headings.text[a] = targets->headings.text[b];
    targets->labels[a] = targets->labels[b];
    targets->headings.text[b] = heading;
    targets->labels[b] = labels;
}

/* Columns of labels go by name if they have all the names of the model's targets. Otherwise they go
 * by position, where no name may contradict that. */
static mc_status order_targets(mc_targets *targets, const mc_names *order, mc_context *context)
{
    const size_t count = targets->headings.count;
    if (order->count != count)
        return MC_OK;
    bool by_name = true;
    for (size_t t = 0; t < count; t++)
        by_name &= find_name(&targets->headings, order->text[t]) < count;
    for (size_t t = 0; t < count; t++) {
        const size_t found = find_name(&targets->headings, order->text[t]);
        if (found == count || strcmp(targets->headings.text[t], order->text[t]) == 0)
            continue;
        if (!by_name)
            return mc_fail(context, MC_BAD_DATA,
                           "'%.60s' is target %zu of the model, but column %zu of the labels, and "
                           "not all their names agree; give them in the model's order",
                           order->text[t], t + 1, found + 1);
        swap_targets(targets, t, found);
    }
    return MC_OK;
}

/* Without a column, -y takes the last, whichever the model was trained on. */
static void note_other_target(const mc_targets *targets, const mc_model *model,
                              const mc_context *context)
{
    const mc_names *trained = mc_kernel_target_headings(model->kernel);
    if (trained->count != 1 || targets->headings.count != 1)
        return;
    const char *own = trained->text[0], *given = targets->headings.text[0];
    if (own[0] != '\0' && given[0] != '\0' && strcmp(own, given) != 0)
        mc_note(context,
                "the labels are the column '%.60s', but those of training were "
                "'%.60s'; -y FILE:COLUMN chooses another",
                given, own);
}

static void move_row(mc_growing_matrix *matrix, size_t from, size_t to)
{
    const size_t width = matrix->columns;
    if (width > 0)
        memmove(matrix->values + to * width, matrix->values + from * width, width * sizeof(double));
}

/* Among words, -y reads a gap such as NA as one more word. Unless the model has that class too, its
 * items are left out. */
static mc_status drop_gaps(scorer *job, mc_labels **labels, mc_context *context)
{
    const mc_labels *all = *labels;
    MC_AUTO bool *is_gap = mc_allocate(all->classes.count, sizeof *is_gap, context);
    MC_AUTO const char **texts = mc_allocate(all->count, sizeof *texts, context);
    if (is_gap == NULL || texts == NULL)
        return MC_NO_MEMORY;
    for (size_t c = 0; c < all->classes.count; c++) {
        mc_context trial = mc_quiet_subcontext(context);
        const char *name = all->classes.text[c];
        is_gap[c] = mc_is_gap(mc_span_of(name)) &&
                    mc_find_class(&job->model->classes, name, &(size_t){0}, &trial) != MC_OK;
    }
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        for (size_t result = 0; result < MC_RESULTS; result++)
            move_row(&job->results[result], i, kept);
        texts[kept] = all->classes.text[all->class_of[i]];
        kept += !is_gap[all->class_of[i]];
    }
    if (kept == all->count)
        return MC_OK;
    if (kept == 0)
        return mc_fail(context, MC_BAD_DATA, "no item has a label, so there is nothing to score");
    mc_note(context, "left %zu item%s with no label out of the score", all->count - kept,
            mc_plural(all->count - kept));
    mc_labels *rest = mc_labels_of_texts(texts, kept, context);
    mc_labels_free(*labels);
    *labels = rest;
    return rest != NULL ? MC_OK : context->status;
}

static mc_status finish(scorer *job, size_t items, mc_context *context)
{
    const mc_model *model = job->model;
    MC_AUTO_TARGETS mc_targets targets = {0};
    MC_TRY(job->session->labels != NULL ? cli_read_targets(job->session, items, &targets)
                                        : true_labels_finish(&job->labels, &targets, context));
    if (job->session->labels != NULL && strchr(job->session->labels, ':') == NULL)
        note_other_target(&targets, model, context);
    MC_TRY(order_targets(&targets, &model->headings, context));
    if (job->session->labels != NULL && model->classes.count > 0)
        MC_TRY(drop_gaps(job, &targets.labels[0], context));
    MC_AUTO_TRUTH mc_truth truth = {targets.labels[0],
                                    targets.headings.count > 1 ? &targets : NULL};
    if (model->classes.count > 0 && truth.targets != NULL)
        return mc_fail(context, MC_BAD_USAGE,
                       "a classifier is scored against one column of labels, and not %zu",
                       targets.headings.count);
    if (job->metric->task == MC_CLASSIFICATION)
        MC_TRY(mc_truth_match(&truth, &model->classes, job->options.positive, context));
    if (job->options.positive == NULL && (job->options.report || job->metric->is_one_sided))
        mc_note_default_positive(&truth, context);
    gsl_matrix views[MC_RESULTS];
    mc_predictions predictions = {truth.labels->count};
    for (mc_result result = MC_ANSWERS; (size_t)result < MC_RESULTS; result++) {
        views[result] =
            mc_view(job->results[result].values, predictions.items, job->results[result].columns);
        predictions.results[result] = job->wanted[result] ? &views[result] : NULL;
    }
    if (job->options.report)
        return report_write(job->session, job->metric->task, &predictions, &truth);
    double score = 0;
    MC_TRY(job->metric->measure(&predictions, &truth, &score, context));
    const gsl_matrix cell = mc_view(&score, 1, 1);
    return cli_write_matrix(job->session, &cell, NULL, NULL);
}

mc_status scoring_add(scorer *job, const mc_new_items *batch)
{
    mc_context *context = job->session->context;
    if (mc_new_item_count(batch) == 0)
        return finish(job, batch->first, context);
    return batch->kernel != NULL ? take_results(job, batch, context) : MC_OK;
}
