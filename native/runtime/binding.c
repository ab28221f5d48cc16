/* Questions that Python's finalisers ask. They leave no message, error or mark on the timeline. */
#include "runtime/binding.h"

#include "runtime/device.h"
#include "runtime/handle.h"
#include "runtime/memory.h"

uintptr_t ascendrt_current_context(void)
{
    art_lock();
    const art_context *context = art_context_peek();
    const uintptr_t handle = context ? (uintptr_t)context->handle : 0;
    art_unlock();
    return handle;
}

int32_t ascendrt_is_live(uintptr_t handle)
{
    art_lock();
    const bool live = art_handle_is_live((const void *)handle);
    art_unlock();
    return live;
}

uint64_t ascendrt_allocation_number(uintptr_t address)
{
    art_lock();
    const art_block *block = art_block_find((const void *)address);
    const uint64_t number = block && block->state == ART_BLOCK_LIVE ? block->serial : 0;
    art_unlock();
    return number;
}

uint64_t ascendrt_live_objects(void)
{
    uint64_t count = 0;
    art_handle_entry entry;
    art_lock();
    for (size_t cursor = 0; art_handle_next(&cursor, &entry);) count += !!entry.kind->destroyer;
    ART_EACH(link, art_live_blocks()) count += !ART_OWNER(link, art_block, link)->internal;
    art_unlock();
    return count;
}
