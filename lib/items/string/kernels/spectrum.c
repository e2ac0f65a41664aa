/* The spectrum kernel (Leslie, Eskin and Noble, 2002), on the k-mers of one length, and the
 * blended spectrum kernel, on those of every length up to it.
 *
 * Limits: the spectrum kernel takes any length, and up to 2^32 windows. The blended kernel reads
 * the windows of each length, and refuses more than MC_MAX_KMER_WORK in all, or counts that would
 * not fit the memory budget. Lengths past the longest string cost nothing. */
#include "items/string/kernels/kmers_sum.h"

enum { LENGTH, LAMBDA };

static const char remedy[] = "use less text, or lower kstring -p";

static size_t blended_lengths(const mc_kernel *kernel)
{
    return mc_min((size_t)kernel->parameters[LENGTH], mc_longest_sequence(mc_strings_of(kernel)));
}

static mc_status prepare_layers(mc_kernel *kernel, const mc_layer *layers, size_t count,
                                mc_context *context)
{
    return mc_kmer_sum_prepare(kernel, layers, count, mc_counted_symbols(mc_strings_of(kernel)),
                               remedy, context);
}

static mc_status prepare_spectrum(mc_kernel *kernel, mc_context *context)
{
    const size_t length = (size_t)kernel->parameters[LENGTH];
    return prepare_layers(kernel, &(mc_layer){length, length, .weight = 1, .scaled_weight = 1}, 1,
                          context);
}

/* With lambda = 1 all lengths share one layer. The scaled weights are divided by a power of two
 * near lambda^2, so that k(x,x) of a non-empty string cannot underflow. */
static mc_status prepare_blended(mc_kernel *kernel, mc_context *context)
{
    const size_t lengths = blended_lengths(kernel);
    const double lambda = kernel->parameters[LAMBDA];
    MC_TRY(mc_check_kmer_work((double)lengths * (double)lengths / 2, remedy, context));
    if (lambda == 1 || lengths == 0)
        return prepare_layers(kernel, &(mc_layer){1, lengths, .weight = 1, .scaled_weight = 1},
                              lengths > 0, context);
    MC_AUTO mc_layer *layers = mc_allocate(lengths, sizeof *layers, context);
    if (layers == NULL)
        return MC_NO_MEMORY;
    const double mantissa = scalbn(lambda, -ilogb(lambda));
    for (size_t q = 1; q <= lengths; q++)
        layers[q - 1] =
            (mc_layer){q, q, .partner = q - 1, .weight = pow(lambda, 2 * (double)q),
                       .scaled_weight = mantissa * mantissa * pow(lambda, 2 * (double)(q - 1))};
    return prepare_layers(kernel, layers, lengths, context);
}

static mc_status list_substrings(const mc_kernel *kernel, size_t shortest, size_t longest,
                                 double lambda, mc_feature_list *list, mc_context *context)
{
    const mc_strings *strings = mc_strings_of(kernel);
    double symbols = 0;
    for (size_t length = shortest; length <= longest; length++)
        symbols += (double)length * (double)mc_total_windows(strings, length);
    MC_TRY(mc_check_kmer_listing(symbols, context));
    for (size_t length = shortest; length <= longest; length++)
        for (size_t i = 0; i < strings->count; i++)
            for (size_t s = 0; s < strings->strands; s++) {
                const mc_sequence strand = mc_strand_of(strings, i, s);
                const double weight = pow(lambda, (double)length);
                for (size_t k = 0; k < mc_window_count(strand, length); k++) {
                    const mc_sequence window = {strand.symbols + k, length};
                    if (mc_window_counts(strings, window))
                        MC_TRY(mc_string_feature_add(kernel, list, i, "", window, weight, context));
                }
            }
    return MC_OK;
}

static mc_status spectrum_features(const mc_kernel *kernel, mc_feature_list *list,
                                   mc_context *context)
{
    const size_t length = (size_t)kernel->parameters[LENGTH];
    return list_substrings(kernel, length, length, 1, list, context);
}

static mc_status blended_features(const mc_kernel *kernel, mc_feature_list *list,
                                  mc_context *context)
{
    return list_substrings(kernel, 1, blended_lengths(kernel), kernel->parameters[LAMBDA], list,
                           context);
}

const mc_kind mc_spectrum = {
    .formula = {"spectrum", "shared substrings of length p", {{"length", 3, MC_WHOLE_FROM_1}}},
    .prepare = prepare_spectrum,
    .free_derived = mc_kmer_sum_free,
    .fill = mc_kmer_sum_fill,
    .diagonal = mc_kmer_sum_diagonal,
    .factors = mc_kmer_sum_factors,
    .features = spectrum_features,
};

const mc_kind mc_blended = {
    .formula = {"blended",
                "shared substrings of each length q up to p, weighted lambda^(2q)",
                {{"length", 3, MC_WHOLE_FROM_1}, {"lambda", 1, MC_ABOVE_0_TO_1}}},
    .prepare = prepare_blended,
    .free_derived = mc_kmer_sum_free,
    .fill = mc_kmer_sum_fill,
    .diagonal = mc_kmer_sum_diagonal,
    .factors = mc_kmer_sum_factors,
    .features = blended_features,
};
