#include "check/pinned.h"

#include <stdlib.h>

#include "check/order.h"
#include "os/hash.h"
#include "os/parallel.h"
#include "os/vm.h"
#include "runtime/memory.h"
#include "runtime/state.h"

enum { MAX_WATCHES = 4096, MAX_PIECES = 1024, PARALLEL_FROM = 1 << 20 };

typedef struct watch {
    art_link link;
    art_stamp position;
    art_party copy;
    const art_block *block; /* NULL for registered memory */
    const char *base;       /* as the program sees it */
    size_t extent;
    art_runs runs;
    bool undecided;

    char *pages; /* of a destination */
    size_t pages_size;
    bool closed;
    art_site use;        /* by the host while the copy was undecided... */
    uint64_t used_after; /* ...and the newest task at that time; 0 if there was none */

    size_t pieces, piece_size; /* of a source: bytes of its one run, or else runs */
    uint64_t hashes[];
} watch;

static art_list watches; /* oldest first */
static size_t unended[ART_ROLES];

static art_range piece_range(const watch *source, size_t piece)
{
    const art_runs runs = source->runs;
    const size_t first = piece * source->piece_size;
    const size_t end =
        art_min(first + source->piece_size, runs.count == 1 ? runs.bytes : runs.count);
    return runs.count == 1 ? (art_range){first, end}
                           : (art_range){first * runs.stride, (end - 1) * runs.stride + runs.bytes};
}

typedef struct hashing {
    const watch *source;
    uint64_t *hashes;
} hashing;

static void hash_piece(void *context, size_t piece)
{
    const hashing *job = context;
    const watch *source = job->source;
    const char *bytes = source->block ? art_block_view(source->block, source->base) : source->base;
    const art_range range = piece_range(source, piece);
    uint64_t hash = 0;
    for (size_t at = range.begin; at < range.end; at += source->runs.stride)
        hash =
            art_hash_mix(hash, art_hash(bytes + at, art_min(source->runs.bytes, range.end - at)));
    job->hashes[piece] = hash;
}

static bool take_hashes(const watch *source, uint64_t *hashes)
{
    if (!source->block &&
        !(art_is_registered(source->base) && art_vm_seems_mapped(source->base, source->extent)))
        return false;
    hashing job = {source, hashes};
    if (source->extent >= PARALLEL_FROM)
        art_parallel_for(source->pieces, hash_piece, &job);
    else
        for (size_t piece = 0; piece < source->pieces; piece++) hash_piece(&job, piece);
    return true;
}

static size_t offset_of(const watch *watched)
{
    return watched->block ? (size_t)(watched->base - watched->block->base) : 0;
}

static bool work_may_be_changing(const watch *source)
{
    return art_is_being_written(source->base, source->extent) ||
           (unended[ART_ROLE_KERNEL] && art_is_mapped(source->base, 1));
}

/* Returns whether it has reported a change. */
static bool compare(const watch *source)
{
    static uint64_t now[MAX_PIECES];
    if (!source->pieces || source->undecided || work_may_be_changing(source) ||
        !take_hashes(source, now))
        return false;
    art_range changed = {SIZE_MAX, 0};
    for (size_t piece = 0; piece < source->pieces; piece++)
        if (now[piece] != source->hashes[piece])
            changed = (art_range){art_min(changed.begin, piece_range(source, piece).begin),
                                  piece_range(source, piece).end};
    if (!changed.end) return false;
    const art_mistake mistake = {
        ART_PENDING_HOST_BUFFER,
        source->block,
        offset_of(source) + changed.begin,
        changed.end - changed.begin,
        source->copy,
        .cause = "a queued copy reads its source when it runs, not when it is queued",
        .fix = "synchronize the stream, or an event after the copy, before you change or reuse the "
               "buffer"};
    art_report(&mistake, "the host changed the source of a queued copy before waiting for it");
    return true;
}

static void report_use(const watch *destination, art_site site)
{
    const art_mistake mistake = {
        ART_PENDING_HOST_BUFFER,
        destination->block,
        offset_of(destination),
        destination->extent,
        art_host_party("access", site),
        destination->copy,
        "a queued copy may not have run yet",
        "synchronize the stream, or an event after the copy, before you use the buffer"};
    art_report(&mistake, "the host used the destination of a queued copy before waiting for it");
}

static void close_pages(watch *destination)
{
    if (destination->pages_size && !destination->closed)
        destination->closed = art_vm_protect(destination->pages, destination->pages_size, false);
}

/* Those that another watch has closed too stay closed. */
static void open_pages(watch *destination)
{
    if (!destination->closed) return;
    destination->closed = false;
    const char *begin = destination->pages;
    const char *end = begin + destination->pages_size;
    ART_EACH(link, &watches)
    {
        const watch *other = ART_OWNER(link, watch, link);
        if (other->closed && other->pages <= begin && end <= other->pages + other->pages_size)
            return;
    }
    art_vm_protect(destination->pages, destination->pages_size, true);
    ART_EACH(link, &watches)
    {
        const watch *other = ART_OWNER(link, watch, link);
        if (other->closed && other->pages < end && begin < other->pages + other->pages_size)
            art_vm_protect(other->pages, other->pages_size, false);
    }
}

static void end_watch(watch *ended)
{
    art_unlink(&ended->link);
    open_pages(ended);
    free(ended);
}

/* Only pages with nothing else of the block in them: the host may use the rest, in system calls
 * too. */
static void choose_pages(watch *destination)
{
    const size_t page = art_page_size();
    const size_t offset = offset_of(destination);
    const size_t begin = art_round_up(offset, page);
    const size_t end = offset + destination->extent >= destination->block->size
                           ? art_round_up(destination->block->size, page)
                           : (offset + destination->extent) / page * page;
    if (begin >= end) return;
    destination->pages = destination->block->base + begin;
    destination->pages_size = end - begin;
}

static void end_superseded(const watch *latest)
{
    for (art_link *link = watches.last; link && !latest->undecided; link = link->previous) {
        watch *old = ART_OWNER(link, watch, link);
        if (old == latest || old->base != latest->base || old->extent != latest->extent ||
            old->position.slot != latest->position.slot || !old->pieces != !latest->pieces)
            continue;
        compare(old);
        end_watch(old);
        return;
    }
    if (watches.length > MAX_WATCHES) end_watch(ART_OWNER(watches.first, watch, link));
}

static void start_watch(const art_task *task, size_t index, const art_stamp *position)
{
    const art_span *span = &task->spans[index];
    const art_runs runs = art_runs_simplify(span->runs);
    const bool source = !(span->access & ART_WRITE);
    if (!source && (!task->blocks[index] || runs.count > 1)) return;
    const size_t units = runs.count == 1 ? runs.bytes : runs.count;
    const size_t piece_size = art_ceil_div(units, MAX_PIECES);
    const size_t pieces = source ? art_ceil_div(units, piece_size) : 0;
    watch *made = malloc(sizeof *made + pieces * sizeof(uint64_t));
    if (!made) return;
    *made = (watch){.position = *position,
                    .copy = art_party_of(task, source ? "read" : "write", span->name),
                    .block = task->blocks[index],
                    .base = span->base,
                    .extent = span->extent,
                    .runs = runs,
                    .undecided = !art_stamp_of(task),
                    .pieces = pieces,
                    .piece_size = piece_size};
    if (!source) choose_pages(made);
    if (source ? !take_hashes(made, made->hashes) : !made->pages_size) {
        free(made);
        return;
    }
    if (!made->undecided || !unended[ART_ROLE_CALLBACK]) close_pages(made);
    art_append(&watches, &made->link);
    end_superseded(made);
}

static bool is_pinned(const art_task *task, size_t index)
{
    const art_span *span = &task->spans[index];
    return span->extent && !span->list_runs && art_classify(span->base) == ART_PINNED;
}

/* A change that a task makes is not the host's; whether it is ordered is for races.c to say. So a
 * source that the task writes is compared for the last time as the task is submitted. */
static void end_sources_written_by(const art_task *task, bool only_if_changed)
{
    for (size_t i = 0; watches.first && i < task->span_count; i++) {
        const art_span *span = &task->spans[i];
        const char *begin = span->base;
        if (!(span->access & ART_WRITE) || !span->extent || art_classify(begin) != ART_PINNED)
            continue;
        ART_EACH(link, &watches)
        {
            watch *source = ART_OWNER(link, watch, link);
            if (source->pieces && source->base < begin + span->extent &&
                begin < source->base + source->extent && (!only_if_changed || compare(source)))
                end_watch(source);
        }
    }
}

/* A callback may give a system call what a copy behind it will overwrite. */
static void open_undecided_destinations(void)
{
    ART_EACH(link, &watches)
    {
        watch *each = ART_OWNER(link, watch, link);
        if (each->undecided) open_pages(each);
    }
}

void art_pinned_submitted(const art_task *task)
{
    const art_role role = task->type->role;
    if (!task->failure) end_sources_written_by(task, true);
    if (!unended[role]++ && role == ART_ROLE_CALLBACK) open_undecided_destinations();
    art_stamp position;
    if (!task->stream || task->failure || role != ART_ROLE_LIBRARY ||
        !art_finding_is_wanted(ART_PENDING_HOST_BUFFER) || !art_position_of(task, &position))
        return;
    for (size_t i = 0; i < task->span_count; i++)
        if (is_pinned(task, i)) start_watch(task, i, &position);
}

static void decide(watch *watched, const art_task *task)
{
    watched->undecided = false;
    if (watched->pieces) {
        if (art_follows_host_code(task, task->number)) take_hashes(watched, watched->hashes);
    } else if (watched->used_after && !art_follows_host_code(task, watched->used_after)) {
        report_use(watched, watched->use);
    } else {
        close_pages(watched);
    }
}

void art_pinned_stamped(const art_task *task)
{
    for (art_link *link = task->span_count ? watches.last : NULL; link; link = link->previous) {
        watch *each = ART_OWNER(link, watch, link);
        if (each->position.number < task->number) break;
        if (each->position.number == task->number) decide(each, task);
    }
}

void art_pinned_started(const art_task *task)
{
    end_sources_written_by(task, false);
}

void art_pinned_ended(const art_task *task)
{
    if (task->started) end_sources_written_by(task, false);
    unended[task->type->role] -= unended[task->type->role] > 0; /* it may be older than a reset */
    /* A kernel may write mapped memory through any pointer, and a dropped copy reads nothing. */
    if (task->started && task->type->role != ART_ROLE_KERNEL) return;
    ART_EACH(link, &watches)
    {
        watch *each = ART_OWNER(link, watch, link);
        if (task->started ? each->pieces && art_is_mapped(each->base, 1)
                          : each->position.number == task->number)
            end_watch(each);
    }
}

void art_pinned_host_learnt(void)
{
    ART_EACH(link, &watches)
    {
        watch *each = ART_OWNER(link, watch, link);
        if (!art_host_knows(&each->position)) continue;
        compare(each);
        end_watch(each);
    }
}

void art_pinned_conclude(void)
{
    ART_EACH(link, &watches)
    {
        if (compare(ART_OWNER(link, watch, link))) end_watch(ART_OWNER(link, watch, link));
    }
}

void art_pinned_forget(const art_block *block)
{
    if (!block) memset(unended, 0, sizeof unended);
    ART_EACH(link, &watches)
    {
        if (!block || ART_OWNER(link, watch, link)->block == block)
            end_watch(ART_OWNER(link, watch, link));
    }
}

bool art_pinned_trapped(const char *address, const art_site *site)
{
    ART_EACH(link, &watches)
    {
        watch *destination = ART_OWNER(link, watch, link);
        if (!destination->closed ||
            (uintptr_t)address - (uintptr_t)destination->pages >= destination->pages_size)
            continue;
        if (site && destination->undecided) {
            destination->use = *site;
            destination->used_after = art_newest_task();
        } else if (site) {
            report_use(destination, *site);
        }
        open_pages(destination);
        return true;
    }
    /* Another thread has ended the watch since the fault. */
    return art_vm_protect((char *)address - (uintptr_t)address % art_page_size(), art_page_size(),
                          true);
}
