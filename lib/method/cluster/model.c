#include "method/cluster/model.h"

#include "base/array.h"
#include "linalg/rows.h"
#include "method/cluster/lloyd.h"
#include "model/predict.h"

#include <stdlib.h>

/* The scores that are held at a time. */
enum { BATCH_SCORES = 1 << 20 };

void mc_clustering_clear(mc_clustering *clustering)
{
    mc_model_free(clustering->model);
    free(clustering->cluster_of);
    *clustering = (mc_clustering){0};
}

static size_t best_cluster(const mc_model *model, const double *scores, size_t count)
{
    if (model->method == &mc_spectral_method && mc_array_largest(scores, count) == 0)
        return MC_UNPLACED;
    return count > 1 ? mc_class_of_scores(scores, count) : 0;
}

void mc_best_clusters(const mc_model *model, const gsl_matrix *scores, size_t *cluster_of)
{
    for (size_t i = 0; i < scores->size1; i++)
        cluster_of[i] = best_cluster(model, mc_row(scores, i), scores->size2);
}

static void note_unplaced(size_t count, const mc_context *context)
{
    if (count > 0)
        mc_note(context, "%zu item%s no affinity with any cluster, and %s put in cluster 1", count,
                count == 1 ? " has" : "s have", count == 1 ? "is" : "are");
}

static mc_status classify(const mc_model *model, const gsl_matrix *scores, double *answers,
                          mc_context *context)
{
    size_t unplaced = 0;
    for (size_t i = 0; i < scores->size1; i++) {
        const size_t cluster = best_cluster(model, mc_row(scores, i), scores->size2);
        unplaced += cluster == MC_UNPLACED;
        answers[i] = cluster != MC_UNPLACED ? (double)cluster : 0;
    }
    note_unplaced(unplaced, context);
    return MC_OK;
}

static void load(mc_model *model, size_t variant, gsl_matrix *extras[MC_SAVED_EXTRAS],
                 mc_decoder *decoder)
{
    (void)variant, (void)extras;
    const size_t clusters = model->classes.count;
    mc_expect(decoder, model->weights->size2 == clusters && model->offsets->size2 == clusters);
}

static size_t version(const mc_model *model)
{
    (void)model;
    return 2;
}

const mc_method mc_spectral_method = {"spectral", .version = version, .load = load,
                                      .classify = classify, .clusters = true};
const mc_method mc_kmeans_method = {"kmeans", .version = version, .load = load,
                                    .classify = classify, .clusters = true};

static mc_status assign_items(const mc_model *model, size_t *cluster_of, mc_context *context)
{
    const size_t items = mc_kernel_rows(model->kernel), clusters = model->offsets->size2;
    const size_t batch = mc_parts(BATCH_SCORES, clusters);
    for (size_t first = 0; first < items; first += batch) {
        MC_AUTO_KERNEL mc_kernel *rows =
            mc_kernel_rows_of(model->kernel, mc_slice(mc_range(0, items), first, batch), context);
        MC_AUTO_MATRIX gsl_matrix *scores =
            rows != NULL ? mc_model_evaluate(model, MC_SCORES, rows, context) : NULL;
        if (scores == NULL)
            return context->status;
        mc_best_clusters(model, scores, cluster_of + first);
    }
    return MC_OK;
}

/* Renumbers the items' clusters, and sets each cluster's new number from 1; it gives the last. */
static size_t renumber(size_t *cluster_of, size_t items, size_t *numbers)
{
    size_t found = 0;
    for (size_t i = 0; i < items; i++) {
        const size_t cluster = cluster_of[i];
        if (cluster != MC_UNPLACED && numbers[cluster] == 0)
            numbers[cluster] = ++found;
        cluster_of[i] = cluster != MC_UNPLACED ? numbers[cluster] - 1 : 0;
    }
    return found;
}

static void reorder_columns(gsl_matrix *matrix, const size_t *numbers, double *scratch)
{
    for (size_t i = 0; i < matrix->size1; i++) {
        for (size_t c = 0; c < matrix->size2; c++)
            scratch[numbers[c] - 1] = mc_row(matrix, i)[c];
        memcpy(mc_row(matrix, i), scratch, matrix->size2 * sizeof *scratch);
    }
}

mc_status mc_clustering_finish(mc_clustering *clustering, mc_context *context)
{
    mc_model *model = clustering->model;
    const size_t items = mc_kernel_rows(model->kernel), clusters = model->offsets->size2;
    MC_AUTO size_t *numbers = mc_allocate(clusters, sizeof *numbers, context);
    MC_AUTO double *scratch = mc_allocate(clusters, sizeof *scratch, context);
    if (numbers == NULL || scratch == NULL)
        return MC_NO_MEMORY;
    if (clustering->cluster_of == NULL) {
        size_t *found = clustering->cluster_of = mc_allocate(items, sizeof *found, context);
        MC_TRY(found != NULL ? assign_items(model, found, context) : MC_NO_MEMORY);
    }
    size_t unplaced = 0;
    for (size_t i = 0; i < items; i++)
        unplaced += clustering->cluster_of[i] == MC_UNPLACED;
    if (renumber(clustering->cluster_of, items, numbers) < clusters)
        return mc_refuse_coincident(clusters, context);
    note_unplaced(unplaced, context);
    /* Only the differences of k-means scores are the same for any origin in feature space. */
    if (model->method == &mc_kmeans_method) {
        mc_center_rows(model->weights);
        mc_center_rows(model->offsets);
    }
    reorder_columns(model->weights, numbers, scratch);
    reorder_columns(model->offsets, numbers, scratch);
    for (size_t c = 0; c < clusters; c++) {
        MC_TRY(mc_names_add_format(&model->classes, context, "%zu", c + 1));
        MC_TRY(mc_names_add_format(&model->headings, context, "cluster%zu", c + 1));
    }
    return MC_OK;
}
