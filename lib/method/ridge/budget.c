/* The memory that each way of solving takes. */
#include "linalg/conjugate.h"
#include "linalg/tiled.h"
#include "method/ridge/ridge.h"

#include <math.h>

enum { RANK_PER_ROOT = 10 };

/* Of the budget that the vectors leave. */
static const double PIVOTS_SHARE = 0.9;

double mc_ridge_vector_bytes(size_t size, size_t rows, bool holds_out, const mc_context *context)
{
    const size_t copies = (holds_out ? 4U : 2U) + MC_CONJUGATE_COPIES + mc_gram_copies(context);
    return (double)(rows * copies) * (double)size * sizeof(double);
}

static double preconditioner_bytes(size_t size, size_t rank)
{
    return (double)rank * (double)(size + 2 * rank) * sizeof(double);
}

/* Pivots save whole passes, so they come before cached entries. Their time grows as the square of
 * their number r, and the passes fall about as 1 / r. So if passes are p times as quick, the best r
 * is less by the cube root of p. */
size_t mc_ridge_most_rank(mc_kernel *kernel, size_t rows, bool holds_out, const mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel);
    const double available = PIVOTS_SHARE * (mc_gram_budget(context) -
                                             mc_ridge_vector_bytes(size, rows, holds_out, context));
    size_t rank = mc_min(size / 4, (size_t)(RANK_PER_ROOT * sqrt((double)size) /
                                            cbrt((double)mc_gram_processes(kernel))));
    while (rank > 0 && preconditioner_bytes(size, rank) > available)
        rank--;
    return rank;
}

double mc_ridge_iteration_bytes(mc_kernel *kernel, size_t rows, bool holds_out,
                                const mc_context *context)
{
    const size_t size = mc_kernel_rows(kernel);
    return mc_ridge_vector_bytes(size, rows, holds_out, context) +
           preconditioner_bytes(size, mc_ridge_most_rank(kernel, rows, holds_out, context));
}

double mc_ridge_single_bytes(size_t size, size_t rows, const mc_context *context)
{
    return mc_tiled_bytes(size, true) + mc_ridge_vector_bytes(size, rows, false, context);
}

double mc_ridge_factor_bytes(size_t size)
{
    return (double)(size + 1) * (double)size * sizeof(double);
}

bool mc_ridge_can_factor(size_t size, bool holds_out, const mc_context *context)
{
    return mc_ridge_factor_bytes(size) <= (double)context->memory ||
           (!holds_out && size > MC_RIDGE_SMALL &&
            mc_tiled_bytes(size, false) <= mc_gram_budget(context));
}
