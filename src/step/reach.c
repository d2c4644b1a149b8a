/* What each piece may reach within the slice: whom that draws into the cast, and where it keeps the
 * ball solver out. */
#include "collision/swept_bound.h"
#include "step/routing.h"

/* A stretch of a zone is about this many cells and radii long, and one more is worth its search
 * only for so many more balls. */
enum { STRETCH_LENGTH = 8, BALLS_PER_STRETCH = 64 };

/* All that a piece covers in the slice. */
static struct p2_capsule zone_of(struct p2_routing *routing, const struct p2_cast_piece *piece)
{
    struct p2_capsule zone = piece->capsule;
    zone.radius += p2_role_of(routing, piece)->travel;
    return zone;
}

/* The ball solver is searched by circles. One about a long zone would hold a whole crowd, so such a
 * zone is searched in stretches. */
static size_t stretches_in(const struct p2_context *ctx, struct p2_capsule zone)
{
    size_t most = ctx->states.count / BALLS_PER_STRETCH;
    if (most == 0)
        return 1;
    double stretch = STRETCH_LENGTH * (ctx->grid.cell + zone.radius);
    return 1 + (size_t)p2_min(vec_length(vec_sub(zone.b, zone.a)) / stretch, (double)most);
}

/* Leaves in ctx->found the loose balls, not yet cast, whose swept bounds meet a zone near one of
 * its stretches. */
static void find_loose(struct p2_routing *routing, struct p2_context *ctx, struct p2_capsule zone,
                       size_t stretch, size_t stretches)
{
    vec half = vec_scale(vec_sub(zone.b, zone.a), 0.5 / (double)stretches);
    vec middle = vec_mul_add(zone.a, half, (double)(2 * stretch + 1));
    p2_context_search(ctx, (struct p2_circle){middle, vec_length(half) + zone.radius});
    size_t kept = 0;
    for (size_t i = 0; i < ctx->found.count; i++) {
        const struct p2_body_state *body_state = &ctx->states.at[ctx->found.at[i]];
        if ((body_state->flags & P2_ABSENT) || routing->balls.at[body_state->home].cast)
            continue;
        struct p2_circle bound = p2_bound_of(ctx, body_state);
        if (p2_capsule_overlaps(zone, bound.centre, bound.radius))
            ctx->found.at[kept++] = ctx->found.at[i];
    }
    ctx->found.count = kept;
}

static bool cast_loose(struct p2_routing *routing, struct p2_context *ctx, struct p2_capsule zone)
{
    for (size_t k = 0, stretches = stretches_in(ctx, zone); k < stretches; k++) {
        find_loose(routing, ctx, zone, k, stretches);
        for (size_t i = 0; i < ctx->found.count; i++)
            if (!p2_routing_add_ball(routing, ctx->world, ctx->states.at[ctx->found.at[i]].home,
                                     ctx->slice.dt))
                return false;
    }
    return true;
}

static bool is_near_a_waking_ball(struct p2_routing *routing, struct p2_context *ctx,
                                  struct p2_capsule zone)
{
    for (size_t k = 0, stretches = stretches_in(ctx, zone); k < stretches; k++) {
        find_loose(routing, ctx, zone, k, stretches);
        for (size_t i = 0; i < ctx->found.count; i++)
            if (!(ctx->states.at[ctx->found.at[i]].flags & P2_ASLEEP))
                return true;
    }
    return false;
}

static bool look_around(struct p2_routing *routing, struct p2_context *ctx,
                        struct p2_cast_piece piece)
{
    struct p2_capsule zone = zone_of(routing, &piece);
    struct p2_aabb box = p2_capsule_aabb(zone);
    for (uint32_t cursor = 0, i; (i = p2_tree_next(&routing->waiting, box, &cursor)) != P2_NONE;)
        if (!p2_routing_enrol(routing, p2_role_of(routing, &routing->pieces.at[i])))
            return false;
    return routing->loose == 0 || !piece.solid || cast_loose(routing, ctx, zone);
}

bool p2_routing_spread(struct p2_routing *routing, struct p2_context *ctx)
{
    while (routing->fresh.count > 0)
        if (!look_around(routing, ctx,
                         routing->pieces.at[routing->fresh.at[--routing->fresh.count]]))
            return false;
    return true;
}

static bool is_near_a_motor(const phys2d_world *world, struct p2_capsule zone)
{
    struct p2_aabb box = p2_capsule_aabb(zone);
    for (uint32_t cursor = 0, i; (i = p2_tree_next(&world->motor_tree, box, &cursor)) != P2_NONE;)
        if (p2_outline_is_awake(world, &world->outlines.at[world->obstacles.at[i].motor]))
            return true;
    return false;
}

bool p2_routing_wake(struct p2_routing *routing, struct p2_context *ctx)
{
    for (size_t i = 0; i < routing->waiting.leaves.count; i++) {
        const struct p2_cast_piece *piece = &routing->pieces.at[routing->waiting.leaves.at[i].item];
        if (!piece->solid)
            continue;
        struct p2_capsule zone = zone_of(routing, piece);
        bool roused =
            is_near_a_motor(ctx->world, zone) || is_near_a_waking_ball(routing, ctx, zone);
        if (roused && !p2_routing_enrol(routing, p2_role_of(routing, piece)))
            return false;
    }
    return true;
}

bool p2_routing_fence(struct p2_routing *routing)
{
    routing->zones.capsules.count = 0;
    for (size_t i = 0; routing->loose > 0 && i < routing->pieces.count; i++)
        if (routing->pieces.at[i].solid &&
            !P2_PUSH(routing->zones.capsules, zone_of(routing, &routing->pieces.at[i])))
            return false;
    return p2_capsule_set_build(&routing->zones);
}
