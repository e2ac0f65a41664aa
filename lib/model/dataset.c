#include "model/dataset.h"

#include "base/options.h"

#include <stdlib.h>

mc_status mc_dataset_init(mc_dataset *data, mc_kernel *kernel, const mc_labels *labels,
                          const mc_fit_options *options, mc_context *context)
{
    mc_fit_options own;
    MC_TRY(mc_copy_options(&own, sizeof own, options, context));
    const size_t targets = own.targets != NULL ? own.targets->headings.count : 0;
    *data = (mc_dataset){{kernel},
                         targets > 0 ? own.targets->labels[0] : labels,
                         .targets = targets > 1 ? own.targets : NULL,
                         .weights = own.weights,
                         .class_weights = own.class_weights,
                         .skips_calibration = own.skips_calibration};
    return MC_OK;
}

void mc_subset_clear(mc_subset *subset)
{
    for (size_t v = 0; v < MC_MAX_VIEWS; v++)
        mc_kernel_release(subset->data.views[v]);
    mc_targets_clear(&subset->targets);
    free(subset->weights);
}

mc_status mc_dataset_select(const mc_dataset *all, mc_index items, mc_subset *subset,
                            mc_context *context)
{
    mc_dataset *part = &subset->data;
    part->skips_calibration = all->skips_calibration;
    part->class_weights = all->class_weights;
    for (size_t v = 0; v < MC_MAX_VIEWS && all->views[v] != NULL; v++) {
        part->views[v] = mc_kernel_select(all->views[v], items, context);
        if (part->views[v] == NULL)
            return context->status;
    }
    const mc_targets *several = all->targets;
    const size_t columns = several != NULL ? several->headings.count : all->labels != NULL;
    for (size_t k = 0; k < columns; k++) {
        const mc_labels *labels = several != NULL ? several->labels[k] : all->labels;
        MC_TRY(mc_targets_add(&subset->targets, several != NULL ? several->headings.text[k] : "",
                              mc_labels_select(labels, items, context), context));
    }
    part->labels = columns > 0 ? subset->targets.labels[0] : NULL;
    part->targets = several != NULL ? &subset->targets : NULL;
    if (all->weights == NULL)
        return MC_OK;
    part->weights = subset->weights = mc_gather(all->weights, items, context);
    return part->weights != NULL ? MC_OK : MC_NO_MEMORY;
}
