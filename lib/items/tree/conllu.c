/* The sentences of a CoNLL-U file, with the names and cells that their comments give. */
#include "items/tree/conllu.h"

#include "io/table/column_list.h"

#include <stdlib.h>

/* True if a field after the first begins a tree in brackets, and is not just the word "(". */
static bool has_field_of_tree(mc_span line)
{
    const char *separator = mc_span_has(line, '\t') || mc_is_conllu_comment(line) ? "\t" : " ";
    for (mc_span_take(&line, separator); line.size > 0;) {
        const mc_span field = mc_span_take(&line, separator);
        if (field.size > 1 && field.data[0] == '(')
            return true;
    }
    return false;
}

static size_t count_words(mc_span line)
{
    size_t count = 0;
    while (line.size > 0)
        count += mc_span_take(&line, " \t").size > 0;
    return count;
}

/* The key of a comment "# key = value". It is empty for any other line. */
static mc_span split_comment(mc_span line, mc_span *value)
{
    if (!mc_is_conllu_comment(line) || !mc_span_has(line, '='))
        return mc_span_of("");
    mc_span_take(&line, "#");
    const mc_span key = mc_span_trim(mc_span_take(&line, "="));
    *value = mc_span_trim(line);
    return key;
}

bool mc_looks_like_conllu(mc_span text)
{
    enum { WORDS_TO_HEAD = 7 };
    bool commented = false, named = false;
    while (text.size > 0) {
        const mc_span line = mc_span_trim(mc_span_take(&text, "\r\n"));
        if (has_field_of_tree(line))
            return false;
        if (line.size > 0 && !mc_is_conllu_comment(line))
            return !mc_span_ends(line, ";") &&
                   (mc_span_digits(line) > 0 ? commented || count_words(line) >= WORDS_TO_HEAD
                                             : named && line.data[0] != '(');
        commented |= line.size > 0;
        const mc_span key = split_comment(line, &(mc_span){0});
        named |= mc_span_is(key, "sent_id") || mc_span_is(key, "global.columns");
    }
    return false;
}

/* The value of a sentence's first comment with a key, or else an empty one. */
static mc_span value_of(const mc_line_buffer *lines, const char *key)
{
    mc_span value = {0};
    for (size_t i = 0; i < lines->count; i++)
        if (mc_span_is(split_comment(mc_line_buffer_at(lines, i).text, &value), key))
            return value;
    return mc_span_of("");
}

/* Comments may stand alone, unless they announce a sentence. */
static bool is_sentence(const mc_line_buffer *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        if (!mc_is_conllu_comment(mc_line_buffer_at(lines, i).text))
            return true;
    return value_of(lines, "sent_id").size > 0 || value_of(lines, "text").size > 0;
}

/* CoNLL-U Plus declares its columns in a comment, and may have any in any order. */
static mc_status check_columns(mc_passage line, mc_context *context)
{
    static const char usual[] = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC";
    mc_span declared = {0};
    if (!mc_span_is(split_comment(line.text, &declared), "global.columns"))
        return MC_OK;
    for (mc_span due = mc_span_of(usual); due.size + declared.size > 0;
         declared = mc_span_trim(declared))
        if (mc_compare_texts(mc_span_take(&declared, " \t"), mc_span_take(&due, " ")) != 0)
            return mc_fail_at(context, line.location,
                              "global.columns declares other columns; rearrange the file as %s",
                              usual);
    return MC_OK;
}

/* Holds the lines of the next sentence, or clears *whole if the file or the batch ends first. */
static mc_status hold_sentence(mc_line_buffer *held, mc_item_input *input, size_t count,
                               bool *whole, mc_context *context)
{
    for (*whole = false; !*whole && !input->ended;) {
        bool ends = false;
        MC_TRY(mc_batch_ends(input->lines.source, 0, count, &ends, context));
        if (ends)
            break;
        mc_passage line;
        MC_TRY(mc_lines_next_whole(&input->lines, &line, context));
        input->ended = line.text.data == NULL;
        line.text = mc_after_byte_order_mark(line.text);
        if (!input->ended && mc_span_trim(line.text).size > 0) {
            MC_TRY(check_columns(line, context));
            MC_TRY(mc_line_buffer_add(held, line, context));
            /* A file of something else may have no blank line at all, and is refused at once. */
            *whole = !mc_keeps_going(input->lines.source) && !mc_is_conllu_comment(line.text) &&
                     !mc_span_has(line.text, '\t');
        } else if (!(*whole = is_sentence(held))) {
            held->count = held->size = 0;
        }
    }
    return MC_OK;
}

static mc_status add_key(mc_interner *keys, mc_span key, mc_context *context)
{
    if (key.size == 0 || mc_span_has(key, '\t') || mc_span_has(key, '\0'))
        return MC_OK;
    return mc_intern(keys, key.data, key.size, &(uint32_t){0}, context);
}

/* A file's fields are the keys of its first sentence. In training they include those of -t, since
 * that sentence may be one without a label. */
static mc_status list_keys(const mc_line_buffer *lines, const mc_metadata *metadata,
                           mc_interner *keys, mc_context *context)
{
    for (size_t i = 0; i < lines->count; i++)
        MC_TRY(
            add_key(keys, split_comment(mc_line_buffer_at(lines, i).text, &(mc_span){0}), context));
    const mc_metadata_columns *targets = &metadata->columns[MC_TARGET_CELLS];
    if (targets->where == NULL || targets->optional)
        return MC_OK;
    for (mc_span rest = mc_span_of(targets->where); rest.size > 0;) {
        const mc_span key = mc_span_trim(mc_span_take(&rest, ","));
        if (!mc_span_is(key, MC_FILE_WORD))
            MC_TRY(add_key(keys, key, context));
    }
    return MC_OK;
}

static mc_status choose_keys(const mc_line_buffer *lines, mc_item_input *input, mc_context *context)
{
    mc_source *source = input->lines.source;
    if (mc_source_metadata(source) == NULL)
        return MC_OK;
    MC_AUTO_INTERNER mc_interner keys = {0};
    MC_TRY(list_keys(lines, mc_source_metadata(source), &keys, context));
    MC_AUTO_NAMES mc_names names = {0};
    for (uint32_t k = 0; k < keys.count; k++) {
        const mc_span key = mc_interned_span(&keys, k);
        MC_TRY(mc_names_add(&names, key.data, key.size, context));
    }
    MC_AUTO char *headings = mc_join_headings(&names, context);
    if (headings == NULL)
        return MC_NO_MEMORY;
    return mc_cells_open_records(
        &input->cells, source, headings,
        "give file, or the key of a comment '# key = value' of the first sentence", context);
}

/* Collects the cells of the sentence that is held. */
static mc_status admit(const mc_line_buffer *lines, mc_item_input *input, bool *wanted,
                       mc_context *context)
{
    const mc_names *keys = &input->cells.headings;
    MC_AUTO mc_span *values = mc_allocate(keys->count + 1, sizeof *values, context);
    if (values == NULL)
        return MC_NO_MEMORY;
    for (size_t k = 0; k < keys->count; k++)
        values[k] =
            mc_cells_choose(&input->cells, k) ? value_of(lines, keys->text[k]) : mc_span_of("");
    MC_TRY(mc_cells_take_fields(&input->cells, values, keys->count, context));
    return mc_item_input_admit(input, mc_line_buffer_at(lines, 0).location, wanted, context);
}

static mc_status name_sentence(const mc_conllu_reader *reader, mc_names *names, mc_context *context)
{
    const mc_span name = value_of(&reader->lines, "sent_id");
    return name.size > 0 ? mc_names_add(names, name.data, name.size, context)
                         : mc_names_add_format(names, context, "%zu", reader->count + 1);
}

/* A faulty sentence keeps its cells, but if it may be a stray line it does not settle the keys. */
static mc_status take_sentence(mc_conllu_reader *reader, mc_item_input *input,
                               mc_tree_builder *builder, mc_kernel *leaf, mc_context *context)
{
    const mc_passage first = mc_line_buffer_at(&reader->lines, 0);
    const mc_status status = mc_dependency_parse(&reader->lines, builder);
    if (!reader->has_keys && (status == MC_OK || mc_is_conllu_comment(first.text))) {
        const mc_status chosen = choose_keys(&reader->lines, input, context);
        input->stuck = chosen != MC_OK;
        MC_TRY(chosen);
        reader->has_keys = true;
    }
    bool wanted = false;
    if (reader->has_keys)
        MC_TRY(admit(&reader->lines, input, &wanted, context));
    if (status != MC_OK || !wanted)
        return status;
    MC_TRY(mc_builder_end_tree(builder, leaf, first.location.line));
    return name_sentence(reader, &leaf->items->names, context);
}

mc_status mc_conllu_read(mc_conllu_reader *reader, mc_item_input *input, mc_tree_builder *builder,
                         mc_kernel *leaf, mc_context *context)
{
    for (;; reader->count++) {
        bool whole = false;
        MC_TRY(hold_sentence(&reader->lines, input, leaf->rows, &whole, context));
        if (!whole)
            break;
        const mc_status status = take_sentence(reader, input, builder, leaf, context);
        reader->lines.count = reader->lines.size = 0;
        mc_builder_drop_tree(builder);
        MC_TRY(mc_item_input_forgive(input, leaf->rows, status, context));
    }
    reader->has_keys &= !input->ended;
    return MC_OK;
}
