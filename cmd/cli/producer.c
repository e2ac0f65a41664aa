#include "producer.h"

#include "kernel/nodes/nodes.h"
#include "lists.h"

#include <string.h>

static struct {
    bool list, normalize, diagonal, features;
    const char *reference, *target, *id;
    size_t shard, shards;
} given;

static mc_status parse_shard(const cli_option *option, const char *text, mc_context *context)
{
    const char *slash = strchr(text, '/');
    if (slash != NULL && cli_parse_whole(text, (size_t)(slash - text), &given.shard) &&
        cli_parse_whole(slash + 1, strlen(slash + 1), &given.shards) && given.shard >= 1 &&
        given.shard <= given.shards && given.shards <= INT32_MAX)
        return MC_OK;
    return cli_reject(option, text, "I/N with I from 1 to N", context);
}

const cli_option cli_producer_options[] = {
    {0, "list", NULL, cli_flag, &given.list, "list the kernels, their formulas and defaults"},
    {'N', "normalize", NULL, cli_flag, &given.normalize, "divide by sqrt(k(x,x) k(z,z))"},
    {'t', "target", "WHERE", cli_text, &given.target, "the labels, which -z passes on",
     .generation = 3},
    {0, "id", "COLUMN", cli_text, &given.id, "the names of the items", .generation = 3},
    {'r', "reference", "FILE", cli_text, &given.reference, "take the columns' items from FILE"},
    {0, "diagonal", NULL, cli_flag, &given.diagonal, "write k(x,x) only"},
    {0, "features", NULL, cli_flag, &given.features, "write the feature map"},
    {0, "shard", "I/N", parse_shard, NULL, "write the I-th of N bands of rows"},
    {0},
};

bool cli_has_reference(void)
{
    return given.reference != NULL;
}

static mc_status check_options(const cli_session *session)
{
    const mc_form form = session->style.form;
    if (given.diagonal && given.features)
        return mc_fail(session->context, MC_BAD_USAGE,
                       "give only one of --diagonal and --features");
    if ((given.diagonal || given.features) && (form == MC_LAZY || form == MC_LIBSVM))
        return mc_fail(session->context, MC_BAD_USAGE, "--%s has no lazy or libsvm form",
                       given.diagonal ? "diagonal" : "features");
    if (session->single && (given.diagonal || given.features || form == MC_LAZY))
        return mc_fail(session->context, MC_BAD_USAGE,
                       "--single is for the entries of a matrix, which %s does not write",
                       given.diagonal   ? "--diagonal"
                       : given.features ? "--features"
                                        : "-z");
    if (form == MC_LIBSVM && session->labels == NULL && given.target == NULL)
        return mc_fail(session->context, MC_BAD_USAGE,
                       "the libsvm form needs labels; give -y FILE[:COLUMN], or -t");
    if (given.shards > 0 && form == MC_LAZY)
        return mc_fail(session->context, MC_BAD_USAGE,
                       "a lazy kernel has no rows to cut; drop --shard or -z");
    return MC_OK;
}

static void note_unlabelled(const mc_metadata *metadata, const mc_context *context)
{
    const size_t count = metadata->skipped;
    if (count > 0)
        mc_note(context, "%s:%zu: left out %zu item%s with no label, the first of them here",
                metadata->first_skipped.file, metadata->first_skipped.line, count,
                mc_plural(count));
}

static mc_kernel *read_training(cli_session *session, cli_item_reader read)
{
    mc_context *context = session->context;
    MC_AUTO_SOURCE mc_source *source =
        given.reference != NULL ? cli_open(session, given.reference) : cli_open_files(session, 0);
    if (source == NULL)
        return NULL;
    if (given.target == NULL && given.id == NULL)
        return read(session, source);
    MC_AUTO_METADATA mc_metadata metadata = {
        {[MC_TARGET_CELLS] = {given.target}, [MC_ID_CELLS] = {given.id}}, .skips_unlabelled = true};
    mc_source_set_metadata(source, &metadata);
    MC_AUTO_KERNEL mc_kernel *kernel = read(session, source);
    if (kernel == NULL && metadata.count == 0 && metadata.skipped > 0)
        mc_fail_at(context, metadata.first_skipped, "no item has a label where -t says");
    if (kernel == NULL)
        return NULL;
    note_unlabelled(&metadata, context);
    return mc_kernel_take_metadata(kernel, &metadata, context) == MC_OK ? MC_TAKE(kernel) : NULL;
}

static mc_kernel *make_kernel(cli_session *session, cli_item_reader read)
{
    MC_AUTO_KERNEL mc_kernel *plain = read_training(session, read);
    if (plain == NULL || cli_attach_lists(session, plain) != MC_OK)
        return NULL;
    MC_AUTO_KERNEL mc_kernel *training =
        given.normalize ? mc_kernel_normalize(plain, session->context) : mc_kernel_retain(plain);
    if (training == NULL || given.reference == NULL)
        return MC_TAKE(training);
    MC_AUTO_SOURCE mc_source *items = cli_open_files(session, 0);
    return items != NULL ? mc_kernel_bind(training, items, session->context) : NULL;
}

static mc_index rows_of_shard(size_t rows)
{
    if (given.shards == 0)
        return mc_range(0, rows);
    const size_t first = rows * (given.shard - 1) / given.shards;
    return mc_range(first, rows * given.shard / given.shards - first);
}

/* Writes this shard's rows of a table with a row for each item. Headings go with the first. */
static mc_status write_by_item(cli_session *session, const mc_kernel *kernel,
                               const gsl_matrix *values, const mc_names *headings)
{
    const mc_index rows = rows_of_shard(values->size1);
    const gsl_matrix band = mc_part(values, rows.first, 0, rows.count, values->size2);
    session->style.header = true;
    session->past_headings = given.shard > 1;
    return cli_write_items(
        session, &(cli_items){&band, headings, "diagonal", .kernel = kernel, .first = rows.first});
}

mc_status cli_produce(cli_session *session, mc_formula_table formulas, cli_item_reader read)
{
    mc_context *context = session->context;
    if (given.list) {
        MC_TRY(cli_choose_separator(session, "the list", &(char){0}));
        return mc_formula_list(formulas, session->output, context);
    }
    MC_TRY(check_options(session));
    MC_TRY(cli_check_lists(session, formulas, cli_has_reference()));
    MC_AUTO_KERNEL mc_kernel *kernel = make_kernel(session, read);
    if (kernel == NULL)
        return context->status;
    if (session->labels == NULL)
        MC_TRY(cli_remember_kernel(session, kernel));
    if (given.features) {
        MC_AUTO_FEATURES mc_features features = {0};
        MC_TRY(mc_kernel_features(kernel, &features, context));
        return write_by_item(session, kernel, features.values, &features.names);
    }
    if (given.diagonal) {
        MC_AUTO_MATRIX gsl_matrix *values = mc_kernel_self_values(kernel, context);
        return values != NULL ? write_by_item(session, kernel, values, NULL) : context->status;
    }
    if (given.shards > 0)
        return cli_write_kernel_rows(session, kernel, rows_of_shard(mc_kernel_rows(kernel)));
    const unsigned rules = session->style.form == MC_LAZY ? session->dialect.line_rules : 0;
    MC_AUTO_KERNEL mc_kernel *marked =
        rules != 0 ? mc_node_new(&mc_dialect_type, kernel, NULL, rules, context)
                   : mc_kernel_retain(kernel);
    return marked != NULL ? cli_write_kernel(session, marked) : context->status;
}
