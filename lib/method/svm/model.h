/* How the models of support vector machines are laid out.
 *
 * Regression, one class, and one class against the rest are linear models. A model that votes has a
 * score for each pair of classes. Its support is sorted by class, and an item has a weight against
 * each class but its own. On landmarks it is linear too, with no counts. */
#ifndef MERCER_METHOD_SVM_MODEL_H
#define MERCER_METHOD_SVM_MODEL_H

#include "method/svm/machine.h"
#include "model/model.h"

/* It owns what it points to. */
typedef struct {
    mc_sigmoid *sigmoids;   /* for each score; NULL unless the model gives probabilities */
    size_t *first_items;    /* of each class in training, to break ties; NULL unless it votes */
    size_t *support_counts; /* of each class; NULL unless it votes, and on landmarks */
    /* False on landmarks, and where a file of release 0.1.0 does not tell. */
    bool has_support_vectors;
    double tube; /* the epsilon of a regression; else 0, as in such a file */
} mc_svm_state;

static inline size_t mc_pair_count(size_t classes)
{
    return classes * (classes - 1) / 2;
}

/* Pairs go 0/1, 0/2, ..., 1/2, ...; a positive score speaks for the second class. */
static inline size_t mc_pair_at(size_t classes, size_t first, size_t second)
{
    return mc_pair_count(classes) - mc_pair_count(classes - first) + (second - first - 1);
}

static inline size_t mc_weight_column(size_t own, size_t other)
{
    return other - (other > own);
}

#endif
