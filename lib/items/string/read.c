/* From lines, fields, or FASTA or FASTQ records to a leaf. */
#include "items/string/reader.h"

/* Items are named by their own text, unless there are too many for anyone to read the table. */
enum { MOST_NAMED = 5000 };
enum { LARGE_FILE = 1 << 20 };

typedef struct {
    mc_item_input input;
    mc_record_kind records;
    mc_fasta fasta;
    mc_fastq fastq;
    mc_string_diagnostics seen;

    /* Of the batch that is being read. */
    mc_kernel *kernel;
    size_t lines_capacity;
    mc_splitter splitter;
} reader;

static mc_status check_length(const reader *from, mc_location location, mc_context *context)
{
    const mc_string_set *training = from->splitter.training;
    if (!(mc_kind_of(from->kernel)->traits & MC_EQUAL_LENGTHS) || training->strings.count == 0)
        return MC_OK;
    const size_t wanted = mc_strand_of(&training->strings, 0, 0).length;
    const size_t length = mc_splitter_item_length(&from->splitter);
    if (length == wanted)
        return MC_OK;
    return mc_fail_at(context, (mc_location){location.file, location.line},
                      "the string has length %zu, but %s %zu; the %s kernel needs equal lengths",
                      length,
                      from->kernel->training != NULL ? "those of training have" : "the first has",
                      wanted, from->kernel->formula->name);
}

static mc_status end_item(reader *from, mc_location location, mc_context *context)
{
    mc_kernel *kernel = from->kernel;
    if (kernel->rows == MC_MAX_ITEMS)
        return mc_fail_at(context, location, "there are more than the limit of %d items",
                          MC_MAX_ITEMS);
    MC_TRY(check_length(from, location, context));
    MC_TRY(mc_splitter_end_item(&from->splitter, context));
    MC_TRY(mc_reserve(&kernel->items->lines, &from->lines_capacity, kernel->rows + 1,
                      sizeof *kernel->items->lines, context));
    kernel->items->lines[kernel->rows++] = location.line;
    return MC_OK;
}

/* These two add the next item, or set *ends. */
static mc_status read_line(reader *from, bool *ends, mc_context *context)
{
    mc_kernel *kernel = from->kernel;
    mc_passage item;
    MC_TRY(mc_item_input_next(&from->input, kernel->rows, &item, context));
    *ends = item.text.data == NULL;
    bool wanted = true;
    if (!*ends)
        MC_TRY(mc_item_input_admit(&from->input, item.location, &wanted, context));
    if (wanted)
        mc_diagnose_string(&from->seen, from->splitter.training, &from->input, item, context);
    if (*ends || !wanted)
        return MC_OK;
    MC_TRY(mc_split(&from->splitter, item, context));
    MC_TRY(end_item(from, item.location, context));
    kernel->items->has_previews = true;
    if (kernel->rows > MOST_NAMED) {
        mc_names_clear(&kernel->items->names);
        return MC_OK;
    }
    const mc_abridged name = mc_abridge(item.text, from->splitter.training->unit);
    return mc_names_add_text(&kernel->items->names, name.text, context);
}

static mc_status read_record(reader *from, bool *ends, mc_context *context)
{
    mc_passage heading;
    const bool is_fastq = from->records == MC_FASTQ_RECORDS;
    MC_TRY(is_fastq ? mc_fastq_next(&from->fastq, from->kernel->rows, &heading, context)
                    : mc_fasta_next(&from->fasta, from->kernel->rows, &heading, context));
    *ends = heading.text.data == NULL;
    if (*ends)
        return MC_OK;
    const mc_span id = mc_fasta_id(heading.text);
    const mc_metadata *metadata = from->input.cells.metadata;
    const char *target = metadata != NULL ? metadata->columns[MC_TARGET_CELLS].where : NULL;
    if (target != NULL && strcmp(target, "header") == 0)
        mc_fasta_watch_labels(&from->fasta, heading, context);
    if (metadata != NULL)
        MC_TRY(mc_cells_take_fields(&from->input.cells,
                                    (mc_span[]){id, mc_fasta_last_word(heading.text)}, 2, context));
    bool wanted;
    MC_TRY(mc_item_input_admit(&from->input, heading.location, &wanted, context));
    from->fasta.discarding = !wanted;
    if (!wanted)
        return MC_OK;
    MC_AUTO char *kept = mc_duplicate(id.data, id.size, 1, context);
    if (kept == NULL)
        return MC_NO_MEMORY;
    MC_TRY(is_fastq ? mc_fastq_sequence(&from->fastq, &from->splitter, context)
                    : mc_fasta_sequence(&from->fasta, &from->splitter, context));
    MC_TRY(end_item(from, heading.location, context));
    return mc_names_add_escaped(&from->kernel->items->names, (mc_span){kept, id.size}, context);
}

static mc_status fill_batch(reader *from, size_t limit, mc_context *context)
{
    for (bool ends = false; !ends && from->kernel->rows < limit;) {
        const mc_status status =
            (from->records == MC_ITEM_A_LINE ? read_line : read_record)(from, &ends, context);
        if (status == MC_OK)
            continue;
        MC_TRY(mc_item_input_forgive(&from->input, from->kernel->rows, status, context));
        mc_splitter_drop_item(&from->splitter);
        from->fasta.discarding = true;
    }
    return MC_OK;
}

static mc_status read_file(void *state, mc_kernel *kernel, size_t limit, mc_context *context)
{
    reader *from = state;
    /* Any text is lines of strings, so another format only gets a note. */
    if (from->records == MC_ITEM_A_LINE)
        MC_TRY(mc_name_other_format(&from->input, kernel->rows, MC_OK, context));
    const mc_status status = fill_batch(from, limit, context);
    from->fasta.discarding &= !from->input.ended;
    const mc_known_format *other = from->input.other_format;
    const bool has_other_records =
        other != NULL && from->records != MC_ITEM_A_LINE &&
        (strcmp(other->name, "FASTA") == 0 || strcmp(other->name, "FASTQ") == 0);
    const mc_status named = mc_name_other_format(&from->input, kernel->rows, status, context);
    if (named != MC_BAD_DATA || !has_other_records || from->input.tally.items > 0)
        return named;
    return mc_fail(context, named, "%s; but kstring's input and its -r file must share one format",
                   context->message);
}

/* A file of letters has about one symbol a byte. One allocation of that size gets huge pages, which
 * are much faster to fill than an array that grows. */
static size_t expected_symbols(const mc_kernel *kernel, const mc_item_input *input,
                               const mc_context *context)
{
    const mc_string_set *set = mc_row_items(kernel);
    if (kernel->training != NULL || mc_item_input_has_field(input) || set->unit == MC_WORDS)
        return 0;
    size_t start = 0;
    MC_CLEANUP(mc_mapping_clear)
    mc_mapping file = mc_source_map(input->lines.source, LARGE_FILE, &start);
    const size_t symbols = file.size * (set->reverse_complement ? 2 : 1);
    return file.bytes != NULL && symbols <= context->memory / sizeof(uint32_t) ? symbols : 0;
}

static mc_status note_symbols(reader *from, mc_context *context)
{
    const mc_kernel *kernel = from->kernel;
    mc_string_diagnostics *seen = &from->seen;
    if (from->splitter.first_foreign.line > 0)
        mc_note_once(&seen->foreign_noted, from->splitter.first_foreign, context,
                     "'%s' is no nucleotide code, and every window that has one is skipped; for "
                     "proteins or text, make the kernel without kstring --dna",
                     from->splitter.foreign.text);
    mc_note_windowless(&seen->window_noted, kernel, &from->input, context);
    if (mc_strings_of(kernel)->is_dna)
        return MC_OK;
    /* Both of these can note a difference in letter case, which one note is enough for. */
    if (kernel->training != NULL && !seen->residues.case_noted)
        MC_TRY(mc_note_oov(&seen->oov, kernel, from->input.ended, context));
    seen->residues.case_noted |= seen->oov.noted;
    return mc_note_residues(&seen->residues, kernel, &from->input, context);
}

static mc_status read_items(void *state, mc_kernel *kernel, size_t limit, mc_context *context)
{
    reader *from = state;
    from->kernel = kernel;
    from->lines_capacity = 0;
    const size_t expected = expected_symbols(kernel, &from->input, context);
    MC_TRY(mc_splitter_begin(&from->splitter, kernel, from->records != MC_ITEM_A_LINE, expected,
                             context));
    if (from->splitter.set->alphabet != NULL)
        MC_TRY(mc_split_alphabet(&from->splitter, MC_TAKE(from->splitter.set->alphabet), context));
    MC_TRY(mc_item_input_read(&from->input, read_file, from, kernel, limit, context));
    if (kernel->training == NULL)
        from->splitter.set->field = from->input.first_field;
    return note_symbols(from, context);
}

static mc_status open_reader(void *state, const mc_kernel *training, mc_source *source,
                             mc_context *context)
{
    reader *from = state;
    const mc_string_set *set = mc_row_items(training);
    mc_item_layout layout = {set->field, set->header};
    from->records = set->records;
    MC_TRY(mc_obey_dialect(&layout, source, &from->records, context));
    if (from->records == MC_ITEM_A_LINE) {
        layout.reading = "a string";
    } else {
        const bool is_fastq = from->records == MC_FASTQ_RECORDS;
        layout.format = is_fastq ? "FASTQ" : "FASTA";
        layout.headings = "id\theader";
        layout.advice = is_fastq ? "a FASTQ record has id, header (its last word) and file"
                                 : "a FASTA record has id, header (its last word) and file";
    }
    from->fasta.input = from->fastq.input = &from->input;
    return mc_item_input_open(&from->input, source, layout, context);
}

static void clear_reader(void *state)
{
    reader *from = state;
    mc_item_input_clear(&from->input);
    mc_interner_clear(&from->seen.oov.folded);
}

const mc_item_reader mc_string_reader = {sizeof(reader), open_reader, read_items, clear_reader,
                                         "the input is empty"};
