/* kstring: the kernel matrix of strings. */
#include "cli/lists.h"
#include "cli/producer.h"
#include "items/string/strings.h"

static mc_string_options given;
static bool fastq, dna;

static const cli_option options[] = {
    {'k', "kernel", "NAME", cli_text, &given.kernel.name, "spectrum (default), gkm, gapped, ..."},
    {'p', "length", "P", cli_setting, &given.kernel, "the length of the features (3; 11 for gkm)"},
    {'l', "lambda", "L", cli_setting, &given.kernel, "the decay (0.5; 1 for blended)"},
    {0, "mismatches", "M", cli_setting, &given.kernel, "that the mismatch kernel allows (1)"},
    {0, "informative", "K", cli_setting, &given.kernel, "places of a gkm word that are no gaps (7)",
     .generation = 3},
    {0, "alphabet", "SYMBOLS", cli_text, &given.alphabet, "of the mismatch kernel"},
    {0, "unit", "char|byte|word", cli_word, &given.unit, "what a string is made of"},
    {'i', "ignore-case", NULL, cli_flag, &given.fold_case, "fold letter case"},
    {0, "dna", NULL, cli_flag, &dna, "any case, U as T, and no window with N or the like",
     .generation = 3},
    {0, "revcomp", NULL, cli_flag, &given.reverse_complement, "count the reverse complement too"},
    {0, "fasta", NULL, cli_flag, &given.fasta, "read FASTA records, not lines"},
    {0, "fastq", NULL, cli_flag, &fastq, "read FASTQ records", .generation = 3},
    {'f', "field", "N", cli_count, &given.field, "take the N-th tab-separated field"},
    {0},
};

/* More symbols than bases have codes. */
enum { LARGE_ALPHABET = 17 };

static mc_status check_gkm(mc_kernel *leaf, mc_context *context)
{
    if (given.kernel.settings[0].name == NULL &&
        mc_strings_of(leaf)->symbol_count >= LARGE_ALPHABET)
        mc_note(context,
                "the defaults of gkm suit DNA; among so many symbols few strings share 7 of "
                "11, so try -p 8 --informative 3,4");
    const mc_value_list lengths = cli_candidates(leaf, 0), informative = cli_candidates(leaf, 1);
    for (size_t i = 0; i < lengths.count; i++)
        for (size_t j = 0; j < informative.count; j++)
            MC_TRY(
                mc_check_gkm_shape((double[]){lengths.values[i], informative.values[j]}, context));
    return MC_OK;
}

static mc_kernel *read_strings(cli_session *session, mc_source *strings)
{
    const mc_string_input input = {sizeof input, fastq ? MC_FASTQ : MC_LINES_OR_FASTA,
                                   dna ? MC_DNA : MC_ANY_SYMBOLS};
    MC_AUTO_KERNEL mc_kernel *leaf = mc_string_read_as(strings, &given, &input, session->context);
    if (leaf != NULL && mc_kind_of(leaf) == &mc_gkm && check_gkm(leaf, session->context) != MC_OK)
        return NULL;
    return MC_TAKE(leaf);
}

static mc_status run(cli_session *session)
{
    given.header = session->dialect.header == MC_HEADER_PRESENT;
    return cli_produce(session, mc_string_formulas, read_strings);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        .name = "kstring",
        .arguments = "[FILE...]",
        .summary = "Write the kernel matrix of strings, one to a line.",
        .example = "kstring -p 5 -f 2 -N < promoters.tsv | kpca",
        .options = {options, cli_producer_options},
        .traits = CLI_WRITES_KERNEL,
        .most_arguments = SIZE_MAX,
        .run = run,
    };
    return cli_main(&tool, argc, argv);
}
