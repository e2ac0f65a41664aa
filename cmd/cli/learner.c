#include "learner.h"

#include "held_out.h"

#include <string.h>

static struct {
    const mc_metric *metric;
    const char *positive, *groups, *held_out;
} given;

static mc_status parse_metric(const cli_option *option, const char *text, mc_context *context)
{
    char known[MC_MESSAGE_SIZE] = "";
    for (given.metric = mc_metrics; given.metric->name != NULL; given.metric++) {
        if (given.metric->task == MC_CORRELATION || given.metric->task == MC_CLUSTERING)
            continue;
        if (strcmp(given.metric->name, text) == 0)
            return MC_OK;
        mc_list_name(known, given.metric->name);
    }
    return mc_fail(context, MC_BAD_USAGE, "--%s: '%.60s' is not one of %s", option->name, text,
                   known);
}

const cli_option cli_scoring_options[] = {
    {0, "metric", "M", parse_metric, NULL, "the score: accuracy, f1, auc, rmse, r2, ...",
     .generation = 3},
    {0, "positive", "CLASS", cli_text, &given.positive, "the class that f1, auc and auprc look for",
     .generation = 3},
    {0, "groups", "FILE[:COLUMN]", cli_text, &given.groups, "items of one group share a fold",
     .generation = 3},
    {0, "held-out", "FILE", cli_text, &given.held_out, "write each item's held-out answer there",
     .generation = 3},
    {0},
};

const mc_metric *cli_metric(void)
{
    return given.metric;
}

mc_status cli_check_scoring(const cli_session *session, bool validating)
{
    mc_context *context = session->context;
    if (given.groups != NULL && cli_folds() == 0)
        return mc_fail(context, MC_BAD_USAGE, "--groups needs -v FOLDS%s",
                       validating ? ", since --loo leaves out single items" : "");
    if (!validating && (given.metric != NULL || given.held_out != NULL))
        return mc_fail(context, MC_BAD_USAGE, "--%s is for validation; give -v FOLDS, or --loo",
                       given.metric != NULL ? "metric" : "held-out");
    if (given.positive != NULL && (given.metric == NULL || !given.metric->takes_positive))
        return mc_fail(context, MC_BAD_USAGE, "--positive needs --metric f1, auc or auprc");
    return given.held_out != NULL ? cli_check_held_out(session, given.held_out) : MC_OK;
}

typedef struct {
    mc_grid grid;
    mc_labels *groups;
    mc_sink *held_out;
    mc_validation *result;
} search;

static void clear_search(search *job)
{
    mc_grid_clear(&job->grid);
    mc_labels_free(job->groups);
    mc_sink_close(job->held_out);
    mc_validation_free(job->result);
}

/* The library's names for the columns of a joint grid. */
static mc_status name_columns(const mc_grid *grid, mc_names *names, mc_context *context)
{
    for (size_t j = 0; j < grid->names.count; j++) {
        const char *name = grid->names.text[j];
        const bool complete =
            j + 1 == grid->names.count || mc_span_begins(mc_span_of(name), MC_KERNEL_PREFIX);
        MC_TRY(mc_names_add_format(names, context, "%s%s", complete ? "" : MC_KERNEL_PREFIX, name));
    }
    return MC_OK;
}

static mc_status run_search(const cli_session *session, const mc_learner *learner,
                            mc_kernel *kernel, const cli_dataset *data, search *job)
{
    MC_AUTO_NAMES mc_names names = {0};
    MC_TRY(name_columns(&job->grid, &names, session->context));
    const bool keeps = job->held_out != NULL && learner->task == MC_CLASSIFICATION;
    const bool probabilities = given.metric != NULL && given.metric->needs == MC_PROBABILITIES;
    const mc_validation_options options = {sizeof options,
                                           cli_folds(),
                                           given.metric != NULL ? given.metric->name : NULL,
                                           .refit = session->model != NULL,
                                           .keep_probabilities = keeps && probabilities,
                                           .keep_class_scores = keeps && !probabilities,
                                           .names = (const char *const *)names.text,
                                           .name_count = names.count,
                                           .values = job->grid.values->data,
                                           .candidates = job->grid.values->size1,
                                           .fit = &data->fit,
                                           .positive = given.positive,
                                           .groups = job->groups};
    job->result = mc_cross_validate(learner, kernel, data->labels, &options, session->context);
    return job->result != NULL ? MC_OK : session->context->status;
}

/* Like a model, the held-out file is committed once the scores are written, or before if they go
 * to a pipe, whose reader may leave early. */
static mc_status write_results(cli_session *session, const mc_kernel *kernel,
                               const cli_dataset *data, const search *job)
{
    mc_context *context = session->context;
    const bool at_once = mc_sink_is_pipe(session->output);
    MC_TRY(ranks_leave(&session->job, MC_OK, context)); /* as in cli_save_model */
    if (job->held_out != NULL) {
        MC_TRY(
            cli_write_held_out(session, given.held_out, job->held_out, kernel, data, job->result));
        MC_TRY(mc_sink_flush(job->held_out, context));
    }
    MC_TRY(cli_save_model(session, job->result->model));
    MC_TRY(cli_note_best(session, &job->grid, job->result->best));
    if (job->held_out != NULL && at_once)
        MC_TRY(mc_sink_commit(job->held_out, context));
    MC_TRY(cli_write_scores(session, &job->grid, job->result->scores));
    if (job->held_out == NULL || at_once)
        return MC_OK;
    MC_TRY(mc_sink_flush(session->output, context));
    return mc_sink_commit(job->held_out, context);
}

mc_status cli_validate(cli_session *session, const mc_learner *learner, mc_kernel *kernel,
                       const cli_dataset *data, const cli_parameter *parameter)
{
    mc_context *context = session->context;
    MC_CLEANUP(clear_search) search job = {0};
    if (given.held_out != NULL && (job.held_out = mc_sink_open(given.held_out, context)) == NULL)
        return context->status;
    if (given.groups != NULL && (job.groups = cli_read_column(session, given.groups, "group",
                                                              mc_kernel_rows(kernel))) == NULL)
        return context->status;
    MC_TRY(cli_joint_grid(session, kernel, parameter, &job.grid));
    MC_TRY(run_search(session, learner, kernel, data, &job));
    return write_results(session, kernel, data, &job);
}

mc_status cli_fit(cli_session *session, const mc_learner *learner, mc_kernel *kernel,
                  const cli_dataset *data, mc_result result)
{
    MC_AUTO_MATRIX gsl_matrix *fitted = NULL;
    MC_AUTO_MODEL mc_model *model = mc_learner_fit(learner, kernel, data->labels, &data->fit,
                                                   result, &fitted, session->context);
    if (model == NULL)
        return session->context->status;
    MC_TRY(cli_save_model(session, model));
    cli_items items = cli_result_items(model, result, fitted);
    items.kernel = kernel;
    return cli_write_items(session, &items);
}
