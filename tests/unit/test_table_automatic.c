/* Tables as they come: mc_table_options.automatic. */
#include "io/table/table.h"
#include "io/text/date.h"
#include "io/text/metadata.h"
#include "unit/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static mc_status read_text(const char *text, mc_table_options options, mc_table *table)
{
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    options.automatic = true;
    return mc_table_read(source, &options, table, context);
}

/* A letter for each column of the file: Numbers, Dates, a Category, or - if it is left out. */
static void assert_kinds(const mc_columns *columns, const char *expected)
{
    char kinds[16] = "";
    memset(kinds, '-', columns->file_width);
    for (size_t j = 0; j < columns->count; j++)
        kinds[columns->positions[j]] = mc_column_is_date(columns, j) ? 'D' : 'N';
    for (size_t j = 0; j < columns->category_count; j++)
        kinds[columns->categories[j].position] = 'C';
    ck_assert_str_eq(kinds, expected);
}

static void assert_values(const gsl_matrix *values, size_t rows, size_t columns,
                          const double *expected)
{
    ck_assert(values->size1 == rows && values->size2 == columns);
    for (size_t i = 0; i < rows * columns; i++) {
        const double value = mc_row(values, i / columns)[i % columns];
        ck_assert_msg(isnan(expected[i]) ? isnan(value) : value == expected[i], "%zu: %g", i,
                      value);
    }
}

/* The seconds are those of GNU date. NaN stands for no date. */
static const struct {
    const char *text;
    double seconds;
} dates[] = {
    {"1970-01-01", 0},
    {"2024-02-29", 1709164800},
    {"2024-03", 1709251200},
    {"1900-03-01", -2203891200},
    {"2024-03-01T12:30:00Z", 1709296200},
    {"2024-03-01 12:30", 1709296200},
    {"2024-03-01 12:30:00 UTC", 1709296200},
    {"2024-03-01T12:30:07.25+01:00", 1709292607.25},
    {"2024-03-01 12:30:00 -0530", 1709316000},
    {"2024-03-01 12:30:00+02", 1709289000},
    {"2023-02-29", NAN},
    {"2024-13-01", NAN},
    {"24-03-01", NAN},
    {"2024", NAN},
    {"2024-03-01x", NAN},
    {"2024-03-01T", NAN},
    {"2024-03-01T25:00", NAN},
    {"2024-03-01 01:30:00 PM", NAN},
    {"2024-03-01 12:30:00 EST", NAN},
    {"2024-03-01T12:30:00.", NAN},
    {"2024-03-01T12:30:00.000000000000000000000000000000000000000000000000000000000", NAN},
};

START_TEST(iso_dates_are_days_since_1970)
{
    double days;
    ck_assert(mc_date_parse(mc_span_of(dates[_i].text), &days) != isnan(dates[_i].seconds));
    if (!isnan(dates[_i].seconds))
        ck_assert_double_eq_tol(days * 86400, dates[_i].seconds, 1e-4);
}
END_TEST

static const char RAW[] = "name,born,order_id,size,same,colour,void,seen,member\n"
                          "ann,1970-01-02,907,1.5,7,red,,1970-01-01T12:00:00Z,TRUE\n"
                          "bob,,113,n/a,7,blue,,1970-01-03 06:00,FALSE\n"
                          "cat,1969-12-31,555,?,7,red,NA,NaT,TRUE\n"
                          "dan,1970-02-01,230,4,7,,,1970-01-01,TRUE\n";

START_TEST(a_raw_table_gives_numbers_dates_and_categories)
{
    MC_AUTO_TABLE mc_table table = {0};
    assert_ok(read_text(RAW, (mc_table_options){0}, &table));
    assert_kinds(&table.columns, "-D-N-C-DC");
    assert_values(table.values, 4, 3,
                  (double[]){1, 1.5, 0.5, NAN, NAN, 2.25, -1, NAN, NAN, 31, 4, 0});
    static const uint32_t codes[] = {0, 0, 1, 1, 0, 0, 2, 0};
    ck_assert_mem_eq(table.codes, codes, sizeof codes);
    ck_assert_str_eq(table.row_names.text[3], "dan");
    assert_contains(notes, "read columns 'colour', 'member' as categories");
    assert_contains(notes, "read columns 'born', 'seen' as dates");
    assert_contains(notes, "left out columns 'name', 'order_id' (ids");
    assert_contains(notes, "left out column 'same' (constant)");
    assert_contains(notes, "left out column 'void' (no values)");
}
END_TEST

static const struct {
    const char *text;
    mc_table_options options;
    const char *kinds;
} small_tables[] = {
    {RAW, {.categorical = "name,born,same"}, "CC-NCC-DC"},
    {RAW, {.keep = "1-5"}, "CDNNN----"},
    {RAW, {.drop = "born,colour"}, "---N---DC"},
    {"2024-01-01,red\n2024-01-02,blue\n2024-01-03,red\n", {0}, "DC"},
    {"day\n2024-01-01\n2024-01-02\n", {0}, "D"},
    {"a\tb\n2024-01-01 10:00\t1,5\n2024-01-02 11:00\t2,25\n", {0}, "DN"},
    {"a,b,c\n2024-01-01,1,x\n2024-01-01,,x\n,1,y\n", {0}, "--C"},
    {"item,a\n1,5\n2,3\n3,4\n", {0}, "-N"},
    {"@relation r\n@attribute id string\n@attribute d date\n@attribute n {01,02}\n"
     "@attribute k {a,b}\n@attribute v numeric\n@data\np,2024-01-01T10:00:00,01,a,1\n"
     "q,?,02,a,?\nr,2024-01-03T10:00:00,01,a,2\ns,2024-01-04T10:00:00,01,a,2\n",
     {0},
     "-DC-N"},
    {"@relation r\n@attribute id string\n@attribute v string\n@data\n7,1\n3,2\n9,3\n5,5\n",
     {0},
     "-N"},
    {"1 1:1 2:5\n1 1:1 2:6\n", {.libsvm = true}, "NN"},
};

START_TEST(options_and_syntax_decide_with_the_cells)
{
    MC_AUTO_TABLE mc_table table = {0};
    assert_ok(read_text(small_tables[_i].text, small_tables[_i].options, &table));
    assert_kinds(&table.columns, small_tables[_i].kinds);
}
END_TEST

/* A first column of 60 rows, in which row i has first + i * step % modulus between a prefix and a
 * suffix, but every so many rows have the stray cell instead. */
typedef struct {
    const char *heading, *prefix;
    int first, step, modulus;
    const char *suffix, *stray;
    int every;
    const char *kinds; /* or NULL for an error */
    const char *said;  /* in the notes or the error */
} column_case;

static const column_case column_cases[] = {
    {"n", "", 1, 1, 60, "", NULL, 0, "-N", "(ids"},
    {"customer", "", 1, 7, 60, "", NULL, 0, "-N", "(ids"},
    {"customer", "", 10001, 1, 60, "", NULL, 0, "-N", "(ids"},
    {"PassengerId", "", 500, 977, 9973, "", NULL, 0, "-N", "(ids"},
    {"Order No.", "", 500, 977, 9973, "", NULL, 0, "-N", "(ids"},
    {"store_id", "", 1, 1, 5, "", NULL, 0, "NN"},
    {"paid", "", 500, 977, 9973, "", NULL, 0, "NN", "no two are alike"},
    {"year", "", 1, 1, 60, "", NULL, 0, "NN"},
    {"elapsedDays", "", 0, 1, 60, "", NULL, 0, "NN"},
    {"season", "", 1959, 1, 60, "", NULL, 0, "NN"},
    {"nm", "", 400, 1, 60, "", NULL, 0, "NN"},
    {"a", "", 0, 1, 60, ".5", NULL, 0, "NN"},
    {"a", "u", 0, 1, 57, "", NULL, 0, "-N", "(ids"},
    {"a", "u", 0, 1, 30, "", NULL, 0, "CN"},
    {"a", "", 0, 1, 4, "", "4+", 6, "CN", "words stand among the numbers"},
    {"a", "", 36, 24, 48, " months", NULL, 0, "CN"},
    {"a", "", 100, 7, 61, "", "n/a", 6, "NN"},
    {"a", "", 100, 7, 61, "", "1o5", 60, NULL, ":61:1: '1o5' in column 'a' is not a number"},
    {"a", "", 100, 7, 61, "", "-", 6, NULL, "'-' in column 'a' of item 6 is not a number"},
    {"a", "", 100, 7, 61, "", "12%", 6, NULL, "because of the sign"},
    {"a", "\"$1,", 100, 7, 61, "\"", "free", 6, NULL, "'$1,100' in column 'a' of item 1"},
    {"a", "", 100, 7, 61, " kg", NULL, 0, NULL, "a unit"},
    {"a", "", 1960, 1, 60, "-03-01", "2023-02-30", 9, NULL, "item 9 is not an ISO 8601 date"},
    {"a", "01/03/", 1960, 1, 20, "", NULL, 0, "-N", "'a' (dates, but not ISO 8601)"},
    {"a", "\"Mar 1, ", 1960, 1, 60, "\"", NULL, 0, "-N", "not ISO 8601"},
    {"a", "1.3.", 1960, 1, 60, " 12:30", "soon", 9, "-N", "not ISO 8601"},
    {"a", "1.2.", 0, 1, 5, "", NULL, 0, "CN"},
};

START_TEST(a_column_is_judged_by_its_cells_and_heading)
{
    const column_case *column = &column_cases[_i];
    MC_AUTO char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fprintf(file, "%s,other\n", column->heading);
    for (int i = 0; i < 60; i++)
        if (column->stray != NULL && (i + 1) % column->every == 0)
            fprintf(file, "%s,%d\n", column->stray, i % 3);
        else
            fprintf(file, "%s%d%s,%d\n", column->prefix,
                    column->first + i * column->step % column->modulus, column->suffix, i % 3);
    fclose(file);
    MC_AUTO_TABLE mc_table table = {0};
    const mc_status status = read_text(text, (mc_table_options){0}, &table);
    ck_assert_msg(status == (column->kinds != NULL ? MC_OK : MC_BAD_DATA), "%s", context->message);
    if (column->kinds != NULL)
        assert_kinds(&table.columns, column->kinds);
    if (column->said != NULL)
        assert_contains(column->kinds != NULL ? notes : context->message, column->said);
}
END_TEST

START_TEST(columns_that_begin_below_the_sample_get_their_kinds)
{
    MC_AUTO char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fputs("a;b;c;d\n", file);
    for (int i = 0; i < 1100; i++)
        fprintf(file, ";;;%d\n", i % 3);
    fputs("1,5;1970-01-03;red;8\n2;1970-01-05;blue;9\n", file);
    fclose(file);
    MC_AUTO_TABLE mc_table table = {0};
    assert_ok(read_text(text, (mc_table_options){0}, &table));
    assert_kinds(&table.columns, "NDCN");
    const gsl_matrix last = mc_part(table.values, 1099, 0, 3, 3);
    assert_values(&last, 3, 3, (double[]){NAN, NAN, 1, 1.5, 2, 8, 2, 4, 9});
}
END_TEST

START_TEST(one_note_serves_many_columns)
{
    MC_AUTO_TABLE mc_table table = {0};
    assert_ok(read_text("1,1,1,1,1,1,1,2\n1,1,1,1,1,1,1,3\n", (mc_table_options){0}, &table));
    assert_contains(notes, "left out columns 1, 2, 3, 4, 5 and 2 more (constant)");
}
END_TEST

START_TEST(only_a_counter_without_an_id_heading_may_be_the_last_column)
{
#define COUNTER "1,7\n2,7\n3,7\n4,7\n5,7\n6,7\n7,7\n8,7\n9,7\n10,7\n"
    MC_AUTO_TABLE mc_table series = {0}, nothing = {0};
    assert_ok(read_text(COUNTER, (mc_table_options){0}, &series));
    assert_kinds(&series.columns, "N-");
    ck_assert(read_text("id,b\n" COUNTER, (mc_table_options){0}, &nothing) == MC_BAD_DATA);
    assert_contains(context->message, "no column is left");
}
END_TEST

/* The columns of a training table, after they have been saved, loaded and copied. */
static void train(const char *text, const char *target, mc_columns *columns)
{
    MC_AUTO_METADATA mc_metadata metadata = {.columns[MC_TARGET_CELLS].where = target};
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    mc_source_set_metadata(source, &metadata);
    MC_AUTO_TABLE mc_table table = {0};
    assert_ok(mc_table_read(source, &(mc_table_options){.automatic = true}, &table, context));
    MC_AUTO_ENCODER mc_encoder encoder = {.context = context};
    mc_put_columns(&encoder, &table.columns);
    mc_decoder decoder = {"saved", context, .bytes = encoder.bytes, .size = encoder.size,
                          .version = mc_columns_version(&table.columns)};
    MC_CLEANUP(mc_columns_clear) mc_columns loaded = {0};
    mc_get_columns(&decoder, &loaded);
    assert_ok(mc_decoder_finish(&decoder));
    assert_ok(mc_columns_copy(columns, &loaded, context));
}

static const char DATED[] = "day,x,same\n2024-01-01,1,7\n2024-01-02,3,7\n";

static const struct {
    const char *text, *error;
} new_rows[] = {
    {"day,x,same\n1970-01-03,5,8\nNA,6,9\n"},
    {"x,day\n5,\"1970-01-03 00:00\"\n6,\n"},
    {"1970-01-03,5,8\n,6,9\n"},
    {"1970-01-03,5\n?,6\n"},
    {"@relation r\n@attribute x real\n@attribute day date\n@data\n5,1970-01-03\n6,?\n"},
    {"day,x\n1970-01-03,5\n2024,6\n", ":3:1: '2024' in column 'day' is not an ISO 8601 date"},
    {"day,x\n1970-01-03,5\n1/3/24,6\n", ":3:1: '1/3/24' in column 'day' is not an ISO"},
    {"@relation r\n@attribute x real\n@attribute day real\n@data\n5,2\n", "'day' is not an ISO"},
    {"%%MatrixMarket matrix coordinate real general\n1 2 1\n1 1 2\n", "has dates"},
};

START_TEST(new_rows_have_dates_where_training_had)
{
    MC_CLEANUP(mc_columns_clear) mc_columns training = {0};
    train(DATED, NULL, &training);
    MC_AUTO_SOURCE mc_source *source = source_of(new_rows[_i].text);
    mc_table_reader *reader =
        mc_table_reader_open(source, &(mc_table_options){0}, &training, context);
    mc_status status = reader != NULL ? MC_OK : context->status;
    static const double expected[][2] = {{2, 5}, {NAN, 6}};
    for (size_t i = 0; i < 2 && status == MC_OK; i++) {
        MC_AUTO_TABLE mc_table batch = {0};
        status = mc_table_reader_next(reader, 1, &batch, context);
        if (status == MC_OK)
            assert_values(batch.values, 1, 2, expected[i]);
    }
    mc_table_reader_close(reader);
    ck_assert_msg((status == MC_OK) == (new_rows[_i].error == NULL), "%s", context->message);
    if (status != MC_OK)
        assert_contains(context->message, new_rows[_i].error);
}
END_TEST

/* Training has an id, x and a target, and perhaps a constant. */
static const struct {
    const char *training, *row;
    bool doubtful;
} bare_rows[] = {
    {"id,x,y\n1,3,0\n2,4,1\n", "9,5,1\n"},     {"id,x,y\n1,3,0\n2,4,1\n", "5\n"},
    {"id,x,y\n1,3,0\n2,4,1\n", "9,5\n", true}, {"id,x,y\n1,3,a\n2,4,b\n", "5,a\n"},
    {"id,c,x,y\n1,7,3,0\n2,7,4,1\n", "5,1\n"}, {"id,c,x,y\n1,7,3,0\n2,7,4,1\n", "9,7,5\n"},
};

START_TEST(rows_without_a_header_may_lack_what_was_left_out)
{
    MC_CLEANUP(mc_columns_clear) mc_columns training = {0};
    train(bare_rows[_i].training, "y", &training);
    MC_AUTO_SOURCE mc_source *source = source_of(bare_rows[_i].row);
    mc_table_reader *reader =
        mc_table_reader_open(source, &(mc_table_options){0}, &training, context);
    assert_made(reader);
    MC_AUTO_TABLE mc_table batch = {0};
    assert_ok(mc_table_reader_next(reader, 1, &batch, context));
    mc_table_reader_close(reader);
    assert_values(batch.values, 1, 1, (double[]){5});
    ck_assert((strstr(notes, "give both tables a header") != NULL) == bare_rows[_i].doubtful);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rows_without_a_header_may_lack_what_was_left_out, 0,
                        MC_COUNT(bare_rows));
    tcase_add_loop_test(tests, iso_dates_are_days_since_1970, 0, MC_COUNT(dates));
    tcase_add_test(tests, a_raw_table_gives_numbers_dates_and_categories);
    tcase_add_loop_test(tests, options_and_syntax_decide_with_the_cells, 0, MC_COUNT(small_tables));
    tcase_add_loop_test(tests, a_column_is_judged_by_its_cells_and_heading, 0,
                        MC_COUNT(column_cases));
    tcase_add_test(tests, columns_that_begin_below_the_sample_get_their_kinds);
    tcase_add_test(tests, one_note_serves_many_columns);
    tcase_add_test(tests, only_a_counter_without_an_id_heading_may_be_the_last_column);
    tcase_add_loop_test(tests, new_rows_have_dates_where_training_had, 0, MC_COUNT(new_rows));
}
