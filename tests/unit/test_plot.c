#include "base/names.h"
#include "io/stream/source.h"
#include "plot/backdrop.h"
#include "plot/contour.h"
#include "support.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const mc_canvas text = {MC_PLAIN_TEXT, 72, 20};

static mc_extent random_extent(void)
{
    const double scale = pow(10, 580 * gsl_rng_uniform(generator) - 290);
    const double low = scale * (2 * gsl_rng_uniform(generator) - 1);
    return (mc_extent){low, low + scale * pow(10, -12 * gsl_rng_uniform(generator))};
}

START_TEST(ticks_are_even_and_say_where_they_stand)
{
    for (size_t trial = 0; trial < 500; trial++) {
        const mc_extent extent = random_extent();
        mc_axis axis = {.cells = 8 + gsl_rng_uniform_int(generator, 100)};
        mc_axis_fit(&axis, extent, mc_max(2, axis.cells / 10));
        ck_assert_uint_ge(axis.tick_count, 2);
        const mc_tick *ticks = axis.ticks;
        for (size_t i = 0; i < axis.tick_count; i++) {
            ck_assert_uint_eq(mc_axis_cell(&axis, strtod(ticks[i].label.text, NULL)),
                              ticks[i].cell);
            ck_assert_uint_eq(ticks[i].cell, ticks[0].cell + i * (ticks[1].cell - ticks[0].cell));
        }
        const size_t used = mc_axis_cell(&axis, extent.high) - mc_axis_cell(&axis, extent.low) + 1;
        ck_assert_uint_ge(2 * used, axis.cells);
        ck_assert(extent.low * axis.density > axis.first - 0.51L);
        ck_assert(extent.high * axis.density < axis.first + axis.cells - 0.49L);
    }
}
END_TEST

START_TEST(noise_moves_nothing)
{
    for (int sign = -1; sign <= 1; sign++) {
        mc_axis axis = {.cells = 11};
        mc_axis_fit(&axis, (mc_extent){sign * 1e-17, 1 + sign * DBL_EPSILON}, 2);
        ck_assert_str_eq(axis.ticks[0].label.text, "0");
        ck_assert_uint_eq(axis.tick_count, 6);
        ck_assert_uint_eq(mc_axis_cell(&axis, 0.25 + sign * DBL_EPSILON), 3);
        mc_key key;
        mc_key_set_scale(&key, (mc_extent){sign * 1e-17, 1});
        ck_assert_str_eq(key.names[0].text, "0");
        ck_assert_uint_eq(mc_level_of(&key, 0.4 + sign * DBL_EPSILON), 40);
    }
}
END_TEST

START_TEST(extremes_and_constants_have_a_place)
{
    mc_axis axis = {.cells = 41};
    mc_axis_fit(&axis, (mc_extent){-DBL_MAX, DBL_MAX}, 5);
    ck_assert_uint_eq(mc_axis_cell(&axis, 0), 20);
    ck_assert_uint_gt(mc_axis_cell(&axis, DBL_MAX), 35);
    static const double constants[] = {0, -3, DBL_MAX, DBL_TRUE_MIN};
    for (size_t i = 0; i < MC_COUNT(constants); i++) {
        axis = (mc_axis){.cells = 41};
        mc_axis_fit(&axis, (mc_extent){constants[i], constants[i]}, 5);
        ck_assert_uint_eq(mc_axis_cell(&axis, constants[i]), 20);
    }
}
END_TEST

START_TEST(a_log_axis_spaces_powers_evenly)
{
    mc_axis axis = {.cells = 31, .kind = MC_LOG_AXIS};
    mc_axis_fit(&axis, (mc_extent){0.02, 10}, 5);
    ck_assert_uint_eq(axis.tick_count, 4);
    ck_assert_str_eq(axis.ticks[0].label.text, "0.01");
    ck_assert_str_eq(axis.ticks[3].label.text, "10");
    ck_assert_uint_eq(mc_axis_cell(&axis, 1), 20);
}
END_TEST

static mc_labels *labels_of(void *lines, size_t count)
{
    MC_AUTO_SOURCE mc_source *source = source_of(lines);
    return mc_labels_read(source, NULL, count, context);
}

/* The rows are x, y and a label. */
static void scatter(mc_figure *figure, char *rows)
{
    MC_AUTO_SOURCE mc_source *source = source_of(rows);
    MC_AUTO_TABLE mc_table table = {0};
    assert_ok(mc_table_read(source, &(mc_table_options){.keep = "1,2"}, &table, context));
    MC_AUTO_LABELS mc_labels *labels = labels_of(rows, table.values->size1);
    assert_made(labels);
    assert_ok(mc_plot_points(figure, &(mc_points){&table, true, 1, .labels = labels}, context));
}

static mc_ink ink_at(const mc_figure *figure, double x, double y)
{
    return *mc_figure_cell(figure, mc_axis_cell(&figure->x, x), mc_axis_cell(&figure->y, y));
}

START_TEST(a_cell_shows_its_majority_or_a_tie)
{
    char rows[] = "0,0,a\n0,0,b\n0,0,b\n1,1,a\n1,1,b\n0,1,a\n0,1,b\n0,1,c\n0,1,c\n";
    MC_AUTO_FIGURE mc_figure figure = {MC_SCATTER, text};
    scatter(&figure, rows);
    ck_assert_uint_eq(ink_at(&figure, 0, 0), 1);
    ck_assert_uint_eq(ink_at(&figure, 1, 1), MC_MIXED);
    ck_assert_uint_eq(ink_at(&figure, 0, 1), 2);
    ck_assert_uint_eq(ink_at(&figure, 1, 0), MC_BLANK);
}
END_TEST

START_TEST(many_numbers_are_graded)
{
    char rows[] = "0,0,0\n1,0,1\n2,0,2\n3,0,3\n4,0,4\n5,0,5\n6,0,6\n7,0,7\n8,0,8\n9,0,10\n1,0,9\n";
    MC_AUTO_FIGURE mc_figure figure = {MC_SCATTER, text};
    scatter(&figure, rows);
    ck_assert_str_eq(figure.key.names[1].text, "2");
    ck_assert_uint_eq(ink_at(&figure, 3, 0), 30);
    ck_assert_uint_eq(ink_at(&figure, 1, 0), 50);
    ck_assert_uint_eq(ink_at(&figure, 9, 0), MC_LEVELS - 1);
}
END_TEST

START_TEST(the_smallest_of_many_classes_share_a_mark)
{
    char rows[] = "0,0,a\n1,0,b\n2,0,c\n3,0,d\n4,0,e\n5,0,f\n6,0,g\n7,0,h\n8,0,i\n9,0,j\n"
                  "0,1,k\n1,1,k\n";
    MC_AUTO_FIGURE mc_figure figure = {MC_SCATTER, text};
    scatter(&figure, rows);
    ck_assert_str_eq(figure.key.names[ink_at(&figure, 0, 1)].text, "k");
    ck_assert_str_eq(figure.key.names[ink_at(&figure, 8, 0)].text, "(2 others)");
    assert_contains(notes, "of 11 classes");
}
END_TEST

/* Entry (i, j) is 2 i + j, so the mean of a block is its value at the block's middle. */
START_TEST(a_heat_map_shows_the_means_of_blocks)
{
    enum { BINS = 17, TALL = 3, WIDE = 5 };
    MC_AUTO char *rows = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&rows, &size);
    for (int i = 0; i < BINS * TALL; i++)
        for (int j = 0; j < BINS * WIDE; j++)
            fprintf(stream, "%d%c", 2 * i + j, j + 1 < BINS * WIDE ? ',' : '\n');
    fclose(stream);
    MC_AUTO_SOURCE mc_source *source = source_of(rows);
    MC_AUTO_FIGURE mc_figure figure = {MC_HEATMAP, text};
    assert_ok(mc_plot_matrix(&figure, &(mc_matrix_input){source}, context));
    ck_assert_double_eq(figure.key.extent.low, 4);
    ck_assert_double_eq(figure.key.extent.high, 180);
    for (size_t i = 0; i < BINS; i++)
        for (size_t j = 0; j < BINS; j++)
            ck_assert_uint_eq(*mc_figure_cell(&figure, j, i),
                              mc_min((2 * i * TALL + j * WIDE) * MC_LEVELS / 176, MC_LEVELS - 1));
}
END_TEST

START_TEST(labels_sort_a_heat_map_both_ways)
{
    char labels[] = "b\na\nb\n";
    MC_AUTO_SOURCE mc_source *source = source_of("0,1,2\n3,4,5\n6,7,10\n");
    MC_AUTO_FIGURE mc_figure figure = {MC_HEATMAP, text};
    const mc_matrix_input input = {source, .read_labels = labels_of, .data = labels};
    assert_ok(mc_plot_matrix(&figure, &input, context));
    static const mc_ink sorted[3][3] = {{40, 30, 50}, {10, 0, 20}, {70, 60, 99}};
    for (size_t i = 0; i < figure.y.cells; i++)
        for (size_t j = 0; j < figure.x.cells; j++)
            ck_assert_uint_eq(*mc_figure_cell(&figure, j, i), sorted[i / 5][j / 5]);
    ck_assert_str_eq(figure.y.ticks[1].label.text, "b");
}
END_TEST

/* A field with many islands, holes and saddles, on a figure that has a cell for each node. */
START_TEST(a_filled_contour_covers_the_nodes_above_its_level)
{
    MC_AUTO_MATRIX gsl_matrix *values = random_matrix(9 + (size_t)_i, 14, -1, 1);
    const mc_field field = {*values, {0, 13}, {0, (double)values->size1 - 1}};
    const double level = 0.3 * (_i - 2);
    MC_AUTO_FIGURE mc_figure figure = {MC_SCATTER, text, .y.reversed = true};
    mc_axis_cover(&figure.x, field.x, 1, 2);
    mc_axis_cover(&figure.y, field.y, 1, 2);
    assert_ok(mc_add_contour(&figure.shapes, (mc_shape){MC_SHADE}, &field, level, context));
    MC_AUTO mc_backdrop *cells = mc_backdrop_new(&figure, context);
    for (size_t i = 0; i < values->size1; i++)
        for (size_t j = 0; j < values->size2; j++)
            ck_assert_int_eq(cells[(values->size1 - 1 - i) * values->size2 + j].mark != NULL,
                             mc_row(values, i)[j] > level);
}
END_TEST

/* The signed area shows that the hole runs the other way round. */
START_TEST(the_contour_of_a_ring_is_two_circles)
{
    enum { SIDE = 81 };
    MC_AUTO_MATRIX gsl_matrix *values = mc_matrix_new(SIDE, SIDE, context);
    for (size_t i = 0; i < SIDE; i++)
        for (size_t j = 0; j < SIDE; j++)
            mc_row(values, i)[j] = -fabs(hypot((double)i - 40, (double)j - 40) / 10 - 2);
    MC_CLEANUP(mc_shapes_clear) mc_shapes shapes = {0};
    assert_ok(mc_add_contour(&shapes, (mc_shape){MC_TINT}, &(mc_field){*values, {-4, 4}, {-4, 4}},
                             -0.95, context));
    double area = 0;
    for (const mc_vertex *at = shapes.list->vertices + 1;
         at < shapes.list->vertices + shapes.list->count; at++)
        if (!isnan(at->x) && !isnan(at[-1].x)) {
            ck_assert_double_eq_tol(fabs(hypot(at->x, at->y) - 2), 0.95, 0.002);
            area += (at[-1].x * at->y - at->x * at[-1].y) / 2;
        }
    ck_assert_double_eq_tol(area, M_PI * (2.95 * 2.95 - 1.05 * 1.05), 0.02);
}
END_TEST

START_TEST(equal_axes_have_one_scale_and_fit_the_canvas)
{
    for (size_t trial = 0; trial < 300; trial++) {
        const bool in_text = trial % 2 == 0;
        const mc_canvas canvas = in_text ? text : (mc_canvas){MC_SVG, 800, 600, 14};
        mc_figure figure = {MC_SCATTER, canvas, .equal = true};
        const mc_window window = {random_extent(), random_extent()};
        mc_figure_fit(&figure, window, 1);
        ck_assert(figure.x.density == (in_text ? 2 : 1) * figure.y.density);
        ck_assert(figure.x.cells <= canvas.width && figure.y.cells <= canvas.height);
        ck_assert(mc_axis_position(&figure.x, window.x.low) >= -0.51);
        ck_assert(mc_axis_position(&figure.y, window.y.low) <= (double)figure.y.cells - 0.49);
        const mc_extent round = mc_extent_round(window.x);
        const double slack = 1e-3 * (window.x.high - window.x.low);
        ck_assert(round.low <= window.x.low + slack && round.high >= window.x.high - slack);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_filled_contour_covers_the_nodes_above_its_level, 0, 5);
    tcase_add_test(tests, the_contour_of_a_ring_is_two_circles);
    tcase_add_test(tests, equal_axes_have_one_scale_and_fit_the_canvas);
    tcase_add_test(tests, ticks_are_even_and_say_where_they_stand);
    tcase_add_test(tests, noise_moves_nothing);
    tcase_add_test(tests, extremes_and_constants_have_a_place);
    tcase_add_test(tests, a_log_axis_spaces_powers_evenly);
    tcase_add_test(tests, a_cell_shows_its_majority_or_a_tie);
    tcase_add_test(tests, many_numbers_are_graded);
    tcase_add_test(tests, the_smallest_of_many_classes_share_a_mark);
    tcase_add_test(tests, a_heat_map_shows_the_means_of_blocks);
    tcase_add_test(tests, labels_sort_a_heat_map_both_ways);
}
