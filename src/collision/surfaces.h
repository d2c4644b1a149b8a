/* What layers, belts, bumpers and arcs do to a pair. A world that has none never comes here. */
#ifndef P2_SURFACES_H
#define P2_SURFACES_H

#include "collision/pair_filter.h"

/* Bits of a pair's `surface`. */
enum {
    P2_BELT = 1,   /* b is a straight edge of one */
    P2_BUMPER = 2, /* either is one */
    P2_CURVE = 4   /* a is a ball, and b the true curve of an arc: see curves.h */
};

/* Sets a pair's `surface`, and returns whether it collides. A ball meets an arc's curve, and all
 * else its chords. */
bool p2_filter_by_traits(const struct p2_shapes *shapes, struct p2_pair *pair);

/* m/s: how fast a belt's surface runs along the tangent of a normal. About the round end of an edge
 * it is only the part that lies along the edge, so a belt never pushes along the normal. */
double p2_belt_slip(const struct p2_shapes *shapes, uint32_t belt, vec normal, double time);

/* m/s: what a pair's bumper adds to a rebound. */
double p2_boost_of(const struct p2_shapes *shapes, const struct p2_pair *pair);

#endif
