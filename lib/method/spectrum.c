#include "method/spectrum.h"

#include "linalg/symmetric.h"

#include <gsl/gsl_machine.h>
#include <math.h>
#include <stdlib.h>

/* Lanczos pays above this many items, and with at least this many for each eigenvalue. */
enum { SMALL_SIZE = 100, ITEMS_PER_VALUE = 8 };

/* The share of the largest eigenvalue that the solvers cannot tell from 0. */
static const double resolution = 1e-12;

static bool wants_dense(size_t size, size_t count)
{
    return size <= SMALL_SIZE || count > size / ITEMS_PER_VALUE;
}

mc_status mc_spectrum_plan(size_t size, size_t count, bool vectors, double *bytes,
                           mc_context *context)
{
    if (wants_dense(size, count)) {
        *bytes = mc_eigen_bytes(size, vectors);
        return mc_require_eigen(size, vectors, "ask for fewer components, or raise --memory",
                                context);
    }
    *bytes = mc_leading_bytes(size, count);
    return mc_require_memory(*bytes, "finding the eigenvectors",
                             "ask for fewer components, or raise --memory", context);
}

double mc_spectrum_noise(const mc_gram *gram)
{
    return 4 * GSL_DBL_EPSILON * (double)gram->size * gram->largest;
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
    const mc_operator matrix = mc_gram_operator(gram);
    return mc_leading_eigen(&matrix, spectrum->values, spectrum->vectors, context);
}

mc_status mc_spectrum_find(mc_gram *gram, size_t count, bool vectors, mc_spectrum *spectrum,
                           mc_context *context)
{
    mc_spectrum_clear(spectrum);
    double bytes = 0;
    MC_TRY(mc_spectrum_plan(gram->size, count, vectors, &bytes, context));
    spectrum->count = wants_dense(gram->size, count) ? gram->size : count;
    spectrum->values = mc_allocate(spectrum->count, sizeof(double), context);
    spectrum->vectors = mc_matrix_new(spectrum->count, gram->size, context);
    if (spectrum->values == NULL || spectrum->vectors == NULL)
        return context->status;
    MC_TRY(solve(gram, vectors, spectrum, context));
    const double noise = fmax(mc_spectrum_noise(gram), resolution * spectrum->values[0]);
    for (size_t i = 0; i < spectrum->count; i++)
        if (fabs(spectrum->values[i]) <= noise)
            spectrum->values[i] = 0;
    return MC_OK;
}

void mc_spectrum_clear(mc_spectrum *spectrum)
{
    free(spectrum->values);
    gsl_matrix_free(spectrum->vectors);
    *spectrum = (mc_spectrum){0};
}
