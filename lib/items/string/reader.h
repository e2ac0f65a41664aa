/* Strings as text: splitting them into symbols, FASTA, FASTQ, and diagnostics. */
#ifndef MERCER_ITEMS_STRING_READER_H
#define MERCER_ITEMS_STRING_READER_H

#include "items/common/input.h"
#include "items/string/strings.h"

/* Splits text into bytes, characters or words, and appends it to a leaf. It owns nothing. */
typedef struct {
    mc_string_set *set;
    const mc_string_set *training; /* the set itself, unless that holds new items */
    bool fasta;                    /* white space is dropped */
    bool alphabet_closed;          /* a new symbol is an error */
    mc_location first_foreign;     /* in DNA, of a symbol that is no nucleotide code; else line 0 */
    mc_abridged foreign;           /* that symbol */
    size_t size, capacity, starts_capacity;
    uint32_t of_byte[UINT8_MAX + 1]; /* the symbol of each single byte that has been seen */
} mc_splitter;

/* It allocates for the expected number of symbols at once. */
mc_status mc_splitter_begin(mc_splitter *splitter, mc_kernel *kernel, bool fasta, size_t expected,
                            mc_context *context);

/* Numbers the symbols of the text, before any item, and allows no others. */
mc_status mc_split_alphabet(mc_splitter *splitter, const char *alphabet, mc_context *context);

/* Adds the symbols of some text to the current item. */
mc_status mc_split(mc_splitter *splitter, mc_passage passage, mc_context *context);

/* How many symbols the current item has so far. */
size_t mc_splitter_item_length(const mc_splitter *splitter);

mc_status mc_splitter_end_item(mc_splitter *splitter, mc_context *context);

/* Empties the current item. A symbol that only it had keeps its number, which changes no value. */
void mc_splitter_drop_item(mc_splitter *splitter);

/* A reader of FASTA records: a heading that begins with '>', and the lines of a sequence. It
 * borrows its input, and the rest begins as zeros. */
typedef struct {
    mc_item_input *input;
    bool discarding; /* the rest of a record that is left out, or could not be read */
    bool comment_noted, hash_noted, label_noted;
    bool has_long_heading;     /* of several words */
    mc_location short_heading; /* the first of one word; its line is 0 if there is none */
} mc_fasta;

/* For labels that are last words: notes a heading of one word among others that have several. */
void mc_fasta_watch_labels(mc_fasta *fasta, mc_passage heading, const mc_context *context);

/* Reads the heading of the next record of a batch that has count of them. Its text.data is NULL at
 * the end of the batch. A record that is incomplete at a pause is left for the next batch. */
mc_status mc_fasta_next(mc_fasta *fasta, size_t count, mc_passage *heading, mc_context *context);

/* The first word after the '>', or the '@' of a FASTQ title. */
mc_span mc_fasta_id(mc_span heading);

/* The last word, which is the id if there is no other. */
mc_span mc_fasta_last_word(mc_span heading);

/* Gives the record's sequence to the splitter. */
mc_status mc_fasta_sequence(mc_fasta *fasta, mc_splitter *splitter, mc_context *context);

/* A reader of FASTQ records: a title that begins with '@', the lines of a sequence, one that begins
 * with '+', and a quality for each base. It borrows its input, and the rest begins as zeros. */
typedef struct {
    mc_item_input *input;
    size_t base_lines; /* of the current record */
    size_t lines_left; /* of that record, in all */
    bool lost;         /* a fault has hidden where the next record begins */
} mc_fastq;

/* These two are as for FASTA, but the first checks the whole record. */
mc_status mc_fastq_next(mc_fastq *fastq, size_t count, mc_passage *title, mc_context *context);
mc_status mc_fastq_sequence(mc_fastq *fastq, mc_splitter *splitter, mc_context *context);

/* The state of the notes on strings that can be read, but may not mean what their writer meant.
 * Begin with zeros, and clear oov.folded at the end. */
typedef struct {
    bool tab_noted, space_noted, quotes_noted, invisible_noted, empty_noted, foreign_noted;
    bool window_noted, last_empty;

    /* Out-of-vocabulary symbols: those of new items that training lacks. */
    struct mc_oov_counts {
        size_t items, symbols; /* in all the batches so far */
        size_t unknown;        /* the symbols that training lacks */
        size_t recased;        /* those of them that it has in another letter case */
        mc_interner folded;    /* training's symbols with their case folded, once they are needed */
        bool noted;
    } oov;

    struct mc_residue_traits {
        enum { MC_UNEXAMINED, MC_NO_SEQUENCES, MC_NUCLEOTIDES, MC_PROTEINS } content;
        unsigned spellings; /* letter cases, and T or U, in training and the items so far */
        unsigned runs;      /* the fillers that an earlier item, or a training item, has a run of */
        bool case_noted, run_noted;
    } residues;
} mc_string_diagnostics;

/* Notes tabs, quotes, outer spaces and invisible characters, once each. Give it every result of
 * mc_item_input_next, the end included. */
void mc_diagnose_string(mc_string_diagnostics *seen, const mc_string_set *training,
                        const mc_item_input *input, mc_passage item, mc_context *context);

/* For gkm and for DNA, notes the first string that has no window, and so no features. */
void mc_note_windowless(bool *noted, const mc_kernel *kernel, const mc_item_input *input,
                        const mc_context *context);

/* Counts a batch of new items, and notes once if most of their symbols are out of vocabulary.
 * Before the last batch, it waits until it has seen enough items. */
mc_status mc_note_oov(struct mc_oov_counts *seen, const mc_kernel *kernel, bool last,
                      mc_context *context);

/* For DNA and proteins, notes where a kernel tells apart what a biologist takes for the same
 * residue, or matches gaps and unknown residues. It takes a training leaf, or each batch in turn.
 */
mc_status mc_note_residues(struct mc_residue_traits *seen, const mc_kernel *kernel,
                           const mc_item_input *input, mc_context *context);

#endif
