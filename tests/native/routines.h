/* Each family of routines is a list of seeded cases. routines.c runs it once for each instruction
 * set and once under the checker, and demands the same bytes in every array each time. */
#ifndef TESTS_ROUTINES_H
#define TESTS_ROUTINES_H

#include "harness.h"

void blas_cases(aclrtStream stream);
void transform_cases(aclrtStream stream);
void sparse_cases(aclrtStream stream);
void nn_cases(aclrtStream stream);

/* The cases' next random number. */
uint32_t pick(uint32_t limit);
#define PICK(array) (array)[pick(COUNT(array))]

/* From 1 to `most`, and often beside a multiple of a vector's width. */
int ragged(int most);

/* Memory that routines and the host may both touch, until the end of the case. It holds finite
 * numbers, and AddressSanitizer knows its exact end. */
void *array_of(aclDataType type, size_t count);

/* Waits for the stream. The arrays are then compared and freed when the next case begins. */
void end_case(void);

#endif
