/* Building a leaf's trees. */
#include "items/common/unicode.h"
#include "items/tree/reader.h"

#include <stdlib.h>
#include <string.h>

void mc_builder_clear(mc_tree_builder *builder)
{
    free(builder->open);
    free(builder->text);
}

mc_status mc_builder_open(mc_tree_builder *builder)
{
    if (builder->node_count + builder->depth >= MC_MAX_TREE_NODES)
        return mc_fail(builder->context, MC_BAD_DATA, "the trees have more than %d nodes in all",
                       MC_MAX_TREE_NODES);
    MC_TRY(mc_reserve(&builder->open, &builder->open_capacity, builder->depth + 1,
                      sizeof *builder->open, builder->context));
    if (builder->depth > 0)
        builder->open[builder->depth - 1].children++;
    builder->open[builder->depth++] = (mc_tree_node){0};
    return MC_OK;
}

mc_status mc_builder_add_text(mc_tree_builder *builder, mc_span text)
{
    if (text.size == 0)
        return MC_OK;
    MC_TRY(mc_reserve(&builder->text, &builder->text_capacity, builder->text_size + text.size, 1,
                      builder->context));
    memcpy(builder->text + builder->text_size, text.data, text.size);
    builder->text_size += text.size;
    return MC_OK;
}

mc_status mc_builder_label(mc_tree_builder *builder, mc_location location)
{
    mc_passage label = {{builder->text_size > 0 ? builder->text : "", builder->text_size},
                        location};
    builder->text_size = 0;
    if (builder->training->shape)
        return MC_OK;
    MC_AUTO char *composed = NULL;
    MC_TRY(mc_compose_passage(&label, &composed, builder->context));
    return mc_intern_after(&builder->training->labels, &builder->set->labels, label.text.data,
                           label.text.size, &builder->open[builder->depth - 1].label,
                           builder->context);
}

mc_status mc_builder_close(mc_tree_builder *builder)
{
    mc_trees *trees = &builder->set->trees;
    MC_TRY(mc_reserve(&trees->nodes, &builder->node_capacity, builder->node_count + 1,
                      sizeof *trees->nodes, builder->context));
    trees->nodes[builder->node_count++] = builder->open[--builder->depth];
    return MC_OK;
}

mc_status mc_builder_close_unnamed(mc_tree_builder *builder, mc_location location)
{
    if (builder->open[0].children == 1)
        return MC_OK;
    MC_TRY(mc_builder_label(builder, location));
    return mc_builder_close(builder);
}

mc_status mc_builder_end_tree(mc_tree_builder *builder, mc_kernel *leaf, size_t line)
{
    mc_trees *trees = &builder->set->trees;
    MC_TRY(mc_reserve(&trees->starts, &builder->start_capacity, trees->count + 2,
                      sizeof *trees->starts, builder->context));
    MC_TRY(mc_reserve(&leaf->items->lines, &builder->line_capacity, leaf->rows + 1,
                      sizeof *leaf->items->lines, builder->context));
    leaf->items->lines[leaf->rows++] = line;
    trees->starts[0] = 0;
    trees->starts[++trees->count] = builder->node_count;
    builder->depth = 0;
    return builder->training->unordered ? mc_builder_sort_last(builder) : MC_OK;
}

void mc_builder_drop_tree(mc_tree_builder *builder)
{
    const mc_trees *trees = &builder->set->trees;
    builder->node_count = trees->count > 0 ? trees->starts[trees->count] : 0;
    builder->depth = builder->text_size = 0;
}
