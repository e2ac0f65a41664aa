#include "plot/scales.h"

#include "io/text/number.h"

#include <float.h>
#include <math.h>

static const long double tolerance = 1e-6L;   /* of a cell */
static const long double resolution = 1e-13L; /* of a value: the least difference that is drawn */

long double mc_tolerant_floor(long double position)
{
    return floorl(position + tolerance);
}

static long double tolerant_round(long double position)
{
    return mc_tolerant_floor(position + 0.5L);
}

mc_extent mc_extent_of(const gsl_matrix *values)
{
    mc_extent extent;
    gsl_matrix_minmax(values, &extent.low, &extent.high);
    return extent;
}

bool mc_extent_is_wide(mc_extent extent)
{
    const long double span = (long double)extent.high - extent.low;
    return span > DBL_MIN && span > resolution * fmax(fabs(extent.low), fabs(extent.high));
}

static double within_doubles(long double value)
{
    return (double)fmaxl(-DBL_MAX, fminl(value, DBL_MAX));
}

/* What is added at each end of a constant. */
static long double margin_of(long double constant)
{
    return fabsl(constant) > DBL_MIN ? fabsl(constant) : 1;
}

mc_extent mc_extent_pad(mc_extent extent, long double share)
{
    const long double margin = mc_extent_is_wide(extent)
                                   ? share * ((long double)extent.high - extent.low)
                                   : margin_of(extent.low);
    return (mc_extent){within_doubles(extent.low - margin), within_doubles(extent.high + margin)};
}

mc_extent mc_extent_round(mc_extent extent)
{
    static const int steps[] = {10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200};
    extent = mc_extent_pad(extent, 0);
    const long double span = (long double)extent.high - extent.low;
    const long double unit = powl(10, floorl(log10l(span / MC_BANDS)) - 1);
    for (size_t i = 0;; i++) {
        const long double grain = (steps[i] % 20 == 0 ? steps[i] / 2.0
                                   : steps[i] < 30    ? 5
                                                      : 10) *
                                  unit;
        const long double low = mc_tolerant_floor(extent.low / grain) * grain;
        const long double high = low + MC_BANDS * steps[i] * unit;
        if (high >= extent.high - tolerance * unit || i + 1 == MC_COUNT(steps))
            return (mc_extent){within_doubles(low), within_doubles(high)};
    }
}

mc_extent mc_extent_join(mc_extent extent, mc_extent other)
{
    return (mc_extent){fmin(extent.low, other.low), fmax(extent.high, other.high)};
}

mc_shown mc_round_label(long double value, int power)
{
    enum { PLAIN_DIGITS = 7 };
    const long double units = tolerant_round(value / powl(10, power));
    const int digits = (int)log10l(fabsl(units) + 1) + 1;
    const double rounded = within_doubles(units * powl(10, power));
    return mc_show(mc_format_number(rounded, digits > PLAIN_DIGITS ? digits : PLAIN_DIGITS).text);
}

/* The round numbers are ranked: ..., 0.5, 1, 2, 5, 10, ... have the ranks ..., -1, 0, 1, 2, 3. */
static int power_of_rank(int rank)
{
    return (int)floor(rank / 3.0);
}

static long double round_number(int rank)
{
    static const int leading[] = {1, 2, 5};
    const int power = power_of_rank(rank);
    return leading[rank - 3 * power] * powl(10, power);
}

void mc_axis_add_tick(mc_axis *axis, size_t cell, mc_shown label)
{
    if (axis->tick_count < MC_MAX_TICKS)
        axis->ticks[axis->tick_count++] = (mc_tick){cell, label};
}

static size_t directed(const mc_axis *axis, size_t cell)
{
    return axis->reversed ? axis->cells - 1 - cell : cell;
}

typedef struct {
    int rank;          /* of the step in value */
    long double cells; /* the step in cells */
} tick_step;

/* Of the steps that give neither too many ticks nor too few, the one that leaves the fewest cells
 * unused. */
static tick_step choose_step(const mc_axis *axis, long double span, size_t gap)
{
    const long double length = (long double)(axis->cells - 1);
    tick_step best = {0};
    for (int rank = axis->kind == MC_REAL_AXIS ? 3 * ((int)floorl(log10l(span)) - 2) : 0;; rank++) {
        const long double cells = mc_tolerant_floor(length * round_number(rank) / span);
        if (best.cells > 0 && cells > length / 3)
            return best;
        if (cells >= gap &&
            cells / round_number(rank) > (1 + tolerance) * best.cells / round_number(best.rank))
            best = (tick_step){rank, cells};
    }
}

static void add_ticks(mc_axis *axis, tick_step step)
{
    for (size_t cell = 0; cell < axis->cells; cell++) {
        if (fmodl(axis->first + cell, step.cells) != 0)
            continue;
        const long double position = (axis->first + cell) / step.cells * round_number(step.rank);
        const bool logarithmic = axis->kind == MC_LOG_AXIS;
        const long double value = logarithmic ? powl(10, position) : position;
        const int power = logarithmic ? (int)position : power_of_rank(step.rank);
        if (fabsl(value) <= DBL_MAX && (axis->kind != MC_COUNTING_AXIS || value > 0))
            mc_axis_add_tick(axis, directed(axis, cell), mc_round_label(value, power));
    }
}

void mc_axis_fit(mc_axis *axis, mc_extent extent, size_t gap)
{
    long double low = extent.low, high = extent.high;
    if (axis->kind == MC_LOG_AXIS) {
        low = mc_tolerant_floor(log10l(low));
        high = fmaxl(low + 1, -mc_tolerant_floor(-log10l(high)));
    } else if (!mc_extent_is_wide(extent)) {
        const long double margin = margin_of(low);
        low -= margin;
        high += margin;
    }
    const tick_step step = choose_step(axis, high - low, gap);
    axis->density = step.cells / round_number(step.rank);
    const long double lowest = tolerant_round(low * axis->density);
    const long double used = tolerant_round(high * axis->density) - lowest + 1;
    axis->first = lowest - floorl((axis->cells - used) / 2);
    add_ticks(axis, step);
}

void mc_axis_cover(mc_axis *axis, mc_extent extent, long double density, size_t gap)
{
    *axis = (mc_axis){.kind = axis->kind, .reversed = axis->reversed, .density = density};
    axis->first = tolerant_round(extent.low * density);
    axis->cells = (size_t)(tolerant_round(extent.high * density) - axis->first) + 1;
    for (int rank = 3 * ((int)floorl(-log10l(density)) - 1);; rank++) {
        const long double cells = density * round_number(rank), whole = tolerant_round(cells);
        if (whole >= gap && fabsl(cells - whole) < tolerance) {
            add_ticks(axis, (tick_step){rank, whole});
            return;
        }
    }
}

double mc_axis_position(const mc_axis *axis, double value)
{
    const long double position = value * axis->density - axis->first;
    return within_doubles(axis->reversed ? axis->cells - 1 - position : position);
}

size_t mc_axis_cell(const mc_axis *axis, double value)
{
    const long double position = (axis->kind == MC_LOG_AXIS ? log10(value) : value) * axis->density;
    const double cell = (double)(position - axis->first + 0.5L + tolerance);
    return directed(axis, cell > 0 ? mc_min((size_t)cell, axis->cells - 1) : 0);
}

void mc_axis_count(mc_axis *axis, size_t count, size_t gap)
{
    int rank = 0;
    while (round_number(rank) * axis->cells < gap * count)
        rank++;
    const size_t step = (size_t)round_number(rank);
    for (size_t item = 1; item <= count; item = (item / step + 1) * step)
        mc_axis_add_tick(axis, (2 * item - 1) * axis->cells / (2 * count), mc_round_label(item, 0));
}
