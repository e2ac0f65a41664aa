#include "reference/spectrum.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_feature(reference_kmers *vector, const char *name, double value)
{
    size_t low = 0;
    for (size_t high = vector->count; low < high;) {
        const size_t middle = (low + high) / 2;
        const int order = strcmp(vector->features[middle].name, name);
        if (order == 0) {
            vector->features[middle].value += value;
            return;
        }
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    struct reference_kmer *features =
        reallocarray(vector->features, vector->count + 1, sizeof *features);
    if (features == NULL)
        abort();
    memmove(features + low + 1, features + low, (vector->count++ - low) * sizeof *features);
    features[low] = (struct reference_kmer){strdup(name), value};
    vector->features = features;
}

/* Goes through every way to finish the name that stays close enough to the substring. */
static void spell(reference_kmers *vector, const reference_spectrum *kernel, const char *substring,
                  char *name, size_t place, size_t length, size_t mismatches)
{
    if (place == length) {
        add_feature(vector, name, pow(kernel->lambda, (double)length));
        return;
    }
    const char own[] = {substring[place], 0};
    for (const char *letter = kernel->alphabet != NULL ? kernel->alphabet : own; *letter;
         letter++) {
        const size_t total = mismatches + (*letter != substring[place]);
        name[place] = *letter;
        if (total <= kernel->mismatches)
            spell(vector, kernel, substring, name, place + 1, length, total);
    }
}

void reference_kmers_add(reference_kmers *vector, const reference_spectrum *kernel,
                         const char *string)
{
    const size_t size = strlen(string);
    char *name = calloc(size + 1, 1);
    ck_assert_ptr_nonnull(name);
    for (size_t length = kernel->shortest; length <= kernel->longest && length <= size; length++)
        for (size_t start = 0; start + length <= size; start++)
            spell(vector, kernel, string + start, name, 0, length, 0);
    free(name);
}

double reference_kmers_product(const reference_kmers *x, const reference_kmers *z)
{
    double sum = 0;
    for (size_t i = 0, j = 0; i < x->count && j < z->count;) {
        const int order = strcmp(x->features[i].name, z->features[j].name);
        if (order == 0)
            sum += x->features[i].value * z->features[j].value;
        i += order <= 0;
        j += order >= 0;
    }
    return sum;
}

void reference_kmers_clear(reference_kmers *vector)
{
    for (size_t i = 0; i < vector->count; i++)
        free(vector->features[i].name);
    free(vector->features);
}
