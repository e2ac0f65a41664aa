/* Penn brackets: (LABEL CHILD ...), where a child is a tree, or a bare word for a leaf. */
#include "items/tree/reader.h"

static bool ends_word(int byte)
{
    return byte == '(' || byte == ')' || mc_is_tree_blank(byte);
}

static mc_status open_node(mc_tree_cursor *cursor, mc_tree_builder *builder)
{
    const mc_location location = cursor->location;
    MC_TRY(mc_builder_open(builder));
    MC_TRY(mc_cursor_read_word(cursor, ends_word, builder));
    return mc_builder_label(builder, location);
}

static mc_status open_bracket(mc_tree_cursor *cursor, mc_tree_builder *builder, bool *unnamed_root)
{
    const mc_location location = cursor->location;
    mc_cursor_take(cursor, 1);
    MC_TRY(mc_cursor_skip_blanks(cursor, builder->context));
    const int next = mc_cursor_peek(cursor);
    if (next != '(' && next != ')')
        return open_node(cursor, builder);
    if (next == ')')
        return mc_fail_at(builder->context, location,
                          "these brackets are empty; write a bracket that is a word as -LRB- or "
                          "-RRB-");
    if (builder->depth > 0)
        return mc_fail_at(builder->context, location,
                          "an inner bracket has no label; if a tree begins here, the one on line "
                          "%zu is not closed",
                          cursor->start.line);
    *unnamed_root = true;
    return mc_builder_open(builder);
}

mc_status mc_penn_expect_tree(const mc_tree_cursor *cursor, mc_context *context)
{
    if (mc_cursor_peek(cursor) == '(')
        return MC_OK;
    if (mc_cursor_peek(cursor) == ')')
        return mc_fail_at(context, cursor->location, "this ')' closes no bracket");
    return mc_cursor_fail_stray(
        cursor, cursor->location, "there is text outside the brackets of a tree",
        mc_cursor_has_field(cursor) ? "remove it, give --header, or check ktree -f"
                                    : "remove it, give --header, or use ktree --from newick",
        context);
}

mc_status mc_penn_parse(mc_tree_cursor *cursor, mc_tree_builder *builder)
{
    mc_context *context = builder->context;
    MC_TRY(mc_penn_expect_tree(cursor, context));
    bool unnamed_root = false;
    for (;;) {
        MC_TRY(mc_cursor_skip_blanks(cursor, context));
        switch (mc_cursor_peek(cursor)) {
        case EOF:
            return mc_fail_at(context, cursor->start, "this '(' is never closed");
        case '(':
            MC_TRY(open_bracket(cursor, builder, &unnamed_root));
            break;
        case ')':
            mc_cursor_take(cursor, 1);
            if (builder->depth == 1)
                return unnamed_root ? mc_builder_close_unnamed(builder, cursor->start)
                                    : mc_builder_close(builder);
            MC_TRY(mc_builder_close(builder));
            break;
        default:
            MC_TRY(open_node(cursor, builder));
            MC_TRY(mc_builder_close(builder));
        }
    }
}
