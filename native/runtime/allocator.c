/* Descriptions of users' allocators, which are stored and never called. */
#include "os/array.h"
#include "runtime/handle.h"
#include "runtime/memory.h"

typedef struct description {
    aclrtAllocator object;
    aclrtAllocatorAllocFunc allocate;
    aclrtAllocatorFreeFunc release;
    aclrtAllocatorAllocAdviseFunc advise;
    aclrtAllocatorGetAddrFromBlockFunc address;
} description;

typedef struct registration {
    aclrtStream stream;
    aclrtAllocatorDesc handle;
    description snapshot;
} registration;

static const art_handle_kind description_kind = {"allocator description",
                                                 "aclrtAllocatorDestroyDesc", NULL};
static registration *registrations;
static size_t registration_count, registration_capacity;

void art_allocators_reset(void)
{
    registration_count = 0;
}

/* NULL after leaving a message, also if the other argument of the call is missing. */
static description *find(aclrtAllocatorDesc handle, const char *other, bool present)
{
    description *found = art_handle_get(&description_kind, handle);
    if (!found)
        art_handle_fail(ACL_ERROR_INVALID_PARAM, &description_kind, "allocatorDesc", handle);
    else if (!present)
        art_fail(ACL_ERROR_INVALID_PARAM, "%s is NULL", other);
    return present ? found : NULL;
}

static registration *registered_for(aclrtStream stream)
{
    for (size_t i = 0; i < registration_count; i++)
        if (registrations[i].stream == stream) return &registrations[i];
    return NULL;
}

aclrtAllocatorDesc aclrtAllocatorCreateDesc(void)
{
    ART_ENTER_CREATE();
    void *handle = NULL;
    if (!art_handle_new(&description_kind, sizeof(description), &handle))
        art_fail_no_memory(ACL_ERROR_BAD_ALLOC);
    return handle;
}

aclError aclrtAllocatorDestroyDesc(aclrtAllocatorDesc allocatorDesc)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    description *found = find(allocatorDesc, NULL, true);
    if (!found) return ACL_ERROR_INVALID_PARAM;
    art_handle_close(allocatorDesc);
    free(found);
    return ACL_SUCCESS;
}

aclError aclrtAllocatorSetObjToDesc(aclrtAllocatorDesc allocatorDesc, aclrtAllocator allocator)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    description *found = find(allocatorDesc, "allocator", allocator != NULL);
    if (found) found->object = allocator;
    return found ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtAllocatorSetAllocFuncToDesc(aclrtAllocatorDesc allocatorDesc,
                                          aclrtAllocatorAllocFunc func)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    description *found = find(allocatorDesc, "func", func != NULL);
    if (found) found->allocate = func;
    return found ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtAllocatorSetFreeFuncToDesc(aclrtAllocatorDesc allocatorDesc,
                                         aclrtAllocatorFreeFunc func)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    description *found = find(allocatorDesc, "func", func != NULL);
    if (found) found->release = func;
    return found ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtAllocatorSetAllocAdviseFuncToDesc(aclrtAllocatorDesc allocatorDesc,
                                                aclrtAllocatorAllocAdviseFunc func)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    description *found = find(allocatorDesc, "func", func != NULL);
    if (found) found->advise = func;
    return found ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtAllocatorSetGetAddrFromBlockFuncToDesc(aclrtAllocatorDesc allocatorDesc,
                                                     aclrtAllocatorGetAddrFromBlockFunc func)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    description *found = find(allocatorDesc, "func", func != NULL);
    if (found) found->address = func;
    return found ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtAllocatorRegister(aclrtStream stream, aclrtAllocatorDesc allocatorDesc)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    const description *found = find(allocatorDesc, "stream", stream != NULL);
    if (!found) return ACL_ERROR_INVALID_PARAM;
    if (!found->object || !found->allocate || !found->release || !found->address)
        return art_fail(
            ACL_ERROR_INVALID_PARAM,
            "allocatorDesc needs its object and its alloc, free and get-address functions set");
    registration *entry = registered_for(stream);
    if (!entry && !art_reserve((void *)&registrations, &registration_capacity,
                               registration_count + 1, sizeof *registrations))
        return art_fail_no_memory(ACL_ERROR_BAD_ALLOC);
    *(entry ? entry : &registrations[registration_count++]) =
        (registration){stream, allocatorDesc, *found};
    return ACL_SUCCESS;
}

aclError aclrtAllocatorGetByStream(aclrtStream stream, aclrtAllocatorDesc *allocatorDesc,
                                   aclrtAllocator *allocator, aclrtAllocatorAllocFunc *allocFunc,
                                   aclrtAllocatorFreeFunc *freeFunc,
                                   aclrtAllocatorAllocAdviseFunc *allocAdviseFunc,
                                   aclrtAllocatorGetAddrFromBlockFunc *getAddrFromBlockFunc)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    ART_REQUIRE(allocatorDesc, ACL_ERROR_INVALID_PARAM);
    ART_REQUIRE(stream, ACL_ERROR_INVALID_PARAM);
    const registration *entry = registered_for(stream);
    if (!entry)
        return art_fail(ACL_ERROR_INVALID_PARAM, "stream=%p has no registered allocator", stream);
    *allocatorDesc = entry->handle;
    if (allocator) *allocator = entry->snapshot.object;
    if (allocFunc) *allocFunc = entry->snapshot.allocate;
    if (freeFunc) *freeFunc = entry->snapshot.release;
    if (allocAdviseFunc) *allocAdviseFunc = entry->snapshot.advise;
    if (getAddrFromBlockFunc) *getAddrFromBlockFunc = entry->snapshot.address;
    return ACL_SUCCESS;
}

aclError aclrtAllocatorUnregister(aclrtStream stream)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    ART_REQUIRE(stream, ACL_ERROR_INVALID_PARAM);
    registration *entry = registered_for(stream);
    if (entry) *entry = registrations[--registration_count];
    return ACL_SUCCESS;
}
