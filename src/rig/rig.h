/* The rig: the solver for links, free outlines, and the balls near enough to touch them. */
#ifndef P2_RIG_H
#define P2_RIG_H

#include "solver/cache.h"
#include "world/world.h"

/* Working memory. Nothing in it outlives a call but its capacity: what the rig remembers from one
 * slice to the next lies in world->cache->rig_contacts and the links' tensions. */
struct p2_rig;

/* Two slots. */
struct p2_bond {
    uint32_t a, b;
};

/* clang-format off */
#define P2_CAST_ARRAYS(X) \
    X(p2_indices, balls) \
    X(p2_indices, outlines) \
    X(p2_indices, links) \
    /* The rig fills the rest. For each listed ball and outline, the farthest, m, that any */ \
    /* point of its centre line got from where it began the slice. */ \
    X(P2_ARRAY(double), ball_travel) \
    X(P2_ARRAY(double), outline_travel) \
    /* Listed bodies that touch, links aside, and so must sleep together. Touching a link */ \
    /* counts as touching a ball of it that can move. */ \
    X(P2_ARRAY(struct p2_bond), bonds)
/* clang-format on */

/* Who takes part in a slice, by index in the world's arrays and in their order, and what came of
 * it. All are awake and can move; a link's ball that is not listed is fixed. */
struct p2_cast {
    P2_DECLARE_ARRAYS(P2_CAST_ARRAYS)
};

struct p2_rig *p2_rig_create(void);
void p2_rig_destroy(struct p2_rig *rig);

/* Moves the cast through a slice, in place, among world->obstacles and nothing else. It notes
 * events, shows paths to the sensors, marks sunk balls and snapped links P2_REMOVED, and sets or
 * clears P2_SUPPORTED and P2_CROWDED. It keeps the cached contacts of bodies that sleep. False
 * means out of memory, and then the caller puts the world back. */
bool p2_rig_advance(struct p2_rig *rig, phys2d_world *world, struct p2_cast *cast,
                    struct p2_slice slice);

/* Adds to world->cache->loads what the loose balls of the last advance bore, in case the ball
 * solver takes them next. False means out of memory. */
bool p2_rig_export_contact_cache(const struct p2_rig *rig);

#endif
