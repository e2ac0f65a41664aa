#include "method/svm/plan.h"

#include "base/array.h"
#include "base/names.h"
#include "method/svm/model.h"

#include <stdlib.h>
#include <string.h>

/* Roughly the bytes of a pair of classes: its sides, offset and heading. */
enum { PAIR_BYTES = 64 };

void mc_svm_plan_clear(mc_svm_plan *plan)
{
    free(plan->members);
    free(plan->starts);
    free(plan->masses);
    free(plan->sides);
}

static size_t class_of(const mc_svm_plan *plan, size_t item)
{
    return plan->classes > 1 ? plan->labels->class_of[item] : 0;
}

static void sort_by_class(mc_svm_plan *plan)
{
    for (size_t i = 0; i < plan->items; i++)
        plan->starts[class_of(plan, i)]++;
    for (size_t c = 0; c < plan->classes; c++)
        plan->starts[c + 1] += plan->starts[c];
    for (size_t i = plan->items; i-- > 0;)
        plan->members[--plan->starts[class_of(plan, i)]] = i;
}

static void choose_sides(mc_svm_plan *plan)
{
    mc_sides *next = plan->sides;
    for (size_t c = 0; c < plan->classes; c++) {
        if (!plan->votes)
            *next++ = (mc_sides){c, c};
        for (size_t later = c + 1; plan->votes && later < plan->classes; later++)
            *next++ = (mc_sides){c, later};
    }
}

mc_status mc_svm_plan_init(mc_svm_plan *plan, const mc_svm_options *options, const mc_dataset *data,
                           mc_context *context)
{
    const mc_labels *labels = data->labels;
    const size_t items = mc_kernel_rows(data->views[0]);
    const size_t classes = mc_svm_classifies(options->type) ? labels->classes.count : 1;
    const bool votes = classes == 2 || (classes > 2 && !options->one_vs_rest);
    *plan = (mc_svm_plan){options,       data,    labels,
                          items,         classes, votes ? mc_pair_count(classes) : classes,
                          .votes = votes};
    const double pairs = votes ? (double)plan->machines : 0;
    if (classes > MC_SVM_FEW_CLASSES)
        MC_TRY(mc_require_memory(
            (double)items * (double)classes * sizeof(double) + pairs * PAIR_BYTES,
            "a model of so many classes",
            "use -t svr if the labels are quantities, else raise --memory", context));
    plan->members = mc_allocate(items, sizeof *plan->members, context);
    plan->starts = mc_allocate(classes + 1, sizeof *plan->starts, context);
    plan->sides = mc_allocate(plan->machines, sizeof *plan->sides, context);
    plan->masses = mc_allocate(classes, sizeof *plan->masses, context);
    if (plan->members == NULL || plan->masses == NULL || plan->starts == NULL ||
        plan->sides == NULL)
        return MC_NO_MEMORY;
    sort_by_class(plan);
    choose_sides(plan);
    for (size_t i = 0; i < items; i++)
        plan->masses[class_of(plan, i)] += mc_weight_at(data->weights, i);
    plan->mass = mc_array_sum(plan->masses, classes);
    return MC_OK;
}

mc_index mc_svm_plan_items(const mc_svm_plan *plan, size_t machine, size_t *workspace)
{
    if (!plan->votes || plan->classes == 2)
        return mc_range(0, plan->items);
    const mc_index first = mc_class_members(plan, plan->sides[machine].negative);
    const mc_index second = mc_class_members(plan, plan->sides[machine].positive);
    memcpy(workspace, first.list, first.count * sizeof *workspace);
    memcpy(workspace + first.count, second.list, second.count * sizeof *workspace);
    return mc_list(workspace, first.count + second.count);
}

mc_model *mc_svm_empty_model(const mc_svm_plan *plan, mc_kernel *kernel, mc_context *context)
{
    MC_AUTO_MODEL mc_model *model = mc_model_new(&mc_svm_method, kernel, mc_range(0, plan->items),
                                                 plan->classes - plan->votes, context);
    if (model == NULL)
        return NULL;
    gsl_matrix_free(model->offsets);
    model->offsets = mc_matrix_zeros(1, plan->machines, context);
    if (model->offsets == NULL)
        return NULL;
    mc_svm_state *state = model->state;
    state->has_support_vectors = true;
    if (!plan->options->probability || plan->classes == 1)
        return MC_TAKE(model);
    state->sigmoids = mc_allocate(plan->machines, sizeof *state->sigmoids, context);
    return state->sigmoids != NULL ? MC_TAKE(model) : NULL;
}

/* A model needs an item, so one without support vectors keeps the first, with weights of 0. */
static mc_status keep_support(const mc_svm_plan *plan, mc_model *model, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *all = MC_TAKE(model->weights);
    model->support = mc_allocate(plan->items, sizeof *model->support, context);
    if (model->support == NULL)
        return MC_NO_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < plan->items; i++)
        if (mc_array_largest(mc_row(all, plan->members[i]), all->size2) > 0)
            model->support[count++] = plan->members[i];
    model->weights = count > 0 ? mc_gather_rows(all, mc_list(model->support, count), context)
                               : mc_matrix_zeros(1, all->size2, context);
    return model->weights != NULL ? MC_OK : MC_NO_MEMORY;
}

static mc_status describe_votes(const mc_svm_plan *plan, mc_model *model, mc_context *context)
{
    mc_svm_state *state = model->state;
    state->support_counts = mc_allocate(plan->classes, sizeof(size_t), context);
    state->first_items = mc_allocate(plan->classes, sizeof(size_t), context);
    if (state->support_counts == NULL || state->first_items == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < model->weights->size1; i++)
        state->support_counts[class_of(plan, model->support[i])]++;
    for (size_t c = 0; c < plan->classes; c++)
        state->first_items[c] =
            mc_class_size(plan, c) > 0 ? plan->members[plan->starts[c]] : plan->items;
    char *const *names = model->classes.text;
    for (const mc_sides *sides = plan->sides; sides < plan->sides + plan->machines; sides++)
        MC_TRY(mc_names_add_format(&model->headings, context, "%s/%s", names[sides->negative],
                                   names[sides->positive]));
    return MC_OK;
}

mc_status mc_svm_plan_finish(const mc_svm_plan *plan, mc_model *model, mc_context *context)
{
    MC_TRY(keep_support(plan, model, context));
    if (mc_svm_regresses(plan->options->type))
        return MC_OK;
    if (plan->options->type == MC_SVM_ONE_CLASS) {
        MC_TRY(mc_names_add_format(&model->classes, context, "-1"));
        return mc_names_add_format(&model->classes, context, "1");
    }
    MC_TRY(mc_names_add_all(&model->classes, &plan->labels->classes, context));
    return plan->votes ? describe_votes(plan, model, context)
                       : mc_names_add_all(&model->headings, &model->classes, context);
}
