/* knear: each item's nearest neighbours. */
#include "base/names.h"
#include "cli/cli.h"
#include "io/text/cell.h"
#include "kernel/expression/expression.h"
#include "mercer/near.h"

#include <math.h>

static mc_near_options settings = {sizeof settings};
static double above = NAN, below = NAN;

static const cli_option options[] = {
    {'n', "neighbors", "K", cli_count, &settings.count, "how many for each item (10)"},
    {0, "above", "V", cli_number, &above, "only those with a kernel value above V"},
    {0, "distance", NULL, cli_flag, &settings.distance, "go by distance in feature space"},
    {0, "below", "D", cli_number, &below, "with --distance: only those closer than D"},
    {0},
};

static mc_status settle_limit(mc_context *context)
{
    if (settings.distance && !isnan(above))
        return mc_fail(context, MC_BAD_USAGE,
                       "--above limits kernel values; with --distance, give --below");
    if (!settings.distance && !isnan(below))
        return mc_fail(context, MC_BAD_USAGE,
                       "--below limits distances; give --distance too, or give --above");
    settings.limit = settings.distance ? below : above;
    settings.limited = !isnan(settings.limit);
    return MC_OK;
}

/* A table of numbers cannot be told from a matrix that was made with -r. */
static mc_kernel *read_kernel(cli_session *session)
{
    mc_form form = MC_CSV;
    MC_AUTO_SOURCE mc_source *input = cli_open(session, cli_argument(session, 0));
    mc_kernel *kernel = input != NULL ? mc_kernel_read_operand(&(mc_operand_sources){input}, &form,
                                                               session->context)
                                      : NULL;
    if (kernel != NULL && form != MC_LAZY && mc_kernel_rows(kernel) != mc_kernel_columns(kernel))
        mc_note(session->context,
                "the matrix is %zu x %zu, so it is taken as new items against a reference; if it "
                "is a table of data, run kgram first",
                mc_kernel_rows(kernel), mc_kernel_columns(kernel));
    if (kernel == NULL || form == MC_LAZY || !settings.distance || !mc_kernel_is_bound(kernel))
        return kernel;
    mc_kernel_release(kernel);
    mc_fail(session->context, MC_BAD_DATA,
            "--distance needs each item's k(x,x), which a matrix of new items lacks; make it "
            "lazy, as kgram -z does");
    return NULL;
}

static void note_doubts(const mc_neighbors *found, const mc_context *context)
{
    size_t zeros = 0;
    for (size_t p = 0; p < found->count; p++)
        zeros += found->pairs[p].value == 0;
    if (!settings.limited && !settings.distance && zeros > 0)
        mc_note(context,
                "the value is 0 in %zu of the pairs, which have nothing in common; --above 0 "
                "leaves them out",
                zeros);
    if (settings.limited && settings.count == 0 && found->full > 0)
        mc_note(context, "%zu of the items may have more such neighbours than are listed; raise -n",
                found->full);
}

/* npy holds no names, so there the items go by position. */
static mc_status write_positions(cli_session *session, const mc_neighbors *found)
{
    MC_AUTO_MATRIX gsl_matrix *table = mc_matrix_new(found->count, 3, session->context);
    if (table == NULL)
        return MC_NO_MEMORY;
    for (size_t p = 0; p < found->count; p++) {
        mc_row(table, p)[0] = (double)(found->pairs[p].item + 1);
        mc_row(table, p)[1] = (double)(found->pairs[p].neighbor + 1);
        mc_row(table, p)[2] = found->pairs[p].value;
    }
    return cli_write_matrix(session, table, NULL, NULL);
}

static mc_status identify_all(const mc_kernel *kernel, mc_names *names, mc_context *context)
{
    return mc_kernel_identify(kernel, mc_range(0, mc_kernel_rows(kernel)), names, context);
}

static mc_status write_names(cli_session *session, mc_kernel *kernel, const mc_neighbors *found)
{
    mc_context *context = session->context;
    MC_AUTO_NAMES mc_names items = {0};
    MC_AUTO_NAMES mc_names references = {0};
    MC_TRY(identify_all(kernel, &items, context));
    const mc_names *neighbors = &items;
    if (mc_kernel_is_bound(kernel)) {
        MC_TRY(identify_all(mc_kernel_training(kernel), &references, context));
        neighbors = &references;
    }
    MC_AUTO char **cells = mc_allocate_raw(2 * found->count, sizeof(char *), context);
    MC_AUTO_MATRIX gsl_matrix *values = mc_matrix_new(found->count, 1, context);
    if (cells == NULL || values == NULL)
        return MC_NO_MEMORY;
    for (size_t p = 0; p < found->count; p++) {
        cells[2 * p] = items.text[found->pairs[p].item];
        cells[2 * p + 1] = neighbors->text[found->pairs[p].neighbor];
        values->data[p] = found->pairs[p].value;
    }
    char *headings[] = {(char[]){MC_ITEM_HEADING}, (char[]){"neighbor"},
                        settings.distance ? (char[]){"distance"} : (char[]){"value"}};
    mc_bands bands = mc_bands_of(values);
    bands.text = (mc_text_cells){2, headings, cells};
    mc_style style = session->style;
    style.header = session->names || style.form == MC_TABLE;
    style.form = style.form == MC_TABLE ? MC_TSV : style.form;
    style.column_names = &(mc_names){headings + 2, 1};
    return mc_write_bands(session->output, &bands, &style, context);
}

static mc_status run(cli_session *session)
{
    mc_context *context = session->context;
    MC_TRY(settle_limit(context));
    MC_AUTO_KERNEL mc_kernel *kernel = read_kernel(session);
    mc_neighbors *found = kernel != NULL ? mc_find_neighbors(kernel, &settings, context) : NULL;
    if (found == NULL)
        return context->status;
    note_doubts(found, context);
    const mc_status status = session->style.form == MC_NPY ? write_positions(session, found)
                                                           : write_names(session, kernel, found);
    mc_neighbors_free(found);
    return status;
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "knear",
        .arguments = "[KERNEL]",
        .summary = "Writes item, neighbour, value: for each item, the others most like it.",
        .example = "kstring -z -N < urls.txt | knear -n 3",
        .options = {options},
        .traits = CLI_WRITES_ITEMS,
        .most_arguments = 1,
        .run = run};
    return cli_main(&tool, argc, argv);
}
