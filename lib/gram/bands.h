/* The layout of an mc_gram: its triangle is cut into bands of rows, each as wide as it takes to
 * hold its diagonal. Ranks take the bands in turn, and so get nearly equal numbers of entries. */
#ifndef MERCER_GRAM_BANDS_H
#define MERCER_GRAM_BANDS_H

#include "gram/gram.h"

enum { MC_GRAM_BAND = 32 };

static inline size_t mc_gram_bands(const mc_gram *gram)
{
    return mc_parts(gram->size, MC_GRAM_BAND);
}

static inline mc_index mc_gram_band_rows(const mc_gram *gram, size_t band)
{
    return mc_slice(mc_range(0, gram->size), band * MC_GRAM_BAND, MC_GRAM_BAND);
}

static inline size_t mc_gram_own_bands(const mc_gram *gram)
{
    return (mc_gram_bands(gram) + gram->ranks - 1 - gram->rank) / gram->ranks;
}

/* The entries in so many of the first of its own bands. */
static inline size_t mc_gram_entries_before(const mc_gram *gram, size_t own)
{
    const size_t squares = own * (gram->rank + 1) + own * (own - 1) / 2 * gram->ranks;
    return squares * MC_GRAM_BAND * MC_GRAM_BAND;
}

/* Where a band is kept; its data is NULL if nowhere. */
static inline gsl_matrix mc_gram_kept_band(const mc_gram *gram, size_t band)
{
    const mc_index rows = mc_gram_band_rows(gram, band);
    const size_t width = rows.first + rows.count;
    const gsl_matrix *stored = mc_kernel_stored(gram->kernel);
    if (stored != NULL)
        return mc_part(stored, rows.first, 0, rows.count, width);
    const size_t own = band / gram->ranks;
    const bool is_cached = band % gram->ranks == gram->rank && own < gram->filled_bands;
    return mc_view(is_cached ? gram->cache + mc_gram_entries_before(gram, own) : NULL, rows.count,
                   width);
}

/* Writes one band of the operator, from a column on, into a matrix of its height. */
mc_status mc_gram_fill_band(const mc_gram *gram, size_t band, size_t column, gsl_matrix *part,
                            mc_context *context);

/* Allocates as many of the first bands as fit beside the spare bytes, and leaves them unfilled. */
mc_status mc_gram_allocate_bands(mc_gram *gram, double spare_bytes, mc_context *context);

/* Raises filled_bands as far as pays. The next pass must fill the bands that this adds. */
mc_status mc_gram_claim_bands(mc_gram *gram, mc_context *context);

/* Which bands a rank takes, and what it may expect of their use. */
typedef struct {
    size_t rank, ranks;
    double spare_bytes; /* these two are as in mc_gram_for_passes */
    size_t passes;
} mc_gram_part;

/* Opens some bands as an operator of their own, and makes the first pass over them. The means, the
 * diagonal and the largest entry are those of a matrix that is 0 elsewhere. */
mc_gram *mc_gram_open_part(mc_kernel *kernel, mc_gram_part part, mc_context *context);

#endif
