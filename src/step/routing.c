/* The pieces, who is in the cast, and what passes to and from the rig. */
#include "step/routing.h"

/* A guess at how far a body gets allows for its speed to grow by this factor. A guess that proves
 * short costs only a second try. */
#define HASTE 2.0

/* Of a radius: the least that any body is expected to move. */
#define STIR 0.1

static double guess_travel(const phys2d_world *world, double speed, double radius, double dt)
{
    return HASTE * (speed + vec_length(world->settings.gravity) * dt) * dt + STIR * radius;
}

bool p2_routing_enrol(struct p2_routing *routing, struct p2_role *role)
{
    if (role->cast)
        return true;
    role->cast = true;
    routing->size++;
    for (uint32_t i = role->first_piece;
         i < routing->pieces.count && p2_role_of(routing, &routing->pieces.at[i]) == role; i++)
        if (!P2_PUSH(routing->fresh, i))
            return false;
    return true;
}

static bool list_ball(struct p2_routing *routing, const phys2d_world *world, uint32_t index,
                      double dt)
{
    const struct p2_ball *ball = &world->balls.at[index];
    routing->balls.at[index] =
        (struct p2_role){false, (uint32_t)routing->pieces.count,
                         guess_travel(world, vec_length(ball->velocity), ball->radius, dt)};
    struct p2_capsule capsule = {ball->position, ball->position, ball->radius};
    return P2_PUSH(routing->pieces, (struct p2_cast_piece){capsule, P2_BALL_PIECE, index, true}) &&
           ((ball->flags & P2_ASLEEP) || p2_routing_enrol(routing, &routing->balls.at[index]));
}

static bool list_outline(struct p2_routing *routing, const phys2d_world *world, uint32_t index,
                         double dt)
{
    const struct p2_outline *outline = &world->outlines.at[index];
    const vec *points = world->points.at + outline->first_point, turn = p2_rotation(outline->angle);
    double turning = p2_min(fabs(outline->spin), 1 / dt) * outline->extent;
    routing->outlines.at[index] = (struct p2_role){
        false, (uint32_t)routing->pieces.count,
        guess_travel(world, vec_length(outline->velocity) + turning, outline->radius, dt)};
    for (uint32_t i = 0; i < p2_edge_count(outline); i++) {
        struct p2_capsule capsule = {
            p2_outline_to_world(outline, turn, points[i]),
            p2_outline_to_world(outline, turn, points[(i + 1) % outline->point_count]),
            outline->radius};
        if (!P2_PUSH(routing->pieces, (struct p2_cast_piece){capsule, P2_EDGE_PIECE, index, true}))
            return false;
    }
    return (outline->flags & P2_ASLEEP) || p2_routing_enrol(routing, &routing->outlines.at[index]);
}

/* A link goes as far as the farther of its balls. */
static void follow_ends(struct p2_routing *routing, const phys2d_world *world, uint32_t index)
{
    const struct p2_link *link = &world->links.at[index];
    routing->links.at[index].travel =
        p2_max(routing->balls.at[world->bodies.at[link->a].index].travel,
               routing->balls.at[world->bodies.at[link->b].index].travel);
}

static bool list_link(struct p2_routing *routing, const phys2d_world *world, uint32_t index)
{
    const struct p2_link *link = &world->links.at[index];
    uint32_t a = world->bodies.at[link->a].index, b = world->bodies.at[link->b].index;
    struct p2_cast_piece piece = {
        {world->balls.at[a].position, world->balls.at[b].position, link->radius},
        P2_LINK_PIECE,
        index,
        !(link->flags & P2_GHOST)};
    routing->links.at[index] = (struct p2_role){.first_piece = (uint32_t)routing->pieces.count};
    follow_ends(routing, world, index);
    bool awake = routing->balls.at[a].cast || routing->balls.at[b].cast;
    return P2_PUSH(routing->pieces, piece) &&
           (!awake || p2_routing_enrol(routing, &routing->links.at[index]));
}

static bool list_pieces(struct p2_routing *routing, const phys2d_world *world, double dt)
{
    for (uint32_t i = (uint32_t)world->fixed_balls; i < world->balls.count; i++) {
        uint32_t flags = world->balls.at[i].flags & (P2_LINKED | P2_REMOVED);
        routing->loose += flags == 0;
        if (flags == P2_LINKED && !list_ball(routing, world, i, dt))
            return false;
    }
    for (uint32_t i = 0; i < world->moving_outlines; i++)
        if (p2_outline_is_free(&world->outlines.at[i]) && !list_outline(routing, world, i, dt))
            return false;
    for (uint32_t i = 0; i < world->links.count; i++)
        if (!(world->links.at[i].flags & P2_REMOVED) && !list_link(routing, world, i))
            return false;
    return true;
}

bool p2_routing_begin(struct p2_routing *routing, const phys2d_world *world, double dt)
{
    routing->pieces.count = routing->fresh.count = routing->loose = routing->size = 0;
    if (!P2_RESIZE(routing->balls, world->balls.count) ||
        !P2_RESIZE(routing->outlines, world->moving_outlines) ||
        !P2_RESIZE(routing->links, world->links.count))
        return false;
    P2_ZERO(routing->balls);
    P2_ZERO(routing->outlines);
    P2_ZERO(routing->links);
    if (!list_pieces(routing, world, dt))
        return false;
    p2_tree_clear(&routing->waiting);
    for (uint32_t i = 0; i < routing->pieces.count; i++) {
        const struct p2_cast_piece *piece = &routing->pieces.at[i];
        if (!p2_role_of(routing, piece)->cast &&
            !p2_tree_add(&routing->waiting, p2_capsule_aabb(piece->capsule), i))
            return false;
    }
    return p2_tree_build(&routing->waiting);
}

bool p2_routing_add_ball(struct p2_routing *routing, const phys2d_world *world, uint32_t index,
                         double dt)
{
    if (routing->balls.at[index].cast)
        return true;
    routing->loose--;
    return list_ball(routing, world, index, dt) &&
           p2_routing_enrol(routing, &routing->balls.at[index]);
}

bool p2_routing_add_all(struct p2_routing *routing, const phys2d_world *world, double dt)
{
    for (size_t i = 0; i < routing->pieces.count; i++)
        if (!p2_routing_enrol(routing, p2_role_of(routing, &routing->pieces.at[i])))
            return false;
    for (uint32_t i = (uint32_t)world->fixed_balls; i < world->balls.count; i++)
        if (!(world->balls.at[i].flags & (P2_LINKED | P2_REMOVED)) &&
            !p2_routing_add_ball(routing, world, i, dt))
            return false;
    return true;
}

static bool list_cast(p2_indices *list, const struct p2_role *roles, size_t count)
{
    list->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (roles[i].cast && !P2_PUSH(*list, i))
            return false;
    return true;
}

bool p2_routing_call(struct p2_routing *routing, struct p2_context *ctx)
{
    struct p2_cast *cast = &routing->cast;
    phys2d_world *world = ctx->world;
    cast->bonds.count = 0;
    if (!list_cast(&cast->balls, routing->balls.at, routing->balls.count) ||
        !list_cast(&cast->outlines, routing->outlines.at, routing->outlines.count) ||
        !list_cast(&cast->links, routing->links.at, routing->links.count))
        return false;
    for (size_t i = 0; i < cast->balls.count; i++)
        world->balls.at[cast->balls.at[i]].flags &= ~(uint32_t)P2_ASLEEP;
    for (size_t i = 0; i < cast->outlines.count; i++)
        world->outlines.at[cast->outlines.at[i]].flags &= ~(uint32_t)P2_ASLEEP;
    for (size_t i = 0; i < ctx->states.count; i++)
        if (routing->balls.at[ctx->states.at[i].home].cast)
            ctx->states.at[i].flags |= P2_RIGGED;
    return true;
}

bool p2_routing_review(struct p2_routing *routing, const phys2d_world *world)
{
    const struct p2_cast *cast = &routing->cast;
    for (size_t i = 0; i < cast->balls.count; i++)
        routing->balls.at[cast->balls.at[i]].travel = cast->ball_travel.at[i];
    for (size_t i = 0; i < cast->outlines.count; i++)
        routing->outlines.at[cast->outlines.at[i]].travel = cast->outline_travel.at[i];
    for (size_t i = 0; i < cast->links.count; i++)
        follow_ends(routing, world, cast->links.at[i]);
    if (routing->loose == 0 && routing->waiting.leaves.count == 0)
        return true;
    for (uint32_t i = 0; i < routing->pieces.count; i++)
        if (p2_role_of(routing, &routing->pieces.at[i])->cast && !P2_PUSH(routing->fresh, i))
            return false;
    return true;
}

void p2_routing_free(struct p2_routing *routing)
{
    P2_FREE_ARRAYS(P2_CAST_ARRAYS, &routing->cast);
    P2_FREE_ARRAYS(P2_ROUTING_ARRAYS, routing);
    p2_tree_free(&routing->waiting);
    p2_capsule_set_free(&routing->zones);
}
