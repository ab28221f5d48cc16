/* Which bytes of device memory have been written: uninitialized-read.
 *
 * Spans say what routines and copies write. A kernel or the host may write through any pointer, so
 * where one of them might have, a read is a finding only if it meets the poison of new memory. */
#ifndef ART_CHECK_WRITTEN_H
#define ART_CHECK_WRITTEN_H

#include "check/allocation.h"

void art_poison(art_allocation *allocation);

/* A kernel was launched, or the host was let into device memory. */
void art_note_unseen_writer(void);

/* As a task is stamped: first the reads of all its spans, and then the writes. */
void art_check_read(art_allocation *allocation, art_task *task, size_t span_index,
                    const art_run_list *runs);
void art_note_write(art_allocation *allocation, const art_task *task, const art_run_list *runs);

/* As it starts: looks at the contents of the spans that art_check_read was unsure of. */
void art_confirm_reads(const art_task *task);

void art_check_kernel_read(const art_allocation *allocation, const art_task *task,
                           const char *operation, art_runs runs);

#endif
