/* What a fault means: a protected page of the checker, a failed kernel, or nothing of ours. */
#include <signal.h>

#include "os/faults.h"
#include "os/symbols.h"
#include "runtime/kernel.h"
#include "runtime/observer.h"
#include "runtime/state.h"

static _Atomic bool pages_may_be_protected;

static bool resolve_by_observers(const art_fault *fault)
{
    const bool locked = art_self.locked;
    art_site site = {.call = ""};
    if (locked && art_current_call())
        site = art_current_call()->site;
    else if (!locked && art_self.block)
        art_lock();
    else if (!locked)
        art_lock_and_locate(NULL, &site);
    bool resolved = false;
    art_arena *arena = art_arena_find(fault->address);
    if (arena && !art_self.block && !site.file && !site.address)
        site.address = art_program_frame(fault->instruction);
    if (arena) ART_NOTIFY(trapped, arena, fault->address, art_self.block ? NULL : &site, &resolved);
    if (!locked) art_unlock();
    return resolved;
}

static bool handle(const art_fault *fault)
{
    if (fault->signal == SIGSEGV && pages_may_be_protected && resolve_by_observers(fault))
        return true;
    if (!art_self.block) return false;
    if (fault->signal == SIGSEGV || fault->signal == SIGBUS)
        art_block_leave("it touched the bad address %p", fault->address);
    if (fault->signal == SIGABRT) art_block_leave("it aborted, or an assertion failed");
    art_block_leave(fault->signal == SIGFPE ? "it divided an integer by zero"
                                            : "it ran into a trap instruction");
}

void art_catch_faults(bool every_kind)
{
    if (!every_kind) pages_may_be_protected = true;
    art_faults_catch(handle, every_kind ? ART_FAULT_SIGNALS : 1);
}
