/* Happens-before: which tasks the program has ordered, whatever the timing.
 *
 * A task gets its stamp when it is submitted. But what a notify, a value wait or a callback waits
 * for shows only when the wait ends, so the tasks behind one get their stamps then. Either way a
 * task is stamped after all that happen before it. The host's threads count as one actor, since
 * their own synchronization cannot be seen. */
#ifndef ART_CHECK_ORDER_H
#define ART_CHECK_ORDER_H

#include "check/allocation.h"

/* `stamped` is called once for each task that may run. */
void art_order_start(void (*stamped)(art_task *task));
void art_order_stop(void);

void art_order_submitted(art_task *task);
void art_order_ended(art_task *task);
void art_order_signal_set(art_signal *signal, const art_task *setter);
void art_order_signal_freed(art_signal *signal);

/* Each returns whether the host has learnt anything. */
bool art_order_host_saw_stream(const art_stream *stream);
bool art_order_host_saw_signal(const art_signal *signal);
bool art_order_stream_closed(art_stream *stream);

/* NULL until the task is stamped. */
const art_stamp *art_stamp_of(const art_task *task);

/* The slot and number of a task's stamp, which it has from its submission. False if it has none. */
bool art_position_of(const art_task *task, art_stamp *position);

bool art_host_knows(const art_stamp *stamp);

/* Whether a stamped task follows what the host did while `newest` was the newest task. One that was
 * queued by then does if the host released it later, through a callback, a notify or a value. */
bool art_follows_host_code(const art_task *task, uint64_t newest);

/* What happens before every access that is still to be checked. *version changes when that does. */
const art_clock *art_order_floor(uint64_t *version);

/* The first span in this block of a task that has no stamp yet; false if there is none. */
bool art_find_unstamped_use(const art_block *block, const art_task **task, size_t *span_index);

void art_words_free(art_allocation *allocation);

#endif
