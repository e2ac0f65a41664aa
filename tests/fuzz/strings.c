/* The readers of strings. */
#include "fuzz/use.h"

static bool run_fasta(mc_span input, size_t choice, mc_context *context)
{
    static const char *const kernels[] = {"spectrum", "blended", "mismatch", "allsubseq",
                                          "subseq",   "gapped",  "wdegree"};
    mc_string_options options = {.kernel.name = PICK(choice, kernels)};
    options.fasta = input.size > 0 && (input.data[0] == '>' || input.data[0] == ';');
    options.unit = pick(&choice, MC_WORDS + 1);
    options.fold_case = pick(&choice, 2);
    options.field = options.fasta ? 0 : 2 * pick(&choice, 2);
    options.reverse_complement = pick(&choice, 2);
    MC_AUTO_SOURCE mc_source *source = open_input(input, context);
    return use_items(mc_string_read(source, &options, context), input, context);
}

const fuzz_target fuzz_strings[] = {
    {"fasta", run_fasta},
    {0},
};
