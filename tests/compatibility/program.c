/* A program written against the release: it calls each public function and uses each struct. Run
 * it in a copy of the folder "inputs". */
#include <mercer.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static mc_context context;

static void require(bool holds)
{
    if (holds)
        return;
    fprintf(stderr, "program: %s\n", context.message);
    exit(EXIT_FAILURE);
}

static void check(mc_status status)
{
    require(status == MC_OK);
}

static void *made(void *object)
{
    require(object != NULL);
    return object;
}

static mc_source *file(const char *path)
{
    return made(mc_source_open(path, &context));
}

static mc_source *text(const char *bytes)
{
    return made(mc_source_of_bytes("text", bytes, strlen(bytes), &context));
}

static void print_numbers(const char *title, const double *numbers, size_t count)
{
    printf("%s:", title);
    for (size_t i = 0; i < count; i++)
        printf(" %.9g", numbers[i]);
    printf("\n");
}

/* Prints the shape and the last row. */
static void print_matrix(const char *title, const gsl_matrix *matrix)
{
    printf("%zu by %zu, ", matrix->size1, matrix->size2);
    print_numbers(title, gsl_matrix_const_ptr(matrix, matrix->size1 - 1, 0), matrix->size2);
}

static void print_and_release(const char *title, mc_kernel *kernel)
{
    gsl_matrix *matrix = made(mc_kernel_matrix(made(kernel), &context));
    print_matrix(title, matrix);
    gsl_matrix_free(matrix);
    mc_kernel_release(kernel);
}

static void print_result(const char *title, const mc_model *model, mc_result result)
{
    mc_source *items = file("new.csv");
    gsl_matrix *matrix = made(mc_model_apply(model, result, &items, 1, &context));
    print_matrix(title, matrix);
    gsl_matrix_free(matrix);
    mc_source_close(items);
}

static mc_kernel *vectors(mc_source *source, mc_vector_options options)
{
    mc_kernel *kernel = mc_vector_read(source, &options, &context);
    mc_source_close(source);
    return kernel;
}

static mc_kernel *strings(mc_source *source, mc_string_options options)
{
    mc_kernel *kernel = mc_string_read(source, &options, &context);
    mc_source_close(source);
    return kernel;
}

static mc_kernel *trees(mc_source *source, mc_tree_options options)
{
    mc_kernel *kernel = mc_tree_read(source, &options, &context);
    mc_source_close(source);
    return kernel;
}

static mc_kernel *graphs(mc_source *source, mc_graph_options options)
{
    mc_kernel *kernel = mc_graph_read(source, &options, &context);
    mc_source_close(source);
    return kernel;
}

static mc_kernel *flowers(const char *columns)
{
    const mc_vector_options options = {.kernel = {"gaussian", {{"sigma", 2}}}, .keep = columns};
    return made(vectors(file("flowers.csv"), options));
}

static mc_labels *labels(const char *path, const char *column, size_t count)
{
    mc_source *source = file(path);
    mc_labels *read = made(mc_labels_read(source, column, count, &context));
    mc_source_close(source);
    return read;
}

static void use_vectors(void)
{
    const double form[] = {2, 1, 1, 3}, cells[] = {1, NAN, 3, 4, 0, 7};
    const gsl_matrix_const_view bilinear = gsl_matrix_const_view_array(form, 2, 2);
    const gsl_matrix_const_view rows = gsl_matrix_const_view_array(cells, 3, 2);
    const mc_vector_options filled = {.standardize = true, .missing = MC_MISSING_MEAN};
    print_and_release("rows", mc_vector_kernel(&rows.matrix, &filled, &context));
    print_and_release("stored", mc_kernel_of_matrix(&bilinear.matrix, &context));
    print_and_release("linear", vectors(file("points.csv"), (mc_vector_options){0}));
    print_and_release(
        "bilinear", vectors(file("points.csv"), (mc_vector_options){.kernel = {.name = "bilinear"},
                                                                    .bilinear = &bilinear.matrix}));
    print_and_release("header",
                      vectors(text("1,2\n3,4\n5,6\n"),
                              (mc_vector_options){.drop = "1", .header = MC_HEADER_PRESENT}));
    print_and_release("sparse", vectors(file("sparse.svm"), (mc_vector_options){.libsvm = true}));
}

static void use_other_items(void)
{
    const mc_string_options dna = {.kernel = {"mismatch", {{"length", 4}, {"mismatches", 1}}},
                                   .alphabet = "ACGT",
                                   .reverse_complement = true,
                                   .fasta = true};
    const mc_string_options words = {.kernel = {NULL, {{"length", 1}}},
                                     .unit = MC_WORDS,
                                     .fold_case = true,
                                     .field = 2,
                                     .header = true};
    const mc_tree_options parses = {
        .kernel = {"partial", {{"mu", 0.5}}}, .field = 2, .header = true};
    const mc_tree_options clades = {.shape = true, .format = MC_TREES_NEWICK};
    const mc_graph_options molecules = {.kernel = {.name = "wl"}, .field = 2, .header = true};
    print_and_release("dna", strings(file("dna.fasta"), dna));
    print_and_release("words", strings(text("id\ttext\n1\tThe cat\n2\tthe dog\n"), words));
    print_and_release("parses", trees(file("trees.tsv"), parses));
    print_and_release("clades", trees(file("clades.nwk"), clades));
    print_and_release("molecules", graphs(file("graphs.tsv"), molecules));
    print_and_release("folder", graphs(file("TOY"), (mc_graph_options){.format = MC_GRAPH_TU}));
    mc_source *edges = file("edges.txt");
    print_and_release("nodes", mc_graph_read_nodes(edges, &(mc_choice){.name = "pstep"}, &context));
    mc_source_close(edges);
}

static void use_operations(mc_kernel *kernel)
{
    mc_kernel *centred = made(mc_kernel_center(kernel, &context));
    print_and_release("normalised", mc_kernel_normalize(kernel, &context));
    print_and_release("composed", mc_kernel_compose("K1 * K2 + I", (mc_kernel *[]){kernel, centred},
                                                    2, &context));
    mc_source *items = text("2,1\n0,3\n");
    mc_kernel *bound = made(mc_kernel_bind(centred, items, &context));
    printf("bound: %zu by %zu\n", mc_kernel_rows(bound), mc_kernel_columns(bound));
    double values[2];
    gsl_matrix_view tile = gsl_matrix_view_array(values, 1, 2);
    check(mc_kernel_prepare(bound, &context));
    check(mc_kernel_fill(bound, mc_range(1, 1), mc_list((size_t[]){2, 0}, 2), &tile.matrix,
                         &context));
    print_numbers("tile", values, 2);
    check(mc_kernel_diagonal(bound, (mc_index){.first = 0, .count = 2}, values, &context));
    print_numbers("diagonal", values, 2);
    mc_kernel_release(bound);
    mc_source_close(items);
    mc_kernel_release(centred);
}

static void use_forms(mc_kernel *kernel)
{
    const mc_form forms[] = {MC_CSV, MC_TSV, MC_NPY, MC_LAZY};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        mc_sink *sink = made(mc_sink_open("kernel", &context));
        check(mc_kernel_write(sink, kernel, &(mc_style){.form = forms[i]}, &context));
        check(mc_sink_commit(sink, &context));
        mc_sink_close(sink);
        mc_source *source = file("kernel");
        mc_form found = MC_TABLE;
        print_and_release("read back", mc_kernel_read(source, &found, &context));
        printf("form: %d\n", (int)found);
        mc_source_close(source);
    }

    gsl_matrix *matrix = made(mc_kernel_matrix(kernel, &context));
    mc_labels *classes = labels("three.txt", NULL, 3);
    char first[] = "p", second[] = "q", third[] = "r";
    const mc_names names = {(char *[]){first, second, third}, 3};
    const mc_style styles[] = {
        {.form = MC_TABLE, .row_names = &names, .column_names = &names},
        {.form = MC_CSV, .digits = 2, .column_names = &names, .header = true},
        {.form = MC_LIBSVM, .labels = classes}};
    fflush(stdout);
    mc_sink *output = made(mc_sink_open(NULL, &context));
    for (size_t i = 0; i < sizeof styles / sizeof *styles; i++)
        check(mc_write_matrix(output, matrix, &styles[i], &context));
    check(mc_sink_commit(output, &context));
    mc_sink_close(output);
    mc_names_clear(&classes->classes);
    printf("cleared: %zu\n", classes->classes.count);
    mc_labels_free(classes);
    gsl_matrix_free(matrix);
}

static void use_pca(mc_kernel *kernel)
{
    const mc_pca_options choices[] = {{.components = 2},
                                      {.explained = 0.9, .scale = MC_PCA_KERNLAB},
                                      {.components = 1, .rank = 12, .whiten = true},
                                      {.components = 3, .values_only = true}};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        mc_pca *pca = made(mc_pca_fit(kernel, &choices[i], &context));
        gsl_matrix *shares = made(mc_pca_shares(pca, &context));
        print_numbers("eigenvalues", pca->eigenvalues, pca->components);
        print_numbers("trace", &pca->trace, 1);
        print_matrix("shares", shares);
        if (!choices[i].values_only) {
            print_matrix("scores", pca->scores);
            print_result("new scores", pca->model, MC_SCORES);
        }
        gsl_matrix_free(shares);
        mc_pca_free(pca);
    }
}

static void use_cca(void)
{
    mc_kernel *const views[2] = {flowers("1,2"), flowers("3,4")};
    mc_cca_options choices[2] = {{.pairs = 2}, {.pairs = 2, .lambda = {1, 2}, .rank = 0}};
    check(mc_cca_default_lambdas(views, &choices[0], &context));
    print_numbers("lambdas", choices[0].lambda, 2);
    double scores[2];
    check(mc_cca_validate(views, choices, 2, 12, scores, &context));
    print_numbers("held out", scores, 2);
    mc_cca *cca = made(mc_cca_fit(views, &choices[1], &context));
    print_matrix("variates", cca->variates);
    print_matrix("correlations", cca->correlations);
    print_result("new variates", cca->model, MC_ANSWERS);
    mc_cca_free(cca);
    mc_kernel_release(views[0]);
    mc_kernel_release(views[1]);
}

static void use_fisher(mc_kernel *kernel, const mc_labels *species)
{
    mc_fisher_options options = {.rank = 12};
    check(mc_fisher_default_lambda(kernel, &options, &context));
    print_numbers("lambda", &options.lambda, 1);
    mc_model *fitted = made(mc_fisher_fit(kernel, species, &options, &context));
    mc_sink *sink = made(mc_sink_open("model", &context));
    check(mc_model_write(sink, fitted, &context));
    check(mc_sink_commit(sink, &context));
    mc_sink_close(sink);
    mc_model_free(fitted);

    mc_source *source = file("model");
    mc_model *model = made(mc_model_read(source, &context));
    const mc_names *classes = mc_model_classes(model);
    printf("%zu classes, the last %s\n", classes->count, classes->text[classes->count - 1]);
    print_result("class", model, MC_ANSWERS);
    print_result("coordinates", model, MC_SCORES);
    print_result("probabilities", model, MC_PROBABILITIES);
    mc_model_free(model);
    mc_source_close(source);
}

static void use_ridge(mc_kernel *kernel, const mc_labels *species, const mc_labels *widths)
{
    const mc_ridge_options choices[] = {
        {0}, {.no_intercept = true}, {.classify = true}, {.smooth = true}, {.rank = 12}};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        const mc_labels *targets = choices[i].classify ? species : widths;
        double scores[2];
        check(mc_ridge_leave_one_out(kernel, targets, &choices[i], (double[]){0.1, 1}, 2, scores,
                                     &context));
        print_numbers("left out", scores, 2);
        mc_model *model = made(mc_ridge_fit(kernel, targets, &choices[i], 0.1, &context));
        print_result("ridge", model, MC_SCORES);
        if (i == 0)
            print_result("variance", model, MC_VARIANCES);
        mc_model_free(model);
    }
}

static void use_svm(mc_kernel *kernel, const mc_labels *species, const mc_labels *widths)
{
    const mc_svm_options usual = mc_svm_defaults();
    printf("defaults: %d %g %g %g %g %d %d %d %zu\n", (int)usual.type, usual.cost, usual.nu,
           usual.epsilon, usual.tolerance, usual.balanced, usual.one_vs_rest, usual.probability,
           usual.rank);
    const struct {
        mc_svm_type type;
        const mc_labels *labels;
    } machines[] = {{MC_SVM_C, species},
                    {MC_SVM_NU, species},
                    {MC_SVM_SVR, widths},
                    {MC_SVM_NU_SVR, widths},
                    {MC_SVM_ONE_CLASS, NULL}};
    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++) {
        mc_svm_options options = usual;
        options.type = machines[i].type;
        options.cost = 5;
        options.nu = 0.4;
        options.tolerance = 1e-10;
        options.balanced = options.one_vs_rest = options.type == MC_SVM_C;
        mc_model *model = made(mc_svm_fit(kernel, machines[i].labels, &options, &context));
        print_result("machine", model, MC_SCORES);
        mc_model_free(model);
    }
}

static void count_note(void *listener, const char *note)
{
    *(size_t *)listener += note[0] != '\0';
}

static void check_progress(void *listener, const char *task, double fraction_done)
{
    require(listener == context.listener && task != NULL && fraction_done <= 1);
}

static void print_failure(const char *title, const void *object)
{
    printf("%s: %s, status %d, %s\n", title, object == NULL ? "NULL" : "an object",
           (int)context.status, context.message[0] != '\0' ? "a message" : "no message");
    context.message[0] = '\0';
}

static void use_failures(mc_kernel *kernel)
{
    print_failure("no file", mc_source_open("absent", &context));
    print_failure("ragged", vectors(text("1,2\n3\n"), (mc_vector_options){0}));
    print_failure("syntax", mc_kernel_compose("K +", &kernel, 1, &context));
    context.memory = 16;
    print_failure("budget", mc_kernel_matrix(kernel, &context));
    mc_source_close(NULL);
    mc_sink_close(NULL);
    mc_labels_free(NULL);
    mc_kernel_release(NULL);
    mc_model_free(NULL);
    mc_pca_free(NULL);
    mc_cca_free(NULL);
}

int main(void)
{
    size_t notes = 0;
    mc_context_init(&context);
    mc_context_set_threads(&context, 1);
    printf("version: %s; threads: %zu; seed: %lu\n", strlen(MC_VERSION) > 0 ? "set" : "empty",
           context.threads, context.seed);
    context.note = count_note;
    context.progress = check_progress;
    context.listener = &notes;

    use_vectors();
    use_other_items();
    mc_kernel *points = made(vectors(file("points.csv"), (mc_vector_options){0}));
    use_operations(points);
    use_forms(points);
    mc_kernel_release(points);

    mc_kernel *kernel = flowers("1-3");
    mc_labels *species = labels("flowers.csv", NULL, 12);
    mc_labels *widths = labels("flowers.csv", "petal_width", 12);
    printf("%zu labels, the last %s and %g\n", species->count,
           species->classes.text[species->class_of[11]], widths->values[11]);
    use_pca(kernel);
    use_cca();
    use_fisher(kernel, species);
    use_ridge(kernel, species, widths);
    use_svm(kernel, species, widths);
    use_failures(kernel);
    printf("notes: %s\n", notes > 0 ? "heard" : "none");
    mc_labels_free(species);
    mc_labels_free(widths);
    mc_kernel_release(kernel);
    return 0;
}
