/* A kernel that is a plain inner product, k(x,z) = <x,z> + offset, lends its items as rows of
 * numbers. A sum of w_i k(x_i,x) is then the product of x with one weight vector. */
#ifndef MERCER_KERNEL_CORE_LINEAR_ROWS_H
#define MERCER_KERNEL_CORE_LINEAR_ROWS_H

#include "base/simd.h"
#include "io/table/table.h"
#include "kernel/core/kernel.h"

/* An item is a multiple of a stored row. */
typedef struct {
    size_t row;
    double factor;
} mc_linear_item;

/* The stored rows are borrowed from the kernel. The coordinates of an item are its dense columns,
 * then its sparse columns, then one for each level of each category. A bound kernel has the
 * coordinates of its training kernel. */
typedef struct {
    gsl_matrix dense;
    mc_sparse_rows sparse; /* its starts may be NULL; columns beyond its width do not count */
    const uint32_t *codes; /* category after category, the level of each stored row */
    const mc_category *categories;
    size_t category_count;
    double offset;

    size_t width;   /* the number of coordinates */
    double entries; /* how many of them are stored for an item, on average */

    mc_linear_item *items; /* NULL if the kernel is not linear */
    size_t count;
    double *center; /* what the functions below subtract from the dense coordinates */
} mc_linear_rows;

#define MC_AUTO_LINEAR MC_CLEANUP(mc_linear_rows_clear)
void mc_linear_rows_clear(mc_linear_rows *rows);

/* Sets rows of all zeros to some of a prepared kernel's, with a centre of 0, or leaves them so if
 * the kernel is not linear. Clear them whether or not this succeeds. */
mc_status mc_kernel_linear(const mc_kernel *kernel, mc_index items, mc_linear_rows *rows,
                           mc_context *context);

/* For a leaf that has set the stored rows: sets the rest. */
mc_status mc_linear_rows_finish(mc_linear_rows *rows, mc_index items, mc_context *context);

/* Moves the centre to the mean of the items, so that sums keep their digits far from the origin. */
void mc_linear_center(mc_linear_rows *rows);

/* Adds to a vector the sum of weight x item, whatever the centre. It returns the sum of the
 * weights. */
double mc_linear_combine(const mc_linear_rows *rows, mc_index items, const double *weights,
                         double *vector);

/* <item - centre, vector> */
MC_SIMD_DECLARE(double, mc_linear_dot,
                (const mc_linear_rows *rows, size_t item, const double *vector));
#define mc_linear_dot MC_SIMD_PICK(mc_linear_dot)

/* Adds weight x (item - centre) to a vector. */
MC_SIMD_DECLARE(void, mc_linear_add,
                (const mc_linear_rows *rows, size_t item, double weight, double *vector));
#define mc_linear_add MC_SIMD_PICK(mc_linear_add)

/* |item - centre|^2, for an item of a training kernel. */
MC_SIMD_DECLARE(double, mc_linear_square, (const mc_linear_rows *rows, size_t item));
#define mc_linear_square MC_SIMD_PICK(mc_linear_square)

/* Asks the processor to fetch the start of an item, which will be needed soon. */
void mc_linear_prefetch(const mc_linear_rows *rows, size_t item);

/* A sum that keeps its rounding errors, by Knuth's two-sum. Its value is the sum of both parts. */
typedef struct {
    double rounded, error;
} mc_compensated_sum;

static inline void mc_compensated_add(mc_compensated_sum *sum, double term)
{
    const double next = sum->rounded + term, taken = next - sum->rounded;
    sum->error += (sum->rounded - (next - taken)) + (term - taken);
    sum->rounded = next;
}

#endif
