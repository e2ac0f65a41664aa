/* What -t, --id, lists of candidates and ktune leave with a leaf, and how that is saved. A node's
 * attachments are each a tag and its values, and an empty tag ends them. */
#include "kernel/core/type.h"

static mc_status copy_text(char **copy, const char *text, mc_context *context)
{
    if (text != NULL && (*copy = mc_duplicate_text(text, context)) == NULL)
        return MC_NO_MEMORY;
    return MC_OK;
}

/* Sets the headings of targets that have no labels yet. */
static mc_status set_headings(mc_targets *targets, const mc_names *headings, mc_context *context)
{
    targets->labels = mc_allocate(headings->count, sizeof(mc_labels *), context);
    return targets->labels != NULL ? mc_names_add_all(&targets->headings, headings, context)
                                   : MC_NO_MEMORY;
}

mc_status mc_inherit_metadata(mc_kernel *leaf, const mc_kernel *source, mc_context *context)
{
    mc_item_set *set = leaf->items;
    MC_TRY(copy_text(&set->target_columns, source->items->target_columns, context));
    MC_TRY(copy_text(&set->id_column, source->items->id_column, context));
    MC_TRY(copy_text(&set->item_heading, source->items->item_heading, context));
    return set_headings(&set->targets, &source->items->targets.headings, context);
}

static mc_status take_names(mc_item_set *set, const mc_metadata *metadata, mc_context *context)
{
    const mc_metadata_columns *ids = &metadata->columns[MC_ID_CELLS];
    const bool named = set->names.count > 0 && !set->has_previews;
    if (ids->headings.count == 0 && (named || metadata->skipped == 0))
        return MC_OK;
    mc_names_clear(&set->names);
    set->has_previews = false;
    if (ids->headings.count > 0)
        return mc_names_add_all(&set->names, &ids->cells, context);
    for (size_t i = 0; i < metadata->count; i++)
        MC_TRY(mc_names_add_format(&set->names, context, "%zu", metadata->rows[i].number));
    return MC_OK;
}

static mc_status take_file_rows(mc_item_set *set, const mc_metadata *metadata, mc_context *context)
{
    set->file_rows = mc_allocate(metadata->count, sizeof *set->file_rows, context);
    if (set->file_rows == NULL)
        return MC_NO_MEMORY;
    set->file_items = metadata->seen;
    for (size_t i = 0; i < metadata->count; i++)
        set->file_rows[i] = metadata->rows[i].number - 1;
    return MC_OK;
}

mc_status mc_kernel_take_metadata(mc_kernel *kernel, const mc_metadata *metadata,
                                  mc_context *context)
{
    mc_item_set *set = mc_first_item_set(kernel);
    if (metadata->count != kernel->rows || metadata->columns[MC_ID_CELLS].headings.count > 1)
        return mc_fail(context, MC_BAD_USAGE,
                       "-t and --id need cells beside each item, and --id just one");
    MC_TRY(copy_text(&set->target_columns, metadata->columns[MC_TARGET_CELLS].where, context));
    MC_TRY(copy_text(&set->id_column, metadata->columns[MC_ID_CELLS].where, context));
    if (metadata->item_heading.count > 0)
        MC_TRY(copy_text(&set->item_heading, metadata->item_heading.text[0], context));
    MC_TRY(take_names(set, metadata, context));
    if (metadata->skipped > 0)
        MC_TRY(take_file_rows(set, metadata, context));
    return mc_targets_of_metadata(&set->targets, metadata, context);
}

mc_status mc_keep_candidates(mc_kernel *leaf, size_t parameter, mc_value_list list,
                             mc_context *context)
{
    double *values = mc_duplicate(list.values, list.count, sizeof *values, context);
    if (values == NULL)
        return MC_NO_MEMORY;
    free(leaf->candidates[parameter].values);
    leaf->candidates[parameter] = (mc_value_list){values, list.count};
    return MC_OK;
}

bool mc_has_attachments(const mc_kernel *node)
{
    for (size_t i = 0; i < MC_MAX_PARAMETERS; i++)
        if (node->candidates[i].count > 0)
            return true;
    const mc_item_set *set = node->items;
    return set != NULL &&
           (node->scales != NULL || set->target_columns != NULL || set->id_column != NULL);
}

static void put_targets(mc_encoder *encoder, const mc_item_set *set)
{
    const mc_targets *targets = &set->targets;
    const bool labelled = encoder->kind == MC_SAVED_KERNEL && targets->headings.count > 0 &&
                          targets->labels[0] != NULL;
    mc_put_text(encoder, set->target_columns);
    mc_put_names(encoder, &targets->headings);
    mc_put_size(encoder, labelled);
    for (size_t j = 0; labelled && j < targets->headings.count; j++)
        mc_put_labels(encoder, targets->labels[j]);
}

static void put_candidates(mc_encoder *encoder, const mc_kernel *node)
{
    for (size_t i = 0; i < MC_MAX_PARAMETERS; i++) {
        const mc_value_list list = node->candidates[i];
        if (list.count == 0)
            continue;
        mc_put_text(encoder, "candidates");
        mc_put_text(encoder, node->formula->parameters[i].name);
        mc_put_size(encoder, list.count);
        mc_put_array(encoder, list.values, list.count, sizeof *list.values);
    }
}

void mc_put_attachments(mc_encoder *encoder, const mc_kernel *node)
{
    const mc_item_set *set = node->items;
    if (set != NULL && set->target_columns != NULL) {
        mc_put_text(encoder, "targets");
        put_targets(encoder, set);
    }
    if (set != NULL && set->id_column != NULL) {
        mc_put_text(encoder, "id");
        mc_put_text(encoder, set->id_column);
    }
    if (set != NULL && set->item_heading != NULL) {
        mc_put_text(encoder, "heading");
        mc_put_text(encoder, set->item_heading);
    }
    if (set != NULL && set->file_items > 0 && encoder->kind == MC_SAVED_KERNEL) {
        mc_put_text(encoder, "rows");
        mc_put_size(encoder, set->file_items);
        mc_put_array(encoder, set->file_rows, node->rows, sizeof *set->file_rows);
    }
    if (set != NULL && set->names.count > 0) {
        mc_put_text(encoder, "previews");
        mc_put_size(encoder, set->has_previews);
    }
    if (node->scales != NULL) {
        mc_put_text(encoder, "scales");
        mc_put_matrix(encoder, node->scales);
    }
    put_candidates(encoder, node);
    mc_put_text(encoder, "");
}

static void get_text(mc_decoder *decoder, char **copy)
{
    const char *text = mc_get_text(decoder);
    if (mc_expect(decoder, *copy == NULL))
        decoder->status = copy_text(copy, text, decoder->context);
}

static void get_targets(mc_decoder *decoder, mc_kernel *leaf)
{
    mc_targets *targets = &leaf->items->targets;
    MC_AUTO_NAMES mc_names headings = {0};
    get_text(decoder, &leaf->items->target_columns);
    mc_get_names(decoder, &headings);
    const bool labelled = mc_get_size(decoder, 1) == 1;
    if (decoder->status == MC_OK)
        decoder->status = set_headings(targets, &headings, decoder->context);
    for (size_t j = 0; labelled && decoder->status == MC_OK && j < headings.count; j++)
        targets->labels[j] = mc_get_labels(decoder, leaf->rows);
}

static void get_candidates(mc_decoder *decoder, mc_kernel *leaf)
{
    const char *name = mc_get_text(decoder);
    const size_t count = mc_get_size(decoder, MC_MAX_CANDIDATES);
    MC_AUTO double *values = mc_get_array(decoder, count, sizeof *values);
    const mc_value_list list = {values, count};
    size_t index = 0;
    if (values != NULL &&
        mc_expect(decoder, leaf->training == NULL && leaf->formula != NULL &&
                               mc_check_candidates(leaf->formula, name, list, &index,
                                                   decoder->context) == MC_OK &&
                               leaf->parameters[index] == values[0]))
        decoder->status = mc_keep_candidates(leaf, index, list, decoder->context);
}

static void get_file_rows(mc_decoder *decoder, mc_kernel *leaf)
{
    mc_item_set *set = leaf->items;
    set->file_items = mc_get_size(decoder, MC_MAX_ITEMS);
    if (mc_expect(decoder, set->file_rows == NULL))
        set->file_rows = mc_get_array(decoder, leaf->rows, sizeof *set->file_rows);
    const size_t *rows = set->file_rows;
    for (size_t i = 0; rows != NULL && i < leaf->rows; i++)
        mc_expect(decoder, rows[i] < set->file_items && (i == 0 || rows[i - 1] < rows[i]));
}

static void get_scales(mc_decoder *decoder, mc_kernel *leaf)
{
    gsl_matrix_free(leaf->scales);
    leaf->scales = mc_get_matrix(decoder);
    mc_expect(decoder, leaf->scales != NULL && leaf->training == NULL &&
                           leaf->type->scales_fit != NULL && leaf->type->scales_fit(leaf));
}

void mc_get_attachments(mc_decoder *decoder, mc_kernel *node)
{
    mc_item_set *set = node->items;
    for (const char *tag; *(tag = mc_get_text(decoder)) != '\0';) {
        if (set != NULL && strcmp(tag, "targets") == 0)
            get_targets(decoder, node);
        else if (set != NULL && strcmp(tag, "id") == 0)
            get_text(decoder, &set->id_column);
        else if (set != NULL && strcmp(tag, "heading") == 0)
            get_text(decoder, &set->item_heading);
        else if (set != NULL && strcmp(tag, "rows") == 0)
            get_file_rows(decoder, node);
        else if (set != NULL && strcmp(tag, "previews") == 0)
            set->has_previews = mc_get_size(decoder, 1) == 1;
        else if (set != NULL && strcmp(tag, "scales") == 0)
            get_scales(decoder, node);
        else if (set != NULL && strcmp(tag, "candidates") == 0)
            get_candidates(decoder, node);
        else
            mc_unknown_name(decoder, tag);
    }
}
