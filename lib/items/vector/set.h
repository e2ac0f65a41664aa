/* The item set of the leaf for vectors: its rows, and how they were made from a table. */
#ifndef MERCER_ITEMS_VECTOR_SET_H
#define MERCER_ITEMS_VECTOR_SET_H

#include "items/vector/rows/rows.h"
#include "kernel/core/type.h"

/* A set of new items has only the first four members, and relies on the training set for the rest.
 */
typedef struct {
    mc_vector_rows rows;     /* with gaps filled and standardised, if that was asked */
    gsl_matrix *one_hot;     /* the rows with a column for each level, if the kernel needs that */
    mc_vector_rows expanded; /* the rows as -k auto compares them; see scaled/expand.h */
    mc_bit_set packed;       /* a copy of dense rows of 0 and 1, if the kernel can use one */

    /* Of sparse rows, the columns that are held dense, since most rows have them; else NULL. */
    uint32_t *frequent;
    /* The fillers and the scaling have a column for each dense one, and then one for each of these
     * sparse columns. Any other was 0 in every training row. */
    uint32_t *scaled;
    size_t scaled_count;
    gsl_matrix *fillers; /* one row: what stands in for each column's missing values; or NULL */
    gsl_matrix *scaling; /* two rows: what each column is less and is divided by; or NULL */

    gsl_matrix *bilinear;        /* the matrix of -B, or NULL */
    gsl_matrix *profiles, *axes; /* what -k auto expands rows by, or NULL */
    mc_columns columns;
    mc_header header;
    bool libsvm;
} mc_vector_set;

static inline const mc_vector_set *mc_set_of(const mc_kernel *leaf)
{
    return mc_row_items(leaf);
}

/* Which of the numeric columns one of the dense ones is. */
static inline size_t mc_numeric_column(const mc_vector_set *training, size_t dense_column)
{
    return training->frequent != NULL ? training->frequent[dense_column] : dense_column;
}

/* The column of the fillers and the scaling for a sparse column, or one past their last. */
static inline size_t mc_scaling_column(const mc_vector_set *training, size_t sparse_column)
{
    return training->rows.dense->size2 +
           mc_find_index(training->scaled, training->scaled_count, sparse_column);
}

/* Every column of the rows, for a kernel that needs them dense. */
static inline const gsl_matrix *mc_all_columns(const mc_kernel *leaf)
{
    const mc_vector_set *set = mc_set_of(leaf);
    return set->one_hot != NULL ? set->one_hot : set->rows.dense;
}

/* The rows as bits. Their width is 0 if they have no such form. */
static inline const mc_bit_set *mc_packed_rows(const mc_kernel *leaf)
{
    const mc_vector_set *set = mc_set_of(leaf);
    return mc_has_bits(&set->rows) ? &set->rows.bits : &set->packed;
}

/* Gives each item from the first on the next one's value in a column, and the last the first's. The
 * categories are counted after the numeric columns. The leaf is a training leaf of dense rows that
 * has just been picked, so that it is not prepared and shares nothing. */
mc_status mc_vector_rotate_column(const mc_kernel *leaf, size_t column, size_t first,
                                  mc_context *context);

/* The members of mc_kernel_type that concern only the item set. */
mc_status mc_vector_pick(mc_kernel *picked, const mc_kernel *leaf, mc_index items,
                         mc_context *context);
size_t mc_vector_find_column(const mc_kernel *leaf, const mc_labels *labels);
size_t mc_vector_version(const mc_kernel *leaf);
void mc_vector_save(const mc_kernel *leaf, mc_encoder *encoder);
void mc_vector_load(mc_kernel *leaf, mc_decoder *decoder);
void mc_vector_clear(void *data);

#endif
