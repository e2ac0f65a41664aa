/* kpredict: apply a saved model to new items. */
#include "cli/learner.h"
#include "io/table.h"
#include "kernel/stored.h"
#include "method/predict.h"

static mc_result wanted;
static const char *diagonal_path;

static mc_status parse_result(const cli_option *option, const char *text, mc_context *context)
{
    (void)text;
    const mc_result result = *(const mc_result *)option->target;
    if (wanted != MC_ANSWERS && wanted != result)
        return mc_fail(context, MC_BAD_USAGE,
                       "give only one of --scores, --probability and --variance");
    wanted = result;
    return MC_OK;
}

static const cli_option options[] = {
    {0, "scores", NULL, parse_result, &(mc_result){MC_SCORES},
     "write decision values or coordinates"},
    {0, "probability", NULL, parse_result, &(mc_result){MC_PROBABILITIES},
     "write each class's probability"},
    {0, "variance", NULL, parse_result, &(mc_result){MC_VARIANCES},
     "write a ridge model's Gaussian-process variance"},
    {'d', "diagonal", "FILE", cli_text, &diagonal_path,
     "the new items' k(x,x), for that from a matrix"},
    {0},
};

typedef struct {
    cli_session *session;
    const mc_model *model;
    mc_table diagonal;
    size_t done;
    mc_growing_matrix held;
    mc_names names;
    mc_source *sources[CLI_MAX_LIST];
} prediction;

static void clear_prediction(prediction *job)
{
    mc_table_clear(&job->diagonal);
    mc_growing_clear(&job->held);
    mc_names_clear(&job->names);
    for (size_t i = 0; i < CLI_MAX_LIST; i++)
        mc_source_close(job->sources[i]);
}

/* Text goes out batch by batch. An npy array, a table and a score need all the rows first. */
static mc_status take_batch(void *data, mc_kernel *batch, mc_context *context)
{
    prediction *job = data;
    const mc_form form = job->session->style.form;
    if (job->diagonal.values != NULL)
        MC_TRY(mc_stored_take_diagonal(batch, job->diagonal.values, job->done, context));
    job->done += mc_kernel_rows(batch);
    MC_AUTO_MATRIX gsl_matrix *rows = mc_model_evaluate(job->model, wanted, batch, context);
    if (rows == NULL)
        return context->status;
    if (form == MC_TABLE)
        MC_TRY(mc_names_add_all(&job->names, mc_kernel_names(batch), context));
    if (form == MC_TABLE || form == MC_NPY || job->session->labels != NULL)
        return mc_growing_append(&job->held, rows, context);
    MC_TRY(cli_write_result(job->session, job->model, wanted, rows, NULL));
    return mc_sink_flush(job->session->output, context);
}

static mc_status write_score(cli_session *session, const mc_model *model, const gsl_matrix *answers)
{
    MC_AUTO_LABELS mc_labels *labels = cli_read_labels(session, answers->size1);
    if (labels == NULL)
        return session->context->status;
    double score = 0;
    MC_TRY(mc_score_answers(model, answers, labels, &score, session->context));
    const gsl_matrix cell = mc_view(&score, 1, 1);
    return cli_write_matrix(session, &cell, NULL, NULL);
}

static mc_status open_inputs(prediction *job, size_t count)
{
    cli_session *session = job->session;
    for (size_t i = 0; i < count; i++) {
        job->sources[i] = cli_open(session, cli_argument(session, i + 1));
        if (job->sources[i] == NULL)
            return session->context->status;
    }
    if (diagonal_path == NULL)
        return MC_OK;
    MC_AUTO_SOURCE mc_source *source = cli_open(session, diagonal_path);
    return source != NULL
               ? mc_table_read(source, &(mc_table_options){0}, &job->diagonal, session->context)
               : session->context->status;
}

static mc_status run(cli_session *session)
{
    mc_context *context = session->context;
    MC_AUTO_SOURCE mc_source *saved = cli_open(session, cli_argument(session, 0));
    MC_AUTO_MODEL mc_model *model = saved != NULL ? mc_model_read(saved, context) : NULL;
    if (model == NULL)
        return context->status;
    MC_TRY(mc_model_prepare(model, wanted, context));
    if (session->labels != NULL && (wanted != MC_ANSWERS || model->method->unsupervised))
        return mc_fail(context, MC_BAD_USAGE,
                       "-y scores predicted labels or values, and these are neither");
    const size_t count = mc_max(session->argument_count - 1, 1);
    MC_CLEANUP(clear_prediction) prediction job = {session, model};
    MC_TRY(open_inputs(&job, count));
    MC_TRY(mc_model_stream(model, job.sources, count, take_batch, &job, context));
    if (job.diagonal.values != NULL && job.diagonal.values->size1 != job.done)
        return mc_fail(context, MC_BAD_DATA, "-d has %zu values for %zu new items",
                       job.diagonal.values->size1, job.done);
    const gsl_matrix held = mc_view(job.held.values, job.held.rows, job.held.columns);
    if (session->labels != NULL)
        return write_score(session, model, &held);
    return held.size1 > 0 ? cli_write_result(session, model, wanted, &held, &job.names) : MC_OK;
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kpredict",
        .arguments = "MODEL [FILE...]",
        .summary = "Apply a model to new items: raw ones if it was trained on a lazy kernel,\n"
                   "else their new-by-training matrix. With -y, write the accuracy or error.",
        .example = "kgram -z -k rbf train.csv | ksvm -y train.csv -m model; kpredict model new.csv",
        .options = {options},
        .traits = CLI_TAKES_LABELS,
        .least_arguments = 1,
        .most_arguments = 1 + CLI_MAX_LIST,
        .run = run,
    };
    return cli_main(&tool, argc, argv);
}
