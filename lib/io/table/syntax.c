/* Telling the format of a table from its first lines. */
#include "io/arff/arff.h"
#include "io/fps/fps.h"
#include "io/mtx/mtx.h"
#include "io/table/rows.h"

/* How many bytes of comments, or of other lines that settle nothing, are looked past. */
enum { FURTHEST = 1 << 20 };

/* Shows the next line from an offset on that is neither blank nor a comment, or is a Matrix Market
 * banner. It shows an empty one if there is none, or if the input pauses after what may be an item,
 * whose writer may be waiting for the answer. */
static mc_status peek_content(mc_source *source, size_t *offset, mc_span *content,
                              mc_context *context)
{
    *content = mc_span_of("");
    for (bool paused = false; !paused && *offset < FURTHEST;) {
        const bool first = *offset == 0;
        mc_span line;
        MC_TRY(mc_text_peek_line(source, offset, &line, context));
        if (line.data == NULL)
            break;
        if (first && mc_span_begins(line, MC_BYTE_ORDER_MARK))
            line = mc_span_after(line, strlen(MC_BYTE_ORDER_MARK));
        line = mc_span_trim(line);
        if (!mc_is_percent_comment(line) || mc_is_mtx_banner(line)) {
            *content = line;
            break;
        }
        if (line.size == 0 ? mc_source_obeys(source, MC_KEEP_EMPTY)
                           : line.size > 1 && line.data[1] != ' ')
            MC_TRY(mc_input_pauses(source, *offset, &paused, context));
    }
    return MC_OK;
}

mc_status mc_find_syntax(mc_source *source, mc_syntax *syntax, mc_context *context)
{
    size_t offset = 0;
    mc_span line;
    *syntax = MC_SYNTAX_ANY;
    /* Most inputs are settled by one byte, however long their first line. */
    MC_TRY(mc_source_peek(source, 1, &line, context));
    if (line.size == 0 || !mc_is_among(line.data[0], "%@# \t\r\n" MC_BYTE_ORDER_MARK))
        return MC_OK;
    MC_TRY(peek_content(source, &offset, &line, context));
    if (mc_is_mtx_banner(line)) {
        *syntax = MC_SYNTAX_MATRIX_MARKET;
    } else if (mc_is_fps_banner(line)) {
        *syntax = MC_SYNTAX_FPS;
    } else if (mc_is_arff_declaration(line, "@relation")) {
        MC_TRY(peek_content(source, &offset, &line, context));
        *syntax = mc_is_arff_declaration(line, "@attribute") ? MC_SYNTAX_ARFF : MC_SYNTAX_ANY;
    }
    return MC_OK;
}

/* Looks for "label index:value", past any rows of zeros, which are a label alone. */
static mc_status begins_as_libsvm(mc_source *source, bool *found, mc_context *context)
{
    MC_TRY(mc_text_begin(source, context));
    bool paused = false;
    for (size_t offset = 0; !paused && offset < FURTHEST;) {
        mc_span line;
        MC_TRY(mc_text_peek_line(source, &offset, &line, context));
        if (line.size == 0 || mc_span_has(line, ',') ||
            !mc_cell_is_numeral(mc_span_take(&line, " \t")))
            break;
        line = mc_span_trim(line);
        *found = mc_begins_with_index(line);
        if (line.size > 0)
            break;
        MC_TRY(mc_input_pauses(source, offset, &paused, context));
    }
    return MC_OK;
}

/* New rows are LIBSVM's if they begin as such, and the training table is one that index 1 can mean
 * only one thing in: it is sparse and has no column of labels or ids, or has no headings and leaves
 * nothing out. */
static mc_status find_new_libsvm(const mc_table_input *input, bool *found, mc_context *context)
{
    const mc_columns *training = input->training;
    if (input->learns || mc_reserved_count(training) > 0 ||
        (training->runs == NULL &&
         (training->headings.count > 0 || training->count < training->file_width)))
        return MC_OK;
    MC_TRY(begins_as_libsvm(input->source, found, context));
    if (*found)
        mc_note(context,
                "%s: the rows are read as LIBSVM's, with index %d as the first column of the "
                "training table",
                mc_source_name(input->source), !training->from_zero);
    return MC_OK;
}

/* FPS is delimited text too, whose further fields may be chosen as the columns of a table. */
static bool takes_fingerprints(const mc_table_input *input, const mc_context *context)
{
    const mc_table_options *options = &input->options;
    const bool chooses = options->keep != NULL || options->drop != NULL;
    if (options->fingerprints && (chooses || !input->learns))
        mc_note(context, "%s begins as FPS, but its fields are read as a table, since %s",
                mc_source_name(input->source),
                chooses ? "columns are chosen" : "the training rows are no fingerprints");
    return options->fingerprints && !chooses && input->learns;
}

mc_status mc_choose_format(mc_table_input *input, const mc_table_format **format,
                           mc_context *context)
{
    mc_syntax syntax = input->options.syntax;
    bool libsvm = input->options.libsvm;
    MC_TRY(mc_source_form(input->source, &input->form, context));
    if (mc_defining_columns(input)->fingerprint_type != NULL) {
        syntax = MC_SYNTAX_FPS;
    } else if (syntax == MC_SYNTAX_ANY) {
        MC_TRY(mc_find_syntax(input->source, &syntax, context));
        if (syntax == MC_SYNTAX_FPS && !takes_fingerprints(input, context))
            syntax = MC_SYNTAX_ANY;
    }
    if (syntax == MC_SYNTAX_ANY && input->form == MC_CSV && !libsvm)
        MC_TRY(find_new_libsvm(input, &libsvm, context));
    *format = syntax == MC_SYNTAX_ARFF            ? &mc_arff_format
              : syntax == MC_SYNTAX_MATRIX_MARKET ? &mc_mtx_format
              : syntax == MC_SYNTAX_FPS           ? &mc_fps_format
              : input->form == MC_NPY             ? &mc_npy_format
              : libsvm                            ? &mc_libsvm_format
                                                  : &mc_text_format;
    return MC_OK;
}
