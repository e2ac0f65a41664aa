/* kpredict: apply a saved model to new items. */
#include "cli/cli.h"
#include "method/predict.h"

typedef struct {
    mc_source *sources[CLI_MAX_LIST];
    size_t count;
} source_list;

static void close_sources(source_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        mc_source_close(list->sources[i]);
}

typedef struct {
    cli_session *session;
    const mc_model *model;
    mc_growing_matrix *held;
    mc_names *names;
} output;

/* Text goes out batch by batch. An npy array and a table need to know all their rows first. */
static mc_status write_batch(void *data, mc_kernel *batch, mc_context *context)
{
    const output *out = data;
    const mc_form form = out->session->style.form;
    MC_AUTO_MATRIX gsl_matrix *scores = mc_model_evaluate(out->model, MC_SCORES, batch, context);
    if (scores == NULL)
        return context->status;
    if (form == MC_TABLE)
        MC_TRY(mc_names_add_all(out->names, mc_kernel_names(batch), context));
    if (form == MC_TABLE || form == MC_NPY)
        return mc_growing_append(out->held, scores, context);
    MC_TRY(cli_write_matrix(out->session, scores, NULL, NULL));
    return mc_sink_flush(out->session->output, context);
}

static mc_status run(cli_session *session)
{
    mc_context *context = session->context;
    MC_AUTO_SOURCE mc_source *saved = cli_open(session, cli_argument(session, 0));
    MC_AUTO_MODEL mc_model *model = saved != NULL ? mc_model_read(saved, context) : NULL;
    if (model == NULL)
        return context->status;
    MC_CLEANUP(close_sources)
    source_list inputs = {.count = mc_max(session->argument_count - 1, 1)};
    for (size_t i = 0; i < inputs.count; i++) {
        inputs.sources[i] = cli_open(session, cli_argument(session, i + 1));
        if (inputs.sources[i] == NULL)
            return context->status;
    }
    MC_AUTO_GROWING mc_growing_matrix held = {0};
    MC_AUTO_NAMES mc_names names = {0};
    output out = {session, model, &held, &names};
    MC_TRY(mc_model_stream(model, inputs.sources, inputs.count, write_batch, &out, context));
    const gsl_matrix scores = mc_view(held.values, held.rows, held.columns);
    return held.rows > 0 ? cli_write_matrix(session, &scores, &names, &model->headings) : MC_OK;
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kpredict",
        .arguments = "MODEL [FILE...]",
        .summary = "Apply a model to new items: raw ones if it was trained on a lazy kernel,\n"
                   "else their new-by-training matrix.",
        .example = "kgram -z -k rbf train.csv | kpca -m model > scores; kpredict model new.csv",
        .least_arguments = 1,
        .most_arguments = 1 + CLI_MAX_LIST,
        .run = run,
    };
    return cli_main(&tool, argc, argv);
}
