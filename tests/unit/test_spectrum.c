/* The kernels on substrings against their features, and the sparse product beneath them. */
/* Runs on every SIMD path. */
#include "items/counts/sparse.h"
#include "mercer/string.h"
#include "reference/spectrum.h"
#include "unit/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 37, NEW_ITEMS = 11, LONGEST = 160 };

typedef struct {
    const char *name;
    double length, other; /* lambda or the mismatches */
    const char *letters;  /* the small ones e and k stand for characters outside ASCII */
    size_t longest;
    bool two_strands;
    const char *alphabet;
} trial;

static const trial trials[] = {
    {"spectrum", 1, 0, "ACe", 9},
    {"spectrum", 3, 0, "ACGT", 60, true},
    {"spectrum", 2, 0, "AC", LONGEST},
    {"spectrum", 7, 0, "ACGTek", 40},
    {"spectrum", 31, 0, "ACGT", 90},
    {"spectrum", 32, 0, "ACGT", 90, true},
    {"spectrum", 70, 0, "AC", LONGEST},
    {"spectrum", 90, 0, "A", LONGEST},
    {"spectrum", 2e9, 0, "AC", 9},
    {"blended", 4, 1, "ACek", 30},
    {"blended", 5, 0.6, "ACGT", 30, true},
    {"blended", 2e9, 0.9, "ACGTe", 33},
    {"blended", 2e9, 1, "AC", 9},
    {"mismatch", 3, 0, "ACe", 20},
    {"mismatch", 3, 1, "ACGTek", 20},
    {"mismatch", 5, 2, "ACGT", 14, true},
    {"mismatch", 4, 2, "AC", 14, false, "ACGT"},
    {"mismatch", 6, 3, "AC", 14},
    {"mismatch", 2, 5, "ACk", 9},
    {"mismatch", 4, 2, "A", 12},
    {"mismatch", 27, 1, "ACGTek", 33},
    {"mismatch", 2e9, 1, "AC", 9},
};

typedef struct {
    size_t count;
    char strings[ITEMS][LONGEST + 1];
    reference_kmers features[ITEMS];
} sample;

static mc_string_options options_for(const char *name, double length, double other)
{
    const char *second = name[0] == 'b' ? "lambda" : name[0] == 'm' ? "mismatches" : NULL;
    return (mc_string_options){{name, {{"length", length}, {second, other}}}};
}

/* Each string is a piece of one repetitive text with a few changes, so that long k-mers recur. The
 * first is empty. */
static void draw(sample *set, const char *text, const char *changes, size_t longest)
{
    for (size_t i = 1; i < set->count; i++) {
        const size_t length = i == 1 ? longest : gsl_rng_uniform_int(generator, longest + 1);
        memcpy(set->strings[i], text + gsl_rng_uniform_int(generator, 4), length);
        for (size_t left = i % 4; length > 0 && left > 0; left--)
            set->strings[i][gsl_rng_uniform_int(generator, length)] =
                changes[gsl_rng_uniform_int(generator, strlen(changes))];
    }
}

static mc_source *source_for(const sample *set)
{
    static char text[ITEMS * (3 * LONGEST + 1) + 1];
    char *end = text;
    for (size_t i = 0; i < set->count; i++) {
        for (const char *letter = set->strings[i]; *letter; letter++)
            end = stpcpy(end, *letter == 'e' ? "é" : *letter == 'k' ? "核" : (char[]){*letter, 0});
        end = stpcpy(end, "\n");
    }
    return source_of(text);
}

static void list_features(sample *set, const reference_spectrum *kernel, bool two_strands)
{
    static const char bases[] = "ACGTNS";
    for (size_t i = 0; i < set->count; i++) {
        reference_kmers_add(&set->features[i], kernel, set->strings[i]);
        char other[LONGEST + 1] = "";
        for (size_t k = 0, length = strlen(set->strings[i]); two_strands && k < length; k++)
            other[length - 1 - k] = "TGCANS"[strchr(bases, set->strings[i][k]) - bases];
        reference_kmers_add(&set->features[i], kernel, other);
    }
}

static void assert_definition(mc_kernel *kernel, const sample *rows, const sample *columns)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *squares = mc_kernel_self_values(kernel, context);
    assert_made(matrix);
    assert_made(squares);
    ck_assert(mc_has_shape(matrix, rows->count, columns->count));
    for (size_t i = 0; i < rows->count; i++)
        for (size_t j = 0; j <= columns->count; j++) {
            const bool self = j == columns->count;
            const double actual = self ? squares->data[i] : mc_row(matrix, i)[j];
            const double expected = reference_kmers_product(
                &rows->features[i], self ? &rows->features[i] : &columns->features[j]);
            if (!(fabs(actual - expected) <= 1e-13 * expected))
                ck_abort_msg("entry %zu, %zu is %.17g, not %.17g", i, j, actual, expected);
        }
    assert_kernel_promises(kernel);

    MC_AUTO_FEATURES mc_features map = {0};
    assert_ok(mc_kernel_features(kernel, &map, context));
    for (size_t i = 0; i < rows->count; i++) {
        double square = 0;
        for (size_t j = 0; j < map.names.count; j++)
            square += pow(mc_row(map.values, i)[j], 2);
        ck_assert(fabs(square - squares->data[i]) <= 1e-12 * square);
    }
}

START_TEST(each_kernel_equals_its_definition)
{
    const trial *given = &trials[_i];
    const size_t letters = strlen(given->letters);
    char text[LONGEST + 4];
    for (size_t k = 0; k < sizeof text; k++)
        text[k] = (char)(k >= 23 ? text[k - 23]
                                 : given->letters[k < 9 ? k % letters
                                                        : gsl_rng_uniform_int(generator, letters)]);
    sample old = {ITEMS};
    sample new = {NEW_ITEMS};
    draw(&old, text, given->letters, given->longest);
    draw(&new, text, "ANS", mc_min(LONGEST, given->longest + 3));

    reference_spectrum reference = {(size_t)given->length, (size_t)given->length, 1};
    if (strcmp(given->name, "blended") == 0)
        reference = (reference_spectrum){1, reference.longest, given->other};
    if (strcmp(given->name, "mismatch") == 0) {
        reference.mismatches = (size_t)given->other;
        reference.alphabet = given->alphabet != NULL ? given->alphabet : given->letters;
    }
    list_features(&old, &reference, given->two_strands);
    list_features(&new, &reference, given->two_strands);

    mc_string_options options = options_for(given->name, given->length, given->other);
    options.reverse_complement = given->two_strands;
    options.alphabet = given->alphabet;
    mc_source *source = source_for(&old);
    MC_AUTO_KERNEL mc_kernel *training = mc_string_read(source, &options, context);
    mc_source_close(source);
    assert_made(training);
    assert_definition(training, &old, &old);
    source = source_for(&new);
    MC_AUTO_KERNEL mc_kernel *bound = mc_kernel_bind(training, source, context);
    mc_source_close(source);
    assert_made(bound);
    assert_definition(bound, &new, &old);
    for (size_t i = 0; i < ITEMS; i++) {
        reference_kmers_clear(&old.features[i]);
        reference_kmers_clear(&new.features[i]);
    }
}
END_TEST

static mc_kernel *kernel_on(const char *text, const char *name, double length, double other)
{
    const mc_string_options options = options_for(name, length, other);
    mc_source *source = source_of(text);
    mc_kernel *kernel = mc_string_read(source, &options, context);
    mc_source_close(source);
    assert_made(kernel);
    return kernel;
}

static void assert_matrix(mc_kernel *kernel, const double *values)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    assert_made(matrix);
    MC_AUTO_MATRIX gsl_matrix *expected = matrix_of(matrix->size1, matrix->size2, values);
    assert_close(matrix, expected, 1e-15);
}

static char *run_of_a(size_t length)
{
    char *text = mc_allocate(length + 1, 1, context);
    assert_made(text);
    return memset(text, 'A', length);
}

START_TEST(the_textbook_words_have_their_spectrum)
{
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on("bar\nbat\ncar\ncat\n", "spectrum", 2, 0);
    assert_matrix(kernel, (double[]){2, 1, 1, 0, 1, 2, 0, 1, 1, 0, 2, 1, 0, 1, 1, 2});
    MC_AUTO_FEATURES mc_features map = {0};
    assert_ok(mc_kernel_features(kernel, &map, context));
    ck_assert_uint_eq(map.names.count, 4);
    for (size_t j = 0; j < 4; j++)
        ck_assert_str_eq(map.names.text[j], ((const char *[]){"ar", "at", "ba", "ca"})[j]);
}
END_TEST

START_TEST(long_runs_are_counted_exactly)
{
    MC_AUTO char *text = run_of_a(300000);
    MC_AUTO_KERNEL mc_kernel *three = kernel_on(text + 297000, "spectrum", 3, 0);
    assert_matrix(three, (double[]){8988004});
    text[0] = 'C';
    MC_AUTO_KERNEL mc_kernel *wide = kernel_on(text, "spectrum", 100000, 0);
    assert_matrix(wide, (double[]){1 + 4e10});
}
END_TEST

START_TEST(a_tiny_decay_survives_normalising)
{
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on("ab\nac\n", "blended", 2, 1e-200);
    MC_AUTO_KERNEL mc_kernel *normalized = mc_kernel_normalize(kernel, context);
    assert_matrix(normalized, (double[]){1, 0.5, 0.5, 1});
}
END_TEST

START_TEST(work_past_a_limit_is_refused)
{
    static const trial refused[] = {
        {"blended", 1e6, 0.5}, {"blended", 9000, 1}, {"mismatch", 64, 32}, {"mismatch", 65, 1}};
    MC_AUTO char *text = run_of_a(100000);
    MC_AUTO_KERNEL mc_kernel *kernel =
        kernel_on(text, refused[_i].name, refused[_i].length, refused[_i].other);
    ck_assert_int_ne(mc_kernel_prepare(kernel, context), MC_OK);
    assert_contains(context->message, "limit");
}
END_TEST

START_TEST(many_masks_count_against_the_memory_budget)
{
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on("ACGTACGTACGTACGTAC", "mismatch", 16, 8);
    context->memory = 100000000;
    ck_assert_int_ne(mc_kernel_prepare(kernel, context), MC_OK);
    assert_contains(context->message, "memory budget");
}
END_TEST

/* Item i has each feature below i % 7 with the count i % 3 + 1. */
static mc_status count_by_rule(void *data, size_t item, mc_tally *tally, mc_context *caller)
{
    static const uint32_t features[] = {0, 1, 2, 3, 4, 5};
    (void)data;
    for (size_t left = item % 3 + 1; left > 0; left--)
        MC_TRY(mc_tally_add(tally, features, item % 7, caller));
    return MC_OK;
}

START_TEST(counts_are_the_same_on_any_threads)
{
    enum { MANY = 30000, MOST = 6 };
    mc_context_set_threads(context, (size_t)_i);
    const mc_counting counting = {MANY, MOST, (size_t)MANY * MOST, .count = count_by_rule};
    MC_AUTO_COUNTS mc_counts counts = {0};
    assert_ok(mc_counts_take(&counts, &counting, context));
    ck_assert_uint_eq(counts.items, MANY);
    size_t wrong = 0;
    for (size_t i = 0; i < MANY; i++) {
        const size_t count = i % 3 + 1;
        const mc_term *terms = counts.terms + counts.starts[i];
        wrong += counts.ends[i] - counts.starts[i] != i % 7;
        wrong += counts.squares[i] != i % 7 * count * count;
        for (size_t f = 0; f < i % 7; f++)
            wrong += terms[f].feature != f || terms[f].count != count;
    }
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

enum { FEATURES = 75 };

/* Every third feature is rare. Only the last item may have counts up to the second bound. */
static void draw_counts(mc_counts *counts, uint64_t table[ITEMS][FEATURES], const uint32_t most[2])
{
    assert_ok(mc_counts_begin(counts, ITEMS, FEATURES, (size_t)ITEMS * FEATURES, context));
    size_t used = 0;
    for (size_t i = 0; i < ITEMS; i++) {
        for (uint32_t f = 0; f < FEATURES; f++) {
            if (gsl_rng_uniform(generator) > (f % 3 == 0 ? 0.1 : 0.8))
                continue;
            table[i][f] = 1 + gsl_rng_uniform_int(generator, most[i == ITEMS - 1 && f < 3]);
            counts->terms[used++] = (mc_term){f, (uint32_t)table[i][f]};
            counts->squares[i] += table[i][f] * table[i][f];
        }
        counts->starts[i] = counts->used;
        counts->ends[i] = counts->used = used;
    }
}

/* The sizes lie on both sides of what 8-bit and 16-bit cells, and their sums, can hold. */
START_TEST(sparse_products_are_exact_at_any_size)
{
    static const uint32_t sizes[][2] = {{3, 3},     {3, 180},       {35, 35},       {127, 127},
                                        {9, 70000}, {11000, 11000}, {32767, 32767}, {9, 1 << 30}};
    uint64_t x[ITEMS][FEATURES] = {0};
    uint64_t z[ITEMS][FEATURES] = {0};
    MC_AUTO_COUNTS mc_counts rows;
    MC_AUTO_COUNTS mc_counts columns;
    draw_counts(&rows, x, sizes[_i / 8]);
    draw_counts(&columns, z, sizes[_i % 8]);
    mc_sparse_index *index = mc_sparse_index_new(&columns, context);
    assert_made(index);
    static const size_t scattered[] = {36, 2, 17, 2, 30, 9, 11};
    /* A short list of columns is hashed, and a long one follows the postings. */
    size_t many[4 * ITEMS];
    for (size_t j = 0; j < MC_COUNT(many); j++)
        many[j] = 1 + gsl_rng_uniform_int(generator, ITEMS - 1);
    const mc_index choices[] = {mc_range(0, ITEMS), mc_range(5, 22), mc_list(scattered, 7),
                                mc_list(scattered, 1), mc_list(many, MC_COUNT(many))};
    for (const mc_index *chosen = choices; chosen < choices + MC_COUNT(choices); chosen++) {
        MC_AUTO_MATRIX gsl_matrix *tile = mc_matrix_new(ITEMS, chosen->count, context);
        assert_ok(mc_sparse_multiply(&rows, mc_range(0, ITEMS), index, *chosen, tile, context));
        size_t wrong = 0;
        for (size_t i = 0; i < ITEMS; i++)
            for (size_t j = 0; j < chosen->count; j++) {
                uint64_t sum = 0;
                for (size_t f = 0; f < FEATURES; f++)
                    sum += x[i][f] * z[mc_at(*chosen, j)][f];
                wrong += mc_row(tile, i)[j] != (double)sum;
            }
        ck_assert_uint_eq(wrong, 0);
    }
    mc_sparse_index_free(index);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, counts_are_the_same_on_any_threads, 1, 4);
    tcase_add_loop_test(tests, each_kernel_equals_its_definition, 0, MC_COUNT(trials));
    tcase_add_test(tests, the_textbook_words_have_their_spectrum);
    tcase_add_test(tests, long_runs_are_counted_exactly);
    tcase_add_test(tests, a_tiny_decay_survives_normalising);
    tcase_add_loop_test(tests, work_past_a_limit_is_refused, 0, 4);
    tcase_add_test(tests, many_masks_count_against_the_memory_budget);
    tcase_add_loop_test(tests, sparse_products_are_exact_at_any_size, 0, 64);
}
