#include "solver/body_state.h"

/* Air is taken as a steady force for only as long as it changes the speed by this share, but for no
 * less than such a fraction of the time asked about. */
#define AIR_CHANGE 0.05
#define BRIEFEST_AIR 1e-4

static double while_air_is_steady(const phys2d_world *world, const struct p2_ball *ball,
                                  vec velocity, double dt)
{
    double rate =
        world->settings.drag * p2_properties_of(world, ball)->inverse_mass * vec_length(velocity);
    if (rate * dt <= AIR_CHANGE)
        return dt;
    double change = vec_length(p2_ball_acceleration(world, ball, velocity, dt)) * dt;
    return change <= AIR_CHANGE * vec_length(velocity)
               ? dt
               : p2_max(AIR_CHANGE / rate, BRIEFEST_AIR * dt);
}

struct p2_flight p2_flight_under_forces(const phys2d_world *world, const struct p2_ball *ball,
                                        vec velocity, double dt)
{
    if (world->settings.drag > 0)
        dt = while_air_is_steady(world, ball, velocity, dt);
    vec pull = p2_ball_acceleration(world, ball, velocity, dt);
    double braking = p2_ball_braking(world, ball), speed = vec_length(velocity);
    if (braking == 0 || dt == 0)
        return (struct p2_flight){pull, dt};

    /* The floor takes a fixed amount from the velocity that the ball would end with, or all. */
    vec unbraked = vec_mul_add(velocity, pull, dt);
    if (vec_length_squared(unbraked) > braking * dt * braking * dt)
        return (struct p2_flight){vec_mul_add(pull, vec_unit(unbraked, pull), -braking), dt};
    if (speed == 0)
        return (struct p2_flight){{0, 0}, dt};
    double slowing = p2_max(braking - vec_dot(pull, velocity) / speed, speed / dt);
    return (struct p2_flight){vec_scale(velocity, -slowing / speed), p2_min(speed / slowing, dt)};
}
