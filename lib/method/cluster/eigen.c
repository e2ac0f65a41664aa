/* The solvers get the normalised affinities plus I, whose eigenvalues are from 0 to 2, so that an
 * eigenvalue near 0 needs no more digits than the rest. A faint item's row is 0, and comes last. */
#include "method/cluster/eigen.h"

#include "base/array.h"
#include "base/threads.h"
#include "linalg/leading.h"
#include "linalg/symmetric.h"

/* Lanczos pays above this many items, and with at least this many for each eigenvalue. */
enum { SMALL_SIZE = 300, ITEMS_PER_VALUE = 8 };

/* A search that takes more products is among eigenvalues that are all but equal. */
enum { MOST_PASSES = 3000 };

static const double tolerance = 1e-8;

/* Nanoseconds to read an entry. This is high enough for a wide block, which these spectra need:
 * they decay slowly, and may have close values. */
static const double reading_cost = 1;

static const char remedy[] = "ask for fewer clusters, raise --memory, or use --rank";

static bool wants_dense(size_t items, size_t count)
{
    return items <= SMALL_SIZE || count > items / ITEMS_PER_VALUE;
}

static mc_leading_problem problem_of(size_t items, size_t count, double kernel_cost,
                                     const mc_context *context)
{
    return (mc_leading_problem){items,
                                count,
                                mc_gram_copies(context),
                                reading_cost + kernel_cost,
                                (double)context->memory,
                                .tolerance = tolerance};
}

mc_status mc_affinity_plan(size_t items, size_t count, double *bytes, mc_context *context)
{
    if (wants_dense(items, count)) {
        *bytes = mc_eigen_bytes(items, true);
        return mc_require_eigen(items, true, remedy, context);
    }
    const mc_leading_problem problem = problem_of(items, count, 0, context);
    *bytes = mc_leading_bytes(&problem, mc_leading_choose(&problem, mc_gram_budget(context) / 4));
    return mc_require_memory(*bytes, "finding the eigenvectors", remedy, context);
}

static mc_status solve_densely(const mc_affinity *graph, mc_spectrum *spectrum, mc_context *context)
{
    MC_BLAS_THREADS(spectrum->count <= SMALL_SIZE ? 1 : context->threads);
    MC_TRY(mc_gram_triangle(graph->gram, spectrum->vectors, context));
    for (size_t i = 0; i < spectrum->count; i++) {
        double *row = mc_row(spectrum->vectors, i);
        for (size_t j = 0; j < i; j++)
            row[j] = row[j] * graph->scales[i] * graph->scales[j];
        row[i] = graph->scales[i] > 0;
    }
    return mc_symmetric_eigen(spectrum->vectors, spectrum->values, true, context);
}

static mc_status multiply(void *data, const gsl_matrix *vectors, gsl_matrix *products,
                          mc_context *context)
{
    const mc_affinity *graph = data;
    if (graph->gram->passes > MOST_PASSES)
        return mc_fail(context, MC_BAD_DATA,
                       "the leading eigenvalues are too close to be told apart; widen the kernel, "
                       "ask for another number of clusters, or use -t kmeans");
    const double *scales = graph->scales;
    for (size_t v = 0; v < vectors->size1; v++)
        for (size_t i = 0; i < vectors->size2; i++)
            mc_row(products, v)[i] = scales[i] * mc_row(vectors, v)[i];
    const mc_operator affinities = mc_gram_operator(graph->gram);
    MC_TRY(affinities.multiply(affinities.data, products, products, context));
    for (size_t v = 0; v < vectors->size1; v++)
        for (size_t i = 0; i < vectors->size2; i++)
            mc_row(products, v)[i] =
                scales[i] > 0 ? scales[i] * mc_row(products, v)[i] + mc_row(vectors, v)[i] : 0;
    return MC_OK;
}

static mc_status iterate(mc_affinity graph, mc_spectrum *spectrum, mc_context *context)
{
    const mc_leading_problem problem = problem_of(graph.gram->size, spectrum->count,
                                                  mc_gram_recomputing_cost(graph.gram), context);
    const mc_leading_plan plan = mc_leading_choose(&problem, mc_gram_budget(context) / 4);
    mc_gram_spare(graph.gram, mc_leading_bytes(&problem, plan), context);
    return mc_leading_eigen(&(mc_operator){problem.size, 2, multiply, &graph}, &problem, plan,
                            spectrum->values, spectrum->vectors, context);
}

mc_status mc_affinity_eigen(const mc_affinity *graph, size_t count, mc_spectrum *spectrum,
                            mc_context *context)
{
    const size_t items = graph->gram->size;
    spectrum->count = wants_dense(items, count) ? items : count;
    spectrum->values = mc_allocate(spectrum->count, sizeof(double), context);
    spectrum->vectors = mc_matrix_new(spectrum->count, items, context);
    if (spectrum->values == NULL || spectrum->vectors == NULL)
        return MC_NO_MEMORY;
    MC_TRY(spectrum->count == items ? solve_densely(graph, spectrum, context)
                                    : iterate(*graph, spectrum, context));
    mc_array_affine(spectrum->values, spectrum->count, 1, -1);
    return MC_OK;
}
