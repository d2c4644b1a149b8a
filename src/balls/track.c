#include "balls/track.h"

/* Air is taken as a steady force for only as long as it changes the speed by this share, but for no
 * less than such a share of the time asked about. */
#define AIR_CHANGE 0.05
#define BRIEFEST_AIR 1e-4

static double while_air_is_steady(const phys2d_world *world, const struct p2_ball *ball,
                                  vec velocity, double span)
{
    double rate =
        world->settings.drag * p2_makeup_of(world, ball)->inverse_mass * vec_length(velocity);
    if (rate * span <= AIR_CHANGE)
        return span;
    double change = vec_length(p2_ball_acceleration(world, ball, velocity, span)) * span;
    return change <= AIR_CHANGE * vec_length(velocity)
               ? span
               : p2_max(AIR_CHANGE / rate, BRIEFEST_AIR * span);
}

struct p2_flight p2_flight_under_forces(const phys2d_world *world, const struct p2_ball *ball,
                                        vec velocity, double span)
{
    if (world->settings.drag > 0)
        span = while_air_is_steady(world, ball, velocity, span);
    vec pull = p2_ball_acceleration(world, ball, velocity, span);
    double braking = p2_ball_braking(world, ball), speed = vec_length(velocity);
    if (braking == 0 || span == 0)
        return (struct p2_flight){pull, span};

    /* The floor takes a fixed amount from the velocity that the ball would end with, or all. */
    vec unbraked = vec_step(velocity, pull, span);
    if (vec_square(unbraked) > braking * span * braking * span)
        return (struct p2_flight){vec_step(pull, vec_unit(unbraked, pull), -braking), span};
    if (speed == 0)
        return (struct p2_flight){{0, 0}, span};
    double slowing = p2_max(braking - vec_dot(pull, velocity) / speed, speed / span);
    return (struct p2_flight){vec_scale(velocity, -slowing / speed), p2_min(speed / slowing, span)};
}
