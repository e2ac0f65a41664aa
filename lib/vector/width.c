#include "vector/width.h"

#include "base/parallel.h"
#include "base/random.h"
#include "io/number.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>

enum { SAMPLE = 2000, BAND = 48 };

mc_status mc_check_one_width(const double *parameters, mc_context *context)
{
    if (isnan(parameters[MC_SIGMA]) || isnan(parameters[MC_GAMMA]))
        return MC_OK;
    return mc_fail(context, MC_BAD_USAGE, "-s and -g both set the width; give one of them");
}

typedef struct {
    mc_vectors sample;
    mc_measure measure;
    double *measures; /* the lower triangle, row after row */
} measuring;

static mc_status measure_band(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    const measuring *job = data;
    const size_t first = step * BAND;
    const mc_vectors rows = {job->sample.matrix, mc_slice(job->sample.index, first, BAND)};
    const mc_vectors earlier = {job->sample.matrix, mc_slice(job->sample.index, 0, first + BAND)};
    MC_AUTO_MATRIX gsl_matrix *tile = mc_matrix_new(rows.index.count, earlier.index.count, context);
    if (tile == NULL)
        return MC_NO_MEMORY;
    mc_measure_pairs(job->measure, rows, earlier, tile);
    for (size_t i = first; i < earlier.index.count; i++)
        for (size_t j = 0; j < i; j++) {
            const double measure = mc_row(tile, i - first)[j];
            job->measures[i * (i - 1) / 2 + j] =
                job->measure == MC_SQUARES ? sqrt(measure) : measure;
        }
    return MC_OK;
}

/* The median of many values is found among the few that lie near the median of some of them. */
static double median_of(double *values, size_t count)
{
    enum { PROBES = 4096, MARGIN = 160 };
    double probes[PROBES];
    if (count < 16 * (size_t)PROBES)
        return gsl_stats_median(values, 1, count);
    for (size_t i = 0; i < PROBES; i++)
        probes[i] = values[i * 2654435761U % count];
    const double low = gsl_stats_select(probes, 1, PROBES, PROBES / 2 - MARGIN);
    const double high = gsl_stats_select(probes, 1, PROBES, PROBES / 2 + MARGIN);
    size_t below = 0;
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = values[i];
        below += value < low;
        values[i] = values[near];
        values[near] = value;
        near += (size_t)((value >= low) & (value <= high));
    }
    if (below > (count - 1) / 2 || below + near <= count / 2)
        return gsl_stats_median(values, 1, count);
    return gsl_stats_select(values, 1, near, (count - 1) / 2 - below) / 2 +
           gsl_stats_select(values, 1, near, count / 2 - below) / 2;
}

mc_status mc_median_distance(const gsl_matrix *rows, mc_measure measure, double *median,
                             mc_context *context)
{
    const size_t count = mc_min(rows->size1, SAMPLE);
    const size_t pairs = count * (count - 1) / 2;
    MC_AUTO size_t *sample = mc_random_sample(rows->size1, count, context);
    MC_AUTO double *distances = mc_allocate_raw(pairs, sizeof *distances, context);
    if (sample == NULL || distances == NULL)
        return MC_NO_MEMORY;
    measuring job = {{rows, mc_list(sample, count)},
                     measure == MC_ABSOLUTES ? MC_ABSOLUTES : MC_SQUARES,
                     distances};
    const mc_loop loop = {"finding the width", mc_parts(count, BAND), measure_band, .data = &job};
    MC_TRY(mc_parallel(&loop, context));
    size_t positive = 0;
    for (size_t i = 0; i < pairs; i++) {
        distances[positive] = distances[i];
        positive += distances[i] > 0;
    }
    *median = positive > 0 ? median_of(distances, positive) : 0;
    return MC_OK;
}

mc_status mc_learn_sigma_by(mc_vector_leaf *training, double (*sigma_of)(double median),
                            mc_context *context)
{
    double *parameters = training->parameters;
    const bool has_gamma = training->kind->check == mc_check_one_width;
    if (!isnan(parameters[MC_SIGMA]) || (has_gamma && !isnan(parameters[MC_GAMMA])))
        return MC_OK;
    double median = 0;
    MC_TRY(mc_median_distance(training->rows, training->kind->measure, &median, context));
    if (median == 0) {
        parameters[MC_SIGMA] = 1;
        mc_note(context, "sigma = 1, for want of rows that differ; -s sets it");
        return MC_OK;
    }
    parameters[MC_SIGMA] = sigma_of != NULL ? sigma_of(median) : median;
    mc_note(context, "sigma = %s, %sthe median distance between %s; -s sets it",
            mc_format_number(parameters[MC_SIGMA], 0).text, sigma_of != NULL ? "from " : "",
            training->rows->size1 > SAMPLE ? "2000 sampled rows" : "rows");
    return MC_OK;
}

mc_status mc_learn_sigma(mc_vector_leaf *training, mc_context *context)
{
    return mc_learn_sigma_by(training, NULL, context);
}

static double gamma_unless_given(const double *parameters, double from_sigma)
{
    if (!isnan(parameters[MC_GAMMA]))
        return parameters[MC_GAMMA];
    return isnan(from_sigma) ? 1 : fmin(from_sigma, DBL_MAX);
}

double mc_gamma_of_square(const double *parameters)
{
    return gamma_unless_given(parameters, 0.5 / (parameters[MC_SIGMA] * parameters[MC_SIGMA]));
}

double mc_gamma_of_length(const double *parameters)
{
    return gamma_unless_given(parameters, 1 / parameters[MC_SIGMA]);
}
