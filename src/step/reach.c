/* What each piece may reach within the slice: whom that draws into the cast, and where it keeps the
 * flock out. */
#include "balls/envelope.h"
#include "step/casting.h"

/* A stretch of a zone is about this many cells and radii long, and one more is worth its search
 * only for so many more balls. */
enum { STRETCH_LENGTH = 8, BALLS_PER_STRETCH = 64 };

/* All that a piece covers in the slice. */
static struct p2_capsule zone_of(struct p2_casting *casting, const struct p2_cast_piece *piece)
{
    struct p2_capsule zone = piece->capsule;
    zone.radius += p2_role_of(casting, piece)->travel;
    return zone;
}

/* The flock is searched by circles. One about a long zone would hold a whole crowd, so such a zone
 * is searched in stretches. */
static size_t stretches_in(const struct p2_flock *flock, struct p2_capsule zone)
{
    size_t most = flock->tracks.count / BALLS_PER_STRETCH;
    if (most == 0)
        return 1;
    double stretch = STRETCH_LENGTH * (flock->grid.cell + zone.radius);
    return 1 + (size_t)p2_min(vec_length(vec_sub(zone.b, zone.a)) / stretch, (double)most);
}

/* Leaves in flock->found the loose balls, not yet cast, whose envelopes meet a zone near one of its
 * stretches. */
static void find_loose(struct p2_casting *casting, struct p2_flock *flock, struct p2_capsule zone,
                       size_t stretch, size_t stretches)
{
    vec half = vec_scale(vec_sub(zone.b, zone.a), 0.5 / (double)stretches);
    vec middle = vec_step(zone.a, half, (double)(2 * stretch + 1));
    p2_flock_search(flock, (struct p2_circle){middle, vec_length(half) + zone.radius});
    size_t kept = 0;
    for (size_t i = 0; i < flock->found.count; i++) {
        const struct p2_track *track = &flock->tracks.at[flock->found.at[i]];
        if ((track->flags & P2_ABSENT) || casting->balls.at[track->home].cast)
            continue;
        struct p2_circle envelope = p2_envelope_of(flock, track);
        if (p2_capsule_meets(zone, envelope.centre, envelope.radius))
            flock->found.at[kept++] = flock->found.at[i];
    }
    flock->found.count = kept;
}

static bool cast_loose(struct p2_casting *casting, struct p2_flock *flock, struct p2_capsule zone)
{
    for (size_t k = 0, stretches = stretches_in(flock, zone); k < stretches; k++) {
        find_loose(casting, flock, zone, k, stretches);
        for (size_t i = 0; i < flock->found.count; i++)
            if (!p2_casting_add_ball(casting, flock->world,
                                     flock->tracks.at[flock->found.at[i]].home, flock->slice.span))
                return false;
    }
    return true;
}

static bool is_near_a_waking_ball(struct p2_casting *casting, struct p2_flock *flock,
                                  struct p2_capsule zone)
{
    for (size_t k = 0, stretches = stretches_in(flock, zone); k < stretches; k++) {
        find_loose(casting, flock, zone, k, stretches);
        for (size_t i = 0; i < flock->found.count; i++)
            if (!(flock->tracks.at[flock->found.at[i]].flags & P2_ASLEEP))
                return true;
    }
    return false;
}

static bool look_around(struct p2_casting *casting, struct p2_flock *flock,
                        struct p2_cast_piece piece)
{
    struct p2_capsule zone = zone_of(casting, &piece);
    struct p2_box box = p2_capsule_box(zone);
    for (uint32_t cursor = 0, i; (i = p2_tree_next(&casting->waiting, box, &cursor)) != P2_NONE;)
        if (!p2_casting_enrol(casting, p2_role_of(casting, &casting->pieces.at[i])))
            return false;
    return casting->loose == 0 || !piece.solid || cast_loose(casting, flock, zone);
}

bool p2_casting_spread(struct p2_casting *casting, struct p2_flock *flock)
{
    while (casting->fresh.count > 0)
        if (!look_around(casting, flock,
                         casting->pieces.at[casting->fresh.at[--casting->fresh.count]]))
            return false;
    return true;
}

static bool is_near_a_motor(const phys2d_world *world, struct p2_capsule zone)
{
    struct p2_box box = p2_capsule_box(zone);
    for (uint32_t cursor = 0, i; (i = p2_tree_next(&world->motor_tree, box, &cursor)) != P2_NONE;)
        if (p2_outline_is_awake(world, &world->outlines.at[world->obstacles.at[i].motor]))
            return true;
    return false;
}

bool p2_casting_rouse(struct p2_casting *casting, struct p2_flock *flock)
{
    for (size_t i = 0; i < casting->waiting.leaves.count; i++) {
        const struct p2_cast_piece *piece = &casting->pieces.at[casting->waiting.leaves.at[i].item];
        if (!piece->solid)
            continue;
        struct p2_capsule zone = zone_of(casting, piece);
        bool roused =
            is_near_a_motor(flock->world, zone) || is_near_a_waking_ball(casting, flock, zone);
        if (roused && !p2_casting_enrol(casting, p2_role_of(casting, piece)))
            return false;
    }
    return true;
}

bool p2_casting_fence(struct p2_casting *casting)
{
    casting->zones.capsules.count = 0;
    for (size_t i = 0; casting->loose > 0 && i < casting->pieces.count; i++)
        if (casting->pieces.at[i].solid &&
            !P2_PUSH(casting->zones.capsules, zone_of(casting, &casting->pieces.at[i])))
            return false;
    return p2_zones_build(&casting->zones);
}
