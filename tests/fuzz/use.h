/* What the targets share: picking options, and using a kernel that a parser has accepted. */
#ifndef MERCER_TESTS_FUZZ_USE_H
#define MERCER_TESTS_FUZZ_USE_H

#include "fuzz/targets.h"
#include "kernel/core/kernel.h"
#include "mercer.h"

#include <assert.h>

/* The rows and columns of a kernel that are computed. */
enum { CORNER = 5 };

/* Takes one of count ways out of a choice, and leaves the rest of it for further questions. */
unsigned pick(size_t *choice, size_t count);
#define PICK(choice, array) (array)[pick(&(choice), MC_COUNT(array))]

mc_source *open_input(mc_span input, mc_context *context);

/* Releases the kernel. If it has values they are finite, and the same once saved and loaded. */
bool use_kernel(mc_kernel *made, mc_context *context);

/* The same, and then the input's second half as new items, and a small input's feature map. */
bool use_items(mc_kernel *made, mc_span input, mc_context *context);

#endif
