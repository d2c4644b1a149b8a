/* The impulse that each body takes in a tick from impacts and lasting contacts, and that each link
 * and joint passes on in impacts. Summing them takes time, so a step does it only when asked. */
#ifndef P2_IMPULSES_H
#define P2_IMPULSES_H

#include "geometry/vec.h"

#include <phys2d/base.h>

struct p2_impulse_sum {
    vec impulse; /* N s; of a link or joint, that on its body b */
    bool solved; /* it can move, and the solver took its contacts */
};

/* Asks the next step for the sums. False if out of memory. */
bool p2_begin_impulse_sums(phys2d_world *world);
void p2_end_impulse_sums(phys2d_world *world);

/* Adds an impulse to one slot's sum, and its opposite to another's. A link takes none. */
void p2_sum_impulse(phys2d_world *world, uint32_t from, uint32_t to, vec impulse);

#endif
