/* A view of some items of a training kernel. It is a leaf, since its rows are not its source's. Its
 * item set is the list of the source's rows that it shows. */
#include "kernel/core/type.h"

/* The source's rows for some of a view's. The caller frees them. */
static size_t *translate(const mc_kernel *view, mc_index index, mc_context *context)
{
    const size_t *shown = *(size_t **)mc_row_items(view);
    size_t *items = mc_allocate_raw(index.count, sizeof *items, context);
    for (size_t i = 0; items != NULL && i < index.count; i++)
        items[i] = shown[mc_at(index, i)];
    return items;
}

static mc_status prepare(mc_kernel *view, mc_context *context)
{
    MC_TRY(mc_kernel_prepare(view->source, context));
    view->cost = mc_kernel_cost(view->source);
    return MC_OK;
}

static mc_status fill(const mc_kernel *view, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    MC_AUTO size_t *row_items = translate(view, rows, context);
    MC_AUTO size_t *column_items = translate(mc_column_kernel(view), columns, context);
    if (row_items == NULL || column_items == NULL)
        return MC_NO_MEMORY;
    return view->source->type->fill(view->source, mc_list(row_items, rows.count),
                                    mc_list(column_items, columns.count), tile, context);
}

static mc_status fill_single(const mc_kernel *view, mc_index rows, mc_index columns,
                             gsl_matrix_float *tile, mc_context *context)
{
    MC_AUTO size_t *row_items = translate(view, rows, context);
    MC_AUTO size_t *column_items = translate(mc_column_kernel(view), columns, context);
    if (row_items == NULL || column_items == NULL)
        return MC_NO_MEMORY;
    return mc_kernel_fill_single(view->source, mc_list(row_items, rows.count),
                                 mc_list(column_items, columns.count), tile, context);
}

static mc_index shown_items(const mc_kernel *view)
{
    return mc_list(*(size_t **)mc_row_items(view), view->rows);
}

/* The same view of the source's twin. */
static mc_kernel *single(mc_kernel *view, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *source = mc_kernel_single(view->source, context);
    if (source == NULL || source == view->source)
        return source != NULL ? mc_kernel_retain(view) : NULL;
    MC_AUTO_KERNEL mc_kernel *training =
        mc_kernel_select(source, shown_items(mc_column_kernel(view)), context);
    if (training == NULL || view->training == NULL)
        return MC_TAKE(training);
    return mc_kernel_select_new(training, shown_items(view), context);
}

static mc_status diagonal(const mc_kernel *view, mc_index rows, double *values, mc_context *context)
{
    MC_AUTO size_t *items = translate(view, rows, context);
    if (items == NULL)
        return MC_NO_MEMORY;
    return view->source->type->diagonal(view->source, mc_list(items, rows.count), values, context);
}

static mc_status linear(const mc_kernel *view, mc_index items, mc_linear_rows *rows,
                        mc_context *context)
{
    MC_AUTO size_t *list = translate(view, items, context);
    return list != NULL ? mc_kernel_linear(view->source, mc_list(list, items.count), rows, context)
                        : MC_NO_MEMORY;
}

static const mc_kernel_type view_type = {
    .name = "view",
    .items_size = sizeof(size_t *),
    .prepare = prepare,
    .fill = fill,
    .diagonal = diagonal,
    .single = single,
    .fill_single = fill_single,
    .linear = linear,
    .clear_items = mc_free_variable,
};

static mc_kernel *new_view(mc_kernel *source, mc_index items, mc_kernel *training,
                           mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *view = mc_leaf_new(&view_type, items.count, training, context);
    if (view == NULL || mc_inherit_names(view, source, items, context) != MC_OK)
        return NULL;
    view->source = mc_kernel_retain(source);
    size_t **shown = mc_row_items(view);
    *shown = mc_index_list(items, context);
    return *shown != NULL ? MC_TAKE(view) : NULL;
}

mc_kernel *mc_kernel_select(mc_kernel *kernel, mc_index items, mc_context *context)
{
    return new_view(kernel, items, NULL, context);
}

mc_kernel *mc_kernel_select_new(mc_kernel *training, mc_index items, mc_context *context)
{
    return new_view(training->source, items, training, context);
}

const mc_kernel *mc_kernel_viewed(const mc_kernel *kernel, size_t *items, size_t count)
{
    for (; kernel->source != NULL; kernel = kernel->source)
        for (size_t i = 0; i < count; i++)
            items[i] = (*(size_t **)mc_row_items(kernel))[items[i]];
    return kernel;
}

mc_kernel *mc_kernel_rows_of(mc_kernel *kernel, mc_index items, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *all = mc_kernel_select(kernel, mc_range(0, kernel->rows), context);
    MC_AUTO_KERNEL mc_kernel *rows = all != NULL ? mc_kernel_select_new(all, items, context) : NULL;
    return rows != NULL && mc_kernel_prepare(rows, context) == MC_OK ? MC_TAKE(rows) : NULL;
}
