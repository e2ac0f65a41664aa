/* Prints the layout of the release's public structs and the values of its constants. They differ
 * between machines, so the test compares the output under two sets of headers. */
#include <mercer.h>

#include <stdio.h>

#define SIZE(type) printf("%s: %zu bytes\n", #type, sizeof(type))
#define AT(type, member) printf("%s.%s: at %zu\n", #type, #member, offsetof(type, member))
#define VALUES(...) print_values(#__VA_ARGS__, (const int[]){__VA_ARGS__, -1})

static void print_values(const char *names, const int *values)
{
    printf("%s:", names);
    for (; *values >= 0; values++)
        printf(" %d", *values);
    printf("\n");
}

static void print_constants(void)
{
    VALUES(MC_OK, MC_BAD_DATA, MC_BAD_USAGE, MC_IO_FAILED, MC_NO_MEMORY);
    VALUES(MC_MESSAGE_SIZE, MC_MAX_SETTINGS);
    VALUES(MC_HEADER_GUESS, MC_HEADER_PRESENT, MC_HEADER_ABSENT);
    VALUES(MC_CSV, MC_TSV, MC_TABLE, MC_NPY, MC_LIBSVM, MC_LAZY);
    VALUES(MC_MISSING_REFUSED, MC_MISSING_MEAN, MC_MISSING_ZERO);
    VALUES(MC_CHARACTERS, MC_BYTES, MC_WORDS);
    VALUES(MC_TREES_GUESS, MC_TREES_PENN, MC_TREES_NEWICK);
    VALUES(MC_GRAPH_LINES, MC_GRAPH6, MC_GRAPH_TU);
    VALUES(MC_ANSWERS, MC_SCORES, MC_PROBABILITIES, MC_VARIANCES);
    VALUES(MC_PCA_STANDARD, MC_PCA_KERNLAB);
    VALUES(MC_SVM_C, MC_SVM_NU, MC_SVM_SVR, MC_SVM_NU_SVR, MC_SVM_ONE_CLASS);
}

static void print_common_structs(void)
{
    SIZE(mc_context);
    AT(mc_context, threads);
    AT(mc_context, memory);
    AT(mc_context, seed);
    AT(mc_context, note);
    AT(mc_context, progress);
    AT(mc_context, listener);
    AT(mc_context, status);
    AT(mc_context, message);
    SIZE(mc_names);
    AT(mc_names, text);
    AT(mc_names, count);
    SIZE(mc_labels);
    AT(mc_labels, count);
    AT(mc_labels, classes);
    AT(mc_labels, class_of);
    AT(mc_labels, values);
    SIZE(mc_style);
    AT(mc_style, form);
    AT(mc_style, digits);
    AT(mc_style, row_names);
    AT(mc_style, column_names);
    AT(mc_style, header);
    AT(mc_style, labels);
    SIZE(mc_index);
    AT(mc_index, list);
    AT(mc_index, first);
    AT(mc_index, count);
    SIZE(mc_choice);
    AT(mc_choice, name);
    AT(mc_choice, settings[0].name);
    AT(mc_choice, settings[0].value);
    AT(mc_choice, settings[1]);
}

static void print_producers_structs(void)
{
    SIZE(mc_vector_options);
    AT(mc_vector_options, kernel);
    AT(mc_vector_options, bilinear);
    AT(mc_vector_options, standardize);
    AT(mc_vector_options, missing);
    AT(mc_vector_options, keep);
    AT(mc_vector_options, drop);
    AT(mc_vector_options, header);
    AT(mc_vector_options, libsvm);
    SIZE(mc_string_options);
    AT(mc_string_options, kernel);
    AT(mc_string_options, alphabet);
    AT(mc_string_options, unit);
    AT(mc_string_options, fold_case);
    AT(mc_string_options, reverse_complement);
    AT(mc_string_options, fasta);
    AT(mc_string_options, field);
    AT(mc_string_options, header);
    SIZE(mc_tree_options);
    AT(mc_tree_options, kernel);
    AT(mc_tree_options, shape);
    AT(mc_tree_options, format);
    AT(mc_tree_options, field);
    AT(mc_tree_options, header);
    SIZE(mc_graph_options);
    AT(mc_graph_options, kernel);
    AT(mc_graph_options, format);
    AT(mc_graph_options, field);
    AT(mc_graph_options, header);
}

static void print_methods_structs(void)
{
    SIZE(mc_pca_options);
    AT(mc_pca_options, components);
    AT(mc_pca_options, explained);
    AT(mc_pca_options, scale);
    AT(mc_pca_options, rank);
    AT(mc_pca_options, whiten);
    AT(mc_pca_options, values_only);
    SIZE(mc_pca);
    AT(mc_pca, components);
    AT(mc_pca, eigenvalues);
    AT(mc_pca, trace);
    AT(mc_pca, scores);
    AT(mc_pca, model);
    SIZE(mc_cca_options);
    AT(mc_cca_options, pairs);
    AT(mc_cca_options, lambda);
    AT(mc_cca_options, rank);
    SIZE(mc_cca);
    AT(mc_cca, variates);
    AT(mc_cca, correlations);
    AT(mc_cca, model);
    SIZE(mc_fisher_options);
    AT(mc_fisher_options, lambda);
    AT(mc_fisher_options, rank);
    SIZE(mc_ridge_options);
    AT(mc_ridge_options, no_intercept);
    AT(mc_ridge_options, classify);
    AT(mc_ridge_options, smooth);
    AT(mc_ridge_options, rank);
    SIZE(mc_svm_options);
    AT(mc_svm_options, type);
    AT(mc_svm_options, cost);
    AT(mc_svm_options, nu);
    AT(mc_svm_options, epsilon);
    AT(mc_svm_options, tolerance);
    AT(mc_svm_options, balanced);
    AT(mc_svm_options, one_vs_rest);
    AT(mc_svm_options, probability);
    AT(mc_svm_options, rank);
}

int main(void)
{
    print_constants();
    print_common_structs();
    print_producers_structs();
    print_methods_structs();
    return 0;
}
