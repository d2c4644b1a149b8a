/* Growable arrays of plain data. A zeroed one is empty; growth that fails leaves it as it was. */
#ifndef P2_ARRAY_H
#define P2_ARRAY_H

#include "base/assert.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define P2_COUNT(table) (sizeof(table) / sizeof *(table))

/* The index that stands for none. */
#define P2_NONE UINT32_MAX

#define P2_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *at; /* NOLINT(bugprone-macro-parentheses) */                                         \
        size_t count, capacity;                                                                    \
    }

typedef P2_ARRAY(uint32_t) p2_indices;

/* Each of these four is true on success. Their arguments are evaluated more than once. */
#define P2_RESERVE(array, wanted)                                                                  \
    ((wanted) <= (array).capacity || p2_array_grow(&(array).at, &(array).capacity, (wanted),       \
                                                   sizeof *(array).at, __alignof__(*(array).at)))

/* New items are not initialised. */
#define P2_RESIZE(array, wanted) (P2_RESERVE(array, wanted) && ((array).count = (wanted), true))

#define P2_PUSH(array, ...)                                                                        \
    (P2_RESERVE(array, (array).count + 1) &&                                                       \
     ((array).at[(array).count] = (__VA_ARGS__), (array).count++, true))

#define P2_COPY(to, from)                                                                          \
    (P2_RESIZE(to, (from).count) &&                                                                \
     (p2_copy_bytes((to).at, (from).at, (from).count * sizeof *(from).at), true))

#define P2_ZERO(array) p2_fill_bytes((array).at, 0, (array).count * sizeof *(array).at)

/* Sets every index in the array to P2_NONE. */
#define P2_FILL_NONE(array) p2_fill_bytes((array).at, 0xff, (array).count * sizeof *(array).at)

#define P2_FREE(array) (free((array).at), (array).at = NULL, (array).count = (array).capacity = 0)

/* A struct that owns many arrays names them once, in an X macro, so that none can be left unfreed:
 *
 *     #define SCRATCH_ARRAYS(X) X(p2_indices, parents) X(P2_ARRAY(double), depths)
 *     struct scratch { P2_DECLARE_ARRAYS(SCRATCH_ARRAYS) };
 *     P2_FREE_ARRAYS(SCRATCH_ARRAYS, scratch);   (given a pointer to one) */
#define P2_DECLARE_ARRAYS(LIST) LIST(P2_DECLARE_LISTED)
#define P2_DECLARE_LISTED(type, name) type name;
#define P2_FREE_ARRAYS(LIST, pointer)                                                              \
    do {                                                                                           \
        __typeof__(pointer) owner = (pointer);                                                     \
        LIST(P2_FREE_LISTED)                                                                       \
    } while (0)
#define P2_FREE_LISTED(type, name) P2_FREE(owner->name);

/* Swaps the contents of two objects of one type. */
#define P2_SWAP(a, b) p2_swap_bytes(&(a), &(b), sizeof(a))

/* Sorts in place, without allocating. The comparison also gets the context. */
#define P2_SORT(array, compare, context)                                                           \
    p2_sort((array).at, (array).count, sizeof *(array).at, (compare), (context))

typedef int p2_comparison(const void *a, const void *b, const void *context);

/* `items` is the address of the array's pointer. */
bool p2_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size,
                   size_t alignment);

enum { P2_CACHE_LINE = 64 };

/* As malloc, but the block starts on a cache line. */
void *p2_allocate_lines(size_t bytes);

/* As memcpy and memset, but an empty array's null pointer is allowed. */
void p2_copy_bytes(void *to, const void *from, size_t bytes);
void p2_fill_bytes(void *to, int value, size_t bytes);
void p2_swap_bytes(void *a, void *b, size_t bytes);

/* Not stable, but the same on every platform, which qsort is not. */
void p2_sort(void *items, size_t count, size_t item_size, p2_comparison *compare,
             const void *context);

/* Puts indices in rising order. */
void p2_sort_indices(p2_indices *indices);

#endif
