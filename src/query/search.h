/* Ray casts and area queries, on an AABB tree of every body's pieces. The solver's grid lasts only
 * for a tick and holds only what moves, so the first search after a change builds this tree. */
#ifndef P2_SEARCH_H
#define P2_SEARCH_H

#include "world/world.h"

/* Whether a set of PHYS2D_FIND_ bits allows the body in a slot. */
bool p2_is_sought(const phys2d_world *world, uint32_t slot, unsigned which);

#endif
