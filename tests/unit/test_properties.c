/* What holds of every kernel on items, plain and normalised. The tests walk the tables of formulas,
 * so a new kernel is covered by being listed. */
#include "base/names.h"
#include "linalg/symmetric.h"
#include "mercer.h"
#include "model/predict.h"
#include "unit/families.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ITEMS = 21, MOST_TEXT = 1 << 14 };

/* What the man pages say of a kernel's eigenvalues. */
typedef enum { SEMIDEFINITE, ONCE_CENTERED, NO_CLAIM } claim;

static claim claim_of(const mc_formula *formula)
{
    static const struct {
        const char *name;
        claim weaker;
    } exceptions[] = {{"power", ONCE_CENTERED},
                      {"log", ONCE_CENTERED},
                      {"sigmoid", NO_CLAIM},
                      {"adaptive", NO_CLAIM},
                      {"periodic", NO_CLAIM}};
    for (size_t i = 0; i < MC_COUNT(exceptions); i++)
        if (strcmp(exceptions[i].name, formula->name) == 0)
            return exceptions[i].weaker;
    return SEMIDEFINITE;
}

/* One kernel, and items for it, a line each. */
typedef struct {
    const family *family;
    const mc_formula *formula;
    bool normalized;
    char text[MOST_TEXT];
    size_t starts[ITEMS + 1];
} subject;

/* The second item comes twice. */
static void draw_items(subject *self)
{
    FILE *text = fmemopen(self->text, MOST_TEXT, "w");
    ck_assert_ptr_nonnull(text);
    for (size_t item = 0; item < ITEMS; item++) {
        if (item == 2)
            fwrite(self->text + self->starts[1], 1, self->starts[2] - self->starts[1] - 1, text);
        else
            self->family->write_item(text, item, self->formula);
        fputc('\n', text);
        fflush(text);
        self->starts[item + 1] = (size_t)ftell(text);
    }
    ck_assert_int_eq(fclose(text), 0);
}

static mc_source *open_items(const subject *self, size_t first, size_t end)
{
    mc_source *source = mc_source_of_bytes(self->formula->name, self->text + self->starts[first],
                                           self->starts[end] - self->starts[first], context);
    assert_made(source);
    return source;
}

static mc_kernel *train_on(const subject *self, size_t count)
{
    MC_AUTO_SOURCE mc_source *source = open_items(self, 0, count);
    /* A width that is given is not learnt. */
    const mc_formula *formula = self->formula;
    mc_choice choice = {formula->name};
    if (formula->parameters[0].name != NULL && strcmp(formula->parameters[0].name, "sigma") == 0)
        choice = (mc_choice){formula->name, {{"sigma", 0.8}}};
    MC_AUTO_KERNEL mc_kernel *plain = self->family->read(source, formula, choice);
    assert_made(plain);
    return self->normalized ? mc_kernel_normalize(plain, context) : MC_TAKE(plain);
}

static void assert_semidefinite(mc_kernel *kernel)
{
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    assert_made(matrix);
    double values[ITEMS];
    assert_ok(mc_symmetric_eigen(matrix, values, false, context));
    ck_assert_double_gt(values[0], 0);
    ck_assert_double_ge(values[ITEMS - 1], -1e-13 * values[0]);
}

/* A file that is read back once, and then is gone. */
typedef struct {
    char path[32];
    mc_sink *sink;
} scratch_file;

static scratch_file begin_file(void)
{
    scratch_file file = {"/tmp/mercer-test-XXXXXX"};
    ck_assert_int_eq(close(mkstemp(file.path)), 0);
    file.sink = mc_sink_open(file.path, context);
    assert_made(file.sink);
    return file;
}

static mc_source *read_back(scratch_file *file)
{
    assert_ok(mc_sink_commit(file->sink, context));
    mc_sink_close(file->sink);
    mc_source *source = mc_source_open(file->path, context);
    unlink(file->path);
    assert_made(source);
    return source;
}

/* Equal doubles have equal bits, but for the sign of 0, which text does not keep. */
static void assert_forms_agree(mc_kernel *kernel)
{
    static const mc_form forms[] = {MC_CSV, MC_NPY, MC_LAZY};
    MC_AUTO_MATRIX gsl_matrix *matrix = mc_kernel_matrix(kernel, context);
    assert_made(matrix);
    for (size_t i = 0; i < MC_COUNT(forms); i++) {
        scratch_file file = begin_file();
        assert_ok(mc_kernel_write(file.sink, kernel, &(mc_style){forms[i]}, context));
        MC_AUTO_SOURCE mc_source *source = read_back(&file);
        mc_form found = MC_TABLE;
        MC_AUTO_KERNEL mc_kernel *again = mc_kernel_read(source, &found, context);
        assert_made(again);
        ck_assert_int_eq(found, forms[i]);
        MC_AUTO_MATRIX gsl_matrix *values = mc_kernel_matrix(again, context);
        assert_close(values, matrix, 0);
    }
}

/* The new items against the first count, and their k(x,x), are part of the joint matrix. */
static void assert_block(const subject *self, size_t count, const gsl_matrix *joint)
{
    MC_AUTO_KERNEL mc_kernel *training = train_on(self, count);
    MC_AUTO_SOURCE mc_source *items = open_items(self, KNOWN, ITEMS);
    MC_AUTO_KERNEL mc_kernel *bound = mc_kernel_bind(training, items, context);
    assert_kernel_promises(bound);
    MC_AUTO_MATRIX gsl_matrix *values = mc_kernel_matrix(bound, context);
    MC_AUTO_MATRIX gsl_matrix *squares = mc_kernel_self_values(bound, context);
    const gsl_matrix block = mc_part(joint, KNOWN, 0, ITEMS - KNOWN, count);
    const gsl_matrix diagonal = {ITEMS - KNOWN, 1, ITEMS + 1, mc_row(joint, KNOWN) + KNOWN};
    assert_close(values, &block, 1e-14);
    assert_close(squares, &diagonal, 1e-14);
}

static void assert_replays(const subject *self, const mc_model *model, const gsl_matrix *fit)
{
    scratch_file file = begin_file();
    assert_ok(mc_model_write(file.sink, model, context));
    MC_AUTO_SOURCE mc_source *saved = read_back(&file);
    MC_AUTO_MODEL mc_model *loaded = mc_model_read(saved, context);
    assert_made(loaded);
    MC_AUTO_SOURCE mc_source *items = open_items(self, 0, ITEMS);
    MC_AUTO_MATRIX gsl_matrix *scores = mc_model_apply(loaded, MC_SCORES, &items, 1, context);
    assert_close(scores, fit, 1e-10);
}

/* Frees the model. */
static void assert_learner_replays(const subject *self, mc_model *fitted, mc_kernel *kernel)
{
    MC_AUTO_MODEL mc_model *model = fitted;
    assert_made(model);
    MC_AUTO_MATRIX gsl_matrix *fit = mc_model_evaluate(model, MC_SCORES, kernel, context);
    assert_made(fit);
    ck_assert_double_lt(gsl_matrix_min(fit), gsl_matrix_max(fit));
    assert_replays(self, model, fit);
}

static mc_labels *three_classes(void)
{
    char text[2 * ITEMS + 1] = "";
    for (size_t i = 0; i < ITEMS; i++)
        sprintf(text + 2 * i, "%zu\n", i % 3);
    MC_AUTO_SOURCE mc_source *source = source_of(text);
    mc_labels *labels = mc_labels_read(source, NULL, ITEMS, context);
    assert_made(labels);
    return labels;
}

static void assert_models_replay(const subject *self, mc_kernel *kernel)
{
    mc_pca *pca = mc_pca_fit(kernel, &(mc_pca_options){.components = 2}, context);
    assert_made(pca);
    assert_replays(self, pca->model, pca->scores);
    mc_pca_free(pca);

    MC_AUTO_LABELS mc_labels *labels = three_classes();
    const mc_svm_options svm = mc_svm_defaults();
    assert_learner_replays(self, mc_svm_fit(kernel, labels, &svm, context), kernel);
    /* So large a lambda outweighs any negative eigenvalue of entries that lie within 1 of 0. */
    const double lambda = claim_of(self->formula) == NO_CLAIM ? ITEMS : 1;
    const mc_ridge_options ridge = {0};
    assert_learner_replays(self, mc_ridge_fit(kernel, labels, &ridge, lambda, context), kernel);
    const mc_fisher_options fisher = {lambda};
    mc_model *discriminants = mc_fisher_fit(kernel, labels, &fisher, context);
    if (discriminants == NULL && claim_of(self->formula) == NO_CLAIM)
        assert_contains(context->message, "indefinite");
    else
        assert_learner_replays(self, discriminants, kernel);
}

static void assert_properties(const subject *self)
{
    const claim claimed = claim_of(self->formula);
    MC_AUTO_KERNEL mc_kernel *kernel = train_on(self, ITEMS);
    assert_kernel_promises(kernel);
    assert_forms_agree(kernel);

    MC_AUTO_MATRIX gsl_matrix *joint = mc_kernel_matrix(kernel, context);
    assert_block(self, ITEMS, joint);
    /* Otherwise its values depend on which items it was trained on. */
    if (mc_kernel_can_pick(kernel) && strcmp(self->formula->name, "auto") != 0)
        assert_block(self, KNOWN, joint);

    /* A distance from oneself is 0, so normalising leaves nothing. */
    if (claimed == ONCE_CENTERED && self->normalized) {
        ck_assert(gsl_matrix_isnull(joint));
        return;
    }
    MC_AUTO_KERNEL mc_kernel *centered = mc_kernel_center(kernel, context);
    if (claimed != NO_CLAIM)
        assert_semidefinite(claimed == SEMIDEFINITE ? kernel : centered);
    assert_models_replay(self, kernel);
}

/* Sets the subject to the kernel with this number, if there is one, and gives the count of all. */
static int find_kernel(int number, subject *self)
{
    int count = 0;
    for (size_t i = 0; i < MC_COUNT(families); i++)
        for (mc_formula_table formula = families[i].formulas; *formula != NULL; formula++)
            if (count++ == number)
                *self = (subject){&families[i], *formula};
    return count;
}

START_TEST(every_kernel_has_the_properties)
{
    static subject self;
    mc_context_set_threads(context, 1);
    find_kernel(_i, &self);
    draw_items(&self);
    assert_properties(&self);
    self.normalized = true;
    assert_properties(&self);
}
END_TEST

/* These take no new items. The graph is a tree with weights. */
START_TEST(every_kernel_on_nodes_is_semidefinite)
{
    char edges[16 * ITEMS] = "";
    for (size_t node = 1; node < ITEMS; node++)
        sprintf(edges + strlen(edges), "n%zu n%zu %zu\n", below(node), node, 1 + below(3));
    for (mc_formula_table formula = mc_node_formulas; *formula != NULL; formula++) {
        MC_AUTO_SOURCE mc_source *source = source_of(edges);
        MC_AUTO_KERNEL mc_kernel *kernel =
            mc_graph_read_nodes(source, &(mc_choice){(*formula)->name}, context);
        assert_kernel_promises(kernel);
        assert_forms_agree(kernel);
        assert_semidefinite(kernel);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    static subject unused;
    tcase_add_loop_test(tests, every_kernel_has_the_properties, 0, find_kernel(0, &unused));
    tcase_add_test(tests, every_kernel_on_nodes_is_semidefinite);
}
