/* Newtonian attraction, by direct summation over every pair that has an attractor.
 *
 * Within the larger of a pair's radii the force falls linearly to zero, as it does inside a uniform
 * sphere, so bodies that pass through each other meet no singularity. */
#ifndef P2_ATTRACTION_H
#define P2_ATTRACTION_H

#include "geometry/exact_sum.h"
#include "world/world.h"

static inline bool p2_has_attraction(const phys2d_world *world)
{
    return world->attractors > 0 && world->settings.attraction != 0;
}

/* Fills world->pulls for the next tick, or empties it. The bodies must be sorted. False if out of
 * memory. */
bool p2_update_pulls(phys2d_world *world);

/* Adds the potential energy of each pair of which forces can move at least one. */
void p2_add_attraction_energy(const phys2d_world *world, struct p2_exact *sum);

#endif
