#include "items/graph/sdf/skeleton.h"

#include <stdio.h>

enum { SINGLE = 1, DOUBLE, TRIPLE, AROMATIC };
static const char *const bond_names[] = {
    [SINGLE] = "single", [DOUBLE] = "double", [TRIPLE] = "triple", [AROMATIC] = "aromatic"};

typedef struct {
    uint32_t bonds, partner; /* the atom at the other end of its last bond */
    uint32_t node;
    bool kept;
} atom_role;

/* D and T are its isotopes. */
static bool is_hydrogen(const mc_atom *atom)
{
    return mc_is_among(atom->symbol[0], "HDT") && atom->symbol[1] == '\0';
}

/* A hydrogen stays only if no program could leave it implicit: in H2, alone or as a bridge. */
static mc_status add_atoms(const mc_molecule *molecule, atom_role *roles, mc_graph_builder *builder)
{
    for (size_t i = 0; i < molecule->bond_count; i++)
        for (size_t end = 0; end < 2; end++) {
            const uint32_t *atoms = molecule->bonds[i].atoms;
            roles[atoms[end]].bonds++;
            roles[atoms[end]].partner = atoms[1 - end];
        }
    for (size_t i = 0; i < molecule->atom_count; i++) {
        const mc_atom *atom = &molecule->atoms[i];
        atom_role *role = &roles[i];
        role->kept =
            !is_hydrogen(atom) || role->bonds != 1 || is_hydrogen(&molecule->atoms[role->partner]);
        if (!role->kept)
            continue;
        role->node = builder->nodes;
        MC_TRY(mc_graph_add_nodes(builder, 1));
        MC_TRY(mc_graph_label_node(builder, role->node,
                                   mc_span_of(is_hydrogen(atom) ? "H" : atom->symbol),
                                   &(bool){true}));
    }
    return MC_OK;
}

static mc_status add_bond(const mc_bond *bond, mc_arc edge, mc_graph_builder *builder)
{
    char number[24];
    const char *label = number;
    if (bond->type >= SINGLE && bond->type <= AROMATIC)
        label = bond_names[bond->type];
    else
        snprintf(number, sizeof number, "%zu", bond->type);
    bool agrees;
    MC_TRY(mc_graph_add_labelled_edge(builder, edge, mc_span_of(label), &agrees));
    if (agrees)
        return MC_OK;
    mc_graph_abandon(builder);
    return mc_fail_at(builder->context, bond->location,
                      "an earlier bond of another type joins the same two atoms");
}

mc_status mc_add_skeleton(const mc_molecule *molecule, mc_graph_builder *builder)
{
    MC_AUTO atom_role *roles = mc_allocate(molecule->atom_count, sizeof *roles, builder->context);
    if (roles == NULL)
        return MC_NO_MEMORY;
    MC_TRY(add_atoms(molecule, roles, builder));
    for (size_t i = 0; i < molecule->bond_count; i++) {
        const mc_bond *bond = &molecule->bonds[i];
        const atom_role from = roles[bond->atoms[0]], to = roles[bond->atoms[1]];
        if (from.kept && to.kept)
            MC_TRY(add_bond(bond, (mc_arc){from.node, to.node}, builder));
    }
    return mc_graph_end(builder);
}

static bool has_bond(const mc_molecule *molecule, size_t type)
{
    for (size_t i = 0; i < molecule->bond_count; i++)
        if (molecule->bonds[i].type == type)
            return true;
    return false;
}

/* True if so many bonds, which are double and not by turns, lead from one node to another. The last
 * is not double. Atoms of benzene-like rings have few neighbours, which bounds the search. */
static bool alternates(mc_graph graph, uint32_t double_label, size_t from, size_t to, size_t bonds)
{
    enum { MOST_NEIGHBORS = 3 };
    if (bonds == 0 || mc_degree(graph, from) > MOST_NEIGHBORS)
        return bonds == 0 && from == to;
    for (size_t edge = graph.edge_starts[from]; edge < graph.edge_starts[from + 1]; edge++)
        if ((graph.edge_labels[edge] == double_label) == (bonds % 2 == 0) &&
            alternates(graph, double_label, graph.neighbors[edge], to, bonds - 1))
            return true;
    return false;
}

/* A ring of five, such as furan's, is aromatic if the atom between its single bonds is no carbon.
 */
static bool has_kekule_ring(const mc_graph_builder *builder, size_t size)
{
    const mc_graphs *graphs = &builder->set->graphs;
    const mc_graph graph = mc_graph_at(graphs, graphs->count - 1);
    const uint32_t label = mc_graph_find_label(builder, mc_span_of(bond_names[DOUBLE]));
    const uint32_t carbon = mc_graph_find_label(builder, mc_span_of("C"));
    for (size_t node = 0; node < graph.size; node++)
        if ((size % 2 == 0 || graph.labels[node] != carbon) &&
            alternates(graph, label, node, node, size))
            return true;
    return false;
}

/* A ring can be written with aromatic bonds or in Kekulé form, of which benzene has two. */
static void diagnose_rings(mc_skeleton_notes *noted, const mc_molecule *molecule,
                           const mc_graph_builder *builder, mc_location location)
{
    const bool is_new = builder->set != builder->training;
    const bool trained_aromatic = mc_graph_find_label(builder, mc_span_of(bond_names[AROMATIC])) <
                                  builder->training->labels.count;
    noted->has_kekule_ring = noted->has_kekule_ring || has_kekule_ring(builder, 6);
    noted->has_five_ring = noted->has_five_ring || has_kekule_ring(builder, 5);
    if (trained_aromatic ? noted->has_kekule_ring || noted->has_five_ring
                         : has_bond(molecule, AROMATIC))
        mc_note_once(&noted->mixed, location, builder->context,
                     "%s, and bond types are compared as written; write all molecules in one way",
                     !is_new ? "some rings have aromatic bonds but others are in Kekulé form"
                     : trained_aromatic
                         ? "a ring is in Kekulé form, but training had aromatic bonds"
                         : "a bond is aromatic, but none was in training");
    else if (noted->has_kekule_ring && !is_new)
        mc_note_once(&noted->kekule, location, builder->context,
                     "a ring is in Kekulé form, and its other form would compare as different; "
                     "write all molecules from canonical SMILES, or with aromatic bonds");
}

void mc_diagnose_skeleton(mc_skeleton_notes *noted, const mc_molecule *molecule,
                          const mc_graph_builder *builder, mc_location location)
{
    if (molecule->atom_count == 0)
        mc_note_once(&noted->empty, location, builder->context,
                     "this molecule has no atoms, and is a graph with no nodes");
    if (builder->training->has_edge_labels)
        diagnose_rings(noted, molecule, builder, location);
    else if (builder->set == builder->training && !noted->ignored &&
             (has_bond(molecule, DOUBLE) || has_bond(molecule, TRIPLE) ||
              has_bond(molecule, AROMATIC)))
        mc_note_once(&noted->ignored, location, builder->context,
                     "bond types are ignored without kgraph --edge-labels");
}
