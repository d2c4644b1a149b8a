#include "motion/flight.h"

/* m/s²: the gravity that holds a top-down world to its floor. */
static const double FLOOR_GRAVITY = 9.81;

static const struct p2_body *slot_of(const struct p2_bodies *bodies, uint32_t body)
{
    return &bodies->world->bodies.at[p2_properties_of(bodies, body).slot];
}

static double floor_grip(const struct p2_bodies *bodies, uint32_t body)
{
    return bodies->world->settings.floor * p2_properties_of(bodies, body).friction * FLOOR_GRAVITY;
}

static vec drive_of(const struct p2_bodies *bodies, uint32_t body)
{
    return p2_flags_of(bodies, body) & P2_FORCED ? slot_of(bodies, body)->drive : (vec){0, 0};
}

/* Air alone gives dv/dt = -k |v| v, so v becomes v / (1 + k |v| t). With a pull a as well it
 * becomes (v + a t) / (1 + k |v| t), which is steady at just the terminal speed. From rest, the
 * mean speed over the time stands in for |v|. */
static vec with_air(double k, vec velocity, vec pull, double dt)
{
    double from_rest = p2_min(vec_length(pull) * dt / 2, sqrt(vec_length(pull) / k));
    double rate = k * p2_max(vec_length(velocity), from_rest);
    return vec_scale(vec_mul_add(pull, velocity, -rate), 1 / (1 + rate * dt));
}

vec p2_outside_acceleration(const struct p2_bodies *bodies, uint32_t body, vec velocity, double dt)
{
    bool forced = p2_flags_of(bodies, body) & P2_FORCED;
    double drag = bodies->world->settings.drag;
    vec field = bodies->gravity;
    if (bodies->world->pulls.count > 0)
        field = vec_add(field, bodies->world->pulls.at[body]);
    if (!forced && drag == 0)
        return field;
    const struct p2_body *slot = slot_of(bodies, body);
    vec traction =
        vec_clamp_length(vec_scale(slot->drive, 1 / slot->mass), floor_grip(bodies, body));
    vec pull = vec_add(vec_mul_add(field, slot->force, 1 / slot->mass), traction);
    if (drag > 0)
        pull = with_air(drag / slot->mass, velocity, pull, dt);
    double cap = slot->max_speed > 0 ? slot->max_speed : P2_SPEED_LIMIT;
    vec end = vec_mul_add(velocity, pull, dt);
    if (dt > 0 && vec_length_squared(end) > cap * cap)
        return vec_scale(vec_sub(vec_clamp_length(end, cap), velocity), 1 / dt);
    return pull;
}

/* Friction that is spread over a disc has an arm of 2r/3. On an outline it acts at the radius of
 * gyration. A ball that drives itself is not braked. */
struct p2_braking p2_floor_braking(const struct p2_bodies *bodies, uint32_t body)
{
    double grip = floor_grip(bodies, body);
    if (grip == 0)
        return (struct p2_braking){0, 0};
    double inverse_gyration =
        p2_properties_of(bodies, body).inverse_inertia * slot_of(bodies, body)->mass;
    double angular = p2_is_ball(bodies, body)
                         ? inverse_gyration * 2 * bodies->world->balls.at[body].radius / 3
                         : sqrt(inverse_gyration);
    return (struct p2_braking){vec_is_zero(drive_of(bodies, body)) ? grip : 0, grip * angular};
}

/* Air acts at the centre of mass, and slows the spin as with_air does a speed. */
double p2_air_braking_of_swing(const struct p2_bodies *bodies, uint32_t body)
{
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    const double arm = vec_length(vec_sub(outline->centre, outline->anchor)),
                 spin = fabs(bodies->states.at[body].spin),
                 rate = bodies->world->settings.drag * arm * arm * arm * outline->inverse_inertia *
                        spin;
    return rate * spin / (1 + rate * bodies->dt);
}

double p2_torque_spin_rate(const struct p2_bodies *bodies, uint32_t body)
{
    if (!(p2_flags_of(bodies, body) & P2_FORCED))
        return 0;
    double most = PHYS2D_MAX_SPIN / bodies->dt;
    return p2_clamp(slot_of(bodies, body)->torque * p2_properties_of(bodies, body).inverse_inertia,
                    -most, most);
}

double p2_traction_spin_rate(const struct p2_bodies *bodies, uint32_t body, vec normal)
{
    vec drive = drive_of(bodies, body);
    if (vec_is_zero(drive) || bodies->world->settings.floor > 0)
        return 0;
    if (vec_is_zero(normal))
        normal = vec_unit(vec_scale(bodies->gravity, -1), (vec){0, 1});
    return -bodies->states.at[body].radius * vec_cross(drive, normal) *
           p2_properties_of(bodies, body).inverse_inertia;
}

vec p2_speed_capped(const struct p2_bodies *bodies, uint32_t body, vec velocity)
{
    double cap = slot_of(bodies, body)->max_speed;
    return cap > 0 ? vec_clamp_length(velocity, cap) : velocity;
}

/* How much of `dt` air may be taken as a steady force for. */
static double while_air_is_steady(const struct p2_bodies *bodies, uint32_t body, vec velocity,
                                  double dt)
{
    double speed = vec_length(velocity);
    double rate =
        bodies->world->settings.drag * p2_properties_of(bodies, body).inverse_mass * speed;
    if (rate * dt <= P2_STEADY_FORCE ||
        vec_length(p2_outside_acceleration(bodies, body, velocity, dt)) * dt <=
            P2_STEADY_FORCE * speed)
        return dt;
    return p2_max(P2_STEADY_FORCE / rate, 1e-4 * dt);
}

/* The floor takes a fixed amount from the velocity that the body would end with, or all of it.
 * Returns how much of `dt` passes before it stops. */
static double brake(struct p2_path *path, double braking, double dt)
{
    vec unbraked = vec_mul_add(path->velocity, path->acceleration, dt);
    double speed = vec_length(path->velocity);
    if (vec_length(unbraked) > braking * dt) {
        path->acceleration =
            vec_mul_add(path->acceleration, vec_unit(unbraked, unbraked), -braking);
        return dt;
    }
    if (speed == 0) {
        path->acceleration = (vec){0, 0};
        return dt;
    }
    double slowing =
        p2_max(braking - vec_dot(path->acceleration, path->velocity) / speed, speed / dt);
    path->acceleration = vec_scale(path->velocity, -slowing / speed);
    return p2_min(speed / slowing, dt);
}

/* Returns how much of `dt` passes before the floor stops the body or its spin. A path that ran to
 * a stop has only rounding left of its velocity, which goes here. */
static double slide_on_floor(struct p2_motion *motion, struct p2_braking braking, double dt,
                             double tick)
{
    if (vec_length(motion->path.velocity) < 1e-9 * braking.linear * tick)
        motion->path.velocity = (vec){0, 0};
    if (fabs(motion->spin) < 1e-9 * braking.angular * tick)
        motion->spin = 0;
    double lasts = braking.linear > 0 ? brake(&motion->path, braking.linear, dt) : dt;
    if (motion->spin == 0 || braking.angular == 0) {
        motion->spin_rate -= p2_clamp(motion->spin_rate, -braking.angular, braking.angular);
        return lasts;
    }
    motion->spin_rate -= copysign(braking.angular, motion->spin);
    double stops = -motion->spin / motion->spin_rate;
    return stops > 0 ? p2_min(lasts, stops) : lasts;
}

void p2_launch(struct p2_bodies *bodies, uint32_t body, double time)
{
    struct p2_extension *extension = p2_extend(bodies, body);
    struct p2_motion motion = p2_true_motion_at(bodies, body, time);
    double left = extension->end - time;
    double lasts = while_air_is_steady(bodies, body, motion.path.velocity, left);
    motion.path.acceleration =
        p2_flags_of(bodies, body) & P2_PIVOTED
            ? (vec){0, 0}
            : p2_outside_acceleration(bodies, body, motion.path.velocity, lasts);
    motion.spin_rate =
        p2_traction_spin_rate(bodies, body, (vec){0, 0}) + p2_torque_spin_rate(bodies, body);
    if (bodies->world->settings.floor > 0 && lasts > 0)
        lasts = slide_on_floor(&motion, p2_floor_braking(bodies, body), lasts, bodies->dt);
    p2_set_motion(bodies, body, time, motion);
    extension->velocity_offset = (vec){0, 0};
    extension->spin_offset = 0;
    extension->until = lasts < left ? time + lasts : extension->end;
    bodies->states.at[body].flags &= ~(uint32_t)P2_CONSTRAINED;
}
