/* The two solvers never share a contact. The rig takes all that it might touch; if it turns out
 * that a body of one came near a body of the other, the slice is done again with a larger cast. */
#include "step/slice.h"
#include "physics/obstacles.h"
#include "physics/sense.h"
#include "step/scratch.h"
#include "step/sleep.h"

/* After this many, the rig takes everything, which cannot fall short. */
enum { MOST_TRIES = 4 };

enum outcome { DONE, CAST_TOO_SMALL, NO_MEMORY };

bool p2_has_rig(const phys2d_world *world)
{
    for (size_t i = 0; world->links.count == 0 && i < world->moving_outlines; i++)
        if (p2_outline_is_free(&world->outlines.at[i]))
            return true;
    return world->links.count > 0;
}

static bool run_rig(phys2d_world *world, struct p2_slice slice)
{
    struct p2_scratch *scratch = world->scratch;
    struct p2_casting *casting = &scratch->casting;
    if (!p2_casting_call(casting, &scratch->flock))
        return false;
    if (casting->size == 0)
        return true;
    if (!scratch->rig)
        scratch->rig = p2_rig_create();
    return scratch->rig && p2_rig_advance(scratch->rig, world, &casting->cast, slice) &&
           p2_casting_review(casting, world);
}

static enum outcome try_cast(phys2d_world *world, struct p2_slice slice)
{
    struct p2_casting *casting = &world->scratch->casting;
    struct p2_flock *flock = &world->scratch->flock;
    if (casting->loose == 0)
        p2_flock_dismiss(flock);
    else if (!p2_flock_gather(flock))
        return NO_MEMORY;
    if (!p2_casting_rouse(casting, flock) || !p2_casting_spread(casting, flock) ||
        !run_rig(world, slice))
        return NO_MEMORY;

    size_t size = casting->size;
    if (!p2_casting_spread(casting, flock))
        return NO_MEMORY;
    if (casting->size > size)
        return CAST_TOO_SMALL;

    if (!p2_casting_fence(casting) || !p2_flock_advance(flock))
        return NO_MEMORY;
    for (size_t i = 0; i < flock->trespassers.count; i++)
        if (!p2_casting_add_ball(casting, world, flock->trespassers.at[i], slice.span))
            return NO_MEMORY;
    return casting->size > size ? CAST_TOO_SMALL : DONE;
}

static bool advance_with_rig(phys2d_world *world, struct p2_slice slice)
{
    struct p2_scratch *scratch = world->scratch;
    scratch->flock.zones = &scratch->casting.zones;
    if (!p2_casting_begin(&scratch->casting, world, slice.span))
        return false;
    for (int tries = 1;; tries++) {
        if (!p2_checkpoint_save(&scratch->slice_start, world))
            return false;
        enum outcome outcome = try_cast(world, slice);
        if (outcome != CAST_TOO_SMALL)
            return outcome == DONE;
        p2_checkpoint_restore(&scratch->slice_start, world);
        if (tries == MOST_TRIES && !p2_casting_add_all(&scratch->casting, world, slice.span))
            return false;
    }
}

static bool advance_without_rig(phys2d_world *world)
{
    struct p2_scratch *scratch = world->scratch;
    scratch->flock.zones = NULL;
    scratch->casting.cast.bonds.count = 0;
    return p2_flock_gather(&scratch->flock) && p2_flock_advance(&scratch->flock);
}

bool p2_advance_slice(phys2d_world *world, struct p2_slice slice)
{
    world->scratch->flock.slice = slice;
    world->visits.count = 0;
    if (!p2_lay_obstacles(world, slice.span) ||
        !(p2_has_rig(world) ? advance_with_rig(world, slice) : advance_without_rig(world)) ||
        !p2_sleep_prepare(world) || !p2_sense_finish(world, slice))
        return false;
    p2_wake_bereft(world);
    p2_flock_commit(&world->scratch->flock);
    p2_advance_motors(world, slice.span);
    return !p2_has_rig(world) || world->scratch->casting.size == 0 ||
           p2_rig_share_loads(world->scratch->rig);
}
