/* Reading FASTQ records (Cock, Fields, Goto, Heuer and Rice, 2010).
 *
 * A line of qualities may begin with '@' or '+', so only their number, which is that of the bases,
 * tells where a record ends. A record is therefore measured before any of it is consumed. */
#include "items/string/reader.h"

/* A look at the record that comes next in the source. */
typedef struct {
    mc_source *source;
    size_t count;    /* of the items in the batch */
    size_t offset;   /* of the line after the current one */
    mc_passage line; /* without blanks at its end; text.data is NULL at a pause or the end */
    bool paused;
    size_t title_line, plus_line; /* the second is 0 until it is found */
    size_t bases;
} survey;

static mc_status advance(survey *record, mc_context *context)
{
    mc_span *text = &record->line.text;
    *text = (mc_span){0};
    record->line.location.line++;
    MC_TRY(mc_batch_ends(record->source, record->offset, record->count, &record->paused, context));
    if (!record->paused)
        MC_TRY(mc_text_peek_line(record->source, &record->offset, text, context));
    while (text->size > 0 && mc_is_among(text->data[text->size - 1], " \t"))
        text->size--;
    return MC_OK;
}

/* Bases and qualities are visible ASCII characters. */
static mc_status check_characters(mc_passage line, const char *what, mc_context *context)
{
    for (size_t i = 0; i < line.text.size; i++)
        if ((uint8_t)(line.text.data[i] - '!') > '~' - '!')
            return mc_fail_at(context, mc_location_within(line, i),
                              "a space, a control character or a byte beyond ASCII stands among "
                              "the %s of a FASTQ record",
                              what);
    return MC_OK;
}

static mc_status survey_bases(survey *record, mc_context *context)
{
    for (;;) {
        MC_TRY(advance(record, context));
        const mc_passage line = record->line;
        if (record->paused)
            return MC_OK;
        if (line.text.data == NULL)
            return mc_fail_at(context, line.location,
                              "the input ends before the '+' line of the record that begins on "
                              "line %zu; it may have been cut short",
                              record->title_line);
        if (mc_span_begins(line.text, "@"))
            return mc_fail_at(context, line.location,
                              "the record that begins on line %zu has no '+' line and no qualities",
                              record->title_line);
        if (mc_span_begins(line.text, "+")) {
            record->plus_line = line.location.line;
            return MC_OK;
        }
        MC_TRY(check_characters(line, "bases", context));
        record->bases += line.text.size;
    }
}

/* How many qualities there are up to a place. */
typedef struct {
    size_t count;
    mc_location end;
} qualities;

static mc_status reject_count(const survey *record, qualities found, mc_context *context)
{
    return mc_fail_at(context, found.end,
                      "the record that begins on line %zu has %zu base%s but %zu qualit%s%s",
                      record->title_line, record->bases, mc_plural(record->bases), found.count,
                      found.count == 1 ? "y" : "ies",
                      record->line.text.data == NULL ? "; the input may have been cut short" : "");
}

/* Too few qualities and the whole of the next record may add up to the right number. Wrapped
 * qualities may also have lines that begin with '@' and '+', but all before the last are as wide.
 */
typedef struct {
    size_t lines, width;
    bool uneven, has_title, has_plus;
} wrapping;

/* Takes a line of qualities that is not the last. */
static void watch_wrapping(wrapping *seen, mc_span line)
{
    seen->uneven |= seen->lines++ > 0 && line.size != seen->width;
    seen->width = line.size;
    seen->has_plus |= seen->has_title && mc_span_begins(line, "+");
    seen->has_title |= mc_span_begins(line, "@");
}

/* If the count goes wrong, a further line that began with '@' was the next record's title. */
static mc_status survey_qualities(survey *record, mc_context *context)
{
    qualities found = {0, {record->line.location.file, record->plus_line + 1, 1}};
    const qualities none = found;
    qualities before_title = {0};
    wrapping seen = {0};
    while (found.count < record->bases) {
        MC_TRY(advance(record, context));
        const mc_passage line = record->line;
        if (record->paused)
            return MC_OK;
        if (line.text.data == NULL)
            break;
        if (before_title.end.line == 0 && line.location.line > record->plus_line + 1 &&
            mc_span_begins(line.text, "@"))
            before_title = found;
        const mc_status status = check_characters(line, "qualities", context);
        if (status != MC_OK)
            return before_title.end.line > 0 ? reject_count(record, before_title, context) : status;
        found.end = line.location;
        found.end.column += mc_min(line.text.size, record->bases - found.count);
        found.count += line.text.size;
        if (found.count < record->bases)
            watch_wrapping(&seen, line.text);
    }
    if (seen.uneven && seen.has_plus)
        found = none;
    if (found.count == record->bases)
        return MC_OK;
    return reject_count(record, before_title.end.line > 0 ? before_title : found, context);
}

/* Surveys the record that the next line begins. It leaves title_line 0 if that begins none. */
static mc_status survey_record(survey *record, mc_context *context)
{
    MC_TRY(advance(record, context));
    record->line.text = mc_after_byte_order_mark(record->line.text);
    if (mc_span_trim(record->line.text).size == 0)
        return MC_OK;
    if (!mc_span_begins(record->line.text, "@"))
        return mc_fail_at(context, record->line.location,
                          "a record should begin here with '@', as kstring --fastq, and a model "
                          "made with it, take only FASTQ records");
    record->title_line = record->line.location.line;
    MC_TRY(survey_bases(record, context));
    return record->paused ? MC_OK : survey_qualities(record, context);
}

static mc_status take_line(mc_fastq *fastq, mc_passage *line, mc_context *context)
{
    const mc_status status = mc_lines_next_whole(&fastq->input->lines, line, context);
    fastq->input->stuck = status != MC_OK;
    return status;
}

mc_status mc_fastq_next(mc_fastq *fastq, size_t count, mc_passage *title, mc_context *context)
{
    mc_item_input *input = fastq->input;
    for (; fastq->lines_left > 0; fastq->lines_left--)
        MC_TRY(take_line(fastq, title, context));
    for (;;) {
        mc_source *source = input->lines.source;
        survey record = {source, count,
                         .line.location = {mc_source_name(source), input->lines.count, 1}};
        mc_context trial = mc_quiet_subcontext(context);
        const mc_status status = survey_record(&record, &trial);
        *title = (mc_passage){0};
        if (record.paused)
            return MC_OK;
        /* After a fault, the next record is the first that gets as far as its '+' line. */
        fastq->lost &= record.plus_line == 0;
        if (status == MC_OK || status == MC_BAD_DATA)
            MC_TRY(mc_item_input_next(input, count, title, context));
        if (status != MC_OK && !(status == MC_BAD_DATA && fastq->lost)) {
            fastq->lost = true;
            return mc_fail(context, status, "%s", trial.message);
        }
        fastq->lost &= !input->ended;
        if (title->text.data == NULL)
            return MC_OK;
        if (status == MC_OK && record.title_line > 0) {
            title->text = mc_after_byte_order_mark(title->text);
            fastq->base_lines = record.plus_line - record.title_line - 1;
            fastq->lines_left = record.line.location.line - record.title_line;
            return MC_OK;
        }
    }
}

mc_status mc_fastq_sequence(mc_fastq *fastq, mc_splitter *splitter, mc_context *context)
{
    for (size_t i = 0; i < fastq->base_lines; i++) {
        mc_passage line;
        MC_TRY(take_line(fastq, &line, context));
        fastq->lines_left--;
        MC_TRY(mc_split(splitter, line, context));
    }
    return MC_OK;
}
