/* The hits of one moment. True velocities bounce; paths take the same change, and then stop closing
 * if they still do; and where balls come to rest on something, so do their accelerations. */
#include "balls/view.h"
#include "base/sets.h"

typedef void group_solver(struct p2_group group);

static int by_group(const void *first, const void *second, const void *context)
{
    const struct p2_hit *a = first, *b = second;
    (void)context;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return a->a != b->a ? (a->a > b->a) - (a->a < b->a) : (a->b > b->b) - (a->b < b->b);
}

static bool sort_into_groups(struct p2_sweep *sweep)
{
    if (sweep->hits.count == 1)
        return true;
    if (!p2_sets_reset(&sweep->groups, sweep->members.count))
        return false;
    for (size_t i = 0; i < sweep->hits.count; i++)
        p2_sets_join(&sweep->groups, sweep->hits.at[i].a, sweep->hits.at[i].b);
    for (size_t i = 0; i < sweep->hits.count; i++)
        sweep->hits.at[i].group = p2_sets_find(&sweep->groups, sweep->hits.at[i].a);
    P2_SORT(sweep->hits, by_group, NULL);
    return true;
}

static void solve_groups(struct p2_sweep *sweep, group_solver *solve)
{
    struct p2_hit *hits = sweep->hits.at;
    for (size_t first = 0, end = 0; first < sweep->hits.count; first = end) {
        while (end < sweep->hits.count && hits[end].group == hits[first].group)
            end++;
        solve((struct p2_group){sweep->members.at, hits + first, end - first, &sweep->work});
    }
}

static struct p2_track *track_of(struct p2_flock *flock, const struct p2_member *member)
{
    return member->track == P2_NONE ? NULL : p2_track_at(flock, member->track);
}

#define EACH_MEMBER(member)                                                                        \
    for (struct p2_member * (member) = flock->sweep.members.at;                                    \
         (member) < flock->sweep.members.at + flock->sweep.members.count; (member)++)

static void bounce(struct p2_flock *flock)
{
    const uint32_t wedged = P2_STALLED | P2_ANCHORED;
    EACH_MEMBER(member)
    {
        const struct p2_track *track = track_of(flock, member);
        member->value = track ? p2_track_velocity(track) : member->velocity;
        if (track && (track->flags & wedged) != wedged) {
            member->mobility = track->inverse_mass;
            member->rim = track->spin * track->radius;
            member->rim_mobility = p2_track_rim_mobility(track);
        }
    }
    solve_groups(&flock->sweep, p2_group_bounce);
    EACH_MEMBER(member)
    {
        struct p2_track *track = track_of(flock, member);
        if (!track)
            continue;
        if (track->flags & P2_STALLED)
            track->lag = member->value;
        else
            track->path.velocity = vec_sub(member->value, track->lag);
        if (member->rim_mobility > 0 && member->rim != track->spin * track->radius)
            track->spin = member->rim / track->radius;
    }
}

static vec path_velocity(struct p2_flock *flock, const struct p2_member *member)
{
    const struct p2_track *track = track_of(flock, member);
    return track ? track->path.velocity : member->velocity;
}

/* Notes what a hit means for its two members, and reports it. */
static bool account_for(struct p2_flock *flock, struct p2_hit *hit, double now)
{
    struct p2_sweep *sweep = &flock->sweep;
    struct p2_member *a = &sweep->members.at[hit->a], *b = &sweep->members.at[hit->b];
    double rebound = vec_dot(vec_sub(a->value, b->value), hit->normal);
    bool rests = !hit->impact || (hit->resting > 0 && rebound <= hit->resting) ||
                 vec_dot(vec_sub(path_velocity(flock, a), path_velocity(flock, b)), hit->normal) <
                     p2_min(rebound, 0) - hit->noise;
    bool lossy = hit->lossy || sweep->free_impacts == 0;
    hit->rests = rests;
    sweep->free_impacts -= !lossy;
    a->lossy |= lossy;
    b->lossy |= lossy;
    *(rests ? &a->resting : &a->struck) = true;
    *(rests ? &b->resting : &b->struck) = true;
    if (!hit->reported || hit->impulse == 0)
        return true;
    const struct p2_track *ball = p2_track_at(flock, a->track);
    return p2_event_add(flock->world, PHYS2D_IMPACT, flock->slice.start + now, ball->body,
                        hit->body, vec_step(ball->path.position, hit->normal, -ball->radius),
                        hit->impulse);
}

/* A held ball flies free again once it is struck clear of what bore it. */
static bool is_lifted(const struct p2_flock *flock, const struct p2_track *track)
{
    if (track->flags & (P2_CROWDED | P2_OVERLAPPED | P2_STALLED))
        return false;
    const struct p2_ball *ball = &flock->world->balls.at[track->home];
    vec pull = p2_ball_acceleration(flock->world, ball, (vec){0, 0}, flock->slice.span);
    vec support = vec_sub(track->path.acceleration, pull);
    return vec_is_zero(pull) || vec_dot(p2_track_velocity(track), support) >
                                    vec_square(support) * flock->slice.span / 32;
}

/* After an impact the ball slips differently, so the friction that its path had would do the wrong
 * work. Its support S = N n + f t turns its rim by -2 f, which tells the normal part. */
static void drop_friction(const struct p2_flock *flock, struct p2_track *track)
{
    vec gravity = flock->world->settings.gravity,
        support = vec_sub(track->path.acceleration, gravity);
    double friction = -track->spin_rate * track->radius / 2, square = vec_square(support);
    uint32_t other_torques = p2_forced_flags(flock->world) | P2_SPECIAL | P2_ROLLING;
    if (friction == 0 || friction * friction >= square ||
        ((track->flags | P2_ANY_BALL) & other_torques))
        return;
    double normal = sqrt(square - friction * friction);
    vec turn = {normal * normal / square, -normal * friction / square};
    track->path.acceleration = vec_add(gravity, vec_turn(support, turn));
    track->spin_rate = 0;
}

static void hold_or_release(struct p2_flock *flock)
{
    EACH_MEMBER(member)
    {
        struct p2_track *track = track_of(flock, member);
        if (!track || !(member->resting || member->struck))
            continue;
        track->flags &= ~(uint32_t)P2_ASLEEP;
        track->doublings = 0;
        if (member->resting) {
            track->flags |= P2_HELD | P2_SUPPORTED;
        } else if ((track->flags & P2_HELD) && is_lifted(flock, track)) {
            track->path.velocity = p2_track_velocity(track);
            track->lag = (vec){0, 0};
            track->flags &= ~(uint32_t)(P2_HELD | P2_SUPPORTED);
        } else if (track->flags & P2_HELD) {
            drop_friction(flock, track);
        }
    }
}

static void stop_paths(struct p2_flock *flock)
{
    EACH_MEMBER(member)
    {
        const struct p2_track *track = track_of(flock, member);
        member->value = path_velocity(flock, member);
        member->mobility = track && !(track->flags & P2_STALLED) ? track->inverse_mass : 0;
    }
    solve_groups(&flock->sweep, p2_group_stop);
    EACH_MEMBER(member)
    {
        struct p2_track *track = track_of(flock, member);
        if (!track)
            continue;
        track->lag = vec_sub(track->lag, vec_sub(member->value, track->path.velocity));
        track->path.velocity = member->value;
    }
}

static void stop_accelerations(struct p2_flock *flock)
{
    EACH_MEMBER(member)
    {
        const struct p2_track *track = track_of(flock, member);
        member->value = track ? track->path.acceleration : member->acceleration;
    }
    solve_groups(&flock->sweep, p2_group_stop);
    EACH_MEMBER(member)
    {
        struct p2_track *track = track_of(flock, member);
        if (track)
            track->path.acceleration = member->value;
    }
}

bool p2_resolve_hits(struct p2_flock *flock, double now)
{
    struct p2_sweep *sweep = &flock->sweep;
    if (!sort_into_groups(sweep))
        return false;
    bounce(flock);
    for (size_t i = 0; i < sweep->hits.count; i++)
        if (!account_for(flock, &sweep->hits.at[i], now))
            return false;
    hold_or_release(flock);

    /* From here on, only the hits that end in rest count. */
    size_t kept = 0;
    for (size_t i = 0; i < sweep->hits.count; i++)
        if (sweep->hits.at[i].rests)
            sweep->hits.at[kept++] = sweep->hits.at[i];
    sweep->hits.count = kept;
    if (kept > 0) {
        stop_paths(flock);
        stop_accelerations(flock);
    }
    return true;
}
