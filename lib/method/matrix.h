/* Plain matrix algebra, on operands that are tables of any shape or lazy kernels. */
#ifndef MERCER_METHOD_MATRIX_H
#define MERCER_METHOD_MATRIX_H

#include "io/table.h"
#include "kernel/kernel.h"
#include "linalg/eigenpairs.h"

/* It owns either a kernel or the table's values. All zeros is none. */
typedef struct {
    mc_kernel *lazy;
    mc_table table;
    mc_names column_names; /* of the table's values; or empty */
    size_t rows, columns;
} mc_operand;

#define MC_AUTO_OPERAND MC_CLEANUP(mc_operand_clear)
void mc_operand_clear(mc_operand *operand);

/* Sets an operand of all zeros if the source is a lazy kernel or can be mapped. If not, the operand
 * keeps its 0 rows and the source is not used up. Clear the operand in any case, here and below. */
mc_status mc_operand_attach(mc_operand *operand, mc_source *source, mc_context *context);

/* The same, but any other source is read whole. */
mc_status mc_operand_read(mc_operand *operand, mc_source *source, mc_context *context);

/* The same from text that mc_literal_read takes. */
mc_status mc_operand_parse(mc_operand *operand, const char *text, const char *name,
                           mc_context *context);

/* Writes some rows and columns, computing no others. Labels count the rows written. */
mc_status mc_operand_write(mc_sink *sink, const mc_operand *operand, mc_index rows,
                           mc_index columns, const mc_style *style, mc_context *context);
mc_status mc_operand_write_transpose(mc_sink *sink, const mc_operand *operand,
                                     const mc_style *style, mc_context *context);

/* The caller frees a matrix that is returned, which is finite. An operand that is not const may
 * lose its entries. */
gsl_matrix *mc_operand_product(const mc_operand *left, mc_operand *right, mc_context *context);
gsl_matrix *mc_operand_norms(const mc_operand *operand, mc_context *context);
gsl_matrix *mc_operand_determinant(mc_operand *operand, mc_context *context);
mc_status mc_operand_eigenpairs(mc_operand *operand, mc_eigenpairs *pairs, mc_context *context);

#endif
