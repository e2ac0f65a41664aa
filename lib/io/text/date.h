/* Dates as text. */
#ifndef MERCER_IO_DATE_H
#define MERCER_IO_DATE_H

#include "io/stream/span.h"

/* Reads an ISO 8601 month, date or date-time, such as 2024-03, 2024-03-01 or
 * 2024-03-01T12:30:00.5+01:00, as days since 1970 began. A space may stand for the T, and a time
 * without an offset is in UTC. False if the text is anything else, or no day of the calendar. */
bool mc_date_parse(mc_span text, double *days);

static inline bool mc_is_date(mc_span text)
{
    double days;
    return mc_date_parse(text, &days);
}

/* The same for a cell of a column of dates, where a missing value is NaN. */
bool mc_date_read(mc_span cell, double *days);

/* What is wrong with a cell that mc_date_read refuses, as the end of a sentence about it. */
#define MC_DATE_FAULT "is not an ISO 8601 date, such as 2024-03-01 or 2024-03-01T12:30:00Z"

/* True if the text begins with a date in some common spelling, such as 01/03/2024 or 1 Mar 2024. */
bool mc_looks_like_date(mc_span text);

#endif
