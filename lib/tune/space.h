/* The space that the optimiser moves in, and how a point of it becomes a kernel.
 *
 * Each coordinate begins at 0, and has a Gaussian prior with that mean. Nearly all stand for the
 * logarithm of a factor by which some parameters or scales are multiplied. */
#ifndef MERCER_TUNE_SPACE_H
#define MERCER_TUNE_SPACE_H

#include "kernel/nodes/recipe.h"

/* The first coordinates: those of mc_loss_settings, and then one for each named parameter. */
enum { MC_FACTOR_COORDINATE, MC_SLOPE_COORDINATE, MC_FIRST_PARAMETER };

typedef struct {
    double step;        /* the logarithm that a unit of the coordinate stands for */
    double deviation;   /* of the prior on that logarithm; INFINITY if there is none */
    double least, most; /* of that logarithm */
    double narrowing;   /* for a bandwidth, the sign of the moves that narrow the kernel; else 0 */
} mc_coordinate;

/* A coordinate's logarithm, times the coefficient, is added to that of one of a leaf's scales. In a
 * full metric it is added to the entry itself. */
typedef struct {
    size_t coordinate, entry;
    double coefficient;
} mc_link;

typedef struct {
    size_t ordinal;        /* among the leaves that mc_scalable_leaves lists */
    gsl_matrix *base;      /* the scales at the origin */
    size_t first_additive; /* the entry at which the full metric begins */
    mc_link *links;
    size_t count, capacity;
} mc_scaled_leaf;

/* It owns its arrays, and begins as zeros. */
typedef struct {
    mc_coordinate *coordinates;
    size_t count, capacity;
    mc_setting *starts; /* of the named parameters, whose names are borrowed */
    size_t parameters;
    mc_scaled_leaf *leaves;
    size_t leaf_count;
} mc_space;

#define MC_AUTO_SPACE MC_CLEANUP(mc_space_clear)
void mc_space_clear(mc_space *space);

/* Appends so many coordinates of one kind. */
mc_status mc_space_add(mc_space *space, mc_coordinate coordinate, size_t count,
                       mc_context *context);

/* The logarithm that one coordinate of a point stands for. */
static inline double mc_logarithm_at(const mc_space *space, const double *x, size_t coordinate)
{
    return x[coordinate] * space->coordinates[coordinate].step;
}

/* point.c */

/* The kernel at a point. The given one has the structure of that for which the space was made, but
 * may have other items. */
mc_kernel *mc_kernel_at(const mc_space *space, const double *x, mc_kernel *kernel,
                        mc_context *context);

/* Adds to the gradient by the logarithms what follows from that by one leaf's scales. */
void mc_add_linked_gradient(const mc_scaled_leaf *leaf, const gsl_matrix *scales,
                            const gsl_matrix *by_scales, double *gradient);

/* Returns the prior's negative log density, less a constant, and adds to the gradient by the
 * logarithms, unless that is NULL. */
double mc_add_prior(const mc_space *space, const double *x, double *gradient);

/* scales.c */

/* Lists, once each, the leaves whose scales can be learnt: those that take scales, and stand under
 * no centring but an outermost one and under no earlier tuning. The caller frees the list, which
 * ends with NULL. */
const mc_kernel **mc_scalable_leaves(mc_kernel *kernel, mc_context *context);

/* With fewer rows than so many for each column, scales may fit noise. */
enum { MC_ROWS_A_COLUMN = 10 };

/* Adds the number of those leaves' columns. */
mc_status mc_count_scalable_columns(mc_kernel *kernel, size_t *columns, mc_context *context);

/* Adds coordinates for the scales of each of them, as far as the choice asks. They must have the
 * scales that they were read with. */
mc_status mc_space_add_scales(mc_space *space, mc_kernel *kernel, mc_scales choice,
                              mc_context *context);

#endif
