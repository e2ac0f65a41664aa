/* libFuzzer's way in. FUZZ_TARGET names the parser, and an input's size picks its options. */
#include "fuzz/targets.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name != NULL && fuzz_target_at(i) != NULL; i++)
        if (strcmp(fuzz_target_at(i)->name, name) == 0) {
            fuzz_run(fuzz_target_at(i), (mc_span){(const char *)bytes, size}, size);
            return 0;
        }
    abort();
}
