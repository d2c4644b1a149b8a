/* Removing bodies, by swapping the last record of a dense array into the gap. */
#ifndef P2_REMOVE_H
#define P2_REMOVE_H

#include "world/world.h"

/* Removes the balls and links that are marked P2_REMOVED, and the joints that have snapped. */
void p2_remove_marked(phys2d_world *world);

/* Reclaims the names and points of removed bodies once they fill half of a pool. No event may still
 * cite a name. */
void p2_compact_pools(phys2d_world *world);

#endif
