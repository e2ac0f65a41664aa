/* k(x,z) / sqrt(k(x,x) k(z,z)): the cosine of the angle in feature space. */
#include "base/array.h"
#include "kernel/nodes/nodes.h"
#include "kernel/stored/rounding.h"

/* Each k(x,x) is held as mantissa / scale^2, the scale a power of two. The product of two then
 * cannot overflow, and the diagonal comes out as exactly 1. A null item has a scale of 0. These are
 * the two rows of the node's per_item. */
enum { MANTISSA, SCALE };

typedef struct {
    double largest; /* of the k(x,x), with those of any training items */
} norms;

/* These give the scaled values of a kernel, if its type has them, else its plain values. */
static mc_status fill_scaled(const mc_kernel *kernel, mc_index rows, mc_index columns,
                             gsl_matrix *tile, mc_context *context)
{
    const mc_kernel_type *type = kernel->type;
    return (type->fill_scaled != NULL ? type->fill_scaled : type->fill)(kernel, rows, columns, tile,
                                                                        context);
}

static mc_status diagonal_scaled(const mc_kernel *kernel, mc_index rows, double *values,
                                 mc_context *context)
{
    const mc_kernel_type *type = kernel->type;
    return (type->diagonal_scaled != NULL ? type->diagonal_scaled
                                          : type->diagonal)(kernel, rows, values, context);
}

static void note_null_items(const mc_kernel *node, mc_context *context)
{
    size_t count = 0;
    size_t first = 0;
    for (size_t i = 0; i < node->rows; i++)
        if (mc_row(node->per_item, SCALE)[i] == 0 && count++ == 0)
            first = i;
    if (count == 1)
        mc_note(context, "%s has k(x,x) = 0, so its normalised values are 0",
                mc_describe_item(node, first).text);
    else if (count > 1)
        mc_note(context, "%s and %zu more have k(x,x) = 0, so their normalised values are 0",
                mc_describe_item(node, first).text, count - 1);
}

/* A centred k(x,x) is the sum of four terms, each with the error of an entry. */
static mc_status allow_for_rounding(const mc_kernel *kernel, double *noise, mc_context *context)
{
    mc_rounding rounding;
    MC_TRY(mc_kernel_rounding(kernel, &rounding, context));
    *noise = fmax(*noise, 4 * rounding.entry);
    return MC_OK;
}

static mc_status prepare(mc_kernel *node, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *squares =
        mc_gather_diagonal(mc_unmarked(node->operands[0]), diagonal_scaled, context);
    MC_AUTO_MATRIX gsl_matrix *parts = mc_matrix_new(2, node->rows, context);
    if (squares == NULL || parts == NULL)
        return context->status;
    double *mantissa = mc_row(parts, MANTISSA), *scale = mc_row(parts, SCALE);
    /* Rounding in centring can make a k(x,x) slightly negative. The tolerance is relative to the
     * largest k(x,x), that of the training items included, since a batch may have only one item. */
    const norms *training = mc_column_state(node);
    const double largest = fmax(training->largest, mc_array_largest(squares->data, node->rows));
    double noise = 1e-12 * largest;
    if (node->rows > 0 && gsl_matrix_min(squares) < -noise)
        MC_TRY(allow_for_rounding(mc_kernel_training(node->operands[0]), &noise, context));
    for (size_t i = 0; i < node->rows; i++) {
        const double square = squares->data[i];
        if (square < -noise)
            return mc_fail(context, MC_BAD_DATA, "cannot normalise: %s has k(x,x) = %g, below 0",
                           mc_describe_item(node, i).text, square);
        scale[i] = square > 0 ? ldexp(1, -ilogb(square) / 2) : 0;
        mantissa[i] = square > 0 ? square * scale[i] * scale[i] : 1;
    }
    *(norms *)node->state = (norms){largest};
    node->per_item = MC_TAKE(parts);
    node->cost = 3;
    note_null_items(node, context);
    return MC_OK;
}

static mc_status fill(const mc_kernel *node, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    const gsl_matrix *of_rows = node->per_item, *of_columns = mc_column_kernel(node)->per_item;
    MC_AUTO double *mantissas = mc_gather(mc_row(of_columns, MANTISSA), columns, context);
    MC_AUTO double *scales = mc_gather(mc_row(of_columns, SCALE), columns, context);
    if (mantissas == NULL || scales == NULL)
        return MC_NO_MEMORY;
    MC_TRY(fill_scaled(mc_unmarked(node->operands[0]), rows, columns, tile, context));
    for (size_t i = 0; i < rows.count; i++)
        mc_array_over_roots(mc_row(tile, i), columns.count, mc_row(of_rows, SCALE)[mc_at(rows, i)],
                            scales, mc_row(of_rows, MANTISSA)[mc_at(rows, i)], mantissas);
    return MC_OK;
}

static mc_status diagonal(const mc_kernel *node, mc_index rows, double *values, mc_context *context)
{
    (void)context;
    for (size_t i = 0; i < rows.count; i++)
        values[i] = mc_row(node->per_item, SCALE)[mc_at(rows, i)] != 0;
    return MC_OK;
}

/* With an offset the items would need one more coordinate. */
static mc_status linear(const mc_kernel *node, mc_index items, mc_linear_rows *rows,
                        mc_context *context)
{
    MC_TRY(mc_kernel_linear(node->operands[0], items, rows, context));
    if (rows->offset != 0)
        mc_linear_rows_clear(rows);
    for (size_t i = 0; i < rows->count; i++)
        rows->items[i].factor *= mc_row(node->per_item, SCALE)[mc_at(items, i)] /
                                 sqrt(mc_row(node->per_item, MANTISSA)[mc_at(items, i)]);
    return MC_OK;
}

static mc_status features(const mc_kernel *node, mc_features *map, mc_context *context)
{
    MC_TRY(mc_kernel_features(node->operands[0], map, context));
    MC_AUTO_MATRIX gsl_matrix *squares = mc_kernel_self_values(node->operands[0], context);
    if (squares == NULL)
        return context->status;
    for (size_t i = 0; i < node->rows; i++)
        for (size_t j = 0; squares->data[i] > 0 && j < map->names.count; j++)
            mc_row(map->values, i)[j] /= sqrt(squares->data[i]);
    return MC_OK;
}

/* The derivative is (k'(x,z) - k(x,z) (r(x) + r(z))) s(x) s(z), where r(x) = k'(x,x) / (2 k(x,x))
 * and s(x) = 1 / sqrt(k(x,x)). Its node has the operands k and k', and r and s are the rows of its
 * per_item. */
enum { R, S };

static mc_status prepare_derivative(mc_kernel *node, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *squares = mc_kernel_self_values(node->operands[0], context);
    MC_AUTO_MATRIX gsl_matrix *derivatives =
        squares != NULL ? mc_kernel_self_values(node->operands[1], context) : NULL;
    node->per_item = derivatives != NULL ? mc_matrix_new(2, node->rows, context) : NULL;
    if (node->per_item == NULL)
        return context->status;
    for (size_t i = 0; i < node->rows; i++) {
        const double square = squares->data[i];
        mc_row(node->per_item, R)[i] = square > 0 ? derivatives->data[i] / (2 * square) : 0;
        mc_row(node->per_item, S)[i] = square > 0 ? 1 / sqrt(square) : 0;
    }
    return MC_OK;
}

static mc_status fill_derivative(const mc_kernel *node, mc_index rows, mc_index columns,
                                 gsl_matrix *tile, mc_context *context)
{
    const gsl_matrix *of_rows = node->per_item, *of_columns = mc_column_kernel(node)->per_item;
    MC_AUTO_MATRIX gsl_matrix *plain = mc_matrix_new(rows.count, columns.count, context);
    if (plain == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_fill_operand(node, 0, rows, columns, plain, context));
    MC_TRY(mc_fill_operand(node, 1, rows, columns, tile, context));
    for (size_t i = 0; i < rows.count; i++)
        for (size_t j = 0; j < columns.count; j++) {
            const size_t x = mc_at(rows, i), z = mc_at(columns, j);
            const double r = mc_row(of_rows, R)[x] + mc_row(of_columns, R)[z];
            const double s = mc_row(of_rows, S)[x] * mc_row(of_columns, S)[z];
            const bool same = node->training == NULL && x == z;
            mc_row(tile, i)[j] = same ? 0 : (mc_row(tile, i)[j] - mc_row(plain, i)[j] * r) * s;
        }
    return MC_OK;
}

static mc_kernel *chain(mc_kernel *node, mc_kernel *const derivatives[2], mc_context *context)
{
    static const mc_kernel_type type = {"derivative", 2, .prepare = prepare_derivative,
                                        .fill = fill_derivative, .diagonal = mc_zero_diagonal};
    return mc_node_new(&type, node->operands[0], derivatives[0], 0, context);
}

static mc_kernel *single(mc_kernel *node, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *twin = mc_kernel_single(node->operands[0], context);
    return twin == node->operands[0] ? mc_kernel_retain(node)
                                     : mc_node_like(node, twin, NULL, context);
}

const mc_kernel_type mc_normalize_type = {
    .name = "normalize",
    .arity = 1,
    .state_size = sizeof(norms),
    .prepare = prepare,
    .fill = fill,
    .diagonal = diagonal,
    .single = single,
    .linear = linear,
    .chain = chain,
    .features = features,
};

mc_kernel *mc_kernel_normalize(mc_kernel *kernel, mc_context *context)
{
    if (kernel->type == &mc_normalize_type)
        return mc_kernel_retain(kernel);
    return mc_node_new(&mc_normalize_type, kernel, NULL, 0, context);
}
