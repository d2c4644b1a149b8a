#include "solver/motor_loads.h"
#include "motion/flight.h"

/* Past the load of a jam, a motor may in each substep stop any blow within the island, and give all
 * of it the motor's own speed. A slow one may also give the speed of a fall by the body's size,
 * which outdoes any friction. Links, joints and pivots can resist with any force, so their islands
 * have no limit. */
double p2_yield_impulse(const struct p2_solver *solver, uint32_t body, uint32_t other, double h)
{
    const struct p2_bodies *bodies = solver->bodies;
    const struct p2_state *motor = &bodies->states.at[other];
    if (!(motor->flags & P2_MOTOR))
        return INFINITY;
    const struct p2_island *island = p2_island_of(solver, body);
    if (island->jointed > 0 || island->tied.held)
        return INFINITY;
    const struct p2_properties own = p2_properties_of(bodies, body);
    const double arm = vec_length(vec_sub(bodies->states.at[body].position, motor->position)),
                 speed = vec_length(motor->velocity) + fabs(motor->spin) * (arm + own.extent),
                 gravity = vec_length(bodies->gravity) + p2_floor_braking(bodies, body).linear;
    return P2_JAMMED_LOAD * h * island->force +
           island->heaviest *
               (vec_length(island->velocities) + island->size * (speed + sqrt(gravity * own.size)));
}

void p2_count_yielding(const struct p2_solver *solver, const struct p2_group *group)
{
    for (const struct p2_set *set = solver->sets.at + group->sets.first;
         set < solver->sets.at + group->sets.end; set++) {
        const struct p2_batches all = set->batches[P2_FIXED_CONTACT];
        for (size_t i = 0; set->has_motors && i < all.count; i++) {
            const size_t lane = p2_lane_of(set, i);
            struct p2_hull_batch *batch = p2_batch_at(all, P2_FIXED_CONTACT, i - lane);
            const struct p2_contact *contact =
                p2_contact_in(solver, set, all.setups + (i - lane), lane);
            if (!contact ||
                p2_maxf(P2_LANE(set, batch, all.normal, lane), P2_LANE(set, batch, second, lane)) <
                    P2_LANE(set, batch, most, lane))
                continue;
            solver->bodies->counters.substep_limits++;
            solver->bodies->counters.substep_limit_body =
                p2_id_of_body(solver->bodies, contact->bodies[0]);
            return;
        }
    }
}
