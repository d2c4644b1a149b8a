/* External forces on a ball: gravity, pushes, quadratic air drag, the friction of a top-down floor,
 * traction and the speed cap. Each is constant over a step, so free flight is an exact parabola. */
#ifndef P2_FORCES_H
#define P2_FORCES_H

#include "world/world.h"

/* The gravity that holds a top-down world to its floor, m/s². */
#define P2_FLOOR_GRAVITY 9.81

/* A ball's steady acceleration over the next `dt` seconds from a velocity, with everything but
 * the floor's braking. */
vec p2_ball_acceleration(const phys2d_world *world, const struct p2_ball *ball, vec velocity,
                         double dt);

/* How fast the floor slows a ball, m/s²; 0 while it drives itself. */
double p2_ball_braking(const phys2d_world *world, const struct p2_ball *ball);

/* How fast the floor slows a ball's spin, rad/s². */
double p2_floor_spin_braking(const phys2d_world *world, const struct p2_ball *ball);

/* A spin, after the floor has braked it for `dt` seconds. */
double p2_ball_braked_spin(const phys2d_world *world, const struct p2_ball *ball, double spin,
                           double dt);

/* The angular acceleration, rad/s², that traction gives a ball on a surface with that normal, which
 * points at the ball. A zero normal means free flight. */
double p2_ball_drive_spin(const phys2d_world *world, const struct p2_ball *ball, vec normal);

/* A velocity, clamped to the ball's speed cap. */
vec p2_ball_capped(const phys2d_world *world, const struct p2_ball *ball, vec velocity);

/* The steady acceleration that air gives a mass over `dt` seconds. It never reverses the motion.
 */
vec p2_drag_acceleration(double drag, double inverse_mass, vec velocity, double dt);

#endif
