/* Pinned memory that a queued copy uses and the host has not waited for: pending-host-buffer.
 * A source is hashed, and compared at the wait. A destination's pages are protected until then.
 *
 * A copy behind a wait whose end the host may control is undecided until it has its stamp. Only
 * that tells whether the host's use of the buffer came before the copy. */
#ifndef ART_CHECK_PINNED_H
#define ART_CHECK_PINNED_H

#include "check/allocation.h"

void art_pinned_submitted(const art_task *task);
void art_pinned_stamped(const art_task *task);
void art_pinned_started(const art_task *task);
void art_pinned_ended(const art_task *task);

/* Ends the watches of the copies that the host now knows to be over. */
void art_pinned_host_learnt(void);

/* Compares the sources that the host has not waited for, since it never may. */
void art_pinned_conclude(void);

/* Ends the watches in a block, or with NULL all of them, without a verdict. */
void art_pinned_forget(const art_block *block);

/* Returns whether the page was protected here. It no longer is. `site` is NULL in a kernel. */
bool art_pinned_trapped(const char *address, const art_site *site);

#endif
