/* The gapped k-mer kernel against its definition, and the kernels on substrings of DNA. */
/* Runs on every SIMD path. */
#include "mercer/string.h"
#include "reference/gkm.h"
#include "unit/support.h"

#include <string.h>

enum { MOST_ITEMS = 70, NEW_ITEMS = 3, LONGEST = 300 };

typedef struct {
    reference_gkm kernel;
    const char *letters; /* NULL for every byte from '!' up */
    size_t items, longest;
} trial;

/* Between them they have weights of one to four bytes, several pieces to a string, several panels
 * to a tile, and alphabets on both sides of the one that has a profile for each symbol. */
static const trial trials[] = {
    {{11, 7, true, true}, "ACGT", 35, 30},
    {{11, 7, true, true}, "ACGT", 4, 210},
    {{6, 4, false, true}, "ACGT", 9, 40},
    {{4, 2, true}, "ACGT", MOST_ITEMS, 12},
    {{1, 1}, "AC", 4, LONGEST},
    {{5, 5, true}, "AC", 9, 40},
    {{16, 1}, "AC", 5, 60},
    {{7, 3}, "ACDEFGHIKLMPQRSTVWY.", 9, 110},
    {{22, 11, true}, "AC", 5, 130},
    {{32, 17}, "ACGT", 5, 140},
    {{32, 32}, "A", 5, 140},
    {{5, 2}, NULL, 5, LONGEST},
};

typedef struct {
    size_t count;
    char strings[MOST_ITEMS][LONGEST + 1];
} sample;

static char draw_letter(const char *letters)
{
    return (char)(letters != NULL ? letters[gsl_rng_uniform_int(generator, strlen(letters))]
                                  : (char)('!' + gsl_rng_uniform_int(generator, UINT8_MAX - '!')));
}

/* Each string is a piece of one text with some changes, so that windows match in any number of
 * places. The first is the longest, and the last is empty. */
static void draw(sample *set, const trial *given, const char *text)
{
    for (size_t i = 0; i + 1 < set->count; i++) {
        const size_t length = given->longest - gsl_rng_uniform_int(generator, given->longest) * !!i;
        memcpy(set->strings[i], text + gsl_rng_uniform_int(generator, 4), length);
        for (size_t left = i % 3 * length / 8; left > 0; left--)
            set->strings[i][gsl_rng_uniform_int(generator, length)] = draw_letter(given->letters);
        for (size_t left = i % 4; left > 0; left--)
            set->strings[i][gsl_rng_uniform_int(generator, length)] = 'N';
    }
}

static mc_source *source_for(const sample *set)
{
    static char text[MOST_ITEMS * (LONGEST + 1) + 1];
    char *end = text;
    for (size_t i = 0; i < set->count; i++)
        end = stpcpy(stpcpy(end, set->strings[i]), "\n");
    return source_of(text);
}

static mc_kernel *kernel_on(mc_source *source, mc_choice choice, reference_gkm kernel)
{
    const mc_string_options options = {choice, .unit = MC_BYTES,
                                       .reverse_complement = kernel.two_strands};
    const mc_string_input input = {sizeof input, .content = kernel.dna ? MC_DNA : MC_ANY_SYMBOLS};
    mc_kernel *made = mc_string_read_as(source, &options, &input, context);
    mc_source_close(source);
    assert_made(made);
    return made;
}

static mc_choice choice_of(reference_gkm kernel)
{
    return (mc_choice){
        "gkm", {{"length", (double)kernel.length}, {"informative", (double)kernel.informative}}};
}

static void assert_definition(mc_kernel *kernel, reference_gkm reference, const sample *rows,
                              const sample *columns)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    MC_AUTO_MATRIX gsl_matrix *squares = mc_kernel_self_values(kernel, context);
    assert_made(matrix);
    assert_made(squares);
    ck_assert(mc_has_shape(matrix, rows->count, columns->count));
    /* The promises include symmetry. */
    for (size_t i = 0; i < rows->count; i++)
        for (size_t j = rows == columns ? i + 1 : 0; j <= columns->count; j++) {
            const bool self = j == columns->count;
            const double actual = self ? squares->data[i] : mc_row(matrix, i)[j];
            const double expected = reference_gkm_value(
                reference, rows->strings[i], self ? rows->strings[i] : columns->strings[j]);
            if (actual != expected)
                ck_abort_msg("entry %zu, %zu is %.17g, not %.17g", i, j, actual, expected);
        }
    assert_kernel_promises(kernel);
}

static void draw_samples(const trial *given, sample *old, sample *new)
{
    char text[LONGEST + 4];
    for (size_t k = 0; k < sizeof text; k++)
        text[k] = draw_letter(given->letters);
    draw(old, given, text);
    draw(new, given, text);
}

START_TEST(gkm_equals_its_definition)
{
    const trial *given = &trials[_i];
    sample old = {given->items}, new = {NEW_ITEMS};
    draw_samples(given, &old, &new);
    MC_AUTO_KERNEL mc_kernel *training =
        kernel_on(source_for(&old), choice_of(given->kernel), given->kernel);
    assert_definition(training, given->kernel, &old, &old);
    MC_AUTO_SOURCE mc_source *source = source_for(&new);
    MC_AUTO_KERNEL mc_kernel *bound = mc_kernel_bind(training, source, context);
    assert_made(bound);
    assert_definition(bound, given->kernel, &new, &old);
}
END_TEST

/* A feature table skips windows by code of its own, so it checks that of the kernel. */
START_TEST(a_kernel_on_dna_is_the_product_of_its_features)
{
    static const mc_choice choices[] = {
        {"gkm", {{"length", 6}, {"informative", 3}}},
        {"gkm", {{"length", 14}, {"informative", 13}}},
        {"spectrum", {{"length", 2}}},
        {"spectrum", {{"length", 9}}},
        {"spectrum", {{"length", 33}}},
        {"blended", {{"length", 4}, {"lambda", 0.5}}},
        {"mismatch", {{"length", 4}, {"mismatches", 2}}},
    };
    const trial given = {{.dna = true, .two_strands = _i % 2}, "ACGT", 9, 70};
    sample old = {given.items}, new = {0};
    draw_samples(&given, &old, &new);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(source_for(&old), choices[_i / 2], given.kernel);
    MC_AUTO_FEATURES mc_features map = {0};
    assert_ok(mc_kernel_features(kernel, &map, context));
    MC_AUTO_MATRIX gsl_matrix *products = mc_matrix_zeros(old.count, old.count, context);
    size_t with_n = 0;
    for (size_t f = 0; f < map.names.count; f++) {
        with_n += strchr(map.names.text[f], 'N') != NULL;
        for (size_t i = 0; i < old.count; i++)
            for (size_t j = 0; j < old.count; j++)
                mc_row(products, i)[j] += mc_row(map.values, i)[f] * mc_row(map.values, j)[f];
    }
    ck_assert(map.names.count > 0 && with_n == 0);
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    assert_made(matrix);
    assert_close(matrix, products, 1e-14);
}
END_TEST

/* Every pair of windows has the greatest weight, and the sum is near 2^53. */
START_TEST(a_run_is_summed_exactly_up_to_the_limit)
{
    enum { LIMIT = 3990, WINDOWS = LIMIT - 31 };
    const reference_gkm widest = {32, 17};
    char text[LIMIT + 2] = "";
    memset(text, 'A', LIMIT + (size_t)_i);
    MC_AUTO_KERNEL mc_kernel *kernel = kernel_on(source_of(text), choice_of(widest), widest);
    MC_AUTO_MATRIX gsl_matrix *square = mc_kernel_self_values(kernel, context);
    if (_i > 0) {
        ck_assert_ptr_null(square);
        assert_contains(context->message, "limit of 3990");
        return;
    }
    assert_made(square);
    ck_assert_uint_eq((uint64_t)*square->data, UINT64_C(565722720) * WINDOWS * WINDOWS);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, gkm_equals_its_definition, 0, MC_COUNT(trials));
    tcase_add_loop_test(tests, a_kernel_on_dna_is_the_product_of_its_features, 0, 14);
    tcase_add_loop_test(tests, a_run_is_summed_exactly_up_to_the_limit, 0, 2);
}
