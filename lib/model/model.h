/* What is inside a model, and what a method says of its own models. */
#ifndef MERCER_MODEL_MODEL_H
#define MERCER_MODEL_MODEL_H

#include "kernel/core/kernel.h"
#include "mercer/model.h"

/* A saved model ends with at most this many matrices of its method's own. */
enum { MC_SAVED_EXTRAS = 4 };

/* Work that all batches of new items share. It is not saved, and any part may be NULL. */
typedef struct {
    gsl_matrix *factor, *calibration;
    gsl_matrix *primal; /* see primal.h */
} mc_prepared;

/* Only the name is required. Where a function takes a kernel, that is prepared, and its columns are
 * the items of the model's kernel. The caller frees each matrix that is returned. */
typedef struct {
    const char *name; /* stands for the method in saved files, and in messages */

    /* A method whose models are saved under several names lists the others here, ended by NULL. A
     * variant is 0 for the name above, and counts through this list from 1. */
    const char *const *other_names;
    size_t (*variant)(const mc_model *model);

    size_t state_size;          /* of model->state, which begins as zeros */
    void (*clear)(void *state); /* frees what the state points to, even if it is only partly set */

    size_t (*version)(const mc_model *model); /* the lowest that can hold it, if above 1 */

    /* Puts the state as matrices, and returns how many. */
    size_t (*save)(const mc_model *model, mc_encoder *encoder);
    /* Sets the state from those matrices, which may be NULL or of any shape; it may take them away.
     * It reports failure through the decoder. The rest of the model is loaded, and it is known that
     * the weights have a column, and a row for each item of a support that is not empty; that the
     * offsets are one row with as many columns as there are headings, if there are any; and that
     * all numbers are finite. By default it expects mc_model_is_linear. */
    void (*load)(mc_model *model, size_t variant, gsl_matrix *extras[MC_SAVED_EXTRAS],
                 mc_decoder *decoder);

    /* By default: (the kernel's columns of the support) x weights + offsets. */
    gsl_matrix *(*scores)(const mc_model *model, mc_kernel *kernel, mc_context *context);
    /* If a score of those is its offset plus a weighted sum over the support: lists the rows of the
     * support that take part, with their weights, and returns how many. */
    size_t (*terms)(const mc_model *model, size_t score, size_t *rows, double *weights);

    /* Sets each row's index among the classes. By default the largest score wins, the first on a
     * tie; or, given one score, the second class if that is above 0. */
    mc_status (*classify)(const mc_model *model, const gsl_matrix *scores, double *answers,
                          mc_context *context);

    /* Sets MC_CLASS_SCORES, which begin as zeros. By default they are the scores. */
    mc_status (*class_scores)(const mc_model *model, const gsl_matrix *scores, gsl_matrix *result,
                              mc_context *context);

    gsl_matrix *(*probabilities)(const mc_model *model, const gsl_matrix *scores,
                                 mc_context *context);
    gsl_matrix *(*variances)(const mc_model *model, mc_kernel *kernel, mc_context *context);
    /* How far the interval of each score reaches to either side, at the model's level. */
    gsl_matrix *(*margins)(const mc_model *model, mc_kernel *kernel, mc_context *context);

    /* If only some of the method's models give one of those three results, it fails for the rest.
     */
    mc_status (*check_result)(const mc_model *model, mc_result result, mc_context *context);

    /* Adds what is missing of the work for a result that has passed the check. Those three
     * functions are called only on a model that has been prepared so. */
    mc_status (*prepare)(const mc_model *model, mc_result result, mc_prepared *prepared,
                         mc_context *context);
    /* For the method's own prepare: sets the calibration of a model that is fitted already. */
    mc_status (*calibrate)(const mc_model *model, mc_prepared *prepared, mc_context *context);

    bool unsupervised; /* its scores are coordinates, which no label could prove right */
    bool clusters;     /* its classes are numbers that it made up, which match no labels */
} mc_method;

/* Every method that a saved file may name, ended by NULL. It is defined in lib/catalog.c. */
extern const mc_method *const mc_methods[];
extern const mc_method mc_pca_method, mc_svm_method, mc_fisher_method, mc_cca_method;
extern const mc_method mc_ridge_method, mc_low_rank_ridge_method, mc_smooth_method;
extern const mc_method mc_spectral_method, mc_kmeans_method;

/* It owns all that it points to but its method. */
struct mc_model {
    const mc_method *method;
    mc_kernel *kernel; /* prepared */
    size_t *support;   /* the item of each row of weights, in any order; NULL if they are all, in
                          order. A saved model keeps no other items if the kernel can do without. */
    gsl_matrix *weights;
    gsl_matrix *offsets; /* one row, with a column for each score */
    mc_names headings;   /* of the scores; may be empty */
    mc_names classes;    /* of a classifier */
    void *state;         /* the method's own struct */
    mc_prepared prepared;
    double level; /* of its intervals; it is not saved */
};

#define MC_DEFAULT_LEVEL 0.95

#define MC_AUTO_MODEL MC_CLEANUP(mc_free_model_variable)
void mc_free_model_variable(mc_model **variable);

/* A model on some of a kernel's items, at least one, whose weights and offsets are zeros with a
 * column for each score. It prepares the kernel and keeps a reference. */
mc_model *mc_model_new(const mc_method *method, mc_kernel *kernel, mc_index support, size_t scores,
                       mc_context *context);

/* The name that it is saved under. */
const char *mc_model_name(const mc_model *model);

mc_index mc_model_support(const mc_model *model);

/* Fails, saying that what is named has overflowed, unless all entries are finite. */
mc_status mc_require_finite(const gsl_matrix *matrix, const char *what, mc_context *context);

/* True if the weights have a column for each score, and any classes suit the default classify. */
bool mc_model_is_linear(const mc_model *model);

#endif
