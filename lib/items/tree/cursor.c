/* Moving through the text of trees, with the line and column at hand. */
#include "items/tree/reader.h"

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
        cursor->location.column += begins_character(taken.data[i]);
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

mc_status mc_cursor_read_word(mc_tree_cursor *cursor, bool (*stops)(int byte),
                              mc_tree_builder *builder)
{
    static const char no_break[] = "\xc2\xa0";
    const mc_location location = cursor->location;
    const mc_span word = mc_cursor_take_until(cursor, stops);
    if (mc_span_begins(word, no_break) || mc_span_ends(word, no_break))
        return mc_fail_at(builder->context, location,
                          "this label begins or ends with a no-break space; use plain blanks");
    return mc_builder_add_text(builder, word);
}

static void enter_line(mc_tree_cursor *cursor, size_t number)
{
    const mc_passage line = mc_line_buffer_at(&cursor->held, number);
    cursor->next_line = number + 1;
    cursor->rest = line.text;
    cursor->location = line.location;
    cursor->indent = mc_after_blanks(line.text, 0);
    cursor->tabbed = mc_span_has(mc_span_after(line.text, cursor->indent), '\t');
    cursor->checked = false;
    cursor->excerpt.blank_due = true;
}

mc_status mc_check_tree_text(mc_passage line, mc_context *context)
{
    const char *null = memchr(line.text.data, '\0', line.text.size);
    if (null != NULL)
        return mc_fail_at(context, mc_location_within(line, (size_t)(null - line.text.data)),
                          "the text has a NUL byte; remove it");
    return mc_check_utf8(line, context);
}

static mc_status check_line(mc_tree_cursor *cursor, mc_context *context)
{
    if (cursor->checked)
        return MC_OK;
    MC_TRY(mc_check_tree_text(mc_line_buffer_at(&cursor->held, cursor->next_line - 1), context));
    cursor->checked = true;
    return MC_OK;
}

mc_status mc_cursor_mark(mc_tree_cursor *cursor, mc_context *context)
{
    cursor->in_tree = true;
    cursor->stalled = false;
    cursor->first_line = cursor->next_line - 1;
    cursor->first_rest = cursor->rest.size;
    cursor->suspect_lines = 0;
    cursor->start = cursor->location;
    cursor->start_indent = cursor->indent;
    cursor->start_tabbed = cursor->tabbed;
    memset(&cursor->excerpt, 0, sizeof cursor->excerpt);
    return check_line(cursor, context);
}

void mc_cursor_rewind(mc_tree_cursor *cursor)
{
    /* If the tree has gone past its first line, that line has been checked. */
    const bool checked = cursor->checked || cursor->next_line > cursor->first_line + 1;
    enter_line(cursor, cursor->first_line);
    cursor->rest = mc_span_after(cursor->rest, cursor->rest.size - cursor->first_rest);
    cursor->location = cursor->start;
    cursor->checked = checked;
}

/* Drops the held lines before the tree that is being read. */
static void release_lines(mc_tree_cursor *cursor)
{
    const size_t first = cursor->in_tree ? cursor->first_line : cursor->held.count;
    if (first == 0)
        return;
    struct mc_buffered_line *lines = cursor->held.lines;
    const size_t bytes = lines[first - 1].start + lines[first - 1].size + 1;
    cursor->held.size -= bytes;
    cursor->next_line = cursor->held.count -= first;
    cursor->first_line = 0;
    memmove(cursor->held.bytes, cursor->held.bytes + bytes, cursor->held.size);
    for (size_t i = 0; i < cursor->held.count; i++) {
        lines[i] = lines[first + i];
        lines[i].start -= bytes;
    }
}

/* Holds one more line, unless the input or the batch ends. */
static mc_status fetch_line(mc_tree_cursor *cursor, mc_context *context)
{
    release_lines(cursor);
    mc_passage line;
    MC_TRY(mc_item_input_next(&cursor->input, cursor->count, &line, context));
    cursor->location = line.location;
    cursor->stalled = line.text.data == NULL && !cursor->input.ended;
    if (line.text.data == NULL)
        return MC_OK;
    return mc_line_buffer_add(&cursor->held,
                              mc_cursor_has_field(cursor) ? mc_drop_quotes(line) : line, context);
}

char mc_last_visible(mc_span text)
{
    while (text.size > 0 && mc_is_tree_blank(text.data[text.size - 1]))
        text.size--;
    return (char)(text.size > 0 ? text.data[text.size - 1] : '\0');
}

/* True if the line just entered, within a tree, could as well begin another. Treebanks indent every
 * line of a tree but the first. Newick may be wrapped anywhere. */
static bool may_begin_tree(const mc_tree_cursor *cursor)
{
    const mc_span line = mc_span_after(cursor->rest, cursor->indent);
    if (cursor->format == MC_TREES_NEWICK)
        return mc_last_visible(line) == ';' || mc_span_begins(line, "[");
    return cursor->indent <= cursor->start_indent && mc_span_begins(line, "(");
}

/* True if the tree being read is to be taken as never closed, without reading on. That needs a
 * suspect tree, and then a pause in the input or very many lines that could begin another. */
static bool is_unclosed(const mc_tree_cursor *cursor)
{
    enum { MOST_SUSPECT_LINES = 200 };
    /* A Newick tree may be a lone label, but a word on a line of its own is more likely a stray. */
    const bool bare = cursor->excerpt.size > 0 && cursor->excerpt.text[0] != '(' &&
                      cursor->excerpt.text[0] != '[';
    if (!mc_keeps_going(cursor->input.lines.source) || (cursor->suspect_lines == 0 && !bare))
        return false;
    mc_source *source = cursor->input.lines.source;
    mc_span unread;
    mc_source_peek(source, 0, &unread, &(mc_context){0});
    return cursor->suspect_lines >= MOST_SUSPECT_LINES ||
           (cursor->next_line == cursor->held.count && unread.size == 0 &&
            !mc_source_wait(source, MC_PAUSE_SECONDS));
}

mc_status mc_cursor_next_line(mc_tree_cursor *cursor, mc_context *context)
{
    cursor->rest = (mc_span){0};
    if (cursor->in_tree && is_unclosed(cursor))
        return MC_OK;
    if (cursor->next_line == cursor->held.count)
        MC_TRY(fetch_line(cursor, context));
    if (cursor->next_line == cursor->held.count)
        return MC_OK;
    enter_line(cursor, cursor->next_line);
    if (!cursor->in_tree)
        return MC_OK;
    cursor->suspect_lines += mc_keeps_going(cursor->input.lines.source) && may_begin_tree(cursor);
    return check_line(cursor, context);
}

mc_status mc_cursor_skip_line_ends(mc_tree_cursor *cursor, mc_context *context)
{
    while (cursor->rest.size == 0 && cursor->rest.data != NULL && !mc_cursor_has_field(cursor))
        MC_TRY(mc_cursor_next_line(cursor, context));
    return MC_OK;
}

void mc_cursor_skip_spaces(mc_tree_cursor *cursor)
{
    mc_cursor_take(cursor, mc_after_blanks(cursor->rest, 0));
}

mc_status mc_cursor_skip_blanks(mc_tree_cursor *cursor, mc_context *context)
{
    do {
        mc_cursor_skip_spaces(cursor);
        MC_TRY(mc_cursor_skip_line_ends(cursor, context));
    } while (mc_is_tree_blank(mc_cursor_peek(cursor)));
    return MC_OK;
}

mc_status mc_cursor_fail_stray(const mc_tree_cursor *cursor, mc_location location,
                               const char *cause, const char *remedy, mc_context *context)
{
    return mc_fail_at(context, location, "%s; %s", cause,
                      cursor->start_tabbed
                          ? "the line has tabs, so name the trees' field with ktree -f"
                          : remedy);
}
