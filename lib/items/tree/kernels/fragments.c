/* The feature tables of the tree kernels. A fragment is named in Penn brackets, with a backslash
 * before any space, bracket or backslash in a label.
 *
 * Limits, besides those of every table: a tree may have as many fragments, counted by occurrence,
 * as a table may have features, and their names as many bytes as a table's. */
#include "items/tree/kernels/forest.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t start, length; /* in the text */
    double weight;
} fragment;

/* A node on the stack of the postorder traversal, whose parent is yet to come. */
typedef struct {
    fragment label;
    size_t first, count; /* the fragments that begin at it */
    size_t choice;       /* which is in its parent's fragment, from 1; 0 for none */
    uint32_t key;        /* if children are paired, like ones share it */
} branch;

/* A child's share of a fragment, while the fragment's name is put in order. */
typedef struct {
    fragment name;
    char *const *text;
    bool chosen;
} part;

typedef struct {
    const mc_kernel *kernel;
    mc_tree_settings settings;
    bool *on_leaf;  /* whether each label is on any leaf */
    uint32_t *keys; /* of every node */
    branch *branches;
    part *parts;
    char *text;
    fragment *fragments; /* of the current tree */
    size_t length, text_capacity, count, capacity;
} listing;

static void clear_listing(listing *job)
{
    free(job->on_leaf);
    free(job->keys);
    free(job->branches);
    free(job->parts);
    free(job->text);
    free(job->fragments);
}

/* Gives like nodes one key: that of their label for partial, and else of their production. Unless
 * children are paired, no two nodes are like. */
static mc_status find_keys(listing *job, const mc_trees *trees, size_t largest, mc_context *context)
{
    MC_AUTO_INTERNER mc_interner productions = {0};
    MC_AUTO uint32_t *labels = mc_allocate(largest + 1, sizeof *labels, context);
    if (labels == NULL)
        return MC_NO_MEMORY;
    for (size_t item = 0; item < trees->count; item++)
        for (size_t i = trees->starts[item], depth = 0; i < trees->starts[item + 1]; i++) {
            const mc_tree_node node = trees->nodes[i];
            labels[depth] = node.label;
            depth -= node.children;
            job->keys[i] = job->settings.pairs_children ? node.label : (uint32_t)i;
            if (job->settings.pairs_children && job->settings.variant != MC_PARTIAL)
                MC_TRY(mc_intern(&productions, labels + depth,
                                 (node.children + (size_t)1) * sizeof *labels, &job->keys[i],
                                 context));
            labels[depth++] = node.label;
        }
    return MC_OK;
}

/* The number of ways to choose among the fragments of some children, up to just past the limit. */
static size_t count_choices(const branch *children, size_t count)
{
    double ways = 1, singles = 0, pairs = 0;
    for (size_t c = 0; c < count; c++) {
        pairs += singles * (double)children[c].count;
        singles += (double)children[c].count;
        if (c + 1 < count && children[c + 1].key == children[c].key)
            continue;
        ways *= 1 + singles + pairs;
        singles = pairs = 0;
    }
    return (size_t)fmin(ways, MC_MAX_FEATURES + 1);
}

/* Refuses a tree with too many fragments. */
static mc_status count_fragments(const listing *job, const mc_trees *trees, size_t item,
                                 mc_context *context)
{
    const mc_tree_variant variant = job->settings.variant;
    size_t total = 0;
    for (size_t i = trees->starts[item], depth = 0; i < trees->starts[item + 1]; i++) {
        const size_t children = trees->nodes[i].children;
        size_t count = children > 0 || variant == MC_PARTIAL;
        depth -= children;
        if (variant != MC_SUBTREE)
            count *= count_choices(job->branches + depth, children);
        job->branches[depth++] = (branch){.count = count, .key = job->keys[i]};
        total += count;
    }
    if (total <= MC_MAX_FEATURES)
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the feature table is too large: %s has more fragments than the limit of %d; "
                   "use smaller trees",
                   mc_describe_item(job->kernel, item).text, MC_MAX_FEATURES);
}

static mc_status reserve_text(listing *job, size_t more, mc_context *context)
{
    if (job->length + more > MC_MAX_FEATURE_TEXT)
        return mc_fail(context, MC_BAD_DATA,
                       "the feature table is too large: the names of one tree's fragments take "
                       "more than the limit of %s; use smaller trees",
                       mc_format_size(MC_MAX_FEATURE_TEXT).text);
    return mc_reserve(&job->text, &job->text_capacity, job->length + more + 1, 1, context);
}

static mc_status write_label(listing *job, uint32_t label, fragment *written, mc_context *context)
{
    const mc_span name = mc_tree_label(job->kernel, label);
    MC_TRY(reserve_text(job, 2 * name.size, context));
    *written = (fragment){job->length, 0, 1};
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] != '\0' && strchr(" ()\\", name.data[i]) != NULL)
            job->text[job->length++] = '\\';
        job->text[job->length++] = name.data[i];
    }
    written->length = job->length - written->start;
    return MC_OK;
}

/* Appends a character and a copy of some earlier text, and reserves one more byte. */
static mc_status write_part(listing *job, char before, fragment name, mc_context *context)
{
    MC_TRY(reserve_text(job, 1 + name.length, context));
    job->text[job->length++] = before;
    memcpy(job->text + job->length, job->text + name.start, name.length);
    job->length += name.length;
    return MC_OK;
}

static mc_status keep(listing *job, fragment made, mc_context *context)
{
    if (!isfinite(made.weight))
        return mc_fail(context, MC_BAD_DATA, "a fragment's weight overflows; use a smaller lambda");
    MC_TRY(mc_reserve(&job->fragments, &job->capacity, job->count + 1, sizeof made, context));
    job->fragments[job->count++] = made;
    return MC_OK;
}

static int compare_parts(const void *first, const void *second)
{
    const part *a = first, *b = second;
    return mc_compare_texts((mc_span){*a->text + a->name.start, a->name.length},
                            (mc_span){*b->text + b->name.start, b->name.length});
}

/* Sorts the parts of an unordered fragment, and gives the root of the number of its symmetries:
 * two chosen parts that are equal can be paired with two others in both ways. */
static double sort_parts(part *parts, size_t count)
{
    double factor = 1;
    qsort(parts, count, sizeof *parts, compare_parts);
    for (size_t p = 1; p < count; p++)
        if (parts[p].chosen && compare_parts(&parts[p - 1], &parts[p]) == 0)
            factor *= M_SQRT2;
    return factor;
}

/* Adds the fragment made of each child's chosen fragment. A child with no choice appears as a bare
 * label, or in the partial tree kernel is left out. */
static mc_status join(listing *job, fragment label, const branch *children, size_t count,
                      double weight, mc_context *context)
{
    size_t parts = 0;
    for (size_t c = 0, last = 0; c < count; c++) {
        const branch *child = &children[c];
        if (child->choice == 0 && job->settings.variant == MC_PARTIAL)
            continue;
        const fragment name =
            child->choice > 0 ? job->fragments[child->first + child->choice - 1] : child->label;
        weight *= name.weight;
        if (parts > 0 && !job->settings.pairs_children)
            weight *= pow(job->settings.lambda, (double)(c - last - 1));
        job->parts[parts++] = (part){name, &job->text, child->choice > 0};
        last = c;
    }
    if (job->settings.pairs_children)
        weight *= sort_parts(job->parts, parts);
    const size_t start = job->length;
    MC_TRY(write_part(job, '(', label, context));
    for (size_t p = 0; p < parts; p++)
        MC_TRY(write_part(job, ' ', job->parts[p].name, context));
    job->text[job->length++] = ')';
    return keep(job, (fragment){start, job->length - start, weight}, context);
}

/* Sets *like to the length of the first run of like children, and counts its chosen ones. */
static size_t count_chosen(const branch *children, size_t count, size_t *like)
{
    size_t chosen = 0;
    for (*like = 0; *like < count && children[*like].key == children[0].key; ++*like)
        chosen += children[*like].choice > 0;
    return chosen;
}

/* Advances the children's choices like an odometer, which passes over those that have three like
 * children; false once they are all 0 again. */
static bool next_choices(branch *children, size_t count)
{
    for (size_t c = 0, like = 0, chosen = 0; c < count; c++, like--) {
        if (like == 0)
            chosen = count_chosen(children + c, count - c, &like);
        chosen -= children[c].choice > 0;
        if (chosen < 2 && children[c].choice++ < children[c].count)
            return true;
        children[c].choice = 0;
    }
    return false;
}

static mc_status list_general(listing *job, fragment label, branch *children, size_t count,
                              mc_context *context)
{
    const bool complete = job->settings.variant == MC_SUBTREE;
    for (size_t c = 0; complete && c < count; c++)
        children[c].choice = children[c].count;
    do
        MC_TRY(join(job, label, children, count, sqrt(job->settings.lambda), context));
    while (!complete && next_choices(children, count));
    return MC_OK;
}

/* Two nodes without their children match with the factor terminal if either is a leaf, and
 * otherwise with 1. So if a label is on both leaves and inner nodes, the inner nodes need an extra
 * feature, "(label)", for the difference. */
static mc_status list_partial(listing *job, mc_tree_node node, fragment label, branch *children,
                              mc_context *context)
{
    const mc_tree_settings *settings = &job->settings;
    const double share = job->on_leaf[node.label] ? settings->terminal : 1;
    const double bare = sqrt(settings->mu) * settings->lambda;
    MC_TRY(keep(job, (fragment){label.start, label.length, bare * sqrt(share)}, context));
    if (node.children > 0 && share > 1)
        return mc_fail(context, MC_BAD_DATA,
                       "there is no feature table, since a label is on both a leaf and an inner "
                       "node and terminal is above 1; use a terminal of at most 1");
    if (node.children > 0 && share < 1)
        MC_TRY(join(job, label, children, 0, bare * sqrt(1 - share), context));
    while (next_choices(children, node.children))
        MC_TRY(join(job, label, children, node.children, sqrt(settings->mu), context));
    return MC_OK;
}

/* Lists the fragments that begin at a node, which then replaces its children on the stack. */
static mc_status list_node(listing *job, mc_tree_node node, branch *children, mc_context *context)
{
    branch made = {.first = job->count};
    MC_TRY(write_label(job, node.label, &made.label, context));
    if (job->settings.variant == MC_PARTIAL)
        MC_TRY(list_partial(job, node, made.label, children, context));
    else if (node.children > 0)
        MC_TRY(list_general(job, made.label, children, node.children, context));
    made.count = job->count - made.first;
    children[0] = made;
    if (node.children > 0 || !job->settings.leaves)
        return MC_OK;
    return keep(job, (fragment){made.label.start, made.label.length, sqrt(job->settings.lambda)},
                context);
}

static mc_status list_tree(listing *job, const mc_trees *trees, size_t item, mc_feature_list *list,
                           mc_context *context)
{
    job->length = job->count = 0;
    for (size_t i = trees->starts[item], depth = 0; i < trees->starts[item + 1]; i++) {
        depth -= trees->nodes[i].children;
        MC_TRY(list_node(job, trees->nodes[i], &job->branches[depth], context));
        job->branches[depth++].key = job->keys[i];
    }
    MC_AUTO_INTERNER mc_interner seen = {0};
    const size_t first = job->settings.variant == MC_COROOTED ? job->branches[0].first : 0;
    for (size_t f = first; f < job->count; f++) {
        const fragment found = job->fragments[f];
        const size_t fresh = seen.count;
        uint32_t number = 0;
        if (job->settings.variant == MC_ALL_SUBTREE)
            MC_TRY(mc_intern(&seen, job->text + found.start, found.length, &number, context));
        if (number == fresh)
            MC_TRY(mc_feature_add(list, item, job->text + found.start, found.length, found.weight,
                                  context));
    }
    return MC_OK;
}

mc_status mc_list_fragments(const mc_kernel *kernel, mc_tree_settings settings,
                            mc_feature_list *list, mc_context *context)
{
    const mc_trees *trees = &((const mc_tree_set *)mc_row_items(kernel))->trees;
    size_t largest = 0;
    for (size_t i = 0; i < trees->count; i++)
        largest = mc_max(largest, mc_tree_size(trees, i));
    MC_CLEANUP(clear_listing)
    listing job = {kernel,
                   settings,
                   mc_allocate(mc_tree_label_count(kernel), sizeof *job.on_leaf, context),
                   mc_allocate(trees->starts[trees->count], sizeof *job.keys, context),
                   mc_allocate(largest, sizeof *job.branches, context),
                   mc_allocate(largest, sizeof *job.parts, context)};
    if (job.on_leaf == NULL || job.keys == NULL || job.branches == NULL || job.parts == NULL)
        return MC_NO_MEMORY;
    MC_TRY(find_keys(&job, trees, largest, context));
    for (size_t i = 0; i < trees->starts[trees->count]; i++)
        job.on_leaf[trees->nodes[i].label] |= trees->nodes[i].children == 0;
    for (size_t i = 0; i < trees->count; i++)
        MC_TRY(count_fragments(&job, trees, i, context));
    for (size_t i = 0; i < trees->count; i++)
        MC_TRY(list_tree(&job, trees, i, list, context));
    return MC_OK;
}
