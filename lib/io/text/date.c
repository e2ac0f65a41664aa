#include "io/text/date.h"

#include "io/text/cell.h"
#include "io/text/number.h"

#include <math.h>
#include <time.h>

enum { SECONDS_IN_DAY = 24 * 60 * 60 };

/* strptime needs a final NUL. A text that is too long for a date becomes empty. */
typedef struct {
    char text[64];
} date_string;

static date_string string_of(mc_span text)
{
    date_string string = {""};
    if (text.size < sizeof string.text)
        memcpy(string.text, text.data, text.size);
    return string;
}

/* Reads a time of day and its offset, as the seconds since midnight in UTC. Returns their end, or
 * NULL. */
static const char *scan_time(const char *text, double *seconds)
{
    struct tm time = {0};
    const char *end = strptime(text, "%H:%M", &time);
    if (end != NULL && *end == ':')
        end = strptime(end, ":%S", &time);
    if (end == NULL)
        return NULL;
    double fraction = 0;
    if (*end == '.')
        end = mc_number_scan(end, end + 1 + mc_span_digits(mc_span_of(end + 1)), &fraction);
    if (*end != '\0')
        end = strptime(end, strcmp(end, " UTC") == 0 ? " UTC" : "%z", &time);
    *seconds =
        (time.tm_hour * 60 + time.tm_min) * 60 + time.tm_sec + fraction - (double)time.tm_gmtoff;
    return end;
}

bool mc_date_parse(mc_span text, double *days)
{
    if (mc_span_digits(text) != strlen("2024"))
        return false;
    const date_string string = string_of(text);
    struct tm date = {.tm_mday = 1};
    const char *end =
        strptime(string.text, text.size == strlen("2024-03") ? "%Y-%m" : "%Y-%m-%d", &date);
    double seconds = 0;
    if (end != NULL && mc_is_among(*end, "T "))
        end = scan_time(end + 1, &seconds);
    if (end == NULL || (size_t)(end - string.text) != text.size)
        return false;
    /* timegm moves a day such as 30 February into the next month. */
    const int month = date.tm_mon;
    *days = ((double)timegm(&date) + seconds) / SECONDS_IN_DAY;
    return date.tm_mon == month;
}

bool mc_date_read(mc_span cell, double *days)
{
    if (mc_date_parse(cell, days))
        return true;
    *days = NAN;
    /* NaT is the missing date of pandas and numpy. */
    return mc_cell_read(cell).kind <= MC_CELL_MISSING || mc_span_is(cell, "NaT");
}

bool mc_looks_like_date(mc_span text)
{
    static const char *const formats[] = {
        "%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d",  "%d.%m.%Y",     "%Y.%m.%d",
        "%d-%m-%Y", "%m-%d-%Y", "%Y-%m-%d",  "%d %b %Y",     "%d. %b %Y",
        "%d-%b-%Y", "%d/%b/%Y", "%b %d, %Y", "%b %Y",        "%b-%Y",
        "%Y-%b-%d", "%a %b %d", "%a, %b %d", "%a, %d %b %Y", "%Y%m%dT%H%M%S"};
    if (text.size < strlen("1/3/24"))
        return false;
    const date_string string = string_of(text);
    for (size_t i = 0; i < MC_COUNT(formats); i++) {
        const char *end = strptime(string.text, formats[i], &(struct tm){0});
        if (end != NULL && (*end == '\0' || mc_is_among(*end, " ,:TZ")))
            return true;
    }
    return false;
}
