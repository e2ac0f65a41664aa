/* The gapped k-mer kernel of gkm-SVM (Ghandi, Lee, Mohammad-Noori and Beer, 2014).
 *
 * Two windows that match in m places share C(m, K) gapped k-mers. The kernel sums that over all
 * pairs of windows, so its time is the product of the lengths, whatever the alphabet.
 *
 * Limits: see mc_check_gkm_shape and most_symbols. Within them every sum is exact in a double. */
#include "items/string/kernels/gkm.h"

#include <stdlib.h>

enum { LENGTH, INFORMATIVE };
enum { MOST_SYMBOLS = 1000000 };

static mc_gkm_shape shape_of(const mc_kernel *kernel)
{
    return (mc_gkm_shape){(size_t)kernel->parameters[LENGTH],
                          (size_t)kernel->parameters[INFORMATIVE]};
}

mc_status mc_check_gkm_shape(const double *parameters, mc_context *context)
{
    const mc_gkm_shape shape = {(size_t)parameters[LENGTH], (size_t)parameters[INFORMATIVE]};
    if (shape.informative > shape.length)
        return mc_fail(context, MC_BAD_USAGE,
                       "a word of length %zu cannot have %zu informative places; raise kstring -p "
                       "or lower kstring --informative",
                       shape.length, shape.informative);
    if (shape.length > MC_GKM_LONGEST || shape.length - shape.informative > MC_GKM_MOST_GAPS)
        return mc_fail(context, MC_BAD_USAGE,
                       "the gkm kernel's limits are a length of %d, and %d places that are not "
                       "informative; lower kstring -p",
                       MC_GKM_LONGEST, MC_GKM_MOST_GAPS);
    return MC_OK;
}

static size_t most_symbols(mc_gkm_shape shape, size_t strands)
{
    const double windows = sqrt(0x1p53 / mc_mask_count(shape.length, shape.informative));
    return mc_min(MOST_SYMBOLS, (size_t)windows / strands);
}

static double mean_windows(const mc_kernel *kernel)
{
    return (double)mc_total_windows(mc_strings_of(kernel), shape_of(kernel).length) /
           (double)mc_max(kernel->rows, 1);
}

static mc_status prepare(mc_kernel *kernel, mc_context *context)
{
    const mc_strings *strings = mc_strings_of(kernel);
    MC_TRY(mc_check_gkm_shape(kernel->parameters, context));
    const size_t most = most_symbols(shape_of(kernel), strings->strands);
    for (size_t i = 0; i < strings->count; i++)
        if (mc_strand_of(strings, i, 0).length > most)
            return mc_fail(context, MC_BAD_DATA,
                           "%s has %zu symbols, over this kernel's limit of %zu; kstring -k "
                           "spectrum has none",
                           mc_describe_item(kernel, i).text, mc_strand_of(strings, i, 0).length,
                           most);
    kernel->cost = 10 + 0.03 * mean_windows(kernel) * mean_windows(mc_column_kernel(kernel)) /
                            (double)strings->strands;
    return MC_OK;
}

/* Cuts a run of windows into the fewest pieces, which are about equally long. */
static mc_status cut_run(mc_pieces *pieces, mc_piece run, mc_context *context)
{
    size_t left = mc_parts(run.windows, MC_PIECE_WINDOWS);
    MC_TRY(mc_reserve(&pieces->at, &pieces->capacity, pieces->count + left, sizeof run, context));
    for (; left > 0; left--) {
        const size_t windows = run.windows / left;
        pieces->at[pieces->count++] = (mc_piece){run.symbols, windows, run.offset};
        run.symbols += windows;
        run.windows -= windows;
    }
    return MC_OK;
}

/* The items along one side of a tile, and how far apart their entries are. */
typedef struct {
    const mc_strings *strings;
    mc_index items;
    size_t stride;
} side;

static mc_status cut_items(mc_pieces *pieces, side from, size_t strands, size_t length,
                           mc_context *context)
{
    for (size_t i = 0; i < from.items.count; i++)
        for (size_t s = 0; s < strands; s++) {
            mc_sequence rest = mc_strand_of(from.strings, mc_at(from.items, i), s);
            for (mc_sequence run; mc_next_run(from.strings, &rest, &run);)
                MC_TRY(cut_run(
                    pieces, (mc_piece){run.symbols, mc_window_count(run, length), i * from.stride},
                    context));
        }
    return MC_OK;
}

static int longest_first(const void *first, const void *second)
{
    const mc_piece *a = first, *b = second;
    return (a->windows < b->windows) - (a->windows > b->windows);
}

static void clear_pairs(mc_piece_pairs *pairs)
{
    free(pairs->rows.at);
    free(pairs->lanes.at);
}

/* Two reverse strands share as much as the forward ones, so the rows need only the first. */
static mc_status compare(mc_gkm_shape shape, side rows, side lanes, gsl_matrix *tile,
                         mc_context *context)
{
    const size_t strands = rows.strings->strands;
    MC_CLEANUP(clear_pairs) mc_piece_pairs pairs = {shape, rows.strings->symbol_count};
    MC_TRY(cut_items(&pairs.rows, rows, 1, shape.length, context));
    MC_TRY(cut_items(&pairs.lanes, lanes, strands, shape.length, context));
    gsl_matrix_set_zero(tile);
    if (pairs.rows.count == 0 || pairs.lanes.count == 0)
        return MC_OK;
    qsort(pairs.lanes.at, pairs.lanes.count, sizeof(mc_piece), longest_first);
    MC_TRY(MC_SIMD_PICK(mc_sum_piece_pairs)(&pairs, tile->data, context));
    gsl_matrix_scale(tile, (double)strands);
    return MC_OK;
}

/* The side with more items fills the lanes better. */
static mc_status fill(const mc_kernel *kernel, bool scaled, mc_index rows, mc_index columns,
                      gsl_matrix *tile, mc_context *context)
{
    (void)scaled;
    const side down = {mc_strings_of(kernel), rows, tile->tda};
    const side across = {mc_strings_of(mc_column_kernel(kernel)), columns, 1};
    return rows.count > columns.count ? compare(shape_of(kernel), across, down, tile, context)
                                      : compare(shape_of(kernel), down, across, tile, context);
}

static mc_status diagonal(const mc_kernel *kernel, bool scaled, mc_index rows, double *values,
                          mc_context *context)
{
    (void)scaled;
    for (size_t i = 0; i < rows.count; i++) {
        const side item = {mc_strings_of(kernel), mc_slice(rows, i, 1)};
        gsl_matrix entry = mc_view(&values[i], 1, 1);
        MC_TRY(compare(shape_of(kernel), item, item, &entry, context));
    }
    return MC_OK;
}

static mc_status features(const mc_kernel *kernel, mc_feature_list *list, mc_context *context)
{
    return mc_list_gapped_kmers(kernel, shape_of(kernel), list, context);
}

const mc_kind mc_gkm = {
    .formula = {"gkm",
                "shared words of length p, with some informative places and gaps in the rest",
                {{"length", 11, MC_WHOLE_FROM_1}, {"informative", 7, MC_WHOLE_FROM_1}}},
    .prepare = prepare,
    .fill = fill,
    .diagonal = diagonal,
    .features = features,
    .traits = MC_HAS_GAPS,
};
