#include "check/host_access.h"

#include "check/written.h"
#include "os/thread.h"
#include "os/vm.h"
#include "runtime/kernel.h"

#define KERNEL_DELAY (50 * ART_MILLISECOND)

static art_list opened; /* arenas */
static size_t running_kernels;

void art_kernel_queued(art_task *task)
{
    task->not_before = art_now() + KERNEL_DELAY;
}

void art_kernel_started(art_task *task)
{
    running_kernels += task->type->role == ART_ROLE_KERNEL;
}

void art_kernel_stopped(const art_task *task)
{
    if (((const art_kernel *)task->args)->epoch != art_epoch()) return;
    running_kernels--;
    /* Between two kernels, closing and reopening would cost more than many kernels do. */
    if (!art_any_kernel_without_spans(UINT64_MAX)) art_close_device_memory();
}

void art_close_device_memory(void)
{
    while (!running_kernels && opened.first) {
        const art_arena *arena = ART_OWNER(art_pop(&opened), art_arena, opened);
        art_vm_protect(arena->base, arena->size, false);
    }
}

bool art_device_trapped(art_arena *arena, const char *address, const art_site *site)
{
    art_append(&opened, &arena->opened);
    if (site) art_note_unseen_writer();
    if (!site || !art_finding_is_wanted(ART_HOST_ACCESS))
        return art_vm_protect(arena->base, arena->size, true);

    const art_block *block = art_block_find(address);
    const art_mistake mistake = {
        ART_HOST_ACCESS,
        block,
        (size_t)(address - block->base),
        1,
        art_host_party("access", *site),
        .cause = "device memory is not in the host's address space, so on hardware this crashes",
        .fix = "move the data with aclrtMemcpy, or allocate it with aclrtMemAllocManaged"};
    art_report(&mistake, "host code dereferenced device memory");

    /* Only this block's pages, so that an access to another is seen too. */
    const size_t page = art_page_size();
    const size_t begin =
        art_min((size_t)(address - arena->base), (size_t)(block->base - arena->base)) / page * page;
    const size_t end = art_round_up(art_max((size_t)(address - arena->base) + 1,
                                            (size_t)(block->base - arena->base) + block->padded),
                                    page);
    return art_vm_protect(arena->base + begin, end - begin, true) ||
           art_vm_protect(arena->base, arena->size, true);
}

void art_host_access_reset(void)
{
    while (art_pop(&opened)) continue;
    running_kernels = 0;
}
