#include "fuzz/targets.h"

#include "io/table/table.h"
#include "io/text/batch.h"
#include "io/text/literal.h"
#include "io/text/metadata.h"
#include "mercer.h"
#include "model/predict.h"
#include "tune/follow.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { CORNER = 5, FEW_BYTES = 16 };

/* Takes one of count ways out of a choice, and leaves the rest of it for further questions. */
static unsigned pick(size_t *choice, size_t count)
{
    const size_t way = *choice % count;
    *choice /= count;
    return (unsigned)way;
}
#define PICK(choice, array) (array)[pick(&(choice), MC_COUNT(array))]

static mc_source *open_input(mc_span input, mc_context *context)
{
    mc_source *source = mc_source_of_bytes("input", input.data, input.size, context);
    assert(source != NULL);
    return source;
}

static bool fill_corner(mc_kernel *kernel, double corner[CORNER * CORNER], mc_context *context)
{
    if (kernel == NULL || mc_kernel_prepare(kernel, context) != MC_OK)
        return false;
    gsl_matrix tile = mc_view(corner, mc_min(CORNER, mc_kernel_rows(kernel)),
                              mc_min(CORNER, mc_kernel_columns(kernel)));
    return mc_kernel_fill(kernel, mc_range(0, tile.size1), mc_range(0, tile.size2), &tile,
                          context) == MC_OK;
}

/* Releases the kernel. If it has values they are finite, and the same once saved and loaded. */
static bool use_kernel(mc_kernel *made, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *kernel = made;
    double corner[CORNER * CORNER] = {0}, again[CORNER * CORNER] = {0};
    if (!fill_corner(kernel, corner, context))
        return false;
    MC_AUTO_ENCODER mc_encoder encoder = {.kind = MC_SAVED_KERNEL, .context = context};
    mc_put_kernel(&encoder, kernel);
    mc_decoder decoder = {"saved", context, .bytes = encoder.bytes, .size = encoder.size,
                          .version = encoder.version};
    MC_AUTO_KERNEL mc_kernel *loaded = mc_get_kernel(&decoder);
    const bool whole = mc_decoder_finish(&decoder) == MC_OK && fill_corner(loaded, again, context);
    assert(whole);
    for (size_t i = 0; i < MC_COUNT(corner); i++)
        assert(isfinite(corner[i]) && corner[i] == again[i]);
    return whole;
}

/* The same, and then the input's second half as new items, and a small input's feature map. */
static bool use_items(mc_kernel *made, mc_span input, mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *kernel = made;
    if (!use_kernel(mc_kernel_retain(kernel), context))
        return false;
    const size_t half = input.size / 2;
    MC_AUTO_SOURCE mc_source *rest =
        open_input((mc_span){input.data + half, input.size - half}, context);
    use_kernel(mc_kernel_bind(kernel, rest, context), context);
    MC_AUTO_FEATURES mc_features features = {0};
    if (input.size <= FEW_BYTES)
        mc_kernel_features(kernel, &features, context);
    return true;
}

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
    mc_table_options options = {.sparse = true, .offers_categories = true};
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

static bool run_npy(mc_span input, size_t choice, mc_context *context)
{
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    if (pick(&choice, 2) == 0)
        return use_kernel(mc_kernel_read(source, NULL, context), context);
    const mc_vector_options options = pick_filling(&choice);
    return use_items(mc_vector_read(source, &options, context), input, context);
}

static bool use_model(mc_source *source, size_t choice, mc_context *context)
{
    static const char *const items[] = {"1,2,3,4\n0,1,0,2\n", "a\tacgt\n", "(S (A a))\n", "1-2\n"};
    MC_AUTO_MODEL mc_model *model = mc_model_read(source, context);
    if (model == NULL)
        return false;
    for (mc_result result = MC_ANSWERS; result <= MC_CLASS_SCORES; result++)
        gsl_matrix_free(mc_model_evaluate(model, result, model->kernel, context));
    const char *text = PICK(choice, items);
    MC_AUTO_SOURCE mc_source *new_items = open_input((mc_span){text, strlen(text)}, context);
    gsl_matrix_free(mc_model_apply(model, MC_ANSWERS, &new_items, 1, context));
    return true;
}

/* The size and the checksum are made right, as a hostile writer would make them. */
static bool run_saved(mc_span input, size_t choice, mc_context *context)
{
    enum { KIND = 12, SIZE_AND_CHECKSUM = 16, VALUES = 32 };
    MC_AUTO char *bytes = mc_duplicate(input.data, input.size, 1, context);
    assert(bytes != NULL);
    if (input.size >= VALUES) {
        const uint64_t seal[] = {input.size - VALUES,
                                 XXH3_64bits(bytes + VALUES, input.size - VALUES)};
        memcpy(bytes + SIZE_AND_CHECKSUM, seal, sizeof seal);
    }
    MC_AUTO_SOURCE mc_source *source = open_input((mc_span){bytes, input.size}, context);
    if (input.size > KIND && bytes[KIND] == MC_SAVED_MODEL)
        return use_model(source, choice, context);
    MC_AUTO_DECODER mc_decoder decoder = {0};
    if (mc_decoder_read(&decoder, source, MC_SAVED_KERNEL, context) != MC_OK)
        return false;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_get_kernel(&decoder);
    if (mc_decoder_finish(&decoder) != MC_OK)
        return false;
    /* Now and then any recipe in it is followed, as in a fold of cross-validation. */
    const mc_index fold = mc_range(0, mc_min(CORNER, mc_kernel_rows(kernel)));
    const bool retunes = !mc_kernel_is_bound(kernel) && pick(&choice, 8) == 0;
    return use_kernel(retunes ? mc_kernel_retune(kernel, fold, context) : MC_TAKE(kernel), context);
}

/* What is typed on a command line: an expression, a matrix, or a list of columns. */
static bool run_expression(mc_span input, size_t choice, mc_context *context)
{
    static const char table[] = "a,b,c\n1,2,0\n3,1,1\n0,0,0\n";
    MC_AUTO char *text = strndup(input.data, input.size);
    assert(text != NULL);
    if (mc_is_literal(text)) {
        MC_AUTO_MATRIX gsl_matrix *matrix = mc_literal_read(text, "literal", context);
        return matrix != NULL;
    }
    const bool columns = pick(&choice, 4) == 0;
    MC_AUTO_SOURCE mc_source *source = open_input((mc_span){table, strlen(table)}, context);
    MC_AUTO_KERNEL mc_kernel *kernel =
        mc_vector_read(source, &(mc_vector_options){.keep = columns ? text : NULL}, context);
    if (columns)
        return kernel != NULL;
    mc_kernel *const operands[] = {kernel, kernel};
    return use_kernel(mc_kernel_compose(text, operands, MC_COUNT(operands), context), context);
}

static bool run_fasta(mc_span input, size_t choice, mc_context *context)
{
    static const char *const kernels[] = {"spectrum", "blended", "mismatch", "allsubseq",
                                          "subseq",   "gapped",  "wdegree"};
    mc_string_options options = {.kernel.name = PICK(choice, kernels)};
    options.fasta = input.size > 0 && (input.data[0] == '>' || input.data[0] == ';');
    options.unit = pick(&choice, MC_WORDS + 1);
    options.fold_case = pick(&choice, 2);
    options.field = options.fasta ? 0 : 2 * pick(&choice, 2);
    options.reverse_complement = pick(&choice, 2);
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    return use_items(mc_string_read(source, &options, context), input, context);
}

static bool read_trees(mc_tree_format format, mc_span input, size_t choice, mc_context *context)
{
    static const char *const kernels[] = {"sst", "corooted", "allsubtree", "subtree", "partial"};
    mc_tree_options options = {.kernel.name = PICK(choice, kernels)};
    options.format = pick(&choice, 2) == 0 ? format : MC_TREES_GUESS;
    options.shape = pick(&choice, 2);
    options.field = pick(&choice, 3) == 2 ? 2 : 0;
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    return use_items(mc_tree_read(source, &options, context), input, context);
}

static bool run_penn(mc_span input, size_t choice, mc_context *context)
{
    return read_trees(MC_TREES_PENN, input, choice, context);
}

static bool run_newick(mc_span input, size_t choice, mc_context *context)
{
    return read_trees(MC_TREES_NEWICK, input, choice, context);
}

/* The files of a TU folder are the parts of the input between form feeds. */
static mc_kernel *read_folder(mc_span input, mc_graph_options options, mc_context *context)
{
    static const char *const files[] = {"A", "graph_indicator", "node_labels"};
    char folder[] = "/tmp/mercer-fuzz-XXXXXX", paths[MC_COUNT(files)][64];
    const char *part = input.data, *end = input.data + input.size;
    if (mkdtemp(folder) == NULL)
        abort();
    for (size_t i = 0; i < MC_COUNT(files); i++) {
        const char *feed = memchr(part, '\f', (size_t)(end - part));
        snprintf(paths[i], sizeof paths[i], "%s/G_%s.txt", folder, files[i]);
        FILE *file = fopen(paths[i], "we");
        assert(file != NULL);
        fwrite(part, 1, (size_t)((feed != NULL ? feed : end) - part), file);
        fclose(file);
        part = feed != NULL ? feed + 1 : end;
    }
    options.format = MC_GRAPH_TU;
    MC_AUTO_SOURCE mc_source *source = mc_source_open(folder, context);
    mc_kernel *kernel = mc_graph_read(source, &options, context);
    for (size_t i = 0; i < MC_COUNT(files); i++)
        unlink(paths[i]);
    rmdir(folder);
    return kernel;
}

static bool run_graph(mc_span input, size_t choice, mc_context *context)
{
    enum { EDGE_LIST = MC_GRAPH6 + 1 };
    static const mc_choice of_graphs[] = {{"wl"}, {"shortestpath"}, {"walk", {{"steps", 2}}}};
    static const mc_choice of_nodes[] = {{"diffusion"}, {"regularized"}, {"pstep"}};
    const unsigned kernel = pick(&choice, MC_COUNT(of_graphs));
    mc_graph_options options = {of_graphs[kernel]};
    if (memchr(input.data, '\f', input.size) != NULL)
        return use_kernel(read_folder(input, options, context), context);
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    const unsigned format = pick(&choice, EDGE_LIST + 1);
    if (format == EDGE_LIST)
        return use_kernel(mc_graph_read_nodes(source, &of_nodes[kernel], context), context);
    options.format = format;
    options.field = pick(&choice, 3) == 2 ? 2 : 0;
    return use_items(mc_graph_read(source, &options, context), input, context);
}

const fuzz_target fuzz_targets[FUZZ_TARGETS] = {
    {"table", run_table},           {"npy", run_npy},      {"saved", run_saved},
    {"expression", run_expression}, {"fasta", run_fasta},  {"penn", run_penn},
    {"newick", run_newick},         {"graph", run_graph},  {"cells", run_cells},
    {"arff", run_declared},         {"mtx", run_declared},
};

bool fuzz_run(const fuzz_target *target, mc_span input, size_t choice)
{
    static mc_context fresh;
    if (fresh.threads == 0) {
        mc_context_init(&fresh);
        mc_context_set_threads(&fresh, 1);
        fresh.memory = 16 << 20;
    }
    mc_context context = fresh;
    const bool accepted = target->run(input, choice, &context);
    assert(accepted || (context.status != MC_OK && context.message[0] != '\0'));
    assert(strchr(context.message, '\n') == NULL);
    return accepted;
}
