/* The main function of every tool: options, outputs, the work, and the exit status. */
#include "io/stream/path.h"
#include "io/text/number.h"
#include "options.h"
#include "signals.h"
#include "startup.h"
#include "terminal.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { EXIT_USAGE = 2 };

static void choose_form(cli_session *session, const cli_common *common)
{
    static const struct {
        const char *ending;
        mc_form form;
    } endings[] = {{".csv", MC_CSV}, {".tsv", MC_TSV}, {".npy", MC_NPY}};
    const char *ending = common->output != NULL ? strrchr(common->output, '.') : NULL;
    session->style.form = mc_sink_is_terminal(session->output) ? MC_TABLE : MC_CSV;
    for (size_t i = 0; ending != NULL && i < MC_COUNT(endings); i++)
        if (strcasecmp(ending, endings[i].ending) == 0) {
            session->style.form = endings[i].form;
            session->form_chosen = true;
        }
    if (common->form != 0) {
        session->style.form = (mc_form)(common->form - 1);
        session->form_chosen = true;
    }
}

static mc_status check_output(const cli_tool *tool, const cli_session *session)
{
    mc_context *context = session->context;
    const mc_form form = session->style.form;
    if ((form == MC_LAZY || form == MC_LIBSVM) && !(tool->traits & CLI_WRITES_KERNEL))
        return mc_fail(context, MC_BAD_USAGE, "only a kernel has the lazy and libsvm forms");
    if ((form == MC_LAZY || form == MC_NPY) && mc_sink_is_terminal(session->output))
        return mc_fail(context, MC_BAD_USAGE,
                       "binary output is not written to a terminal; use a pipe or -o FILE");
    if (session->names && form != MC_CSV && form != MC_TSV && form != MC_TABLE)
        return mc_fail(context, MC_BAD_USAGE, "--names writes text; choose CSV or TSV");
    if (form != MC_LIBSVM && session->labels != NULL && !(tool->traits & CLI_TAKES_LABELS))
        return mc_fail(context, MC_BAD_USAGE, "-y is of use here only with -O libsvm");
    return MC_OK;
}

static bool find_folder(const char *path, struct stat *folder)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s.", (int)(mc_file_name(path) - path), path);
    return stat(name, folder) == 0;
}

bool cli_is_same_file(const char *path, const char *other)
{
    struct stat first, second;
    return strcmp(mc_file_name(path), mc_file_name(other)) == 0 && find_folder(path, &first) &&
           find_folder(other, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static mc_status check_arguments(const cli_tool *tool, const cli_session *session,
                                 const cli_common *common)
{
    mc_context *context = session->context;
    if (session->argument_count < tool->least_arguments ||
        session->argument_count > tool->most_arguments)
        return mc_fail(context, MC_BAD_USAGE, "too %s arguments; usage: %s [options] %s",
                       session->argument_count < tool->least_arguments ? "few" : "many", tool->name,
                       tool->arguments);
    if (common->digits > MC_MAX_DIGITS)
        return mc_fail(context, MC_BAD_USAGE, "--digits is at most %d", MC_MAX_DIGITS);
    if (common->mpi && common->rank > 0)
        return mc_fail(context, MC_BAD_USAGE,
                       "--mpi shares the exact kernel, and --rank runs on one machine; give one");
    if (common->model != NULL &&
        cli_is_same_file(common->model, common->output != NULL ? common->output : "-"))
        return mc_fail(context, MC_BAD_USAGE, "the model and the result cannot go to one place");
    return MC_OK;
}

static mc_status describe_tool(const cli_tool *tool, cli_session *session, const cli_common *common)
{
    mc_context *context = session->context;
    session->output = mc_sink_open(NULL, context);
    if (session->output == NULL)
        return context->status;
    if (common->help)
        return cli_help(tool, session->output, context);
    if (common->list_options)
        return cli_list_options(tool, session->output, context);
    return mc_sink_print(session->output, context, "%s (Mercer) %s\n", tool->name, MC_VERSION);
}

/* Outputs are opened before the work, so that a wrong path costs no wait. */
static mc_status work(const cli_tool *tool, cli_session *session, const cli_common *common)
{
    mc_context *context = session->context;
    if (common->help || common->list_options || common->version)
        return describe_tool(tool, session, common);
    MC_TRY(check_arguments(tool, session, common));
    if (common->repeated != NULL)
        mc_note(context, "--%s is given more than once, and only the last counts",
                common->repeated);
    session->output = mc_sink_open(common->output, context);
    if (session->output == NULL)
        return context->status;
    /* Open MPI relays standard output through a terminal of its own, even to a file. */
    if (common->mpi)
        mc_sink_deny_terminal(session->output);
    session->output_path = common->output;
    session->model_path = common->model;
    session->dialect = common->dialect;
    session->labels = common->labels;
    session->names = session->style.header = common->names;
    session->rank = common->rank;
    session->style.digits = (int)common->digits;
    choose_form(session, common);
    MC_TRY(check_output(tool, session));
    if (common->model != NULL) {
        session->model = mc_sink_open(common->model, context);
        if (session->model == NULL)
            return context->status;
    }
    return tool->run(session);
}

/* A full disk shows before either file has been replaced. */
static mc_status commit_outputs(cli_session *session)
{
    MC_TRY(mc_sink_flush(session->output, session->context));
    if (session->model_waits)
        MC_TRY(mc_sink_commit(session->model, session->context));
    return mc_sink_commit(session->output, session->context);
}

/* Without --mpi a tool is the first and only rank. */
static mc_status join_ranks(cli_session *session, const cli_common *common, mc_status status)
{
    if (!common->mpi)
        return status;
    const mc_context parsed = *session->context;
    const mc_status joined =
        ranks_join(&session->job, common->given, cli_say_last, session->context);
    return status != MC_OK ? mc_fail(session->context, status, "%s", parsed.message) : joined;
}

int cli_main(const cli_tool *tool, int argc, char **argv)
{
    cli_reserve_standard_streams();
    mc_context context;
    mc_context_init(&context);
    cli_terminal terminal = CLI_TERMINAL(tool);
    cli_common common = {0};
    int first = argc;
    mc_status status = cli_parse(tool, argc, argv, &common, &first, &context);
    cli_session session = {&context, argv + first, (size_t)(argc - first), tool};
    status = join_ranks(&session, &common, status);
    const bool is_first = mc_is_first_rank(&session.job.ranks);
    if (!common.quiet && is_first)
        cli_listen(&terminal, &context);

    cli_watch_signals(tool->name, &session);
    if (!is_first)
        ranks_serve(&session.job, status, cli_argument(&session, 0), &context);
    else if (status == MC_OK)
        status = work(tool, &session, &common);
    cli_end_progress(&terminal);
    if (status == MC_OK && is_first)
        status = commit_outputs(&session);
    /* The message comes first, since a launcher ends all ranks once one has failed. */
    if (status != MC_OK && is_first)
        cli_say(&terminal, "", context.message);
    status = ranks_leave(&session.job, status, &context);
    cli_forget_session();
    for (size_t i = 0; i < session.kernel_count; i++)
        mc_kernel_release(session.kernels[i]);
    mc_sink_close(session.output);
    mc_sink_close(session.model);

    if (status == MC_OK)
        return session.exit_status;
    return status == MC_BAD_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}
