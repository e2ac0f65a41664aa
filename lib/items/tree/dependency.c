/* From the words of a sentence to the grammatical relation centred tree of Croce, Moschitti and
 * Basili (2011). Each word becomes (RELATION earlier dependents (TAG lemma) later dependents). */
#include "items/tree/conllu.h"

#include <stdlib.h>

enum { ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC, COLUMNS };

/* Words go by their IDs. Word 0 is the head of the roots, and in a link stands for none. */
typedef struct {
    mc_passage relation, tag, lemma;
    mc_location head_location;
    size_t head;
    size_t dependent, sibling; /* the first that is not yet in the tree; the next of its head's */
    bool placed;               /* its tag and lemma are in the tree */
} word;

static mc_status split_columns(mc_passage line, mc_passage columns[COLUMNS], mc_context *context)
{
    if (mc_span_begins(mc_span_trim(line.text), "("))
        return mc_fail_at(context, line.location,
                          "this looks like %s, but the trees are being read as CoNLL-U; give them "
                          "all in one format",
                          mc_tree_guess_format(line.text) == MC_TREES_NEWICK ? "Newick"
                                                                             : "Penn brackets");
    mc_span rest = line.text;
    mc_location location = line.location;
    size_t count = 0;
    for (bool more = true; more && count < COLUMNS; count++) {
        const size_t left = rest.size;
        const mc_span cell = mc_span_take(&rest, "\t");
        more = cell.size < left;
        columns[count] = (mc_passage){mc_span_trim(cell), location};
        location = mc_location_within((mc_passage){cell, location}, cell.size + more);
    }
    const char *blank = memchr(line.text.data, ' ', line.text.size);
    if (count == 1 && blank != NULL)
        return mc_fail_at(context, mc_location_within(line, (size_t)(blank - line.text.data)),
                          "the line has spaces and no tabs, but only tabs separate the columns of "
                          "CoNLL-U");
    if (count < COLUMNS)
        return mc_fail_at(context, location,
                          "the line has %zu column%s, but CoNLL-U has %d; put a tab between each "
                          "two, and _ in an empty one",
                          count, mc_plural(count), COLUMNS);
    if (mc_span_trim(rest).size > 0)
        return mc_fail_at(context, location,
                          "the line has more than the %d columns of CoNLL-U; remove the others",
                          COLUMNS);
    return MC_OK;
}

/* True of the ID of a multiword token, 1-2, or of an empty node, 1.1. Neither is in the tree. */
static bool has_two_numbers(mc_span id)
{
    size_t number = 0;
    return mc_span_to_size(mc_span_take(&id, "-."), &number) && mc_span_to_size(id, &number);
}

static mc_status check_id(mc_passage id, size_t due, mc_context *context)
{
    size_t number = 0;
    if (!mc_span_to_size(id.text, &number))
        return mc_fail_at(context, id.location, "the ID is '%s', and not like 1, 1-2 or 1.1",
                          mc_excerpt_of(id.text).text);
    if (number != due)
        return mc_fail_at(context, id.location, "the ID is %zu where %zu is due; %s", number, due,
                          number == 1 ? "end each sentence with a blank line"
                                      : "number a sentence's words 1, 2, 3, with no blank line");
    return MC_OK;
}

static bool is_unspecified(mc_passage column)
{
    return column.text.size == 0 || mc_span_is(column.text, "_");
}

static mc_status take_word(const mc_passage columns[COLUMNS], word *taken, mc_context *context)
{
    const mc_passage head = columns[HEAD];
    *taken = (word){columns[DEPREL], columns[is_unspecified(columns[UPOS]) ? XPOS : UPOS],
                    columns[is_unspecified(columns[LEMMA]) ? FORM : LEMMA], head.location};
    if (is_unspecified(head))
        return mc_fail_at(context, head.location,
                          "the word has no HEAD, so the sentence is not parsed; run a dependency "
                          "parser on it");
    if (!mc_span_to_size(head.text, &taken->head))
        return mc_fail_at(context, head.location, "the HEAD is '%s', and not a word's ID or 0",
                          mc_excerpt_of(head.text).text);
    return MC_OK;
}

static mc_status read_words(const mc_line_buffer *lines, word *words, size_t *count,
                            mc_context *context)
{
    for (size_t i = 0; i < lines->count; i++) {
        const mc_passage line = mc_line_buffer_at(lines, i);
        MC_TRY(mc_check_tree_text(line, context));
        if (mc_is_conllu_comment(line.text))
            continue;
        mc_passage columns[COLUMNS] = {0};
        MC_TRY(split_columns(line, columns, context));
        if (has_two_numbers(columns[ID].text))
            continue;
        MC_TRY(check_id(columns[ID], ++*count, context));
        MC_TRY(take_word(columns, &words[*count], context));
    }
    if (*count == 0)
        return mc_fail_at(context, mc_line_buffer_at(lines, 0).location,
                          "the sentence has no words before a blank line ends it");
    return MC_OK;
}

static mc_status link_dependents(word *words, size_t count, mc_context *context)
{
    for (size_t id = 1; id <= count; id++)
        if (words[id].head > count)
            return mc_fail_at(context, words[id].head_location,
                              "the HEAD is %zu, but the sentence ends after word %zu",
                              words[id].head, count);
    for (size_t id = count; id > 0; id--) {
        words[id].sibling = words[words[id].head].dependent;
        words[words[id].head].dependent = id;
    }
    return MC_OK;
}

static mc_status open_node(mc_tree_builder *builder, mc_passage label)
{
    MC_TRY(mc_builder_open(builder));
    MC_TRY(mc_builder_add_text(builder, label.text));
    return mc_builder_label(builder, label.location);
}

static mc_status place_word(mc_tree_builder *builder, word *own)
{
    own->placed = true;
    MC_TRY(open_node(builder, own->tag));
    MC_TRY(open_node(builder, own->lemma));
    MC_TRY(mc_builder_close(builder));
    return mc_builder_close(builder);
}

/* Adds every word that hangs from word 0, depth first. */
static mc_status walk(word *words, mc_tree_builder *builder)
{
    for (size_t id = 0; id > 0 || words[0].dependent > 0;) {
        word *own = &words[id];
        if (id > 0 && !own->placed && (own->dependent == 0 || own->dependent > id))
            MC_TRY(place_word(builder, own));
        if (own->dependent > 0) {
            id = own->dependent;
            own->dependent = words[id].sibling;
            MC_TRY(open_node(builder, words[id].relation));
        } else {
            id = own->head;
            MC_TRY(mc_builder_close(builder));
        }
    }
    return MC_OK;
}

/* The heads of a word that the walk has missed lead into a cycle, within count steps. */
static mc_status check_cycles(const word *words, size_t count, mc_context *context)
{
    size_t id = 1;
    while (id <= count && words[id].placed)
        id++;
    if (id > count)
        return MC_OK;
    for (size_t step = 0; step < count; step++)
        id = words[id].head;
    return mc_fail_at(
        context, words[id].head_location,
        "the heads form a cycle, so word %zu depends on itself; a root has the HEAD 0", id);
}

mc_status mc_dependency_parse(const mc_line_buffer *lines, mc_tree_builder *builder)
{
    mc_context *context = builder->context;
    MC_AUTO word *words = mc_allocate(lines->count + 1, sizeof *words, context);
    if (words == NULL)
        return MC_NO_MEMORY;
    size_t count = 0;
    MC_TRY(read_words(lines, words, &count, context));
    MC_TRY(link_dependents(words, count, context));
    MC_TRY(mc_builder_open(builder));
    MC_TRY(walk(words, builder));
    MC_TRY(check_cycles(words, count, context));
    return mc_builder_close_unnamed(builder, words[1].head_location);
}
