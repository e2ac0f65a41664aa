/* The kernel interface over trees. */
#include "base/options.h"
#include "items/tree/trees.h"

#include <stdlib.h>

static void clear_items(void *data)
{
    mc_tree_set *set = data;
    free(set->trees.starts);
    free(set->trees.nodes);
    mc_interner_clear(&set->labels);
}

static mc_status pick(mc_kernel *picked, const mc_kernel *kernel, mc_index items,
                      mc_context *context)
{
    const mc_tree_set *set = mc_row_items(kernel);
    mc_tree_set *copy = mc_row_items(picked);
    *copy = *set;
    copy->labels = (mc_interner){0};
    const mc_trees *all = &set->trees;
    copy->trees.count = items.count;
    copy->trees.nodes = mc_ragged_pick(all->nodes, sizeof *all->nodes, all->starts, 1, items,
                                       &copy->trees.starts, context);
    if (copy->trees.nodes == NULL)
        return MC_NO_MEMORY;
    return mc_vocabulary_copy(&copy->labels, &set->labels, context);
}

/* Flags that are saved as one count. Version 1 has only the first. */
enum { SHAPE = 1, UNORDERED = 2 };

static size_t version(const mc_kernel *kernel)
{
    const mc_tree_set *set = mc_column_items(kernel);
    return set->unordered || set->format == MC_TREES_CONLLU ? 2 : MC_FIRST_VERSION;
}

static void save(const mc_kernel *kernel, mc_encoder *encoder)
{
    const mc_tree_set *set = mc_row_items(kernel);
    const mc_trees *trees = &set->trees;
    if (kernel->training == NULL) {
        mc_put_formula(encoder, kernel->formula, kernel->parameters);
        mc_put_size(encoder, set->format);
        mc_put_size(encoder, (set->shape ? SHAPE : 0) | (set->unordered ? UNORDERED : 0));
        mc_put_size(encoder, set->header);
        mc_put_size(encoder, set->field);
    }
    mc_put_interner(encoder, &set->labels);
    mc_put_array(encoder, trees->starts, trees->count + 1, sizeof *trees->starts);
    mc_put_array(encoder, trees->nodes, trees->starts[trees->count], sizeof *trees->nodes);
}

static bool has_unordered_form(const mc_formula *formula)
{
    return strcmp(formula->name, "allsubtree") != 0;
}

static void load_options(mc_kernel *kernel, mc_decoder *decoder)
{
    mc_tree_set *set = mc_row_items(kernel);
    kernel->formula = mc_get_formula(decoder, mc_tree_formulas, kernel->parameters);
    set->format = (mc_tree_format)mc_get_size(decoder, MC_TREES_CONLLU);
    const size_t flags = mc_get_size(decoder, SHAPE | UNORDERED);
    set->shape = flags & SHAPE;
    set->unordered = flags & UNORDERED;
    set->header = mc_get_size(decoder, 1);
    set->field = mc_get_size(decoder, SIZE_MAX);
    mc_expect(decoder, set->format != MC_TREES_GUESS);
    mc_expect(decoder, version(kernel) == MC_FIRST_VERSION || decoder->version > MC_FIRST_VERSION);
    if (set->unordered && kernel->formula != NULL)
        mc_expect(decoder, has_unordered_form(kernel->formula));
}

static bool is_one_tree(const mc_trees *trees, size_t tree, size_t label_count)
{
    size_t roots = 0;
    for (size_t i = trees->starts[tree]; i < trees->starts[tree + 1]; i++) {
        const mc_tree_node node = trees->nodes[i];
        if (node.label >= label_count || node.children > roots)
            return false;
        roots = roots - node.children + 1;
    }
    return roots == 1;
}

static void load(mc_kernel *kernel, mc_decoder *decoder)
{
    mc_tree_set *set = mc_row_items(kernel);
    mc_trees *trees = &set->trees;
    if (kernel->training == NULL)
        load_options(kernel, decoder);
    kernel->items->has_previews = true;
    mc_get_interner(decoder, &set->labels);
    trees->count = kernel->rows;
    const size_t nodes = mc_get_starts(decoder, trees->count, MC_MAX_TREE_NODES, &trees->starts);
    trees->nodes = mc_get_array(decoder, nodes, sizeof *trees->nodes);
    for (size_t i = 0; i < trees->count && decoder->status == MC_OK; i++)
        mc_expect(decoder, is_one_tree(trees, i, mc_tree_label_count(kernel)));
}

const mc_kernel_type mc_tree_type = {
    .name = "tree",
    .items_size = sizeof(mc_tree_set),
    .formulas = mc_tree_formulas,
    MC_KIND_FUNCTIONS,
    .overflow_remedy = "normalise with ktree -N, or lower ktree -l",
    .reader = &mc_tree_item_reader,
    .pick = pick,
    .version = version,
    .save = save,
    .load = load,
    .clear_items = clear_items,
};

/* Every kernel has the decay as its first parameter. At 1, the few largest fragments of a sentence
 * outweigh all those that it shares with others. */
static void decay_by_default(mc_kernel *kernel, const mc_choice *choice)
{
    for (size_t i = 0; i < MC_COUNT(choice->settings) && choice->settings[i].name != NULL; i++)
        if (strcmp(choice->settings[i].name, "lambda") == 0)
            return;
    kernel->parameters[0] = 0.4;
}

mc_kernel *mc_tree_read_as(mc_source *trees, const mc_tree_options *options,
                           const mc_tree_input *input, mc_context *context)
{
    mc_tree_input own;
    if (mc_copy_options(&own, sizeof own, input, context) != MC_OK)
        return NULL;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_leaf_choose(&mc_tree_type, &options->kernel, context);
    if (kernel == NULL)
        return NULL;
    if (own.unordered && !has_unordered_form(kernel->formula)) {
        mc_fail(context, MC_BAD_USAGE,
                "allsubtree has no form for unordered trees, whose distinct fragments cannot be "
                "counted quickly; use the kernel sst");
        return NULL;
    }
    mc_tree_set *set = mc_row_items(kernel);
    *set = (mc_tree_set){.format = options->format,
                         .shape = options->shape,
                         .header = options->header,
                         .unordered = own.unordered != 0,
                         .field = options->field};
    if (mc_leaf_read(kernel, trees, context) != MC_OK)
        return NULL;
    if (set->format == MC_TREES_CONLLU)
        decay_by_default(kernel, &options->kernel);
    return MC_TAKE(kernel);
}

mc_kernel *mc_tree_read(mc_source *trees, const mc_tree_options *options, mc_context *context)
{
    return mc_tree_read_as(trees, options, NULL, context);
}
