#include "runtime/heap.h"

#include "os/array.h"
#include "os/vm.h"
#include "runtime/observer.h"
#include "runtime/settings.h"

enum {
    ALIGNMENT = 512,
    SIZE_CLASSES = 13,       /* the last holds 2 MiB */
    RESTING_SLOTS = 1024,    /* a size class reuses a slot once this many are free... */
    RESTING_BYTES = 8 << 20, /* ...or this much memory */
    KEPT_BYTES = 32 << 20,   /* of free slots, beyond which their pages are given back */
    RESTING_ARENAS = 256,    /* freed large blocks that keep their addresses... */
};
#define RESTING_ADDRESSES ((size_t)4 << 30) /* ...and how much address space they may take */

typedef struct size_class {
    art_arena *filling;
    art_list free_slots; /* oldest first */
} size_class;

static struct {
    art_arena **arenas; /* by address */
    size_t count, capacity;
    size_class classes[ART_PINNED_MEMORY + 1][SIZE_CLASSES];
    art_list resting;
    size_t resting_size;
    unsigned large_blocks;
} heap;

/* The number of arenas that begin at or before `address`. */
static size_t rank(const void *address)
{
    size_t low = 0;
    for (size_t high = heap.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if ((uintptr_t)heap.arenas[middle]->base <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

art_arena *art_arena_find(const void *address)
{
    const size_t before = rank(address);
    art_arena *arena = before ? heap.arenas[before - 1] : NULL;
    return arena && (uintptr_t)address - (uintptr_t)arena->base < arena->size ? arena : NULL;
}

art_block *art_block_find(const void *address)
{
    art_arena *arena = art_arena_find(address);
    if (!arena) return NULL;
    const size_t slot = (size_t)((const char *)address - arena->base) / arena->slot_size;
    return &arena->blocks[art_min(slot, arena->slots_used - 1)];
}

static void unmap(art_arena *arena)
{
    art_unlink(&arena->opened);
    art_vm_unmap(arena->base, arena->size);
    if (arena->view != arena->base) art_vm_unmap(arena->view, arena->size);
    free(arena);
}

static bool unmap_oldest_resting(void)
{
    art_link *link = art_pop(&heap.resting);
    if (!link) return false;
    art_arena *arena = ART_OWNER(link, art_arena, link);
    const size_t after = rank(arena->base);
    memmove((void *)&heap.arenas[after - 1], (void *)&heap.arenas[after],
            (heap.count-- - after) * sizeof(art_arena *));
    heap.resting_size -= arena->size;
    unmap(arena);
    return true;
}

static bool map(art_arena *arena, bool huge_at_once)
{
    if (!art_settings.checking || arena->kind == ART_MANAGED_MEMORY) {
        arena->base =
            arena->size_class < 0 ? art_vm_map_huge(arena->size) : art_vm_map(arena->size);
        arena->view = arena->base;
        return arena->base != NULL;
    }
    if (!art_vm_map_twice(arena->size, &arena->base, &arena->view)) return false;
    if (huge_at_once)
        art_vm_back_with_huge_pages(arena->view, arena->base,
                                    art_min(arena->size, ART_POISONED_BYTES));
    if (arena->kind == ART_DEVICE_MEMORY) art_vm_protect(arena->base, arena->size, false);
    return true;
}

static art_arena *new_arena(art_memory_kind kind, int class_index, size_t slot_size, size_t slots,
                            bool huge_at_once)
{
    if (!art_reserve((void *)&heap.arenas, &heap.capacity, heap.count + 1, sizeof(art_arena *)))
        return NULL;
    art_arena *arena = calloc(1, sizeof *arena + slots * sizeof(art_block));
    if (!arena) return NULL;
    arena->size = art_round_up(art_size_mul(slot_size, slots), art_page_size());
    arena->slot_size = slot_size;
    arena->slot_count = slots;
    arena->kind = kind;
    arena->size_class = class_index;
    while (!map(arena, huge_at_once)) {
        if (unmap_oldest_resting()) continue;
        free(arena);
        return NULL;
    }
    const size_t at = rank(arena->base);
    memmove((void *)&heap.arenas[at + 1], (void *)&heap.arenas[at],
            (heap.count++ - at) * sizeof(art_arena *));
    heap.arenas[at] = arena;
    return arena;
}

static art_block *fresh_slot(art_arena *arena, size_t offset)
{
    art_block *block = &arena->blocks[arena->slots_used];
    block->arena = arena;
    block->base = arena->base + arena->slots_used++ * arena->slot_size + offset;
    return block;
}

/* The checker protects pinned pages, so there no two blocks share one. */
static size_t granule(art_memory_kind kind)
{
    return art_settings.checking && kind == ART_PINNED_MEMORY ? art_page_size() : ALIGNMENT;
}

/* A power of two with its padding fits exactly, and neighbours fall into different cache sets. */
static size_t slot_size_of(art_memory_kind kind, int class_index)
{
    return art_round_up(((size_t)ALIGNMENT << class_index) + ALIGNMENT, granule(kind));
}

static art_block *take_small(art_memory_kind kind, int class_index)
{
    size_class *class = &heap.classes[kind][class_index];
    const size_t slot_size = slot_size_of(kind, class_index);
    const size_t resting = class->free_slots.length;
    if (resting <= RESTING_SLOTS && resting * slot_size <= RESTING_BYTES) {
        if (!class->filling || class->filling->slots_used == class->filling->slot_count)
            class->filling =
                new_arena(kind, class_index, slot_size, art_max(16, (1 << 20) / slot_size), false);
        if (class->filling) return fresh_slot(class->filling, 0);
    }
    art_link *oldest = art_pop(&class->free_slots);
    return oldest ? ART_OWNER(oldest, art_block, link) : NULL;
}

/* The system backs only whole huge pages, so completing one that is at least half used saves
 * hundreds of page faults. The checker would gain only more pages to watch. */
static size_t with_last_huge_page(size_t size)
{
    const bool complete = !art_settings.checking && size % ART_HUGE_PAGE >= ART_HUGE_PAGE / 2;
    return complete ? art_round_up(size, ART_HUGE_PAGE) : size;
}

static art_block *take_large(art_memory_kind kind, size_t padded, bool internal)
{
    /* Arrays that are walked together must not start in the same cache set. Nor should they start
     * close together within a page, where a load from one waits for recent stores to the other. */
    enum { STEP = 4096 + 3 * ALIGNMENT };
    const size_t stagger = art_round_up((size_t)(heap.large_blocks++ % 16) * STEP, granule(kind));
    const size_t size = with_last_huge_page(art_size_add(padded, stagger));
    art_arena *arena = new_arena(kind, -1, size, 1, !internal);
    return arena ? fresh_slot(arena, stagger) : NULL;
}

art_block *art_heap_take(art_memory_kind kind, size_t padded, bool internal)
{
    int class_index = 0;
    while (class_index < SIZE_CLASSES && slot_size_of(kind, class_index) < padded) class_index++;
    art_block *block = class_index < SIZE_CLASSES ? take_small(kind, class_index)
                                                  : take_large(kind, padded, internal);
    if (!block) return NULL;
    *block =
        (art_block){.arena = block->arena, .base = block->base, .padded = padded, .holders = 1};
    block->arena->slots_held++;
    return block;
}

static void discard_pages(const art_arena *arena, const char *begin, size_t size)
{
    const size_t page = art_page_size();
    const size_t first = art_round_up((size_t)(begin - arena->base), page);
    const size_t end = ((size_t)(begin - arena->base) + size) / page * page;
    if (first < end) art_vm_discard(arena->view + first, end - first, arena->view != arena->base);
}

void art_block_release(art_block *block)
{
    if (--block->holders) return;
    art_arena *arena = block->arena;
    arena->slots_held--;
    if (arena->forgotten) {
        if (!arena->slots_held) unmap(arena);
        return;
    }
    ART_NOTIFY(recycled, block);
    if (arena->size_class >= 0) {
        art_list *free_slots = &heap.classes[arena->kind][arena->size_class].free_slots;
        art_append(free_slots, &block->link);
        if (free_slots->length * arena->slot_size > KEPT_BYTES)
            discard_pages(arena, block->base, arena->slot_size);
        return;
    }
    discard_pages(arena, arena->base, arena->size);
    while (heap.resting.length >= RESTING_ARENAS || heap.resting_size > RESTING_ADDRESSES)
        unmap_oldest_resting();
    art_append(&heap.resting, &arena->link);
    heap.resting_size += arena->size;
}

void art_heap_reset(bool discard)
{
    for (size_t i = 0; i < heap.count; i++) {
        art_arena *arena = heap.arenas[i];
        arena->forgotten = true;
        if (discard && !arena->slots_held) unmap(arena);
    }
    free((void *)heap.arenas);
    memset(&heap, 0, sizeof heap);
}
