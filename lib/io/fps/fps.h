/* The lines of chemfp's FPS format. A header line begins with #. Any other is a fingerprint in
 * hexadecimal, its id and perhaps more fields, between tabs. */
#ifndef MERCER_IO_FPS_H
#define MERCER_IO_FPS_H

#include "io/text/lines.h"

#include <stdint.h>

/* True if the line is one that only the header of such a file begins with. */
bool mc_is_fps_banner(mc_span line);

/* What a header line states. All zeros is nothing. */
typedef struct {
    size_t bits;
    mc_span type; /* the name and the parameters of what made the fingerprints */
} mc_fps_header;

/* Fails if the number of bits is no whole number from 1 to most_bits. */
mc_status mc_fps_read_header(mc_passage line, size_t most_bits, mc_fps_header *header,
                             mc_context *context);

/* Fails unless the text is as many hexadecimal digits as so many bits take. */
mc_status mc_fps_check(mc_passage hex, size_t bits, mc_context *context);

/* Turns text that has passed that check into words, in which bit k is bit k % 64 of word k / 64. It
 * fails if a bit beyond the last is set. */
mc_status mc_fps_decode(mc_passage hex, size_t bits, uint64_t *words, mc_context *context);

#endif
