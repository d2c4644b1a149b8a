#include "collision/manifold.h"

/* Rounding in a chain of impacts stays below this fraction of the speeds, or of 10 m/s. */
#define NOISE 1e-11

/* Of gravity: what presses two resting things together, even side by side. */
#define SIDEWAYS_PULL 0.02

/* A dull pair is judged as if it bounced this much, so that its impacts are exact too. */
#define MIN_BOUNCE 0.25

/* A pair that keeps all its energy bounces down to this fraction of the usual speed. */
#define IDEAL_FRACTION (1.0 / 16)

/* Times sqrt(g r): the least rebound from a crowd. Slower ones would cost ten times the events. */
#define CROWD_REBOUND 1.25

/* A supported ball that has sunk in by this fraction of its radius is rattling in a wedge, and
 * keeps the speed of no more than so many slices' fall. */
#define WEDGED 0.003
#define WEDGED_FALLS 2.0

/* Of the energy that turns sideways: with less left for the approach, a pair may well miss. */
#define GLANCING 0.05

static double noise_of(vec a, vec b)
{
    return NOISE * (fabs(a.x) + fabs(a.y) + fabs(b.x) + fabs(b.y) + 10);
}

/* Balls on one spot part in a direction that comes from their order. */
static vec any_direction(uint32_t a, uint32_t b)
{
    return p2_rotation((double)((a * 0x9e3779b1U + b) * 0x85ebca6bU >> 20));
}

struct p2_manifold p2_collide_balls(const struct p2_body_state *a, const struct p2_body_state *b,
                                    double time)
{
    struct p2_path first = p2_state_path(a, time), second = p2_state_path(b, time);
    vec apart = vec_sub(first.position, second.position);
    vec path_velocity = vec_sub(first.velocity, second.velocity);
    vec velocity = vec_add(path_velocity, vec_sub(a->velocity_offset, b->velocity_offset));
    double distance = vec_length(apart);
    vec normal = distance > 0 ? (vec){apart.x / distance, apart.y / distance}
                              : any_direction(a->home, b->home);
    return (struct p2_manifold){
        .normal = normal,
        .distance = distance,
        .reach = a->radius + b->radius,
        .radius = p2_min(a->radius, b->radius),
        .velocity = velocity,
        .closing = -vec_dot(velocity, normal),
        .path_closing = -vec_dot(path_velocity, normal),
        .pressing = -vec_dot(vec_sub(first.acceleration, second.acceleration), normal),
        .noise = noise_of(first.velocity, second.velocity),
        .bounce = a->bounce * b->bounce,
        .friction = a->friction * b->friction,
        .either = a->flags | b->flags,
        .both = a->flags & b->flags,
        .round = true};
}

struct p2_pose p2_pose_of(const phys2d_world *world, const struct p2_obstacle *edge, double time)
{
    if (edge->motor == P2_NONE)
        return (struct p2_pose){.a = edge->a, .b = edge->b};
    const struct p2_outline *motor = &world->outlines.at[edge->motor];
    vec start = vec_add(motor->anchor, motor->shift),
        hub = vec_mul_add(start, motor->velocity, time);
    if (motor->spin * time == 0)
        return (struct p2_pose){vec_mul_add(edge->a, motor->velocity, time),
                                vec_mul_add(edge->b, motor->velocity, time), hub, motor->velocity,
                                motor->spin};
    vec turn = p2_rotation(motor->spin * time);
    return (struct p2_pose){vec_add(hub, vec_rotate(vec_sub(edge->a, start), turn)),
                            vec_add(hub, vec_rotate(vec_sub(edge->b, start), turn)), hub,
                            motor->velocity, motor->spin};
}

/* A centre right on the line leaves on the side of the middle of the world. */
static vec side_for_centre_on_line(const phys2d_world *world, const struct p2_pose *pose, vec point)
{
    vec normal = vec_unit(vec_perp(vec_sub(pose->b, pose->a)), (vec){0, 1});
    vec inwards = vec_sub(vec_scale(world->settings.size, 0.5), point);
    return vec_dot(normal, inwards) < 0 ? vec_scale(normal, -1) : normal;
}

struct p2_manifold p2_collide_edge(const phys2d_world *world, const struct p2_body_state *ball,
                                   const struct p2_obstacle *edge, double time)
{
    struct p2_path path = p2_state_path(ball, time);
    struct p2_pose pose = p2_pose_of(world, edge, time);
    vec apart = p2_from_segment(pose.a, pose.b, path.position), along = vec_sub(pose.b, pose.a);
    double distance = vec_length(apart), fraction = vec_dot(vec_sub(path.position, pose.a), along);
    vec normal = distance > 0 ? (vec){apart.x / distance, apart.y / distance}
                              : side_for_centre_on_line(world, &pose, path.position);
    vec surface =
        p2_pose_velocity(&pose, vec_mul_add(path.position, normal, edge->radius - distance));
    vec path_velocity = vec_sub(path.velocity, surface);
    vec velocity = vec_add(path_velocity, ball->velocity_offset);

    /* Seen from a turning edge, the ball is also flung outwards and swerves. */
    vec fling = vec_mul_add(vec_scale(vec_sub(path.position, pose.hub), pose.spin),
                            vec_perp(path_velocity), -2);

    /* An obstacle is supported, and part of the crowd of a ball that lies on it and would bounce.
     */
    bool lies_on = distance < ball->radius * (1 + P2_TOUCHING) + edge->radius;
    uint32_t own = P2_SUPPORTED | (lies_on && ball->bounce * edge->bounce == 1 ? P2_CROWDED : 0U);
    return (struct p2_manifold){
        .normal = normal,
        .distance = distance,
        .reach = ball->radius + edge->radius,
        .radius = ball->radius,
        .velocity = velocity,
        .closing = -vec_dot(velocity, normal),
        .path_closing = -vec_dot(path_velocity, normal),
        .pressing = -vec_dot(vec_mul_add(path.acceleration, fling, pose.spin), normal),
        .noise = noise_of(path.velocity, surface),
        .bounce = ball->bounce * edge->bounce,
        .friction = ball->friction * edge->friction,
        .either = ball->flags,
        .both = ball->flags & own,
        .round = fraction <= 0 || fraction >= vec_length_squared(along)};
}

/* What is supported does not fall, so gravity may press the other thing against it. */
static double pressing_of(const struct p2_context *ctx, const struct p2_manifold *touch)
{
    vec gravity = ctx->world->settings.gravity;
    if (!(touch->either & P2_SUPPORTED))
        return p2_max(touch->pressing, 0);
    double weight = p2_max(fabs(vec_dot(gravity, touch->normal)),
                           SIDEWAYS_PULL * (fabs(gravity.x) + fabs(gravity.y)));
    return p2_max(touch->pressing, weight);
}

static bool is_wedged(const struct p2_manifold *touch)
{
    return (touch->either & P2_SUPPORTED) &&
           touch->reach - touch->distance > WEDGED * touch->radius;
}

/* A rebound is not worth an event if it would be over within the slice. */
double p2_restitution_threshold(const struct p2_context *ctx, const struct p2_manifold *touch)
{
    double pressing = pressing_of(ctx, touch), rebound = pressing * ctx->slice.dt / 2;
    double limit = p2_solver_speed_limit(ctx, touch->radius);
    bool ideal = p2_manifold_is_ideal(touch), among_crowd = touch->both & P2_CROWDED;
    if (is_wedged(touch) && !(touch->either & P2_CROWDED))
        return p2_min(WEDGED_FALLS * ctx->slice.dt *
                          (pressing + vec_length(ctx->world->settings.gravity)),
                      limit);
    if (ideal && !among_crowd)
        return p2_min(rebound * IDEAL_FRACTION, limit);
    if (!(touch->either & P2_CROWDED))
        return p2_min(rebound / p2_max(touch->bounce, MIN_BOUNCE), limit);
    if ((among_crowd && !ideal) || touch->bounce == 0)
        return limit;
    double pull = p2_max(pressing, vec_length(ctx->world->settings.gravity));
    rebound = p2_max(rebound, CROWD_REBOUND * sqrt(pull * touch->radius));
    return p2_min(rebound / touch->bounce, limit);
}

/* The energy of the approach grows by the fall across the gap. Towards something round, angular
 * momentum turns part of it sideways, or all: then the ball only passes by. The solver must
 * not have that pair, since within a substep it takes what is round for flat. */
bool p2_manifold_will_be_slow(const struct p2_context *ctx, const struct p2_manifold *touch)
{
    double pressing = pressing_of(ctx, touch), gap = touch->distance - touch->reach;
    if (touch->closing <= touch->noise && pressing == 0)
        return true;
    double square = touch->closing * touch->closing;
    if (gap > 0) {
        double sideways =
            touch->round ? vec_cross(touch->velocity, touch->normal) / touch->reach : 0;
        double turned = gap * sideways * sideways * (touch->distance + touch->reach);
        square += 2 * gap * pressing - turned;
        bool in_a_pile = (touch->both & P2_SUPPORTED) && (touch->either & P2_CROWDED);
        if (square < GLANCING * turned && !in_a_pile)
            return false;
    }
    double quiet = p2_restitution_threshold(ctx, touch);
    return square <= quiet * quiet;
}
