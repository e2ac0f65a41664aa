/* The lines that describe a lazy kernel, a model or a matrix. */
#include "info.h"
#include "items/graph/graphs.h"
#include "items/string/strings.h"
#include "items/tree/trees.h"
#include "items/vector/describe.h"
#include "items/vector/vector.h"
#include "kernel/core/candidates.h"
#include "kernel/nodes/nodes.h"
#include "method/ridge/ridge.h"
#include "model/predict.h"

static void describe_layout(info_report *report, const char *format, size_t field, bool header)
{
    info_text(report, "format", format);
    if (field > 0)
        info_count(report, "field", field);
    info_flag(report, "header", header);
}

static void describe_strings(info_report *report, const mc_string_set *set)
{
    static const char *const units[] = {
        [MC_CHARACTERS] = "char", [MC_BYTES] = "byte", [MC_WORDS] = "word"};
    describe_layout(report, mc_records_option(set->records), set->field, set->header);
    info_text(report, "unit", units[set->unit]);
    info_flag(report, "ignore-case", set->fold_case);
    info_flag(report, "dna", set->strings.is_dna);
    info_flag(report, "revcomp", set->reverse_complement);
    info_count(report, "symbols", set->symbols.count);
}

static void describe_trees(info_report *report, const mc_tree_set *set)
{
    static const char *const formats[] = {
        [MC_TREES_PENN] = "penn", [MC_TREES_NEWICK] = "newick", [MC_TREES_CONLLU] = "conllu"};
    describe_layout(report, formats[set->format], set->field, set->header);
    info_flag(report, "shape", set->shape);
    info_flag(report, "unordered", set->unordered);
    info_count(report, "nodes", set->trees.starts[set->trees.count]);
}

static void describe_graphs(info_report *report, const mc_graph_set *set)
{
    static const char *const formats[] = {[MC_GRAPH_LINES] = "lines",
                                          [MC_GRAPH6] = "graph6",
                                          [MC_GRAPH_TU] = "tu",
                                          [MC_GRAPH_SDF] = "sdf"};
    describe_layout(report, formats[set->format], set->field, set->header);
    info_flag(report, "edge-labels", set->has_edge_labels);
    info_count(report, "nodes", set->graphs.starts[set->graphs.count]);
}

static mc_status describe_leaf(info_report *report, const mc_kernel *leaf)
{
    const mc_kernel_type *type = leaf->type;
    MC_AUTO_NAMES mc_names keys = {0};
    MC_AUTO_NAMES mc_names values = {0};
    info_text(report, "kind", type == &mc_stored_type ? "matrix" : type->name);
    if (leaf->items->id_column != NULL)
        info_text(report, "id", leaf->items->id_column);
    if (type == &mc_string_type)
        describe_strings(report, mc_row_items(leaf));
    else if (type == &mc_tree_type)
        describe_trees(report, mc_row_items(leaf));
    else if (type == &mc_graph_type)
        describe_graphs(report, mc_row_items(leaf));
    else if (type == &mc_vector_type && report->status == MC_OK)
        MC_TRY(mc_vector_describe(leaf, &keys, &values, report->session->context));
    for (size_t i = 0; i < keys.count; i++)
        info_text(report, keys.text[i], values.text[i]);
    return report->status;
}

/* The labels' headings, or else the argument of -t. */
static void describe_target(info_report *report, const info_terms *leaves)
{
    for (size_t i = 0; i < leaves->count; i++) {
        const mc_item_set *set = leaves->at[i].node->items;
        const mc_names *headings = &set->targets.headings;
        if (set->target_columns == NULL)
            continue;
        if (headings->count > 0 && headings->text[0][0] != '\0')
            info_add_list(report, headings);
        else
            info_add_escaped(report, set->target_columns);
        info_end_line(report, "target");
        return;
    }
}

const mc_recipe *info_recipe_of(const mc_kernel *kernel)
{
    while (kernel->type != &mc_tuned_type && kernel->type->arity == 1)
        kernel = kernel->operands[0];
    return kernel->type == &mc_tuned_type ? kernel->state : NULL;
}

static void describe_tuning(info_report *report, const mc_recipe *recipe)
{
    static const char *const criteria[] = {[MC_CRITERION_BOTH] = "both",
                                           [MC_CRITERION_LOO] = "loo",
                                           [MC_CRITERION_LIKELIHOOD] = "likelihood"};
    if (recipe == NULL)
        return;
    info_text(report, "criterion", criteria[recipe->criterion]);
    info_count(report, "tuned-items", recipe->items);
    info_add_number(report, recipe->likelihood);
    info_end_line(report, "log-likelihood");
}

static mc_status describe_inputs(info_report *report, const mc_kernel *kernel)
{
    INFO_AUTO_TERMS info_terms leaves = {0};
    MC_TRY(report->status);
    MC_TRY(info_list_leaves(kernel, &leaves, report->session->context));
    describe_tuning(report, info_recipe_of(kernel));
    describe_target(report, &leaves);
    for (size_t i = 0; i < leaves.count && report->status == MC_OK; i++) {
        report->prefix = leaves.prefixes.text[i];
        if (leaves.count > 1) {
            info_add_expression(report, leaves.at[i].node);
            info_end_line(report, "kernel");
        }
        report->status = describe_leaf(report, leaves.at[i].node);
    }
    report->prefix = "";
    return report->status;
}

/* Numbers are taken for classes if they are whole, few, and mostly repeated. */
static bool are_classes(const mc_labels *labels)
{
    enum { MOST_CLASSES = 30 };
    bool classes = labels->classes.count <= mc_min(MOST_CLASSES, mc_parts(labels->count, 2));
    for (size_t i = 0; labels->values != NULL && classes && i < labels->count; i++)
        classes = labels->values[i] == floor(labels->values[i]);
    return classes || labels->values == NULL;
}

static mc_status describe_classes(info_report *report, const mc_kernel *kernel)
{
    MC_CLEANUP(mc_targets_clear) mc_targets targets = {0};
    mc_context part = mc_subcontext(report->session->context);
    const mc_status status = mc_kernel_targets(kernel, &targets, &part);
    /* Operands may disagree on the labels, which is an error only for a method. */
    if (status == MC_BAD_DATA)
        mc_note(report->session->context, "%s", part.message);
    else if (status != MC_OK)
        return mc_fail(report->session->context, status, "%s", part.message);
    if (status == MC_OK && targets.headings.count == 1 && are_classes(targets.labels[0])) {
        info_add_list(report, &targets.labels[0]->classes);
        info_end_line(report, "classes");
    }
    return report->status;
}

static mc_status describe_lazy(info_report *report, mc_source *source, size_t version)
{
    mc_context *context = report->session->context;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_read_lazy(source, context);
    if (kernel == NULL)
        return context->status;
    const mc_kernel *training = mc_kernel_training(kernel);
    MC_AUTO_GRID mc_grid grid = {0};
    MC_TRY(mc_kernel_grid(training, &grid, context));
    info_text(report, "type", "lazy kernel");
    info_count(report, "version", version);
    info_count(report, "items", kernel->rows);
    if (kernel != training)
        info_count(report, "reference", kernel->columns);
    info_add_expression(report, training);
    info_end_line(report, "kernel");
    if (grid.names.count > 0)
        info_count(report, "candidates", grid.values->size1);
    MC_TRY(describe_classes(report, kernel));
    return describe_inputs(report, training);
}

static const char *tool_of(const mc_method *method)
{
    return method == &mc_pca_method      ? "kpca"
           : method == &mc_fisher_method ? "kfda"
           : method == &mc_cca_method    ? "kcca"
           : method->clusters            ? "kcluster"
                                         : method->name;
}

static void write_row(info_report *report, const char *key, const gsl_matrix *row)
{
    for (size_t j = 0; j < row->size2; j++) {
        info_add(report, j > 0 ? "," : "");
        info_add_number(report, row->data[j]);
    }
    info_end_line(report, key);
}

/* NOLINTNEXTLINE(misc-no-recursion): MC_MAX_NODES bounds the depth. */
static bool has_constants(const mc_kernel *node)
{
    return node != NULL && (node->type == &mc_center_type || node->type == &mc_shift_type ||
                            has_constants(node->operands[0]) || has_constants(node->operands[1]));
}

/* Centring and shifts move the offsets that go with the weights from those of the coefficients. */
static mc_status describe_offsets(info_report *report, const mc_model *model)
{
    INFO_AUTO_TERMS info_terms terms = {.offsets_only = true};
    MC_AUTO_MATRIX gsl_matrix *primal = NULL;
    MC_TRY(report->status);
    if (model->method == &mc_smooth_method)
        return MC_OK;
    if (has_constants(model->kernel))
        MC_TRY(info_expand(model, &terms, &primal, report->session->context));
    write_row(report, "offset", primal != NULL ? primal : model->offsets);
    if (primal != NULL && !gsl_matrix_equal(primal, model->offsets))
        write_row(report, "dual-offset", model->offsets);
    return report->status;
}

static mc_status describe_model(info_report *report, mc_source *source, size_t version)
{
    mc_context *context = report->session->context;
    MC_AUTO_MODEL mc_model *model = mc_model_read(source, context);
    if (model == NULL)
        return context->status;
    const bool has_views = model->method == &mc_cca_method;
    info_text(report, "type", "model");
    info_count(report, "version", version);
    info_count(report, "items", model->kernel->rows);
    for (size_t v = 0; v <= has_views; v++) {
        info_add(report, v > 0 ? "; " : "");
        info_add_expression(report, has_views ? model->kernel->operands[v] : model->kernel);
    }
    info_end_line(report, "kernel");
    info_text(report, "method", tool_of(model->method));
    if (model->method->clusters)
        info_text(report, "clustering", model->method->name);
    if (model->method == &mc_ridge_method) {
        info_add_number(report, ((const mc_ridge_state *)model->state)->lambda);
        info_end_line(report, "lambda");
    }
    MC_AUTO size_t *list = mc_allocate(model->weights->size1, sizeof *list, context);
    if (list == NULL)
        return MC_NO_MEMORY;
    info_count(report, "support", info_support_rows(model, list).count);
    if (model->classes.count > 0) {
        mc_context trial = mc_quiet_subcontext(context);
        info_add_list(report, &model->classes);
        info_end_line(report, "classes");
        info_flag(report, "probability",
                  mc_model_check_result(model, MC_PROBABILITIES, &trial) == MC_OK);
    }
    if (model->headings.count > 0) {
        info_add_list(report, &model->headings);
        info_end_line(report, "scores");
    }
    MC_TRY(describe_offsets(report, model));
    return describe_inputs(report, model->kernel);
}

/* It holds a few rows at a time, whatever the size of the matrix. */
static mc_status count_rows(mc_table_reader *reader, size_t shape[2], mc_context *context)
{
    enum { ENTRIES = 1 << 20 };
    for (size_t limit = 1;;) {
        MC_AUTO_TABLE mc_table batch = {0};
        MC_TRY(mc_table_reader_next(reader, limit, &batch, context));
        if (batch.values == NULL || batch.values->size1 == 0)
            return MC_OK;
        shape[0] += batch.values->size1;
        shape[1] = batch.values->size2;
        limit = mc_parts(ENTRIES, mc_max(shape[1], 1));
    }
}

static mc_status describe_matrix(info_report *report, mc_source *source, mc_form form)
{
    mc_context *context = report->session->context;
    const mc_table_options options = {.role = MC_MATRIX_ROWS};
    mc_table_reader *reader = mc_table_reader_open(source, &options, NULL, context);
    size_t shape[2] = {0, 0};
    const mc_status status = reader != NULL ? count_rows(reader, shape, context) : context->status;
    mc_table_reader_close(reader);
    MC_TRY(status);
    info_text(report, "type", "matrix");
    info_text(report, "format", form == MC_NPY ? "npy" : "text");
    info_count(report, "items", shape[0]);
    info_count(report, "columns", shape[1]);
    return report->status;
}

mc_status info_peek_header(mc_source *source, info_header *header, mc_context *context)
{
    mc_span head;
    MC_TRY(mc_source_peek(source, sizeof *header, &head, context));
    *header = (info_header){0};
    memcpy(header, head.data, mc_min(head.size, sizeof *header));
    return MC_OK;
}

mc_status info_write_facts(cli_session *session, mc_source *source)
{
    INFO_AUTO_REPORT info_report report = {session, ""};
    mc_form form;
    MC_TRY(mc_source_form(source, &form, session->context));
    if (form != MC_LAZY)
        return describe_matrix(&report, source, form);
    info_header start;
    MC_TRY(info_peek_header(source, &start, session->context));
    return (start.kind == MC_SAVED_MODEL ? describe_model : describe_lazy)(&report, source,
                                                                           start.version);
}
