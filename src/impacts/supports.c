#include "impacts/supports.h"
#include "collision/narrow_phase.h"
#include "motion/flight.h"

struct support {
    vec force;     /* m/s², with its friction */
    vec normal;    /* towards the body */
    uint32_t slot; /* or P2_NONE if it is not one thing that cannot move */
};

/* Finds the normal and the slot, if the body bore just one load in the last tick, from something
 * that cannot move. */
static void find_ground(const struct p2_loop *loop, uint32_t body, struct support *support)
{
    const struct p2_islands *islands = &loop->solver->islands;
    if (!p2_solver_has(loop->solver, body) || islands->demands.at[body].loads != 1 ||
        !islands->demands.at[body].anchored)
        return;
    const struct p2_contact *contact =
        &loop->solver->contacts->contacts.at[islands->grounds.at[body]];
    struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
    if (!contact->loaded || contact->kind != P2_FIXED_CONTACT ||
        p2_filter_pair(loop->shapes, p2_ordered_pair(contact->a, contact->b), pairs) != 1)
        return;
    struct p2_manifold manifold;
    p2_collide(loop->shapes, pairs, loop->now, &manifold);
    support->normal = vec_scale(manifold.points->normal, pairs->a == contact->a ? -1 : 1);
    support->slot = p2_shape_slot(loop->shapes, contact->b);
}

static void weaken(struct p2_bodies *bodies, uint32_t body, double time, vec force, double fraction)
{
    struct p2_motion motion = p2_motion_at(bodies, body, time);
    motion.path.acceleration = vec_mul_add(motion.path.acceleration, force, -fraction);
    motion.spin_rate *= 1 - fraction;
    p2_set_motion(bodies, body, time, motion);
}

/* Without a ground, the whole force stands in for the normal. With friction that could take a blow
 * along the ground for a hop, so it is then trusted only for a clear one. */
bool p2_release_support(const struct p2_loop *loop, const struct p2_cluster_member *member)
{
    struct p2_bodies *bodies = loop->bodies;
    const uint32_t body = member->body, flags = p2_flags_of(bodies, body);
    if (!member->struck ||
        (flags & (P2_CONSTRAINED | P2_LINKED | P2_PIVOTED | P2_IN_ZONE)) != P2_CONSTRAINED)
        return false;
    const double left = bodies->extensions.at[body].end - loop->now;
    const vec before = p2_acceleration_of(bodies, body),
              outside = p2_feels_more_than_gravity(bodies, body)
                            ? p2_outside_acceleration(
                                  bodies, body, p2_path_at(bodies, body, loop->now).velocity, left)
                            : bodies->gravity;
    struct support support = {vec_sub(before, outside), vec_sub(before, outside), P2_NONE};
    if (vec_dot(support.force, bodies->gravity) >= 0)
        return false;
    if (!(flags & P2_IN_PILE))
        find_ground(loop, body, &support);
    const double parting = vec_dot(support.normal, member->change),
                 clear = vec_dot(support.normal, support.force) * left / 2;
    const bool sure = support.slot != P2_NONE ||
                      (!(flags & P2_IN_PILE) && p2_properties_of(bodies, body).friction == 0);
    if (parting <= (sure ? 0 : clear))
        return false;
    if (parting > clear)
        p2_launch(bodies, body, loop->now);
    else
        weaken(bodies, body, loop->now, support.force, parting / clear);
    if (bodies->world->impulse_sums.count > 0)
        p2_sum_impulse(bodies->world, support.slot, bodies->slots.at[body],
                       vec_scale(vec_sub(p2_acceleration_of(bodies, body), before),
                                 left / p2_properties_of(bodies, body).inverse_mass));
    return parting > clear;
}
