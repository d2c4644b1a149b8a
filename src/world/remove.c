#include "world/remove.h"
#include "world/names.h"
#include "world/sensors.h"

#include <string.h>

static void free_slot(phys2d_world *world, uint32_t slot)
{
    struct p2_body *bodies = world->bodies.at, *body = &bodies[slot];
    P2_ASSERT(body->generation % 2 == 1 && body->link_count == 0 && body->first_joint == P2_NONE);
    p2_pin_events(world);
    p2_name_forget(world, slot);
    *(body->previous == P2_NONE ? &world->first_body : &bodies[body->previous].next) = body->next;
    *(body->next == P2_NONE ? &world->last_body : &bodies[body->next].previous) = body->previous;
    body->generation++;
    body->next = world->free_body;
    world->free_body = slot;
    world->body_count--;
    world->filled -= (body->flags & PHYS2D_FILLED) != 0;
    world->attractors -= (body->flags & PHYS2D_ATTRACTS) != 0;
    world->disturbed = world->indices_stale = true;
    p2_note_change(&world->proxies, slot, P2_GONE);
}

/* Takes a link out of the list of the ball at one of its ends. */
static void detach(phys2d_world *world, const struct p2_link *link, size_t end)
{
    uint32_t slot = end ? link->b : link->a;
    struct p2_body *body = &world->bodies.at[slot];
    if (link->previous[end] == P2_NONE) {
        body->first_link = link->next[end];
    } else {
        struct p2_link *previous = p2_link_in(world, link->previous[end]);
        previous->next[previous->b == slot] = link->next[end];
    }
    if (link->next[end] != P2_NONE) {
        struct p2_link *next = p2_link_in(world, link->next[end]);
        next->previous[next->b == slot] = link->previous[end];
    }
    struct p2_ball *ball = p2_ball_in(world, slot);
    if (--body->link_count == 0 && body->first_joint == P2_NONE)
        ball->flags &= ~(uint32_t)P2_LINKED;
    p2_wake(&ball->flags);
}

static bool is_removed(const phys2d_world *world, const struct p2_link *link)
{
    uint32_t flags = p2_ball_in(world, link->a)->flags | p2_ball_in(world, link->b)->flags;
    return (flags | link->flags) & P2_REMOVED;
}

static void remove_link(phys2d_world *world, uint32_t index)
{
    struct p2_link link = world->links.at[index], last = world->links.at[--world->links.count];
    world->links.at[index] = last;
    world->bodies.at[last.body].index = index;
    detach(world, &link, 0);
    detach(world, &link, 1);
    free_slot(world, link.body);
}

static void remove_joint(phys2d_world *world, uint32_t index)
{
    uint32_t slot = world->joints.at[index].body;
    p2_drop_joint(world, index);
    free_slot(world, slot);
}

static void remove_joints_of(phys2d_world *world, uint32_t slot)
{
    while (world->bodies.at[slot].first_joint != P2_NONE)
        remove_joint(world, world->bodies.at[world->bodies.at[slot].first_joint].index);
}

static void remove_ball(phys2d_world *world, uint32_t index)
{
    struct p2_ball ball = world->balls.at[index], last = world->balls.at[--world->balls.count];
    world->balls.at[index] = last;
    world->ball_materials.at[index] = world->ball_materials.at[--world->ball_materials.count];
    world->bodies.at[last.body].index = index;
    if (ball.flags & P2_FIXED)
        world->unsorted = world->obstacles_stale = true;
    free_slot(world, ball.body);
}

static void remove_outline(phys2d_world *world, uint32_t index)
{
    struct p2_outline outline = world->outlines.at[index];
    struct p2_outline last = world->outlines.at[--world->outlines.count];
    world->outlines.at[index] = last;
    world->bodies.at[last.body].index = index;
    world->dead_points += outline.point_count;
    world->unsorted = world->outlines_unsorted = true;
    world->obstacles_stale |= (outline.flags & P2_FIXED) != 0;
    free_slot(world, outline.body);
}

/* Drops the overlaps of removed bodies, before their slots can be used again. */
static void forget_sensor_overlaps(phys2d_world *world)
{
    size_t kept = 0;
    for (size_t i = 0; i < world->sensor_overlaps.count; i++) {
        struct p2_sensor_overlap overlap = world->sensor_overlaps.at[i];
        if (world->bodies.at[overlap.body].generation &
            world->bodies.at[overlap.sensor].generation & 1)
            world->sensor_overlaps.at[kept++] = overlap;
    }
    world->sensor_overlaps.count = kept;
}

void p2_remove_marked(phys2d_world *world)
{
    for (size_t i = world->links.count; i-- > 0;)
        if (is_removed(world, &world->links.at[i]))
            remove_link(world, (uint32_t)i);
    for (size_t i = world->joints.count; i-- > 0;)
        if (world->joints.at[i].snapped)
            remove_joint(world, (uint32_t)i);
    for (size_t i = world->balls.count; i-- > 0;) {
        if (!(world->balls.at[i].flags & P2_REMOVED))
            continue;
        remove_joints_of(world, world->balls.at[i].body);
        remove_ball(world, (uint32_t)i);
    }
    forget_sensor_overlaps(world);
}

phys2d_status phys2d_body_remove(phys2d_world *world, phys2d_id id)
{
    uint32_t slot = p2_slot_of(world, id);
    if (slot == P2_NONE)
        return PHYS2D_ERR_ID;
    const struct p2_body *body = &world->bodies.at[slot];
    if (!p2_queue_leaves(world, slot))
        return PHYS2D_ERR_MEMORY;
    remove_joints_of(world, slot);
    if (body->kind == PHYS2D_BALL) {
        world->unsorted |= body->link_count > 0; /* its list is in the order of adding */
        while (body->first_link != P2_NONE)
            remove_link(world, world->bodies.at[body->first_link].index);
        remove_ball(world, body->index);
    } else if (body->kind == PHYS2D_LINK) {
        remove_link(world, body->index);
    } else if (p2_is_joint(body->kind)) {
        remove_joint(world, body->index);
    } else {
        remove_outline(world, body->index);
    }
    forget_sensor_overlaps(world);
    world->wake_all = true;
    return PHYS2D_OK;
}

/* Both pools lie in the order of adding, so each entry only ever moves towards the front. */
void p2_compact_pools(phys2d_world *world)
{
    if (2 * world->dead_name_bytes <= world->names.count &&
        2 * world->dead_points <= world->points.count)
        return;
    world->names.count = world->points.count = world->dead_name_bytes = world->dead_points = 0;
    for (uint32_t slot = world->first_body; slot != P2_NONE; slot = world->bodies.at[slot].next) {
        struct p2_body *body = &world->bodies.at[slot];
        size_t bytes = strlen(p2_name_of(world, slot)) + 1;
        memmove(world->names.at + world->names.count, p2_name_of(world, slot), bytes);
        body->name = (uint32_t)world->names.count;
        world->names.count += bytes;
        if (body->kind == PHYS2D_BALL || p2_joins(body->kind))
            continue;
        struct p2_outline *outline = &world->outlines.at[body->index];
        memmove(world->points.at + world->points.count, world->points.at + outline->first_point,
                outline->point_count * sizeof(vec));
        outline->first_point = (uint32_t)world->points.count;
        world->points.count += outline->point_count;
    }
}
