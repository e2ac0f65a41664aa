/* The V2000 connection table. Its fields have fixed columns, and need no blanks between them: a
 * bond from atom 99 to atom 100 begins " 99100". */
#include "items/graph/sdf/molfile.h"

enum { NUMBER_WIDTH = 3, COORDINATE_WIDTH = 10, AXES = 3 };

/* The numbers that begin the counts line, and those that begin a bond's. */
enum { ATOMS, BONDS, ATOM_LISTS };
enum { BOND_TYPE = 2 };

/* Some columns of a line, counted from 0, without the blanks around them. */
static mc_passage columns_of(mc_passage line, size_t first, size_t width)
{
    const mc_span rest = mc_span_after(line.text, mc_min(first, line.text.size));
    line.text = mc_span_trim((mc_span){rest.data, mc_min(width, rest.size)});
    line.location.column += first + (line.text.size > 0 ? (size_t)(line.text.data - rest.data) : 0);
    return line;
}

static mc_passage number_field(mc_passage line, size_t index)
{
    return columns_of(line, index * NUMBER_WIDTH, NUMBER_WIDTH);
}

bool mc_has_v2000_counts(mc_span line)
{
    size_t count;
    return mc_span_to_size(number_field((mc_passage){line}, ATOMS).text, &count) &&
           mc_span_to_size(number_field((mc_passage){line}, BONDS).text, &count);
}

static mc_status read_number(mc_passage line, size_t index, const char *meaning, size_t *value,
                             mc_context *context)
{
    const mc_passage field = number_field(line, index);
    if (mc_span_to_size(field.text, value))
        return MC_OK;
    return mc_fail_at(context, field.location, "expected %s in columns %zu to %zu, but found '%s'",
                      meaning, index * NUMBER_WIDTH + 1, (index + 1) * NUMBER_WIDTH,
                      mc_excerpt_of(field.text).text);
}

static mc_status read_atom(mc_passage line, mc_molecule *molecule, mc_context *context)
{
    for (size_t axis = 0; axis < AXES; axis++)
        MC_TRY(mc_check_coordinate(columns_of(line, axis * COORDINATE_WIDTH, COORDINATE_WIDTH),
                                   context));
    /* The symbol has three columns after a blank one, which shows if the line has shifted. */
    return mc_molecule_add_atom(molecule, columns_of(line, (size_t)AXES * COORDINATE_WIDTH, 4),
                                context);
}

static mc_status read_bond(mc_passage line, mc_molecule *molecule, mc_context *context)
{
    mc_bond bond = {.location = line.location};
    for (size_t end = 0; end < 2; end++) {
        size_t atom;
        MC_TRY(read_number(line, end, "the number of a bond's atom", &atom, context));
        if (atom == 0 || atom > molecule->atom_count)
            return mc_fail_at(context, number_field(line, end).location,
                              "there is no atom %zu; the molecule has %zu", atom,
                              molecule->atom_count);
        bond.atoms[end] = (uint32_t)atom - 1;
    }
    MC_TRY(read_number(line, BOND_TYPE, "a bond's type", &bond.type, context));
    return mc_molecule_add_bond(molecule, bond, context);
}

/* Properties are not kept, but a line that is none may be a bond that was not counted. */
static mc_status check_properties(const mc_molfile *file, size_t first, size_t bonds,
                                  mc_context *context)
{
    for (size_t i = first; i < file->end; i++) {
        const mc_passage line = mc_line_buffer_at(file->lines, i);
        /* A line of free text follows an atom's alias or a group's abbreviation. */
        if (mc_span_begins(line.text, "A  ") || mc_span_begins(line.text, "G  "))
            i++;
        else if (mc_span_begins(line.text, "M  V30"))
            return mc_fail_at(context, line.location,
                              "this line is V3000, but the counts line does not end in V3000");
        else if (mc_span_trim(line.text).size > 0 && !mc_is_among(line.text.data[0], "MSV"))
            return mc_fail_at(
                context, line.location,
                "expected a property or 'M  END', as the counts line gives %zu bond%s", bonds,
                mc_plural(bonds));
    }
    return MC_OK;
}

mc_status mc_parse_v2000(const mc_molfile *file, mc_molecule *molecule, mc_context *context)
{
    size_t next = file->counts, atoms, bonds, lists;
    const mc_passage counts = mc_line_buffer_at(file->lines, next++);
    MC_TRY(read_number(counts, ATOMS, "the number of atoms", &atoms, context));
    MC_TRY(read_number(counts, BONDS, "the number of bonds", &bonds, context));
    mc_span_to_size(number_field(counts, ATOM_LISTS).text, &lists);
    if (next + atoms + bonds > file->end)
        return mc_fail_at(context, mc_molfile_end(file),
                          "the molecule ends too soon for the %zu atom%s and %zu bond%s that line "
                          "%zu gives",
                          atoms, mc_plural(atoms), bonds, mc_plural(bonds), counts.location.line);
    for (size_t i = 0; i < atoms; i++)
        MC_TRY(read_atom(mc_line_buffer_at(file->lines, next++), molecule, context));
    for (size_t i = 0; i < bonds; i++)
        MC_TRY(read_bond(mc_line_buffer_at(file->lines, next++), molecule, context));
    return check_properties(file, next + lists, bonds, context);
}
