#include "model_plot/items.h"

#include "items/vector/vector.h"
#include "model/predict.h"
#include "model_plot/kinds.h"
#include "model_plot/support.h"
#include "predict/true_labels.h"

typedef struct {
    model_items *items;
    true_labels labels;
    bool guessed; /* which column has them */
    support_vectors support;
} gathering;

void model_items_clear(model_items *items)
{
    mc_growing_clear(&items->rows);
    mc_labels_free(items->labels);
}

static void clear_gathering(gathering *job)
{
    true_labels_clear(&job->labels);
    support_clear(&job->support);
}

/* The column of a training table that looked like labels, or else the only one that was not read,
 * unless that is the first, where ids stand; or else its width. */
static size_t likely_labels(const mc_columns *columns)
{
    if (columns->label < columns->file_width || columns->file_width != columns->count + 1 ||
        columns->id_count > 0)
        return columns->label;
    size_t position = 0;
    while (position < columns->count && mc_column_position(columns, position) == position)
        position++;
    return position > 0 ? position : columns->file_width;
}

/* Where training had no -t, has the model look for labels as if -t had named that column. */
static mc_status guess_label_column(mc_model *model, bool are_classes, bool *guessed,
                                    mc_context *context)
{
    const mc_kernel *leaf = model->kernel;
    while (leaf->type->arity > 0)
        leaf = leaf->operands[0];
    if (leaf->type != &mc_vector_type || leaf->items->target_columns != NULL)
        return MC_OK;
    const mc_columns *columns = &mc_set_of(leaf)->columns;
    const size_t position = likely_labels(columns);
    if (position >= columns->file_width || (columns->label_is_text && !are_classes))
        return MC_OK;
    *guessed = true;
    char number[MC_SHOWN_WIDTH];
    snprintf(number, sizeof number, "%zu", position + 1);
    leaf->items->target_columns = mc_duplicate_text(number, context);
    return leaf->items->target_columns != NULL ? MC_OK : MC_NO_MEMORY;
}

/* Sets an item's row but for its results. Its label is an index among those found, or -1. */
static mc_status describe(gathering *job, const mc_new_items *batch, size_t item, double *row,
                          mc_context *context)
{
    const model_plane *plane = job->items->plane;
    bool labelled = false, is_support = false;
    if (batch->labelled != NULL && batch->labelled->columns[MC_TARGET_CELLS].headings.count > 0)
        MC_TRY(true_labels_add(&job->labels, batch->labelled, item, &labelled, context));
    row[ITEM_LABEL] = labelled ? (double)(job->labels.values.rows - 1) : -1;
    if (plane == NULL)
        return MC_OK;
    plane_locate(plane, batch->kernel, item, row);
    MC_TRY(support_has(&job->support, batch, item, row, &is_support, context));
    row[ITEM_IS_SUPPORT] = is_support;
    return MC_OK;
}

static mc_status take_batch(void *data, const mc_new_items *batch, mc_context *context)
{
    gathering *job = data;
    if (batch->kernel == NULL)
        return MC_OK;
    model_items *items = job->items;
    MC_AUTO_MATRIX gsl_matrix *results =
        mc_model_evaluate(items->model, items->result, batch->kernel, context);
    MC_AUTO_MATRIX gsl_matrix *rows =
        results != NULL ? mc_matrix_zeros(results->size1, ITEM_RESULTS + results->size2, context)
                        : NULL;
    if (rows == NULL)
        return context->status;
    for (size_t i = 0; i < rows->size1; i++) {
        MC_TRY(describe(job, batch, i, mc_row(rows, i), context));
        memcpy(mc_row(rows, i) + ITEM_RESULTS, mc_row(results, i), results->size2 * sizeof(double));
    }
    MC_TRY(
        mc_require_memory((double)((items->rows.rows + rows->size1) * rows->size2) * sizeof(double),
                          "the items of the picture", "raise --memory", context));
    return mc_growing_append(&items->rows, rows, context);
}

/* Of several targets, the one that is drawn goes by its name if they have names. */
static mc_status choose_target(const gathering *job, mc_targets *targets, mc_context *context)
{
    model_items *items = job->items;
    const mc_names *own = &items->model->headings, *given = &targets->headings;
    const bool several = is_regression(items->model) && own->count > 1;
    const char *name = several ? own->text[items->target] : "";
    size_t target = several ? mc_names_find(given, name) : 0;
    if (target == given->count && given->count == own->count && given->text[0][0] == '\0')
        target = items->target;
    if (target == given->count)
        return mc_fail(context, MC_BAD_DATA,
                       "the labels have no column '%s', the target that is drawn; give it with -y, "
                       "or choose another with --score",
                       mc_show(name).text);
    items->labels = MC_TAKE(targets->labels[target]);
    items->heading = mc_show(given->text[target]);
    if (job->guessed && is_regression(items->model))
        mc_note(context, "the targets are taken from the column '%s'; -y chooses another",
                items->heading.text);
    return MC_OK;
}

static mc_status find_labels(gathering *job, cli_session *session)
{
    model_items *items = job->items;
    MC_AUTO_TARGETS mc_targets targets = {0};
    job->labels.unlabelled = 0; /* drop_incomplete has the note */
    if (session->labels != NULL)
        MC_TRY(cli_read_targets(session, items->rows.rows, &targets));
    else if (job->labels.values.rows > 0)
        MC_TRY(true_labels_finish(&job->labels, &targets, session->context));
    const gsl_matrix indices = model_items_part(items, ITEM_LABEL, 1);
    for (size_t i = 0; session->labels != NULL && i < indices.size1; i++)
        *mc_row(&indices, i) = (double)i;
    return targets.headings.count > 0 ? choose_target(job, &targets, session->context) : MC_OK;
}

static mc_status drop_incomplete(model_items *items, const mc_source *source, mc_context *context)
{
    const gsl_matrix rows = model_items_part(items, 0, items->rows.columns);
    mc_labels *labels = items->labels;
    size_t kept = 0;
    for (size_t i = 0; i < rows.size1; i++) {
        const double *row = mc_row(&rows, i), label = row[ITEM_LABEL];
        if (isnan(row[ITEM_X]) || isnan(row[ITEM_Y]) || (labels != NULL && label < 0))
            continue;
        if (labels != NULL && labels->class_of != NULL)
            labels->class_of[kept] = labels->class_of[(size_t)label];
        if (labels != NULL && labels->values != NULL)
            labels->values[kept] = labels->values[(size_t)label];
        memmove(mc_row(&rows, kept++), row, rows.size2 * sizeof *row);
    }
    if (kept == 0)
        return mc_fail_at(context, mc_source_location(source), "there are no whole items to draw");
    if (kept < rows.size1)
        mc_note(context, "left out %zu item%s with a gap for a label or a coordinate",
                rows.size1 - kept, mc_plural(rows.size1 - kept));
    items->rows.rows = kept;
    if (labels != NULL)
        labels->count = kept;
    return MC_OK;
}

mc_status model_items_read(model_items *items, cli_session *session, mc_source *source)
{
    mc_context *context = session->context;
    mc_model *model = items->model;
    MC_CLEANUP(clear_gathering) gathering job = {items, {!is_regression(model)}};
    const bool looks =
        session->labels == NULL && !(items->plane != NULL && makes_up_classes(model));
    if (looks)
        MC_TRY(guess_label_column(model, job.labels.are_classes, &job.guessed, context));
    if (items->plane != NULL)
        MC_TRY(support_find(&job.support, items->plane, context));
    const mc_stream_options options = {.labels = looks ? MC_TAKE_LABELS : MC_IGNORE_LABELS};
    MC_TRY(mc_model_stream(model, &source, 1, options, take_batch, &job, context));
    if (items->rows.rows > 0)
        MC_TRY(find_labels(&job, session));
    return drop_incomplete(items, source, context);
}
