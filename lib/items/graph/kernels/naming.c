/* The feature tables of the kernels that count features. */
#include "items/graph/kernels/counts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

mc_status mc_naming_add(mc_naming *name, const char *text, size_t length, mc_context *context)
{
    if (name->earlier.size + name->length + length > MC_MAX_FEATURE_TEXT)
        return mc_fail(context, MC_BAD_DATA,
                       "the feature table is too large: its names take more than the limit of %s; "
                       "use fewer graphs or steps",
                       mc_format_size(MC_MAX_FEATURE_TEXT).text);
    MC_TRY(mc_reserve(&name->text, &name->capacity, name->length + length + 1, 1, context));
    memcpy(name->text + name->length, text, length);
    name->length += length;
    name->text[name->length] = '\0';
    return MC_OK;
}

static mc_status add_escaped(mc_naming *name, mc_span span, mc_context *context)
{
    const char *signs =
        mc_graphs_of(name->kernel)->edge_labels != NULL ? "\\*()-\x7f[|]" : "\\*()-\x7f";
    if (span.size == 0)
        return mc_naming_add(name, "*", 1, context);
    for (size_t i = 0; i < span.size; i++) {
        const unsigned char byte = (unsigned char)span.data[i];
        const bool plain = byte > ' ' && strchr(signs, byte) == NULL;
        char text[8];
        const int length = snprintf(text, sizeof text, plain ? "%c" : "\\x%02X", byte);
        MC_TRY(mc_naming_add(name, text, (size_t)length, context));
    }
    return MC_OK;
}

mc_status mc_naming_add_label(mc_naming *name, uint32_t label, mc_context *context)
{
    return add_escaped(name, mc_graph_label(name->kernel, label), context);
}

mc_status mc_naming_add_edge(mc_naming *name, const mc_span *labels, size_t count,
                             mc_context *context)
{
    for (size_t i = 0; i < count; i++) {
        MC_TRY(mc_naming_add(name, i == 0 ? "[" : "|", 1, context));
        MC_TRY(add_escaped(name, labels[i], context));
    }
    return mc_naming_add(name, "]", 1, context);
}

static void clear_naming(mc_naming *name)
{
    mc_interner_clear(&name->earlier);
    free(name->key);
    free(name->text);
}

static mc_status name_feature(mc_naming *name, mc_span key, mc_context *context)
{
    name->key_length = key.size / sizeof *name->key;
    MC_TRY(
        mc_reserve(&name->key, &name->key_capacity, name->key_length, sizeof *name->key, context));
    memcpy(name->key, key.data, key.size);
    char prefix[16];
    name->length = 0;
    MC_TRY(mc_naming_add(name, prefix, (size_t)snprintf(prefix, sizeof prefix, "%u:", name->key[0]),
                         context));
    MC_TRY(mc_counting_kind_of(name->kernel)->write_name(name, context));
    uint32_t number = 0;
    return mc_intern(&name->earlier, name->text, name->length, &number, context);
}

static mc_status list_terms(const mc_counts *counts, const mc_interner *names,
                            mc_feature_list *list, mc_context *context)
{
    for (size_t i = 0; i < counts->items; i++)
        for (size_t t = counts->starts[i]; t < counts->ends[i]; t++) {
            const mc_span name = mc_interned_text(names, counts->terms[t].feature);
            MC_TRY(mc_feature_add(list, i, name.data, name.size, counts->terms[t].count, context));
        }
    return MC_OK;
}

/* The graphs are counted afresh, so that only their own features appear, even for new items. With
 * one shard the features are numbered without gaps, each after those that its key refers to. */
mc_status mc_graph_counts_features(const mc_kernel *kernel, mc_feature_list *list,
                                   mc_context *context)
{
    MC_CLEANUP(mc_graph_counts_clear) mc_graph_counts counted = {0};
    mc_dictionary_begin(&counted.dictionary, &counted.dictionary, 1);
    MC_TRY(mc_count_graph_features(kernel, &counted, context));
    MC_TRY(mc_feature_list_check(list, (double)counted.counts.features, context));
    MC_CLEANUP(clear_naming) mc_naming name = {kernel};
    const mc_interner *keys = &counted.dictionary.shards[0].keys;
    for (uint32_t feature = 0; feature < counted.counts.features; feature++)
        MC_TRY(name_feature(&name, mc_interned_text(keys, feature), context));
    return list_terms(&counted.counts, &name.earlier, list, context);
}
