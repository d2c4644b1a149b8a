/* The order of work, which comes from the bodies' data and not from the order of adding. */
#ifndef P2_ORDER_H
#define P2_ORDER_H

#include "world/world.h"

/* Sorts the balls, outlines and links in place. Names only break ties between exact twins. */
void p2_sort_bodies(phys2d_world *world);

#endif
