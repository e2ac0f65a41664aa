#include "method/independence/sweep.h"

#include "base/parallel.h"

#include <gsl/gsl_blas.h>
#include <string.h>

/* A band stays in the cache. A step has enough of them to outweigh the adding of its sums. */
enum { BAND = 512, STEP = 2 * BAND };

/* The workers may take one of so many parts of the budget. */
enum { BUDGET_PARTS = 4 };

typedef struct {
    const mc_sweep *sweep;
    gsl_matrix sums;
    gsl_matrix *workspace; /* a row for each worker: its sums, then its band */
} sweeping;

static gsl_matrix sums_of(const sweeping *job, size_t worker)
{
    return mc_view(mc_row(job->workspace, worker), job->sums.size1, job->sums.size2);
}

static mc_status visit_bands(void *data, size_t step, size_t worker, mc_context *context)
{
    const sweeping *job = data;
    const mc_sweep *sweep = job->sweep;
    const mc_index own = mc_slice(mc_range(0, sweep->items), step * STEP, STEP);
    gsl_matrix sums = sums_of(job, worker);
    memset(sums.data, 0, sums.size1 * sums.size2 * sizeof(double));
    for (size_t first = 0; first < own.count; first += BAND) {
        const mc_index items = mc_slice(own, first, BAND);
        gsl_matrix band =
            mc_view(sums.data + sums.size1 * sums.size2, sweep->band_rows, items.count);
        MC_TRY(sweep->visit(sweep->data, items, &band, &sums, context));
    }
    return MC_OK;
}

static mc_status add_sums(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)step, (void)context;
    const sweeping *job = data;
    const gsl_matrix sums = sums_of(job, worker);
    for (size_t i = 0; i < sums.size1; i++)
        cblas_daxpy((int)sums.size2, 1, mc_row(&sums, i), 1, mc_row(&job->sums, i), 1);
    return MC_OK;
}

mc_status mc_sweep_items(const mc_sweep *sweep, gsl_matrix *sums, mc_context *context)
{
    sweeping job = {sweep, sums != NULL ? *sums : (gsl_matrix){0}};
    const size_t steps = mc_parts(sweep->items, STEP);
    const size_t numbers = job.sums.size1 * job.sums.size2 + sweep->band_rows * BAND;
    const size_t workers = mc_min(context->threads, steps);
    const size_t affordable = context->memory / (BUDGET_PARTS * sizeof(double) * (numbers + 1));
    mc_context fewer = mc_subcontext(context);
    fewer.threads = mc_max(1, mc_min(workers, affordable));
    MC_AUTO_MATRIX gsl_matrix *workspace = mc_matrix_new(fewer.threads, numbers, context);
    if (workspace == NULL)
        return MC_NO_MEMORY;
    job.workspace = workspace;
    MC_BLAS_THREADS(1);
    const mc_loop loop = {sweep->task, steps, visit_bands, sums != NULL ? add_sums : NULL, &job};
    if (fewer.threads == workers)
        return mc_parallel(&loop, context);
    const mc_status status = mc_parallel(&loop, &fewer);
    return status == MC_OK ? MC_OK : mc_fail(context, status, "%s", fewer.message);
}
