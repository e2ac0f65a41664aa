/* The subset-tree kernel as it is usually computed: on one thread, each pair of trees merges its
 * sorted productions and recurses from the nodes that agree. One triangle is computed.
 *
 * Usage: plain_sst LAMBDA < TREES > NPY, with one well-formed Penn tree a line, after any tab. */
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TREES = 10000, MOST_NODES = 512, MOST_CHILDREN = 64, MOST_TEXT = 4096, LEAF = -1 };

typedef struct {
    int production, arity;
    int *children;
} node;

typedef struct {
    int production, node;
} sorted_node;

typedef struct {
    int count;
    node *nodes; /* the inner ones, children first */
    sorted_node *sorted;
} tree;

static double lambda;
static double known[MOST_NODES][MOST_NODES]; /* 0 until computed */

#define require(condition, cause) ((condition) ? (void)0 : fail(cause))

static _Noreturn void fail(const char *cause)
{
    fprintf(stderr, "plain_sst: %s\n", cause);
    exit(EXIT_FAILURE);
}

static void *copy_of(const void *bytes, size_t size)
{
    void *copy = malloc(size + 1);
    require(copy != NULL, "out of memory");
    return memcpy(copy, bytes, size);
}

static int number_of(char *production)
{
    static int count;
    const ENTRY *entry = hsearch((ENTRY){production, NULL}, FIND);
    if (entry == NULL) {
        count++;
        entry = hsearch(
            (ENTRY){copy_of(production, strlen(production) + 1), copy_of(&count, sizeof count)},
            ENTER);
    }
    require(entry != NULL, "too many productions");
    return *(const int *)entry->data;
}

static void append_label(char *production, const char *text)
{
    text += *text == '(';
    const size_t used = strlen(production);
    snprintf(production + used, MOST_TEXT - used, "%.*s ", (int)strcspn(text, " ()"), text);
}

// NOLINTNEXTLINE(misc-no-recursion): the baseline is meant to be plain
static int parse(const char **text, tree *made)
{
    const int inner = **text == '(';
    char production[MOST_TEXT] = "";
    append_label(production, *text);
    *text += inner + (int)strcspn(*text + inner, " ()");
    if (!inner)
        return LEAF;
    int children[MOST_CHILDREN];
    int arity = 0;
    while (**text == ' ') {
        require(arity < MOST_CHILDREN, "too many children");
        append_label(production, ++*text);
        children[arity++] = parse(text, made);
    }
    require(*(*text)++ == ')' && made->count < MOST_NODES, "a tree is malformed or too large");
    made->nodes[made->count] =
        (node){number_of(production), arity, copy_of(children, (size_t)arity * sizeof *children)};
    return made->count++;
}

static int by_production(const void *a, const void *b)
{
    return ((const sorted_node *)a)->production - ((const sorted_node *)b)->production;
}

static tree tree_of(const char *text)
{
    static node nodes[MOST_NODES];
    static sorted_node sorted[MOST_NODES];
    tree made = {0, nodes, NULL};
    parse(&text, &made);
    for (int i = 0; i < made.count; i++)
        sorted[i] = (sorted_node){nodes[i].production, i};
    const size_t count = (size_t)made.count;
    qsort(sorted, count, sizeof *sorted, by_production);
    return (tree){made.count, copy_of(nodes, count * sizeof *nodes),
                  copy_of(sorted, count * sizeof *sorted)};
}

// NOLINTNEXTLINE(misc-no-recursion): likewise
static double common(const tree *s, int u, const tree *t, int v)
{
    if (u == LEAF || v == LEAF || s->nodes[u].production != t->nodes[v].production)
        return 0;
    if (known[u][v] == 0) {
        double product = lambda;
        for (int c = 0; c < s->nodes[u].arity; c++)
            product *= 1 + common(s, s->nodes[u].children[c], t, t->nodes[v].children[c]);
        known[u][v] = product;
    }
    return known[u][v];
}

static double kernel(const tree *s, const tree *t)
{
    static struct {
        int u, v;
    } pairs[MOST_NODES * MOST_NODES];
    size_t count = 0;
    for (int i = 0, j = 0; i < s->count && j < t->count;) {
        const int production = s->sorted[i].production;
        if (production > t->sorted[j].production) {
            j++;
            continue;
        }
        for (int k = j; k < t->count && t->sorted[k].production == production; k++) {
            pairs[count].u = s->sorted[i].node;
            pairs[count++].v = t->sorted[k].node;
            known[s->sorted[i].node][t->sorted[k].node] = 0;
        }
        i++;
    }
    double sum = 0;
    for (size_t p = 0; p < count; p++)
        sum += common(s, pairs[p].u, t, pairs[p].v);
    return sum;
}

static void write_npy(const double *matrix, size_t count)
{
    char header[128];
    snprintf(header, sizeof header, "{'descr': '<f8', 'fortran_order': False, 'shape': (%zu, %zu)}",
             count, count);
    printf("\x93NUMPY\x01%c%c%c%-117s\n", 0, 118, 0, header);
    require(fwrite(matrix, sizeof *matrix, count * count, stdout) == count * count, "cannot write");
}

int main(int argc, char **argv)
{
    require(argc == 2, "usage: plain_sst LAMBDA < TREES > NPY");
    require(hcreate(1 << 18), "out of memory");
    lambda = strtod(argv[1], NULL);
    static tree trees[MOST_TREES];
    size_t count = 0;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;) {
        require(count < MOST_TREES, "too many trees");
        const char *tab = strchr(line, '\t');
        trees[count++] = tree_of(tab != NULL ? tab + 1 : line);
    }
    free(line);
    double *matrix = calloc(count * count + 1, sizeof *matrix);
    require(matrix != NULL, "out of memory");
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j <= i; j++)
            matrix[i * count + j] = matrix[j * count + i] = kernel(&trees[i], &trees[j]);
    write_npy(matrix, count);
    free(matrix);
    return EXIT_SUCCESS;
}
