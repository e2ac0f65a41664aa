#include "base/intern.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* An open-addressed table, at most half full. */
struct mc_intern_slot {
    uint32_t hash;
    uint32_t number; /* plus 1; 0 marks an empty slot */
};

void mc_interner_clear(mc_interner *interner)
{
    free(interner->bytes);
    free(interner->ends);
    free(interner->slots);
    *interner = (mc_interner){0};
}

const char *mc_interned(const mc_interner *interner, uint32_t number, size_t *size)
{
    const size_t start = number > 0 ? interner->ends[number - 1] : 0;
    *size = interner->ends[number] - start;
    return interner->bytes + start;
}

/* The slot that holds the key, or the empty one where it belongs. */
static struct mc_intern_slot *slot_for(const mc_interner *interner, const void *key, size_t size,
                                       uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct mc_intern_slot *slot = &interner->slots[i & (interner->slot_count - 1)];
        if (slot->number == 0)
            return slot;
        if (slot->hash != hash)
            continue;
        size_t held_size;
        const char *held = mc_interned(interner, slot->number - 1, &held_size);
        if (held_size == size && (size == 0 || memcmp(held, key, size) == 0))
            return slot;
    }
}

static mc_status grow(mc_interner *interner, mc_context *context)
{
    if (interner->count >= INT32_MAX)
        return mc_fail(context, MC_BAD_DATA, "there are more than %d distinct parts", INT32_MAX);
    const size_t count = mc_max(64, 2 * interner->slot_count);
    struct mc_intern_slot *slots = mc_allocate_raw(count, sizeof *slots, context);
    if (slots == NULL)
        return MC_NO_MEMORY;
    memset(slots, 0, count * sizeof *slots);
    for (size_t i = 0; i < interner->slot_count; i++) {
        size_t place = interner->slots[i].hash;
        if (interner->slots[i].number == 0)
            continue;
        while (slots[place & (count - 1)].number != 0)
            place++;
        slots[place & (count - 1)] = interner->slots[i];
    }
    free(interner->slots);
    interner->slots = slots;
    interner->slot_count = count;
    return MC_OK;
}

mc_status mc_intern(mc_interner *interner, const void *key, size_t size, uint32_t *number,
                    mc_context *context)
{
    if (2 * (interner->count + 1) >= interner->slot_count)
        MC_TRY(grow(interner, context));
    const uint32_t hash = (uint32_t)XXH3_64bits(key, size);
    struct mc_intern_slot *slot = slot_for(interner, key, size, hash);
    if (slot->number == 0) {
        MC_TRY(mc_reserve(&interner->bytes, &interner->capacity, interner->size + size + 1, 1,
                          context));
        MC_TRY(mc_reserve(&interner->ends, &interner->ends_capacity, interner->count + 1,
                          sizeof *interner->ends, context));
        if (size > 0)
            memcpy(interner->bytes + interner->size, key, size);
        interner->size += size;
        interner->ends[interner->count++] = interner->size;
        *slot = (struct mc_intern_slot){hash, (uint32_t)interner->count};
    }
    *number = slot->number - 1;
    return MC_OK;
}

bool mc_intern_find(const mc_interner *interner, const void *key, size_t size, uint32_t *number)
{
    if (interner->count == 0)
        return false;
    const uint32_t found = slot_for(interner, key, size, (uint32_t)XXH3_64bits(key, size))->number;
    *number = found - 1;
    return found != 0;
}

mc_status mc_intern_after(const mc_interner *known, mc_interner *own, const void *key, size_t size,
                          uint32_t *number, mc_context *context)
{
    if (known == own)
        return mc_intern(own, key, size, number, context);
    if (mc_intern_find(known, key, size, number))
        return MC_OK;
    MC_TRY(mc_intern(own, key, size, number, context));
    *number += (uint32_t)known->count;
    return MC_OK;
}

const char *mc_interned_after(const mc_interner *known, const mc_interner *own, uint32_t number,
                              size_t *size)
{
    return number < known->count ? mc_interned(known, number, size)
                                 : mc_interned(own, number - (uint32_t)known->count, size);
}
