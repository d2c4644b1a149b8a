/* The narrow phase in lanes of floats. */
#ifndef P2_HULL_LANES_H
#define P2_HULL_LANES_H

#include "base/lanes.h"

#define SAT_ROUNDING 1e-3F
#include "collision/separating_axes.h"

/* From one record of p2_place_record to another. */
P2_INLINE struct xy between(struct quad from, struct quad to)
{
    return (struct xy){(to.of[0] - from.of[0]) + (to.of[2] - from.of[2]),
                       (to.of[1] - from.of[1]) + (to.of[3] - from.of[3])};
}

/* Loads one struct p2_hull for each lane. */
P2_INLINE void gather_hulls(struct corners *corners, const void *const *hulls)
{
    struct quad fields[] = {quad_gather_field(hulls, offsetof(struct p2_hull, x)),
                            quad_gather_field(hulls, offsetof(struct p2_hull, y)),
                            quad_gather_field(hulls, offsetof(struct p2_hull, nx)),
                            quad_gather_field(hulls, offsetof(struct p2_hull, ny))};
#pragma GCC unroll 4
    for (int i = 0; i < P2_MAX_CORNERS; i++) {
        corners->x[i] = fields[0].of[i], corners->y[i] = fields[1].of[i];
        corners->nx[i] = fields[2].of[i], corners->ny[i] = fields[3].of[i];
    }
}

#endif
