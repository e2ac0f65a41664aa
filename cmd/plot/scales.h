/* How values are shown. An axis maps them to the cells of a picture. A key maps them to inks, which
 * are indices into a palette, and stand for groups of points or the levels of a colour scale. */
#ifndef MERCER_PLOT_SCALES_H
#define MERCER_PLOT_SCALES_H

#include "io/text/show.h"

#include <stdint.h>

typedef struct {
    double low, high;
} mc_extent;

/* The extent of a matrix that is not empty. */
mc_extent mc_extent_of(const gsl_matrix *values);

/* False if its ends are equal to within rounding. */
bool mc_extent_is_wide(mc_extent extent);

/* The extent with a share of its width more at each end. A constant gets a width first. */
mc_extent mc_extent_pad(mc_extent extent, long double share);

/* The least extent that holds the other, and has MC_BANDS equal parts with round ends. */
mc_extent mc_extent_round(mc_extent extent);

/* The extent of both. An end that is NaN is passed over. */
mc_extent mc_extent_join(mc_extent extent, mc_extent other);

/* A value as a label, rounded to a multiple of ten to the given power. */
mc_shown mc_round_label(long double value, int power);

typedef enum {
    MC_REAL_AXIS,
    MC_COUNTING_AXIS, /* ticks stand at whole numbers only */
    MC_LOG_AXIS       /* for values above 0 */
} mc_axis_kind;

typedef struct {
    size_t cell;
    mc_shown label;
} mc_tick;

enum { MC_MAX_TICKS = 16 };

/* Long doubles hold the difference of any two doubles. */
typedef struct {
    size_t cells;
    mc_tick ticks[MC_MAX_TICKS];
    size_t tick_count;
    mc_axis_kind kind;
    bool reversed;       /* cell 0 has the largest values, as the top row does */
    long double density; /* cells for each unit of value */
    long double first;   /* the position of the lowest cell, in cells from the value 0 */
} mc_axis;

/* Lays an extent over an axis whose cells, kind and direction are set. Ticks stand at round
 * numbers, each in the very middle of a cell, evenly spaced and at least gap cells apart. */
void mc_axis_fit(mc_axis *axis, mc_extent extent, size_t gap);

/* Lays an extent over a real axis at a density that mc_axis_fit has found, or a whole multiple of
 * one, and gives the axis just the cells that this takes. */
void mc_axis_cover(mc_axis *axis, mc_extent extent, long double density, size_t gap);

/* Where a value lies on a real axis, in cells from the middle of the first. It may be beyond either
 * end. */
double mc_axis_position(const mc_axis *axis, double value);

size_t mc_axis_cell(const mc_axis *axis, double value);

/* Ticks an axis whose cells are shared evenly by the items 1 to count. */
void mc_axis_count(mc_axis *axis, size_t count, size_t gap);

/* Does nothing if the axis is full of ticks. */
void mc_axis_add_tick(mc_axis *axis, size_t cell, mc_shown label);

/* The floor of a position in cells, with a tolerance so that rounding error cannot lower it. */
long double mc_tolerant_floor(long double position);

enum {
    MC_MAX_GROUPS = 10,
    MC_BANDS = 5,               /* the ranges of levels that a key names */
    MC_CONTOURS = 2 * MC_BANDS, /* the areas between contours, where there is colour */
    MC_LEVELS = 20 * MC_BANDS
};

/* The number of a group or level, from 0, or one of the values below. */
typedef uint8_t mc_ink;
enum {
    MC_SEGMENT = MC_LEVELS,                /* plus a group: the line between two of its points */
    MC_MIXED = MC_SEGMENT + MC_MAX_GROUPS, /* no group has more points here than every other */
    MC_BLANK
};

/* All zeros is one group with no name. */
typedef struct {
    bool continuous;
    mc_extent extent;              /* of the levels */
    size_t name_width;             /* to which a group's name is cut, if above the usual */
    size_t count;                  /* of names */
    mc_shown names[MC_MAX_GROUPS]; /* of the groups, or of the bands' edges from the lowest up */
} mc_key;

/* Spreads the levels evenly over an extent. A constant has one edge, and the middle level. */
void mc_key_set_scale(mc_key *key, mc_extent extent);
mc_ink mc_level_of(const mc_key *key, double value);

/* Makes a key of groups, or a scale if the labels are many numbers, and gives each item its ink. */
mc_status mc_key_set_labels(mc_key *key, const mc_labels *labels, mc_ink *inks,
                            mc_context *context);

/* Colours are 0xRRGGBB. */
uint32_t mc_group_color(size_t group);
uint32_t mc_ink_color(const mc_key *key, mc_ink ink);

/* A colour with this share of white in it. */
uint32_t mc_pale(uint32_t color, double share);

#endif
