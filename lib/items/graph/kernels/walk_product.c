#include "items/graph/kernels/walk_product.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ITERATIONS = 2000 };

/* The table, the pairs and the four vectors each take a double for each pair of nodes. */
enum { TABLES = 6 };

typedef struct {
    uint32_t row, column;
} node_pair;

/* A vector on the product has a value for each of its count pairs. */
typedef struct {
    mc_graph a, b;
    size_t count;
    node_pair *pairs;
    double *table; /* X, which is 0 where labels differ */
    /* One row of A X. With edge labels, a row of zeros and then one for each label of a node. */
    double *row;
    uint32_t *row_of_label;
    double *vectors[4];
} product;

void mc_walk_scratch_clear(mc_walk_scratch *scratch)
{
    free(scratch->values);
    free(scratch->row_of_label);
}

size_t mc_walk_scratch_bytes(const mc_kernel *kernel, size_t first, size_t second)
{
    const size_t tables = TABLES + (mc_graphs_of(kernel)->edge_labels != NULL);
    return (tables * first * second + mc_max(first, second)) * sizeof(double);
}

mc_status mc_walk_scratch_begin(mc_walk_scratch *scratch, const mc_kernel *kernel, size_t first,
                                size_t second, mc_context *context)
{
    scratch->values = mc_allocate_raw(mc_walk_scratch_bytes(kernel, first, second), 1, context);
    if (scratch->values == NULL)
        return MC_NO_MEMORY;
    if (mc_graphs_of(kernel)->edge_labels == NULL)
        return MC_OK;
    scratch->row_of_label = mc_allocate(mc_graph_label_count(kernel), sizeof(uint32_t), context);
    return scratch->row_of_label != NULL ? MC_OK : MC_NO_MEMORY;
}

static int compare_graphs(mc_graph a, mc_graph b)
{
    if (a.size != b.size)
        return a.size < b.size ? -1 : 1;
    for (size_t i = 0; i < a.size; i++) {
        if (a.labels[i] != b.labels[i])
            return a.labels[i] < b.labels[i] ? -1 : 1;
        if (mc_degree(a, i) != mc_degree(b, i))
            return mc_degree(a, i) < mc_degree(b, i) ? -1 : 1;
        const int order = memcmp(a.neighbors + a.edge_starts[i], b.neighbors + b.edge_starts[i],
                                 mc_degree(a, i) * sizeof *a.neighbors);
        if (order != 0)
            return order;
    }
    for (size_t i = 0; a.edge_labels != NULL && i < mc_total_degree(a); i++) {
        const uint32_t of_a = a.edge_labels[a.edge_starts[0] + i];
        const uint32_t of_b = b.edge_labels[b.edge_starts[0] + i];
        if (of_a != of_b)
            return of_a < of_b ? -1 : 1;
    }
    return 0;
}

/* The two graphs are put in a canonical order, so that k(x,z) and k(z,x) round alike. */
static product product_of(mc_graph first, mc_graph second, mc_walk_scratch scratch)
{
    const bool swap = compare_graphs(first, second) > 0;
    product made = {swap ? second : first, swap ? first : second};
    const size_t cells = first.size * second.size;
    made.table = scratch.values;
    made.pairs = (node_pair *)(scratch.values + cells);
    for (size_t i = 0; i < MC_COUNT(made.vectors); i++)
        made.vectors[i] = scratch.values + (2 + i) * cells;
    made.row = scratch.values + TABLES * cells;
    made.row_of_label = scratch.row_of_label;
    memset(made.table, 0, cells * sizeof *made.table);
    for (uint32_t i = 0; i < made.a.size; i++)
        for (uint32_t j = 0; j < made.b.size; j++)
            if (made.a.labels[i] == made.b.labels[j])
                made.pairs[made.count++] = (node_pair){i, j};
    return made;
}

static void add_neighbor_rows(const product *walks, size_t node)
{
    const mc_graph a = walks->a;
    const size_t width = walks->b.size;
    double *restrict row = walks->row;
    memset(row, 0, width * sizeof *row);
    for (size_t edge = a.edge_starts[node]; edge < a.edge_starts[node + 1]; edge++) {
        const double *restrict other = walks->table + a.neighbors[edge] * width;
        for (size_t j = 0; j < width; j++)
            row[j] += other[j];
    }
}

/* As add_neighbor_rows, but each label of the node's edges has a row of its own. */
static void add_rows_by_label(const product *walks, size_t node)
{
    const mc_graph a = walks->a;
    const size_t width = walks->b.size;
    uint32_t used = 0;
    for (size_t edge = a.edge_starts[node]; edge < a.edge_starts[node + 1]; edge++) {
        const double *restrict other = walks->table + a.neighbors[edge] * width;
        uint32_t *number = &walks->row_of_label[a.edge_labels[edge]];
        if (*number == 0) {
            *number = ++used;
            memcpy(walks->row + used * width, other, width * sizeof *other);
            continue;
        }
        double *restrict row = walks->row + *number * width;
        for (size_t j = 0; j < width; j++)
            row[j] += other[j];
    }
}

/* The rest of a step with edge labels. An edge of b reads the row of its own label, which is the
 * row of zeros if the node of a has no such edge. */
static void step_by_label(const product *walks, double factor, double *to)
{
    const mc_graph a = walks->a, b = walks->b;
    memset(walks->row, 0, b.size * sizeof *walks->row);
    for (size_t k = 0; k < walks->count;) {
        const size_t node = walks->pairs[k].row;
        add_rows_by_label(walks, node);
        for (; k < walks->count && walks->pairs[k].row == node; k++) {
            const size_t *edges = b.edge_starts + walks->pairs[k].column;
            double sum = 0;
            for (size_t edge = edges[0]; edge < edges[1]; edge++)
                sum += walks->row[walks->row_of_label[b.edge_labels[edge]] * b.size +
                                  b.neighbors[edge]];
            to[k] = factor * sum;
        }
        for (size_t edge = a.edge_starts[node]; edge < a.edge_starts[node + 1]; edge++)
            walks->row_of_label[a.edge_labels[edge]] = 0;
    }
}

/* Sets to = factor x (one step from from); they may be the same. */
static void step(const product *walks, const double *from, double factor, double *to)
{
    const mc_graph b = walks->b;
    for (size_t k = 0; k < walks->count; k++)
        walks->table[walks->pairs[k].row * b.size + walks->pairs[k].column] = from[k];
    if (b.edge_labels != NULL) {
        step_by_label(walks, factor, to);
        return;
    }
    for (size_t k = 0; k < walks->count; k++) {
        const node_pair pair = walks->pairs[k];
        if (k == 0 || pair.row != walks->pairs[k - 1].row)
            add_neighbor_rows(walks, pair.row);
        double sum = 0;
        for (size_t edge = b.edge_starts[pair.column]; edge < b.edge_starts[pair.column + 1];
             edge++)
            sum += walks->row[b.neighbors[edge]];
        to[k] = factor * sum;
    }
}

/* A term of q steps lies between r^q and count r^q, where r is lambda times the product's largest
 * eigenvalue. So once one is this small, r is below 1 and no later term can change the sum. */
static bool is_negligible(double term, size_t count, double sum)
{
    return (double)count * term <= 0x1p-55 * sum;
}

double mc_sum_short_walks(mc_graph a, mc_graph b, double lambda, size_t steps,
                          mc_walk_scratch scratch)
{
    const product walks = product_of(a, b, scratch);
    double *weights = walks.vectors[0];
    for (size_t k = 0; k < walks.count; k++)
        weights[k] = 1;
    double sum = (double)walks.count;
    for (double term = sum; steps > 0 && isfinite(sum) && !is_negligible(term, walks.count, sum);
         steps--) {
        step(&walks, weights, lambda, weights);
        term = mc_array_sum(weights, walks.count);
        sum += term;
    }
    return sum;
}

static double dot(const double *x, const double *y, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < count; k++)
        sum += x[k] * y[k];
    return sum;
}

/* The sum is 1'x where (I - lambda W) x = 1, found by conjugate gradients; its error is of the
 * order of the residual squared. The series converges if and only if that matrix is positive
 * definite, and then x is at least 1 throughout. */
double mc_sum_all_walks(mc_graph a, mc_graph b, double lambda, mc_walk_scratch scratch)
{
    const product walks = product_of(a, b, scratch);
    const size_t count = walks.count;
    double *x = walks.vectors[0], *residual = walks.vectors[1];
    double *direction = walks.vectors[2], *image = walks.vectors[3];
    for (size_t k = 0; k < count; k++) {
        x[k] = 0;
        residual[k] = direction[k] = 1;
    }
    double sum = 0;
    double square = (double)count;
    for (size_t iteration = 0; square > 1e-17 * (double)count; iteration++) {
        step(&walks, direction, -lambda, image);
        for (size_t k = 0; k < count; k++)
            image[k] += direction[k];
        const double curvature = dot(direction, image, count);
        if (iteration == MOST_ITERATIONS || !(curvature > 1e-12 * square))
            return NAN;
        const double length = square / curvature;
        for (size_t k = 0; k < count; k++) {
            x[k] += length * direction[k];
            residual[k] -= length * image[k];
        }
        sum += length * square;
        const double before = square;
        square = dot(residual, residual, count);
        for (size_t k = 0; k < count; k++)
            direction[k] = residual[k] + square / before * direction[k];
    }
    for (size_t k = 0; k < count; k++)
        if (!(x[k] > 0.5))
            return NAN;
    return sum;
}
