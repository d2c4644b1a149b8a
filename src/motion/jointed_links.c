#include "motion/jointed_links.h"

/* Whether a link has a jointed ball, and leads to no chain of links, which has a solver of its own.
 */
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

/* One that is being reeled in or out stays with the chains, which give its balls the speed for
 * that.
 */
static bool has_its_length(const struct p2_bodies *bodies, const struct p2_link_state *link)
{
    const double distance = vec_length(
        vec_sub(bodies->states.at[link->a].position, bodies->states.at[link->b].position));
    return fabs(distance - link->length) + fabs(link->load.slack) < P2_DEAD_BAND * link->length;
}

bool p2_choose_jointed_links(struct p2_bodies *bodies, size_t *count)
{
    const phys2d_world *world = bodies->world;
    bodies->lone_links.count = *count = 0;
    for (uint32_t i = 0; world->joints.count > 0 && i < world->links.count; i++) {
        if (!is_lone(bodies, &world->links.at[i]))
            continue;
        if (!P2_PUSH(bodies->lone_links, i))
            return false;
        *count += bodies->links.at[i].is_joint = has_its_length(bodies, &bodies->links.at[i]);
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

void p2_commit_jointed_links(const struct p2_bodies *bodies)
{
    for (size_t i = 0, joint = bodies->world->joints.count; i < bodies->lone_links.count; i++) {
        struct p2_link_state *own = &bodies->links.at[bodies->lone_links.at[i]];
        struct p2_link *link = &bodies->world->links.at[bodies->lone_links.at[i]];
        if (!own->is_joint) {
            link->joint_load = (struct p2_joint_load){.force = own->load.tension};
            continue;
        }
        link->joint_load = bodies->joints.at[joint++].load;
        const double tension = link->joint_load.force;
        link->load = own->load = (struct p2_link_load){tension, tension, tension, 0};
    }
}
