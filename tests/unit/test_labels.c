#include "base/names.h"
#include "io/stream/source.h"
#include "unit/support.h"

static mc_labels *read_three(const char *text, const char *column)
{
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    return mc_labels_read(source, column, 3, context);
}

/* In each, the second item has the lower class and the others the higher. */
static const struct {
    const char *text, *column, *lower, *higher;
} files[] = {
    {"b\na\nb\n", NULL, "a", "b"},
    {"kind\r\nb\r\na\r\nb", NULL, "a", "b"},
    {"10\n9\n10.0\n", NULL, "9", "10"},
    {"y\n2,5\n1\n2,5\n", NULL, "1", "2,5"},
    {"New York\nNew Delhi\nNew York\n", "1", "New Delhi", "New York"},
    {"class 2\nclass 1\nclass 2\n", NULL, "class 1", "class 2"},
    {"Survey\nx,kind,z\n1,\"b, c\",2\n3,a,4\n5,\"b, c\",6\n", "kind", "a", "b, c"},
    {"b\t\"open\n#a\tx, y\nb\tshut\"\n", "1", "#a", "b"},
    {"1 2 b\n3 4 a\n5 6 b\n", "3", "a", "b"},
    {"+1 1:2 3:4\n-1 2:5\n+1 1:1\n", "1", "-1", "+1"},
    {"KIND,x\nb,1\na,2\nb,3\n", "kind", "a", "b"},
    {",0\n0,7\n1,5\n2,7\n", NULL, "5", "7"},
    {"Yearly report\n\"\"\nlabel\nb\na\nb\n", NULL, "a", "b"},
    {"Trial\ny\n7\n5\n7\n", NULL, "5", "7"},
    {"```\nb\na\nb\n```\n", NULL, "a", "b"},
};

START_TEST(labels_come_back_as_written)
{
    mc_labels *labels = read_three(files[_i].text, files[_i].column);
    assert_made(labels);
    ck_assert_uint_eq(labels->classes.count, 2);
    ck_assert_str_eq(labels->classes.text[0], files[_i].lower);
    ck_assert_str_eq(labels->classes.text[1], files[_i].higher);
    ck_assert(labels->class_of[0] == 1 && labels->class_of[1] == 0 && labels->class_of[2] == 1);
    mc_labels_free(labels);
}
END_TEST

static const struct {
    const char *text, *column, *message;
} faults[] = {
    {"", NULL, "empty"},
    {"a\nb\n", NULL, "2 rows of labels, but there are 3 items"},
    {"1\n2\n3\n4\n", NULL, "4 rows of labels"},
    {"a\nb\na\nb\n", NULL, "4 rows of labels"},
    {"y\n1\n2\n", NULL, "2 rows of labels below the header"},
    {"label\na\nb\n", NULL, "2 rows of labels below the header"},
    {"x,kind\n1,a\n2,b\n", NULL, "2 rows of labels below the header"},
    {"1\nNA\n2\n", NULL, ":2:1: the label 'NA' is a missing value"},
    {"1,a\n2,\n3,b\n", NULL, ":2:2: the label is empty"},
    {"1,a\n2,b,c\n3,b\n", NULL, ":2:3: ragged"},
    {"x,y\n1,a\n2,b\n3,b\n", "z", "no column named 'z'"},
    {"y\n\"1,065\"\n985\n700\n", NULL, ":2:1: '1,065' may have a decimal comma or a thousands"},
    {"Rome\nOslo\nBern\nRiga\nKyiv\n", NULL, "5 rows of labels"},
};

START_TEST(labels_that_do_not_line_up_are_refused)
{
    ck_assert_ptr_null(read_three(faults[_i].text, faults[_i].column));
    assert_contains(context->message, faults[_i].message);
}
END_TEST

static const struct {
    const char *text, *note;
} doubts[] = {
    {"b\nB\nc\n", "'B' and 'b' are two classes"},
    {"caf\u00e9\ncafe\u0301\ntea\n", "are two classes"},
    {"yes\nyes.\nno\n", "'yes' and 'yes.'"},
    {"1\nabout 2\n3\n", ":2: 'about 2' is not a plain number"},
    {"5%\n10%\n15%\n", ":1: '5%' is not a plain number"},
    {"y\n1,065\n2,300\n4,100\n", "read with a decimal comma"},
};

START_TEST(doubtful_labels_get_a_note)
{
    MC_AUTO_LABELS mc_labels *labels = read_three(doubts[_i].text, NULL);
    assert_made(labels);
    ck_assert_uint_eq(labels->classes.count, 3);
    assert_contains(notes, doubts[_i].note);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, doubtful_labels_get_a_note, 0, MC_COUNT(doubts));
    tcase_add_loop_test(tests, labels_come_back_as_written, 0, MC_COUNT(files));
    tcase_add_loop_test(tests, labels_that_do_not_line_up_are_refused, 0, MC_COUNT(faults));
}
