/* sum     = product { ("+" | "-") product }
 * product = signed { ("*" | "/") signed }
 * signed  = ("+" | "-") signed | atom [ "^" signed ]
 * atom    = number | "I" | "K" [digits] | "(" sum ")" | function "(" arguments ")"
 *
 * Parts made of numbers alone are worked out as they are read, and leave no steps. */
#include "io/text/number.h"
#include "kernel/expression/expression.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NESTING = 200, MOST_STEPS = 2048 };

typedef struct {
    const char *text, *end, *at;
    size_t operands;
    size_t depth;
    mc_expression *expression;
    mc_context *context;
} parser;

/* A part that has been read: a number, or a kernel whose steps have been emitted. */
typedef struct {
    bool is_kernel;
    double number;
} term;

static const struct {
    const char *name;
    const mc_kernel_type *type;
} functions[] = {
    {"normalize", &mc_normalize_type},
    {"normalise", &mc_normalize_type},
    {"center", &mc_center_type},
    {"centre", &mc_center_type},
    {"exp", &mc_exp_type},
    {"gaussian", &mc_feature_gaussian_type},
    {"tanimoto", &mc_tanimoto_type},
    {"outer", &mc_outer_type},
};

void mc_expression_clear(mc_expression *expression)
{
    free(MC_TAKE(expression->steps));
}

bool mc_expression_has(const mc_expression *expression, const mc_kernel_type *type, size_t number)
{
    for (size_t i = 0; i < expression->count; i++)
        if (expression->steps[i].type == type && expression->steps[i].number == (double)number)
            return true;
    return false;
}

static mc_status parse_sum(parser *self, term *result);

static mc_status syntax_error(const parser *self, const char *cause)
{
    return mc_fail(self->context, MC_BAD_USAGE, "expression:1:%td: %s", self->at - self->text + 1,
                   cause);
}

static char next_character(parser *self)
{
    self->at += strspn(self->at, " \t\r\n");
    return *self->at;
}

static bool accept(parser *self, char character)
{
    const bool found = next_character(self) == character;
    self->at += found;
    return found;
}

static mc_status emit(parser *self, const mc_kernel_type *type, double number)
{
    mc_expression *expression = self->expression;
    if (!isfinite(number))
        return syntax_error(self, "a number before this point is not finite");
    if (expression->count >= MOST_STEPS)
        return syntax_error(self, "the expression has more than the limit of 2048 operations");
    MC_TRY(mc_reserve(&expression->steps, &expression->capacity, expression->count + 1,
                      sizeof *expression->steps, self->context));
    expression->steps[expression->count++] = (mc_operation){type, number};
    if (type == &mc_power_type && (number < 0 || number != floor(number)))
        expression->violation = number < 0 ? "a negative power" : "a fractional power";
    else if (number < 0)
        expression->violation = "a minus";
    return MC_OK;
}

/* A number where a kernel is needed stands for a matrix full of it. */
static mc_status make_kernel(parser *self, term *part)
{
    if (part->is_kernel)
        return MC_OK;
    part->is_kernel = true;
    MC_TRY(emit(self, &mc_identity_type, 0));
    MC_TRY(emit(self, &mc_scale_type, 0));
    return emit(self, &mc_shift_type, part->number);
}

static mc_status negate(parser *self, term *part)
{
    part->number = -part->number;
    return part->is_kernel ? emit(self, &mc_scale_type, -1) : MC_OK;
}

/* Adds or multiplies, with the first type between two kernels and the second with a number. */
static mc_status join(parser *self, term *left, term right, const mc_kernel_type *between_kernels,
                      const mc_kernel_type *with_number)
{
    if (left->is_kernel && right.is_kernel)
        return emit(self, between_kernels, 0);
    if (left->is_kernel || right.is_kernel) {
        const double number = left->is_kernel ? right.number : left->number;
        left->is_kernel = true;
        return emit(self, with_number, number);
    }
    left->number =
        with_number == &mc_shift_type ? left->number + right.number : left->number * right.number;
    return MC_OK;
}

static mc_status parse_operand(parser *self, const mc_kernel_type *type)
{
    if (!accept(self, 'K'))
        return syntax_error(self, "outer takes an operand, as in outer(K1)");
    const size_t digits = strspn(self->at, "0123456789");
    const size_t number = digits > 0 ? strtoul(self->at, NULL, 10) : 1;
    if (number == 0 || number > self->operands)
        return mc_fail(
            self->context, MC_BAD_USAGE, "the expression uses K%zu, but there %s %zu file%s",
            number, self->operands == 1 ? "is" : "are", self->operands, mc_plural(self->operands));
    self->at += digits;
    if (mc_expression_has(self->expression,
                          type == &mc_outer_type ? &mc_input_type : &mc_outer_type, number - 1))
        return syntax_error(self, "a file cannot be both a kernel and the column of outer()");
    return emit(self, type, (double)(number - 1));
}

static mc_status parse_arguments(parser *self, const mc_kernel_type *type, term *result)
{
    if (type == &mc_outer_type)
        return parse_operand(self, type);
    MC_TRY(parse_sum(self, result));
    if (type == &mc_exp_type && !result->is_kernel) {
        result->number = exp(result->number);
        return MC_OK;
    }
    MC_TRY(make_kernel(self, result));
    term sigma = {0};
    if (type == &mc_feature_gaussian_type) {
        if (!accept(self, ','))
            return syntax_error(self, "gaussian takes a kernel and a width, as in gaussian(K, 2)");
        MC_TRY(parse_sum(self, &sigma));
        if (sigma.is_kernel || !(sigma.number > 0))
            return syntax_error(self, "the width of gaussian must be a number above 0");
    }
    return emit(self, type, sigma.number);
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalpha((unsigned char)text[length]))
        length++;
    return length;
}

static const mc_kernel_type *function_named(const char *text, size_t length)
{
    for (size_t i = 0; i < MC_COUNT(functions); i++)
        if (strlen(functions[i].name) == length && memcmp(functions[i].name, text, length) == 0)
            return functions[i].type;
    return NULL;
}

static mc_status close_parenthesis(parser *self)
{
    return accept(self, ')') ? MC_OK : syntax_error(self, "expected an operator or ')'");
}

static mc_status parse_atom(parser *self, term *result)
{
    const char first = next_character(self);
    const size_t length = word_length(self->at);
    *result = (term){.is_kernel = true};
    if (accept(self, '(')) {
        MC_TRY(parse_sum(self, result));
        return close_parenthesis(self);
    }
    if (length == 0) {
        const char *end = mc_number_scan(self->at, self->end, &result->number);
        if (end == self->at)
            return syntax_error(self, "expected a number, K, I, a function or '('");
        self->at = end;
        result->is_kernel = false;
        return MC_OK;
    }
    if (length == 1 && first == 'K')
        return parse_operand(self, &mc_input_type);
    if (length == 1 && accept(self, 'I'))
        return emit(self, &mc_identity_type, 0);
    const mc_kernel_type *function = function_named(self->at, length);
    if (function == NULL)
        return syntax_error(self,
                            "unknown name; the names are K, K1, K2, ..., I, normalize, center, "
                            "exp, gaussian, tanimoto and outer");
    self->at += length;
    if (!accept(self, '('))
        return syntax_error(self, "expected '('");
    MC_TRY(parse_arguments(self, function, result));
    return close_parenthesis(self);
}

static mc_status parse_signed(parser *self, term *result);

static mc_status parse_power(parser *self, term *result)
{
    MC_TRY(parse_atom(self, result));
    if (!accept(self, '^'))
        return MC_OK;
    term exponent = {0};
    MC_TRY(parse_signed(self, &exponent));
    if (exponent.is_kernel)
        return syntax_error(self, "an exponent must be a number; for e to a kernel, write exp(K)");
    result->number = pow(result->number, exponent.number);
    return result->is_kernel ? emit(self, &mc_power_type, exponent.number) : MC_OK;
}

static mc_status parse_signed(parser *self, term *result)
{
    if (++self->depth > MOST_NESTING)
        return syntax_error(self, "the expression is nested beyond the limit of 200 levels");
    const bool negative = accept(self, '-');
    MC_TRY(negative || accept(self, '+') ? parse_signed(self, result) : parse_power(self, result));
    self->depth--;
    return negative ? negate(self, result) : MC_OK;
}

static mc_status divide(parser *self, term *left, term right)
{
    if (right.is_kernel || right.number == 0)
        return syntax_error(self, "a divisor must be a number other than 0");
    left->number /= right.number;
    return left->is_kernel ? emit(self, &mc_divide_type, right.number) : MC_OK;
}

static mc_status parse_product(parser *self, term *result)
{
    MC_TRY(parse_signed(self, result));
    for (;;) {
        const bool dividing = accept(self, '/');
        if (!dividing && !accept(self, '*'))
            return MC_OK;
        term right = {0};
        MC_TRY(parse_signed(self, &right));
        MC_TRY(dividing ? divide(self, result, right)
                        : join(self, result, right, &mc_product_type, &mc_scale_type));
    }
}

static mc_status parse_sum(parser *self, term *result)
{
    MC_TRY(parse_product(self, result));
    for (;;) {
        const bool subtracting = accept(self, '-');
        if (!subtracting && !accept(self, '+'))
            return MC_OK;
        term right = {0};
        MC_TRY(parse_product(self, &right));
        if (subtracting)
            MC_TRY(negate(self, &right));
        MC_TRY(join(self, result, right, &mc_sum_type, &mc_shift_type));
    }
}

mc_status mc_expression_parse(const char *text, size_t operands, mc_expression *expression,
                              mc_context *context)
{
    parser self = {text, text + strlen(text), text, operands, 0, expression, context};
    term whole = {0};
    MC_TRY(parse_sum(&self, &whole));
    if (next_character(&self) != '\0')
        return syntax_error(&self, "expected one of + - * / ^");
    return make_kernel(&self, &whole);
}

bool mc_is_negated_expression(const char *text)
{
    if (text[0] != '-' || text[1] == '\0')
        return false;
    const size_t length = word_length(text + 1);
    return strchr("0123456789.( KI", text[1]) != NULL ||
           (function_named(text + 1, length) != NULL && strchr(text, '(') != NULL);
}
