#include "linalg/sign.h"

#include <math.h>

double mc_canonical_sign(const gsl_vector *vector)
{
    double largest = 0;
    for (size_t i = 0; i < vector->size; i++)
        largest = fmax(largest, fabs(gsl_vector_get(vector, i)));
    for (size_t i = 0; i < vector->size; i++) {
        const double entry = gsl_vector_get(vector, i);
        if (fabs(entry) >= largest * (1 - MC_SIGN_TIE))
            return entry < 0 ? -1 : 1;
    }
    return 1;
}
