/* Notes on the spelling of DNA and protein sequences. */
#include "items/string/reader.h"

#include <string.h>

/* What a symbol may be. A filler stands for an unknown residue, or for none. */
enum {
    UPPER = 1,
    LOWER = 2,
    THYMINE = 4,
    URACIL = 8,
    FILLER_N = 16,
    FILLER_X = 32,
    GAP = 64,
    CASES = UPPER | LOWER,
    PYRIMIDINES = THYMINE | URACIL,
    FILLERS = FILLER_N | FILLER_X | GAP
};

/* The symbol's one byte, or NUL. */
static char letter_of(const mc_string_set *set, const mc_string_set *training, uint32_t symbol)
{
    const mc_span text = mc_symbol_text(set, training, symbol);
    return (char)(text.size == 1 ? text.data[0] : '\0');
}

static unsigned traits_of(char letter, bool nucleotides)
{
    if (mc_is_among(letter, "-."))
        return GAP;
    if (mc_is_among(letter, "Xx"))
        return FILLER_X;
    if (nucleotides && mc_is_among(letter, "Nn"))
        return FILLER_N;
    unsigned traits = letter >= 'A' && letter <= 'Z' ? UPPER : 0;
    traits |= letter >= 'a' && letter <= 'z' ? LOWER : 0;
    traits |= nucleotides && mc_is_among(letter, "Tt") ? THYMINE : 0;
    return traits | (nucleotides && mc_is_among(letter, "Uu") ? URACIL : 0);
}

/* Decides whether the strings are biological sequences. FASTA and FASTQ records are. Lines are if
 * they have only letters and gaps, and are either nearly all bases or longer than words. */
static void examine(struct mc_residue_traits *seen, const mc_string_set *training)
{
    enum { SAMPLE = 4096, LEAST_BASES = 6, LONGER_THAN_WORDS = 25 };
    const bool has_records = training->records != MC_ITEM_A_LINE;
    seen->content = MC_NO_SEQUENCES;
    if (training->unit == MC_WORDS)
        return;
    for (uint32_t symbol = 0; !has_records && symbol < training->symbols.count; symbol++) {
        const char letter = letter_of(training, training, symbol);
        if (traits_of(letter, false) == 0 && letter != '*')
            return;
    }
    const mc_strings *strings = &training->strings;
    const size_t strands = strings->count * strings->strands, total = strings->starts[strands];
    const size_t sample = mc_min(total, SAMPLE);
    size_t bases = 0;
    for (size_t i = 0; i < sample; i++)
        bases += mc_is_among(letter_of(training, training, strings->symbols[i * (total / sample)]),
                             "ACGTUNacgtun-.");
    if (10 * bases >= 9 * sample && (has_records || total >= LEAST_BASES * strands))
        seen->content = MC_NUCLEOTIDES;
    else if (has_records || total >= LONGER_THAN_WORDS * strands)
        seen->content = MC_PROTEINS;
}

/* The traits of a leaf's symbols, for the caller to free. *all receives their union. */
static uint8_t *list_traits(const struct mc_residue_traits *seen, const mc_string_set *set,
                            const mc_string_set *training, unsigned *all, mc_context *context)
{
    uint8_t *traits = mc_allocate(set->strings.symbol_count, sizeof *traits, context);
    for (uint32_t symbol = 0; traits != NULL && symbol < set->strings.symbol_count; symbol++) {
        traits[symbol] =
            (uint8_t)traits_of(letter_of(set, training, symbol), seen->content == MC_NUCLEOTIDES);
        *all |= traits[symbol];
    }
    return traits;
}

static unsigned spellings_of(mc_sequence sequence, const uint8_t *traits)
{
    unsigned found = 0;
    for (size_t i = 0; i < sequence.length; i++)
        found |= traits[sequence.symbols[i]];
    return found & (CASES | PYRIMIDINES);
}

/* The fillers that have a long run, or one of a tenth of the sequence. A run adds to a kernel as
 * the square of its length. */
static unsigned runs_of(mc_sequence sequence, const uint8_t *traits)
{
    enum { SHORT_RUN = 3, LONG_RUN = 8 };
    const size_t least = mc_min(LONG_RUN, mc_max(SHORT_RUN, sequence.length / 10));
    const uint32_t *symbols = sequence.symbols;
    unsigned found = 0;
    /* No such run fits between two of the positions that are tried. */
    for (size_t i = 0; i < sequence.length; i += least) {
        if ((traits[symbols[i]] & FILLERS & ~found) == 0)
            continue;
        size_t start = i, end = i;
        while (start > 0 && symbols[start - 1] == symbols[i])
            start--;
        while (end < sequence.length && symbols[end] == symbols[i])
            end++;
        found |= end - start >= least ? traits[symbols[i]] : 0;
    }
    return found;
}

static void remember(struct mc_residue_traits *seen, unsigned found)
{
    seen->spellings |= found & (CASES | PYRIMIDINES);
    seen->runs |= found & FILLERS;
}

static mc_status recall_training(struct mc_residue_traits *seen, const mc_string_set *training,
                                 mc_context *context)
{
    unsigned all = 0;
    MC_AUTO uint8_t *traits = list_traits(seen, training, training, &all, context);
    if (traits == NULL)
        return MC_NO_MEMORY;
    remember(seen, all & ~(unsigned)FILLERS);
    for (size_t i = 0; (all & FILLERS) != 0 && i < training->strings.count; i++)
        remember(seen, runs_of(mc_strand_of(&training->strings, i, 0), traits));
    return MC_OK;
}

/* True if both spellings of a pair have been seen with this item, and had not been before. */
static bool completes(const struct mc_residue_traits *seen, unsigned found, unsigned pair)
{
    return (seen->spellings & pair) != pair && ((seen->spellings | found) & pair) == pair;
}

static void note_item(struct mc_residue_traits *seen, unsigned found, mc_location location,
                      const mc_context *context)
{
    const bool bases = seen->content == MC_NUCLEOTIDES;
    if (completes(seen, found, CASES))
        mc_note_once(&seen->case_noted, location, context,
                     "the letter case differs within or between sequences, and 'a' does not match "
                     "'A'; to fold it, make the kernel with kstring -i%s",
                     bases ? " or --dna" : "");
    if (completes(seen, found, PYRIMIDINES))
        mc_note(context,
                "%s:%zu: the sequences have both T and U, which do not match; write one of them "
                "throughout, or make the kernel with kstring --dna",
                location.file, location.line);
    const unsigned shared = found & seen->runs;
    if (shared != 0)
        mc_note_once(&seen->run_noted, location, context,
                     "this sequence shares a run of %s with another, which makes them look alike "
                     "whatever their residues; remove such runs%s",
                     (shared & FILLER_N) != 0   ? "N"
                     : (shared & FILLER_X) != 0 ? "X"
                                                : "gaps",
                     bases ? ", or make the kernel with kstring --dna" : "");
}

mc_status mc_note_residues(struct mc_residue_traits *seen, const mc_kernel *kernel,
                           const mc_item_input *input, mc_context *context)
{
    const mc_string_set *set = mc_row_items(kernel), *training = mc_column_items(kernel);
    if (seen->content == MC_UNEXAMINED) {
        examine(seen, training);
        if (seen->content != MC_NO_SEQUENCES && set != training)
            MC_TRY(recall_training(seen, training, context));
    }
    if (seen->content == MC_NO_SEQUENCES)
        return MC_OK;
    unsigned all = 0;
    MC_AUTO uint8_t *traits = list_traits(seen, set, training, &all, context);
    if (traits == NULL)
        return MC_NO_MEMORY;
    /* For most inputs the vocabulary rules out every note, and the sequences are not scanned. */
    for (size_t i = 0; i < kernel->rows; i++) {
        const mc_sequence sequence = mc_strand_of(&set->strings, i, 0);
        unsigned found = 0;
        if (completes(seen, all, CASES) || completes(seen, all, PYRIMIDINES))
            found |= spellings_of(sequence, traits);
        if ((all & FILLERS) != 0 && !seen->run_noted)
            found |= runs_of(sequence, traits);
        note_item(seen, found, mc_item_input_locate(input, kernel, i), context);
        /* New items are compared with training, and not with each other. */
        remember(seen, set == training ? found : found & ~(unsigned)FILLERS);
    }
    return MC_OK;
}
