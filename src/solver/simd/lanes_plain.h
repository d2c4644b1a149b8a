/* The operations of lanes.h for any processor. */
#ifndef P2_LANES_PLAIN_H
#define P2_LANES_PLAIN_H

#include "solver/simd/lanes.h"

KERNEL lanes lanes_pick(lane_ints first, lanes a, lanes b)
{
    return (lanes)((first & (lane_ints)a) | (~first & (lane_ints)b));
}

KERNEL lanes lanes_max(lanes a, lanes b)
{
    return lanes_pick(a > b, a, b);
}

KERNEL lanes lanes_min(lanes a, lanes b)
{
    return lanes_pick(a < b, a, b);
}

KERNEL lanes lanes_sqrt(lanes a)
{
    return (lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

KERNEL unsigned lanes_bits(lane_ints truths)
{
    return (unsigned)((truths[0] & 1) | (truths[1] & 2) | (truths[2] & 4) | (truths[3] & 8));
}

/* Stores first + i for each bit i, and counts them. It may write to any of LANES places. */
KERNEL size_t lanes_store_indices(uint32_t *indices, uint32_t first, unsigned bits)
{
    size_t count = 0;
    for (uint32_t i = 0; i < LANES; i++) {
        indices[count] = first + i;
        count += bits >> i & 1;
    }
    return count;
}

/* The same, for the pairs of a with each. */
KERNEL size_t lanes_store_pairs(struct p2_pair *pairs, uint32_t a, uint32_t first, unsigned bits)
{
    size_t count = 0;
    for (uint32_t i = 0; i < LANES; i++) {
        pairs[count] = (struct p2_pair){a, first + i};
        count += bits >> i & 1;
    }
    return count;
}

KERNEL struct quad transposed(lanes a, lanes b, lanes c, lanes d)
{
    return (struct quad){{{a[0], b[0], c[0], d[0]},
                          {a[1], b[1], c[1], d[1]},
                          {a[2], b[2], c[2], d[2]},
                          {a[3], b[3], c[3], d[3]}}};
}

KERNEL struct quad quad_gather(const void *records, const uint32_t *at)
{
    const char *first = records;
    return transposed(lanes_load(first + at[0]), lanes_load(first + at[1]),
                      lanes_load(first + at[2]), lanes_load(first + at[3]));
}

KERNEL void quad_scatter(void *records, const uint32_t *at, struct quad fields)
{
    char *first = records;
    struct quad rows = transposed(fields.of[0], fields.of[1], fields.of[2], fields.of[3]);
    lanes_store(first + at[0], rows.of[0]);
    lanes_store(first + at[1], rows.of[1]);
    lanes_store(first + at[2], rows.of[2]);
    lanes_store(first + at[3], rows.of[3]);
}

#endif
