/* Allocations as the program sees them, and the three classes of pointer. */
#ifndef ART_RUNTIME_MEMORY_H
#define ART_RUNTIME_MEMORY_H

#include "runtime/heap.h"

typedef enum art_pointer_class { ART_PAGEABLE, ART_PINNED, ART_ON_DEVICE } art_pointer_class;

/* Freed memory keeps its class, so that using it is refused rather than taken for host memory. */
art_pointer_class art_classify(const void *pointer);

/* Whether the range lies within one registration that gave it a device address. */
bool art_is_mapped(const void *pointer, size_t size);
size_t art_mapped_bytes_from(const void *pointer);
bool art_is_registered(const void *pointer);
void art_registrations_reset(void);

/* Oldest first. */
const art_list *art_live_blocks(void);

uint64_t art_newest_allocation(void);
size_t art_device_memory_used(int device);

/* Takes back what the program left on a device that closes. Pinned memory is the host's, and stays.
 */
void art_memory_reclaim(int device);

void art_memory_reset(bool discard);
void art_allocators_reset(void);

#endif
