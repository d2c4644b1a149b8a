/* Sleep. An island that has been still for a while is no longer stepped, until something that is
 * awake may touch it. */
#ifndef P2_SLEEP_H
#define P2_SLEEP_H

#include "step/scratch.h"

void p2_wake_all(phys2d_world *world);

/* Wakes, in the working copy, each sleeper that contacts, links or joints lead to from a body that
 * is awake. It makes room for p2_rest_still_islands too. False if out of memory. */
bool p2_spread_waking(struct p2_scratch *scratch);

/* Wakes one body in the working copy. It keeps its sleep timer, so it can soon sleep again. */
void p2_rouse(struct p2_bodies *bodies, uint32_t body);

/* Runs the sleep timers of a tick that has been committed. */
void p2_rest_still_islands(struct p2_scratch *scratch);

#endif
