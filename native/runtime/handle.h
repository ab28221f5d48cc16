/* The handle table. A handle encodes a slot and its generation and is never dereferenced, so a
 * stale, foreign or made-up one is always recognised. Needs the runtime lock. */
#ifndef ART_RUNTIME_HANDLE_H
#define ART_RUNTIME_HANDLE_H

#include "runtime/call.h"

/* One static instance per kind of object; its address is the kind. */
typedef struct art_handle_kind {
    const char *name;      /* as in "the stream was destroyed" */
    const char *destroyer; /* the call that releases one; NULL if it cannot leak */
    /* Frees the object at ascendrtReset, without waiting or unlocking. Device memory needs no
     * freeing then. NULL means free(). */
    void (*discard)(void *object);
} art_handle_kind;

/* A handle for `object`, or NULL if memory has run out. */
void *art_handle_open(const art_handle_kind *kind, void *object);

/* Allocates a zeroed object of `size` bytes with a handle. NULL if memory has run out. */
void *art_handle_new(const art_handle_kind *kind, size_t size, void **handle);

/* The object, or NULL unless `handle` is a live handle of this kind. */
void *art_handle_get(const art_handle_kind *kind, const void *handle);

/* Whether art_handle_get would find it, given its kind. */
bool art_handle_is_live(const void *handle);

/* Gives a handle another object. With NULL it reads as destroyed until it gets one again. */
void art_handle_rebind(const void *handle, void *object);

/* Ends a live handle. The object remains the caller's to free. */
void art_handle_close(const void *handle);

/* art_fail for a handle that art_handle_get refused: says whether `argument` is NULL, destroyed,
 * of another kind, or no handle at all. */
int art_handle_fail(int status, const art_handle_kind *kind, const char *argument,
                    const void *handle);

#ifdef __clang_analyzer__ /* as for art_fail */
#define art_handle_fail(status, ...) (art_handle_fail(status, __VA_ARGS__), (int)(status))
#endif

/* The same with the status that the runtime's own calls give. */
static inline aclError art_handle_refuse(const art_handle_kind *kind, const char *argument,
                                         const void *handle)
{
    if (handle) ART_TRY(art_check_not_forked());
    const aclError status = handle ? ACL_ERROR_RT_INVALID_HANDLE : ACL_ERROR_INVALID_PARAM;
    art_handle_fail(status, kind, argument, handle);
    return status;
}

typedef struct art_handle_entry {
    const art_handle_kind *kind;
    void *object;
    art_site created;
} art_handle_entry;

/* Steps through the live handles; start with *cursor = 0. Closing handles meanwhile is safe. */
bool art_handle_next(size_t *cursor, art_handle_entry *entry);

/* Tells observers that a live handle is about to go without its destroyer having been called. */
void art_handle_leaked(const void *handle);

/* Ends every handle. A forked child cannot trust the objects, so it does not discard them. */
void art_handles_reset(bool discard);

#endif
