#include "kernel/core/copies.h"

#include <stdlib.h>

void mc_copies_clear(mc_copies *copies)
{
    while (copies->count > 0)
        mc_kernel_release(copies->at[--copies->count].copy);
    free(copies->at);
    *copies = (mc_copies){0};
}

mc_kernel *mc_copy_of(const mc_copies *copies, const mc_kernel *original)
{
    for (size_t i = 0; i < copies->count; i++)
        if (copies->at[i].original == original)
            return copies->at[i].copy;
    return NULL;
}

mc_kernel *mc_keep_copy(mc_copies *copies, const mc_kernel *original, mc_kernel *copy,
                        mc_context *context)
{
    if (copy == NULL || mc_reserve(&copies->at, &copies->capacity, copies->count + 1,
                                   sizeof *copies->at, context) != MC_OK) {
        mc_kernel_release(copy);
        return NULL;
    }
    copies->at[copies->count++] = (mc_copied_node){original, copy};
    return copy;
}
