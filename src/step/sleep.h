/* Putting islands of bodies to sleep once all of them have been still for a while. */
#ifndef P2_SLEEP_H
#define P2_SLEEP_H

#include "world/world.h"

/* Takes the memory that the next call needs. False if there is none. */
bool p2_sleep_prepare(phys2d_world *world);

/* Call it after a tick's last slice, while the scratch still says what touched. */
void p2_rest_still_islands(phys2d_world *world);

void p2_wake_all(phys2d_world *world);

/* A sleeper that is struck with no warning may be far off by the next slice, too far to wake what
 * rested on it. This wakes its neighbours, and comes just before the ball solver commits. */
void p2_wake_unsupported(phys2d_world *world);

#endif
