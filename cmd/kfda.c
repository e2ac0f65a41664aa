/* kfda: Fisher's discriminants in a kernel's feature space. */
#include "cli/learner.h"
#include "mercer/fisher.h"

static cli_numbers lambdas;
static const mc_kernel *given_kernel; /* as it was read, with any lists of candidates */

static const cli_option options[] = {{'l', "lambda", "LIST", cli_number_list, &lambdas,
                                      "added to the within-class scatter (0.01 of the variance)"},
                                     {0}};

static mc_status find_lambda(const cli_session *session, mc_kernel *kernel, double *lambda)
{
    mc_fisher_options settings = {.rank = session->rank};
    MC_TRY(mc_fisher_default_lambda(kernel, &settings, session->context));
    *lambda = settings.lambda;
    if (kernel == given_kernel)
        mc_note(session->context, "lambda is %g, 0.01 of the variance in feature space; -l sets it",
                *lambda);
    else
        mc_note(session->context,
                "lambda is 0.01 of the variance in each candidate's feature space; -l sets it");
    return MC_OK;
}

static mc_status run(cli_session *session)
{
    mc_context *context = session->context;
    MC_TRY(cli_check_values(session, &lambdas, cli_folds() > 0));
    MC_TRY(cli_check_scoring(session, cli_folds() > 0));
    MC_AUTO_KERNEL mc_kernel *kernel = cli_read_kernel(session, cli_argument(session, 0), NULL);
    if (kernel == NULL)
        return context->status;
    given_kernel = kernel;
    CLI_AUTO_DATASET cli_dataset data = {0};
    MC_TRY(cli_read_dataset(session, kernel, CLI_ONE_TARGET, &data));
    mc_fisher_options settings = {lambdas.values[0], session->rank};
    if (lambdas.count == 0 && cli_folds() == 0)
        MC_TRY(find_lambda(session, kernel, &settings.lambda));
    MC_AUTO_LEARNER mc_learner *learner = mc_fisher_learner(&settings, context);
    if (learner == NULL)
        return context->status;
    const cli_parameter lambda = {"lambda", &lambdas, find_lambda};
    return cli_folds() > 0 ? cli_validate(session, learner, kernel, &data, &lambda)
                           : cli_fit(session, learner, kernel, &data, MC_SCORES);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kfda",
        .arguments = "[-y LABELS] [KERNEL]",
        .summary = "Writes the items' coordinates on the axes that best part their classes.",
        .example = "kgram -k gaussian < iris.csv | kfda -y iris.csv:label",
        .options = {options, cli_validation_options, cli_scoring_options},
        .traits = CLI_TAKES_LABELS | CLI_SAVES_MODEL | CLI_WRITES_ITEMS,
        .most_arguments = 1,
        .run = run};
    return cli_main(&tool, argc, argv);
}
