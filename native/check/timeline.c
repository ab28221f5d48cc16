/* The timeline, in Chrome's trace format. Each call and task is written as it ends, and leaves the
 * file whole JSON, so a program that crashes or is killed keeps its trace. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check/observers.h"
#include "os/thread.h"
#include "runtime/memory.h"
#include "runtime/settings.h"
#include "runtime/state.h"
#include "runtime/stream.h"

enum { FIRST_STREAM_TRACK = 1 << 30 };

static const char ending[] = "\n]}\n";

static struct {
    art_text path, pending;
    int descriptor; /* 0 until the first write, and negative if that failed */
    int pid;
    off_t length; /* of the file, without its ending */
    uint64_t arrows, generation;
    bool stream_named[ART_MAX_DEVICES][ART_MAX_STREAMS];
} trace;

/* A file that exists may be another process's, so this one then puts its id into the name. */
static int create_file(void)
{
    const char *path = trace.path.chars;
    const char *name = strrchr(path, '/') + 1;
    const char *suffix = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    for (int attempt = 0; descriptor < 0 && errno == EEXIST && attempt < 1000; attempt++) {
        art_text own = {0};
        art_text_add(&own, "%.*s.%d%s%.0d%s", (int)(suffix - path), path, trace.pid,
                     attempt ? "-" : "", attempt, suffix);
        descriptor = open(art_text_chars(&own), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        art_text_free(&own);
    }
    if (descriptor != 0) return descriptor;
    descriptor = fcntl(0, F_DUPFD_CLOEXEC, 1);
    close(0);
    return descriptor;
}

static bool write_at_end(const char *text, size_t length)
{
    return pwrite(trace.descriptor, text, length, trace.length) == (ssize_t)length;
}

/* `events` has the ending. If the disk is full they are lost, and the file ends as it did. */
static void append(const char *events, size_t length)
{
    if (write_at_end(events, length))
        trace.length += (off_t)(length - strlen(ending));
    else if (ftruncate(trace.descriptor, trace.length) == 0)
        write_at_end(ending, strlen(ending));
}

static void write_pending(void)
{
    if (!trace.descriptor) {
        trace.descriptor = create_file();
        char opening[160];
        snprintf(opening, sizeof opening,
                 "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\","
                 "\"args\":{\"name\":\"ascendrt\"}}%s",
                 trace.pid, ending);
        append(opening, strlen(opening));
    }
    art_text_add(&trace.pending, "%s", ending);
    if (!trace.pending.has_gap) append(trace.pending.chars, trace.pending.length);
    trace.pending.length = 0;
    trace.pending.has_gap = false;
}

/* Times are printed as integers, since the program's locale may write a decimal comma. */
static void add_time(const char *key, uint64_t nanoseconds)
{
    art_text_add(&trace.pending, ",\"%s\":%llu.%03u", key, (unsigned long long)(nanoseconds / 1000),
                 (unsigned)(nanoseconds % 1000));
}

/* The caller closes the brace. */
static void open_event(char phase, uint32_t track, const char *name, uint64_t time)
{
    art_text_add(&trace.pending, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%u,\"name\":", phase,
                 trace.pid, track);
    art_text_add_json(&trace.pending, name);
    add_time("ts", time);
}

static uint32_t host_track(void)
{
    static _Thread_local uint64_t named_in;
    static _Thread_local uint32_t number;
    if (named_in == trace.generation) return number;
    named_in = trace.generation;
    number = art_thread_number();
    open_event('M', number, "thread_name", 0);
    art_text_add(&trace.pending, ",\"args\":{\"name\":\"host thread %u\"}}", number);
    return number;
}

static uint32_t stream_track(int device, uint32_t id)
{
    const uint32_t track = FIRST_STREAM_TRACK + (uint32_t)device * ART_MAX_STREAMS + id;
    if (trace.stream_named[device][id]) return track;
    trace.stream_named[device][id] = true;
    open_event('M', track, "thread_name", 0);
    art_text_add(&trace.pending, ",\"args\":{\"name\":\"device %d stream %u\"}}", device, id);
    return track;
}

static void add_slice(uint32_t track, const char *name, uint64_t began, const art_site *site,
                      aclError failure)
{
    open_event('X', track, name, began);
    add_time("dur", art_now() - began);
    art_text_add(&trace.pending, ",\"args\":{");
    if (site->file) {
        art_text_add(&trace.pending, "\"line\":%u,\"file\":", site->line);
        art_text_add_json(&trace.pending, site->file);
    }
    if (failure) art_text_add(&trace.pending, "%s\"failed\":%d", site->file ? "," : "", failure);
    art_text_add(&trace.pending, "}}");
}

static void call_began(art_call *call, int natural_failure)
{
    (void)natural_failure;
    call->began = art_now();
}

static void call_ended(const art_call *call)
{
    /* A process that only reads its settings, as `ascendrt run` does, should not take the file. */
    const char *name = art_public_name(call);
    if (!call->began || !name || (!trace.descriptor && strcmp(name, "ascendrtReset") == 0)) return;
    add_slice(host_track(), name, call->began, &call->site, call->status);
    write_pending();
}

static void started(art_task *task)
{
    task->started_at = art_now();
}

static void add_arrow(const art_signal *signal, uint32_t track, uint64_t arrival)
{
    trace.arrows++;
    open_event('s', stream_track(signal->device, signal->stream), "wait", signal->time);
    art_text_add(&trace.pending, ",\"cat\":\"order\",\"id\":%llu}",
                 (unsigned long long)trace.arrows);
    open_event('f', track, "wait", arrival);
    art_text_add(&trace.pending, ",\"cat\":\"order\",\"id\":%llu,\"bp\":\"e\"}",
                 (unsigned long long)trace.arrows);
}

static void ended(art_task *task)
{
    if (!task->stream || !task->started_at) return;
    const uint32_t track = stream_track(task->stream->context->device, task->stream->id);
    const uint64_t arrival = art_now();
    add_slice(track, task->name, task->started_at, &task->site, task->failure);
    if (task->awaits && task->awaits->time && !task->failure)
        add_arrow(task->awaits, track, arrival);
    write_pending();
}

static void count_memory(art_block *block)
{
    if (block->arena->kind == ART_PINNED_MEMORY) return;
    open_event('C', 0, "device memory", art_now());
    art_text_add(&trace.pending, ",\"args\":{\"device %d\":%zu}}", block->device,
                 art_device_memory_used(block->device));
}

static const art_observer timeline = {.call_began = call_began,
                                      .call_ended = call_ended,
                                      .allocated = count_memory,
                                      .freed = count_memory,
                                      .started = started,
                                      .ended = ended};

static void forget_file(void)
{
    const uint64_t generation = trace.generation;
    if (!trace.path.length) return;
    if (trace.descriptor > 0) close(trace.descriptor);
    art_text_free(&trace.path);
    art_text_free(&trace.pending);
    memset(&trace, 0, sizeof trace);
    trace.generation = generation;
}

/* Absolute, since the program may change directory before the first write. */
static void add_path(art_text *path, const char *setting)
{
    char directory[4096];
    if (*setting != '/')
        art_text_add(path, "%s/", getcwd(directory, sizeof directory) ? directory : ".");
    for (const char *at = setting; *at; at++) {
        if (at[0] == '%' && at[1] == 'p') {
            art_text_add(path, "%d", (int)getpid());
            at++;
        } else {
            art_text_add(path, "%c", *at);
        }
    }
}

static bool can_create(char *path)
{
    struct stat status;
    char *slash = path ? strrchr(path, '/') : NULL;
    if (!slash || (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) return false;
    const char kept = slash[1];
    slash[1] = '\0';
    const bool writable = access(path, W_OK) == 0;
    slash[1] = kept;
    return writable;
}

const art_observer *art_timeline_start(art_text *error)
{
    const char *setting = art_setting("ASCENDRT_TRACE");
    art_text path = {0};
    if (setting) add_path(&path, setting);
    if (path.has_gap) art_text_free(&path);
    struct stat status;
    /* After ascendrtReset, the process goes on with its own file. */
    const bool goes_on = trace.descriptor > 0 &&
                         strcmp(art_text_chars(&path), trace.path.chars) == 0 &&
                         fstat(trace.descriptor, &status) == 0 && status.st_nlink;
    if (!goes_on) forget_file();
    if (goes_on || !setting || !can_create(path.chars)) {
        art_text_free(&path);
        if (goes_on || !setting) return goes_on ? &timeline : NULL;
        art_setting_refuse(error, "ASCENDRT_TRACE", setting);
        art_text_add(error, "the path of a file in a directory that exists and can be written");
        return NULL;
    }
    trace.path = path;
    trace.pid = getpid();
    trace.generation++;
    return &timeline;
}

void art_timeline_after_fork(void)
{
    forget_file();
}
