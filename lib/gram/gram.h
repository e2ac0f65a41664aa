/* The one holder of a training kernel's entries. Whoever reads them more than once opens an mc_gram
 * and says how it will read. The mc_gram decides what to cache within the memory budget, knows the
 * precision of the entries, centres them, and multiplies blocks of vectors by them.
 *
 * A stored matrix is always used in place. If other ranks share the kernel, each holds its own
 * bands of an operator, and takes part in every product; see shared/sharing.h. */
#ifndef MERCER_GRAM_GRAM_H
#define MERCER_GRAM_GRAM_H

#include "gram/centering.h"
#include "gram/first_touch.h"
#include "kernel/stored/rounding.h"
#include "linalg/operator.h"
#include "linalg/rows.h"

typedef enum {
    MC_READ_PRODUCTS, /* many passes over one triangle; see mc_gram_new */
    MC_READ_ROWS,     /* single rows, through gram/row_cache.h */
    MC_READ_FOLDS,    /* most entries once for each fold of a cross-validation */
    MC_READ_ONCE,     /* every entry once, in order */
    MC_READ_FEW       /* a small part of the entries, which is not worth caching */
} mc_access;

typedef struct {
    mc_kernel *kernel; /* K, prepared: the kernel given, or a stored copy of it */
    bool is_copy;
    size_t size;
    mc_reservation reserved; /* the bytes of that copy, or of the blocks */

    size_t rank, ranks;         /* its own bands are those whose index modulo ranks is rank */
    struct mc_sharing *sharing; /* on the first rank, if the others have the rest; else NULL */

    double *cache; /* the blocks, or the first cached_bands of its own bands */
    size_t cached_bands;
    size_t filled_bands; /* the rest are computed in each pass; see mc_gram_for_passes */
    gsl_matrix *blocks;  /* see mc_gram_cache_blocks; else NULL */

    /* The rest is set by mc_gram_new alone. The operator is K or, if it is centred, H K H. */
    bool centered;
    double *means;          /* of K's rows, and then as many numbers of scratch */
    mc_centering centering; /* what turns an entry of K into the operator's */
    double largest;         /* K's largest absolute entry */
    double trace;           /* of the operator */
    mc_rounding rounding;   /* of K */
    size_t passes, expected_passes;
    mc_touched touched; /* of the cache */

    /* A caller may set this: products then take the diagonal as 0. Subtracting it afterwards would
     * lose the other entries, where they are far smaller. */
    bool skips_diagonal;
} mc_gram;

#define MC_AUTO_GRAM MC_CLEANUP(mc_free_gram_variable)
void mc_free_gram_variable(mc_gram **variable);

/* Keeps a reference to the kernel, and computes all its entries now if that pays for this kind of
 * access. Their bytes stay out of the context's budget until the result is freed, so the context
 * must outlast it. Freeing NULL does nothing. */
mc_gram *mc_gram_open(mc_kernel *kernel, mc_access access, mc_context *context);
void mc_gram_free(mc_gram *gram);

/* The same in place of an earlier mc_gram of the same size, which it frees even on failure, and
 * which may be NULL. It reuses that one's matrix, so nothing may still refer to its kernel. */
mc_gram *mc_gram_reopen(mc_gram *earlier, mc_kernel *kernel, mc_access access, mc_context *context);

/* Whether those two would compute all the entries of a prepared kernel. */
bool mc_gram_would_cache(const mc_kernel *kernel, mc_access access, const mc_context *context);

/* The most bytes of entries that are kept for this kind of access. */
double mc_gram_allowance(mc_access access, const mc_context *context);

/* For MC_READ_ROWS on pairs of groups, such as classes: caches the block of each group with itself,
 * if that pays. Group g is members[starts[g]] up to members[starts[g + 1]]. */
mc_status mc_gram_cache_blocks(mc_gram *gram, const size_t *members, const size_t *starts,
                               size_t groups, mc_context *context);

/* True if an entry takes so long that halving their number by symmetry is worth memory. */
bool mc_is_costly(const mc_kernel *kernel);

/* How many passes over a kernel take no longer than the fresh memory for its entries. */
size_t mc_uncached_passes(const mc_kernel *kernel);

/* Opens a kernel as a symmetric operator, with one pass over it. It caches as much of the lower
 * triangle as leaves spare_bytes to the caller, and computes the rest anew for each product. That
 * cache can be given back, so it is not taken out of the context's budget. */
mc_gram *mc_gram_new(mc_kernel *kernel, bool centered, double spare_bytes, mc_context *context);

/* The same, for a caller that expects so many more passes, through mc_gram_operator. The cache is
 * filled only as far as fresh memory costs less than computing the entries for each of them, and
 * further if they turn out to be more. */
mc_gram *mc_gram_for_passes(mc_kernel *kernel, bool centered, double spare_bytes, size_t passes,
                            mc_context *context);

/* The bytes that the cached triangle and the caller's spare ones share: the memory budget, less a
 * margin of at least a tenth for the rest of the process. */
double mc_gram_budget(const mc_context *context);

/* Shrinks the cached triangle until spare_bytes of the budget are free beside it. */
void mc_gram_spare(mc_gram *gram, double spare_bytes, const mc_context *context);

/* Multiplies each row of vectors, in one pass on all threads. The products may be the vectors. */
mc_status mc_gram_multiply(const mc_gram *gram, const gsl_matrix *vectors, gsl_matrix *products,
                           mc_context *context);

/* As mc_kernel_times, in one pass that keeps no entry, with any ranks that share the kernel. */
gsl_matrix *mc_gram_times(mc_kernel *kernel, mc_index columns, const gsl_matrix *weights,
                          mc_context *context);

/* How many processes would divide each pass over a kernel among them. */
size_t mc_gram_processes(mc_kernel *kernel);

/* How many copies of its vectors a product may make. */
size_t mc_gram_copies(const mc_context *context);

/* Rough nanoseconds that a product spends on the kernel, for each entry of the triangle, once the
 * cache is full. */
double mc_gram_recomputing_cost(const mc_gram *gram);

/* The product as the eigensolvers take it, which borrows the mc_gram. */
mc_operator mc_gram_operator(mc_gram *gram);

/* Writes the operator into the lower triangle of a matrix, and scratch into the rest. */
mc_status mc_gram_triangle(const mc_gram *gram, gsl_matrix *matrix, mc_context *context);

#endif
