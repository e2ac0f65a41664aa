#include "method/near/maxscore.h"

enum { GROUP = 64 };

/* Few groups have a candidate, and the compiler finds that out with vector instructions. */
size_t MC_SIMD(mc_scan_sums)(mc_bound bound, const float *sums, mc_index run, uint32_t *candidates)
{
    size_t found = 0;
    for (size_t first = run.first, end = run.first + run.count; first < end; first += GROUP) {
        uint32_t any = end - first < GROUP;
        if (!any)
            for (size_t j = 0; j < GROUP; j++)
                any |= mc_may_pass(&bound, sums[first + j], first + j);
        for (size_t j = first; any && j < mc_min(first + GROUP, end); j++) {
            candidates[found] = (uint32_t)j;
            found += mc_may_pass(&bound, sums[j], j);
        }
    }
    return found;
}
