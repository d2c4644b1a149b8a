/* The extra impulse of a bumper, which follows that of the impact itself. */
#ifndef P2_BUMPERS_H
#define P2_BUMPERS_H

#include "impacts/loop.h"

/* Raises the speed at which each of the cluster's rows that has struck a bumper now parts. */
void p2_add_boosts(struct p2_loop *loop, const struct p2_meeting *meetings);

#endif
