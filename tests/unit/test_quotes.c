/* Quotes in delimited text, read as every release has read them. */
#include "io/csv/records.h"
#include "unit/support.h"

#include <stdio.h>

/* In a text, ~ stands for a zero byte. The fields of its first row are each followed by a bar. */
static const struct {
    char separator;
    const char *text, *fields;
} rows[] = {
    {',', "\"a,b\",\"c\"\"d\",\"\"\"\"", "a,b|c\"d|\"|"},
    {',', " \"a\" \t,\t\" b \", c d ,", "a|b|c d||"},
    {',', "\"a\r\n\nb\",c\nd", "a\n\nb|c|"},
    {',', "\"a~b\",c~d", "a~b|c~d|"},
    {'\t', "\"a\"\t\t \"b\" \t", "a||b||"},
    {MC_SPACES, "  \"a b\"   \"\" c ", "a b||c|"},
    {MC_SPACES, "\"a\" b\tc", "a|b\tc|"},
    {MC_UNSPLIT, "\"a,\"\"b\" ", "a,\"b|"},
    {MC_UNSPLIT, "\"a\"~b", "a|b|"},
    /* Where quotes do not pair up, all of them are text, and the row is one line. */
    {',', "\"a\",5\" disk", "\"a\"|5\" disk|"},
    {',', "\"a\"b,c", "\"a\"b|c|"},
    {',', "\"a\" \"b\",c", "\"a\" \"b\"|c|"},
    {',', "\"a,b\nc,d\n", "\"a|b|"},
    {',', "\"a,b\nc\"d\n", "\"a|b|"},
    {MC_SPACES, "\"a\"\t\"b\"", "\"a\"|\"b\"|"},
    /* A carriage return that does not end its line. */
    {',', "\"a\rb\",c", "a\rb|c|"},
    {',', "\"a\"\r\rb,c", "a|b|c|"},
    {',', "\"a\"\rb,\"c\nd\"", "a|b|"},
    {'\r', "\"a\"\rb\"", "\"a\"|b\"|"},
};

static void replace(char *text, size_t size, char old, char with)
{
    for (size_t i = 0; i < size; i++)
        if (text[i] == old)
            text[i] = with;
}

START_TEST(quoted_rows_are_split_into_their_fields)
{
    char text[64], fields[64] = "";
    const size_t size = (size_t)snprintf(text, sizeof text, "%s", rows[_i].text);
    replace(text, size, '~', '\0');
    MC_AUTO_SOURCE mc_source *source = mc_source_of_bytes("text", text, size, context);
    mc_source_set_dialect(source, (mc_dialect){.line_rules = MC_KEEP_CR});
    MC_AUTO_RECORDS mc_records records = {.source = source, .separator = rows[_i].separator};
    assert_ok(mc_records_next(&records, context));
    char *end = fields;
    for (size_t i = 0; i < records.count; i++) {
        end = mempcpy(end, records.fields[i].data, records.fields[i].size);
        *end++ = '|';
    }
    replace(fields, (size_t)(end - fields), '\0', '~');
    ck_assert_str_eq(fields, rows[_i].fields);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, quoted_rows_are_split_into_their_fields, 0, MC_COUNT(rows));
}
