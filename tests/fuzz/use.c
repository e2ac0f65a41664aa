#include "fuzz/use.h"

#include "io/saved/saved.h"
#include "kernel/core/type.h"

#include <math.h>

enum { FEW_BYTES = 16 };

unsigned pick(size_t *choice, size_t count)
{
    const size_t way = *choice % count;
    *choice /= count;
    return (unsigned)way;
}

mc_source *open_input(mc_span input, mc_context *context)
{
    mc_source *source = mc_source_of_bytes("input", input.data, input.size, context);
    assert(source != NULL);
    return source;
}

static bool fill_corner(mc_kernel *kernel, double corner[CORNER * CORNER], mc_context *context)
{
    if (kernel == NULL || mc_kernel_prepare(kernel, context) != MC_OK)
        return false;
    gsl_matrix tile = mc_view(corner, mc_min(CORNER, mc_kernel_rows(kernel)),
                              mc_min(CORNER, mc_kernel_columns(kernel)));
    return mc_kernel_fill(kernel, mc_range(0, tile.size1), mc_range(0, tile.size2), &tile,
                          context) == MC_OK;
}

bool use_kernel(mc_kernel *made, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *kernel = made;
    double corner[CORNER * CORNER] = {0}, again[CORNER * CORNER] = {0};
    if (!fill_corner(kernel, corner, context))
        return false;
    MC_AUTO_ENCODER mc_encoder encoder = {.kind = MC_SAVED_KERNEL, .context = context};
    mc_put_kernel(&encoder, kernel);
    mc_decoder decoder = {"saved", context, .bytes = encoder.bytes, .size = encoder.size,
                          .version = encoder.version};
    MC_AUTO_KERNEL mc_kernel *loaded = mc_get_kernel(&decoder);
    const bool whole = mc_decoder_finish(&decoder) == MC_OK && fill_corner(loaded, again, context);
    assert(whole);
    for (size_t i = 0; i < MC_COUNT(corner); i++)
        assert(isfinite(corner[i]) && corner[i] == again[i]);
    return whole;
}

bool use_items(mc_kernel *made, mc_span input, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *kernel = made;
    if (!use_kernel(mc_kernel_retain(kernel), context))
        return false;
    const size_t half = input.size / 2;
    MC_AUTO_SOURCE mc_source *rest =
        open_input((mc_span){input.data + half, input.size - half}, context);
    use_kernel(mc_kernel_bind(kernel, rest, context), context);
    MC_AUTO_FEATURES mc_features features = {0};
    if (input.size <= FEW_BYTES)
        mc_kernel_features(kernel, &features, context);
    return true;
}
