/* Dependency parses in CoNLL-U or CoNLL-X. A sentence is some comments, a line for each word, and a
 * blank line. */
#ifndef MERCER_ITEMS_TREE_CONLLU_H
#define MERCER_ITEMS_TREE_CONLLU_H

#include "items/tree/reader.h"

/* True if the beginning of a file, which may be cut short, is that of a sentence. */
bool mc_looks_like_conllu(mc_span text);

/* It begins as zeros. */
typedef struct {
    mc_line_buffer lines; /* of the sentence so far, which a pause leaves for the next batch */
    size_t count;         /* of the sentences before it, in all files */
    bool has_keys;        /* those of the open file have been chosen */
} mc_conllu_reader;

/* Adds the sentences of the open file to a leaf, until that file or the batch ends. */
mc_status mc_conllu_read(mc_conllu_reader *reader, mc_item_input *input, mc_tree_builder *builder,
                         mc_kernel *leaf, mc_context *context);

static inline bool mc_is_conllu_comment(mc_span line)
{
    return mc_span_begins(mc_span_trim(line), "#");
}

/* Builds the tree of a sentence's lines, and leaves it to be ended. */
mc_status mc_dependency_parse(const mc_line_buffer *lines, mc_tree_builder *builder);

#endif
