/* The weighted degree kernel (Raetsch and Sonnenburg, 2004): k-mers that two strings have at the
 * same position. */
#include "items/string/kernels/wdegree.h"

#include <stdio.h>

enum { DEGREE };

typedef double (*weigher)(mc_sequence x, mc_sequence z, size_t degree, uint32_t skipped);

static size_t degree_of(const mc_kernel *kernel)
{
    return (size_t)kernel->parameters[DEGREE];
}

/* The sum of the weights 1 to degree. */
static double total_weight(size_t degree)
{
    return (double)degree * ((double)degree + 1) / 2;
}

static double entry(weigher weigh, const mc_strings *rows, size_t i, const mc_strings *columns,
                    size_t j, size_t degree)
{
    const mc_sequence x = mc_strand_of(rows, i, 0);
    const mc_sequence z = mc_strand_of(columns, j, 0);
    const uint32_t skipped = rows->is_dna ? MC_NO_BASE : UINT32_MAX;
    double sum = weigh(x, z, degree, skipped);
    if (rows->strands == 2) {
        const mc_sequence reverse_x = mc_strand_of(rows, i, 1);
        const mc_sequence reverse_z = mc_strand_of(columns, j, 1);
        sum += weigh(reverse_x, reverse_z, degree, skipped);
        sum += weigh(x, reverse_z, degree, skipped) + weigh(reverse_x, z, degree, skipped);
    }
    return sum / total_weight(degree);
}

static mc_status prepare(mc_kernel *kernel, mc_context *context)
{
    (void)context;
    const mc_strings *strings = mc_strings_of(kernel);
    const double length = kernel->rows > 0 ? (double)mc_strand_of(strings, 0, 0).length : 0;
    kernel->cost = (double)(strings->strands * strings->strands) * (5 + 0.2 * length);
    return MC_OK;
}

static mc_status fill(const mc_kernel *kernel, bool scaled, mc_index rows, mc_index columns,
                      gsl_matrix *tile, mc_context *context)
{
    (void)scaled, (void)context;
    const weigher weigh = MC_SIMD_PICK(mc_weigh_agreements);
    const mc_strings *own = mc_strings_of(kernel);
    const mc_strings *training = mc_strings_of(mc_column_kernel(kernel));
    const size_t degree = degree_of(kernel);
    for (size_t i = 0; i < rows.count; i++)
        for (size_t j = 0; j < columns.count; j++)
            mc_row(tile, i)[j] =
                entry(weigh, own, mc_at(rows, i), training, mc_at(columns, j), degree);
    return MC_OK;
}

static mc_status diagonal(const mc_kernel *kernel, bool scaled, mc_index rows, double *values,
                          mc_context *context)
{
    (void)scaled, (void)context;
    const weigher weigh = MC_SIMD_PICK(mc_weigh_agreements);
    const mc_strings *own = mc_strings_of(kernel);
    for (size_t i = 0; i < rows.count; i++)
        values[i] = entry(weigh, own, mc_at(rows, i), own, mc_at(rows, i), degree_of(kernel));
    return MC_OK;
}

static mc_status add_strand(const mc_kernel *kernel, mc_feature_list *list, size_t item,
                            mc_sequence strand, mc_context *context)
{
    const size_t degree = degree_of(kernel);
    const double longest = (double)mc_min(degree, strand.length);
    MC_TRY(mc_feature_list_check(list, longest * ((double)strand.length - (longest - 1) / 2),
                                 context));
    for (size_t start = 0; start < strand.length; start++) {
        char position[32];
        snprintf(position, sizeof position, "%zu:", start + 1);
        const mc_sequence window = {strand.symbols + start, mc_min(degree, strand.length - start)};
        const size_t counted = mc_counted_prefix(mc_strings_of(kernel), window);
        for (size_t q = 1; q <= counted; q++)
            MC_TRY(mc_string_feature_add(
                kernel, list, item, position, (mc_sequence){window.symbols, q},
                sqrt((double)(degree - q + 1) / total_weight(degree)), context));
    }
    return MC_OK;
}

static mc_status features(const mc_kernel *kernel, mc_feature_list *list, mc_context *context)
{
    const mc_strings *strings = mc_strings_of(kernel);
    for (size_t i = 0; i < strings->count; i++)
        for (size_t s = 0; s < strings->strands; s++)
            MC_TRY(add_strand(kernel, list, i, mc_strand_of(strings, i, s), context));
    return MC_OK;
}

const mc_kind mc_weighted_degree = {
    .formula = {"wdegree",
                "q-mers in the same place, q = 1..p, weighted 2(p-q+1)/(p(p+1))",
                {{"length", 3, MC_WHOLE_FROM_1}}},
    .prepare = prepare,
    .fill = fill,
    .diagonal = diagonal,
    .features = features,
    .traits = MC_EQUAL_LENGTHS,
};
