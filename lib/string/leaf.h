/* The parts of the string leaf that have files of their own. */
#ifndef MERCER_STRING_LEAF_H
#define MERCER_STRING_LEAF_H

#include "io/lines.h"
#include "string/strings.h"

extern const mc_item_reader mc_string_reader;

/* What has been seen of an input so far. Begin with zeros. */
typedef struct {
    bool tab_noted, space_noted, quotes_noted, unseen_noted, empty_noted;
    bool last_empty;
} mc_doubts;

/* Notes, once for each sort, signs that a string holds more than its writer meant. It takes all
 * that mc_lines_next gives, the end included. */
void mc_note_doubts(mc_doubts *doubts, const mc_string_leaf *training, mc_passage item,
                    mc_context *context);

/* Notes that a bound leaf has next to no symbol in common with training, if so. */
mc_status mc_note_strangers(const mc_kernel *kernel, mc_context *context);

mc_status mc_string_pick(mc_kernel *picked, const mc_kernel *kernel, mc_index items,
                         mc_context *context);
void mc_string_save(const mc_kernel *kernel, mc_encoder *encoder);
void mc_string_load(mc_kernel *kernel, mc_decoder *decoder);

#endif
