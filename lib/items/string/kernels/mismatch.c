/* The mismatch kernel (Leslie, Eskin, Weston and Noble, 2002), without listing any neighbours.
 *
 * Two windows at distance d share I(d) neighbours, and none if d is over 2m. They agree under
 * C(p-d, j-d) of the masks of j positions. So the kernel is a sum over j of the products of masked
 * k-mers' counts, with weights that binomial inversion gets from I. The work does not depend on
 * the size of the alphabet.
 *
 * Limits: with m above 0, p is at most MC_MAX_MASKED_LENGTH. The windows, times the masks of up to
 * 2m positions, are at most MC_MAX_KMER_WORK, and their counts must fit the memory budget. Strings
 * that are all shorter than p cost nothing. neighborhood.c has a limit for new items' k(x,x).
 */
#include "items/string/kernels/kmers_sum.h"
#include "items/string/kernels/neighborhood.h"

#include <gsl/gsl_sf_gamma.h>
#include <string.h>

enum { LENGTH, MISMATCHES };

static const char remedy[] = "use less text, or lower kstring -p or kstring --mismatches";

static mc_neighborhood neighborhood_of(const mc_kernel *kernel)
{
    const mc_string_set *training = mc_column_items(kernel);
    const size_t length = (size_t)kernel->parameters[LENGTH];
    return (mc_neighborhood){length, mc_min(length, (size_t)kernel->parameters[MISMATCHES]),
                             mc_counted_symbols(&training->strings)};
}

static size_t farthest(mc_neighborhood near)
{
    return mc_min(near.length, 2 * near.mismatches);
}

/* Adds the layers for the rows' windows that have so many unknown symbols. */
static size_t add_layers(mc_neighborhood near, size_t unknown, mc_layer *layers)
{
    double shared[MC_MAX_MASKED_LENGTH + 1];
    for (size_t d = unknown; d <= farthest(near); d++)
        shared[d] = mc_shared_neighbors(near, (mc_window_pair){d - unknown, unknown});
    size_t count = 0;
    for (size_t j = unknown; j <= farthest(near); j++) {
        double weight = 0;
        for (size_t d = j; d <= farthest(near); d++)
            weight += ((d - j) % 2 == 0 ? shared[d] : -shared[d]) *
                      round(gsl_sf_choose((unsigned)(near.length - j), (unsigned)(d - j)));
        layers[count++] =
            (mc_layer){near.length, near.length, j, unknown, .partner = j, weight, weight};
    }
    return count;
}

/* The most unknown symbols that any window has. */
static size_t most_unknown(const mc_strings *strings, mc_neighborhood near)
{
    size_t most = 0;
    for (size_t i = 0; i < strings->count; i++)
        for (size_t s = 0; s < strings->strands; s++) {
            const mc_sequence strand = mc_strand_of(strings, i, s);
            size_t inside = 0;
            for (size_t k = 0; k < strand.length; k++) {
                inside += strand.symbols[k] >= near.alphabet;
                inside -= k >= near.length && strand.symbols[k - near.length] >= near.alphabet;
                most = mc_max(most, inside);
            }
        }
    return most;
}

static mc_status prepare(mc_kernel *kernel, mc_context *context)
{
    const mc_strings *strings = mc_strings_of(kernel);
    const mc_neighborhood near = neighborhood_of(kernel);
    const bool any = mc_longest_sequence(strings) >= near.length;
    if (!any || near.mismatches == 0)
        return mc_kmer_sum_prepare(
            kernel, &(mc_layer){near.length, near.length, .weight = 1, .scaled_weight = 1}, any,
            near.alphabet, remedy, context);
    if (near.length > MC_MAX_MASKED_LENGTH)
        return mc_fail(context, MC_BAD_USAGE,
                       "the mismatch kernel takes lengths up to the limit of %d; lower kstring -p",
                       MC_MAX_MASKED_LENGTH);
    MC_AUTO mc_layer *layers =
        mc_allocate((near.mismatches + 1) * (farthest(near) + 1), sizeof *layers, context);
    if (layers == NULL)
        return MC_NO_MEMORY;
    const size_t unknown = strings->is_dna ? 0 : most_unknown(strings, near);
    size_t count = 0;
    for (size_t f = 0; f <= mc_min(unknown, near.mismatches); f++)
        count += add_layers(near, f, layers + count);
    return mc_kmer_sum_prepare(kernel, layers, count, near.alphabet, remedy, context);
}

static mc_status diagonal(const mc_kernel *kernel, bool scaled, mc_index rows, double *values,
                          mc_context *context)
{
    MC_TRY(mc_kmer_sum_diagonal(kernel, scaled, rows, values, context));
    const mc_neighborhood near = neighborhood_of(kernel);
    const bool has_unknown = kernel->training != NULL && !mc_strings_of(kernel)->is_dna;
    for (size_t i = 0; has_unknown && near.mismatches > 0 && i < rows.count; i++)
        MC_TRY(mc_add_unknown_pairs(near, kernel, mc_at(rows, i), &values[i], context));
    return MC_OK;
}

typedef struct {
    const mc_kernel *kernel;
    mc_feature_list *list;
    mc_neighborhood near;
    size_t item;
    uint32_t *neighbor;
} listing;

/* Lists the neighbour as it stands, and those with up to so many more changes from a position on.
 * The depth is at most the mismatches, and so at most MC_MAX_MASKED_LENGTH. */
static mc_status list_changes(const listing *job, size_t from, size_t changes, mc_context *context)
{
    const mc_neighborhood near = job->near;
    size_t unknown = 0;
    while (unknown < near.length && job->neighbor[unknown] < near.alphabet)
        unknown++;
    if (unknown == near.length)
        MC_TRY(mc_string_feature_add(job->kernel, job->list, job->item, "",
                                     (mc_sequence){job->neighbor, near.length}, 1, context));
    for (size_t k = from; changes > 0 && k < near.length && k <= unknown; k++) {
        const uint32_t own = job->neighbor[k];
        for (uint32_t symbol = 0; symbol < near.alphabet; symbol++) {
            job->neighbor[k] = symbol;
            if (symbol != own)
                MC_TRY(list_changes(job, k + 1, changes - 1, context));
        }
        job->neighbor[k] = own;
    }
    return MC_OK;
}

/* Only the feature table needs the neighbours themselves. */
static mc_status features(const mc_kernel *kernel, mc_feature_list *list, mc_context *context)
{
    const mc_strings *strings = mc_strings_of(kernel);
    const mc_neighborhood near = neighborhood_of(kernel);
    const double windows = (double)mc_total_windows(strings, near.length);
    if (windows == 0)
        return MC_OK;
    const double each = near.mismatches > 0 ? mc_shared_neighbors(near, (mc_window_pair){0}) : 1;
    MC_TRY(mc_feature_list_check(list, each, context));
    MC_TRY(mc_check_kmer_listing(windows * each * (double)near.length, context));
    MC_AUTO uint32_t *neighbor = mc_allocate(near.length, sizeof *neighbor, context);
    if (neighbor == NULL)
        return MC_NO_MEMORY;
    for (listing job = {kernel, list, near, 0, neighbor}; job.item < strings->count; job.item++)
        for (size_t s = 0; s < strings->strands; s++) {
            const mc_sequence strand = mc_strand_of(strings, job.item, s);
            for (size_t k = 0; k < mc_window_count(strand, near.length); k++) {
                memcpy(neighbor, strand.symbols + k, near.length * sizeof *neighbor);
                if (mc_window_counts(strings, (mc_sequence){neighbor, near.length}))
                    MC_TRY(list_changes(&job, 0, near.mismatches, context));
            }
        }
    return MC_OK;
}

const mc_kind mc_mismatch = {
    .formula = {"mismatch",
                "strings of length p that are within some mismatches of a substring of each",
                {{"length", 3, MC_WHOLE_FROM_1}, {"mismatches", 1, MC_WHOLE_FROM_0}}},
    .prepare = prepare,
    .free_derived = mc_kmer_sum_free,
    .fill = mc_kmer_sum_fill,
    .diagonal = diagonal,
    .features = features,
    .traits = MC_TAKES_ALPHABET,
};
