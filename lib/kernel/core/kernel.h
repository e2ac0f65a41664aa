/* What methods and tools may ask of any kernel, beyond the public interface. */
#ifndef MERCER_KERNEL_CORE_KERNEL_H
#define MERCER_KERNEL_CORE_KERNEL_H

#include "io/labels/targets.h"
#include "mercer/kernel.h"

#define MC_AUTO_KERNEL MC_CLEANUP(mc_release_kernel_variable)
void mc_release_kernel_variable(mc_kernel **variable);

/* Adds a reference, and returns its argument, which may be NULL. */
mc_kernel *mc_kernel_retain(mc_kernel *kernel);

static inline size_t mc_at(mc_index index, size_t i)
{
    return index.list != NULL ? index.list[i] : index.first + i;
}

/* At most count of the index's members, from the given one on. */
static inline mc_index mc_slice(mc_index index, size_t from, size_t count)
{
    count = mc_min(count, index.count - from);
    return index.list != NULL ? mc_list(index.list + from, count)
                              : mc_range(index.first + from, count);
}

/* The members of an index, as an array that the caller frees. */
size_t *mc_index_list(mc_index index, mc_context *context);

/* Copies of the chosen rows of a matrix. The caller frees them. */
gsl_matrix *mc_gather_rows(const gsl_matrix *matrix, mc_index index, mc_context *context);

/* The chosen members of an array, side by side. The caller frees them. */
double *mc_gather(const double *values, mc_index index, mc_context *context);

bool mc_kernel_is_bound(const mc_kernel *kernel);

/* Fails unless it is a training kernel, with an item. */
mc_status mc_require_training(const mc_kernel *kernel, mc_context *context);

/* The kernel of the columns' items with themselves, which is borrowed. */
mc_kernel *mc_kernel_training(mc_kernel *kernel);

/* The names of the rows' items, which are borrowed, and empty if there are none. */
const mc_names *mc_kernel_names(const mc_kernel *kernel);

/* The same, but empty if they are only previews, which do not tell the items apart. */
const mc_names *mc_kernel_ids(const mc_kernel *kernel);

/* Adds the ids of some rows to a list, or else their numbers from 1 in their file. */
mc_status mc_kernel_identify(const mc_kernel *kernel, mc_index rows, mc_names *names,
                             mc_context *context);

/* The headings of the labels that came with the items, which are borrowed; empty if none did. A
 * model's kernel keeps them. */
const mc_names *mc_kernel_target_headings(const mc_kernel *kernel);

/* Fills targets of all zeros with copies of the labels of the rows' items, if they have any. It
 * fails if two operands have different ones. Clear the targets whether or not this succeeds. */
mc_status mc_kernel_targets(const mc_kernel *kernel, mc_targets *targets, mc_context *context);

/* If -t left some items out, the number that their file had, and in *rows the borrowed indices of
 * the rest; else 0. */
size_t mc_kernel_file_items(const mc_kernel *kernel, const size_t **rows);

/* Fails if -t left out different items of two kernels, which would shift one against the other. */
mc_status mc_check_same_rows(const mc_kernel *kernel, const mc_kernel *other, mc_context *context);

/* Fails unless those of some kernels that carry labels carry the same. */
mc_status mc_check_same_targets(mc_kernel *const *kernels, size_t count, mc_context *context);

/* Gives the items that have just been read the labels and ids that were collected beside them. If
 * some were left out, the rest keep their numbers in the file as names. */
mc_status mc_kernel_take_metadata(mc_kernel *kernel, const mc_metadata *metadata,
                                  mc_context *context);

/* Some items' labels, with the same list of classes. The caller frees them. */
mc_labels *mc_labels_select(const mc_labels *labels, mc_index items, mc_context *context);

/* Estimated nanoseconds for one entry of a prepared kernel, on one core. */
double mc_kernel_cost(const mc_kernel *kernel);

/* True if every leaf is on dense columns, categories or bits. Such a kernel fills a tile far faster
 * than its rows one by one, while a kernel that looks its rows up in an index does not. */
bool mc_kernel_is_dense(const mc_kernel *kernel);

/* The entries of a kernel that is a stored matrix, which are borrowed; else NULL. */
const gsl_matrix *mc_kernel_stored(const mc_kernel *kernel);

/* The kernel under any outermost centring, which is borrowed. A method that centres for itself
 * starts from this, and so saves a pass over the matrix. */
mc_kernel *mc_kernel_uncentered(mc_kernel *kernel);

/* A training kernel centred on the mean of just some of its items, the anchors. */
mc_kernel *mc_kernel_center_on(mc_kernel *kernel, mc_index anchors, mc_context *context);

/* The same kernel with every centring in it done on one seeded sample of anchors, large enough for
 * a method of this rank, so that nothing in it takes a pass over all pairs. */
mc_kernel *mc_kernel_sample_centers(mc_kernel *kernel, size_t rank, mc_context *context);

/* The longest list of anchors in a kernel, which is borrowed; empty if it has no centring. */
mc_index mc_kernel_anchors(const mc_kernel *kernel);

/* Fills a tile of any size of a prepared kernel on all threads. Where rows and columns are the
 * same index of a training kernel, it computes one triangle and mirrors it. */
mc_status mc_kernel_fill_all(const mc_kernel *kernel, mc_index rows, mc_index columns,
                             gsl_matrix *tile, mc_context *context);

/* Sets the mean of each row of a prepared kernel over the chosen columns. Each row is summed in an
 * order that does not depend on the threads. If largest is not NULL, it receives each row's largest
 * absolute value. */
mc_status mc_kernel_row_means(const mc_kernel *kernel, mc_index columns, double *means,
                              double *largest, mc_context *context);

/* All the rows' k(x,x), as one column. The caller frees it. */
gsl_matrix *mc_kernel_self_values(mc_kernel *kernel, mc_context *context);

/* The tool by which some part of the kernel was learnt from labels, or NULL if none was. */
const char *mc_kernel_taught_by(const mc_kernel *kernel);

/* The number, from 1 as in its file, of an input column that holds these labels, one for each item
 * of a training kernel; or 0 if there is none. */
size_t mc_kernel_find_column(const mc_kernel *kernel, const mc_labels *labels);

/* True if some part of the kernel is a stored matrix, whose inputs cannot be examined, and whose
 * entries may have been rounded. */
bool mc_kernel_holds_matrix(const mc_kernel *kernel);

/* True if some part of a training kernel has its origin at the items' mean, so that each item is
 * minus the sum of the others. */
bool mc_kernel_has_centering(const mc_kernel *kernel);

/* A view of some items of a training kernel, with their names and labels. It cannot be saved. */
mc_kernel *mc_kernel_select(mc_kernel *kernel, mc_index items, mc_context *context);

/* Some other items of the same kernel as new items, bound to such a view. */
mc_kernel *mc_kernel_select_new(mc_kernel *training, mc_index items, mc_context *context);

/* Some of a training kernel's own items as new ones against all of them, prepared. */
mc_kernel *mc_kernel_rows_of(mc_kernel *kernel, mc_index items, mc_context *context);

/* The kernel under any such views, which is borrowed. The items are renumbered as that kernel's. */
const mc_kernel *mc_kernel_viewed(const mc_kernel *kernel, size_t *items, size_t count);

/* False if new items need all the training items, as under centring or in a stored matrix. */
bool mc_kernel_can_pick(const mc_kernel *kernel);

/* A training kernel on just some of this one's items, which gives the same values for them and for
 * any new item. They must include any anchors. They keep their ids or numbers as names. */
mc_kernel *mc_kernel_pick(const mc_kernel *kernel, mc_index items, mc_context *context);

/* An explicit feature map: a row for each item, a column for each name. */
typedef struct {
    mc_names names;
    gsl_matrix *values;
} mc_features;

enum { MC_MAX_FEATURES = 1000000, MC_MAX_FEATURE_CELLS = 50000000 };

#define MC_AUTO_FEATURES MC_CLEANUP(mc_features_clear)
void mc_features_clear(mc_features *features);

/* Sets features of all zeros, sorted by name. Clear them whether or not this succeeds. */
mc_status mc_kernel_features(mc_kernel *kernel, mc_features *features, mc_context *context);

typedef struct {
    mc_index rows; /* consecutive ones */
    bool named;    /* in CSV or TSV: the items' ids or numbers stand before the rows, and above */
    bool single;   /* computed as by mc_kernel_audited_single, and written as floats */
} mc_kernel_output;

/* Writes in any form but MC_LAZY. */
mc_status mc_kernel_write_rows(mc_sink *sink, mc_kernel *kernel, mc_kernel_output output,
                               const mc_style *style, mc_context *context);

/* A kernel as part of a saved file. In a model, which only ever binds its kernel, a stored matrix
 * keeps just its diagonal; so prepare the kernel first. */
void mc_put_kernel(mc_encoder *encoder, const mc_kernel *kernel);
mc_kernel *mc_get_kernel(mc_decoder *decoder);

/* A lazy stream, of a training or a bound kernel. */
mc_kernel *mc_kernel_read_lazy(mc_source *source, mc_context *context);

#endif
