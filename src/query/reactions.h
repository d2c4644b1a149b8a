/* The forces that bodies bore in a tick for which world/impulses.h was asked. */
#ifndef P2_REACTIONS_H
#define P2_REACTIONS_H

#include "world/impulses.h"

/* Completes the sums after the step, with the contacts that slept through it. */
void p2_sum_sleeping_contacts(phys2d_world *world);

/* N, as a mean over that tick: the force of impacts and contacts on a ball or outline. For a link,
 * x is its tension, and for a joint the size of its force. */
vec p2_reaction_of(const phys2d_world *world, phys2d_id id);

#endif
