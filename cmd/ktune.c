/* ktune: learn a kernel's parameters from the labels. */
#include "cli/cli.h"
#include "mercer/ridge.h"
#include "mercer/tune.h"

static mc_tune_options settings = {sizeof settings};

static const cli_option options[] = {
    {0, "criterion", "loo|likelihood", cli_word_1, &settings.criterion, "what to optimise (both)"},
    {0, "scales", "none|columns|full", cli_word_1, &settings.scales, "what to learn of a table"},
    {0, "fix", "NAMES", cli_text, &settings.fixed, "leave these parameters as they are"},
    {0, "classify", NULL, cli_flag, &settings.classify, "take labels that are numbers as classes"},
    {0},
};

static mc_status run(cli_session *session)
{
    mc_context *context = session->context;
    if (!session->form_chosen)
        session->style.form = MC_LAZY;
    MC_AUTO_KERNEL mc_kernel *kernel = cli_read_kernel(session, cli_argument(session, 0), NULL);
    if (kernel == NULL)
        return context->status;
    MC_AUTO_TARGETS mc_targets targets = {0};
    MC_TRY(cli_read_targets(session, mc_kernel_rows(kernel), &targets));
    /* Numbers that look like classes, or that have stray words, get the messages of kridge. */
    mc_ridge_options task = {.classify = settings.classify};
    if (targets.headings.count == 1 && targets.labels[0]->classes.count > 2)
        MC_TRY(mc_ridge_choose_task(targets.labels[0], &task, context));
    MC_AUTO_KERNEL mc_kernel *tuned = mc_kernel_tune(kernel, &targets, &settings, context);
    return tuned != NULL ? cli_write_kernel(session, tuned) : context->status;
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "ktune",
        .arguments = "[-y LABELS] [KERNEL]",
        .summary = "Learn a lazy kernel's parameters from the labels, and write it with them.",
        .example = "kgram -z -k auto -t label iris.csv | ktune | kridge -v 5",
        .options = {options},
        .traits = CLI_TAKES_LABELS | CLI_WRITES_KERNEL,
        .most_arguments = 1,
        .run = run,
    };
    return cli_main(&tool, argc, argv);
}
