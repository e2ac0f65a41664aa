#include "answers.h"

#include "io/text/quote.h"
#include "model/predict.h"

void answers_clear(answer_writer *answers)
{
    mc_growing_clear(&answers->held);
    mc_names_clear(&answers->names);
}

/* The cells of --keep, from one of a batch's items or gaps on. */
static mc_text_cells kept_cells(const mc_new_items *batch, size_t row)
{
    const mc_metadata_columns *kept = batch->kept;
    if (kept == NULL)
        return (mc_text_cells){0};
    const size_t width = kept->headings.count;
    return (mc_text_cells){width, kept->headings.text,
                           kept->cells.count > 0 ? kept->cells.text + row * width : NULL};
}

/* Those of one target are value, low and high. Several go by their names, as in a, a_low, a_high.
 */
static mc_status name_intervals(const mc_model *model, mc_names *headings, mc_context *context)
{
    static const char *const alone[] = {"value", "low", "high"}, *const endings[] = {"", "_low",
                                                                                     "_high"};
    const size_t targets = model->offsets->size2;
    for (size_t k = 0; k < targets; k++) {
        const char *name = k < model->headings.count ? model->headings.text[k] : "";
        for (size_t j = 0; j < 3; j++)
            MC_TRY(targets == 1 ? mc_names_add_text(headings, alone[j], context)
                   : name[0] != '\0'
                       ? mc_names_add_format(headings, context, "%s%s", name, endings[j])
                       : mc_names_add_format(headings, context, "%s%zu", alone[j], k + 1));
    }
    return MC_OK;
}

/* With no rows it writes just the header, if one is due. */
static mc_status write_held(answer_writer *answers, mc_text_cells kept)
{
    cli_session *session = answers->session;
    const gsl_matrix rows = mc_view(answers->held.values, answers->held.rows,
                                    mc_result_columns(answers->model, answers->result));
    if (rows.size1 == 0 && (session->past_headings || !(session->names || kept.count > 0)))
        return MC_OK;
    cli_items items = cli_result_items(answers->model, answers->result, &rows);
    const mc_names *classes = &answers->model->classes;
    mc_names scored;
    if (answers->result == MC_CLASS_SCORES) {
        scored = (mc_names){classes->text + classes->count - rows.size2, rows.size2};
        items.headings = &scored;
    }
    MC_AUTO_NAMES mc_names ends = {0};
    if (answers->result == MC_INTERVALS) {
        MC_TRY(name_intervals(answers->model, &ends, session->context));
        items.headings = &ends;
    }
    items.names = &answers->names;
    items.kept = kept;
    MC_TRY(cli_write_items(session, &items));
    session->past_headings = true;
    answers->held.rows = 0;
    mc_names_clear(&answers->names);
    return MC_OK;
}

static mc_status hold_names(answer_writer *answers, const mc_kernel *items, mc_index rows)
{
    const cli_session *session = answers->session;
    const mc_names *names = session->names ? mc_kernel_ids(items) : mc_kernel_names(items);
    /* Strings and trees have previews only in batches that are small enough to look at. */
    const bool shown = session->names || (session->style.form == MC_TABLE && names->count > 0 &&
                                          answers->names.count == answers->held.rows);
    if (!shown)
        mc_names_clear(&answers->names);
    for (size_t i = 0; shown && i < rows.count; i++)
        MC_TRY(names->count > 0 ? mc_names_add_text(&answers->names, names->text[mc_at(rows, i)],
                                                    session->context)
                                : mc_names_add_format(&answers->names, session->context, "%zu",
                                                      answers->done + i + 1));
    return MC_OK;
}

/* Holds the results from one row up to another. A batch of gaps alone has none. */
static mc_status hold(answer_writer *answers, const mc_kernel *items, const gsl_matrix *results,
                      size_t first, size_t end)
{
    if (results == NULL || first == end)
        return MC_OK;
    MC_TRY(hold_names(answers, items, mc_range(first, end - first)));
    answers->done += end - first;
    const gsl_matrix band = mc_part(results, first, 0, end - first, results->size2);
    return mc_growing_append(&answers->held, &band, answers->session->context);
}

static mc_status write_cell(const cli_session *session, const char *text, char separator)
{
    MC_TRY(mc_write_name(session->output, text, separator, session->context));
    return mc_sink_write(session->output, &separator, 1, session->context);
}

/* An empty answer has as many fields as any other, so that a reader of CSV keeps it as a row. Its
 * id is NULL if there is no column of ids, and so are its kept cells if they are not known. */
static mc_status write_gap(answer_writer *answers, const char *id, mc_text_cells kept)
{
    const cli_session *session = answers->session;
    const mc_form form = session->style.form;
    const char separator = form == MC_CSV ? ',' : '\t';
    answers->done++;
    if (session->names && (id != NULL || answers->has_ids))
        MC_TRY(write_cell(session, id != NULL ? id : "", separator));
    else if (session->names)
        MC_TRY(mc_sink_print(session->output, session->context, "%zu%c", answers->done, separator));
    for (size_t j = 0; j < kept.count; j++)
        MC_TRY(write_cell(session, kept.cells != NULL ? kept.cells[j] : "", separator));
    const bool aligned = form == MC_TABLE && kept.count == 0;
    const size_t fields = aligned ? 1 : mc_result_columns(answers->model, answers->result);
    for (size_t i = 1; i < fields; i++)
        MC_TRY(mc_sink_write(session->output, &separator, 1, session->context));
    return mc_sink_write(session->output, "\n", 1, session->context);
}

/* Writes the gaps that came before the headings of the kept cells were known. */
static mc_status catch_up(answer_writer *answers, const mc_new_items *batch)
{
    const mc_text_cells kept = kept_cells(batch, 0), empty = {kept.count, kept.headings};
    while (answers->done < batch->first) {
        MC_TRY(write_held(answers, empty));
        MC_TRY(write_gap(answers, NULL, empty));
    }
    return MC_OK;
}

mc_status answers_write(answer_writer *answers, const mc_new_items *batch)
{
    cli_session *session = answers->session;
    const mc_metadata_columns *ids = batch->ids, *kept = batch->kept;
    const bool ended = mc_new_item_count(batch) == 0;
    if (kept != NULL && kept->headings.count == 0 && !ended)
        return MC_OK;
    MC_AUTO_MATRIX gsl_matrix *results = NULL;
    if (batch->kernel != NULL) {
        answers->has_ids |= mc_kernel_ids(batch->kernel)->count > 0;
        results =
            mc_model_evaluate(answers->model, answers->result, batch->kernel, session->context);
        if (results == NULL)
            return session->context->status;
    }
    MC_TRY(catch_up(answers, batch));
    size_t first = 0; /* of the results between two gaps */
    for (size_t i = 0; i < batch->gaps.count; first = mc_at(batch->gaps, i++)) {
        const size_t end = mc_at(batch->gaps, i);
        MC_TRY(hold(answers, batch->kernel, results, first, end));
        MC_TRY(write_held(answers, kept_cells(batch, first + i)));
        MC_TRY(write_gap(answers, ids != NULL ? ids->cells.text[end + i] : NULL,
                         kept_cells(batch, end + i)));
    }
    if (results != NULL)
        MC_TRY(hold(answers, batch->kernel, results, first, results->size1));
    /* An npy array begins with its height. A table's columns line up only among the rows that are
     * written together, and not at all beside kept cells. */
    const mc_form form = session->style.form;
    if (!ended && (form == MC_NPY || (form == MC_TABLE && !batch->paused && kept == NULL)))
        return MC_OK;
    MC_TRY(write_held(answers, kept_cells(batch, first + batch->gaps.count)));
    return ended ? MC_OK : mc_sink_flush(session->output, session->context);
}
