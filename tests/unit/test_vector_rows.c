/* Sparse rows, categories and fingerprints against the same rows written out in full. */
/* Runs on every SIMD path. */
#include "items/vector/describe.h"
#include "items/vector/vector.h"
#include "kernel/core/parameters.h"
#include "reference/vector.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <stdio.h>

enum { ROWS = 41, NEW_ROWS = 9, WIDTH = 150, NUMERIC = 2, CATEGORIES = 3, LEVELS = 5 };

static int count_kernels(void)
{
    int count = 0;
    while (mc_vector_formulas[count] != NULL)
        count++;
    return count;
}

/* Every kernel with its default parameters, which for many include the median distance. */
static mc_vector_options options_of(int kernel, size_t width, gsl_matrix **bilinear)
{
    mc_vector_options options = {{mc_vector_formulas[kernel]->name}};
    if (((const mc_vector_kind *)mc_vector_formulas[kernel])->takes_matrix) {
        options.bilinear = *bilinear = mc_matrix_zeros(width, width, context);
        for (size_t j = 0; j < width; j++)
            mc_row(*bilinear, j)[j] = 1 + (double)j / 8;
    }
    return options;
}

static bool takes_negatives(int kernel)
{
    return ((const mc_vector_kind *)mc_vector_formulas[kernel])->negative_error == NULL;
}

/* Columns 1 and 2 are nearly full. One row repeats the first, and one nearly does. */
static gsl_matrix *sparse_matrix(size_t rows, size_t width, double low)
{
    gsl_matrix *matrix = random_matrix(rows, width, low, 1);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < width; j++)
            mc_row(matrix, i)[j] *= gsl_rng_uniform(generator) < (j == 1 || j == 2 ? 0.9 : 0.06);
    mc_row(matrix, 0)[width - 1] = 0.5;
    for (size_t j = 0; j < width; j++) {
        mc_row(matrix, 1)[j] = mc_row(matrix, 0)[j];
        mc_row(matrix, 2)[j] = mc_row(matrix, 0)[j] * (1 + 1e-7);
    }
    return matrix;
}

static mc_source *libsvm_source(const gsl_matrix *matrix)
{
    MC_AUTO char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (size_t i = 0; i < matrix->size1; i++) {
        fputs("1", stream);
        for (size_t j = 0; j < matrix->size2; j++)
            if (mc_row(matrix, i)[j] != 0)
                fprintf(stream, " %zu:%.17g", j + 1, mc_row(matrix, i)[j]);
        fputs("\n", stream);
    }
    fclose(stream);
    return source_of(text);
}

static mc_kernel *sparse_kernel(const gsl_matrix *matrix, mc_vector_options options)
{
    options.libsvm = true;
    MC_AUTO_SOURCE mc_source *source = libsvm_source(matrix);
    return mc_vector_read(source, &options, context);
}

/* It closes the source. */
static mc_kernel *bind_to(mc_kernel *training, mc_source *items)
{
    mc_kernel *bound = mc_kernel_bind(training, items, context);
    mc_source_close(items);
    assert_made(bound);
    return bound;
}

static void assert_same_values(mc_kernel *kernel, mc_kernel *dense)
{
    assert_made(kernel);
    assert_made(dense);
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_kernel_matrix(dense, context);
    assert_close(matrix, expected, 1e-12);
    MC_AUTO_MATRIX gsl_matrix *diagonal = mc_kernel_self_values(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *expected_diagonal = mc_kernel_self_values(dense, context);
    assert_close(diagonal, expected_diagonal, 1e-12);
}

static void assert_same_kernel(mc_kernel *kernel, mc_kernel *dense)
{
    assert_same_values(kernel, dense);
    assert_kernel_promises(kernel);
    MC_AUTO_PARAMETERS mc_parameter_list list = {0};
    assert_ok(mc_kernel_parameters(dense, &list, context));
    for (size_t p = 0; p < list.count; p++)
        if (list.at[p].differentiable) {
            MC_AUTO_KERNEL mc_kernel *a = mc_kernel_derivative(kernel, list.at[p].name, context);
            MC_AUTO_KERNEL mc_kernel *b = mc_kernel_derivative(dense, list.at[p].name, context);
            assert_same_values(a, b);
        }
}

static void assert_sparse_equals_dense(const gsl_matrix *rows, const gsl_matrix *new_rows,
                                       const mc_vector_options *options)
{
    MC_AUTO_KERNEL mc_kernel *kernel = sparse_kernel(rows, *options);
    MC_AUTO_KERNEL mc_kernel *dense = mc_vector_kernel(rows, options, context);
    assert_same_kernel(kernel, dense);
    MC_AUTO_KERNEL mc_kernel *expected =
        bind_to(dense, mc_source_of_matrix("new", new_rows, context));
    MC_AUTO_KERNEL mc_kernel *bound = bind_to(kernel, libsvm_source(new_rows));
    assert_same_kernel(bound, expected);
    MC_AUTO_KERNEL mc_kernel *full = bind_to(kernel, mc_source_of_matrix("new", new_rows, context));
    assert_same_values(full, expected);
}

START_TEST(sparse_rows_give_the_dense_kernel)
{
    MC_AUTO_MATRIX gsl_matrix *bilinear = NULL;
    mc_vector_options options = options_of(_i, WIDTH, &bilinear);
    MC_AUTO_MATRIX gsl_matrix *rows = sparse_matrix(ROWS, WIDTH, takes_negatives(_i) ? -1 : 0);
    MC_AUTO_MATRIX gsl_matrix *new_rows = sparse_matrix(NEW_ROWS, WIDTH, 0);
    assert_sparse_equals_dense(rows, new_rows, &options);
    for (size_t k = 1; k < 12; k++)
        rows->data[3 * WIDTH + k * k * 37] = new_rows->data[k * 101] = NAN;
    if (strcmp(options.kernel.name, "auto") != 0)
        options.missing = _i % 3 == 0 ? MC_MISSING_ZERO : MC_MISSING_MEAN;
    options.standardize = takes_negatives(_i) && strcmp(options.kernel.name, "spline") != 0;
    assert_sparse_equals_dense(rows, new_rows, &options);
}
END_TEST

/* Column 1 is full and column 7 is not. */
START_TEST(sparse_distances_keep_their_digits_far_from_the_origin)
{
    static const mc_choice choices[] = {
        {"gaussian", {{"sigma", 2}}}, {"laplacian1", {{"sigma", 9}}}, {"chi2"}};
    MC_AUTO_MATRIX gsl_matrix *rows = sparse_matrix(ROWS, WIDTH, 0);
    for (size_t i = 0; i < ROWS; i++) {
        mc_row(rows, i)[1] += 1e9;
        mc_row(rows, i)[7] += i % 3 == 0 ? 1e8 + gsl_rng_uniform(generator) : 0;
    }
    assert_sparse_equals_dense(rows, rows, &(mc_vector_options){choices[_i], .standardize = false});
    assert_sparse_equals_dense(rows, rows,
                               &(mc_vector_options){choices[_i], .standardize = _i < 2});
}
END_TEST

/* The training rows are dense, and then sparse. */
START_TEST(new_sparse_rows_may_be_much_wider)
{
    static const char *const names[] = {"cosine", "gaussian", "laplacian1", "intersection",
                                        "chi2",   "spline",   "tanimoto"};
    const mc_vector_options options = {{names[_i / 2]}};
    MC_AUTO_MATRIX gsl_matrix *rows = sparse_matrix(ROWS, _i % 2 == 0 ? 12 : WIDTH, 0);
    MC_AUTO_MATRIX gsl_matrix *new_rows = sparse_matrix(NEW_ROWS, 500, 0);
    MC_AUTO_MATRIX gsl_matrix *padded = mc_matrix_zeros(ROWS, 500, context);
    for (size_t i = 0; i < ROWS; i++) {
        mc_row(rows, i)[0] = 0.25;
        memcpy(mc_row(padded, i), mc_row(rows, i), rows->size2 * sizeof(double));
    }
    MC_AUTO_KERNEL mc_kernel *kernel = sparse_kernel(rows, options);
    MC_AUTO_KERNEL mc_kernel *dense = mc_vector_kernel(padded, &options, context);
    MC_AUTO_KERNEL mc_kernel *bound = bind_to(kernel, libsvm_source(new_rows));
    MC_AUTO_KERNEL mc_kernel *expected =
        bind_to(dense, mc_source_of_matrix("new", new_rows, context));
    assert_same_kernel(bound, expected);
}
END_TEST

enum { MANY = 700 };

/* Tiles of these shapes index either side of sparse rows, by the index of the whole set or by one
 * of their own. They count bits pair by pair, or in slices. */
static void assert_tiles_equal(mc_kernel *kernel, const gsl_matrix *whole)
{
    assert_ok(mc_kernel_prepare(kernel, context));
    MC_AUTO size_t *most = mc_random_sample(MANY, 531, context);
    const mc_index sides[] = {mc_range(2, 1), mc_range(301, 390), mc_list(most, 531),
                              mc_list((size_t[]){699, 1, 350, 1}, 4)};
    for (size_t a = 0; a < MC_COUNT(sides); a++)
        for (size_t b = 0; b < MC_COUNT(sides); b++) {
            MC_AUTO_MATRIX gsl_matrix *tile =
                mc_matrix_new(sides[a].count, sides[b].count, context);
            assert_ok(mc_kernel_fill(kernel, sides[a], sides[b], tile, context));
            size_t differing = 0;
            for (size_t i = 0; i < tile->size1; i++)
                for (size_t j = 0; j < tile->size2; j++)
                    differing +=
                        mc_row(tile, i)[j] != mc_row(whole, mc_at(sides[a], i))[mc_at(sides[b], j)];
            ck_assert_uint_eq(differing, 0);
        }
}

START_TEST(every_shape_of_sparse_tile_has_the_same_bits)
{
    static const char *const names[] = {"linear", "gaussian", "laplacian1", "intersection", "chi2"};
    MC_AUTO_MATRIX gsl_matrix *rows = sparse_matrix(MANY, 60, 0);
    MC_AUTO_KERNEL mc_kernel *kernel = sparse_kernel(rows, (mc_vector_options){{names[_i]}});
    ck_assert(mc_is_sparse(&mc_set_of(kernel)->rows));
    MC_AUTO_MATRIX gsl_matrix *whole = mc_kernel_matrix(kernel, context);
    assert_tiles_equal(kernel, whole);
}
END_TEST

/* Row 1 is all zeros and row 2 all ones. The others have every density between. */
static gsl_matrix *binary_matrix(size_t rows, size_t width)
{
    gsl_matrix *matrix = random_matrix(rows, width, 0, 1);
    for (size_t i = 0; i < rows; i++) {
        const double density = i == 1 || i == 2 ? (double)i - 1 : gsl_rng_uniform(generator);
        for (size_t j = 0; j < width; j++)
            mc_row(matrix, i)[j] = mc_row(matrix, i)[j] < density;
    }
    return matrix;
}

static mc_source *fps_source(const gsl_matrix *matrix)
{
    MC_AUTO char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fprintf(stream, "#FPS1\n#num_bits=%zu\n", matrix->size2);
    for (size_t i = 0; i < matrix->size1; i++) {
        for (size_t first = 0; first < matrix->size2; first += 8) {
            unsigned byte = 0;
            for (size_t j = first; j < mc_min(first + 8, matrix->size2); j++)
                byte |= (unsigned)mc_row(matrix, i)[j] << j % 8;
            fprintf(stream, "%02x", byte);
        }
        fprintf(stream, "\tm%zu\n", i);
    }
    fclose(stream);
    return source_of(text);
}

static mc_kernel *fps_kernel(const gsl_matrix *matrix, const mc_vector_options *options)
{
    MC_AUTO_SOURCE mc_source *source = fps_source(matrix);
    mc_kernel *kernel = mc_vector_read(source, options, context);
    assert_made(kernel);
    return kernel;
}

/* Every kernel, and then the first few on standardised columns. */
START_TEST(fingerprints_give_the_dense_kernel)
{
    enum { BITS = 70 };
    MC_AUTO_MATRIX gsl_matrix *bilinear = NULL;
    mc_vector_options options = options_of(_i % count_kernels(), BITS, &bilinear);
    options.standardize = _i >= count_kernels();
    MC_AUTO_MATRIX gsl_matrix *rows = binary_matrix(ROWS / 2, BITS);
    MC_AUTO_MATRIX gsl_matrix *new_rows = binary_matrix(NEW_ROWS, BITS);
    MC_AUTO_KERNEL mc_kernel *kernel = fps_kernel(rows, &options);
    MC_AUTO_KERNEL mc_kernel *dense = mc_vector_kernel(rows, &options, context);
    assert_same_kernel(kernel, dense);
    MC_AUTO_KERNEL mc_kernel *bound = bind_to(kernel, fps_source(new_rows));
    MC_AUTO_KERNEL mc_kernel *expected =
        bind_to(dense, mc_source_of_matrix("new", new_rows, context));
    assert_same_kernel(bound, expected);
}
END_TEST

/* The widths leave part of a byte, of a word, and of a register of words. The last is too wide for
 * slices, and the one before needs every digit of their sums. The rows recur, to make a tile that
 * is large enough to slice. Counts are exact, and so each entry is. */
START_TEST(counted_bits_equal_the_definition)
{
    enum { SIDE = 67 };
    static const size_t sizes[][2] = {{9, 1},     {SIDE, 64}, {SIDE, 65},
                                      {29, 1021}, {3, 65472}, {3, 65473}};
    static const mc_choice choices[] = {{"tanimoto"}, {"linear"}, {"power", {{"degree", 2}}}};
    const size_t count = sizes[_i][0], width = sizes[_i][1];
    MC_AUTO_MATRIX gsl_matrix *rows = binary_matrix(count, width);
    MC_AUTO_MATRIX gsl_matrix *tile = mc_matrix_new(SIDE, SIDE, context);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_new(SIDE, SIDE, context);
    size_t items[SIDE];
    for (size_t i = 0; i < SIDE; i++)
        items[i] = i % count;
    for (size_t c = 0; c < MC_COUNT(choices); c++) {
        MC_AUTO_KERNEL mc_kernel *kernel = fps_kernel(rows, &(mc_vector_options){choices[c]});
        ck_assert(mc_has_bits(&mc_set_of(kernel)->rows));
        assert_ok(mc_kernel_prepare(kernel, context));
        assert_ok(
            mc_kernel_fill(kernel, mc_list(items, SIDE), mc_list(items, SIDE), tile, context));
        for (size_t i = 0; i < SIDE; i++)
            for (size_t j = 0; j < SIDE; j++)
                mc_row(expected, i)[j] =
                    i >= count || j >= count
                        ? mc_row(expected, items[i])[items[j]]
                        : reference_vector_kernel(choices[c].name,
                                                  &(reference_parameters){.degree = 2},
                                                  mc_row(rows, i), mc_row(rows, j), width);
        assert_close(tile, expected, c < 2 ? 0 : 1e-14);
    }
}
END_TEST

/* A table of 0 and 1 is packed too, unless it has one other value. */
START_TEST(every_shape_of_tile_of_bits_has_the_same_bits)
{
    const mc_vector_options options = {{"tanimoto"}};
    MC_AUTO_MATRIX gsl_matrix *rows = binary_matrix(MANY + 1, 166);
    const gsl_matrix binary = mc_part(rows, 0, 0, MANY, rows->size2);
    *mc_row(rows, MANY) = 2;
    MC_AUTO_KERNEL mc_kernel *unpacked = mc_vector_kernel(rows, &options, context);
    MC_AUTO_MATRIX gsl_matrix *whole = mc_kernel_matrix(unpacked, context);
    MC_AUTO_KERNEL mc_kernel *kernel =
        _i == 0 ? fps_kernel(&binary, &options) : mc_vector_kernel(&binary, &options, context);
    ck_assert(mc_packed_rows(kernel)->rows.width > 0 && mc_packed_rows(unpacked)->rows.width == 0);
    assert_tiles_equal(kernel, whole);
}
END_TEST

/* Makes a table as text, and the same with a column for each level. The first training rows have
 * the levels in order. New rows have one more. */
static mc_source *categorical_source(size_t rows, size_t numeric, bool is_new, gsl_matrix **one_hot)
{
    *one_hot = mc_matrix_zeros(rows, numeric + (size_t)CATEGORIES * LEVELS, context);
    MC_AUTO char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs(numeric > 0 ? "u,v,a,b,c\n" : "a,b,c\n", stream);
    for (size_t i = 0; i < rows; i++) {
        double *row = mc_row(*one_hot, i);
        for (size_t j = 0; j < numeric; j++)
            fprintf(stream, "%.17g,", row[j] = gsl_rng_uniform(generator));
        for (size_t c = 0; c < CATEGORIES; c++) {
            const size_t level = i < (size_t)LEVELS + is_new && (c == 0 || !is_new)
                                     ? i
                                     : gsl_rng_uniform_int(generator, LEVELS);
            fprintf(stream, "w%zu%c", level, c + 1 < CATEGORIES ? ',' : '\n');
            if (level < LEVELS)
                row[numeric + c * LEVELS + level] = 1;
        }
    }
    fclose(stream);
    return source_of(text);
}

static mc_kernel *categorical_kernel(size_t rows, size_t numeric, const mc_vector_options *options,
                                     gsl_matrix **one_hot)
{
    MC_AUTO_SOURCE mc_source *source = categorical_source(rows, numeric, false, one_hot);
    const mc_vector_input input = {sizeof input, .categorical = "text"};
    return mc_vector_read_as(source, options, &input, context);
}

START_TEST(categories_give_the_one_hot_kernel)
{
    for (size_t numeric = 0; numeric <= NUMERIC; numeric += NUMERIC) {
        MC_AUTO_MATRIX gsl_matrix *bilinear = NULL;
        MC_AUTO_MATRIX gsl_matrix *rows = NULL;
        MC_AUTO_MATRIX gsl_matrix *new_rows = NULL;
        const mc_vector_options options =
            options_of(_i, numeric + (size_t)CATEGORIES * LEVELS, &bilinear);
        MC_AUTO_KERNEL mc_kernel *kernel =
            categorical_kernel(_i == 0 ? 270 : ROWS, numeric, &options, &rows);
        /* It would standardise columns of 0 and 1, so test_scales.c has its values. */
        if (strcmp(options.kernel.name, "auto") == 0) {
            assert_kernel_promises(kernel);
            continue;
        }
        MC_AUTO_KERNEL mc_kernel *dense = mc_vector_kernel(rows, &options, context);
        assert_same_kernel(kernel, dense);
        MC_AUTO_KERNEL mc_kernel *bound =
            bind_to(kernel, categorical_source(NEW_ROWS, numeric, true, &new_rows));
        MC_AUTO_KERNEL mc_kernel *expected =
            bind_to(dense, mc_source_of_matrix("new", new_rows, context));
        assert_same_kernel(bound, expected);
    }
}
END_TEST

START_TEST(weights_are_combinations_of_the_features)
{
    static const mc_choice choices[] = {{"linear"}, {"linear", {{"offset", 2}}}, {"poly"}};
    enum { SPARSE, BITS, CATEGORICAL, FORMS };
    const mc_vector_options options = {choices[_i / FORMS]};
    const int form = _i % FORMS;
    MC_AUTO_MATRIX gsl_matrix *rows = form == SPARSE ? sparse_matrix(ROWS, 60, -1)
                                      : form == BITS ? binary_matrix(ROWS, 11)
                                                     : NULL;
    MC_AUTO_KERNEL mc_kernel *kernel = form == SPARSE ? sparse_kernel(rows, options)
                                       : form == BITS
                                           ? fps_kernel(rows, &options)
                                           : categorical_kernel(ROWS, NUMERIC, &options, &rows);
    const mc_index items = mc_list((size_t[]){30, 4, 17}, 3);
    MC_AUTO_MATRIX gsl_matrix *coefficients = random_matrix(items.count, 2, -1, 1);
    MC_AUTO_FEATURES mc_features map = {0};
    MC_AUTO_FEATURES mc_features weights = {0};
    assert_ok(mc_kernel_features(kernel, &map, context));
    assert_ok(mc_vector_weights(kernel, items, coefficients, &weights, context));

    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *product = mc_matrix_zeros(ROWS, ROWS, context);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, map.values, map.values, 0, product);
    assert_close(product, matrix, 1e-12);

    MC_AUTO_MATRIX gsl_matrix *chosen = mc_gather_rows(map.values, items, context);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_zeros(map.names.count, 2, context);
    MC_AUTO_MATRIX gsl_matrix *actual = mc_matrix_zeros(map.names.count, 2, context);
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1, chosen, coefficients, 0, expected);
    for (size_t j = 0; j < map.names.count; j++)
        for (size_t k = 0; k < weights.names.count; k++)
            if (strcmp(map.names.text[j], weights.names.text[k]) == 0)
                memcpy(mc_row(actual, j), mc_row(weights.values, k), 2 * sizeof(double));
    assert_close(actual, expected, 1e-12);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sparse_rows_give_the_dense_kernel, 0, count_kernels());
    tcase_add_loop_test(tests, sparse_distances_keep_their_digits_far_from_the_origin, 0, 3);
    tcase_add_loop_test(tests, new_sparse_rows_may_be_much_wider, 0, 14);
    tcase_add_loop_test(tests, every_shape_of_sparse_tile_has_the_same_bits, 0, 5);
    tcase_add_loop_test(tests, fingerprints_give_the_dense_kernel, 0, count_kernels() + 3);
    tcase_add_loop_test(tests, counted_bits_equal_the_definition, 0, 6);
    tcase_add_loop_test(tests, every_shape_of_tile_of_bits_has_the_same_bits, 0, 2);
    tcase_add_loop_test(tests, categories_give_the_one_hot_kernel, 0, count_kernels());
    tcase_add_loop_test(tests, weights_are_combinations_of_the_features, 0, 9);
}
