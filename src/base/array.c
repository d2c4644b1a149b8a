#include "base/array.h"

#include <string.h>

void *p2_allocate_lines(size_t bytes)
{
    return aligned_alloc(P2_CACHE_LINE, (bytes + P2_CACHE_LINE - 1) & ~(size_t)(P2_CACHE_LINE - 1));
}

static void *reallocate_lines(void *old, size_t old_bytes, size_t bytes)
{
    void *moved = p2_allocate_lines(bytes);
    if (moved) {
        p2_copy_bytes(moved, old, old_bytes);
        free(old);
    }
    return moved;
}

bool p2_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size, size_t alignment)
{
    P2_ASSERT(wanted > *capacity && alignment <= P2_CACHE_LINE);
    if (wanted > SIZE_MAX / 2 / item_size)
        return false;

    /* Headroom keeps a count that wavers from tick to tick from allocating again. */
    size_t room = wanted + wanted / 2 + 8;
    void *old = NULL;
    memcpy(&old, items, sizeof old);
    void *grown = alignment > _Alignof(max_align_t)
                      ? reallocate_lines(old, *capacity * item_size, room * item_size)
                      : realloc(old, room * item_size);
    if (!grown)
        return false;
    memcpy(items, &grown, sizeof grown);
    *capacity = room;
    return true;
}

void p2_copy_bytes(void *to, const void *from, size_t bytes)
{
    if (bytes)
        memcpy(to, from, bytes);
}

void p2_fill_bytes(void *to, int value, size_t bytes)
{
    if (bytes)
        memset(to, value, bytes);
}

void p2_swap_bytes(void *a, void *b, size_t bytes)
{
    unsigned char *left = a, *right = b;
    size_t i = 0;
    for (uint64_t word = 0; i + sizeof word <= bytes; i += sizeof word) {
        memcpy(&word, left + i, sizeof word);
        memmove(left + i, right + i, sizeof word);
        memcpy(right + i, &word, sizeof word);
    }
    for (; i < bytes; i++) {
        unsigned char byte = left[i];
        left[i] = right[i];
        right[i] = byte;
    }
}
