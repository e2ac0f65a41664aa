/* A table of named rows, written with the largest in size first. */
#include "base/array.h"
#include "info.h"

#include <stdlib.h>

void info_ranking_clear(info_ranking *ranking)
{
    mc_names_clear(&ranking->names);
    mc_growing_clear(&ranking->values);
}

mc_status info_ranking_add(info_ranking *ranking, const char *prefix, const mc_features *rows,
                           mc_context *context)
{
    for (size_t j = 0; j < rows->names.count; j++)
        MC_TRY(mc_names_add_format(&ranking->names, context, "%s%s", prefix, rows->names.text[j]));
    return rows->names.count > 0 ? mc_growing_append(&ranking->values, rows->values, context)
                                 : MC_OK;
}

typedef struct {
    char *name;
    const double *weights;
    double size; /* the largest of them, without its sign */
} feature;

static int by_size(const void *first, const void *second)
{
    const feature *a = first, *b = second;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size)
                              : strcmp(a->name, b->name);
}

mc_status info_write_ranking(cli_session *session, const info_ranking *ranking,
                             const char *of_names, const char *of_values, const mc_names *of_scores)
{
    mc_context *context = session->context;
    const size_t count = ranking->names.count, scores = ranking->values.columns;
    const gsl_matrix values = mc_view(ranking->values.values, count, scores);
    MC_AUTO feature *features = mc_allocate(count, sizeof *features, context);
    MC_AUTO char **cells = mc_allocate(count, sizeof(char *), context);
    MC_AUTO_MATRIX gsl_matrix *sorted = mc_matrix_new(count, scores, context);
    MC_AUTO_NAMES mc_names heading = {0};
    if (features == NULL || cells == NULL || sorted == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mc_names_add_text(&heading, of_names, context));
    MC_TRY(mc_require_finite(&values, "a weight", context));
    for (size_t j = 0; j < count; j++)
        features[j] = (feature){ranking->names.text[j], mc_row(&values, j),
                                mc_array_largest(mc_row(&values, j), scores)};
    qsort(features, count, sizeof *features, by_size);
    for (size_t j = 0; j < count; j++) {
        cells[j] = features[j].name;
        memcpy(mc_row(sorted, j), features[j].weights, scores * sizeof(double));
    }
    return cli_write_items(session, &(cli_items){sorted, scores > 1 ? of_scores : NULL, of_values,
                                                 .kept = {1, heading.text, cells}});
}
