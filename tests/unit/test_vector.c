/* The vector kernels against their definitions, and what they learn from data. */
/* Runs on every SIMD path. */
#include "io/text/number.h"
#include "items/vector/width.h"
#include "reference/scaled.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_statistics_double.h>
#include <stdio.h>
#include <string.h>

static const mc_choice choices[] = {
    {"linear", {{"offset", 0.5}}},
    {"poly", {{"gamma", 0.3}, {"offset", 2}, {"degree", 3}}},
    {"poly", {{"gamma", 0.01}, {"offset", 1}, {"degree", 20}}},
    {"gaussian", {{"sigma", 1.5}, {"offset", 1}}},
    {"gaussian", {{"gamma", 900}}},
    {"exponential", {{"sigma", 0.8}, {"offset", -1}}},
    {"exponential", {{"gamma", 0.8}}},
    {"laplacian", {{"sigma", 2}}},
    {"laplacian", {{"gamma", 2}}},
    {"laplacian1", {{"sigma", 20}}},
    {"laplacian1", {{"gamma", 0.1}}},
    {"power", {{"degree", 1}}},
    {"power", {{"degree", 0.7}}},
    {"log", {{"degree", 2}}},
    {"intersection"},
    {"chi2", {{"gamma", 0.2}}},
    {"cosine"},
    {"sigmoid", {{"gamma", 0.02}, {"offset", -1}}},
    {"bilinear"},
    {"adaptive", {{"neighbors", 3}}},
    {"matern", {{"sigma", 2}, {"nu", 0.5}}},
    {"matern", {{"sigma", 2}, {"nu", 1.5}}},
    {"matern", {{"sigma", 2}, {"nu", 2.5}}},
    {"matern", {{"sigma", 2}, {"nu", 3.2}}},
    {"rational", {{"sigma", 2}, {"alpha", 0.7}}},
    {"periodic", {{"sigma", 1.2}, {"period", 3}}},
    {"anova", {{"gamma", 2}, {"degree", 2}}},
    {"bessel", {{"gamma", 3}, {"order", 1}, {"degree", 2}}},
    {"bessel", {{"gamma", 3}, {"order", 2.5}, {"degree", 1}}},
    {"spline"},
    {"tanimoto"},
    {"auto"},
};

/* Widths that leave part of a register, and one that takes two stretches of coordinates. */
static const size_t widths[] = {1, 3, 16, 261};

static double setting(const mc_choice *choice, const char *name)
{
    for (size_t i = 0; choice->settings[i].name != NULL; i++)
        if (strcmp(choice->settings[i].name, name) == 0)
            return choice->settings[i].value;
    return 0;
}

static gsl_matrix *by_definition(const mc_vector_options *options, const gsl_matrix *rows,
                                 const gsl_matrix *training)
{
    const mc_choice *choice = &options->kernel;
    if (strcmp(choice->name, "auto") == 0)
        return reference_auto_kernel((reference_tables){rows, training}, NULL);
    const reference_parameters given = {setting(choice, "sigma"),
                                        setting(choice, "gamma"),
                                        setting(choice, "degree"),
                                        setting(choice, "offset"),
                                        setting(choice, "nu"),
                                        setting(choice, "alpha"),
                                        setting(choice, "period"),
                                        setting(choice, "order"),
                                        (size_t)setting(choice, "neighbors"),
                                        options->bilinear,
                                        training};
    gsl_matrix *matrix = mc_matrix_new(rows->size1, training->size1, context);
    for (size_t i = 0; i < rows->size1; i++)
        for (size_t j = 0; j < training->size1; j++)
            mc_row(matrix, i)[j] = reference_vector_kernel(choice->name, &given, mc_row(rows, i),
                                                           mc_row(training, j), rows->size2);
    return matrix;
}

static mc_kernel *bind_rows(mc_kernel *training, const gsl_matrix *rows)
{
    MC_AUTO char *text = mc_allocate(rows->size1 * rows->size2 + 1, MC_NUMBER_SIZE, context);
    char *end = text;
    for (size_t i = 0; i < rows->size1 * rows->size2; i++) {
        end = mc_number_write(end, rows->data[i], 0);
        *end++ = (i + 1) % rows->size2 == 0 ? '\n' : ',';
    }
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    return mc_kernel_bind(training, source, context);
}

static void assert_defined(mc_kernel *kernel, const mc_vector_options *options,
                           const gsl_matrix *rows, const gsl_matrix *training)
{
    assert_made(kernel);
    MC_AUTO_MATRIX gsl_matrix *actual = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *expected = by_definition(options, rows, training);
    assert_close(actual, expected, 1e-12);
}

START_TEST(each_kernel_equals_its_definition)
{
    for (size_t w = 0; w < MC_COUNT(widths); w++) {
        MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(19, widths[w], 0, 1);
        MC_AUTO_MATRIX gsl_matrix *new_rows = random_matrix(7, widths[w], 0, 1);
        MC_AUTO_MATRIX gsl_matrix *root = random_matrix(2, widths[w], -1, 1);
        MC_AUTO_MATRIX gsl_matrix *form = mc_matrix_new(widths[w], widths[w], context);
        gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1, root, root, 0, form);
        const mc_vector_options options = {choices[_i],
                                           strcmp(choices[_i].name, "bilinear") == 0 ? form : NULL};
        MC_AUTO_KERNEL mc_kernel *kernel = mc_vector_kernel(rows, &options, context);
        assert_defined(kernel, &options, rows, rows);
        MC_AUTO_KERNEL mc_kernel *bound = bind_rows(kernel, new_rows);
        assert_defined(bound, &options, new_rows, rows);
        /* test_properties.c has narrow rows only. */
        if (w + 1 == MC_COUNT(widths))
            assert_kernel_promises(kernel);
    }
}
END_TEST

START_TEST(every_kernel_is_tested)
{
    for (mc_formula_table formula = mc_vector_formulas; *formula != NULL; formula++) {
        bool tested = false;
        for (size_t i = 0; i < MC_COUNT(choices); i++)
            tested |= strcmp(choices[i].name, (*formula)->name) == 0;
        ck_assert_msg(tested, "%s has no test", (*formula)->name);
    }
}
END_TEST

START_TEST(features_multiply_to_the_kernel)
{
    static const mc_choice finite[] = {{"linear"},
                                       {"linear", {{"offset", 2}}},
                                       {"cosine"},
                                       {"bilinear"},
                                       {"poly", {{"gamma", 0.5}, {"offset", 3}, {"degree", 4}}},
                                       {"poly", {{"offset", 0}}}};
    MC_AUTO_MATRIX gsl_matrix *form = matrix_of(3, 3, (double[]){2, 1, 0, 1, 2, 0, 0, 0, 0});
    MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(9, 3, -1, 1);
    MC_AUTO_MATRIX gsl_matrix *product = mc_matrix_new(9, 9, context);
    for (size_t i = 0; i < MC_COUNT(finite); i++) {
        const mc_vector_options options = {finite[i],
                                           strcmp(finite[i].name, "bilinear") == 0 ? form : NULL};
        MC_AUTO_KERNEL mc_kernel *kernel = mc_vector_kernel(rows, &options, context);
        MC_AUTO_FEATURES mc_features map = {0};
        assert_ok(mc_kernel_features(kernel, &map, context));
        for (size_t j = 1; j < map.names.count; j++)
            ck_assert_str_lt(map.names.text[j - 1], map.names.text[j]);
        gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, map.values, map.values, 0, product);
        MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
        assert_close(product, matrix, 1e-13);
    }
}
END_TEST

START_TEST(packed_panels_give_the_same_bits)
{
    const mc_measure measure = (mc_measure)_i;
    MC_AUTO_MATRIX gsl_matrix *matrix = random_matrix(29, 261, 0, 1);
    MC_AUTO double *panels = mc_pack_panels(matrix, context);
    /* The longer rows reach past the end of the panels. */
    for (size_t length = 261; length < 600; length += 300)
        for (size_t first = 0; first < matrix->size1; first++) {
            MC_AUTO_MATRIX gsl_matrix *others = random_matrix(7, length, 0, 1);
            const mc_vectors rows = {others, mc_range(0, 7)};
            const mc_index columns = mc_slice(mc_range(0, matrix->size1), first, 19);
            MC_AUTO_MATRIX gsl_matrix *plain = mc_matrix_new(7, columns.count, context);
            MC_AUTO_MATRIX gsl_matrix *packed = mc_matrix_new(7, columns.count, context);
            mc_measure_pairs(measure, rows, (mc_vectors){matrix, columns}, plain);
            mc_measure_pairs(measure, rows, (mc_vectors){matrix, columns, panels}, packed);
            assert_close(packed, plain, 0);
        }
}
END_TEST

START_TEST(the_median_distance_is_exact)
{
    /* The last two have many ties, and hardly any rows that differ. */
    static const size_t sizes[] = {2, 3, 40, 501, 600, 600};
    MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(sizes[_i], 2, 0, 9);
    for (size_t i = 0; _i >= 4 && i < 2 * rows->size1; i++)
        rows->data[i] = _i == 5 && i > 2 ? 0 : floor(rows->data[i]);
    MC_AUTO double *distances = mc_allocate(rows->size1 * rows->size1, sizeof *distances, context);
    size_t count = 0;
    for (size_t i = 0; i < rows->size1; i++)
        for (size_t j = 0; j < i; j++) {
            distances[count] = hypot(mc_row(rows, i)[0] - mc_row(rows, j)[0],
                                     mc_row(rows, i)[1] - mc_row(rows, j)[1]);
            count += distances[count] > 0;
        }
    double median = 0;
    assert_ok(mc_median_distance(rows, MC_SQUARES, &median, context));
    ck_assert_double_eq_tol(median, gsl_stats_median(distances, 1, count), 1e-14);
}
END_TEST

static void count_pass(void *passes, const char *task, double fraction_done)
{
    (void)task;
    *(int *)passes += fraction_done == 0;
}

/* Of so many evenly spaced rows, the probed pairs are too close, and too far apart. */
START_TEST(the_median_is_exact_when_the_probes_miss_it)
{
    static const struct {
        size_t rows;
        double median;
        int passes;
    } lines[] = {{408, 120, 2}, {455, 134, 2}, {400, 118, 1}};
    int passes = 0;
    context->progress = count_pass;
    context->listener = &passes;
    MC_AUTO_MATRIX gsl_matrix *rows = mc_matrix_new(lines[_i].rows, 1, context);
    for (size_t i = 0; i < rows->size1; i++)
        rows->data[i] = (double)i;
    double median = 0;
    assert_ok(mc_median_distance(rows, MC_SQUARES, &median, context));
    ck_assert_double_eq(median, lines[_i].median);
    ck_assert_int_eq(passes, lines[_i].passes);
}
END_TEST

static mc_kernel *kernel_of(const char *text, mc_vector_options options)
{
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    return mc_vector_read(source, &options, context);
}

/* The values are closed forms, or the limits at 0 and at infinity. */
START_TEST(special_functions_hold_at_their_edges)
{
    static const struct {
        mc_choice kernel;
        const char *rows;
        double value;
    } edges[] = {
        {{"bessel", {{"order", 0.5}}}, "0\n4.71238898038469\n", -2 / (3 * M_PI)},
        {{"bessel", {{"order", 100}}}, "0\n1e-100\n", 1},
        {{"bessel", {{"order", 99.5}}}, "0\n1e14\n", 0},
        {{"bessel", {{"order", 0.3}, {"gamma", 1e300}}}, "0\n1e100\n", 0},
        {{"matern", {{"nu", 100}, {"sigma", 1}}}, "0\n1e-20\n", 1},
        {{"matern", {{"nu", 100}, {"sigma", 1}}}, "0\n1e4\n", 0},
        {{"matern", {{"nu", 0.3}, {"sigma", 1e-300}}}, "0\n1e100\n", 0},
        {{"matern", {{"nu", 3.5}, {"sigma", 7}}}, "0\n2.6457513110645907\n", 37 / (15 * M_E)},
        {{"rational", {{"sigma", 1e-300}}}, "0\n1e100\n", 0},
        {{"log", {{"degree", 2}}}, "0\n1e150\n", -300 * M_LN10},
        {{"sigmoid"}, "-1e200\n1e200\n", -1},
        {{"tanimoto"}, "1e200\n2e200\n", 2.0 / 3},
        {{"tanimoto"}, "1e-200\n-2e-200\n1\n", -2.0 / 7},
        {{"tanimoto"}, "0\n0\n2\n", 0},
    };
    for (size_t i = 0; i < MC_COUNT(edges); i++) {
        MC_AUTO_KERNEL mc_kernel *kernel =
            kernel_of(edges[i].rows, (mc_vector_options){edges[i].kernel});
        assert_made(kernel);
        MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
        assert_made(matrix);
        ck_assert_double_eq_tol(matrix->data[1], edges[i].value, 1e-11);
    }
}
END_TEST

START_TEST(many_neighbours_are_found_like_few)
{
    MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(70, 2, 0, 1);
    MC_AUTO_MATRIX gsl_matrix *new_rows = random_matrix(2, 2, 0, 1);
    const mc_vector_options options = {{"adaptive", {{"neighbors", 64 + _i}}}};
    MC_AUTO_KERNEL mc_kernel *kernel = mc_vector_kernel(rows, &options, context);
    MC_AUTO_KERNEL mc_kernel *bound = bind_rows(kernel, new_rows);
    assert_defined(bound, &options, new_rows, rows);
}
END_TEST

START_TEST(anova_ignores_columns_that_training_lacks)
{
    MC_AUTO_KERNEL mc_kernel *kernel =
        kernel_of("1 1:1\n1 2:1\n", (mc_vector_options){{"anova"}, .libsvm = true});
    MC_AUTO_SOURCE mc_source *items = source_of("1 1:1\n1 9:1\n");
    MC_AUTO_KERNEL mc_kernel *bound = mc_kernel_bind(kernel, items, context);
    MC_AUTO_MATRIX gsl_matrix *squares = mc_kernel_self_values(bound, context);
    MC_AUTO_MATRIX gsl_matrix *expected = matrix_of(2, 1, (double[]){2, 2});
    assert_close(squares, expected, 0);
}
END_TEST

START_TEST(dot_products_far_from_the_origin_get_a_note)
{
    static const struct {
        mc_vector_options options;
        const char *rows;
        bool noted;
    } cases[] = {
        {{{"linear"}}, "100000000,1\n100000001,3\n", true},
        {{{"poly"}}, "-100000000\n-100000001\n", true},
        {{{"linear"}, .standardize = true}, "100000000\n100000001\n", false},
        {{{"gaussian"}}, "100000000\n100000001\n", false},
        {{{"linear"}}, "100000000\n100000001\n0\n", false},
        {{{"linear"}}, "100000000\n100000000\n", false},
        {{{"linear"}}, "2020\n2021\n", false},
    };
    for (size_t i = 0; i < MC_COUNT(cases); i++) {
        notes[0] = '\0';
        MC_AUTO_KERNEL mc_kernel *kernel = kernel_of(cases[i].rows, cases[i].options);
        assert_made(kernel);
        ck_assert_int_eq(strstr(notes, "as -S does") != NULL, cases[i].noted);
    }
}
END_TEST

START_TEST(an_infinite_width_is_refused)
{
    ck_assert_ptr_null(kernel_of("-1e308\n1e308\n", (mc_vector_options){{"laplacian1"}}));
    assert_contains(context->message, "distances between rows overflow");
}
END_TEST

/* Its 2145 monomials of degree 64 have names of 64 kB each. */
START_TEST(the_names_of_features_are_limited)
{
    char text[4096];
    snprintf(text, sizeof text, "a%01000d,b%01000d,c%01000d\n1,1,1\n", 0, 0, 0);
    MC_AUTO_KERNEL mc_kernel *kernel =
        kernel_of(text, (mc_vector_options){{"poly", {{"degree", 64}, {"offset", 0}}}});
    MC_AUTO_FEATURES mc_features map = {0};
    ck_assert_int_eq(mc_kernel_features(kernel, &map, context), MC_BAD_DATA);
    assert_contains(context->message, "its names take more than the limit");
}
END_TEST

START_TEST(a_matrix_is_checked_like_a_file)
{
    MC_AUTO_MATRIX gsl_matrix *rows = matrix_of(2, 2, (double[]){1, NAN, -3, 4});
    ck_assert_ptr_null(mc_vector_kernel(rows, &(mc_vector_options){0}, context));
    assert_contains(context->message, "matrix:1:2");
    const mc_vector_options histogram = {{"chi2"}, .missing = MC_MISSING_ZERO};
    ck_assert_ptr_null(mc_vector_kernel(rows, &histogram, context));
    assert_contains(context->message, "matrix:2:1");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_kernel_equals_its_definition, 0, MC_COUNT(choices));
    tcase_add_test(tests, every_kernel_is_tested);
    tcase_add_test(tests, features_multiply_to_the_kernel);
    tcase_add_loop_test(tests, packed_panels_give_the_same_bits, 0, MC_CHI_SQUARES + 1);
    tcase_add_loop_test(tests, the_median_distance_is_exact, 0, 6);
    tcase_add_loop_test(tests, the_median_is_exact_when_the_probes_miss_it, 0, 3);
    tcase_add_test(tests, special_functions_hold_at_their_edges);
    tcase_add_loop_test(tests, many_neighbours_are_found_like_few, 0, 2);
    tcase_add_test(tests, anova_ignores_columns_that_training_lacks);
    tcase_add_test(tests, dot_products_far_from_the_origin_get_a_note);
    tcase_add_test(tests, an_infinite_width_is_refused);
    tcase_add_test(tests, the_names_of_features_are_limited);
    tcase_add_test(tests, a_matrix_is_checked_like_a_file);
}
