/* The observers. Each start function reads its setting and returns NULL if it has nothing to do. */
#ifndef ART_CHECK_OBSERVERS_H
#define ART_CHECK_OBSERVERS_H

#include "runtime/observer.h"

const art_observer *art_checker_start(art_text *error);
const art_observer *art_injection_start(art_text *error);
const art_observer *art_timeline_start(art_text *error);

void art_checker_stop(void);
void art_timeline_after_fork(void);

/* The name by which a user knows the call. A launch in angle brackets is ascendrtLaunchKernel, and
 * a call of the Python binding's own has none: NULL. */
const char *art_public_name(const art_call *call);

/* Adds the observer, unless it is NULL or there already. */
void art_observe(const art_observer *observer);

#endif
