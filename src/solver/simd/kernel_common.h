/* What the kernels of contacts and of chains share. Each of the two says where a field's lanes are,
 * by defining AT and OWN_AT. */
#ifndef P2_KERNEL_COMMON_H
#define P2_KERNEL_COMMON_H

#include "collision/hull_lanes.h"
#include "solver/simd/kernels.h"

#define GET(field) lanes_load(AT(field))
#define SET(field, value) lanes_store(AT(field), value)
#define OWN_GET(field) lanes_load(OWN_AT(field))
#define OWN_SET(field, value) lanes_store(OWN_AT(field), value)

#define LEAK lanes_of((float)P2_LEAK)

P2_INLINE struct xy relative(struct quad from, struct quad to)
{
    return (struct xy){to.of[P2_X] - from.of[P2_X], to.of[P2_Y] - from.of[P2_Y]};
}

/* A new contact's mean starts at its first impulse. */
P2_INLINE lanes next_mean(lanes mean, lanes impulse, const struct p2_round *round)
{
    return lanes_pick(mean == 0, impulse, mean + (impulse - mean) * round->mean_rate);
}

#endif
