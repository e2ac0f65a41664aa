/* Kernels on strings. kstring(1) defines them. */
#ifndef MERCER_STRING_H
#define MERCER_STRING_H

#include "mercer/kernel.h"

MC_BEGIN_PUBLIC

/* What a string is a sequence of. */
typedef enum { MC_CHARACTERS, MC_BYTES, MC_WORDS } mc_unit;

/* All zeros is the 3-spectrum kernel on the characters of each line. */
typedef struct {
    mc_choice kernel;
    const char *alphabet; /* of the mismatch kernel; NULL for the symbols of the strings */
    mc_unit unit;
    bool fold_case;
    bool reverse_complement;

    /* Where the strings are. */
    bool fasta;
    size_t field; /* tab-separated, from 1; 0 for the whole line */
    bool header;  /* the first line is skipped */
} mc_string_options;

/* A training kernel on the strings of a source. It keeps nothing of its arguments. */
mc_kernel *mc_string_read(mc_source *strings, const mc_string_options *options,
                          mc_context *context);

typedef enum { MC_LINES_OR_FASTA, MC_FASTQ } mc_string_syntax;

/* MC_DNA folds case, reads U as T, and skips every window with a symbol other than A, C, G or T. */
typedef enum { MC_ANY_SYMBOLS, MC_DNA } mc_string_content;

/* More about how strings are read. Apart from the size, all zeros adds nothing. */
typedef struct {
    size_t size; /* of this struct */
    mc_string_syntax syntax;
    mc_string_content content;
} mc_string_input;

/* The same with those options too, which may be NULL. */
mc_kernel *mc_string_read_as(mc_source *strings, const mc_string_options *options,
                             const mc_string_input *input, mc_context *context);

MC_END_PUBLIC

#endif
