/* The edges that nothing can push, and the trees that find them. */
#ifndef P2_OBSTACLES_H
#define P2_OBSTACLES_H

#include "world/world.h"

/* Brings world->obstacles and its three trees up to date for a slice. False if out of memory. */
bool p2_update_obstacles(phys2d_world *world, double dt);

void p2_advance_motors(phys2d_world *world, double dt);

#endif
