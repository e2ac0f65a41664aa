/* Learning a kernel's parameters from labels. See ktune(1). */
#ifndef MERCER_TUNE_H
#define MERCER_TUNE_H

#include "mercer/kernel.h"

MC_BEGIN_PUBLIC

typedef enum { MC_CRITERION_BOTH, MC_CRITERION_LOO, MC_CRITERION_LIKELIHOOD } mc_criterion;
typedef enum { MC_SCALES_CHOSEN, MC_SCALES_NONE, MC_SCALES_COLUMNS, MC_SCALES_FULL } mc_scales;

/* Apart from the size, all zeros is ktune's defaults for labels that are amounts. */
typedef struct {
    size_t size; /* of this struct */
    mc_criterion criterion;
    mc_scales scales;
    bool classify;     /* take numbers as classes; words always are, and so are just two numbers */
    const char *fixed; /* names of parameters to leave as they are, between commas; or NULL */
} mc_tune_options;

/* A training kernel with the parameters that suit the targets best: one column of classes, or any
 * number of amounts. It is scaled for ridge regression with a penalty of 1. mc_cross_validate
 * repeats the tuning in each fold. The options may be NULL. */
mc_kernel *mc_kernel_tune(mc_kernel *kernel, const mc_targets *targets,
                          const mc_tune_options *options, mc_context *context);

MC_END_PUBLIC

#endif
