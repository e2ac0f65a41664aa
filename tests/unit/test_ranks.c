/* Passes that ranks share, against products with the whole matrix. Threads stand in for the ranks,
 * each with a kernel and a context of its own. */
#include "gram/bands.h"
#include "gram/shared/sharing.h"
#include "gram/weighted.h"
#include "kernel/core/parameters.h"
#include "mercer/vector.h"
#include "unit/support.h"

#include <gsl/gsl_blas.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

enum { MOST_RANKS = 5 };

typedef struct {
    mc_ranks ranks;
    mc_sharing sharing;
    mc_kernel *kernel;
    mc_context context;
    pthread_t thread;
    void *shown; /* to the others, during a call of the transport */
} member;

static member team[MOST_RANKS];
static pthread_barrier_t barrier;
static _Thread_local member *self;

static void broadcast(void *bytes, size_t size, size_t root)
{
    self->shown = bytes;
    pthread_barrier_wait(&barrier);
    if (self != &team[root])
        memcpy(bytes, team[root].shown, size);
    pthread_barrier_wait(&barrier);
}

static void reduce(double *values, size_t count, mc_reduction reduction)
{
    self->shown = values;
    pthread_barrier_wait(&barrier);
    for (size_t rank = 1; self == team && rank < self->ranks.transport.count; rank++)
        for (size_t i = 0; i < count; i++) {
            const double other = ((double *)team[rank].shown)[i];
            values[i] = reduction == MC_REDUCE_SUM ? values[i] + other : fmax(values[i], other);
        }
    pthread_barrier_wait(&barrier);
}

static void *serve(void *own)
{
    self = own;
    mc_serve(&self->sharing, &self->context);
    return NULL;
}

/* Gives the first rank's kernel, which is borrowed. The last rank has so much memory. */
static mc_kernel *start(size_t ranks, size_t items, size_t memory)
{
    MC_AUTO_MATRIX gsl_matrix *rows = random_matrix(items, 3, -1, 1);
    const mc_vector_options options = {{"poly", {{"degree", 2}, {"offset", 1}}}};
    pthread_barrier_init(&barrier, NULL, (unsigned)ranks);
    self = team;
    for (size_t rank = 0; rank < ranks; rank++) {
        member *each = &team[rank];
        *each = (member){{{rank, ranks, broadcast, reduce}, "here"}};
        mc_context_init(&each->context);
        mc_context_set_threads(&each->context, 1);
        each->context.memory = rank + 1 == ranks ? memory : each->context.memory;
        each->kernel = mc_vector_kernel(rows, &options, context);
        assert_made(each->kernel);
        mc_share_kernel(&each->sharing, &each->ranks, each->kernel);
        if (rank > 0)
            ck_assert_int_eq(pthread_create(&each->thread, NULL, serve, each), 0);
    }
    return team->kernel;
}

static void finish(void)
{
    mc_dismiss(&team->sharing);
    for (size_t rank = 0; rank < team->ranks.transport.count; rank++) {
        if (rank > 0)
            pthread_join(team[rank].thread, NULL);
        mc_kernel_release(team[rank].kernel);
    }
    pthread_barrier_destroy(&barrier);
}

static void assert_operator(mc_kernel *kernel, bool centered, double spare_bytes, size_t ranks)
{
    MC_AUTO_KERNEL mc_kernel *defined =
        centered ? mc_kernel_center(kernel, context) : mc_kernel_retain(kernel);
    MC_AUTO_MATRIX gsl_matrix *matrix = entries_of(defined);
    MC_AUTO_MATRIX gsl_matrix *entries = entries_of(kernel);
    MC_AUTO_GRAM mc_gram *gram = mc_gram_new(kernel, centered, spare_bytes, context);
    assert_made(gram);
    ck_assert_uint_eq(gram->ranks, ranks);
    const size_t size = gram->size;
    ck_assert_double_eq(gram->largest, fmax(gsl_matrix_max(entries), -gsl_matrix_min(entries)));
    double trace = 0;
    for (size_t i = 0; i < size; i++)
        trace += mc_row(matrix, i)[i];
    ck_assert_double_eq_tol(gram->trace, trace, 1e-10);

    MC_AUTO_MATRIX gsl_matrix *wider = random_matrix(11, size + 3, -1, 1);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_zeros(11, size, context);
    gsl_matrix vectors = mc_part(wider, 0, 1, 11, size);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &vectors, matrix, 0, expected);
    assert_ok(mc_gram_multiply(gram, &vectors, &vectors, context));
    assert_close(&vectors, expected, 1e-12);

    MC_AUTO_MATRIX gsl_matrix *triangle = mc_matrix_new(size, size, context);
    assert_ok(mc_gram_triangle(gram, triangle, context));
    for (size_t i = 0; i < size; i++)
        memcpy(mc_row(triangle, i) + i + 1, mc_row(matrix, i) + i + 1,
               (size - i - 1) * sizeof(double));
    assert_close(triangle, matrix, 1e-12);
}

/* Fewer items than ranks, fewer bands than ranks, and bands that do not go round evenly. */
static const struct {
    size_t ranks, items;
} shapes[] = {{2, 1}, {5, 3}, {5, 70}, {2, 161}, {3, 230}, {5, 390}};

START_TEST(shared_products_are_those_of_the_matrix)
{
    const size_t ranks = shapes[_i].ranks;
    mc_kernel *kernel = start(ranks, shapes[_i].items, 400000); /* a part of its bands */
    assert_operator(kernel, false, 0, ranks);
    assert_operator(kernel, true, 0, ranks);
    assert_operator(kernel, true, INFINITY, ranks);
    ck_assert_uint_eq(team->sharing.passes, 6);
    finish();
}
END_TEST

START_TEST(the_ranks_divide_the_entries_nearly_equally)
{
    const mc_gram whole = {.size = 58000, .ranks = 1};
    const size_t all = mc_gram_entries_before(&whole, mc_gram_own_bands(&whole));
    size_t sum = 0;
    for (size_t rank = 0; rank < 7; rank++) {
        const mc_gram part = {.size = whole.size, .rank = rank, .ranks = 7};
        const size_t own = mc_gram_entries_before(&part, mc_gram_own_bands(&part));
        ck_assert_double_eq_tol(7.0 * (double)own / (double)all, 1, 0.005);
        sum += own;
    }
    ck_assert_uint_eq(sum, all);
}
END_TEST

/* Each bit of the number is one step of a recipe. */
START_TEST(other_ranks_follow_each_recipe)
{
    enum { ITEMS = 150, SHOWN = 100 };
    mc_kernel *read = start(3, ITEMS, 1 << 30);
    MC_AUTO_KERNEL mc_kernel *changed =
        _i & 1 ? mc_kernel_with_parameters(read, &(mc_setting){"degree", 3}, 1, context)
               : mc_kernel_retain(read);
    MC_AUTO_KERNEL mc_kernel *centered =
        _i & 2 ? mc_kernel_center(changed, context) : mc_kernel_retain(changed);
    size_t items[SHOWN];
    for (size_t i = 0; i < SHOWN; i++)
        items[i] = i * 7 % ITEMS;
    MC_AUTO_KERNEL mc_kernel *view =
        _i & 4 ? mc_kernel_select(centered, mc_list(items, SHOWN), context)
               : mc_kernel_retain(centered);
    assert_ok(mc_kernel_prepare(view, context));
    MC_AUTO_MATRIX gsl_matrix *numbers = random_matrix(2, ITEMS, 0.1, 1);
    const mc_weighting weighting = {
        view, mc_row(numbers, 0), {_i & 1 ? mc_row(numbers, 1) : NULL, 0.3}, 0.2};
    MC_AUTO_KERNEL mc_kernel *weighted =
        _i & 8 ? mc_kernel_weighted(&weighting, context) : mc_kernel_retain(view);
    assert_operator(weighted, false, 0, 3);
    finish();
}
END_TEST

START_TEST(a_kernel_without_a_recipe_stays_with_the_first_rank)
{
    mc_kernel *read = start(2, 70, 1 << 30);
    MC_AUTO_KERNEL mc_kernel *normalized = mc_kernel_normalize(read, context);
    MC_AUTO_KERNEL mc_kernel *anchored = mc_kernel_center_on(read, mc_range(3, 10), context);
    assert_operator(normalized, true, 0, 1);
    assert_operator(anchored, false, 0, 1);
    MC_AUTO_GRAM mc_gram *earlier = mc_gram_new(read, false, 0, context);
    assert_operator(read, false, 0, 1);
    ck_assert_uint_eq(team->sharing.passes, 1);
    finish();
}
END_TEST

START_TEST(held_out_rows_times_weights_are_shared)
{
    mc_kernel *read = start(shapes[_i].ranks, 90, 1 << 30);
    MC_AUTO_KERNEL mc_kernel *training = mc_kernel_select(read, mc_range(20, 70), context);
    MC_AUTO_KERNEL mc_kernel *held_out =
        mc_kernel_select_new(training, mc_range(5, 1 + 3 * (size_t)_i), context);
    MC_AUTO_MATRIX gsl_matrix *matrix = entries_of(held_out);
    MC_AUTO_MATRIX gsl_matrix *weights = random_matrix(3, 2, -1, 1);
    MC_AUTO_MATRIX gsl_matrix *expected = mc_matrix_zeros(matrix->size1, 2, context);
    const gsl_matrix chosen = mc_part(matrix, 0, 8, matrix->size1, 3);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &chosen, weights, 0, expected);
    const mc_index columns = _i % 2 ? mc_range(8, 3) : mc_list((const size_t[]){8, 9, 10}, 3);
    MC_AUTO_MATRIX gsl_matrix *product = mc_gram_times(held_out, columns, weights, context);
    assert_made(product);
    assert_close(product, expected, 1e-13);
    ck_assert_uint_eq(team->sharing.passes, 1);
    finish();
}
END_TEST

START_TEST(a_failure_of_another_rank_fails_the_pass_and_no_later_one)
{
    MC_AUTO_GRAM mc_gram *gram = mc_gram_new(start(3, 200, 10000), false, 0, context);
    assert_made(gram);
    MC_AUTO_MATRIX gsl_matrix *vectors = random_matrix(8, 200, -1, 1);
    ck_assert_int_eq(mc_gram_multiply(gram, vectors, vectors, context), MC_NO_MEMORY);
    assert_contains(context->message, "rank 2 on here: a block of vectors needs");
    gsl_matrix one = mc_part(vectors, 0, 0, 1, 200);
    assert_ok(mc_gram_multiply(gram, &one, &one, context));
    finish();
}
END_TEST

START_TEST(a_failure_of_the_first_rank_leaves_none_waiting)
{
    mc_kernel *kernel = start(3, 200, 1 << 30);
    mc_context_cancel(context);
    ck_assert_ptr_null(mc_gram_new(kernel, false, 0, context));
    context->status = MC_OK;
    assert_operator(kernel, true, 0, 3);
    finish();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, shared_products_are_those_of_the_matrix, 0, MC_COUNT(shapes));
    tcase_add_test(tests, the_ranks_divide_the_entries_nearly_equally);
    tcase_add_loop_test(tests, other_ranks_follow_each_recipe, 0, 16);
    tcase_add_test(tests, a_kernel_without_a_recipe_stays_with_the_first_rank);
    tcase_add_loop_test(tests, held_out_rows_times_weights_are_shared, 0, MC_COUNT(shapes));
    tcase_add_test(tests, a_failure_of_another_rank_fails_the_pass_and_no_later_one);
    tcase_add_test(tests, a_failure_of_the_first_rank_leaves_none_waiting);
}
