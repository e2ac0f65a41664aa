#include "unit/support.h"

#include "base/array.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOTES_SIZE = 1 << 14 };

mc_context *context;
gsl_rng *generator;
char notes[NOTES_SIZE];

static void keep_note(void *listener, const char *text)
{
    (void)listener;
    snprintf(notes + strlen(notes), NOTES_SIZE - strlen(notes), "%s\n", text);
}

static void set_up(void)
{
    static mc_context storage;
    context = &storage;
    mc_context_init(context);
    context->note = keep_note;
    notes[0] = '\0';
    generator = mc_random_new(context);
}

static void tear_down(void)
{
    gsl_rng_free(generator);
}

void assert_contains(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part) != NULL, "\"%s\" lacks \"%s\"", text, part);
}

void assert_close(const gsl_matrix *actual, const gsl_matrix *expected, double tolerance)
{
    assert_made(actual);
    ck_assert_uint_eq(actual->size1, expected->size1);
    ck_assert_uint_eq(actual->size2, expected->size2);
    double scale = 1;
    for (size_t i = 0; i < expected->size1; i++)
        scale = fmax(scale, mc_array_largest(mc_row(expected, i), expected->size2));
    for (size_t i = 0; i < expected->size1; i++)
        for (size_t j = 0; j < expected->size2; j++)
            if (!(fabs(mc_row(actual, i)[j] - mc_row(expected, i)[j]) <= tolerance * scale))
                ck_abort_msg("entry (%zu, %zu) is %.17g, not %.17g", i, j, mc_row(actual, i)[j],
                             mc_row(expected, i)[j]);
}

mc_source *source_of(const char *text)
{
    mc_source *source = mc_source_of_bytes("text", text, strlen(text), context);
    assert_made(source);
    return source;
}

gsl_matrix *matrix_of(size_t rows, size_t columns, const double *values)
{
    gsl_matrix *matrix = mc_matrix_new(rows, columns, context);
    assert_made(matrix);
    memcpy(matrix->data, values, rows * columns * sizeof *values);
    return matrix;
}

gsl_matrix *entries_of(mc_kernel *kernel)
{
    assert_made(kernel);
    gsl_matrix *entries = mc_kernel_matrix(kernel, context);
    assert_made(entries);
    return entries;
}

gsl_matrix *random_matrix(size_t rows, size_t columns, double low, double high)
{
    gsl_matrix *matrix = mc_matrix_new(rows, columns, context);
    assert_made(matrix);
    for (size_t i = 0; i < rows * columns; i++)
        matrix->data[i] = low + (high - low) * gsl_rng_uniform(generator);
    return matrix;
}

static mc_index random_index(size_t *list, size_t count, size_t size)
{
    if (gsl_rng_uniform_int(generator, 3) == 0) {
        const size_t first = gsl_rng_uniform_int(generator, size);
        return mc_range(first, mc_min(count, size - first));
    }
    for (size_t i = 0; i < count; i++)
        list[i] = gsl_rng_uniform_int(generator, size);
    return mc_list(list, count);
}

static void assert_tiles_match(const mc_kernel *kernel, const gsl_matrix *whole)
{
    enum { MOST = 23, TRIALS = 24 };
    size_t row_list[MOST];
    size_t column_list[MOST];
    double values[MOST * MOST];
    const gsl_matrix room = mc_view(values, MOST, MOST);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const mc_index rows = random_index(row_list, 1 + trial % MOST, whole->size1);
        const mc_index columns = random_index(column_list, 1 + 7 * trial % MOST, whole->size2);
        gsl_matrix tile = mc_part(&room, 0, 0, rows.count, columns.count);
        assert_ok(mc_kernel_fill(kernel, rows, columns, &tile, context));
        for (size_t i = 0; i < rows.count; i++)
            for (size_t j = 0; j < columns.count; j++)
                if (mc_row(&tile, i)[j] != mc_row(whole, mc_at(rows, i))[mc_at(columns, j)])
                    ck_abort_msg("entry (%zu, %zu) depends on its tile", mc_at(rows, i),
                                 mc_at(columns, j));
    }
}

static void assert_symmetric_with_diagonal(mc_kernel *kernel, const gsl_matrix *whole)
{
    MC_AUTO_MATRIX gsl_matrix *diagonal = mc_kernel_self_values(kernel, context);
    assert_made(diagonal);
    for (size_t i = 0; i < whole->size1; i++) {
        ck_assert_double_eq(diagonal->data[i], mc_row(whole, i)[i]);
        for (size_t j = 0; j < i; j++)
            if (mc_row(whole, i)[j] != mc_row(whole, j)[i])
                ck_abort_msg("entry (%zu, %zu) differs from its mirror image", i, j);
    }
}

static void assert_survives_saving(const mc_kernel *kernel, const gsl_matrix *whole,
                                   double tolerance)
{
    MC_AUTO_ENCODER mc_encoder encoder = {.kind = MC_SAVED_KERNEL, .context = context};
    mc_put_kernel(&encoder, kernel);
    assert_ok(encoder.status);
    mc_decoder decoder = {"saved", context, .bytes = encoder.bytes, .size = encoder.size,
                          .version = encoder.version};
    MC_AUTO_KERNEL mc_kernel *loaded = mc_get_kernel(&decoder);
    assert_ok(mc_decoder_finish(&decoder));
    MC_AUTO_MATRIX gsl_matrix *again = mc_kernel_matrix(loaded, context);
    assert_close(again, whole, tolerance);
}

static void assert_picks_match(const mc_kernel *kernel, const gsl_matrix *whole)
{
    size_t list[5];
    for (size_t i = 0; i < MC_COUNT(list); i++)
        list[i] = (whole->size1 - 1) * (MC_COUNT(list) - i) / MC_COUNT(list);
    const mc_index items = mc_list(list, whole->size1 > MC_COUNT(list) ? MC_COUNT(list) : 1);
    MC_AUTO_KERNEL mc_kernel *picked = mc_kernel_pick(kernel, items, context);
    assert_made(picked);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_new(items.count, items.count, context);
    assert_ok(mc_kernel_fill(kernel, items, items, expected, context));
    assert_survives_saving(picked, expected, 1e-13);
}

void assert_kernel_promises(mc_kernel *kernel)
{
    assert_made(kernel);
    assert_ok(mc_kernel_prepare(kernel, context));
    const mc_index rows = mc_range(0, mc_kernel_rows(kernel));
    const mc_index columns = mc_range(0, mc_kernel_columns(kernel));
    MC_AUTO_MATRIX gsl_matrix *whole = mc_matrix_new(rows.count, columns.count, context);
    assert_ok(mc_kernel_fill(kernel, rows, columns, whole, context));
    assert_tiles_match(kernel, whole);
    if (!mc_kernel_is_bound(kernel))
        assert_symmetric_with_diagonal(kernel, whole);
    if (mc_kernel_can_pick(kernel))
        assert_picks_match(kernel, whole);
    assert_survives_saving(kernel, whole, 0);
}

void add_if_chosen(TCase *tests, const TTest *test, int first, int end)
{
    const char *word = getenv("ONLY");
    if (word == NULL || strstr(test->name, word) != NULL)
        tcase_add_loop_test_raise_signal(tests, test, 0, first, end);
}

int main(void)
{
    Suite *suite = suite_create(program_invocation_short_name);
    TCase *tests = tcase_create("unit");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, 120);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
