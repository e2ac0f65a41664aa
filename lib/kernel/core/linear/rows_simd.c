/* Products and sums of one item with a weight vector, part by part. */
#include "base/lanes.h"
#include "kernel/core/linear/rows.h"

MC_INLINE mc_sparse_vector sparse_part_of(const mc_sparse_rows *sparse, size_t row)
{
    mc_sparse_vector part = mc_sparse_row(sparse, row);
    while (part.count > 0 && part.indices[part.count - 1] >= sparse->width)
        part.count--;
    return part;
}

MC_INLINE mc_lanes centered_lanes(const double *x, double factor, const double *center)
{
    return factor * mc_load(x) - mc_load(center);
}

MC_INLINE double dense_dot(const mc_linear_rows *rows, mc_linear_item item, const double *vector)
{
    const size_t width = rows->dense.size2;
    const double *x = mc_row(&rows->dense, item.row), *center = rows->center;
    mc_lanes sums[2] = {{0}};
    size_t j = 0;
    while (j + 2 * MC_LANES <= width)
        for (size_t half = 0; half < 2; half++, j += MC_LANES)
            sums[half] = mc_multiply_add(centered_lanes(x + j, item.factor, center + j),
                                         mc_load(vector + j), sums[half]);
    if (j + MC_LANES <= width) {
        sums[0] = mc_multiply_add(centered_lanes(x + j, item.factor, center + j),
                                  mc_load(vector + j), sums[0]);
        j += MC_LANES;
    }
    double rest = 0;
    for (size_t k = 0; k < MC_LANES - 1 && j + k < width; k++)
        rest += (item.factor * x[j + k] - center[j + k]) * vector[j + k];
    return mc_sum_lanes(sums[0] + sums[1]) + rest;
}

MC_INLINE double sparse_dot(mc_sparse_vector x, const double *vector)
{
    double even = 0, odd = 0;
    size_t k = 0;
    for (; k + 2 <= x.count; k += 2) {
        even += x.values[k] * vector[x.indices[k]];
        odd += x.values[k + 1] * vector[x.indices[k + 1]];
    }
    return even + odd + (k < x.count ? x.values[k] * vector[x.indices[k]] : 0);
}

MC_INLINE uint32_t level_of(const mc_linear_rows *rows, size_t row, size_t category)
{
    return rows->codes[category * rows->dense.size1 + row];
}

double MC_SIMD(mc_linear_dot)(const mc_linear_rows *rows, size_t item, const double *vector)
{
    const mc_linear_item x = rows->items[item];
    const double dense = rows->dense.size2 > 0 ? dense_dot(rows, x, vector) : 0;
    vector += rows->dense.size2;
    double rest = sparse_dot(sparse_part_of(&rows->sparse, x.row), vector);
    vector += rows->sparse.width;
    for (size_t c = 0; c < rows->category_count; vector += rows->categories[c++].levels.count)
        if (level_of(rows, x.row, c) != MC_UNSEEN_LEVEL)
            rest += vector[level_of(rows, x.row, c)];
    return dense + x.factor * rest;
}

MC_INLINE void dense_add(const mc_linear_rows *rows, mc_linear_item item, double weight,
                         double *vector)
{
    const size_t width = rows->dense.size2;
    const double *x = mc_row(&rows->dense, item.row), *center = rows->center;
    size_t j = 0;
    for (; j + MC_LANES <= width; j += MC_LANES)
        mc_store(vector + j, mc_multiply_add(centered_lanes(x + j, item.factor, center + j),
                                             mc_broadcast(weight), mc_load(vector + j)));
    for (size_t k = 0; k < MC_LANES - 1 && j + k < width; k++)
        vector[j + k] += weight * (item.factor * x[j + k] - center[j + k]);
}

void MC_SIMD(mc_linear_add)(const mc_linear_rows *rows, size_t item, double weight, double *vector)
{
    const mc_linear_item x = rows->items[item];
    if (rows->dense.size2 > 0)
        dense_add(rows, x, weight, vector);
    vector += rows->dense.size2;
    weight *= x.factor;
    const mc_sparse_vector part = sparse_part_of(&rows->sparse, x.row);
    for (size_t k = 0; k < part.count; k++)
        vector[part.indices[k]] += weight * part.values[k];
    vector += rows->sparse.width;
    for (size_t c = 0; c < rows->category_count; vector += rows->categories[c++].levels.count)
        if (level_of(rows, x.row, c) != MC_UNSEEN_LEVEL)
            vector[level_of(rows, x.row, c)] += weight;
}

double MC_SIMD(mc_linear_square)(const mc_linear_rows *rows, size_t item)
{
    const mc_linear_item x = rows->items[item];
    double sum = (double)rows->category_count * x.factor * x.factor;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < rows->dense.size2; j++) {
        const double value = x.factor * mc_row(&rows->dense, x.row)[j] - rows->center[j];
        sum += value * value;
    }
    const mc_sparse_vector part = sparse_part_of(&rows->sparse, x.row);
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < part.count; k++)
        sum += (x.factor * part.values[k]) * (x.factor * part.values[k]);
    return sum;
}
