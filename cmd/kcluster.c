/* kcluster: spectral clustering and kernel k-means. */
#include "cli/cli.h"
#include "mercer/cluster.h"

static mc_cluster_options settings = {sizeof settings};

static const cli_option options[] = {
    {'n', "clusters", "K", cli_count, &settings.clusters, "how many clusters"},
    {'t', "type", "spectral|kmeans", cli_word, &settings.type,
     "cut the graph of affinities (the default), or run k-means"},
    {0}};

/* Labels that only travel with the items are scored in a note, unless there are several columns. */
static mc_status read_labels(cli_session *session, const mc_kernel *kernel, mc_labels **labels)
{
    if (session->labels == NULL && mc_kernel_target_headings(kernel)->count != 1)
        return MC_OK;
    *labels = cli_read_labels(session, mc_kernel_rows(kernel));
    if (*labels == NULL)
        return session->context->status;
    if (mc_kernel_taught_by(kernel) != NULL)
        mc_note(session->context, "%s learnt this kernel from labels, which flatters the index",
                mc_kernel_taught_by(kernel));
    const size_t column = mc_kernel_find_column(kernel, *labels);
    if (column > 0)
        mc_note(session->context,
                "the labels equal column %zu of the kernel's input, which flatters the index; "
                "kgram -x %zu leaves it out",
                column, column);
    return MC_OK;
}

static mc_status run(cli_session *session)
{
    mc_context *context = session->context;
    if (settings.clusters == 0)
        return mc_fail(context, MC_BAD_USAGE, "give -n K, the number of clusters");
    if (session->names && session->labels != NULL)
        return mc_fail(context, MC_BAD_USAGE, "--names goes with clusters, and not with -y");
    MC_AUTO_KERNEL mc_kernel *kernel = cli_read_kernel(session, cli_argument(session, 0), NULL);
    MC_AUTO_LABELS mc_labels *labels = NULL;
    MC_TRY(kernel != NULL ? read_labels(session, kernel, &labels) : context->status);
    settings.rank = session->rank;
    MC_AUTO_MATRIX gsl_matrix *answers = NULL;
    MC_AUTO_MODEL mc_model *model = mc_cluster_fit(kernel, &settings, &answers, context);
    MC_TRY(model != NULL ? cli_save_model(session, model) : context->status);
    double index = 0;
    if (labels != NULL)
        MC_TRY(mc_adjusted_rand_index(answers, labels, &index, context));
    const gsl_matrix cell = mc_view(&index, 1, 1);
    if (session->labels != NULL)
        return cli_write_matrix(session, &cell, NULL, NULL);
    if (labels != NULL)
        mc_note(context, "the adjusted Rand index against the kernel's labels is %.4g", index);
    return cli_write_items(session, &(cli_items){answers, .stem = "cluster", .kernel = kernel,
                                                 .classes = mc_model_classes(model)});
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kcluster",
        .arguments = "-n K [KERNEL]",
        .summary = "Writes each item's cluster, from 1. With -y, writes the adjusted Rand index.",
        .example = "kgram -z -k gaussian iris.csv | kcluster -n 3",
        .options = {options},
        .traits = CLI_TAKES_LABELS | CLI_SAVES_MODEL | CLI_WRITES_ITEMS,
        .most_arguments = 1,
        .run = run};
    return cli_main(&tool, argc, argv);
}
