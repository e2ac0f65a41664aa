#include "gram/product_simd.h"

#include "base/lanes.h"
#include "base/memory.h"

/* Rows that are read side by side, which keeps that many streams coming from memory. */
enum { ROWS = 8 };

MC_INLINE void add_rows(size_t rows, const gsl_matrix *tile, size_t row, size_t column,
                        const double *vector, double *product)
{
    const double *entries = tile->data, *across = vector + column;
    const size_t width = tile->size2, stride = tile->tda;
    double *mirrored = product + column;
    mc_lanes weights[ROWS], sums[ROWS];
    for (size_t i = 0; i < rows; i++) {
        weights[i] = mc_broadcast(vector[row + i]);
        sums[i] = mc_broadcast(0);
    }
    size_t j = 0;
    for (; j + MC_LANES <= width; j += MC_LANES) {
        const mc_lanes factors = mc_load(across + j);
        mc_lanes total = mc_load(mirrored + j);
        for (size_t i = 0; i < rows; i++) {
            const mc_lanes lanes = mc_load(entries + i * stride + j);
            sums[i] = mc_multiply_add(lanes, factors, sums[i]);
            total = mc_multiply_add(lanes, weights[i], total);
        }
        mc_store(mirrored + j, total);
    }
    for (size_t i = 0; i < rows; i++)
        product[row + i] += mc_sum_lanes(sums[i]);
    for (; j < width; j++)
        for (size_t i = 0; i < rows; i++) {
            product[row + i] += entries[i * stride + j] * across[j];
            mirrored[j] += entries[i * stride + j] * vector[row + i];
        }
}

void MC_SIMD(mc_add_mirrored_product)(const gsl_matrix *tile, size_t row, size_t column,
                                      const double *vector, double *product)
{
    size_t i = 0;
    for (; i + ROWS <= tile->size1; i += ROWS) {
        const gsl_matrix part = mc_part(tile, i, 0, ROWS, tile->size2);
        add_rows(ROWS, &part, row + i, column, vector, product);
    }
    for (; i < tile->size1; i++) {
        const gsl_matrix part = mc_part(tile, i, 0, 1, tile->size2);
        add_rows(1, &part, row + i, column, vector, product);
    }
}

/* Each row holds two registers. A strip of a panel and of its products stays in the first cache. */
enum { PANEL_ROWS = MC_REGISTERS / 4, STRIP = 128 };

/* The lanes are vectors here. Each entry is loaded once, for itself and for its mirror image. */
MC_INLINE void add_rows_to_lanes(size_t rows, const gsl_matrix *tile, size_t row, size_t column,
                                 const double *panel, double *products)
{
    const double *entries = tile->data;
    const size_t width = tile->size2, stride = tile->tda;
    mc_lanes weights[PANEL_ROWS], sums[PANEL_ROWS];
    for (size_t i = 0; i < rows; i++) {
        weights[i] = mc_load(panel + (row + i) * MC_PANEL);
        sums[i] = mc_load(products + (row + i) * MC_PANEL);
    }
    for (size_t j = 0; j < width; j++) {
        __builtin_prefetch(entries + j % rows * stride + j + STRIP, 0, 2);
        const mc_lanes factors = mc_load(panel + (column + j) * MC_PANEL);
        mc_lanes total = mc_load(products + (column + j) * MC_PANEL);
        for (size_t i = 0; i < rows; i++) {
            const mc_lanes entry = mc_broadcast(entries[i * stride + j]);
            sums[i] = mc_multiply_add(entry, factors, sums[i]);
            total = mc_multiply_add(entry, weights[i], total);
        }
        mc_store(products + (column + j) * MC_PANEL, total);
    }
    for (size_t i = 0; i < rows; i++)
        mc_store(products + (row + i) * MC_PANEL, sums[i]);
}

static void add_strip_to_lanes(const gsl_matrix *strip, size_t row, size_t column,
                               const double *panel, double *products)
{
    size_t i = 0;
    for (; i + PANEL_ROWS <= strip->size1; i += PANEL_ROWS) {
        const gsl_matrix part = mc_part(strip, i, 0, PANEL_ROWS, strip->size2);
        add_rows_to_lanes(PANEL_ROWS, &part, row + i, column, panel, products);
    }
    for (; i < strip->size1; i++) {
        const gsl_matrix part = mc_part(strip, i, 0, 1, strip->size2);
        add_rows_to_lanes(1, &part, row + i, column, panel, products);
    }
}

void MC_SIMD(mc_add_mirrored_panel)(const gsl_matrix *tile, size_t row, size_t column,
                                    const double *panel, double *products)
{
    for (size_t j = 0; j < tile->size2; j += STRIP) {
        const gsl_matrix strip = mc_part(tile, 0, j, tile->size1, mc_min(STRIP, tile->size2 - j));
        for (size_t lane = 0; lane < MC_PANEL; lane += MC_LANES)
            add_strip_to_lanes(&strip, row, column + j, panel + lane, products + lane);
    }
}
