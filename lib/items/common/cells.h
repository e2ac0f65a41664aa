/* The cells beside each string, tree or graph, which -t, --id and --keep choose.
 *
 * A record has fields: the tab-separated ones of a line, or a few that have only headings, as a
 * FASTA record does. Every record also has the cell "file". If the source has no mc_metadata, these
 * functions do nothing. */
#ifndef MERCER_ITEMS_COMMON_CELLS_H
#define MERCER_ITEMS_COMMON_CELLS_H

#include "io/text/lines.h"
#include "io/text/metadata.h"

/* It owns its arrays, borrows its source, and begins as zeros. */
typedef struct {
    mc_source *source;
    mc_metadata *metadata;
    mc_names headings;  /* of the open file's fields, if they have any */
    const char *advice; /* NULL if fields have numbers; else what to choose instead */
    bool has_line;      /* of the open file, that is not blank */
    struct mc_chosen_fields {
        size_t *at; /* from 0; SIZE_MAX stands for the file's name */
        size_t count, capacity;
        bool known; /* for the open file */
    } chosen[MC_METADATA_ROLES];
    mc_span *fields, *row; /* of the current record, and the cells chosen from them */
    size_t width, fields_capacity, row_capacity;
} mc_item_cells;

void mc_cells_clear(mc_item_cells *cells);

/* Begins a file of lines. The header's data is NULL if it has none. */
mc_status mc_cells_open_lines(mc_item_cells *cells, mc_source *source, mc_span header,
                              mc_context *context);

/* Begins a file whose records have only the fields with these tab-separated headings, or none. */
mc_status mc_cells_open_records(mc_item_cells *cells, mc_source *source, const char *headings,
                                const char *advice, mc_context *context);

/* The names with tabs between them, as those headings. The caller frees the text. */
char *mc_join_headings(const mc_names *names, mc_context *context);

/* True if any option takes this field, from 0. */
bool mc_cells_choose(const mc_item_cells *cells, size_t field);

/* True if a field of each line is a label or an id, so that the whole line cannot be the item. */
bool mc_cells_claim_fields(const mc_item_cells *cells);

/* Makes a line the current record. The first lines settle which fields are chosen. *field is the
 * item's, from 1, or 0 for the whole line; but if fields are claimed, 0 becomes the one left. */
mc_status mc_cells_take_line(mc_item_cells *cells, mc_passage line, size_t *field,
                             mc_context *context);

/* Makes some fields the current record. It borrows their text. */
mc_status mc_cells_take_fields(mc_item_cells *cells, const mc_span *fields, size_t count,
                               mc_context *context);

/* Adds the current record's row to the metadata, as mc_metadata_add does. A record that lacks a
 * field is an error, but a new item keeps its row; one with no fields at all has empty cells. */
mc_status mc_cells_add(mc_item_cells *cells, mc_location location, bool *wanted,
                       mc_context *context);

#endif
