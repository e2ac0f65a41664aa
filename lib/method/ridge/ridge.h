/* What the parts of ridge regression share.
 *
 * The system is (A + lambda I) alpha = y. Without an intercept A is K. With one, A is the centred K
 * and y is centred too. Targets and solutions have a row for each score and a column for each item.
 */
#ifndef MERCER_METHOD_RIDGE_RIDGE_H
#define MERCER_METHOD_RIDGE_RIDGE_H

#include "gram/gram.h"
#include "mercer/ridge.h"
#include "model/learner.h"
#include "model/weights.h"

/* Up to so many items the system is factored, and a model on a stored matrix keeps the factor. */
enum { MC_RIDGE_SMALL = 2000 };

/* Conjugate gradients stop once a residual is this share of the length of its targets. */
#define MC_RIDGE_TOLERANCE 1e-12

/* The state of a model: what the variances of an exact one need, the weights of a smoother, and
 * the calibration of any that could not find it again. */
typedef struct {
    double lambda;
    bool intercept;
    gsl_matrix *factor; /* of mc_ridge_factor, if a saved model could not compute it again */
    gsl_matrix
        *item_weights;       /* one row, with a column for each of the support; NULL if all are 1 */
    gsl_matrix *calibration; /* or NULL; see calibration.h */
} mc_ridge_state;

typedef struct mc_held_out mc_held_out; /* likewise */

/* targets.c */

/* Some lambdas to try on a training kernel. It owns what follows the options. */
typedef struct {
    mc_kernel *kernel;
    const mc_labels *labels;
    const mc_targets *several; /* as in mc_dataset */
    const double *lambdas;
    size_t count, rank;
    bool classify, centered;
    bool calibrates; /* the models may be asked for intervals or probabilities */

    double *weights; /* of the items, above 0; NULL if all are 1 */
    /* Set by mc_ridge_set_targets. A label stands for (its target + its row's mean) x its row's
     * unit. */
    gsl_matrix *targets;
    double *means; /* weighted; zeros unless the targets are centred */
    double *units; /* powers of two, which keep sums of squares within range */
} mc_ridge_problem;

/* The number of rows of targets. */
size_t mc_ridge_rows(const mc_ridge_problem *problem);

/* Classes get targets of 1 and -1: one row for two classes, else a row for each. */
mc_status mc_ridge_set_targets(mc_ridge_problem *problem, mc_context *context);

/* Fails if the coefficients, of about the targets' size over the kernel's, would underflow. */
mc_status mc_ridge_check_scale(const mc_ridge_problem *problem, double kernel_size,
                               mc_context *context);

/* Delivers the predictions of the lambda with this index, from its leave-one-out errors. */
mc_status mc_ridge_predict(const mc_ridge_problem *problem, const gsl_matrix *errors, size_t lambda,
                           const mc_receiver *receiver, mc_context *context);

/* system.c */

/* It owns the last three members. */
typedef struct {
    mc_kernel *kernel;      /* K, without any centring that the intercept makes needless */
    mc_centering centering; /* of K, on the weighted mean; none without an intercept */
    double total;           /* of the weights */
    double null_eigenvalue; /* of A along the roots, with an intercept; else 0 */
    mc_gram *gram;          /* A */
    double *roots;          /* of the weights; NULL without weights, like the next */
    gsl_matrix *weighted_means;
} mc_ridge_system;

#define MC_AUTO_RIDGE_SYSTEM MC_CLEANUP(mc_ridge_system_clear)
void mc_ridge_system_clear(mc_ridge_system *system);

/* Sets a system of all zeros; clear it in any case. The spare bytes are as for mc_gram_new. With
 * weights, which are above 0, scale both the targets and the solutions by the roots. */
mc_status mc_ridge_system_open(mc_ridge_system *system, mc_kernel *kernel, const double *weights,
                               bool intercept, double spare_bytes, mc_context *context);

/* Multiplies each column by its factor. Factors of NULL change nothing. */
void mc_ridge_scale_columns(gsl_matrix *matrix, const double *factors);

/* budget.c */

/* The bytes of so many rows of targets, their solutions, and the copies that a step makes. */
double mc_ridge_vector_bytes(size_t size, size_t rows, bool holds_out, const mc_context *context);

/* The most pivots that the preconditioner takes. */
size_t mc_ridge_most_rank(mc_kernel *kernel, size_t rows, bool holds_out,
                          const mc_context *context);

/* The bytes that iterating takes beside the operator: those and the preconditioner's. */
double mc_ridge_iteration_bytes(mc_kernel *kernel, size_t rows, bool holds_out,
                                const mc_context *context);

/* The bytes that mc_ridge_solve_single takes beside the operator. */
double mc_ridge_single_bytes(size_t size, size_t rows, const mc_context *context);

/* The bytes of mc_ridge_factor. */
double mc_ridge_factor_bytes(size_t size);

/* Whether the budget holds the factor: a square one if the system is small or items are held out,
 * else a triangle. */
bool mc_ridge_can_factor(size_t size, bool holds_out, const mc_context *context);

/* dense.c */

/* Writes the lower triangle of A + lambda I. A centred A is null on the ones, which no solution has
 * any part of; it gets the eigenvalue mc_ridge_null_eigenvalue there, so that lambda may be 0. */
mc_status mc_ridge_triangle(const mc_gram *gram, double lambda, gsl_matrix *matrix,
                            mc_context *context);
double mc_ridge_null_eigenvalue(const mc_gram *gram);

/* Multiplies each row of vectors by A + lambda I. */
mc_status mc_ridge_multiply(const mc_gram *gram, double lambda, const gsl_matrix *vectors,
                            gsl_matrix *products, mc_context *context);

/* A pivot or eigenvalue below the first may be rounding alone, and the system counts as singular.
 * One below minus the second cannot be rounding, and it counts as indefinite. */
double mc_ridge_singular_tolerance(const mc_gram *gram);
double mc_ridge_indefinite_tolerance(const mc_gram *gram);

/* Fails, since A + lambda I is singular or, if not, indefinite. */
mc_status mc_ridge_refuse(double lambda, bool singular, mc_context *context);

/* The Cholesky factor of that triangle, with zeros above it and one more row below: the weighted
 * means of K's rows, which count only with an intercept. The caller sees that its bytes fit the
 * budget, and frees it. */
gsl_matrix *mc_ridge_factor(const mc_ridge_system *system, double lambda, mc_context *context);

/* These two solve by a triangle that they do not keep, and make room for it in the gram's cache.
 * The first replaces right-hand sides with their solutions, or fails as mc_ridge_factor does. The
 * second factors in single precision, refines in double by impatient conjugate gradients, and sets
 * whether that succeeded. */
mc_status mc_ridge_solve_double(mc_gram *gram, double lambda, gsl_matrix *rows,
                                mc_context *context);
mc_status mc_ridge_solve_single(mc_gram *gram, double lambda, const gsl_matrix *targets,
                                size_t most_steps, gsl_matrix *solution, bool *solved,
                                mc_context *context);

/* cost.c */

typedef enum {
    MC_RIDGE_ITERATE, /* first, and factor if that gives up */
    MC_RIDGE_FACTOR,
    MC_RIDGE_FACTOR_UNCACHED /* the few passes over the kernel do not pay for a cache */
} mc_ridge_route;

/* How to begin on a large problem whose targets are set, and which holds no items out. It judges by
 * a few pivots, before any pass over the kernel, and iterates when in doubt. */
mc_status mc_ridge_forecast(const mc_ridge_problem *problem, mc_ridge_route *route,
                            mc_context *context);

/* Whether mc_ridge_solve_single fits the budget, and should be the faster for so many targets. */
bool mc_ridge_prefers_single(const mc_gram *gram, size_t rows, const mc_context *context);

/* How many steps of mc_ridge_iterate take as long as the factor that would replace them. */
size_t mc_ridge_iterating_steps(const mc_gram *gram, double lambda, size_t rows, bool holds_out,
                                const mc_context *context);

/* How many steps with a single factor take as long as a double one. */
size_t mc_ridge_refining_steps(const mc_gram *gram, size_t rows, const mc_context *context);

/* iterate.c */

/* Solves for each lambda that is not solved yet, into its rows of solutions, and sets whether it
 * did. If the factor would fit the budget it gives up where that is faster; if not, to give up is
 * to fail.
 *
 * Unless held is NULL, it has the same items for each lambda. For each that is solved they get
 * their errors under a fit to the others, in the units of the problem's targets; or a count of 0 if
 * that fit gives up. */
mc_status mc_ridge_iterate(const mc_ridge_problem *problem, const mc_ridge_system *system,
                           gsl_matrix *solutions, bool *solved, mc_held_out *held,
                           mc_context *context);

/* Three ways to fit a model for each lambda, and to leave out each item for each lambda, as
 * mc_learner describes them: exactly (fit.c, loo.c), on landmarks, and by smoothing. Each sets the
 * targets. */
typedef mc_status mc_ridge_fitter(mc_ridge_problem *problem, mc_model **models,
                                  mc_context *context);
mc_ridge_fitter mc_ridge_fit_exact, mc_ridge_fit_low_rank, mc_ridge_fit_smooth;

typedef mc_status mc_ridge_validator(mc_ridge_problem *problem, const mc_receiver *receiver,
                                     mc_context *context);
mc_ridge_validator mc_ridge_loo_exact, mc_ridge_loo_low_rank, mc_ridge_loo_smooth;

/* variance.c */

/* The training kernel of a model's support. The caller releases it. */
mc_kernel *mc_ridge_support_kernel(const mc_model *model, mc_context *context);

/* The factor of an exact model is the one that it carries, or else is prepared. */
mc_status mc_ridge_prepare_factor(const mc_model *model, mc_prepared *prepared,
                                  mc_context *context);
const gsl_matrix *mc_ridge_factor_of(const mc_model *model, const mc_prepared *prepared);

gsl_matrix *mc_ridge_variances(const mc_model *model, mc_kernel *kernel, mc_context *context);

/* held_out.c */

/* True for a large exact model whose calibration takes another fit. */
bool mc_ridge_calibrates_slowly(const mc_model *model);

/* state.c */

/* Whether a saved model could not compute the kernel's matrix again. */
bool mc_ridge_loses_matrix(const mc_kernel *kernel);

/* A model of zeros on all the items of a problem, whose state has their weights. */
mc_model *mc_ridge_model_new(const mc_method *method, const mc_ridge_problem *problem,
                             mc_kernel *kernel, mc_context *context);

/* Gives a model the classes or the headings of its problem. */
mc_status mc_ridge_name_scores(mc_model *model, const mc_ridge_problem *problem,
                               mc_context *context);

/* Parts of the mc_method of each kind of model. */
size_t mc_ridge_version(const mc_model *model);
size_t mc_ridge_low_rank_version(const mc_model *model);
void mc_ridge_state_clear(void *state);
/* Takes the saved weights of a model's items, which may be NULL, into its state. */
void mc_ridge_load_weights(mc_model *model, gsl_matrix **saved, mc_decoder *decoder);

static inline const double *mc_ridge_item_weights(const mc_model *model)
{
    const mc_ridge_state *state = model->state;
    return state->item_weights != NULL ? state->item_weights->data : NULL;
}

#endif
