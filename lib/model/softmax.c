#include "model/softmax.h"

#include "base/array.h"
#include "linalg/rows.h"
#include "model/weights.h"

#include <gsl/gsl_machine.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { MOST_STEPS = 100 };

static const double TOLERANCE = 1e-9;
/* For scores of at most 1 it leaves the probabilities almost equal, but in order. */
static const double TOKEN_SLOPE = 1e-3;

void mc_softmax(double *values, size_t count, double slope)
{
    const double top = gsl_stats_max(values, 1, count);
    double sum = 0;
    for (size_t c = 0; c < count; c++) {
        values[c] = exp(slope * (values[c] - top));
        sum += values[c];
    }
    for (size_t c = 0; c < count; c++)
        values[c] /= sum;
}

/* A copy of the scores with a column for each class. */
static gsl_matrix *for_each_class(const gsl_matrix *scores, mc_context *context)
{
    if (scores->size2 > 1)
        return mc_matrix_copy(scores, context);
    gsl_matrix *both = mc_matrix_new(scores->size1, 2, context);
    for (size_t i = 0; both != NULL && i < both->size1; i++) {
        mc_row(both, i)[0] = -*mc_row(scores, i);
        mc_row(both, i)[1] = *mc_row(scores, i);
    }
    return both;
}

gsl_matrix *mc_softmax_rows(const gsl_matrix *scores, double slope, mc_context *context)
{
    gsl_matrix *shares = for_each_class(scores, context);
    for (size_t i = 0; shares != NULL && i < shares->size1; i++)
        mc_softmax(mc_row(shares, i), shares->size2, slope);
    return shares;
}

typedef struct {
    const gsl_matrix *scores;
    const size_t *class_of;
    const double *weights;
    double *shares; /* scratch for one item */
} sample;

/* Of the cross entropy, by the slope. */
typedef struct {
    double first, second;
} derivatives;

static derivatives differentiate(const sample *data, double slope)
{
    const size_t items = data->scores->size1, classes = data->scores->size2;
    const double doubt = 1 / (double)(items + 2); /* shared among an item's other classes */
    derivatives sum = {0};
    for (size_t i = 0; i < items; i++) {
        const double *row = mc_row(data->scores, i), own = row[data->class_of[i]];
        const double others = (mc_array_sum(row, classes) - own) / (double)(classes - 1);
        memcpy(data->shares, row, classes * sizeof *row);
        mc_softmax(data->shares, classes, slope);
        double mean = 0, variance = 0;
        for (size_t c = 0; c < classes; c++)
            mean += data->shares[c] * row[c];
        for (size_t c = 0; c < classes; c++)
            variance += data->shares[c] * (row[c] - mean) * (row[c] - mean);
        sum.first += mc_weight_at(data->weights, i) * (mean - own + doubt * (own - others));
        sum.second += mc_weight_at(data->weights, i) * variance;
    }
    return sum;
}

/* Newton's method from a slope that is too low, kept within a bracket. The loss is convex. */
static double minimise(const sample *data, double low)
{
    double slope = low, high = INFINITY;
    for (int step = 0; step < MOST_STEPS; step++) {
        const derivatives here = differentiate(data, slope);
        *(here.first < 0 ? &low : &high) = slope;
        const double next = slope - here.first / here.second;
        if (fabs(next - slope) <= TOLERANCE * slope)
            return next;
        slope = next > low && next < high ? next : fmin(2 * low, (low + high) / 2);
    }
    return slope;
}

mc_status mc_fit_temperature(const gsl_matrix *scores, const size_t *class_of,
                             const double *weights, mc_temperature *temperature,
                             mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *scaled = for_each_class(scores, context);
    MC_AUTO double *shares = mc_allocate(scores->size2 + 1, sizeof *shares, context);
    if (scaled == NULL || shares == NULL)
        return MC_NO_MEMORY;
    const int exponent = mc_scale_to_unit(scaled);
    const sample data = {scaled, class_of, weights, shares};
    const bool flat = !(differentiate(&data, TOKEN_SLOPE).first < 0);
    const double slope = ldexp(flat ? TOKEN_SLOPE : minimise(&data, TOKEN_SLOPE), -exponent);
    *temperature = (mc_temperature){fmin(slope, GSL_DBL_MAX), flat};
    return MC_OK;
}
