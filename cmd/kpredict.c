/* kpredict: apply a saved model to new items. */
#include "io/table/table.h"
#include "kernel/core/type.h"
#include "kernel/stored/stored.h"
#include "predict/answers.h"
#include "predict/scoring.h"

#include <stdlib.h>

static mc_result wanted;
static double level = MC_DEFAULT_LEVEL;
static const char *diagonal_path;
static mc_stream_options reading;
static scoring_options scoring;
static struct {
    size_t field;
    bool fasta, fastq, lines;
} layout;

static mc_status want(mc_result result, mc_context *context)
{
    if (wanted != MC_ANSWERS && wanted != result)
        return mc_fail(context, MC_BAD_USAGE,
                       "give only one of --scores, --probability and --variance, or --class-scores "
                       "or --interval");
    wanted = result;
    return MC_OK;
}

static mc_status parse_result(const cli_option *option, const char *text, mc_context *context)
{
    (void)text;
    return want(*(const mc_result *)option->target, context);
}

static mc_status parse_level(const cli_option *option, const char *text, mc_context *context)
{
    MC_TRY(cli_number(option, text, context));
    return want(MC_INTERVALS, context);
}

static const cli_option options[] = {
    {0, "scores", NULL, parse_result, &(mc_result){MC_SCORES},
     "write decision values or coordinates"},
    {0, "class-scores", NULL, parse_result, &(mc_result){MC_CLASS_SCORES},
     "write each class's score against the rest", .generation = 3},
    {0, "probability", NULL, parse_result, &(mc_result){MC_PROBABILITIES},
     "write each class's probability"},
    {0, "interval", "LEVEL", parse_level, &level, "write value,low,high for a new observation",
     .generation = 3},
    {0, "variance", NULL, parse_result, &(mc_result){MC_VARIANCES},
     "write a ridge model's Gaussian-process variance"},
    {'d', "diagonal", "FILE", cli_text, &diagonal_path,
     "the new items' k(x,x), for those from a matrix"},
    {0, "keep-going", NULL, cli_flag, &reading.keep_going,
     "give an unreadable item an empty answer", .generation = 2},
    {0, "keep", "COLUMNS", cli_text, &reading.keep, "copy these columns in front of each answer",
     .generation = 3},
    {0, "report", NULL, cli_flag, &scoring.report, "write all metrics, and the confusion matrix",
     .generation = 3},
    {0, "metric", "NAME", cli_text, &scoring.metric, "write one metric, such as f1, auc or r2",
     .generation = 3},
    {0, "positive", "CLASS", cli_text, &scoring.positive, "the class that f1, auc and auprc score",
     .generation = 3},
    {'f', "field", "N", cli_count, &layout.field, "a new item is this field of its line",
     .generation = 3},
    {0, "lines", NULL, cli_flag, &layout.lines, "a new item is a whole line", .generation = 3},
    {0, "fasta", NULL, cli_flag, &layout.fasta, "new strings are FASTA records", .generation = 3},
    {0, "fastq", NULL, cli_flag, &layout.fastq, "new strings are FASTQ records", .generation = 3},
    {0},
};

typedef struct {
    answer_writer answers;
    scorer scores;
    mc_table diagonal;
    mc_source *sources[CLI_MAX_LIST];
} prediction;

static void clear_prediction(prediction *job)
{
    answers_clear(&job->answers);
    scoring_clear(&job->scores);
    mc_table_clear(&job->diagonal);
    for (size_t i = 0; i < CLI_MAX_LIST; i++)
        mc_source_close(job->sources[i]);
}

static bool is_scoring(const cli_session *session)
{
    return session->labels != NULL || scoring.metric != NULL || scoring.report;
}

static mc_status take_batch(void *data, const mc_new_items *batch, mc_context *context)
{
    prediction *job = data;
    cli_session *session = job->answers.session;
    const gsl_matrix *diagonal = job->diagonal.values;
    const bool ended = mc_new_item_count(batch) == 0;
    if (diagonal != NULL && !ended)
        MC_TRY(mc_stored_take_diagonal(batch->kernel, diagonal, batch->first, context));
    if (diagonal != NULL && ended && diagonal->size1 != batch->first)
        return mc_fail(context, MC_BAD_DATA, "-d has %zu values for %zu new items", diagonal->size1,
                       batch->first);
    if (ended && batch->first == 0)
        mc_note(context, "%s has no items", mc_source_name(job->sources[0]));
    if (batch->gaps.count > 0)
        session->exit_status = EXIT_FAILURE;
    return is_scoring(session) ? scoring_add(&job->scores, batch)
                               : answers_write(&job->answers, batch);
}

/* A kernel of one input of raw items reads its files in turn. Any other has a source for each file.
 */
static mc_status open_inputs(prediction *job, size_t *count)
{
    cli_session *session = job->answers.session;
    mc_kernel *kernel = job->answers.model->kernel;
    size_t inputs;
    MC_TRY(mc_count_inputs(kernel, &inputs, session->context));
    const bool in_turn = inputs == 1 && !mc_kernel_holds_matrix(kernel);
    *count = in_turn ? 1 : mc_max(session->argument_count - 1, 1);
    for (size_t i = 0; i < *count; i++) {
        job->sources[i] =
            in_turn ? cli_open_files(session, 1) : cli_open(session, cli_argument(session, i + 1));
        if (job->sources[i] == NULL)
            return session->context->status;
    }
    if (diagonal_path == NULL)
        return MC_OK;
    MC_AUTO_SOURCE mc_source *source = cli_open_extra(session, diagonal_path);
    return source != NULL
               ? mc_table_read(source, &(mc_table_options){0}, &job->diagonal, session->context)
               : session->context->status;
}

/* What is wrong with the options, or NULL. */
static const char *conflict(const cli_session *session)
{
    const bool npy = session->style.form == MC_NPY;
    if (reading.keep_going && (npy || session->labels != NULL || diagonal_path != NULL))
        return "--keep-going writes empty lines of text, and does not go with npy, -y or -d";
    if (reading.keep != NULL && npy)
        return "--keep writes text; choose CSV or TSV";
    if (is_scoring(session) && (reading.keep != NULL || session->names))
        return "--keep and --names go with answers, and not with -y, --metric or --report";
    if (scoring.metric != NULL && scoring.report)
        return "give only one of --metric and --report";
    if (scoring.positive != NULL && !is_scoring(session))
        return "--positive is of use only with --metric or --report";
    if (layout.fasta && (layout.lines || layout.field > 0))
        return "--fasta does not go with --lines or -f";
    if (layout.fastq && (layout.fasta || layout.lines || layout.field > 0))
        return "--fastq does not go with --fasta, --lines or -f";
    return NULL;
}

static bool has_leaf(const mc_kernel *node, const char *type)
{
    bool found = strcmp(node->type->name, type) == 0;
    for (size_t i = 0; i < node->type->arity; i++)
        found |= has_leaf(node->operands[i], type);
    return found;
}

static mc_status set_layout(cli_session *session, const mc_kernel *kernel)
{
    const mc_record_kind records = layout.fasta   ? MC_FASTA_RECORDS
                                   : layout.fastq ? MC_FASTQ_RECORDS
                                                  : MC_ITEM_A_LINE;
    if (records == MC_ITEM_A_LINE && !layout.lines && layout.field == 0)
        return MC_OK;
    if (records != MC_ITEM_A_LINE && !has_leaf(kernel, "string"))
        return mc_fail(session->context, MC_BAD_USAGE,
                       "--%s is for a model of strings, and this is none",
                       mc_records_option(records));
    if (!has_leaf(kernel, "string") && !has_leaf(kernel, "tree") && !has_leaf(kernel, "graph"))
        return mc_fail(session->context, MC_BAD_USAGE,
                       "-f and --lines are for strings, trees and graphs, but this model takes a "
                       "table or a matrix");
    session->dialect.records = records;
    session->dialect.field = layout.field;
    return MC_OK;
}

static mc_status run(cli_session *session)
{
    mc_context *context = session->context;
    if (conflict(session) != NULL)
        return mc_fail(context, MC_BAD_USAGE, "%s", conflict(session));
    MC_AUTO_SOURCE mc_source *saved = cli_open(session, cli_argument(session, 0));
    MC_AUTO_MODEL mc_model *model = saved != NULL ? mc_model_read(saved, context) : NULL;
    if (model == NULL)
        return context->status;
    MC_TRY(mc_model_set_level(model, level, context));
    MC_TRY(mc_model_prepare(model, wanted, context));
    MC_TRY(set_layout(session, model->kernel));
    MC_CLEANUP(clear_prediction)
    prediction job = {{session, model, wanted}, {session, model, scoring}};
    if (is_scoring(session) && (wanted != MC_ANSWERS || model->method->unsupervised))
        return mc_fail(context, MC_BAD_USAGE,
                       "%s scores predicted labels or values, and these are neither",
                       session->labels != NULL ? "-y"
                       : scoring.report        ? "--report"
                                               : "--metric");
    if (is_scoring(session))
        MC_TRY(scoring_begin(&job.scores));
    if (is_scoring(session) && session->labels == NULL)
        reading.labels = MC_REQUIRE_LABELS;
    reading.ends_at_pause = !is_scoring(session) && session->style.form != MC_NPY;
    size_t count = 0;
    MC_TRY(open_inputs(&job, &count));
    return mc_model_stream(model, job.sources, count, reading, take_batch, &job, context);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kpredict",
        .arguments = "MODEL [FILE...]",
        .summary = "Apply a model to new items: raw ones if it was trained on a lazy kernel,\n"
                   "else their new-by-training matrix. With -y, write the accuracy or error.",
        .example = "kgram -z -k rbf train.csv | ksvm -y train.csv -m model; kpredict model new.csv",
        .options = {options},
        .traits = CLI_TAKES_LABELS | CLI_WRITES_ITEMS,
        .least_arguments = 1,
        .most_arguments = 1 + CLI_MAX_LIST,
        .run = run,
    };
    return cli_main(&tool, argc, argv);
}
