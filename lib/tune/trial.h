/* Cross-validation of the tuning itself. Where a table has many columns for its rows, their scales
 * can fit noise, and no formula tells how far they have. */
#ifndef MERCER_TUNE_TRIAL_H
#define MERCER_TUNE_TRIAL_H

#include "tune/search.h"

/* As mc_search_parameters, unless the table is that wide. Then, if the plan leaves the choice of
 * scales open, it gives them up unless they predict better. And the result's effective
 * number of parameters is at least what would explain the errors on items that the tuning has not
 * seen. */
mc_kernel *mc_search_after_trial(mc_kernel *kernel, mc_search_plan plan, mc_context *context);

#endif
