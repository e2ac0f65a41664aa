#include "method/svm/dual/subproblem.h"

#include <stdlib.h>

/* The variables outside the working set will soon move too, so a closer solution would be wasted.
 */
static const double REDUCTION = 0.1;
enum { MOST_STEPS_EACH = 10 };

void mc_free_subproblem_variable(mc_subproblem **variable)
{
    if (*variable == NULL)
        return;
    free((*variable)->block.entries.data);
    free((*variable)->sums);
    free(*variable);
}

mc_subproblem *mc_subproblem_new(const mc_smo *problem, size_t size, mc_context *context)
{
    MC_AUTO_SUBPROBLEM mc_subproblem *part = mc_allocate(1, sizeof *part, context);
    if (part == NULL)
        return NULL;
    const size_t padded = size + (size_t)MC_SMO_GROUPS * MC_BLOCK_PADDING;
    part->block.tau = (float)(MC_SMO_TAU * problem->rows->scale);
    part->block.entries.data = mc_allocate_raw(padded * padded, sizeof(float), context);
    part->sums = mc_allocate(problem->rows->items.count, sizeof *part->sums, context);
    return part->block.entries.data != NULL && part->sums != NULL ? MC_TAKE(part) : NULL;
}

/* Returns where the next group starts. */
static size_t list_group(mc_subproblem *part, const mc_active_set *active, size_t group)
{
    mc_block *block = &part->block;
    const double middle = active->groups[group].highest / 2 + active->groups[group].lowest / 2;
    size_t t = block->starts[group];
    for (size_t i = 0; i < active->chosen_count; i++) {
        mc_active_variable *at = active->chosen[i];
        if (at->variable->group != group)
            continue;
        block->variables[t] = *at->variable;
        block->gradient[t] = (float)((mc_active_gradient(active, at) - middle) / block->unit);
        part->members[t] = at;
        part->positions[t++] = at->position;
    }
    for (; t % MC_BLOCK_PADDING != 0; t++) {
        block->variables[t] = (mc_smo_variable){0};
        block->gradient[t] = 0;
        part->members[t] = NULL;
        part->positions[t] = part->positions[0];
    }
    return t;
}

/* In regression, two members may be variables of one item. */
static void take_values(mc_subproblem *part)
{
    const size_t size = part->block.starts[MC_SMO_GROUPS];
    const mc_smo_variable *solved = part->block.variables;
    for (size_t t = 0; t < size; t++)
        if (part->members[t] != NULL) {
            part->sums[part->positions[t]] += solved[t].value - part->members[t]->variable->value;
            mc_active_set_value(part->members[t], solved[t].value);
        }
    part->changed = 0;
    for (size_t t = 0; t < size; t++) {
        double *sum = &part->sums[part->positions[t]];
        if (*sum != 0)
            part->changes[part->changed++] =
                (mc_row_term){part->positions[t], *sum, mc_smo_is_free(&solved[t])};
        *sum = 0;
    }
}

/* Negative curvature among floats may be just their rounding, so the kernel itself is asked. */
static mc_status check_curvature(const mc_block *block, mc_smo *problem, mc_context *context)
{
    if (block->least_curvature >= 0)
        return MC_OK;
    const mc_cache *rows = problem->rows;
    const size_t first = block->variables[block->least_curved[0]].index;
    const size_t second = block->variables[block->least_curved[1]].index;
    double between;
    gsl_matrix entry = mc_view(&between, 1, 1);
    MC_TRY(mc_kernel_fill(rows->gram->kernel, mc_slice(rows->items, first, 1),
                          mc_slice(rows->items, second, 1), &entry, context));
    mc_smo_meet_curvature(problem, first, second, between);
    return MC_OK;
}

mc_status mc_subproblem_solve(mc_subproblem *part, mc_smo *problem, const mc_active_set *active,
                              const mc_single_rows *rows, double goal, mc_context *context)
{
    mc_block *block = &part->block;
    block->unit = active->violation;
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        block->starts[g + 1] = list_group(part, active, g);
    const size_t size = block->starts[MC_SMO_GROUPS];
    block->entries = mc_single_view(block->entries.data, size, size);
    MC_TRY(mc_single_rows_block(rows, mc_list(part->positions, size), &block->entries, context));
    part->steps = mc_block_solve(block, (float)fmax(REDUCTION, goal / 2 / block->unit),
                                 MOST_STEPS_EACH * size);
    take_values(part);
    return check_curvature(block, problem, context);
}
