/* causal_rate chain|fork|collider prints the share of seeded trials in which the search finds the
 * equivalence class of three variables that are linked by nonlinear functions.
 * causal_rate copies does so for the skeleton of two causes, their sum, and two near copies of it.
 */
#include "base/random.h"
#include "method/causal/kernel_tests.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TRIALS = 500, MOST_VARIABLES = 5 };

static double noise(gsl_rng *generator)
{
    return gsl_ran_gaussian(generator, 0.5);
}

static void draw_chain(double *row, gsl_rng *generator)
{
    row[0] = gsl_ran_ugaussian(generator);
    row[1] = row[0] * row[0] + noise(generator);
    row[2] = 2 * tanh(row[1]) + noise(generator);
}

static void draw_fork(double *row, gsl_rng *generator)
{
    row[1] = gsl_ran_ugaussian(generator);
    row[0] = row[1] * row[1] + noise(generator);
    row[2] = 2 * sin(row[1]) + noise(generator);
}

static void draw_collider(double *row, gsl_rng *generator)
{
    row[0] = gsl_ran_ugaussian(generator);
    row[2] = gsl_ran_ugaussian(generator);
    row[1] = row[0] * row[0] + 2 * sin(row[2]) + noise(generator);
}

static void draw_copies(double *row, gsl_rng *generator)
{
    row[0] = gsl_ran_ugaussian(generator);
    row[1] = gsl_ran_ugaussian(generator);
    row[2] = row[0] + row[1] + noise(generator) / 2;
    row[3] = row[2] + noise(generator) / 2;
    row[4] = row[2] + noise(generator) / 2;
}

typedef struct {
    const char *name;
    void (*draw)(double *row, gsl_rng *generator);
    size_t rows, variables;
    mc_variables arcs[MOST_VARIABLES];
    bool skeleton; /* directions do not count */
} structure;

static const structure structures[] = {
    {"chain", draw_chain, 500, 3, {2, 1 | 4, 2}},
    {"fork", draw_fork, 500, 3, {2, 1 | 4, 2}},
    {"collider", draw_collider, 500, 3, {2, 0, 2}},
    {"copies", draw_copies, 800, 5, {4, 4, 1 | 2 | 8 | 16, 4, 4}, true},
};

static void forget_directions(mc_pdag *graph)
{
    for (size_t a = 0; a < graph->count; a++)
        for (size_t b = 0; b < graph->count; b++)
            graph->arcs[a] |= mc_among(a, graph->arcs[b]) ? mc_only(b) : 0;
}

static mc_status print_rate(const structure *truth, mc_context *context)
{
    MC_AUTO_RANDOM gsl_rng *generator = mc_random_new(context);
    MC_AUTO_MATRIX gsl_matrix *data = mc_matrix_new(truth->rows, truth->variables, context);
    if (generator == NULL || data == NULL)
        return MC_NO_MEMORY;
    size_t right = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < truth->rows; i++)
            truth->draw(mc_row(data, i), generator);
        MC_AUTO_KERNEL_TESTS mc_causal_test test = {0};
        mc_pdag graph;
        MC_TRY(mc_kernel_tests_prepare(data, 0.05, &test, context));
        MC_TRY(mc_pc_search(&test, SIZE_MAX, &graph, context));
        if (truth->skeleton)
            forget_directions(&graph);
        right += memcmp(graph.arcs, truth->arcs, sizeof truth->arcs) == 0;
    }
    printf("%g\n", (double)right / TRIALS);
    return MC_OK;
}

int main(int argc, char **argv)
{
    mc_context context;
    mc_context_init(&context);
    mc_status status = mc_fail(&context, MC_BAD_USAGE, "name chain, fork, collider or copies");
    for (size_t i = 0; argc == 2 && i < MC_COUNT(structures); i++)
        if (strcmp(argv[1], structures[i].name) == 0)
            status = print_rate(&structures[i], &context);
    if (status != MC_OK)
        fprintf(stderr, "causal_rate: %s\n", context.message);
    return status != MC_OK;
}
