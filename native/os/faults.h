/* Catching the signals of faulting code without taking them from the program. */
#ifndef ART_OS_FAULTS_H
#define ART_OS_FAULTS_H

#include <stdbool.h>

enum { ART_FAULT_SIGNALS = 6 };
extern const int art_fault_signals[ART_FAULT_SIGNALS]; /* SIGSEGV first */

typedef struct art_fault {
    int signal;
    void *address;           /* of a bad access */
    const void *instruction; /* that was running */
} art_fault;

/* Returns true to retry the instruction, false to pass the signal to the handler that the program
 * had. It may also leave through siglongjmp. */
typedef bool art_fault_handler(const art_fault *fault);

/* Puts `handler` in front of whatever now handles the first `signals` fault signals. It is cheap to
 * call again, and that is how a handler that the program installed since is noticed. Callers hold
 * one common lock. */
void art_faults_catch(art_fault_handler *handler, int signals);

/* After a handler has left through siglongjmp. One that wraps ours, as ThreadSanitizer's does, may
 * have blocked these signals, and the thread's next fault would then end the process. */
void art_faults_unblock(void);

#endif
