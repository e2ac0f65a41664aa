/* The regions of a classifier or a clustering. A class's lead is how far its score is above the
 * best of the others'. Its region is where that is above 0, and an SVM's margin where it is 1. */
#include "base/array.h"
#include "linalg/rows.h"
#include "metrics/truth.h"
#include "model/predict.h"
#include "model_plot/kinds.h"
#include "model_plot/scene.h"

#include <float.h>

/* Paler regions would be alike among a terminal's few colours. */
static const double file_paleness = 0.8, text_paleness = 0.65;

enum { MOST_CLASSES = 50, INSIDE = 1, PLAIN_REGION = 0xe4e4e4 };

/* Rows with a value for each node of the grid: one for each class. It owns them. */
typedef struct {
    gsl_matrix *leads;
    gsl_matrix *margins; /* which are 1 on the margin; NULL if there is none */
} fields;

static void clear_fields(fields *found)
{
    gsl_matrix_free(found->leads);
    gsl_matrix_free(found->margins);
}

static double lead_of(const mc_model *model, const double *scores, size_t count, size_t own)
{
    const size_t classes = model->classes.count;
    if (count == 1)
        return own == classes - 1 ? scores[0] : -scores[0];
    double lead = DBL_MAX;
    for (size_t other = 0; other < classes; other++) {
        if (other == own)
            continue;
        const size_t pair = mc_pair_at(classes, mc_min(own, other), mc_max(own, other));
        lead = fmin(lead, !votes(model) ? scores[own] - scores[other]
                          : own > other ? scores[pair]
                                        : -scores[pair]);
    }
    return lead;
}

/* Where votes go in a circle no class leads, so the model's answer sets the signs. Spectral scores
 * fall by orders of magnitude away from the items, so only their direction counts. */
static void set_node(const mc_model *model, const gsl_matrix *scores, double answer, size_t node,
                     const fields *found)
{
    const double *own = mc_row(scores, node);
    const double length = model->method == &mc_spectral_method ? mc_row_length(scores, node) : 1;
    for (size_t c = 0; c < model->classes.count; c++) {
        const double lead = lead_of(model, own, scores->size2, c);
        mc_row(found->leads, c)[node] =
            length > 0 ? copysign(fmax(fabs(lead / length), DBL_MIN), answer == (double)c ? 1 : -1)
                       : -1;
        if (found->margins != NULL)
            mc_row(found->margins, c)[node] = votes(model) || scores->size2 == 1 ? lead : own[c];
    }
}

static mc_status find_fields(const model_scene *scene, fields *found, mc_context *context)
{
    const mc_model *model = scene->plane->model;
    const size_t classes = model->classes.count, nodes = scene->columns * scene->rows;
    MC_AUTO_MATRIX gsl_matrix *scores = scene_evaluate(scene, MC_SCORES, context);
    if (scores == NULL)
        return context->status;
    mc_context quiet = mc_quiet_subcontext(context);
    MC_AUTO_MATRIX gsl_matrix *answers = mc_model_derive(model, MC_ANSWERS, scores, &quiet);
    if (answers == NULL)
        return mc_fail(context, quiet.status, "%s", quiet.message);
    MC_AUTO_MATRIX gsl_matrix *rule = model->method == &mc_fisher_method
                                          ? mc_model_derive(model, MC_CLASS_SCORES, scores, context)
                                          : MC_TAKE(scores);
    const bool has_margins = model->method == &mc_svm_method && !is_one_class(model);
    found->leads = mc_matrix_new(classes, nodes, context);
    found->margins = has_margins ? mc_matrix_new(classes, nodes, context) : NULL;
    if (rule == NULL || found->leads == NULL || (has_margins && found->margins == NULL))
        return context->status;
    for (size_t node = 0; node < nodes; node++)
        set_node(model, rule, answers->data[node], node, found);
    return MC_OK;
}

/* Sets the key to the model's classes, and then any that only the labels have. Each item gets the
 * ink of its label, or else of its answer; those of the classes follow the items'. */
static mc_status mark_classes(const model_scene *scene, mc_ink *inks, mc_context *context)
{
    const mc_model *model = scene->plane->model;
    const gsl_matrix answers = model_items_part(scene->items, ITEM_RESULTS, 1);
    const size_t items = answers.size1, classes = model->classes.count;
    MC_AUTO_TRUTH mc_truth truth = {scene->items->labels, .classes = &model->classes,
                                    .class_count = classes};
    if (truth.labels != NULL)
        MC_TRY(mc_truth_match(&truth, &model->classes, NULL, context));
    MC_AUTO_NAMES mc_names names = {0};
    for (size_t c = 0; c < truth.class_count; c++)
        MC_TRY(is_one_class(model)
                   ? mc_names_add_text(&names, c == INSIDE ? "inside" : "outside", context)
                   : mc_names_add_format(&names, context, "%s%s",
                                         model->method->clusters ? "cluster " : "",
                                         mc_truth_class_name(&truth, c)));
    MC_AUTO size_t *class_of = mc_allocate(items + classes, sizeof *class_of, context);
    if (class_of == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < items + classes; i++)
        class_of[i] = i >= items             ? i - items
                      : truth.labels != NULL ? mc_true_class(&truth, i)
                                             : (size_t)*mc_row(&answers, i);
    return mc_key_set_labels(&scene->figure->key, &(mc_labels){items + classes, names, class_of},
                             inks, context);
}

/* Sets the items' inks, and each class's colour. Made-up classes match no labels, so under labels
 * they have no colours. */
static mc_status choose_colors(model_scene *scene, uint32_t *colors, mc_context *context)
{
    const mc_model *model = scene->plane->model;
    const size_t items = scene->items->rows.rows, classes = model->classes.count;
    for (size_t c = 0; c < classes; c++)
        colors[c] = MC_LINE_COLOR;
    if (makes_up_classes(model) && scene->items->labels != NULL)
        return scene_mark_labels(scene, context);
    if (!makes_up_classes(model) && scene->items->labels == NULL)
        mc_note(context, "no labels were found, so the items are marked by the model's answers; "
                         "-y gives labels");
    MC_AUTO mc_ink *inks = mc_allocate(items + classes, sizeof *inks, context);
    MC_TRY(inks != NULL ? mark_classes(scene, inks, context) : MC_NO_MEMORY);
    memcpy(scene->inks, inks, items * sizeof *inks);
    for (size_t c = 0; c < classes; c++)
        colors[c] = mc_group_color(inks[items + c]);
    return MC_OK;
}

/* On one column, each mark has a row of its own. */
static void stack_items(model_scene *scene)
{
    const gsl_matrix heights = model_items_part(scene->items, ITEM_Y, 1);
    for (size_t i = 0; i < heights.size1; i++)
        *mc_row(&heights, i) = -(double)scene->inks[i];
    const mc_extent extent = mc_extent_of(&heights);
    scene->window.y = (mc_extent){extent.low - 1, extent.high + 1};
    scene->y_is_blank = true;
}

/* On one column, a model of two classes shows its score, and the items stand at -1 and 1. */
static mc_status draw_score(model_scene *scene, const gsl_matrix *leads, mc_context *context)
{
    const gsl_matrix scores = mc_view(mc_row(leads, 1), leads->size2, 1);
    const gsl_matrix heights = model_items_part(scene->items, ITEM_Y, 1);
    for (size_t i = 0; !is_one_class(scene->plane->model) && i < heights.size1; i++)
        *mc_row(&heights, i) = scene->inks[i] < 2 ? 2 * scene->inks[i] - 1 : 0;
    scene->window.y =
        mc_extent_pad(mc_extent_join(mc_extent_of(&scores), mc_extent_of(&heights)), 0.08);
    scene->y_title = mc_show("score");
    MC_TRY(mc_shapes_add(&scene->figure->shapes,
                         (mc_shape){MC_CURVE, SCENE_CURVE_COLOR, scene->y_title}, context));
    return scene_trace(scene, &scores, 0, false, context);
}

static mc_status draw_class(const model_scene *scene, const fields *found, size_t class,
                            uint32_t color, mc_context *context)
{
    const mc_model *model = scene->plane->model;
    mc_shapes *shapes = &scene->figure->shapes;
    const mc_field lead = scene_field(scene, mc_row(found->leads, class));
    const bool is_last = class + 1 == model->classes.count, colored = color != MC_LINE_COLOR;
    const double paleness =
        mc_is_text(scene->figure->canvas.medium) ? text_paleness : file_paleness;
    const mc_shape area = {is_one_class(model) ? MC_SHADE : MC_TINT,
                           colored ? mc_pale(color, paleness) : PLAIN_REGION};
    if (is_one_class(model) ? class == INSIDE : colored)
        MC_TRY(mc_add_contour(shapes, area, &lead, 0, context));
    /* Two classes share all of their boundary, unless there are places that neither has. */
    const mc_shape boundary = {MC_OUTLINE, MC_LINE_COLOR, mc_show(is_last ? "boundary" : "")};
    if (is_last || model->classes.count > 2 || model->method == &mc_spectral_method)
        MC_TRY(mc_add_contour(shapes, boundary, &lead, 0, context));
    if (found->margins == NULL)
        return MC_OK;
    const mc_field margin = scene_field(scene, mc_row(found->margins, class));
    return mc_add_contour(shapes,
                          (mc_shape){MC_DASHES, MC_LINE_COLOR, mc_show(is_last ? "margin" : "")},
                          &margin, 1, context);
}

mc_status draw_regions(model_scene *scene, mc_context *context)
{
    const size_t classes = scene->plane->model->classes.count;
    if (classes > MOST_CLASSES)
        return mc_fail(context, MC_BAD_DATA, "the model has %zu classes, and a picture at most %d",
                       classes, MOST_CLASSES);
    uint32_t colors[MOST_CLASSES] = {0};
    MC_CLEANUP(clear_fields) fields found = {0};
    MC_TRY(choose_colors(scene, colors, context));
    MC_TRY(find_fields(scene, &found, context));
    if (scene->plane->dimensions == 1 && classes == 2 && !scene->plane->model->method->clusters)
        MC_TRY(draw_score(scene, found.leads, context));
    else if (scene->plane->dimensions == 1)
        stack_items(scene);
    for (size_t c = 0; c < classes; c++)
        MC_TRY(draw_class(scene, &found, c, colors[c], context));
    return MC_OK;
}
