/* A tool's outputs: matrices, kernels, models and reports. */
#include "cli.h"
#include "io/text/number.h"

#include <math.h>

void cli_follow_form(cli_session *session, mc_form form)
{
    const bool binary = form == MC_NPY || form == MC_LAZY;
    if (!session->form_chosen &&
        !(binary && (session->names || mc_sink_is_terminal(session->output))))
        session->style.form = form;
}

mc_status cli_write_matrix(cli_session *session, const gsl_matrix *matrix,
                           const mc_names *row_names, const mc_names *column_names)
{
    mc_style style = session->style;
    style.row_names = row_names;
    style.column_names = session->past_headings ? NULL : column_names;
    return mc_write_matrix(session->output, matrix, &style, session->context);
}

mc_status cli_read_output_labels(cli_session *session, size_t rows, mc_labels **labels)
{
    if (session->style.form != MC_LIBSVM)
        return MC_OK;
    *labels = cli_read_labels(session, rows);
    if (*labels == NULL)
        return session->context->status;
    if ((*labels)->values == NULL)
        mc_note(session->context, "LIBSVM takes numbers as labels, so the classes are numbered "
                                  "from 1 in sorted order");
    return MC_OK;
}

mc_status cli_write_kernel_rows(cli_session *session, mc_kernel *kernel, mc_index rows)
{
    MC_AUTO_LABELS mc_labels *labels = NULL;
    MC_TRY(cli_read_output_labels(session, mc_kernel_rows(kernel), &labels));
    if (!mc_kernel_is_bound(kernel) && mc_kernel_taught_by(kernel) != NULL)
        mc_note(session->context,
                "the kernel has seen the labels in %s, which a matrix does not "
                "record, so any score or test on these items will flatter it",
                mc_kernel_taught_by(kernel));
    mc_style style = session->style;
    style.labels = labels;
    const mc_kernel_output output = {rows, session->names && style.form != MC_TABLE,
                                     session->single};
    return mc_kernel_write_rows(session->output, kernel, output, &style, session->context);
}

mc_status cli_write_kernel(cli_session *session, mc_kernel *kernel)
{
    if (session->style.form == MC_LAZY)
        return mc_kernel_write(session->output, kernel, &session->style, session->context);
    return cli_write_kernel_rows(session, kernel, mc_range(0, mc_kernel_rows(kernel)));
}

mc_status cli_save_model(cli_session *session, const mc_model *model)
{
    MC_TRY(ranks_leave(&session->job, MC_OK, session->context));
    if (session->model == NULL)
        return MC_OK;
    MC_TRY(mc_model_write(session->model, model, session->context));
    if (mc_sink_is_pipe(session->output))
        return mc_sink_commit(session->model, session->context);
    session->model_waits = true;
    return mc_sink_flush(session->model, session->context);
}

mc_status cli_choose_separator(const cli_session *session, const char *what, char *separator)
{
    const mc_form form = session->style.form;
    if (!session->form_chosen || form == MC_TABLE)
        return MC_OK;
    if (form != MC_CSV && form != MC_TSV)
        return mc_fail(session->context, MC_BAD_USAGE,
                       "%s is text, and has no npy, libsvm or lazy form; write CSV or TSV", what);
    *separator = form == MC_CSV ? ',' : '\t';
    return MC_OK;
}

mc_status cli_report_text(cli_session *session, const char *key, const char *value)
{
    char separator = '\t';
    MC_TRY(cli_choose_separator(session, "the report", &separator));
    return mc_sink_print(session->output, session->context, "%s%c%s\n", key, separator, value);
}

mc_status cli_report_number(cli_session *session, const char *key, double value)
{
    if (!isfinite(value))
        return mc_fail(session->context, MC_BAD_DATA, "the %s overflows a double", key);
    return cli_report_text(session, key, mc_format_number(value, session->style.digits).text);
}
