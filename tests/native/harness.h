/* Assertions and small tools for the tests in C. A failed assertion ends the process. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ascendrt.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, "%s", #condition))
#define EXPECT(call, status) expect((call), (status), #call, __FILE__, __LINE__)
#define OK(call) expect((call), 0, #call, __FILE__, __LINE__)

__attribute__((noreturn, format(printf, 3, 4))) void fail(const char *file, int line,
                                                          const char *format, ...);
void expect(int status, int wanted, const char *call, const char *file, int line);

/* Resets the runtime, with the checker on or off, and sets device 0. */
void restart(bool checking);

/* How many findings of this kind the checker has; with NULL, how many errors. */
size_t findings(const char *kind);

/* A number below `limit`, from a sequence that the first *state decides. */
uint32_t random_below(uint64_t *state, uint32_t limit);

#endif
