#include "method/svm/machine.h"

#include "method/svm/linear/solve.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Above this, a kernel's rounding errors would come near an absolute tolerance. */
static const double LARGE_SCALE = 1e6;

void mc_machine_clear(mc_machine *machine)
{
    free(machine->examples);
    free(machine->dual.variables);
    free(machine->dual.weights);
    free(machine->dual.product);
}

/* Without a cost the gradients are in proportion to the kernel and to the weights, so the tolerance
 * follows their scale. */
static double tolerance_for(const mc_machine *machine)
{
    const mc_svm_options *options = machine->options;
    if (mc_svm_has_cost(options->type))
        return options->tolerance;
    const double scale = machine->dual.rows->scale * mc_machine_mean_share(machine);
    return fmax(options->tolerance * fmax(fmin(scale, 1), scale / LARGE_SCALE), DBL_MIN);
}

static size_t count_variables(mc_svm_type type, size_t items)
{
    return mc_svm_regresses(type) ? 2 * items : items;
}

size_t mc_machine_bytes(mc_svm_type type, size_t items)
{
    enum { LISTS_OF_ITEMS = 9, LISTS_OF_VARIABLES = 6 * MC_SMO_GROUPS };
    return items * (sizeof(mc_example) + LISTS_OF_ITEMS * sizeof(double)) +
           count_variables(type, items) *
               (sizeof(mc_smo_variable) + LISTS_OF_VARIABLES * sizeof(double));
}

mc_status mc_machine_init(mc_machine *machine, const mc_svm_options *options, mc_cache *rows,
                          mc_context *context)
{
    const size_t items = rows->items.count;
    const size_t count = count_variables(options->type, items);
    *machine =
        (mc_machine){.options = options,
                     .examples = mc_allocate(items, sizeof(mc_example), context),
                     .dual = {.rows = rows,
                              .variables = mc_allocate(count, sizeof(mc_smo_variable), context),
                              .count = count,
                              .weights = mc_allocate(items, sizeof(double), context),
                              .product = mc_allocate(items, sizeof(double), context)}};
    const mc_smo *dual = &machine->dual;
    const bool made = machine->examples != NULL && dual->variables != NULL &&
                      dual->weights != NULL && dual->product != NULL;
    return made ? MC_OK : MC_NO_MEMORY;
}

static bool has_two_groups(mc_svm_type type)
{
    return type == MC_SVM_NU || type == MC_SVM_NU_SVR;
}

/* A variable at 0. In regression each item has two: first come the positive ones. */
static mc_smo_variable variable_at(const mc_machine *machine, size_t v, double cost)
{
    const mc_svm_type type = machine->options->type;
    const size_t items = machine->dual.rows->items.count, index = v < items ? v : v - items;
    const mc_example example = machine->examples[index];
    const bool positive = mc_svm_regresses(type) ? v < items : example.target > 0;
    const double tube = type == MC_SVM_SVR ? machine->options->epsilon : 0;
    return (mc_smo_variable){
        .index = index,
        .group = has_two_groups(type) && !positive,
        .target = mc_svm_has_cost(type) ? example.target - (positive ? tube : -tube) : 0,
        .lower = positive ? 0 : -cost * example.share,
        .upper = positive ? cost * example.share : 0};
}

/* Gives each group the sum that nu asks for, by raising its first variables to their bounds. Only
 * in the folds of Platt scaling can the bounds add up to less than that sum. */
static void start_feasible(mc_machine *machine, double nu)
{
    const mc_smo *dual = &machine->dual;
    double capacity[MC_SMO_GROUPS] = {0};
    for (size_t v = 0; v < dual->count; v++)
        capacity[dual->variables[v].group] += dual->variables[v].upper - dual->variables[v].lower;
    double sum = nu * capacity[0];
    if (machine->options->type == MC_SVM_NU)
        sum = fmin(nu * (capacity[0] + capacity[1]) / 2, fmin(capacity[0], capacity[1]));
    else if (machine->options->type == MC_SVM_NU_SVR)
        sum /= 2;
    double left[MC_SMO_GROUPS] = {sum, -sum};
    for (mc_smo_variable *at = dual->variables; at < dual->variables + dual->count; at++) {
        at->value = fmax(at->lower, fmin(left[at->group], at->upper));
        left[at->group] -= at->value;
    }
}

static void start_cold(mc_machine *machine, double value)
{
    const mc_svm_options *options = machine->options;
    const bool has_cost = mc_svm_has_cost(options->type);
    for (size_t v = 0; v < machine->dual.count; v++)
        machine->dual.variables[v] = variable_at(machine, v, has_cost ? value : 1);
    if (mc_svm_has_nu(options->type))
        start_feasible(machine, has_cost ? options->nu : value);
}

static bool is_bounded(const mc_smo_variable *variable)
{
    return variable->value != 0 &&
           (variable->value == variable->lower || variable->value == variable->upper);
}

static bool is_mostly_bounded(const mc_smo *dual)
{
    size_t bounded = 0, support = 0;
    for (size_t v = 0; v < dual->count; v++) {
        bounded += is_bounded(&dual->variables[v]);
        support += dual->variables[v].value != 0;
    }
    return 2 * bounded > support;
}

/* The last solution, scaled by the ratio of the costs, is always feasible. But if few variables
 * were at their bound, a higher cost changes little, and the unscaled solution is the better start.
 */
static void start_warm(mc_machine *machine, double cost)
{
    const bool scales = cost < machine->last_cost || machine->options->type == MC_SVM_NU_SVR ||
                        is_mostly_bounded(&machine->dual);
    for (size_t v = 0; v < machine->dual.count; v++) {
        const mc_smo_variable old = machine->dual.variables[v];
        mc_smo_variable next = variable_at(machine, v, cost);
        next.value = old.value;
        if (scales && old.value != 0)
            next.value = old.value / (old.lower + old.upper) * (next.lower + next.upper);
        machine->dual.variables[v] = next;
    }
}

mc_status mc_machine_train(mc_machine *machine, double value, mc_context *context)
{
    const mc_svm_type type = machine->options->type;
    if (machine->last_cost > 0)
        start_warm(machine, value);
    else
        start_cold(machine, value);
    machine->last_cost = mc_svm_has_cost(type) ? value : 0;
    machine->dual.tolerance = tolerance_for(machine);
    MC_TRY(mc_dual_solve(&machine->dual, INFINITY, context));
    if (!machine->skips_refinement)
        MC_TRY(mc_machine_refine(machine, context));
    const double *offsets = machine->dual.offsets;
    machine->offset = has_two_groups(type) ? (offsets[0] + offsets[1]) / 2 : offsets[0];
    const double margin = type == MC_SVM_NU ? mc_machine_margin(machine) : 1;
    machine->gain = margin > DBL_MIN ? 1 / margin : 1;
    return MC_OK;
}
