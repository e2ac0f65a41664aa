/* The subsequence kernels by trying every choice of positions, for strings of a few bytes. */
#ifndef MERCER_REFERENCE_SUBSEQUENCE_H
#define MERCER_REFERENCE_SUBSEQUENCE_H

#include <stddef.h>

/* A length of 0 stands for every length, the empty subsequence included. */
double reference_subsequence_kernel(const char *s, const char *t, size_t length, double decay);

#endif
