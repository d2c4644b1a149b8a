/* Giving every shape its first bound in the grid, and its traits. */
#ifndef P2_FIRST_BOUNDS_H
#define P2_FIRST_BOUNDS_H

#include "collision/bounds.h"
#include "collision/broad_phase.h"

/* A shape's traits. A pair is free unless one of them needs judging, and is dropped if both are
 * dormant or both links. Only two that are jointed can be joined to each other. */
enum { P2_NEEDS_JUDGING = 1, P2_DORMANT = 2, P2_IS_LINK = 4, P2_JOINTED = 8 };

/* The grid must have been reset. A part is marked as failed if it runs out of memory. */
void p2_draw_first_bounds(struct p2_broad_phase *broad);

#endif
