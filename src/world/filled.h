/* The insides of filled polygons. They collide by their edges, through which nothing passes, so
 * only a body that is put there can lie within one. A level refuses that, and a step moves it out.
 */
#ifndef P2_FILLED_H
#define P2_FILLED_H

#include "geometry/time_of_impact.h"
#include "world/world.h"

/* Where a body was before it was moved out: a ball's centre, or an outline's shift. */
struct p2_eviction {
    uint32_t slot;
    vec from;
};

/* A point of the world, as it lies among an outline's stored points. */
static inline vec p2_outline_from_world(const struct p2_outline *outline, vec point)
{
    vec arm = vec_sub(vec_sub(point, outline->shift), outline->anchor);
    return vec_add(outline->anchor, vec_rotate(arm, p2_rotation(-outline->angle)));
}

/* m, to the centre of the ball in a slot, or to the nearest edge of the outline. */
double p2_distance_to_core(const phys2d_world *world, uint32_t slot, vec point);

/* Whether the body in a slot is a filled polygon that holds the point. */
bool p2_fills(const phys2d_world *world, uint32_t slot, vec point);

/* How long until a path next crosses an edge of the polygon in a slot, or INFINITY if not within
 * `dt`. */
double p2_next_crossing(const phys2d_world *world, uint32_t slot, struct p2_path path, double dt);

/* Moves each body that lies within a filled polygon to just outside its nearest edge, and lists
 * them in world->evictions. False if out of memory. */
bool p2_evict_buried(phys2d_world *world);

/* Puts them back, for a step that fails. */
void p2_undo_evictions(phys2d_world *world);

#endif
