#include "steering.h"

static const double thrust_time = 0.15;   /* s: longer than the gap between a key's repeats */
static const double lift_time = 0.75;     /* s: longer than the wait for the first repeat */
static const double burst_time = 0.05;    /* s that one action lasts: a recording stays short */
static const double crossing_time = 2.6;  /* s; 3 with the wait for the first repeat */
static const double braking_time = 0.25;  /* s in which opposing speed is taken away, at best */
static const double table_gravity = 9.81; /* m/s² */

/* Across gravity a ball mostly rolls, and a rolling disc acts as this many times its mass. */
static const double rolling_inertia = 1.5;

/* A knot is pushed as hard as the rope about it needs, but never so hard that it whips. */
enum { MAX_LOAD = 24 };

static double dot(phys2d_vec a, phys2d_vec b)
{
    return a.x * b.x + a.y * b.y;
}

static uint64_t ticks_in(double seconds, double rate)
{
    return (uint64_t)fmax(1, round(seconds * rate));
}

void steering_press(struct steering *steering, const phys2d_world *world, phys2d_vec direction,
                    double tick_rate)
{
    uint64_t tick = phys2d_world_ticks(world);
    bool repeats =
        tick < steering->thrust_end && length(minus(direction, steering->direction)) == 0;
    double downward = dot(direction, settings_of(world).gravity);
    if (downward < 0)
        steering->lifting = direction;
    if (downward < 0 || (downward == 0 && tick < steering->lift_end))
        steering->lift_end = tick + ticks_in(repeats ? thrust_time : lift_time, tick_rate);
    else
        steering->lift_end = 0;
    steering->direction = direction;
    steering->thrust_end = tick + ticks_in(thrust_time, tick_rate);
}

void steering_release(struct steering *steering)
{
    *steering = (struct steering){.drives = steering->drives};
}

phys2d_vec steering_thrust(const struct steering *steering, const phys2d_world *world)
{
    uint64_t tick = phys2d_world_ticks(world);
    if (tick < steering->thrust_end)
        return steering->direction;
    return tick < steering->lift_end && !steering->drives ? steering->lifting : vec(0, 0);
}

static bool includes(const phys2d_id *ids, int count, phys2d_id id)
{
    for (int i = 0; i < count; i++)
        if (same_body(ids[i], id))
            return true;
    return false;
}

static int count_linked(const phys2d_world *world, phys2d_id ball)
{
    phys2d_id linked[MAX_LOAD] = {ball};
    int count = 1;
    for (int before = 0; before < count;) {
        before = count;
        EACH_BODY (id, world) {
            phys2d_body link = body_of(world, id);
            if (link.kind != PHYS2D_LINK || count == MAX_LOAD)
                continue;
            bool has_a = includes(linked, count, link.a), has_b = includes(linked, count, link.b);
            phys2d_id other = has_a ? link.b : link.a;
            if (has_a != has_b && is_free(world, other))
                linked[count++] = other;
        }
    }
    return count;
}

/* Along one axis, for a direction of 1: from rest, extent = a t² / 2. */
static double thrust_along(double extent, double velocity, double gravity, double rolling)
{
    double cruise = 2 * extent / (crossing_time * crossing_time) * (gravity == 0 ? rolling : 1);
    double lively = fmax(cruise, fabs(gravity) / 4);
    return lively + clamp(-velocity / braking_time, 0, 2 * lively + fabs(gravity));
}

static phys2d_vec thrust_of(const struct steering *steering, const phys2d_world *world,
                            phys2d_id id)
{
    phys2d_settings settings = settings_of(world);
    phys2d_body body = body_of(world, id);
    phys2d_vec way = steering->direction, size = settings.size, gravity = settings.gravity;
    phys2d_vec velocity = motion_of(world, id).velocity;
    double rolling = length(gravity) > 0 ? rolling_inertia : 1;
    phys2d_vec thrust = vec(way.x * thrust_along(size.x, way.x * velocity.x, gravity.x, rolling),
                            way.y * thrust_along(size.y, way.y * velocity.y, gravity.y, rolling));

    double speed = fmin(length(velocity), fmax(size.x, size.y) / crossing_time);
    double resistance = settings.floor * body.friction * table_gravity +
                        settings.drag * speed * speed / body.mass + body.rolling * length(gravity);
    return plus(thrust, times(way, resistance));
}

static phys2d_vec lift_of(const struct steering *steering, const phys2d_world *world)
{
    phys2d_vec gravity = settings_of(world).gravity;
    return vec(steering->lifting.x * gravity.x < 0 ? -gravity.x : 0,
               steering->lifting.y * gravity.y < 0 ? -gravity.y : 0);
}

bool steering_action(struct steering *steering, const phys2d_world *world, phys2d_id id,
                     char action[MESSAGE_SIZE])
{
    uint64_t tick = phys2d_world_ticks(world);
    if (tick < steering->burst_end || length(steering_thrust(steering, world)) == 0 ||
        !is_free(world, id))
        return false;

    phys2d_body body = body_of(world, id);
    if (!same_body(id, steering->weighed))
        steering->load = body.kind == PHYS2D_BALL ? count_linked(world, id) : 1;
    steering->weighed = id;

    bool drives = steering->drives && body.kind == PHYS2D_BALL;
    bool thrusts = tick < steering->thrust_end, lifts = tick < steering->lift_end && !drives;
    phys2d_vec acceleration = plus(thrusts ? thrust_of(steering, world, id) : vec(0, 0),
                                   lifts ? lift_of(steering, world) : vec(0, 0));
    phys2d_vec force = times(acceleration, body.mass * steering->load);

    double rate = settings_of(world).rate;
    uint64_t end = thrusts ? steering->thrust_end : steering->lift_end;
    uint64_t ticks = ticks_in(fmin(burst_time, (double)(end - tick) / rate), rate);
    steering->burst_end = tick + ticks;
    return format(action, MESSAGE_SIZE, "%s %s %.5g %.5g for=%.6g", drives ? "drive" : "push",
                  body.name, force.x + 0.0, force.y + 0.0, (double)ticks / rate);
}
