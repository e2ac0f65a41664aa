/* The kernel's tree is built twice on a sample of items: once as it is, and once with each stored
 * entry moved up or down by its possible error. The difference is the kernel's error, whatever the
 * nodes do to it. */
#include "kernel/rounding.h"

#include "base/array.h"
#include "base/random.h"
#include "kernel/precision.h"
#include "kernel/stored.h"
#include "linalg/cholesky.h"
#include "linalg/noise.h"
#include "linalg/rows.h"
#include "linalg/symmetric.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { SAMPLE = MC_PRECISION_SAMPLE };

/* As shares of the largest entry: noise that is put down to float32 or to six digits, from which
 * centring may have taken a large mean; and noise that float16 or four digits could explain. */
static const double usual_noise = 1e-5, possible_noise = 1e-3;

static const char earlier_rounding[] = "a rounded matrix that it was made from";

bool mc_kernel_holds_matrix(const mc_kernel *kernel)
{
    kernel = mc_kernel_viewed(kernel, NULL, 0);
    bool found = mc_kernel_stored(kernel) != NULL;
    for (size_t i = 0; i < kernel->type->arity && !found; i++)
        found = mc_kernel_holds_matrix(kernel->operands[i]);
    return found;
}

/* Doubles that were computed from rounded numbers, as by kcenter, show it only in their spectrum.
 * Most matrices have no negative eigenvalue, which a Cholesky factor proves sooner. */
static mc_status measure_noise(const gsl_matrix *square, mc_noise *noise, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *copy = mc_matrix_copy(square, context);
    if (copy == NULL)
        return MC_NO_MEMORY;
    mc_scale_to_unit(copy);
    gsl_matrix_add_diagonal(copy, 1e-12);
    if (mc_cholesky(copy, 0))
        return MC_OK;
    double values[SAMPLE];
    gsl_matrix_memcpy(copy, square);
    const int exponent = mc_scale_to_unit(copy);
    MC_TRY(mc_symmetric_eigen(copy, values, false, context));
    *noise = mc_noise_in_spectrum(values, square->size1);
    noise->deviation = ldexp(noise->deviation, exponent);
    return MC_OK;
}

typedef struct {
    mc_certainty least; /* of the rounding that is applied */
    gsl_rng *random;
    const char *cause; /* NULL until an entry has been moved */
} perturbation;

/* No entry moves by more than half its size, so that none changes its sign. */
static mc_status perturb(gsl_matrix *square, perturbation *job, mc_context *context)
{
    const mc_precision precision = mc_precision_of(square);
    const double largest = mc_largest_entry(square);
    mc_noise noise = {0};
    MC_TRY(measure_noise(square, &noise, context));
    const double share = job->least == MC_SURELY_ROUNDED ? usual_noise : possible_noise;
    if (noise.deviation > fmax(share * largest, mc_precision_allowance(&precision, largest)))
        noise.deviation = 0;
    if (noise.deviation == 0 && precision.single < job->least &&
        precision.format.certainty < job->least)
        return MC_OK;
    const char *name = mc_precision_name(&precision);
    job->cause = name != NULL ? name : earlier_rounding;
    for (size_t i = square->size1; i-- > 0;)
        for (size_t j = 0; j <= i; j++) {
            const double value = mc_row(square, i)[j];
            const double terms =
                sqrt(fabs(mc_row(square, i)[i])) * sqrt(fabs(mc_row(square, j)[j]));
            const double error =
                fmin(fabs(value) / 2, fmax(mc_precision_error(&precision, job->least, value, terms),
                                           2 * noise.deviation));
            const double step = gsl_rng_uniform(job->random) < 0.5 ? -error : error;
            mc_row(square, i)[j] += step;
            mc_row(square, j)[i] += i != j ? step : 0;
        }
    return MC_OK;
}

/* The kernel on a sample, with its stored entries moved unless the job is NULL. */
static mc_kernel *replicate(const mc_kernel *kernel, mc_index sample, perturbation *job,
                            mc_context *context)
{
    size_t list[SAMPLE];
    memcpy(list, sample.list, sample.count * sizeof *list);
    const mc_index items = mc_list(list, sample.count);
    kernel = mc_kernel_viewed(kernel, list, items.count);
    if (kernel->type->arity > 0 && mc_kernel_holds_matrix(kernel)) {
        MC_AUTO_KERNEL mc_kernel *first = replicate(kernel->operands[0], items, job, context);
        MC_AUTO_KERNEL mc_kernel *second =
            kernel->type->arity == 2 ? replicate(kernel->operands[1], items, job, context) : NULL;
        if (first == NULL || (kernel->type->arity == 2 && second == NULL))
            return NULL;
        return mc_node_new(kernel->type, first, second, kernel->number, context);
    }
    MC_AUTO_MATRIX gsl_matrix *square = mc_matrix_new(items.count, items.count, context);
    if (square == NULL || mc_kernel_fill(kernel, items, items, square, context) != MC_OK ||
        (job != NULL && mc_kernel_holds_matrix(kernel) && perturb(square, job, context) != MC_OK))
        return NULL;
    return mc_stored_new(MC_TAKE(square), NULL, context);
}

static mc_status fill_replica(const mc_kernel *kernel, mc_index sample, perturbation *job,
                              gsl_matrix *square, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *replica = replicate(kernel, sample, job, context);
    if (replica == NULL)
        return context->status;
    MC_TRY(mc_kernel_prepare(replica, context));
    const mc_index all = mc_range(0, sample.count);
    return mc_kernel_fill(replica, all, all, square, context);
}

/* Independent errors have a spectral norm of about twice their longest row. But equal entries, as
 * of repeated items, were rounded alike, so their errors add up in full. The sum of a row's errors
 * is a bound in any case. The weight is the items for each one sampled. */
static double row_estimate(const double *values, const double *errors, size_t count, double weight)
{
    const double unit = mc_array_largest(errors, count);
    double squares = 0, alike = 0;
    for (size_t j = 0; unit > 0 && j < count; j++) {
        const double square = (errors[j] / unit) * (errors[j] / unit);
        squares += square;
        for (size_t k = 0; k < j; k++)
            alike += values[k] == values[j] ? 2 * square : 0;
    }
    return fmin(2 * unit * sqrt(weight * (squares + weight * alike)),
                weight * mc_array_sum(errors, count));
}

/* It turns the moved entries into the sizes of their errors. */
static void summarize(const gsl_matrix *plain, gsl_matrix *moved, size_t items,
                      mc_rounding *rounding)
{
    const size_t count = plain->size1;
    double means[SAMPLE];
    for (size_t i = 0; i < count; i++) {
        double *errors = mc_row(moved, i);
        for (size_t j = 0; j < count; j++)
            errors[j] = fabs(errors[j] - mc_row(plain, i)[j]);
        means[i] = mc_array_sum(errors, count) / (double)count;
        rounding->eigenvalue =
            fmax(rounding->eigenvalue,
                 row_estimate(mc_row(plain, i), errors, count, (double)items / (double)count));
    }
    rounding->entry = gsl_stats_median(means, 1, count);
    rounding->share = rounding->largest > 0 ? mc_largest_entry(moved) / rounding->largest : 0;
}

/* Random items, but for the one with the largest k(x,x), whose errors may outweigh all others. */
static size_t *draw_sample(const mc_kernel *kernel, size_t count, mc_context *context)
{
    MC_AUTO size_t *sample = mc_random_sample(kernel->rows, count, context);
    MC_AUTO double *squares = mc_allocate_raw(kernel->rows, sizeof *squares, context);
    if (sample == NULL || squares == NULL ||
        mc_kernel_diagonal(kernel, mc_range(0, kernel->rows), squares, context) != MC_OK)
        return NULL;
    const size_t longest = gsl_stats_max_index(squares, 1, kernel->rows);
    size_t i = 0;
    while (i + 1 < count && sample[i] < longest)
        i++;
    sample[i] = longest;
    return MC_TAKE(sample);
}

static mc_status simulate(const mc_kernel *kernel, mc_certainty least, mc_rounding *rounding,
                          mc_context *context)
{
    const size_t count = mc_min(kernel->rows, SAMPLE);
    MC_AUTO size_t *sample = draw_sample(kernel, count, context);
    MC_AUTO_RANDOM gsl_rng *random = mc_random_new(context);
    MC_AUTO_MATRIX gsl_matrix *plain = mc_matrix_new(count, count, context);
    MC_AUTO_MATRIX gsl_matrix *moved = mc_matrix_new(count, count, context);
    if (sample == NULL || random == NULL || plain == NULL || moved == NULL)
        return context->status;
    perturbation job = {least, random};
    MC_TRY(fill_replica(kernel, mc_list(sample, count), &job, moved, context));
    rounding->largest = mc_largest_entry(moved);
    if (job.cause == NULL)
        return MC_OK;
    MC_TRY(fill_replica(kernel, mc_list(sample, count), NULL, plain, context));
    summarize(plain, moved, kernel->rows, rounding);
    rounding->cause = job.cause;
    return MC_OK;
}

/* The replicas' notes would repeat the kernel's. And they may overflow or be undefined where the
 * kernel is not, which is no fault of its own, and leaves its rounding unknown. */
static mc_status estimate(const mc_kernel *kernel, mc_certainty least, mc_rounding *rounding,
                          mc_context *context)
{
    *rounding = (mc_rounding){0};
    if (!mc_kernel_holds_matrix(kernel))
        return MC_OK;
    mc_context quiet = {.threads = context->threads, .memory = SIZE_MAX, .seed = context->seed};
    if (simulate(kernel, least, rounding, &quiet) == MC_NO_MEMORY)
        return mc_fail(context, MC_NO_MEMORY, "%s", quiet.message);
    return MC_OK;
}

mc_status mc_kernel_rounding(const mc_kernel *kernel, mc_rounding *rounding, mc_context *context)
{
    return estimate(kernel, MC_SURELY_ROUNDED, rounding, context);
}

mc_status mc_kernel_possible_rounding(const mc_kernel *kernel, double *eigenvalue,
                                      mc_context *context)
{
    mc_rounding rounding;
    MC_TRY(estimate(kernel, MC_PERHAPS_ROUNDED, &rounding, context));
    *eigenvalue = rounding.eigenvalue;
    return MC_OK;
}

void mc_rounding_observe(mc_rounding *rounding, const double *values, size_t count)
{
    const mc_noise noise = mc_noise_in_spectrum(values, count);
    const double usual = usual_noise * rounding->largest;
    if (2 * noise.radius <= rounding->eigenvalue || noise.deviation > fmax(usual, rounding->entry))
        return;
    rounding->eigenvalue = 2 * noise.radius;
    rounding->cause = rounding->cause != NULL ? rounding->cause : earlier_rounding;
}

bool mc_rounding_drop(const mc_rounding *rounding, double *values, size_t count)
{
    bool changed = false;
    for (size_t i = 0; i < count; i++)
        if (values[i] != 0 && fabs(values[i]) <= rounding->eigenvalue) {
            values[i] = 0;
            changed = true;
        }
    return changed;
}

void mc_rounding_note(const mc_rounding *rounding, const char *consequence,
                      const mc_context *context)
{
    mc_note(context, "the matrix has only the precision of %s, so %s", rounding->cause,
            consequence);
}

void mc_note_possible_rounding(const mc_context *context)
{
    mc_note(context, "if the entries were saved with few digits, their rounding could explain the "
                     "negative eigenvalues");
}

mc_status mc_rounding_doubt(const mc_kernel *kernel, double depth, mc_context *context)
{
    double possible = 0;
    MC_TRY(mc_kernel_possible_rounding(kernel, &possible, context));
    if (depth <= possible)
        mc_note_possible_rounding(context);
    return MC_OK;
}

mc_status mc_rounding_explains(const mc_kernel *kernel, double error, double largest_pivot,
                               bool *explains, mc_context *context)
{
    mc_rounding rounding;
    MC_TRY(mc_kernel_rounding(kernel, &rounding, context));
    *explains = error <= mc_elimination_error(rounding.entry, largest_pivot);
    return *explains ? MC_OK : mc_rounding_doubt(kernel, error, context);
}
