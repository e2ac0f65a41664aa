/* kridge: kernel ridge regression, least-squares classification and smoothing. */
#include "cli/learner.h"
#include "mercer/ridge.h"

static mc_ridge_options settings;
static cli_numbers lambdas;
static bool leave_one_out;

static const cli_option options[] = {
    {'l', "lambda", "L[,L...]", cli_number_list, &lambdas,
     "the penalty (1); a list needs --loo or -v"},
    {0, "no-intercept", NULL, cli_flag, &settings.no_intercept, "fit no constant term"},
    {0, "classify", NULL, cli_flag, &settings.classify, "take labels that are numbers as classes"},
    {0, "smooth", NULL, cli_flag, &settings.smooth,
     "Nadaraya-Watson: the mean of the labels, weighted by the kernel"},
    {0, "loo", NULL, cli_flag, &leave_one_out,
     "write value,score for each lambda, by exact leave-one-out"},
    {0}};

static mc_status check_options(const cli_session *session)
{
    if (leave_one_out && cli_folds() > 0)
        return mc_fail(session->context, MC_BAD_USAGE, "--loo and -v both validate; give one");
    if (settings.smooth && (lambdas.count > 0 || settings.no_intercept))
        return mc_fail(session->context, MC_BAD_USAGE,
                       "--smooth has no lambda and no intercept; leave out %s",
                       lambdas.count > 0 ? "-l" : "--no-intercept");
    if (settings.smooth && session->rank > 0)
        return mc_fail(session->context, MC_BAD_USAGE,
                       "--smooth holds no matrix, and takes no --rank");
    MC_TRY(cli_check_scoring(session, leave_one_out || cli_folds() > 0));
    return cli_check_values(session, &lambdas, leave_one_out || cli_folds() > 0);
}

static mc_status choose_task(const cli_dataset *data, mc_context *context)
{
    if (data->targets.headings.count > 1)
        return MC_OK;
    const mc_metric *metric = cli_metric();
    if (metric != NULL && metric->task == MC_CLASSIFICATION && !settings.classify &&
        data->labels->values != NULL)
        return mc_fail(context, MC_BAD_USAGE,
                       "%s scores classes, but labels that are numbers are fitted as amounts; give "
                       "--classify",
                       metric->name);
    return mc_ridge_choose_task(data->labels, &settings, context);
}

static mc_status run(cli_session *session)
{
    mc_context *context = session->context;
    MC_TRY(check_options(session));
    settings.rank = session->rank;
    if (lambdas.count == 0)
        lambdas.values[lambdas.count++] = settings.smooth ? 0 : 1;
    MC_AUTO_KERNEL mc_kernel *kernel = cli_read_kernel(session, cli_argument(session, 0), NULL);
    if (kernel == NULL)
        return context->status;
    CLI_AUTO_DATASET cli_dataset data = {0};
    MC_TRY(cli_read_dataset(session, kernel, CLI_SEVERAL_TARGETS, &data));
    MC_TRY(choose_task(&data, context));
    data.fit.skips_calibration = session->model == NULL;
    MC_AUTO_LEARNER mc_learner *learner = mc_ridge_learner(&settings, lambdas.values[0], context);
    if (learner == NULL)
        return context->status;
    MC_TRY(cli_read_class_weights(learner, &data, context));
    return leave_one_out || cli_folds() > 0
               ? cli_validate(session, learner, kernel, &data, &(cli_parameter){"lambda", &lambdas})
               : cli_fit(session, learner, kernel, &data, MC_ANSWERS);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kridge",
        .arguments = "[-y LABELS] [KERNEL]",
        .summary =
            "Fits labels by kernel ridge regression, and writes the fitted values or classes.",
        .example = "kgram -z -k rbf iris.csv | kridge -y iris.csv --loo -l 0.01,0.1,1",
        .options = {options, cli_validation_options, cli_scoring_options, cli_weight_options},
        .traits = CLI_TAKES_LABELS | CLI_SAVES_MODEL | CLI_WRITES_ITEMS | CLI_SHARES_KERNEL,
        .most_arguments = 1,
        .run = run};
    return cli_main(&tool, argc, argv);
}
