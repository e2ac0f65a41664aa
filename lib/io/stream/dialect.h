/* What a user may say of a text input, where its lines could be read in two ways. */
#ifndef MERCER_IO_DIALECT_H
#define MERCER_IO_DIALECT_H

#include "mercer/io.h"

/* These are bits of a saved number, so their values never change. */
typedef enum {
    MC_NO_COMMENTS = 1, /* a line that begins with # is an item */
    MC_KEEP_EMPTY = 2,  /* an empty line, or a row without values, is an item */
    MC_KEEP_CR = 4,     /* a carriage return ends a line only before a line feed */
    MC_ALL_LINE_RULES = 7
} mc_line_rule;

/* All zeros is the usual reading. */
typedef struct {
    mc_header header; /* unless it is a guess, it overrules the reader's own options */
    unsigned line_rules;
} mc_dialect;

#endif
