#include "metrics/metric.h"

#include "mercer/cluster.h"

#include <math.h>

/* The first row sums each variate's squares, and the second the products of each pair. */
static void pool_variates(const gsl_matrix *variates, gsl_matrix *sums)
{
    const size_t pairs = variates->size2 / 2;
    for (size_t i = 0; i < variates->size1; i++)
        for (size_t p = 0; p < pairs; p++) {
            const double u = mc_row(variates, i)[p], v = mc_row(variates, i)[pairs + p];
            mc_row(sums, 0)[p] += u * u;
            mc_row(sums, 0)[pairs + p] += v * v;
            mc_row(sums, 1)[p] += u * v;
        }
}

/* The mean, over the pairs of canonical variates, of their uncentred correlation. Each fold's
 * variates have mean 0 and variance 1 on its training items, and the two of a pair change sign
 * together, so the folds can be pooled. */
static mc_status correlation(const mc_predictions *predictions, const mc_truth *truth,
                             double *score, mc_context *context)
{
    (void)truth;
    const double *squares = mc_row(predictions->sums, 0), *products = mc_row(predictions->sums, 1);
    const size_t pairs = predictions->sums->size2 / 2;
    double sum = 0;
    for (size_t p = 0; p < pairs; p++)
        if (squares[p] > 0 && squares[pairs + p] > 0)
            sum += products[p] / sqrt(squares[p]) / sqrt(squares[pairs + p]);
    *score = sum / (double)pairs;
    return isfinite(*score)
               ? MC_OK
               : mc_fail(context, MC_BAD_DATA, "a held-out variate overflows a double");
}

static mc_status rand_index(const mc_predictions *predictions, const mc_truth *truth, double *score,
                            mc_context *context)
{
    return mc_adjusted_rand_index(predictions->results[MC_ANSWERS], truth->labels, score, context);
}

const mc_metric mc_metrics[MC_MAX_METRICS] = {
    {"accuracy", MC_CLASSIFICATION, MC_ANSWERS, true, mc_accuracy},
    {"balanced", MC_CLASSIFICATION, MC_ANSWERS, true, mc_balanced_accuracy},
    {"f1", MC_CLASSIFICATION, MC_ANSWERS, true, mc_f1, .takes_positive = true,
     .is_one_sided = true},
    {"mcc", MC_CLASSIFICATION, MC_ANSWERS, true, mc_matthews_correlation},
    {"auc", MC_CLASSIFICATION, MC_CLASS_SCORES, true, mc_roc_area, .takes_positive = true},
    {"auprc", MC_CLASSIFICATION, MC_CLASS_SCORES, true, mc_average_precision,
     .takes_positive = true, .is_one_sided = true},
    {"logloss", MC_CLASSIFICATION, MC_PROBABILITIES, false, mc_log_loss},
    {"rmse", MC_REGRESSION, MC_ANSWERS, false, mc_rmse},
    {"mae", MC_REGRESSION, MC_ANSWERS, false, mc_mae},
    {"r2", MC_REGRESSION, MC_ANSWERS, true, mc_r2},
    {"correlation", MC_CORRELATION, MC_SCORES, true, correlation, pool_variates},
    {"ari", MC_CLUSTERING, MC_ANSWERS, true, rand_index},
    {0},
};

const mc_metric *mc_metric_find(const char *name, mc_task task, mc_context *context)
{
    char known[MC_MESSAGE_SIZE] = "";
    for (const mc_metric *metric = mc_metrics; metric->name != NULL; metric++) {
        if (metric->task != task)
            continue;
        if (name == NULL || strcmp(metric->name, name) == 0)
            return metric;
        mc_list_name(known, metric->name);
    }
    if (known[0] == '\0')
        mc_fail(context, MC_BAD_USAGE, "this learner has no labels to be scored against");
    else
        mc_fail(context, MC_BAD_USAGE, "'%.60s' is no metric for this learner; it has %s", name,
                known);
    return NULL;
}
