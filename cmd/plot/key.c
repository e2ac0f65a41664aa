#include "plot/scales.h"

#include <math.h>
#include <stdio.h>

void mc_key_set_scale(mc_key *key, mc_extent extent)
{
    *key = (mc_key){.continuous = true, .extent = extent};
    key->count = mc_extent_is_wide(extent) ? MC_BANDS + 1 : 1;
    const long double span = (long double)extent.high - extent.low;
    const long double size = key->count > 1 ? span / MC_BANDS : fabs(extent.low) / 100;
    const int power = size > 0 ? (int)mc_tolerant_floor(log10l(size)) - 1 : 0;
    for (size_t i = 0; i < key->count; i++)
        key->names[i] = mc_round_label(extent.low + span * i / MC_BANDS, power);
}

mc_ink mc_level_of(const mc_key *key, double value)
{
    if (key->count == 1)
        return MC_LEVELS / 2;
    const long double low = key->extent.low;
    const long double level =
        mc_tolerant_floor(MC_LEVELS * (value - low) / (key->extent.high - low));
    return (mc_ink)fmaxl(0, fminl(level, MC_LEVELS - 1));
}

/* Marks the largest classes by setting their sizes to 0. */
static void pick_largest(size_t *sizes, size_t classes, size_t wanted)
{
    for (size_t picked = 0; picked < wanted; picked++) {
        size_t largest = 0;
        for (size_t i = 1; i < classes; i++)
            largest = sizes[i] > sizes[largest] ? i : largest;
        sizes[largest] = 0;
    }
}

/* Gives each class a group. If there are too many, the smallest share the last group. */
static mc_status set_groups(mc_key *key, const mc_labels *labels, mc_ink *inks, mc_context *context)
{
    const size_t classes = labels->classes.count;
    const size_t named = classes > MC_MAX_GROUPS ? MC_MAX_GROUPS - 1 : classes;
    MC_AUTO size_t *sizes = mc_allocate(classes, sizeof *sizes, context);
    MC_AUTO mc_ink *class_inks = mc_allocate(classes, sizeof *class_inks, context);
    if (sizes == NULL || class_inks == NULL)
        return MC_NO_MEMORY;
    /* No size is 0 at first, even that of a class whose items were all left out. */
    for (size_t i = 0; i < classes; i++)
        sizes[i] = 1;
    for (size_t i = 0; i < labels->count; i++)
        sizes[labels->class_of[i]]++;
    pick_largest(sizes, classes, named);
    for (size_t i = 0; i < classes; i++) {
        class_inks[i] = (mc_ink)(sizes[i] == 0 ? key->count : named);
        if (sizes[i] == 0)
            key->names[key->count++] =
                mc_show_within(labels->classes.text[i], mc_max(key->name_width, MC_SHOWN_WIDTH));
    }
    if (named < classes) {
        char others[MC_SHOWN_WIDTH];
        snprintf(others, sizeof others, "(%zu others)", classes - named);
        key->names[key->count++] = mc_show(others);
        mc_note(context, "of %zu classes, the %zu largest have a mark of their own", classes,
                named);
    }
    for (size_t i = 0; i < labels->count; i++)
        inks[i] = class_inks[labels->class_of[i]];
    return MC_OK;
}

mc_status mc_key_set_labels(mc_key *key, const mc_labels *labels, mc_ink *inks, mc_context *context)
{
    if (labels->values == NULL || labels->classes.count <= MC_MAX_GROUPS)
        return set_groups(key, labels, inks, context);
    const gsl_matrix values = mc_view(labels->values, labels->count, 1);
    mc_key_set_scale(key, mc_extent_of(&values));
    for (size_t i = 0; i < labels->count; i++)
        inks[i] = mc_level_of(key, labels->values[i]);
    return MC_OK;
}

static uint32_t blend(uint32_t first, uint32_t second, double share)
{
    uint32_t color = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const double from = first >> shift & 0xff, to = second >> shift & 0xff;
        color |= (uint32_t)lround(from + (to - from) * share) << shift;
    }
    return color;
}

/* From dark violet through green to yellow, so that lightness alone tells the order. */
static uint32_t level_color(mc_ink level)
{
    static const uint32_t stops[] = {0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725};
    const size_t last = MC_COUNT(stops) - 1;
    const double position = (double)(level * last) / (MC_LEVELS - 1);
    const size_t stop = mc_min((size_t)position, last - 1);
    return blend(stops[stop], stops[stop + 1], position - (double)stop);
}

uint32_t mc_group_color(size_t group)
{
    /* Each can be read on black and on white. */
    static const uint32_t groups[MC_MAX_GROUPS] = {0x0087d7, 0xff8700, 0x00af5f, 0xd7005f,
                                                   0x875fd7, 0xaf5f00, 0xff5fd7, 0x00afaf,
                                                   0xafaf00, 0x5f5f87};
    return groups[group];
}

uint32_t mc_ink_color(const mc_key *key, mc_ink ink)
{
    if (ink >= MC_MIXED)
        return ink == MC_MIXED ? 0x8a8a8a : 0xffffff;
    return key->continuous ? level_color(ink) : mc_group_color(ink % MC_SEGMENT);
}

uint32_t mc_pale(uint32_t color, double share)
{
    return blend(color, 0xffffff, share);
}
