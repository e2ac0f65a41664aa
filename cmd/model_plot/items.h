/* The items of a file, with their labels and what a model makes of them. */
#ifndef MERCER_MODEL_PLOT_ITEMS_H
#define MERCER_MODEL_PLOT_ITEMS_H

#include "cli/cli.h"
#include "model_plot/plane.h"

/* The columns of an item's row. Its results follow. */
enum { ITEM_X, ITEM_Y, ITEM_IS_SUPPORT, ITEM_LABEL, ITEM_RESULTS };

/* Set the members above the gap, and zero the rest. */
typedef struct {
    mc_model *model;
    const model_plane *plane; /* NULL if no coordinates are wanted */
    mc_result result;
    size_t target; /* which, if a regression has several */

    mc_growing_matrix rows; /* of the items that have coordinates, and a label if any has */
    mc_labels *labels;      /* of those; or NULL */
    mc_shown heading;       /* of the labels */
} model_items;

#define MODEL_AUTO_ITEMS MC_CLEANUP(model_items_clear)
void model_items_clear(model_items *items);

/* The labels are those of -y, or else stand where they did in training. It may tell the model
 * where that is. */
mc_status model_items_read(model_items *items, cli_session *session, mc_source *source);

/* A view of some columns of all the rows. */
static inline gsl_matrix model_items_part(const model_items *items, size_t first, size_t count)
{
    const gsl_matrix all = mc_view(items->rows.values, items->rows.rows, items->rows.columns);
    return mc_part(&all, 0, first, all.size1, count);
}

#endif
