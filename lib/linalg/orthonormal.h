/* An orthonormal basis, by Householder's QR factorisation. */
#ifndef MERCER_LINALG_ORTHONORMAL_H
#define MERCER_LINALG_ORTHONORMAL_H

#include "base/memory.h"

/* Replaces the rows, from 1 to as many as the columns, by orthonormal ones whose span holds theirs.
 */
mc_status mc_orthonormalize_rows(gsl_matrix *rows, mc_context *context);

#endif
