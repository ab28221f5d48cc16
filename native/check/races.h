/* Accesses that nothing orders: stream-race, and frees that come too early. */
#ifndef ART_CHECK_RACES_H
#define ART_CHECK_RACES_H

#include "check/allocation.h"

/* Reports conflicts with the allocation's other accesses, and remembers this one. Takes `runs`. */
void art_check_access(art_allocation *allocation, const art_task *task, const char *argument,
                      unsigned access, art_run_list runs);

/* The same for one of the many small accesses of a running kernel. */
void art_check_kernel_access(art_allocation *allocation, const art_task *task,
                             const char *operation, unsigned access, art_runs runs);

/* Reports the free if the host has not waited for some access. Returns whether it did. */
bool art_check_free(const art_allocation *allocation);
void art_report_early_free(const art_block *block, art_party use, art_range bytes);

void art_accesses_free(art_allocation *allocation);

#endif
