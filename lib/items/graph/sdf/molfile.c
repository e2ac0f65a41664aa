/* What the two syntaxes of a connection table share. */
#include "items/graph/sdf/molfile.h"

#include "io/text/number.h"

#include <stdlib.h>

void mc_molecule_clear(mc_molecule *molecule)
{
    free(molecule->atoms);
    free(molecule->bonds);
}

static bool is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static bool is_symbol(mc_span text)
{
    for (size_t i = 0; i < text.size; i++)
        if ((unsigned char)text.data[i] <= ' ' || (unsigned char)text.data[i] > '~')
            return false;
    return text.size > 0 && text.size < sizeof(mc_atom) &&
           !mc_is_among(text.data[0], "0123456789.-");
}

mc_status mc_molecule_add_atom(mc_molecule *molecule, mc_passage symbol, mc_context *context)
{
    if (!is_symbol(symbol.text))
        return mc_fail_at(context, symbol.location, "expected an atom's symbol, but found '%s'",
                          mc_excerpt_of(symbol.text).text);
    mc_atom atom = {0};
    memcpy(atom.symbol, symbol.text.data, symbol.text.size);
    /* Older programs write chlorine as CL. */
    if (symbol.text.size == 2 && is_capital(atom.symbol[0]) && is_capital(atom.symbol[1]))
        atom.symbol[1] += 'a' - 'A';
    MC_TRY(mc_reserve(&molecule->atoms, &molecule->atom_capacity, molecule->atom_count + 1,
                      sizeof atom, context));
    molecule->atoms[molecule->atom_count++] = atom;
    return MC_OK;
}

mc_status mc_molecule_add_bond(mc_molecule *molecule, mc_bond bond, mc_context *context)
{
    if (bond.atoms[0] == bond.atoms[1])
        return mc_fail_at(context, bond.location, "this bond joins an atom to itself");
    MC_TRY(mc_reserve(&molecule->bonds, &molecule->bond_capacity, molecule->bond_count + 1,
                      sizeof bond, context));
    molecule->bonds[molecule->bond_count++] = bond;
    return MC_OK;
}

mc_status mc_check_coordinate(mc_passage text, mc_context *context)
{
    if (mc_number_parse(text.text.data, text.text.size, &(double){0}))
        return MC_OK;
    return mc_fail_at(context, text.location, "expected an atom's coordinate, but found '%s'",
                      mc_excerpt_of(text.text).text);
}

mc_location mc_molfile_end(const mc_molfile *file)
{
    mc_location location = file->lines->lines[file->end - 1].location;
    location.line++;
    return location;
}
