/* From lines, fields or FASTA records to a leaf. */
#include "item/unicode.h"
#include "string/leaf.h"
#include "string/naming.h"
#include "string/split.h"

#include <stdlib.h>
#include <string.h>

/* Strings name themselves only while a table of them could be looked at. */
enum { MOST_NAMED = 5000 };
enum { LARGE_FILE = 1 << 20 };

typedef struct {
    mc_kernel *training;
    mc_lines lines;
    mc_doubts doubts;
    bool symbols_compared;
} reader;

/* A leaf while its items are read. */
typedef struct {
    reader *from;
    mc_kernel *kernel;
    size_t lines_capacity;
    mc_splitter splitter;
} batch;

static mc_status check_length(const batch *items, mc_place place, mc_context *context)
{
    const mc_string_leaf *training = items->splitter.training;
    const size_t wanted = mc_strand_of(&training->strings, 0, 0).length;
    const size_t length =
        mc_strand_of(&items->splitter.leaf->strings, items->kernel->rows, 0).length;
    if (!(training->base.kind->traits & MC_EQUAL_LENGTHS) || length == wanted)
        return MC_OK;
    return mc_fail_at(context, (mc_place){place.file, place.line},
                      "the string has length %zu, but %s %zu; the %s kernel needs equal lengths",
                      length,
                      items->kernel->training != NULL ? "those of training have" : "the first has",
                      wanted, training->base.kind->formula.name);
}

static mc_status end_item(batch *items, mc_place place, mc_context *context)
{
    mc_kernel *kernel = items->kernel;
    if (kernel->rows == MC_MAX_ITEMS)
        return mc_fail_at(context, place, "there are more than the limit of %d items",
                          MC_MAX_ITEMS);
    MC_TRY(mc_splitter_end_item(&items->splitter, context));
    MC_TRY(check_length(items, place, context));
    MC_TRY(mc_reserve(&kernel->lines, &items->lines_capacity, kernel->rows + 1,
                      sizeof *kernel->lines, context));
    kernel->lines[kernel->rows++] = place.line;
    return MC_OK;
}

static mc_status read_lines(batch *items, size_t limit, mc_context *context)
{
    mc_kernel *kernel = items->kernel;
    while (kernel->rows < limit) {
        mc_passage item;
        MC_TRY(mc_lines_next(&items->from->lines, &item, context));
        mc_note_doubts(&items->from->doubts, items->splitter.training, item, context);
        if (item.text.data == NULL)
            break;
        MC_TRY(mc_split(&items->splitter, item, context));
        MC_TRY(end_item(items, item.place, context));
        if (kernel->rows <= MOST_NAMED) {
            const mc_abridged name = mc_abridge(item.text, items->splitter.training->unit);
            MC_TRY(mc_names_add_text(&kernel->names, name.text, context));
        }
    }
    if (kernel->rows > MOST_NAMED)
        mc_names_clear(&kernel->names);
    return MC_OK;
}

/* The offset of the first character, from the given one on, that is white space or that is not. */
static size_t seek(mc_span text, size_t offset, bool white)
{
    while (offset < text.size) {
        const mc_character character = mc_character_at(text, offset);
        if (mc_is_white_space(character.code) == white)
            break;
        offset += character.size;
    }
    return offset;
}

/* Reads the next line of a FASTA sequence, past blank lines and comments. Its text.data is NULL if
 * the next record, or the end, comes first. */
static mc_status next_sequence_line(mc_lines *lines, mc_passage *line, mc_context *context)
{
    for (;;) {
        mc_span ahead;
        *line = (mc_passage){0};
        MC_TRY(mc_source_peek(lines->source, 1, &ahead, context));
        if (ahead.size == 0 || ahead.data[0] == '>')
            return MC_OK;
        MC_TRY(mc_lines_next(lines, line, context));
        const size_t first = seek(line->text, 0, false);
        if (first < line->text.size && line->text.data[first] != ';')
            return MC_OK;
    }
}

static mc_status read_sequence(batch *items, mc_context *context)
{
    for (;;) {
        mc_passage line;
        MC_TRY(next_sequence_line(&items->from->lines, &line, context));
        if (line.text.data == NULL)
            return MC_OK;
        const char *mark = memchr(line.text.data, '>', line.text.size);
        if (mark != NULL)
            return mc_fail_at(context, mc_place_within(line, (size_t)(mark - line.text.data)),
                              "'>' stands within a sequence; begin each record on a new line");
        MC_TRY(mc_split(&items->splitter, line, context));
    }
}

static mc_status read_records(batch *items, size_t limit, mc_context *context)
{
    mc_lines *lines = &items->from->lines;
    mc_passage line;
    MC_TRY(next_sequence_line(lines, &line, context));
    if (line.text.data != NULL)
        return mc_fail_at(context, line.place,
                          "there is text before the first '>'; if it is not FASTA, drop --fasta");
    while (items->kernel->rows < limit) {
        MC_TRY(mc_lines_next(lines, &line, context));
        if (line.text.data == NULL)
            break;
        const size_t start = seek(line.text, 1, false);
        const mc_span id = {line.text.data + start, seek(line.text, start, true) - start};
        MC_TRY(mc_names_add_escaped(&items->kernel->names, id, context));
        MC_TRY(read_sequence(items, context));
        MC_TRY(end_item(items, line.place, context));
    }
    return MC_OK;
}

/* A whole file of letters has about a symbol a byte. Room that is made at once comes in huge pages,
 * which take far less time to fill than an array that grows. */
static mc_status expect_file(batch *items, mc_context *context)
{
    const mc_string_leaf *leaf = items->splitter.leaf;
    if (leaf != items->splitter.training || leaf->field > 0 || leaf->unit == MC_WORDS)
        return MC_OK;
    size_t start = 0;
    MC_CLEANUP(mc_mapping_clear)
    mc_mapping file = mc_source_map(items->from->lines.source, LARGE_FILE, &start);
    const size_t symbols = file.size * leaf->strings.strands;
    if (file.bytes == NULL || symbols > context->memory / sizeof(uint32_t))
        return MC_OK;
    return mc_splitter_expect(&items->splitter, symbols, context);
}

static mc_status read_items(reader *from, mc_kernel *kernel, const char *alphabet, size_t limit,
                            mc_context *context)
{
    batch items = {from, kernel};
    MC_TRY(mc_splitter_begin(&items.splitter, kernel, context));
    MC_TRY(expect_file(&items, context));
    if (alphabet != NULL)
        MC_TRY(mc_split_alphabet(&items.splitter, alphabet, context));
    return (items.splitter.training->fasta ? read_records : read_lines)(&items, limit, context);
}

static void *open_reader(mc_kernel *training, mc_source *source, mc_context *context)
{
    const mc_string_leaf *leaf = training->state;
    MC_AUTO reader *opened = mc_allocate(1, sizeof *opened, context);
    if (opened == NULL ||
        mc_lines_open(&opened->lines, source, leaf->field, leaf->header, context) != MC_OK)
        return NULL;
    opened->training = training;
    return MC_TAKE(opened);
}

static mc_kernel *next_batch(void *opened, size_t limit, mc_context *context)
{
    reader *from = opened;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_leaf_new(&mc_string_type, 0, from->training, context);
    if (kernel == NULL || read_items(from, kernel, NULL, limit, context) != MC_OK)
        return NULL;
    if (!from->symbols_compared && mc_note_strangers(kernel, context) != MC_OK)
        return NULL;
    from->symbols_compared = true;
    return MC_TAKE(kernel);
}

const mc_item_reader mc_string_reader = {open_reader, next_batch, free};

/* Sets all that the options say, so that a mistake in them is found before any data is read. */
static mc_status configure(mc_string_leaf *leaf, const mc_string_options *options,
                           mc_context *context)
{
    leaf->base.kind = (const mc_kind *)mc_formula_choose(mc_string_formulas, &options->kernel,
                                                         leaf->parameters, context);
    if (leaf->base.kind == NULL)
        return MC_BAD_USAGE;
    if (options->alphabet != NULL && !(leaf->base.kind->traits & MC_TAKES_ALPHABET))
        return mc_fail(context, MC_BAD_USAGE, "the %s kernel does not use --alphabet",
                       leaf->base.kind->formula.name);
    if (options->reverse_complement && options->unit == MC_WORDS)
        return mc_fail(context, MC_BAD_USAGE, "words have no complement; drop --revcomp or --unit");
    if (options->fasta && (options->field > 0 || options->header))
        return mc_fail(context, MC_BAD_USAGE, "--fasta does not use %s",
                       options->header ? "--header" : "-f");
    leaf->unit = options->unit;
    leaf->fold_case = options->fold_case;
    leaf->reverse_complement = options->reverse_complement;
    leaf->fasta = options->fasta;
    leaf->header = options->header;
    leaf->field = options->field;
    return MC_OK;
}

mc_kernel *mc_string_read(mc_source *strings, const mc_string_options *options, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *kernel = mc_leaf_new(&mc_string_type, 0, NULL, context);
    if (kernel == NULL || configure(kernel->state, options, context) != MC_OK)
        return NULL;
    MC_AUTO reader *from = open_reader(kernel, strings, context);
    if (from == NULL || read_items(from, kernel, options->alphabet, SIZE_MAX, context) != MC_OK)
        return NULL;
    if (kernel->rows == 0) {
        mc_fail_at(context, mc_source_place(strings), "the input is empty");
        return NULL;
    }
    kernel->columns = kernel->rows;
    return MC_TAKE(kernel);
}
