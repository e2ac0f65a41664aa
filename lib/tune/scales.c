/* The coordinates of a leaf's scales, and their prior.
 *
 * The prior is hierarchical. The logarithm of a column's weight in a term is the sum of a part for
 * the term, a part for the column and a part of its own. So columns and terms stay alike unless the
 * labels tell them apart, which keeps many scales from overfitting few items. */
#include "items/vector/scaled/scales.h"
#include "kernel/nodes/nodes.h"
#include "tune/space.h"

#include <gsl/gsl_statistics_double.h>

/* The most columns of numbers with a full metric: by default, and on request. */
enum { FEW_COLUMNS = 60, MOST_FULL_COLUMNS = 500 };

/* What all columns share moves in shorter steps, since the criterion is steeper along it. */
static const mc_coordinate SHARED = {0.5, 2, -12, 12};
static const mc_coordinate OF_CATEGORIES = {0.5, 1, -12, 12};
static const mc_coordinate OF_COLUMN = {0.45, 0.45, -12, 12};
static const mc_coordinate OWN = {0.7, 0.7, -12, 12};
static const mc_coordinate OF_RANKS = {1, 0.8, -12, 12};
static const mc_coordinate OF_WHITENING = {0.1, 0.5, -1, 1};

static void list_leaves(const mc_kernel *node, const mc_kernel **list)
{
    for (size_t i = 0; i < node->type->arity && node->type != &mc_tuned_type; i++)
        list_leaves(node->operands[i], list);
    while (*list != NULL && *list != node)
        list++;
    if (mc_takes_scales(node))
        *list = node;
}

static bool is_under_centering(const mc_kernel *node, const mc_kernel *leaf)
{
    if (node == NULL || node->type == &mc_center_type)
        return mc_depends_on(node, &(mc_kernel_parameter){.node = leaf});
    return is_under_centering(node->operands[0], leaf) ||
           is_under_centering(node->operands[1], leaf);
}

const mc_kernel **mc_scalable_leaves(mc_kernel *kernel, mc_context *context)
{
    const mc_kernel *top = mc_kernel_uncentered(kernel);
    const mc_kernel **list = mc_allocate(top->nodes + 1, sizeof(mc_kernel *), context);
    if (list == NULL)
        return NULL;
    list_leaves(top, list);
    size_t kept = 0;
    for (size_t i = 0; list[i] != NULL; i++)
        if (!is_under_centering(top, list[i]))
            list[kept++] = list[i];
    list[kept] = NULL;
    return list;
}

mc_status mc_count_scalable_columns(mc_kernel *kernel, size_t *columns, mc_context *context)
{
    MC_AUTO const mc_kernel **leaves = mc_scalable_leaves(kernel, context);
    for (size_t i = 0; leaves != NULL && leaves[i] != NULL; i++)
        *columns += mc_set_of(leaves[i])->rows.categories + mc_term_of(leaves[i], 0).width;
    return leaves != NULL ? MC_OK : MC_NO_MEMORY;
}

/* After a failure its functions do nothing, so a run of them needs one check. */
typedef struct {
    mc_space *space;
    mc_scaled_leaf *scaled;
    const mc_kernel *leaf;
    mc_status status;
    mc_context *context;
} builder;

/* Returns the first of the new coordinates. */
static size_t add(builder *job, mc_coordinate coordinate, size_t count)
{
    const size_t first = job->space->count;
    if (job->status == MC_OK)
        job->status = mc_space_add(job->space, coordinate, count, job->context);
    return first;
}

static void add_link(builder *job, size_t coordinate, size_t row, size_t column, double coefficient)
{
    mc_scaled_leaf *own = job->scaled;
    if (job->status == MC_OK)
        job->status = mc_reserve(&own->links, &own->capacity, own->count + 1, sizeof *own->links,
                                 job->context);
    if (job->status == MC_OK)
        own->links[own->count++] =
            (mc_link){coordinate, row * own->base->size2 + column, coefficient};
}

/* Makes a coordinate multiply, in one term, the share in the distance of a category or else of a
 * coordinate. The categories come first. */
static void link_weight(builder *job, size_t coordinate, size_t t, size_t column,
                        double coefficient)
{
    const mc_scaled_term term = mc_term_of(job->leaf, t);
    const bool is_category = column < mc_term_inputs(job->leaf)->categories;
    for (size_t part = 0; part < (is_category ? 1 : term.parts); part++)
        add_link(job, coordinate, t, MC_CATEGORY_WEIGHTS + column + part * term.width,
                 is_category || term.measure == MC_ABSOLUTES ? coefficient : coefficient / 2);
}

static void link_columns(builder *job)
{
    const size_t categories = mc_term_inputs(job->leaf)->categories;
    const size_t of_column = add(job, OF_COLUMN, categories + mc_term_of(job->leaf, 0).width);
    for (size_t t = 0; t < mc_term_count(job->leaf); t++)
        for (size_t j = 0; j < categories + mc_term_of(job->leaf, t).width; j++) {
            link_weight(job, add(job, OWN, 1), t, j, 1);
            if (j < categories || t != MC_COMPONENTS_TERM)
                link_weight(job, of_column + j, t, j, 1);
        }
}

/* What -k auto has in place of named parameters: each term's amplitude and width, the weight of the
 * categories in it, and how far the principal components are whitened. */
static void link_terms(builder *job)
{
    const size_t categories = mc_term_inputs(job->leaf)->categories;
    for (size_t t = 0; t < MC_MOST_TERMS; t++) {
        add_link(job, add(job, SHARED, 1), t, MC_AMPLITUDE, 1);
        const size_t width = add(job, SHARED, 1), of_categories = add(job, OF_CATEGORIES, 1);
        for (size_t j = 0; j < categories + mc_term_of(job->leaf, t).width; j++)
            link_weight(job, width, t, j, 1);
        for (size_t j = 0; j < categories; j++)
            link_weight(job, of_categories, t, j, 1);
    }
    const double *factors =
        mc_row(job->scaled->base, MC_COMPONENTS_TERM) + mc_first_factor(job->leaf);
    const size_t whitening = add(job, OF_WHITENING, 1);
    /* At the origin a factor goes with the fourth root of its component's variance. */
    for (size_t k = 0; k < mc_term_of(job->leaf, MC_COMPONENTS_TERM).width; k++)
        link_weight(job, whitening, MC_COMPONENTS_TERM, categories + k,
                    4 * log(factors[k] / factors[0]));
}

/* How much a column's ranks count against its values. */
static void link_ranks(builder *job, bool by_column)
{
    const size_t width = mc_term_of(job->leaf, 0).width, shared = add(job, SHARED, 1);
    const size_t own = add(job, OF_RANKS, by_column ? width : 0);
    for (size_t t = 0; t < MC_COMPONENTS_TERM; t++)
        for (size_t k = 0; k < 2 * width; k++) {
            const double coefficient = k < width ? -0.5 : 0.5;
            add_link(job, shared, t, mc_first_factor(job->leaf) + k, coefficient);
            if (by_column)
                add_link(job, own + (k < width ? k : k - width), t, mc_first_factor(job->leaf) + k,
                         coefficient);
        }
}

/* The metric begins as the identity. The prior lets each of its rows turn by a fixed angle. */
static void link_metric(builder *job)
{
    gsl_matrix metric = mc_metric_part(job->leaf, job->scaled->base);
    const double deviation = 0.3 / sqrt((double)metric.size1);
    for (size_t i = 0; i < metric.size1; i++) {
        mc_row(&metric, i)[i] = 1;
        for (size_t j = 0; j < metric.size1; j++)
            if (j != i)
                add_link(job, add(job, (mc_coordinate){deviation, deviation, -100, 100}, 1),
                         mc_term_count(job->leaf) + i, j, 1);
    }
}

/* Gives all numeric columns the same spread, and keeps their mean variance, which the kernel's
 * width was chosen for. */
static void equalize_columns(const mc_kernel *leaf, double *row)
{
    const gsl_matrix *rows = mc_term_inputs(leaf)->dense;
    double *factors = row + mc_first_factor(leaf), variance = 0;
    for (size_t k = 0; k < mc_first_factor(leaf); k++)
        row[k] = 1;
    for (size_t j = 0; j < rows->size2; j++) {
        factors[j] = gsl_stats_sd(rows->data + j, rows->tda, rows->size1);
        variance += factors[j] * factors[j] / (double)rows->size2;
    }
    for (size_t j = 0; j < rows->size2; j++)
        factors[j] = isnormal(factors[j]) && isfinite(variance) ? sqrt(variance) / factors[j] : 1;
}

static mc_scales choose_scales(const mc_kernel *leaf, mc_scales choice)
{
    const size_t width = mc_term_of(leaf, 0).width;
    if (choice == MC_SCALES_CHOSEN && mc_term_inputs(leaf)->categories + width < 2)
        return MC_SCALES_NONE;
    if (choice == MC_SCALES_CHOSEN)
        choice = width <= FEW_COLUMNS ? MC_SCALES_FULL : MC_SCALES_COLUMNS;
    return choice == MC_SCALES_FULL && width < 2 ? MC_SCALES_COLUMNS : choice;
}

static mc_status add_leaf(builder *job, mc_scales scales)
{
    const mc_kernel *leaf = job->leaf;
    if (scales == MC_SCALES_FULL && mc_term_of(leaf, 0).width > MOST_FULL_COLUMNS)
        return mc_fail(job->context, MC_BAD_DATA,
                       "a full metric takes at most %d columns of numbers, but the table has %zu; "
                       "give --scales columns",
                       MOST_FULL_COLUMNS, mc_term_of(leaf, 0).width);
    gsl_matrix *base = job->scaled->base =
        mc_scales_new(leaf, scales == MC_SCALES_FULL, job->context);
    if (base == NULL)
        return MC_NO_MEMORY;
    job->scaled->first_additive = mc_term_count(leaf) * base->size2;
    if (mc_vector_kind_of(leaf)->automatic) {
        memcpy(base->data, leaf->scales->data, job->scaled->first_additive * sizeof(double));
        link_terms(job);
        link_ranks(job, scales != MC_SCALES_NONE);
    } else {
        equalize_columns(leaf, base->data);
    }
    if (scales != MC_SCALES_NONE)
        link_columns(job);
    link_metric(job);
    return job->status;
}

mc_status mc_space_add_scales(mc_space *space, mc_kernel *kernel, mc_scales choice,
                              mc_context *context)
{
    MC_AUTO const mc_kernel **leaves = mc_scalable_leaves(kernel, context);
    space->leaves = mc_allocate(kernel->nodes, sizeof *space->leaves, context);
    if (leaves == NULL || space->leaves == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; leaves[i] != NULL; i++) {
        const mc_scales scales = choose_scales(leaves[i], choice);
        if (scales == MC_SCALES_NONE && !mc_vector_kind_of(leaves[i])->automatic)
            continue;
        builder job = {space, &space->leaves[space->leaf_count++], leaves[i], .context = context};
        job.scaled->ordinal = i;
        MC_TRY(add_leaf(&job, scales));
    }
    return MC_OK;
}
