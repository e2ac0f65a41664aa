/* Every character of a line counts, so what may have been meant as layout gets a note. */
#include "string/leaf.h"

#include <string.h>

static void note_once(bool *noted, mc_place place, const char *text, const mc_context *context)
{
    if (!*noted)
        mc_note(context, "%s:%zu: %s", place.file, place.line, text);
    *noted = true;
}

static void note_layout(mc_doubts *doubts, const mc_string_leaf *training, mc_passage item,
                        const mc_context *context)
{
    const char first = item.text.data[0];
    const char last = item.text.data[item.text.size - 1];
    if (training->field == 0 && item.place.line == 1 && first == '>')
        mc_note(context, "%s looks like FASTA, but each line is read as a string; give --fasta",
                item.place.file);
    if (memchr(item.text.data, '\t', item.text.size) != NULL)
        note_once(&doubts->tab_noted, item.place,
                  "the whole line is the string, its tabs and any label included; -f N takes one "
                  "field",
                  context);
    if (training->unit != MC_WORDS && (first == ' ' || last == ' '))
        note_once(&doubts->space_noted, item.place,
                  "the string begins or ends with a space, which counts as a symbol", context);
    if (item.text.size > 1 && first == '"' && last == '"')
        note_once(&doubts->quotes_noted, item.place,
                  "the quotes around the string count as part of it", context);
}

void mc_note_doubts(mc_doubts *doubts, const mc_string_leaf *training, mc_passage item,
                    mc_context *context)
{
    if (item.text.size > 0)
        note_layout(doubts, training, item, context);
    if (item.text.data == NULL && doubts->last_empty)
        mc_note(context, "%s:%zu: the last item is the empty string", item.place.file,
                item.place.line - 1);
    doubts->last_empty = item.text.data != NULL && item.text.size == 0 && item.place.line > 1;
}
