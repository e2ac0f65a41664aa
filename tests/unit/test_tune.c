/* The choice of blocks, mc_kernel_tune as a library's user meets it, and tuning again on fewer
 * items. tests/cli/ktune.bats has what tuning learns. */
#include "kernel/nodes/nodes.h"
#include "mercer.h"
#include "model/predict.h"
#include "tune/blocks.h"
#include "tune/follow.h"
#include "unit/mixed.h"

START_TEST(blocks_are_disjoint_and_even)
{
    enum { ALL = 120 };
    static const struct {
        size_t items, size, most, blocks, count;
    } cases[] = {{4, 50, 6, 1, 4},  {50, 50, 6, 1, 50}, {51, 50, 6, 2, 51},
                 {60, 7, 9, 9, 60}, {60, 7, 4, 4, 24},  {59, 10, 1, 1, 9}};
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(ALL, 2, 0, 1);
    MC_AUTO_KERNEL mc_kernel *kernel =
        mc_vector_kernel(points, &(mc_vector_options){{"gaussian"}}, context);
    assert_ok(mc_kernel_prepare(kernel, context));
    size_t odd[ALL / 2];
    for (size_t i = 0; i < ALL / 2; i++)
        odd[i] = 2 * i + 1;
    for (size_t c = 0; c < MC_COUNT(cases); c++) {
        MC_AUTO_BLOCKS mc_blocks blocks = {0};
        assert_ok(mc_choose_blocks(&blocks, mc_list(odd, cases[c].items), cases[c].size,
                                   cases[c].most, _i ? kernel : NULL, context));
        ck_assert_uint_eq(blocks.blocks, cases[c].blocks);
        ck_assert_uint_eq(blocks.count, cases[c].count);
        bool taken[ALL] = {false};
        size_t next = 0;
        for (size_t b = 0; b < blocks.blocks; b++) {
            const mc_index range = mc_block_range(&blocks, b);
            ck_assert(range.first == next && range.count <= cases[c].size &&
                      range.count - blocks.count / blocks.blocks <= 1);
            for (; next < range.first + range.count; next++) {
                const size_t item = blocks.items[next];
                ck_assert(item % 2 == 1 && item < 2 * cases[c].items && !taken[item]);
                taken[item] = true;
            }
        }
        ck_assert_uint_eq(next, blocks.count);
    }
}
END_TEST

START_TEST(blocks_depend_on_the_seed_alone)
{
    mc_blocks blocks[3] = {{0}};
    for (size_t i = 0; i < MC_COUNT(blocks); i++) {
        context->seed = 1 + i / 2;
        assert_ok(mc_choose_blocks(&blocks[i], mc_range(0, 100), 10, 2, NULL, context));
    }
    const size_t bytes = blocks[0].count * sizeof(size_t);
    ck_assert_mem_eq(blocks[0].items, blocks[1].items, bytes);
    ck_assert_mem_ne(blocks[0].items, blocks[2].items, bytes);
    for (size_t i = 0; i < MC_COUNT(blocks); i++)
        mc_blocks_clear(&blocks[i]);
}
END_TEST

/* The items lie in clusters along a line, and take turns among them. */
START_TEST(blocks_by_a_kernel_hold_neighbours)
{
    enum { CLUSTERS = 6, EACH = 10 };
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(CLUSTERS * EACH, 2, 0, 0.2);
    for (size_t i = 0; i < points->size1; i++)
        *mc_row(points, i) += (double)(i % CLUSTERS);
    MC_AUTO_KERNEL mc_kernel *kernel =
        mc_vector_kernel(points, &(mc_vector_options){{"gaussian"}}, context);
    assert_ok(mc_kernel_prepare(kernel, context));
    for (size_t most = 2; most <= CLUSTERS; most += 4) {
        MC_AUTO_BLOCKS mc_blocks blocks = {0};
        assert_ok(
            mc_choose_blocks(&blocks, mc_range(0, points->size1), EACH, most, kernel, context));
        ck_assert_uint_eq(blocks.count, most * EACH);
        for (size_t i = 0; i < blocks.count; i++)
            ck_assert_uint_eq(blocks.items[i] % CLUSTERS, blocks.items[i - i % EACH] % CLUSTERS);
    }
}
END_TEST

/* A Gaussian kernel on two columns, and a noisy function of the first. */
typedef struct {
    mc_kernel *kernel;
    gsl_matrix *values;
} problem;

static void clear_problem(problem *own)
{
    mc_kernel_release(own->kernel);
    gsl_matrix_free(own->values);
}
#define AUTO_PROBLEM MC_CLEANUP(clear_problem)

static problem random_problem(size_t items)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(items, 2, 0, 4);
    const problem own = {
        mc_vector_kernel(points, &(mc_vector_options){{"gaussian", {{"sigma", 30}}}}, context),
        random_matrix(1, items, -0.1, 0.1)};
    for (size_t i = 0; i < items; i++)
        own.values->data[i] += sin(2 * *mc_row(points, i));
    return own;
}

static mc_kernel *tune(const problem *own, const mc_tune_options *options)
{
    MC_AUTO_LABELS mc_labels *labels =
        mc_labels_of_numbers(own->values->data, own->values->size2, context);
    MC_AUTO_NAMES mc_names headings = {0};
    assert_ok(mc_names_add_text(&headings, "y", context));
    return mc_kernel_tune(own->kernel, &(mc_targets){headings, &labels}, options, context);
}

static gsl_matrix *take_entries(mc_kernel *made)
{
    MC_AUTO_KERNEL mc_kernel *kernel = made;
    return entries_of(kernel);
}

/* The root mean square error of ridge regression with a penalty of 1 on its own items. */
static double error_of_ridge(mc_kernel *kernel, const gsl_matrix *values)
{
    MC_AUTO_LABELS mc_labels *labels = mc_labels_of_numbers(values->data, values->size2, context);
    MC_AUTO_MODEL mc_model *model =
        mc_ridge_fit(kernel, labels, &(mc_ridge_options){0}, 1, context);
    assert_made(model);
    MC_AUTO_MATRIX gsl_matrix *fit = mc_model_evaluate(model, MC_SCORES, kernel, context);
    double squares = 0;
    for (size_t i = 0; i < values->size2; i++)
        squares += pow(fit->data[i] - values->data[i], 2);
    return sqrt(squares / (double)values->size2);
}

START_TEST(no_options_are_the_defaults_and_the_kernel_given_is_unchanged)
{
    AUTO_PROBLEM problem own = random_problem(40);
    MC_AUTO_MATRIX gsl_matrix *before = entries_of(own.kernel);
    MC_AUTO_KERNEL mc_kernel *tuned = tune(&own, NULL);
    assert_kernel_promises(tuned);
    MC_AUTO_MATRIX gsl_matrix *with_none = entries_of(tuned);
    MC_AUTO_MATRIX gsl_matrix *with_zeros =
        take_entries(tune(&own, &(mc_tune_options){sizeof(mc_tune_options)}));
    MC_AUTO_MATRIX gsl_matrix *after = entries_of(own.kernel);
    assert_close(with_none, with_zeros, 0);
    assert_close(after, before, 0);
    ck_assert_double_gt(error_of_ridge(own.kernel, own.values), 0.5);
    ck_assert_double_lt(error_of_ridge(tuned, own.values), 0.1);
}
END_TEST

START_TEST(wrong_arguments_are_refused)
{
    static const struct {
        mc_tune_options options;
        const char *message;
    } cases[] = {{{0}, "size"},
                 {{sizeof(mc_tune_options), (mc_criterion)9}, "no such criterion"},
                 {{sizeof(mc_tune_options), .scales = (mc_scales)9}, "kind of scales"},
                 {{sizeof(mc_tune_options), .fixed = "sigma,nu"}, "no parameter 'nu'"}};
    AUTO_PROBLEM problem own = random_problem(10);
    for (size_t i = 0; i < MC_COUNT(cases); i++) {
        ck_assert_ptr_null(tune(&own, &cases[i].options));
        ck_assert_int_eq(context->status, MC_BAD_USAGE);
        assert_contains(context->message, cases[i].message);
    }
    ck_assert_ptr_null(mc_kernel_tune(own.kernel, NULL, NULL, context));
    assert_contains(context->message, "needs labels");
    gsl_matrix fewer = mc_view(own.values->data, 1, 9);
    ck_assert_ptr_null(tune(&(problem){own.kernel, &fewer}, NULL));
    assert_contains(context->message, "9 labels");
    MC_AUTO_SOURCE mc_source *rows = source_of("1,2\n");
    MC_AUTO_KERNEL mc_kernel *bound = mc_kernel_bind(own.kernel, rows, context);
    ck_assert_ptr_null(tune(&(problem){bound, own.values}, NULL));
    assert_contains(context->message, "training items with themselves");
}
END_TEST

typedef struct {
    size_t reports, cancel_at;
    double last;
} watcher;

static void watch(void *listener, const char *task, double fraction_done)
{
    watcher *own = listener;
    ck_assert_str_eq(task, "tuning");
    ck_assert(fraction_done >= own->last && fraction_done <= 1);
    own->last = fraction_done;
    if (++own->reports == own->cancel_at)
        mc_context_cancel(context);
}

/* It has candidates, and a budget that splits the items, so that the search has all its stages. */
static problem staged_problem(void)
{
    const problem own = random_problem(130);
    assert_ok(mc_kernel_set_candidates(own.kernel, "sigma", (mc_value_list){(double[]){1, 3}, 2},
                                       context));
    context->memory = 200 << 10;
    context->note = NULL;
    return own;
}

START_TEST(progress_rises_to_1_and_any_stage_can_be_cancelled)
{
    AUTO_PROBLEM problem own = staged_problem();
    watcher whole = {0};
    context->progress = watch;
    context->listener = &whole;
    MC_AUTO_KERNEL mc_kernel *tuned = tune(&own, NULL);
    assert_made(tuned);
    ck_assert(whole.last == 1 && whole.reports > 8);
    const size_t moments[] = {1, 2, whole.reports / 2, whole.reports - 2};
    for (size_t i = 0; i < MC_COUNT(moments); i++) {
        watcher part = {.cancel_at = moments[i]};
        context->listener = &part;
        context->status = MC_OK;
        ck_assert_ptr_null(tune(&own, NULL));
        ck_assert_int_eq(context->status, MC_CANCELLED);
        ck_assert_uint_le(part.reports, moments[i] + 1);
    }
}
END_TEST

START_TEST(a_small_budget_splits_the_items_and_a_tiny_one_is_refused)
{
    AUTO_PROBLEM problem own = staged_problem();
    MC_AUTO_KERNEL mc_kernel *tuned = tune(&own, NULL);
    assert_made(tuned);
    context->memory = 1 << 10;
    ck_assert_ptr_null(tune(&own, NULL));
    ck_assert_int_eq(context->status, MC_NO_MEMORY);
    assert_contains(context->message, "over the memory budget");
    context->memory = 1 << 24;
    ck_assert_double_lt(error_of_ridge(tuned, own.values), 0.1);
}
END_TEST

/* What cross-validation relies on. The tuned kernel stands alone, and then twice in an expression
 * that is tuned in its turn. */
START_TEST(tuning_again_forgets_the_labels_of_other_items)
{
    enum { ITEMS = 30, KEPT = 20 };
    AUTO_PROBLEM problem own = random_problem(ITEMS);
    gsl_matrix *first[2], *again[2];
    for (size_t k = 0; k < 2; k++) {
        MC_AUTO_KERNEL mc_kernel *tuned = tune(&own, NULL);
        if (_i == 1) {
            MC_AUTO_KERNEL mc_kernel *inner = MC_TAKE(tuned);
            MC_AUTO_KERNEL mc_kernel *scaled = mc_kernel_compose("K / 100", &inner, 1, context);
            MC_AUTO_KERNEL mc_kernel *outer = mc_kernel_compose("K * (K + 1)", &scaled, 1, context);
            tuned = tune(&(problem){outer, own.values}, NULL);
        }
        first[k] = entries_of(tuned);
        again[k] = take_entries(mc_kernel_retune(tuned, mc_range(0, KEPT), context));
        for (size_t i = KEPT; i < ITEMS; i++)
            own.values->data[i] = 5 * gsl_rng_uniform(generator);
    }
    ck_assert(!gsl_matrix_equal(first[0], first[1]));
    assert_close(again[0], again[1], 0);
    for (size_t k = 0; k < 2; k++) {
        gsl_matrix_free(first[k]);
        gsl_matrix_free(again[k]);
    }
}
END_TEST

START_TEST(tuning_again_on_all_items_repeats_the_result)
{
    AUTO_PROBLEM problem own = random_problem(30);
    MC_AUTO_MATRIX gsl_matrix *cells = random_cells((table_shape){1, 2, 1}, 30, LEVELS);
    MC_AUTO_KERNEL mc_kernel *other = kernel_on_cells((mc_choice){"auto"}, cells, 1);
    MC_AUTO_KERNEL mc_kernel *sum =
        mc_kernel_compose("K1 + K2", (mc_kernel *[]){own.kernel, other}, 2, context);
    MC_AUTO_KERNEL mc_kernel *tuned = tune(&(problem){sum, own.values}, NULL);
    MC_AUTO_MATRIX gsl_matrix *first = entries_of(tuned);
    MC_AUTO_MATRIX gsl_matrix *again =
        take_entries(mc_kernel_retune(tuned, mc_range(0, 30), context));
    assert_close(again, first, 0);
}
END_TEST

enum {
    INTACT,
    UNKNOWN_NAME,
    ZERO_START,
    WHOLE_PARAMETER,
    BAD_CANDIDATE,
    FRACTIONAL_CLASS,
    TOO_FEW_CLASSES,
    DAMAGES
};

/* The checksum of a file would be right, so only the loader stands between these and the search. */
START_TEST(a_recipe_that_cannot_be_followed_is_not_loaded)
{
    MC_AUTO_MATRIX gsl_matrix *points = random_matrix(8, 2, 0, 1);
    MC_AUTO_KERNEL mc_kernel *poly =
        mc_vector_kernel(points, &(mc_vector_options){{"poly"}}, context);
    assert_ok(
        mc_kernel_set_candidates(poly, "degree", (mc_value_list){(double[]){1, 2}, 2}, context));
    gsl_matrix classes = mc_view((double[]){0, 1, 1, 0, 1, 0, 0, 1}, 1, 8);
    MC_AUTO_KERNEL mc_kernel *tuned = tune(&(problem){poly, &classes}, NULL);
    assert_made(tuned);
    mc_recipe *recipe = tuned->state;
    ck_assert_str_eq(recipe->starts.names.text[0], "offset");
    ck_assert_str_eq(recipe->starts.names.text[2], "degree");
    recipe->starts.names.text[0][0] = _i == UNKNOWN_NAME ? 'x' : 'o';
    mc_row(recipe->starts.values, 1)[0] *= _i != ZERO_START;
    recipe->continuous += _i == WHOLE_PARAMETER;
    mc_row(recipe->starts.values, 1)[2] += _i == BAD_CANDIDATE ? 0.5 : 0;
    recipe->targets->data[3] += _i == FRACTIONAL_CLASS ? 0.5 : 0;
    recipe->classes -= _i == TOO_FEW_CLASSES;

    MC_AUTO_ENCODER mc_encoder encoder = {.kind = MC_SAVED_KERNEL, .context = context};
    mc_put_kernel(&encoder, tuned);
    mc_decoder decoder = {"saved", context, .bytes = encoder.bytes, .size = encoder.size,
                          .version = encoder.version};
    MC_AUTO_KERNEL mc_kernel *loaded = mc_get_kernel(&decoder);
    ck_assert_int_eq(decoder.status, _i == INTACT ? MC_OK : MC_BAD_DATA);
    if (_i != INTACT)
        assert_contains(context->message, "damaged");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, blocks_are_disjoint_and_even, 0, 2);
    tcase_add_test(tests, blocks_depend_on_the_seed_alone);
    tcase_add_test(tests, blocks_by_a_kernel_hold_neighbours);
    tcase_add_test(tests, no_options_are_the_defaults_and_the_kernel_given_is_unchanged);
    tcase_add_test(tests, wrong_arguments_are_refused);
    tcase_add_test(tests, progress_rises_to_1_and_any_stage_can_be_cancelled);
    tcase_add_test(tests, a_small_budget_splits_the_items_and_a_tiny_one_is_refused);
    tcase_add_loop_test(tests, tuning_again_forgets_the_labels_of_other_items, 0, 2);
    tcase_add_test(tests, tuning_again_on_all_items_repeats_the_result);
    tcase_add_loop_test(tests, a_recipe_that_cannot_be_followed_is_not_loaded, 0, DAMAGES);
}
