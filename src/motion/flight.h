/* The forces that need no contact: gravity, pushes, attraction, air, the floor, traction and the
 * speed cap. Each is a steady acceleration for a while, so a body that touches nothing flies on
 * parabolas. */
#ifndef P2_FLIGHT_H
#define P2_FLIGHT_H

#include "motion/bodies.h"

/* m/s² and rad/s²: how fast the floor of a top-down world can slow a body. */
struct p2_braking {
    double linear, angular;
};

/* Whether the world has air, a floor or attraction, so that no body feels gravity alone. */
static inline bool p2_has_resistance(const phys2d_world *world)
{
    return world->settings.floor > 0 || world->settings.drag > 0 || world->pulls.count > 0;
}

/* Whether gravity is the only steady force on any body. */
static inline bool p2_only_falls(const struct p2_bodies *bodies)
{
    return bodies->world->settings.drag == 0 && bodies->world->pulls.count == 0 &&
           !(bodies->flags & (P2_FORCED | P2_PIVOTED));
}

/* The steady acceleration of a body's centre of mass over the next `dt` seconds, from that
 * velocity, with everything but the floor's braking. */
vec p2_outside_acceleration(const struct p2_bodies *bodies, uint32_t body, vec velocity, double dt);

struct p2_braking p2_floor_braking(const struct p2_bodies *bodies, uint32_t body);

/* The angular acceleration that a torque gives a body. */
double p2_torque_spin_rate(const struct p2_bodies *bodies, uint32_t body);

/* The angular acceleration that traction gives a ball on a surface whose normal points at the ball.
 * A zero normal means free flight. */
double p2_traction_spin_rate(const struct p2_bodies *bodies, uint32_t body, vec normal);

vec p2_speed_capped(const struct p2_bodies *bodies, uint32_t body, vec velocity);

/* Sets a body flying freely from `time` on, and notes until when that path holds. */
void p2_launch(struct p2_bodies *bodies, uint32_t body, double time);

/* rad/s²: how air slows a body that swings about a pivot, over this tick. */
double p2_air_braking_of_swing(const struct p2_bodies *bodies, uint32_t body);

static inline bool p2_feels_more_than_gravity(const struct p2_bodies *bodies, uint32_t body)
{
    return p2_has_resistance(bodies->world) || (p2_flags_of(bodies, body) & P2_FORCED);
}

#endif
