/* conditional_rate MODEL GIVEN ITEMS TRIALS [CORRELATION]
 * prints the share of seeded trials in which the conditional test rejects at the 0.05 level. Both
 * x and y depend in the model's way on so many given Gaussian columns. Their noise has the
 * correlation, by default 0, which makes the null true. */
#include "base/random.h"
#include "kernel/core/kernel.h"
#include "mercer/independence.h"
#include "mercer/vector.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { X, Y, FIRST_GIVEN };
typedef enum {
    SQUARES,
    LINEAR,
    SIGMOIDS,
    SINES,
    PRODUCTS,
    SPREAD,
    LONE,
    UNRELATED,
    RIPPLE,
    MODELS
} model_kind;
static const char *const model_names[MODELS] = {
    "squares", "linear", "sigmoids", "sines", "products", "spread", "lone", "unrelated", "ripple"};

typedef struct {
    model_kind model;
    size_t given, items, trials;
    double correlation;
} experiment;

static double respond(model_kind model, const double *z, size_t count, double noise)
{
    double sum = 0, squares = 0, sigmoids = 0, sines = 0, products = 0;
    for (size_t j = 0; j < count; j++) {
        sum += z[j];
        squares += z[j] * z[j];
        sigmoids += tanh(z[j]);
        sines += sin(2 * z[j]);
        products += z[j] * z[(j + 1) % count];
    }
    const double responses[MODELS] = {[SQUARES] = squares + noise,
                                      [LINEAR] = sum + 0.5 * noise,
                                      [SIGMOIDS] = sigmoids + 0.5 * noise,
                                      [SINES] = sines + 0.5 * noise,
                                      [PRODUCTS] = products + noise,
                                      [SPREAD] = sum + (0.3 + 0.5 * fabs(z[0])) * noise,
                                      [LONE] = sin(2 * z[0]) + 0.3 * noise,
                                      [UNRELATED] = noise,
                                      [RIPPLE] = sum + 0.15 * sin(10 * z[0]) + noise};
    return responses[model];
}

static void draw(const experiment *plan, gsl_matrix *table, gsl_rng *random)
{
    for (size_t i = 0; i < table->size1; i++) {
        double *row = mc_row(table, i);
        for (size_t j = FIRST_GIVEN; j < table->size2; j++)
            row[j] = gsl_ran_ugaussian(random);
        gsl_ran_bivariate_gaussian(random, 1, 1, plan->correlation, &row[X], &row[Y]);
        for (size_t j = X; j <= Y; j++)
            row[j] = respond(plan->model, row + FIRST_GIVEN, plan->given, row[j]);
    }
}

static mc_kernel *gaussian_of(const gsl_matrix *table, size_t first, size_t count,
                              mc_context *context)
{
    const gsl_matrix values = mc_part(table, 0, first, table->size1, count);
    return mc_vector_kernel(&values, &(mc_vector_options){.kernel = {"gaussian"}}, context);
}

static mc_status print_rate(const experiment *plan, mc_context *context)
{
    MC_AUTO_RANDOM gsl_rng *random = mc_random_new(context);
    MC_AUTO_MATRIX gsl_matrix *table =
        mc_matrix_new(plan->items, FIRST_GIVEN + plan->given, context);
    if (random == NULL || table == NULL)
        return context->status;
    size_t rejected = 0;
    for (size_t trial = 0; trial < plan->trials; trial++) {
        draw(plan, table, random);
        MC_AUTO_KERNEL mc_kernel *x = gaussian_of(table, X, 1, context);
        MC_AUTO_KERNEL mc_kernel *y = gaussian_of(table, Y, 1, context);
        MC_AUTO_KERNEL mc_kernel *z = gaussian_of(table, FIRST_GIVEN, plan->given, context);
        mc_test_result *result = mc_test_conditional(x, y, z, NULL, context);
        if (result == NULL)
            return context->status;
        rejected += result->p_value <= 0.05;
        mc_test_result_free(result);
    }
    printf("%g\n", (double)rejected / (double)plan->trials);
    return MC_OK;
}

int main(int argc, char **argv)
{
    experiment plan = {SQUARES};
    if (argc > 4)
        plan = (experiment){SQUARES, strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10),
                            strtoul(argv[4], NULL, 10), argc > 5 ? strtod(argv[5], NULL) : 0};
    while (argc > 4 && plan.model < MODELS && strcmp(argv[1], model_names[plan.model]) != 0)
        plan.model++;
    if (plan.model == MODELS || plan.given == 0 || plan.trials == 0) {
        fputs("usage: conditional_rate MODEL GIVEN ITEMS TRIALS [CORRELATION]\n", stderr);
        return 2;
    }
    mc_context context;
    mc_context_init(&context);
    mc_context_set_threads(&context, 1);
    if (print_rate(&plan, &context) == MC_OK)
        return 0;
    fprintf(stderr, "conditional_rate: %s\n", context.message);
    return 1;
}
