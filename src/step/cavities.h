/* Tells a ball that a pile of grains has closed over from one that rolls in the open. */
#ifndef P2_CAVITIES_H
#define P2_CAVITIES_H

#include "step/scratch.h"

/* Whether loose balls of a large pile, and nothing else, reach into a circle of the ball's size
 * that stands on top of it at the end of the tick. Unless `heading` is zero, the centre of one must
 * still lie ahead, since the ball might be rolling out from under an overhang. */
bool p2_is_in_cavity(const struct p2_scratch *scratch, uint32_t ball, vec up, vec heading);

#endif
