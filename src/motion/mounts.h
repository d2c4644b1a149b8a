/* A rope may be mounted within another body: pinned inside a peg or a beam, or joined to the centre
 * of a weight. Its first knots can then never get clear of that body, and must not try. Each keeps
 * half as far from the body's core as its links would let it go, so it still cannot cross that. */
#ifndef P2_MOUNTS_H
#define P2_MOUNTS_H

#include "motion/bodies.h"

/* Finds them for one tick, once the links and joints are loaded. False if out of memory. */
bool p2_find_mounts(struct p2_bodies *bodies);

/* m: the greatest reach at which a ball and its links meet the body in a slot, or infinity. */
static inline double p2_mounted_reach(const struct p2_bodies *bodies, uint32_t ball, uint32_t slot)
{
    uint32_t index = ball < bodies->last_mounts.count ? bodies->last_mounts.at[ball] : P2_NONE;
    while (index != P2_NONE && bodies->mounts.at[index].host != slot)
        index = bodies->mounts.at[index].earlier;
    return index == P2_NONE ? INFINITY : bodies->mounts.at[index].distance / 2;
}

#endif
