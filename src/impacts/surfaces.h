/* What bumpers and arcs add to the solution of a cluster. */
#ifndef P2_IMPACTS_SURFACES_H
#define P2_IMPACTS_SURFACES_H

#include "impacts/loop.h"

/* Raises the speed at which each of the cluster's rows that has struck a bumper now parts. */
void p2_add_boosts(struct p2_loop *loop, const struct p2_meeting *meetings);

/* Adds to the accelerations that the cluster has found, so that a ball which they turn along an arc
 * gains no speed by it. */
void p2_keep_speed_on_curves(struct p2_loop *loop, const struct p2_meeting *meetings);

#endif
