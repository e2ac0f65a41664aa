#include "kernel/core/reader.h"

#include "io/text/metadata.h"

#include <stdlib.h>

struct mc_batch_reader {
    mc_kernel *training;
    bool several_files;
    max_align_t state[];
};

mc_batch_reader *mc_batch_reader_open(mc_kernel *training, mc_source *source, mc_context *context)
{
    const mc_item_reader *type = training->type->reader;
    mc_batch_reader *reader = mc_allocate(1, sizeof *reader + type->state_size, context);
    if (reader == NULL)
        return NULL;
    reader->training = training;
    reader->several_files = mc_source_has_next_file(source);
    if (type->open(reader->state, training, source, context) != MC_OK)
        mc_batch_reader_close(MC_TAKE(reader));
    return reader;
}

static mc_status read_batch(mc_batch_reader *reader, mc_kernel *leaf, size_t limit,
                            mc_context *context)
{
    MC_TRY(leaf->type->reader->read(reader->state, leaf, limit, context));
    /* A line alone does not say where an item of several files is, so messages give its number. */
    if (reader->several_files)
        free(MC_TAKE(leaf->items->lines));
    return MC_OK;
}

mc_kernel *mc_batch_reader_next(mc_batch_reader *reader, size_t limit, mc_context *context)
{
    const mc_kernel_type *type = reader->training->type;
    MC_AUTO_KERNEL mc_kernel *leaf = mc_leaf_new(type, 0, reader->training, context);
    if (leaf == NULL || read_batch(reader, leaf, limit, context) != MC_OK)
        return NULL;
    return MC_TAKE(leaf);
}

void mc_batch_reader_close(mc_batch_reader *reader)
{
    if (reader != NULL)
        reader->training->type->reader->clear(reader->state);
    free(reader);
}

mc_status mc_leaf_read(mc_kernel *leaf, mc_source *source, mc_context *context)
{
    const mc_item_reader *type = leaf->type->reader;
    mc_batch_reader *reader = mc_batch_reader_open(leaf, source, context);
    if (reader == NULL)
        return context->status;
    mc_status status = read_batch(reader, leaf, SIZE_MAX, context);
    /* Items without labels may explain an empty leaf, but not a reader's own failure. */
    if (status != MC_OK && mc_source_metadata(source) != NULL)
        mc_source_metadata(source)->skipped = 0;
    if (status == MC_OK && leaf->rows == 0)
        status = mc_fail_at(context, mc_source_location(source), "%s", type->if_empty);
    leaf->columns = leaf->rows;
    mc_batch_reader_close(reader);
    return status;
}
