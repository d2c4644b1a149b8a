/* One slice of a tick, in which the rig and the ball solver each move their own bodies. */
#ifndef P2_SLICE_H
#define P2_SLICE_H

#include "world/world.h"

/* Whether the world has links or free outlines. */
bool p2_has_rig(const phys2d_world *world);

/* False if out of memory. A world with no rig is then unchanged, but for its events. */
bool p2_advance_slice(phys2d_world *world, struct p2_slice slice);

#endif
