/* A tick, as a table of contents. */
#include "step/scratch.h"
#include "step/sleep.h"
#include "step/slice.h"
#include "world/order.h"
#include "world/remove.h"

/* Of a typical radius: how far g t² may be in a slice, so that small balls get the same physics. */
#define MAX_FALL 0.03

enum { MAX_SLICES = 16, TICKS_BETWEEN_REORDERS = 32 };

static uint32_t slices_for(const phys2d_world *world)
{
    double curvature = 0, loose = 0, tick = 1 / world->settings.rate;
    for (size_t i = world->fixed_balls; i < world->balls.count; i++) {
        if (!(world->balls.at[i].flags & P2_LINKED)) {
            curvature += 1 / world->balls.at[i].radius;
            loose++;
        }
    }
    double fall = vec_length(world->settings.gravity) * tick * tick * curvature / p2_max(loose, 1);
    return (uint32_t)p2_clamp(ceil(sqrt(fall / MAX_FALL)), 1, MAX_SLICES);
}

static void take_in_changes(phys2d_world *world)
{
    p2_compact_pools(world);
    if (world->unsorted) {
        p2_sort_bodies(world);
        world->cache->slices = slices_for(world);
    }
    if (world->wake_all)
        p2_wake_all(world);
}

static bool advance_slices(phys2d_world *world)
{
    struct p2_checkpoint *start = &world->scratch->tick_start;
    bool may_need_undoing = world->cache->slices > 1 || p2_has_rig(world);
    if (may_need_undoing && !p2_checkpoint_save(start, world))
        return false;
    phys2d_counters counters = world->counters;
    double dt = 1 / world->settings.rate / world->cache->slices, time = phys2d_world_time(world);
    for (uint32_t i = 0; i < world->cache->slices; i++) {
        if (p2_advance_slice(world, (struct p2_slice){time + i * dt, dt}))
            continue;
        if (may_need_undoing)
            p2_checkpoint_restore(start, world);
        world->events.count = 0;
        world->counters = counters;
        return false;
    }
    return true;
}

static void clear_forces(phys2d_world *world)
{
    for (size_t i = 0; i < world->pushed.count; i++) {
        struct p2_body *body = &world->bodies.at[world->pushed.at[i]];
        body->force = body->drive = (vec){0, 0};
        bool is_ball = body->generation % 2 == 1 && body->kind == PHYS2D_BALL;
        if (is_ball && body->max_speed == 0)
            world->balls.at[body->index].flags &= ~(uint32_t)P2_FORCED;
    }
    world->pushed.count = 0;
}

static void tidy_up(phys2d_world *world)
{
    if (world->ticks % TICKS_BETWEEN_REORDERS == 0)
        p2_context_reorder(&world->scratch->ctx);
    world->disturbed = false;
    if (world->sensor_tree.nodes.count > 0 || world->links.count > 0)
        p2_remove_marked(world);
    clear_forces(world);
    p2_sort_events(world);
    world->awake = p2_count_awake(world);
}

phys2d_status phys2d_world_step(phys2d_world *world)
{
    if (!world)
        return PHYS2D_ERR_RANGE;
    world->events.count = 0;
    if (world->awake > 0 || world->disturbed) {
        if (!world->cache)
            world->cache = calloc(1, sizeof *world->cache);
        if (!world->cache)
            return PHYS2D_ERR_MEMORY;
        take_in_changes(world);
        if (!p2_scratch_prepare(world) || !advance_slices(world))
            return PHYS2D_ERR_MEMORY;
        p2_rest_still_islands(world);
        tidy_up(world);
    }
    world->ticks++;
    return PHYS2D_OK;
}
