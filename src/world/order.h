/* The canonical order of bodies. Floating-point results depend on the order of work, so bodies are
 * sorted by their own data, and the same scene gives the same bits in whatever order it was added.
 */
#ifndef P2_ORDER_H
#define P2_ORDER_H

#include "world/world.h"

/* Sorts the dense arrays in place. Names only break ties between exact twins. */
void p2_sort_bodies(phys2d_world *world);

#endif
