/* What a type of kernel implements, and what it may use. Consumers include kernel/core/kernel.h.
 *
 * A kernel is a tree. A leaf is an item set, and often a formula with values for its parameters.
 * An inner node combines the values of one or two operands. */
#ifndef MERCER_KERNEL_CORE_TYPE_H
#define MERCER_KERNEL_CORE_TYPE_H

#include "base/names.h"
#include "kernel/core/formula.h"
#include "kernel/core/linear/rows.h"
#include "kernel/core/single.h"

#include <stdatomic.h>

typedef mc_status (*mc_fill_function)(const mc_kernel *kernel, mc_index rows, mc_index columns,
                                      gsl_matrix *tile, mc_context *context);
typedef mc_status (*mc_diagonal_function)(const mc_kernel *kernel, mc_index rows, double *values,
                                          mc_context *context);

/* The items of a leaf, apart from the formula that compares them. The items do not change once they
 * have been read, so leaves that differ only in their parameters share one. */
typedef struct mc_item_set {
    void (*clear)(void *data);
    mc_names names;                   /* empty if the items have none */
    struct mc_item_set *names_owner;  /* if not NULL, the names point into this set's */
    bool has_previews;                /* the names are only excerpts of the items, to look at */
    mc_targets targets;               /* a model's have headings, but labels of NULL */
    char *target_columns, *id_column; /* the arguments of -t and --id, for new items; or NULL */
    char *item_heading;               /* as in mc_metadata; or NULL */
    size_t *file_rows, file_items; /* if -t left some out: the indices of the rest among so many */
    size_t *lines;  /* the line at which each item began in its file, for messages; or NULL */
    size_t skipped; /* the number of items in earlier batches of that file */
    atomic_size_t references;
    max_align_t data[]; /* the items and their preprocessing, as the leaf's type defines them */
} mc_item_set;

/* How a leaf reads its items. The functions share a state, which begins as zeros. */
typedef struct {
    size_t state_size;
    mc_status (*open)(void *state, const mc_kernel *training, mc_source *source,
                      mc_context *context);
    /* Gives limit items to an empty leaf, which is the training leaf or is bound to it. It gives
     * fewer only where the input ends or pauses. */
    mc_status (*read)(void *state, mc_kernel *leaf, size_t limit, mc_context *context);
    void (*clear)(void *state); /* even if open has failed */
    const char *if_empty;       /* the message of mc_leaf_read for an input with no items */
} mc_item_reader;

/* Only name, fill and diagonal are required. */
typedef struct mc_kernel_type {
    const char *name;  /* stands for the type in saved files, so it never changes */
    size_t arity;      /* 0 for a leaf */
    size_t state_size; /* of kernel->state, which begins as zeros */
    size_t items_size; /* of a leaf's items->data, which begins as zeros */

    /* The formulas that a leaf may have; or the one that describes an inner node's number, if that
     * is a parameter. */
    mc_formula_table formulas;
    const mc_formula *formula;

    /* Checks the parameters of a training leaf against each other and against its items, and
     * settles those whose defaults depend on the items. */
    mc_status (*settle)(mc_kernel *training, mc_context *context);

    /* Runs once, after the operands and any training kernel are prepared, and may use threads. */
    mc_status (*prepare)(mc_kernel *kernel, mc_context *context);

    /* As mc_kernel_fill and mc_kernel_diagonal, but the values need not be finite. Except in a
     * stored matrix, k(x,z) and k(z,x) have the same bits, as has k(x,x) from either function. */
    mc_fill_function fill;
    mc_diagonal_function diagonal;

    /* For values that may overflow or underflow: s(x) k(x,z) s(z), where each item's s is a power
     * of two. Normalising cancels the factors, so it uses these if they are given. */
    mc_fill_function fill_scaled;
    mc_diagonal_function diagonal_scaled;
    const char *overflow_remedy;

    /* These two are mc_kernel_single, but need not prepare the twin, and mc_kernel_fill_single. The
     * per_item of a twin's leaf is each row's reach: the size of its largest rounded coordinate. */
    mc_kernel *(*single)(mc_kernel *kernel, mc_context *context);
    mc_status (*fill_single)(const mc_kernel *kernel, mc_index rows, mc_index columns,
                             gsl_matrix_float *tile, mc_context *context);

    /* For a twin: see mc_kernel_single_error. */
    double (*single_error)(const mc_kernel *twin);

    /* For a leaf: see mc_kernel_is_dense. */
    bool (*is_dense)(const mc_kernel *kernel);

    /* As mc_kernel_linear. */
    mc_status (*linear)(const mc_kernel *kernel, mc_index items, mc_linear_rows *rows,
                        mc_context *context);

    /* For a leaf with differentiable parameters, the type of its derivatives. Such a leaf shares
     * this one's items and parameters, and its state is a size_t: the parameter's index. */
    const struct mc_kernel_type *derivative;

    /* The derivative of an inner node by its number. */
    mc_kernel *(*partial)(mc_kernel *node, mc_context *context);

    /* The chain rule: the derivative of an inner node, from those of its operands. One of two may
     * be NULL, which stands for 0. Without it, the operands' parameters have no derivative. */
    mc_kernel *(*chain)(mc_kernel *node, mc_kernel *const derivatives[2], mc_context *context);

    /* Copies whatever an inner node's state holds that prepare does not compute. */
    mc_status (*copy)(mc_kernel *copy, const mc_kernel *node, mc_context *context);

    /* The feature map of the rows' items, with the features in any order. */
    mc_status (*features)(const mc_kernel *kernel, mc_features *features, mc_context *context);

    const mc_item_reader *reader; /* for a leaf that stands for an input */
    bool marks_input;  /* the node's number is its operand's position among the inputs, from 0 */
    bool binds_to_any; /* the training kernel of such a leaf may be of another type */

    /* Fills the item set of a new leaf with copies of some of a training leaf's items and of their
     * preprocessing. An inner node renumbers any items that its state refers to. */
    mc_status (*pick)(mc_kernel *picked, const mc_kernel *kernel, mc_index items,
                      mc_context *context);

    /* True if new items need every training item, so that none may be left out. */
    bool (*needs_all_items)(const mc_kernel *kernel);

    /* For a leaf on columns of numbers: see mc_kernel_find_column. */
    size_t (*find_column)(const mc_kernel *kernel, const mc_labels *labels);

    /* For a leaf whose entries may be a function of a measure that no parameter changes, such as
     * the distance. If has_measure says so, fill gives the same bits as shape after fill_measures.
     */
    bool (*has_measure)(const mc_kernel *kernel);
    mc_fill_function fill_measures;
    void (*shape)(const mc_kernel *kernel, double *values, size_t count);

    /* For a leaf that may have scales: whether those just loaded suit its items and formula. */
    bool (*scales_fit)(const mc_kernel *training);

    /* For a leaf of dot products: see mc_kernel_has_centering. */
    bool (*is_centered)(const mc_kernel *kernel);

    /* These handle the state, and a leaf's items and formula. Load runs after that of the operands
     * and the training kernel, and reports failure through the decoder. */
    size_t (*version)(const mc_kernel *kernel); /* the lowest that save can write, if above 1 */
    void (*save)(const mc_kernel *kernel, mc_encoder *encoder);
    void (*load)(mc_kernel *kernel, mc_decoder *decoder);

    /* These free what the state and the items' data point to, even if they are only partly set. */
    void (*clear)(void *state);
    void (*clear_items)(void *data);
} mc_kernel_type;

struct mc_kernel {
    const mc_kernel_type *type;
    size_t rows, columns;
    mc_kernel *training; /* NULL unless bound */
    mc_kernel *operands[2];
    mc_kernel *source;  /* of a view, else NULL */
    mc_item_set *items; /* of a leaf's rows; NULL in an inner node */
    const mc_formula
        *formula; /* or NULL. A bound kernel has its training kernel's, and its values. */
    union {
        double parameters[MC_MAX_PARAMETERS]; /* in the formula's order; NAN if not in use */
        double number;                        /* of an inner node */
    };
    mc_value_list candidates[MC_MAX_PARAMETERS]; /* of a training leaf; see candidates.h */
    gsl_matrix *scales;   /* of a training leaf's columns, as its type lays them out; or NULL */
    gsl_matrix *per_item; /* numbers that prepare computed for each row's item, such as its norm */
    void *derived;        /* anything else that it computed from a leaf's items, such as an index */
    void (*free_derived)(void *derived);
    /* Not NULL if other ranks have this training kernel, or have it but for the values of its
     * parameters; see gram/shared/sharing.h. */
    struct mc_sharing *sharing;
    double cost;  /* estimated nanoseconds for an entry; a leaf sets it, at latest in prepare */
    size_t nodes; /* in this tree, a shared node counted each time it is used */
    bool prepared;
    bool unsymmetric; /* a stored matrix that is square but not symmetric, and so can only be
                         checked */
    atomic_size_t references;
    void *state;
};

/* Bounds on a kernel, which also bound the depth of every walk over it. */
enum { MC_MAX_NODES = 4096, MC_MAX_ITEMS = INT32_MAX };

/* Every type that a saved file may name, ended by NULL. It is defined in lib/catalog.c. */
extern const mc_kernel_type *const mc_kernel_types[];

/* Fails past MC_MAX_ITEMS. A leaf that sets its own rows, once it has read them, calls it. */
mc_status mc_check_item_count(size_t rows, mc_context *context);

/* A leaf of the given number of items. It is bound to training, unless that is NULL. */
mc_kernel *mc_leaf_new(const mc_kernel_type *type, size_t rows, mc_kernel *training,
                       mc_context *context);

/* A training leaf with no items yet, and the chosen one of the type's formulas. */
mc_kernel *mc_leaf_choose(const mc_kernel_type *type, const mc_choice *choice, mc_context *context);

/* An unprepared leaf of the given type that shares another's items and has its parameters. */
mc_kernel *mc_leaf_copy(const mc_kernel_type *type, const mc_kernel *leaf, mc_kernel *training,
                        mc_context *context);

/* Gives a new leaf the formula, the parameters and the scales of another. */
mc_status mc_copy_formula(mc_kernel *leaf, const mc_kernel *original, mc_context *context);

/* Gives a new leaf the names of some of a kernel's rows. */
mc_status mc_inherit_names(mc_kernel *leaf, const mc_kernel *source, mc_index items,
                           mc_context *context);

/* Gives a leaf what a model keeps of another's -t and --id: all but the labels themselves. */
mc_status mc_inherit_metadata(mc_kernel *leaf, const mc_kernel *source, mc_context *context);

/* Gives one parameter of a training leaf a copy of a list that has been checked. */
mc_status mc_keep_candidates(mc_kernel *leaf, size_t parameter, mc_value_list list,
                             mc_context *context);

/* What version 2 saves of a node beyond version 1, and whether there is any. */
bool mc_has_attachments(const mc_kernel *node);
void mc_put_attachments(mc_encoder *encoder, const mc_kernel *node);
void mc_get_attachments(mc_decoder *decoder, mc_kernel *node);

/* An inner node over operands of one shape; second is NULL for a type of arity 1. Over bound
 * operands it makes its training kernel too. If an operand that it needs is NULL, because making
 * that has failed, it returns NULL. */
mc_kernel *mc_node_new(const mc_kernel_type *type, mc_kernel *first, mc_kernel *second,
                       double number, mc_context *context);

/* The same with the training kernel given, so that what it has learnt is kept. */
mc_kernel *mc_node_bound(const mc_kernel_type *type, mc_kernel *first, mc_kernel *second,
                         double number, mc_kernel *training, mc_context *context);

/* A copy of an inner node over other operands, or NULL as above. */
mc_kernel *mc_node_like(const mc_kernel *node, mc_kernel *first, mc_kernel *second,
                        mc_context *context);

/* True if the tree has a node of this type. */
bool mc_kernel_has_type(const mc_kernel *kernel, const mc_kernel_type *type);

/* The chain rule of a node that is linear in its one operand. */
mc_kernel *mc_chain_linear(mc_kernel *node, mc_kernel *const derivatives[2], mc_context *context);

/* Fails if a value, which belongs to the given row, is not finite. */
mc_status mc_check_entry(const mc_kernel *kernel, double value, size_t row, mc_context *context);

/* Whether some vectors look centred, from the squared norm of their sum and the sum of their
 * squared norms. For independent vectors the first is on average at least the second. */
static inline bool mc_sum_is_cancelled(double squared_sum, double sum_of_squares)
{
    return sum_of_squares > 0 && squared_sum < 0.01 * sum_of_squares;
}

/* "line 7" if it is known where a row's item stood, else "item 7". */
typedef struct {
    char text[32];
} mc_item_text;
mc_item_text mc_describe_item(const mc_kernel *kernel, size_t row);

/* These call the type of an inner node's operand, with none of the public functions' checks. */
static inline mc_status mc_fill_operand(const mc_kernel *kernel, size_t operand, mc_index rows,
                                        mc_index columns, gsl_matrix *tile, mc_context *context)
{
    const mc_kernel *inner = kernel->operands[operand];
    return inner->type->fill(inner, rows, columns, tile, context);
}

static inline mc_status mc_diagonal_of_operand(const mc_kernel *kernel, size_t operand,
                                               mc_index rows, double *values, mc_context *context)
{
    const mc_kernel *inner = kernel->operands[operand];
    return inner->type->diagonal(inner, rows, values, context);
}

/* The kernel whose rows are this one's columns: its training kernel, or itself. */
static inline const mc_kernel *mc_column_kernel(const mc_kernel *kernel)
{
    return kernel->training != NULL ? kernel->training : kernel;
}

static inline void *mc_column_state(const mc_kernel *kernel)
{
    return mc_column_kernel(kernel)->state;
}

/* The item set of a kernel's leftmost leaf. */
static inline mc_item_set *mc_first_item_set(const mc_kernel *kernel)
{
    while (kernel->items == NULL)
        kernel = kernel->operands[0];
    return kernel->items;
}

/* The data of the item sets of a leaf's rows and of its columns. */
static inline void *mc_row_items(const mc_kernel *leaf)
{
    return leaf->items->data;
}

static inline void *mc_column_items(const mc_kernel *leaf)
{
    return mc_row_items(mc_column_kernel(leaf));
}

/* The diagonal of a kernel whose every k(x,x) is 1, or 0. */
mc_status mc_zero_diagonal(const mc_kernel *kernel, mc_index rows, double *values,
                           mc_context *context);
mc_status mc_unit_diagonal(const mc_kernel *kernel, mc_index rows, double *values,
                           mc_context *context);

/* The rows' k(x,x) as a column, from the given function on all threads. The caller frees it. */
gsl_matrix *mc_gather_diagonal(const mc_kernel *kernel, mc_diagonal_function diagonal,
                               mc_context *context);

#endif
