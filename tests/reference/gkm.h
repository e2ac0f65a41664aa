/* The gapped k-mer kernel on strings of bytes, by comparing every pair of windows. */
#ifndef MERCER_REFERENCE_GKM_H
#define MERCER_REFERENCE_GKM_H

#include <stdbool.h>
#include <stddef.h>

/* With dna, a window that has N is skipped. */
typedef struct {
    size_t length, informative;
    bool dna, two_strands;
} reference_gkm;

double reference_gkm_value(reference_gkm kernel, const char *x, const char *z);

#endif
