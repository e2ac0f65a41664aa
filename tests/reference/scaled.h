/* The auto kernel and kernels with scales, straight from their definitions. */
#ifndef MERCER_REFERENCE_SCALED_H
#define MERCER_REFERENCE_SCALED_H

#include "reference/vector.h"

/* Some rows, and the training rows that they are compared with. The first so many columns hold the
 * levels of categories, as numbers. In the others NaN is a gap. */
typedef struct {
    const gsl_matrix *rows, *training;
    size_t categories;
} reference_tables;

/* The scales are laid out as in items/vector/scaled/scales.h. The caller frees the results. */

/* With NULL it has the scales that it is read with. */
gsl_matrix *reference_auto_kernel(reference_tables tables, const gsl_matrix *scales);

/* For a kernel of reference/vector.h that is a function of the distance. It takes no gaps. */
gsl_matrix *reference_scaled_kernel(const char *name, const reference_parameters *given,
                                    reference_tables tables, const gsl_matrix *scales);

#endif
