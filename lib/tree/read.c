/* From text to leaves: the training leaf, and batches of new trees. */
#include "item/quotes.h"
#include "tree/reader.h"

#include <stdlib.h>
#include <string.h>

enum { EXAMINED_BYTES = 65536, MOST_NAMED = 4096 };

typedef struct {
    mc_tree_cursor cursor;
    mc_kernel *training;
    char *kept; /* a copy of the rest of a line that a batch ended in */
    size_t kept_line;
} tree_reader;

static mc_status open_cursor(mc_tree_cursor *cursor, mc_source *source, const mc_tree_leaf *leaf,
                             mc_context *context)
{
    *cursor = (mc_tree_cursor){.rest = {"", 0}};
    return mc_lines_open(&cursor->lines, source, leaf->field, leaf->header, context);
}

static mc_status skip_between_trees(mc_tree_cursor *cursor, mc_tree_format format,
                                    mc_context *context)
{
    return format == MC_TREES_NEWICK ? mc_newick_skip(cursor, context)
                                     : mc_cursor_skip_blanks(cursor, context);
}

static mc_tree_format guess_format(mc_span text)
{
    return mc_tree_guess_format((mc_span){text.data, mc_min(text.size, EXAMINED_BYTES)});
}

/* Moves to the next tree, or to EOF if there is none. */
static mc_status find_tree(mc_tree_cursor *cursor, mc_tree_builder *builder)
{
    mc_context *context = builder->context;
    if (cursor->lines.field == 0)
        return skip_between_trees(cursor, builder->training->format, context);
    MC_TRY(mc_cursor_next_line(cursor, context));
    if (cursor->rest.data == NULL)
        return MC_OK;
    if (mc_is_in_quotes(cursor->rest))
        return mc_fail_at(context, cursor->place,
                          "the tree is in quotes and has more inside; save the table without "
                          "quoting its fields");
    if (builder->training->format == MC_TREES_GUESS)
        builder->leaf->format = guess_format(cursor->rest);
    MC_TRY(skip_between_trees(cursor, builder->training->format, context));
    if (mc_cursor_peek(cursor) == EOF)
        return mc_fail_at(context, cursor->place,
                          "the field holds no tree; with -f every line needs one");
    return MC_OK;
}

static mc_status parse_tree(mc_tree_cursor *cursor, mc_tree_builder *builder)
{
    static const char nexus[] = "#NEXUS";
    if (cursor->rest.size >= strlen(nexus) &&
        strncasecmp(cursor->rest.data, nexus, strlen(nexus)) == 0)
        return mc_fail_at(builder->context, cursor->place,
                          "this is a NEXUS file; save its trees as Newick");
    mc_cursor_mark(cursor);
    MC_TRY(builder->training->format == MC_TREES_NEWICK ? mc_newick_parse(cursor, builder)
                                                        : mc_penn_parse(cursor, builder));
    return mc_builder_end_tree(builder);
}

static mc_status end_field(mc_tree_cursor *cursor, mc_tree_format format, mc_context *context)
{
    MC_TRY(skip_between_trees(cursor, format, context));
    if (mc_cursor_peek(cursor) == EOF)
        return MC_OK;
    return mc_fail_at(context, cursor->place, "%s",
                      mc_cursor_peek(cursor) == ')'
                          ? "this ')' closes no bracket"
                          : "there is more after the tree; with -f a line holds exactly one");
}

static mc_status name_tree(mc_kernel *kernel, const mc_tree_cursor *cursor, mc_context *context)
{
    if (kernel->rows < MOST_NAMED)
        return mc_names_add_format(&kernel->names, context, "%.*s%s", (int)cursor->excerpt.size,
                                   cursor->excerpt.text, cursor->excerpt.cut ? "..." : "");
    mc_names_clear(&kernel->names);
    return MC_OK;
}

/* Gives an empty leaf its rows. */
static mc_status read_trees(mc_kernel *kernel, mc_tree_cursor *cursor, size_t limit,
                            mc_context *context)
{
    MC_AUTO_TREE_BUILDER mc_tree_builder builder = {kernel->state, mc_column_state(kernel),
                                                    context};
    size_t capacity = 0;
    while (kernel->rows < limit) {
        MC_TRY(find_tree(cursor, &builder));
        if (mc_cursor_peek(cursor) == EOF)
            break;
        MC_TRY(parse_tree(cursor, &builder));
        MC_TRY(name_tree(kernel, cursor, context));
        if (cursor->lines.field > 0)
            MC_TRY(end_field(cursor, builder.training->format, context));
        MC_TRY(mc_reserve(&kernel->lines, &capacity, kernel->rows + 1, sizeof *kernel->lines,
                          context));
        kernel->lines[kernel->rows++] = cursor->start.line;
    }
    return MC_OK;
}

static mc_status train(mc_kernel *kernel, mc_source *source, const mc_tree_options *options,
                       mc_context *context)
{
    mc_tree_leaf *leaf = kernel->state;
    *leaf = (mc_tree_leaf){.format = options->format,
                           .shape = options->shape,
                           .header = options->header,
                           .field = options->field};
    leaf->base.kind = (const mc_kind *)mc_formula_choose(mc_tree_formulas, &options->kernel,
                                                         leaf->parameters, context);
    if (leaf->base.kind == NULL)
        return MC_BAD_USAGE;
    mc_tree_cursor cursor;
    MC_TRY(open_cursor(&cursor, source, leaf, context));
    if (leaf->format == MC_TREES_GUESS && leaf->field == 0) {
        mc_span head;
        MC_TRY(mc_source_peek(source, EXAMINED_BYTES, &head, context));
        leaf->format = guess_format(head);
    }
    MC_TRY(read_trees(kernel, &cursor, SIZE_MAX, context));
    kernel->columns = kernel->rows;
    if (kernel->rows == 0)
        return mc_fail_at(context, mc_source_place(source), "the input has no trees");
    return MC_OK;
}

mc_kernel *mc_tree_read(mc_source *trees, const mc_tree_options *options, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *kernel = mc_leaf_new(&mc_tree_type, 0, NULL, context);
    if (kernel == NULL || train(kernel, trees, options, context) != MC_OK)
        return NULL;
    return MC_TAKE(kernel);
}

static void *open_reader(mc_kernel *training, mc_source *source, mc_context *context)
{
    MC_AUTO tree_reader *reader = mc_allocate(1, sizeof *reader, context);
    if (reader == NULL || open_cursor(&reader->cursor, source, training->state, context) != MC_OK)
        return NULL;
    reader->training = training;
    return MC_TAKE(reader);
}

/* Between batches a twin of the source may be read, which moves the bytes under the cursor. */
static mc_status keep_rest(tree_reader *reader, mc_context *context)
{
    mc_tree_cursor *cursor = &reader->cursor;
    if (cursor->rest.size == 0 || reader->kept_line == cursor->place.line)
        return MC_OK;
    free(reader->kept);
    reader->kept = mc_duplicate(cursor->rest.data, cursor->rest.size, 1, context);
    reader->kept_line = cursor->place.line;
    cursor->rest.data = reader->kept;
    return reader->kept != NULL ? MC_OK : MC_NO_MEMORY;
}

static mc_kernel *next_batch(void *state, size_t limit, mc_context *context)
{
    tree_reader *reader = state;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_leaf_new(&mc_tree_type, 0, reader->training, context);
    if (kernel == NULL || read_trees(kernel, &reader->cursor, limit, context) != MC_OK ||
        keep_rest(reader, context) != MC_OK)
        return NULL;
    return MC_TAKE(kernel);
}

static void close_reader(void *reader)
{
    free(((tree_reader *)reader)->kept);
    free(reader);
}

const mc_item_reader mc_tree_item_reader = {open_reader, next_batch, close_reader};
