/* The inner loops of a product with a symmetric matrix. */
#ifndef MERCER_GRAM_PRODUCT_SIMD_H
#define MERCER_GRAM_PRODUCT_SIMD_H

#include "base/simd.h"

#include <gsl/gsl_matrix.h>

typedef void (*mc_mirrored_product)(const gsl_matrix *tile, size_t row, size_t column,
                                    const double *vectors, double *products);

/* Adds to product what a tile below the diagonal, and its mirror image above, give with the
 * vector. The tile begins at the given row and column, and is read once. */
MC_SIMD_DECLARE(void, mc_add_mirrored_product,
                (const gsl_matrix *tile, size_t row, size_t column, const double *vector,
                 double *product));
#define mc_add_mirrored_product MC_SIMD_PICK(mc_add_mirrored_product)

/* The same for a panel: MC_PANEL vectors that are interleaved, so that their entries for one item
 * lie side by side. The products are a panel too. */
enum { MC_PANEL = MC_MOST_LANES };
MC_SIMD_DECLARE(void, mc_add_mirrored_panel,
                (const gsl_matrix *tile, size_t row, size_t column, const double *panel,
                 double *products));
#define mc_add_mirrored_panel MC_SIMD_PICK(mc_add_mirrored_panel)

#endif
