#include "items/graph/kernels/counts.h"

const mc_formula *const mc_graph_formulas[] = {
    &mc_walks.formula,
    &mc_shortest_paths.kind.formula,
    &mc_weisfeiler_lehman.kind.formula,
    &mc_optimal_assignment.kind.formula,
    NULL,
};
