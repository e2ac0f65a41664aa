/* Trains all the machines of a model, for each value of its parameter. */
#include "base/parallel.h"
#include "base/random.h"
#include "method/svm_model.h"
#include "method/svm_plan.h"
#include "method/svm_probability.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdatomic.h>

static const char TASK[] = "training";

mc_svm_options mc_svm_defaults(void)
{
    return (mc_svm_options){.cost = 1, .nu = 0.5, .epsilon = 0.1, .tolerance = 1e-3};
}

mc_status mc_svm_check(const mc_svm_options *options, const double *values, size_t count,
                       mc_context *context)
{
    const bool has_cost = mc_svm_has_cost(options->type);
    for (size_t i = 0; i < count; i++) {
        const double nu = has_cost ? options->nu : values[i];
        if (has_cost && !(values[i] > 0 && values[i] <= 1e290))
            return mc_fail(context, MC_BAD_USAGE, "C must be above 0 and at most 1e290");
        if (mc_svm_has_nu(options->type) && !(nu > 0 && nu <= 1))
            return mc_fail(context, MC_BAD_USAGE, "nu must be above 0 and at most 1");
    }
    if (options->type == MC_SVM_SVR && !(options->epsilon >= 0 && isfinite(options->epsilon)))
        return mc_fail(context, MC_BAD_USAGE, "epsilon must be at least 0");
    if (!(options->tolerance > 0))
        return mc_fail(context, MC_BAD_USAGE, "the tolerance must be above 0");
    return MC_OK;
}

/* Each side of a machine has to carry nu / 2 of its items. */
static mc_status check_feasible(const mc_svm_plan *plan, double nu, mc_context *context)
{
    size_t smallest = 0, largest = 0;
    for (size_t c = 1; c < plan->classes; c++) {
        smallest = mc_class_size(plan, c) < mc_class_size(plan, smallest) ? c : smallest;
        largest = mc_max(largest, mc_class_size(plan, c));
    }
    const size_t few = mc_class_size(plan, smallest);
    const size_t all = plan->votes ? few + mc_max(largest, mc_class_size(plan, 0)) : plan->items;
    const double most = 2 * (double)few / (double)all;
    if (nu <= most)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "nu = %g is infeasible: class '%s' has only %zu of the %zu items of a machine; "
                   "use --nu %g or less",
                   nu, plan->labels->classes.text[smallest], few, all, floor(most * 1e6) / 1e6);
}

typedef struct {
    const mc_svm_plan *plan;
    const double *values;
    size_t count;
    mc_model **models;
    mc_cache *rows; /* for each worker */
    atomic_bool indefinite, no_margin;
} training;

static mc_example example_of(const mc_svm_plan *plan, size_t machine, size_t item)
{
    const mc_svm_options *options = plan->options;
    if (!mc_svm_classifies(options->type))
        return (mc_example){mc_svm_regresses(options->type) ? plan->labels->values[item] : 1, 1};
    const size_t class = plan->labels->class_of[item], chosen = plan->sides[machine].positive;
    mc_example example = {class == chosen ? 1 : -1, 1};
    if (options->balanced && options->type == MC_SVM_C) {
        /* Against the rest, the two sides are the classes that are balanced. */
        const size_t peers = plan->votes || class == chosen
                                 ? mc_class_size(plan, class)
                                 : plan->items - mc_class_size(plan, chosen);
        example.share = (double)plan->items / (double)((plan->votes ? plan->classes : 2) * peers);
    }
    return example;
}

static void record(const mc_svm_plan *plan, size_t number, const mc_machine *machine,
                   mc_model *model)
{
    const mc_index items = machine->dual.rows->items;
    const mc_sides sides = plan->sides[number];
    const size_t columns[] = {
        plan->votes ? mc_weight_column(sides.negative, sides.positive) : number,
        plan->votes ? mc_weight_column(sides.positive, sides.negative) : number};
    for (size_t i = 0; i < items.count; i++)
        if (machine->dual.weights[i] != 0)
            mc_row(model->weights, mc_at(items, i))[columns[machine->examples[i].target > 0]] =
                machine->dual.weights[i] * machine->gain;
    model->offsets->data[number] = machine->offset * machine->gain;
}

static mc_status calibrate(const mc_machine *machine, double value, double *row,
                           mc_context *context)
{
    const size_t count = machine->dual.rows->items.count;
    MC_AUTO_RANDOM gsl_rng *generator = mc_random_new(context);
    MC_AUTO size_t *order = mc_index_list(mc_range(0, count), context);
    if (generator == NULL || order == NULL)
        return MC_NO_MEMORY;
    gsl_ran_shuffle(generator, order, count, sizeof *order);
    mc_sigmoid sigmoid;
    MC_TRY(mc_machine_calibrate(machine, value, order, &sigmoid, context));
    row[0] = sigmoid.slope;
    row[1] = sigmoid.shift;
    return MC_OK;
}

static mc_status train_machine(void *data, size_t number, size_t worker, mc_context *context)
{
    training *job = data;
    const mc_svm_plan *plan = job->plan;
    MC_AUTO size_t *items = mc_allocate_raw(plan->items, sizeof *items, context);
    if (items == NULL)
        return MC_NO_MEMORY;
    const size_t count = mc_svm_plan_items(plan, number, items);
    if (count == 0)
        return MC_OK;
    MC_TRY(mc_cache_open(&job->rows[worker], mc_list(items, count), context));
    MC_AUTO_MACHINE mc_machine machine = {0};
    MC_TRY(mc_machine_init(&machine, plan->options, &job->rows[worker], context));
    machine.dual.task = plan->machines == 1 ? TASK : NULL;
    for (size_t i = 0; i < count; i++)
        machine.examples[i] = example_of(plan, number, items[i]);
    for (size_t v = 0; v < job->count; v++) {
        MC_TRY(mc_machine_train(&machine, job->values[v], context));
        record(plan, number, &machine, job->models[v]);
        const gsl_matrix *sigmoids = job->models[v]->extras[MC_SVM_SIGMOIDS];
        if (sigmoids != NULL)
            MC_TRY(calibrate(&machine, job->values[v], mc_row(sigmoids, number), context));
    }
    if (machine.dual.indefinite)
        job->indefinite = true;
    if (machine.no_margin)
        job->no_margin = true;
    return MC_OK;
}

/* A costly kernel is computed once for all machines, if that leaves a third of the budget. */
static mc_status train_machines(training *job, mc_kernel *kernel, mc_context *context)
{
    const size_t items = job->plan->items, machines = job->plan->machines;
    const size_t workers = mc_min(context->threads, machines);
    const double bytes = (double)items * (double)items * sizeof(double);
    const bool holds = mc_kernel_stored(kernel) == NULL && mc_is_costly(kernel) &&
                       1.5 * bytes <= (double)context->memory;
    MC_AUTO_MATRIX gsl_matrix *held = holds ? mc_kernel_matrix(kernel, context) : NULL;
    MC_AUTO mc_cache *rows = mc_allocate(workers, sizeof *rows, context);
    if (rows == NULL || (holds && held == NULL))
        return context->status;
    for (size_t w = 0; w < workers; w++)
        rows[w] = (mc_cache){.kernel = kernel,
                             .whole = holds ? held : mc_kernel_stored(kernel),
                             .budget = (context->memory - (holds ? (size_t)bytes : 0)) / workers};
    job->rows = rows;
    const mc_status status = mc_parallel(
        &(mc_loop){machines > 1 ? TASK : NULL, machines, train_machine, .data = job}, context);
    for (size_t w = 0; w < workers; w++)
        mc_cache_clear(&rows[w]);
    return status;
}

static void give_notes(const training *job, const mc_context *context)
{
    if (job->indefinite)
        mc_note(context, "the kernel is indefinite, so the solution may not be the best one; "
                         "change its parameters, or use kcheck --repair");
    if (job->no_margin)
        mc_note(context, "at this nu the margin between two classes is within the tolerance of 0, "
                         "so their machine is unreliable; raise --nu");
}

static mc_status fit_values(const void *settings, mc_kernel *kernel, const mc_labels *labels,
                            const double *values, size_t count, mc_model **models,
                            mc_context *context)
{
    const mc_svm_options *options = settings;
    MC_TRY(mc_svm_check(options, values, count, context));
    MC_AUTO_PLAN mc_svm_plan plan = {0};
    MC_TRY(mc_svm_plan_init(&plan, options, labels, mc_kernel_rows(kernel), context));
    for (size_t v = 0; v < count; v++) {
        if (options->type == MC_SVM_NU)
            MC_TRY(check_feasible(&plan, values[v], context));
        models[v] = mc_svm_plan_draft(&plan, kernel, context);
        if (models[v] == NULL)
            return context->status;
    }
    training job = {&plan, values, count, .models = models};
    MC_TRY(train_machines(&job, kernel, context));
    for (size_t v = 0; v < count; v++)
        MC_TRY(mc_svm_plan_finish(&plan, models[v], context));
    give_notes(&job, context);
    return MC_OK;
}

mc_learner mc_svm_learner(const mc_svm_options *options)
{
    return (mc_learner){.options = options,
                        .classifies = mc_svm_classifies(options->type),
                        .side_by_side = true,
                        .fit = fit_values};
}

static mc_status check_inputs(const mc_kernel *kernel, const mc_labels *labels, mc_svm_type type,
                              mc_context *context)
{
    if (mc_kernel_is_bound(kernel) || mc_kernel_rows(kernel) == 0)
        return mc_fail(context, MC_BAD_DATA, "a machine needs the kernel of some training items");
    if (type == MC_SVM_ONE_CLASS)
        return MC_OK;
    if (labels == NULL)
        return mc_fail(context, MC_BAD_USAGE, "this type of machine needs labels");
    return mc_check_labels(kernel, labels, mc_svm_classifies(type), context);
}

mc_model *mc_svm_fit(mc_kernel *kernel, const mc_labels *labels, const mc_svm_options *options,
                     mc_context *context)
{
    const double value = mc_svm_has_cost(options->type) ? options->cost : options->nu;
    MC_AUTO_MODEL mc_model *model = NULL;
    if (check_inputs(kernel, labels, options->type, context) != MC_OK ||
        fit_values(options, kernel, labels, &value, 1, &model, context) != MC_OK)
        return NULL;
    return MC_TAKE(model);
}
