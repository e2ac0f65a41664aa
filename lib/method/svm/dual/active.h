/* The variables that decomposition has not shrunk away, and the choice of a working set. */
#ifndef MERCER_METHOD_SVM_DUAL_ACTIVE_H
#define MERCER_METHOD_SVM_DUAL_ACTIVE_H

#include "method/svm/dual/problem.h"

typedef struct {
    mc_smo_variable *variable;
    size_t position; /* of its item among the active ones */
    double target;
    float at_upper, at_lower; /* infinity at that bound, else 0 */
    bool is_chosen;           /* for the working set */
} mc_active_variable;

typedef struct {
    mc_active_variable *first, *end;
    double highest; /* the highest gradient of those that can rise, or minus infinity */
    double lowest;  /* the lowest gradient of those that can fall, or infinity */
} mc_active_group;

typedef struct {
    mc_active_variable *variables; /* one group after the other */
    mc_active_group groups[MC_SMO_GROUPS];
    double violation; /* the largest of the KKT conditions */
    size_t items;
    double *product; /* Kw, for each position */

    mc_active_variable **chosen; /* the working set, the latest to join it last */
    size_t chosen_count;
} mc_active_set;

#define MC_AUTO_ACTIVE MC_CLEANUP(mc_active_clear)
void mc_active_clear(mc_active_set *set);

/* Begins with every variable whose bounds differ, at the position of its index, and with a copy of
 * the problem's Kw. Clear it even on failure. */
mc_status mc_active_open(mc_active_set *set, const mc_smo *problem, size_t most_chosen,
                         mc_context *context);

static inline const mc_active_variable *mc_active_end(const mc_active_set *set)
{
    return set->groups[MC_SMO_GROUPS - 1].end;
}

static inline double mc_active_gradient(const mc_active_set *set, const mc_active_variable *at)
{
    return at->target - set->product[at->position];
}

static inline void mc_active_set_value(mc_active_variable *at, double value)
{
    at->variable->value = value;
    at->at_upper = value < at->variable->upper ? 0 : INFINITY;
    at->at_lower = value > at->variable->lower ? 0 : INFINITY;
}

/* Finds the violation and the extremes of each group, which the functions below rely on. */
void mc_active_scan(mc_active_set *set);

/* Chooses at most so many variables: the worst violators, and free ones from the last choice. */
void mc_active_choose(mc_active_set *set, size_t most);

/* Lists the positions that shrinking would keep, and returns their number. They are those with a
 * variable that is chosen, free, or in a violating pair. Moved receives the new position for each
 * old one, or SIZE_MAX. */
size_t mc_active_survivors(const mc_active_set *set, size_t *kept, size_t *moved);

/* Drops the variables of all the other positions. The working set stays, but not its order. */
void mc_active_shrink(mc_active_set *set, mc_index kept, const size_t *moved);

#endif
