/* Explicit coordinates for a kernel's items, in which a linear method is that kernel's method; and
 * the way back, from a direction among them to weights on kernel values. */
#ifndef MERCER_METHOD_EMBEDDING_H
#define MERCER_METHOD_EMBEDDING_H

#include "kernel/kernel.h"

/* It owns what it points to. With d dimensions, at least 1: */
typedef struct {
    gsl_matrix *coordinates; /* n x d; the rows' dot products are the centred kernel */
    double noise;            /* a sum of their squares that rounding can explain */

    size_t *support;      /* d pivot items, then the anchor */
    gsl_matrix *triangle; /* d x d: the pivots' coordinates less the anchor's */
    double *anchor_gaps;  /* k(anchor, pivot) - k(anchor, anchor) */
    double *centre;       /* the mean's coordinates less the anchor's */
} mc_embedding;

#define MC_AUTO_EMBEDDING MC_CLEANUP(mc_embedding_clear)
void mc_embedding_clear(mc_embedding *embedding);

/* Sets an embedding of all zeros from a training kernel, which must be positive semi-definite once
 * centred. Clear it whether or not this succeeds. */
mc_status mc_embed(mc_kernel *kernel, mc_embedding *embedding, mc_context *context);

/* The trace of the centred kernel, or 0 if that is negative. It refuses at once a kernel that is
 * too large to embed. */
mc_status mc_embedding_trace(mc_kernel *kernel, double *trace, mc_context *context);

static inline mc_index mc_embedding_support(const mc_embedding *embedding)
{
    return mc_list(embedding->support, embedding->coordinates->size2 + 1);
}

/* The items' positions along each row of directions, a column for each. The caller frees them. */
gsl_matrix *mc_embedding_project(const mc_embedding *embedding, const gsl_matrix *directions,
                                 mc_context *context);

/* Sets weights, with a row for each item of the support, and offsets, so that any item's positions
 * along the directions are (its kernel values with the support) x weights + offsets. */
void mc_embedding_weights(const mc_embedding *embedding, const gsl_matrix *directions,
                          gsl_matrix *weights, double *offsets);

/* Notes that the results after the first found, of count, are null; noun names one of them. */
void mc_note_null(const mc_context *context, const char *noun, size_t found, size_t count);

#endif
