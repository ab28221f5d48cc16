/* Findings: how mistakes are counted, worded and handed to the user. Needs the runtime lock. */
#ifndef ART_CHECK_FINDING_H
#define ART_CHECK_FINDING_H

#include "runtime/observer.h"

typedef enum art_finding_kind {
    ART_OUT_OF_BOUNDS,
    ART_USE_AFTER_FREE,
    ART_BAD_FREE,
    ART_UNINITIALIZED_READ,
    ART_STREAM_RACE,
    ART_PENDING_HOST_BUFFER,
    ART_HOST_ACCESS,
    ART_LEAK,
    ART_HARDWARE_DIFFERS,
    ART_FINDING_KINDS,
} art_finding_kind;

enum { ART_ON_HOST = -1 };

/* One of the calls that a report names. */
typedef struct art_party {
    const char *label; /* such as "write"; NULL if there is no such call */
    art_site site;
    const char *argument; /* may be NULL */
    int stream;           /* an id, or ART_ON_HOST */
    int device;           /* the stream's */
    bool in_kernel;       /* `argument` is an operation of a running kernel */
} art_party;

static inline art_party art_host_party(const char *label, art_site site)
{
    return (art_party){label, site, NULL, ART_ON_HOST, 0, false};
}

typedef struct art_actor {
    char name[40];
} art_actor;

/* "the host" or "stream 1". Each device numbers its own streams, so the name has the device too
 * unless that and `other_device` are both 0. */
art_actor art_actor_of(const art_party *party, int other_device);

typedef struct art_mistake {
    art_finding_kind kind;
    const art_block *block; /* may be NULL */
    size_t offset, size;
    art_party here, other;
    const char *cause, *fix; /* may be NULL */
} art_mistake;

/* The rest of the arguments make the report's first line. */
void art_report(const art_mistake *mistake, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

bool art_finding_is_wanted(art_finding_kind kind);

/* Reads ASCENDRT_CHECK, and returns whether the checker is on. */
bool art_findings_start(art_text *error);

/* Says how often each printed finding has recurred since. */
void art_findings_print_repeats(void);

/* Forgets the findings without consuming them. */
void art_findings_reset(void);

#endif
