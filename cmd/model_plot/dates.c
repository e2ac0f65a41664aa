#include "model_plot/dates.h"

#include <math.h>
#include <time.h>

static const double first_year = 1970, days_per_year = 365.2425;

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, MONTH = 30 * DAY, LEAST_YEARS = 8 };

double year_of_day(double day)
{
    return first_year + day / days_per_year;
}

double day_of_year(double year)
{
    return (year - first_year) * days_per_year;
}

/* The first time from this one on that is a whole number of steps, or of so many months. */
static time_t round_up(time_t time, time_t step)
{
    if (step < MONTH)
        return time + (step - time % step) % step;
    struct tm date;
    gmtime_r(&(time_t){time - 1}, &date);
    const int months = (int)(step / MONTH);
    return timegm(&(struct tm){
        .tm_year = date.tm_year, .tm_mon = (date.tm_mon / months + 1) * months, .tm_mday = 1});
}

void tick_dates(mc_axis *axis, mc_extent years, size_t count)
{
    static const time_t steps[] = {
        MINUTE,  5 * MINUTE, 15 * MINUTE, HOUR,  3 * HOUR,  6 * HOUR,  12 * HOUR, DAY,
        2 * DAY, 7 * DAY,    14 * DAY,    MONTH, 2 * MONTH, 3 * MONTH, 6 * MONTH, 12 * MONTH};
    if (years.high - years.low >= LEAST_YEARS)
        return;
    const time_t low = llround(day_of_year(years.low) * DAY);
    const time_t high = llround(day_of_year(years.high) * DAY);
    const time_t *step = steps;
    while (step + 1 < steps + MC_COUNT(steps) && (high - low) / *step > (time_t)count)
        step++;
    axis->tick_count = 0;
    for (time_t time = round_up(low, *step); time <= high; time = round_up(time + 1, *step)) {
        char label[MC_SHOWN_WIDTH];
        struct tm date;
        strftime(label, sizeof label, "%Y-%m-%d %H:%M", gmtime_r(&time, &date));
        const size_t length = strlen(label); /* a year may have fewer than four digits */
        label[length - (*step >= 12 * MONTH ? 12
                        : *step >= MONTH    ? 9
                        : *step >= DAY      ? 6
                                            : 0)] = '\0';
        mc_axis_add_tick(axis, mc_axis_cell(axis, year_of_day((double)time / DAY)), mc_show(label));
    }
}
