#include "method/causal/kernel_tests.h"

#include "items/vector/scaling.h"
#include "items/vector/width.h"
#include "linalg/rows.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* That of an exponential distribution. */
static const double MOST_SKEWNESS = 2;

bool mc_column_is_constant(const gsl_matrix *data, size_t column)
{
    return mc_all_equal(data->data + column, data->tda, data->size1);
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

/* Replaces a column with the Gaussian quantiles of its ranks. Equal values share their mean rank.
 */
static void take_normal_scores(gsl_matrix *rows, size_t column, size_t *order)
{
    const size_t count = rows->size1;
    gsl_sort_index(order, rows->data + column, rows->tda, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               mc_row(rows, order[end])[column] == mc_row(rows, order[first])[column])
            end++;
        const double score = gsl_cdf_ugaussian_Pinv((double)(first + end) / 2 / (double)count);
        for (size_t i = first; i < end; i++)
            mc_row(rows, order[i])[column] = score;
    }
}

/* No one width suits a column with a long tail, and a monotone change of a variable changes no
 * independence. */
static mc_status standardize_and_unskew(gsl_matrix *rows, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *scaling = mc_standardize(rows, context);
    MC_AUTO size_t *order = mc_allocate_raw(rows->size1, sizeof *order, context);
    if (scaling == NULL || order == NULL)
        return MC_NO_MEMORY;
    for (size_t j = 0; j < rows->size2; j++) {
        if (fabs(gsl_stats_skew_m_sd(rows->data + j, rows->tda, rows->size1, 0, 1)) <=
            MOST_SKEWNESS)
            continue;
        take_normal_scores(rows, j, order);
        gsl_matrix column = mc_part(rows, 0, j, rows->size1, 1);
        MC_AUTO_MATRIX gsl_matrix *again = mc_standardize(&column, context);
        if (again == NULL)
            return MC_NO_MEMORY;
    }
    return MC_OK;
}

mc_status mc_observations_init(mc_observations *self, const gsl_matrix *data, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *rows = mc_matrix_copy(data, context);
    self->values = mc_matrix_new(data->size2, data->size1, context);
    MC_TRY(rows != NULL && self->values != NULL ? standardize_and_unskew(rows, context)
                                                : MC_NO_MEMORY);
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
