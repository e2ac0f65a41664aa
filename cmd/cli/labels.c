/* The columns that a tool pairs with a kernel's items: labels, weights and groups. They are paired
 * by position, so this also says when names or contents show that the pairing is likely to mislead.
 */
#include "io/labels/labels.h"
#include "cli.h"
#include "io/text/metadata.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The column counts from 1, and is 0 if there is none. */
static void note_input(const char *noun, size_t column, const mc_context *context)
{
    if (column > 0)
        mc_note(context,
                "the %ss equal column %zu of the kernel's input; kgram -x %zu leaves it out", noun,
                column, column);
}

/* Looks for labels that are also a column of the kernel's input. A method that learns refuses those
 * itself, and advises to leave the column out; but that is the wrong advice if the last column was
 * taken for the labels by mistake. */
static mc_status check_leak(const cli_session *session, const mc_kernel *kernel,
                            const mc_labels *labels, const mc_label_origin *origin,
                            const char *path)
{
    mc_context *context = session->context;
    if (labels->count != mc_kernel_columns(kernel) || mc_kernel_is_bound(kernel))
        return MC_OK;
    if (origin->among_numbers && origin->label_heading.text[0] == '\0' &&
        mc_kernel_holds_matrix(kernel))
        mc_note(context,
                "%s: the kernel may hold the labels, column %zu of a table of numbers, and would "
                "then flatter every score; make it with kgram -x %zu, or with kgram -z to have "
                "this checked",
                path, origin->field + 1, origin->field + 1);
    const bool learns = session->tool->traits & CLI_SAVES_MODEL;
    if (learns && origin->label_heading.text[0] == '\0')
        return MC_OK;
    const size_t column = mc_kernel_find_column(kernel, labels);
    if (!learns)
        note_input("label", column, context);
    if (column > 0 && learns)
        return mc_fail(context, MC_BAD_DATA,
                       "the last column, '%s', is an input of the kernel, so it cannot be the "
                       "target; give -y %s:%s",
                       origin->heading.text, path, origin->label_heading.text);
    return MC_OK;
}

/* A file and some of its columns, as FILE[:COLUMN] gives them. */
typedef struct {
    char *path;
    const char *column; /* or NULL */
    mc_source *source;  /* at its start; it is read through tees */
} column_file;

static void close_file(column_file *file)
{
    mc_source_close(file->source);
    free(file->path);
}

static char *split_path(const char *argument, const char **column, mc_context *context)
{
    /* A file whose own name has a colon is taken whole. */
    const char *colon = access(argument, F_OK) != 0 ? strrchr(argument, ':') : NULL;
    char *path = mc_duplicate_text(argument, context);
    if (path != NULL && colon != NULL)
        path[colon - argument] = '\0';
    *column = colon != NULL ? colon + 1 : NULL;
    return path;
}

static mc_status open_file(cli_session *session, const char *argument, column_file *file)
{
    file->path = split_path(argument, &file->column, session->context);
    if (file->path == NULL)
        return MC_NO_MEMORY;
    file->source = cli_open_extra(session, file->path);
    return file->source != NULL ? MC_OK : session->context->status;
}

/* Reads from the start of the file. Unless this is the last time, the source keeps its bytes. */
static mc_labels *read_rows(const column_file *file, const char *column, size_t count, bool last,
                            mc_label_origin *origin, mc_context *context)
{
    MC_AUTO_SOURCE mc_source *tee = last ? NULL : mc_source_tee(file->source, context);
    if (!last && tee == NULL)
        return NULL;
    return mc_labels_read_with_origin(last ? file->source : tee, column, count, origin, context);
}

/* Of the errors for all the items and for the labelled ones, keeps the one that says most. */
static void choose_error(bool all_miscounted, bool miscounted, size_t count,
                         const mc_context *retry, mc_context *context)
{
    if (all_miscounted && miscounted)
        mc_fail(context, MC_BAD_DATA, "%s, of which the kernel kept %zu", context->message, count);
    else if (all_miscounted)
        mc_fail(context, retry->status, "%s", retry->message);
}

/* If -t left items out of the kernel, the file may have rows for them, or not. */
static mc_labels *read_column(const cli_session *session, const column_file *file,
                              const char *column, size_t count, mc_label_origin *origin,
                              mc_context *context)
{
    const mc_kernel *kernel = session->kernel_count > 0 ? session->kernels[0] : NULL;
    const mc_label_origin blank = {.noun = origin->noun,
                                   .takes_range = origin->takes_range,
                                   .wants_items =
                                       kernel != NULL && mc_kernel_names(kernel)->count > 0};
    const bool last = file->column == NULL || strpbrk(file->column, ",-") == NULL;
    *origin = blank;
    origin->row_count = count;
    const size_t all = kernel != NULL && mc_kernel_rows(kernel) == count
                           ? mc_kernel_file_items(kernel, &origin->rows)
                           : 0;
    MC_AUTO_LABELS mc_labels *labels =
        read_rows(file, column, mc_max(all, count), last && all == 0, origin, context);
    if (labels == NULL && all > 0 && context->status == MC_BAD_DATA) {
        mc_context retry = mc_subcontext(context);
        const bool miscounted = origin->miscounted;
        mc_label_origin_clear(origin);
        *origin = blank;
        labels = read_rows(file, column, count, last, origin, &retry);
        if (labels != NULL)
            context->status = MC_OK;
        else
            choose_error(miscounted, origin->miscounted, count, &retry, context);
    }
    if (labels == NULL ||
        (origin->wants_items && mc_note_name_order(mc_kernel_names(kernel), "the kernel",
                                                   &origin->items, file->path, context) != MC_OK))
        return NULL;
    return MC_TAKE(labels);
}

/* Among words, a gap such as NA is read as one more word. */
static void note_gap(const mc_labels *labels, const char *path, const char *outcome,
                     const mc_context *context)
{
    for (size_t c = 0; labels->values == NULL && c < labels->classes.count; c++)
        if (mc_is_gap(mc_span_of(labels->classes.text[c]))) {
            mc_note(context, "%s: '%s' looks like a missing value, but %s", path,
                    labels->classes.text[c], outcome);
            return;
        }
}

mc_labels *cli_read_column(cli_session *session, const char *argument, const char *noun,
                           size_t count)
{
    MC_CLEANUP(close_file) column_file file = {0};
    MC_CLEANUP(mc_label_origin_clear) mc_label_origin origin = {.noun = noun};
    if (open_file(session, argument, &file) != MC_OK)
        return NULL;
    mc_labels *labels = read_column(session, &file, file.column, count, &origin, session->context);
    if (labels == NULL)
        return NULL;
    note_gap(labels, file.path, "is read as a word like any other", session->context);
    const mc_kernel *kernel = session->kernels[0];
    if (!mc_kernel_is_bound(kernel))
        note_input(noun, mc_kernel_find_column(kernel, labels), session->context);
    return labels;
}

/* Adds a column, or each of a range. */
static mc_status add_target(cli_session *session, const column_file *file, const char *column,
                            size_t count, mc_targets *targets)
{
    MC_CLEANUP(mc_label_origin_clear) mc_label_origin origin = {.takes_range = true};
    MC_AUTO_LABELS mc_labels *labels =
        read_column(session, file, column, count, &origin, session->context);
    if (labels == NULL)
        return session->context->status;
    for (size_t i = 0; i < session->kernel_count; i++)
        MC_TRY(check_leak(session, session->kernels[i], labels, &origin, file->path));
    /* Only kpredict reads labels without a kernel, and it leaves such items out. */
    if (session->kernel_count > 0 && origin.first_missing > 0 && origin.rows == NULL)
        return mc_fail_at(session->context,
                          (mc_location){file->path, origin.first_missing, origin.field + 1},
                          "the label is missing; kgram -z -t leaves such items out");
    if (session->kernel_count > 0)
        note_gap(labels, file->path, "is read as a class; kgram -z -t leaves such items out",
                 session->context);
    const bool by_name = column != NULL && origin.range_end == 0 &&
                         !mc_span_to_size(mc_span_of(column), &(size_t){0});
    MC_TRY(mc_targets_add(targets, by_name ? column : origin.heading.text, MC_TAKE(labels),
                          session->context));
    for (size_t field = origin.field + 1; field < origin.range_end; field++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", field + 1);
        MC_TRY(add_target(session, file, number, count, targets));
    }
    return MC_OK;
}

/* A heading with a comma in it is one column. */
static mc_status read_targets(cli_session *session, size_t count, mc_targets *targets)
{
    mc_context *context = session->context;
    MC_CLEANUP(close_file) column_file file = {0};
    MC_TRY(open_file(session, session->labels, &file));
    const mc_status whole = add_target(session, &file, file.column, count, targets);
    if (whole != MC_BAD_DATA || file.column == NULL || strchr(file.column, ',') == NULL)
        return whole;
    context->status = MC_OK;
    for (mc_span list = mc_span_of(file.column); list.size > 0;) {
        const mc_span name = mc_span_trim(mc_span_take(&list, ","));
        MC_AUTO_NAMES mc_names column = {0};
        MC_TRY(mc_names_add(&column, name.data, name.size, context));
        MC_TRY(add_target(session, &file, column.text[0], count, targets));
    }
    return MC_OK;
}

static const mc_kernel *labelled_kernel(const cli_session *session)
{
    for (size_t i = 0; i < session->kernel_count; i++)
        if (mc_kernel_target_headings(session->kernels[i])->count > 0)
            return session->kernels[i];
    return NULL;
}

bool cli_has_labels(const cli_session *session)
{
    return session->labels != NULL || labelled_kernel(session) != NULL;
}

mc_status cli_read_targets(cli_session *session, size_t count, mc_targets *targets)
{
    mc_context *context = session->context;
    if (!cli_has_labels(session))
        return mc_fail(context, MC_BAD_USAGE,
                       "%s; give -y FILE[:COLUMN], or carry them in the kernel as kgram -z -t does",
                       session->style.form == MC_LIBSVM ? "the libsvm form needs labels"
                                                        : "labels are needed");
    if (session->labels != NULL)
        return read_targets(session, count, targets);
    MC_TRY(mc_check_same_targets(session->kernels, session->kernel_count, context));
    return mc_kernel_targets(labelled_kernel(session), targets, context);
}

mc_labels *cli_read_labels(cli_session *session, size_t count)
{
    MC_AUTO_TARGETS mc_targets targets = {0};
    if (cli_read_targets(session, count, &targets) != MC_OK)
        return NULL;
    if (targets.headings.count == 1)
        return MC_TAKE(targets.labels[0]);
    mc_fail(session->context, MC_BAD_USAGE, "there are %zu targets, but only kridge takes several",
            targets.headings.count);
    return NULL;
}
