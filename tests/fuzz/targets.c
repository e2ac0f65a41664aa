#include "fuzz/targets.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

const fuzz_target *fuzz_target_at(size_t index)
{
    static const fuzz_target *const lists[] = {fuzz_tables, fuzz_kernels, fuzz_strings, fuzz_trees,
                                               fuzz_graphs};
    for (size_t i = 0; i < MC_COUNT(lists); i++)
        for (const fuzz_target *target = lists[i]; target->name != NULL; target++)
            if (index-- == 0)
                return target;
    return NULL;
}

bool fuzz_run(const fuzz_target *target, mc_span input, size_t choice)
{
    static mc_context fresh;
    if (fresh.threads == 0) {
        mc_context_init(&fresh);
        mc_context_set_threads(&fresh, 1);
        fresh.memory = 16 << 20;
    }
    mc_context context = fresh;
    const bool accepted = target->run(input, choice, &context);
    assert(accepted || (context.status != MC_OK && context.message[0] != '\0'));
    assert(strchr(context.message, '\n') == NULL);
    return accepted;
}
