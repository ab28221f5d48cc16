#include "runtime/alarm.h"

#include "runtime/queue.h"
#include "runtime/state.h"

static struct {
    art_list alarms;
    pthread_cond_t wake;
    uint64_t sleeping_until; /* 0 while the thread is awake */
    bool started;
} timer;

static uint64_t ring_due_alarms(void)
{
    const uint64_t now = art_now();
    art_list due = {0};
    ART_EACH(link, &timer.alarms)
    {
        if (ART_OWNER(link, art_alarm, link)->when <= now) art_append(&due, link);
    }
    for (art_link *link; (link = art_pop(&due));) {
        art_alarm *alarm = ART_OWNER(link, art_alarm, link);
        alarm->ring(alarm);
    }
    art_progress();
    uint64_t next = ART_NEVER;
    ART_EACH(link, &timer.alarms) next = art_min(next, ART_OWNER(link, art_alarm, link)->when);
    return next;
}

static void keep_time(void *unused)
{
    (void)unused;
    art_lock();
    for (;;) {
        timer.sleeping_until = 0;
        timer.sleeping_until = ring_due_alarms();
        art_cond_wait(&timer.wake, &art_mutex, timer.sleeping_until);
    }
}

bool art_alarms_start(void)
{
    if (timer.started) return true;
    art_cond_init(&timer.wake);
    timer.started = art_thread_start("ascendrt-timer", keep_time, NULL);
    return timer.started;
}

void art_alarm_set(art_alarm *alarm, uint64_t when)
{
    alarm->when = when;
    art_append(&timer.alarms, &alarm->link);
    if (when >= timer.sleeping_until) return;
    timer.sleeping_until = 0;
    pthread_cond_signal(&timer.wake);
}

void art_alarm_within(art_alarm *alarm, uint64_t delay)
{
    if (!alarm->link.list) art_alarm_set(alarm, art_now() + delay);
}

void art_alarms_after_fork(void)
{
    while (art_pop(&timer.alarms)) continue;
    timer.sleeping_until = 0;
    timer.started = false;
}
