/* The graph of a molecule. Its nodes are the atoms, labelled by symbol, and its edges are the
 * bonds, labelled by type. Programs differ in whether they write hydrogens, so those are left out.
 */
#ifndef MERCER_ITEMS_GRAPH_SDF_SKELETON_H
#define MERCER_ITEMS_GRAPH_SDF_SKELETON_H

#include "items/graph/builder.h"
#include "items/graph/sdf/molfile.h"

/* Adds the graph. After MC_BAD_DATA the builder is ready for another. */
mc_status mc_add_skeleton(const mc_molecule *molecule, mc_graph_builder *builder);

/* What has been noted of an input's molecules. It begins as zeros. */
typedef struct {
    bool empty, ignored, kekule, mixed;
    bool has_kekule_ring, has_five_ring;
} mc_skeleton_notes;

/* Notes, once each, what may mislead in the molecule that has just been added. */
void mc_diagnose_skeleton(mc_skeleton_notes *noted, const mc_molecule *molecule,
                          const mc_graph_builder *builder, mc_location location);

#endif
