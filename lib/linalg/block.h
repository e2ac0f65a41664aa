/* Block Lanczos, for a symmetric matrix A whose products cost a pass over it however few vectors
 * they multiply. */
#ifndef MERCER_LINALG_BLOCK_H
#define MERCER_LINALG_BLOCK_H

#include "base/random.h"
#include "linalg/operator.h"

/* The state of an iteration, on A divided by its norm. It borrows A and owns the rest. Vectors are
 * rows, and each matrix's sizes count only what is in use. */
typedef struct {
    const mc_operator *matrix;
    size_t capacity; /* may be lowered at the start, and raised again up to its first value */
    size_t passes;
    size_t coupled;        /* the next product is orthogonal to the rows of Q before this one */
    bool locked;           /* see mc_block_lock */
    gsl_matrix *block;     /* the next vectors to join the basis; zeros stand for random ones */
    gsl_matrix *basis;     /* Q, orthonormal, of at most capacity rows */
    gsl_matrix *images;    /* QA, or NULL if it is not stored */
    gsl_matrix *projected; /* the lower triangle of QAQ' */
    double *values;        /* its eigenvalues, the Ritz values, largest first */
    gsl_matrix *ritz;      /* its eigenvectors: the coefficients in Q of the Ritz vectors */
    gsl_matrix *overlaps, *scratch;
    gsl_rng *generator;
} mc_block_lanczos;

/* Starts with an empty basis and a block of zeros. The capacity and the width must add up to less
 * than the size of A. Clear the state whether or not this succeeds. */
mc_status mc_block_init(mc_block_lanczos *self, const mc_operator *matrix, size_t width,
                        size_t capacity, bool with_images, mc_context *context);
void mc_block_clear(mc_block_lanczos *self);

/* The bytes that it allocates without images. */
double mc_block_bytes(size_t size, size_t width, size_t capacity);

/* Whether the basis must be restarted before the block can join it. */
bool mc_block_is_full(const mc_block_lanczos *self);

/* Adds the block to the basis and multiplies it. The next block is the part of that product outside
 * the basis. A full basis is first restarted with the span of the vectors whose coefficients are
 * the rows of keep, which this may overwrite. Without images, they must be the first rows of ritz,
 * which must be up to date. */
mc_status mc_block_extend(mc_block_lanczos *self, gsl_matrix keep, mc_context *context);

/* Renews the Ritz pairs. */
mc_status mc_block_solve(mc_block_lanczos *self, mc_context *context);

/* Does both. */
mc_status mc_block_step(mc_block_lanczos *self, gsl_matrix keep, mc_context *context);

/* The length of a Ritz pair's residual, in an iteration without images. */
double mc_block_residual(const mc_block_lanczos *self, size_t pair);

/* Restarts such an iteration from a random block. It keeps the first Ritz vectors, which must have
 * converged, since their residuals count as 0 from then on. */
void mc_block_lock(mc_block_lanczos *self, size_t count);

/* Makes the next block the residuals of some vectors, from their coefficients and the images. This
 * is Davidson's form of the method, in which a restart may keep more than Ritz vectors. */
void mc_block_use_residuals(mc_block_lanczos *self, const gsl_matrix *coefficients);

#endif
