#include "check/leaks.h"

#include <stdio.h>

#include "check/allocation.h"
#include "runtime/binding.h"
#include "runtime/device.h"
#include "runtime/memory.h"
#include "runtime/settings.h"
#include "runtime/wait.h"

void art_report_leaked_block(const art_block *block)
{
    if (block->internal) return;
    const bool pinned = block->arena->kind == ART_PINNED_MEMORY;
    const art_mistake mistake = {ART_LEAK,
                                 block,
                                 0,
                                 block->size,
                                 {.site = block->allocated_at},
                                 .fix = pinned
                                            ? "free it with aclrtFreeHost"
                                            : "free it with aclrtFree, before the device is reset"};
    art_report(&mistake, "%zu bytes of %s memory were never freed", block->size,
               pinned ? "pinned host" : "device");
}

void art_report_leaked_handle(const art_handle_entry *entry)
{
    char fix[96];
    snprintf(fix, sizeof fix, "release it with %s", entry->kind->destroyer);
    art_report(
        &(art_mistake){ART_LEAK, .here = art_host_party("created", entry->created), .fix = fix},
        "this %s was never destroyed", entry->kind->name);
}

static bool is_waiting(const art_task *task)
{
    return task->started && (task->awaits || task->type->role == ART_ROLE_VALUE_WAIT);
}

/* Visits the first task of each stream that has one, until `visit` returns false. */
static bool each_first_task(bool (*visit)(const art_task *task))
{
    for (int id = 0; id < (int)art_settings.visible_devices; id++) {
        ART_EACH(context, &art_device_at(id)->contexts)
        {
            ART_EACH(stream, &ART_OWNER(context, art_context, link)->streams)
            {
                const art_task *first = art_first_task(ART_OWNER(stream, art_stream, link));
                if (first && !visit(first)) return false;
            }
        }
    }
    return true;
}

static bool report_wait(const art_task *task)
{
    const art_mistake mistake = {ART_LEAK, .here = art_party_of(task, "wait", NULL),
                                 .cause = "no queued work is left that could end this wait",
                                 .fix = "queue the record or write that it waits for"};
    art_report(&mistake, "stream %u is blocked, so its %zu queued tasks never finish",
               task->stream->id, task->stream->tasks.length);
    return true;
}

void art_report_all_leaks(void)
{
    ART_EACH(link, art_live_blocks()) art_report_leaked_block(ART_OWNER(link, art_block, link));
    art_handle_entry entry;
    for (size_t cursor = 0; art_handle_next(&cursor, &entry);)
        if (entry.kind->destroyer) art_report_leaked_handle(&entry);
    if (each_first_task(is_waiting)) each_first_task(report_wait);
}

static bool has_settled(const void *unused)
{
    (void)unused;
    return each_first_task(is_waiting);
}

static bool report_unfinished(const art_task *task)
{
    const art_mistake mistake = {ART_LEAK, .here = art_party_of(task, "queued", NULL),
                                 .fix = "let it end, and synchronize the stream"};
    art_report(&mistake, "stream %u is blocked by work that does not end", task->stream->id);
    return true;
}

void ascendrt_settle(int32_t timeout)
{
    ART_ENTER_INFALLIBLE();
    const art_condition settled = {.holds = has_settled, .deadline = art_deadline(timeout)};
    if (art_settings.checking && art_wait(&settled) == ACL_ERROR_RT_WAIT_TIMEOUT)
        each_first_task(report_unfinished);
}
