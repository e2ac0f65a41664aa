/* Coarse searches without gradients, which keep a descent out of the worst local optima. */
#ifndef MERCER_TUNE_PROBE_H
#define MERCER_TUNE_PROBE_H

#include "tune/objective.h"

/* Sets the objective's factor for the origin of its space, and turns on its intercept if the kernel
 * needs one. It also gives the factor that it tried first, which makes the signal 10 times the
 * noise. */
mc_status mc_probe_settings(mc_objective *objective, double *first_factor, mc_context *context);

/* A kernel too wide to follow the labels takes them for noise, and has no gradient to narrow it.
 * This narrows each bandwidth from the origin, at that first factor, and moves x there if the value
 * is clearly below the one that x has. */
mc_status mc_probe_widths(mc_objective *objective, double first_factor, double value, double *x,
                          bool *moved, mc_context *context);

#endif
