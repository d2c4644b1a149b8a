#include "world/ranges.h"
#include "geometry/polygon.h"
#include "world/kinds.h"

static bool between(double value, double low, double high)
{
    return value >= low && value <= high;
}

static bool surface_in_range(double bounce, double friction)
{
    return between(bounce, 0, 1) && between(friction, 0, PHYS2D_MAX_FRICTION);
}

bool p2_settings_in_range(const phys2d_settings *settings)
{
    return settings->size.x > 0 && settings->size.y > 0 &&
           p2_vec_within(settings->size, PHYS2D_MAX_COORDINATE) &&
           p2_vec_within(settings->gravity, PHYS2D_MAX_GRAVITY) &&
           between(settings->floor, 0, PHYS2D_MAX_FRICTION) &&
           between(settings->drag, 0, PHYS2D_MAX_FRICTION) &&
           surface_in_range(settings->bounce, settings->friction) &&
           between(settings->rate, PHYS2D_MIN_RATE, PHYS2D_MAX_RATE) &&
           fabs(settings->attraction) <= PHYS2D_MAX_ATTRACTION && (uint64_t)settings->walls <= 1 &&
           (uint64_t)settings->sleep <= 1;
}

static bool motion_in_range(const phys2d_body *body)
{
    bool pinned = body->role != PHYS2D_SOLID || (body->flags & PHYS2D_FIXED);
    if (pinned && (!vec_is_zero(body->velocity) || body->spin != 0))
        return false;
    return p2_vec_within(body->velocity, PHYS2D_MAX_SPEED) && fabs(body->spin) <= PHYS2D_MAX_SPIN &&
           fabs(body->angle) <= PHYS2D_MAX_ANGLE;
}

static bool ball_in_range(const phys2d_body *body)
{
    if (body->flags & ~(uint64_t)(PHYS2D_FIXED | PHYS2D_KNOT | PHYS2D_ATTRACTS))
        return false;
    if ((body->flags & PHYS2D_KNOT) && body->spin != 0)
        return false;
    return between(body->radius, PHYS2D_MIN_RADIUS, PHYS2D_MAX_RADIUS) &&
           between(body->mass, PHYS2D_MIN_MASS, PHYS2D_MAX_MASS) &&
           p2_vec_within(body->position, PHYS2D_MAX_COORDINATE) &&
           between(body->rolling, 0, PHYS2D_MAX_FRICTION) &&
           between(body->max_speed, 0, PHYS2D_MAX_SPEED) &&
           surface_in_range(body->bounce, body->friction) && motion_in_range(body);
}

static bool points_in_range(const phys2d_body *body)
{
    size_t fewest = body->kind == PHYS2D_POLYGON ? 3 : 2;
    size_t most = body->kind == PHYS2D_SEGMENT ? 2 : PHYS2D_MAX_POINTS;
    if (!body->points || body->point_count < fewest || body->point_count > most)
        return false;
    for (size_t i = 0; i < body->point_count; i++)
        if (!p2_vec_within(body->points[i], PHYS2D_MAX_COORDINATE))
            return false;
    vec where;
    return !(body->flags & PHYS2D_FILLED) ||
           (body->point_count <= PHYS2D_MAX_FILLED_POINTS &&
            p2_polygon_is_simple(body->points, body->point_count, &where));
}

static bool outline_in_range(const phys2d_body *body)
{
    if (body->flags &
        ~(uint64_t)(PHYS2D_PIVOTED | (body->kind == PHYS2D_POLYGON ? PHYS2D_FILLED : 0)))
        return false;
    bool pivoted = body->flags & PHYS2D_PIVOTED;
    if (pivoted && !p2_vec_within(body->pivot, PHYS2D_MAX_COORDINATE))
        return false;
    if (body->mass != 0 &&
        (!between(body->mass, PHYS2D_MIN_MASS, PHYS2D_MAX_MASS) || body->role != PHYS2D_SOLID ||
         (pivoted && !vec_is_zero(body->velocity))))
        return false;
    return between(body->radius, 0, PHYS2D_MAX_RADIUS) &&
           p2_vec_within(body->shift, 2 * PHYS2D_MAX_COORDINATE) && points_in_range(body) &&
           surface_in_range(body->bounce, body->friction) && motion_in_range(body);
}

static bool link_in_range(const phys2d_body *body)
{
    uint64_t flags = PHYS2D_GHOST | PHYS2D_SLACK | PHYS2D_ANCHORED | PHYS2D_ZERO_LENGTH;
    if ((body->flags & PHYS2D_ZERO_LENGTH) && body->length == 0 && body->stiffness == 0)
        return false;
    if ((body->flags & PHYS2D_ANCHORED) && !(p2_vec_within(body->from, PHYS2D_MAX_COORDINATE) &&
                                             p2_vec_within(body->to, PHYS2D_MAX_COORDINATE)))
        return false;
    return (body->flags & ~flags) == 0 && body->role == PHYS2D_SOLID &&
           between(body->radius, 0, PHYS2D_MAX_RADIUS) &&
           between(body->length, 0, PHYS2D_MAX_COORDINATE) &&
           between(body->stiffness, 0, PHYS2D_MAX_FORCE) &&
           between(body->damping, 0, PHYS2D_MAX_FORCE) &&
           between(body->strength, 0, PHYS2D_MAX_FORCE);
}

static bool traits_in_range(const phys2d_body *body)
{
    bool unyielding = body->role == PHYS2D_SOLID &&
                      (body->kind == PHYS2D_BALL ? body->flags & PHYS2D_FIXED : body->mass == 0);
    double fastest = unyielding ? PHYS2D_MAX_SPEED : 0;
    return body->layer >= 1 && body->layer <= PHYS2D_MAX_LAYER && body->hits <= PHYS2D_ALL_LAYERS &&
           between(body->inertia, PHYS2D_MIN_INERTIA, PHYS2D_MAX_INERTIA) &&
           fabs(body->belt) <= fastest && between(body->boost, 0, fastest);
}

/* `most` bounds a finite limit, and `fastest` the motor's speed. */
static bool drive_in_range(const phys2d_body *body, double effort, double most, double fastest)
{
    return body->min <= body->max && (body->min == -INFINITY || fabs(body->min) <= most) &&
           (body->max == INFINITY || fabs(body->max) <= most) && fabs(body->speed) <= fastest &&
           between(effort, 0, PHYS2D_MAX_FORCE) && between(body->stiffness, 0, PHYS2D_MAX_FORCE) &&
           between(body->damping, 0, PHYS2D_MAX_FORCE);
}

static bool joint_in_range(const phys2d_body *body)
{
    if (body->flags != 0 || body->role != PHYS2D_SOLID ||
        !between(body->strength, 0, PHYS2D_MAX_FORCE) ||
        !p2_vec_within(body->gap, PHYS2D_MAX_COORDINATE) ||
        !between(body->angle, -PHYS2D_MAX_ANGLE, PHYS2D_MAX_ANGLE))
        return false;
    if (body->kind == PHYS2D_HINGE)
        return p2_vec_within(body->position, PHYS2D_MAX_COORDINATE) &&
               drive_in_range(body, body->max_torque, PHYS2D_MAX_ANGLE, PHYS2D_MAX_SPIN);
    return body->kind == PHYS2D_WELD ||
           (p2_vec_within(body->axis, PHYS2D_MAX_COORDINATE) && !vec_is_zero(body->axis) &&
            fabs(body->travel) <= PHYS2D_MAX_COORDINATE &&
            drive_in_range(body, body->max_force, PHYS2D_MAX_COORDINATE, PHYS2D_MAX_SPEED));
}

bool p2_body_in_range(const phys2d_body *body)
{
    if ((uint64_t)body->kind > PHYS2D_WELD || (uint64_t)body->role > PHYS2D_GOAL ||
        (uint64_t)body->color > PHYS2D_GREY || !traits_in_range(body))
        return false;
    if (body->kind == PHYS2D_BALL)
        return ball_in_range(body);
    if (p2_is_joint(body->kind))
        return joint_in_range(body);
    return body->kind == PHYS2D_LINK ? link_in_range(body) : outline_in_range(body);
}
