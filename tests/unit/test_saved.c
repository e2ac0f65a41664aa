/* The files in tests/saved leave out no name that a saved file may hold, and are loaded safely
 * when damaged. What they give is checked by tests/cli/saved.bats. */
#include "items/graph/graphs.h"
#include "items/string/strings.h"
#include "items/tree/trees.h"
#include "items/vector/scaled/scales.h"
#include "kernel/core/candidates.h"
#include "kernel/nodes/nodes.h"
#include "method/ridge/ridge.h"
#include "model/model.h"
#include "unit/support.h"

#include <glob.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The addresses of the descriptions that the files have named. */
static const void *met[1 << 12];
static size_t met_count;

static void meet(const void *description)
{
    ck_assert_uint_lt(met_count, MC_COUNT(met));
    met[met_count++] = description;
}

static void assert_met(const void *description, const char *name)
{
    for (size_t i = 0; i < met_count; i++)
        if (met[i] == description)
            return;
    ck_abort_msg("no file in tests/saved has '%s'; add one, with its .expected", name);
}

static void visit_files(const char *pattern, void (*visit)(mc_source *source))
{
    glob_t found;
    ck_assert_msg(glob(pattern, 0, NULL, &found) == 0, "run this from the top of the tree");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        MC_AUTO_SOURCE mc_source *source = mc_source_open(found.gl_pathv[i], context);
        assert_made(source);
        visit(source);
    }
    globfree(&found);
}

static void meet_method(mc_source *source)
{
    MC_AUTO_MODEL mc_model *model = mc_model_read(source, context);
    assert_made(model);
    meet(model->method);
}

START_TEST(every_method_has_a_saved_model)
{
    visit_files("tests/saved/*/*.model", meet_method);
    for (size_t i = 0; mc_methods[i] != NULL; i++)
        assert_met(mc_methods[i], mc_methods[i]->name);
}
END_TEST

/* NOLINTNEXTLINE(misc-no-recursion): MC_MAX_NODES bounds the depth. */
static void meet_nodes(const mc_kernel *node)
{
    const mc_kernel_type *type = node->type;
    meet(type);
    if (type->formulas != NULL)
        meet(node->formula);
    for (size_t i = 0; i < type->arity; i++)
        meet_nodes(node->operands[i]);
}

static void meet_kernel(mc_source *source)
{
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_read_lazy(source, context);
    assert_made(kernel);
    meet_nodes(kernel);
}

START_TEST(every_type_and_formula_is_in_a_saved_stream)
{
    static const mc_formula_table tables[] = {mc_vector_formulas, mc_string_formulas,
                                              mc_tree_formulas, mc_graph_formulas};
    visit_files("tests/saved/*/*.lazy", meet_kernel);
    for (size_t i = 0; mc_kernel_types[i] != NULL; i++)
        assert_met(mc_kernel_types[i], mc_kernel_types[i]->name);
    for (size_t i = 0; i < MC_COUNT(tables); i++)
        for (mc_formula_table formula = tables[i]; *formula != NULL; formula++)
            assert_met(*formula, (*formula)->name);
}
END_TEST

/* What version 2 added. */
enum {
    TARGETS,
    LEFT_OUT,
    IDS,
    CANDIDATES,
    CATEGORIES,
    NEW_CATEGORIES,
    SPARSE,
    SCALED_SPARSE,
    NEW_SPARSE,
    BITS,
    NEW_BITS,
    SEVERAL_TARGETS,
    ITEM_WEIGHTS,
    RIDGE_SUPPORT,
    NEW_AUTO,
    TUNED_MODEL,
    COLUMN_SCALES,
    FULL_METRIC,
    FULL_METRIC_OF_AUTO,
    ADDITIONS
};
static bool added[ADDITIONS];

/* NOLINTNEXTLINE(misc-no-recursion): MC_MAX_NODES bounds the depth. */
static void meet_scales(const mc_kernel *node)
{
    for (size_t i = 0; i < node->type->arity; i++)
        meet_scales(node->operands[i]);
    if (node->scales != NULL && mc_vector_kind_of(node)->automatic)
        added[FULL_METRIC_OF_AUTO] |= mc_has_full_metric(node);
    else if (node->scales != NULL)
        added[mc_has_full_metric(node) ? FULL_METRIC : COLUMN_SCALES] = true;
}

static void meet_additions_of_kernel(mc_source *source)
{
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_read_lazy(source, context);
    assert_made(kernel);
    MC_CLEANUP(mc_grid_clear) mc_grid grid = {0};
    assert_ok(mc_kernel_grid(kernel, &grid, context));
    added[CANDIDATES] |= grid.names.count > 0;
    meet_scales(kernel);
    if (kernel->type != &mc_vector_type)
        return;
    const mc_vector_set *set = mc_set_of(kernel);
    const bool bound = mc_kernel_is_bound(kernel);
    added[TARGETS] |= kernel->items->target_columns != NULL;
    added[LEFT_OUT] |= kernel->items->file_items > 0;
    added[IDS] |= kernel->items->id_column != NULL;
    added[bound ? NEW_CATEGORIES : CATEGORIES] |= set->rows.categories > 0;
    added[bound ? NEW_SPARSE : SPARSE] |= mc_is_sparse(&set->rows);
    added[bound ? NEW_BITS : BITS] |= mc_has_bits(&set->rows);
    added[NEW_AUTO] |= bound && mc_vector_kind_of(kernel)->automatic;
    added[SCALED_SPARSE] |= set->scaled_count > 0;
}

static void meet_additions_of_model(mc_source *source)
{
    MC_AUTO_MODEL mc_model *model = mc_model_read(source, context);
    assert_made(model);
    added[TUNED_MODEL] |= mc_kernel_has_type(model->kernel, &mc_tuned_type);
    if (model->method != &mc_ridge_method)
        return;
    added[SEVERAL_TARGETS] |= model->classes.count == 0 && model->offsets->size2 > 1;
    added[ITEM_WEIGHTS] |= mc_ridge_item_weights(model) != NULL;
    added[RIDGE_SUPPORT] |= model->support != NULL;
}

START_TEST(every_addition_of_version_2_is_in_a_saved_file)
{
    visit_files("tests/saved/2/*.lazy", meet_additions_of_kernel);
    visit_files("tests/saved/2/*.list", meet_additions_of_kernel);
    visit_files("tests/saved/2/*.model", meet_additions_of_model);
    for (int i = 0; i < ADDITIONS; i++)
        ck_assert_msg(added[i], "no file in tests/saved/2 has addition %d", i);
}
END_TEST

/* Offsets in the container. */
enum { VERSION = 8, KIND = 12, SIZE = 16, CHECKSUM = 24, VALUES = 32 };

/* Makes the size and the checksum right, so that the loaders themselves meet the damage. */
static void seal(char *bytes, size_t size)
{
    const uint64_t rest = size - VALUES, checksum = XXH3_64bits(bytes + VALUES, rest);
    memcpy(bytes + SIZE, &rest, sizeof rest);
    memcpy(bytes + CHECKSUM, &checksum, sizeof checksum);
}

/* True if the file loads. It is then put to use, which may fail but not crash. */
static bool loads(const char *bytes, size_t size, bool is_model)
{
    MC_AUTO_SOURCE mc_source *source = mc_source_of_bytes("file", bytes, size, context);
    if (is_model) {
        MC_AUTO_MODEL mc_model *model = mc_model_read(source, context);
        if (model != NULL)
            model->level = 0.5; /* which a few items can support */
        for (size_t result = 0; model != NULL && result <= MC_INTERVALS; result++)
            gsl_matrix_free(mc_model_evaluate(model, (mc_result)result, model->kernel, context));
        return model != NULL;
    }
    MC_AUTO_KERNEL mc_kernel *kernel = mc_kernel_read_lazy(source, context);
    if (kernel != NULL)
        gsl_matrix_free(mc_kernel_matrix(kernel, context));
    return kernel != NULL;
}

static void damage(mc_source *source)
{
    char whole[1 << 12], bytes[sizeof whole];
    size_t size = 0, wrongly_loaded = 0, refused = 0;
    assert_ok(mc_source_read(source, whole, sizeof whole, &size, context));
    const bool is_model = whole[KIND] == MC_SAVED_MODEL;
    ck_assert_msg(whole[VERSION] == 2 && loads(whole, size, is_model), "%s",
                  mc_source_name(source));
    for (size_t i = VALUES; i < size; i++) {
        memcpy(bytes, whole, size);
        wrongly_loaded += loads(bytes, i, is_model);
        seal(bytes, i);
        wrongly_loaded += loads(bytes, i, is_model);
        memcpy(bytes, whole, size);
        bytes[i] ^= 3;
        wrongly_loaded += loads(bytes, size, is_model);
        seal(bytes, size);
        refused += !loads(bytes, size, is_model);
    }
    whole[VERSION] = MC_FIRST_VERSION;
    wrongly_loaded += loads(whole, size, is_model);
    ck_assert_msg(wrongly_loaded == 0 && refused > size / 10, "%s: %zu wrongly loaded, %zu refused",
                  mc_source_name(source), wrongly_loaded, refused);
}

START_TEST(damaged_files_of_version_2_are_refused_or_harmless)
{
    static const char *const patterns[] = {"tests/saved/2/*.lazy", "tests/saved/2/*.list",
                                           "tests/saved/2/*.model"};
    mc_context_set_threads(context, 1);
    visit_files(patterns[_i], damage);
}
END_TEST

START_TEST(a_later_version_is_named)
{
    static const struct {
        char version, kind;
        const char *message;
    } cases[] = {{MC_SAVED_VERSION + 1, MC_SAVED_MODEL, "the model has the later format version"},
                 {MC_SAVED_VERSION + 1, 9, "needs a newer Mercer"},
                 {0, MC_SAVED_MODEL, "the model is damaged"},
                 {MC_SAVED_VERSION, 9, "the model is damaged"}};
    for (size_t i = 0; i < MC_COUNT(cases); i++) {
        char bytes[32] = "\x89MERCER\n";
        bytes[VERSION] = cases[i].version;
        bytes[KIND] = cases[i].kind;
        MC_AUTO_SOURCE mc_source *source = mc_source_of_bytes("file", bytes, sizeof bytes, context);
        ck_assert_ptr_null(mc_model_read(source, context));
        assert_contains(context->message, cases[i].message);
    }
}
END_TEST

/* A later release may add a formula, or a parameter to one, within the same version. */
START_TEST(a_later_formula_is_named)
{
    static const mc_formula later[] = {{"wavelet"}, {"chi2", "", {{"gamma"}, {"offset"}}}};
    for (size_t i = 0; i < MC_COUNT(later); i++) {
        double values[MC_MAX_PARAMETERS] = {1, 1};
        MC_AUTO_ENCODER mc_encoder encoder = {.kind = MC_SAVED_KERNEL, .context = context};
        mc_put_formula(&encoder, &later[i], values);
        mc_decoder decoder = {"saved", context, .bytes = encoder.bytes, .size = encoder.size};
        ck_assert_ptr_null(mc_get_formula(&decoder, mc_vector_formulas, values));
        assert_contains(context->message, later[i].name);
        assert_contains(context->message, "needs a newer Mercer");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_method_has_a_saved_model);
    tcase_add_test(tests, every_type_and_formula_is_in_a_saved_stream);
    tcase_add_test(tests, every_addition_of_version_2_is_in_a_saved_file);
    tcase_add_loop_test(tests, damaged_files_of_version_2_are_refused_or_harmless, 0, 3);
    tcase_add_test(tests, a_later_version_is_named);
    tcase_add_test(tests, a_later_formula_is_named);
}
