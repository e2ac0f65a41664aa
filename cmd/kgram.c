/* kgram: the kernel matrix of the rows of a table. */
#include "cli/producer.h"
#include "items/vector/set.h"
#include "items/vector/vector.h"

#include <string.h>

typedef enum {
    FROM_ANY,
    FROM_TABLE,
    FROM_LIBSVM,
    FROM_MATRIX_MARKET,
    FROM_ARFF,
    FROM_FPS
} input_format;

static const mc_syntax syntaxes[] = {[FROM_TABLE] = MC_SYNTAX_DELIMITED,
                                     [FROM_MATRIX_MARKET] = MC_SYNTAX_MATRIX_MARKET,
                                     [FROM_ARFF] = MC_SYNTAX_ARFF,
                                     [FROM_FPS] = MC_SYNTAX_FPS};

static mc_vector_options given;
static input_format from;
static bool single;
static const char *bilinear_path, *categorical;

static const cli_option options[] = {
    {'k', "kernel", "NAME", cli_text, &given.kernel.name, "linear (default), poly, gaussian, ..."},
    {'s', "sigma", "S", cli_setting, &given.kernel, "the width (the median distance)"},
    {'g', "gamma", "G", cli_setting, &given.kernel, "or the factor, as in exp(-G r^2)"},
    {'p', "degree", "P", cli_setting, &given.kernel, "the power; -c C adds a constant"},
    {'c', "offset", "C", cli_setting, &given.kernel},
    {0, "nu", "NU", cli_setting, &given.kernel},
    {0, "alpha", "ALPHA", cli_setting, &given.kernel},
    {0, "period", "PERIOD", cli_setting, &given.kernel},
    {0, "order", "ORDER", cli_setting, &given.kernel},
    {0, "neighbors", "K", cli_setting, &given.kernel},
    {'B', "matrix", "FILE", cli_text, &bilinear_path, "the matrix of the bilinear kernel"},
    {'f', "fields", "COLUMNS", cli_text, &given.keep, "keep these: names, numbers, ranges"},
    {'x', "exclude", "COLUMNS", cli_text, &given.drop, "leave these out"},
    {0, "categorical", "COLUMNS", cli_text, &categorical, "a 0/1 feature a level; text: all words",
     .generation = 3},
    {'S', "standardize", NULL, cli_flag, &given.standardize, "give each column mean 0, variance 1"},
    {0, "missing", "mean|zero", cli_word_1, &given.missing, "fill gaps"},
    {0, "from", "csv|libsvm|mtx|arff|fps", cli_word_1, &from, "the input's format"},
    {0, "single", NULL, cli_flag, &single, "compute in single precision; npy is float32",
     .generation = 3},
    {0},
};

/* A method finds its labels among the categories of a lazy kernel, but not of a matrix. */
static void note_unchecked(const cli_session *session, const mc_kernel *kernel)
{
    const mc_kernel *leaf = kernel->type->arity > 0 ? kernel->operands[0] : kernel;
    const mc_columns *columns = &mc_set_of(leaf)->columns;
    const bool takes_text = mc_vector_kind_of(leaf)->automatic ||
                            (categorical != NULL && strcmp(categorical, "text") == 0);
    if (takes_text && session->style.form != MC_LAZY && columns->category_count > 0 &&
        columns->label == columns->file_width && !columns->listed)
        mc_note(session->context, "every column of text is an input of this matrix; if one holds "
                                  "the labels, give it to -t or -x");
}

static mc_kernel *read_rows(cli_session *session, mc_source *rows)
{
    MC_AUTO_TABLE mc_table matrix = {0};
    if (bilinear_path != NULL) {
        MC_AUTO_SOURCE mc_source *source = cli_open_extra(session, bilinear_path);
        if (source == NULL ||
            mc_table_read(source, &(mc_table_options){0}, &matrix, session->context) != MC_OK)
            return NULL;
    }
    mc_vector_options chosen = given;
    chosen.bilinear = matrix.values;
    chosen.header = session->dialect.header;
    chosen.libsvm = from == FROM_LIBSVM;
    const mc_vector_input input = {sizeof input, syntaxes[from], categorical};
    mc_kernel *kernel = mc_vector_read_as(rows, &chosen, &input, session->context);
    if (kernel != NULL)
        note_unchecked(session, kernel);
    return kernel;
}

static mc_status run(cli_session *session)
{
    session->single = single;
    return cli_produce(session, mc_vector_formulas, read_rows);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kgram",
        .arguments = "[FILE...]",
        .summary = "Write the kernel matrix of the rows of a table.",
        .example = "kgram -k gaussian < iris.csv | kcenter | kpca",
        .options = {options, cli_producer_options},
        .traits = CLI_WRITES_KERNEL,
        .most_arguments = SIZE_MAX,
        .run = run,
    };
    return cli_main(&tool, argc, argv);
}
