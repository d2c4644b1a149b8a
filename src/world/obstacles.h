/* The broad phase for static and kinematic geometry. Each edge that no force can move is an
 * obstacle in world coordinates, in one of three AABB trees: fixed, sensor and motor. The first two
 * are rebuilt only after a change. The motors' tree is rebuilt for each slice, from swept AABBs. */
#ifndef P2_OBSTACLES_H
#define P2_OBSTACLES_H

#include "geometry/vec.h"

/* An edge of a fixed outline, motor or sensor, or a fixed ball as an edge of no length. */
struct p2_obstacle {
    vec a, b; /* at the start of the slice */
    double radius, bounce, friction;
    uint32_t body;
    uint32_t key;   /* the same from tick to tick, and no other edge's */
    uint32_t motor; /* its index in world->outlines if it moves, else P2_NONE */
};

/* No obstacle's key has this bit, so a solver may set it to tell obstacles from bodies. */
#define P2_OBSTACLE_KEY 0x80000000U

/* Brings world->obstacles and its three trees up to date for a slice. False if out of memory. */
bool p2_update_obstacles(phys2d_world *world, double dt);

void p2_advance_motors(phys2d_world *world, double dt);

#endif
