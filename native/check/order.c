#include "check/order.h"

#include <stdatomic.h>

#include "os/array.h"

/* Every note is in a list and knows its owner's pointer to it, so that a reset can end them all. */
typedef struct note {
    art_link link;
    void **owner;
    art_stamp stamp; /* a task's own; the setter of a signal; a stream's latest finished task */
} note;

typedef struct task_note {
    note base;
    art_link unchecked;
    const art_task *task;
    art_clock *host; /* at its submission */
    uint64_t host_version;
    bool stamped;
} task_note;

typedef struct stream_note {
    note base;
    art_clock *clock; /* what happens before its next task */
    uint64_t host_version;
    const art_task *undecided; /* the wait that the tasks behind it need to end */
    const art_stream *stream;
    uint32_t slot;
} stream_note;

typedef struct art_word {
    size_t offset;
    uint64_t value; /* that the writer left */
    art_stamp writer;
} art_word;

static struct {
    void (*stamped)(art_task *task);
    art_list tasks, streams, signals;
    art_list unchecked; /* tasks with accesses to come, oldest first */
    art_clock *host;
    uint64_t host_version;
    bool *slot_taken;
    size_t slot_capacity;
} order;

void art_order_start(void (*stamped)(art_task *task))
{
    order.stamped = stamped;
    order.host_version = 1;
    art_clocks_incomplete = false;
}

static void *attach(void **owner, size_t size, art_list *list)
{
    note *made = calloc(1, size);
    art_clocks_incomplete |= !made;
    if (!made) return NULL;
    made->owner = owner;
    art_append(list, &made->link);
    return *owner = made;
}

static void detach(note *ended)
{
    if (ended->link.list == &order.tasks) {
        art_unlink(&((task_note *)ended)->unchecked);
        art_clock_release(((task_note *)ended)->host);
    } else if (ended->link.list == &order.streams) {
        art_clock_release(((stream_note *)ended)->clock);
    }
    *ended->owner = NULL;
    art_unlink(&ended->link);
    art_clock_release(ended->stamp.before);
    free(ended);
}

void art_order_stop(void)
{
    ART_EACH(link, &order.tasks) detach((note *)link);
    ART_EACH(link, &order.streams) detach((note *)link);
    ART_EACH(link, &order.signals) detach((note *)link);
    art_clock_release(order.host);
    free(order.slot_taken);
    memset(&order, 0, sizeof order);
}

const art_stamp *art_stamp_of(const art_task *task)
{
    const task_note *noted = task->note;
    return noted && noted->stamped ? &noted->base.stamp : NULL;
}

bool art_position_of(const art_task *task, art_stamp *position)
{
    const note *noted = task->note;
    if (noted) *position = (art_stamp){NULL, noted->stamp.number, noted->stamp.slot};
    return noted != NULL;
}

bool art_host_knows(const art_stamp *stamp)
{
    return art_clocks_incomplete || art_clock_knows(order.host, stamp->slot, stamp->number);
}

bool art_follows_host_code(const art_task *task, uint64_t newest)
{
    const art_clock *before = art_stamp_of(task)->before;
    for (uint32_t slot = 0; before && slot < before->length; slot++)
        if (before->known[slot] > newest) return true;
    return art_clocks_incomplete;
}

const art_clock *art_order_floor(uint64_t *version)
{
    const task_note *oldest =
        order.unchecked.first ? ART_OWNER(order.unchecked.first, task_note, unchecked) : NULL;
    *version = oldest ? oldest->host_version : order.host_version;
    return oldest ? oldest->host : order.host;
}

static bool host_learns(const art_stamp *stamp)
{
    const bool learnt = art_clock_learn(&order.host, stamp);
    order.host_version += learnt;
    return learnt;
}

/* A slot can be reused: the host knows all of its last stream, and numbers only grow. */
static stream_note *note_of_stream(art_stream *stream)
{
    if (stream->note) return stream->note;
    uint32_t slot = ART_FIRST_STREAM_SLOT;
    while (slot < order.slot_capacity && order.slot_taken[slot]) slot++;
    const bool room =
        art_reserve((void *)&order.slot_taken, &order.slot_capacity, slot + 1, sizeof(bool));
    stream_note *made = room ? attach(&stream->note, sizeof *made, &order.streams) : NULL;
    if (!made) return NULL;
    order.slot_taken[slot] = true;
    made->slot = slot;
    made->stream = stream;
    return made;
}

static art_word *find_word(const art_task *task, bool create)
{
    art_allocation *allocation = art_allocation_of(task->blocks[0]);
    if (!allocation || task->failure) return NULL;
    const size_t offset = (size_t)((const char *)task->spans[0].base - task->blocks[0]->base);
    for (size_t i = 0; i < allocation->word_count; i++)
        if (allocation->words[i].offset == offset) return &allocation->words[i];
    if (!create || !art_reserve((void *)&allocation->words, &allocation->word_capacity,
                                allocation->word_count + 1, sizeof(art_word)))
        return NULL;
    allocation->words[allocation->word_count].offset = offset;
    return &allocation->words[allocation->word_count++];
}

void art_words_free(art_allocation *allocation)
{
    for (size_t i = 0; i < allocation->word_count; i++)
        art_clock_release(allocation->words[i].writer.before);
    free(allocation->words);
}

/* Fails while a library task is writing the word, as one may be even after its stream is gone. A
 * kernel may be writing it too: a stale value only makes the checker more lenient. */
static bool read_word(const art_block *block, const art_word *word, uint64_t *value)
{
    const char *address = block->base + word->offset;
    if (art_is_being_written(address, sizeof *value)) return false;
    *value = atomic_load((_Atomic uint64_t *)art_block_view(block, address));
    return true;
}

static void note_written_words(const art_task *task, const art_stamp *stamp)
{
    for (size_t i = 0; i < task->span_count; i++) {
        const art_allocation *allocation = art_allocation_of(task->blocks[i]);
        if (!allocation || !(task->spans[i].access & ART_WRITE)) continue;
        const size_t begin = (size_t)((const char *)task->spans[i].base - task->blocks[i]->base);
        for (size_t w = 0; w < allocation->word_count; w++) {
            art_word *word = &allocation->words[w];
            if (word->offset + sizeof(uint64_t) <= begin ||
                word->offset >= begin + task->spans[i].extent)
                continue;
            const bool settled = read_word(task->blocks[i], word, &word->value);
            art_stamp_assign(&word->writer, settled ? stamp : &(art_stamp){0});
        }
    }
}

static void learn_all_of_the_host(art_clock **clock)
{
    art_clock_join(clock, order.host);
    art_clock_learn(clock, &(art_stamp){NULL, art_newest_task() + 1, ART_HOST_CODE_SLOT});
}

/* When the writer of an awaited word is unknown, anything that has begun may have been it. */
static void learn_all_that_has_begun(art_clock **clock)
{
    learn_all_of_the_host(clock);
    ART_EACH(link, &order.streams)
    {
        const stream_note *other = (stream_note *)link;
        const art_task *first = art_first_task(other->stream);
        const art_stamp *running = first && first->started ? art_stamp_of(first) : NULL;
        art_clock_learn(clock, running ? running : &other->base.stamp);
    }
}

static void learn_what_was_awaited(stream_note *stream, const art_task *wait)
{
    if (wait->awaits) {
        const note *setter = wait->awaits->note;
        if (setter && !wait->failure) art_clock_learn(&stream->clock, &setter->stamp);
    } else if (wait->type->role == ART_ROLE_CALLBACK) {
        learn_all_of_the_host(&stream->clock);
    } else if (!wait->failure) {
        const art_word *word = find_word(wait, false);
        uint64_t value;
        if (word && word->writer.number && read_word(wait->blocks[0], word, &value) &&
            value == word->value)
            art_clock_learn(&stream->clock, &word->writer);
        else
            learn_all_that_has_begun(&stream->clock);
    }
}

static void give_stamp(art_task *task, art_clock *before)
{
    task_note *noted = task->note;
    noted->base.stamp.before = art_clock_hold(before);
    noted->stamped = true;
    if (task->sets && task->sets->once) art_order_signal_set(task->sets, task);
    order.stamped(task);
    if (task->type->role != ART_ROLE_KERNEL) art_unlink(&noted->unchecked);
}

static void stamp_in_stream(stream_note *stream, art_task *task)
{
    const task_note *noted = task->note;
    if (!noted) return;
    if (stream->host_version != noted->host_version) art_clock_join(&stream->clock, noted->host);
    stream->host_version = noted->host_version;
    const art_role role = task->type->role;
    if (task->awaits && task->awaits->once && task->awaits->note)
        learn_what_was_awaited(stream, task);
    else if (task->awaits || role == ART_ROLE_CALLBACK || role == ART_ROLE_VALUE_WAIT)
        stream->undecided = task;
    give_stamp(task, stream->clock);
}

void art_order_submitted(art_task *task)
{
    stream_note *stream = task->stream ? note_of_stream(task->stream) : NULL;
    art_clocks_incomplete |= task->stream && !stream;
    task_note *noted =
        task->stream && !stream ? NULL : attach(&task->note, sizeof *noted, &order.tasks);
    if (!noted) return;
    noted->task = task;
    noted->base.stamp = (art_stamp){NULL, task->number, stream ? stream->slot : ART_HOST_SLOT};
    noted->host = art_clock_hold(order.host);
    noted->host_version = order.host_version;
    art_append(&order.unchecked, &noted->unchecked);
    if (task->span_count && task->spans[0].access & ART_SIGNAL) find_word(task, true);
    if (!stream) {
        give_stamp(task, order.host);
        host_learns(&noted->base.stamp);
    } else if (!stream->undecided) {
        stamp_in_stream(stream, task);
    }
}

static void end_in_stream(stream_note *stream, const art_task *task, task_note *noted)
{
    if (stream->undecided == task) {
        if (task->started) learn_what_was_awaited(stream, task);
        stream->undecided = NULL;
        /* Who knows of the wait's end knows what it waited for. */
        art_stamp_assign(&noted->base.stamp,
                         &(art_stamp){stream->clock, task->number, stream->slot});
        for (art_link *next = task->link.next; next && !stream->undecided; next = next->next)
            stamp_in_stream(stream, ART_OWNER(next, art_task, link));
    }
    if (task->number > stream->base.stamp.number)
        art_stamp_assign(&stream->base.stamp, &noted->base.stamp);
}

void art_order_ended(art_task *task)
{
    task_note *noted = task->note;
    if (!noted) return;
    if (task->stream && task->stream->note) end_in_stream(task->stream->note, task, noted);
    if (task->started && !task->failure) note_written_words(task, &noted->base.stamp);
    detach(&noted->base);
}

void art_order_signal_set(art_signal *signal, const art_task *setter)
{
    const art_stamp *stamp = art_stamp_of(setter);
    note *noted = signal->note || !stamp ? signal->note
                                         : attach(&signal->note, sizeof *noted, &order.signals);
    if (noted && stamp) art_stamp_assign(&noted->stamp, stamp);
}

void art_order_signal_freed(art_signal *signal)
{
    if (signal->note) detach(signal->note);
}

bool art_order_host_saw_stream(const art_stream *stream)
{
    return stream->note && host_learns(&((note *)stream->note)->stamp);
}

bool art_order_host_saw_signal(const art_signal *signal)
{
    return signal->note && host_learns(&((note *)signal->note)->stamp);
}

bool art_order_stream_closed(art_stream *stream)
{
    stream_note *noted = stream->note;
    if (!noted) return false;
    const bool learnt = host_learns(&noted->base.stamp);
    order.slot_taken[noted->slot] = false;
    detach(&noted->base);
    return learnt;
}

bool art_find_unstamped_use(const art_block *block, const art_task **task, size_t *span_index)
{
    ART_EACH(link, &order.unchecked)
    {
        const task_note *noted = ART_OWNER(link, task_note, unchecked);
        *task = noted->task;
        for (*span_index = 0; !noted->stamped && *span_index < (*task)->span_count; ++*span_index)
            if ((*task)->blocks[*span_index] == block) return true;
    }
    return false;
}
