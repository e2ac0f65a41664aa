/* The data fields of an SD file, as cells for -t, --id and --keep.
 *
 * Each record has fields of its own, so the file has no headings. Those of its cells are "title"
 * and the names that the options give, and a record that lacks one has an empty cell. */
#ifndef MERCER_ITEMS_GRAPH_SDF_FIELDS_H
#define MERCER_ITEMS_GRAPH_SDF_FIELDS_H

#include "items/graph/sdf/molfile.h"

/* It owns its arrays, and begins as zeros. */
typedef struct {
    mc_names of_first; /* the names of the first record's fields */
    mc_names headings;
    char *heading_line; /* those, between tabs */
    mc_span *values;    /* for each heading, in the current record */
    bool *found;        /* likewise, in any record of the open file */
} mc_sdf_fields;

void mc_sdf_fields_clear(mc_sdf_fields *fields);

bool mc_ends_sdf_record(mc_span line);

/* The name in a line such as "> <name> (1)". Its data is NULL if the line begins no field. */
mc_span mc_sdf_field_name(mc_span line);

/* Sets the headings, if the source has metadata. It looks at the first record, but consumes none.
 */
mc_status mc_sdf_fields_open(mc_sdf_fields *fields, mc_source *source, mc_context *context);

/* Gives the cells a record's title and the fields from one of its lines on. It joins the lines of a
 * value in place, with spaces. */
mc_status mc_sdf_fields_take(mc_sdf_fields *fields, mc_span title, mc_line_buffer *record,
                             size_t first, mc_item_cells *cells, mc_context *context);

/* Call this at the end of a file with records. It fails if none had a field that is needed. */
mc_status mc_sdf_fields_end_file(mc_sdf_fields *fields, const mc_item_cells *cells,
                                 mc_context *context);

#endif
