/* The levels of categories. They go by their bytes, since 3.1 and 3.10 may be two versions. But a
 * new row may spell a number otherwise than training did, as pandas does beside a gap. */
#include "io/table/column_list.h"
#include "io/table/rows.h"
#include "io/text/metadata.h"
#include "io/text/number.h"
#include "io/text/spelling.h"

#include <math.h>
#include <stdlib.h>

/* What a reader of new rows keeps for each category. */
struct mc_level_lookup {
    bool noted_unseen, noted_spelling;
    mc_interner values; /* the normal forms of the levels, once one has been needed */
    uint32_t *codes;    /* of the first level with each of those */
};

void mc_level_lookups_clear(mc_table_input *input)
{
    for (size_t j = 0; input->lookups != NULL && j < input->training->category_count; j++) {
        mc_interner_clear(&input->lookups[j].values);
        free(input->lookups[j].codes);
    }
    free(MC_TAKE(input->lookups));
}

/* The shortest spelling of a level that is a number, which lies in the buffer; else the level. */
static mc_span normal_form(mc_span level, const mc_category *category, mc_number_text *buffer)
{
    /* Longer codes that differ in their last digits could round to one number. */
    enum { EXACT_DIGITS = 15 };
    if (!category->numeric || level.size > EXACT_DIGITS)
        return level;
    const mc_cell number = mc_cell_read(level);
    if ((number.kind != MC_CELL_NUMBER && number.kind != MC_CELL_COMMA_NUMBER) ||
        isinf(number.value))
        return level;
    *buffer = mc_format_number(number.value == 0 ? 0 : number.value, 0);
    return mc_span_of(buffer->text);
}

bool mc_is_known_level(mc_span cell, const mc_columns *columns)
{
    uint32_t code;
    for (size_t j = 0; j < columns->category_count && cell.size > 0; j++)
        if (mc_intern_find(&columns->categories[j].levels, cell.data, cell.size, &code))
            return true;
    return false;
}

mc_status mc_note_alike_levels(const mc_columns *columns, size_t most, const char *file,
                               mc_context *context)
{
    for (size_t j = 0, noted = 0; j < columns->category_count && noted < most; j++) {
        const mc_category *category = &columns->categories[j];
        MC_AUTO_INTERNER mc_interner seen = {0};
        for (uint32_t code = 0, first; code < category->levels.count; code++) {
            mc_number_text buffer;
            const mc_span level = mc_interned_span(&category->levels, code);
            MC_TRY(
                mc_intern_loosely(&seen, normal_form(level, category, &buffer), &first, context));
            if (first == code)
                continue;
            mc_note(
                context,
                "%s: '%s' and '%s' are two levels of column %s; if they are one, spell them alike",
                file, mc_excerpt_of(mc_interned_span(&category->levels, first)).text,
                mc_excerpt_of(level).text,
                mc_name_column(&columns->headings, category->position).text);
            noted++;
            break;
        }
    }
    return MC_OK;
}

static mc_status index_values(struct mc_level_lookup *lookup, const mc_category *category,
                              mc_context *context)
{
    lookup->codes = mc_allocate(category->levels.count, sizeof *lookup->codes, context);
    if (lookup->codes == NULL)
        return MC_NO_MEMORY;
    for (uint32_t code = (uint32_t)category->levels.count, number; code-- > 0;) {
        mc_number_text buffer;
        const mc_span value =
            normal_form(mc_interned_span(&category->levels, code), category, &buffer);
        MC_TRY(mc_intern(&lookup->values, value.data, value.size, &number, context));
        lookup->codes[number] = code;
    }
    return MC_OK;
}

/* Gives the code of a level that training lacks in that spelling. */
static mc_status match_unseen(mc_table_input *input, size_t index, mc_span level, size_t line,
                              uint32_t *code, mc_context *context)
{
    const mc_columns *training = input->training;
    const mc_category *category = &training->categories[index];
    if (input->lookups == NULL)
        input->lookups = mc_allocate(training->category_count, sizeof *input->lookups, context);
    if (input->lookups == NULL)
        return MC_NO_MEMORY;
    struct mc_level_lookup *lookup = &input->lookups[index];
    if (category->numeric && lookup->codes == NULL)
        MC_TRY(index_values(lookup, category, context));
    mc_number_text buffer;
    const mc_span value = normal_form(level, category, &buffer);
    uint32_t number;
    const bool found =
        lookup->codes != NULL && mc_intern_find(&lookup->values, value.data, value.size, &number);
    *code = found ? lookup->codes[number] : MC_UNSEEN_LEVEL;
    bool *noted = found ? &lookup->noted_spelling : &lookup->noted_unseen;
    if (*noted)
        return MC_OK;
    *noted = true;
    const mc_column_name column = mc_name_column(&training->headings, category->position);
    if (found)
        mc_note(context, "%s:%zu: '%s' in column %s is read as training's level '%s'",
                mc_source_name(input->source), line, mc_excerpt_of(level).text, column.text,
                mc_excerpt_of(mc_interned_span(&category->levels, *code)).text);
    else
        mc_note(context,
                "%s:%zu: column %s has the level '%s'%s, which was not seen in training; it and "
                "any other such match no level",
                mc_source_name(input->source), line, column.text, mc_excerpt_of(level).text,
                level.size == 0 ? " (a gap)" : "");
    return MC_OK;
}

mc_status mc_add_levels(mc_table_input *input, size_t line, mc_rows *rows, mc_context *context)
{
    mc_category *categories = mc_defining_columns(input)->categories;
    for (size_t j = 0; j < rows->categories; j++) {
        mc_interner *levels = &categories[j].levels;
        uint32_t *code = &rows->codes[rows->count * rows->categories + j];
        const mc_span cell = input->text.cells[input->text.metadata_count + j];
        if (mc_intern_find(levels, cell.data, cell.size, code))
            continue;
        const mc_span level = mc_is_gap(cell) ? mc_span_of("") : cell;
        if (input->learns)
            MC_TRY(mc_intern(levels, level.data, level.size, code, context));
        else if (!mc_intern_find(levels, level.data, level.size, code))
            MC_TRY(match_unseen(input, j, level, line, code, context));
    }
    return MC_OK;
}
