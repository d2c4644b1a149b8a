/* The event loop's part of the sums of world/impulses.h. */
#ifndef P2_IMPACTS_IMPULSES_H
#define P2_IMPACTS_IMPULSES_H

#include "impacts/resolve.h"

/* Adds the cluster's impulses, times a factor: 1, or for forces the seconds that they will last. */
void p2_sum_cluster_impulses(const struct p2_loop *loop, const struct p2_meeting *meetings,
                             double factor);

#endif
