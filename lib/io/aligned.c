#include "io/aligned.h"

/* True if a cell is words, and not just numbers with single spaces between them. */
static bool has_word(mc_span cell)
{
    for (size_t start = 0, end = 0; start < cell.size; start = ++end) {
        while (end < cell.size && strchr(" \t,;", cell.data[end]) == NULL)
            end++;
        if (mc_cell_read((mc_span){cell.data + start, end - start}).kind == MC_CELL_TEXT)
            return true;
    }
    return false;
}

/* True if every row from the first on is numbers, after a name or not. */
static mc_status has_body(mc_records *records, const mc_sample *trial, size_t first, bool *body,
                          mc_context *context)
{
    *body = first < trial->count;
    for (size_t i = first; i < trial->count && *body; i++) {
        MC_TRY(mc_records_seek(records, trial->rows[i].start, context));
        const mc_span name = records->fields[0];
        const bool numeric = mc_cell_is_numeral(name);
        *body = records->count == trial->width && trial->rows[i].numbers > 0 &&
                trial->rows[i].numbers - numeric == trial->width - 1 &&
                (numeric || trial->short_header || has_word(name));
    }
    return MC_OK;
}

/* True if the rows from the first on have the same shape, and any header is as wide. */
static bool is_regular(const mc_sample *sample, size_t first)
{
    if (first >= sample->count || sample->rows[0].count != sample->width)
        return false;
    for (size_t i = first; i < sample->count; i++)
        if (sample->rows[i].count != sample->width || sample->rows[i].numbers == 0 ||
            sample->rows[i].texts != sample->rows[first].texts)
            return false;
    return true;
}

static mc_status is_aligned(mc_records *records, mc_sample *trial, const mc_sample *rival,
                            bool *aligned, mc_context *context)
{
    mc_span top;
    MC_TRY(mc_sample_take(trial, records, context));
    const mc_sample_row *row = &trial->rows[0];
    records->next = row->start;
    MC_TRY(mc_records_line(records, &top, context));
    trial->width = trial->rows[trial->count - 1].count;
    trial->short_header = row->count + 1 == trial->width && mc_span_begins(top, "  ");
    const size_t first = trial->short_header || (row->count == trial->width && row->numbers == 0);
    *aligned = false;
    if (trial->short_header || !is_regular(rival, first))
        MC_TRY(has_body(records, trial, first, aligned, context));
    return MC_OK;
}

mc_status mc_try_aligned(mc_records *records, mc_sample *sample, mc_context *context)
{
    mc_span line;
    const mc_position origin = records->next;
    const char separator = records->separator;
    records->next = sample->rows[sample->count - 1].start;
    MC_TRY(mc_records_line(records, &line, context));
    records->next = origin;
    if (memmem(line.data, line.size, "  ", 2) == NULL)
        return MC_OK;
    MC_AUTO_SAMPLE mc_sample trial = {0};
    bool aligned = false;
    records->separator = MC_SPACES;
    records->wide_gaps = true;
    MC_TRY(is_aligned(records, &trial, sample, &aligned, context));
    records->next = origin;
    if (aligned) {
        mc_sample_swap(sample, &trial);
    } else {
        records->separator = separator;
        records->wide_gaps = false;
    }
    return MC_OK;
}
