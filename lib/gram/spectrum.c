#include "gram/spectrum.h"

#include "gram/bands.h"
#include "linalg/leading.h"
#include "linalg/symmetric.h"

#include <gsl/gsl_machine.h>
#include <math.h>
#include <stdlib.h>

/* Lanczos pays above this many items, and with at least this many for each eigenvalue. */
enum { SMALL_SIZE = 100, ITEMS_PER_VALUE = 8 };

/* The share of the largest eigenvalue that the solvers cannot tell from 0. */
static const double resolution = 1e-12;

/* Nanoseconds to read an entry from memory. */
static const double reading_cost = 0.25;

static const char remedy[] = "ask for fewer components, raise --memory, or use --rank";

static bool wants_dense(size_t size, size_t count)
{
    return size <= SMALL_SIZE || count > size / ITEMS_PER_VALUE;
}

/* Takes the nanoseconds that a pass spends on the kernel, for each entry. */
static mc_leading_problem problem_of(size_t size, size_t count, double kernel_cost,
                                     const mc_context *context)
{
    return (mc_leading_problem){size, count, mc_gram_copies(context), reading_cost + kernel_cost,
                                (double)context->memory};
}

mc_status mc_spectrum_plan(size_t size, size_t count, bool vectors, double *bytes,
                           mc_context *context)
{
    if (wants_dense(size, count)) {
        *bytes = mc_eigen_bytes(size, vectors);
        return mc_require_eigen(size, vectors, remedy, context);
    }
    const mc_leading_problem problem = problem_of(size, count, 0, context);
    *bytes = mc_leading_bytes(&problem, mc_leading_choose(&problem, 0));
    return mc_require_memory(*bytes, "finding the eigenvectors", remedy, context);
}

mc_gram *mc_spectrum_open(mc_kernel *kernel, size_t count, bool vectors, mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel);
    double bytes = 0;
    if (mc_spectrum_plan(size, count, vectors, &bytes, context) != MC_OK)
        return NULL;
    const mc_leading_problem problem = problem_of(size, count, 0, context);
    const size_t passes =
        wants_dense(size, count)
            ? 1
            : mc_leading_passes(&problem, mc_leading_choose(&problem, mc_gram_budget(context)));
    return mc_gram_for_passes(kernel, true, bytes, passes, context);
}

double mc_spectrum_noise(const mc_gram *gram)
{
    return 4 * GSL_DBL_EPSILON * (double)gram->size * gram->largest;
}

/* A triangle that fits the budget keeps its place. If it does not fit, a longer basis saves whole
 * passes, so it comes before cached bands, and gaps may end the search sooner. */
static mc_status iterate(mc_gram *gram, mc_spectrum *spectrum, mc_context *context)
{
    mc_leading_problem problem =
        problem_of(gram->size, spectrum->count, mc_gram_recomputing_cost(gram), context);
    problem.by_gaps = mc_gram_recomputing_cost(gram) > 0;
    const size_t held = problem.by_gaps ? 0 : mc_gram_entries_before(gram, gram->cached_bands);
    const mc_leading_plan plan =
        mc_leading_choose(&problem, mc_gram_budget(context) - (double)held * sizeof(double));
    mc_gram_spare(gram, mc_leading_bytes(&problem, plan), context);
    const mc_operator matrix = mc_gram_operator(gram);
    return mc_leading_eigen(&matrix, &problem, plan, spectrum->values, spectrum->vectors, context);
}

static mc_status solve(mc_gram *gram, bool vectors, mc_spectrum *spectrum, mc_context *context)
{
    if (gram->largest == 0) {
        gsl_matrix_set_identity(spectrum->vectors);
        return MC_OK;
    }
    if (spectrum->count == gram->size) {
        MC_TRY(mc_gram_triangle(gram, spectrum->vectors, context));
        return mc_symmetric_eigen(spectrum->vectors, spectrum->values, vectors, context);
    }
    return iterate(gram, spectrum, context);
}

mc_status mc_spectrum_find(mc_gram *gram, size_t count, bool vectors, mc_spectrum *spectrum,
                           mc_context *context)
{
    mc_spectrum_clear(spectrum);
    double bytes = 0;
    MC_TRY(mc_spectrum_plan(gram->size, count, vectors, &bytes, context));
    mc_gram_spare(gram, bytes, context);
    spectrum->count = wants_dense(gram->size, count) ? gram->size : count;
    spectrum->values = mc_allocate(spectrum->count, sizeof(double), context);
    spectrum->vectors = mc_matrix_new(spectrum->count, gram->size, context);
    if (spectrum->values == NULL || spectrum->vectors == NULL)
        return context->status;
    MC_TRY(solve(gram, vectors, spectrum, context));
    if (spectrum->count == gram->size)
        mc_rounding_observe(&gram->rounding, spectrum->values, spectrum->count);
    const double noise = fmax(mc_spectrum_noise(gram), resolution * spectrum->values[0]);
    for (size_t i = 0; i < spectrum->count; i++)
        if (fabs(spectrum->values[i]) <= noise)
            spectrum->values[i] = 0;
    spectrum->rounded = mc_rounding_drop(&gram->rounding, spectrum->values, spectrum->count);
    return MC_OK;
}

void mc_spectrum_clear(mc_spectrum *spectrum)
{
    free(spectrum->values);
    gsl_matrix_free(spectrum->vectors);
    *spectrum = (mc_spectrum){0};
}
