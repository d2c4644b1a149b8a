/* The event loop, as in event-driven molecular dynamics: take the earliest time of impact, resolve
 * it, and predict again for the balls that it changed.
 *
 * Balls that lose energy can meet endlessly in a finite time (inelastic collapse), so each has a
 * budget of such events. Past the first limit it counts as P2_CROWDED, and stops bouncing. Past the
 * second it stands still for the rest of the slice. That is safe from all but a motor, so a ball
 * that a motor drives has a far larger budget. */
#include "collision/manifold.h"
#include "solver/lazy_state.h"
#include "world/sensors.h"

enum {
    CROWDING_LOSSES = 8,
    CROWDING_LOSSES_AMONG_FEW = 32,
    FEW_BALLS = 256,
    STALLING_LOSSES = 64,
    STALLING_LOSSES_IF_CRUSHED = 256,
    STALLING_LOSSES_IF_DRIVEN = 2048,

    /* Impacts that lose nothing are free up to a point. Counting out 314159 takes 156,000. */
    FREE_IMPACTS = 250000,
    FREE_IMPACTS_PER_BALL = 128,
    MAX_FREE_IMPACTS = 4000000,

    /* Pairs looked at and passes over hits. Past this, any ball with an event stalls. */
    WORK = 8000000,
    WORK_PER_BALL = 4000
};

/* Of its reach: further off, a turning edge was only due for another look. */
#define NOT_YET 1e-6

/* m/s: a closing speed that is no rounding, at any speed that a ball can have. */
#define BRISK 0.01

/* Of what the floor takes in a slice: a slower ball has stopped, but for rounding. */
#define STOPPED 1e-9

static bool show_to_sensors(struct p2_context *ctx, const struct p2_body_state *body_state,
                            double time)
{
    return !p2_has_sensors(ctx->world) || (body_state->flags & P2_ABSENT) ||
           p2_sense_path(ctx->world, body_state->body, body_state->radius, body_state->path,
                         body_state->time, time);
}

/* Brings a ball to the present moment, and voids all that was prediction for it. */
static bool enlist(struct p2_context *ctx, uint32_t index, double now)
{
    struct p2_body_state *body_state = p2_state_take(ctx, index);
    if (body_state->flags & P2_PENDING)
        return true;
    P2_ASSERT(now >= body_state->time);
    if (!show_to_sensors(ctx, body_state, now))
        return false;
    struct p2_state state = p2_state_at_time(ctx->world, body_state, now);
    body_state->path = state.path;
    body_state->angle = state.angle;
    body_state->spin = state.spin;
    body_state->time = now;
    body_state->flags |= P2_PENDING;
    body_state->stamp++;
    body_state->member = (uint32_t)ctx->loop.members.count;
    return P2_PUSH(ctx->loop.members, (struct p2_member){.body_state = index});
}

static void stop_if_spent(const struct p2_context *ctx, struct p2_body_state *body_state)
{
    double least = STOPPED * ctx->slice.dt * vec_length(body_state->path.acceleration);
    if (ctx->world->settings.floor > 0 && vec_length(body_state->path.velocity) < least)
        body_state->path.velocity = (vec){0, 0};
}

static bool add_hit(struct p2_context *ctx, const struct p2_manifold *touch, struct p2_hit hit)
{
    double dt = ctx->slice.dt;
    hit.normal = touch->normal;
    hit.impact = p2_manifold_is_impact(ctx, touch);
    hit.bounce = hit.impact ? touch->bounce : 0;
    hit.friction = touch->friction;
    hit.noise = touch->noise;
    hit.resting = touch->pressing * dt / (p2_manifold_is_ideal(touch) ? 32 : 2);
    hit.reported =
        hit.impact || touch->closing > vec_length(ctx->world->settings.gravity) * dt + touch->noise;
    hit.lossy = hit.bounce < 1 || touch->distance < touch->reach - P2_EASED_OVERLAP * touch->radius;
    return P2_PUSH(ctx->loop.hits, hit);
}

static bool meet_edge(struct p2_context *ctx, struct p2_body_state *ball, uint32_t index,
                      double now)
{
    struct p2_event_loop *loop = &ctx->loop;
    const struct p2_obstacle *edge = &ctx->world->obstacles.at[index];
    struct p2_manifold touch = p2_collide_edge(ctx->world, ball, edge, now);
    ball->flags |= edge->motor == P2_NONE ? P2_ANCHORED : P2_DRIVEN;
    if (edge->motor != P2_NONE && touch.distance > touch.reach * (1 + NOT_YET)) {
        loop->members.at[ball->member].lossy = true;
        return true;
    }
    struct p2_member surface = {.body_state = P2_NONE};
    if (edge->motor != P2_NONE) {
        struct p2_pose pose = p2_pose_of(ctx->world, edge, now);
        vec point = vec_mul_add(ball->path.position, touch.normal, edge->radius - touch.distance);
        double rising = touch.pressing + vec_dot(ball->path.acceleration, touch.normal);
        surface.velocity = p2_pose_velocity(&pose, point);
        surface.acceleration = vec_scale(touch.normal, rising);
    }
    struct p2_hit hit = {.a = ball->member, .b = (uint32_t)loop->members.count, .body = edge->body};
    return P2_PUSH(loop->members, surface) && add_hit(ctx, &touch, hit);
}

/* Nearly every impact of a gas is like this, and needs none of the work on hits: two free balls
 * that fall alike, lose nothing, and close at well above rounding. */
static bool is_lone_and_ideal(const struct p2_context *ctx, const struct p2_body_state *a,
                              const struct p2_body_state *b)
{
    vec apart = vec_sub(a->path.position, b->path.position);
    double reach = a->radius + b->radius,
           closing = vec_dot(apart, vec_sub(b->path.velocity, a->path.velocity));
    return ctx->lazy && ctx->loop.due.count == 0 && ctx->loop.free_impacts > 0 &&
           !((a->flags | b->flags) & P2_CONSTRAINED) && a->bounce * b->bounce == 1 &&
           a->friction * b->friction == 0 && closing > BRISK * reach &&
           vec_length_squared(apart) > (1 - NOT_YET) * reach * reach;
}

static bool bounce_ideally(struct p2_context *ctx, struct p2_body_state *a, struct p2_body_state *b)
{
    vec normal = vec_unit(vec_sub(a->path.position, b->path.position), (vec){0, 1});
    double closing = vec_dot(normal, vec_sub(b->path.velocity, a->path.velocity));
    double impulse = 2 * closing / (a->inverse_mass + b->inverse_mass);
    a->path.velocity = vec_mul_add(a->path.velocity, normal, impulse * a->inverse_mass);
    b->path.velocity = vec_mul_add(b->path.velocity, normal, -impulse * b->inverse_mass);
    a->doublings = b->doublings = 0;
    ctx->loop.free_impacts--;
    return p2_event_add(ctx->world, PHYS2D_IMPACT, ctx->slice.start + a->time, a->body, b->body,
                        vec_mul_add(a->path.position, normal, -a->radius), impulse);
}

static bool take_up(struct p2_context *ctx, struct p2_prediction event, double now)
{
    if (!enlist(ctx, event.a, now))
        return false;
    struct p2_body_state *a = p2_state_at(ctx, event.a);
    if (event.b == P2_LOOK) {
        stop_if_spent(ctx, a);
        return true;
    }
    if (event.b == P2_SINK) {
        bool shown = show_to_sensors(ctx, a, event.time);
        a->flags |= P2_REMOVED;
        return shown;
    }
    if (event.b & P2_OBSTACLE_KEY)
        return meet_edge(ctx, a, event.b ^ P2_OBSTACLE_KEY, now);
    if (!enlist(ctx, event.b, now))
        return false;
    struct p2_body_state *b = p2_state_at(ctx, event.b);
    if (is_lone_and_ideal(ctx, a, b))
        return bounce_ideally(ctx, a, b);
    struct p2_manifold touch = p2_collide_balls(a, b, now);
    a->flags |= touch.either & (P2_ANCHORED | P2_DRIVEN);
    b->flags |= touch.either & (P2_ANCHORED | P2_DRIVEN);
    if ((touch.either & P2_CROWDED) && !p2_manifold_is_ideal(&touch) &&
        !p2_manifold_is_impact(ctx, &touch)) {
        a->flags |= P2_CROWDED;
        b->flags |= P2_CROWDED;
    }
    return add_hit(ctx, &touch, (struct p2_hit){.a = a->member, .b = b->member, .body = b->body});
}

/* A stalled ball keeps its momentum for the next slice, unless something fixed would take it. */
static void stall(struct p2_body_state *body_state)
{
    body_state->velocity_offset =
        body_state->flags & P2_ANCHORED ? (vec){0, 0} : p2_state_velocity(body_state);
    body_state->path.velocity = body_state->path.acceleration = (vec){0, 0};
    body_state->flags |= P2_STALLED | P2_CONSTRAINED | P2_SUPPORTED | P2_CROWDED;
}

static unsigned stalling_losses(const struct p2_body_state *body_state)
{
    if (!(body_state->flags & P2_DRIVEN))
        return STALLING_LOSSES;
    return body_state->flags & P2_ANCHORED ? STALLING_LOSSES_IF_CRUSHED : STALLING_LOSSES_IF_DRIVEN;
}

static void charge_budgets(struct p2_context *ctx)
{
    struct p2_event_loop *loop = &ctx->loop;
    unsigned crowding = ctx->states.count < FEW_BALLS ? CROWDING_LOSSES_AMONG_FEW : CROWDING_LOSSES;
    for (size_t i = 0; i < loop->members.count; i++) {
        const struct p2_member *member = &loop->members.at[i];
        if (member->body_state == P2_NONE)
            continue;
        struct p2_body_state *body_state = p2_state_at(ctx, member->body_state);
        if (member->lossy && body_state->losses < UINT16_MAX && ++body_state->losses > crowding) {
            body_state->flags |= P2_CONSTRAINED | P2_SUPPORTED | P2_CROWDED;
            ctx->world->counters.inelastic_collapses += body_state->losses == crowding + 1;
        }
        if (!(body_state->flags & P2_STALLED) &&
            (body_state->losses > stalling_losses(body_state) || loop->work > loop->most_work)) {
            stall(body_state);
            ctx->world->counters.impact_zones++;
        }
    }
}

static bool is_current(const struct p2_context *ctx, struct p2_prediction event)
{
    return p2_stamp_of(ctx, event.a) == event.a_stamp &&
           ((event.b & P2_OBSTACLE_KEY) || p2_stamp_of(ctx, event.b) == event.b_stamp);
}

static bool handle_moment(struct p2_context *ctx, struct p2_prediction first)
{
    struct p2_event_loop *loop = &ctx->loop;
    double now = first.time, end = now + P2_SAME_MOMENT * ctx->slice.dt;
    loop->due.count = loop->hits.count = 0;
    for (struct p2_prediction event; p2_queue_take(&loop->queue, end, &event);)
        if (is_current(ctx, event) && !P2_PUSH(loop->due, event))
            return false;
    if (!take_up(ctx, first, now))
        return false;
    for (size_t i = 0; i < loop->due.count; i++)
        if (!take_up(ctx, loop->due.at[i], now))
            return false;
    loop->work += 1 + loop->due.count;
    if (loop->hits.count > 0 && !p2_resolve_hits(ctx, now))
        return false;
    charge_budgets(ctx);
    return p2_renew_predictions(ctx);
}

static bool begin(struct p2_context *ctx)
{
    struct p2_event_loop *loop = &ctx->loop;
    size_t free_impacts = FREE_IMPACTS + FREE_IMPACTS_PER_BALL * ctx->states.count;
    loop->free_impacts = free_impacts < MAX_FREE_IMPACTS ? free_impacts : MAX_FREE_IMPACTS;
    loop->most_work = WORK + WORK_PER_BALL * ctx->states.count;
    loop->work = loop->fetched = loop->members.count = 0;
    for (const struct p2_partition *part = ctx->parts; part < ctx->parts + ctx->part_count; part++)
        for (size_t i = 0; i < part->restless.count; i++)
            if (!enlist(ctx, part->restless.at[i], 0))
                return false;
    return p2_first_predictions(ctx) && p2_renew_predictions(ctx);
}

bool p2_run_event_loop(struct p2_context *ctx)
{
    if (!begin(ctx))
        return false;
    for (struct p2_prediction event; p2_queue_take(&ctx->loop.queue, INFINITY, &event);) {
        p2_fetch_ahead(ctx);
        if (is_current(ctx, event) && !handle_moment(ctx, event))
            return false;
    }
    for (uint32_t i = 0; p2_has_sensors(ctx->world) && i < ctx->states.count; i++)
        if (!show_to_sensors(ctx, p2_state_at(ctx, i), ctx->slice.dt))
            return false;
    return true;
}
