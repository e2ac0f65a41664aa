/* Choosing the landmarks of a Nystrom approximation: randomly pivoted Cholesky on a sample of the
 * items, then a search for important items that the sample missed. */
#include "base/array.h"
#include "base/intern.h"
#include "base/random.h"
#include "linalg/rows.h"
#include "lowrank/internal.h"

#include <gsl/gsl_machine.h>
#include <stdlib.h>

/* The sample has so many candidates for each landmark, and at least the second number in all. */
enum { CANDIDATES_EACH = 8, MIN_CANDIDATES = 4096 };

/* The rank x rank matrices that must fit the budget: L^-1, a scatter, and a method's own. */
enum { SQUARES = 5 };

/* Items are told apart by their kernel values with so many landmarks, so many items at a time. */
enum { KEY_LANDMARKS = 4, KEY_BAND = 4096 };

static mc_status count_candidates(size_t items, size_t rank, size_t *count, mc_context *context)
{
    const double row_bytes = (double)rank * sizeof(double);
    MC_TRY(mc_require_memory(SQUARES * (double)rank * row_bytes, "that rank", "lower --rank",
                             context));
    const size_t affordable = (size_t)((double)context->memory / row_bytes) - 2 * rank;
    *count = mc_min(mc_min(items, affordable), mc_max(MIN_CANDIDATES, CANDIDATES_EACH * rank));
    return MC_OK;
}

/* Counts the landmarks, without the last ones whose pivots may be rounding error. The error of an
 * entry, times the squared length of a row of L^-1, is the relative error of that row's pivot. */
static size_t count_reliable(const gsl_matrix *inverse, const mc_rounding *rounding)
{
    size_t count = inverse->size1;
    while (count > 1 && 2 * sqrt(rounding->entry) * mc_row_length(inverse, count - 1) > 1)
        count--;
    return count;
}

/* Makes landmarks of the reliable pivots, and drops the others from the factor too. */
static mc_status keep_landmarks(mc_embedding *nystrom, mc_index sample, mc_pivoted *pivoted,
                                mc_context *context)
{
    const size_t count = pivoted->factor->size1;
    const mc_index anchors = mc_kernel_anchors(nystrom->factored);
    nystrom->dimensions = count;
    nystrom->rounding = pivoted->rounding;
    nystrom->growth = pivoted->growth;
    nystrom->support_count = count + anchors.count;
    free(nystrom->support);
    gsl_matrix_free(nystrom->inverse);
    nystrom->support = mc_allocate(nystrom->rank + anchors.count, sizeof(size_t), context);
    nystrom->inverse = mc_pivot_inverse(pivoted, context);
    if (nystrom->support == NULL || nystrom->inverse == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        nystrom->support[i] = mc_at(sample, pivoted->pivots[i]);
    for (size_t i = 0; i < anchors.count; i++)
        nystrom->support[count + i] = mc_at(anchors, i);
    pivoted->factor->size1 = count_reliable(nystrom->inverse, &nystrom->rounding);
    if (pivoted->factor->size1 < count)
        MC_TRY(mc_nystrom_resize(nystrom, pivoted->factor->size1, context));
    return MC_OK;
}

/* Lists the first MC_AUDITED items, at most, whose kernel values differ. */
static mc_status find_distinct(const mc_embedding *nystrom, size_t *list, size_t *count,
                               mc_context *context)
{
    const mc_index landmarks =
        mc_list(nystrom->support, mc_min(nystrom->dimensions, KEY_LANDMARKS));
    MC_AUTO_MATRIX gsl_matrix *workspace = mc_matrix_new(KEY_BAND, landmarks.count, context);
    if (workspace == NULL)
        return MC_NO_MEMORY;
    MC_AUTO_INTERNER mc_interner keys = {0};
    for (size_t first = 0; first < nystrom->items && *count < MC_AUDITED; first += KEY_BAND) {
        const mc_index items = mc_slice(mc_range(0, nystrom->items), first, KEY_BAND);
        gsl_matrix band = mc_part(workspace, 0, 0, items.count, landmarks.count);
        MC_TRY(mc_kernel_fill_all(nystrom->factored, items, landmarks, &band, context));
        for (size_t i = 0; i < items.count && *count < MC_AUDITED; i++) {
            double key = 0; /* powers of 1 / pi keep rows of round numbers apart */
            for (size_t j = 0; j < landmarks.count; j++)
                key = (key + mc_row(&band, i)[j]) * M_1_PI;
            uint32_t number = 0;
            MC_TRY(mc_intern(&keys, &key, sizeof key, &number, context));
            if (number == *count)
                list[(*count)++] = first + i;
        }
    }
    return MC_OK;
}

/* A sample may miss the rare values of discrete data, and with them the only pairs of items that
 * show a kernel to be indefinite. So one item of each of the first distinct values is audited. */
static mc_status audit_distinct(const mc_embedding *nystrom, double scale, double *excess,
                                mc_context *context)
{
    size_t list[MC_AUDITED], count = 0;
    MC_TRY(find_distinct(nystrom, list, &count, context));
    const mc_index items = mc_list(list, count);
    MC_AUTO_MATRIX gsl_matrix *points = mc_matrix_new(items.count, nystrom->dimensions, context);
    MC_AUTO_MATRIX gsl_matrix *factor = mc_matrix_new(nystrom->dimensions, items.count, context);
    if (points == NULL || factor == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_embedding_fill(nystrom, items, points, context));
    gsl_matrix_transpose_memcpy(factor, points);
    const mc_pivoted pivoted = {
        .factor = factor, .scale = scale, .rounding = nystrom->rounding, .growth = nystrom->growth};
    return mc_pivot_audit(nystrom->factored, items, NULL, &pivoted, excess, context);
}

/* Chooses landmarks afresh. If it finds the kernel indefinite it stops, and sets *violation to
 * about how far an entry is off; otherwise to 0. */
static mc_status try_landmarks(mc_embedding *nystrom, mc_index sample, const mc_rounding *rounding,
                               double *violation, mc_context *context)
{
    MC_AUTO_PIVOTED mc_pivoted pivoted = {0};
    MC_TRY(mc_pivot(nystrom->factored, sample,
                    &(mc_pivot_options){nystrom->rank, .rounding = rounding}, &pivoted, context));
    double excess = pivoted.depth;
    if (!pivoted.indefinite) {
        MC_TRY(keep_landmarks(nystrom, sample, &pivoted, context));
        MC_TRY(mc_pivot_audit(nystrom->factored, sample, NULL, &pivoted, &excess, context));
    }
    *violation = excess / pivoted.growth;
    if (*violation > 0)
        return MC_OK;
    MC_AUTO_MATRIX gsl_matrix *diagonal = mc_kernel_self_values(nystrom->factored, context);
    if (diagonal == NULL)
        return context->status;
    nystrom->trace = mc_array_sum(diagonal->data, nystrom->items);
    if (!isfinite(nystrom->trace))
        return mc_fail(context, MC_BAD_DATA,
                       "the kernel's trace overflows a double; scale or normalise the kernel");
    if (sample.count == nystrom->items)
        return MC_OK;
    MC_TRY(mc_nystrom_add_missed(nystrom, &pivoted, diagonal->data, violation, context));
    if (*violation == 0 && nystrom->dimensions > 0)
        MC_TRY(audit_distinct(nystrom, mc_array_largest(diagonal->data, nystrom->items), violation,
                              context));
    return MC_OK;
}

/* Entries count as exact unless a sample proves them rounded, or a pivot turns out negative. Their
 * rounding is measured on the kernel as given, since moving the origin hides their digits. */
static mc_status find_landmarks(mc_embedding *nystrom, mc_index sample, double *violation,
                                mc_context *context)
{
    MC_TRY(mc_kernel_prepare(nystrom->factored, context));
    mc_rounding rounding;
    MC_TRY(mc_kernel_rounding(nystrom->kernel, &rounding, context));
    MC_TRY(try_landmarks(nystrom, sample, &rounding, violation, context));
    if (*violation == 0 || rounding.eigenvalue > 0)
        return MC_OK;
    MC_TRY(mc_kernel_shown_rounding(nystrom->kernel, &rounding, context));
    return rounding.entry > 0 ? try_landmarks(nystrom, sample, &rounding, violation, context)
                              : MC_OK;
}

/* Moving the origin to any item makes a conditionally positive definite kernel positive. */
static mc_status move_origin(mc_embedding *nystrom, mc_index sample, mc_context *context)
{
    const mc_index anchors = mc_kernel_anchors(nystrom->kernel);
    mc_kernel_release(nystrom->factored);
    nystrom->factored = mc_kernel_center_on(
        nystrom->kernel, mc_slice(anchors.count > 0 ? anchors : sample, 0, 1), context);
    return nystrom->factored != NULL ? MC_OK : context->status;
}

static mc_status set_origin_terms(mc_embedding *nystrom, mc_context *context)
{
    const size_t count = nystrom->dimensions;
    const mc_index with_origin = mc_list(nystrom->support, count + 1);
    double *terms = nystrom->origin_terms = mc_allocate(count + 1, sizeof *terms, context);
    if (terms == NULL)
        return MC_NO_MEMORY;
    gsl_matrix row = mc_view(terms, 1, count + 1);
    MC_TRY(mc_kernel_fill(nystrom->kernel, mc_slice(with_origin, count, 1), with_origin, &row,
                          context));
    mc_array_affine(terms, count, 1, -terms[count]);
    return MC_OK;
}

static void note_limits(const mc_embedding *nystrom, const mc_context *context)
{
    const size_t anchors = nystrom->support_count - nystrom->dimensions;
    if (anchors > 1 && anchors < nystrom->items)
        mc_note(context,
                "under --rank, centring inside the kernel is on the mean of %zu sampled items",
                anchors);
    if (nystrom->dimensions < nystrom->rank && nystrom->rounding.entry > 0)
        mc_rounding_note(&nystrom->rounding, "what lies within its rounding gets no landmark",
                         context);
}

mc_status mc_embed_nystrom(mc_kernel *kernel, size_t rank, mc_embedding *nystrom,
                           mc_context *context)
{
    MC_TRY(mc_require_training(kernel, context));
    nystrom->rank = rank = mc_min(rank, nystrom->items);
    size_t count = 0;
    MC_TRY(count_candidates(nystrom->items, rank, &count, context));
    MC_AUTO size_t *sample = mc_random_sample(nystrom->items, count, context);
    nystrom->kernel = mc_kernel_sample_centers(kernel, rank, context);
    if (sample == NULL || nystrom->kernel == NULL)
        return context->status;
    nystrom->factored = mc_kernel_retain(nystrom->kernel);
    double violation = 0;
    MC_TRY(find_landmarks(nystrom, mc_list(sample, count), &violation, context));
    if (nystrom->centered && (violation > 0 || nystrom->dimensions == 0)) {
        MC_TRY(move_origin(nystrom, mc_list(sample, count), context));
        MC_TRY(find_landmarks(nystrom, mc_list(sample, count), &violation, context));
    }
    if (violation > 0) {
        MC_TRY(mc_note_if_within_rounding(nystrom->kernel, violation, context));
        return mc_nystrom_refuse(true, context);
    }
    note_limits(nystrom, context);
    if (nystrom->dimensions == 0)
        return mc_nystrom_refuse(false, context);
    nystrom->noise = 4 * GSL_DBL_EPSILON * nystrom->trace;
    return nystrom->factored != nystrom->kernel ? set_origin_terms(nystrom, context) : MC_OK;
}
