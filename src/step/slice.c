/* The two solvers never share a contact. The rig takes all that it might touch; if it turns out
 * that a body of one came near a body of the other, the slice is done again with a larger cast. */
#include "step/slice.h"
#include "step/scratch.h"
#include "step/sleep.h"
#include "world/obstacles.h"
#include "world/sensors.h"

/* After this many, the rig takes everything, which cannot fall short. */
enum { MAX_TRIES = 4 };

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
    struct p2_routing *routing = &scratch->routing;
    if (!p2_routing_call(routing, &scratch->ctx))
        return false;
    if (routing->size == 0)
        return true;
    if (!scratch->rig)
        scratch->rig = p2_rig_create();
    return scratch->rig && p2_rig_advance(scratch->rig, world, &routing->cast, slice) &&
           p2_routing_review(routing, world);
}

static enum outcome try_cast(phys2d_world *world, struct p2_slice slice)
{
    struct p2_routing *routing = &world->scratch->routing;
    struct p2_context *ctx = &world->scratch->ctx;
    if (routing->loose == 0)
        p2_context_dismiss(ctx);
    else if (!p2_context_gather(ctx))
        return NO_MEMORY;
    if (!p2_routing_wake(routing, ctx) || !p2_routing_spread(routing, ctx) ||
        !run_rig(world, slice))
        return NO_MEMORY;

    size_t size = routing->size;
    if (!p2_routing_spread(routing, ctx))
        return NO_MEMORY;
    if (routing->size > size)
        return CAST_TOO_SMALL;

    if (!p2_routing_fence(routing) || !p2_context_advance(ctx))
        return NO_MEMORY;
    for (size_t i = 0; i < ctx->intruders.count; i++)
        if (!p2_routing_add_ball(routing, world, ctx->intruders.at[i], slice.dt))
            return NO_MEMORY;
    return routing->size > size ? CAST_TOO_SMALL : DONE;
}

static bool advance_with_rig(phys2d_world *world, struct p2_slice slice)
{
    struct p2_scratch *scratch = world->scratch;
    scratch->ctx.zones = &scratch->routing.zones;
    if (!p2_routing_begin(&scratch->routing, world, slice.dt))
        return false;
    for (int tries = 1;; tries++) {
        if (!p2_checkpoint_save(&scratch->slice_start, world))
            return false;
        enum outcome outcome = try_cast(world, slice);
        if (outcome != CAST_TOO_SMALL)
            return outcome == DONE;
        p2_checkpoint_restore(&scratch->slice_start, world);
        if (tries == MAX_TRIES && !p2_routing_add_all(&scratch->routing, world, slice.dt))
            return false;
    }
}

static bool advance_without_rig(phys2d_world *world)
{
    struct p2_scratch *scratch = world->scratch;
    scratch->ctx.zones = NULL;
    scratch->routing.cast.bonds.count = 0;
    return p2_context_gather(&scratch->ctx) && p2_context_advance(&scratch->ctx);
}

bool p2_advance_slice(phys2d_world *world, struct p2_slice slice)
{
    world->scratch->ctx.slice = slice;
    world->visits.count = 0;
    if (!p2_update_obstacles(world, slice.dt) ||
        !(p2_has_rig(world) ? advance_with_rig(world, slice) : advance_without_rig(world)) ||
        !p2_sleep_prepare(world) || !p2_sense_finish(world, slice))
        return false;
    p2_wake_unsupported(world);
    p2_context_commit(&world->scratch->ctx);
    p2_advance_motors(world, slice.dt);
    return !p2_has_rig(world) || world->scratch->routing.size == 0 ||
           p2_rig_export_contact_cache(world->scratch->rig);
}
