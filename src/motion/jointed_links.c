#include "motion/jointed_links.h"
#include "motion/joints.h"

/* Whether a rigid link that cannot snap has a jointed ball, and leads to no chain of links, which
 * has a solver of its own. */
static bool is_lone(const struct p2_bodies *bodies, const struct p2_link *link)
{
    bool jointed = false;
    for (size_t end = 0; end < 2; end++) {
        const struct p2_body *ball = &bodies->world->bodies.at[end ? link->b : link->a];
        if (!p2_is_movable(bodies, ball->index))
            continue;
        if (ball->first_joint == P2_NONE && ball->link_count > 1)
            return false;
        jointed |= ball->first_joint != P2_NONE;
    }
    return jointed && p2_link_is_rigid(link) && link->strength == 0;
}

static vec a_to_b(const struct p2_bodies *bodies, const struct p2_link_state *link)
{
    return vec_sub(bodies->states.at[link->b].position, bodies->states.at[link->a].position);
}

/* One that is being reeled in or out stays with the chains, which give its balls that speed. */
static bool has_its_length(const struct p2_bodies *bodies, const struct p2_link_state *link)
{
    const double distance = vec_length(a_to_b(bodies, link));
    return fabs(distance - link->length) + fabs(link->load.slack) < P2_DEAD_BAND * link->length;
}

bool p2_choose_jointed_links(struct p2_bodies *bodies, size_t *count)
{
    const phys2d_world *world = bodies->world;
    bodies->lone_links.count = *count = 0;
    for (uint32_t i = 0; world->joints.count > 0 && i < world->links.count; i++) {
        const bool lone = is_lone(bodies, &world->links.at[i]);
        if (!lone && !world->links.at[i].was_joint)
            continue;
        if (!P2_PUSH(bodies->lone_links, i))
            return false;
        *count += bodies->links.at[i].is_joint =
            lone && has_its_length(bodies, &bodies->links.at[i]);
    }
    return true;
}

bool p2_jointed_links_hold(const struct p2_bodies *bodies)
{
    for (size_t i = 0; i < bodies->lone_links.count; i++) {
        const struct p2_link_state *link = &bodies->links.at[bodies->lone_links.at[i]];
        if (link->is_joint != has_its_length(bodies, link))
            return false;
    }
    return true;
}

struct p2_joint p2_joint_for_link(const struct p2_link *link)
{
    return (struct p2_joint){.a = link->a,
                             .b = link->b,
                             .kind = PHYS2D_LINK,
                             .load = link->joint_load,
                             .length = link->length,
                             .drive = {.min = -INFINITY, .max = INFINITY}};
}

/* Takes a force on a ball out of the warm starts of its joints. */
static void withdraw(const struct p2_bodies *bodies, uint32_t ball, vec force)
{
    const vec pull = vec_scale(force, p2_properties_of(bodies, ball).inverse_mass);
    for (struct p2_range own = p2_joints_of(bodies, ball); own.first < own.end; own.first++) {
        struct p2_joint_state *joint = &bodies->joints.at[bodies->joints_by_body.at[own.first]];
        float *acceleration = joint->load.accelerations[joint->ends[1] == ball];
        acceleration[0] -= (float)pull.x;
        acceleration[1] -= (float)pull.y;
    }
}

void p2_release_jointed_links(const struct p2_bodies *bodies)
{
    for (size_t i = 0; i < bodies->lone_links.count; i++) {
        const struct p2_link_state *own = &bodies->links.at[bodies->lone_links.at[i]];
        const struct p2_link *link = &bodies->world->links.at[bodies->lone_links.at[i]];
        if (own->is_joint || !link->was_joint)
            continue;
        const vec axis = vec_unit(a_to_b(bodies, own), (vec){0, 0});
        withdraw(bodies, own->a, vec_scale(axis, link->joint_load.force));
        withdraw(bodies, own->b, vec_scale(axis, -link->joint_load.force));
    }
}

void p2_commit_jointed_links(const struct p2_bodies *bodies)
{
    for (size_t i = 0, joint = bodies->world->joints.count; i < bodies->lone_links.count; i++) {
        struct p2_link_state *own = &bodies->links.at[bodies->lone_links.at[i]];
        struct p2_link *link = &bodies->world->links.at[bodies->lone_links.at[i]];
        link->was_joint = own->is_joint;
        if (!own->is_joint) {
            link->joint_load = (struct p2_joint_load){.force = own->load.tension};
            continue;
        }
        link->joint_load = bodies->joints.at[joint++].load;
        const double tension = link->joint_load.force;
        link->load = own->load = (struct p2_link_load){tension, tension, tension, 0};
    }
}
