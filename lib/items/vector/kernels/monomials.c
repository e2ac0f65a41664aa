/* The feature map of a polynomial kernel. */
#include "items/vector/explicit.h"
#include "kernel/core/features.h"

#include <stdio.h>
#include <string.h>

enum { MOST_DEGREE = 64 };

/* A monomial is a list of degree factors in increasing order. The factor after the last column is
 * the constant sqrt(offset). */
typedef struct {
    const gsl_matrix *rows;
    const mc_names *names; /* of the columns */
    double gamma, offset;
    size_t degree;
    size_t factors[MOST_DEGREE];
} monomial;

static mc_status add_name(const monomial *term, mc_names *names, mc_context *context)
{
    MC_AUTO char *name = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&name, &size);
    for (size_t i = 0; stream != NULL && i < term->degree; i++) {
        const size_t k = term->factors[i];
        if (k == term->rows->size2)
            fputs(i == 0 ? "1" : "", stream);
        else
            fprintf(stream, "%s%s", i > 0 ? "*" : "", term->names->text[k]);
    }
    if (stream == NULL || fclose(stream) != 0 || name == NULL)
        return mc_fail(context, MC_NO_MEMORY, "out of memory");
    return mc_names_add(names, name, size, context);
}

static void set_column(const monomial *term, gsl_matrix *values, size_t column)
{
    const size_t constant = term->rows->size2;
    double coefficient = 1;
    for (size_t i = 0, repeats = 0; i < term->degree; i++) {
        repeats = i > 0 && term->factors[i] == term->factors[i - 1] ? repeats + 1 : 1;
        coefficient = coefficient * (double)(i + 1) / (double)repeats *
                      (term->factors[i] == constant ? term->offset : term->gamma);
    }
    for (size_t row = 0; row < values->size1; row++) {
        double product = 1;
        for (size_t i = 0; i < term->degree && term->factors[i] != constant; i++)
            product *= mc_row(term->rows, row)[term->factors[i]];
        mc_row(values, row)[column] = sqrt(coefficient) * product;
    }
}

static void advance(monomial *term, size_t choices)
{
    size_t i = term->degree - 1;
    while (i > 0 && term->factors[i] + 1 == choices)
        i--;
    const size_t next = term->factors[i] + 1;
    for (; i < term->degree; i++)
        term->factors[i] = next;
}

mc_status mc_monomials(const mc_kernel *leaf, double gamma, double offset, size_t degree,
                       mc_features *features, mc_context *context)
{
    if (offset < 0)
        return mc_fail(context, MC_BAD_USAGE,
                       "with a negative offset there is no real feature map");
    if (degree > MOST_DEGREE)
        return mc_fail(context, MC_BAD_USAGE, "--features goes up to degree %d", MOST_DEGREE);
    const mc_columns *columns = &mc_set_of(mc_column_kernel(leaf))->columns;
    const size_t numeric = mc_numeric_width(leaf);
    const size_t choices = numeric + mc_level_count(columns) + (offset > 0);
    double count = 1;
    for (size_t i = 0; i < degree; i++)
        count = count * (double)(choices + i) / (double)(i + 1);
    MC_TRY(mc_check_feature_count((double)leaf->rows, count, context));
    MC_AUTO_NAMES mc_names names = {0};
    for (size_t k = 0; k < numeric; k++)
        MC_TRY(mc_name_numeric(columns, k, &names, context));
    MC_TRY(mc_name_levels(columns, &names, context));
    const mc_vector_rows *parts = &mc_set_of(leaf)->rows;
    MC_AUTO_MATRIX gsl_matrix *written = NULL;
    if ((parts->categories > 0 || !mc_is_dense(parts)) &&
        (written = mc_explicit_rows(leaf, context)) == NULL)
        return context->status;
    const gsl_matrix *rows = written != NULL ? written : parts->dense;
    features->values = mc_matrix_new(rows->size1, (size_t)count, context);
    if (features->values == NULL)
        return MC_NO_MEMORY;
    monomial term = {rows, &names, gamma, offset, degree};
    for (size_t j = 0, text = 0; j < features->values->size2; j++) {
        MC_TRY(add_name(&term, &features->names, context));
        text += strlen(features->names.text[j]);
        MC_TRY(mc_check_feature_text(text, context));
        set_column(&term, features->values, j);
        advance(&term, choices);
    }
    return MC_OK;
}
