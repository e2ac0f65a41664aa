/* Trees as text: a cursor over the lines, the parser of each format, and recovery from errors. */
#ifndef MERCER_ITEMS_TREE_READER_H
#define MERCER_ITEMS_TREE_READER_H

#include "items/common/input.h"
#include "items/tree/trees.h"

#include <stdio.h>

/* Builds trees in postorder, as a parser meets their nodes. Begin with the first three members. */
typedef struct {
    mc_tree_set *set;
    const mc_tree_set *training; /* the set itself, unless that holds new items */
    mc_context *context;
    size_t node_count, node_capacity, start_capacity, line_capacity;
    mc_tree_node *open; /* the nodes that may still get children, the root first */
    size_t depth, open_capacity;
    char *text; /* of the label being read */
    size_t text_size, text_capacity;
} mc_tree_builder;

#define MC_AUTO_TREE_BUILDER MC_CLEANUP(mc_builder_clear)
void mc_builder_clear(mc_tree_builder *builder);

/* Begins the root, or the next child of the innermost open node. */
mc_status mc_builder_open(mc_tree_builder *builder);

/* Adds to the text of a label. */
mc_status mc_builder_add_text(mc_tree_builder *builder, mc_span text);

/* Makes the text so far, which may be empty, the label of the innermost open node. The location is
 * where it began. */
mc_status mc_builder_label(mc_tree_builder *builder, mc_location location);

/* Ends the innermost open node. */
mc_status mc_builder_close(mc_tree_builder *builder);

/* Ends a root without a label. Around one tree it is left open, and so dropped. */
mc_status mc_builder_close_unnamed(mc_tree_builder *builder, mc_location location);

/* Makes the tree, which began on the given line, the leaf's next item. If its root is still open,
 * that is left out, and must have exactly one child. */
mc_status mc_builder_end_tree(mc_tree_builder *builder, mc_kernel *leaf, size_t line);

/* Sorts the children of every node of the tree that was ended last. */
mc_status mc_builder_sort_last(mc_tree_builder *builder);

/* Forgets the tree that is being built. A label that only it had keeps its number, which changes no
 * value. */
void mc_builder_drop_tree(mc_tree_builder *builder);

enum { MC_EXCERPT_CHARACTERS = 24 };

/* The first characters of a tree, which become its name. A run of white space is one blank. */
typedef struct {
    char text[4 * MC_EXCERPT_CHARACTERS];
    size_t size, characters;
    bool blank_due, cut;
} mc_tree_excerpt;

/* A position in the input. It holds copies of the lines of the tree being read, so that it can
 * rewind if the input pauses within the tree or the tree is faulty. */
typedef struct {
    mc_item_input input; /* if its lines have a field, a tree ends with it */
    mc_tree_format format;
    size_t count; /* of the trees in the batch so far */
    mc_span rest; /* of the line or field; its data is NULL at the end of the input or batch */
    mc_location location; /* where the rest begins */
    size_t indent;        /* of the line, in bytes */
    bool tabbed;          /* the line seems to have fields */
    bool checked;         /* the line is known to be valid UTF-8 with no NUL */
    mc_line_buffer held;
    size_t next_line; /* the held line after the cursor's */

    /* Of the tree being read. */
    bool in_tree;
    bool stalled;                  /* the batch ends before the tree does */
    size_t first_line, first_rest; /* its held line, and how much of that was left */
    size_t suspect_lines;          /* its later lines that look like the start of another tree */
    mc_location start;
    size_t start_indent;
    bool start_tabbed;
    mc_tree_excerpt excerpt;
} mc_tree_cursor;

static inline bool mc_is_tree_blank(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* The offset of the first byte, from the given one on, that is not white space. */
static inline size_t mc_after_blanks(mc_span text, size_t at)
{
    while (at < text.size && mc_is_tree_blank(text.data[at]))
        at++;
    return at;
}

static inline bool mc_cursor_has_field(const mc_tree_cursor *cursor)
{
    return mc_item_input_has_field(&cursor->input);
}

/* Fails unless a line is valid UTF-8 with no NUL. */
mc_status mc_check_tree_text(mc_passage line, mc_context *context);

/* The last byte that is not white space, or NUL. */
char mc_last_visible(mc_span text);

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
mc_status mc_cursor_read_word(mc_tree_cursor *cursor, bool (*stops)(int byte),
                              mc_tree_builder *builder);

/* Records that a tree begins here, and checks the text of its line. */
mc_status mc_cursor_mark(mc_tree_cursor *cursor, mc_context *context);

/* Goes back to where the tree begins. */
void mc_cursor_rewind(mc_tree_cursor *cursor);

/* At the end of the input or of the batch, the rest's data becomes NULL. */
mc_status mc_cursor_next_line(mc_tree_cursor *cursor, mc_context *context);

/* Skips white space within the line. */
void mc_cursor_skip_spaces(mc_tree_cursor *cursor);

/* These two cross the ends of lines where a tree may, so EOF after them ends the tree's text. */
mc_status mc_cursor_skip_line_ends(mc_tree_cursor *cursor, mc_context *context);
mc_status mc_cursor_skip_blanks(mc_tree_cursor *cursor, mc_context *context);

/* Fails for text that is no part of a tree. If the tree's first line seems to have fields, the
 * remedy is -f instead of the one given. */
mc_status mc_cursor_fail_stray(const mc_tree_cursor *cursor, mc_location location,
                               const char *cause, const char *remedy, mc_context *context);

/* Each adds the tree that begins at the cursor, and stops just after it. */
mc_status mc_penn_parse(mc_tree_cursor *cursor, mc_tree_builder *builder);
mc_status mc_newick_parse(mc_tree_cursor *cursor, mc_tree_builder *builder);

/* Fails unless a Penn tree may begin at the cursor. */
mc_status mc_penn_expect_tree(const mc_tree_cursor *cursor, mc_context *context);

/* Skips the comment that begins at the cursor. */
mc_status mc_newick_skip_comment(mc_tree_cursor *cursor, mc_context *context);

/* Skips white space and comments. */
mc_status mc_newick_skip(mc_tree_cursor *cursor, mc_context *context);

/* The format of the first tree of the text, which may be cut short. */
mc_tree_format mc_tree_guess_format(mc_span text);

/* True if the rest of the line closes more Penn brackets than it opens, so that the tree just read
 * was most likely closed early, as by the smiley in (S (A :)) (B b)). */
bool mc_tree_closed_early(const mc_tree_cursor *cursor);

/* What is needed to skip the later lines of a faulty tree. All zeros means that there are none. */
typedef struct {
    bool open;
    size_t indent; /* of its first line */
    char last;     /* the last visible byte of it so far */
} mc_tree_remains;

/* Moves from the start of a faulty tree to the next tree on that line, or to the line's end. */
mc_tree_remains mc_skip_faulty_tree(mc_tree_cursor *cursor);

/* Moves from the first visible byte of a line to its end, if it belongs to the faulty tree. */
void mc_skip_remains(mc_tree_remains *remains, mc_tree_cursor *cursor);

#endif
