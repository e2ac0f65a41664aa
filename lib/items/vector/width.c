#include "items/vector/width.h"

#include "base/parallel.h"
#include "base/random.h"
#include "io/text/number.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

enum { SAMPLE = 2000, BAND = 24, PROBES = 4096, FEWEST_PROBED = 360 };

mc_status mc_check_one_width(const double *parameters, mc_context *context)
{
    if (isnan(parameters[MC_SIGMA]) || isnan(parameters[MC_GAMMA]))
        return MC_OK;
    return mc_fail(context, MC_BAD_USAGE, "-s and -g both set the width; give one of them");
}

/* The median of all pairs is selected from the few whose measures lie between two bounds, which are
 * estimated from a random subset of the pairs. */
typedef struct {
    mc_some_rows sample;
    mc_measure measure;
    double low, high;
    double *kept;                        /* the measures from low to high, in any order */
    atomic_size_t positive, below, near; /* how many are above 0, under low too, and kept */
} median_search;

static mc_status filter_band(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    median_search *job = data;
    const size_t first = (mc_parts(job->sample.index.count, BAND) - 1 - step) * BAND;
    const mc_some_rows rows = {job->sample.set, mc_slice(job->sample.index, first, BAND)};
    const mc_some_rows earlier = {job->sample.set, mc_slice(job->sample.index, 0, first + BAND)};
    MC_AUTO_MATRIX gsl_matrix *tile = mc_matrix_new(rows.index.count, earlier.index.count, context);
    if (tile == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_measure_rows(job->measure, rows, earlier, tile, context));
    const double low = job->low, high = job->high;
    size_t positive = 0, from_low = 0, near = 0;
    for (size_t i = 0; i < rows.index.count; i++)
        for (size_t j = 0; j < first + i; j++) {
            const double measure = mc_row(tile, i)[j];
            tile->data[near] = measure;
            positive += measure > 0;
            from_low += measure >= low;
            near += (size_t)((measure >= low) & (measure <= high));
        }
    job->positive += positive;
    job->below += positive - from_low;
    memcpy(job->kept + atomic_fetch_add(&job->near, near), tile->data, near * sizeof(double));
    return MC_OK;
}

static mc_status filter(median_search *job, double low, double high, mc_context *context)
{
    job->low = low;
    job->high = high;
    job->positive = job->below = job->near = 0;
    const size_t bands = mc_parts(job->sample.index.count, BAND);
    return mc_parallel(&(mc_loop){"finding the width", bands, filter_band, .data = job}, context);
}

/* Sets the bounds five standard errors from the median of PROBES scattered pairs. With too few
 * pairs it keeps all the measures above 0. */
static mc_status filter_near_median(median_search *job, mc_context *context)
{
    const mc_some_rows sample = job->sample;
    const size_t items = sample.index.count;
    if (items < FEWEST_PROBED)
        return filter(job, DBL_TRUE_MIN, INFINITY, context);
    double probes[PROBES];
    size_t count = 0;
    for (size_t i = 0; i < PROBES; i++) {
        const size_t pair = i * 2654435761U;
        const mc_some_rows x = {sample.set, mc_slice(sample.index, pair / items % items, 1)};
        const mc_some_rows z = {sample.set, mc_slice(sample.index, pair % items, 1)};
        gsl_matrix probe = mc_view(probes + count, 1, 1);
        MC_TRY(mc_measure_rows(job->measure, x, z, &probe, context));
        count += probes[count] > 0;
    }
    const size_t margin = (size_t)(2.5 * sqrt((double)count));
    if (margin >= count / 2)
        return filter(job, DBL_TRUE_MIN, INFINITY, context);
    const double low = gsl_stats_select(probes, 1, count, count / 2 - margin);
    return filter(job, low, gsl_stats_select(probes, 1, count, count / 2 + margin), context);
}

static double distance_of_rank(const median_search *job, size_t rank)
{
    const double measure = gsl_stats_select(job->kept, 1, job->near, rank - job->below);
    return job->measure == MC_SQUARES ? sqrt(measure) : measure;
}

static mc_status find_median(const mc_vector_rows *rows, mc_measure measure, double *median,
                             mc_context *context)
{
    const size_t count = mc_min(rows->dense->size1, SAMPLE);
    MC_AUTO size_t *sample = mc_random_sample(rows->dense->size1, count, context);
    MC_AUTO double *kept = mc_allocate_raw(count * (count - 1) / 2, sizeof *kept, context);
    if (sample == NULL || kept == NULL)
        return MC_NO_MEMORY;
    median_search job = {{rows, mc_list(sample, count)},
                         measure == MC_ABSOLUTES ? MC_ABSOLUTES : MC_SQUARES,
                         .kept = kept};
    MC_TRY(filter_near_median(&job, context));
    *median = 0;
    if (job.positive == 0)
        return MC_OK;
    const size_t lower = (job.positive - 1) / 2, upper = job.positive / 2;
    if (job.below > lower || job.below + job.near <= upper)
        MC_TRY(filter(&job, DBL_TRUE_MIN, INFINITY, context));
    *median = distance_of_rank(&job, lower) / 2 + distance_of_rank(&job, upper) / 2;
    return MC_OK;
}

mc_status mc_median_distance(const gsl_matrix *rows, mc_measure measure, double *median,
                             mc_context *context)
{
    gsl_matrix view = *rows;
    return find_median(&(mc_vector_rows){&view}, measure, median, context);
}

mc_status mc_learn_sigma(mc_kernel *training, mc_context *context)
{
    const mc_vector_kind *kind = mc_vector_kind_of(training);
    double *parameters = training->parameters;
    const bool has_gamma = kind->check == mc_check_one_width;
    if (!isnan(parameters[MC_SIGMA]) || (has_gamma && !isnan(parameters[MC_GAMMA])))
        return MC_OK;
    double median = 0;
    MC_TRY(find_median(&mc_set_of(training)->rows, kind->measure, &median, context));
    if (isinf(median))
        return mc_fail(context, MC_BAD_DATA,
                       "the distances between rows overflow a double; scale them, as -S does");
    if (median == 0) {
        parameters[MC_SIGMA] = 1;
        mc_note(context, "sigma = 1, for want of rows that differ; -s sets it");
        return MC_OK;
    }
    parameters[MC_SIGMA] = kind->sigma_of != NULL ? kind->sigma_of(median) : median;
    mc_note(context, "sigma = %s, %sthe median distance between %s; -s sets it",
            mc_format_number(parameters[MC_SIGMA], 0).text, kind->sigma_of != NULL ? "from " : "",
            training->rows > SAMPLE ? "2000 sampled rows" : "rows");
    return MC_OK;
}

mc_status mc_default_gamma(mc_kernel *training, mc_context *context)
{
    (void)context;
    if (isnan(training->parameters[MC_SIGMA]) && isnan(training->parameters[MC_GAMMA]))
        training->parameters[MC_GAMMA] = 1;
    return MC_OK;
}

static double gamma_unless_given(const double *parameters, double from_sigma)
{
    return !isnan(parameters[MC_GAMMA]) ? parameters[MC_GAMMA] : fmin(from_sigma, DBL_MAX);
}

double mc_gamma_of_square(const double *parameters)
{
    return gamma_unless_given(parameters, 0.5 / (parameters[MC_SIGMA] * parameters[MC_SIGMA]));
}

double mc_gamma_of_length(const double *parameters)
{
    return gamma_unless_given(parameters, 1 / parameters[MC_SIGMA]);
}
