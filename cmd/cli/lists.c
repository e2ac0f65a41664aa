#include "lists.h"

#include "io/text/number.h"
#include "kernel/core/candidates.h"
#include "kernel/core/type.h"

#include <string.h>

static const mc_choice *chosen;            /* the target of cli_setting */
static cli_numbers lists[MC_MAX_SETTINGS]; /* for each of its settings */

static bool parse_numbers(const char *text, double least, cli_numbers *list)
{
    for (list->count = 0; list->count < MC_MAX_CANDIDATES; text++) {
        const size_t length = strcspn(text, ",");
        double *value = &list->values[list->count++];
        if (!mc_number_parse(text, length, value) || !isfinite(*value) || *value < least)
            return false;
        text += length;
        if (*text == '\0')
            return true;
    }
    return false;
}

mc_status cli_number_list(const cli_option *option, const char *text, mc_context *context)
{
    if (parse_numbers(text, 0, option->target))
        return MC_OK;
    return cli_reject(option, text, "a number from 0, or up to 256 of them between commas",
                      context);
}

/* A long list is cut, so that the message has room for its cause. */
static mc_status reject_list(const cli_option *option, const char *text, mc_context *context)
{
    enum { SHOWN = 60 };
    return mc_fail(context, MC_BAD_USAGE,
                   "--%s: '%.*s%s' is not a list of up to %d finite numbers between commas",
                   option->name, SHOWN, text, strlen(text) > SHOWN ? "..." : "", MC_MAX_CANDIDATES);
}

mc_status cli_setting(const cli_option *option, const char *text, mc_context *context)
{
    mc_choice *choice = option->target;
    size_t i = 0;
    while (i + 1 < MC_MAX_SETTINGS && choice->settings[i].name != NULL &&
           strcmp(choice->settings[i].name, option->name) != 0)
        i++;
    if (!parse_numbers(text, -INFINITY, &lists[i]))
        return strchr(text, ',') != NULL ? reject_list(option, text, context)
                                         : cli_reject(option, text, "a finite number", context);
    choice->settings[i].name = option->name;
    choice->settings[i].value = lists[i].values[0];
    chosen = choice;
    return MC_OK;
}

static mc_value_list list_of(size_t setting)
{
    return (mc_value_list){lists[setting].values, lists[setting].count};
}

mc_value_list cli_candidates(mc_kernel *leaf, size_t parameter)
{
    for (size_t i = 0; i < MC_MAX_SETTINGS; i++)
        if (lists[i].count > 1 &&
            strcmp(chosen->settings[i].name, leaf->formula->parameters[parameter].name) == 0)
            return list_of(i);
    return (mc_value_list){&leaf->parameters[parameter], 1};
}

mc_status cli_check_lists(const cli_session *session, mc_formula_table formulas, bool bound)
{
    mc_context *context = session->context;
    double combinations = 1;
    for (size_t i = 0; i < MC_MAX_SETTINGS; i++) {
        if (lists[i].count < 2)
            continue;
        const char *name = chosen->settings[i].name;
        if (session->style.form != MC_LAZY || bound)
            return mc_fail(
                context, MC_BAD_USAGE,
                "--%s has a list of candidates, which needs -z%s, and then a method's -v "
                "or ktune to choose among them",
                name, bound ? " without -r" : "");
        double values[MC_MAX_PARAMETERS];
        const mc_formula *formula = mc_formula_choose(formulas, chosen, values, context);
        if (formula == NULL)
            return context->status;
        MC_TRY(mc_check_candidates(formula, name, list_of(i), &(size_t){0}, context));
        combinations *= (double)lists[i].count;
    }
    return mc_check_combinations(combinations, context);
}

mc_status cli_attach_lists(const cli_session *session, mc_kernel *kernel)
{
    for (size_t i = 0; i < MC_MAX_SETTINGS; i++)
        if (lists[i].count > 1)
            MC_TRY(mc_kernel_set_candidates(kernel, chosen->settings[i].name, list_of(i),
                                            session->context));
    return MC_OK;
}
