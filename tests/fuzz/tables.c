/* The readers of tables. */
#include "fuzz/use.h"

#include "io/table/table.h"
#include "io/text/batch.h"
#include "io/text/metadata.h"

#include <stdlib.h>

static bool read_labels(mc_span input, size_t choice, mc_context *context)
{
    static const char *const columns[] = {NULL, "1", "label"};
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    mc_labels *labels = mc_labels_read(source, PICK(choice, columns), 3, context);
    for (size_t i = 0; labels != NULL && i < labels->count; i++)
        assert(labels->class_of[i] < labels->classes.count);
    const bool accepted = labels != NULL;
    mc_labels_free(labels);
    return accepted;
}

static bool run_table(mc_span input, size_t choice, mc_context *context)
{
    enum { ROWS, SPARSE_ROWS, MATRIX, LABELS, USES };
    static const char *const columns[] = {NULL, NULL, "2,a", "1-2"};
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    const unsigned use = pick(&choice, USES);
    if (use == LABELS)
        return read_labels(input, choice, context);
    if (use == MATRIX)
        return use_kernel(mc_kernel_read(source, NULL, context), context);
    mc_vector_options options = {.libsvm = use == SPARSE_ROWS};
    options.missing = pick(&choice, MC_MISSING_ZERO + 1);
    options.keep = PICK(choice, columns);
    options.header = pick(&choice, MC_HEADER_ABSENT + 1);
    options.standardize = pick(&choice, 2);
    return use_items(mc_vector_read(source, &options, context), input, context);
}

/* Reads the input again as kpredict --keep-going --keep does, in small batches. */
static void read_in_batches(mc_span input, const mc_table_options *options,
                            const mc_columns *training, mc_context *context)
{
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    MC_AUTO_METADATA mc_metadata metadata = {.columns[MC_KEPT_CELLS].where = "1"};
    mc_batch batch = {.keep_going = true, .limit = CORNER};
    mc_source_set_metadata(source, &metadata);
    mc_source_set_batch(source, &batch);
    mc_table_reader *reader = mc_table_reader_open(source, options, training, context);
    for (size_t i = 0; reader != NULL && i < CORNER; i++) {
        MC_AUTO_TABLE mc_table rows = {0};
        batch.gap_count = 0;
        mc_metadata_clear_rows(&metadata);
        if (mc_table_reader_next(reader, batch.limit, &rows, context) != MC_OK)
            break;
        assert(metadata.count == rows.values->size1 + batch.gap_count);
    }
    mc_table_reader_close(reader);
    free(batch.gaps);
}

/* A table with targets, an id and categories. Every row that is read has its metadata. */
static bool read_cells(mc_span input, size_t choice, mc_context *context)
{
    static const char *const targets[] = {NULL, "2", "label", "2-3"}, *const ids[] = {NULL, "1"};
    static const char *const categorical[] = {NULL, "text", "1,text"};
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    MC_AUTO_METADATA mc_metadata metadata = {.skips_unlabelled = true};
    mc_table_options options = {.sparse = true, .fingerprints = true, .offers_categories = true};
    options.categorical = PICK(choice, categorical);
    options.allow_missing = pick(&choice, 2);
    metadata.columns[MC_TARGET_CELLS].where = PICK(choice, targets);
    metadata.columns[MC_ID_CELLS].where = PICK(choice, ids);
    options.automatic = pick(&choice, 2);
    mc_source_set_metadata(source, &metadata);
    MC_AUTO_TABLE mc_table table = {0};
    if (mc_table_read(source, &options, &table, context) != MC_OK)
        return false;
    const size_t count = table.values->size1, categories = table.columns.category_count;
    assert(metadata.count == count &&
           (table.row_names.count == 0 || table.row_names.count == count));
    for (size_t i = 0; i < count * categories; i++)
        assert(table.codes[i] < table.columns.categories[i % categories].levels.count);
    read_in_batches(input, &options, &table.columns, context);
    return true;
}

/* A rule for gaps, or the auto kernel, which has its own. */
static mc_vector_options pick_filling(size_t *choice)
{
    const unsigned way = pick(choice, MC_MISSING_ZERO + 2);
    return way <= MC_MISSING_ZERO ? (mc_vector_options){.missing = way}
                                  : (mc_vector_options){{"auto"}};
}

static bool run_cells(mc_span input, size_t choice, mc_context *context)
{
    if (pick(&choice, 2) == 0)
        return read_cells(input, choice, context);
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    const mc_vector_options options = pick_filling(&choice);
    const mc_vector_input reading = {sizeof reading, .categorical = "text"};
    return use_items(mc_vector_read_as(source, &options, &reading, context), input, context);
}

/* ARFF and Matrix Market are known by their first lines, so their targets differ only in seeds. */
static bool run_declared(mc_span input, size_t choice, mc_context *context)
{
    return (pick(&choice, 2) == 0 ? run_table : read_cells)(input, choice, context);
}

/* Without its header, FPS is read only if it is named. */
static bool run_fps(mc_span input, size_t choice, mc_context *context)
{
    static const char *const kernels[] = {"tanimoto", "linear", "gaussian", "spline"};
    if (pick(&choice, 2) == 0)
        return read_cells(input, choice, context);
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    mc_vector_options options = {{PICK(choice, kernels)}};
    options.standardize = pick(&choice, 2);
    const mc_vector_input reading = {sizeof reading, MC_SYNTAX_FPS};
    return use_items(mc_vector_read_as(source, &options, &reading, context), input, context);
}

static bool run_npy(mc_span input, size_t choice, mc_context *context)
{
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    if (pick(&choice, 2) == 0)
        return use_kernel(mc_kernel_read(source, NULL, context), context);
    const mc_vector_options options = pick_filling(&choice);
    return use_items(mc_vector_read(source, &options, context), input, context);
}

const fuzz_target fuzz_tables[] = {
    {"table", run_table},
    {"npy", run_npy},
    {"cells", run_cells},
    {"arff", run_declared},
    {"mtx", run_declared},
    {"fps", run_fps},
    {0},
};
