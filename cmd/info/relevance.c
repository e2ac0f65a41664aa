/* How much each column of a table matters: the mean squared change in the scores when that column
 * alone takes its value from another item. That is in proportion to its total Sobol index. */
#include "base/array.h"
#include "base/random.h"
#include "info.h"
#include "items/vector/explicit.h"
#include "kernel/core/bands.h"
#include "method/ridge/ridge.h"
#include "tune/targets.h"

#include <stdlib.h>

/* A lazy kernel is fitted on at most so many items. The probes are the items that are changed. */
enum { MOST_FITTED = 2000, FEWEST_PROBES = 30, MOST_PROBES = 1000 };

/* The probes times the support times the square of the columns, which takes a few seconds. */
static const double WORK = 2e10;

typedef struct {
    mc_kernel *kernel;        /* borrowed */
    gsl_matrix *coefficients; /* a row for each of the support */
    size_t *items;            /* the support, and then the probes */
    size_t probes;
} scorer;

static void clear_scorer(scorer *job)
{
    gsl_matrix_free(job->coefficients);
    free(job->items);
}

/* The number of a leaf's columns that can be changed. */
static size_t count_columns(const mc_kernel *leaf)
{
    if (leaf->type != &mc_vector_type || mc_is_sparse(&mc_set_of(leaf)->rows))
        return 0;
    return mc_set_of(leaf)->rows.dense->size2 + mc_set_of(leaf)->rows.categories;
}

static mc_status draw_probes(scorer *job, mc_index support, size_t columns, mc_context *context)
{
    const double affordable = WORK / (double)support.count / (double)columns / (double)columns;
    job->probes = (size_t)fmax(FEWEST_PROBES, fmin(affordable, MOST_PROBES));
    job->items = mc_allocate_raw(support.count + job->probes, sizeof *job->items, context);
    MC_AUTO_RANDOM gsl_rng *random = mc_random_new(context);
    if (job->items == NULL || random == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < support.count + job->probes; i++)
        job->items[i] =
            i < support.count ? mc_at(support, i) : gsl_rng_uniform_int(random, job->kernel->rows);
    return MC_OK;
}

/* The probes' scores, less any offset, with one column of one leaf changed. A leaf of SIZE_MAX
 * changes nothing. */
static gsl_matrix *score_probes(const scorer *job, size_t leaf, size_t column, mc_context *context)
{
    const size_t support = job->coefficients->size1;
    MC_AUTO_KERNEL mc_kernel *picked =
        mc_kernel_pick(job->kernel, mc_list(job->items, support + job->probes), context);
    INFO_AUTO_TERMS info_terms leaves = {0};
    if (picked == NULL || info_list_leaves(picked, &leaves, context) != MC_OK ||
        (leaf != SIZE_MAX &&
         mc_vector_rotate_column(leaves.at[leaf].node, column, support, context) != MC_OK))
        return NULL;
    MC_AUTO_KERNEL mc_kernel *probes =
        mc_kernel_rows_of(picked, mc_range(support, job->probes), context);
    return probes != NULL
               ? mc_kernel_times(probes, mc_range(0, support), job->coefficients, context)
               : NULL;
}

/* Sets features of all zeros to the name and the summed squared change of each column of a leaf. */
static mc_status measure_leaf(const scorer *job, const info_terms *leaves, size_t leaf,
                              const gsl_matrix *scores, mc_features *changes, mc_context *context)
{
    const size_t count = count_columns(leaves->at[leaf].node);
    if ((changes->values = mc_matrix_new(count, 1, context)) == NULL)
        return MC_NO_MEMORY;
    for (size_t j = 0; j < count; j++) {
        const mc_vector_set *set = mc_set_of(leaves->at[leaf].node);
        const size_t width = set->rows.dense->size2;
        MC_TRY(j < width ? mc_name_numeric(&set->columns, j, &changes->names, context)
                         : mc_name_category(&set->columns, j - width, &changes->names, context));
        mc_progress(context, "changing columns", (double)j, (double)count);
        mc_context quiet = mc_quiet_subcontext(context);
        MC_AUTO_MATRIX gsl_matrix *changed = score_probes(job, leaf, j, &quiet);
        if (changed == NULL)
            return mc_fail(context, quiet.status, "%s", quiet.message);
        gsl_matrix_sub(changed, scores);
        changes->values->data[j] = mc_sum_of_squares(changed);
    }
    mc_progress(context, "changing columns", 1, 1);
    return MC_OK;
}

static mc_status write_shares(cli_session *session, scorer *job, mc_index support)
{
    mc_context *context = session->context;
    INFO_AUTO_TERMS info_terms leaves = {0};
    MC_TRY(info_list_leaves(job->kernel, &leaves, context));
    size_t columns = 0;
    for (size_t i = 0; i < leaves.count; i++)
        columns += count_columns(leaves.at[i].node);
    if (columns == 0)
        return mc_fail(context, MC_BAD_USAGE, "--relevance needs a kernel on a dense table");
    if (!mc_kernel_can_pick(job->kernel) || mc_kernel_anchors(job->kernel).count > 0)
        return mc_fail(context, MC_BAD_USAGE,
                       "--relevance cannot pass through a matrix, an adaptive kernel, or any "
                       "centring but the last");
    MC_TRY(draw_probes(job, support, columns, context));
    mc_scale_to_unit(job->coefficients);
    MC_AUTO_MATRIX gsl_matrix *scores = score_probes(job, SIZE_MAX, 0, context);
    if (scores == NULL)
        return context->status;
    INFO_AUTO_RANKING info_ranking ranking = {0};
    for (size_t i = 0; i < leaves.count; i++) {
        MC_AUTO_FEATURES mc_features changes = {0};
        MC_TRY(measure_leaf(job, &leaves, i, scores, &changes, context));
        MC_TRY(info_ranking_add(&ranking, leaves.prefixes.text[i], &changes, context));
    }
    const double sum = mc_array_sum(ranking.values.values, columns);
    if (sum == 0)
        return mc_fail(context, MC_BAD_DATA, "no column changes the scores");
    for (size_t j = 0; j < columns; j++)
        ranking.values.values[j] /= sum;
    return info_write_ranking(session, &ranking, "column", "share", NULL);
}

/* Ridge regression with a penalty of 1, which is what the kernel is scaled for. */
static gsl_matrix *fit(mc_kernel *kernel, const mc_recipe *recipe, mc_index items,
                       mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *labels = mc_gather_labels(recipe, items, &(double){0}, context);
    MC_AUTO_MATRIX gsl_matrix *targets =
        labels != NULL ? mc_targets_of_labels(recipe, labels, context) : NULL;
    MC_AUTO_KERNEL mc_kernel *part =
        targets != NULL ? mc_kernel_select(kernel, items, context) : NULL;
    MC_AUTO_GRAM mc_gram *gram = part != NULL ? mc_gram_new(part, true, INFINITY, context) : NULL;
    if (gram == NULL)
        return NULL;
    for (size_t r = 0; r < targets->size1; r++)
        mc_subtract_mean(mc_row(targets, r), items.count);
    if (mc_ridge_solve_double(gram, 1, targets, context) != MC_OK)
        return NULL;
    gsl_matrix *coefficients = mc_matrix_new(items.count, targets->size1, context);
    if (coefficients != NULL)
        gsl_matrix_transpose_memcpy(coefficients, targets);
    return coefficients;
}

static mc_status write_for_kernel(cli_session *session, mc_source *source)
{
    mc_context *context = session->context;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_read_lazy(source, context);
    MC_TRY(kernel != NULL ? mc_require_training(kernel, context) : context->status);
    const mc_recipe *recipe = info_recipe_of(kernel);
    if (recipe == NULL || recipe->targets == NULL)
        return mc_fail(context, MC_BAD_USAGE, "--relevance needs a model, or a kernel from ktune");
    const size_t count = mc_min(kernel->rows, MOST_FITTED);
    MC_AUTO size_t *sample = mc_random_sample(kernel->rows, count, context);
    if (sample == NULL)
        return MC_NO_MEMORY;
    MC_CLEANUP(clear_scorer) scorer job = {mc_kernel_uncentered(kernel)};
    job.coefficients = fit(job.kernel, recipe, mc_list(sample, count), context);
    return job.coefficients != NULL ? write_shares(session, &job, mc_list(sample, count))
                                    : context->status;
}

/* If each score's coefficients do, centring the kernel changes only its offset. */
static bool sum_to_zero(const gsl_matrix *coefficients)
{
    for (size_t k = 0; k < coefficients->size2; k++) {
        double sum = 0, size = 0;
        for (size_t i = 0; i < coefficients->size1; i++) {
            sum += mc_row(coefficients, i)[k];
            size += fabs(mc_row(coefficients, i)[k]);
        }
        if (fabs(sum) > 1e-8 * size)
            return false;
    }
    return true;
}

static mc_status write_for_model(cli_session *session, mc_source *source)
{
    mc_context *context = session->context;
    MC_AUTO_MODEL mc_model *model = mc_model_read(source, context);
    if (model == NULL)
        return context->status;
    if (model->method == &mc_smooth_method || model->method == &mc_cca_method)
        return mc_fail(context, MC_BAD_USAGE,
                       "--relevance takes no model of kcca or of kridge --smooth");
    MC_CLEANUP(clear_scorer)
    scorer job = {mc_kernel_uncentered(model->kernel), info_coefficients(model, context)};
    if (job.coefficients == NULL)
        return context->status;
    if (job.kernel != model->kernel && !sum_to_zero(job.coefficients))
        return mc_fail(
            context, MC_BAD_USAGE,
            "--relevance cannot pass through the centring of a model that has no intercept");
    return write_shares(session, &job, mc_model_support(model));
}

mc_status info_write_relevance(cli_session *session, mc_source *source)
{
    info_header header;
    MC_TRY(info_peek_header(source, &header, session->context));
    return (header.kind == MC_SAVED_MODEL ? write_for_model : write_for_kernel)(session, source);
}
