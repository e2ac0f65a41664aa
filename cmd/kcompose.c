/* kcompose: make a kernel from others. */
#include "cli/cli.h"
#include "kernel/expression/expression.h"
#include "mercer/align.h"

static bool align;
static cli_list trainings;
static cli_list diagonals;

static const cli_option options[] = {
    {'r', "train", "KERNEL", cli_texts, &trainings,
     "for new-by-training files: each one's training kernel"},
    {'d', "diagonal", "FILE", cli_texts, &diagonals, "and each one's k(x,x) of the new items"},
    {0, "align", NULL, cli_flag, &align, "no expression: learn the weights of a sum from -y"},
    {0},
};

typedef struct {
    mc_kernel *kernels[CLI_MAX_LIST];
    size_t count;
} operand_list;

static void release_operands(operand_list *operands)
{
    for (size_t i = 0; i < operands->count; i++)
        mc_kernel_release(operands->kernels[i]);
}

/* Opens the file at an index in the list of -r or -d, if the list was given. */
static mc_status open_listed(cli_session *session, const cli_list *list, size_t index,
                             mc_source **source)
{
    if (list->count == 0)
        return MC_OK;
    *source = (list == &diagonals ? cli_open_extra : cli_open)(session, list->text[index]);
    return *source != NULL ? MC_OK : session->context->status;
}

static mc_kernel *read_operand(cli_session *session, const char *path, size_t index, bool is_column,
                               mc_form *form)
{
    MC_AUTO_SOURCE mc_source *matrix = cli_open(session, path);
    MC_AUTO_SOURCE mc_source *training = NULL;
    MC_AUTO_SOURCE mc_source *diagonal = NULL;
    if (matrix == NULL || open_listed(session, &trainings, index, &training) != MC_OK ||
        open_listed(session, &diagonals, index, &diagonal) != MC_OK)
        return NULL;
    const mc_operand_sources sources = {matrix, training, diagonal};
    return is_column ? mc_kernel_read_column(&sources, form, session->context)
                     : mc_kernel_read_operand(&sources, form, session->context);
}

static mc_status learn_sum(cli_session *session)
{
    mc_context *context = session->context;
    if (trainings.count > 0 || diagonals.count > 0)
        return mc_fail(context, MC_BAD_USAGE, "--align takes neither -r nor -d");
    MC_CLEANUP(release_operands) operand_list operands = {.count = session->argument_count};
    for (size_t i = 0; i < operands.count; i++) {
        mc_form form = MC_CSV;
        operands.kernels[i] = cli_read_kernel(session, cli_argument(session, i), &form);
        if (operands.kernels[i] == NULL)
            return context->status;
        if (i == 0 || form == MC_LAZY)
            cli_follow_form(session, form);
    }
    if (!cli_has_labels(session))
        return mc_fail(context, MC_BAD_USAGE,
                       "--align needs -y LABELS, or kernels made with kgram -z -t");
    MC_AUTO_LABELS mc_labels *labels =
        cli_read_labels(session, mc_kernel_rows(operands.kernels[0]));
    MC_AUTO_KERNEL mc_kernel *sum =
        labels != NULL ? mc_kernel_align(operands.kernels, operands.count, labels, NULL, context)
                       : NULL;
    return sum != NULL ? cli_write_kernel(session, sum) : context->status;
}

static mc_status evaluate(cli_session *session)
{
    mc_context *context = session->context;
    if (session->labels != NULL && session->style.form != MC_LIBSVM)
        return mc_fail(context, MC_BAD_USAGE, "-y is of use here only with --align or -O libsvm");
    const size_t files = mc_max(session->argument_count - 1, 1);
    if ((trainings.count != 0 && trainings.count != files) ||
        (diagonals.count != 0 && diagonals.count != files))
        return mc_fail(context, MC_BAD_USAGE,
                       "give -r and -d once for each of the %zu file%s, or not at all", files,
                       mc_plural(files));
    MC_AUTO_EXPRESSION mc_expression expression = {0};
    MC_TRY(mc_expression_parse(cli_argument(session, 0), files, &expression, context));

    MC_CLEANUP(release_operands) operand_list operands = {.count = files};
    for (size_t i = 0; i < files; i++) {
        mc_form form = MC_CSV;
        operands.kernels[i] =
            read_operand(session, cli_argument(session, i + 1), i,
                         mc_expression_has(&expression, &mc_outer_type, i), &form);
        if (operands.kernels[i] == NULL)
            return context->status;
        MC_TRY(cli_remember_kernel(session, operands.kernels[i]));
        if (i == 0 || form == MC_LAZY)
            cli_follow_form(session, form);
    }
    MC_AUTO_KERNEL mc_kernel *result =
        mc_expression_apply(&expression, operands.kernels, files, context);
    return result != NULL ? cli_write_kernel(session, result) : context->status;
}

static mc_status run(cli_session *session)
{
    return align ? learn_sum(session) : evaluate(session);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kcompose",
        .arguments = "EXPRESSION [FILE...]",
        .summary =
            "Combine kernels K1, K2, ... (or K) entry by entry, with numbers, ( ) + - * / ^,\n"
            "I, normalize(A), center(A), exp(A), gaussian(A, sigma), tanimoto(A) and outer(Kn).",
        .example = "kcompose '0.3*K1 + 0.7*normalize(K2)' a.csv b.csv",
        .options = {options},
        .traits = CLI_WRITES_KERNEL | CLI_TAKES_LABELS,
        .least_arguments = 1,
        .most_arguments = CLI_MAX_LIST,
        .is_argument = mc_is_negated_expression,
        .run = run,
    };
    return cli_main(&tool, argc, argv);
}
