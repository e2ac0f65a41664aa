#include "method/svm/plan.h"

#include "base/parallel.h"
#include "method/svm/linear/solve.h"
#include "method/svm/model.h"
#include "method/svm/twin.h"

#include <math.h>
#include <stdlib.h>

static const char TASK[] = "training";

typedef struct {
    const mc_svm_plan *plan;
    const mc_training *wanted;
    mc_cache *rows;        /* for each worker */
    atomic_uint warnings;  /* of any machine */
    const mc_kernel *twin; /* see twin.h */
    bool linear;           /* the machines start on the weight vector */
} training;

/* What --balanced multiplies the cost of a class by. Against the rest, the two sides are the
 * classes that are balanced. */
static double balance_of(const mc_svm_plan *plan, size_t class, size_t chosen)
{
    if (!plan->options->balanced || plan->options->type != MC_SVM_C)
        return 1;
    const double peers = plan->votes || class == chosen
                             ? plan->masses[class]
                             : fmax(plan->mass - plan->masses[chosen], plan->masses[class]);
    return plan->mass / ((double)(plan->votes ? plan->classes : 2) * peers);
}

static mc_example example_of(const mc_svm_plan *plan, size_t machine, size_t item)
{
    const mc_svm_type type = plan->options->type;
    const double weight = mc_dataset_weight(plan->data, item);
    const double own = mc_weight_at(plan->data->weights, item);
    if (!mc_svm_classifies(type))
        return (mc_example){mc_svm_regresses(type) ? plan->labels->values[item] : 1, weight, own};
    const size_t class = plan->labels->class_of[item], chosen = plan->sides[machine].positive;
    return (mc_example){class == chosen ? 1 : -1, weight * balance_of(plan, class, chosen), own};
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

/* The solver has the decision values at hand. The slack is far more than their rounding errors. */
static void mark_uncertain(const mc_machine *machine, atomic_bool *uncertain)
{
    const mc_index items = machine->dual.rows->items;
    for (size_t i = 0; i < items.count; i++)
        if (machine->examples[i].target * mc_machine_decision(machine, i) < 0.01)
            uncertain[mc_at(items, i)] = true;
}

static mc_status train_machine(void *data, size_t number, size_t worker, mc_context *context)
{
    training *job = data;
    const mc_svm_plan *plan = job->plan;
    MC_AUTO size_t *workspace = mc_allocate_raw(plan->items, sizeof *workspace, context);
    if (workspace == NULL)
        return MC_NO_MEMORY;
    const mc_index items = mc_svm_plan_items(plan, number, workspace);
    if (items.count == 0)
        return MC_OK;
    mc_cache *rows = &job->rows[worker];
    rows->twin = items.count >= MC_SVM_LEAST_DECOMPOSED ? job->twin : NULL;
    const mc_sides sides = plan->sides[number];
    rows->on_demand = job->linear;
    MC_TRY(mc_cache_open(rows, items, (size_t[]){sides.negative, sides.positive}, context));
    MC_AUTO_MACHINE mc_machine machine = {0};
    MC_TRY(mc_machine_init(&machine, plan->options, rows, context));
    machine.dual.task = plan->machines == 1 ? TASK : NULL;
    for (size_t i = 0; i < items.count; i++)
        machine.examples[i] = example_of(plan, number, mc_at(items, i));
    for (size_t v = 0; v < job->wanted->count; v++) {
        MC_TRY(mc_machine_train(&machine, job->wanted->values[v], context));
        record(plan, number, &machine, job->wanted->models[v]);
        mc_svm_state *state = job->wanted->models[v]->state;
        if (mc_svm_regresses(plan->options->type))
            state->tube = mc_machine_tube(&machine);
        if (state->sigmoids != NULL)
            MC_TRY(mc_machine_calibrate(&machine, job->wanted->values[v], &state->sigmoids[number],
                                        context));
    }
    if (job->wanted->uncertain != NULL)
        mark_uncertain(&machine, job->wanted->uncertain);
    if (machine.dual.indefinite)
        machine.warnings |= MC_SVM_INDEFINITE;
    if (plan->options->type == MC_SVM_ONE_CLASS &&
        mc_machine_origin_distance(&machine) <= machine.dual.tolerance)
        machine.warnings =
            (machine.warnings & ~(unsigned)MC_SVM_UNRESOLVED) | MC_SVM_TOUCHES_ORIGIN;
    job->warnings |= machine.warnings;
    return MC_OK;
}

/* Of a machine. */
static size_t mean_items(const mc_svm_plan *plan)
{
    return plan->votes ? 2 * mc_parts(plan->items, plan->classes) : plan->items;
}

/* What a worker's rows may take of its part of the budget, beside its machine and the models. They
 * keep a quarter in any case, since the solver is far slower without them. */
static size_t row_budget(const training *job, size_t bytes, size_t workers)
{
    const mc_svm_plan *plan = job->plan;
    const size_t items = mean_items(plan);
    const size_t machines = plan->options->probability ? 2 : 1;
    const size_t models = job->wanted->count * plan->items * plan->classes * sizeof(double);
    const size_t other = models + workers * machines * mc_machine_bytes(plan->options->type, items);
    return (bytes - mc_min(other, bytes / 4 * 3)) / workers;
}

static mc_status train_machines(training *job, mc_kernel *kernel, mc_context *context)
{
    const mc_svm_plan *plan = job->plan;
    const size_t machines = plan->machines, workers = mc_min(context->threads, machines);
    MC_AUTO_KERNEL mc_kernel *twin = NULL;
    MC_TRY(mc_prefers_weight_vector(kernel, mean_items(plan), 1, &job->linear, context));
    if (!job->linear)
        MC_TRY(mc_svm_choose_twin(plan, job->wanted->count, kernel, &twin, context));
    job->twin = twin;
    /* On landmarks, each pair's machine multiplies its own coordinates, in far less memory. */
    const bool shares = !job->linear && twin == NULL && (plan->options->rank == 0 || !plan->votes);
    MC_AUTO_GRAM mc_gram *gram = mc_gram_open(kernel, shares ? MC_READ_ROWS : MC_READ_FEW, context);
    if (gram == NULL)
        return context->status;
    if (shares && plan->votes)
        MC_TRY(mc_gram_cache_blocks(gram, plan->members, plan->starts, plan->classes, context));
    MC_AUTO mc_cache *rows = mc_allocate(workers, sizeof *rows, context);
    if (rows == NULL)
        return MC_NO_MEMORY;
    for (size_t w = 0; w < workers; w++)
        rows[w] = (mc_cache){gram, row_budget(job, context->memory, workers)};
    job->rows = rows;
    const mc_status status = mc_parallel(
        &(mc_loop){machines > 1 ? TASK : NULL, machines, train_machine, .data = job}, context);
    for (size_t w = 0; w < workers; w++)
        mc_cache_clear(&rows[w]);
    return status;
}

static const char *why_unresolved(mc_svm_type type)
{
    if (type == MC_SVM_NU)
        return "at this nu the margin between two classes is within the tolerance of 0, "
               "so their machine is unreliable; raise --nu";
    if (mc_svm_regresses(type))
        return "the targets differ too little for the solver at this cost, so the fit is a "
               "constant, or nearly; scale them up, or lower -C";
    return type == MC_SVM_C
               ? "a machine's decision values differ too little for the solver, so they are "
                 "unreliable; raise -C, or use a larger or narrower kernel"
               : "the decision values differ too little for the solver, so the outliers are "
                 "unreliable; use a narrower kernel";
}

static void give_notes(unsigned warnings, mc_svm_type type, const mc_context *context)
{
    const char *option = type == MC_SVM_NU ? "--nu" : "-C";
    if (warnings & MC_SVM_INDEFINITE)
        mc_note(context, "the kernel is indefinite, so the solution may not be the best one; "
                         "change its parameters, or use kcheck --repair");
    if (warnings & MC_SVM_UNRESOLVED)
        mc_note(context, "%s", why_unresolved(type));
    else if (warnings & MC_SVM_UNRESOLVED_FOLD)
        mc_note(context,
                "the solver cannot resolve a machine on a calibration fold, so its "
                "probabilities are unreliable; raise %s",
                option);
    if (warnings & MC_SVM_TOUCHES_ORIGIN)
        mc_note(
            context,
            "the boundary is within the tolerance of the origin, as when the items surround it, so "
            "the outliers are unreliable; use an uncentred kernel such as rbf, or raise --nu");
    if (warnings & MC_SVM_IN_SAMPLE)
        mc_note(
            context,
            "a class has fewer than %d items, too few to hold any out, so its probabilities are "
            "fitted to the training items and may be too confident",
            MC_CALIBRATION_FOLDS);
    if (warnings & MC_SVM_FLAT)
        mc_note(context,
                "a machine does no better than chance on held-out items, so its probabilities are "
                "just the shares of its classes; try another kernel or %s",
                option);
}

mc_status mc_svm_train(const mc_svm_plan *plan, const mc_training *wanted, mc_kernel *kernel,
                       mc_context *context)
{
    training job = {.plan = plan, .wanted = wanted};
    for (size_t v = 0; v < wanted->count; v++) {
        wanted->models[v] = mc_svm_empty_model(plan, kernel, context);
        if (wanted->models[v] == NULL)
            return context->status;
    }
    MC_TRY(train_machines(&job, kernel, context));
    give_notes(job.warnings, plan->options->type, context);
    for (size_t v = 0; v < wanted->count; v++)
        MC_TRY(mc_svm_plan_finish(plan, wanted->models[v], context));
    return MC_OK;
}
