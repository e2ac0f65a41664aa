/* What kinfo writes, and the parts that its reports share. */
#ifndef MERCER_INFO_H
#define MERCER_INFO_H

#include "../cli/cli.h"
#include "kernel/nodes/recipe.h"

/* facts.c, relevance.c, weights.c and support.c each write one of the reports. */
mc_status info_write_facts(cli_session *session, mc_source *source);
mc_status info_write_relevance(cli_session *session, mc_source *source);
mc_status info_write_weights(cli_session *session, const mc_model *model);
/* Lists the rows of the model's weights whose items count in its scores. */
mc_index info_support_rows(const mc_model *model, size_t *list);

mc_status info_write_support(cli_session *session, const mc_model *model);

/* How a saved file begins. Its reader checks this, and whatever else is in the file. */
typedef struct {
    char magic[sizeof MC_SAVED_MAGIC - 1];
    uint32_t version, kind;
} info_header;

mc_status info_peek_header(mc_source *source, info_header *header, mc_context *context);

/* That of the last tuning; or NULL if there is none, or the kernel combines it with another. */
const mc_recipe *info_recipe_of(const mc_kernel *kernel);

/* ranking.c */

/* It begins as zeros. */
typedef struct {
    mc_names names;
    mc_growing_matrix values;
} info_ranking;

#define INFO_AUTO_RANKING MC_CLEANUP(info_ranking_clear)
void info_ranking_clear(info_ranking *ranking);

/* Copies some rows, with a prefix to their names. */
mc_status info_ranking_add(info_ranking *ranking, const char *prefix, const mc_features *rows,
                           mc_context *context);

/* The last three are headings. Those of the scores serve if there are several columns of values. */
mc_status info_write_ranking(cli_session *session, const info_ranking *ranking,
                             const char *of_names, const char *of_values,
                             const mc_names *of_scores);

/* report.c: lines of key and value. */

/* After a failure the functions on a report do nothing, so a run of them needs one check. Begin
 * with the session, and a prefix of "". */
typedef struct {
    cli_session *session;
    const char *prefix; /* of the keys */
    mc_status status;
    char *value; /* of the next line, so far */
    size_t size, capacity;
} info_report;

#define INFO_AUTO_REPORT MC_CLEANUP(info_report_clear)
void info_report_clear(info_report *report);

/* These add to the value. Users' text is escaped, and so is a comma within a member of a list. */
void info_add(info_report *report, const char *own_text);
void info_add_number(info_report *report, double number);
void info_add_escaped(info_report *report, const char *text);
void info_add_list(info_report *report, const mc_names *list);

/* Writes the value under a key, and begins a new one. */
void info_end_line(info_report *report, const char *key);

/* Whole lines. */
void info_text(info_report *report, const char *key, const char *text);
void info_count(info_report *report, const char *key, size_t count);
void info_flag(info_report *report, const char *key, bool value);

/* expression.c: a training kernel as text, with every parameter. */
void info_add_expression(info_report *report, const mc_kernel *kernel);

/* terms.c: a kernel as a sum of terms, and a model's scores as linear in their features. */

typedef struct {
    const mc_kernel *node;
    size_t normalization;     /* tells apart the normalisations that a node stands under; or 0 */
    gsl_matrix *coefficients; /* a row for each item of the kernel, a column for each score */
} info_term;

/* It owns its arrays and matrices, and begins as zeros. */
typedef struct {
    info_term *at;
    size_t count, capacity;
    mc_names prefixes; /* of each term's keys or features: "K2.", or "" if there is one term */
    size_t normalizations;
    bool offsets_only; /* set by the caller, who then gets no terms */
} info_terms;

#define INFO_AUTO_TERMS MC_CLEANUP(info_terms_clear)
void info_terms_clear(info_terms *terms);

/* Lists each leaf that has items, once, with no coefficients. */
mc_status info_list_leaves(const mc_kernel *kernel, info_terms *leaves, mc_context *context);

/* Rewrites a model's scores as the offsets plus a sum over terms, passing through sums, scaling,
 * centring and normalisation. A term is a leaf, a node that is not linear, or a shift: that stands
 * for a constant under a normalisation, and has one row of coefficients. The caller frees the
 * offsets. */
mc_status info_expand(const mc_model *model, info_terms *terms, gsl_matrix **offsets,
                      mc_context *context);

/* A model's weights with a column for each score, however they are stored. The caller frees them.
 */
gsl_matrix *info_coefficients(const mc_model *model, mc_context *context);

/* The number of each class's items, in the support of a model that is sorted by class; else NULL.
 */
const size_t *info_support_counts(const mc_model *model);

#endif
