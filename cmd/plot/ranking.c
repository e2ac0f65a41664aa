/* ROC and precision-recall curves. */
#include "base/array.h"
#include "metrics/truth.h"
#include "plot/plot.h"

#include <gsl/gsl_sort_double.h>

/* A vertex that is nearer than this to the last is left out. */
static const double resolution = 5e-4;

enum { CHANCE_COLOR = 0x909090 };

/* A column of scores, which times the sign speaks for a class. */
typedef struct {
    size_t column, class;
    double sign;
    mc_shown name;
} curve;

typedef struct {
    mc_figure *figure;
    const mc_table *scores;
    mc_truth truth;
    curve curves[MC_MAX_GROUPS];
    size_t count;
    bool by_class; /* some column belongs to a class */
} ranking;

static void clear_ranking(ranking *job)
{
    mc_truth_clear(&job->truth);
}

static mc_status want_curve(ranking *job, curve wanted, mc_context *context)
{
    if (job->count == MC_MAX_GROUPS)
        return mc_fail(context, MC_BAD_USAGE,
                       "more than %d curves are too many; choose a class with --positive, or "
                       "columns with -f",
                       MC_MAX_GROUPS);
    job->curves[job->count++] = wanted;
    return MC_OK;
}

static size_t find_heading(const mc_table *table, const char *heading)
{
    size_t column = 0;
    while (column < table->values->size2 && strcmp(mc_plot_heading(table, column), heading) != 0)
        column++;
    return column;
}

static bool are_probabilities(const gsl_matrix *values)
{
    for (size_t i = 0; i < values->size1; i++)
        if (fabs(mc_array_sum(mc_row(values, i), values->size2) - 1) > 0.02)
            return false;
    return true;
}

/* Wants a curve for each class that has a column of its own, by heading or else by position. */
static mc_status want_classes(ranking *job, mc_context *context)
{
    const mc_names *classes = job->truth.classes;
    const gsl_matrix *values = job->scores->values;
    const bool by_position = job->scores->columns.headings.count == 0 &&
                             values->size2 == classes->count &&
                             (classes->count > 2 || are_probabilities(values));
    if (by_position && !are_probabilities(values))
        mc_note(context, "the columns are taken as the classes' scores against the rest, in sorted "
                         "order, as kpredict --class-scores writes them");
    for (size_t c = 0; c < classes->count; c++) {
        const size_t column = by_position ? c : find_heading(job->scores, classes->text[c]);
        job->by_class |= column < values->size2;
        if (column < values->size2 && (!job->truth.has_positive || c == job->truth.positive))
            MC_TRY(want_curve(job, (curve){column, c, 1, mc_show(classes->text[c])}, context));
    }
    return MC_OK;
}

/* False for the answers of --held-out, and for the labels themselves. */
static bool holds_scores(const ranking *job, size_t column)
{
    const mc_labels *labels = job->truth.labels;
    bool differs = labels->values == NULL || job->scores->values->size2 == 1;
    for (size_t i = 0; i < labels->count && !differs; i++)
        differs = mc_row(job->scores->values, i)[column] != labels->values[i];
    return differs && strcmp(mc_plot_heading(job->scores, column), "answer") != 0;
}

/* Wants a curve for each column. Of two classes, a score speaks for the second. */
static mc_status want_columns(ranking *job, mc_context *context)
{
    const mc_table *scores = job->scores;
    const size_t classes = job->truth.classes->count;
    size_t count = 0;
    for (size_t column = 0; column < scores->values->size2; column++)
        count += holds_scores(job, column);
    if (!job->truth.has_positive || count == 0)
        return mc_fail(context, MC_BAD_DATA,
                       "%zu classes need a column of scores each, as from kpredict --class-scores; "
                       "or name the class that these scores are for with --positive",
                       classes);
    const double sign = classes == 2 && job->truth.positive == 0 ? -1 : 1;
    for (size_t column = 0; column < scores->values->size2; column++)
        if (holds_scores(job, column))
            MC_TRY(
                want_curve(job,
                           (curve){column, job->truth.positive, sign,
                                   count > 1 ? mc_plot_column_name(scores, column) : mc_show("")},
                           context));
    return MC_OK;
}

static mc_status move_to(mc_shapes *shapes, mc_vertex at, bool always, mc_context *context)
{
    const mc_shape *shape = &shapes->list[shapes->count - 1];
    const mc_vertex last = shape->count > 0 ? shape->vertices[shape->count - 1] : MC_BREAK;
    return !always && hypot(at.x - last.x, at.y - last.y) < resolution
               ? MC_OK
               : mc_shapes_extend(shapes, at, context);
}

/* Lowers a threshold through the items, which are in the order of their scores from the lowest.
 * Those that tie pass it together. Precision holds over the recall that it was reached with. */
static mc_status trace(const ranking *job, const curve *own, const double *scores,
                       const size_t *order, double *area, mc_context *context)
{
    const size_t items = job->truth.labels->count;
    const bool is_roc = job->figure->type == MC_ROC;
    mc_shapes *shapes = &job->figure->shapes;
    double positives = 0, hits = 0;
    for (size_t i = 0; i < items; i++)
        positives += mc_true_class(&job->truth, i) == own->class;
    mc_vertex last = {0};
    for (size_t left = items; left-- > 0;) {
        hits += mc_true_class(&job->truth, order[left]) == own->class;
        if (left > 0 && scores[order[left - 1]] == scores[order[left]])
            continue;
        const double passed = (double)(items - left), recall = hits / positives;
        const mc_vertex at =
            is_roc ? (mc_vertex){(passed - hits) / ((double)items - positives), recall}
                   : (mc_vertex){recall, hits / passed};
        last.y = is_roc ? last.y : at.y;
        *area += (at.x - last.x) * (at.y + last.y) / 2;
        MC_TRY(move_to(shapes, last, false, context));
        MC_TRY(move_to(shapes, at, left == 0, context));
        last = at;
    }
    return MC_OK;
}

static mc_status draw_curve(const ranking *job, size_t index, mc_context *context)
{
    const curve *own = &job->curves[index];
    const size_t items = job->truth.labels->count;
    const bool is_roc = job->figure->type == MC_ROC;
    mc_shapes *shapes = &job->figure->shapes;
    MC_AUTO double *scores = mc_allocate(items, sizeof *scores, context);
    MC_AUTO size_t *order = mc_allocate(items, sizeof *order, context);
    if (scores == NULL || order == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < items; i++)
        scores[i] = own->sign * mc_row(job->scores->values, i)[own->column];
    gsl_sort_index(order, scores, 1, items);
    double area = 0;
    MC_TRY(mc_shapes_add(shapes, (mc_shape){MC_CURVE, mc_group_color(index), .ink = (mc_ink)index},
                         context));
    MC_TRY(trace(job, own, scores, order, &area, context));
    char name[2 * sizeof(mc_shown)];
    snprintf(name, sizeof name, "%s %.3f%s%s", is_roc ? "AUC" : "AP", area,
             own->name.width > 0 ? ": " : "", own->name.text);
    shapes->list[shapes->count - 1].name = mc_show(name);
    if (is_roc && area < 0.5 - resolution)
        mc_note(context, "a curve lies below chance: its scores are %s for '%s' than for the rest",
                own->sign > 0 ? "lower" : "higher",
                mc_show(job->truth.classes->text[own->class]).text);
    return MC_OK;
}

/* What random scores would give, unless the curves differ in that. */
static mc_status draw_chance(const ranking *job, mc_context *context)
{
    const mc_truth *truth = &job->truth;
    const bool is_roc = job->figure->type == MC_ROC;
    if (!is_roc && !truth->has_positive)
        return MC_OK;
    double share = 0;
    for (size_t i = 0; i < truth->labels->count; i++)
        share += (mc_true_class(truth, i) == truth->positive) / (double)truth->labels->count;
    mc_shapes *shapes = &job->figure->shapes;
    MC_TRY(mc_shapes_add(shapes, (mc_shape){MC_DASHES, CHANCE_COLOR, mc_show("chance")}, context));
    return mc_shapes_segment(shapes, (mc_vertex){0, is_roc ? 0 : share},
                             (mc_vertex){1, is_roc ? 1 : share}, context);
}

mc_status mc_plot_ranking(mc_figure *figure, const mc_table *scores, const mc_labels *labels,
                          mc_ranking_options options, mc_context *context)
{
    if (labels->classes.count < 2)
        return mc_fail(context, MC_BAD_DATA, "all the items have one label, so there is no curve");
    MC_CLEANUP(clear_ranking) ranking job = {figure, scores, {labels}};
    MC_TRY(mc_truth_match(&job.truth, &labels->classes, options.positive, context));
    MC_TRY(want_classes(&job, context));
    if (job.count == 0 && (options.by_class || job.by_class))
        return mc_fail(context, MC_BAD_DATA, "there are no scores for the class '%s'",
                       mc_show(labels->classes.text[job.truth.positive]).text);
    if (job.count == 0)
        MC_TRY(want_columns(&job, context));
    for (size_t i = 0; i < job.count; i++)
        MC_TRY(draw_curve(&job, i, context));
    MC_TRY(draw_chance(&job, context));
    const bool is_roc = figure->type == MC_ROC, text = mc_is_text(figure->canvas.medium);
    mc_figure_name_axes(figure, mc_show(is_roc ? "false positive rate" : "recall"),
                        mc_show(is_roc ? "true positive rate" : "precision"));
    figure->equal |= !text;
    mc_figure_fit(figure, (mc_window){{0, 1}, {0, 1}, text}, 1);
    return text ? mc_figure_add_cells(figure, context) : MC_OK;
}
