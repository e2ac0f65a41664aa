#include "model_plot/support.h"

#include "info/info.h"
#include "model_plot/kinds.h"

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

mc_status support_find(support_vectors *support, const model_plane *plane, mc_context *context)
{
    const mc_model *model = plane->model;
    if (!svm_state_of(model).has_support_vectors)
        return MC_OK;
    MC_AUTO size_t *list = mc_allocate(model->weights->size1, sizeof *list, context);
    if (list == NULL)
        return MC_NO_MEMORY;
    const mc_index rows = info_support_rows(model, list);
    MC_AUTO_NAMES mc_names names = {0};
    MC_TRY(mc_kernel_identify(model->kernel, mc_model_support(model), &names, context));
    support->by_name = plane->dimensions == 1;
    for (size_t i = 0; i < rows.count; i++) {
        double at[PLANE_AXES] = {0};
        plane_locate(plane, model->kernel, mc_at(mc_model_support(model), list[i]), at);
        const key own = key_of(support, at, names.text[list[i]]);
        MC_TRY(mc_intern(&support->keys, &own, sizeof own, &(uint32_t){0}, context));
    }
    return MC_OK;
}

mc_status support_has(const support_vectors *support, const mc_new_items *batch, size_t item,
                      const double *at, bool *found, mc_context *context)
{
    MC_AUTO_NAMES mc_names names = {0};
    if (support->by_name)
        MC_TRY(batch->ids != NULL
                   ? mc_names_add_text(&names, batch->ids->cells.text[item], context)
                   : mc_kernel_identify(batch->kernel, mc_range(item, 1), &names, context));
    const key own = key_of(support, at, names.count > 0 ? names.text[0] : "");
    *found = mc_intern_find(&support->keys, &own, sizeof own, &(uint32_t){0});
    return MC_OK;
}
