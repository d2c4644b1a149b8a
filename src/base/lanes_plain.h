/* The operations of lanes.h for any processor. */
#ifndef P2_LANES_PLAIN_H
#define P2_LANES_PLAIN_H

#include "base/lanes.h"

/* Takes a in the lanes where a comparison is true, and b in the others. */
P2_INLINE lanes lanes_pick(lane_ints first, lanes a, lanes b)
{
    return (lanes)((first & (lane_ints)a) | (~first & (lane_ints)b));
}

P2_INLINE lanes lanes_max(lanes a, lanes b)
{
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return lanes_pick(a > b, a, b);
#endif
}

P2_INLINE lanes lanes_min(lanes a, lanes b)
{
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return lanes_pick(a < b, a, b);
#endif
}

P2_INLINE lanes lanes_sqrt(lanes a)
{
    return (lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

/* One bit for each lane of a comparison. */
P2_INLINE unsigned lanes_bits(lane_ints truths)
{
    return (unsigned)((truths[0] & 1) | (truths[1] & 2) | (truths[2] & 4) | (truths[3] & 8));
}

/* Stores the lanes whose bits are set, one after another, and counts them. It has no branch, and
 * may write a whole vector. */
P2_INLINE size_t lanes_compress(uint32_t *to, lane_words words, unsigned bits)
{
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < LANES; lane++) {
        to[count] = words[lane];
        count += bits >> lane & 1;
    }
    return count;
}

/* Stores two vectors, a lane of each in turn. */
P2_INLINE void lanes_store_pairs(void *to, lanes a, lanes b)
{
    lanes_store(to, (lanes){a[0], b[0], a[1], b[1]});
    lanes_store((float *)to + LANES, (lanes){a[2], b[2], a[3], b[3]});
}

P2_INLINE struct quad transposed(lanes a, lanes b, lanes c, lanes d)
{
    return (struct quad){{{a[0], b[0], c[0], d[0]},
                          {a[1], b[1], c[1], d[1]},
                          {a[2], b[2], c[2], d[2]},
                          {a[3], b[3], c[3], d[3]}}};
}

/* Loads one record for each lane. `at` holds their distances in bytes from the first record. */
P2_INLINE struct quad quad_gather(const void *records, const uint32_t *at)
{
    const char *first = records;
    return transposed(lanes_load(first + at[0]), lanes_load(first + at[1]),
                      lanes_load(first + at[2]), lanes_load(first + at[3]));
}

/* Loads the four floats at an offset in each lane's own record. */
P2_INLINE struct quad quad_gather_field(const void *const *records, size_t offset)
{
    const char *a = records[0], *b = records[1], *c = records[2], *d = records[3];
    return transposed(lanes_load(a + offset), lanes_load(b + offset), lanes_load(c + offset),
                      lanes_load(d + offset));
}

P2_INLINE void quad_scatter(void *records, const uint32_t *at, struct quad fields)
{
    char *first = records;
    struct quad rows = transposed(fields.of[0], fields.of[1], fields.of[2], fields.of[3]);
    lanes_store(first + at[0], rows.of[0]);
    lanes_store(first + at[1], rows.of[1]);
    lanes_store(first + at[2], rows.of[2]);
    lanes_store(first + at[3], rows.of[3]);
}

/* Adds to each lane's record. Every record is read before any is written. */
P2_INLINE void quad_add(void *records, const uint32_t *at, struct quad fields)
{
    char *first = records;
    struct quad rows = transposed(fields.of[0], fields.of[1], fields.of[2], fields.of[3]);
#pragma GCC unroll 4
    for (size_t i = 0; i < LANES; i++)
        rows.of[i] += lanes_load(first + at[i]);
#pragma GCC unroll 4
    for (size_t i = 0; i < LANES; i++)
        lanes_store(first + at[i], rows.of[i]);
}

#endif
