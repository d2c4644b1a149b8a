/* The true shape of an arc, for searches: the points within a radius of a stretch of a circle. */
#ifndef P2_BAND_H
#define P2_BAND_H

#include "world/arcs.h"

struct p2_band {
    vec centre;
    struct p2_arc arc;
    double radius;
};

/* For the slot of an arc. */
struct p2_band p2_band_of(const phys2d_world *world, uint32_t slot);

struct p2_aabb p2_band_aabb(struct p2_band band);

/* The centre of its first round end, or of its second. */
vec p2_band_end(struct p2_band band, int end);

/* The distance of a point from its centre line. */
double p2_band_distance(struct p2_band band, vec point);

/* Whether it reaches round to a direction from its centre. It reaches slightly past its ends, so
 * that no ray slips between two arcs. */
bool p2_band_spans(struct p2_band band, vec direction);

bool p2_band_overlaps(struct p2_band band, struct p2_aabb box);

#endif
