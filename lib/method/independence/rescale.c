#include "method/independence/rescale.h"

#include "base/random.h"
#include "tune/search.h"
#include "tune/space.h"

/* A few features of a few hundred items are enough to tell which columns matter. */
enum { LEADING_ROWS = 2, MOST_ITEMS = 400 };

/* Under a smaller budget, the test goes on without scales. */
enum { LEAST_BYTES = 1 << 20 };

static gsl_matrix *leading_rows(const gsl_matrix *x, const gsl_matrix *y, mc_context *context)
{
    const size_t of_x = mc_min(x->size1, LEADING_ROWS), of_y = mc_min(y->size1, LEADING_ROWS);
    gsl_matrix *rows = mc_matrix_new(of_x + of_y, x->size2, context);
    for (size_t r = 0; rows != NULL && r < rows->size1; r++)
        memcpy(mc_row(rows, r), r < of_x ? mc_row(x, r) : mc_row(y, r - of_x),
               x->size2 * sizeof(double));
    return rows;
}

mc_status mc_rescale_given(mc_kernel *given, const gsl_matrix *x, const gsl_matrix *y,
                           mc_kernel **rescaled, mc_context *context)
{
    const size_t count = mc_min(x->size2, MOST_ITEMS);
    size_t columns = 0;
    *rescaled = NULL;
    MC_TRY(mc_count_scalable_columns(given, &columns, context));
    if (columns < 2 || count < MC_ROWS_A_COLUMN * columns || x->size1 == 0 || y->size1 == 0 ||
        context->memory < LEAST_BYTES)
        return MC_OK;
    MC_AUTO_RECIPE mc_recipe recipe = {MC_CRITERION_LIKELIHOOD, MC_SCALES_COLUMNS};
    recipe.starts.values = mc_matrix_new(1, 0, context);
    recipe.targets = leading_rows(x, y, context);
    MC_AUTO size_t *sample = mc_random_sample(x->size2, count, context);
    if (recipe.starts.values == NULL || recipe.targets == NULL || sample == NULL)
        return MC_NO_MEMORY;
    mc_context trial = mc_quiet_subcontext(context);
    *rescaled = mc_search_parameters(
        given, &(mc_search_plan){&recipe, recipe.scales, mc_list(sample, count)}, &trial);
    /* The test says what is wrong with a kernel that tuning refuses. */
    return *rescaled != NULL || trial.status == MC_BAD_DATA
               ? MC_OK
               : mc_fail(context, trial.status, "%s", trial.message);
}
