/* The V3000 connection table. Each line begins "M  V30 " and holds words; one that ends in a hyphen
 * goes on in the next, even within a word. Atoms may have any distinct numbers. */
#include "items/graph/sdf/molfile.h"

static const char prefix[] = "M  V30";

enum { WORDS = 4 };

/* The first words of a line and its continuations. One that is absent is empty, and one that is too
 * long for any use is cut. */
typedef struct {
    struct word {
        char text[sizeof(mc_atom) + 1];
        size_t size;
        mc_location location;
    } words[WORDS];
    size_t done; /* the words that have ended */
} entry;

typedef struct {
    const mc_molfile *file;
    mc_molecule *molecule;
    mc_context *context;
    size_t next; /* line */
    entry entry;
    mc_interner atoms; /* their numbers in the file */
} parser;

static void clear_parser(parser *at)
{
    mc_interner_clear(&at->atoms);
}

static void add_byte(entry *to, char byte, mc_location location)
{
    if (to->done == WORDS)
        return;
    struct word *word = &to->words[to->done];
    if (word->size == 0)
        word->location = location;
    if (byte == ' ' || byte == '\t')
        to->done += word->size > 0;
    else if (word->size < sizeof word->text)
        word->text[word->size++] = byte;
}

/* Adds the next line to the entry, and sets *continues if another belongs to it. */
static mc_status take_line(parser *at, bool *continues)
{
    if (at->next == at->file->end)
        return mc_fail_at(at->context, mc_molfile_end(at->file),
                          "the molecule ends before 'M  V30 END CTAB'");
    mc_passage line = mc_line_buffer_at(at->file->lines, at->next++);
    if (!mc_span_begins(line.text, prefix))
        return mc_fail_at(at->context, line.location, "expected a line that begins '%s'", prefix);
    const mc_span text = mc_span_trim(line.text);
    *continues = mc_span_ends(text, "-");
    for (size_t i = sizeof prefix; i < text.size - *continues; i++) {
        line.location.column = i + 1;
        add_byte(&at->entry, text.data[i], line.location);
    }
    line.location.column = text.size + 1;
    for (size_t i = 0; !*continues && i < WORDS; i++)
        if (at->entry.words[i].size == 0)
            at->entry.words[i].location = line.location;
    return MC_OK;
}

static mc_status next_entry(parser *at)
{
    at->entry = (entry){0};
    for (bool continues = true; continues;)
        MC_TRY(take_line(at, &continues));
    return MC_OK;
}

static mc_passage word_at(const parser *at, size_t index)
{
    const struct word *word = &at->entry.words[index];
    return (mc_passage){mc_span_unquote((mc_span){word->text, word->size}), word->location};
}

static bool entry_is(const parser *at, const char *first, const char *second)
{
    return mc_span_is_in_any_case(word_at(at, 0).text, first) &&
           mc_span_is_in_any_case(word_at(at, 1).text, second);
}

static mc_status read_number(const parser *at, size_t index, const char *meaning, size_t *value)
{
    const mc_passage word = word_at(at, index);
    if (mc_span_to_size(word.text, value))
        return MC_OK;
    return mc_fail_at(at->context, word.location, "expected %s, but found '%s'", meaning,
                      mc_excerpt_of(word.text).text);
}

static mc_status read_atom(parser *at)
{
    enum { NUMBER, SYMBOL, X };
    size_t number;
    uint32_t atom;
    MC_TRY(read_number(at, NUMBER, "an atom's number or END ATOM", &number));
    MC_TRY(mc_intern(&at->atoms, &number, sizeof number, &atom, at->context));
    if (atom < at->molecule->atom_count)
        return mc_fail_at(at->context, word_at(at, NUMBER).location,
                          "an earlier atom has the number %zu too", number);
    MC_TRY(mc_molecule_add_atom(at->molecule, word_at(at, SYMBOL), at->context));
    return mc_check_coordinate(word_at(at, X), at->context);
}

static mc_status read_bond(parser *at)
{
    enum { NUMBER, TYPE, ATOMS };
    mc_bond bond = {.location = word_at(at, NUMBER).location};
    size_t number;
    MC_TRY(read_number(at, NUMBER, "a bond's number or END BOND", &number));
    MC_TRY(read_number(at, TYPE, "a bond's type", &bond.type));
    for (size_t end = 0; end < 2; end++) {
        MC_TRY(read_number(at, ATOMS + end, "the number of a bond's atom", &number));
        if (!mc_intern_find(&at->atoms, &number, sizeof number, &bond.atoms[end]))
            return mc_fail_at(at->context, word_at(at, ATOMS + end).location,
                              "there is no atom %zu", number);
    }
    return mc_molecule_add_bond(at->molecule, bond, at->context);
}

/* Reads the block of this name, if the current entry begins it. */
static mc_status read_block(parser *at, const char *name, mc_status (*read_entry)(parser *))
{
    if (!entry_is(at, "BEGIN", name))
        return MC_OK;
    for (;;) {
        MC_TRY(next_entry(at));
        if (entry_is(at, "END", name))
            return MC_OK;
        MC_TRY(read_entry(at));
    }
}

static mc_status read_counts(parser *at, size_t *atoms, size_t *bonds)
{
    MC_TRY(next_entry(at));
    if (!entry_is(at, "BEGIN", "CTAB"))
        return mc_fail_at(at->context, word_at(at, 0).location, "expected BEGIN CTAB");
    MC_TRY(next_entry(at));
    if (!mc_span_is_in_any_case(word_at(at, 0).text, "COUNTS"))
        return mc_fail_at(at->context, word_at(at, 0).location, "expected COUNTS");
    MC_TRY(read_number(at, 1, "the number of atoms", atoms));
    return read_number(at, 2, "the number of bonds", bonds);
}

/* Other blocks, and the R-groups and templates after the table, are passed over. */
mc_status mc_parse_v3000(const mc_molfile *file, mc_molecule *molecule, mc_context *context)
{
    MC_CLEANUP(clear_parser) parser at = {file, molecule, context, file->counts + 1};
    size_t atoms = 0, bonds = 0;
    MC_TRY(read_counts(&at, &atoms, &bonds));
    const mc_location counts = word_at(&at, 1).location;
    while (!entry_is(&at, "END", "CTAB")) {
        MC_TRY(next_entry(&at));
        MC_TRY(read_block(&at, "ATOM", read_atom));
        MC_TRY(read_block(&at, "BOND", read_bond));
    }
    if (atoms == molecule->atom_count && bonds == molecule->bond_count)
        return MC_OK;
    return mc_fail_at(context, counts,
                      "the atoms and bonds are counted as %zu and %zu, but there are %zu and %zu",
                      atoms, bonds, molecule->atom_count, molecule->bond_count);
}
