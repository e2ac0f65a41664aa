#include "graph/census.h"

#include "base/parallel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The bytes are rough, and take in the sparse index. */
enum { TERM_BYTES = 24, TRIFLING_BYTES = 1 << 19, SHEET_NODES = 2048 };

typedef struct {
    mc_counter counter;
    size_t *firsts;   /* the first graph of each step, and then the end of the last */
    mc_sheet *sheets; /* for each worker */
} counting;

static void clear_census(mc_census *census)
{
    mc_lexicon_clear(&census->lexicon);
    mc_counts_clear(&census->counts);
    mc_sparse_index_free(census->columns);
}

void mc_census_free(void *index)
{
    clear_census(index);
    free(index);
}

mc_status mc_sheet_check_memory(const mc_sheet *sheet, size_t more, mc_context *context)
{
    const size_t bytes = sheet->census->bytes + TERM_BYTES * (sheet->count + more);
    return bytes <= TRIFLING_BYTES
               ? MC_OK
               : mc_require_memory((double)bytes, "counting the graphs' features",
                                   "raise --memory, or use fewer graphs or steps", context);
}

mc_status mc_sheet_number(mc_sheet *sheet, mc_query *keys, size_t count, mc_context *context)
{
    size_t bytes = 0;
    MC_TRY(mc_lexicon_number(&sheet->census->lexicon, keys, count, &bytes, context));
    sheet->census->bytes += bytes;
    MC_TRY(mc_sheet_check_memory(sheet, 0, context));
    return mc_reserve(&sheet->entries, &sheet->capacity, sheet->count + count,
                      sizeof *sheet->entries, context);
}

uint32_t mc_census_key(const mc_census *census, uint32_t feature, size_t place)
{
    size_t size = 0;
    uint32_t number = 0;
    const char *key = mc_interned(&census->lexicon.shelves[0].keys, feature, &size);
    memcpy(&number, key + place * sizeof number, sizeof number);
    return number;
}

size_t mc_census_key_length(const mc_census *census, uint32_t feature)
{
    size_t size = 0;
    mc_interned(&census->lexicon.shelves[0].keys, feature, &size);
    return size / sizeof(uint32_t);
}

static mc_status fill_sheet(void *data, size_t step, size_t worker, mc_context *context)
{
    const counting *job = data;
    /* Neighbouring sheets share cache lines, so the work is done on a copy. */
    mc_sheet sheet = job->sheets[worker];
    sheet.first = job->firsts[step];
    sheet.end = job->firsts[step + 1];
    sheet.count = 0;
    const mc_status status = job->counter.count(&sheet, context);
    job->sheets[worker] = sheet;
    return status;
}

/* A graph's end first counts its entries, and then marks where the next one goes. */
static mc_status file_sheet(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)step;
    const mc_sheet sheet = ((const counting *)data)->sheets[worker];
    mc_counts *counts = &sheet.census->counts;
    MC_TRY(mc_reserve(&counts->terms, &sheet.census->capacity, counts->used + sheet.count,
                      sizeof *counts->terms, context));
    for (size_t i = 0; i < sheet.count; i++)
        counts->ends[sheet.entries[i].graph]++;
    for (size_t g = sheet.first; g < sheet.end; g++) {
        counts->starts[g] = counts->used;
        counts->used += counts->ends[g];
        counts->ends[g] = counts->starts[g];
    }
    for (size_t i = 0; i < sheet.count; i++) {
        const mc_sheet_entry entry = sheet.entries[i];
        counts->terms[counts->ends[entry.graph]++] = entry.term;
        counts->squares[entry.graph] += (uint64_t)entry.term.count * entry.term.count;
        counts->features = mc_max(counts->features, (size_t)entry.term.feature + 1);
    }
    sheet.census->bytes += TERM_BYTES * sheet.count;
    return MC_OK;
}

static bool is_empty(const mc_graphs *graphs, size_t graph)
{
    return graphs->starts[graph] == graphs->starts[graph + 1];
}

/* Gives the number of steps. Graphs with no nodes keep apart, since no limit counts work on them.
 */
static size_t plan_steps(const mc_graphs *graphs, size_t *firsts)
{
    size_t steps = 0;
    for (size_t g = 1; g <= graphs->count; g++)
        if (g == graphs->count ||
            graphs->starts[g] - graphs->starts[firsts[steps]] >= SHEET_NODES ||
            is_empty(graphs, g) != is_empty(graphs, g - 1))
            firsts[++steps] = g;
    return steps;
}

static mc_status take_census(const mc_kernel *kernel, mc_counter counter, mc_census *census,
                             mc_context *context)
{
    const mc_graphs *graphs = mc_census_graphs(kernel);
    MC_TRY(counter.check(kernel, context));
    MC_TRY(mc_counts_begin(&census->counts, graphs->count, 0, 0, context));
    MC_AUTO size_t *firsts = mc_allocate(graphs->count + 1, sizeof *firsts, context);
    MC_AUTO mc_sheet *sheets = mc_allocate(context->threads, sizeof *sheets, context);
    if (firsts == NULL || sheets == NULL)
        return MC_NO_MEMORY;
    for (size_t w = 0; w < context->threads; w++)
        sheets[w] = (mc_sheet){kernel, census};
    counting job = {counter, firsts, sheets};
    const mc_loop loop = {"counting features", plan_steps(graphs, firsts), fill_sheet, file_sheet,
                          &job};
    const mc_status status = mc_parallel(&loop, context);
    for (size_t w = 0; w < context->threads; w++) {
        free(sheets[w].entries);
        free(sheets[w].room);
    }
    return status;
}

static const mc_census *census_of(const mc_kind_leaf *leaf)
{
    return leaf->index;
}

mc_status mc_census_prepare(mc_kernel *kernel, mc_counter counter, mc_context *context)
{
    mc_census *census = mc_allocate(1, sizeof *census, context);
    if (census == NULL)
        return MC_NO_MEMORY;
    ((mc_kind_leaf *)kernel->state)->index = census;
    const mc_census *training = census_of(mc_column_state(kernel));
    mc_lexicon_begin(&census->lexicon, &training->lexicon, MC_MOST_SHELVES);
    MC_TRY(take_census(kernel, counter, census, context));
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
        values[i] = (double)census_of(kernel->state)->counts.squares[mc_at(rows, i)];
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
        for (size_t t = counts->starts[i]; t < counts->ends[i]; t++) {
            size_t length = 0;
            const char *text = mc_interned(names, counts->terms[t].feature, &length);
            MC_TRY(mc_feature_add(list, i, text, length, counts->terms[t].count, context));
        }
    return MC_OK;
}

/* A census of its own has no features but those of these graphs, even if they are new items.
 * With one shelf they are numbered without gaps, each after those that its key names. */
mc_status mc_census_features(const mc_kernel *kernel, mc_counter counter, mc_namer write_name,
                             mc_feature_list *list, mc_context *context)
{
    MC_CLEANUP(clear_census) mc_census census = {0};
    mc_lexicon_begin(&census.lexicon, &census.lexicon, 1);
    MC_TRY(take_census(kernel, counter, &census, context));
    MC_TRY(mc_check_feature_count((double)kernel->rows, (double)census.counts.features, context));
    MC_CLEANUP(clear_naming) mc_naming name = {kernel, &census};
    for (uint32_t feature = 0; feature < census.counts.features; feature++) {
        uint32_t number = 0;
        name.length = 0;
        MC_TRY(write_name(&name, feature, context));
        MC_TRY(mc_intern(&name.earlier, name.text, name.length, &number, context));
    }
    return list_terms(&census.counts, &name.earlier, list, context);
}
