/* A build of the library in which requests for memory, mappings and threads can be refused. */
#ifndef TESTS_STARVATION_H
#define TESTS_STARVATION_H

#include <stdbool.h>

/* Refuses the nth request from now, counting from 1, and optionally all later ones. 0 is none. */
void refuse_request(unsigned nth, bool and_later);

unsigned requests_refused(void);

#endif
