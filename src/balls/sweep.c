/* The sweep: from one moment at which something happens to the next.
 *
 * Balls that lose energy can meet endlessly in a finite time, so each has a budget of such events.
 * Past the first limit it joins the crowd, where impacts are dull and guards leave room. Past the
 * second it stands still for the rest of the slice. That is safe from all but a motor, so a ball
 * that a motor drives has a far larger budget. */
#include "balls/touch.h"
#include "balls/view.h"
#include "physics/sense.h"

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
    MOST_FREE_IMPACTS = 4000000,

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

static bool show_to_sensors(struct p2_flock *flock, const struct p2_track *track, double time)
{
    return !p2_has_sensors(flock->world) || (track->flags & P2_ABSENT) ||
           p2_sense_path(flock->world, track->body, track->radius, track->path, track->time, time);
}

/* Brings a ball to the present moment, and voids all that was forecast for it. */
static bool enlist(struct p2_flock *flock, uint32_t index, double now)
{
    struct p2_track *track = p2_track_take(flock, index);
    if (track->flags & P2_PENDING)
        return true;
    if (!show_to_sensors(flock, track, now))
        return false;
    struct p2_state state = p2_track_state(flock->world, track, now);
    track->path = state.path;
    track->angle = state.angle;
    track->spin = state.spin;
    track->time = now;
    track->flags |= P2_PENDING;
    track->stamp++;
    track->member = (uint32_t)flock->sweep.members.count;
    return P2_PUSH(flock->sweep.members, (struct p2_member){.track = index});
}

static void stop_if_spent(const struct p2_flock *flock, struct p2_track *track)
{
    double least = STOPPED * flock->slice.span * vec_length(track->path.acceleration);
    if (flock->world->settings.floor > 0 && vec_length(track->path.velocity) < least)
        track->path.velocity = (vec){0, 0};
}

static bool add_hit(struct p2_flock *flock, const struct p2_touch *touch, struct p2_hit hit)
{
    double span = flock->slice.span;
    hit.normal = touch->normal;
    hit.impact = p2_touch_is_impact(flock, touch);
    hit.bounce = hit.impact ? touch->bounce : 0;
    hit.friction = touch->friction;
    hit.noise = touch->noise;
    hit.resting = touch->pressing * span / (p2_touch_is_ideal(touch) ? 32 : 2);
    hit.reported =
        hit.impact ||
        touch->closing > vec_length(flock->world->settings.gravity) * span + touch->noise;
    hit.lossy = hit.bounce < 1 || touch->distance < touch->reach - P2_EASED_OVERLAP * touch->radius;
    return P2_PUSH(flock->sweep.hits, hit);
}

static bool meet_edge(struct p2_flock *flock, struct p2_track *ball, uint32_t index, double now)
{
    struct p2_sweep *sweep = &flock->sweep;
    const struct p2_obstacle *edge = &flock->world->obstacles.at[index];
    struct p2_touch touch = p2_touch_edge(flock->world, ball, edge, now);
    ball->flags |= edge->motor == P2_NONE ? P2_ANCHORED : P2_DRIVEN;
    if (edge->motor != P2_NONE && touch.distance > touch.reach * (1 + NOT_YET)) {
        sweep->members.at[ball->member].lossy = true;
        return true;
    }
    struct p2_member surface = {.track = P2_NONE};
    if (edge->motor != P2_NONE) {
        struct p2_pose pose = p2_pose_of(flock->world, edge, now);
        vec point = vec_step(ball->path.position, touch.normal, edge->radius - touch.distance);
        double rising = touch.pressing + vec_dot(ball->path.acceleration, touch.normal);
        surface.velocity = p2_pose_velocity(&pose, point);
        surface.acceleration = vec_scale(touch.normal, rising);
    }
    struct p2_hit hit = {
        .a = ball->member, .b = (uint32_t)sweep->members.count, .body = edge->body};
    return P2_PUSH(sweep->members, surface) && add_hit(flock, &touch, hit);
}

/* Nearly every impact of a gas is like this, and needs none of the work on hits: two free balls
 * that fall alike, lose nothing, and close at well above rounding. */
static bool is_lone_and_ideal(const struct p2_flock *flock, const struct p2_track *a,
                              const struct p2_track *b)
{
    vec apart = vec_sub(a->path.position, b->path.position);
    double reach = a->radius + b->radius,
           closing = vec_dot(apart, vec_sub(b->path.velocity, a->path.velocity));
    return flock->lazy && flock->sweep.due.count == 0 && flock->sweep.free_impacts > 0 &&
           !((a->flags | b->flags) & P2_HELD) && a->bounce * b->bounce == 1 &&
           a->friction * b->friction == 0 && closing > BRISK * reach &&
           vec_square(apart) > (1 - NOT_YET) * reach * reach;
}

static bool bounce_ideally(struct p2_flock *flock, struct p2_track *a, struct p2_track *b)
{
    vec normal = vec_unit(vec_sub(a->path.position, b->path.position), (vec){0, 1});
    double closing = vec_dot(normal, vec_sub(b->path.velocity, a->path.velocity));
    double impulse = 2 * closing / (a->inverse_mass + b->inverse_mass);
    a->path.velocity = vec_step(a->path.velocity, normal, impulse * a->inverse_mass);
    b->path.velocity = vec_step(b->path.velocity, normal, -impulse * b->inverse_mass);
    a->doublings = b->doublings = 0;
    flock->sweep.free_impacts--;
    return p2_event_add(flock->world, PHYS2D_IMPACT, flock->slice.start + a->time, a->body, b->body,
                        vec_step(a->path.position, normal, -a->radius), impulse);
}

static bool take_up(struct p2_flock *flock, struct p2_forecast event, double now)
{
    if (!enlist(flock, event.a, now))
        return false;
    struct p2_track *a = p2_track_at(flock, event.a);
    if (event.b == P2_LOOK) {
        stop_if_spent(flock, a);
        return true;
    }
    if (event.b == P2_SINK) {
        bool shown = show_to_sensors(flock, a, event.time);
        a->flags |= P2_GONE;
        return shown;
    }
    if (event.b & P2_OBSTACLE_KEY)
        return meet_edge(flock, a, event.b ^ P2_OBSTACLE_KEY, now);
    if (!enlist(flock, event.b, now))
        return false;
    struct p2_track *b = p2_track_at(flock, event.b);
    if (is_lone_and_ideal(flock, a, b))
        return bounce_ideally(flock, a, b);
    struct p2_touch touch = p2_touch_balls(a, b, now);
    a->flags |= touch.either & (P2_ANCHORED | P2_DRIVEN);
    b->flags |= touch.either & (P2_ANCHORED | P2_DRIVEN);
    if ((touch.either & P2_CROWDED) && !p2_touch_is_ideal(&touch) &&
        !p2_touch_is_impact(flock, &touch)) {
        a->flags |= P2_CROWDED;
        b->flags |= P2_CROWDED;
    }
    return add_hit(flock, &touch, (struct p2_hit){.a = a->member, .b = b->member, .body = b->body});
}

/* A stalled ball keeps its momentum for the next slice, unless something fixed would take it. */
static void stall(struct p2_track *track)
{
    track->lag = track->flags & P2_ANCHORED ? (vec){0, 0} : p2_track_velocity(track);
    track->path.velocity = track->path.acceleration = (vec){0, 0};
    track->flags |= P2_STALLED | P2_HELD | P2_SUPPORTED | P2_CROWDED;
}

static unsigned stalling_losses(const struct p2_track *track)
{
    if (!(track->flags & P2_DRIVEN))
        return STALLING_LOSSES;
    return track->flags & P2_ANCHORED ? STALLING_LOSSES_IF_CRUSHED : STALLING_LOSSES_IF_DRIVEN;
}

static void charge_budgets(struct p2_flock *flock)
{
    struct p2_sweep *sweep = &flock->sweep;
    unsigned crowding =
        flock->tracks.count < FEW_BALLS ? CROWDING_LOSSES_AMONG_FEW : CROWDING_LOSSES;
    for (size_t i = 0; i < sweep->members.count; i++) {
        const struct p2_member *member = &sweep->members.at[i];
        if (member->track == P2_NONE)
            continue;
        struct p2_track *track = p2_track_at(flock, member->track);
        if (member->lossy && track->losses < UINT16_MAX && ++track->losses > crowding)
            track->flags |= P2_HELD | P2_SUPPORTED | P2_CROWDED;
        if (!(track->flags & P2_STALLED) &&
            (track->losses > stalling_losses(track) || sweep->work > sweep->most_work))
            stall(track);
    }
}

static bool is_current(const struct p2_flock *flock, struct p2_forecast event)
{
    return p2_stamp_of(flock, event.a) == event.a_stamp &&
           ((event.b & P2_OBSTACLE_KEY) || p2_stamp_of(flock, event.b) == event.b_stamp);
}

static bool handle_moment(struct p2_flock *flock, struct p2_forecast first)
{
    struct p2_sweep *sweep = &flock->sweep;
    double now = first.time, end = now + P2_SAME_MOMENT * flock->slice.span;
    sweep->due.count = sweep->hits.count = 0;
    for (struct p2_forecast event; p2_queue_take(&sweep->queue, end, &event);)
        if (is_current(flock, event) && !P2_PUSH(sweep->due, event))
            return false;
    if (!take_up(flock, first, now))
        return false;
    for (size_t i = 0; i < sweep->due.count; i++)
        if (!take_up(flock, sweep->due.at[i], now))
            return false;
    sweep->work += 1 + sweep->due.count;
    if (sweep->hits.count > 0 && !p2_resolve_hits(flock, now))
        return false;
    charge_budgets(flock);
    return p2_renew_forecasts(flock);
}

static bool begin(struct p2_flock *flock)
{
    struct p2_sweep *sweep = &flock->sweep;
    size_t free_impacts = FREE_IMPACTS + FREE_IMPACTS_PER_BALL * flock->tracks.count;
    sweep->free_impacts = free_impacts < MOST_FREE_IMPACTS ? free_impacts : MOST_FREE_IMPACTS;
    sweep->most_work = WORK + WORK_PER_BALL * flock->tracks.count;
    sweep->work = sweep->fetched = sweep->members.count = 0;
    for (const struct p2_part *part = flock->parts; part < flock->parts + flock->part_count; part++)
        for (size_t i = 0; i < part->restless.count; i++)
            if (!enlist(flock, part->restless.at[i], 0))
                return false;
    return p2_first_forecasts(flock) && p2_renew_forecasts(flock);
}

bool p2_sweep_impacts(struct p2_flock *flock)
{
    if (!begin(flock))
        return false;
    for (struct p2_forecast event; p2_queue_take(&flock->sweep.queue, INFINITY, &event);) {
        p2_fetch_ahead(flock);
        if (is_current(flock, event) && !handle_moment(flock, event))
            return false;
    }
    for (uint32_t i = 0; p2_has_sensors(flock->world) && i < flock->tracks.count; i++)
        if (!show_to_sensors(flock, p2_track_at(flock, i), flock->slice.span))
            return false;
    return true;
}
