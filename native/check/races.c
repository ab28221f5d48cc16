#include "check/races.h"

#include <stdio.h>

#include "check/order.h"
#include "os/array.h"
#include "runtime/kernel.h"

enum {
    MAX_ACCESSES = 4096, /* of one allocation; beyond it the oldest are forgotten */
    RECENT = 64,         /* how far back a repeated or adjoining access is looked for */
};

typedef struct art_access {
    art_stamp stamp;
    art_party party;
    unsigned access;
    uint32_t block; /* of a kernel */
    art_range bounds;
    art_run_list runs; /* empty if the bounds say it all */
} art_access;

static void release(art_access *access)
{
    art_clock_release(access->stamp.before);
    free(access->runs.items);
}

void art_accesses_free(art_allocation *allocation)
{
    for (size_t i = 0; i < allocation->access_count; i++) release(&allocation->accesses[i]);
    free(allocation->accesses);
}

/* Forgets the first `oldest`, and those that happen before everything still to be checked. */
static void prune(art_allocation *allocation, size_t oldest)
{
    const art_clock *floor = art_order_floor(&allocation->pruned_at);
    size_t kept = 0;
    allocation->several_slots = false;
    for (size_t i = 0; i < allocation->access_count; i++) {
        art_access *access = &allocation->accesses[i];
        if (i < oldest || art_clock_knows(floor, access->stamp.slot, access->stamp.number)) {
            release(access);
            continue;
        }
        allocation->accesses[kept++] = *access;
        allocation->several_slots |= access->stamp.slot != allocation->accesses[0].stamp.slot;
    }
    allocation->access_count = kept;
}

static art_runs runs_at(const art_access *access, size_t index)
{
    const size_t bytes = access->bounds.end - access->bounds.begin;
    return access->runs.count ? access->runs.items[index]
                              : (art_runs){access->bounds.begin, bytes, bytes, 1};
}

static art_range overlap(const art_access *a, const art_access *b)
{
    for (size_t i = 0; i < art_max(1, a->runs.count); i++) {
        for (size_t j = 0; j < art_max(1, b->runs.count); j++) {
            const art_range common = art_runs_overlap(runs_at(a, i), runs_at(b, j));
            if (common.end) return common;
        }
    }
    return (art_range){0, 0};
}

static void report_race(const art_block *block, const art_access *first, const art_access *second,
                        art_range bytes)
{
    const art_actor earlier = art_actor_of(&first->party, second->party.device);
    const art_actor later = art_actor_of(&second->party, first->party.device);
    char fix[256];
    const bool with_host =
        first->party.stream == ART_ON_HOST || second->party.stream == ART_ON_HOST;
    if (second->party.stream == ART_ON_HOST)
        snprintf(fix, sizeof fix,
                 "call aclrtSynchronizeStream on %s first; %s does not wait for queued work",
                 earlier.name, second->party.site.call);
    else
        snprintf(fix, sizeof fix,
                 "after the first, call aclrtRecordEvent on %s;\n"
                 "          before the second, call aclrtStreamWaitEvent on %s",
                 earlier.name, later.name);
    const art_mistake mistake = {with_host && block->arena->kind == ART_PINNED_MEMORY
                                     ? ART_PENDING_HOST_BUFFER
                                     : ART_STREAM_RACE,
                                 block,
                                 bytes.begin,
                                 bytes.end - bytes.begin,
                                 second->party,
                                 first->party,
                                 "no event or synchronization orders these two calls",
                                 fix};
    art_report(&mistake, "%s may %s bytes before %s has %s them", later.name, second->party.label,
               earlier.name, first->access & ART_WRITE ? "written" : "read");
}

static void find_races(const art_allocation *allocation, const art_access *access)
{
    if (access->access & ART_SIGNAL || !allocation->access_count) return;
    if (!allocation->several_slots && allocation->accesses[0].stamp.slot == access->stamp.slot)
        return;
    for (size_t i = 0; i < allocation->access_count; i++) {
        const art_access *other = &allocation->accesses[i];
        if (other->bounds.begin >= access->bounds.end || access->bounds.begin >= other->bounds.end)
            continue;
        if (!((other->access | access->access) & ART_WRITE) || other->access & ART_SIGNAL ||
            other->access & access->access & ART_ATOMIC ||
            art_stamps_ordered(&other->stamp, &access->stamp))
            continue;
        const art_range common = overlap(other, access);
        /* In the program's order, so that the report does not depend on which ran first. */
        const bool other_first = other->stamp.number < access->stamp.number;
        if (common.end)
            report_race(allocation->block, other_first ? other : access,
                        other_first ? access : other, common);
    }
}

static bool same_bytes(const art_access *a, const art_access *b)
{
    return a->bounds.begin == b->bounds.begin && a->bounds.end == b->bounds.end &&
           a->runs.count == b->runs.count &&
           (!a->runs.count ||
            memcmp(a->runs.items, b->runs.items, a->runs.count * sizeof(art_runs)) == 0);
}

/* Whatever conflicts with `old` conflicts with a later access of the same kind too. */
static bool supersedes(const art_access *access, const art_access *old)
{
    return old->stamp.slot == access->stamp.slot && old->stamp.number <= access->stamp.number &&
           old->access == access->access && same_bytes(old, access);
}

static bool same_operation(const art_access *a, const art_access *b)
{
    return a->stamp.number == b->stamp.number && a->access == b->access &&
           a->party.argument == b->party.argument;
}

static bool adjoins(const art_access *access, const art_access *old)
{
    return same_operation(access, old) && !old->runs.count && !access->runs.count &&
           old->bounds.begin <= access->bounds.end && access->bounds.begin <= old->bounds.end;
}

/* Makes one access of a block's loop over every Nth element or tile. */
static bool extend_stride(art_access *old, const art_access *access)
{
    if (!same_operation(access, old) || old->block != access->block || access->runs.count ||
        old->runs.count > 1 || access->bounds.begin <= old->bounds.end)
        return false;
    const art_runs next = runs_at(access, 0);
    art_runs runs = runs_at(old, 0);
    if (runs.count == 1) runs.stride = next.offset - runs.offset;
    if (next.bytes != runs.bytes || next.offset != runs.offset + runs.count * runs.stride)
        return false;
    if (!old->runs.items) old->runs.items = malloc(sizeof runs);
    if (!old->runs.items) return false;
    runs.count++;
    old->runs.items[0] = runs;
    old->runs.count = 1;
    old->bounds.end = access->bounds.end;
    return true;
}

static void remember(art_allocation *allocation, art_access *access)
{
    const size_t count = allocation->access_count;
    for (size_t i = count; i-- > count - art_min(count, RECENT);) {
        art_access *old = &allocation->accesses[i];
        if (extend_stride(old, access)) {
            release(access);
            return;
        }
        if (adjoins(access, old))
            access->bounds = (art_range){art_min(old->bounds.begin, access->bounds.begin),
                                         art_max(old->bounds.end, access->bounds.end)};
        else if (!supersedes(access, old))
            continue;
        release(old);
        memmove(old, old + 1, (--allocation->access_count - i) * sizeof *old);
        break;
    }
    if (allocation->access_count == MAX_ACCESSES) prune(allocation, MAX_ACCESSES / 4);
    if (!art_reserve((void *)&allocation->accesses, &allocation->access_capacity,
                     allocation->access_count + 1, sizeof *access)) {
        release(access);
        return;
    }
    allocation->accesses[allocation->access_count++] = *access;
    allocation->several_slots |= access->stamp.slot != allocation->accesses[0].stamp.slot;
}

static void check(art_allocation *allocation, const art_task *task, const char *argument,
                  art_access *access)
{
    art_stamp_assign(&access->stamp, art_stamp_of(task));
    access->party = art_party_of(task, access->access & ART_WRITE ? "write" : "read", argument);
    uint64_t floor_version;
    art_order_floor(&floor_version);
    if (floor_version != allocation->pruned_at) prune(allocation, 0);
    find_races(allocation, access);
    remember(allocation, access);
}

void art_check_access(art_allocation *allocation, const art_task *task, const char *argument,
                      unsigned access, art_run_list runs)
{
    art_access made = {
        .access = access & (ART_UPDATE | ART_SIGNAL), .bounds = {SIZE_MAX, 0}, .runs = runs};
    for (size_t i = 0; i < runs.count; i++) {
        const art_range bounds = art_runs_bounds(runs.items[i]);
        made.bounds = (art_range){art_min(made.bounds.begin, bounds.begin),
                                  art_max(made.bounds.end, bounds.end)};
    }
    if (!runs.count || (runs.count == 1 && runs.items[0].count == 1)) {
        free(runs.items);
        made.runs = (art_run_list){0};
    }
    if (runs.count) check(allocation, task, argument, &made);
}

void art_check_kernel_access(art_allocation *allocation, const art_task *task,
                             const char *operation, unsigned access, art_runs runs)
{
    art_access made = {.access = access == ART_UPDATE ? access | ART_ATOMIC : access,
                       .block = art_self.block->index,
                       .bounds = art_runs_bounds(runs)};
    if (runs.count > 1) {
        made.runs = (art_run_list){malloc(sizeof runs), 1, 1};
        if (!made.runs.items) return;
        made.runs.items[0] = runs;
    }
    check(allocation, task, operation, &made);
}

void art_report_early_free(const art_block *block, art_party use, art_range bytes)
{
    char fix[128];
    snprintf(fix, sizeof fix, "call aclrtSynchronizeStream on %s before the free",
             art_actor_of(&use, 0).name);
    const art_mistake mistake = {ART_USE_AFTER_FREE,
                                 block,
                                 bytes.begin,
                                 bytes.end - bytes.begin,
                                 art_host_party("free", block->freed_at),
                                 use,
                                 "a free does not wait for queued work",
                                 fix};
    art_report(&mistake, "memory was freed before the host had waited for work that uses it");
}

bool art_check_free(const art_allocation *allocation)
{
    for (size_t i = allocation->access_count; i--;) {
        const art_access *access = &allocation->accesses[i];
        if (art_host_knows(&access->stamp)) continue;
        art_report_early_free(allocation->block, access->party, access->bounds);
        return true;
    }
    return false;
}
