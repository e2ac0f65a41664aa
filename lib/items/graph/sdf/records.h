/* Reading an SD file. A record is a molfile, then data fields, and then the line "$$$$", which the
 * last may lack. So a molfile alone is an SD file too. */
#ifndef MERCER_ITEMS_GRAPH_SDF_RECORDS_H
#define MERCER_ITEMS_GRAPH_SDF_RECORDS_H

#include "items/graph/sdf/fields.h"
#include "items/graph/sdf/skeleton.h"

/* It borrows its input, owns the rest, and begins as zeros. */
typedef struct {
    mc_item_input *input;
    mc_line_buffer record; /* its lines so far, which a pause in the input leaves here */
    size_t number;         /* of the last whole record, from 1 through all files */
    mc_molecule molecule;
    mc_sdf_fields fields;
    mc_skeleton_notes noted;
} mc_sdf;

/* Opens the input too. */
mc_status mc_sdf_open(mc_sdf *sdf, mc_item_input *input, mc_source *source, mc_context *context);
void mc_sdf_clear(mc_sdf *sdf);

/* Adds graphs to the builder's leaf, until it has limit of them or the file or batch ends. */
mc_status mc_sdf_read(mc_sdf *sdf, mc_graph_builder *builder, mc_kernel *leaf, size_t limit);

#endif
