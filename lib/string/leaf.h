/* The parts of the string leaf that have files of their own. */
#ifndef MERCER_STRING_LEAF_H
#define MERCER_STRING_LEAF_H

#include "string/strings.h"

extern const mc_item_reader mc_string_reader;

/* Notes that a bound leaf has next to no symbol in common with training, if so. */
mc_status mc_note_strangers(const mc_kernel *kernel, mc_context *context);

mc_status mc_string_pick(mc_kernel *picked, const mc_kernel *kernel, mc_index items,
                         mc_context *context);
void mc_string_save(const mc_kernel *kernel, mc_encoder *encoder);
void mc_string_load(mc_kernel *kernel, mc_decoder *decoder);

#endif
