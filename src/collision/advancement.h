/* Time of impact for any two features, whether or not they turn. */
#ifndef P2_ADVANCEMENT_H
#define P2_ADVANCEMENT_H

#include "collision/pair_filter.h"

/* The distance between a pair's cores at a time, or a negative number if they cross. */
double p2_core_distance(const struct p2_shapes *shapes, const struct p2_pair *pair, double time);

/* The first time from `from` to `to` at which a pair's cores are within `distance` and not parting,
 * or INFINITY. It is never late. It is early only if the search takes too many steps. */
double p2_time_of_approach(const struct p2_shapes *shapes, const struct p2_pair *pair,
                           double distance, double from, double to);

#endif
