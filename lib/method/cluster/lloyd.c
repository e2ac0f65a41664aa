/* Each start is greedy k-means++ (Arthur and Vassilvitskii, 2007). The sums of the clusters' rows
 * are updated only by the items that move, so the later rounds read few rows of a kernel. */
#include "method/cluster/lloyd.h"

#include "base/array.h"
#include "base/parallel.h"
#include "base/random.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <stdlib.h>

enum { STARTS = 10, MOST_ROUNDS = 300, BAND = 32, STRIP = 256 };

/* The error of a squared distance, as a share of the squared lengths that it is computed from. */
static const double rounding = 1e-14;

/* A later start must lower the cost by this share, so that rounding does not choose among them. */
static const double least_gain = 1e-9;

/* A squared distance below minus this share of a typical one shows an indefinite kernel. */
static const double clearly_negative = 0.01;

/* The work of one start. */
typedef struct {
    mc_kmeans_problem problem;
    size_t items;
    const double *squares; /* each item's squared length */
    mc_partition partition;
    size_t *nearest;      /* each item's next cluster */
    size_t *moved;        /* a list of items */
    double *distances;    /* squared, from each item's nearest centre */
    double typical;       /* the mean size of those, with the first centre alone */
    gsl_matrix *band;     /* scratch for some items' inner products with all */
    gsl_matrix *products; /* of the sums with all points; a kernel's sums are those already */
} run;

void mc_partition_clear(mc_partition *partition)
{
    free(partition->member_of);
    free(partition->counts);
    gsl_matrix_free(partition->sums);
    free(partition->factors);
    free(partition->offsets);
    *partition = (mc_partition){0};
}

static void run_clear(run *self)
{
    mc_partition_clear(&self->partition);
    free(self->nearest);
    free(self->moved);
    free(self->distances);
    gsl_matrix_free(self->band);
    gsl_matrix_free(self->products);
}

/* How many candidates compete to be each centre. */
static size_t count_trials(size_t clusters)
{
    return 2 + (size_t)log((double)clusters);
}

static mc_status run_allocate(run *self, mc_context *context)
{
    const size_t n = self->items, k = self->problem.clusters;
    const gsl_matrix *points = self->problem.points;
    mc_partition *partition = &self->partition;
    partition->member_of = mc_allocate(n, sizeof(size_t), context);
    partition->counts = mc_allocate(k, sizeof(size_t), context);
    partition->sums = mc_matrix_zeros(k, points != NULL ? points->size2 : n, context);
    partition->factors = mc_allocate(k, sizeof(double), context);
    partition->offsets = mc_allocate(k, sizeof(double), context);
    self->nearest = mc_allocate(n, sizeof(size_t), context);
    self->moved = mc_allocate(n, sizeof(size_t), context);
    self->distances = mc_allocate(n, sizeof(double), context);
    self->band = mc_matrix_new(points != NULL ? count_trials(k) : BAND, n, context);
    self->products = mc_matrix_new(points != NULL ? k : 0, n, context);
    if (partition->member_of == NULL || partition->counts == NULL || partition->sums == NULL ||
        partition->factors == NULL || partition->offsets == NULL || self->nearest == NULL ||
        self->moved == NULL || self->distances == NULL || self->band == NULL ||
        self->products == NULL)
        return MC_NO_MEMORY;
    for (size_t i = 0; i < n; i++) {
        partition->member_of[i] = k; /* none yet */
        self->distances[i] = INFINITY;
    }
    return MC_OK;
}

mc_status mc_refuse_coincident(size_t clusters, mc_context *context)
{
    return mc_fail(context, MC_BAD_DATA,
                   "the method cannot tell %zu groups of items apart; ask for fewer clusters, or "
                   "try another kernel, the other -t, or a higher --rank if you gave one",
                   clusters);
}

static mc_status check_distances(const run *self, mc_context *context)
{
    for (size_t i = 0; self->problem.points == NULL && i < self->items; i++)
        if (self->distances[i] < -clearly_negative * self->typical)
            return mc_fail(context, MC_BAD_DATA,
                           "item %zu is at the squared distance %g from a centre, so the kernel is "
                           "not positive semi-definite; mend it with kcheck --repair; or use "
                           "-t spectral, if no entry is negative",
                           i + 1, self->distances[i]);
    return MC_OK;
}

/* Fills the band with the inner products of some items with all. */
static mc_status fill_band(const run *self, mc_index items, mc_context *context)
{
    const gsl_matrix *points = self->problem.points;
    gsl_matrix band = mc_part(self->band, 0, 0, items.count, self->items);
    if (points == NULL)
        return mc_kernel_fill(self->problem.kernel, items, mc_range(0, self->items), &band,
                              context);
    MC_AUTO_MATRIX gsl_matrix *chosen = mc_gather_rows(points, items, context);
    if (chosen == NULL)
        return MC_NO_MEMORY;
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, chosen, points, 0, &band);
    return mc_check_cancelled(context);
}

/* Turns an item's inner products into squared distances, and gives the cost with it as a centre. */
static double try_center(const run *self, size_t item, double *row)
{
    double cost = 0;
    for (size_t i = 0; i < self->items; i++) {
        const double a = self->squares[i], b = self->squares[item], distance = a + b - 2 * row[i];
        row[i] = fabs(distance) > rounding * (fabs(a) + fabs(b)) ? distance : 0;
        cost += row[i] < self->distances[i] ? row[i] : self->distances[i];
    }
    return cost;
}

/* Makes the best of some candidates the centre of a cluster. */
static mc_status add_center(run *self, size_t cluster, mc_index candidates, mc_context *context)
{
    MC_TRY(fill_band(self, candidates, context));
    const double *best = self->band->data;
    double least = 0;
    for (size_t t = 0; t < candidates.count; t++) {
        const double cost = try_center(self, mc_at(candidates, t), mc_row(self->band, t));
        if (t == 0 || cost < least * (1 - least_gain)) {
            least = cost;
            best = mc_row(self->band, t);
        }
    }
    for (size_t i = 0; i < self->items; i++)
        if (best[i] < self->distances[i] * (1 - least_gain)) {
            self->distances[i] = best[i];
            self->nearest[i] = cluster;
        }
    return MC_OK;
}

/* Draws an item, with a chance in proportion to its squared distance, of which total is the sum. */
static size_t draw_far_item(const run *self, double total, gsl_rng *generator)
{
    double left = total * gsl_rng_uniform_pos(generator);
    size_t item = 0;
    while (item + 1 < self->items && (left -= self->distances[item]) > 0)
        item++;
    return item;
}

static mc_status choose_centers(run *self, gsl_rng *generator, mc_context *context)
{
    const size_t k = self->problem.clusters, trials = mc_min(count_trials(k), self->items);
    MC_TRY(add_center(self, 0, mc_range(gsl_rng_uniform_int(generator, self->items), 1), context));
    for (size_t i = 0; i < self->items; i++)
        self->typical += fabs(self->distances[i]) / (double)self->items;
    if (!isfinite(self->typical * (double)self->items))
        return mc_fail(context, MC_BAD_DATA, "a distance overflows a double; scale the kernel");
    for (size_t c = 1; c < k; c++) {
        MC_TRY(check_distances(self, context));
        const double total = mc_array_sum(self->distances, self->items);
        if (total <= 0)
            return mc_refuse_coincident(k, context);
        for (size_t t = 0; t < trials; t++)
            self->moved[t] = draw_far_item(self, total, generator);
        MC_TRY(add_center(self, c, mc_list(self->moved, trials), context));
    }
    return MC_OK;
}

/* Lists the items whose nearest cluster is not their own. */
static mc_index find_moves(const run *self)
{
    size_t count = 0;
    for (size_t i = 0; i < self->items; i++)
        if (self->nearest[i] != self->partition.member_of[i])
            self->moved[count++] = i;
    return mc_list(self->moved, count);
}

static void move_item(run *self, size_t item, const double *row)
{
    mc_partition *partition = &self->partition;
    const size_t from = partition->member_of[item], to = self->nearest[item];
    const int width = (int)partition->sums->size2;
    if (from < self->problem.clusters)
        cblas_daxpy(width, -1, row, 1, mc_row(partition->sums, from), 1);
    cblas_daxpy(width, 1, row, 1, mc_row(partition->sums, to), 1);
    partition->member_of[item] = to;
}

static mc_status move_items(run *self, mc_index items, mc_context *context)
{
    const gsl_matrix *points = self->problem.points;
    for (size_t first = 0; first < items.count; first += BAND) {
        const mc_index some = mc_slice(items, first, BAND);
        if (points == NULL)
            MC_TRY(fill_band(self, some, context));
        for (size_t i = 0; i < some.count; i++)
            move_item(self, some.list[i],
                      points != NULL ? mc_row(points, some.list[i]) : mc_row(self->band, i));
    }
    return mc_check_cancelled(context);
}

/* Counts the clusters' next members. One that has none gets the farthest item that is not alone. */
static void fill_empty_clusters(const run *self)
{
    size_t *counts = self->partition.counts;
    for (size_t c = 0; c < self->problem.clusters; c++)
        counts[c] = 0;
    for (size_t i = 0; i < self->items; i++)
        counts[self->nearest[i]]++;
    for (size_t c = 0; c < self->problem.clusters; c++) {
        if (counts[c] > 0)
            continue;
        size_t far = 0;
        for (size_t i = 1; i < self->items; i++)
            if (counts[self->nearest[far]] < 2 ||
                (counts[self->nearest[i]] > 1 && self->distances[i] > self->distances[far]))
                far = i;
        counts[self->nearest[far]]--;
        counts[self->nearest[far] = c]++;
    }
}

/* Sets the factors and offsets, and gives the inner products of the sums with all the items. */
static const gsl_matrix *place_centers(const run *self)
{
    const mc_partition *partition = &self->partition;
    const gsl_matrix *points = self->problem.points;
    const gsl_matrix *products = points != NULL ? self->products : partition->sums;
    if (points != NULL)
        gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, partition->sums, points, 0, self->products);
    double *squares = partition->offsets; /* of the sums, at first */
    for (size_t c = 0; c < self->problem.clusters; c++)
        squares[c] = 0;
    for (size_t i = 0; i < self->items; i++)
        squares[partition->member_of[i]] += mc_row(products, partition->member_of[i])[i];
    for (size_t c = 0; c < self->problem.clusters; c++) {
        const bool scales = self->problem.spherical && squares[c] > 0;
        const double factor = 1 / (scales ? sqrt(squares[c]) : (double)partition->counts[c]);
        partition->factors[c] = factor;
        partition->offsets[c] = -factor * factor * squares[c] / 2;
    }
    return products;
}

static double score_of(const run *self, const gsl_matrix *products, size_t cluster, size_t item)
{
    return self->partition.factors[cluster] * mc_row(products, cluster)[item] +
           self->partition.offsets[cluster];
}

/* Sets the second largest score of each of at most STRIP items, in a loop that vectorises. */
static void find_second_scores(const run *self, const gsl_matrix *products, mc_index items,
                               double *restrict second)
{
    double first[STRIP];
    for (size_t i = 0; i < items.count; i++)
        first[i] = second[i] = -INFINITY;
    for (size_t c = 0; c < self->problem.clusters; c++)
        for (size_t i = 0; i < items.count; i++) {
            const double score = score_of(self, products, c, items.first + i);
            const double lower = score < first[i] ? score : first[i];
            first[i] = first[i] > score ? first[i] : score;
            second[i] = second[i] > lower ? second[i] : lower;
        }
}

static size_t best_other(const run *self, const gsl_matrix *products, size_t item)
{
    const size_t own = self->partition.member_of[item];
    size_t best = own == 0;
    for (size_t c = best + 1; c < self->problem.clusters; c++)
        if (c != own && score_of(self, products, c, item) > score_of(self, products, best, item))
            best = c;
    return best;
}

/* An item leaves its cluster on a tie, since that lowers the cost once the centres follow. So in
 * the end no item's cluster depends on rounding, and a model gives each the same. */
static void find_nearest(run *self, const gsl_matrix *products)
{
    double second[STRIP];
    for (size_t i = 0; i < self->items; i++) {
        if (i % STRIP == 0)
            find_second_scores(self, products, mc_slice(mc_range(0, self->items), i, STRIP),
                               second);
        const size_t own = self->partition.member_of[i];
        const double error =
            rounding * (fabs(self->squares[i]) / 2 + fabs(self->partition.offsets[own])) / 4;
        const bool stays = second[i % STRIP] <= score_of(self, products, own, i) - error;
        self->nearest[i] = stays ? own : best_other(self, products, i);
        self->distances[i] = self->squares[i] - 2 * score_of(self, products, self->nearest[i], i);
    }
}

static mc_status iterate(run *self, mc_context *context)
{
    for (size_t round = 0; round < MOST_ROUNDS && !self->partition.settled; round++) {
        fill_empty_clusters(self);
        MC_TRY(move_items(self, find_moves(self), context));
        find_nearest(self, place_centers(self));
        MC_TRY(check_distances(self, context));
        self->partition.settled = find_moves(self).count == 0;
    }
    self->partition.cost = mc_array_sum(self->distances, self->items);
    return MC_OK;
}

typedef struct {
    run blank;
    unsigned long seeds[STARTS];
    mc_partition found[STARTS]; /* each is held only until it is compared with the best */
    mc_partition *best;
} search;

static mc_status run_start(void *data, size_t start, size_t worker, mc_context *context)
{
    (void)worker;
    search *job = data;
    MC_CLEANUP(run_clear) run self = job->blank;
    MC_AUTO_RANDOM gsl_rng *generator = mc_random_new(context);
    if (generator == NULL)
        return MC_NO_MEMORY;
    gsl_rng_set(generator, job->seeds[start]);
    MC_TRY(run_allocate(&self, context));
    MC_TRY(choose_centers(&self, generator, context));
    MC_TRY(iterate(&self, context));
    job->found[start] = self.partition;
    self.partition = (mc_partition){0};
    return MC_OK;
}

static mc_status keep_best(void *data, size_t start, size_t worker, mc_context *context)
{
    (void)worker, (void)context;
    search *job = data;
    const mc_partition best = *job->best;
    if (start == 0 || job->found[start].cost < best.cost - least_gain * fabs(best.cost)) {
        *job->best = job->found[start];
        job->found[start] = best;
    }
    mc_partition_clear(&job->found[start]);
    return MC_OK;
}

static gsl_matrix *find_squares(const mc_kmeans_problem *problem, mc_context *context)
{
    const gsl_matrix *points = problem->points;
    if (points == NULL)
        return mc_kernel_self_values(problem->kernel, context);
    gsl_matrix *squares = mc_matrix_new(points->size1, 1, context);
    for (size_t i = 0; squares != NULL && i < points->size1; i++)
        squares->data[i] =
            cblas_ddot((int)points->size2, mc_row(points, i), 1, mc_row(points, i), 1);
    return squares;
}

mc_status mc_kmeans(const mc_kmeans_problem *problem, mc_partition *best, mc_context *context)
{
    MC_AUTO_MATRIX gsl_matrix *squares = find_squares(problem, context);
    MC_AUTO_RANDOM gsl_rng *generator = squares != NULL ? mc_random_new(context) : NULL;
    if (generator == NULL)
        return context->status;
    const size_t items = squares->size1, held = mc_min(context->threads, STARTS) + 1;
    if (items < problem->clusters)
        return mc_refuse_coincident(problem->clusters, context);
    MC_TRY(mc_require_memory((double)(held * problem->clusters) * (double)items * sizeof(double),
                             "k-means", "ask for fewer clusters, or raise --memory", context));
    search job = {{*problem, items, squares->data}, .best = best};
    for (size_t s = 0; s < STARTS; s++)
        job.seeds[s] = gsl_rng_get(generator);
    const mc_status status =
        mc_parallel(&(mc_loop){"running k-means", STARTS, run_start, keep_best, &job}, context);
    for (size_t s = 0; s < STARTS; s++)
        mc_partition_clear(&job.found[s]);
    if (status == MC_OK && !best->settled)
        mc_note(context, "k-means was stopped after %d rounds, with items still moving",
                MOST_ROUNDS);
    return status;
}

gsl_matrix *mc_partition_centers(const mc_partition *partition, mc_context *context)
{
    gsl_matrix *centers = mc_matrix_copy(partition->sums, context);
    for (size_t c = 0; centers != NULL && c < centers->size1; c++)
        mc_array_affine(mc_row(centers, c), centers->size2, partition->factors[c], 0);
    return centers;
}
