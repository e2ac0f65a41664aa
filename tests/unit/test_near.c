/* Both searches for neighbours, against sorting each row of the whole matrix. */
/* Runs on every SIMD path. */
#include "kernel/nodes/bind.h"
#include "kernel/nodes/nodes.h"
#include "mercer/near.h"
#include "mercer/string.h"
#include "mercer/vector.h"
#include "method/near/pairs.h"
#include "method/near/pruned.h"
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static size_t draw(size_t below)
{
    return gsl_rng_uniform_int(generator, below);
}

/* Lines of words, of which a few are common and most are rare. Some lines are too short to have a
 * feature, some repeat an earlier one, and some repeat one word many times. */
static char *random_lines(size_t count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    gsl_rng *line = gsl_rng_alloc(gsl_rng_taus2);
    for (size_t i = 0; i < count; i++) {
        gsl_rng_set(line, 1 + draw(2 * count));
        const size_t words = gsl_rng_uniform_int(line, 9);
        for (size_t w = 0; w < words; w++) {
            const int word = (int)pow(900, gsl_rng_uniform(line));
            for (size_t copies = gsl_rng_uniform_int(line, 150) == 0 ? 200 : 1; copies-- > 0;)
                fprintf(stream, "%c%c%c ", 'a' + word % 26, 'a' + word / 26 % 26, 'a' + word % 7);
        }
        fprintf(stream, draw(2) == 0 ? "z\n" : "%zu\n", draw(50));
    }
    gsl_rng_free(line);
    fclose(stream);
    return text;
}

static mc_kernel *random_spectrum(size_t rows, size_t reference)
{
    MC_AUTO char *lines = random_lines(reference > 0 ? reference : rows);
    MC_AUTO char *new_lines = random_lines(rows);
    MC_AUTO_SOURCE mc_source *source = source_of(lines);
    MC_AUTO_SOURCE mc_source *new_source = source_of(new_lines);
    MC_AUTO_KERNEL mc_kernel *kernel = mc_string_read(source, &(mc_string_options){0}, context);
    assert_made(kernel);
    return reference > 0 ? mc_kernel_bind(kernel, new_source, context) : MC_TAKE(kernel);
}

/* Gives the earliest column with the row's largest value above the limit, and strikes it out. It is
 * SIZE_MAX if there is none. */
static size_t take_best(gsl_matrix *values, size_t row, double limit, double *value)
{
    size_t best = SIZE_MAX;
    double *entries = mc_row(values, row);
    *value = limit;
    for (size_t j = 0; j < values->size2; j++)
        if (entries[j] > *value)
            *value = entries[best = j];
    if (best != SIZE_MAX)
        entries[best] = -INFINITY;
    return best;
}

static void strike_diagonal(gsl_matrix *values, const mc_kernel *kernel)
{
    for (size_t i = 0; !mc_kernel_is_bound(kernel) && i < values->size1; i++)
        mc_row(values, i)[i] = -INFINITY;
}

static void assert_both_searches(mc_kernel *kernel, size_t count, double limit)
{
    MC_AUTO_MATRIX gsl_matrix *values = entries_of(kernel);
    strike_diagonal(values, kernel);
    MC_AUTO_BEST mc_best all = {0};
    MC_AUTO_BEST mc_best pruned = {0};
    bool done = false;
    assert_ok(mc_best_init(&all, kernel->rows, count, limit, context));
    assert_ok(mc_best_init(&pruned, kernel->rows, count, limit, context));
    assert_ok(mc_search_all_pairs(kernel, &all, context));
    assert_ok(mc_search_pruned(kernel, MC_IF_POSSIBLE, &pruned, &done, context));
    ck_assert(done);
    size_t listed = 0;
    for (size_t i = 0; i < kernel->rows; i++) {
        const mc_near_entry *found[] = {mc_best_sort(&all, i), mc_best_sort(&pruned, i)};
        for (size_t k = 0; k < count; k++) {
            double value = 0;
            const size_t number = take_best(values, i, limit, &value) + 1;
            listed += number > 0;
            for (size_t s = 0; s < 2; s++)
                if (found[s][k].number != number || found[s][k].value != value)
                    ck_abort_msg("search %zu, item %zu, rank %zu: %zu at %.17g, not %zu at %.17g",
                                 s, i, k, found[s][k].number, found[s][k].value, number, value);
        }
    }
    ck_assert_uint_gt(listed, 0);
}

/* The limits are values that many pairs have exactly. */
static const struct {
    const mc_kernel_type *type;
    double number, limit;
} similarities[] = {
    {NULL, 0, 8},
    {&mc_normalize_type, 0, 0.5},
    {&mc_tanimoto_type, 0, 0.25},
    {&mc_distance_type, -1, -12},
};

START_TEST(both_searches_find_the_best_of_each_row)
{
    const size_t kind = (size_t)_i % MC_COUNT(similarities), shape = (size_t)_i / 4;
    gsl_rng_set(generator, (unsigned long)_i + 1);
    context->threads = 1 + shape;
    MC_AUTO_KERNEL mc_kernel *leaf = shape == 0   ? random_spectrum(37, 0)
                                     : shape == 1 ? random_spectrum(581, 0)
                                                  : random_spectrum(70, 4133);
    MC_AUTO_KERNEL mc_kernel *kernel = kind == 0 ? mc_kernel_retain(leaf)
                                                 : mc_node_new(similarities[kind].type, leaf, NULL,
                                                               similarities[kind].number, context);
    assert_both_searches(kernel, 1, -INFINITY);
    assert_both_searches(kernel, 6, -INFINITY);
    assert_both_searches(kernel, 3, similarities[kind].limit);
}
END_TEST

/* Small whole coordinates give exact distances, and many ties. */
static char *random_points(size_t count, double offset, gsl_matrix **points)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    *points = mc_matrix_new(count, 3, context);
    for (size_t k = 0; k < 3 * count; k++) {
        (*points)->data[k] = offset + (double)draw(12);
        fprintf(stream, k % 3 < 2 ? "%.0f," : "%.0f\n", (*points)->data[k]);
    }
    fclose(stream);
    return text;
}

static gsl_matrix *negative_distances(const gsl_matrix *points)
{
    gsl_matrix *values = mc_matrix_new(points->size1, points->size1, context);
    for (size_t i = 0; i < points->size1; i++)
        for (size_t j = 0; j < points->size1; j++) {
            double square = 0;
            for (size_t k = 0; k < points->size2; k++) {
                const double difference = mc_row(points, i)[k] - mc_row(points, j)[k];
                square += difference * difference;
            }
            mc_row(values, i)[j] = -sqrt(square);
        }
    return values;
}

/* Far from the origin as a lazy kernel, and near it as a stored matrix. */
START_TEST(distances_of_the_linear_kernel_are_euclidean)
{
    const bool stored = _i % 2 == 1, limited = _i >= 2;
    MC_AUTO_MATRIX gsl_matrix *points = NULL;
    MC_AUTO char *text = random_points(661, stored ? 0 : 1e12, &points);
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    MC_AUTO_KERNEL mc_kernel *lazy = mc_vector_read(source, &(mc_vector_options){0}, context);
    MC_AUTO_MATRIX gsl_matrix *products = entries_of(lazy);
    MC_AUTO_KERNEL mc_kernel *kernel =
        stored ? mc_kernel_of_matrix(products, context) : mc_kernel_retain(lazy);
    const mc_near_options options = {sizeof options, 7, true, limited, 2};
    mc_neighbors *found = mc_find_neighbors(kernel, &options, context);
    assert_made(found);
    MC_AUTO_MATRIX gsl_matrix *values = negative_distances(points);
    strike_diagonal(values, kernel);
    size_t at = 0, full = 0;
    for (size_t i = 0; i < kernel->rows; i++)
        for (size_t k = 0; k < options.count; k++) {
            double value = 0;
            const size_t j = take_best(values, i, limited ? -options.limit : -INFINITY, &value);
            if (j == SIZE_MAX)
                break;
            const mc_near_pair pair = at < found->count ? found->pairs[at++] : (mc_near_pair){0};
            if (pair.item != i || pair.neighbor != j || pair.value != -value)
                ck_abort_msg("item %zu, rank %zu: %zu, not %zu", i, k, pair.neighbor, j);
            full += k + 1 == options.count;
        }
    ck_assert_uint_eq(found->count, at);
    ck_assert_uint_eq(found->full, full);
    mc_neighbors_free(found);
}
END_TEST

START_TEST(the_tanimoto_node_keeps_the_promises_of_a_kernel)
{
    MC_AUTO_KERNEL mc_kernel *leaf = random_spectrum(23, _i == 0 ? 0 : 41);
    MC_AUTO_KERNEL mc_kernel *kernel = mc_node_new(&mc_tanimoto_type, leaf, NULL, 0, context);
    MC_AUTO_MATRIX gsl_matrix *actual = entries_of(kernel);
    MC_AUTO_MATRIX gsl_matrix *expected = entries_of(leaf);
    MC_AUTO_MATRIX gsl_matrix *rows = mc_kernel_self_values(leaf, context);
    MC_AUTO_MATRIX gsl_matrix *columns = mc_kernel_self_values(mc_kernel_training(leaf), context);
    for (size_t i = 0; i < expected->size1; i++)
        for (size_t j = 0; j < expected->size2; j++) {
            double *entry = &mc_row(expected, i)[j];
            *entry = *entry > 0 ? *entry / (rows->data[i] + columns->data[j] - *entry) : 0;
        }
    assert_close(actual, expected, 0);
    assert_kernel_promises(kernel);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, both_searches_find_the_best_of_each_row, 0, 12);
    tcase_add_loop_test(tests, distances_of_the_linear_kernel_are_euclidean, 0, 4);
    tcase_add_loop_test(tests, the_tanimoto_node_keeps_the_promises_of_a_kernel, 0, 2);
}
