/* The one place that knows every type of kernel and every method that a saved file may name. */
#include "items/graph/graphs.h"
#include "items/string/strings.h"
#include "items/tree/trees.h"
#include "items/vector/vector.h"
#include "kernel/nodes/nodes.h"
#include "model/model.h"

/* clang-format off */
const mc_kernel_type *const mc_kernel_types[] = {
    &mc_stored_type, &mc_identity_type, &mc_outer_type, &mc_input_type, &mc_aligned_type,
    &mc_dialect_type, &mc_weight_type, &mc_tuned_type,
    &mc_sum_type, &mc_product_type, &mc_scale_type, &mc_divide_type, &mc_shift_type,
    &mc_power_type, &mc_exp_type, &mc_normalize_type, &mc_center_type, &mc_feature_gaussian_type,
    &mc_tanimoto_type,
    &mc_vector_type, &mc_string_type, &mc_tree_type, &mc_graph_type,
    NULL,
};

const mc_method *const mc_methods[] = {
    &mc_pca_method, &mc_svm_method, &mc_fisher_method, &mc_cca_method,
    &mc_ridge_method, &mc_low_rank_ridge_method, &mc_smooth_method,
    &mc_spectral_method, &mc_kmeans_method,
    NULL,
};
/* clang-format on */
