/* Entries in single precision: for kgram --single, and for a solver that checks or refines its
 * answer in double. */
#ifndef MERCER_KERNEL_CORE_SINGLE_H
#define MERCER_KERNEL_CORE_SINGLE_H

#include "base/single.h"
#include "kernel/core/kernel.h"

/* The twin of a kernel, prepared: a kernel with the same entries but for rounding, which computes
 * them in single precision and so about twice as fast. Only a leaf on dense columns, normalised or
 * not, or a view of one, has a twin; for any other kernel the result is that kernel, with a new
 * reference. A twin holds two copies of the items as floats, and cannot be saved.
 *
 * Each coordinate is off by up to 6e-8 of its size or, in a distance, of how far it lies from the
 * mean. So items that are close together but far from the rest may get entries with no right digit.
 */
mc_kernel *mc_kernel_single(mc_kernel *kernel, mc_context *context);

/* The same, if a sample of the twin's rows is close to the kernel's own. If not, it gives a note,
 * and the result is the kernel. */
mc_kernel *mc_kernel_audited_single(mc_kernel *kernel, mc_context *context);

/* A bound on how far any entry of a training kernel's twin lies from the kernel's own. It is
 * infinite if none is known, as for all but the Gaussian kernel. */
double mc_kernel_single_error(const mc_kernel *twin);

/* Fills a tile of any prepared kernel with floats, on the calling thread. It checks neither the
 * indices nor the values, which may be infinite or NaN. A twin is quickest on a dozen rows or more,
 * against columns that are a range and begin at a multiple of MC_SINGLE_PANEL; other columns must
 * first be packed, which costs about as much as fifty rows. */
enum { MC_SINGLE_PANEL = 4 * MC_MOST_LANES };
mc_status mc_kernel_fill_single(const mc_kernel *kernel, mc_index rows, mc_index columns,
                                gsl_matrix_float *tile, mc_context *context);

/* The same, but it fails at a value that is not finite. */
mc_status mc_kernel_fill_finite_single(const mc_kernel *kernel, mc_index rows, mc_index columns,
                                       gsl_matrix_float *tile, mc_context *context);

#endif
