/* Dates on an axis. Their coordinate is in years of the mean length. */
#ifndef MERCER_MODEL_PLOT_DATES_H
#define MERCER_MODEL_PLOT_DATES_H

#include "plot/scales.h"

/* Days count from the beginning of 1970, as in a table. */
double year_of_day(double day);
double day_of_year(double year);

/* If the extent is too short for ticks at whole years, replaces the axis's ticks with about so many
 * months, days or hours. */
void tick_dates(mc_axis *axis, mc_extent years, size_t count);

#endif
