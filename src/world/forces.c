#include "world/forces.h"

static double traction_limit(const phys2d_world *world, const struct p2_ball *ball)
{
    return world->settings.floor * p2_properties_of(world, ball)->friction * P2_FLOOR_GRAVITY;
}

static vec drive_of(const phys2d_world *world, const struct p2_ball *ball)
{
    return ball->flags & P2_FORCED ? world->bodies.at[ball->body].drive : (vec){0, 0};
}

/* Alone, air gives dv/dt = -k |v| v, whose solution is v / (1 + k |v| t). */
vec p2_drag_acceleration(double drag, double inverse_mass, vec velocity, double dt)
{
    double rate = drag * inverse_mass * vec_length(velocity);
    return vec_scale(velocity, -rate / (1 + rate * dt));
}

/* With a pull a as well, the speed at the end is (v + a t) / (1 + k |v| t): exact for air alone,
 * and steady at just the terminal speed. Starting from rest, the mean speed stands in for |v|. */
static vec with_drag(const phys2d_world *world, const struct p2_ball *ball, vec velocity, vec pull,
                     double dt)
{
    double k = world->settings.drag * p2_properties_of(world, ball)->inverse_mass;
    double speed = vec_length(velocity);
    double reach = p2_min(vec_length(pull) * dt / 2, sqrt(vec_length(pull) / k));
    double rate = k * p2_max(speed, reach);
    return vec_scale(vec_mul_add(pull, velocity, -rate), 1 / (1 + rate * dt));
}

vec p2_ball_acceleration(const phys2d_world *world, const struct p2_ball *ball, vec velocity,
                         double dt)
{
    vec pull = world->settings.gravity;
    double cap = 0;
    if (ball->flags & P2_FORCED) {
        const struct p2_body *body = &world->bodies.at[ball->body];
        double inverse_mass = p2_properties_of(world, ball)->inverse_mass;
        vec traction =
            vec_clamp_length(vec_scale(body->drive, inverse_mass), traction_limit(world, ball));
        pull = vec_add(vec_mul_add(pull, body->force, inverse_mass), traction);
        cap = body->max_speed > 0 ? body->max_speed : P2_SPEED_LIMIT;
    }
    if (world->settings.drag > 0)
        pull = with_drag(world, ball, velocity, pull, dt);
    vec end = vec_mul_add(velocity, pull, dt);
    if (cap > 0 && dt > 0 && vec_length_squared(end) > cap * cap)
        pull = vec_scale(vec_sub(vec_clamp_length(end, cap), velocity), 1 / dt);
    return pull;
}

double p2_ball_braking(const phys2d_world *world, const struct p2_ball *ball)
{
    return vec_is_zero(drive_of(world, ball)) ? traction_limit(world, ball) : 0;
}

/* Friction spread over a disc's face has an arm of 2r/3, so it brakes the spin by 4 μ g / 3r. */
double p2_floor_spin_braking(const phys2d_world *world, const struct p2_ball *ball)
{
    return 4 * traction_limit(world, ball) / (3 * ball->radius);
}

double p2_ball_braked_spin(const phys2d_world *world, const struct p2_ball *ball, double spin,
                           double dt)
{
    double loss = p2_floor_spin_braking(world, ball) * dt;
    return spin - p2_clamp(spin, -loss, loss);
}

double p2_ball_drive_spin(const phys2d_world *world, const struct p2_ball *ball, vec normal)
{
    vec drive = drive_of(world, ball);
    if (vec_is_zero(drive) || world->settings.floor > 0)
        return 0;
    if (vec_is_zero(normal))
        normal = vec_unit(vec_scale(world->settings.gravity, -1), (vec){0, 1});
    return -ball->radius * vec_cross(drive, normal) * p2_ball_inverse_inertia(world, ball);
}

vec p2_ball_capped(const phys2d_world *world, const struct p2_ball *ball, vec velocity)
{
    double cap = ball->flags & P2_FORCED ? world->bodies.at[ball->body].max_speed : 0;
    return cap > 0 ? vec_clamp_length(velocity, cap) : velocity;
}
