/* kinfo: what is in a lazy kernel, a model or a matrix. */
#include "info/info.h"

static bool weights, relevance, support;

static const cli_option options[] = {
    {0, "weights", NULL, cli_flag, &weights, "write a model's weight for each feature"},
    {0, "relevance", NULL, cli_flag, &relevance, "write how much each column of a table matters"},
    {0, "support", NULL, cli_flag, &support, "list the items that a model keeps"},
    {0},
};

static mc_status run(cli_session *session)
{
    mc_context *context = session->context;
    if (weights + relevance + support > 1)
        return mc_fail(context, MC_BAD_USAGE,
                       "give only one of --weights, --relevance and --support");
    MC_TRY(cli_choose_separator(session, "what kinfo writes", &(char){0}));
    MC_AUTO_SOURCE mc_source *source = cli_open(session, cli_argument(session, 0));
    if (source == NULL)
        return context->status;
    if (relevance)
        return info_write_relevance(session, source);
    if (!weights && !support)
        return info_write_facts(session, source);
    MC_AUTO_MODEL mc_model *model = mc_model_read(source, context);
    if (model == NULL)
        return context->status;
    return (weights ? info_write_weights : info_write_support)(session, model);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kinfo",
        .arguments = "[FILE]",
        .summary = "Describe a lazy kernel, a model or a matrix, in lines of key, tab, value.",
        .example = "kgram -z -t label iris.csv | ksvm -m model; kinfo --weights model",
        .options = {options},
        .most_arguments = 1,
        .run = run,
    };
    return cli_main(&tool, argc, argv);
}
