#include "io/cell.h"

#include "io/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NUMERAL = 128, LONGEST_SIZE = 15 };

static const char no_break_space[] = "\xc2\xa0";

mc_span mc_span_of(const char *text)
{
    return (mc_span){text, strlen(text)};
}

bool mc_span_is(mc_span text, const char *word)
{
    return text.size == strlen(word) && memcmp(text.data, word, text.size) == 0;
}

static bool begins_with(mc_span text, const char *prefix)
{
    return text.size >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

static mc_span after(mc_span text, size_t count)
{
    return (mc_span){text.data + count, text.size - count};
}

/* The length of the first of the prefixes that the text begins with, or 0. */
static size_t prefix_length(mc_span text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (begins_with(text, prefixes[i]))
            return strlen(prefixes[i]);
    return 0;
}

mc_span mc_span_trim(mc_span text)
{
    static const char *const blanks[] = {" ", "\t", no_break_space};
    for (size_t size; (size = prefix_length(text, blanks, MC_COUNT(blanks))) > 0;)
        text = after(text, size);
    while (text.size > 0) {
        if (text.data[text.size - 1] == ' ' || text.data[text.size - 1] == '\t')
            text.size--;
        else if (text.size > 1 && mc_span_is(after(text, text.size - 2), no_break_space))
            text.size -= 2;
        else
            break;
    }
    return text;
}

static size_t count_digits(mc_span text)
{
    size_t count = 0;
    while (count < text.size && text.data[count] >= '0' && text.data[count] <= '9')
        count++;
    return count;
}

bool mc_span_to_size(mc_span text, size_t *value)
{
    *value = 0;
    if (text.size == 0 || text.size > LONGEST_SIZE || count_digits(text) != text.size)
        return false;
    for (size_t i = 0; i < text.size; i++)
        *value = 10 * *value + (size_t)(text.data[i] - '0');
    return true;
}

mc_excerpt mc_excerpt_of(mc_span text)
{
    mc_excerpt excerpt;
    size_t size = mc_min(text.size, sizeof excerpt.text - sizeof "...");
    while (size > 0 && size < text.size && (text.data[size] & 0xc0) == 0x80)
        size--;
    snprintf(excerpt.text, sizeof excerpt.text, "%.*s%s", (int)size, text.data,
             size < text.size ? "..." : "");
    return excerpt;
}

static bool is_among(mc_span text, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text.size == strlen(words[i]) && strncasecmp(text.data, words[i], text.size) == 0)
            return true;
    return false;
}

bool mc_is_label_heading(mc_span text)
{
    static const char *const words[] = {"label", "class", "target"};
    return is_among(text, words, MC_COUNT(words));
}

bool mc_is_index_heading(mc_span text)
{
    return text.size == 0 || begins_with(text, "Unnamed: 0");
}

bool mc_begins_with_sheet_error(mc_span text)
{
    static const char *const errors[] = {"#N/A",   "#NULL!",  "#DIV/0!", "#VALUE!",
                                         "#REF!",  "#NAME?",  "#NUM!",   "#SPILL!",
                                         "#CALC!", "#ERROR!", "#WERT!",  "#NV"};
    return prefix_length(text, errors, MC_COUNT(errors)) > 0;
}

bool mc_cell_looks_grouped(mc_span text)
{
    static const char *const marks[] = {",", ".", " ", "'", no_break_space, "\xe2\x80\xaf"};
    text = after(text, begins_with(text, "-"));
    const size_t leading = count_digits(text);
    if (leading == 0 || leading > 3 || text.data[0] == '0')
        return false;
    text = after(text, leading);
    const size_t mark_size = prefix_length(text, marks, MC_COUNT(marks));
    const char *mark = text.data;
    while (mark_size > 0 && text.size > mark_size && memcmp(text.data, mark, mark_size) == 0 &&
           count_digits(after(text, mark_size)) == 3)
        text = after(text, mark_size + 3);
    if (text.data == mark)
        return false;
    return text.size == 0 || ((*text.data == '.' || *text.data == ',') && *text.data != *mark &&
                              count_digits(after(text, 1)) == text.size - 1);
}

/* Reads a number that has a decimal comma or a typographic minus. */
static mc_cell read_respelt(mc_span text)
{
    static const char minus[] = "\xe2\x88\x92";
    mc_cell cell = {MC_CELL_TEXT, NAN};
    char copy[LONGEST_NUMERAL];
    if (text.size > sizeof copy)
        return cell;
    const bool negative = begins_with(text, minus);
    text = after(text, negative ? strlen(minus) - 1 : 0);
    memcpy(copy, text.data, text.size);
    if (negative)
        copy[0] = '-';
    char *comma = memchr(copy, ',', text.size - 1);
    if (comma != NULL)
        *comma = '.';
    if (mc_number_parse(copy, text.size, &cell.value) && !isnan(cell.value))
        cell.kind = comma != NULL ? MC_CELL_COMMA_NUMBER : MC_CELL_NUMBER;
    return cell;
}

mc_cell mc_cell_read(mc_span text)
{
    static const char *const gaps[] = {"NA", "N/A", "<NA>", "?", "null", "None"};
    double value;
    if (text.size == 0)
        return (mc_cell){MC_CELL_EMPTY, NAN};
    if (mc_number_parse(text.data, text.size, &value))
        return (mc_cell){isnan(value) ? MC_CELL_MISSING : MC_CELL_NUMBER, value};
    if (is_among(text, gaps, MC_COUNT(gaps)) || mc_begins_with_sheet_error(text))
        return (mc_cell){MC_CELL_MISSING, NAN};
    const mc_cell cell = read_respelt(text);
    if (cell.kind != MC_CELL_TEXT)
        return cell;
    return (mc_cell){mc_cell_looks_grouped(text) ? MC_CELL_GROUPED : MC_CELL_TEXT, NAN};
}
