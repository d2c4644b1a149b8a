#include "steering.h"

static const double burst_time = 0.05;    /* s that one action lasts: a recording stays short */
static const double response_time = 0.25; /* s to reach or to lose the cruising speed */
static const double table_gravity = 9.81; /* m/s² */

/* Seconds to cruise across a square of the world's area; 3 across a world of 16 by 9. */
static const double cruise_time = 2.25;

/* Seconds that a steered body is held still: a rolling ball's spin dies, and a key can repeat. */
static const double hold_time = 1.2;

/* Of the servo's strength. A smaller force is left out, so that a body at rest can sleep. */
static const double negligible_force = 1e-3;

/* Seconds that a push holds the weight after one press, until that key can have repeated. */
static const double lift_time = 0.6;

/* Seconds for a push to cross the world from rest; 3 with the wait for the first repeat. */
static const double crossing_time = 2.6;

/* Across gravity a ball mostly rolls, and a rolling disc acts as this many times its mass. */
static const double rolling_inertia = 1.5;

/* What a law of control works from. */
struct control_input {
    phys2d_settings settings;
    phys2d_body body;
    phys2d_vec way;      /* of the keys */
    phys2d_vec engaged;  /* as in struct steering */
    phys2d_vec velocity; /* m/s, of the centre of mass of the linked bodies */
    double mass;         /* kg, of them all */
    double duration;     /* s that the force will last */
};

const char *control_name(phys2d_control control)
{
    static const char *const names[] = {[PHYS2D_BY_STEER] = "steer",
                                        [PHYS2D_BY_PUSH] = "push",
                                        [PHYS2D_BY_DRIVE] = "drive",
                                        [PHYS2D_BY_SHOT] = "shot",
                                        [PHYS2D_BY_NONE] = "none"};
    return names[control];
}

void steering_press(struct steering *steering, struct key_press press)
{
    uint64_t start = press.tick > steering->burst_end ? press.tick : steering->burst_end;
    held_keys_press(&steering->keys, press, start);
}

void steering_release(struct steering *steering)
{
    *steering = (struct steering){0};
}

static bool is_linked(const struct steering *steering, phys2d_id id)
{
    for (int i = 0; i < steering->linked_count; i++)
        if (same_body(steering->linked[i], id))
            return true;
    return false;
}

static void find_linked(struct steering *steering, const phys2d_world *world, phys2d_id steered)
{
    steering->linked[0] = steered;
    steering->linked_count = 1;
    for (int before = 0; before < steering->linked_count;) {
        before = steering->linked_count;
        EACH_BODY (id, world) {
            phys2d_body link = body_of(world, id);
            if (!joins_bodies(link.kind) || steering->linked_count == MAX_LINKED)
                continue;
            bool has_a = is_linked(steering, link.a), has_b = is_linked(steering, link.b);
            phys2d_id other = has_a ? link.b : link.a;
            if (has_a != has_b && is_free(world, other))
                steering->linked[steering->linked_count++] = other;
        }
    }
}

static void sum_linked(const struct steering *steering, const phys2d_world *world,
                       struct control_input *input)
{
    phys2d_vec momentum = vec(0, 0);
    for (int i = 0; i < steering->linked_count; i++) {
        double mass = body_of(world, steering->linked[i]).mass;
        momentum = plus(momentum, times(motion_of(world, steering->linked[i]).velocity, mass));
        input->mass += mass;
    }
    input->velocity = times(momentum, 1 / input->mass);
}

/* The acceleration that makes up for the floor, the air and rolling resistance. */
static phys2d_vec against_resistance(const struct control_input *input)
{
    const phys2d_settings *settings = &input->settings;
    const phys2d_body *body = &input->body;
    double top_speed = fmax(settings->size.x, settings->size.y) / crossing_time;
    double speed = fmin(length(input->velocity), top_speed);
    return times(input->way, settings->floor * body->friction * table_gravity +
                                 settings->drag * speed * speed / body->mass +
                                 body->rolling * length(settings->gravity));
}

static phys2d_vec against_weight(const struct control_input *input)
{
    phys2d_vec gravity = input->settings.gravity;
    return vec(-gravity.x * input->engaged.x, -gravity.y * input->engaged.y);
}

/* What else accelerated the body in the last burst, along the axes that were held still: a slope,
 * or the friction of a ball that still spins. Anything beyond gravity was an impact. */
static phys2d_vec disturbance(const struct steering *steering, const struct control_input *input)
{
    double bound = length(input->settings.gravity);
    phys2d_vec found = times(minus(input->velocity, steering->expected), 1 / input->duration);
    return vec(steering->holding.x * clamp(found.x, -bound, bound),
               steering->holding.y * clamp(found.y, -bound, bound));
}

/* A dead-beat controller with a disturbance observer: it asks for the target velocity by the end of
 * the burst. */
static phys2d_vec servo(struct steering *steering, const struct control_input *input)
{
    const phys2d_settings *settings = &input->settings;
    double cruise = sqrt(settings->size.x * settings->size.y) / cruise_time;
    double limit = fmax(cruise / response_time, length(settings->gravity));
    phys2d_vec error = minus(times(input->way, cruise), input->velocity);
    phys2d_vec wanted = minus(times(error, 1 / input->duration), disturbance(steering, input));
    wanted = vec(input->engaged.x * clamp(wanted.x, -limit, limit),
                 input->engaged.y * clamp(wanted.y, -limit, limit));
    if (length(wanted) < negligible_force * limit)
        wanted = vec(0, 0);
    steering->expected = plus(input->velocity, times(wanted, input->duration));
    steering->holding =
        vec(input->way.x == 0 ? input->engaged.x : 0, input->way.y == 0 ? input->engaged.y : 0);
    return wanted;
}

/* Along one axis, for a direction of 1: from rest, extent = a t² / 2. It brakes harder. */
static double thrust_along(double extent, double velocity, double gravity, double rolling)
{
    double crossing = 2 * extent / (crossing_time * crossing_time) * (gravity == 0 ? rolling : 1);
    double forward = fmax(crossing, fabs(gravity) / 4);
    return forward + clamp(-velocity / response_time, 0, 2 * forward + fabs(gravity));
}

static phys2d_vec thrust(const struct control_input *input)
{
    phys2d_vec way = input->way, velocity = input->velocity;
    phys2d_vec size = input->settings.size, gravity = input->settings.gravity;
    double rolling = length(gravity) > 0 ? rolling_inertia : 1;
    return vec(way.x * thrust_along(size.x, way.x * velocity.x, gravity.x, rolling),
               way.y * thrust_along(size.y, way.y * velocity.y, gravity.y, rolling));
}

/* A key along the other axis keeps this one engaged, so a body can be flown level. */
static double engage_axis(phys2d_control control, double engaged, double way, double gravity)
{
    if (control == PHYS2D_BY_STEER)
        return way != 0 || gravity == 0 ? 1 : engaged;
    return control == PHYS2D_BY_DRIVE ? 0 : way != 0 ? way * gravity < 0 : engaged;
}

static void engage(struct steering *steering, phys2d_control control, phys2d_vec way,
                   phys2d_vec gravity, uint64_t burst_end)
{
    steering->engaged = vec(engage_axis(control, steering->engaged.x, way.x, gravity.x),
                            engage_axis(control, steering->engaged.y, way.y, gravity.y));
    double after =
        control == PHYS2D_BY_STEER ? hold_time : steering->keys.awaits_repeat * lift_time;
    steering->engaged_end = burst_end + (uint64_t)round(after * steering->keys.last.tick_rate);
}

/* Where a level's camera shows only part of the world, the keys are sized to that part. */
static phys2d_vec size_in_view(const phys2d_level *level, phys2d_vec size)
{
    phys2d_camera camera = PHYS2D_INIT(phys2d_camera);
    (void)phys2d_level_camera(level, &camera);
    return camera.width > 0 ? vec(fmin(size.x, camera.width), fmin(size.y, camera.width)) : size;
}

/* A burst ends with a tap, so that every tap is the same step. */
static uint64_t burst_ticks(const struct held_keys *keys, uint64_t tick, double rate)
{
    uint64_t ticks = ticks_in(burst_time, rate);
    bool pulse_ends = tick < keys->pulse_end && keys->pulse_end < tick + ticks;
    return pulse_ends ? keys->pulse_end - tick : ticks;
}

bool steering_action(struct steering *steering, const phys2d_level *level, phys2d_id id,
                     char action[MESSAGE_SIZE])
{
    const phys2d_world *world = phys2d_level_world(level);
    uint64_t tick = phys2d_world_ticks(world);
    phys2d_vec way = held_keys_direction(&steering->keys, tick);
    if (length(way) == 0 && tick >= steering->engaged_end)
        steering->engaged = steering->holding = vec(0, 0);
    if (tick < steering->burst_end)
        return false;
    steering->burst_end = tick + 1; /* a key that comes during this tick counts from the next */
    phys2d_control control = phys2d_level_control(level);
    if (length(way) + length(steering->engaged) == 0 || !is_free(world, id) ||
        control == PHYS2D_BY_NONE)
        return false;

    struct control_input input = {settings_of(world), body_of(world, id), .way = way};
    input.settings.size = size_in_view(level, input.settings.size);
    if (control == PHYS2D_BY_DRIVE && input.body.kind != PHYS2D_BALL)
        control = PHYS2D_BY_PUSH;
    uint64_t ticks = burst_ticks(&steering->keys, tick, input.settings.rate);
    if (length(way) > 0)
        engage(steering, control, way, input.settings.gravity, tick + ticks);
    if (!same_body(id, steering->linked[0]))
        find_linked(steering, world, id);
    sum_linked(steering, world, &input);
    input.engaged = steering->engaged;
    input.duration = (double)ticks / input.settings.rate;

    phys2d_vec asked = control == PHYS2D_BY_STEER ? servo(steering, &input) : thrust(&input);
    phys2d_vec extra = plus(against_resistance(&input), against_weight(&input));
    phys2d_vec force = times(plus(asked, extra), input.mass);
    if (length(force) == 0)
        return false;
    steering->burst_end = tick + ticks;
    return format(action, MESSAGE_SIZE, "%s %s %.5g %.5g for=%.6g",
                  control == PHYS2D_BY_DRIVE ? "drive" : "push", input.body.name, force.x + 0.0,
                  force.y + 0.0, input.duration);
}
