/* Intrusive lists. A zeroed list is empty, and a zeroed link is in no list. */
#ifndef ART_OS_LIST_H
#define ART_OS_LIST_H

#include <stddef.h>

typedef struct art_link {
    struct art_link *previous, *next;
    struct art_list *list;
} art_link;

typedef struct art_list {
    art_link *first, *last;
    size_t length;
} art_list;

/* The structure that holds `member` at `pointer`. */
#define ART_OWNER(pointer, type, member) \
    ((type *)(void *)((char *)(pointer) - offsetof(type, member)))

/* Visits each link. The body may unlink the current one. */
// NOLINTBEGIN(bugprone-macro-parentheses): `link` is a name to declare
#define ART_EACH(link, of)                                                                  \
    for (art_link *link = (of)->first, *link##_next; link && (link##_next = link->next, 1); \
         link = link##_next)
// NOLINTEND(bugprone-macro-parentheses)

static inline void art_unlink(art_link *link)
{
    art_list *list = link->list;
    if (!list) return;
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
    list->length--;
    *link = (art_link){0};
}

/* Moves the link to the end of `list`. */
static inline void art_append(art_list *list, art_link *link)
{
    art_unlink(link);
    *link = (art_link){list->last, NULL, list};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
    list->length++;
}

/* Removes and returns the first link, or NULL. */
static inline art_link *art_pop(art_list *list)
{
    art_link *link = list->first;
    if (!link) return NULL;
    list->first = link->next;
    *(link->next ? &link->next->previous : &list->last) = NULL;
    list->length--;
    *link = (art_link){0};
    return link;
}

#endif
