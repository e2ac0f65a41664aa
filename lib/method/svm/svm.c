/* Support vector machines: the checks before training, and the learner. */
#include "method/svm/linear/solve.h"
#include "method/svm/plan.h"
#include "model/learner.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The machines of more classes than this keep all threads busy by themselves. */
enum { FEW_MACHINES_CLASSES = 9 };

mc_svm_options mc_svm_defaults(void)
{
    return (mc_svm_options){.cost = 1, .nu = 0.5, .epsilon = 0.1, .tolerance = MC_SVM_TOLERANCE};
}

/* A setting begins with the parameter along which the solver can start warm: the cost, or nu if
 * there is none. Regression has a second. */
static mc_svm_options options_at(const mc_learner *learner, const double *setting)
{
    mc_svm_options options = *(const mc_svm_options *)learner->options;
    *(mc_svm_has_cost(options.type) ? &options.cost : &options.nu) = setting[0];
    if (mc_svm_regresses(options.type))
        *(options.type == MC_SVM_SVR ? &options.epsilon : &options.nu) = setting[1];
    return options;
}

static mc_status check(const mc_learner *learner, const double *setting, mc_context *context)
{
    const mc_svm_options options = options_at(learner, setting);
    if (mc_svm_has_cost(options.type) && !(options.cost > 0 && options.cost <= 1e290))
        return mc_fail(context, MC_BAD_USAGE, "C must be above 0 and at most 1e290");
    if (mc_svm_has_nu(options.type) && !(options.nu > 0 && options.nu <= 1))
        return mc_fail(context, MC_BAD_USAGE, "nu must be above 0 and at most 1");
    if (options.type == MC_SVM_SVR && !(options.epsilon >= 0 && isfinite(options.epsilon)))
        return mc_fail(context, MC_BAD_USAGE, "epsilon must be at least 0");
    if (!(options.tolerance > 0))
        return mc_fail(context, MC_BAD_USAGE, "the tolerance must be above 0");
    return MC_OK;
}

static double class_weight(const mc_svm_plan *plan, size_t class)
{
    return plan->masses[class] * mc_weight_at(plan->data->class_weights, class);
}

/* Each side of a machine has to carry nu / 2 of its items' weight. */
static mc_status check_feasible(const mc_svm_plan *plan, double nu, mc_context *context)
{
    size_t smallest = 0;
    double largest = 0, total = 0;
    for (size_t c = 0; c < plan->classes; c++) {
        smallest = class_weight(plan, c) < class_weight(plan, smallest) ? c : smallest;
        largest = fmax(largest, class_weight(plan, c));
        total += class_weight(plan, c);
    }
    const double few = class_weight(plan, smallest), all = plan->votes ? few + largest : total;
    const double most = 2 * few / all;
    if (nu <= most)
        return MC_OK;
    const bool weighted = plan->data->weights != NULL || plan->data->class_weights != NULL;
    return mc_fail(
        context, MC_BAD_DATA,
        "nu = %g is infeasible: class '%.60s' has only %.10g of the %.10g %s of a machine; "
        "use --nu %g or less",
        nu, plan->labels->classes.text[smallest], few, all, weighted ? "in weight" : "items",
        floor(most * 1e6) / 1e6);
}

/* A constant fits all targets that lie within epsilon of it. */
static void note_narrow_targets(const mc_svm_options *options, const mc_labels *labels,
                                const mc_context *context)
{
    double least, most;
    gsl_stats_minmax(&least, &most, labels->values, 1, labels->count);
    if (least < most && (most - least) * 0.95 < 2 * options->epsilon)
        mc_note(context, "the targets differ so little that the fit is a constant, or nearly; "
                         "scale them up, or lower --epsilon");
}

static mc_status train(const mc_svm_options *options, const mc_dataset *data, mc_training job,
                       mc_context *context)
{
    MC_AUTO_PLAN mc_svm_plan plan = {0};
    MC_TRY(mc_svm_plan_init(&plan, options, data, context));
    for (size_t v = 0; options->type == MC_SVM_NU && v < job.count; v++)
        MC_TRY(check_feasible(&plan, job.values[v], context));
    if (options->type == MC_SVM_SVR)
        note_narrow_targets(options, data->labels, context);
    return (options->rank > 0 ? mc_svm_train_low_rank : mc_svm_train)(&plan, &job, data->views[0],
                                                                      context);
}

/* Neighbouring settings that differ only in their first value are trained together. */
static mc_status fit_paths(const mc_learner *learner, const mc_dataset *data,
                           const double *settings, size_t count, mc_model **models,
                           mc_context *context)
{
    const size_t width = mc_learner_parameters(learner);
    MC_AUTO double *path = mc_allocate(count, sizeof *path, context);
    if (path == NULL)
        return MC_NO_MEMORY;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count &&
               (width == 1 || settings[end * width + 1] == settings[first * width + 1]);
             end++)
            path[end - first] = settings[end * width];
        mc_svm_options options = options_at(learner, settings + first * width);
        options.probability &= !data->skips_calibration;
        MC_TRY(train(&options, data, (mc_training){path, end - first, models + first}, context));
    }
    return MC_OK;
}

static mc_status fit(const mc_learner *learner, const mc_dataset *data, const double *settings,
                     size_t count, mc_model **models, mc_context *context)
{
    return mc_fit_positive(fit_paths, learner, data, settings, count, models, context);
}

/* An item that is clearly on its own side of every machine gets its own class, so only the others
 * need the kernel again. */
static gsl_matrix *fit_and_answer(const mc_learner *learner, const mc_dataset *data,
                                  mc_model **model, mc_context *context)
{
    const mc_svm_options options = options_at(learner, learner->values);
    const size_t size = data->labels->count;
    MC_AUTO atomic_bool *uncertain = mc_allocate(size, sizeof *uncertain, context);
    MC_AUTO size_t *items = mc_allocate(size, sizeof *items, context);
    MC_AUTO_PREDICTIONS mc_predictions all = {
        size, {[MC_ANSWERS] = true}, .results = {[MC_ANSWERS] = mc_matrix_new(size, 1, context)}};
    if (uncertain == NULL || items == NULL || all.results[MC_ANSWERS] == NULL ||
        train(&options, data, (mc_training){learner->values, 1, model, uncertain}, context) !=
            MC_OK)
        return NULL;
    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        all.results[MC_ANSWERS]->data[i] = (double)data->labels->class_of[i];
        if (uncertain[i])
            items[count++] = i;
    }
    MC_AUTO_KERNEL mc_kernel *known =
        mc_kernel_select((*model)->kernel, mc_range(0, size), context);
    if (known == NULL || mc_model_predict(*model, (mc_kernel *[]){known, NULL},
                                          mc_list(items, count), &all, context) != MC_OK)
        return NULL;
    return MC_TAKE(all.results[MC_ANSWERS]);
}

static mc_status reads_few(const mc_learner *learner, const mc_dataset *data, size_t fits,
                           bool *few, mc_context *context)
{
    const size_t items = mc_kernel_rows(data->views[0]);
    const size_t each =
        learner->pairwise ? 2 * mc_parts(items, data->labels->classes.count) : items;
    return mc_prefers_weight_vector(data->views[0], each, fits, few, context);
}

mc_learner *mc_svm_learner(const mc_svm_options *options, mc_context *context)
{
    const mc_svm_type type = options->type;
    mc_learner learner = {MC_NOVELTY_DETECTION,
                          {mc_svm_has_cost(type) ? "cost" : "nu"},
                          {mc_svm_has_cost(type) ? options->cost : options->nu},
                          .takes_weights = true,
                          .low_rank = options->rank > 0,
                          .parallel_fold_classes = options->rank > 0 ? 0 : FEW_MACHINES_CLASSES,
                          .check = check,
                          .reads_few = reads_few,
                          .fit = fit};
    if (mc_svm_classifies(type)) {
        learner.task = MC_CLASSIFICATION;
        learner.pairwise = !options->one_vs_rest;
        learner.fit_and_answer = fit_and_answer;
    } else if (mc_svm_regresses(type)) {
        learner.task = MC_REGRESSION;
        learner.names[1] = type == MC_SVM_SVR ? "epsilon" : "nu";
        learner.values[1] = type == MC_SVM_SVR ? options->epsilon : options->nu;
    }
    return mc_learner_new(&learner, options, sizeof *options, context);
}

mc_model *mc_svm_fit(mc_kernel *kernel, const mc_labels *labels, const mc_svm_options *options,
                     mc_context *context)
{
    MC_AUTO_LEARNER mc_learner *learner = mc_svm_learner(options, context);
    return learner != NULL
               ? mc_learner_fit(learner, kernel, labels, NULL, MC_ANSWERS, NULL, context)
               : NULL;
}
