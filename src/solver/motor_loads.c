#include "solver/motor_loads.h"
#include "motion/flight.h"

/* Past the load of a jam, a motor may give the island's heaviest body its own speed in each
 * substep. A slow one may also give the speed of a fall by the body's size, which outdoes any
 * friction. Links, joints and pivots can resist with any force, so their islands have no limit. */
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
           island->heaviest * (speed + sqrt(gravity * own.size));
}
