/* Sorted arrays of records that begin with a phys2d_id, with binary search. */
#ifndef P2_BY_ID_H
#define P2_BY_ID_H

#include "base/array.h"

#include <phys2d/base.h>

/* False if out of memory. A new world's ids all but always rise, so this seldom moves anything. */
#define P2_ADD_BY_ID(array, record)                                                                \
    (P2_PUSH(array, record) &&                                                                     \
     (p2_sort_last_into_place((array).at, (array).count, sizeof(record)), true))

/* The record with that id, or NULL. */
#define P2_FIND_BY_ID(array, id)                                                                   \
    ((array).count ? bsearch(&(id), (array).at, (array).count, sizeof *(array).at, p2_compare_ids) \
                   : NULL)

static inline int p2_compare_ids(const void *a, const void *b)
{
    uint64_t first = ((const phys2d_id *)a)->bits, second = ((const phys2d_id *)b)->bits;
    return (first > second) - (first < second);
}

static inline void p2_sort_last_into_place(void *records, size_t count, size_t size)
{
    char *first = records, *at = first + (count - 1) * size;
    for (; at > first && p2_compare_ids(at - size, at) > 0; at -= size)
        p2_swap_bytes(at - size, at, size);
}

#endif
