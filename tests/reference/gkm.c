#include "reference/gkm.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static uint64_t choose(size_t n, size_t k)
{
    uint64_t ways = n >= k;
    for (size_t i = 0; ways > 0 && i < k; i++)
        ways = ways * (n - i) / (i + 1);
    return ways;
}

static bool is_skipped(reference_gkm kernel, const char *window)
{
    return kernel.dna && memchr(window, 'N', kernel.length) != NULL;
}

static uint64_t compare_strands(reference_gkm kernel, const char *x, const char *z)
{
    const size_t x_size = strlen(x), z_size = strlen(z);
    uint64_t sum = 0;
    for (size_t i = 0; i + kernel.length <= x_size; i++)
        for (size_t j = 0; j + kernel.length <= z_size; j++) {
            size_t matches = 0;
            for (size_t k = 0; k < kernel.length; k++)
                matches += x[i + k] == z[j + k];
            const uint64_t shared = choose(matches, kernel.informative);
            if (shared > 0 && !is_skipped(kernel, x + i) && !is_skipped(kernel, z + j))
                sum += shared;
        }
    return sum;
}

static char *reverse_complement(const char *strand)
{
    static const char codes[] = "ACGTN";
    const size_t size = strlen(strand);
    char *other = calloc(size + 1, 1);
    if (other == NULL)
        abort();
    for (size_t i = 0; i < size; i++)
        other[size - 1 - i] = "TGCAN"[strchr(codes, strand[i]) - codes];
    return other;
}

double reference_gkm_value(reference_gkm kernel, const char *x, const char *z)
{
    uint64_t sum = compare_strands(kernel, x, z);
    if (kernel.two_strands) {
        char *other_x = reverse_complement(x), *other_z = reverse_complement(z);
        sum += compare_strands(kernel, x, other_z) + compare_strands(kernel, other_x, z) +
               compare_strands(kernel, other_x, other_z);
        free(other_x);
        free(other_z);
    }
    return (double)sum;
}
