/* The leaf for vectors, and the description that each of its kernels gives. */
#ifndef MERCER_ITEMS_VECTOR_VECTOR_H
#define MERCER_ITEMS_VECTOR_VECTOR_H

#include "items/vector/set.h"
#include "mercer/vector.h"

/* Some rows of a leaf against some rows of its training leaf, or of itself. */
typedef struct {
    const mc_kernel *leaf, *other;
    mc_index rows, columns;
} mc_vector_tile;

/* The rows that a term of a prepared leaf compares. Only a leaf with scales has derived any, and
 * only -k auto has more than one term. */
static inline mc_vector_rows *mc_term_rows(const mc_kernel *leaf, size_t term)
{
    return leaf->derived != NULL ? (mc_vector_rows *)leaf->derived + term
                                 : &((mc_vector_set *)mc_row_items(leaf))->rows;
}

static inline mc_status mc_term_measure(mc_measure measure, size_t term,
                                        const mc_vector_tile *pairs, gsl_matrix *tile,
                                        mc_context *context)
{
    return mc_measure_rows(measure, (mc_some_rows){mc_term_rows(pairs->leaf, term), pairs->rows},
                           (mc_some_rows){mc_term_rows(pairs->other, term), pairs->columns}, tile,
                           context);
}

/* Fills a tile with the measure of each pair. Most kernels need nothing else from their items. */
static inline mc_status mc_vector_measure(mc_measure measure, const mc_vector_tile *pairs,
                                          gsl_matrix *tile, mc_context *context)
{
    return mc_term_measure(measure, 0, pairs, tile, context);
}

/* Most kernels are a function of one measure of the pair, and give only the first three. */
typedef struct {
    mc_formula formula;
    mc_measure measure;
    /* Turns measures into kernel values, in place. NULL leaves them. */
    void (*shape)(double *values, size_t count, const double *parameters);
    /* The derivative by a differentiable parameter, from a pair's measure and kernel value. */
    double (*derivative)(double measure, double value, const double *parameters, size_t by);

    /* The same as shape, on floats. Without it they go through shape as doubles. */
    void (*shape_single)(float *values, size_t count, const double *parameters);
    /* For a function of the squared distance: a bound on the error of shape_single, if the distance
     * is off by at most a shift, and then its square by a share of at most 2%. */
    double (*single_error)(const double *parameters, double shift, double share);

    /* Checks the parameters before any data is read. */
    mc_status (*check)(const double *parameters, mc_context *context);
    /* Settles the parameters that depend on the training rows. */
    mc_status (*learn)(mc_kernel *training, mc_context *context);
    /* The sigma that mc_learn_sigma takes for a median distance, if not that distance itself. */
    double (*sigma_of)(double median);
    /* Makes leaf->per_item, which has a row for each item. */
    gsl_matrix *(*derive)(const mc_kernel *leaf, mc_context *context);
    /* Takes the place of measure and shape. */
    mc_status (*fill)(const mc_vector_tile *pairs, gsl_matrix *tile, mc_context *context);
    mc_status (*features)(const mc_kernel *leaf, mc_features *features, mc_context *context);

    const char *negative_error; /* set if the kernel is undefined for negative values */
    bool takes_root;            /* shape and derivative get the square root of the measure */
    bool normalized;            /* the kernel is this one, normalised */
    bool is_linear;             /* it is the dot product, plus the shape of 0 */
    bool takes_matrix;
    bool automatic;      /* it reads and prepares any table by itself */
    bool needs_dense;    /* it reads mc_all_columns, so its rows are never sparse or bits */
    bool needs_all_rows; /* the values of a new row depend on every training row */
    bool packs_binary;   /* it reads mc_packed_rows, which dense rows of 0 and 1 then have too */
    size_t version;      /* the first of saved files to have it, if above 1 */
    double cost;         /* estimated nanoseconds for an entry, beyond its measure */
} mc_vector_kind;

static inline const mc_vector_kind *mc_vector_kind_of(const mc_kernel *leaf)
{
    return (const mc_vector_kind *)leaf->formula;
}

extern const mc_kernel_type mc_vector_type;
extern const mc_formula *const mc_vector_formulas[];

/* How a training leaf reads tables. */
mc_table_options mc_vector_table_options(const mc_kernel *training);

/* The feature map of (gamma <x,z> + offset)^degree: each monomial in the columns, times the square
 * root of its coefficient in the expansion. They have names such as "x1*x1*x2", from the columns'
 * headings if there are any, and "1". */
mc_status mc_monomials(const mc_kernel *leaf, double gamma, double offset, size_t degree,
                       mc_features *features, mc_context *context);

#endif
