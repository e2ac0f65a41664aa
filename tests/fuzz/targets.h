/* Each parser, with a use of what it accepts. libFuzzer and the unit tests both call these. */
#ifndef MERCER_TESTS_FUZZ_TARGETS_H
#define MERCER_TESTS_FUZZ_TARGETS_H

#include "io/stream/source.h"

typedef struct {
    const char *name; /* also that of its folder in seeds */
    /* The choice, any number, picks the options. True if the input was accepted. It aborts if a
     * promise is broken: a refusal without a message, say, or a kernel that cannot be saved. */
    bool (*run)(mc_span input, size_t choice, mc_context *context);
} fuzz_target;

/* Each list ends with a target that has no name. */
extern const fuzz_target fuzz_tables[], fuzz_kernels[], fuzz_strings[], fuzz_trees[], fuzz_graphs[];

/* A target of all those lists together, or NULL past the last. */
const fuzz_target *fuzz_target_at(size_t index);

/* Runs a target on one thread with a small budget. */
bool fuzz_run(const fuzz_target *target, mc_span input, size_t choice);

#endif
