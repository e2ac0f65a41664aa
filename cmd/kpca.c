/* kpca: principal components in a kernel's feature space. */
#include "base/names.h"
#include "cli/cli.h"
#include "mercer/pca.h"

#include <string.h>

enum { DEFAULT_COMPONENTS = 2 };

static mc_pca_options settings;
static bool count_given, eigenvalues;

static mc_status parse_components(const cli_option *option, const char *text, mc_context *context)
{
    count_given = true;
    settings.components = 0;
    if (strcmp(text, "all") == 0 || cli_count(option, text, context) == MC_OK)
        return MC_OK;
    return cli_reject(option, text, "a whole number from 1, or all", context);
}

static mc_status parse_share(const cli_option *option, const char *text, mc_context *context)
{
    MC_TRY(cli_number(option, text, context));
    if (settings.explained > 0 && settings.explained <= 1)
        return MC_OK;
    return cli_reject(option, text, "a share above 0 and at most 1", context);
}

static const cli_option options[] = {
    {'n', "components", "N", parse_components, &settings.components,
     "how many components (2), or all that are not null"},
    {0, "explained", "SHARE", parse_share, &settings.explained,
     "the fewest components that hold this share of the variance"},
    {'e', "eigenvalues", NULL, cli_flag, &eigenvalues,
     "write eigenvalue,share,cumulative instead of scores"},
    {0, "scale", "standard|kernlab", cli_word, &settings.scale,
     "kernlab: eigenvalues over n, scores times sqrt(n)"},
    {0, "whiten", NULL, cli_flag, &settings.whiten, "give each component the variance 1"},
    {0}};

static mc_status write_shares(cli_session *session, const mc_pca *pca)
{
    static const char *const titles[] = {"eigenvalue", "share", "cumulative"};
    MC_AUTO_MATRIX gsl_matrix *table = mc_pca_shares(pca, session->context);
    if (table == NULL)
        return session->context->status;
    MC_AUTO_NAMES mc_names rows = {0};
    MC_AUTO_NAMES mc_names columns = {0};
    for (size_t i = 0; i < pca->components; i++)
        MC_TRY(mc_names_add_format(&rows, session->context, "PC%zu", i + 1));
    for (size_t i = 0; i < MC_COUNT(titles); i++)
        MC_TRY(mc_names_add_text(&columns, titles[i], session->context));
    return cli_write_matrix(session, table, &rows, &columns);
}

static mc_status write_results(cli_session *session, const mc_pca *pca, const mc_kernel *kernel)
{
    MC_TRY(cli_save_model(session, pca->model));
    if (eigenvalues)
        return write_shares(session, pca);
    return cli_write_items(session,
                           &(cli_items){pca->scores, &pca->model->headings, .kernel = kernel});
}

static mc_status run(cli_session *session)
{
    mc_context *context = session->context;
    if (count_given && settings.explained > 0)
        return mc_fail(context, MC_BAD_USAGE, "-n and --explained both set the count; give one");
    MC_AUTO_KERNEL mc_kernel *kernel = cli_read_kernel(session, cli_argument(session, 0), NULL);
    if (kernel == NULL)
        return context->status;
    if (!count_given && settings.explained == 0)
        settings.components = mc_min(DEFAULT_COMPONENTS, mc_kernel_rows(kernel));
    settings.rank = session->rank;
    settings.values_only = eigenvalues && session->model == NULL;
    mc_pca *pca = mc_pca_fit(kernel, &settings, context);
    const mc_status status = pca != NULL ? write_results(session, pca, kernel) : context->status;
    mc_pca_free(pca);
    return status;
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kpca",
        .arguments = "[KERNEL]",
        .summary = "Centres a kernel and writes the items' scores on its principal components.",
        .example = "kgram -k gaussian < iris.csv | kpca -n 2",
        .options = {options},
        .traits = CLI_SAVES_MODEL | CLI_WRITES_ITEMS | CLI_SHARES_KERNEL,
        .most_arguments = 1,
        .run = run};
    return cli_main(&tool, argc, argv);
}
