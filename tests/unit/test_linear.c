/* Solvers and models on the weight vector, against the entries of their kernel. */
/* Runs on every SIMD path. */
#include "kernel/core/type.h"
#include "mercer/svm.h"
#include "mercer/vector.h"
#include "method/svm/linear/descent.h"
#include "method/svm/linear/newton.h"
#include "method/svm/linear/solve.h"
#include "model/predict.h"
#include "unit/support.h"

#include <stdio.h>

typedef enum { DENSE, OFFSET, COSINE, CATEGORIES, SPARSE, REPEATED, FAR, UNSCALED, SHAPES } shape;

enum { ITEMS = 60, COLUMNS = 27, SPARSE_COLUMNS = 300, LINE = 600 };

static char *write_row(char *end, shape form, size_t spread)
{
    if (form == SPARSE) {
        end += sprintf(end, "0 1:%.3f", gsl_rng_uniform(generator));
        for (size_t j = 2; j < spread * SPARSE_COLUMNS; j++)
            if (gsl_rng_uniform_int(generator, 50) == 0)
                end += sprintf(end, " %zu:%.3f", j, gsl_rng_uniform(generator) + 0.1);
        return end + sprintf(end, "\n");
    }
    for (size_t j = 0; j < (form == DENSE ? COLUMNS : 3); j++) {
        const double x = gsl_rng_uniform(generator) - 0.3;
        end += sprintf(end, "%s%.4f", j > 0 ? "," : "",
                       form == REPEATED   ? round(x)
                       : form == FAR      ? x + 1000
                       : form == UNSCALED ? x * pow(100, (double)j - 0.5)
                                          : x);
    }
    for (size_t c = 0; form == CATEGORIES && c < 2; c++)
        end += sprintf(end, ",level%lu", gsl_rng_uniform_int(generator, spread * (3 + c)));
    return end + sprintf(end, "\n");
}

/* With a spread above 1 there are more sparse columns and more levels. The caller frees it. */
static char *table_of(shape form, size_t items, size_t spread)
{
    char *text = mc_allocate(items + 1, LINE, context), *end = text;
    end += sprintf(end, "%s", form == CATEGORIES ? "a,b,c,d,e\n" : "");
    for (size_t i = 0; i < items; i++)
        end = write_row(end, form, spread);
    return text;
}

static mc_kernel *kernel_of(shape form, size_t items)
{
    MC_AUTO char *text = table_of(form, items, 1);
    const mc_vector_options options = {.kernel = {form == COSINE ? "cosine" : "linear"},
                                       .libsvm = form == SPARSE};
    const mc_vector_input input = {sizeof input, .categorical = form == CATEGORIES ? "d,e" : NULL};
    mc_source *source = source_of(text);
    mc_kernel *kernel = mc_vector_read_as(source, &options, &input, context);
    mc_source_close(source);
    assert_made(kernel);
    if (form == OFFSET)
        kernel->parameters[0] = 2.5;
    assert_ok(mc_kernel_prepare(kernel, context));
    return kernel;
}

/* One or two groups and one or two variables for each item, some fixed, from a feasible start. */
static void draw_variables(mc_smo *dual, size_t variant)
{
    for (size_t v = 0; v < dual->count; v++) {
        const double sign = gsl_rng_uniform_int(generator, 2) == 0 ? 1 : -1;
        const double bound = sign * (double)gsl_rng_uniform_int(generator, 4);
        dual->variables[v] =
            (mc_smo_variable){.index = v % dual->rows->items.count,
                              .group = variant % 2 == 1 && sign < 0,
                              .target = variant < 2 ? sign : sign + gsl_rng_uniform(generator),
                              .lower = fmin(bound, 0),
                              .upper = fmax(bound, 0),
                              .value = variant > 0 && v % 3 == 0 ? bound : 0};
    }
}

static double group_sum(const mc_smo *dual, size_t group)
{
    double sum = 0;
    for (size_t v = 0; v < dual->count; v++)
        sum += dual->variables[v].group == group ? dual->variables[v].value : 0;
    return sum;
}

/* The KKT conditions within a slack, and the results, by the entries. */
static void assert_solution(const mc_smo *dual, const gsl_matrix *gram, double slack)
{
    double weights[ITEMS] = {0};
    for (size_t v = 0; v < dual->count; v++)
        weights[dual->variables[v].index] += dual->variables[v].value;
    for (const mc_smo_variable *at = dual->variables; at < dual->variables + dual->count; at++) {
        double product = 0;
        for (size_t j = 0; j < gram->size2; j++)
            product += mc_row(gram, at->index)[j] * weights[j];
        const double gradient = at->target - product - dual->offsets[at->group];
        ck_assert(at->lower <= at->value && at->value <= at->upper);
        ck_assert(dual->weights[at->index] == weights[at->index]);
        ck_assert_double_eq_tol(dual->product[at->index], product, 1e-6);
        ck_assert(at->value == at->upper || gradient < slack);
        ck_assert(at->value == at->lower || gradient > -slack);
    }
}

typedef mc_status solver(mc_linear_problem *problem, double limit, mc_context *context);

/* On a view of every other item. If the work is limited, the solution need only be feasible. */
static void assert_solves(solver *solve, shape form, size_t variant, double limit)
{
    MC_AUTO_KERNEL mc_kernel *all = kernel_of(form, 2 * ITEMS);
    size_t odd[ITEMS];
    for (size_t i = 0; i < ITEMS; i++)
        odd[i] = 2 * (ITEMS - i) - 1;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_select(all, mc_list(odd, ITEMS), context);
    MC_AUTO_MATRIX gsl_matrix *gram = mc_kernel_matrix(kernel, context);
    MC_AUTO_LINEAR mc_linear_rows rows = {0};
    assert_ok(mc_kernel_linear(kernel, mc_range(0, ITEMS), &rows, context));
    assert_made(rows.items);
    mc_linear_center(&rows);
    mc_smo_variable variables[2 * ITEMS];
    double weights[ITEMS], product[ITEMS];
    mc_smo dual = {&(mc_cache){.items = mc_range(0, ITEMS)},
                   variables,
                   variant < 2 ? ITEMS : 2 * ITEMS,
                   1e-5,
                   .weights = weights,
                   .product = product};
    draw_variables(&dual, variant);
    const double sums[] = {group_sum(&dual, 0), group_sum(&dual, 1)};
    MC_AUTO_LINEAR_PROBLEM mc_linear_problem problem = {0};
    assert_ok(mc_linear_problem_init(&problem, &dual, &rows, context));
    assert_ok(solve(&problem, limit, context));
    ck_assert(mc_linear_is_solved(&problem) == (limit > 0));
    assert_solution(&dual, gram, (limit > 0 ? dual.tolerance : dual.violation) + 1e-6);
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        ck_assert_double_eq_tol(group_sum(&dual, g), sums[g], 1e-12);
}

START_TEST(newton_meets_the_kkt_conditions)
{
    for (size_t variant = 0; variant < 4; variant++)
        assert_solves(mc_linear_newton, (shape)_i, variant, 1e9);
}
END_TEST

START_TEST(descent_meets_the_kkt_conditions)
{
    for (size_t variant = 0; variant < 4; variant++)
        assert_solves(mc_linear_descend, (shape)_i, variant, 1e9);
}
END_TEST

START_TEST(descent_that_gives_up_is_feasible)
{
    for (size_t variant = 0; variant < 4; variant++)
        assert_solves(mc_linear_descend, UNSCALED, variant, 0);
}
END_TEST

/* Wide sparse rows, a few of which have a column of a far larger scale. */
static mc_kernel *kernel_with_rare_column(size_t items)
{
    MC_AUTO char *text = mc_allocate(items, LINE, context);
    char *end = text;
    for (size_t i = 0; i < items; i++) {
        end += sprintf(end, "0%s", i % 49 == 0 ? " 1:1000" : "");
        for (size_t k = 0; k < 3; k++)
            end += sprintf(end, " %zu:0.5", 2 + k * items + gsl_rng_uniform_int(generator, items));
        end += sprintf(end, "\n");
    }
    mc_source *source = source_of(text);
    mc_kernel *kernel =
        mc_vector_read(source, &(mc_vector_options){.kernel = {"linear"}, .libsvm = true}, context);
    mc_source_close(source);
    assert_made(kernel);
    return kernel;
}

static double work_to_solve(mc_kernel *kernel, mc_status (*solve)(mc_smo *, double, mc_context *))
{
    const size_t items = mc_kernel_rows(kernel);
    MC_AUTO_GRAM mc_gram *gram = mc_gram_open(kernel, MC_READ_FEW, context);
    MC_CLEANUP(mc_cache_clear) mc_cache rows = {gram, context->memory};
    assert_ok(mc_cache_open(&rows, mc_range(0, items), NULL, context));
    MC_AUTO mc_smo_variable *variables = mc_allocate(items, sizeof *variables, context);
    MC_AUTO double *results = mc_allocate(2 * items, sizeof *results, context);
    for (size_t i = 0; i < items; i++) {
        const double sign = i % 2 == 0 ? 1 : -1;
        variables[i] = (mc_smo_variable){i, 0, sign, fmin(sign, 0), fmax(sign, 0)};
    }
    mc_smo dual = {&rows, variables, items, 1e-3, .weights = results, .product = results + items};
    assert_ok(solve(&dual, INFINITY, context));
    ck_assert_double_lt(dual.violation, dual.tolerance);
    return dual.work;
}

START_TEST(smo_helps_descent_that_is_held_up)
{
    enum { MANY = 3000 };
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_with_rare_column(MANY);
    bool prefers;
    assert_ok(mc_prefers_weight_vector(kernel, MANY, 1, &prefers, context));
    ck_assert(prefers);
    ck_assert_double_lt(work_to_solve(kernel, mc_dual_solve),
                        8 * work_to_solve(kernel, mc_smo_attempt));
}
END_TEST

/* Classes in turn, which no plane parts, so that most items are support vectors. */
static mc_labels *labels_of(size_t items, size_t classes)
{
    MC_AUTO char *text = mc_allocate(items + 1, 2, context);
    for (size_t i = 0; i < items; i++)
        sprintf(text + 2 * i, "%zu\n", i % classes % 10);
    mc_source *source = source_of(text);
    mc_labels *labels = mc_labels_read(source, NULL, items, context);
    mc_source_close(source);
    return labels;
}

START_TEST(weight_vectors_score_new_items_as_the_support_does)
{
    enum { MANY = 300 };
    const shape form = (shape)(_i / 2);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(form, MANY);
    mc_labels *labels = labels_of(MANY, 4);
    mc_svm_options options = mc_svm_defaults();
    options.type = _i % 2 == 0 ? MC_SVM_C : MC_SVM_ONE_CLASS;
    options.nu = 0.9;
    options.cost = 0.1;
    MC_AUTO_MODEL mc_model *model =
        mc_svm_fit(kernel, _i % 2 == 0 ? labels : NULL, &options, context);
    mc_labels_free(labels);
    assert_made(model);
    assert_ok(mc_model_prepare(model, MC_SCORES, context));
    assert_made(model->prepared.primal);
    MC_AUTO char *text = table_of(form, 20, 2);
    mc_source *source = source_of(text);
    MC_AUTO_KERNEL mc_kernel *bound = mc_kernel_bind(kernel, source, context);
    mc_source_close(source);
    assert_made(bound);
    MC_AUTO_MATRIX gsl_matrix *scores = mc_model_evaluate(model, MC_SCORES, bound, context);
    MC_AUTO_MATRIX gsl_matrix *expected = model->method->scores(model, bound, context);
    assert_close(scores, expected, 1e-11);
}
END_TEST

START_TEST(a_normalised_offset_is_not_linear)
{
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(OFFSET, 2000);
    MC_AUTO_KERNEL mc_kernel *normalized = mc_kernel_normalize(kernel, context);
    bool prefers;
    assert_ok(mc_prefers_weight_vector(kernel, 2000, 1, &prefers, context));
    ck_assert(prefers);
    assert_ok(mc_prefers_weight_vector(normalized, 2000, 1, &prefers, context));
    ck_assert(!prefers);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, newton_meets_the_kkt_conditions, 0, SHAPES);
    tcase_add_loop_test(tests, descent_meets_the_kkt_conditions, 0, UNSCALED);
    tcase_add_test(tests, descent_that_gives_up_is_feasible);
    tcase_add_loop_test(tests, weight_vectors_score_new_items_as_the_support_does, 0, 2 * REPEATED);
    tcase_add_test(tests, smo_helps_descent_that_is_held_up);
    tcase_add_test(tests, a_normalised_offset_is_not_linear);
}
