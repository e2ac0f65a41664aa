/* The readers of saved kernels and models, and of expressions. */
#include "fuzz/use.h"

#include "io/text/literal.h"
#include "model/predict.h"
#include "tune/follow.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static bool use_model(mc_source *source, size_t choice, mc_context *context)
{
    static const char *const items[] = {"1,2,3,4\n0,1,0,2\n", "a\tacgt\n", "(S (A a))\n", "1-2\n"};
    MC_AUTO_MODEL mc_model *model = mc_model_read(source, context);
    if (model == NULL)
        return false;
    for (mc_result result = MC_ANSWERS; result <= MC_CLASS_SCORES; result++)
        gsl_matrix_free(mc_model_evaluate(model, result, model->kernel, context));
    const char *text = PICK(choice, items);
    MC_AUTO_SOURCE mc_source *new_items = open_input((mc_span){text, strlen(text)}, context);
    gsl_matrix_free(mc_model_apply(model, MC_ANSWERS, &new_items, 1, context));
    return true;
}

/* The size and the checksum are made right, as a hostile writer would make them. */
static bool run_saved(mc_span input, size_t choice, mc_context *context)
{
    enum { KIND = 12, SIZE_AND_CHECKSUM = 16, VALUES = 32 };
    MC_AUTO char *bytes = mc_duplicate(input.data, input.size, 1, context);
    assert(bytes != NULL);
    if (input.size >= VALUES) {
        const uint64_t seal[] = {input.size - VALUES,
                                 XXH3_64bits(bytes + VALUES, input.size - VALUES)};
        memcpy(bytes + SIZE_AND_CHECKSUM, seal, sizeof seal);
    }
    MC_AUTO_SOURCE mc_source *source = open_input((mc_span){bytes, input.size}, context);
    if (input.size > KIND && bytes[KIND] == MC_SAVED_MODEL)
        return use_model(source, choice, context);
    MC_AUTO_DECODER mc_decoder decoder = {0};
    if (mc_decoder_read(&decoder, source, MC_SAVED_KERNEL, context) != MC_OK)
        return false;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_get_kernel(&decoder);
    if (mc_decoder_finish(&decoder) != MC_OK)
        return false;
    /* Now and then any recipe in it is followed, as in a fold of cross-validation. */
    const mc_index fold = mc_range(0, mc_min(CORNER, mc_kernel_rows(kernel)));
    const bool retunes = !mc_kernel_is_bound(kernel) && pick(&choice, 8) == 0;
    return use_kernel(retunes ? mc_kernel_retune(kernel, fold, context) : MC_TAKE(kernel), context);
}

/* What is typed on a command line: an expression, a matrix, or a list of columns. */
static bool run_expression(mc_span input, size_t choice, mc_context *context)
{
    static const char table[] = "a,b,c\n1,2,0\n3,1,1\n0,0,0\n";
    MC_AUTO char *text = strndup(input.data, input.size);
    assert(text != NULL);
    if (mc_is_literal(text)) {
        MC_AUTO_MATRIX gsl_matrix *matrix = mc_literal_read(text, "literal", context);
        return matrix != NULL;
    }
    const bool columns = pick(&choice, 4) == 0;
    MC_AUTO_SOURCE mc_source *source = open_input((mc_span){table, strlen(table)}, context);
    MC_AUTO_KERNEL mc_kernel *kernel =
        mc_vector_read(source, &(mc_vector_options){.keep = columns ? text : NULL}, context);
    if (columns)
        return kernel != NULL;
    mc_kernel *const operands[] = {kernel, kernel};
    return use_kernel(mc_kernel_compose(text, operands, MC_COUNT(operands), context), context);
}

const fuzz_target fuzz_kernels[] = {
    {"saved", run_saved},
    {"expression", run_expression},
    {0},
};
