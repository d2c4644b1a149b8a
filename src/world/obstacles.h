/* The broad phase for static geometry. Each edge that never moves is an obstacle in world
 * coordinates, in one of two AABB trees: fixed and sensor. They are rebuilt only after a change. */
#ifndef P2_OBSTACLES_H
#define P2_OBSTACLES_H

#include "geometry/vec.h"

/* An edge of a fixed outline or sensor, or a fixed ball as an edge of no length. */
struct p2_obstacle {
    vec a, b;
    double radius, bounce, friction;
    uint32_t body;   /* a slot, or P2_NONE if other edges cover it: see overlays.h */
    uint32_t number; /* among its body's edges, or P2_NONE for the inside of a filled sensor */
};

/* A point of a line, and how far along that it lies. */
struct p2_line_point {
    double along;
    vec point;
};

/* An edge as a stretch of its line: see overlays.c. */
struct p2_edge_span {
    vec direction; /* these two are rounded to its grid */
    double offset;
    struct p2_line_point from, to;
    uint32_t edge, body;
};

/* Brings world->obstacles and its trees up to date. False if out of memory. */
bool p2_update_obstacles(phys2d_world *world);

#endif
