/* Putting the broad phase's pairs in an order that does not depend on the grid. */
#ifndef P2_PAIR_SORT_H
#define P2_PAIR_SORT_H

#include "collision/broad_phase.h"

/* Fills `pairs` and `pair_starts` from every part's other pairs. False if out of memory. */
bool p2_sort_pairs(struct p2_broad_phase *broad);

#endif
