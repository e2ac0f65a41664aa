#include "graph/census.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The bytes are rough, and take in the sparse index. */
enum { FEATURE_BYTES = 64, TERM_BYTES = 24, TERMS_BETWEEN_CHECKS = 4096 };

static void clear_census(mc_census *census)
{
    mc_interner_clear(&census->keys);
    mc_counts_clear(&census->counts);
    free(census->latest);
    if (census->columns != NULL)
        mc_sparse_index_free(census->columns);
}

void mc_census_free(void *index)
{
    clear_census(index);
    free(index);
}

static mc_status number_feature(mc_census *census, const uint32_t *key, size_t size,
                                uint32_t *feature, mc_context *context)
{
    if (census->known != NULL && mc_intern_find(census->known, key, size, feature))
        return MC_OK;
    MC_TRY(mc_intern(&census->keys, key, size, feature, context));
    *feature += census->known != NULL ? (uint32_t)census->known->count : 0;
    if (*feature < census->counts.features)
        return MC_OK;
    MC_TRY(mc_reserve(&census->latest, &census->latest_capacity, ++census->counts.features,
                      sizeof *census->latest, context));
    census->latest[*feature] = 0;
    return MC_OK;
}

static mc_status check_memory(const mc_census *census, mc_context *context)
{
    const size_t bytes =
        census->keys.size + FEATURE_BYTES * census->keys.count + TERM_BYTES * census->used;
    return mc_require_memory((double)bytes, "counting the graphs' features",
                             "raise --memory, or use fewer graphs or steps", context);
}

mc_status mc_census_add(mc_census *census, const uint32_t *key, size_t length, uint32_t count,
                        uint32_t *feature, mc_context *context)
{
    mc_counts *counts = &census->counts;
    MC_TRY(number_feature(census, key, length * sizeof *key, feature, context));
    size_t *latest = &census->latest[*feature];
    if (*latest > counts->starts[counts->items]) {
        counts->terms[*latest - 1].count += count;
        return MC_OK;
    }
    MC_TRY(mc_reserve(&counts->terms, &census->capacity, census->used + 1, sizeof *counts->terms,
                      context));
    counts->terms[census->used] = (mc_term){*feature, count};
    *latest = ++census->used;
    return census->used % TERMS_BETWEEN_CHECKS == 0 ? check_memory(census, context) : MC_OK;
}

void mc_census_end_graph(mc_census *census)
{
    census->counts.starts[++census->counts.items] = census->used;
}

uint32_t mc_census_key(const mc_census *census, uint32_t feature, size_t place)
{
    size_t size = 0;
    uint32_t number = 0;
    memcpy(&number, mc_interned(&census->keys, feature, &size) + place * sizeof number,
           sizeof number);
    return number;
}

size_t mc_census_key_length(const mc_census *census, uint32_t feature)
{
    size_t size = 0;
    mc_interned(&census->keys, feature, &size);
    return size / sizeof(uint32_t);
}

static mc_status take_census(const mc_kernel *kernel, mc_counter count, mc_census *census,
                             mc_context *context)
{
    mc_counts *counts = &census->counts;
    counts->features = census->latest_capacity = census->known != NULL ? census->known->count : 0;
    census->latest = mc_allocate(counts->features, sizeof *census->latest, context);
    counts->starts = mc_allocate(kernel->rows + 1, sizeof *counts->starts, context);
    counts->terms = mc_allocate(0, sizeof *counts->terms, context);
    if (census->latest == NULL || counts->starts == NULL || counts->terms == NULL)
        return MC_NO_MEMORY;
    MC_TRY(count(kernel, census, context));
    free(MC_TAKE(census->latest));
    return MC_OK;
}

static const mc_census *census_of(const mc_kind_leaf *leaf)
{
    return leaf->index;
}

mc_status mc_census_prepare(mc_kernel *kernel, mc_counter count, mc_context *context)
{
    mc_census *census = mc_allocate(1, sizeof *census, context);
    if (census == NULL)
        return MC_NO_MEMORY;
    ((mc_kind_leaf *)kernel->state)->index = census;
    const mc_census *training = census_of(mc_column_state(kernel));
    census->known = training != census ? &training->keys : NULL;
    MC_TRY(take_census(kernel, count, census, context));
    if (training == census) {
        census->columns = mc_sparse_index_new(&census->counts, context);
        if (census->columns == NULL)
            return MC_NO_MEMORY;
    }
    kernel->cost = mc_sparse_cost(training->columns);
    return MC_OK;
}

mc_status mc_census_fill(const mc_kernel *kernel, mc_index rows, mc_index columns, gsl_matrix *tile,
                         mc_context *context)
{
    return mc_sparse_multiply(&census_of(kernel->state)->counts, rows,
                              census_of(mc_column_state(kernel))->columns, columns, tile, context);
}

mc_status mc_census_diagonal(const mc_kernel *kernel, mc_index rows, double *values,
                             mc_context *context)
{
    (void)context;
    for (size_t i = 0; i < rows.count; i++)
        values[i] = (double)mc_counts_square(&census_of(kernel->state)->counts, mc_at(rows, i));
    return MC_OK;
}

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

mc_status mc_naming_add_number(mc_naming *name, uint32_t number, mc_context *context)
{
    char text[16];
    return mc_naming_add(name, text, (size_t)snprintf(text, sizeof text, "%u:", number), context);
}

mc_status mc_naming_add_label(mc_naming *name, uint32_t label, mc_context *context)
{
    const mc_span span = mc_graph_label(name->kernel, label);
    if (span.size == 0)
        return mc_naming_add(name, "*", 1, context);
    for (size_t i = 0; i < span.size; i++) {
        const unsigned char byte = (unsigned char)span.data[i];
        const bool plain = byte > ' ' && strchr("\\*()-\x7f", byte) == NULL;
        char text[8];
        const int length = snprintf(text, sizeof text, plain ? "%c" : "\\x%02X", byte);
        MC_TRY(mc_naming_add(name, text, (size_t)length, context));
    }
    return MC_OK;
}

static void clear_naming(mc_naming *name)
{
    mc_interner_clear(&name->earlier);
    free(name->text);
}

static mc_status list_terms(const mc_counts *counts, const mc_interner *names,
                            mc_feature_list *list, mc_context *context)
{
    for (size_t i = 0; i < counts->items; i++)
        for (size_t t = counts->starts[i]; t < counts->starts[i + 1]; t++) {
            size_t length = 0;
            const char *text = mc_interned(names, counts->terms[t].feature, &length);
            MC_TRY(mc_feature_add(list, i, text, length, counts->terms[t].count, context));
        }
    return MC_OK;
}

/* A census of its own has no features but those of these graphs, even if they are new items. */
mc_status mc_census_features(const mc_kernel *kernel, mc_counter count, mc_namer write_name,
                             mc_feature_list *list, mc_context *context)
{
    MC_CLEANUP(clear_census) mc_census census = {0};
    MC_TRY(take_census(kernel, count, &census, context));
    MC_TRY(mc_check_feature_count((double)kernel->rows, (double)census.keys.count, context));
    MC_CLEANUP(clear_naming) mc_naming name = {kernel, &census};
    for (uint32_t feature = 0; feature < census.keys.count; feature++) {
        uint32_t number = 0;
        name.length = 0;
        MC_TRY(write_name(&name, feature, context));
        MC_TRY(mc_intern(&name.earlier, name.text, name.length, &number, context));
    }
    return list_terms(&census.counts, &name.earlier, list, context);
}
