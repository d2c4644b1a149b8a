#include "motion/mounts.h"
#include "motion/joints.h"
#include "world/filled.h"

/* Here and below, false means out of memory. */
static bool add(struct p2_bodies *bodies, uint32_t ball, uint32_t host, double distance)
{
    if (bodies->last_mounts.count == 0) {
        if (!P2_RESIZE(bodies->last_mounts, bodies->first_outline))
            return false;
        P2_FILL_NONE(bodies->last_mounts);
    }
    const struct p2_mount own = {ball, host, bodies->last_mounts.at[ball], distance};
    bodies->last_mounts.at[ball] = (uint32_t)bodies->mounts.count;
    return P2_PUSH(bodies->mounts, own);
}

static double reach_of(const struct p2_bodies *bodies, uint32_t ball, uint32_t host)
{
    const struct p2_body *other = &bodies->world->bodies.at[host];
    const uint32_t body = p2_body_of_slot(bodies, host);
    return bodies->states.at[ball].radius + (body == bodies->ground
                                                 ? bodies->world->outlines.at[other->index].radius
                                                 : bodies->states.at[body].radius);
}

/* Adds the next balls from one that can be that far from the core of the host. A rope leaves a ball
 * by the shortest way, but may leave an outline at a slant, and so needs more room there. */
static bool add_next(struct p2_bodies *bodies, uint32_t ball, uint32_t host, double distance)
{
    const double room = bodies->world->bodies.at[host].kind == PHYS2D_BALL ? 1 - P2_SLOP : 2;
    for (struct p2_range own = p2_links_of(bodies, ball); own.first < own.end; own.first++) {
        const struct p2_link_state *link = &bodies->links.at[bodies->links_by_ball.at[own.first]];
        const uint32_t next = link->a == ball ? link->b : link->a;
        const double farthest = distance + link->length;
        if (!link->springy && bodies->slots.at[next] != host &&
            farthest < room * reach_of(bodies, next, host) &&
            farthest / 2 < p2_mounted_reach(bodies, next, host) &&
            !add(bodies, next, host, farthest))
            return false;
    }
    return true;
}

/* A joint that is laid on the core may have opened a little. */
static bool mount(struct p2_bodies *bodies, uint32_t ball, uint32_t host, double distance)
{
    const double reach = reach_of(bodies, ball, host);
    if (host == bodies->slots.at[ball] || distance >= reach)
        return true;
    if (!p2_is_movable(bodies, ball))
        return add_next(bodies, ball, host, distance);
    distance = distance < P2_CONTACT_MARGIN * reach ? 0 : distance;
    return distance / 2 >= p2_mounted_reach(bodies, ball, host) ||
           add(bodies, ball, host, distance);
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
    for (uint32_t i = bodies->joint_starts.at[other]; i < bodies->joint_starts.at[other + 1]; i++) {
        const uint32_t next = bodies->joints_by_body.at[i];
        if (p2_is_own_joint(bodies, next) && (!mount_if_held(bodies, ball, joints[next].a) ||
                                              !mount_if_held(bodies, ball, joints[next].b)))
            return false;
    }
    return true;
}

static bool mount_all(struct p2_bodies *bodies)
{
    bool enough = true;
    for (uint32_t ball = 0; enough && ball < bodies->first_free_ball; ball++)
        enough = !(p2_flags_of(bodies, ball) & P2_LINKED) || mount_in_obstacles(bodies, ball);
    for (size_t i = 0; enough && i < bodies->world->joints.count; i++)
        enough = mount_at_joint(bodies, i, 0) && mount_at_joint(bodies, i, 1);
    for (size_t i = 0; enough && bodies->has_short_links && i < bodies->links.count; i++) {
        const struct p2_link_state *link = &bodies->links.at[i];
        enough =
            !link->rigid || (add_next(bodies, link->a, bodies->slots.at[link->b], link->length) &&
                             add_next(bodies, link->b, bodies->slots.at[link->a], link->length));
    }
    return enough;
}

/* The list is also the queue of a search for the shortest ways along the links. */
bool p2_find_mounts(struct p2_bodies *bodies)
{
    bodies->mounts.count = bodies->last_mounts.count = 0;
    bool enough = bodies->links.count == 0 || mount_all(bodies);
    for (size_t i = 0; enough && i < bodies->mounts.count; i++) {
        const struct p2_mount own = bodies->mounts.at[i];
        enough = add_next(bodies, own.ball, own.host, own.distance);
    }
    return enough;
}
