#include "runtime/handle.h"

#include "os/array.h"
#include "runtime/observer.h"

/* A handle is, from the top: a tag that no user-space address has, a generation, a slot. */
enum { SLOT_BITS = 24, TAG_SHIFT = 56, TAG = 0x4C };

typedef struct slot {
    art_handle_entry entry; /* its kind is NULL while the slot is free */
    uint32_t generation;
    uint32_t next_free; /* 1 + index */
} slot;

static slot *slots;
static size_t slot_count, slot_capacity;
static uint32_t first_free;

static size_t index_of(const void *handle)
{
    return (uintptr_t)handle & ((1U << SLOT_BITS) - 1);
}

static uint32_t generation_of(const void *handle)
{
    return (uint32_t)((uintptr_t)handle >> SLOT_BITS);
}

/* The slot that once gave out this handle. */
static slot *origin(const void *handle)
{
    const bool tagged = (uintptr_t)handle >> TAG_SHIFT == TAG;
    return tagged && index_of(handle) < slot_count ? &slots[index_of(handle)] : NULL;
}

static slot *live_slot(const void *handle)
{
    slot *found = origin(handle);
    return found && found->entry.kind && found->generation == generation_of(handle) ? found : NULL;
}

void *art_handle_open(const art_handle_kind *kind, void *object)
{
    size_t index = slot_count;
    if (first_free) {
        index = first_free - 1;
        first_free = slots[index].next_free;
    } else if (index >> SLOT_BITS ||
               !art_reserve((void *)&slots, &slot_capacity, index + 1, sizeof *slots)) {
        return NULL;
    } else {
        slot_count++;
    }
    const art_call *call = art_current_call();
    slots[index].entry = (art_handle_entry){kind, object, call ? call->site : (art_site){0}};
    return (void *)((uintptr_t)TAG << TAG_SHIFT | (uintptr_t)slots[index].generation << SLOT_BITS |
                    index);
}

void *art_handle_new(const art_handle_kind *kind, size_t size, void **handle)
{
    void *object = calloc(1, size);
    void *opened = object ? art_handle_open(kind, object) : NULL;
    if (!opened) {
        free(object);
        return NULL;
    }
    *handle = opened;
    return object;
}

void *art_handle_get(const art_handle_kind *kind, const void *handle)
{
    const slot *found = live_slot(handle);
    return found && found->entry.kind == kind ? found->entry.object : NULL;
}

bool art_handle_is_live(const void *handle)
{
    const slot *found = live_slot(handle);
    return found && found->entry.object;
}

void art_handle_rebind(const void *handle, void *object)
{
    slot *found = live_slot(handle);
    if (found) found->entry.object = object;
}

static void close_slot(slot *closed)
{
    *closed = (slot){.generation = closed->generation + 1, .next_free = first_free};
    first_free = (uint32_t)(closed - slots) + 1;
}

void art_handle_close(const void *handle)
{
    slot *found = live_slot(handle);
    if (found) close_slot(found);
}

int(art_handle_fail)(int status, const art_handle_kind *kind, const char *argument,
                     const void *handle)
{
    if (!handle) return art_fail(status, "%s is NULL", argument);
    const slot *found = live_slot(handle);
    if (found && found->entry.object && found->entry.kind != kind)
        return art_fail(status, "%s=%p is a live %s, need a live %s", argument, handle,
                        found->entry.kind->name, kind->name);
    if (origin(handle)) {
        art_check_not_forked(); /* if so, its message comes first */
        return art_fail(
            status,
            "%s=%p was destroyed, or went with its context, a reset or a fork; need a live %s",
            argument, handle, kind->name);
    }
    return art_fail(status, "%s=%p is not a handle that this library gave out; need a live %s",
                    argument, handle, kind->name);
}

bool art_handle_next(size_t *cursor, art_handle_entry *entry)
{
    while (*cursor < slot_count) {
        *entry = slots[(*cursor)++].entry;
        if (entry->kind && entry->object) return true;
    }
    return false;
}

void art_handle_leaked(const void *handle)
{
    const slot *found = live_slot(handle);
    if (!found || !found->entry.kind->destroyer) return;
    ART_NOTIFY(handle_leaked, &found->entry);
}

void art_handles_reset(bool discard)
{
    for (size_t index = 0; index < slot_count; index++) {
        const art_handle_entry entry = slots[index].entry;
        if (!entry.kind) continue;
        close_slot(&slots[index]);
        if (discard && entry.object)
            (entry.kind->discard ? entry.kind->discard : free)(entry.object);
    }
}
