/* A fragment is a set of nodes, held as bits, in which all but the first have their parents. */
#include "reference/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FRAGMENTS = 1 << REFERENCE_NODES };

typedef struct {
    char name[REFERENCE_TEXT];
    int nodes, inner, gaps;
    double symmetries;
    unsigned ends_on_leaves; /* a bit for each childless node, from the left, that is a true leaf */
} fragment;

typedef struct {
    size_t count;
    fragment fragments[MOST_FRAGMENTS];
} fragment_list;

static double setting(const mc_tree_options *options, const char *name)
{
    for (size_t i = 0; options->kernel.settings[i].name != NULL; i++)
        if (strcmp(options->kernel.settings[i].name, name) == 0)
            return options->kernel.settings[i].value;
    return 0;
}

static bool is(const mc_tree_options *options, const char *name)
{
    return strcmp(options->kernel.name, name) == 0;
}

static bool has(unsigned set, int node)
{
    return node >= 0 && (set >> node & 1) != 0;
}

static unsigned children_of(const reference_tree *tree, int parent)
{
    unsigned children = 0;
    for (int node = 0; node < tree->count; node++)
        children |= (unsigned)(tree->parents[node] == parent) << node;
    return children;
}

static void write_nodes(const reference_tree *tree, unsigned set, bool shape, char *text)
{
    int open = -1;
    const int root = __builtin_ctz(set);
    for (int node = root; node < tree->count; node++) {
        if (!has(set, node))
            continue;
        for (; node != root && open != tree->parents[node]; open = tree->parents[open])
            *text++ = ')';
        if (node != root)
            *text++ = ' ';
        if (node == root || (children_of(tree, node) & set) != 0) {
            *text++ = '(';
            open = node;
        }
        *text++ = (char)(shape ? '*' : tree->labels[node]);
    }
    for (; has(set, open); open = tree->parents[open])
        *text++ = ')';
    *text = '\0';
}

void reference_tree_text(const reference_tree *tree, char text[REFERENCE_TEXT])
{
    write_nodes(tree, (1U << tree->count) - 1, false, text);
}

static bool is_feature(const mc_tree_options *options, const reference_tree *tree, unsigned set)
{
    const int root = __builtin_ctz(set);
    for (int node = root; node < tree->count; node++) {
        if (!has(set, node))
            continue;
        const unsigned children = children_of(tree, node);
        const unsigned kept = children & set;
        if (node != root && !has(set, tree->parents[node]))
            return false;
        if (kept != children && !is(options, "partial") && (kept != 0 || is(options, "subtree")))
            return false;
    }
    if (is(options, "partial"))
        return true;
    if (__builtin_popcount(set) == 1)
        return setting(options, "leaves") != 0 && children_of(tree, root) == 0;
    return root == 0 || !is(options, "corooted");
}

static fragment describe(const reference_tree *tree, unsigned set, bool shape)
{
    fragment made = {.symmetries = 1};
    write_nodes(tree, set, shape, made.name);
    for (int node = 0; node < tree->count; node++) {
        if (!has(set, node))
            continue;
        const unsigned children = children_of(tree, node);
        const unsigned kept = children & set;
        made.nodes++;
        made.inner += kept != 0;
        if (kept == 0)
            made.ends_on_leaves = made.ends_on_leaves << 1 | (children == 0);
        for (int child = 0; child < tree->count; child++)
            made.gaps += has(children & ~kept, child) && kept >> child != 0 &&
                         (kept & ((1U << child) - 1)) != 0;
    }
    return made;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* A name in which the order of children plays no part. */
static void name_unordered(const mc_tree_options *options, const reference_tree *tree, unsigned set,
                           int node, char *name, double *symmetries)
{
    char parts[REFERENCE_NODES][REFERENCE_TEXT];
    size_t count = 0;
    for (int child = 0; child < tree->count; child++)
        if (has(set, child) && tree->parents[child] == node)
            name_unordered(options, tree, set, child, parts[count++], symmetries);
    qsort(parts, count, sizeof *parts, compare_names);
    *name++ = '(';
    *name++ = (char)(options->shape ? '*' : tree->labels[node]);
    for (size_t i = 0; i < count; i++) {
        name = stpcpy(name, parts[i]);
        const bool goes_on = is(options, "partial") || strlen(parts[i]) > strlen("(a)");
        if (i > 0 && goes_on && !is(options, "subtree") && strcmp(parts[i - 1], parts[i]) == 0)
            *symmetries *= 2;
    }
    stpcpy(name, ")");
}

/* True if a fragment goes on into three like children of some node. */
static bool has_three_like(const mc_tree_options *options, const reference_tree *tree, unsigned set)
{
    char keys[REFERENCE_NODES][REFERENCE_TEXT];
    for (int node = 0; node < tree->count; node++) {
        const unsigned children = is(options, "partial") ? 0 : children_of(tree, node) & set;
        if (!has(set, node) || (children == 0 && !is(options, "partial"))) {
            keys[node][0] = '\0';
            continue;
        }
        name_unordered(options, tree, children, node, keys[node], &(double){1});
        int like = 0;
        for (int other = 0; other <= node; other++)
            like +=
                tree->parents[other] == tree->parents[node] && strcmp(keys[other], keys[node]) == 0;
        if (like == 3)
            return true;
    }
    return false;
}

static void list_fragments(const mc_tree_options *options, bool unordered,
                           const reference_tree *tree, fragment_list *list)
{
    list->count = 0;
    for (unsigned set = 1; set < 1U << tree->count; set++) {
        if (!is_feature(options, tree, set))
            continue;
        if (unordered && !is(options, "subtree") && has_three_like(options, tree, set))
            continue;
        fragment found = describe(tree, set, options->shape);
        if (unordered) {
            found.gaps = 0;
            name_unordered(options, tree, set, __builtin_ctz(set), found.name, &found.symmetries);
        }
        bool repeated = false;
        for (size_t i = 0; is(options, "allsubtree") && i < list->count; i++)
            repeated |= strcmp(list->fragments[i].name, found.name) == 0;
        if (!repeated)
            list->fragments[list->count++] = found;
    }
}

/* What two occurrences of one fragment add. */
static double weight(const mc_tree_options *options, const fragment *a, const fragment *b)
{
    const double lambda = setting(options, "lambda");
    if (!is(options, "partial"))
        return pow(lambda, fmax(1, a->inner));
    const int terminals = __builtin_popcount(a->ends_on_leaves | b->ends_on_leaves);
    return pow(setting(options, "mu"), a->nodes) * pow(setting(options, "terminal"), terminals) *
           pow(lambda, 2 * (a->nodes - a->inner) + a->gaps + b->gaps);
}

static double product(const mc_tree_options *options, const fragment_list *x,
                      const fragment_list *z)
{
    double sum = 0;
    for (size_t a = 0; a < x->count; a++)
        for (size_t b = 0; b < z->count; b++)
            if (strcmp(x->fragments[a].name, z->fragments[b].name) == 0)
                sum += x->fragments[a].symmetries *
                       weight(options, &x->fragments[a], &z->fragments[b]);
    return sum;
}

gsl_matrix *reference_tree_matrix(const mc_tree_options *options, bool unordered,
                                  const reference_tree *rows, size_t row_count,
                                  const reference_tree *columns, size_t column_count)
{
    fragment_list *lists = malloc((column_count + 1) * sizeof *lists);
    if (lists == NULL)
        return NULL;
    gsl_matrix *matrix = gsl_matrix_alloc(row_count, column_count);
    for (size_t j = 0; j < column_count; j++)
        list_fragments(options, unordered, &columns[j], &lists[j]);
    for (size_t i = 0; i < row_count; i++) {
        list_fragments(options, unordered, &rows[i], &lists[column_count]);
        for (size_t j = 0; j < column_count; j++)
            gsl_matrix_set(matrix, i, j, product(options, &lists[column_count], &lists[j]));
    }
    free(lists);
    return matrix;
}
