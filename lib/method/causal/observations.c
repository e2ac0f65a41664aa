#include "method/causal/kernel_tests.h"

#include "items/vector/scaling.h"
#include "items/vector/width.h"

#include <string.h>

bool mc_column_is_constant(const gsl_matrix *data, size_t column)
{
    for (size_t i = 1; i < data->size1; i++)
        if (mc_row(data, i)[column] != mc_row(data, 0)[column])
            return false;
    return true;
}

static void order_by_values(mc_observations *self)
{
    const gsl_matrix *values = self->values;
    for (size_t a = 0; a < values->size1; a++) {
        for (size_t b = 0; b < values->size1; b++) {
            const int sign =
                memcmp(mc_row(values, b), mc_row(values, a), values->size2 * sizeof(double));
            self->rank[a] += sign < 0 || (sign == 0 && b < a);
        }
        self->order[self->rank[a]] = a;
    }
}

mc_status mc_observations_init(mc_observations *self, const gsl_matrix *data, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *rows = mc_matrix_copy(data, context);
    MC_AUTO_MATRIX gsl_matrix *scaling = rows != NULL ? mc_standardize(rows, context) : NULL;
    self->values = mc_matrix_new(data->size2, data->size1, context);
    if (scaling == NULL || self->values == NULL)
        return MC_NO_MEMORY;
    gsl_matrix_transpose_memcpy(self->values, rows);
    for (size_t j = 0; j < data->size2; j++)
        if (!mc_column_is_constant(data, j))
            self->varying |= mc_only(j);
    order_by_values(self);
    return MC_OK;
}

mc_kernel *mc_observations_kernel(const mc_observations *self, mc_variables set,
                                  mc_context *context)
{
    const gsl_matrix *values = self->values;
    MC_AUTO_MATRIX gsl_matrix *points =
        mc_matrix_new(values->size2, mc_variable_count(set), context);
    if (points == NULL)
        return NULL;
    for (size_t k = 0, column = 0; k < values->size1; k++) {
        if (!mc_among(self->order[k], set))
            continue;
        for (size_t i = 0; i < points->size1; i++)
            mc_row(points, i)[column] = mc_row(values, self->order[k])[i];
        column++;
    }
    double median = 0;
    if (mc_median_distance(points, MC_SQUARES, &median, context) != MC_OK)
        return NULL;
    const mc_vector_options options = {{"gaussian", {{"sigma", median > 0 ? median : 1}}}};
    return mc_vector_kernel(points, &options, context);
}
