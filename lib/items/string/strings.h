/* The leaf for strings. */
#ifndef MERCER_ITEMS_STRING_STRINGS_H
#define MERCER_ITEMS_STRING_STRINGS_H

#include "items/common/kind.h"
#include "items/common/storage.h"
#include "mercer/string.h"

/* Strings as sequences of symbols, which are numbers from 0. An item has one strand, or for DNA
 * two: itself and its reverse complement. They are equally long. Its feature vector is the sum of
 * its strands'. */
typedef struct {
    size_t count;
    size_t strands;
    size_t *starts; /* of strand s of item i, at [i * strands + s], and then the end of the last */
    uint32_t *symbols;
    size_t symbol_count; /* every symbol is below it */
    bool is_dna;         /* the symbols are those of MC_DNA_SYMBOLS */
} mc_strings;

/* The bases, each as far from one end as its complement is from the other, and then what stands for
 * any other symbol. No window with that counts. */
#define MC_DNA_SYMBOLS "ACGTN"
enum { MC_BASE_COUNT = 4, MC_NO_BASE = MC_BASE_COUNT };

/* A window counts only if all its symbols are below this. */
static inline size_t mc_counted_symbols(const mc_strings *strings)
{
    return strings->is_dna ? MC_BASE_COUNT : strings->symbol_count;
}

typedef struct {
    const uint32_t *symbols;
    size_t length;
} mc_sequence;

static inline mc_sequence mc_strand_of(const mc_strings *strings, size_t item, size_t strand)
{
    const size_t *start = strings->starts + item * strings->strands + strand;
    return (mc_sequence){strings->symbols + start[0], start[1] - start[0]};
}

/* The length of the longest beginning of a sequence in which every window counts. */
static inline size_t mc_counted_prefix(const mc_strings *strings, mc_sequence sequence)
{
    size_t length = strings->is_dna ? 0 : sequence.length;
    while (length < sequence.length && sequence.symbols[length] != MC_NO_BASE)
        length++;
    return length;
}

static inline bool mc_window_counts(const mc_strings *strings, mc_sequence window)
{
    return mc_counted_prefix(strings, window) == window.length;
}

/* Takes from the front of a sequence its counted prefix, which may be empty, and the symbol after
 * that. It is false if nothing is left. */
static inline bool mc_next_run(const mc_strings *strings, mc_sequence *rest, mc_sequence *run)
{
    *run = (mc_sequence){rest->symbols, mc_counted_prefix(strings, *rest)};
    const size_t taken = mc_min(run->length + 1, rest->length);
    *rest = (mc_sequence){rest->symbols + taken, rest->length - taken};
    return taken > 0;
}

/* The data of an item set. One of new items has the first two members only. It numbers symbols as
 * the training set does, and those that training lacks after them. Training's symbols are the
 * alphabet. */
typedef struct {
    mc_strings strings;
    mc_interner symbols; /* the text of each; for new items, of those that training lacks */

    mc_unit unit;
    mc_record_kind records;
    bool fold_case, reverse_complement, header;
    size_t field;
    const char *alphabet; /* the option's text, borrowed until the training strings are read */
} mc_string_set;

/* The text of any symbol, given an item set and its training set. */
static inline mc_span mc_symbol_text(const mc_string_set *set, const mc_string_set *training,
                                     uint32_t symbol)
{
    return mc_vocabulary_text(&training->symbols, &set->symbols, symbol);
}

static inline const mc_strings *mc_strings_of(const mc_kernel *kernel)
{
    return &((const mc_string_set *)mc_row_items(kernel))->strings;
}

/* The traits of a kind. */
enum {
    MC_TAKES_ALPHABET = 1,
    MC_EQUAL_LENGTHS = 2, /* the reader and the loader refuse strings of any other length */
    MC_NO_WINDOWS = 4,    /* so there are none to skip, as DNA needs */
    MC_HAS_GAPS = 8       /* its features may hold MC_GAP */
};

extern const mc_kernel_type mc_string_type;
extern const mc_formula *const mc_string_formulas[];

extern const mc_kind mc_spectrum, mc_blended, mc_mismatch, mc_gkm;
extern const mc_kind mc_all_subsequences, mc_subsequences, mc_gapped;
extern const mc_kind mc_weighted_degree;

/* Fails if the two parameters of a gkm leaf do not go together, or are past its limits. */
mc_status mc_check_gkm_shape(const double *parameters, mc_context *context);

extern const mc_item_reader mc_string_reader;

/* Names for items and features. A backslash is doubled in them, and a control character or a byte
 * that is no character becomes \xHH, so different text has different names. */

/* The beginning of some text, and an ellipsis if there is more. */
enum { MC_ABRIDGED_CHARACTERS = 16 };
typedef struct {
    char text[8 * (MC_ABRIDGED_CHARACTERS + 1)];
} mc_abridged;
mc_abridged mc_abridge(mc_span text, mc_unit unit);

/* The whole of some text, as one more name. */
mc_status mc_names_add_escaped(mc_names *names, mc_span text, mc_context *context);

/* In a feature, a place that any symbol may fill. It is written as a dot, and a real dot as \x2e.
 */
#define MC_GAP UINT32_MAX

/* As mc_feature_find and mc_feature_add, for the feature whose name is a prefix and then the text
 * of some of the leaf's symbols. */
mc_status mc_string_feature_find(const mc_kernel *kernel, mc_feature_list *list, const char *prefix,
                                 mc_sequence feature, uint32_t *number, mc_context *context);
mc_status mc_string_feature_add(const mc_kernel *kernel, mc_feature_list *list, size_t item,
                                const char *prefix, mc_sequence feature, double weight,
                                mc_context *context);

#endif
