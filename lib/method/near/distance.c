#include "method/near/distance.h"

#include "items/vector/kernels/kinds.h"
#include "kernel/nodes/nodes.h"
#include "kernel/stored/rounding.h"
#include "linalg/rows.h"

/* As shares of k(x,x) + k(z,z): a squared distance below the first has few correct digits, and one
 * below minus the second is not the work of rounding. */
static const double imprecise = 1e-12, impossible = 1e-9;

/* So many pairs at the distance 0 are checked for being duplicates, on so many columns each. */
enum { CHECKED_ZEROS = 1000, PROBES = 32 };

void mc_closeness_clear(mc_closeness *closeness)
{
    mc_kernel_release(closeness->kernel);
    gsl_matrix_free(closeness->row_squares);
    gsl_matrix_free(closeness->column_squares);
}

/* The kernel under the outer nodes that change no distance. */
static mc_kernel *without_origin(mc_kernel *kernel)
{
    while (mc_is_marker(kernel->type) || kernel->type == &mc_center_type ||
           kernel->type == &mc_shift_type)
        kernel = kernel->operands[0];
    return kernel;
}

/* -|x - z|^2 on the items of a linear leaf. It subtracts coordinates, not products, and so keeps
 * its digits far from the origin. */
/* NOLINTNEXTLINE(misc-no-recursion): a training kernel has no training kernel. */
static mc_kernel *euclidean(const mc_kernel *leaf, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *training =
        leaf->training != NULL ? euclidean(leaf->training, context) : NULL;
    if (leaf->training != NULL && training == NULL)
        return NULL;
    mc_kernel *copy = mc_leaf_copy(leaf->type, leaf, training, context);
    if (copy != NULL) {
        copy->formula = &mc_power_distance.formula;
        copy->parameters[0] = 2;
    }
    return copy;
}

static mc_status find_squares(mc_closeness *closeness, mc_kernel *kernel, mc_context *context)
{
    closeness->row_squares = mc_kernel_self_values(kernel, context);
    if (closeness->row_squares != NULL)
        closeness->column_squares = mc_kernel_self_values(mc_kernel_training(kernel), context);
    return closeness->column_squares != NULL ? MC_OK : context->status;
}

mc_status mc_closeness_init(mc_closeness *closeness, mc_kernel *kernel, mc_context *context)
{
    kernel = without_origin(kernel);
    const bool linear = kernel->type == &mc_vector_type && mc_vector_kind_of(kernel)->is_linear;
    MC_AUTO_KERNEL mc_kernel *base = linear ? euclidean(kernel, context) : mc_kernel_retain(kernel);
    if (base == NULL || find_squares(closeness, base, context) != MC_OK)
        return context->status;
    closeness->base = base;
    /* With one k(x,x) for all, the values themselves tell apart pairs whose distances round alike,
     * as those of far items do under a Gaussian. */
    const gsl_matrix *rows = closeness->row_squares, *columns = closeness->column_squares;
    if (rows->data[0] == columns->data[0] && mc_all_equal(rows->data, 1, rows->size1) &&
        mc_all_equal(columns->data, 1, columns->size1)) {
        closeness->offset = 2 * rows->data[0];
        closeness->factor = linear ? 1 : 2;
        closeness->kernel = MC_TAKE(base);
        return MC_OK;
    }
    closeness->factor = 1;
    closeness->kernel = mc_node_new(&mc_distance_type, base, NULL, -1, context);
    return closeness->kernel != NULL ? mc_kernel_prepare(closeness->kernel, context)
                                     : context->status;
}

double mc_closeness_limit(const mc_closeness *closeness, double distance)
{
    const double square = distance * distance, margin = 1e-14 * (fabs(closeness->offset) + square);
    return nextafter((closeness->offset - square - margin) / closeness->factor, -INFINITY);
}

/* Fails unless the rounding of a stored matrix explains a squared distance below 0. */
static mc_status check_negative(const mc_kernel *kernel, mc_near_pair pair, double square,
                                double *allowed, mc_context *context)
{
    if (-square > *allowed && !mc_kernel_is_bound(kernel))
        MC_TRY(mc_kernel_possible_rounding(kernel, allowed, context));
    if (-square <= 2 * *allowed)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the squared distance from %s to %s is %g, below 0, so the kernel is indefinite "
                   "and has no distances; leave out --distance",
                   mc_describe_item(kernel, pair.item).text,
                   mc_describe_item(mc_column_kernel(kernel), pair.neighbor).text, square);
}

/* Duplicates have equal rows. Other items are at the distance 0 only if all its digits cancel. */
static mc_status count_unless_equal(const mc_kernel *kernel, mc_near_pair pair, size_t *count,
                                    mc_context *context)
{
    double own[PROBES], other[PROBES];
    const mc_index probes = mc_range(0, mc_min(PROBES, kernel->columns));
    gsl_matrix rows[] = {mc_view(own, 1, probes.count), mc_view(other, 1, probes.count)};
    MC_TRY(mc_kernel_fill(kernel, mc_range(pair.item, 1), probes, &rows[0], context));
    MC_TRY(mc_kernel_fill(mc_column_kernel(kernel), mc_range(pair.neighbor, 1), probes, &rows[1],
                          context));
    bool differ = false;
    for (size_t j = 0; j < probes.count; j++)
        differ |= fabs(own[j] - other[j]) > imprecise * fabs(own[j]);
    *count += differ;
    return MC_OK;
}

mc_status mc_closeness_to_distances(const mc_closeness *closeness, const mc_kernel *kernel,
                                    double limit, mc_neighbors *neighbors, mc_context *context)
{
    size_t kept = 0, spoilt = 0, zeros = 0;
    double allowed = 0;
    for (size_t p = 0; p < neighbors->count; p++) {
        mc_near_pair pair = neighbors->pairs[p];
        const double square = closeness->offset - closeness->factor * pair.value;
        const double size = fabs(closeness->row_squares->data[pair.item]) +
                            fabs(closeness->column_squares->data[pair.neighbor]);
        if (square < -impossible * size)
            MC_TRY(check_negative(kernel, pair, square, &allowed, context));
        spoilt += square != 0 && square < imprecise * size;
        if (square == 0 && zeros++ < CHECKED_ZEROS)
            MC_TRY(count_unless_equal(closeness->base, pair, &spoilt, context));
        pair.value = square > 0 ? sqrt(square) : 0;
        if (pair.value < limit)
            neighbors->pairs[kept++] = pair;
    }
    neighbors->count = kept;
    if (spoilt > 0)
        mc_note(context,
                "at least %zu distance%s too small beside the items' k(x,x) to have many correct "
                "digits, so those neighbours are uncertain; use a lazy kernel, and centre or scale "
                "the items, as kgram -z -S does",
                spoilt, spoilt == 1 ? " is" : "s are");
    return MC_OK;
}
