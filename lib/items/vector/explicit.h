/* A leaf's rows with every column written out: the numeric ones, and then one of 0 and 1 for each
 * level of each category. */
#ifndef MERCER_ITEMS_VECTOR_EXPLICIT_H
#define MERCER_ITEMS_VECTOR_EXPLICIT_H

#include "items/vector/vector.h"

size_t mc_numeric_width(const mc_kernel *leaf);
size_t mc_level_count(const mc_columns *columns);

/* The caller frees them. It fails if they do not fit the budget. */
gsl_matrix *mc_explicit_rows(const mc_kernel *leaf, mc_context *context);

/* Adds the heading of a numeric column, or else a name such as "x3" or "bit2". */
mc_status mc_name_numeric(const mc_columns *columns, size_t column, mc_names *names,
                          mc_context *context);

/* The same for a category. */
mc_status mc_name_category(const mc_columns *columns, size_t category, mc_names *names,
                           mc_context *context);

/* Adds a name such as "colour=red" for each level. */
mc_status mc_name_levels(const mc_columns *columns, mc_names *names, mc_context *context);

/* Computes the parts of an item set that follow from its rows, once those are final. */
mc_status mc_finish_items(const mc_kernel *leaf, mc_context *context);

#endif
