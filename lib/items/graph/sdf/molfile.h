/* The connection table of an MDL molfile: its atoms and bonds, in the V2000 or V3000 syntax. */
#ifndef MERCER_ITEMS_GRAPH_SDF_MOLFILE_H
#define MERCER_ITEMS_GRAPH_SDF_MOLFILE_H

#include "items/common/input.h"

/* Where the parts of a record stand among its lines. The title is three before the counts line. */
typedef struct {
    const mc_line_buffer *lines;
    size_t counts; /* the line that begins the connection table */
    size_t end;    /* the line after that table, which is "M  END" if there is one */
} mc_molfile;

enum { MC_MOLFILE_HEADER = 3 };

typedef struct {
    char symbol[32];
} mc_atom;

typedef struct {
    uint32_t atoms[2]; /* counted from 0 */
    size_t type;
    mc_location location;
} mc_bond;

/* It owns its arrays, and begins as zeros. */
typedef struct {
    mc_atom *atoms;
    mc_bond *bonds;
    size_t atom_count, atom_capacity, bond_count, bond_capacity;
} mc_molecule;

void mc_molecule_clear(mc_molecule *molecule);
mc_status mc_molecule_add_atom(mc_molecule *molecule, mc_passage symbol, mc_context *context);
mc_status mc_molecule_add_bond(mc_molecule *molecule, mc_bond bond, mc_context *context);

/* Fails unless the text is a number. Coordinates are not kept, but show that a line is an atom. */
mc_status mc_check_coordinate(mc_passage text, mc_context *context);

/* The place just after the connection table, for a message about what it lacks. */
mc_location mc_molfile_end(const mc_molfile *file);

/* True if a line begins as the counts line of V2000 does, with the numbers of atoms and bonds. */
bool mc_has_v2000_counts(mc_span line);

/* These add to an empty molecule. */
mc_status mc_parse_v2000(const mc_molfile *file, mc_molecule *molecule, mc_context *context);
mc_status mc_parse_v3000(const mc_molfile *file, mc_molecule *molecule, mc_context *context);

#endif
