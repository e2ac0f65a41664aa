/* The string leaf: reading, symbols, names, copies, and the weighted degree kernel. */
/* Runs on every SIMD path. */
#include "items/string/strings.h"
#include "kernel/nodes/bind.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static mc_kernel *try_read(const char *text, mc_string_options options)
{
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    return mc_string_read(source, &options, context);
}

static mc_kernel *must_read(const char *text, mc_string_options options)
{
    mc_kernel *kernel = try_read(text, options);
    assert_made(kernel);
    return kernel;
}

static mc_kernel *bind_to(mc_kernel *training, const char *text)
{
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    return mc_kernel_bind(training, source, context);
}

/* The symbols' numbers as digits, with a bar after each strand. */
static void assert_symbols(const mc_kernel *kernel, const char *expected)
{
    const mc_strings *strings = &((const mc_string_set *)mc_row_items(kernel))->strings;
    char digits[256] = "";
    size_t size = 0;
    for (size_t i = 0; i < strings->count; i++)
        for (size_t s = 0; s < strings->strands; s++) {
            const mc_sequence strand = mc_strand_of(strings, i, s);
            for (size_t k = 0; k < strand.length; k++) {
                ck_assert_uint_lt(strand.symbols[k], strings->symbol_count);
                digits[size++] = (char)('0' + strand.symbols[k]);
            }
            digits[size++] = '|';
        }
    ck_assert_str_eq(digits, expected);
}

static const struct {
    const char *text, *symbols;
    mc_string_options options;
} readings[] = {
    {"ab\n\nba\n", "01||10|"},
    {"\357\273\277ab\r\n\r\nba", "01||10|"},
    {"ab\r\rba\r", "01||10|"},
    {"\n", "|"},
    {"y\tx\n+\tab\t1\n-\tb", "01|1|", {.field = 2, .header = true}},
    {"\u00e9\ne\u0301\ne\n\u212b\u00c5", "0|0|1|22|"},
    {"q\u0323\u0307\nq\u0307\u0323", "012|012|"},
    {"aA\n\u00c9e\u0301A", "00|110|", {.fold_case = true}},
    {"\u00df\nSS\n\u03c2\u03a3", "00|00|11|", {.fold_case = true}},
    {"\u03b1\u0345\u0301\n\u03b1\u0301\u0345", "01|01|", {.fold_case = true}},
    {"\u00e9\xffz\nZ", "0123|3|", {.unit = MC_BYTES, .fold_case = true}},
    {" to  be\u00a0to\u3000To \n \nbe", "0102||1|", {.unit = MC_WORDS}},
    {"Caf\u00e9 CAFE\u0301\nTo to", "00|11|", {.unit = MC_WORDS, .fold_case = true}},
    {"\n;x\n>1\nab \n\n b\ta\n ;y\n>2\n>3 z\na\u00a0b", "0110||01|", {.fasta = true}},
    {"AAC\n\nGTT", "002|311|||311|002|", {.reverse_complement = true}},
    {"AU\nAT", "01|01|01|01|", {.reverse_complement = true}},
    {"RkbDSwN", "024689:|:987531|", {.reverse_complement = true}},
    {"aAu", "001|011|", {.reverse_complement = true, .fold_case = true}},
};

START_TEST(text_becomes_symbols)
{
    MC_AUTO_KERNEL mc_kernel *kernel = must_read(readings[_i].text, readings[_i].options);
    assert_symbols(kernel, readings[_i].symbols);
    ck_assert_str_eq(notes, "");
    MC_AUTO_KERNEL mc_kernel *bound = bind_to(kernel, readings[_i].text);
    assert_made(bound);
    assert_symbols(bound, readings[_i].symbols);
    assert_kernel_promises(kernel);
    assert_kernel_promises(bound);
}
END_TEST

static const struct {
    const char *text, *message;
    mc_string_options options;
} refusals[] = {
    {"", "is empty"},
    {"name\n", "is empty", {.header = true}},
    {"\n; none\n", "is empty", {.fasta = true}},
    {"a\tb\nc d\n", ":2: there is no field 2", {.field = 2}},
    {"a\n\u00e9\u00e9\xff", ":2:3: byte 0xff is not valid UTF-8"},
    {"\u00e9\tb\xc3", ":1:4: byte 0xc3", {.field = 2}},
    {"a \xed\xa0\x80", ":1:3: byte 0xed", {.unit = MC_WORDS}},
    {"\nACGT\n>a\nAC", ":2:1: there is text before", {.fasta = true}},
    {">a\nAC>b\nGT", ":2:3: '>' stands within", {.fasta = true}},
    {">a\nAC\nG X", ":3:3: 'X' has no complement", {.fasta = true, .reverse_complement = true}},
    {"A\u00e9", ":1:2: '\u00e9' has no complement", {.reverse_complement = true}},
    {"ab\nab\nabc", ":3: the string has length 3", {.kernel.name = "wdegree"}},
    {"a", "does not use --alphabet", {.kernel.name = "wdegree", .alphabet = "a"}},
    {"a", "words have no complement", {.unit = MC_WORDS, .reverse_complement = true}},
    {">a", "--fasta does not use -f", {.fasta = true, .field = 1}},
    {"ab\nbx", ":2:2: 'x' is not in the alphabet", {.kernel.name = "mismatch", .alphabet = "ab"}},
    {"a", "has no symbols", {.kernel.name = "mismatch", .alphabet = ""}},
};

START_TEST(bad_input_is_refused_with_its_place)
{
    ck_assert_ptr_null(try_read(refusals[_i].text, refusals[_i].options));
    assert_contains(context->message, refusals[_i].message);
}
END_TEST

static const struct {
    const char *text, *note;
    mc_string_options options;
} doubts[] = {
    {">a\nAC\n>b\nGT", "kstring --fasta"},
    {"a\n+\tb\n-\tc", ":2: the whole line is the string"},
    {"a\nb \n c", ":2: the string begins or ends with a space"},
    {"+\t\"a\"\n-\t\"b\"", ":1: the quotes", {.field = 2}},
    {"a\nb\u00a0c\nd\u00a0e", ":2: the string has a no-break space"},
    {"a\n\x1b[1mb\n\x1b[0m", ":2: the string has a control character"},
    {"title\t\n+\ta\n-\t", ":1: the field is empty", {.field = 2}},
    {"a\n\n\n", ":3: the last item is the empty string"},
};

START_TEST(doubtful_input_gets_one_note)
{
    MC_AUTO_KERNEL mc_kernel *kernel = must_read(doubts[_i].text, doubts[_i].options);
    assert_contains(notes, doubts[_i].note);
    ck_assert_uint_le(strlen(notes), strcspn(notes, "\n") + 1);
}
END_TEST

START_TEST(endless_marks_are_refused)
{
    char text[1000] = "a";
    for (char *end = text + 1; end < text + 900;)
        end = stpcpy(end, "\u0301\u0323");
    ck_assert_ptr_null(try_read(text, (mc_string_options){0}));
    assert_contains(context->message, ":1:257: a character has more than the limit");
}
END_TEST

START_TEST(the_alphabet_comes_first_and_new_symbols_last)
{
    MC_AUTO_KERNEL mc_kernel *kernel =
        must_read("ba", (mc_string_options){{"mismatch"}, "CABA", .fold_case = true});
    assert_symbols(kernel, "21|");
    ck_assert_uint_eq(((mc_string_set *)mc_row_items(kernel))->symbols.count, 3);
    MC_AUTO_KERNEL mc_kernel *bound = bind_to(kernel, "cxbyxa");
    assert_made(bound);
    assert_symbols(bound, "032431|");
}
END_TEST

START_TEST(items_have_names_and_lines)
{
    MC_AUTO_KERNEL mc_kernel *plain =
        must_read("a\\\033\nabcdefghijklmno\u00e9q", (mc_string_options){0});
    ck_assert_str_eq(plain->items->names.text[0], "a\\\\\\x1b");
    ck_assert_str_eq(plain->items->names.text[1], "abcdefghijklmno\u00e9\u2026");
    MC_AUTO_KERNEL mc_kernel *records =
        must_read(">sp|1 first\nA\nC\n\n> two\nA", (mc_string_options){.fasta = true});
    ck_assert_str_eq(records->items->names.text[0], "sp|1");
    ck_assert_str_eq(records->items->names.text[1], "two");
    ck_assert_str_eq(mc_describe_item(records, 1).text, "line 5");
}
END_TEST

START_TEST(batches_end_between_records_and_note_once)
{
    MC_AUTO_KERNEL mc_kernel *kernel = must_read(">x\nab", (mc_string_options){.fasta = true});
    MC_AUTO_SOURCE mc_source *source = source_of(">1\nA\nB\n>2\n>3\nB\n\n");
    MC_AUTO_BINDER mc_binder *binder =
        mc_binder_open(kernel, &source, 1, (mc_stream_options){0}, context);
    assert_made(binder);
    const char *expected[] = {"23||", "2|"};
    for (size_t i = 0; i <= MC_COUNT(expected); i++) {
        mc_new_items batch;
        assert_ok(mc_binder_next(binder, 2, &batch, context));
        MC_AUTO_KERNEL mc_kernel *bound = batch.kernel;
        if (i < MC_COUNT(expected))
            assert_symbols(bound, expected[i]);
        else
            ck_assert_ptr_null(bound);
    }
    assert_contains(notes, "letter case");
    ck_assert_ptr_null(strstr(strstr(notes, "case") + 1, "case"));
}
END_TEST

static const struct {
    const char *training, *items, *note;
} comparisons[] = {
    {"the cat", "THE CAT", "or few: their letter case differs; train with kstring -i"},
    {"\u03b1\u03b2", "\u0391\u0392", "training: their letter case"},
    {"abc", "xyz", "none of their symbols"},
    {"the cat", "The Cat", NULL},
    {"abc", "\n", NULL},
};

START_TEST(strange_items_get_a_note)
{
    MC_AUTO_KERNEL mc_kernel *kernel = must_read(comparisons[_i].training, (mc_string_options){0});
    MC_AUTO_KERNEL mc_kernel *bound = bind_to(kernel, comparisons[_i].items);
    assert_made(bound);
    if (comparisons[_i].note != NULL)
        assert_contains(notes, comparisons[_i].note);
    else
        ck_assert_str_eq(notes, "");
}
END_TEST

START_TEST(picked_items_keep_their_values)
{
    const mc_string_options options = {{"wdegree"}, .reverse_complement = true};
    MC_AUTO_KERNEL mc_kernel *kernel = must_read("NNAC\nACGT\nACCA\nGGTT", options);
    assert_ok(mc_kernel_prepare(kernel, context));
    MC_AUTO_KERNEL mc_kernel *picked =
        mc_kernel_pick(kernel, mc_list((size_t[]){3, 1}, 2), context);
    assert_made(picked);
    ck_assert_uint_eq(((mc_string_set *)mc_row_items(picked))->symbols.count, 5);
    MC_AUTO_KERNEL mc_kernel *by_all = bind_to(kernel, "NCGT");
    MC_AUTO_KERNEL mc_kernel *by_picked = bind_to(picked, "NCGT");
    MC_AUTO_MATRIX gsl_matrix *all = entries_of(by_all);
    MC_AUTO_MATRIX gsl_matrix *some = entries_of(by_picked);
    ck_assert_double_eq(some->data[0], all->data[3]);
    ck_assert_double_eq(some->data[1], all->data[1]);
    assert_kernel_promises(picked);
}
END_TEST

/* More symbols than a byte can number. */
START_TEST(many_words_are_saved)
{
    char text[4000];
    int size = 0;
    for (int word = 0; word < 600; word++)
        size += snprintf(text + size, sizeof text - (size_t)size, "%d%c", word % 400,
                         word % 200 == 199 ? '\n' : ' ');
    MC_AUTO_KERNEL mc_kernel *kernel =
        must_read(text, (mc_string_options){{"wdegree", {{"length", 1}}}, .unit = MC_WORDS});
    MC_AUTO_MATRIX gsl_matrix *actual = entries_of(kernel);
    MC_AUTO_MATRIX gsl_matrix *expected =
        matrix_of(3, 3, (double[]){200, 0, 200, 0, 200, 0, 200, 0, 200});
    assert_close(actual, expected, 0);
    assert_kernel_promises(kernel);
}
END_TEST

/* A changed byte is either refused, or leaves strings that the kernel can safely be given. */
START_TEST(loading_checks_what_it_reads)
{
    MC_AUTO_KERNEL mc_kernel *kernel =
        must_read("ACG\nCCA", (mc_string_options){{"wdegree"}, .reverse_complement = true});
    MC_AUTO_KERNEL mc_kernel *bound = bind_to(kernel, "ANT");
    MC_AUTO_ENCODER mc_encoder encoder = {.kind = MC_SAVED_KERNEL, .context = context};
    mc_put_kernel(&encoder, bound);
    size_t refused = 0;
    for (size_t at = 0; at < encoder.size; at++)
        for (int bit = 1; bit <= 0x80; bit *= 2) {
            MC_AUTO_DECODER mc_decoder decoder = {"saved", context, .size = encoder.size};
            decoder.bytes = mc_duplicate(encoder.bytes, encoder.size, 1, context);
            decoder.bytes[at] = (char)(decoder.bytes[at] ^ bit);
            MC_AUTO_KERNEL mc_kernel *loaded = mc_get_kernel(&decoder);
            refused += loaded == NULL;
            if (loaded == NULL)
                continue;
            gsl_matrix_free(entries_of(loaded));
            MC_AUTO_FEATURES mc_features map = {0};
            assert_ok(mc_kernel_features(loaded, &map, context));
        }
    ck_assert(refused > 0 && refused < 8 * encoder.size);
}
END_TEST

static double plain_wdegree(const char *x, const char *z, size_t length, size_t p)
{
    double sum = 0;
    for (size_t q = 1; q <= p; q++)
        for (size_t i = 0; i + q <= length; i++)
            if (memcmp(x + i, z + i, q) == 0 && memchr(x + i, 'N', q) == NULL)
                sum += 2 * (double)(p - q + 1) / (double)(p * (p + 1));
    return sum;
}

static void assert_features_give(mc_kernel *kernel, const gsl_matrix *expected)
{
    MC_AUTO_FEATURES mc_features map = {0};
    assert_ok(mc_kernel_features(kernel, &map, context));
    MC_AUTO_MATRIX gsl_matrix *products = mc_matrix_copy(expected, context);
    gsl_matrix_set_zero(products);
    for (size_t i = 0; i < kernel->rows; i++)
        for (size_t j = 0; j < kernel->rows; j++)
            for (size_t k = 0; k < map.names.count; k++)
                mc_row(products, i)[j] += mc_row(map.values, i)[k] * mc_row(map.values, j)[k];
    assert_close(products, expected, 1e-12);
}

static const size_t lengths[] = {0, 1, 7, 8, 13, 63, 64, 65, 128, 131, 200};

START_TEST(wdegree_on_dna_skips_windows_with_n)
{
    enum { ITEMS = 5, LENGTH = 130, DEGREE = 20 };
    char text[ITEMS * (LENGTH + 1) + 1] = "";
    for (size_t k = 0; k + 1 < sizeof text; k++)
        text[k] = "AAAAAACN"[gsl_rng_uniform_int(generator, 8)];
    for (size_t i = 0; i < ITEMS; i++) {
        char *item = text + i * (LENGTH + 1);
        item[62 + i] = item[LENGTH - 1 - i % 3] = 'N';
        item[LENGTH] = '\n';
    }
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    const mc_string_options options = {{"wdegree", {{"length", DEGREE}}}};
    const mc_string_input input = {sizeof input, .content = MC_DNA};
    MC_AUTO_KERNEL mc_kernel *kernel = mc_string_read_as(source, &options, &input, context);
    assert_made(kernel);
    MC_AUTO_MATRIX gsl_matrix *actual = entries_of(kernel);
    for (size_t i = 0; i < ITEMS; i++)
        for (size_t j = 0; j < ITEMS; j++)
            ck_assert_double_eq_tol(
                mc_row(actual, i)[j],
                plain_wdegree(text + i * (LENGTH + 1), text + j * (LENGTH + 1), LENGTH, DEGREE),
                1e-10);
}
END_TEST

START_TEST(wdegree_follows_its_definition)
{
    enum { ITEMS = 6, LONGEST = 200 };
    static const size_t degrees[] = {1, 3, 20, 70};
    const size_t length = lengths[_i];
    char text[ITEMS * (LONGEST + 1) + 1] = "";
    /* Later items stray from a run of A more rarely, so that long agreements occur. */
    for (size_t i = 0; i < ITEMS; i++) {
        char *item = text + i * (length + 1);
        for (size_t k = 0; k < length; k++)
            item[k] = "ACGT"[gsl_rng_uniform_int(generator, 1 + i * i * i) == 0
                                 ? gsl_rng_uniform_int(generator, 4)
                                 : 0];
        item[length] = '\n';
    }
    for (size_t d = 0; d < MC_COUNT(degrees); d++) {
        mc_string_options options = {{"wdegree", {{"length", (double)degrees[d]}}}};
        MC_AUTO_KERNEL mc_kernel *kernel = must_read(text, options);
        MC_AUTO_MATRIX gsl_matrix *actual = entries_of(kernel);
        MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_new(ITEMS, ITEMS, context);
        for (size_t i = 0; i < ITEMS; i++)
            for (size_t j = 0; j < ITEMS; j++)
                mc_row(expected, i)[j] = plain_wdegree(text + i * (length + 1),
                                                       text + j * (length + 1), length, degrees[d]);
        assert_close(actual, expected, 1e-12);
        assert_kernel_promises(kernel);
        if (degrees[d] != 3)
            continue;
        assert_features_give(kernel, expected);
        options.reverse_complement = true;
        MC_AUTO_KERNEL mc_kernel *both = must_read(text, options);
        MC_AUTO_MATRIX gsl_matrix *of_both = entries_of(both);
        assert_features_give(both, of_both);
        assert_kernel_promises(both);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, text_becomes_symbols, 0, MC_COUNT(readings));
    tcase_add_loop_test(tests, bad_input_is_refused_with_its_place, 0, MC_COUNT(refusals));
    tcase_add_loop_test(tests, doubtful_input_gets_one_note, 0, MC_COUNT(doubts));
    tcase_add_test(tests, endless_marks_are_refused);
    tcase_add_test(tests, the_alphabet_comes_first_and_new_symbols_last);
    tcase_add_test(tests, items_have_names_and_lines);
    tcase_add_test(tests, batches_end_between_records_and_note_once);
    tcase_add_loop_test(tests, strange_items_get_a_note, 0, MC_COUNT(comparisons));
    tcase_add_test(tests, picked_items_keep_their_values);
    tcase_add_test(tests, many_words_are_saved);
    tcase_add_test(tests, loading_checks_what_it_reads);
    tcase_add_test(tests, wdegree_on_dna_skips_windows_with_n);
    tcase_add_loop_test(tests, wdegree_follows_its_definition, 0, MC_COUNT(lengths));
}
