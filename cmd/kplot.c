/* kplot: pictures of tables, kernels, scores and models, as text or as files. */
#include "base/names.h"
#include "model_plot/model_plot.h"

typedef enum { LOG_NONE, LOG_X, LOG_Y, LOG_BOTH } log_axes;

static mc_figure wanted;
static mc_table_options reading;
static bool first_is_x;
static log_axes logarithmic;
static model_plot_options model = {.level = NAN};
static mc_view_point view = {.azimuth = 30, .elevation = 20};

static const cli_option options[] = {
    {'t', "type", "scatter|heatmap|line|scatter3|roc|pr", cli_word, &wanted.type,
     "the kind of picture (scatter)"},
    {'f', "fields", "COLUMNS", cli_text, &reading.keep, "x and y of a scatter; the lines to draw"},
    {0, "model", "FILE", cli_text, &model.path, "draw this model over the items", .generation = 3},
    {0, "score", "N", cli_count, &model.score, "its component or target (1)", .generation = 3},
    {0, "interval", "LEVEL", cli_number, &model.level, "of its band (0.95)", .generation = 3},
    {0, "positive", "CLASS", cli_text, &model.positive, "of roc and pr", .generation = 3},
    {0, "xy", NULL, cli_flag, &first_is_x, "draw lines against the first column"},
    {0, "log", "x|y|xy", cli_word_1, &logarithmic, "logarithmic axes"},
    {0, "equal", NULL, cli_flag, &wanted.equal, "one scale for all axes", .generation = 3},
    {0, "azimuth", "DEGREES", cli_number, &view.azimuth, "of scatter3 (30)", .generation = 3},
    {0, "elevation", "DEGREES", cli_number, &view.elevation, "likewise (20)", .generation = 3},
    {'T', "title", "TEXT", cli_text, &wanted.title, "a line above the picture"},
    {0, "xlabel", "TEXT", cli_text, &wanted.x_label, "in place of a heading", .generation = 3},
    {0, "ylabel", "TEXT", cli_text, &wanted.y_label, "likewise", .generation = 3},
    {0, "zlabel", "TEXT", cli_text, &view.z_label, "likewise", .generation = 3},
    {0, "width", "N", cli_count, &wanted.canvas.width, "in characters, or a file's pixels"},
    {0, "height", "N", cli_count, &wanted.canvas.height, "likewise"},
    {0, "font-size", "POINTS", cli_number, &wanted.canvas.font_size, "in a file", .generation = 3},
    {0}};

static bool is_ranking(void)
{
    return wanted.type == MC_ROC || wanted.type == MC_PRECISION_RECALL;
}

/* What is wrong with the options, or NULL. */
static const char *conflict(const cli_session *session)
{
    const mc_plot_type type = wanted.type;
    const bool shapes_axes = first_is_x || logarithmic != LOG_NONE;
    if (session->form_chosen || session->style.digits != 0)
        return "a picture has no form or digits; for a file give -o FILE.svg, .png or .pdf";
    if (type == MC_HEATMAP && (reading.keep != NULL || shapes_axes))
        return "-f, --xy and --log are not for a heat map";
    if (type == MC_LINE && session->labels != NULL)
        return "-y is not for a line plot; choose lines with -f";
    if (model.path != NULL && ((type != MC_SCATTER && !is_ranking()) || reading.keep != NULL))
        return "--model chooses its own columns, and goes with no -f, and no -t but roc and pr";
    if (shapes_axes && (model.path != NULL || type == MC_SCATTER3 || is_ranking()))
        return "--xy and --log are for a plain scatter plot or line plot";
    if (wanted.equal && logarithmic != LOG_NONE)
        return "give only one of --equal and --log";
    if ((model.score > 0 || !isnan(model.level)) && (model.path == NULL || is_ranking()))
        return "--score and --interval are for the picture of a --model";
    if (model.positive != NULL && !is_ranking())
        return "--positive is for -t roc and -t pr";
    if (is_ranking() && model.path == NULL && session->labels == NULL)
        return "such a curve needs the items' labels; give -y";
    if (view.z_label != NULL && type != MC_SCATTER3)
        return "--zlabel is for -t scatter3";
    return view.elevation >= 0 && view.elevation < 90 ? NULL : "--elevation is from 0 to below 90";
}

static mc_labels *read_labels(void *session, size_t count)
{
    return cli_read_labels(session, count);
}

static mc_status check_columns(const mc_source *source, size_t columns, mc_context *context)
{
    const size_t axes = wanted.type == MC_SCATTER3 ? 3 : 2;
    if (first_is_x && columns == 1)
        return mc_fail_at(context, mc_source_location(source), "--xy needs two columns, not one");
    if (wanted.type == MC_SCATTER3 && columns < axes)
        return mc_fail_at(context, mc_source_location(source),
                          "-t scatter3 needs three columns, not %zu", columns);
    if (wanted.type != MC_LINE && !is_ranking() && reading.keep != NULL && columns > axes)
        return mc_fail(context, MC_BAD_USAGE, "-f names %zu columns; a scatter plot takes %s",
                       columns, axes == 2 ? "two" : "three");
    if (wanted.type == MC_LINE && first_is_x && reading.keep == NULL && columns > 2)
        mc_note(context, "of %zu columns, the first two are drawn; -f chooses more, as in -f 1-%zu",
                columns, columns);
    return MC_OK;
}

static mc_status plot_table(cli_session *session, mc_source *source, mc_figure *figure)
{
    mc_context *context = session->context;
    MC_AUTO_TABLE mc_table table = {0};
    MC_TRY(mc_plot_read_columns(source, &reading, is_ranking(), &table, context));
    const size_t columns = table.values->size2;
    MC_TRY(check_columns(source, columns, context));
    MC_AUTO_LABELS mc_labels *labels = NULL;
    if (session->labels != NULL && (labels = read_labels(session, table.values->size1)) == NULL)
        return context->status;
    if (is_ranking())
        return mc_plot_ranking(figure, &table, labels, (mc_ranking_options){model.positive},
                               context);
    if (figure->type == MC_SCATTER3)
        return mc_plot_box(figure, &table, labels, view, context);
    const mc_points points = {
        .table = &table,
        .x_column = first_is_x || (figure->type == MC_SCATTER && columns > 1),
        .series = figure->type == MC_LINE && reading.keep != NULL ? columns - first_is_x : 1,
        .log_x = logarithmic == LOG_X || logarithmic == LOG_BOTH,
        .log_y = logarithmic == LOG_Y || logarithmic == LOG_BOTH,
        .labels = labels};
    return mc_plot_points(figure, &points, context);
}

static mc_status run(cli_session *session)
{
    mc_context *context = session->context;
    if (conflict(session) != NULL)
        return mc_fail(context, MC_BAD_USAGE, "%s", conflict(session));
    MC_AUTO_FIGURE mc_figure figure = wanted;
    MC_TRY(mc_canvas_choose(&figure.canvas, session->output, session->output_path, context));
    if (!mc_is_text(figure.canvas.medium))
        figure.key.name_width = mc_canvas_letters(figure.canvas, figure.canvas.width * 3 / 4);
    MC_AUTO_SOURCE mc_source *source = cli_open(session, cli_argument(session, 0));
    if (source == NULL)
        return context->status;
    const mc_matrix_input matrix = {source, session->labels != NULL ? read_labels : NULL, session};
    MC_TRY(model.path != NULL          ? model_plot(session, source, &model, &figure)
           : figure.type == MC_HEATMAP ? mc_plot_matrix(&figure, &matrix, context)
                                       : plot_table(session, source, &figure));
    return (mc_is_text(figure.canvas.medium) ? mc_text_write : mc_gnuplot_write)(session->output,
                                                                                 &figure, context);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kplot",
        .arguments = "[FILE]",
        .summary = "Draws a table, a kernel, the ROC curve of scores, or a model over its items.",
        .example = "kgram -k gaussian < iris.csv | kpca | kplot -y iris.csv:label",
        .options = {options},
        .traits = CLI_TAKES_LABELS | CLI_DRAWS,
        .most_arguments = 1,
        .run = run};
    return cli_main(&tool, argc, argv);
}
