/* Turning the contact solver's result into paths for the event loop. A ball that nothing pressed
 * keeps its exact parabola. Any other is constrained ("held") to a path that ends where the solver
 * took it, and the difference from its true velocity is kept as its velocity offset. */
#include "collision/manifold.h"
#include "collision/swept_bound.h"

/* Of its weight: pressed harder by other balls, a ball is crowded. */
#define CROWDING 0.01

/* Of its change in velocity: with less velocity offset than this, a ball's acceleration was steady.
 */
#define STEADY 0.02

/* A ball that is squeezed by so many times its weight, and is slower than such a fraction of
 * sqrt(g r), loses this fraction of its speed in each slice. */
#define BURIED 20.0
#define HUM 0.03
#define HUSH 0.3

/* The last stride has left the final changes as the earlier ones. */
static const struct p2_change *change_of(const struct p2_context *ctx, uint32_t body_state)
{
    return &ctx->solver.records.earlier[body_state];
}

static bool was_pressed(const struct p2_context *ctx, uint32_t body_state)
{
    return ctx->on_static.at[body_state] ||
           (ctx->chosen.at[body_state] && change_of(ctx, body_state)->squeeze != 0);
}

/* Floats lose about 1e-7 of each change in velocity. Where the balls pressed only each other, that
 * loss is known, and is given back. */
static vec residue_of(const struct p2_context *ctx)
{
    for (size_t i = 0; i < ctx->part_count; i++)
        if (ctx->parts[i].solver.static_contacts.count || ctx->world->settings.floor > 0)
            return (vec){0, 0};
    vec momentum = {0, 0};
    double mass = 0;
    for (uint32_t i = 0; i < ctx->states.count; i++) {
        const struct p2_body_state *body_state = &ctx->states.at[i];
        if (!was_pressed(ctx, i))
            continue;
        vec change = {change_of(ctx, i)->x, change_of(ctx, i)->y};
        change = vec_mul_add(change, body_state->path.acceleration, -ctx->slice.dt);
        momentum = vec_mul_add(momentum, change, 1 / body_state->inverse_mass);
        mass += 1 / body_state->inverse_mass;
    }
    return mass > 0 ? vec_scale(momentum, 1 / mass) : momentum;
}

/* The solver has no single moment for an impact, so this is an estimate from the approach. */
static bool report_strike(struct p2_context *ctx, const struct p2_partition *part, uint32_t strike)
{
    phys2d_world *world = ctx->world;
    bool with_edge = strike & P2_OBSTACLE_KEY;
    struct p2_pair pair =
        with_edge ? part->edges.at[strike ^ P2_OBSTACLE_KEY] : part->pairs.at[strike];
    const struct p2_body_state *a = &ctx->states.at[pair.a];
    const struct p2_body_state *b = &ctx->states.at[with_edge ? pair.a : pair.b];
    if (!was_pressed(ctx, pair.a) || (!with_edge && !was_pressed(ctx, pair.b)))
        return true;
    struct p2_manifold touch = !with_edge
                                   ? p2_collide_balls(a, b, 0)
                                   : p2_collide_edge(world, a, &world->obstacles.at[pair.b], 0);
    double time = p2_clamp((touch.distance - touch.reach) / touch.closing, 0, ctx->slice.dt);
    vec point = vec_mul_add(p2_path_point(a->path, time), touch.normal, -a->radius);
    return p2_event_add(world, PHYS2D_IMPACT, ctx->slice.start + time, a->body,
                        !with_edge ? b->body : world->obstacles.at[pair.b].body, point,
                        touch.closing / (a->inverse_mass + (with_edge ? 0 : b->inverse_mass)));
}

/* Substeps move at their final velocity, which for a steady acceleration goes h Δv / 2 too far. */
static bool hold_steadily(const struct p2_context *ctx, struct p2_body_state *body_state, vec gain,
                          vec detour, double spin_gain)
{
    double rate = 1 / ctx->slice.dt;
    vec slip = vec_mul_add(detour, gain, -(1 + ctx->solver.substep.dt * rate) / 2);
    if (vec_length_squared(slip) > STEADY * STEADY * vec_length_squared(gain))
        return false;
    body_state->path.velocity = vec_add(body_state->path.velocity, slip);
    body_state->path.acceleration = vec_scale(gain, rate);
    body_state->velocity_offset = vec_scale(slip, -1);
    body_state->spin_rate = spin_gain * rate;
    return true;
}

/* Any other ball goes straight, and has its final velocity and spin from the start. */
static inline void hold_straight(struct p2_body_state *body_state, vec gain, vec detour,
                                 double spin_gain, double dt)
{
    body_state->path.velocity = vec_add(body_state->path.velocity, detour);
    body_state->path.acceleration = (vec){0, 0};
    body_state->velocity_offset = vec_sub(gain, detour);
    body_state->angle -= spin_gain * dt / 2;
    body_state->spin += spin_gain;
    body_state->spin_rate = 0;
}

/* Friction between soft contacts can keep up a faint hum, which real grains would damp. */
static inline void hush(struct p2_body_state *body_state, double gravity)
{
    vec velocity = p2_state_velocity(body_state);
    if (vec_length_squared(velocity) < HUM * HUM * gravity * body_state->radius) {
        body_state->velocity_offset = vec_mul_add(body_state->velocity_offset, velocity, -HUSH);
        body_state->spin *= 1 - HUSH;
    }
}

/* Whether a ball that ends so far from the line of its first velocity stays in its swept bound. */
static bool keeps_within(const struct p2_context *ctx, const struct p2_body_state *body_state,
                         vec offset)
{
    double dt = ctx->slice.dt;
    struct p2_circle bound = p2_bound_of(ctx, body_state);
    vec end =
        vec_mul_add(body_state->path.position, vec_sub(body_state->path.velocity, ctx->drift), dt);
    double room = bound.radius - body_state->radius;
    return body_state->until == dt &&
           vec_length_squared(vec_sub(vec_add(end, offset), bound.centre)) < room * room;
}

static inline void hold(const struct p2_context *ctx, struct p2_partition *part, uint32_t index,
                        double rate, double gravity)
{
    struct p2_body_state *body_state = &ctx->states.at[index];
    const struct p2_change change = *change_of(ctx, index);
    vec offset = {ctx->solver.records.offsets[index].x, ctx->solver.records.offsets[index].y};
    double skin = (P2_BOUND_SKIN - 1) * body_state->radius;
    if ((body_state->until < ctx->slice.dt || vec_length_squared(offset) > skin * skin) &&
        !keeps_within(ctx, body_state, offset))
        p2_part_expect(part, P2_PUSH(part->restless, index));

    vec gain = vec_sub((vec){change.x, change.y}, ctx->solver.residue);
    vec detour = vec_scale(offset, rate);
    double spin_gain = body_state->flags & P2_KNOT ? 0 : change.rim / body_state->radius;
    double pull = fabs(body_state->path.acceleration.x) + fabs(body_state->path.acceleration.y);
    bool crowded = change.squeeze * rate > CROWDING * pull;
    if (crowded || !hold_steadily(ctx, body_state, gain, detour, spin_gain))
        hold_straight(body_state, gain, detour, spin_gain, ctx->slice.dt);
    if (change.squeeze * rate > BURIED * pull)
        hush(body_state, gravity);
    body_state->flags |= P2_CONSTRAINED | P2_SUPPORTED | (crowded ? P2_CROWDED : 0U);
}

static void write_back_part(void *context, size_t index)
{
    struct p2_context *ctx = context;
    struct p2_partition *part = &ctx->parts[index];
    const double rate = 1 / ctx->slice.dt, gravity = vec_length(ctx->world->settings.gravity);
    for (uint32_t i = part->first; i < part->end; i++) {
        struct p2_body_state *body_state = &ctx->states.at[i];
        if (body_state->flags & (P2_ASLEEP | P2_ABSENT))
            continue;
        if (body_state->flags & P2_SPAWN_OVERLAP)
            body_state->flags |= P2_WAS_LAID;
        body_state->flags &=
            ~(uint32_t)(P2_SUPPORTED | P2_CROWDED | P2_OVERLAPPED | P2_SPAWN_OVERLAP);
        if (was_pressed(ctx, i))
            hold(ctx, part, i, rate, gravity);
    }
    for (size_t i = 0; i < part->solver.squeezed.count; i++)
        ctx->states.at[part->solver.squeezed.at[i]].flags |= P2_OVERLAPPED;
}

static void finish_part(void *context, size_t index)
{
    struct p2_context *ctx = context;
    struct p2_partition *part = &ctx->parts[index];
    part->solver.urgent_strain = 0;
    p2_colouring_empty(ctx, part, &part->solver.inner);
    p2_colouring_empty(ctx, part, &part->solver.boundary);
    p2_static_contacts_finish(ctx, part);
}

bool p2_write_back(struct p2_context *ctx)
{
    if (!p2_context_run(ctx, finish_part))
        return false;
    for (const struct p2_partition *part = ctx->parts; part < ctx->parts + ctx->part_count; part++)
        for (size_t i = 0; i < part->solver.strikes.count; i++)
            if (!report_strike(ctx, part, part->solver.strikes.at[i]))
                return false;
    ctx->solver.residue = residue_of(ctx);
    return p2_context_run(ctx, write_back_part);
}
