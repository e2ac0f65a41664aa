#include "tune/targets.h"

#include "base/array.h"
#include "linalg/rows.h"

/* Amounts get a mean of 0 and a variance of 1. One that is constant becomes all zeros. Returns the
 * logarithm of what the others were divided by. */
static double standardize(gsl_matrix *row)
{
    const int exponent = mc_scale_to_unit(row);
    mc_array_affine(row->data, row->size2, 1, -row->data[0]);
    mc_subtract_mean(row->data, row->size2);
    const double deviation = mc_row_length(row, 0) / sqrt((double)row->size2);
    mc_array_affine(row->data, row->size2, deviation > 0 ? 1 / deviation : 0, 0);
    return deviation > 0 ? log(ldexp(1, exponent)) + log(deviation) : 0;
}

gsl_matrix *mc_gather_labels(const mc_recipe *recipe, mc_index items, double *log_unit,
                             mc_context *context)
{
    gsl_matrix *labels = mc_matrix_new(recipe->targets->size1, items.count, context);
    for (size_t r = 0; labels != NULL && r < labels->size1; r++) {
        gsl_matrix row = mc_part(labels, r, 0, 1, items.count);
        for (size_t i = 0; i < items.count; i++)
            row.data[i] = mc_row(recipe->targets, r)[mc_at(items, i)];
        if (recipe->classes == 0)
            *log_unit += standardize(&row);
    }
    return labels;
}

static gsl_matrix *indicators(const double *classes, size_t count, mc_context *context)
{
    MC_AUTO double *present = mc_allocate_raw(count, sizeof *present, context);
    MC_AUTO size_t *row_of = mc_allocate(count, sizeof *row_of, context);
    if (present == NULL || row_of == NULL)
        return NULL;
    size_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        while (row_of[i] < rows && present[row_of[i]] != classes[i])
            row_of[i]++;
        if (row_of[i] == rows)
            present[rows++] = classes[i];
    }
    gsl_matrix *targets = mc_matrix_zeros(rows, count, context);
    for (size_t i = 0; targets != NULL && i < count; i++)
        mc_row(targets, row_of[i])[i] = 1;
    return targets;
}

gsl_matrix *mc_targets_of_labels(const mc_recipe *recipe, const gsl_matrix *labels,
                                 mc_context *context)
{
    return recipe->classes > 0 ? indicators(labels->data, labels->size2, context)
                               : mc_matrix_copy(labels, context);
}

bool mc_labels_are_constant(const gsl_matrix *labels)
{
    for (size_t r = 0; r < labels->size1; r++)
        if (!mc_all_equal(mc_row(labels, r), 1, labels->size2))
            return false;
    return true;
}
