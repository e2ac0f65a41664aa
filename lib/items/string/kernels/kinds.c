#include "items/string/strings.h"

const mc_formula *const mc_string_formulas[] = {
    &mc_spectrum.formula,         &mc_blended.formula,      &mc_mismatch.formula,
    &mc_all_subsequences.formula, &mc_subsequences.formula, &mc_gapped.formula,
    &mc_weighted_degree.formula,  &mc_gkm.formula,          NULL,
};
