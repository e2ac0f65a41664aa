#include "method/svm/dual/active.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Violators are ranked only this finely, which takes no sorting. */
enum { RANKS = 1024 };

/* The most of a working set that stays for the next. */
enum { KEPT_EIGHTHS = 5 };

void mc_active_clear(mc_active_set *set)
{
    free(set->variables);
    free(set->product);
    free(set->chosen);
}

mc_status mc_active_open(mc_active_set *set, const mc_smo *problem, size_t most_chosen,
                         mc_context *context)
{
    const size_t items = problem->rows->items.count;
    *set = (mc_active_set){
        .variables = mc_allocate_raw(problem->count, sizeof *set->variables, context),
        .items = items,
        .product = mc_duplicate(problem->product, items, sizeof *set->product, context),
        .chosen = mc_allocate_raw(most_chosen, sizeof(mc_active_variable *), context)};
    if (set->variables == NULL || set->product == NULL || set->chosen == NULL)
        return MC_NO_MEMORY;
    mc_active_variable *next = set->variables;
    for (size_t g = 0; g < MC_SMO_GROUPS; g++) {
        set->groups[g].first = next;
        for (mc_smo_variable *at = problem->variables; at < problem->variables + problem->count;
             at++)
            if (at->group == g && at->lower < at->upper) {
                *next = (mc_active_variable){at, at->index, at->target};
                mc_active_set_value(next++, at->value);
            }
        set->groups[g].end = next;
    }
    return MC_OK;
}

void mc_active_scan(mc_active_set *set)
{
    set->violation = -INFINITY;
    for (mc_active_group *group = set->groups; group < set->groups + MC_SMO_GROUPS; group++) {
        double highest = -INFINITY, lowest = INFINITY;
        for (const mc_active_variable *at = group->first; at < group->end; at++) {
            const double gradient = mc_active_gradient(set, at);
            const double rising = gradient - at->at_upper, falling = gradient + at->at_lower;
            highest = rising > highest ? rising : highest;
            lowest = falling < lowest ? falling : lowest;
        }
        group->highest = highest;
        group->lowest = lowest;
        set->violation = fmax(set->violation, highest - lowest);
    }
}

static void choose(mc_active_set *set, mc_active_variable *at)
{
    at->is_chosen = true;
    set->chosen[set->chosen_count++] = at;
}

/* Keeps the free variables that joined last. Without them the working sets would zigzag. */
static void keep_latest(mc_active_set *set, size_t most)
{
    size_t first = set->chosen_count;
    for (size_t i = set->chosen_count; i-- > 0;) {
        mc_active_variable *at = set->chosen[i];
        at->is_chosen = set->chosen_count - first < most && mc_smo_is_free(at->variable);
        if (at->is_chosen)
            set->chosen[--first] = at;
    }
    set->chosen_count -= first;
    memmove(set->chosen, set->chosen + first, set->chosen_count * sizeof(mc_active_variable *));
}

/* How far a variable's gradient lies beyond the opposite extreme, if it can move that way. */
static double excess_of(const mc_active_set *set, const mc_active_group *group,
                        const mc_active_variable *at, bool rises)
{
    const double gradient = mc_active_gradient(set, at);
    return rises ? gradient - at->at_upper - group->lowest
                 : group->highest - gradient - at->at_lower;
}

/* Adds the worst of a group's violators that can rise, or of those that can fall. */
static void add_violators(mc_active_set *set, const mc_active_group *group, bool rises,
                          size_t wanted)
{
    const double density = (RANKS - 1) / (group->highest - group->lowest);
    uint32_t counts[RANKS] = {0};
    for (const mc_active_variable *at = group->first; at < group->end; at++) {
        const double rank = excess_of(set, group, at, rises) * density;
        const double above = rank > 0 ? rank : 0;
        counts[(int)(above < RANKS - 1 ? above : RANKS - 1)] += !at->is_chosen;
    }
    size_t last = RANKS - 1;
    for (; last > 1 && counts[last] < wanted; last--)
        wanted -= counts[last];
    for (mc_active_variable *at = group->first; at < group->end; at++) {
        const double rank = excess_of(set, group, at, rises) * density;
        if (!(rank >= (double)last) || at->is_chosen)
            continue;
        const bool is_tied = last == RANKS - 1 || rank < (double)last + 1;
        if (!is_tied || wanted > 0) {
            wanted -= is_tied;
            choose(set, at);
        }
    }
}

void mc_active_choose(mc_active_set *set, size_t most)
{
    keep_latest(set, most * KEPT_EIGHTHS / 8);
    const mc_active_group *violated[MC_SMO_GROUPS];
    size_t count = 0;
    for (size_t g = 0; g < MC_SMO_GROUPS; g++)
        if (set->groups[g].highest > set->groups[g].lowest)
            violated[count++] = &set->groups[g];
    for (size_t side = 0; side < 2 * count; side++)
        add_violators(set, violated[side / 2], side % 2 == 0,
                      (most - set->chosen_count) / (2 * count - side));
}

size_t mc_active_survivors(const mc_active_set *set, size_t *kept, size_t *moved)
{
    memset(moved, 0, set->items * sizeof *moved);
    for (const mc_active_group *group = set->groups; group < set->groups + MC_SMO_GROUPS; group++)
        for (const mc_active_variable *at = group->first; at < group->end; at++)
            moved[at->position] |= (size_t)(excess_of(set, group, at, true) >= 0) |
                                   (size_t)(excess_of(set, group, at, false) >= 0) | at->is_chosen;
    size_t count = 0;
    for (size_t p = 0; p < set->items; p++) {
        const size_t stays = moved[p];
        kept[count] = p;
        moved[p] = stays ? count : SIZE_MAX;
        count += stays;
    }
    return count;
}

void mc_active_shrink(mc_active_set *set, mc_index kept, const size_t *moved)
{
    mc_active_variable *next = set->variables;
    set->chosen_count = 0;
    for (mc_active_group *group = set->groups; group < set->groups + MC_SMO_GROUPS; group++) {
        const mc_active_variable *at = group->first;
        for (group->first = next; at < group->end; at++)
            if (moved[at->position] != SIZE_MAX) {
                *next = *at;
                next->position = moved[next->position];
                if (next->is_chosen)
                    choose(set, next);
                next++;
            }
        group->end = next;
    }
    set->items = kept.count;
    for (size_t p = 0; p < kept.count; p++)
        set->product[p] = set->product[kept.list[p]];
}
