/* A motor that drives a body against a wall, or against a much heavier body, presses them together
 * with its whole force. But it answers an impact only in the next substep, so a run of impacts
 * would pass on a fraction of that force. Such a pair is handed to the solver instead. */
#ifndef P2_STALLS_H
#define P2_STALLS_H

#include "impacts/loop.h"

/* Call it once the cluster has its impulses. If they stall a motor, this takes out the rebound and
 * makes the meetings lasting contacts of the next tick. */
void p2_hand_over_stalls(struct p2_loop *loop, const struct p2_meeting *meetings);

#endif
