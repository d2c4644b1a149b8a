#include "world/traits.h"

void p2_complete_traits(phys2d_body *given)
{
    bool is_ball = given->kind == PHYS2D_BALL, is_link = p2_joins(given->kind);
    if (given->layer == 0) {
        given->layer = 1;
        given->hits = PHYS2D_ALL_LAYERS;
    }
    if (given->inertia == 0 || !is_ball)
        given->inertia = P2_DISC_INERTIA;
    if (is_ball || is_link)
        given->belt = 0;
    if (is_link)
        given->boost = 0;
}

void p2_store_traits(phys2d_world *world, uint32_t slot, const phys2d_body *given)
{
    struct p2_body *body = &world->bodies.at[slot];
    body->layer = (uint8_t)given->layer;
    body->hits = (uint32_t)given->hits;
    body->inertia = given->inertia;
    body->belt = given->belt;
    body->boost = given->boost;

    bool layered = given->layer != 1 || given->hits != PHYS2D_ALL_LAYERS;
    world->has_layers |= layered;
    world->has_surfaces |= given->belt != 0 || given->boost != 0 || given->kind == PHYS2D_ARC;
    if (body->kind == PHYS2D_BALL) {
        uint32_t *flags = &p2_ball_in(world, slot)->flags;
        *flags = layered ? *flags | P2_LAYERED : *flags & ~(uint32_t)P2_LAYERED;
    }
}

void p2_describe_traits(const struct p2_body *body, phys2d_body *out)
{
    out->layer = body->layer;
    out->hits = body->hits;
    out->inertia = body->inertia;
    out->belt = body->belt;
    out->boost = body->boost;
}
