/* What sets a body apart from a plain one: its layers, its inertia, and a belt or bumper. */
#ifndef P2_TRAITS_H
#define P2_TRAITS_H

#include "world/world.h"

/* Replaces the zeros that stand for defaults, and clears what the body's kind does not use. */
void p2_complete_traits(phys2d_body *given);

/* Stores the traits in a slot whose ball, outline or link is in place, and reads them back. */
void p2_store_traits(phys2d_world *world, uint32_t slot, const phys2d_body *given);
void p2_describe_traits(const struct p2_body *body, phys2d_body *out);

static inline bool p2_layers_meet(const phys2d_world *world, uint32_t a, uint32_t b)
{
    const struct p2_body *first = &world->bodies.at[a], *second = &world->bodies.at[b];
    return !world->has_layers || ((first->hits & PHYS2D_LAYER_BIT(second->layer)) &&
                                  (second->hits & PHYS2D_LAYER_BIT(first->layer)));
}

#endif
