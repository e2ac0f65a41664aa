/* The kernel interface over strings. */
#include "items/string/strings.h"

#include "base/options.h"

#include <stdlib.h>

static void clear_items(void *data)
{
    mc_string_set *set = data;
    free(set->strings.starts);
    free(set->strings.symbols);
    mc_interner_clear(&set->symbols);
}

static mc_status pick(mc_kernel *picked, const mc_kernel *kernel, mc_index items,
                      mc_context *context)
{
    const mc_string_set *set = mc_row_items(kernel);
    mc_string_set *copy = mc_row_items(picked);
    *copy = *set;
    copy->symbols = (mc_interner){0};
    const mc_strings *all = &set->strings;
    copy->strings.count = items.count;
    copy->strings.symbols = mc_ragged_pick(all->symbols, sizeof *all->symbols, all->starts,
                                           all->strands, items, &copy->strings.starts, context);
    if (copy->strings.symbols == NULL)
        return MC_NO_MEMORY;
    return mc_vocabulary_copy(&copy->symbols, &set->symbols, context);
}

/* Symbols are saved as single bytes where they fit. */
static bool is_narrow(const mc_strings *strings)
{
    return strings->symbol_count <= UINT8_MAX + 1;
}

static void put_strings(mc_encoder *encoder, const mc_strings *strings)
{
    const size_t count = strings->count * strings->strands;
    const size_t total = strings->starts[count];
    mc_put_array(encoder, strings->starts, count + 1, sizeof *strings->starts);
    if (!is_narrow(strings)) {
        mc_put_array(encoder, strings->symbols, total, sizeof *strings->symbols);
        return;
    }
    MC_AUTO uint8_t *bytes = mc_allocate_raw(total, 1, encoder->context);
    if (bytes == NULL) {
        encoder->status = MC_NO_MEMORY;
        return;
    }
    for (size_t i = 0; i < total; i++)
        bytes[i] = (uint8_t)strings->symbols[i];
    mc_put_array(encoder, bytes, total, 1);
}

/* How the case of letters and the kind of records are saved. Version 1 lacks the last of each. */
enum { CASE_KEPT, CASE_FOLDED, READ_AS_DNA };
enum { LINES, FASTA, FASTQ };

static size_t version(const mc_kernel *kernel)
{
    const mc_string_set *training = mc_column_items(kernel);
    return training->strings.is_dna || training->records == MC_FASTQ_RECORDS ? 2 : MC_FIRST_VERSION;
}

static void save(const mc_kernel *kernel, mc_encoder *encoder)
{
    const mc_string_set *set = mc_row_items(kernel);
    if (kernel->training == NULL) {
        mc_put_formula(encoder, kernel->formula, kernel->parameters);
        mc_put_size(encoder, set->unit);
        mc_put_size(encoder, set->strings.is_dna ? READ_AS_DNA : set->fold_case);
        mc_put_size(encoder, set->reverse_complement);
        mc_put_size(encoder, set->records - MC_ITEM_A_LINE);
        mc_put_size(encoder, set->header);
        mc_put_size(encoder, set->field);
    }
    mc_put_interner(encoder, &set->symbols);
    put_strings(encoder, &set->strings);
}

static void load_options(mc_kernel *kernel, mc_decoder *decoder)
{
    mc_string_set *set = mc_row_items(kernel);
    kernel->formula = mc_get_formula(decoder, mc_string_formulas, kernel->parameters);
    set->unit = (mc_unit)mc_get_size(decoder, MC_WORDS);
    const bool is_first = decoder->version == MC_FIRST_VERSION;
    const bool takes_dna = !is_first && set->unit != MC_WORDS && kernel->formula != NULL &&
                           !(mc_kind_of(kernel)->traits & MC_NO_WINDOWS);
    const size_t folding = mc_get_size(decoder, takes_dna ? READ_AS_DNA : CASE_FOLDED);
    set->fold_case = folding != CASE_KEPT;
    set->strings.is_dna = folding == READ_AS_DNA;
    set->reverse_complement = mc_get_size(decoder, set->unit != MC_WORDS);
    const size_t records = mc_get_size(decoder, is_first ? FASTA : FASTQ);
    set->records = (mc_record_kind)(MC_ITEM_A_LINE + records);
    set->header = mc_get_size(decoder, records == LINES);
    set->field = mc_get_size(decoder, records == LINES ? SIZE_MAX : 0);
}

static uint32_t *get_narrow_symbols(mc_decoder *decoder, size_t total)
{
    MC_AUTO uint8_t *bytes = mc_get_array(decoder, total, 1);
    if (bytes == NULL)
        return NULL;
    uint32_t *symbols = mc_allocate_raw(total, sizeof *symbols, decoder->context);
    if (symbols == NULL)
        decoder->status = MC_NO_MEMORY;
    for (size_t i = 0; symbols != NULL && i < total; i++)
        symbols[i] = bytes[i];
    return symbols;
}

static void get_strings(mc_decoder *decoder, mc_strings *strings)
{
    const size_t total =
        mc_get_starts(decoder, strings->count * strings->strands, SIZE_MAX, &strings->starts);
    strings->symbols = is_narrow(strings) ? get_narrow_symbols(decoder, total)
                                          : mc_get_array(decoder, total, sizeof *strings->symbols);
    for (size_t i = 0; strings->symbols != NULL && i < total; i++)
        mc_expect(decoder, strings->symbols[i] < strings->symbol_count);
}

static void check_lengths(const mc_kernel *kernel, mc_decoder *decoder)
{
    const mc_strings *strings = mc_strings_of(kernel),
                     *training = mc_strings_of(mc_column_kernel(kernel));
    for (size_t i = 0; i < strings->count && decoder->status == MC_OK; i++) {
        const size_t length = mc_strand_of(strings, i, 0).length;
        mc_expect(decoder, mc_strand_of(strings, i, strings->strands - 1).length == length);
        if (mc_kind_of(kernel)->traits & MC_EQUAL_LENGTHS)
            mc_expect(decoder, mc_strand_of(training, 0, 0).length == length);
    }
}

static void load(mc_kernel *kernel, mc_decoder *decoder)
{
    mc_string_set *set = mc_row_items(kernel);
    const mc_string_set *training = mc_column_items(kernel);
    if (set == training)
        load_options(kernel, decoder);
    kernel->items->has_previews = training->records == MC_ITEM_A_LINE;
    mc_get_interner(decoder, &set->symbols);
    uint32_t empty = 0;
    mc_expect(decoder, !mc_intern_find(&set->symbols, "", 0, &empty));
    set->strings =
        (mc_strings){.count = kernel->rows,
                     .strands = training->reverse_complement ? 2 : 1,
                     .symbol_count = mc_vocabulary_size(&training->symbols, &set->symbols),
                     .is_dna = training->strings.is_dna};
    mc_expect(decoder, !set->strings.is_dna || training->symbols.count == strlen(MC_DNA_SYMBOLS));
    mc_expect(decoder,
              !set->strings.is_dna || set->strings.symbol_count == training->symbols.count);
    get_strings(decoder, &set->strings);
    check_lengths(kernel, decoder);
}

const mc_kernel_type mc_string_type = {
    .name = "string",
    .items_size = sizeof(mc_string_set),
    .formulas = mc_string_formulas,
    MC_KIND_FUNCTIONS,
    .overflow_remedy = "normalise, as kstring -N does",
    .reader = &mc_string_reader,
    .pick = pick,
    .version = version,
    .save = save,
    .load = load,
    .clear_items = clear_items,
};

static mc_status check_symbols(const mc_kernel *kernel, const mc_string_options *options, bool dna,
                               mc_context *context)
{
    const unsigned traits = mc_kind_of(kernel)->traits;
    if (options->alphabet != NULL && !(traits & MC_TAKES_ALPHABET))
        return mc_fail(context, MC_BAD_USAGE, "the %s kernel does not use --alphabet",
                       kernel->formula->name);
    if (options->reverse_complement && options->unit == MC_WORDS)
        return mc_fail(context, MC_BAD_USAGE, "words have no complement; drop --revcomp or --unit");
    if (dna && (options->unit == MC_WORDS || options->alphabet != NULL))
        return mc_fail(context, MC_BAD_USAGE, "the symbols of --dna are A, C, G and T; drop %s",
                       options->alphabet != NULL ? "--alphabet" : "--unit");
    if (dna && (traits & MC_NO_WINDOWS))
        return mc_fail(context, MC_BAD_USAGE,
                       "--dna skips windows, and the %s kernel has none; to fold case, give -i",
                       kernel->formula->name);
    return MC_OK;
}

static mc_status check_layout(const mc_string_options *options, mc_record_kind records,
                              mc_context *context)
{
    if (records == MC_FASTQ_RECORDS && options->fasta)
        return mc_fail(context, MC_BAD_USAGE, "give only one of --fasta and --fastq");
    if (records == MC_FASTQ_RECORDS && options->unit == MC_WORDS)
        return mc_fail(context, MC_BAD_USAGE, "a FASTQ record has no words; drop --unit");
    if (records != MC_ITEM_A_LINE && (options->field > 0 || options->header))
        return mc_fail(context, MC_BAD_USAGE, "--%s does not use %s", mc_records_option(records),
                       options->header ? "--header" : "-f");
    return MC_OK;
}

/* Sets all that the options say, so that a mistake in them is found before any data is read. */
static mc_status configure(mc_kernel *kernel, const mc_string_options *options,
                           const mc_string_input *given, mc_context *context)
{
    mc_string_input input;
    MC_TRY(mc_copy_options(&input, sizeof input, given, context));
    if ((unsigned)input.syntax > MC_FASTQ || (unsigned)input.content > MC_DNA)
        return mc_fail(context, MC_BAD_USAGE, "the syntax or content of the strings is unknown");
    mc_string_set *set = mc_row_items(kernel);
    set->strings.is_dna = input.content == MC_DNA;
    set->records = input.syntax == MC_FASTQ ? MC_FASTQ_RECORDS
                   : options->fasta         ? MC_FASTA_RECORDS
                                            : MC_ITEM_A_LINE;
    set->alphabet = options->alphabet;
    set->unit = options->unit;
    set->fold_case = options->fold_case || set->strings.is_dna;
    set->reverse_complement = options->reverse_complement;
    set->header = options->header;
    set->field = options->field;
    if (mc_kind_of(kernel) == &mc_gkm)
        MC_TRY(mc_check_gkm_shape(kernel->parameters, context));
    MC_TRY(check_symbols(kernel, options, set->strings.is_dna, context));
    return check_layout(options, set->records, context);
}

mc_kernel *mc_string_read_as(mc_source *strings, const mc_string_options *options,
                             const mc_string_input *input, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *kernel = mc_leaf_choose(&mc_string_type, &options->kernel, context);
    if (kernel == NULL || configure(kernel, options, input, context) != MC_OK ||
        mc_leaf_read(kernel, strings, context) != MC_OK)
        return NULL;
    return MC_TAKE(kernel);
}

mc_kernel *mc_string_read(mc_source *strings, const mc_string_options *options, mc_context *context)
{
    return mc_string_read_as(strings, options, NULL, context);
}
