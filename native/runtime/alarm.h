/* Alarms, rung under the runtime lock by one thread that sleeps while none is set. */
#ifndef ART_RUNTIME_ALARM_H
#define ART_RUNTIME_ALARM_H

#include <stdbool.h>
#include <stdint.h>

#include "os/list.h"

typedef struct art_alarm {
    art_link link; /* unlink it to cancel */
    uint64_t when;
    void (*ring)(struct art_alarm *alarm);
} art_alarm;

/* Alarms ring only once this has succeeded. */
bool art_alarms_start(void);

void art_alarm_set(art_alarm *alarm, uint64_t when);

/* Sets it `delay` from now, unless it is set already. */
void art_alarm_within(art_alarm *alarm, uint64_t delay);

void art_alarms_after_fork(void);

#endif
