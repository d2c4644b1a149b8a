/* Versioned public records. Each begins with its struct_size, so a program and a library of
 * different releases can exchange the fields that both know. */
#ifndef P2_RECORD_H
#define P2_RECORD_H

#include <phys2d/base.h>

#include <string.h>

/* Copies the fields that both records have, and leaves each one's size alone. To read a caller's
 * record, copy it over one that holds the defaults. Fails if either is missing or has no size. */
static inline phys2d_status p2_record_copy(void *to, const void *from)
{
    if (!to || !from)
        return PHYS2D_ERR_RANGE;
    size_t to_size = *(const size_t *)to, from_size = *(const size_t *)from;
    size_t shared = to_size < from_size ? to_size : from_size;
    if (shared <= sizeof(size_t))
        return PHYS2D_ERR_RANGE;
    memcpy((size_t *)to + 1, (const size_t *)from + 1, shared - sizeof(size_t));
    return PHYS2D_OK;
}

#endif
