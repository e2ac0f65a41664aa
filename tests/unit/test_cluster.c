/* Spectral clustering, kernel k-means and the adjusted Rand index, against their definitions. */
#include "mercer/cluster.h"
#include "model/predict.h"
#include "reference/cluster.h"
#include "unit/support.h"

#include <math.h>

/* A Gaussian kernel on points in the unit square. Every seventh repeats the one before it. */
static gsl_matrix *gaussian_matrix(size_t n, double gamma)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(n, 2, 0, 1);
    for (size_t i = 6; i < n; i += 7)
        memcpy(mc_row(points, i), mc_row(points, i - 1), 2 * sizeof(double));
    gsl_matrix *kernel = mc_matrix_new(n, n, context);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            const double *x = mc_row(points, i), *z = mc_row(points, j);
            mc_row(kernel, i)[j] = exp(-gamma * (pow(x[0] - z[0], 2) + pow(x[1] - z[1], 2)));
        }
    return kernel;
}

/* Gives the items' clusters, and if scores is not NULL their scores, which the caller frees. */
static gsl_matrix *cluster(const gsl_matrix *matrix, mc_cluster_options options,
                           gsl_matrix **scores)
{
    options.size = sizeof options;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_of_matrix(matrix, context);
    gsl_matrix *answers = NULL;
    MC_AUTO_MODEL mc_model *model = mc_cluster_fit(kernel, &options, &answers, context);
    assert_made(model);
    MC_AUTO_MATRIX gsl_matrix *again = mc_model_apply_matrix(model, MC_ANSWERS, matrix, context);
    assert_made(again);
    assert_close(again, answers, 0);
    double next = 0;
    for (size_t i = 0; i < answers->size1; i++)
        next += answers->data[i] == next ? 1 : answers->data[i] < next ? 0 : NAN;
    ck_assert_double_eq(next, (double)options.clusters);
    if (scores != NULL)
        *scores = mc_model_evaluate(model, MC_SCORES, kernel, context);
    return answers;
}

static const struct {
    size_t items, clusters, rank;
    double gamma;
} cases[] = {{41, 2, 0, 2},   {41, 7, 0, 40},  {75, 4, 0, 400},
             {309, 5, 0, 10}, {41, 4, 41, 60}, {41, 3, 41, 200}};

/* An item's scores are its cosines with the centres, times a factor of its own. */
START_TEST(spectral_scores_are_the_cosines_with_the_clusters_means)
{
    const size_t n = cases[_i].items, k = cases[_i].clusters;
    MC_AUTO_MATRIX gsl_matrix *matrix = gaussian_matrix(n, cases[_i].gamma);
    MC_AUTO_MATRIX gsl_matrix *scores = NULL;
    MC_AUTO_MATRIX gsl_matrix *answers =
        cluster(matrix, (mc_cluster_options){.clusters = k, .rank = cases[_i].rank}, &scores);
    MC_AUTO_MATRIX gsl_matrix *cosines = reference_spectral_cosines(matrix, k);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_zeros(n, k, context);
    MC_AUTO double *squares = mc_allocate(k, sizeof *squares, context);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            mc_row(expected, i)[(size_t)answers->data[j]] += mc_row(cosines, i)[j];
        squares[(size_t)answers->data[i]] += mc_row(expected, i)[(size_t)answers->data[i]];
    }
    for (size_t i = 0; i < n; i++) {
        const size_t own = (size_t)answers->data[i];
        const double factor =
            mc_row(scores, i)[own] * sqrt(squares[own]) / mc_row(expected, i)[own];
        ck_assert_double_gt(factor, 0);
        for (size_t c = 0; c < k; c++) {
            mc_row(expected, i)[c] /= sqrt(squares[c]);
            mc_row(scores, i)[c] /= factor;
        }
    }
    assert_close(scores, expected, 1e-5);
}
END_TEST

START_TEST(kmeans_scores_give_the_distances_from_the_clusters_means)
{
    const size_t n = mc_min(cases[_i].items, 75), k = cases[_i].clusters;
    MC_AUTO_MATRIX gsl_matrix *matrix = gaussian_matrix(n, cases[_i].gamma);
    MC_AUTO_MATRIX gsl_matrix *scores = NULL;
    MC_AUTO_MATRIX gsl_matrix *answers =
        cluster(matrix, (mc_cluster_options){0, MC_CLUSTER_KMEANS, k, cases[_i].rank}, &scores);
    for (size_t i = 0; i < n; i++) {
        const double first = reference_mean_distance(matrix, answers->data, i, 0);
        for (size_t c = 1; c < k; c++)
            ck_assert_double_eq_tol(
                2 * (mc_row(scores, i)[0] - mc_row(scores, i)[c]),
                reference_mean_distance(matrix, answers->data, i, (double)c) - first, 1e-8);
    }
}
END_TEST

static double cost_of(const gsl_matrix *matrix, const double *clusters)
{
    double cost = 0;
    for (size_t i = 0; i < matrix->size1; i++)
        cost += reference_mean_distance(matrix, clusters, i, clusters[i]);
    return cost;
}

START_TEST(kmeans_finds_the_best_split_of_a_few_items)
{
    enum { N = 10 };
    MC_AUTO_MATRIX gsl_matrix *matrix = gaussian_matrix(N, 1);
    MC_AUTO_MATRIX gsl_matrix *answers =
        cluster(matrix, (mc_cluster_options){0, MC_CLUSTER_KMEANS, 2}, NULL);
    double least = INFINITY, split[N];
    for (unsigned bits = 1; bits < 1U << (N - 1); bits++) {
        for (size_t i = 0; i < N; i++)
            split[i] = bits >> i & 1;
        least = fmin(least, cost_of(matrix, split));
    }
    ck_assert_double_eq_tol(cost_of(matrix, answers->data), least, 1e-12);
}
END_TEST

/* Evenly spaced items tie between centres, and most counts are near the number of distinct ones. */
START_TEST(any_count_keeps_duplicates_together)
{
    enum { N = 14, DISTINCT = 9 };
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_matrix_new(N, N, context);
    for (size_t i = 0; i < N; i++)
        for (size_t j = 0; j < N; j++)
            mc_row(matrix, i)[j] =
                exp(-pow((double)(i % DISTINCT) - (double)(j % DISTINCT), 2) / 4);
    for (size_t k = 1; k <= DISTINCT; k++) {
        MC_AUTO_MATRIX gsl_matrix *answers = cluster(
            matrix, (mc_cluster_options){0, (mc_cluster_type)(_i % 2), k, _i < 2 ? 0 : N}, NULL);
        for (size_t i = DISTINCT; i < N; i++)
            ck_assert_double_eq(answers->data[i], answers->data[i - DISTINCT]);
    }
}
END_TEST

START_TEST(the_rand_index_is_that_of_the_pairs)
{
    static const unsigned long kinds[][2] = {{1, 1}, {1, 4}, {3, 3}, {2, 9}, {1000000, 1000000}};
    enum { N = 57 };
    double clusters[N], classes[N];
    for (size_t i = 0; i < N; i++) {
        clusters[i] = (double)gsl_rng_uniform_int(generator, kinds[_i][0]);
        classes[i] = i % 2 ? clusters[i] : (double)gsl_rng_uniform_int(generator, kinds[_i][1]);
    }
    MC_AUTO_LABELS mc_labels *labels = mc_labels_of_numbers(classes, N, context);
    gsl_matrix answers = mc_view(clusters, N, 1);
    double index;
    assert_ok(mc_adjusted_rand_index(&answers, labels, &index, context));
    ck_assert_double_eq_tol(index, reference_rand_index(clusters, classes, N), 1e-14);
    answers.size1--;
    ck_assert_int_eq(mc_adjusted_rand_index(&answers, labels, &index, context), MC_BAD_DATA);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, spectral_scores_are_the_cosines_with_the_clusters_means, 0,
                        MC_COUNT(cases));
    tcase_add_loop_test(tests, kmeans_scores_give_the_distances_from_the_clusters_means, 0,
                        MC_COUNT(cases));
    tcase_add_test(tests, kmeans_finds_the_best_split_of_a_few_items);
    tcase_add_loop_test(tests, any_count_keeps_duplicates_together, 0, 4);
    tcase_add_loop_test(tests, the_rand_index_is_that_of_the_pairs, 0, 5);
}
