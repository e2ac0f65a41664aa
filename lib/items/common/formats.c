/* Recognising common formats of sequences, trees and graphs, so that a message can name one. */
#include "io/text/batch.h"
#include "io/text/number.h"
#include "io/text/text.h"
#include "items/common/input.h"

#include <fnmatch.h>

enum { HEAD_LINES = 8, HEAD_COLUMNS = 200 };

/* The beginnings of the first lines that are not blank, without the blanks around them. */
typedef struct {
    char lines[HEAD_LINES][HEAD_COLUMNS];
} head;

static const char digits[] = "0123456789", blanks[] = " \t";

static const char *after_word(const char *text)
{
    text += strcspn(text, blanks);
    return text + strspn(text, blanks);
}

static bool is_count(const char *word, size_t least, size_t *count)
{
    return mc_span_to_size((mc_span){word, strcspn(word, blanks)}, count) && *count >= least;
}

/* The numbers of sequences and of sites, and then a name and its residues. */
static bool is_phylip_alignment(const head *text)
{
    enum { NAME_COLUMNS = 10, LEAST_SITES = 4, BLOCK = 10 };
    const char *counts = text->lines[0];
    size_t sequences, sites;
    if (!is_count(counts, 1, &sequences) || !is_count(after_word(counts), LEAST_SITES, &sites))
        return false;
    const char *residues = after_word(text->lines[1]);
    if (*residues == '\0' && strlen(text->lines[1]) > NAME_COLUMNS)
        residues = text->lines[1] + NAME_COLUMNS;
    return strpbrk(residues, "0123456789:,") == NULL && strlen(residues) >= mc_min(sites, BLOCK);
}

/* The number of rows, and then a name and distances on each. The first distance is 0, or is absent
 * in a lower triangle. */
static bool is_phylip_matrix(const head *text)
{
    const char *first = after_word(text->lines[1]), *second = after_word(text->lines[2]);
    size_t rows;
    double distance = 0;
    return is_count(text->lines[0], 2, &rows) && *after_word(text->lines[0]) == '\0' &&
           strchr(digits, text->lines[1][0]) == NULL &&
           (*first == '\0' || mc_number_parse(first, strcspn(first, blanks), &distance)) &&
           distance == 0 && *second != '\0' &&
           mc_number_parse(second, strcspn(second, blanks), &distance);
}

/* The third line of a record may repeat the first, after a plus. */
static bool repeats_fastq_title(const head *text)
{
    return text->lines[2][0] == '+' && strcmp(text->lines[2] + 1, text->lines[0] + 1) == 0;
}

static const char as_fasta[] = "convert it to FASTA for kstring --fasta";
static const char as_fastq[] = "kstring --fastq reads its records, as does kpredict --fastq";
static const char as_sdf[] = "convert it to SDF, as Open Babel does, for kgraph --from sdf";
static const char as_lines[] = "write each graph as a line such as 1:C-2:O for kgraph";
static const char as_graph6[] =
    "convert it to graph6, as nauty's copyg does, for kgraph --from graph6";

static const mc_known_format graph6 = {"graph6", "kgraph --from graph6 reads it"},
                             sparse6 = {"sparse6", as_graph6}, digraph6 = {"digraph6", as_graph6},
                             smiles = {"SMILES", as_sdf};

/* The first signature that matches wins. The patterns are for fnmatch. */
static const struct signature {
    mc_known_format format;
    const char *first; /* a pattern for the first line */
    const char *any;   /* and one for any line of the head, or NULL */
    bool (*test)(const head *text);
} signatures[] = {
    {{"SAM", as_fasta}, "@[HSRPC][DQGO]\t*"},
    {{"SAM", as_fasta}, "*\t[0-9]*\t*\t[0-9]*\t[0-9]*\t*[0-9][MS]\t*\t*\t*"},
    {{"FASTQ", as_fastq}, "@*", "+"},
    {{"FASTQ", as_fastq}, "@[! ]*", .test = repeats_fastq_title},
    {{"GenBank", as_fasta}, "LOCUS  *"},
    {{"GenBank", as_fasta}, "LOCUS *", "ORIGIN*"},
    {{"EMBL or UniProt", as_fasta}, "ID   *"},
    {{"Clustal", as_fasta}, "CLUSTAL*"},
    {{"Clustal", as_fasta}, "MUSCLE (*alignment"},
    {{"Stockholm", as_fasta}, "# STOCKHOLM *"},
    {{"GFF", as_fasta}, "##gff-version*"},
    {{"VCF", as_fasta}, "##fileformat=VCF*"},
    {{"PHYLIP", as_fasta}, "[0-9]*", .test = is_phylip_alignment},
    {{"a PHYLIP distance matrix", "it holds no sequences, trees or graphs"},
     "[0-9]*",
     .test = is_phylip_matrix},
    {{"NEXUS", "save its trees as Newick, or its sequences as FASTA"}, "#[Nn][Ee][Xx][Uu][Ss]*"},
    {{"phyloXML", "save its trees as Newick"}, "<*", "*<phyloxml*"},
    {{"NeXML", "save its trees as Newick"}, "<*", "*<*nexml*"},
    {{"CoNLL-U", "ktree --from conllu reads it"}, "#*", "# sent_id = *"},
    {{"CoNLL-U", "ktree --from conllu reads it"},
     "[#1]*",
     "1\t*\t*\t*\t*\t*\t[0-9]*\t[a-zA-Z]*\t[_0-9]*\t*"},
    {{"GraphML", as_lines}, "<*", "*<graphml*"},
    {{"GEXF", as_lines}, "<*", "*<gexf*"},
    {{"GML", as_lines}, "*", "graph \\["},
    {{"GML", as_lines}, "graph \\[ *"},
    {{"GML", as_lines}, "[Cg]r[ea]*", "\\["},
    {{"DOT", as_lines}, "[/#dgs]*", "digraph*{*"},
    {{"DOT", as_lines}, "[/#dgs]*", "graph*{*"},
    {{"DOT", as_lines}, "[/#dgs]*", "strict *graph*{*"},
    {{"DOT", as_lines}, "*graph*", "{"},
    {{"SDF or a molfile", "kgraph --from sdf reads it"}, "*", "[0-9]*[0-9] V[23]000"},
    {{"FPS", "kgram --from fps reads it"}, "#FPS1"},
    {{"MOL2", as_sdf}, "[#@]*", "@<TRIPOS>*"},
    {{"Pajek", as_lines}, "[*%]*", "\\*[Vv]ertices *"},
    {{"DIMACS", as_lines}, "[cp]*", "p edge [0-9]*"},
    {{"graph6", "kgraph --from graph6 reads it"}, ">>graph6<<*"},
    {{"sparse6", as_graph6}, ">>sparse6<<*"},
    {{"digraph6", as_graph6}, ">>digraph6<<*"},
    {{"FASTA", "kstring --fasta reads its records, as does kpredict --fasta"}, "[>;]*", ">*"},
};

static mc_status peek_head(mc_source *source, head *text, mc_context *context)
{
    for (size_t seen = 0, kept = 0, offset = 0; seen < HEAD_LINES; seen++) {
        bool paused;
        mc_span line = {0};
        MC_TRY(mc_input_pauses(source, offset, &paused, context));
        if (!paused)
            MC_TRY(mc_text_peek_line(source, &offset, &line, context));
        if (line.data == NULL)
            break;
        line = mc_span_trim(line);
        if (line.size > 0)
            memcpy(text->lines[kept++], line.data, mc_min(line.size, HEAD_COLUMNS - 1));
    }
    return MC_OK;
}

static bool fits(const struct signature *signature, const head *text)
{
    if (fnmatch(signature->first, text->lines[0], 0) != 0)
        return false;
    for (size_t i = 0; signature->any != NULL && i < HEAD_LINES; i++)
        if (fnmatch(signature->any, text->lines[i], 0) == 0)
            return true;
    return signature->any == NULL && (signature->test == NULL || signature->test(text));
}

mc_status mc_recognize_file(mc_source *source, const mc_known_format **format, mc_context *context)
{
    head text = {0};
    *format = NULL;
    MC_TRY(peek_head(source, &text, context));
    for (size_t i = 0; i < MC_COUNT(signatures) && *format == NULL; i++)
        if (fits(&signatures[i], &text))
            *format = &signatures[i].format;
    return MC_OK;
}

/* The length of the atom that begins some text, or 0. */
static size_t atom_size(mc_span text)
{
    if (text.data[0] == '[') {
        const char *end = memchr(text.data, ']', text.size);
        return end != NULL ? (size_t)(end - text.data) + 1 : 0;
    }
    if (mc_span_begins(text, "Cl") || mc_span_begins(text, "Br"))
        return 2;
    return mc_is_among(text.data[0], "BCNOPSFIbcnops");
}

static bool is_smiles(mc_span word, bool needs_structure)
{
    size_t atoms = 0, ring_digits = 0;
    bool aromatic = false, structure = false;
    for (size_t at = 0; at < word.size;) {
        const char byte = word.data[at];
        const size_t size = atom_size(mc_span_after(word, at));
        if (size == 0 && (atoms == 0 || !mc_is_among(byte, "0123456789%()=#-/\\.")))
            return false;
        atoms += size > 0;
        ring_digits += byte >= '0' && byte <= '9';
        aromatic |= byte >= 'a';
        structure |= mc_is_among(byte, "(=#[");
        at += size > 0 ? size : 1;
    }
    /* Atoms in lower case stand in a ring, and a digit marks each of its two ends. */
    return atoms > 1 && (!aromatic || ring_digits > 1) && (structure || !needs_structure);
}

/* True if one of the first few words of a line is SMILES of two atoms or more. Hyphens may instead
 * join nodes such as CO and NO, so a line with hyphens needs a branch, a bond or a bracket too. */
static bool has_smiles(mc_span line)
{
    enum { WORDS = 3 };
    const bool has_hyphen = mc_span_has(line, '-');
    for (size_t word = 0; word < WORDS; word++)
        if (is_smiles(mc_span_take(&line, " \t,"), has_hyphen))
            return true;
    return false;
}

/* The formats of nauty have six bits in each character from '?' to '~'. The first is the number of
 * nodes, if there are at most 62, and a bit for each pair of nodes follows. */
static const mc_known_format *nauty_format(mc_span line)
{
    enum { BITS = 6, ZERO = '?', LONGER = '~' };
    const char mark = line.data[0];
    const mc_span code = mc_span_after(line, mark == ':' || mark == ';' || mark == '&');
    for (size_t i = 0; i < code.size; i++)
        if (code.data[i] < ZERO || code.data[i] > LONGER)
            return NULL;
    if (code.size < 2)
        return NULL;
    if (code.size < line.size)
        return mark == '&' ? &digraph6 : &sparse6;
    const size_t nodes = (size_t)(mark - ZERO), pairs = nodes * (nodes - 1) / 2;
    const size_t padding = (BITS - pairs % BITS) % BITS;
    const bool is_whole = code.size == 1 + mc_parts(pairs, BITS) &&
                          (code.data[code.size - 1] - ZERO) % (1 << padding) == 0;
    return is_whole || mark == LONGER ? &graph6 : NULL;
}

const mc_known_format *mc_recognize_graph(mc_span line)
{
    line = mc_span_trim(line);
    if (line.size == 0)
        return NULL;
    return has_smiles(line) ? &smiles : nauty_format(line);
}
