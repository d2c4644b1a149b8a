/* Places along an outline, where both kinds of picture put their marks. */
#ifndef P2_STATIONS_H
#define P2_STATIONS_H

#include "geometry/vec.h"

#include <phys2d/base.h>

enum { P2_MAX_STUDS = 24 };

struct p2_station {
    vec position;
    vec way; /* a unit vector towards the outline's last point */
};

/* Halfway along the outline in a slot. */
struct p2_station p2_middle_station(const phys2d_world *world, uint32_t slot);

/* Places at least `pitch` apart, which run along with a belt's surface. Returns how many. */
size_t p2_belt_studs(const phys2d_world *world, uint32_t slot, double belt, double pitch,
                     struct p2_station studs[P2_MAX_STUDS]);

#endif
