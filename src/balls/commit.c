/* From the tracks back to the world's balls. */
#include "balls/fetch.h"

/* How far ahead a lazy flock fetches its tracks, and then their balls. */
enum { TRACKS_AHEAD = 24, HOMES_AHEAD = 12 };

static inline void keep_in_range(struct p2_ball *ball)
{
    if (fabs(ball->velocity.x) + fabs(ball->velocity.y) + fabs(ball->spin) <= P2_TOP_SPEED)
        return;
    ball->velocity = (vec){p2_clamp(ball->velocity.x, -P2_TOP_SPEED, P2_TOP_SPEED),
                           p2_clamp(ball->velocity.y, -P2_TOP_SPEED, P2_TOP_SPEED)};
    ball->spin = p2_clamp(ball->spin, -P2_TOP_SPIN, P2_TOP_SPIN);
}

static inline void commit_track(const phys2d_world *world, const struct p2_track *track,
                                double span)
{
    struct p2_ball *ball = &world->balls.at[track->home];
    uint32_t flags = track->flags;
    if ((flags & P2_ELSEWHERE) || (flags & (P2_ASLEEP | P2_GONE)) == P2_ASLEEP)
        return;
    struct p2_state end = p2_track_state(world, track, flags & P2_GONE ? track->time : span);
    ball->position = end.path.position;
    ball->velocity = vec_add(end.path.velocity, track->lag);
    ball->angle = end.angle;
    ball->spin = end.spin;
    ball->flags = flags & P2_BALL_FLAGS & ~(uint32_t)P2_ASLEEP;
    if (flags & P2_SPECIAL)
        ball->velocity = p2_ball_capped(world, ball, ball->velocity);
    keep_in_range(ball);
}

static void commit_tracks(void *context, size_t index)
{
    const struct p2_flock *flock = context;
    const phys2d_world *world = flock->world;
    const struct p2_span *spans = flock->solver.ran ? flock->solver.spans.at : NULL;
    const double span = flock->slice.span;
    const uint32_t end = flock->parts[index].end;
    for (uint32_t i = flock->parts[index].first; i < end; i++) {
        struct p2_track *track = &flock->tracks.at[i];
        struct p2_span loads = spans ? spans[i] : (struct p2_span){0};
        world->makeups.at[track->home].first_load = loads.first;
        world->makeups.at[track->home].load_count = loads.count;
        commit_track(world, track, span);
    }
}

/* Moves the balls of a lazy flock as if none had a track. */
static void fly(void *context, size_t index)
{
    const struct p2_flock *flock = context;
    const vec gravity = flock->world->settings.gravity;
    const double span = flock->slice.span;
    const double2 gain = (double2){gravity.x, gravity.y} * span;
    struct p2_ball *balls = p2_flock_balls(flock), *end = balls + flock->parts[index].end;
    for (struct p2_ball *ball = balls + flock->parts[index].first; ball < end; ball++) {
        p2_fetch_onward(ball, end);
        double2 velocity = {ball->velocity.x, ball->velocity.y};
        double2 position =
            (double2){ball->position.x, ball->position.y} + (velocity + gain / 2) * span;
        velocity += gain;
        ball->position = (vec){position[0], position[1]};
        ball->velocity = (vec){velocity[0], velocity[1]};
        ball->angle += ball->spin * span;
    }
}

static void commit_lazily(struct p2_flock *flock)
{
    (void)p2_flock_run(flock, fly);
    for (size_t i = 0; flock->world->loads.count > 0 && i < flock->world->makeups.count; i++)
        flock->world->makeups.at[i].load_count = 0;
    const struct p2_track *tracks = flock->tracks.at;
    for (uint32_t i = 0; i < flock->filled; i++) {
        if (i + TRACKS_AHEAD < flock->filled) {
            p2_fetch_track(&tracks[i + TRACKS_AHEAD]);
            __builtin_prefetch(&flock->world->balls.at[tracks[i + HOMES_AHEAD].home]);
        }
        commit_track(flock->world, &tracks[i], flock->slice.span);
    }
}

void p2_flock_commit(struct p2_flock *flock)
{
    phys2d_world *world = flock->world;
    world->strain = p2_strain_after(flock);
    if (flock->lazy)
        commit_lazily(flock);
    else
        (void)p2_flock_run(flock, commit_tracks);
    world->loads.count = 0;
    if (flock->solver.ran)
        P2_SWAP(world->loads, flock->solver.loads);
}

void p2_flock_reorder(struct p2_flock *flock)
{
    if (flock->order.count == 0)
        return;
    phys2d_world *world = flock->world;
    struct p2_ball *balls = p2_flock_balls(flock);
    struct p2_makeup *makeups = p2_makeup_of(world, balls);
    uint32_t *from = flock->order.at;
    for (uint32_t start = 0; start < flock->order.count; start++) {
        if (from[start] == start)
            continue;
        struct p2_ball first = balls[start];
        struct p2_makeup first_makeup = makeups[start];
        for (uint32_t i = start, next = 0; from[i] != i; i = next) {
            next = from[i];
            balls[i] = next == start ? first : balls[next];
            makeups[i] = next == start ? first_makeup : makeups[next];
            world->bodies.at[balls[i].body].index = (uint32_t)world->fixed_balls + i;
            from[i] = i;
        }
    }
}
