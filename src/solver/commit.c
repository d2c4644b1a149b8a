/* From the body states back to the world's balls. */
#include "impacts/prefetch.h"

/* How far ahead a lazy context fetches its body states, and then their balls. */
enum { STATES_AHEAD = 24, HOMES_AHEAD = 12 };

static inline void keep_in_range(struct p2_ball *ball)
{
    if (fabs(ball->velocity.x) + fabs(ball->velocity.y) + fabs(ball->spin) <= P2_SPEED_LIMIT)
        return;
    ball->velocity = (vec){p2_clamp(ball->velocity.x, -P2_SPEED_LIMIT, P2_SPEED_LIMIT),
                           p2_clamp(ball->velocity.y, -P2_SPEED_LIMIT, P2_SPEED_LIMIT)};
    ball->spin = p2_clamp(ball->spin, -P2_SPIN_LIMIT, P2_SPIN_LIMIT);
}

static inline void commit_state(const phys2d_world *world, const struct p2_body_state *body_state,
                                double dt)
{
    struct p2_ball *ball = &world->balls.at[body_state->home];
    uint32_t flags = body_state->flags;
    if ((flags & P2_ELSEWHERE) || (flags & (P2_ASLEEP | P2_REMOVED)) == P2_ASLEEP)
        return;
    struct p2_state end =
        p2_state_at_time(world, body_state, flags & P2_REMOVED ? body_state->time : dt);
    ball->position = end.path.position;
    ball->velocity = vec_add(end.path.velocity, body_state->velocity_offset);
    ball->angle = end.angle;
    ball->spin = end.spin;
    ball->flags = flags & P2_BALL_FLAGS & ~(uint32_t)P2_ASLEEP;
    if (flags & P2_FORCED)
        ball->velocity = p2_ball_capped(world, ball, ball->velocity);
    keep_in_range(ball);
}

static void commit_states(void *context, size_t index)
{
    const struct p2_context *ctx = context;
    const phys2d_world *world = ctx->world;
    const struct p2_index_range *ranges = ctx->solver.ran ? ctx->solver.ranges.at : NULL;
    const double dt = ctx->slice.dt;
    const uint32_t end = ctx->parts[index].end;
    for (uint32_t i = ctx->parts[index].first; i < end; i++) {
        struct p2_body_state *body_state = &ctx->states.at[i];
        struct p2_index_range loads = ranges ? ranges[i] : (struct p2_index_range){0};
        world->ball_properties.at[body_state->home].first_load = loads.first;
        world->ball_properties.at[body_state->home].load_count = loads.count;
        commit_state(world, body_state, dt);
    }
}

/* Moves the balls of a lazy context as if none had a body state. */
static void fly(void *context, size_t index)
{
    const struct p2_context *ctx = context;
    const vec gravity = ctx->world->settings.gravity;
    const double dt = ctx->slice.dt;
    const double2 gain = (double2){gravity.x, gravity.y} * dt;
    struct p2_ball *balls = p2_context_balls(ctx), *end = balls + ctx->parts[index].end;
    for (struct p2_ball *ball = balls + ctx->parts[index].first; ball < end; ball++) {
        p2_fetch_onward(ball, end);
        double2 velocity = {ball->velocity.x, ball->velocity.y};
        double2 position =
            (double2){ball->position.x, ball->position.y} + (velocity + gain / 2) * dt;
        velocity += gain;
        ball->position = (vec){position[0], position[1]};
        ball->velocity = (vec){velocity[0], velocity[1]};
        ball->angle += ball->spin * dt;
    }
}

static void commit_lazily(struct p2_context *ctx)
{
    (void)p2_context_run(ctx, fly);
    for (size_t i = 0; ctx->world->cache->loads.count > 0 && i < ctx->world->ball_properties.count;
         i++)
        ctx->world->ball_properties.at[i].load_count = 0;
    const struct p2_body_state *states = ctx->states.at;
    for (uint32_t i = 0; i < ctx->filled; i++) {
        if (i + STATES_AHEAD < ctx->filled) {
            p2_fetch_state(&states[i + STATES_AHEAD]);
            __builtin_prefetch(&ctx->world->balls.at[states[i + HOMES_AHEAD].home]);
        }
        commit_state(ctx->world, &states[i], ctx->slice.dt);
    }
}

void p2_context_commit(struct p2_context *ctx)
{
    phys2d_world *world = ctx->world;
    world->cache->strain = p2_strain_after(ctx);
    if (ctx->lazy)
        commit_lazily(ctx);
    else
        (void)p2_context_run(ctx, commit_states);
    world->cache->loads.count = 0;
    if (ctx->solver.ran)
        P2_SWAP(world->cache->loads, ctx->solver.loads);
}

void p2_context_reorder(struct p2_context *ctx)
{
    if (ctx->order.count == 0)
        return;
    phys2d_world *world = ctx->world;
    struct p2_ball *balls = p2_context_balls(ctx);
    struct p2_properties *ball_properties = p2_properties_of(world, balls);
    uint32_t *from = ctx->order.at;
    for (uint32_t start = 0; start < ctx->order.count; start++) {
        if (from[start] == start)
            continue;
        struct p2_ball first = balls[start];
        struct p2_properties first_properties = ball_properties[start];
        for (uint32_t i = start, next = 0; from[i] != i; i = next) {
            next = from[i];
            balls[i] = next == start ? first : balls[next];
            ball_properties[i] = next == start ? first_properties : ball_properties[next];
            world->bodies.at[balls[i].body].index = (uint32_t)world->fixed_balls + i;
            from[i] = i;
        }
    }
}
