/* Threads, condition variables and the monotonic clock. */
#ifndef ART_OS_THREAD_H
#define ART_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define ART_MICROSECOND UINT64_C(1000)
#define ART_MILLISECOND UINT64_C(1000000)
#define ART_SECOND UINT64_C(1000000000)
#define ART_NEVER UINT64_MAX

/* Nanoseconds since boot. */
uint64_t art_now(void);

/* Starts a detached thread that has its scratch memory and a signal stack, and takes no
 * asynchronous signal. `name` must be a literal of at most 15 characters. */
bool art_thread_start(const char *name, void (*body)(void *), void *argument);

/* pthread_self(), as the vendor's interface spells it; and the number that tools such as gdb show.
 */
uint64_t art_thread_id(void);
uint32_t art_thread_number(void);

void art_cond_init(pthread_cond_t *cond);

/* May return early. `deadline` is a time of art_now(), or ART_NEVER. */
void art_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex, uint64_t deadline);

#endif
