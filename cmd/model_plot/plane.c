#include "model_plot/plane.h"

#include "items/vector/kernels/kinds.h"
#include "items/vector/vector.h"
#include "kernel/nodes/nodes.h"
#include "model_plot/dates.h"

#include <float.h>
#include <stdlib.h>

static mc_status refuse_width(size_t columns, mc_context *context)
{
    return mc_fail(context, MC_BAD_DATA,
                   "the model reads %zu columns, and a picture has room for two; train on two, as "
                   "by kgram -f 1,2; or train on the scores that kpca writes; or draw its curve "
                   "with -t roc",
                   columns);
}

static mc_status check_leaf(const mc_kernel *leaf, mc_context *context)
{
    if (mc_kernel_holds_matrix(leaf))
        return mc_fail(
            context, MC_BAD_DATA,
            "the model was trained on a matrix, so it cannot be applied to other points; "
            "train it on a lazy kernel, as from kgram -z");
    if (leaf->type != &mc_vector_type)
        return mc_fail(context, MC_BAD_DATA,
                       "the model's items are no rows of a table, so they have no plane; train on "
                       "the scores that kpca writes; or draw its curve with -t roc");
    const mc_columns *columns = &mc_set_of(leaf)->columns;
    if (columns->count > PLANE_AXES || mc_set_of(leaf)->rows.dense->size2 != columns->count)
        return refuse_width(columns->count + columns->category_count, context);
    const gsl_matrix *scaling = mc_set_of(leaf)->scaling;
    for (size_t j = 0; scaling != NULL && j < columns->count; j++)
        if (mc_row(scaling, 1)[j] == 0)
            return mc_fail(context, MC_BAD_DATA,
                           "column %zu was constant in training, so it has no axis; train without "
                           "it, as by kgram -x",
                           mc_column_position(columns, j) + 1);
    if (columns->category_count > 0)
        return mc_fail(context, MC_BAD_DATA,
                       "the model reads categories, which have no axis; train on one or two "
                       "columns of numbers, as by kgram -f 1,2");
    return MC_OK;
}

/* The axis of a column, or the number of axes if it has none. */
static size_t axis_of(const model_plane *plane, size_t position)
{
    size_t axis = 0;
    while (axis < plane->dimensions && plane->axes[axis].position != position)
        axis++;
    return axis;
}

static mc_status add_axis(model_plane *plane, const mc_columns *columns, size_t index,
                          mc_context *context)
{
    const size_t position = mc_column_position(columns, index), axis = axis_of(plane, position);
    const plane_axis own = {
        position, mc_show(columns->headings.count > 0 ? columns->headings.text[position] : ""),
        mc_column_is_date(columns, index)};
    if (axis == PLANE_AXES)
        return refuse_width(PLANE_AXES + 1, context);
    if (axis == plane->dimensions)
        plane->axes[plane->dimensions++] = own;
    if (strcmp(plane->axes[axis].title.text, own.title.text) == 0 &&
        (plane->row_width == 0 || plane->row_width == columns->file_width))
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the parts of the kernel read different tables; make them all from one");
}

/* NOLINTNEXTLINE(misc-no-recursion): MC_MAX_NODES bounds the depth. */
static mc_status add_leaves(model_plane *plane, const mc_kernel *node, size_t *fewest,
                            mc_context *context)
{
    for (size_t i = 0; i < node->type->arity; i++)
        MC_TRY(add_leaves(plane, node->operands[i], fewest, context));
    if (node->type->arity > 0 || node->type == &mc_identity_type)
        return MC_OK;
    MC_TRY(check_leaf(node, context));
    const mc_columns *columns = &mc_set_of(node)->columns;
    for (size_t j = 0; j < columns->count; j++)
        MC_TRY(add_axis(plane, columns, j, context));
    plane->row_width = columns->file_width;
    plane->nonnegative |= mc_vector_kind_of(node)->negative_error != NULL;
    *fewest = mc_min(*fewest, columns->count);
    return MC_OK;
}

mc_status plane_find(model_plane *plane, mc_model *model, mc_context *context)
{
    *plane = (model_plane){model};
    size_t fewest = PLANE_AXES;
    if (model->method == &mc_cca_method)
        return mc_fail(context, MC_BAD_DATA,
                       "a model of kcca has two views, and no one plane; draw the scores that kcca "
                       "writes");
    MC_TRY(add_leaves(plane, model->kernel, &fewest, context));
    if (plane->dimensions == 0)
        return mc_fail(context, MC_BAD_DATA, "the model reads no column");
    /* A row may have just a leaf's own columns, or all of the table's. */
    plane->is_narrow = fewest == plane->dimensions;
    plane->row_width = plane->is_narrow ? fewest : plane->row_width;
    return MC_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): MC_MAX_NODES bounds the depth. */
void plane_locate(const model_plane *plane, const mc_kernel *kernel, size_t item, double *at)
{
    for (size_t i = 0; i < kernel->type->arity; i++)
        plane_locate(plane, kernel->operands[i], item, at);
    if (kernel->type != &mc_vector_type)
        return;
    const mc_vector_set *training = mc_column_items(kernel);
    const gsl_matrix *scaling = training->scaling;
    for (size_t j = 0; j < training->columns.count; j++) {
        const size_t axis = axis_of(plane, mc_column_position(&training->columns, j));
        double value = mc_row(mc_set_of(kernel)->rows.dense, item)[j];
        if (scaling != NULL)
            value = mc_row(scaling, 0)[j] + value * mc_row(scaling, 1)[j];
        at[axis] = value == DBL_MAX            ? NAN /* as -k auto marks a gap */
                   : plane->axes[axis].is_date ? year_of_day(value)
                                               : value;
    }
}

/* Lets the leaves take numbers for their dates, as the grid has them. */
/* NOLINTNEXTLINE(misc-no-recursion): MC_MAX_NODES bounds the depth. */
static void forget_dates(const mc_kernel *node)
{
    for (size_t i = 0; i < node->type->arity; i++)
        forget_dates(node->operands[i]);
    if (node->type == &mc_vector_type)
        free(MC_TAKE(((mc_vector_set *)mc_row_items(node))->columns.dates));
}

gsl_matrix *plane_evaluate(const model_plane *plane, mc_result result, mc_window window,
                           size_t columns, size_t rows, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *nodes = mc_matrix_zeros(rows * columns, plane->row_width, context);
    if (nodes == NULL)
        return NULL;
    for (size_t node = 0; node < nodes->size1; node++)
        for (size_t k = 0; k < plane->dimensions; k++) {
            const plane_axis *axis = &plane->axes[k];
            double value = k == 0 ? plane_node(window.x, node % columns, columns)
                                  : plane_node(window.y, node / columns, rows);
            value = axis->is_date ? day_of_year(value) : value;
            mc_row(nodes, node)[plane->is_narrow ? k : axis->position] =
                plane->nonnegative ? fmax(value, 0) : value;
        }
    forget_dates(plane->model->kernel);
    /* A note would speak of the nodes as items. */
    mc_context quiet = mc_quiet_subcontext(context);
    gsl_matrix *results = mc_model_apply_matrix(plane->model, result, nodes, &quiet);
    if (results == NULL)
        mc_fail(context, quiet.status, "%s", quiet.message);
    return results;
}
