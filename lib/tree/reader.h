/* Trees as text: a cursor over the lines, and the parser of each format. */
#ifndef MERCER_TREE_READER_H
#define MERCER_TREE_READER_H

#include "io/lines.h"
#include "tree/builder.h"

#include <stdio.h>

enum { MC_EXCERPT_CHARACTERS = 24 };

typedef struct {
    mc_lines lines; /* if they have a field, a tree ends with it */
    mc_span rest;   /* of the line or field; its data is NULL at the end of the input */
    mc_place place; /* where the rest begins */
    bool tabbed;    /* the line seems to have fields */

    /* Of the tree being read. */
    mc_place start;
    bool start_tabbed;
    struct {
        char text[4 * MC_EXCERPT_CHARACTERS];
        size_t size, characters;
        bool blank_due, cut;
    } excerpt; /* how it begins, with runs of white space as one blank */
} mc_tree_cursor;

static inline bool mc_is_tree_blank(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* The next byte, or EOF at the end of the line. */
static inline int mc_cursor_peek(const mc_tree_cursor *cursor)
{
    return cursor->rest.size > 0 ? (unsigned char)cursor->rest.data[0] : EOF;
}

/* Moves past bytes of the line. They stay valid until the cursor leaves it. */
mc_span mc_cursor_take(mc_tree_cursor *cursor, size_t size);

/* The same up to the end of the line, or the first byte for which the test is true. */
mc_span mc_cursor_take_until(mc_tree_cursor *cursor, bool (*stops)(int byte));

/* The same for an unquoted label, which is added to the builder's. A no-break space may be part of
 * one, but at either end it is taken for a blank that was pasted wrongly, and is an error. */
mc_status mc_cursor_spell_word(mc_tree_cursor *cursor, bool (*stops)(int byte),
                               mc_tree_builder *builder);

/* Notes that a tree begins here. */
void mc_cursor_mark(mc_tree_cursor *cursor);

/* At the end of the input the rest's data becomes NULL. */
mc_status mc_cursor_next_line(mc_tree_cursor *cursor, mc_context *context);

/* These two cross the ends of lines where a tree may, so EOF after them ends the tree's text. */
mc_status mc_cursor_skip_line_ends(mc_tree_cursor *cursor, mc_context *context);
mc_status mc_cursor_skip_blanks(mc_tree_cursor *cursor, mc_context *context);

/* Fails for text that is no part of a tree. If the tree's first line seems to have fields, the
 * remedy is -f instead of the one given. */
mc_status mc_cursor_fail_stray(const mc_tree_cursor *cursor, mc_place place, const char *cause,
                               const char *remedy, mc_context *context);

/* Each adds the tree that begins at the cursor, and stops just after it. */
mc_status mc_penn_parse(mc_tree_cursor *cursor, mc_tree_builder *builder);
mc_status mc_newick_parse(mc_tree_cursor *cursor, mc_tree_builder *builder);

/* Skips white space and comments. */
mc_status mc_newick_skip(mc_tree_cursor *cursor, mc_context *context);

/* The format of the first tree of the text, which may be cut short. */
mc_tree_format mc_tree_guess_format(mc_span text);

#endif
