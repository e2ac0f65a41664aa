#include "method/causal/kernel_tests.h"

#include "base/parallel.h"
#include "method/independence/conditional.h"
#include "method/independence/factor.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_ROWS = 10, VARIABLE_RANK = 16, LEAST_GIVEN_RANK = 48, GIVEN_RANK = 512 };
static const double VARIABLE_TOLERANCE = 1e-3;

/* A dependence is beyond doubt if its p-value is below this share of the level. */
static const double BEYOND_DOUBT = 1e-4;

/* A search has a limit on its tests, and on their work. That of a test is taken as the pairs of
 * each row with the others, up to MC_FEW_ITEMS of them. */
static const double MOST_TESTS = 1e5, MOST_PAIRS = 2e11;

typedef enum { LINEAR, GAUSSIAN, KINDS } kernel_kind;

/* Questions with one conditioning set. */
typedef struct {
    mc_question *questions;
    size_t count;
} group;

/* The factors of a variable's two kernels. All is zeros for a constant. */
typedef struct {
    gsl_matrix *gaussian;
    gsl_matrix linear; /* a view of its values */
    double norm;       /* the root of the Gaussian kernel's HSIC with itself */
} features;

typedef struct {
    double alpha;
    mc_observations observed;
    features of[MC_MOST_VARIABLES];
    size_t workers, worker_bytes, given_rank;
    const group *groups; /* of the batch that is being answered */
    size_t answered, doubtful;
} kernel_tests;

/* Runs a loop on as many threads as the budget allows, without notes or progress. BLAS keeps
 * to one thread even for a lone step, since its rounding depends on their number. */
static mc_status run_quietly(const kernel_tests *tests, const mc_loop *loop, mc_context *context)
{
    mc_context quiet = mc_quiet_subcontext(context);
    quiet.threads = tests->workers;
    quiet.memory = tests->worker_bytes;
    MC_BLAS_THREADS(1);
    const mc_status status = mc_parallel(loop, &quiet);
    return status == MC_OK ? MC_OK : mc_fail(context, status, "%s", quiet.message);
}

static mc_status factor_variable(void *data, size_t variable, size_t worker, mc_context *context)
{
    (void)worker;
    kernel_tests *tests = data;
    if (!mc_among(variable, tests->observed.varying))
        return MC_OK;
    MC_AUTO_KERNEL mc_kernel *kernel =
        mc_observations_kernel(&tests->observed, mc_only(variable), context);
    features *own = &tests->of[variable];
    if (kernel != NULL)
        own->gaussian = mc_centered_factor(kernel, VARIABLE_TOLERANCE, VARIABLE_RANK, context);
    if (own->gaussian == NULL)
        return context->status;
    own->linear = mc_part(tests->observed.values, variable, 0, 1, own->gaussian->size2);
    mc_test_result with_itself = {0};
    MC_TRY(mc_test_factors(own->gaussian, own->gaussian, &with_itself, context));
    own->norm = sqrt(with_itself.statistic);
    return MC_OK;
}

/* The strength of a dependence is the alignment of the two Gaussian kernels. */
static mc_status test_marginal(const features *x, const features *y, double alpha,
                               mc_question *question, mc_context *context)
{
    mc_test_result result = {0};
    MC_TRY(mc_test_factors(x->gaussian, y->gaussian, &result, context));
    question->independent = result.p_value > alpha;
    if (result.p_value < BEYOND_DOUBT * alpha)
        question->strength = result.statistic / (x->norm * y->norm);
    return MC_OK;
}

/* Each variable has a regressand for each of its kernels. */
static size_t regressand(size_t variable, kernel_kind kind)
{
    return KINDS * variable + kind;
}

/* The residuals of Gaussian features change sign along the condition, so they are slow to show the
 * commonest dependence, a monotone one. Hence a test on linear kernels gets half of the level. */
static mc_status test_conditional(size_t x, size_t y, mc_condition *condition, double alpha,
                                  mc_question *question, mc_context *context)
{
    for (kernel_kind kind = LINEAR; kind < KINDS && question->independent; kind++) {
        const size_t pair[] = {regressand(x, kind), regressand(y, kind)};
        mc_conditional_result result = {0};
        MC_TRY(mc_test_given(condition, pair, &result, context));
        question->independent = result.test.p_value > alpha / 2;
        question->is_doubtful = result.cut || result.is_weak;
    }
    return MC_OK;
}

/* The condition has no kernel if nothing is given. */
static mc_status answer_question(const kernel_tests *tests, mc_condition *condition,
                                 mc_question *question, mc_context *context)
{
    const bool in_order = tests->observed.rank[question->x] < tests->observed.rank[question->y];
    const size_t x = in_order ? question->x : question->y, y = in_order ? question->y : question->x;
    question->independent = true;
    if (tests->of[x].gaussian == NULL || tests->of[y].gaussian == NULL)
        return MC_OK;
    return condition->given != NULL
               ? test_conditional(x, y, condition, tests->alpha, question, context)
               : test_marginal(&tests->of[x], &tests->of[y], tests->alpha, question, context);
}

/* Sets the regressands, which begin empty, of the variables that a group asks about. */
static void list_regressands(const kernel_tests *tests, const group *own, gsl_matrix *factors)
{
    mc_variables asked = 0;
    for (size_t i = 0; i < own->count; i++)
        asked |= mc_only(own->questions[i].x) | mc_only(own->questions[i].y);
    for (size_t v = 0; v < MC_MOST_VARIABLES; v++)
        if (mc_among(v, asked & tests->observed.varying)) {
            factors[regressand(v, LINEAR)] = tests->of[v].linear;
            factors[regressand(v, GAUSSIAN)] = *tests->of[v].gaussian;
        }
}

static mc_status answer_group(void *data, size_t step, size_t worker, mc_context *context)
{
    (void)worker;
    const kernel_tests *tests = data;
    const group *own = &tests->groups[step];
    const mc_variables given = own->questions->given & tests->observed.varying;
    MC_AUTO_KERNEL mc_kernel *kernel =
        given != 0 ? mc_observations_kernel(&tests->observed, given, context) : NULL;
    if (given != 0 && kernel == NULL)
        return context->status;
    gsl_matrix factors[KINDS * MC_MOST_VARIABLES] = {0};
    list_regressands(tests, own, factors);
    const mc_regressands tested = {factors, KINDS * tests->observed.values->size1};
    MC_AUTO_CONDITION mc_condition condition = {kernel, tests->given_rank, tested};
    for (size_t i = 0; i < own->count; i++)
        MC_TRY(answer_question(tests, &condition, &own->questions[i], context));
    return MC_OK;
}

static mc_status answer(void *data, mc_question *questions, size_t count, mc_context *context)
{
    kernel_tests *tests = data;
    MC_AUTO group *groups = mc_allocate(count, sizeof *groups, context);
    if (groups == NULL)
        return MC_NO_MEMORY;
    size_t steps = 0;
    for (size_t i = 0; i < count; i++) {
        const mc_variables given = questions[i].given;
        if (i == 0 || given == 0 || given != questions[i - 1].given)
            groups[steps++].questions = &questions[i];
        groups[steps - 1].count++;
    }
    tests->groups = groups;
    MC_TRY(run_quietly(tests, &(mc_loop){NULL, steps, answer_group, .data = tests}, context));
    tests->answered += count;
    for (size_t i = 0; i < count; i++)
        tests->doubtful += questions[i].is_doubtful;
    return MC_OK;
}

void mc_note_doubtful_tests(const mc_causal_test *test, mc_context *context)
{
    const kernel_tests *tests = test->data;
    if (tests->doubtful > 0)
        mc_note(context,
                "in %zu of %zu tests the regression on the given variables was too hard for "
                "these rows, so edges may be missing or false",
                tests->doubtful, tests->answered);
}

/* A worker either factors a variable, or tests with a condition of this rank. */
static size_t bytes_to_work(size_t rows, size_t rank)
{
    const size_t to_factor = sizeof(double) * MC_FACTOR_COPIES * VARIABLE_RANK * rows;
    return mc_max(to_factor, mc_condition_bytes(rows, rank));
}

/* The variables' factors come first, then the rank of a condition, then more workers. So the number
 * of threads does not change that rank. */
static mc_status divide_budget(kernel_tests *tests, size_t rows, size_t variables,
                               mc_context *context)
{
    const size_t shared = variables * (VARIABLE_RANK + 1) * rows * sizeof(double);
    MC_TRY(mc_require_memory((double)(shared + bytes_to_work(rows, LEAST_GIVEN_RANK)), "the search",
                             "raise --memory, or use fewer rows", context));
    const size_t rest = context->memory - shared, wanted = mc_min(GIVEN_RANK, rows);
    tests->given_rank = mc_condition_rank(rows, wanted, rest);
    tests->workers = mc_min(context->threads, rest / bytes_to_work(rows, tests->given_rank));
    tests->worker_bytes = rest / tests->workers;
    if (tests->given_rank < wanted)
        mc_note(context, "--memory limits the rank of a conditioning set to %zu",
                tests->given_rank);
    return MC_OK;
}

static mc_status check_shape(size_t rows, size_t variables, mc_context *context)
{
    if (variables < 2 || variables > MC_MOST_VARIABLES)
        return mc_fail(context, MC_BAD_DATA,
                       "the table has %zu column%s of numbers; give from 2 to %d, which -f chooses",
                       variables, mc_plural(variables), MC_MOST_VARIABLES);
    if (rows < FEWEST_ROWS)
        return mc_fail(context, MC_BAD_DATA,
                       "the table has %zu row%s, too few to test; give at least %d", rows,
                       mc_plural(rows), FEWEST_ROWS);
    return MC_OK;
}

mc_status mc_kernel_tests_prepare(const gsl_matrix *data, double alpha, mc_causal_test *test,
                                  mc_context *context)
{
    const size_t rows = data->size1, variables = data->size2;
    MC_TRY(check_shape(rows, variables, context));
    kernel_tests *tests = mc_allocate(1, sizeof *tests, context);
    if (tests == NULL)
        return MC_NO_MEMORY;
    const double pairs = (double)rows * (double)mc_min(rows, MC_FEW_ITEMS);
    const size_t most = (size_t)fmin(MOST_TESTS, MOST_PAIRS / pairs);
    *test = (mc_causal_test){variables, most, answer, tests};
    tests->alpha = alpha;
    MC_TRY(divide_budget(tests, rows, variables, context));
    MC_TRY(mc_observations_init(&tests->observed, data, context));
    return run_quietly(tests, &(mc_loop){NULL, variables, factor_variable, .data = tests}, context);
}

void mc_kernel_tests_clear(mc_causal_test *test)
{
    kernel_tests *tests = test->data;
    *test = (mc_causal_test){0};
    if (tests == NULL)
        return;
    for (size_t i = 0; i < MC_MOST_VARIABLES; i++)
        gsl_matrix_free(tests->of[i].gaussian);
    gsl_matrix_free(tests->observed.values);
    free(tests);
}
