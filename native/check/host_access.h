/* Device memory is closed to the host, and opened when a kernel touches it: host-access. */
#ifndef ART_CHECK_HOST_ACCESS_H
#define ART_CHECK_HOST_ACCESS_H

#include "check/allocation.h"

/* Holds a kernel back for a moment, so that the host's next steps still meet closed memory. */
void art_kernel_queued(art_task *task);
void art_kernel_started(art_task *task);
void art_kernel_stopped(const art_task *task);

/* Lets the access through, and returns whether it could. `site` is NULL in a kernel. */
bool art_device_trapped(art_arena *arena, const char *address, const art_site *site);

/* Closes what was opened, unless a kernel is running. */
void art_close_device_memory(void);

void art_host_access_reset(void);

#endif
