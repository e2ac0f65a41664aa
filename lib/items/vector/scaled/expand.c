#include "items/vector/scaled/expand.h"

#include "base/array.h"
#include "base/random.h"
#include "base/threads.h"
#include "linalg/rows.h"
#include "linalg/singular.h"

#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

/* A profile is a row of numbers about one column. Its ranks are linear between the knots, which are
 * quantiles of the standardised values, and may repeat. Saved files depend on this layout. */
enum { KNOTS = 17 };
enum {
    MEDIAN,
    MEAN,
    DEVIATION,
    HAS_GAPS,
    QUANTILES,
    RANKS = QUANTILES + KNOTS,
    PROFILE = RANKS + KNOTS
};

enum {
    MOST_AXES = 64,
    SAMPLED_ROWS = 20000,
    SAMPLED_CELLS = 1 << 21,
    FEWEST_SAMPLED = 2 * MOST_AXES
};

/* With nearly as many axes as rows, whitening would put the training rows at equal distances from
 * each other, where no new row lies. */
enum { ROWS_AN_AXIS = 8 };

/* What stands for a gap in the rows, since a saved matrix holds no NaN. */
static const double GAP = DBL_MAX;

/* A new value further out, in standard deviations, is as unlike all others as it can be. */
static const double FARTHEST = 1e30;

/* A principal component with less than this share of the first one's deviation is rounding. */
static const double LEAST_DEVIATION = 3e-4;

static double standardize(const double *profile, double value)
{
    if (!(profile[DEVIATION] > 0))
        return 0;
    const long double known = value == GAP ? profile[MEDIAN] : value;
    const double standard = (double)((known - profile[MEAN]) / profile[DEVIATION]);
    return fmax(-FARTHEST, fmin(standard, FARTHEST));
}

static double rank_of(const double *profile, double standard)
{
    const double *knots = profile + QUANTILES, *ranks = profile + RANKS;
    size_t k = 0;
    while (k < KNOTS && knots[k] < standard)
        k++;
    if (k == 0 || k == KNOTS)
        return ranks[mc_min(k, KNOTS - 1)];
    const double fraction = (standard - knots[k - 1]) / (knots[k] - knots[k - 1]);
    return ranks[k - 1] + fraction * (ranks[k] - ranks[k - 1]);
}

/* Equal values share the middle of their ranks. The sorted values are left as scratch. */
static void learn_ranks(double *profile, double *sorted, size_t count)
{
    for (size_t k = 0, below = 0, through = 0; k < KNOTS; k++) {
        const double knot = profile[QUANTILES + k] = sorted[k * (count - 1) / (KNOTS - 1)];
        while (sorted[below] < knot)
            below++;
        while (through < count && sorted[through] <= knot)
            through++;
        profile[RANKS + k] = (double)(below + through) / 2;
    }
    for (size_t i = 0; i < count; i++)
        sorted[i] = rank_of(profile, sorted[i]);
    const double mean = gsl_stats_mean(sorted, 1, count);
    const double deviation = gsl_stats_sd_with_fixed_mean(sorted, 1, count, mean);
    for (size_t k = 0; k < KNOTS; k++)
        profile[RANKS + k] = deviation > 0 ? (profile[RANKS + k] - mean) / deviation : 0;
}

/* Returns the number of gaps. The workspace holds a column. */
static size_t learn_profile(gsl_matrix *rows, size_t column, double *profile, double *values)
{
    const size_t count = rows->size1;
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        double *cell = mc_row(rows, i) + column;
        if (isnan(*cell))
            *cell = GAP;
        if (*cell != GAP)
            values[known++] = *cell;
    }
    profile[HAS_GAPS] = known < count;
    profile[MEDIAN] = known > 0 ? gsl_stats_select(values, 1, known, known / 2) : 0;
    for (size_t i = known; i < count; i++)
        values[i] = profile[MEDIAN];
    gsl_sort(values, 1, count);
    long double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += (long double)values[i] - profile[MEDIAN];
    profile[MEAN] = (double)(profile[MEDIAN] + sum / count);
    for (size_t i = 0; i < count; i++)
        squares +=
            ((long double)values[i] - profile[MEAN]) * ((long double)values[i] - profile[MEAN]);
    profile[DEVIATION] = (double)sqrtl(squares / count);
    for (size_t i = 0; i < count; i++)
        values[i] = standardize(profile, values[i]);
    learn_ranks(profile, values, count);
    return count - known;
}

/* An axis is a row, and gives its component a variance of 1. */
static mc_status learn_axes(mc_vector_set *set, mc_context *context)
{
    /* The rounding of BLAS depends on the number of its threads. */
    MC_BLAS_THREADS(1);
    const gsl_matrix *rows = set->rows.dense;
    const size_t width = rows->size2;
    const size_t affordable = mc_max(FEWEST_SAMPLED, SAMPLED_CELLS / mc_max(width, 1));
    const size_t count = mc_min(rows->size1, mc_min(SAMPLED_ROWS, affordable));
    MC_AUTO size_t *sampled = mc_random_sample(rows->size1, count, context);
    MC_AUTO_MATRIX gsl_matrix *sample = mc_matrix_new(count, width, context);
    if (sampled == NULL || sample == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < width; j++)
            mc_row(sample, i)[j] =
                standardize(mc_row(set->profiles, j), mc_row(rows, sampled[i])[j]);
    MC_AUTO_SINGULAR mc_singular singular = {0};
    const size_t supported = mc_min(MOST_AXES, mc_parts(count, ROWS_AN_AXIS));
    const size_t most = mc_largest_entry(sample) > 0 ? mc_min(supported, width) : 0;
    if (most > 0)
        MC_TRY(mc_singular_find(sample, most, &singular, context));
    size_t kept = 0;
    while (kept < most && singular.values[kept] > LEAST_DEVIATION * singular.values[0])
        kept++;
    set->axes = mc_matrix_new(kept, width, context);
    for (size_t k = 0; set->axes != NULL && k < kept; k++)
        for (size_t j = 0; j < width; j++)
            mc_row(set->axes, k)[j] =
                mc_row(singular.right, k)[j] * sqrt((double)count) / singular.values[k];
    return set->axes != NULL ? MC_OK : MC_NO_MEMORY;
}

static bool had_gaps(const mc_vector_set *training, size_t column)
{
    return mc_row(training->profiles, column)[HAS_GAPS] != 0;
}

mc_status mc_learn_profiles(mc_vector_set *training, mc_context *context)
{
    gsl_matrix *rows = training->rows.dense;
    MC_AUTO double *values = mc_allocate_raw(rows->size1, sizeof *values, context);
    training->profiles = mc_matrix_new(rows->size2, PROFILE, context);
    training->fillers = mc_matrix_new(1, rows->size2, context);
    if (values == NULL || training->profiles == NULL || training->fillers == NULL)
        return MC_NO_MEMORY;
    size_t gaps = 0, columns = 0;
    for (size_t j = 0; j < rows->size2; j++) {
        MC_TRY(mc_check_cancelled(context));
        training->fillers->data[j] = GAP;
        gaps += learn_profile(rows, j, mc_row(training->profiles, j), values);
        columns += had_gaps(training, j);
    }
    if (gaps > 0)
        mc_note(context,
                "filled %zu gap%s in %zu column%s of numbers with the median; a gap counts as a "
                "category too",
                gaps, mc_plural(gaps), columns, mc_plural(columns));
    return learn_axes(training, context);
}

bool mc_profiles_fit(const mc_vector_set *training)
{
    const size_t width = training->rows.dense->size2;
    return !mc_is_sparse(&training->rows) && mc_has_shape(training->profiles, width, PROFILE) &&
           training->axes != NULL && training->axes->size2 == width &&
           training->axes->size1 <= width;
}

static mc_status expand_codes(mc_vector_set *set, const mc_vector_set *training,
                              mc_context *context)
{
    const mc_vector_rows *rows = &set->rows;
    mc_vector_rows *expanded = &set->expanded;
    const size_t count = rows->dense->size1, width = training->profiles->size1;
    expanded->categories = rows->categories;
    for (size_t j = 0; j < width; j++)
        expanded->categories += had_gaps(training, j);
    expanded->codes = mc_allocate_raw(count * expanded->categories, sizeof *rows->codes, context);
    if (expanded->codes == NULL)
        return MC_NO_MEMORY;
    memcpy(expanded->codes, rows->codes, count * rows->categories * sizeof *rows->codes);
    uint32_t *next = mc_codes_of(expanded, rows->categories);
    for (size_t j = 0; j < width; j++)
        for (size_t i = 0; had_gaps(training, j) && i < count; i++)
            *next++ = mc_row(rows->dense, i)[j] == GAP;
    return MC_OK;
}

mc_status mc_expand_rows(mc_vector_set *set, const mc_vector_set *training, mc_context *context)
{
    const gsl_matrix *rows = set->rows.dense, *axes = training->axes;
    const size_t count = rows->size1, width = training->profiles->size1;
    gsl_matrix *expanded = set->expanded.dense =
        mc_matrix_new(count, 2 * width + axes->size1, context);
    if (expanded == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < width; j++) {
            const double *profile = mc_row(training->profiles, j);
            const double standard = mc_row(expanded, i)[j] =
                standardize(profile, mc_row(rows, i)[j]);
            mc_row(expanded, i)[width + j] = rank_of(profile, standard);
        }
    const gsl_matrix values = mc_part(expanded, 0, 0, count, width);
    gsl_matrix components = mc_part(expanded, 0, 2 * width, count, axes->size1);
    mc_measure_pairs(MC_PRODUCTS, (mc_vectors){&values, mc_range(0, count)},
                     (mc_vectors){axes, mc_range(0, axes->size1)}, &components);
    return expand_codes(set, training, context);
}
