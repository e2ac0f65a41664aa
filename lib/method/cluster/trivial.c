/* Clusterings that need no search: all the items together, or each distinct item alone. Two items
 * are duplicates if the kernel puts them at the distance 0. */
#include "base/array.h"
#include "method/cluster/methods.h"

#include <gsl/gsl_machine.h>
#include <math.h>

/* Kernel values of duplicates agree within the first share. A distance hides the square root of
 * that, so their whole rows need only agree within the second. */
static const double value_tolerance = 4 * GSL_DBL_EPSILON, row_tolerance = 1e-6;

/* At low rank, the whole rows of only so many items are compared. */
enum { COMPARED_ROWS = 128 };

typedef struct {
    const mc_kernel *kernel;
    size_t *firsts;  /* the first item of each group of duplicates */
    double *squares; /* their k(x,x) */
    size_t count;
    size_t *group_of; /* for each item */
} groups;

static bool agree(double a, double b)
{
    return fabs(a - b) <= value_tolerance * fabs(a);
}

/* Stops as soon as it has more groups than the limit. */
static mc_status find_groups(groups *found, size_t limit, mc_context *context)
{
    MC_AUTO double *values = mc_allocate(limit + 1, sizeof *values, context);
    if (values == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < mc_kernel_rows(found->kernel) && found->count <= limit; i++) {
        found->firsts[found->count] = i;
        gsl_matrix row = mc_view(values, 1, found->count + 1);
        MC_TRY(mc_kernel_fill(found->kernel, mc_range(i, 1), mc_list(found->firsts, row.size2),
                              &row, context));
        const double square = found->squares[found->count] = values[found->count];
        size_t g = 0;
        while (!agree(square, values[g]) || !agree(square, found->squares[g]))
            g++;
        found->group_of[i] = g;
        found->count += g == found->count;
    }
    return MC_OK;
}

/* In an indefinite kernel, such as a graph's adjacency, items at the distance 0 may yet differ. */
static mc_status compare_rows(const groups *found, size_t stride, bool *alike, mc_context *context)
{
    const size_t n = mc_kernel_rows(found->kernel);
    MC_AUTO_MATRIX gsl_matrix *rows = mc_matrix_new(2, n, context);
    if (rows == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < n && *alike; i += stride) {
        const size_t pair[] = {found->firsts[found->group_of[i]], i};
        if (pair[0] == i)
            continue;
        MC_TRY(mc_kernel_fill(found->kernel, mc_list(pair, 2), mc_range(0, n), rows, context));
        const double tolerance = row_tolerance * mc_array_largest(rows->data, n);
        for (size_t j = 0; j < n; j++)
            *alike &= fabs(mc_row(rows, 0)[j] - mc_row(rows, 1)[j]) <= tolerance;
    }
    return MC_OK;
}

/* The first item of each group is a centre. A model must also keep the anchors of any centring. */
static mc_model *model_of_groups(mc_kernel *kernel, const groups *found, mc_context *context)
{
    const mc_index anchors = mc_kernel_anchors(kernel);
    const size_t count = found->count + anchors.count;
    MC_AUTO size_t *support = mc_allocate(count, sizeof *support, context);
    if (support == NULL || mc_require_memory((double)count * (double)found->count * sizeof(double),
                                             "the model", "raise --memory", context) != MC_OK)
        return NULL;
    for (size_t i = 0; i < count; i++)
        support[i] = i < found->count ? found->firsts[i] : mc_at(anchors, i - found->count);
    mc_model *model =
        mc_model_new(&mc_kmeans_method, kernel, mc_list(support, count), found->count, context);
    for (size_t g = 0; model != NULL && g < found->count; g++) {
        mc_row(model->weights, g)[g] = 1;
        model->offsets->data[g] = -found->squares[g] / 2;
    }
    return model;
}

mc_status mc_cluster_trivially(mc_kernel *kernel, const mc_cluster_options *options,
                               mc_clustering *result, mc_context *context)
{
    const size_t k = options->clusters;
    MC_AUTO size_t *firsts = mc_allocate(k + 1, sizeof *firsts, context);
    MC_AUTO double *squares = mc_allocate(k + 1, sizeof *squares, context);
    MC_AUTO size_t *group_of = mc_allocate(mc_kernel_rows(kernel), sizeof *group_of, context);
    if (firsts == NULL || squares == NULL || group_of == NULL)
        return MC_NO_MEMORY;
    groups found = {kernel, firsts, squares, 0, group_of};
    MC_TRY(find_groups(&found, k > 1 ? k : 0, context));
    bool trivial = found.count <= k;
    const size_t stride = options->rank > 0 ? mc_parts(mc_kernel_rows(kernel), COMPARED_ROWS) : 1;
    if (k > 1)
        MC_TRY(compare_rows(&found, stride, &trivial, context));
    if (!trivial)
        return MC_OK;
    if (found.count < k)
        return mc_fail(context, MC_BAD_DATA,
                       "%zu clusters were asked, but the kernel sees only %zu distinct item%s; "
                       "ask for at most %zu",
                       k, found.count, mc_plural(found.count), found.count);
    result->model = model_of_groups(kernel, &found, context);
    return result->model != NULL ? MC_OK : context->status;
}
