/* Writing bytes to a sink. */
#ifndef MERCER_IO_SINK_H
#define MERCER_IO_SINK_H

#include "base/memory.h"
#include "mercer/io.h"

/* Small writes are buffered until the next large one, flush or commit. */
mc_status mc_sink_write(mc_sink *sink, const void *bytes, size_t size, mc_context *context);
mc_status mc_sink_print(mc_sink *sink, mc_context *context, const char *format, ...)
    MC_PRINTF(3, 4);
mc_status mc_sink_flush(mc_sink *sink, mc_context *context);

/* Writes the first bytes of fresh pages, and clears the mapping. A pipe gets the pages themselves,
 * with no copy. That is safe because, once unmapped, they cannot change under a slow reader. */
mc_status mc_sink_vmsplice(mc_sink *sink, mc_mapping *pages, size_t size, mc_context *context);

bool mc_sink_is_pipe(const mc_sink *sink);
bool mc_sink_is_terminal(const mc_sink *sink);

/* For a terminal that only stands between this process and the true output. */
void mc_sink_deny_terminal(mc_sink *sink);

/* Removes what an uncommitted sink has on disk. It is safe in a signal handler. */
void mc_sink_abandon(const mc_sink *sink);

#endif
