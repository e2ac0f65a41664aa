#include "model_plot/machine.h"

#include "base/array.h"
#include "info/info.h"
#include "model/predict.h"

/* The shares by which the weights may miss a sum of 0, and a support vector of one class may lie
 * inside its region. */
static const double sum_tolerance = 1e-9, score_tolerance = 0.01;

typedef struct {
    double at[PLANE_AXES];
    char name[MC_SHOWN_WIDTH];
} key;

void support_clear(support_vectors *support)
{
    mc_interner_clear(&support->keys);
}

static key key_of(const support_vectors *support, const double *at, const char *name)
{
    key made = {{at[0], at[1]}};
    if (support->by_name)
        memcpy(made.name, name, mc_min(strlen(name), sizeof made.name));
    return made;
}

static bool weights_cancel(const gsl_matrix *weights)
{
    double sum = 0, size = 0;
    for (size_t i = 0; i < weights->size1; i++) {
        sum += mc_row(weights, i)[0];
        size += fabs(mc_row(weights, i)[0]);
    }
    return fabs(sum) <= sum_tolerance * size;
}

/* Most models do not record whether their items are landmarks. If they are not, the weights meet
 * the constraints of the dual problem. */
static mc_status check_exact(const mc_model *model, mc_index rows, bool *exact, mc_context *context)
{
    if (!is_one_class(model)) {
        *exact = votes(model) ? ((mc_svm_state *)model->state)->support_counts != NULL
                              : weights_cancel(model->weights);
        return MC_OK;
    }
    MC_AUTO_MATRIX gsl_matrix *scores = mc_model_evaluate(model, MC_SCORES, model->kernel, context);
    if (scores == NULL)
        return context->status;
    *exact = gsl_matrix_min(model->weights) >= 0;
    for (size_t i = 0; i < rows.count; i++)
        *exact &= scores->data[mc_at(mc_model_support(model), mc_at(rows, i))] <=
                  score_tolerance * fabs(model->offsets->data[0]);
    return MC_OK;
}

mc_status support_find(support_vectors *support, const model_plane *plane, mc_context *context)
{
    const mc_model *model = plane->model;
    if (model->method != &mc_svm_method)
        return MC_OK;
    MC_AUTO size_t *list = mc_allocate(model->weights->size1, sizeof *list, context);
    if (list == NULL)
        return MC_NO_MEMORY;
    const mc_index rows = info_support_rows(model, list);
    bool exact = false;
    MC_TRY(check_exact(model, rows, &exact, context));
    MC_AUTO_NAMES mc_names names = {0};
    MC_TRY(mc_kernel_identify(model->kernel, mc_model_support(model), &names, context));
    support->by_name = plane->dimensions == 1;
    for (size_t i = 0; exact && i < rows.count; i++) {
        double at[PLANE_AXES] = {0};
        plane_locate(plane, model->kernel, mc_at(mc_model_support(model), list[i]), at);
        const key own = key_of(support, at, names.text[list[i]]);
        MC_TRY(mc_intern(&support->keys, &own, sizeof own, &(uint32_t){0}, context));
    }
    return MC_OK;
}

mc_status support_has(support_vectors *support, const mc_new_items *batch, size_t item,
                      const double *at, bool *found, mc_context *context)
{
    MC_AUTO_NAMES mc_names names = {0};
    if (support->by_name)
        MC_TRY(batch->ids != NULL
                   ? mc_names_add_text(&names, batch->ids->cells.text[item], context)
                   : mc_kernel_identify(batch->kernel, mc_range(item, 1), &names, context));
    const key own = key_of(support, at, names.count > 0 ? names.text[0] : "");
    *found = mc_intern_find(&support->keys, &own, sizeof own, &(uint32_t){0});
    support->met += *found;
    return MC_OK;
}
