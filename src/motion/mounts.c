#include "motion/mounts.h"
#include "motion/joints.h"
#include "world/filled.h"

/* Here and below, false means out of memory. */
static bool add(struct p2_bodies *bodies, struct p2_mount own)
{
    if (own.distance / 2 >= p2_mounted_reach(bodies, own.ball, own.host))
        return true;
    if (bodies->last_mounts.count == 0) {
        if (!P2_RESIZE(bodies->last_mounts, bodies->first_outline))
            return false;
        P2_FILL_NONE(bodies->last_mounts);
    }
    own.earlier = bodies->last_mounts.at[own.ball];
    bodies->last_mounts.at[own.ball] = (uint32_t)bodies->mounts.count;
    return P2_PUSH(bodies->mounts, own);
}

static double radius_of(const struct p2_bodies *bodies, uint32_t slot)
{
    const uint32_t body = p2_body_of_slot(bodies, slot);
    return body == bodies->ground
               ? bodies->world->outlines.at[bodies->world->bodies.at[slot].index].radius
               : bodies->states.at[body].radius;
}

/* Adds the balls that are linked to that one, if they cannot get clear either. */
static bool add_next(struct p2_bodies *bodies, struct p2_mount from)
{
    const double surface = radius_of(bodies, from.host) + from.spare;
    for (struct p2_range own = p2_links_of(bodies, from.ball); own.first < own.end; own.first++) {
        const struct p2_link_state *link = &bodies->links.at[bodies->links_by_ball.at[own.first]];
        struct p2_mount next = from;
        next.ball = link->a == from.ball ? link->b : link->a;
        next.distance += link->length;
        if (!link->springy && bodies->slots.at[next.ball] != next.host &&
            next.distance < (1 - P2_SLOP) * (surface + bodies->states.at[next.ball].radius) &&
            !add(bodies, next))
            return false;
    }
    return true;
}

/* A rope leaves a ball by the shortest way, but may leave an outline at a slant. It is spared as
 * far again as it is buried there. A joint that is laid on the core may have opened a little. */
static bool mount(struct p2_bodies *bodies, uint32_t ball, uint32_t host, double distance)
{
    const double radius = radius_of(bodies, host), reach = radius + bodies->states.at[ball].radius;
    if (host == bodies->slots.at[ball] || distance >= reach)
        return true;
    struct p2_mount own = {ball, host, .distance = distance};
    if (bodies->world->bodies.at[host].kind != PHYS2D_BALL)
        own.spare = p2_max(radius - distance, 0);
    if (!p2_is_movable(bodies, ball))
        return add_next(bodies, own);
    own.distance = distance < P2_CONTACT_MARGIN * reach ? 0 : distance;
    return add(bodies, own);
}

static bool mount_in_obstacles(struct p2_bodies *bodies, uint32_t ball)
{
    const phys2d_world *world = bodies->world;
    const vec centre = bodies->states.at[ball].position;
    const struct p2_aabb box = p2_segment_aabb(centre, centre, bodies->states.at[ball].radius);
    for (uint32_t cursor = 0, i; (i = p2_tree_next(&world->fixed_tree, box, &cursor)) != P2_NONE;) {
        const struct p2_obstacle *edge = &world->obstacles.at[i];
        if (!mount(bodies, ball, edge->body, vec_length(p2_from_segment(edge->a, edge->b, centre))))
            return false;
    }
    return true;
}

static bool mount_if_held(struct p2_bodies *bodies, uint32_t ball, uint32_t host)
{
    const phys2d_world *world = bodies->world;
    return host == P2_NONE ||
           !p2_are_held_together(world, &bodies->pins, bodies->slots.at[ball], host) ||
           mount(bodies, ball, host,
                 p2_distance_to_core(world, host, bodies->states.at[ball].position));
}

/* A ball with links, at one end of a hinge or weld, may lie in the other body or in one that shares
 * a pin with both. One that is held still at its centre is as good as fixed. */
static bool mount_at_joint(struct p2_bodies *bodies, size_t index, size_t end)
{
    const struct p2_joint *joints = bodies->world->joints.at;
    const struct p2_joint_state *joint = &bodies->joints.at[index];
    const uint32_t ball = joint->ends[end], other = joint->ends[!end];
    const struct p2_range links = p2_links_of(bodies, ball);
    if (links.first == links.end || joints[index].kind == PHYS2D_SLIDER ||
        joints[index].kind == PHYS2D_LINK)
        return true;
    if ((p2_flags_of(bodies, other) & P2_FIXED) && !joint->swings[end] &&
        !mount_in_obstacles(bodies, ball))
        return false;
    if (!p2_is_in_pin(&bodies->pins, bodies->slots.at[ball]))
        return mount_if_held(bodies, ball, end ? joints[index].a : joints[index].b);
    for (uint32_t i = bodies->joint_starts.at[other]; i < bodies->joint_starts.at[other + 1]; i++) {
        const uint32_t next = bodies->joints_by_body.at[i];
        if (p2_is_own_joint(bodies, next) && (!mount_if_held(bodies, ball, joints[next].a) ||
                                              !mount_if_held(bodies, ball, joints[next].b)))
            return false;
    }
    return true;
}

/* The pair filter lets the two balls of a rigid link overlap, but not the balls beyond them. */
static bool mount_at_link(struct p2_bodies *bodies, const struct p2_link_state *link)
{
    const uint32_t a = link->a, b = link->b, *slots = bodies->slots.at;
    if (!link->rigid || link->length >= bodies->states.at[a].radius + bodies->states.at[b].radius)
        return true;
    return add_next(bodies, (struct p2_mount){a, slots[b], .distance = link->length}) &&
           add_next(bodies, (struct p2_mount){b, slots[a], .distance = link->length});
}

static bool mount_all(struct p2_bodies *bodies)
{
    bool enough = true;
    for (uint32_t ball = 0; enough && ball < bodies->first_free_ball; ball++)
        enough = !(p2_flags_of(bodies, ball) & P2_LINKED) || mount_in_obstacles(bodies, ball);
    for (size_t i = 0; enough && i < bodies->world->joints.count; i++)
        enough = mount_at_joint(bodies, i, 0) && mount_at_joint(bodies, i, 1);
    for (size_t i = 0; enough && bodies->has_short_links && i < bodies->links.count; i++)
        enough = mount_at_link(bodies, &bodies->links.at[i]);
    return enough;
}

/* The list is also the queue of a search for the shortest ways along the links. */
bool p2_find_mounts(struct p2_bodies *bodies)
{
    bodies->mounts.count = bodies->last_mounts.count = 0;
    bool enough = bodies->links.count == 0 || mount_all(bodies);
    for (size_t i = 0; enough && i < bodies->mounts.count; i++)
        enough = add_next(bodies, bodies->mounts.at[i]);
    return enough;
}
