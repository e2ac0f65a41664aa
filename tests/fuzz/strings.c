/* The readers of strings. */
#include "fuzz/use.h"

static bool run_strings(mc_span input, mc_string_syntax syntax, size_t choice, mc_context *context)
{
    static const char *const kernels[] = {"spectrum", "blended", "mismatch", "allsubseq",
                                          "subseq",   "gapped",  "wdegree",  "gkm"};
    mc_string_options options = {.kernel.name = PICK(choice, kernels)};
    const bool fastq = syntax == MC_FASTQ;
    options.fasta = !fastq && input.size > 0 && (input.data[0] == '>' || input.data[0] == ';');
    options.unit = pick(&choice, fastq ? MC_WORDS : MC_WORDS + 1);
    options.fold_case = pick(&choice, 2);
    options.field = options.fasta || fastq ? 0 : 2 * pick(&choice, 2);
    options.reverse_complement = pick(&choice, 2);
    const mc_string_input more = {sizeof more, syntax, pick(&choice, MC_DNA + 1)};
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    return use_items(mc_string_read_as(source, &options, &more, context), input, context);
}

static bool run_fasta(mc_span input, size_t choice, mc_context *context)
{
    return run_strings(input, MC_LINES_OR_FASTA, choice, context);
}

static bool run_fastq(mc_span input, size_t choice, mc_context *context)
{
    return run_strings(input, MC_FASTQ, choice, context);
}

const fuzz_target fuzz_strings[] = {
    {"fasta", run_fasta},
    {"fastq", run_fastq},
    {0},
};
