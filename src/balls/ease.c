/* Easing overlaps apart. Only paths change, so no ball gains speed from it. */
#include "balls/touch.h"

/* In one slice, an overlap shrinks by a share of the radius or of itself, whichever is more. */
#define EASING 0.08

/* Of the radius: the overlap that easing aims for. Leaving some keeps the contact. */
#define EASED 0.002

static void nudge(struct p2_flock *flock, struct p2_part *part, uint32_t track, vec normal,
                  double distance)
{
    struct p2_nudge *nudge = &flock->nudges.at[track];
    if (nudge->largest == 0)
        p2_part_expect(part, P2_PUSH(part->restless, track));
    nudge->sum = vec_step(nudge->sum, normal, distance);
    nudge->largest = p2_max(nudge->largest, p2_max(distance, 1e-300));
}

/* Paths already lead somewhere, so the overlap is judged at their end. */
static void ease(struct p2_flock *flock, struct p2_part *part, struct p2_pair pair)
{
    const phys2d_world *world = flock->world;
    const struct p2_track *a = &flock->tracks.at[pair.a];
    const struct p2_track *b = pair.b & P2_OBSTACLE_KEY ? NULL : &flock->tracks.at[pair.b];
    const struct p2_obstacle *edge = b ? NULL : &world->obstacles.at[pair.b ^ P2_OBSTACLE_KEY];
    struct p2_touch touch = b ? p2_touch_balls(a, b, 0) : p2_touch_edge(world, a, edge, 0);
    double overlap = touch.reach - touch.distance - EASED * touch.radius;
    overlap += p2_min(touch.path_closing * flock->slice.span, 0);
    double distance = p2_clamp(0.7 * overlap, 0, EASING * p2_max(touch.radius, overlap));
    double share = b ? a->inverse_mass / (a->inverse_mass + b->inverse_mass) : 1;
    nudge(flock, part, pair.a, touch.normal, distance * share);
    if (b)
        nudge(flock, part, pair.b, vec_scale(touch.normal, -1), distance * (1 - share));
}

bool p2_ease_overlaps(struct p2_flock *flock)
{
    size_t overlaps = 0;
    for (size_t i = 0; i < flock->part_count; i++)
        overlaps += flock->parts[i].overlaps.count;
    if (overlaps == 0)
        return true;
    if (!P2_RESIZE(flock->nudges, flock->tracks.count))
        return false;
    P2_ZERO(flock->nudges);

    struct p2_part *first = flock->parts;
    size_t first_nudged = first->restless.count;
    for (const struct p2_part *part = first; part < first + flock->part_count; part++)
        for (size_t i = 0; i < part->overlaps.count; i++)
            ease(flock, first, part->overlaps.at[i]);
    for (size_t i = first_nudged; i < first->restless.count; i++) {
        struct p2_track *track = &flock->tracks.at[first->restless.at[i]];
        const struct p2_nudge *nudge = &flock->nudges.at[first->restless.at[i]];
        vec velocity = vec_scale(vec_cap(nudge->sum, 4 * nudge->largest), 1 / flock->slice.span);
        track->path.velocity = vec_add(track->path.velocity, velocity);
        track->lag = vec_sub(track->lag, velocity);
        track->flags |= P2_HELD | P2_OVERLAPPED;
    }
    return !first->failed;
}
