/* Machines on Nystrom coordinates. The solver sees their linear kernel, and each machine's support
 * vectors then add up to one direction, which is a weight for each landmark. */
#include "kernel/core/type.h"
#include "lowrank/embedding.h"
#include "method/svm/model.h"
#include "method/svm/plan.h"
#include "model/predict.h"

#include <gsl/gsl_blas.h>

/* A tile of at least FEW_ROWS rows is filled by GEMM, BLOCK columns at a time. */
enum { FEW_ROWS = 4, BLOCK = 256 };

static const double nanoseconds_per_coordinate = 0.4;

static double dot(const gsl_matrix *points, size_t first, size_t second)
{
    return cblas_ddot((int)points->size2, mc_row(points, first), 1, mc_row(points, second), 1);
}

static mc_status multiply(const gsl_matrix *points, mc_index rows, mc_index columns,
                          gsl_matrix *tile, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *left = mc_gather_rows(points, rows, context);
    for (size_t j = 0; j < columns.count; j += BLOCK) {
        MC_AUTO_MATRIX gsl_matrix *right =
            mc_gather_rows(points, mc_slice(columns, j, BLOCK), context);
        if (left == NULL || right == NULL)
            return MC_NO_MEMORY;
        gsl_matrix part = mc_part(tile, 0, j, left->size1, right->size1);
        gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, left, right, 0, &part);
    }
    return MC_OK;
}

static mc_status fill(const mc_kernel *kernel, mc_index rows, mc_index columns, gsl_matrix *tile,
                      mc_context *context)
{
    if (rows.count >= FEW_ROWS)
        return multiply(kernel->state, rows, columns, tile, context);
    for (size_t i = 0; i < rows.count; i++)
        for (size_t j = 0; j < columns.count; j++)
            mc_row(tile, i)[j] = dot(kernel->state, mc_at(rows, i), mc_at(columns, j));
    return MC_OK;
}

static mc_status diagonal(const mc_kernel *kernel, mc_index rows, double *values,
                          mc_context *context)
{
    (void)context;
    for (size_t i = 0; i < rows.count; i++)
        values[i] = dot(kernel->state, mc_at(rows, i), mc_at(rows, i));
    return MC_OK;
}

static mc_status linear(const mc_kernel *kernel, mc_index items, mc_linear_rows *rows,
                        mc_context *context)
{
    rows->dense = *(const gsl_matrix *)kernel->state;
    return mc_linear_rows_finish(rows, items, context);
}

static const mc_kernel_type dots_type = {.name = "dots",
                                         .state_size = sizeof(gsl_matrix),
                                         .fill = fill,
                                         .diagonal = diagonal,
                                         .linear = linear};

/* The dot products of a matrix's rows, which it borrows. It can be neither bound nor saved, and an
 * entry's last bits depend on the tile that it is asked in. */
static mc_kernel *dots_kernel(const gsl_matrix *points, mc_context *context)
{
    mc_kernel *kernel = mc_leaf_new(&dots_type, points->size1, NULL, context);
    if (kernel != NULL) {
        *(gsl_matrix *)kernel->state = *points;
        kernel->cost = 1 + nanoseconds_per_coordinate * (double)points->size2;
    }
    return kernel;
}

/* The machine that one of an item's weights belongs to. */
static size_t machine_of(const mc_svm_plan *plan, size_t item, size_t column)
{
    if (!plan->votes)
        return column;
    const size_t own = plan->labels->class_of[item], other = column + (column >= own);
    return mc_pair_at(plan->classes, mc_min(own, other), mc_max(own, other));
}

/* The primal weight vectors of a range of machines, as rows. The caller frees them. */
static gsl_matrix *find_directions(const mc_svm_plan *plan, const mc_model *dual,
                                   const gsl_matrix *points, mc_index machines, mc_context *context)
{
    gsl_matrix *directions = mc_matrix_zeros(machines.count, points->size2, context);
    if (directions == NULL)
        return NULL;
    for (size_t i = 0; i < dual->weights->size1; i++)
        for (size_t c = 0; c < dual->weights->size2; c++) {
            const size_t machine = machine_of(plan, dual->support[i], c);
            if (machine >= machines.first && machine < machines.first + machines.count)
                cblas_daxpy((int)points->size2, mc_row(dual->weights, i)[c],
                            mc_row(points, dual->support[i]), 1,
                            mc_row(directions, machine - machines.first), 1);
        }
    return directions;
}

/* The model on landmarks that scores as the dual one does, whose names and state it takes. */
static mc_model *model_on_landmarks(const mc_svm_plan *plan, mc_model *dual,
                                    const mc_embedding *embedding, const gsl_matrix *points,
                                    mc_context *context)
{
    MC_AUTO_MODEL mc_model *model =
        mc_model_new(&mc_svm_method, embedding->kernel, mc_embedding_support(embedding),
                     plan->machines, context);
    if (model == NULL)
        return NULL;
    const size_t batch = mc_max(1, mc_model_budget(context) / sizeof(double) / points->size2);
    for (size_t done = 0; done < plan->machines; done += batch) {
        const mc_index machines = mc_slice(mc_range(0, plan->machines), done, batch);
        MC_AUTO_MATRIX gsl_matrix *directions =
            find_directions(plan, dual, points, machines, context);
        if (directions == NULL)
            return NULL;
        gsl_matrix weights =
            mc_part(model->weights, 0, done, model->weights->size1, machines.count);
        mc_embedding_weights(embedding, directions, &weights, model->offsets->data + done);
    }
    model->headings = dual->headings;
    model->classes = dual->classes;
    dual->headings = dual->classes = (mc_names){0};
    gsl_matrix_add(model->offsets, dual->offsets);
    mc_svm_state *state = dual->state;
    *(mc_svm_state *)model->state =
        (mc_svm_state){MC_TAKE(state->sigmoids), MC_TAKE(state->first_items), .tube = state->tube};
    return MC_TAKE(model);
}

/* The solver has what the points leave of the budget. */
static mc_status train_on_points(const mc_svm_plan *plan, const mc_training *wanted,
                                 const gsl_matrix *points, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *dots = dots_kernel(points, context);
    if (dots == NULL)
        return context->status;
    const double held = (double)(points->size1 + points->size2) * (double)points->size2;
    MC_AUTO_RESERVATION mc_reservation reserved = mc_budget_reserve(held * sizeof(double), context);
    return mc_svm_train(plan, wanted, dots, context);
}

mc_status mc_svm_train_low_rank(const mc_svm_plan *plan, const mc_training *wanted,
                                mc_kernel *kernel, mc_context *context)
{
    const size_t rank = mc_min(plan->options->rank, plan->items);
    MC_TRY(mc_require_memory((double)(plan->items + rank) * (double)rank * sizeof(double),
                             "holding every item's coordinates",
                             "raise --memory, or lower or leave out --rank", context));
    /* The origin matters only to a one-class machine, as the others' weights sum to 0. */
    const bool centered = plan->options->type != MC_SVM_ONE_CLASS;
    MC_AUTO_EMBEDDING mc_embedding embedding = {0};
    MC_TRY(mc_embed(kernel, rank, centered, &embedding, context));
    if (plan->classes > MC_SVM_FEW_CLASSES)
        MC_TRY(mc_require_memory((double)mc_embedding_support(&embedding).count *
                                     (double)plan->machines * sizeof(double),
                                 "a weight for each landmark and machine",
                                 "raise --memory, lower or leave out --rank, or use --one-vs-rest",
                                 context));
    const gsl_matrix *points = mc_embedding_hold(&embedding, context);
    if (points == NULL)
        return context->status;
    MC_TRY(train_on_points(plan, wanted, points, context));
    for (size_t v = 0; v < wanted->count; v++) {
        MC_AUTO_MODEL mc_model *dual = wanted->models[v];
        wanted->models[v] = model_on_landmarks(plan, dual, &embedding, points, context);
        if (wanted->models[v] == NULL)
            return context->status;
    }
    return MC_OK;
}
