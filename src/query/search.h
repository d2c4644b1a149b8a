/* Searches by ray, area or distance, on an AABB tree of every body's pieces. The solver's grid
 * lasts only for a tick and holds only what moves, so this tree is built anew after a change. */
#ifndef P2_SEARCH_H
#define P2_SEARCH_H

#include "world/world.h"

/* Whether a set of PHYS2D_FIND_ bits allows the body in a slot. */
bool p2_is_sought(const phys2d_world *world, uint32_t slot, unsigned which);

/* For a search that can also be done by a pass over the bodies. Builds the tree once such passes
 * have cost more than building it would, and returns whether there is a tree to search. */
bool p2_index_if_worthwhile(const phys2d_world *world);

#endif
