/* A binary min-heap, in an array that the caller owns and grows.
 *
 * Removal is Floyd's bottom-up variant: the hole sinks to a leaf and the last item rises from
 * there, which spares a branch that is hard to predict. Everything is inlined, so the item size and
 * the comparison cost nothing at run time. */
#ifndef P2_HEAP_H
#define P2_HEAP_H

#include "base/array.h"

#include <string.h>

/* True if a must leave the heap before b. */
typedef bool p2_heap_order(const void *a, const void *b);

/* Adds an item, which must be an lvalue outside the array. False if out of memory. */
#define P2_HEAP_PUSH(array, item, before)                                                          \
    (P2_RESERVE(array, (array).count + 1) &&                                                       \
     (p2_heap_sift_up((array).at, sizeof *(array).at, (array).count++, &(item), before), true))

/* Removes the least item, which is (array).at[0]. */
#define P2_HEAP_POP(array, before)                                                                 \
    p2_heap_pop((array).at, sizeof *(array).at, (array).count--, before)

/* Stores an item at a vacant index, or at the ancestor of that index where it belongs. */
__attribute__((always_inline)) static inline void
p2_heap_sift_up(void *items, size_t size, size_t hole, const void *item, p2_heap_order *before)
{
    char *at = items;
    for (; hole > 0 && before(item, at + (hole - 1) / 2 * size); hole = (hole - 1) / 2)
        memcpy(at + hole * size, at + (hole - 1) / 2 * size, size);
    memcpy(at + hole * size, item, size);
}

__attribute__((always_inline)) static inline void p2_heap_pop(void *items, size_t size,
                                                              size_t count, p2_heap_order *before)
{
    P2_ASSERT(count > 0);
    char *at = items;
    size_t last = count - 1, hole = 0;
    if (last == 0)
        return;
    for (size_t child = 1; child < last; child = 2 * hole + 1) {
        child += before(at + (child + 1) * size, at + child * size);
        if (child == last)
            break;
        memcpy(at + hole * size, at + child * size, size);
        hole = child;
    }
    p2_heap_sift_up(items, size, hole, at + last * size, before);
}

#endif
