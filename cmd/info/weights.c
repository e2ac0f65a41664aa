/* The primal weights of a model: for each feature, the sum over items of coefficient times value.
 */
#include "info.h"
#include "items/common/kind.h"
#include "items/vector/describe.h"
#include "items/vector/vector.h"
#include "kernel/nodes/nodes.h"

static mc_status find_weights(info_term term, mc_features *weights, mc_context *context)
{
    const mc_kernel *node = term.node;
    const mc_kernel_type *type = node->type;
    if (type == &mc_vector_type)
        return mc_vector_weights(node, mc_range(0, node->rows), term.coefficients, weights,
                                 context);
    if (type->features == mc_kind_features)
        return mc_kind_weights(node, term.coefficients, weights, context);
    if (type == &mc_shift_type) {
        weights->values = mc_matrix_copy(term.coefficients, context);
        return weights->values != NULL ? mc_names_add_text(&weights->names, "(constant)", context)
                                       : MC_NO_MEMORY;
    }
    if (type == &mc_stored_type)
        return mc_fail(context, MC_BAD_USAGE,
                       "the model was trained on a matrix, which has no features; train on a lazy "
                       "kernel (-z)");
    if (type == &mc_exp_type || type == &mc_feature_gaussian_type || type == &mc_tanimoto_type)
        return mc_fail(context, MC_BAD_USAGE, "%s() of a kernel has no finite feature map",
                       type == &mc_feature_gaussian_type ? "gaussian" : type->name);
    return mc_fail(
        context, MC_BAD_USAGE,
        "the kernel has a '%s' in it, whose features cannot be listed; weights pass only "
        "through sums, scaling, centring and normalisation",
        type->name);
}

mc_status info_write_weights(cli_session *session, const mc_model *model)
{
    mc_context *context = session->context;
    if (model->method == &mc_smooth_method)
        return mc_fail(
            context, MC_BAD_USAGE,
            "a model of kridge --smooth is not linear in any features, and has no weights");
    INFO_AUTO_TERMS info_terms terms = {0};
    MC_AUTO_MATRIX gsl_matrix *offsets = NULL;
    MC_TRY(info_expand(model, &terms, &offsets, context));
    INFO_AUTO_RANKING info_ranking ranking = {0};
    for (size_t t = 0; t < terms.count; t++) {
        MC_AUTO_FEATURES mc_features own = {0};
        MC_TRY(find_weights(terms.at[t], &own, context));
        MC_TRY(info_ranking_add(&ranking, terms.prefixes.text[t], &own, context));
    }
    if (ranking.names.count == 0)
        return mc_fail(context, MC_BAD_DATA, "the items that the model keeps have no features");
    return info_write_ranking(session, &ranking, "feature", "weight", &model->headings);
}
