#include "model/model.h"

#include "linalg/rows.h"

#include <stdlib.h>

void mc_model_free(mc_model *model)
{
    if (model == NULL)
        return;
    mc_kernel_release(model->kernel);
    free(model->support);
    gsl_matrix_free(model->weights);
    gsl_matrix_free(model->offsets);
    mc_names_clear(&model->headings);
    mc_names_clear(&model->classes);
    if (model->state != NULL && model->method->clear != NULL)
        model->method->clear(model->state);
    free(model->state);
    gsl_matrix_free(model->prepared.factor);
    gsl_matrix_free(model->prepared.calibration);
    gsl_matrix_free(model->prepared.primal);
    free(model);
}

void mc_free_model_variable(mc_model **variable)
{
    mc_model_free(*variable);
}

mc_model *mc_model_new(const mc_method *method, mc_kernel *kernel, mc_index support, size_t scores,
                       mc_context *context)
{
    MC_AUTO_MODEL mc_model *model = mc_allocate(1, sizeof *model, context);
    if (model == NULL || mc_kernel_prepare(kernel, context) != MC_OK)
        return NULL;
    model->method = method;
    model->level = MC_DEFAULT_LEVEL;
    model->kernel = mc_kernel_retain(kernel);
    model->weights = mc_matrix_zeros(support.count, scores, context);
    model->offsets = mc_matrix_zeros(1, scores, context);
    model->state = mc_allocate(1, method->state_size, context);
    if (model->weights == NULL || model->offsets == NULL || model->state == NULL)
        return NULL;
    if (support.list != NULL || support.count != mc_kernel_rows(kernel)) {
        model->support = mc_index_list(support, context);
        if (model->support == NULL)
            return NULL;
    }
    return MC_TAKE(model);
}

const char *mc_model_name(const mc_model *model)
{
    const mc_method *method = model->method;
    const size_t variant = method->variant != NULL ? method->variant(model) : 0;
    return variant > 0 ? method->other_names[variant - 1] : method->name;
}

mc_index mc_model_support(const mc_model *model)
{
    return mc_list(model->support, model->weights->size1);
}

const mc_names *mc_model_classes(const mc_model *model)
{
    return &model->classes;
}

mc_status mc_model_set_level(mc_model *model, double level, mc_context *context)
{
    if (!(level > 0 && level < 1))
        return mc_fail(context, MC_BAD_USAGE,
                       "the level of an interval is %g; it must be between 0 and 1, such as 0.95",
                       level);
    model->level = level;
    return MC_OK;
}

mc_status mc_require_finite(const gsl_matrix *matrix, const char *what, mc_context *context)
{
    if (mc_first_nonfinite_row(matrix) < matrix->size1)
        return mc_fail(context, MC_BAD_DATA, "%s overflows a double; scale the kernel", what);
    return MC_OK;
}

bool mc_model_is_linear(const mc_model *model)
{
    const size_t scores = model->offsets->size2;
    const size_t classes = model->classes.count;
    return model->weights->size2 == scores && (classes == 0 || classes == mc_max(scores, 2));
}
