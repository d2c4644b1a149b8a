/* Waking the sleepers that something is about to touch, and all that they touch in turn. */
#include "balls/touch.h"
#include "base/sets.h"

#include <string.h>

static bool is_asleep(const struct p2_track *track)
{
    return (track->flags & (P2_ASLEEP | P2_ABSENT)) == P2_ASLEEP;
}

static bool is_roused_by(const struct p2_flock *flock, const struct p2_track *sleeper,
                         const struct p2_track *other)
{
    if (!is_asleep(sleeper) || (other->flags & (P2_ASLEEP | P2_ABSENT)))
        return false;
    struct p2_touch touch = p2_touch_balls(other, sleeper, 0);
    return p2_touch_is_due(flock, &touch, p2_max(touch.pressing, 0));
}

static void mark_roused_by_balls(struct p2_flock *flock, const struct p2_part *part)
{
    for (size_t i = 0; i < part->pairs.count; i++) {
        struct p2_pair pair = part->pairs.at[i];
        const struct p2_track *a = &flock->tracks.at[pair.a], *b = &flock->tracks.at[pair.b];
        if (!((a->flags ^ b->flags) & P2_ASLEEP))
            continue;
        if (is_roused_by(flock, a, b))
            flock->chosen.at[pair.a] = true;
        else if (is_roused_by(flock, b, a))
            flock->chosen.at[pair.b] = true;
    }
}

static bool is_roused_by_motor(const struct p2_flock *flock, const struct p2_track *sleeper)
{
    const phys2d_world *world = flock->world;
    vec place = sleeper->path.position;
    struct p2_box box = p2_box_about(place, place, sleeper->radius * (1 + P2_TOUCHING));
    for (uint32_t cursor = 0, i; (i = p2_tree_next(&world->motor_tree, box, &cursor)) != P2_NONE;) {
        struct p2_touch touch = p2_touch_edge(world, sleeper, &world->obstacles.at[i], 0);
        const struct p2_outline *motor = &world->outlines.at[world->obstacles.at[i].motor];
        touch.closing = vec_length(motor->velocity) + fabs(motor->spin) * motor->extent;
        if (touch.closing > 0 && p2_touch_is_due(flock, &touch, 0))
            return true;
    }
    return false;
}

static bool mark_roused(struct p2_flock *flock)
{
    P2_ZERO(flock->chosen);
    for (size_t i = 0; i < flock->part_count; i++)
        mark_roused_by_balls(flock, &flock->parts[i]);
    for (size_t i = 0; flock->world->motor_tree.nodes.count && i < flock->tracks.count; i++)
        if (is_asleep(&flock->tracks.at[i]) && is_roused_by_motor(flock, &flock->tracks.at[i]))
            flock->chosen.at[i] = true;
    return memchr(flock->chosen.at, true, flock->chosen.count) != NULL;
}

static void join_sleepers(struct p2_flock *flock, const struct p2_part *part)
{
    for (size_t i = 0; i < part->pairs.count; i++) {
        struct p2_pair pair = part->pairs.at[i];
        const struct p2_track *a = &flock->tracks.at[pair.a], *b = &flock->tracks.at[pair.b];
        if (is_asleep(a) && is_asleep(b) && p2_tracks_touch(a, b))
            p2_sets_join(&flock->sets, pair.a, pair.b);
    }
}

bool p2_wake_touched(struct p2_flock *flock)
{
    if (!(p2_flock_flags(flock) & P2_ASLEEP) || !mark_roused(flock))
        return true;
    if (!p2_sets_reset(&flock->sets, flock->tracks.count))
        return false;
    for (size_t i = 0; i < flock->part_count; i++)
        join_sleepers(flock, &flock->parts[i]);
    for (uint32_t i = 0; i < flock->tracks.count; i++)
        flock->chosen.at[p2_sets_find(&flock->sets, i)] |= flock->chosen.at[i];
    for (uint32_t i = 0; i < flock->tracks.count; i++) {
        struct p2_track *track = &flock->tracks.at[i];
        if (flock->chosen.at[p2_sets_find(&flock->sets, i)]) {
            track->flags &= ~(uint32_t)(P2_ASLEEP | P2_HELD);
            p2_track_launch(flock, track);
        }
    }
    return true;
}
