/* The causal search, from a table to a list of edges. */
#include "mercer/causal.h"

#include "base/names.h"
#include "base/options.h"
#include "base/threads.h"
#include "io/table/table.h"
#include "io/text/show.h"
#include "kernel/core/kernel.h"
#include "linalg/rows.h"
#include "method/causal/kernel_tests.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

static const double usual_alpha = 0.05;
static const double NEAR_COPY = 0.98; /* a correlation */

static mc_status read_options(const mc_causal_options *given, mc_causal_options *options,
                              mc_context *context)
{
    MC_TRY(mc_copy_options(options, sizeof *options, given, context));
    if (!(options->alpha >= 0 && options->alpha < 1))
        return mc_fail(context, MC_BAD_USAGE, "alpha is %g, but must be between 0 and 1",
                       options->alpha);
    const bool limited = options->depth > 0 || options->zero_depth;
    if (options->markov && limited)
        return mc_fail(
            context, MC_BAD_USAGE,
            "the Markov graph conditions on all the other variables, so it has no depth");
    options->alpha = options->alpha > 0 ? options->alpha : usual_alpha;
    options->depth = limited ? options->depth : SIZE_MAX;
    return MC_OK;
}

/* Names each of the columns by its heading, if it has one, or else by x and its number. */
static mc_status name_variables(const char *const *headings, mc_index columns, mc_names *names,
                                mc_context *context)
{
    for (size_t j = 0; j < columns.count; j++) {
        const size_t column = mc_at(columns, j);
        const char *heading = headings != NULL ? headings[column] : NULL;
        MC_TRY(heading != NULL && *heading != '\0'
                   ? mc_names_add_text(names, heading, context)
                   : mc_names_add_format(names, context, "x%zu", column + 1));
        for (size_t i = 0; i < j; i++)
            if (strcmp(names->text[i], names->text[j]) == 0)
                return mc_fail(context, MC_BAD_DATA,
                               "columns %zu and %zu are both named '%s'; rename one, or leave it "
                               "out with -x",
                               mc_at(columns, i) + 1, column + 1, mc_show(names->text[j]).text);
    }
    return MC_OK;
}

/* One note names the first such pair. */
static void note_near_copies(const gsl_matrix *rows, const mc_names *names, mc_context *context)
{
    for (size_t b = 1; b < rows->size2; b++)
        for (size_t a = 0; a < b; a++)
            if (fabs(gsl_stats_correlation(rows->data + a, rows->tda, rows->data + b, rows->tda,
                                           rows->size1)) > NEAR_COPY) {
                mc_note(context,
                        "'%s' and '%s' are near copies, so each can hide the other's edges; "
                        "leave one out with -x",
                        mc_show(names->text[a]).text, mc_show(names->text[b]).text);
                return;
            }
}

static mc_status find_graph(const gsl_matrix *rows, const char *const *headings, mc_index columns,
                            const mc_causal_options *options, mc_causal_graph *graph,
                            mc_context *context)
{
    MC_BLAS_THREADS(context->threads);
    MC_AUTO_KERNEL_TESTS mc_causal_test test = {0};
    MC_TRY(mc_kernel_tests_prepare(rows, options->alpha, &test, context));
    MC_TRY(name_variables(headings, columns, &graph->variables, context));
    for (size_t j = 0; j < columns.count; j++)
        if (mc_column_is_constant(rows, j))
            mc_note(context, "'%s' is constant, so it has no edges",
                    mc_show(graph->variables.text[j]).text);
    note_near_copies(rows, &graph->variables, context);
    mc_pdag found;
    MC_TRY(options->markov ? mc_markov_search(&test, &found, context)
                           : mc_pc_search(&test, options->depth, &found, context));
    mc_note_doubtful_tests(&test, context);
    return mc_list_edges(&found, graph, context);
}

static mc_causal_graph *new_graph(const gsl_matrix *rows, const char *const *headings,
                                  mc_index columns, const mc_causal_options *options,
                                  mc_context *context)
{
    mc_causal_graph *graph = mc_allocate(1, sizeof *graph, context);
    if (graph != NULL && find_graph(rows, headings, columns, options, graph, context) == MC_OK)
        return graph;
    mc_causal_free(graph);
    return NULL;
}

mc_causal_graph *mc_causal_search(const gsl_matrix *rows, const char *const *names,
                                  const mc_causal_options *options, mc_context *context)
{
    mc_causal_options own;
    if (read_options(options, &own, context) != MC_OK || mc_check_layout(rows, context) != MC_OK)
        return NULL;
    const size_t bad_row = mc_first_nonfinite_row(rows);
    if (bad_row == rows->size1)
        return new_graph(rows, names, mc_range(0, rows->size2), &own, context);
    mc_fail(context, MC_BAD_DATA, "row %zu has a value that is not finite", bad_row + 1);
    return NULL;
}

mc_causal_graph *mc_causal_read(mc_source *table, const mc_causal_options *options,
                                mc_context *context)
{
    mc_causal_options own;
    if (read_options(options, &own, context) != MC_OK)
        return NULL;
    const mc_table_options reading = {
        .keep = own.keep, .drop = own.drop, .header = own.header, .with_label = true};
    MC_AUTO_TABLE mc_table read = {0};
    if (mc_table_read(table, &reading, &read, context) != MC_OK)
        return NULL;
    const mc_columns *columns = &read.columns;
    char *const *headings = columns->headings.count > 0 ? columns->headings.text : NULL;
    return new_graph(read.values, (const char *const *)headings,
                     mc_list(columns->positions, columns->count), &own, context);
}

void mc_causal_free(mc_causal_graph *graph)
{
    if (graph == NULL)
        return;
    mc_names_clear(&graph->variables);
    free(graph->edges);
    free(graph);
}
