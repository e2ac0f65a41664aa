/* The spectrum, blended and mismatch kernels, by listing the features of strings of bytes. */
#ifndef MERCER_REFERENCE_SPECTRUM_H
#define MERCER_REFERENCE_SPECTRUM_H

#include <stddef.h>

/* A feature u has a length in the range, and the value lambda^|u| times the number of substrings
 * within the mismatches of it. It is spelt from the alphabet, unless that is NULL. */
typedef struct {
    size_t shortest, longest;
    double lambda;
    size_t mismatches;
    const char *alphabet;
} reference_spectrum;

/* Sorted by name, and each name once. All zeros is an empty one. */
typedef struct {
    size_t count;
    struct reference_kmer {
        char *name;
        double value;
    } * features;
} reference_kmers;

void reference_kmers_add(reference_kmers *vector, const reference_spectrum *kernel,
                         const char *string);
double reference_kmers_product(const reference_kmers *x, const reference_kmers *z);
void reference_kmers_clear(reference_kmers *vector);

#endif
