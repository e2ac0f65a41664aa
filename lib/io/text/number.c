#include "io/text/number.h"

#include "io/text/charconv.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static char *write_whole(char *text, double value)
{
    char digits[MC_NUMBER_SIZE];
    char *first = digits + sizeof digits;
    uint64_t rest = (uint64_t)fabs(value);
    do
        *--first = (char)('0' + rest % 10);
    while ((rest /= 10) != 0);
    if (value < 0)
        *text++ = '-';
    return mempcpy(text, first, (size_t)(digits + sizeof digits - first));
}

char *mc_number_write(char *text, double value, int digits)
{
    if (value == 0 || (digits == 0 && fabs(value) < 0x1p53 && value == (double)(int64_t)value))
        return write_whole(text, value);
    return mc_to_chars(text, text + MC_NUMBER_SIZE - 1, value, digits);
}

mc_number_text mc_format_number(double value, int digits)
{
    mc_number_text number;
    *mc_number_write(number.text, value, digits) = '\0';
    return number;
}

/* The value of a numeral that lies beyond the range of a double, on one side or the other. */
static double beyond_range(const char *first, const char *last)
{
    const double sign = *first == '-' ? -1 : 1;
    const char *mark = first;
    while (mark < last && *mark != 'e' && *mark != 'E')
        mark++;
    const char *leading = first;
    while (leading < mark && (*leading < '1' || *leading > '9'))
        leading++;
    const char *point = memchr(first, '.', (size_t)(mark - first));
    double exponent = 0;
    if (mark < last) {
        exponent = mark[1] == '-' ? -INFINITY : INFINITY;
        mc_from_chars(mark + 1 + (mark[1] == '+'), last, &exponent);
    }
    return exponent + (double)((point != NULL ? point : mark) - leading) > 0 ? sign * INFINITY : 0;
}

const char *mc_number_scan(const char *first, const char *last, double *value)
{
    const char *start = first + (last - first > 1 && first[0] == '+' && first[1] != '-');
    *value = NAN;
    const char *end = mc_from_chars(start, last, value);
    if (end == start)
        return first;
    if (isnan(*value) && end[-1] >= '.' && end[-1] <= '9')
        *value = beyond_range(start, end);
    return end;
}

bool mc_number_parse(const char *text, size_t size, double *value)
{
    return size > 0 && mc_number_scan(text, text + size, value) == text + size;
}
