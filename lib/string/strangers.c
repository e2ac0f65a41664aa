/* Telling the user that new strings are not written as the training strings were. */
#include "item/unicode.h"
#include "string/leaf.h"
#include "string/split.h"

/* The number of a symbol's folded text. A byte beyond ASCII has no case. */
static mc_status number_folded(mc_interner *folded, mc_span text, uint32_t *number,
                               mc_context *context)
{
    if (mc_character_at(text, 0).code < 0)
        return mc_intern(folded, text.data, text.size, number, context);
    size_t size = 0;
    MC_AUTO char *key = mc_compose((mc_passage){text, {"a symbol"}}, true, &size, context);
    return key != NULL ? mc_intern(folded, key, size, number, context) : context->status;
}

/* How many of the leaf's symbols training has in another letter case only. */
static mc_status count_recased(const mc_kernel *kernel, size_t total, size_t *count,
                               mc_context *context)
{
    const mc_string_leaf *leaf = kernel->state;
    const mc_string_leaf *training = mc_column_state(kernel);
    MC_AUTO_INTERNER mc_interner folded = {0};
    MC_AUTO bool *recased = mc_allocate(leaf->strings.symbol_count, sizeof *recased, context);
    if (recased == NULL)
        return MC_NO_MEMORY;
    size_t known = 0;
    for (uint32_t symbol = 0; symbol < leaf->strings.symbol_count; symbol++) {
        uint32_t number = 0;
        MC_TRY(number_folded(&folded, mc_symbol_text(leaf, training, symbol), &number, context));
        if (symbol < training->symbols.count)
            known = folded.count;
        else
            recased[symbol] = number < known;
    }
    for (size_t i = 0; i < total; i++)
        *count += recased[leaf->strings.symbols[i]];
    return MC_OK;
}

mc_status mc_note_strangers(const mc_kernel *kernel, mc_context *context)
{
    const mc_strings *strings = mc_strings_of(kernel);
    const mc_string_leaf *training = mc_column_state(kernel);
    const size_t total = strings->starts[strings->count * strings->strands];
    size_t strange = 0;
    for (size_t i = 0; i < total; i++)
        strange += strings->symbols[i] >= training->symbols.count;
    if (2 * strange <= total)
        return MC_OK;
    size_t recased = 0;
    if (!training->fold_case)
        MC_TRY(count_recased(kernel, total, &recased, context));
    if (2 * recased > strange)
        mc_note(context,
                "the new items share no feature with training%s: their letter case differs; train "
                "with kstring -i",
                strange < total ? ", or few" : "");
    else if (strange == total)
        mc_note(context, "the new items share no feature with training, which has none of their "
                         "symbols in either letter case");
    return MC_OK;
}
