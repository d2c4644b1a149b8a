/* Lazy body states. In a plain gas most balls only fly, and copying them all would take most of the
 * time. So a state is filled only once its ball has an event, and until then it is viewed through a
 * temporary. States are packed in the order of filling, and ctx->state_slots tells where each is.
 */
#ifndef P2_LAZY_STATE_H
#define P2_LAZY_STATE_H

#include "solver/context.h"

/* A state slot is this plus the body state's place in ctx->states; until it is filled, its ball's
 * index. */
#define P2_FILLED 0x80000000U

/* The balls that can move, in the order of ctx->proxies. */
static inline struct p2_ball *p2_context_balls(const struct p2_context *ctx)
{
    return ctx->world->balls.at + ctx->world->fixed_balls;
}

static inline const struct p2_ball *p2_ball_of(const struct p2_context *ctx, uint32_t index)
{
    return &p2_context_balls(ctx)[ctx->order.at[index]];
}

static inline const struct p2_proxy *p2_proxy_of(const struct p2_context *ctx, uint32_t index)
{
    return &ctx->proxies.at[ctx->order.at[index]];
}

/* As if nothing but gravity acted on its ball, and one swept bound lasted the slice. */
static inline void p2_state_fill(const struct p2_context *ctx, uint32_t index, uint32_t which_ball,
                                 struct p2_body_state *body_state)
{
    const struct p2_ball *ball = &p2_context_balls(ctx)[which_ball];
    const struct p2_properties *properties = p2_properties_of(ctx->world, ball);
    body_state->path =
        (struct p2_path){ball->position, ball->velocity, ctx->world->settings.gravity};
    body_state->radius = ball->radius;
    body_state->flags = ball->flags | (index < ctx->grid.count ? 0U : P2_IN_OVERFLOW);
    body_state->body = ball->body;
    body_state->bounce = properties->bounce;
    body_state->friction = properties->friction;
    body_state->first_load = properties->first_load;
    body_state->load_count = properties->load_count;
    body_state->time = 0;
    body_state->until = ctx->slice.dt;
    body_state->inverse_mass = properties->inverse_mass;
    body_state->angle = ball->angle;
    body_state->spin = ball->spin;
    body_state->spin_rate = 0;
    body_state->velocity_offset = (vec){0, 0};
    body_state->home = (uint32_t)ctx->world->fixed_balls + which_ball;
    body_state->stamp = body_state->losses = body_state->doublings = 0;
}

static inline bool p2_state_is_filled(const struct p2_context *ctx, uint32_t index)
{
    return !ctx->lazy || (ctx->state_slots.at[index] & P2_FILLED);
}

/* For a body state that is filled. */
static inline struct p2_body_state *p2_state_at(const struct p2_context *ctx, uint32_t index)
{
    return &ctx->states.at[ctx->lazy ? ctx->state_slots.at[index] ^ P2_FILLED : index];
}

/* For one that is not. */
static inline const struct p2_ball *p2_unfilled_ball(const struct p2_context *ctx, uint32_t index)
{
    return &p2_context_balls(ctx)[ctx->state_slots.at[index]];
}

/* The body state, which is filled now if it was not. */
static inline struct p2_body_state *p2_state_take(struct p2_context *ctx, uint32_t index)
{
    if (p2_state_is_filled(ctx, index))
        return p2_state_at(ctx, index);
    struct p2_body_state *body_state = &ctx->states.at[ctx->filled];
    p2_state_fill(ctx, index, ctx->state_slots.at[index], body_state);
    ctx->state_slots.at[index] = P2_FILLED | ctx->filled++;
    return body_state;
}

/* The body state, or the same in `spare`. */
static inline const struct p2_body_state *p2_state_view(const struct p2_context *ctx,
                                                        uint32_t index, struct p2_body_state *spare)
{
    if (p2_state_is_filled(ctx, index))
        return p2_state_at(ctx, index);
    p2_state_fill(ctx, index, ctx->state_slots.at[index], spare);
    return spare;
}

static inline uint32_t p2_stamp_of(const struct p2_context *ctx, uint32_t index)
{
    return p2_state_is_filled(ctx, index) ? p2_state_at(ctx, index)->stamp : 0;
}

#endif
