/* From options and a table to a training kernel. */
#include "base/array.h"
#include "base/options.h"
#include "items/common/input.h"
#include "items/vector/kernels/kinds.h"
#include "items/vector/store.h"

/* Sets all that the options say, so that a mistake in them is found before any data is read. */
static mc_status configure(mc_kernel *leaf, const mc_vector_options *options, mc_context *context)
{
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    mc_vector_set *set = mc_row_items(leaf);
    set->header = options->header;
    set->libsvm = options->libsvm;
    if (kind->takes_matrix != (options->bilinear != NULL))
        return mc_fail(context, MC_BAD_USAGE, "the %s kernel %s -B", kind->formula.name,
                       kind->takes_matrix ? "needs its matrix; give" : "does not use");
    if (kind->automatic && options->missing != MC_MISSING_REFUSED)
        return mc_fail(context, MC_BAD_USAGE,
                       "the auto kernel fills gaps by itself; leave out --missing");
    if (options->standardize && kind->negative_error != NULL)
        return mc_fail(context, MC_BAD_USAGE, "%s, and -S makes some", kind->negative_error);
    if (kind->check != NULL)
        MC_TRY(kind->check(leaf->parameters, context));
    if (!kind->takes_matrix)
        return MC_OK;
    MC_TRY(mc_check_layout(options->bilinear, context));
    set->bilinear = mc_matrix_copy(options->bilinear, context);
    return set->bilinear != NULL ? MC_OK : MC_NO_MEMORY;
}

/* The largest value in size outside the dense columns. */
static double largest_beyond_dense(const mc_vector_rows *rows)
{
    if (mc_is_sparse(rows))
        return mc_array_largest(rows->sparse.values, rows->sparse.starts[rows->dense->size1]);
    return rows->categories > 0;
}

/* Squares that all overflow or all vanish would make every row look alike, or none. */
static mc_status check_scale(const mc_vector_rows *rows, const mc_vector_kind *kind,
                             mc_context *context)
{
    const double largest =
        fmax(mc_array_largest(rows->dense->data, rows->dense->size1 * rows->dense->size2),
             largest_beyond_dense(rows));
    const bool squared = kind->measure == MC_SQUARES || kind->normalized;
    if (!squared || kind->automatic || largest == 0 || (largest >= 1e-140 && largest <= 1e150))
        return MC_OK;
    return mc_fail(context, MC_BAD_DATA,
                   "the values, up to %g in size, are too %s to square in a double; scale them, as "
                   "-S does",
                   largest, largest > 1 ? "large" : "small");
}

/* The dot products of rows far from the origin differ by a share of only (spread / size)^2, which
 * rounding may swamp. For ordinary data the loop ends at the second row. */
static void note_distant_origin(const mc_vector_rows *parts, mc_context *context)
{
    const gsl_matrix *rows = parts->dense;
    const double size = mc_array_largest(rows->data, rows->size2);
    double spread = largest_beyond_dense(parts);
    for (size_t i = 1; i < rows->size1 && spread < 1e-5 * size; i++)
        for (size_t j = 0; j < rows->size2; j++)
            spread = fmax(spread, fabs(mc_row(rows, i)[j] - rows->data[j]));
    if (spread > 0 && spread < 1e-5 * size)
        mc_note(context,
                "the values reach %.3g, but rows differ by only about %.3g, which dot products may "
                "lose to rounding; move the rows to the origin, as -S does",
                size, spread);
}

/* Finishes a configured leaf on the table, whose parts it takes. */
static mc_kernel *train(mc_kernel *leaf, mc_table *table, const mc_vector_options *options,
                        mc_context *context)
{
    const mc_vector_kind *kind = mc_vector_kind_of(leaf);
    mc_vector_set *set = mc_row_items(leaf);
    if (mc_check_item_count(table->values->size1, context) != MC_OK)
        return NULL;
    leaf->rows = leaf->columns = table->values->size1;
    leaf->items->names = mc_names_take(&table->row_names);
    if (mc_store_training(leaf, table, options, context) != MC_OK ||
        check_scale(&set->rows, kind, context) != MC_OK ||
        leaf->type->settle(leaf, context) != MC_OK)
        return NULL;
    if (kind->measure == MC_PRODUCTS)
        note_distant_origin(&set->rows, context);
    return kind->normalized ? mc_kernel_normalize(leaf, context) : mc_kernel_retain(leaf);
}

/* A first column of text names the rows. */
static bool are_smiles(const mc_names *names)
{
    enum { SAMPLED = 20 };
    const size_t count = mc_min(names->count, SAMPLED);
    size_t votes = 0;
    for (size_t i = 0; i < count; i++) {
        const mc_known_format *format = mc_recognize_graph(mc_span_of(names->text[i]));
        votes += format != NULL && strcmp(format->name, "SMILES") == 0;
    }
    return 2 * votes > count;
}

/* Beside text that is left out, a few numbers may be ids or activities, and no fingerprint. */
static mc_status check_for_molecules(const mc_table *table, const mc_source *source,
                                     mc_context *context)
{
    enum { FEWEST_BITS = 16 };
    static const char remedy[] = "molecules need fingerprints; make an FPS file, as kgram(1) "
                                 "shows, or name the columns of numbers in -f";
    const mc_columns *columns = &table->columns;
    if (columns->count >= FEWEST_BITS || columns->category_count > 0 || columns->listed ||
        columns->fingerprint_type != NULL)
        return MC_OK;
    if (are_smiles(&table->row_names))
        return mc_fail_at(context, mc_source_location(source), "this looks like SMILES, but %s",
                          remedy);
    if (columns->file_width > columns->count + columns->target_count + columns->id_count)
        mc_note(context, "if a column that is left out holds SMILES: %s", remedy);
    return MC_OK;
}

mc_kernel *mc_vector_read_as(mc_source *table, const mc_vector_options *options,
                             const mc_vector_input *input, mc_context *context)
{
    mc_vector_input own;
    if (mc_copy_options(&own, sizeof own, input, context) != MC_OK)
        return NULL;
    MC_AUTO_KERNEL mc_kernel *kernel = mc_leaf_choose(&mc_vector_type, &options->kernel, context);
    if (kernel == NULL || configure(kernel, options, context) != MC_OK)
        return NULL;
    mc_table_options reading = mc_vector_table_options(kernel);
    reading.offers_categories = true;
    reading.categorical = own.categorical;
    reading.syntax = own.syntax;
    reading.keep = options->keep;
    reading.drop = options->drop;
    reading.allow_missing = options->missing != MC_MISSING_REFUSED;
    MC_AUTO_TABLE mc_table read = {0};
    if (mc_table_read(table, &reading, &read, context) != MC_OK)
        return NULL;
    if (mc_vector_kind_of(kernel) == &mc_tanimoto && options->drop == NULL &&
        check_for_molecules(&read, table, context) != MC_OK)
        return NULL;
    return train(kernel, &read, options, context);
}

mc_kernel *mc_vector_read(mc_source *table, const mc_vector_options *options, mc_context *context)
{
    return mc_vector_read_as(table, options, NULL, context);
}

static mc_status check_values(const gsl_matrix *rows, const mc_vector_kind *kind,
                              mc_missing missing, mc_context *context)
{
    if (rows->size1 == 0 || rows->size2 == 0)
        return mc_fail(context, MC_BAD_DATA, "the matrix is empty");
    MC_TRY(mc_check_layout(rows, context));
    for (size_t i = 0; i < rows->size1; i++)
        for (size_t j = 0; j < rows->size2; j++) {
            const double value = mc_row(rows, i)[j];
            const mc_location location = {"matrix", i + 1, j + 1};
            if (isinf(value) || (isnan(value) && missing == MC_MISSING_REFUSED && !kind->automatic))
                return mc_fail_at(context, location, "the value is not finite");
            if (value < 0 && kind->negative_error != NULL)
                return mc_fail_at(context, location, "%s", kind->negative_error);
        }
    return MC_OK;
}

mc_kernel *mc_vector_kernel(const gsl_matrix *rows, const mc_vector_options *options,
                            mc_context *context)
{
    MC_AUTO_KERNEL mc_kernel *kernel = mc_leaf_choose(&mc_vector_type, &options->kernel, context);
    if (kernel == NULL || configure(kernel, options, context) != MC_OK ||
        check_values(rows, mc_vector_kind_of(kernel), options->missing, context) != MC_OK)
        return NULL;
    if (options->keep != NULL || options->drop != NULL)
        mc_note(context,
                "keep and drop choose among the columns of a file; all of a matrix's are used");
    const size_t width = rows->size2;
    MC_AUTO_TABLE mc_table table = {
        .columns = {.count = width, .file_width = width, .label = width}};
    table.values = mc_matrix_copy(rows, context);
    table.columns.positions = mc_index_list(mc_range(0, width), context);
    if (table.values == NULL || table.columns.positions == NULL)
        return NULL;
    return train(kernel, &table, options, context);
}
