/* How the first rank's mc_gram has the others join a pass. */
#ifndef MERCER_GRAM_SHARED_LEAD_H
#define MERCER_GRAM_SHARED_LEAD_H

#include "gram/bands.h"
#include "gram/shared/orders.h"

/* If other ranks can hold bands of the kernel, it has them begin, narrows the part to this rank's,
 * and sets the sharing. mc_sum_first_pass must then follow. */
mc_status mc_lead_opening(mc_kernel *kernel, mc_gram_part *part, mc_sharing **sharing,
                          mc_context *context);

/* Sends the vectors of a pass. Unless that fails, mc_ranks_sum must follow. */
mc_status mc_lead_pass(const mc_gram *gram, gsl_matrix *vectors, mc_context *context);

#endif
