/* The five tree kernels. They differ in the keys of subtrees and in one recurrence. sst is the
 * subset tree kernel of Collins and Duffy (2001), and partial is that of Moschitti (2006). */
#include "items/tree/kernels/forest.h"

enum { LAMBDA, LEAVES, MU = LEAVES, TERMINAL };

static const mc_kind kinds[MC_PARTIAL + 1];

static mc_tree_settings settings_of(const mc_kernel *kernel)
{
    const mc_tree_variant variant = (mc_tree_variant)(mc_kind_of(kernel) - kinds);
    const double *parameters = kernel->parameters;
    /* For subtree it is enough that children are sorted. */
    const mc_tree_set *training = mc_column_items(kernel);
    const bool pairs = training->unordered && variant != MC_SUBTREE;
    if (variant == MC_PARTIAL)
        return (mc_tree_settings){variant, parameters[LAMBDA], parameters[MU], parameters[TERMINAL],
                                  .pairs_children = pairs};
    const bool leaves = (variant == MC_SST || variant == MC_SUBTREE) && parameters[LEAVES] != 0;
    return (mc_tree_settings){variant, parameters[LAMBDA], .leaves = leaves,
                              .pairs_children = pairs};
}

static mc_status prepare(mc_kernel *kernel, mc_context *context)
{
    if (settings_of(kernel).leaves && kernel->parameters[LEAVES] != 1)
        return mc_fail(context, MC_BAD_USAGE, "leaves must be 0 or 1");
    return mc_forest_prepare(kernel, settings_of(kernel), context);
}

static mc_status features(const mc_kernel *kernel, mc_feature_list *list, mc_context *context)
{
    return mc_list_fragments(kernel, settings_of(kernel), list, context);
}

#define SHARED_FUNCTIONS prepare, mc_forest_free, mc_forest_fill, mc_forest_diagonal, features

static const mc_kind kinds[MC_PARTIAL + 1] = {
    [MC_SST] = {{"sst",
                 "shared fragments at any node, by occurrence, each lambda^(inner nodes)",
                 {{"lambda", 1, MC_ABOVE_0}, {"leaves", 0, MC_WHOLE_FROM_0, .limit = 1}}},
                SHARED_FUNCTIONS},
    [MC_COROOTED] = {{"corooted",
                      "shared fragments that begin at the root, each lambda^(inner nodes)",
                      {{"lambda", 1, MC_ABOVE_0}}},
                     SHARED_FUNCTIONS},
    [MC_ALL_SUBTREE] = {{"allsubtree",
                         "distinct shared fragments, once each, lambda^(inner nodes)",
                         {{"lambda", 1, MC_ABOVE_0}}},
                        SHARED_FUNCTIONS},
    [MC_SUBTREE] = {{"subtree",
                     "pairs of equal complete subtrees, each lambda^(inner nodes)",
                     {{"lambda", 1, MC_ABOVE_0}, {"leaves", 0, MC_WHOLE_FROM_0, .limit = 1}}},
                    SHARED_FUNCTIONS},
    [MC_PARTIAL] =
        {{"partial",
          "shared fragments that may leave children out: mu a node, lambda a gap",
          {{"lambda", 0.4, MC_ABOVE_0}, {"mu", 0.4, MC_ABOVE_0}, {"terminal", 1, MC_FROM_0}}},
         SHARED_FUNCTIONS},
};

const mc_formula *const mc_tree_formulas[] = {
    &kinds[MC_SST].formula,     &kinds[MC_COROOTED].formula, &kinds[MC_ALL_SUBTREE].formula,
    &kinds[MC_SUBTREE].formula, &kinds[MC_PARTIAL].formula,  NULL,
};
