/* Scales for the columns of a kernel on distances.
 *
 * A kernel with scales is a weighted mean of terms: three for -k auto, else one. Each term maps the
 * rows to coordinates of its own, and is a function of the distance there. A row of leaf->scales
 * describes a term: its amplitude, a weight for each category, and a factor for each input column.
 * Under a full metric a square matrix follows in further rows, and multiplies the coordinates of
 * the first term. */
#ifndef MERCER_ITEMS_VECTOR_SCALED_SCALES_H
#define MERCER_ITEMS_VECTOR_SCALED_SCALES_H

#include "items/vector/vector.h"

enum { MC_MOST_TERMS = 3, MC_COMPONENTS_TERM = 2 };

/* Positions in a row of the scales. The factors follow the weights. */
enum { MC_AMPLITUDE, MC_CATEGORY_WEIGHTS };

/* Coordinate j is the sum, for each part p, of input first + p width + j times factor p width + j.
 */
typedef struct {
    mc_measure measure;
    size_t first, width, parts;
} mc_scaled_term;

static inline size_t mc_term_count(const mc_kernel *leaf)
{
    return mc_vector_kind_of(leaf)->automatic ? MC_MOST_TERMS : 1;
}

/* The rows that the terms take their inputs from. */
static inline const mc_vector_rows *mc_term_inputs(const mc_kernel *leaf)
{
    const mc_vector_set *set = mc_set_of(leaf);
    return mc_vector_kind_of(leaf)->automatic ? &set->expanded : &set->rows;
}

/* The position of the first factor in a row of the scales. */
static inline size_t mc_first_factor(const mc_kernel *leaf)
{
    return MC_CATEGORY_WEIGHTS + mc_term_inputs(leaf)->categories;
}

static inline bool mc_has_full_metric(const mc_kernel *training)
{
    return training->scales->size1 > mc_term_count(training);
}

mc_scaled_term mc_term_of(const mc_kernel *leaf, size_t term);

/* True for a training leaf of any type that may have scales. */
bool mc_takes_scales(const mc_kernel *leaf);

/* Scales of all zeros for such a leaf. The caller frees them. */
gsl_matrix *mc_scales_new(const mc_kernel *leaf, bool full, mc_context *context);

/* The square matrix of a full metric, in scales or their gradient; else an empty one. */
gsl_matrix mc_metric_part(const mc_kernel *leaf, const gsl_matrix *scales);

bool mc_scales_fit(const mc_kernel *training);

/* Computes the coordinates of some rows in a term, before any full metric. */
void mc_scale_rows(const mc_kernel *leaf, size_t term, mc_index rows, gsl_matrix *coordinates);

/* Derives the rows of each term of a leaf whose training leaf has scales. */
mc_status mc_apply_scales(mc_kernel *leaf, mc_context *context);

/* The term's amplitude as a share of their sum. */
double mc_term_share(const mc_kernel *training, size_t term);

/* Turns the measures of a term into its values, which are not yet weighted. */
void mc_term_shape(const mc_kernel *leaf, double *values, size_t count);

/* gradient.c */

/* Adds to a matrix in the shape of a prepared leaf's scales the derivative by each of them of the
 * sum of w_ij k_ij over all pairs of some items. The weights are symmetric, and only those below
 * the diagonal are read. */
mc_status mc_scales_gradient(const mc_kernel *leaf, mc_index items, const gsl_matrix *weights,
                             gsl_matrix *gradient, mc_context *context);

#endif
