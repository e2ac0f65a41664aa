/* Random items of each kind, and kernels on them, for tests that walk the tables of formulas. */
#ifndef MERCER_TESTS_FAMILIES_H
#define MERCER_TESTS_FAMILIES_H

#include "items/graph/graphs.h"
#include "items/string/strings.h"
#include "items/tree/trees.h"
#include "items/vector/vector.h"
#include "unit/support.h"

#include <stdio.h>
#include <string.h>

/* Items from KNOWN on are the new ones. They alone may hold the last letter of the alphabet. */
enum { KNOWN = 15, COLUMNS = 3, LETTERS = 4 };

static size_t below(size_t bound)
{
    return gsl_rng_uniform_int(generator, bound);
}

static char letter(size_t item)
{
    return (char)('a' + below(item < KNOWN ? LETTERS - 1 : LETTERS));
}

static void write_vector(FILE *text, size_t item, const mc_formula *formula)
{
    const bool from_zero = ((const mc_vector_kind *)formula)->negative_error != NULL ||
                           strcmp(formula->name, "spline") == 0;
    for (size_t j = 0; j < COLUMNS; j++)
        fprintf(text, "%s%.17g", j > 0 ? "," : "",
                item == 0 ? 0 : 2 * gsl_rng_uniform(generator) - !from_zero);
}

static mc_kernel *read_vectors(mc_source *source, const mc_formula *formula, mc_choice choice)
{
    const mc_vector_kind *kind = (const mc_vector_kind *)formula;
    const gsl_matrix form = mc_view((double[]){2, 1, 0, 1, 2, -1, 0, -1, 1}, COLUMNS, COLUMNS);
    const mc_vector_options options = {choice, kind->takes_matrix ? &form : NULL};
    return mc_vector_read(source, &options, context);
}

static void write_string(FILE *text, size_t item, const mc_formula *formula)
{
    const bool equal = ((const mc_kind *)formula)->traits & MC_EQUAL_LENGTHS;
    for (size_t length = equal ? 9 : item == 0 ? 0 : 2 + below(12); length > 0; length--)
        fputc(letter(item), text);
}

static mc_kernel *read_strings(mc_source *source, const mc_formula *formula, mc_choice choice)
{
    const bool takes_alphabet = ((const mc_kind *)formula)->traits & MC_TAKES_ALPHABET;
    const mc_string_options options = {choice, takes_alphabet ? "abcd" : NULL};
    return mc_string_read(source, &options, context);
}

/* A root over a few nodes, which have one or two leaves each. */
static void write_tree(FILE *text, size_t item, const mc_formula *formula)
{
    (void)formula;
    fputs("(a", text);
    for (size_t children = 1 + below(3); children > 0; children--) {
        fprintf(text, " (%c", letter(item));
        for (size_t leaves = 1 + below(2); leaves > 0; leaves--)
            fprintf(text, " %c", letter(item));
        fputc(')', text);
    }
    fputc(')', text);
}

static mc_kernel *read_trees(mc_source *source, const mc_formula *formula, mc_choice choice)
{
    (void)formula;
    return mc_tree_read(source, &(mc_tree_options){choice}, context);
}

/* Some edges of a ring with a chord. No degree is above 3, so endless walks converge. */
static void write_graph(FILE *text, size_t item, const mc_formula *formula)
{
    (void)formula;
    const size_t nodes = 4 + below(4);
    for (size_t node = 0; node < nodes; node++)
        fprintf(text, "%zu:%c ", node, letter(item));
    for (size_t node = 0; node < nodes; node++)
        if (below(4) > 0)
            fprintf(text, "%zu-%zu ", node, (node + 1) % nodes);
    fputs(below(2) > 0 ? "0-2" : "", text);
}

static mc_kernel *read_graphs(mc_source *source, const mc_formula *formula, mc_choice choice)
{
    (void)formula;
    return mc_graph_read(source, &(mc_graph_options){choice}, context);
}

typedef struct {
    mc_formula_table formulas;
    void (*write_item)(FILE *text, size_t item, const mc_formula *formula);
    mc_kernel *(*read)(mc_source *source, const mc_formula *formula, mc_choice choice);
} family;

static const family families[] = {
    {mc_vector_formulas, write_vector, read_vectors},
    {mc_string_formulas, write_string, read_strings},
    {mc_tree_formulas, write_tree, read_trees},
    {mc_graph_formulas, write_graph, read_graphs},
};

/* The text of some items, from the given number on. The caller frees it. */
static inline char *items_of(const family *kind, const mc_formula *formula, size_t first,
                             size_t count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    ck_assert_ptr_nonnull(stream);
    for (size_t item = first; item < first + count; item++) {
        kind->write_item(stream, item, formula);
        fputc('\n', stream);
    }
    ck_assert_int_eq(fclose(stream), 0);
    return text;
}

#endif
