/* From a kernel, labels and options to a recipe. */
#include "base/options.h"
#include "base/threads.h"
#include "kernel/core/copies.h"
#include "kernel/nodes/nodes.h"
#include "model/learner.h"
#include "tune/follow.h"
#include "tune/space.h"
#include "tune/targets.h"

#include <gsl/gsl_pow_int.h>
#include <gsl/gsl_statistics_double.h>

enum { FEWEST_ITEMS = 4 };

/* Whether the size of a term can be changed by a number in it. */
static bool has_weight(const mc_kernel *node)
{
    const mc_kernel_type *type = node->type;
    if (type == &mc_product_type)
        return has_weight(node->operands[0]) || has_weight(node->operands[1]);
    if (mc_is_marker(type) || type == &mc_shift_type || type == &mc_center_type)
        return has_weight(node->operands[0]);
    return type == &mc_sum_type || type == &mc_divide_type ||
           (mc_is_scaling(type) && type != &mc_tuned_type);
}

/* The same kernel with a weight for each term of a sum that has none. */
static mc_kernel *weigh_terms(mc_copies *copies, mc_kernel *node, bool is_term, mc_context *context)
{
    const bool stays = node->type == &mc_tuned_type || !mc_kernel_has_type(node, &mc_sum_type);
    mc_kernel *inner = stays ? node : mc_copy_of(copies, node);
    if (inner == NULL) {
        const bool is_sum = node->type == &mc_sum_type;
        MC_AUTO_KERNEL mc_kernel *first = weigh_terms(copies, node->operands[0], is_sum, context);
        MC_AUTO_KERNEL mc_kernel *second =
            first != NULL && node->type->arity == 2
                ? weigh_terms(copies, node->operands[1], is_sum, context)
                : NULL;
        inner = mc_keep_copy(copies, node, mc_node_like(node, first, second, context), context);
    }
    return is_term && !has_weight(node) ? mc_node_new(&mc_weight_type, inner, NULL, 1, context)
                                        : mc_kernel_retain(inner);
}

/* What an earlier tuning has learnt stays as it is. */
static bool is_frozen(const mc_kernel *node, const mc_kernel_parameter *parameter)
{
    if (node == NULL || node->type == &mc_tuned_type)
        return mc_depends_on(node, parameter);
    return is_frozen(node->operands[0], parameter) || is_frozen(node->operands[1], parameter);
}

/* Either the full name will do, as in K2.sigma, or the formula's own, as in sigma. */
static bool is_named(const mc_kernel_parameter *parameter, mc_span name)
{
    return mc_span_is(name, parameter->name) ||
           mc_span_is(name, parameter->node->formula->parameters[parameter->index].name);
}

static mc_status mark_fixed(const mc_parameter_list *list, const char *names, bool *fixed,
                            mc_context *context)
{
    for (const char *rest = names; rest != NULL;
         rest = strchr(rest, ',') != NULL ? strchr(rest, ',') + 1 : NULL) {
        const mc_span name = {rest, strcspn(rest, ",")};
        char known[MC_MESSAGE_SIZE] = "";
        bool found = false;
        for (size_t i = 0; i < list->count; i++) {
            const mc_kernel_parameter *own = &list->at[i];
            if (is_named(own, name) && own->candidates.count > 0)
                return mc_fail(context, MC_BAD_USAGE,
                               "%s has a list of candidates, so it cannot be fixed", own->name);
            found |= is_named(own, name);
            fixed[i] |= is_named(own, name);
            mc_list_name(known, own->name);
        }
        if (!found)
            return mc_fail(
                context, MC_BAD_USAGE, "the kernel has no parameter '%s' to fix; it has %s",
                mc_excerpt_of(name).text,
                list->count > 0 ? known
                                : "none with a name; --scales none keeps the columns alike");
    }
    return MC_OK;
}

static mc_status find_starts(mc_recipe *recipe, const mc_kernel *kernel, const char *fixed_names,
                             mc_context *context)
{
    MC_AUTO_PARAMETERS mc_parameter_list list = {0};
    MC_AUTO_GRID mc_grid grid = {0};
    MC_TRY(mc_kernel_parameters(kernel, &list, context));
    MC_TRY(mc_kernel_grid(kernel, &grid, context));
    MC_AUTO bool *fixed = mc_allocate(list.count, sizeof *fixed, context);
    MC_AUTO double *values = mc_allocate(list.count, sizeof *values, context);
    if (fixed == NULL || values == NULL)
        return MC_NO_MEMORY;
    MC_TRY(mark_fixed(&list, fixed_names, fixed, context));
    mc_names *names = &recipe->starts.names;
    for (size_t i = 0; i < list.count; i++) {
        const mc_kernel_parameter *own = &list.at[i];
        if (fixed[i] || own->range.whole || own->value <= 0 || own->candidates.count > 0 ||
            is_frozen(kernel, own) ||
            (own->node->type == &mc_power_type && own->value == floor(own->value)))
            continue;
        values[recipe->continuous++] = own->value;
        MC_TRY(mc_names_add_text(names, own->name, context));
    }
    MC_TRY(mc_names_add_all(names, &grid.names, context));
    gsl_matrix *starts = recipe->starts.values =
        mc_matrix_new(grid.values->size1, names->count, context);
    for (size_t row = 0; starts != NULL && row < starts->size1; row++)
        for (size_t j = 0; j < names->count; j++)
            mc_row(starts, row)[j] = j < recipe->continuous
                                         ? values[j]
                                         : mc_row(grid.values, row)[j - recipe->continuous];
    return starts != NULL ? MC_OK : MC_NO_MEMORY;
}

static mc_status take_targets(mc_recipe *recipe, const mc_kernel *kernel, const mc_targets *targets,
                              bool classify, mc_context *context)
{
    const size_t count = targets != NULL ? targets->headings.count : 0;
    if (count == 0)
        return mc_fail(context, MC_BAD_USAGE, "tuning needs labels");
    const mc_labels *first = targets->labels[0];
    if (count > 1 && classify)
        return mc_fail(context, MC_BAD_USAGE, "several targets must be amounts, not classes");
    const bool classes =
        count == 1 && (classify || first->values == NULL || first->classes.count == 2);
    for (size_t r = 0; r < count; r++)
        MC_TRY(mc_check_labels(kernel, targets->labels[r], classes, context));
    if (first->count < FEWEST_ITEMS)
        return mc_fail(context, MC_BAD_DATA, "tuning takes at least %d items, but there are %zu",
                       FEWEST_ITEMS, first->count);
    if (classes && first->classes.count > first->count - first->count / 4)
        return mc_fail(context, MC_BAD_DATA,
                       "%zu items have %zu classes, such as '%.40s', which is too many to learn "
                       "from; if they are amounts, write them as plain numbers",
                       first->count, first->classes.count, first->classes.text[0]);
    recipe->classes = classes ? first->classes.count : 0;
    recipe->targets = mc_matrix_new(count, first->count, context);
    if (recipe->targets == NULL)
        return MC_NO_MEMORY;
    for (size_t r = 0; r < count; r++)
        for (size_t i = 0; i < first->count; i++)
            mc_row(recipe->targets, r)[i] =
                classes ? (double)first->class_of[i] : targets->labels[r]->values[i];
    if (mc_labels_are_constant(recipe->targets))
        return mc_fail(context, MC_BAD_DATA,
                       "all items have the same label, so there is nothing to learn");
    return MC_OK;
}

/* Under squared errors, one wild label such as 9999 for a gap decides the whole fit. */
static void note_outliers(const mc_recipe *recipe, mc_context *context)
{
    enum { FEWEST_JUDGED = 20 };
    const size_t count = recipe->targets->size2;
    for (size_t r = 0; recipe->classes == 0 && count >= FEWEST_JUDGED && r < recipe->targets->size1;
         r++) {
        const double *row = mc_row(recipe->targets, r), mean = gsl_stats_mean(row, 1, count);
        const double least = gsl_stats_min(row, 1, count), most = gsl_stats_max(row, 1, count);
        const double farthest = most - mean > mean - least ? most : least;
        if (gsl_pow_2(farthest - mean) > gsl_stats_tss_m(row, 1, count, mean) / 2)
            mc_note(context,
                    "one label, %g, makes most of the variance, and will sway the fit; "
                    "check it, or take logarithms",
                    farthest);
    }
}

static mc_status check_scales(mc_kernel *kernel, mc_scales scales, mc_context *context)
{
    MC_AUTO const mc_kernel **leaves = mc_scalable_leaves(kernel, context);
    if (leaves == NULL)
        return MC_NO_MEMORY;
    if (leaves[0] != NULL || scales == MC_SCALES_CHOSEN || scales == MC_SCALES_NONE)
        return MC_OK;
    return mc_fail(context, MC_BAD_USAGE,
                   "only a lazy kernel of distances between dense rows has scales to learn, such "
                   "as that of kgram -z -k auto or -k gaussian; leave out --scales");
}

static mc_status write_recipe(mc_recipe *recipe, mc_kernel *kernel, const mc_targets *targets,
                              const mc_tune_options *options, mc_context *context)
{
    if (options->criterion > MC_CRITERION_LIKELIHOOD || options->scales > MC_SCALES_FULL)
        return mc_fail(context, MC_BAD_USAGE, "there is no such criterion or kind of scales");
    *recipe = (mc_recipe){options->criterion, options->scales};
    MC_TRY(check_scales(kernel, options->scales, context));
    MC_TRY(find_starts(recipe, kernel, options->fixed, context));
    MC_TRY(take_targets(recipe, kernel, targets, options->classify, context));
    note_outliers(recipe, context);
    if (mc_kernel_stored(mc_kernel_uncentered(kernel)) != NULL)
        mc_note(context,
                "a matrix has only its scale to learn; give its producer, such as kgram, -z");
    if (mc_kernel_has_type(kernel, &mc_tuned_type))
        mc_note(context, "what has been tuned before keeps its parameters, and only gets a weight");
    return MC_OK;
}

mc_kernel *mc_kernel_tune(mc_kernel *kernel, const mc_targets *targets,
                          const mc_tune_options *options, mc_context *context)
{
    MC_BLAS_THREADS(context->threads);
    mc_tune_options own;
    if (mc_copy_options(&own, sizeof own, options, context) != MC_OK ||
        mc_require_training(kernel, context) != MC_OK)
        return NULL;
    MC_AUTO_COPIES mc_copies copies = {0};
    MC_AUTO_KERNEL mc_kernel *weighted = weigh_terms(&copies, kernel, false, context);
    MC_AUTO_RECIPE mc_recipe recipe = {0};
    if (weighted == NULL || write_recipe(&recipe, weighted, targets, &own, context) != MC_OK)
        return NULL;
    size_t repeats = 0;
    mc_kernel *tuned =
        mc_follow_recipe(weighted, &recipe, mc_range(0, kernel->rows), &repeats, context);
    /* A few copies sway no score much. */
    if (tuned != NULL && repeats > kernel->rows / 20)
        mc_note(
            context,
            "%zu of the %zu items repeat another and its label, and are left out of the tuning; "
            "if they are copies, remove them, or cross-validation and intervals will be far too "
            "hopeful",
            repeats, kernel->rows);
    return tuned;
}
