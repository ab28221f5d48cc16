/* Virtual memory. Addresses and sizes are whole pages unless a function says otherwise. */
#ifndef ART_OS_VM_H
#define ART_OS_VM_H

#include <stdbool.h>
#include <stddef.h>

enum { ART_HUGE_PAGE = 2 << 20 };

size_t art_page_size(void);

/* Zeroed memory that costs nothing until it is touched, or NULL. */
void *art_vm_map(size_t size);

/* The same, aligned to and backed by huge pages where the system has them. */
void *art_vm_map_huge(size_t size);

/* The same memory at two addresses, each with its own protection. */
bool art_vm_map_twice(size_t size, char **first, char **second);

/* For the start of such a pair, while it is new. Huge pages are far cheaper to protect. Does
 * nothing where the system has none to give. */
void art_vm_back_with_huge_pages(char *first, char *second, size_t size);

void art_vm_unmap(void *address, size_t size);

/* Gives the pages back to the system. They stay mapped, with unspecified contents. */
void art_vm_discard(void *address, size_t size, bool mapped_twice);

/* Never closes pages under valgrind, which retries a faulting access with stale registers. */
bool art_vm_protect(void *address, size_t size, bool accessible);

/* False if the first or the last of these bytes, at any address, is surely not mapped. */
bool art_vm_seems_mapped(const void *address, size_t size);

/* Copies a few bytes to any address, unless it is not writable. */
void art_vm_try_store(void *address, const void *bytes, size_t size);

/* What this process could still use without being killed: free memory, within its container's
 * limit. */
size_t art_vm_available(void);

#endif
