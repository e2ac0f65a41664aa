/* Every character of a line counts, so what may have been meant as layout gets a note. */
#include "items/string/reader.h"

#include <math.h>
#include <string.h>

/* A control character that is not white space. */
static bool has_control(mc_span text)
{
    unsigned char found = 0;
    for (size_t i = 0; i < text.size; i++) {
        const unsigned char byte = (unsigned char)text.data[i];
        found |= (byte < ' ') & ((byte < '\t') | (byte > '\r'));
    }
    return found != 0;
}

/* Any byte is expected with --unit byte, and a no-break space separates words as a space does. */
static void note_invisible(mc_string_diagnostics *seen, mc_unit unit, mc_passage item,
                           const mc_context *context)
{
    static const char no_break[] = "\xc2\xa0";
    const mc_span text = item.text;
    if (unit == MC_BYTES || seen->invisible_noted)
        return;
    if (has_control(text))
        mc_note_once(&seen->invisible_noted, item.location, context,
                     "the string has a control character, which counts as part of it");
    if (unit != MC_WORDS && memchr(text.data, no_break[0], text.size) != NULL &&
        memmem(text.data, text.size, no_break, strlen(no_break)) != NULL)
        mc_note_once(&seen->invisible_noted, item.location, context,
                     "the string has a no-break space, which is not the same symbol as a space");
}

static void note_layout(mc_string_diagnostics *seen, const mc_string_set *training, mc_passage item,
                        const mc_context *context)
{
    const char first = item.text.data[0];
    const char last = item.text.data[item.text.size - 1];
    if (memchr(item.text.data, '\t', item.text.size) != NULL)
        mc_note_once(&seen->tab_noted, item.location, context,
                     "the whole line is the string, its tabs and any label included; kstring -f N "
                     "takes one field");
    if (training->unit != MC_WORDS && (first == ' ' || last == ' '))
        mc_note_once(&seen->space_noted, item.location, context,
                     "the string begins or ends with a space, which counts as a symbol");
    if (mc_is_in_quotes(item.text))
        mc_note_once(&seen->quotes_noted, item.location, context,
                     "the quotes around the string count as part of it");
}

void mc_diagnose_string(mc_string_diagnostics *seen, const mc_string_set *training,
                        const mc_item_input *input, mc_passage item, mc_context *context)
{
    if (item.text.data == NULL && !input->ended)
        return;
    if (item.text.data != NULL && item.text.size > 0) {
        note_layout(seen, training, item, context);
        note_invisible(seen, training->unit, item, context);
    }
    const bool empty = item.text.data != NULL && item.text.size == 0 &&
                       !mc_source_obeys(input->lines.source, MC_KEEP_EMPTY);
    if (empty && input->lines.field > 1)
        mc_note_once(&seen->empty_noted, item.location, context,
                     "the field is empty, and so is its string");
    if (item.text.data == NULL && seen->last_empty)
        mc_note(context, "%s:%zu: the last item is the empty string", item.location.file,
                item.location.line - 1);
    seen->last_empty = empty && input->lines.field <= 1 && item.location.line > 1;
}

static bool has_window(const mc_strings *strings, mc_sequence sequence, size_t length)
{
    size_t run = 0;
    for (size_t i = 0; i < sequence.length && run < length; i++)
        run = strings->is_dna && sequence.symbols[i] == MC_NO_BASE ? 0 : run + 1;
    return run == length;
}

void mc_note_windowless(bool *noted, const mc_kernel *kernel, const mc_item_input *input,
                        const mc_context *context)
{
    const mc_strings *strings = mc_strings_of(kernel);
    const mc_kind *kind = mc_kind_of(kernel);
    if (!strings->is_dna && kind != &mc_gkm)
        return;
    /* The first parameter is p, and these two count all shorter windows too. */
    const size_t length = kind == &mc_blended || kind == &mc_weighted_degree
                              ? 1
                              : (size_t)fmin(mc_column_kernel(kernel)->parameters[0], 0x1p53);
    for (size_t i = 0; i < kernel->rows && !*noted; i++)
        if (!has_window(strings, mc_strand_of(strings, i, 0), length))
            mc_note_once(noted, mc_item_input_locate(input, kernel, i), context,
                         "the string has no window of %zu %s%s, so it matches nothing; nor does "
                         "any other such string",
                         length, strings->is_dna ? "known base" : "symbol", mc_plural(length));
}
