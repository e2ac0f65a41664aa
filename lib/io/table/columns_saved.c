/* Copying, saving and loading mc_columns. mercer-formats(5) gives the layout. */
#include "io/table/rows.h"

#include <stdio.h>
#include <stdlib.h>

enum { LISTED = 1, EXTENDED = 2, DATED = 4, AUTOMATIC = 8, FINGERPRINTS = 16 };

void mc_columns_clear(mc_columns *columns)
{
    free(columns->positions);
    free(columns->runs);
    free(columns->reserved);
    free(columns->dates);
    free(columns->fingerprint_type);
    for (size_t i = 0; i < columns->category_count; i++)
        mc_interner_clear(&columns->categories[i].levels);
    free(columns->categories);
    mc_names_clear(&columns->headings);
    *columns = (mc_columns){0};
}

size_t mc_column_position(const mc_columns *columns, size_t index)
{
    if (columns->runs == NULL)
        return columns->positions[index];
    const mc_column_run *run = &columns->runs[columns->run_count - 1];
    while (run->index > index)
        run--;
    return run->first + index - run->index;
}

static mc_status copy_categories(mc_columns *copy, const mc_columns *columns, mc_context *context)
{
    copy->categories = mc_allocate(columns->category_count, sizeof *copy->categories, context);
    if (copy->categories == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < columns->category_count; i++) {
        const mc_interner *levels = &columns->categories[i].levels;
        mc_category *category = &copy->categories[copy->category_count++];
        *category = columns->categories[i];
        category->levels = (mc_interner){0};
        for (uint32_t code = 0, same; code < levels->count; code++) {
            const mc_span level = mc_interned_span(levels, code);
            MC_TRY(mc_intern(&category->levels, level.data, level.size, &same, context));
        }
    }
    return MC_OK;
}

mc_status mc_columns_copy(mc_columns *copy, const mc_columns *columns, mc_context *context)
{
    *copy = *columns;
    copy->headings = (mc_names){0};
    copy->categories = NULL;
    copy->category_count = 0;
    if (columns->runs != NULL)
        copy->runs = mc_duplicate(columns->runs, columns->run_count, sizeof *copy->runs, context);
    else
        copy->positions = mc_duplicate(columns->positions, columns->count, sizeof(size_t), context);
    copy->reserved =
        mc_duplicate(columns->reserved, mc_reserved_count(columns), sizeof(size_t), context);
    if (columns->dates != NULL)
        copy->dates = mc_duplicate(columns->dates, columns->count, sizeof *copy->dates, context);
    if (columns->fingerprint_type != NULL)
        copy->fingerprint_type = mc_duplicate_text(columns->fingerprint_type, context);
    if ((copy->runs == NULL && copy->positions == NULL) || copy->reserved == NULL ||
        (columns->dates != NULL && copy->dates == NULL) ||
        (columns->fingerprint_type != NULL && copy->fingerprint_type == NULL))
        return MC_NO_MEMORY;
    MC_TRY(copy_categories(copy, columns, context));
    return mc_names_add_all(&copy->headings, &columns->headings, context);
}

size_t mc_columns_version(const mc_columns *columns)
{
    return columns->category_count + columns->run_count + mc_reserved_count(columns) > 0 ||
                   columns->automatic || columns->fingerprint_type != NULL
               ? 2
               : MC_FIRST_VERSION;
}

static void put_extension(mc_encoder *encoder, const mc_columns *columns)
{
    mc_put_size(encoder, columns->run_count);
    for (size_t i = 0; i < columns->run_count; i++) {
        mc_put_size(encoder, columns->runs[i].first);
        mc_put_size(encoder, columns->runs[i].end);
    }
    mc_put_size(encoder, columns->target_count);
    mc_put_size(encoder, columns->id_count);
    mc_put_array(encoder, columns->reserved, mc_reserved_count(columns), sizeof(size_t));
    mc_put_size(encoder, columns->id_is_text);
    mc_put_size(encoder, columns->category_count);
    for (size_t i = 0; i < columns->category_count; i++) {
        mc_put_size(encoder, columns->categories[i].position);
        mc_put_size(encoder, columns->categories[i].numeric);
        mc_put_interner(encoder, &columns->categories[i].levels);
    }
}

void mc_put_columns(mc_encoder *encoder, const mc_columns *columns)
{
    const bool extended = mc_columns_version(columns) > MC_FIRST_VERSION;
    const size_t count = columns->runs != NULL ? 0 : columns->count;
    mc_put_size(encoder, columns->file_width);
    mc_put_size(encoder, count);
    mc_put_array(encoder, columns->positions, count, sizeof *columns->positions);
    mc_put_names(encoder, &columns->headings);
    mc_put_size(encoder, columns->label);
    /* Only sparse rows use from_zero and only others use label_is_text, so they share a flag. */
    mc_put_size(encoder, columns->from_zero || columns->label_is_text);
    mc_put_size(encoder, (columns->listed ? LISTED : 0) | (extended ? EXTENDED : 0) |
                             (columns->dates != NULL ? DATED : 0) |
                             (columns->automatic ? AUTOMATIC : 0) |
                             (columns->fingerprint_type != NULL ? FINGERPRINTS : 0));
    if (extended)
        put_extension(encoder, columns);
    for (size_t i = 0; columns->dates != NULL && i < count; i++)
        mc_put_size(encoder, columns->dates[i]);
    if (columns->fingerprint_type != NULL)
        mc_put_text(encoder, columns->fingerprint_type);
}

/* Reads the length of a list whose elements take two sizes or more, and allocates it as zeros. */
static void *get_list(mc_decoder *decoder, size_t *count, size_t size)
{
    *count = mc_get_size(decoder, (decoder->size - decoder->position) / (2 * sizeof(size_t)));
    void *list = *count > 0 ? mc_allocate(*count, size, decoder->context) : NULL;
    if (list == NULL && *count > 0) {
        decoder->status = MC_NO_MEMORY;
        *count = 0;
    }
    return list;
}

static void get_runs(mc_decoder *decoder, mc_columns *columns)
{
    columns->runs = get_list(decoder, &columns->run_count, sizeof *columns->runs);
    if (columns->runs == NULL)
        return;
    mc_expect(decoder, columns->count == 0 && columns->headings.count == 0);
    free(MC_TAKE(columns->positions));
    for (size_t i = 0; i < columns->run_count; i++) {
        mc_column_run *run = &columns->runs[i];
        run->first = mc_get_size(decoder, columns->file_width);
        run->end = mc_get_size(decoder, columns->file_width);
        run->index = columns->count;
        if (mc_expect(decoder, run->first < run->end && (i == 0 || run[-1].end <= run->first)))
            columns->count += run->end - run->first;
    }
}

static void get_categories(mc_decoder *decoder, mc_columns *columns)
{
    columns->categories = get_list(decoder, &columns->category_count, sizeof(mc_category));
    mc_expect(decoder, columns->categories == NULL || columns->runs == NULL);
    for (size_t i = 0; i < columns->category_count && decoder->status == MC_OK; i++) {
        mc_category *category = &columns->categories[i];
        category->position = mc_get_size(decoder, columns->file_width);
        category->numeric = mc_get_size(decoder, 1) == 1;
        mc_get_interner(decoder, &category->levels);
        mc_expect(decoder, category->position < columns->file_width && category->levels.count > 0 &&
                               (i == 0 || category[-1].position < category->position) &&
                               mc_column_index(columns, category->position) == MC_NO_FIELD);
    }
}

static void get_extension(mc_decoder *decoder, mc_columns *columns)
{
    get_runs(decoder, columns);
    const size_t targets = mc_get_size(decoder, UINT32_MAX), ids = mc_get_size(decoder, 1);
    columns->reserved = mc_get_array(decoder, targets + ids, sizeof *columns->reserved);
    if (columns->reserved != NULL) {
        columns->target_count = targets;
        columns->id_count = ids;
        for (size_t i = 0; i < targets + ids; i++)
            mc_expect(decoder, columns->reserved[i] < columns->file_width &&
                                   mc_column_index(columns, columns->reserved[i]) == MC_NO_FIELD);
    }
    columns->id_is_text = mc_get_size(decoder, 1) == 1;
    get_categories(decoder, columns);
}

static void get_dates(mc_decoder *decoder, mc_columns *columns)
{
    if (!mc_expect(decoder, columns->automatic && columns->runs == NULL && columns->count > 0))
        return;
    columns->dates = mc_allocate(columns->count, sizeof *columns->dates, decoder->context);
    if (columns->dates == NULL)
        decoder->status = MC_NO_MEMORY;
    for (size_t i = 0; columns->dates != NULL && i < columns->count; i++)
        columns->dates[i] = mc_get_size(decoder, 1) == 1;
}

static void get_fingerprint_type(mc_decoder *decoder, mc_columns *columns)
{
    const char *type = mc_get_text(decoder);
    if (!mc_expect(decoder, columns->count == columns->file_width && columns->count <= MC_WIDEST &&
                                columns->headings.count == 0 && columns->dates == NULL))
        return;
    if ((columns->fingerprint_type = mc_duplicate_text(type, decoder->context)) == NULL)
        decoder->status = MC_NO_MEMORY;
}

void mc_get_columns(mc_decoder *decoder, mc_columns *columns)
{
    *columns = (mc_columns){.file_width = mc_get_size(decoder, MC_WIDEST_SPARSE)};
    const size_t width = columns->file_width, count = mc_get_size(decoder, width);
    size_t *positions = mc_get_array(decoder, count, sizeof *positions);
    columns->positions = positions;
    columns->count = positions != NULL ? count : 0;
    for (size_t i = 0; i < columns->count; i++)
        mc_expect(decoder, positions[i] < width && (i == 0 || positions[i - 1] < positions[i]));
    mc_get_names(decoder, &columns->headings);
    mc_expect(decoder, columns->headings.count == 0 || columns->headings.count == width);
    columns->label = mc_get_size(decoder, width);
    columns->from_zero = columns->label_is_text = mc_get_size(decoder, 1) == 1;
    const size_t flags =
        mc_get_size(decoder, decoder->version > MC_FIRST_VERSION
                                 ? LISTED | EXTENDED | DATED | AUTOMATIC | FINGERPRINTS
                                 : LISTED);
    columns->listed = (flags & LISTED) != 0;
    columns->automatic = (flags & AUTOMATIC) != 0;
    if (flags & EXTENDED)
        get_extension(decoder, columns);
    if (flags & DATED)
        get_dates(decoder, columns);
    if (flags & FINGERPRINTS)
        get_fingerprint_type(decoder, columns);
    mc_expect(decoder, columns->runs != NULL || width <= MC_WIDEST);
}

static int compare_with_run(const void *key, const void *element)
{
    const size_t position = *(const size_t *)key;
    const mc_column_run *run = element;
    return (position >= run->end) - (position < run->first);
}

size_t mc_column_index(const mc_columns *columns, size_t position)
{
    if (columns->runs != NULL) {
        const mc_column_run *run =
            bsearch(&position, columns->runs, columns->run_count, sizeof *run, compare_with_run);
        return run != NULL ? run->index + position - run->first : MC_NO_FIELD;
    }
    const size_t *found = columns->count == 0
                              ? NULL
                              : bsearch(&position, columns->positions, columns->count,
                                        sizeof position, mc_compare_sizes);
    return found != NULL ? (size_t)(found - columns->positions) : MC_NO_FIELD;
}

mc_status mc_require_width(size_t width, mc_context *context)
{
    if (width > MC_WIDEST)
        return mc_fail(context, MC_BAD_DATA, "the table has %zu columns, over the limit of %d",
                       width, MC_WIDEST);
    char what[64];
    snprintf(what, sizeof what, "one row of %zu columns", width);
    /* A column takes a position and its flags, besides its value. */
    const size_t each = sizeof(double) + sizeof(size_t) + 2;
    return mc_require_memory((double)(width * each), what, "raise --memory", context);
}

mc_status mc_columns_expand(mc_columns *columns, mc_context *context)
{
    if (columns->runs == NULL)
        return MC_OK;
    MC_TRY(mc_require_width(columns->file_width, context));
    size_t *position = columns->positions = mc_allocate(columns->count, sizeof(size_t), context);
    if (position == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < columns->run_count; i++)
        for (size_t j = columns->runs[i].first; j < columns->runs[i].end; j++)
            *position++ = j;
    free(MC_TAKE(columns->runs));
    columns->run_count = 0;
    return MC_OK;
}
