/* What the level reader needs of a world beyond the public calls. */
#ifndef P2_ADD_H
#define P2_ADD_H

#include <phys2d/world.h>

#include <stdbool.h>

/* Reserves room for `count` more balls, so that adding them reallocates nothing. False if
 * out of memory. */
bool p2_make_room_for_balls(phys2d_world *world, size_t count);

#endif
