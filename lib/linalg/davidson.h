/* Block Lanczos in Davidson's form: an orthonormal basis grows by the residuals of its outermost
 * Ritz vectors, and is cut back to those vectors when it is full. Its first row is the vector of
 * ones, so the others sum to 0, and they give the Ritz values of the centred matrix too. */
#ifndef MERCER_LINALG_DAVIDSON_H
#define MERCER_LINALG_DAVIDSON_H

#include "base/random.h"
#include "linalg/operator.h"

enum { MC_DAVIDSON_BLOCK = 8, MC_DAVIDSON_KEPT = 3 * MC_DAVIDSON_BLOCK };
enum { MC_DAVIDSON_MOST = 30 * MC_DAVIDSON_BLOCK + 1 };

/* The first Ritz pairs of a block; the rest work inwards from the same ends. The centred end is the
 * least on the vectors that sum to 0. */
typedef enum { MC_LEAST_END, MC_CENTERED_END, MC_GREATEST_END, MC_END_COUNT } mc_end;

/* All numbers are of A over its norm. It borrows the matrix, and owns the rest. */
typedef struct {
    const mc_operator *matrix;
    gsl_rng *random;
    size_t count, passes;
    gsl_matrix *basis, *images; /* Q and QA, in their first count rows */
    gsl_matrix *projected;      /* the lower triangle of QAQ' */
    gsl_matrix *ritz; /* coefficients in the basis: of the ones, then of the kept Ritz vectors */
    gsl_matrix *work; /* a block of residuals, then room for as many whole vectors */
    double values[MC_DAVIDSON_MOST];                               /* of projected, largest first */
    double chosen[MC_DAVIDSON_KEPT], residuals[MC_DAVIDSON_BLOCK]; /* of the Ritz vectors */
} mc_davidson;

void mc_davidson_clear(mc_davidson *self);

/* The bytes of a search, if each product makes so many copies of its vectors. */
double mc_davidson_bytes(size_t size, size_t basis, size_t copies);

/* How many vectors to keep, given so many bytes; the fewest that work, if even they do not fit. */
size_t mc_davidson_basis(size_t size, size_t copies, double bytes);

/* The basis comes from mc_davidson_basis, and must be less than the size. Clear the search whether
 * or not this succeeds. */
mc_status mc_davidson_init(mc_davidson *self, const mc_operator *matrix, size_t basis,
                           mc_context *context);

/* Makes one pass over the matrix, and renews the Ritz pairs and their residuals. */
mc_status mc_davidson_step(mc_davidson *self, mc_context *context);

/* The unit Ritz vector at an end, until the next step. */
static inline double *mc_davidson_vector(const mc_davidson *self, mc_end end)
{
    return mc_row(self->work, MC_DAVIDSON_BLOCK + (size_t)end);
}

#endif
