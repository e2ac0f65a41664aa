/* From text to leaves: the training leaf, and batches of new trees. */
#include "items/tree/conllu.h"

enum { EXAMINED_BYTES = 65536, MOST_NAMED = 4096 };

typedef struct {
    mc_tree_cursor cursor;
    mc_tree_remains remains;
    mc_conllu_reader sentences;
    mc_tree_builder *builder; /* of the batch */
    size_t blank;             /* the first blank line that follows a tree, or 0 */
    bool any_read, any_long;  /* of the file's trees so far; a long one has several lines */
    bool support_noted;
} tree_reader;

static mc_tree_format guess_format(mc_span text)
{
    return mc_tree_guess_format((mc_span){text.data, mc_min(text.size, EXAMINED_BYTES)});
}

static mc_status skip_within_field(mc_tree_cursor *cursor, mc_context *context)
{
    return cursor->format == MC_TREES_NEWICK ? mc_newick_skip(cursor, context)
                                             : mc_cursor_skip_blanks(cursor, context);
}

/* These two mark the next tree, or move to EOF if the batch has no more. */
static mc_status find_in_field(mc_tree_cursor *cursor, mc_context *context)
{
    for (bool wanted = false; !wanted;) {
        MC_TRY(mc_cursor_next_line(cursor, context));
        if (cursor->rest.data == NULL)
            return MC_OK;
        MC_TRY(mc_item_input_admit(&cursor->input, cursor->location, &wanted, context));
    }
    MC_TRY(mc_cursor_mark(cursor, context));
    if (mc_is_in_quotes(cursor->rest))
        return mc_fail_at(context, cursor->location,
                          "the tree is in quotes and has more inside; save the table without "
                          "quoting its fields");
    if (cursor->format == MC_TREES_GUESS)
        cursor->format = guess_format(cursor->rest);
    MC_TRY(skip_within_field(cursor, context));
    if (mc_cursor_peek(cursor) == EOF)
        return mc_fail_at(context, cursor->location,
                          "the field holds no tree; with ktree -f every line needs one");
    return mc_cursor_mark(cursor, context);
}

static mc_status pass_blank_line(tree_reader *reader, mc_context *context)
{
    const mc_location location = reader->cursor.location;
    if (mc_source_obeys(reader->cursor.input.lines.source, MC_KEEP_EMPTY))
        return mc_fail_at(context, (mc_location){location.file, location.line},
                          "the line holds no tree; with --keep-empty every line needs one");
    if (reader->blank == 0 && reader->any_read)
        reader->blank = location.line;
    return MC_OK;
}

static mc_status find_in_text(tree_reader *reader, mc_context *context)
{
    mc_tree_cursor *cursor = &reader->cursor;
    for (;;) {
        mc_cursor_skip_spaces(cursor);
        while (mc_cursor_peek(cursor) == EOF) {
            MC_TRY(mc_cursor_next_line(cursor, context));
            if (cursor->rest.data == NULL)
                return MC_OK;
            mc_cursor_skip_spaces(cursor);
            if (mc_cursor_peek(cursor) == EOF)
                MC_TRY(pass_blank_line(reader, context));
            else
                mc_skip_remains(&reader->remains, cursor);
        }
        MC_TRY(mc_cursor_mark(cursor, context));
        if (cursor->format != MC_TREES_NEWICK || mc_cursor_peek(cursor) != '[')
            return MC_OK;
        MC_TRY(mc_newick_skip_comment(cursor, context));
        cursor->in_tree = false;
    }
}

/* Stray text after a tree fails that tree, so that a faulty line gives one gap and no item. */
static mc_status check_what_follows(mc_tree_cursor *cursor, mc_context *context)
{
    if (mc_cursor_has_field(cursor))
        MC_TRY(skip_within_field(cursor, context));
    mc_cursor_skip_spaces(cursor);
    const int next = mc_cursor_peek(cursor);
    if (next == EOF)
        return MC_OK;
    if (next == ')')
        return mc_fail_at(context, cursor->location, "this ')' closes no bracket");
    if (mc_cursor_has_field(cursor))
        return mc_fail_at(context, cursor->location,
                          "there is more after the tree; with ktree -f a line holds exactly one");
    if (mc_tree_closed_early(cursor))
        return mc_fail_at(context, cursor->location, "the line closes more brackets than it opens");
    if (cursor->format == MC_TREES_PENN)
        return mc_penn_expect_tree(cursor, context);
    return next == ';' ? mc_fail_at(context, cursor->location, "this ';' ends no tree") : MC_OK;
}

static mc_status name_tree(mc_kernel *kernel, const mc_tree_excerpt *excerpt, mc_context *context)
{
    kernel->items->has_previews = true;
    if (kernel->rows < MOST_NAMED)
        return mc_names_add_format(&kernel->items->names, context, "%.*s%s", (int)excerpt->size,
                                   excerpt->text, excerpt->cut ? "..." : "");
    mc_names_clear(&kernel->items->names);
    return MC_OK;
}

/* Adds the next tree, or sets *ends. */
static mc_status read_tree(tree_reader *reader, mc_kernel *kernel, mc_tree_builder *builder,
                           bool *ends)
{
    mc_context *context = builder->context;
    mc_tree_cursor *cursor = &reader->cursor;
    MC_TRY(mc_cursor_has_field(cursor) ? find_in_field(cursor, context)
                                       : find_in_text(reader, context));
    *ends = mc_cursor_peek(cursor) == EOF;
    if (*ends)
        return MC_OK;
    MC_TRY(cursor->format == MC_TREES_NEWICK ? mc_newick_parse(cursor, builder)
                                             : mc_penn_parse(cursor, builder));
    const mc_tree_excerpt excerpt = cursor->excerpt;
    MC_TRY(check_what_follows(cursor, context));
    /* A tree of several lines may be read again after a pause, so it is admitted only now. */
    bool wanted = true;
    if (!mc_cursor_has_field(cursor))
        MC_TRY(mc_item_input_admit(&cursor->input, cursor->start, &wanted, context));
    if (!wanted) {
        mc_builder_drop_tree(builder);
        return MC_OK;
    }
    MC_TRY(name_tree(kernel, &excerpt, context));
    MC_TRY(mc_builder_end_tree(builder, kernel, cursor->start.line));
    reader->any_read = true;
    reader->any_long |= cursor->location.line > cursor->start.line;
    if (reader->blank > 0)
        cursor->input.first_blank = reader->blank;
    return MC_OK;
}

/* A tree that the batch ends in is left for the next batch. A faulty one may leave a gap. */
static mc_status abandon_tree(tree_reader *reader, mc_status status, bool *ends,
                              mc_context *context)
{
    mc_tree_cursor *cursor = &reader->cursor;
    *ends = cursor->in_tree && cursor->stalled && status == MC_BAD_DATA;
    if (!*ends)
        MC_TRY(mc_item_input_forgive(&cursor->input, cursor->count, status, context));
    if (!cursor->in_tree)
        return MC_OK;
    mc_cursor_rewind(cursor);
    if (!*ends && !mc_cursor_has_field(cursor))
        reader->remains = mc_skip_faulty_tree(cursor);
    return MC_OK;
}

static mc_status fill_batch(tree_reader *reader, mc_kernel *kernel, size_t limit,
                            mc_context *context)
{
    mc_tree_cursor *cursor = &reader->cursor;
    for (bool ends = false; !ends && mc_item_input_taken(&cursor->input, kernel->rows) < limit;) {
        cursor->count = kernel->rows;
        const mc_status status = read_tree(reader, kernel, reader->builder, &ends);
        if (status != MC_OK) {
            mc_builder_drop_tree(reader->builder);
            MC_TRY(abandon_tree(reader, status, &ends, context));
        }
        cursor->in_tree = false;
    }
    return MC_OK;
}

static mc_status read_sentences(tree_reader *reader, mc_kernel *kernel, mc_context *context)
{
    mc_item_input *input = &reader->cursor.input;
    if (input->other_format != NULL && strcmp(input->other_format->name, "CoNLL-U") == 0)
        input->other_format = NULL;
    const mc_status status =
        mc_conllu_read(&reader->sentences, input, reader->builder, kernel, context);
    return mc_name_other_format(input, kernel->rows, status, context);
}

static bool has_field_or_header(const mc_item_layout *layout, const mc_source *source)
{
    return layout->field > 0 ||
           mc_source_header(source, layout->header ? MC_HEADER_PRESENT : MC_HEADER_ABSENT) ==
               MC_HEADER_PRESENT;
}

/* The format of trees in a field is left for the first of them to show. */
static mc_status guess_file(mc_tree_cursor *cursor, mc_context *context)
{
    mc_source *source = cursor->input.lines.source;
    mc_span head;
    MC_TRY(mc_source_peek(source, EXAMINED_BYTES, &head, context));
    if (!has_field_or_header(&cursor->input.layout, source) && mc_looks_like_conllu(head))
        cursor->format = MC_TREES_CONLLU;
    else if (!mc_cursor_has_field(cursor))
        cursor->format = guess_format(head);
    return MC_OK;
}

static mc_status read_file(void *state, mc_kernel *kernel, size_t limit, mc_context *context)
{
    tree_reader *reader = state;
    mc_tree_cursor *cursor = &reader->cursor;
    const bool guesses = cursor->format == MC_TREES_GUESS;
    if (guesses)
        MC_TRY(guess_file(cursor, context));
    if (cursor->format == MC_TREES_CONLLU)
        return read_sentences(reader, kernel, context);
    const mc_status status = fill_batch(reader, kernel, limit, context);
    MC_TRY(mc_name_other_format(&cursor->input, kernel->rows, status, context));
    /* Among trees of one line each, a blank line may be a sentence that the parser gave up on. */
    if (reader->blank > 0 && !reader->any_long)
        mc_note_blank_line(&cursor->input, context);
    if (guesses && kernel->rows == 0)
        cursor->format = MC_TREES_GUESS;
    if (cursor->input.ended && cursor->rest.data == NULL) {
        reader->remains = (mc_tree_remains){0};
        reader->blank = 0;
        reader->any_read = reader->any_long = false;
    }
    return MC_OK;
}

/* True of a label such as 95, 0.87 or 95/100. */
static bool is_support_value(mc_span label)
{
    size_t at = 0;
    while (at < label.size && mc_is_among(label.data[at], "0123456789./"))
        at++;
    return at > 0 && at == label.size;
}

static void note_support_values(tree_reader *reader, const mc_kernel *kernel,
                                const mc_context *context)
{
    const mc_trees *trees = &((const mc_tree_set *)mc_row_items(kernel))->trees;
    for (size_t tree = 0; tree < kernel->rows && !reader->support_noted; tree++)
        for (size_t i = trees->starts[tree]; i < trees->starts[tree + 1]; i++) {
            const mc_span label = mc_tree_label(kernel, trees->nodes[i].label);
            if (trees->nodes[i].children > 0 && is_support_value(label))
                mc_note_once(&reader->support_noted,
                             mc_item_input_locate(&reader->cursor.input, kernel, tree), context,
                             "the inner label '%s' looks like a support value, and nodes match "
                             "only if their labels do; ktree(1) shows how to remove such labels",
                             mc_excerpt_of(label).text);
        }
}

static mc_status read_trees(void *state, mc_kernel *kernel, size_t limit, mc_context *context)
{
    tree_reader *reader = state;
    mc_tree_set *set = mc_row_items(kernel);
    MC_AUTO_TREE_BUILDER mc_tree_builder builder = {set, mc_column_items(kernel), context};
    reader->builder = &builder;
    const mc_status status =
        mc_item_input_read(&reader->cursor.input, read_file, reader, kernel, limit, context);
    reader->builder = NULL;
    if (status == MC_OK && reader->cursor.format == MC_TREES_NEWICK)
        note_support_values(reader, kernel, context);
    if (kernel->training == NULL) {
        set->format = reader->cursor.format;
        set->field = reader->cursor.input.first_field;
    }
    return status;
}

static mc_status open_reader(void *state, const mc_kernel *training, mc_source *source,
                             mc_context *context)
{
    mc_tree_cursor *cursor = &((tree_reader *)state)->cursor;
    const mc_tree_set *set = mc_row_items(training);
    mc_item_layout layout = {set->field, set->header, .needs_text = true,
                             .advice =
                                 "trees have only file, unless -f makes each a field of a line"};
    cursor->format = set->format;
    MC_TRY(mc_obey_dialect(&layout, source, NULL, context));
    if (set->format == MC_TREES_CONLLU) {
        if (has_field_or_header(&layout, source))
            return mc_fail(context, MC_BAD_USAGE, "CoNLL-U has no use for -f or --header");
        if (mc_source_dialect(source).records == MC_ITEM_A_LINE)
            return mc_fail(context, MC_BAD_USAGE,
                           "a sentence of CoNLL-U is not one line; drop --lines");
        layout.advice = NULL; /* its fields are known only once a sentence has been read */
    }
    return mc_item_input_open(&cursor->input, source, layout, context);
}

static void clear_reader(void *state)
{
    mc_tree_cursor *cursor = &((tree_reader *)state)->cursor;
    mc_item_input_clear(&cursor->input);
    mc_line_buffer_clear(&cursor->held);
    mc_line_buffer_clear(&((tree_reader *)state)->sentences.lines);
}

const mc_item_reader mc_tree_item_reader = {sizeof(tree_reader), open_reader, read_trees,
                                            clear_reader, "the input has no trees"};
