/* Waking the sleepers that something is about to touch, and all that they touch in turn. */
#include "base/union_find.h"
#include "collision/manifold.h"

#include <string.h>

static bool is_asleep(const struct p2_body_state *body_state)
{
    return (body_state->flags & (P2_ASLEEP | P2_ABSENT)) == P2_ASLEEP;
}

static bool is_woken_by(const struct p2_context *ctx, const struct p2_body_state *sleeper,
                        const struct p2_body_state *other)
{
    if (!is_asleep(sleeper) || (other->flags & (P2_ASLEEP | P2_ABSENT)))
        return false;
    struct p2_manifold touch = p2_collide_balls(other, sleeper, 0);
    return p2_manifold_is_due(ctx, &touch, p2_max(touch.pressing, 0));
}

static void mark_woken_by_balls(struct p2_context *ctx, const struct p2_partition *part)
{
    for (size_t i = 0; i < part->pairs.count; i++) {
        struct p2_pair pair = part->pairs.at[i];
        const struct p2_body_state *a = &ctx->states.at[pair.a], *b = &ctx->states.at[pair.b];
        if (!((a->flags ^ b->flags) & P2_ASLEEP))
            continue;
        if (is_woken_by(ctx, a, b))
            ctx->woken.at[pair.a] = true;
        else if (is_woken_by(ctx, b, a))
            ctx->woken.at[pair.b] = true;
    }
}

static bool is_woken_by_motor(const struct p2_context *ctx, const struct p2_body_state *sleeper)
{
    const phys2d_world *world = ctx->world;
    vec place = sleeper->path.position;
    struct p2_aabb box = p2_segment_aabb(place, place, sleeper->radius * (1 + P2_TOUCHING));
    for (uint32_t cursor = 0, i; (i = p2_tree_next(&world->motor_tree, box, &cursor)) != P2_NONE;) {
        struct p2_manifold touch = p2_collide_edge(world, sleeper, &world->obstacles.at[i], 0);
        const struct p2_outline *motor = &world->outlines.at[world->obstacles.at[i].motor];
        touch.closing = vec_length(motor->velocity) + fabs(motor->spin) * motor->extent;
        if (touch.closing > 0 && p2_manifold_is_due(ctx, &touch, 0))
            return true;
    }
    return false;
}

static bool mark_woken(struct p2_context *ctx)
{
    P2_ZERO(ctx->woken);
    for (size_t i = 0; i < ctx->part_count; i++)
        mark_woken_by_balls(ctx, &ctx->parts[i]);
    for (size_t i = 0; ctx->world->motor_tree.nodes.count && i < ctx->states.count; i++)
        if (is_asleep(&ctx->states.at[i]) && is_woken_by_motor(ctx, &ctx->states.at[i]))
            ctx->woken.at[i] = true;
    return memchr(ctx->woken.at, true, ctx->woken.count) != NULL;
}

static void join_sleepers(struct p2_context *ctx, const struct p2_partition *part)
{
    for (size_t i = 0; i < part->pairs.count; i++) {
        struct p2_pair pair = part->pairs.at[i];
        const struct p2_body_state *a = &ctx->states.at[pair.a], *b = &ctx->states.at[pair.b];
        if (is_asleep(a) && is_asleep(b) && p2_states_touch(a, b))
            p2_union(&ctx->parents, pair.a, pair.b);
    }
}

bool p2_wake_touched(struct p2_context *ctx)
{
    if (!(p2_context_flags(ctx) & P2_ASLEEP) || !mark_woken(ctx))
        return true;
    if (!p2_union_find_reset(&ctx->parents, ctx->states.count))
        return false;
    for (size_t i = 0; i < ctx->part_count; i++)
        join_sleepers(ctx, &ctx->parts[i]);
    for (uint32_t i = 0; i < ctx->states.count; i++)
        ctx->woken.at[p2_find_root(&ctx->parents, i)] |= ctx->woken.at[i];
    for (uint32_t i = 0; i < ctx->states.count; i++) {
        struct p2_body_state *body_state = &ctx->states.at[i];
        if (ctx->woken.at[p2_find_root(&ctx->parents, i)]) {
            body_state->flags &= ~(uint32_t)(P2_ASLEEP | P2_CONSTRAINED);
            p2_state_launch(ctx, body_state);
        }
    }
    return true;
}
