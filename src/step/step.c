/* A tick, as a table of contents. All that can fail works on a copy of the bodies, which is
 * committed at the end. */
#include "collision/flush.h"
#include "motion/joints.h"
#include "motion/sensing.h"
#include "step/sleep.h"
#include "world/attraction.h"
#include "world/filled.h"
#include "world/order.h"
#include "world/remove.h"
#include "world/sensors.h"

/* Neighbours drift apart in memory as they move. */
enum { TICKS_BETWEEN_SORTS = 128 };

/* Each pass finds all the contacts anew. */
enum { MAX_WAKING_PASSES = 8 };

/* A new body must not inherit the island of the last one in its slot. */
static void forget_last_owners(const phys2d_world *world)
{
    for (uint32_t slot = world->last_body;
         world->cache && slot != P2_NONE && world->bodies.at[slot].added == (uint32_t)world->ticks;
         slot = world->bodies.at[slot].previous)
        if (slot < world->cache->islands.count)
            world->cache->islands.at[slot] = (struct p2_last_island){0};
}

static bool take_in_changes(phys2d_world *world)
{
    p2_compact_pools(world);
    world->may_be_buried |= world->unsorted || world->wake_all;
    world->evictions.count = 0;
    if (world->scratch && (world->outlines_unsorted || world->obstacles_stale))
        world->scratch->shapes.current = false;
    if (world->unsorted) {
        p2_sort_bodies(world);
        forget_last_owners(world);
    }
    if (world->wake_all || p2_has_attraction(world))
        p2_wake_all(world);
    if (world->may_be_buried && world->filled > 0 && !p2_evict_buried(world))
        return false;
    return p2_update_obstacles(world) && p2_update_pulls(world) && p2_scratch_prepare(world) &&
           p2_report_pending_leaves(world);
}

static bool find_contacts(struct p2_scratch *scratch)
{
    scratch->bodies.counters = scratch->bodies.world->counters;
    return p2_spread_waking(scratch) && p2_shapes_prepare(&scratch->shapes, &scratch->bodies) &&
           p2_find_pairs(&scratch->broad, &scratch->shapes) &&
           p2_find_contacts(&scratch->contacts, &scratch->broad);
}

/* Wakes the sleepers that may be touched and have one of those flags. Returns whether there were
 * any. */
static bool wake_touched(struct p2_scratch *scratch, uint32_t flags)
{
    bool woken = false;
    for (size_t k = 0; k < scratch->contacts.part_count; k++) {
        const p2_indices touched = scratch->contacts.parts[k].touched;
        for (size_t i = 0; i < touched.count; i++) {
            if (p2_flags_of(&scratch->bodies, touched.at[i]) & flags) {
                p2_rouse(&scratch->bodies, touched.at[i]);
                woken = true;
            }
        }
    }
    return woken;
}

/* Opens the polygons that hold another body, and parts the cores that were laid touching. Returns
 * whether there were any. */
static bool reshape(struct p2_scratch *scratch)
{
    bool reshaped = p2_part_cores(&scratch->bodies, &scratch->contacts);
    for (size_t k = 0; k < scratch->contacts.part_count; k++) {
        const struct p2_contacts_part *part = &scratch->contacts.parts[k];
        for (size_t i = 0; i < part->occupied.count; i++)
            scratch->bodies.states.at[part->occupied.at[i]].flags |= P2_OCCUPIED;
        reshaped |= part->occupied.count > 0;
    }
    scratch->shapes.current &= !reshaped;
    return reshaped;
}

/* The contacts are found again after any body is reshaped or woken. A sleeper that is struck goes
 * straight on until the tick ends, which would stretch a link. So waking spreads along a row of
 * bodies with links or joints, as in Newton's cradle. */
static bool find_waking_contacts(struct p2_scratch *scratch)
{
    if (!find_contacts(scratch))
        return false;
    bool again = reshape(scratch);
    again |= wake_touched(scratch, P2_ASLEEP);
    for (int pass = 1; again; pass++) {
        if (!find_contacts(scratch))
            return false;
        again = pass < MAX_WAKING_PASSES && wake_touched(scratch, P2_LINKED | P2_PIVOTED);
    }
    return true;
}

static bool sense(struct p2_bodies *bodies)
{
    for (uint32_t body = bodies->first_free_ball;
         bodies->sensed_until.count > 0 && body < bodies->ground; body++)
        if (!(p2_flags_of(bodies, body) & P2_ASLEEP) && !p2_sense_until(bodies, body, bodies->dt))
            return false;
    if (!p2_sense_finish(bodies->world, bodies->start, bodies->dt))
        return false;
    p2_leave_with_sunk_balls(bodies);
    return true;
}

static bool advance(phys2d_world *world)
{
    struct p2_scratch *scratch = world->scratch;
    world->visits.count = 0;
    return p2_bodies_load(&scratch->bodies, world) &&
           p2_find_mechanisms(&scratch->solver.mechanisms, &scratch->bodies) &&
           find_waking_contacts(scratch) &&
           p2_solver_begin(&scratch->solver, &scratch->shapes, &scratch->contacts) &&
           p2_run_events(&scratch->loop, &scratch->broad, &scratch->solver) &&
           p2_report_solver_impacts(&scratch->contacts, &scratch->bodies) &&
           p2_add_promised_loads(&scratch->contacts) && sense(&scratch->bodies);
}

static void clear_forces(phys2d_world *world)
{
    for (size_t i = 0; i < world->pushed.count; i++) {
        struct p2_body *body = &world->bodies.at[world->pushed.at[i]];
        body->force = body->drive = (vec){0, 0};
        body->torque = 0;
        if (body->generation % 2 == 0 || body->max_speed > 0 || p2_joins(body->kind))
            continue;
        *(body->kind == PHYS2D_BALL ? &world->balls.at[body->index].flags
                                    : &world->outlines.at[body->index].flags) &=
            ~(uint32_t)P2_FORCED;
    }
    world->pushed.count = 0;
}

/* The two write different arrays of the cache. */
static void remember(void *context, size_t part)
{
    struct p2_scratch *scratch = context;
    if (part == 0)
        p2_solver_commit(&scratch->solver);
    else
        p2_cache_replace(scratch->bodies.world->cache, &scratch->contacts.loads);
}

static void commit(phys2d_world *world)
{
    struct p2_scratch *scratch = world->scratch;
    p2_bodies_commit(&scratch->bodies);
    p2_thread_pool_run(scratch->bodies.pool, remember, scratch, 2);
    p2_note_tick(world);
    if (world->settings.sleep)
        p2_rest_still_islands(scratch);
    const bool disturbed = world->disturbed;
    world->disturbed = world->indices_stale = false;
    world->may_be_buried = scratch->loop.zones.count > 0;
    world->pending_leaves.count = 0;
    if (scratch->loop.has_sinks || scratch->bodies.snapped)
        p2_remove_marked(world);
    clear_forces(world);
    if (world->ticks % TICKS_BETWEEN_SORTS == TICKS_BETWEEN_SORTS - 1)
        p2_sort_bodies(world);
    p2_sort_events(world);

    /* Without sleep, only an edit or a removal changes the count. */
    if (disturbed || world->disturbed || world->settings.sleep)
        world->awake = p2_count_awake(world);
    P2_ASSERT(world->awake == p2_count_awake(world));
}

phys2d_status phys2d_world_step(phys2d_world *world)
{
    if (!world)
        return PHYS2D_ERR_RANGE;
    world->events.count = 0;
    if (world->awake > 0 || world->disturbed) {
        if (!take_in_changes(world) || !advance(world)) {
            if (world->scratch)
                world->scratch->shapes.current = world->scratch->bodies.indices_current = false;
            p2_undo_evictions(world);
            p2_undo_snaps(world);
            world->events.count = 0;
            return PHYS2D_ERR_MEMORY;
        }
        commit(world);
    }
    world->ticks++;
    return PHYS2D_OK;
}
