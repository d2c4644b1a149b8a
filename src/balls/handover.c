/* From the solver to the sweep. A ball that nothing pressed keeps its exact parabola. Any other is
 * held to a path that ends where the solver took it, and its true velocity is kept apart. */
#include "balls/envelope.h"
#include "balls/touch.h"

/* Of its weight: pressed harder by other balls, a ball is crowded. */
#define CROWDING 0.01

/* Of its change in velocity: with less lag than this, a ball's acceleration was steady. */
#define STEADY 0.02

/* A ball that is squeezed by so many times its weight, and is slower than such a share of
 * sqrt(g r), loses this share of its speed in each slice. */
#define BURIED 20.0
#define HUM 0.03
#define HUSH 0.3

/* The last stride has left the final changes as the earlier ones. */
static const struct p2_change *change_of(const struct p2_flock *flock, uint32_t track)
{
    return &flock->solver.records.earlier[track];
}

static bool was_pressed(const struct p2_flock *flock, uint32_t track)
{
    return flock->chosen.at[track] == P2_RAILED ||
           (flock->chosen.at[track] && change_of(flock, track)->squeeze != 0);
}

/* Floats lose about 1e-7 of each change in velocity. Where the balls pressed only each other, that
 * loss is known, and is given back. */
static vec residue_of(const struct p2_flock *flock)
{
    for (size_t i = 0; i < flock->part_count; i++)
        if (flock->parts[i].solver.rails.count || flock->world->settings.floor > 0)
            return (vec){0, 0};
    vec momentum = {0, 0};
    double mass = 0;
    for (uint32_t i = 0; i < flock->tracks.count; i++) {
        const struct p2_track *track = &flock->tracks.at[i];
        if (!was_pressed(flock, i))
            continue;
        vec change = {change_of(flock, i)->x, change_of(flock, i)->y};
        change = vec_step(change, track->path.acceleration, -flock->slice.span);
        momentum = vec_step(momentum, change, 1 / track->inverse_mass);
        mass += 1 / track->inverse_mass;
    }
    return mass > 0 ? vec_scale(momentum, 1 / mass) : momentum;
}

/* The solver has no single moment for an impact, so this is an estimate from the approach. */
static bool report_strike(struct p2_flock *flock, const struct p2_part *part, uint32_t strike)
{
    phys2d_world *world = flock->world;
    bool with_edge = strike & P2_OBSTACLE_KEY;
    struct p2_pair pair =
        with_edge ? part->edges.at[strike ^ P2_OBSTACLE_KEY] : part->pairs.at[strike];
    const struct p2_track *a = &flock->tracks.at[pair.a];
    const struct p2_track *b = &flock->tracks.at[with_edge ? pair.a : pair.b];
    if (!was_pressed(flock, pair.a) || (!with_edge && !was_pressed(flock, pair.b)))
        return true;
    struct p2_touch touch = !with_edge ? p2_touch_balls(a, b, 0)
                                       : p2_touch_edge(world, a, &world->obstacles.at[pair.b], 0);
    double time = p2_clamp((touch.distance - touch.reach) / touch.closing, 0, flock->slice.span);
    vec point = vec_step(p2_path_point(a->path, time), touch.normal, -a->radius);
    return p2_event_add(world, PHYS2D_IMPACT, flock->slice.start + time, a->body,
                        !with_edge ? b->body : world->obstacles.at[pair.b].body, point,
                        touch.closing / (a->inverse_mass + (with_edge ? 0 : b->inverse_mass)));
}

/* Substeps move at their final velocity, which for a steady acceleration goes h Δv / 2 too far. */
static bool hold_steadily(const struct p2_flock *flock, struct p2_track *track, vec gain,
                          vec detour, double spin_gain)
{
    double rate = 1 / flock->slice.span;
    vec slip = vec_step(detour, gain, -(1 + flock->solver.substep.span * rate) / 2);
    if (vec_square(slip) > STEADY * STEADY * vec_square(gain))
        return false;
    track->path.velocity = vec_add(track->path.velocity, slip);
    track->path.acceleration = vec_scale(gain, rate);
    track->lag = vec_scale(slip, -1);
    track->spin_rate = spin_gain * rate;
    return true;
}

/* Any other ball goes straight, and has its final velocity and spin from the start. */
static inline void hold_straight(struct p2_track *track, vec gain, vec detour, double spin_gain,
                                 double span)
{
    track->path.velocity = vec_add(track->path.velocity, detour);
    track->path.acceleration = (vec){0, 0};
    track->lag = vec_sub(gain, detour);
    track->angle -= spin_gain * span / 2;
    track->spin += spin_gain;
    track->spin_rate = 0;
}

/* Friction between soft contacts can keep up a faint hum, which real grains would damp. */
static inline void hush(struct p2_track *track, double gravity)
{
    vec velocity = p2_track_velocity(track);
    if (vec_square(velocity) < HUM * HUM * gravity * track->radius) {
        track->lag = vec_step(track->lag, velocity, -HUSH);
        track->spin *= 1 - HUSH;
    }
}

/* Whether a ball that ends so far from the line of its first velocity stays in its envelope. */
static bool keeps_within(const struct p2_flock *flock, const struct p2_track *track, vec offset)
{
    double span = flock->slice.span;
    struct p2_circle envelope = p2_envelope_of(flock, track);
    vec end = vec_step(track->path.position, vec_sub(track->path.velocity, flock->drift), span);
    double room = envelope.radius - track->radius;
    return track->until == span &&
           vec_square(vec_sub(vec_add(end, offset), envelope.centre)) < room * room;
}

static inline void hold(const struct p2_flock *flock, struct p2_part *part, uint32_t index,
                        double rate, double gravity)
{
    struct p2_track *track = &flock->tracks.at[index];
    const struct p2_change change = *change_of(flock, index);
    vec offset = {flock->solver.records.offsets[index].x, flock->solver.records.offsets[index].y};
    double skin = (P2_ENVELOPE_SKIN - 1) * track->radius;
    if ((track->until < flock->slice.span || vec_square(offset) > skin * skin) &&
        !keeps_within(flock, track, offset))
        p2_part_expect(part, P2_PUSH(part->restless, index));

    vec gain = vec_sub((vec){change.x, change.y}, flock->solver.residue);
    vec detour = vec_scale(offset, rate);
    double spin_gain = track->flags & P2_KNOT ? 0 : change.rim / track->radius;
    double pull = fabs(track->path.acceleration.x) + fabs(track->path.acceleration.y);
    bool crowded = change.squeeze * rate > CROWDING * pull;
    if (crowded || !hold_steadily(flock, track, gain, detour, spin_gain))
        hold_straight(track, gain, detour, spin_gain, flock->slice.span);
    if (change.squeeze * rate > BURIED * pull)
        hush(track, gravity);
    track->flags |= P2_HELD | P2_SUPPORTED | (crowded ? P2_CROWDED : 0U);
}

static void hand_over_part(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    const double rate = 1 / flock->slice.span, gravity = vec_length(flock->world->settings.gravity);
    for (uint32_t i = part->first; i < part->end; i++) {
        struct p2_track *track = &flock->tracks.at[i];
        if (track->flags & (P2_ASLEEP | P2_ABSENT))
            continue;
        if (track->flags & P2_LAID)
            track->flags |= P2_WAS_LAID;
        track->flags &= ~(uint32_t)(P2_SUPPORTED | P2_CROWDED | P2_OVERLAPPED | P2_LAID);
        if (was_pressed(flock, i))
            hold(flock, part, i, rate, gravity);
    }
    for (size_t i = 0; i < part->solver.squeezed.count; i++)
        flock->tracks.at[part->solver.squeezed.at[i]].flags |= P2_OVERLAPPED;
}

static void finish_part(void *context, size_t index)
{
    struct p2_flock *flock = context;
    struct p2_part *part = &flock->parts[index];
    part->solver.urgent_strain = 0;
    p2_lot_empty(flock, part, &part->solver.inner);
    p2_lot_empty(flock, part, &part->solver.seam);
    p2_rails_finish(flock, part);
}

bool p2_hand_over(struct p2_flock *flock)
{
    if (!p2_flock_run(flock, finish_part))
        return false;
    for (const struct p2_part *part = flock->parts; part < flock->parts + flock->part_count; part++)
        for (size_t i = 0; i < part->solver.strikes.count; i++)
            if (!report_strike(flock, part, part->solver.strikes.at[i]))
                return false;
    flock->solver.residue = residue_of(flock);
    return p2_flock_run(flock, hand_over_part);
}
