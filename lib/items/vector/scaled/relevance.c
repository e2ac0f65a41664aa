/* How much each column matters to a kernel with scales. */
#include "base/array.h"
#include "base/random.h"
#include "items/vector/explicit.h"
#include "items/vector/scaled/expand.h"
#include "items/vector/scaled/scales.h"

enum { PAIRS = 2000 };

typedef struct {
    const mc_kernel *leaf;
    size_t items[PAIRS + 1]; /* each makes a pair with the next */
} sample;

/* The measure of a step of 1 along a numeric column: in its coordinate, or for the principal
 * components, in its standardised value. */
static double unit_measure(const mc_kernel *leaf, size_t t, size_t column)
{
    const mc_term term = mc_term_of(leaf, t);
    const double *factors = mc_row(leaf->scales, t) + mc_first_factor(leaf);
    const gsl_matrix metric = mc_metric_part(leaf, leaf->scales);
    if (t != MC_COMPONENTS_TERM && (t > 0 || metric.size1 == 0))
        return 1;
    double sum = 0;
    for (size_t k = 0; k < term.width; k++) {
        const double step = t == 0 ? mc_row(&metric, k)[column]
                                   : factors[k] * mc_row(mc_set_of(leaf)->axes, k)[column];
        sum += term.measure == MC_SQUARES ? step * step : fabs(step);
    }
    return sum;
}

static void measure_numbers(const sample *pairs, size_t t, size_t column, double *measures)
{
    const mc_kernel *leaf = pairs->leaf;
    const mc_term term = mc_term_of(leaf, t);
    const gsl_matrix *inputs = mc_term_inputs(leaf)->dense;
    const double *factors = mc_row(leaf->scales, t) + mc_first_factor(leaf);
    const double unit = unit_measure(leaf, t, column);
    for (size_t i = 0; i < PAIRS; i++) {
        const double *x = mc_row(inputs, pairs->items[i]), *z = mc_row(inputs, pairs->items[i + 1]);
        double step = 0;
        for (size_t part = 0, k = column; part < term.parts; part++, k += term.width)
            step += (t == MC_COMPONENTS_TERM ? 1 : factors[k]) * (x[k] - z[k]);
        measures[i] = unit * (term.measure == MC_SQUARES ? step * step : fabs(step));
    }
}

static void add_category(const sample *pairs, size_t t, size_t category, double *measures)
{
    const uint32_t *codes = mc_codes_of(mc_term_inputs(pairs->leaf), category);
    const double weight = mc_row(pairs->leaf->scales, t)[MC_CATEGORY_WEIGHTS + category];
    for (size_t i = 0; i < PAIRS; i++)
        measures[i] += codes[pairs->items[i]] != codes[pairs->items[i + 1]] ? 2 * weight : 0;
}

/* What the kernel loses, summed over the pairs, by a numeric column, a category or both. SIZE_MAX
 * stands for none. */
static double find_loss(const sample *pairs, size_t column, size_t category)
{
    double loss = 0;
    for (size_t t = 0; t < mc_term_count(pairs->leaf); t++) {
        double values[PAIRS + 1] = {0};
        if (column != SIZE_MAX)
            measure_numbers(pairs, t, column, values);
        if (category != SIZE_MAX)
            add_category(pairs, t, category, values);
        mc_term_shape(pairs->leaf, values, PAIRS + 1);
        for (size_t i = 0; i < PAIRS; i++)
            loss += mc_term_share(pairs->leaf, t) * (values[PAIRS] - values[i]);
    }
    return fmax(loss, 0);
}

mc_status mc_column_relevance(const mc_kernel *leaf, mc_features *shares, mc_context *context)
{
    const mc_vector_set *set = mc_set_of(leaf);
    const size_t width = set->rows.dense->size2, count = width + set->rows.categories;
    MC_AUTO_RANDOM gsl_rng *random = mc_random_new(context);
    shares->values = mc_matrix_new(count, 1, context);
    if (random == NULL || shares->values == NULL)
        return MC_NO_MEMORY;
    sample pairs = {leaf};
    for (size_t i = 0; i <= PAIRS; i++)
        pairs.items[i] = gsl_rng_uniform_int(random, leaf->rows);
    double *losses = shares->values->data;
    for (size_t j = 0, of_gaps = set->rows.categories; j < width; j++) {
        MC_TRY(mc_name_numeric(&set->columns, j, &shares->names, context));
        losses[j] = find_loss(&pairs, j,
                              set->profiles != NULL && mc_had_gaps(set, j) ? of_gaps++ : SIZE_MAX);
    }
    for (size_t c = 0; c < set->rows.categories; c++) {
        MC_TRY(mc_name_category(&set->columns, c, &shares->names, context));
        losses[width + c] = find_loss(&pairs, SIZE_MAX, c);
    }
    const double sum = mc_array_sum(losses, count);
    for (size_t j = 0; j < count; j++)
        losses[j] = sum > 0 ? losses[j] / sum : 1 / (double)count;
    return MC_OK;
}
