/* Moving through the text of trees, with the line and column at hand. */
#include "io/span.h"
#include "item/quotes.h"
#include "tree/reader.h"

#include <string.h>

static bool begins_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

static void add_to_excerpt(mc_tree_cursor *cursor, char byte)
{
    cursor->excerpt.characters += begins_character(byte);
    cursor->excerpt.cut = cursor->excerpt.characters > MC_EXCERPT_CHARACTERS;
    if (!cursor->excerpt.cut)
        cursor->excerpt.text[cursor->excerpt.size++] = byte;
}

static void extend_excerpt(mc_tree_cursor *cursor, mc_span text)
{
    for (size_t i = 0; i < text.size && !cursor->excerpt.cut; i++) {
        const bool blank = mc_is_tree_blank(text.data[i]);
        if (!blank && cursor->excerpt.blank_due)
            add_to_excerpt(cursor, ' ');
        if (!blank)
            add_to_excerpt(cursor, text.data[i]);
        cursor->excerpt.blank_due = blank;
    }
}

mc_span mc_cursor_take(mc_tree_cursor *cursor, size_t size)
{
    const mc_span taken = {cursor->rest.data, size};
    if (size == 0)
        return taken;
    cursor->rest = (mc_span){taken.data + size, cursor->rest.size - size};
    for (size_t i = 0; i < size; i++)
        cursor->place.column += begins_character(taken.data[i]);
    extend_excerpt(cursor, taken);
    return taken;
}

mc_span mc_cursor_take_until(mc_tree_cursor *cursor, bool (*stops)(int byte))
{
    size_t size = 0;
    while (size < cursor->rest.size && !stops((unsigned char)cursor->rest.data[size]))
        size++;
    return mc_cursor_take(cursor, size);
}

mc_status mc_cursor_spell_word(mc_tree_cursor *cursor, bool (*stops)(int byte),
                               mc_tree_builder *builder)
{
    static const char no_break[] = "\xc2\xa0";
    const mc_place place = cursor->place;
    const mc_span word = mc_cursor_take_until(cursor, stops);
    if (mc_span_begins(word, no_break) || mc_span_ends(word, no_break))
        return mc_fail_at(builder->context, place,
                          "this label begins or ends with a no-break space; use plain blanks");
    return mc_builder_spell(builder, word);
}

void mc_cursor_mark(mc_tree_cursor *cursor)
{
    cursor->start = cursor->place;
    cursor->start_tabbed = cursor->tabbed;
    memset(&cursor->excerpt, 0, sizeof cursor->excerpt);
}

/* Tabs that indent a line do not count. */
static bool has_fields(mc_span line)
{
    size_t indent = 0;
    while (indent < line.size && mc_is_tree_blank(line.data[indent]))
        indent++;
    return memchr(line.data + indent, '\t', line.size - indent) != NULL;
}

mc_status mc_cursor_next_line(mc_tree_cursor *cursor, mc_context *context)
{
    mc_passage line;
    MC_TRY(mc_lines_next(&cursor->lines, &line, context));
    if (cursor->lines.field > 0)
        line = mc_drop_quotes(line);
    cursor->rest = line.text;
    cursor->place = line.place;
    if (line.text.data == NULL)
        return MC_OK;
    cursor->tabbed = has_fields(line.text);
    cursor->excerpt.blank_due = true;
    const char *null = memchr(line.text.data, '\0', line.text.size);
    if (null != NULL)
        return mc_fail_at(context, mc_place_within(line, (size_t)(null - line.text.data)),
                          "the text has a NUL byte; remove it");
    return mc_check_utf8(line, context);
}

mc_status mc_cursor_skip_line_ends(mc_tree_cursor *cursor, mc_context *context)
{
    while (cursor->rest.size == 0 && cursor->rest.data != NULL && cursor->lines.field == 0)
        MC_TRY(mc_cursor_next_line(cursor, context));
    return MC_OK;
}

static bool is_visible(int byte)
{
    return !mc_is_tree_blank(byte);
}

mc_status mc_cursor_skip_blanks(mc_tree_cursor *cursor, mc_context *context)
{
    do {
        mc_cursor_take_until(cursor, is_visible);
        MC_TRY(mc_cursor_skip_line_ends(cursor, context));
    } while (mc_is_tree_blank(mc_cursor_peek(cursor)));
    return MC_OK;
}

mc_status mc_cursor_fail_stray(const mc_tree_cursor *cursor, mc_place place, const char *cause,
                               const char *remedy, mc_context *context)
{
    return mc_fail_at(context, place, "%s; %s", cause,
                      cursor->start_tabbed ? "the line has tabs, so name the trees' field with -f"
                                           : remedy);
}
