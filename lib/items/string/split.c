/* Splitting text into symbols: bytes, characters or words. */
#include "items/common/unicode.h"
#include "items/string/reader.h"

#include <string.h>

/* In of_byte, these stand for a byte that has not been seen, and for one that is skipped. */
static const uint32_t unseen = UINT32_MAX, blank = UINT32_MAX - 1;

static char lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* The IUPAC code that pairs with the given one, or NUL if it is not a code. */
static char complement(char code)
{
    static const char pairs[] = "ATCGRYKMBVDHSSWWNNUAatcgrykmbvdhsswwnnua";
    const char *found = memchr(pairs, code, sizeof pairs - 1);
    return (char)(found != NULL ? pairs[(found - pairs) ^ 1] : '\0');
}

/* Numbers the symbols of DNA, and enters every byte that DNA may have in of_byte. */
static mc_status begin_dna(mc_splitter *splitter, mc_context *context)
{
    static const char bases[] = "ACGTUacgtu", others[] = "NRYKMBVDHSWXnrykmbvdhswx-.";
    for (const char *code = others; *code != '\0'; code++)
        splitter->of_byte[(uint8_t)*code] = MC_NO_BASE;
    for (size_t i = 0; bases[i] != '\0'; i++)
        splitter->of_byte[(uint8_t)bases[i]] =
            (uint32_t)mc_min(i % (sizeof bases / 2), MC_BASE_COUNT - 1);
    for (const char *symbol = MC_DNA_SYMBOLS; *symbol != '\0'; symbol++)
        MC_TRY(mc_intern_after(&splitter->training->symbols, &splitter->set->symbols, symbol, 1,
                               &(uint32_t){0}, context));
    return MC_OK;
}

mc_status mc_splitter_begin(mc_splitter *splitter, mc_kernel *kernel, bool fasta, size_t expected,
                            mc_context *context)
{
    mc_string_set *set = mc_row_items(kernel);
    const mc_string_set *training = mc_column_items(kernel);
    *splitter =
        (mc_splitter){.set = set, .training = training, .fasta = fasta, .capacity = expected};
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        splitter->of_byte[byte] = fasta && byte < 0x80 && mc_is_white_space(byte) ? blank : unseen;
    mc_strings *strings = &set->strings;
    strings->strands = training->reverse_complement ? 2 : 1;
    strings->is_dna = training->strings.is_dna;
    if (strings->is_dna)
        MC_TRY(begin_dna(splitter, context));
    strings->symbol_count = training->symbols.count;
    strings->symbols = mc_allocate_raw(expected, sizeof *strings->symbols, context);
    strings->starts = mc_allocate(1, sizeof *strings->starts, context);
    return strings->symbols != NULL && strings->starts != NULL ? MC_OK : MC_NO_MEMORY;
}

/* A symbol's text and its offset. Its line and column are computed only for a message. */
typedef struct {
    mc_span text;
    const mc_passage *passage;
    size_t offset;
} token;

static mc_status reject(const mc_splitter *splitter, token bad, const char *why,
                        mc_context *context)
{
    return mc_fail_at(context, mc_location_within(*bad.passage, bad.offset), "'%s' %s",
                      mc_abridge(bad.text, splitter->training->unit).text, why);
}

static mc_status intern_token(mc_splitter *splitter, token found, uint32_t *symbol,
                              mc_context *context)
{
    mc_string_set *set = splitter->set;
    const mc_interner *known = &splitter->training->symbols;
    if (splitter->alphabet_closed &&
        !mc_intern_find(known, found.text.data, found.text.size, symbol))
        return reject(splitter, found, "is not in the alphabet; add it to kstring --alphabet",
                      context);
    MC_TRY(
        mc_intern_after(known, &set->symbols, found.text.data, found.text.size, symbol, context));
    set->strings.symbol_count = mc_max(set->strings.symbol_count, (size_t)*symbol + 1);
    return MC_OK;
}

static mc_status reject_base(const mc_splitter *splitter, token bad, mc_context *context)
{
    return reject(splitter, bad,
                  "has no complement; kstring --revcomp takes IUPAC nucleotide codes only",
                  context);
}

/* The symbol, in DNA, of text that is no nucleotide code. */
static uint32_t foreign_symbol(mc_splitter *splitter, token found)
{
    if (splitter->first_foreign.line == 0) {
        splitter->first_foreign = found.passage->location;
        splitter->foreign = mc_abridge(found.text, splitter->training->unit);
    }
    return MC_NO_BASE;
}

/* Enters a byte in of_byte, and its complement if that will be needed. */
static mc_status intern_byte(mc_splitter *splitter, const mc_passage *passage, size_t offset,
                             mc_context *context)
{
    const mc_string_set *training = splitter->training;
    const char byte = passage->text.data[offset];
    if (training->strings.is_dna) {
        splitter->of_byte[(uint8_t)byte] = foreign_symbol(splitter, (token){{&byte, 1}, passage});
        return MC_OK;
    }
    char letter = (char)(training->fold_case ? lower(byte) : byte);
    const token found = {{&letter, 1}, passage, offset};
    if (training->reverse_complement) {
        if (complement(letter) == '\0')
            return reject_base(splitter, found, context);
        /* Complementing twice turns U into T, so that A has a single complement. */
        const char partner = complement(letter);
        letter = complement(partner);
        MC_TRY(intern_token(splitter, found, &splitter->of_byte[(uint8_t)letter], context));
        MC_TRY(intern_token(splitter, (token){{&partner, 1}, passage, offset},
                            &splitter->of_byte[(uint8_t)partner], context));
    }
    return intern_token(splitter, found, &splitter->of_byte[(uint8_t)byte], context);
}

/* For a part of the passage in which each byte is a symbol. */
static mc_status split_bytes(mc_splitter *splitter, const mc_passage *passage, size_t from,
                             size_t to, mc_context *context)
{
    const uint8_t *bytes = (const uint8_t *)passage->text.data;
    uint32_t *symbols = splitter->set->strings.symbols;
    size_t size = splitter->size;
    for (size_t i = from; i < to; i++) {
        if (splitter->of_byte[bytes[i]] == unseen)
            MC_TRY(intern_byte(splitter, passage, i, context));
        const uint32_t symbol = splitter->of_byte[bytes[i]];
        symbols[size] = symbol;
        size += symbol != blank;
    }
    splitter->size = size;
    return MC_OK;
}

static mc_status append(mc_splitter *splitter, token found, mc_context *context)
{
    if (splitter->training->strings.is_dna) {
        splitter->set->strings.symbols[splitter->size++] = foreign_symbol(splitter, found);
        return MC_OK;
    }
    if (splitter->training->reverse_complement)
        return reject_base(splitter, found, context);
    return intern_token(splitter, found, &splitter->set->strings.symbols[splitter->size++],
                        context);
}

static mc_status split_characters(mc_splitter *splitter, const mc_passage *passage,
                                  mc_context *context)
{
    for (size_t i = 0; i < passage->text.size;) {
        const mc_character character = mc_character_at(passage->text, i);
        const token found = {{passage->text.data + i, character.size}, passage, i};
        if (character.size == 1)
            MC_TRY(split_bytes(splitter, passage, i, i + 1, context));
        else if (!splitter->fasta || !mc_is_white_space(character.code))
            MC_TRY(append(splitter, found, context));
        i += character.size;
    }
    return MC_OK;
}

static mc_status split_words(mc_splitter *splitter, const mc_passage *passage, mc_context *context)
{
    const mc_span text = passage->text;
    for (size_t i = 0, start = 0; i <= text.size;) {
        const mc_character character =
            i < text.size ? mc_character_at(text, i) : (mc_character){' ', 1};
        if (mc_is_white_space(character.code)) {
            if (i > start)
                MC_TRY(append(splitter, (token){{text.data + start, i - start}, passage, start},
                              context));
            start = i + character.size;
        }
        i += character.size;
    }
    return MC_OK;
}

static mc_status reserve_symbols(mc_splitter *splitter, size_t more, mc_context *context)
{
    return mc_reserve(&splitter->set->strings.symbols, &splitter->capacity, splitter->size + more,
                      sizeof(uint32_t), context);
}

mc_status mc_split(mc_splitter *splitter, mc_passage passage, mc_context *context)
{
    const mc_string_set *training = splitter->training;
    const bool words = training->unit == MC_WORDS;
    const bool bytewise = training->unit == MC_BYTES || mc_is_ascii(passage.text);
    MC_AUTO char *composed = NULL;
    if (!bytewise || (words && training->fold_case)) {
        /* Unicode would fold some ligatures into bases. */
        composed = mc_compose(passage, training->fold_case && !training->strings.is_dna,
                              &passage.text.size, context);
        if (composed == NULL && context->status == MC_BAD_DATA)
            return mc_fail(context, MC_BAD_DATA, "%s, or take it as bytes with kstring --unit byte",
                           context->message);
        if (composed == NULL)
            return context->status;
        passage.text.data = composed;
    }
    MC_TRY(reserve_symbols(splitter, passage.text.size, context));
    if (words)
        return split_words(splitter, &passage, context);
    return bytewise ? split_bytes(splitter, &passage, 0, passage.text.size, context)
                    : split_characters(splitter, &passage, context);
}

mc_status mc_split_alphabet(mc_splitter *splitter, const char *alphabet, mc_context *context)
{
    const mc_passage passage = {{alphabet, strlen(alphabet)}, {"--alphabet", 1, 1}};
    const mc_status status = mc_split(splitter, passage, context);
    if (status != MC_OK)
        return mc_fail(context, status == MC_BAD_DATA ? MC_BAD_USAGE : status, "%s",
                       context->message);
    if (splitter->size == 0)
        return mc_fail(context, MC_BAD_USAGE, "--alphabet has no symbols");
    splitter->size = 0;
    splitter->alphabet_closed = true;
    return MC_OK;
}

static mc_status append_reverse_complement(mc_splitter *splitter, size_t start, mc_context *context)
{
    const size_t end = splitter->size;
    MC_TRY(reserve_symbols(splitter, end - start, context));
    uint32_t *symbols = splitter->set->strings.symbols;
    for (size_t i = end; i > start; i--) {
        const mc_span code = mc_symbol_text(splitter->set, splitter->training, symbols[i - 1]);
        symbols[splitter->size++] = splitter->of_byte[(uint8_t)complement(*code.data)];
    }
    return MC_OK;
}

size_t mc_splitter_item_length(const mc_splitter *splitter)
{
    const mc_strings *strings = &splitter->set->strings;
    return splitter->size - strings->starts[strings->count * strings->strands];
}

void mc_splitter_drop_item(mc_splitter *splitter)
{
    splitter->size -= mc_splitter_item_length(splitter);
}

mc_status mc_splitter_end_item(mc_splitter *splitter, mc_context *context)
{
    mc_strings *strings = &splitter->set->strings;
    const size_t first = strings->count * strings->strands;
    MC_TRY(mc_reserve(&strings->starts, &splitter->starts_capacity, first + strings->strands + 1,
                      sizeof *strings->starts, context));
    strings->starts[first + 1] = splitter->size;
    if (strings->strands == 2) {
        MC_TRY(append_reverse_complement(splitter, strings->starts[first], context));
        strings->starts[first + 2] = splitter->size;
    }
    strings->count++;
    return MC_OK;
}
