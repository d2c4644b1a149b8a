/* The figures of phys2d_stats that need a search for pairs. False means out of memory. */
#ifndef P2_QUERY_PAIRS_H
#define P2_QUERY_PAIRS_H

#include <phys2d/base.h>

bool p2_count_crossings(const phys2d_world *world, uint64_t *count);
bool p2_worst_overlap(const phys2d_world *world, double *overlap);

#endif
