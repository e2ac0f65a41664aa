/* Pictures of tables and matrices. The data is first reduced to a figure, which holds what one
 * picture can show, and that is written as text or as a file. */
#ifndef MERCER_PLOT_PLOT_H
#define MERCER_PLOT_PLOT_H

#include "io/stream/sink.h"
#include "io/table/table.h"
#include "plot/shapes.h"

#include <stdio.h>

typedef enum {
    MC_SCATTER,
    MC_HEATMAP,
    MC_LINE,
    MC_SCATTER3,
    MC_ROC,
    MC_PRECISION_RECALL
} mc_plot_type;

typedef enum { MC_PLAIN_TEXT, MC_COLOR_TEXT, MC_SVG, MC_PNG, MC_PDF } mc_medium;

typedef struct {
    mc_medium medium;
    size_t width, height; /* in characters, or in a file's pixels */
    double font_size;     /* of a file, in points */
} mc_canvas;

static inline bool mc_is_text(mc_medium medium)
{
    return medium == MC_PLAIN_TEXT || medium == MC_COLOR_TEXT;
}

/* Completes a canvas for a sink, whose path may be NULL. A size of 0 gets its default. It fails
 * unless a figure can be drawn at that size. */
mc_status mc_canvas_choose(mc_canvas *canvas, const mc_sink *sink, const char *path,
                           mc_context *context);

/* About how many characters fit along a length, which is in the canvas's units. */
size_t mc_canvas_letters(mc_canvas canvas, size_t length);

typedef struct {
    size_t column, row;
    mc_ink ink;
} mc_dot;

/* The caller sets the members above the gap and zeros the rest. Then one of the mc_plot functions
 * fills it, with shapes, and with either cells or dots. */
typedef struct {
    mc_plot_type type;
    mc_canvas canvas;
    const char *title, *x_label, *y_label; /* borrowed; any may be NULL */
    bool equal;                            /* a unit is as long on both axes */

    mc_shown x_title, y_title, key_title; /* only a file shows the last */
    mc_shapes shapes;
    mc_axis x, y;
    mc_key key;
    mc_ink *cells; /* y.cells rows of x.cells, from the top left */
    bool mixed;    /* some cell is MC_MIXED */
    mc_dot *dots;  /* every point, in order, where a file has few enough */
    size_t dot_count;
} mc_figure;

#define MC_AUTO_FIGURE MC_CLEANUP(mc_figure_clear)
void mc_figure_clear(mc_figure *figure);

/* Sets the titles of the axes to the figure's labels, or where it has none to these. */
void mc_figure_name_axes(mc_figure *figure, mc_shown x, mc_shown y);

/* The part of the plane that a figure shows. */
typedef struct {
    mc_extent x, y;
    bool tight; /* the axes show no more than that */
} mc_window;

/* Widens the narrower side of a window, if the figure's axes are equal and it would be a sliver. */
mc_window mc_window_balance(mc_window window, const mc_figure *figure);

/* Fits the axes, once their kinds, the titles and the legend are set. A cell of a file has so many
 * pixels each way. */
void mc_figure_fit(mc_figure *figure, mc_window window, size_t cell_pixels);

/* Gives a figure, whose axes are set, blank cells. */
mc_status mc_figure_add_cells(mc_figure *figure, mc_context *context);

static inline mc_ink *mc_figure_cell(const mc_figure *figure, size_t column, size_t row)
{
    return &figure->cells[row * figure->x.cells + column];
}

/* In text, the rows inside the frame, once the titles are set. */
size_t mc_text_rows(const mc_figure *figure);

/* The columns inside the frame, once the key and the y axis are set. */
size_t mc_text_columns(const mc_figure *figure);

/* The side of the largest heat map that fits, in square cells. */
size_t mc_text_square(const mc_figure *figure);

mc_status mc_text_write(mc_sink *sink, const mc_figure *figure, mc_context *context);

/* Draws SVG, PNG or PDF with the gnuplot on the PATH. The sink gets nothing unless it succeeds. */
mc_status mc_gnuplot_write(mc_sink *sink, const mc_figure *figure, mc_context *context);

/* Writes the commands that draw a figure on gnuplot's standard output. */
void mc_gnuplot_script(FILE *script, const mc_figure *figure);

/* Like mc_table_read, except that the column which options->keep names first comes first. */
mc_status mc_plot_read_columns(mc_source *source, const mc_table_options *options, bool of_scores,
                               mc_table *table, mc_context *context);

typedef struct {
    const mc_table *table;
    bool x_column; /* the table's first column is x; otherwise x is the row's number */
    size_t series; /* how many of the next columns are y; 1 in a scatter plot */
    bool log_x, log_y;
    const mc_labels *labels; /* of the rows of a scatter plot, or NULL */
    const mc_ink *inks;      /* in place of labels, if the figure's key is set; or NULL */
    const mc_window *window; /* NULL takes the extent and the axes' titles from the table */
} mc_points;

/* The heading of one of a table's columns; it is empty if there is none. */
const char *mc_plot_heading(const mc_table *table, size_t column);

/* The same for a legend, which has the column's number in place of nothing. */
mc_shown mc_plot_column_name(const mc_table *table, size_t column);

/* Clear the figure whether or not this succeeds. */
mc_status mc_plot_points(mc_figure *figure, const mc_points *points, mc_context *context);

/* The direction from which three columns are seen, in degrees. */
typedef struct {
    double azimuth, elevation;
    const char *z_label; /* may be NULL */
} mc_view_point;

/* Draws the first three columns of a table in a box. The labels may be NULL. */
mc_status mc_plot_box(mc_figure *figure, const mc_table *table, const mc_labels *labels,
                      mc_view_point view, mc_context *context);

typedef struct {
    const char *positive; /* the name of that class, or NULL */
    bool by_class;        /* the columns are known to be headed by classes */
} mc_ranking_options;

/* Draws the ROC or precision-recall curves of a table of scores. */
mc_status mc_plot_ranking(mc_figure *figure, const mc_table *scores, const mc_labels *labels,
                          mc_ranking_options options, mc_context *context);

/* Gives the labels of count items, which the caller frees, once their number is known. */
typedef mc_labels *mc_label_reader(void *data, size_t count);

typedef struct {
    mc_source *source;            /* a table of any shape, or a lazy kernel */
    mc_label_reader *read_labels; /* if not NULL, rows and columns are sorted by their labels */
    void *data;
} mc_matrix_input;

/* Clear the figure whether or not this succeeds. */
mc_status mc_plot_matrix(mc_figure *figure, const mc_matrix_input *input, mc_context *context);

#endif
