/* Scoring a model's results for new items against their true labels. */
#ifndef MERCER_PREDICT_SCORING_H
#define MERCER_PREDICT_SCORING_H

#include "../cli/cli.h"
#include "metrics/metric.h"
#include "true_labels.h"

typedef struct {
    const char *metric, *positive; /* either may be NULL */
    bool report;
} scoring_options;

/* Begin with the first three members, and call scoring_begin. */
typedef struct {
    cli_session *session;
    mc_model *model;
    scoring_options options;
    const mc_metric *metric; /* the one to write, or the first of a report */
    bool wanted[MC_RESULTS];
    mc_growing_matrix results[MC_RESULTS];
    true_labels labels; /* unless -y gives them */
} scorer;

void scoring_clear(scorer *job);

/* Fails unless the options suit the model, and it is known where the labels are. */
mc_status scoring_begin(scorer *job);

/* Evaluates a batch, and keeps what the metrics need. At the empty batch that ends the input it
 * writes the score or the report. */
mc_status scoring_add(scorer *job, const mc_new_items *batch);

#endif
