/* Decomposition computes entries faster, and takes cheaper steps. But it computes them anew for
 * each solution, while a row cache or a whole matrix serves all. */
#include "method/svm/twin.h"

#include "kernel/core/single.h"
#include "method/svm/machine.h"

#include <math.h>

/* It pays from so many items a machine, or twice as many if entries are shared or costly. Above the
 * second number it always does, as a whole matrix would take more than 8 GB. */
enum { LEAST_ITEMS = 2 * MC_SVM_LEAST_DECOMPOSED, HUGE_ITEMS = 1 << 15 };

/* In the nanoseconds of mc_kernel_cost, for each entry: what its steps save in each solution, and
 * what storing the entries costs once, beyond computing them. */
static const double SAVED_BY_STEPS = 6, STORING = 40;

/* Of a machine. Pairs are weighted by their sizes, as the time goes to the large ones. */
static double typical_items(const mc_svm_plan *plan)
{
    const double items = (double)plan->items;
    double squares = 0;
    for (size_t c = 0; plan->votes && c < plan->classes; c++)
        squares += pow((double)mc_class_size(plan, c), 2);
    return plan->votes ? fmin(2 * squares / items, items) : items;
}

/* How many solutions could share an entry. Only a whole matrix is shared between machines. */
static double count_uses(const mc_svm_plan *plan, size_t values, const mc_kernel *kernel)
{
    const size_t solutions = plan->options->probability ? 1 + MC_CALIBRATION_FOLDS : 1;
    const size_t machines = !plan->votes && mc_is_costly(kernel) ? plan->machines : 1;
    return (double)(values * solutions * machines);
}

mc_status mc_svm_choose_twin(const mc_svm_plan *plan, size_t values, mc_kernel *kernel,
                             mc_kernel **twin, mc_context *context)
{
    *twin = NULL;
    MC_TRY(mc_kernel_prepare(kernel, context));
    const double items = typical_items(plan), cost = mc_kernel_cost(kernel);
    const double uses = count_uses(plan, values, kernel);
    const bool is_huge = items > HUGE_ITEMS;
    if (!mc_kernel_is_dense(kernel) ||
        items < (uses > 1 || mc_is_costly(kernel) ? 2 : 1) * LEAST_ITEMS ||
        (!is_huge && uses * (cost - SAVED_BY_STEPS) > cost + STORING))
        return MC_OK;
    MC_AUTO_KERNEL mc_kernel *single = mc_kernel_single(kernel, context);
    if (single == NULL)
        return context->status;
    /* A costly kernel that is its own twin would be computed twice at its full price. */
    if (is_huge || single != kernel || !mc_is_costly(kernel))
        *twin = MC_TAKE(single);
    return MC_OK;
}
