/* The sums over each island's bodies, from which its pace is chosen. */
#ifndef P2_ISLAND_SUMS_H
#define P2_ISLAND_SUMS_H

#include "solver/islands.h"

/* Adds each body to its island, once those are numbered. False if out of memory. */
bool p2_sum_islands(struct p2_islands *islands, const struct p2_bodies *bodies);

#endif
