#include "world/ranges.h"
#include "geometry/polygon.h"
#include "world/kinds.h"

struct rule {
    const char *field;
    bool holds;
};

static const char *first_broken(const struct rule *rules)
{
    while (rules->field && rules->holds)
        rules++;
    return rules->field;
}

/* The field of the first of these rules that does not hold, or NULL. */
#define FAULT(...) first_broken((const struct rule[]){__VA_ARGS__, {NULL, true}})

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

static bool between(double value, double low, double high)
{
    return value >= low && value <= high;
}

static bool has_only(const phys2d_body *body, uint64_t flags)
{
    return (body->flags & ~(flags | PHYS2D_HIDDEN)) == 0;
}

const char *p2_settings_fault(const phys2d_settings *settings)
{
    return FAULT({"size", settings->size.x > 0 && settings->size.y > 0},
                 {"size", p2_vec_within(settings->size, PHYS2D_MAX_COORDINATE)},
                 {"gravity", p2_vec_within(settings->gravity, PHYS2D_MAX_GRAVITY)},
                 {"floor", between(settings->floor, 0, PHYS2D_MAX_FRICTION)},
                 {"drag", between(settings->drag, 0, PHYS2D_MAX_FRICTION)},
                 {"bounce", between(settings->bounce, 0, 1)},
                 {"friction", between(settings->friction, 0, PHYS2D_MAX_FRICTION)},
                 {"rate", between(settings->rate, PHYS2D_MIN_RATE, PHYS2D_MAX_RATE)},
                 {"walls", (uint64_t)settings->walls <= 1},
                 {"sleep", (uint64_t)settings->sleep <= 1},
                 {"attraction", fabs(settings->attraction) <= PHYS2D_MAX_ATTRACTION});
}

/* What balls and outlines share. */
static const char *rigid_fault(const phys2d_body *body)
{
    bool pinned = body->role != PHYS2D_SOLID || (body->flags & PHYS2D_FIXED);
    bool swings = body->mass != 0 && (body->flags & PHYS2D_PIVOTED);
    bool spins = !pinned && !(body->flags & PHYS2D_KNOT);
    return FAULT(
        {"bounce", between(body->bounce, 0, 1)},
        {"friction", between(body->friction, 0, PHYS2D_MAX_FRICTION)},
        {"velocity", p2_vec_within(body->velocity, pinned || swings ? 0 : PHYS2D_MAX_SPEED)},
        {"angle", fabs(body->angle) <= PHYS2D_MAX_ANGLE},
        {"spin", fabs(body->spin) <= (spins ? PHYS2D_MAX_SPIN : 0)});
}

static const char *ball_fault(const phys2d_body *body)
{
    return FAULT({"flags", has_only(body, PHYS2D_FIXED | PHYS2D_KNOT | PHYS2D_ATTRACTS)},
                 {"radius", between(body->radius, PHYS2D_MIN_RADIUS, PHYS2D_MAX_RADIUS)},
                 {"mass", between(body->mass, PHYS2D_MIN_MASS, PHYS2D_MAX_MASS)},
                 {"position", p2_vec_within(body->position, PHYS2D_MAX_COORDINATE)},
                 {"rolling", between(body->rolling, 0, PHYS2D_MAX_FRICTION)},
                 {"max_speed", between(body->max_speed, 0, PHYS2D_MAX_SPEED)});
}

static const char *points_fault(const phys2d_body *body)
{
    bool filled = body->flags & PHYS2D_FILLED;
    size_t fewest = body->kind == PHYS2D_POLYGON ? 3 : 2;
    size_t most = filled ? PHYS2D_MAX_FILLED_POINTS : PHYS2D_MAX_POINTS;
    if (body->point_count < fewest || body->point_count > (body->kind == PHYS2D_SEGMENT ? 2 : most))
        return "point_count";
    if (!body->points)
        return "points";
    for (size_t i = 0; i < body->point_count; i++)
        if (!p2_vec_within(body->points[i], PHYS2D_MAX_COORDINATE))
            return "points";
    vec where;
    return !filled || p2_polygon_is_simple(body->points, body->point_count, &where) ? NULL
                                                                                    : "points";
}

static const char *arc_fault(const phys2d_body *body)
{
    return FAULT({"flags", has_only(body, 0)}, {"mass", body->mass == 0},
                 {"position", p2_vec_within(body->position, PHYS2D_MAX_COORDINATE)},
                 {"arc_radius", between(body->arc_radius, PHYS2D_MIN_RADIUS, PHYS2D_MAX_RADIUS)},
                 {"arc_from", fabs(body->arc_from) <= PHYS2D_MAX_ARC_ANGLE},
                 {"arc_to", fabs(body->arc_to) <= PHYS2D_MAX_ARC_ANGLE});
}

static const char *outline_fault(const phys2d_body *body)
{
    bool may_have_mass = body->role == PHYS2D_SOLID;
    const char *fault =
        FAULT({"flags",
               has_only(body, PHYS2D_PIVOTED | (body->kind == PHYS2D_POLYGON ? PHYS2D_FILLED : 0))},
              {"radius", between(body->radius, 0, PHYS2D_MAX_RADIUS)},
              {"mass", body->mass == 0 || (may_have_mass &&
                                           between(body->mass, PHYS2D_MIN_MASS, PHYS2D_MAX_MASS))},
              {"pivot", !(body->flags & PHYS2D_PIVOTED) ||
                            p2_vec_within(body->pivot, PHYS2D_MAX_COORDINATE)},
              {"shift", p2_vec_within(body->shift, 2 * PHYS2D_MAX_COORDINATE)});
    return either(fault, body->kind == PHYS2D_ARC ? arc_fault(body) : points_fault(body));
}

static const char *link_fault(const phys2d_body *body)
{
    bool anchored = body->flags & PHYS2D_ANCHORED;
    bool has_no_length = (body->flags & PHYS2D_ZERO_LENGTH) && body->length == 0;
    return FAULT({"role", body->role == PHYS2D_SOLID},
                 {"flags", has_only(body, PHYS2D_GHOST | PHYS2D_SLACK | PHYS2D_ANCHORED |
                                              PHYS2D_ZERO_LENGTH)},
                 {"radius", between(body->radius, 0, PHYS2D_MAX_RADIUS)},
                 {"length", between(body->length, 0, PHYS2D_MAX_COORDINATE)},
                 {"length", !has_no_length || body->stiffness != 0},
                 {"stiffness", between(body->stiffness, 0, PHYS2D_MAX_FORCE)},
                 {"damping", between(body->damping, 0, PHYS2D_MAX_FORCE)},
                 {"strength", between(body->strength, 0, PHYS2D_MAX_FORCE)},
                 {"from", !anchored || p2_vec_within(body->from, PHYS2D_MAX_COORDINATE)},
                 {"to", !anchored || p2_vec_within(body->to, PHYS2D_MAX_COORDINATE)});
}

static const char *traits_fault(const phys2d_body *body)
{
    bool unyielding = body->role == PHYS2D_SOLID &&
                      (body->kind == PHYS2D_BALL ? body->flags & PHYS2D_FIXED : body->mass == 0);
    double fastest = unyielding ? PHYS2D_MAX_SPEED : 0;
    return FAULT({"layer", body->layer >= 1 && body->layer <= PHYS2D_MAX_LAYER},
                 {"hits", body->hits <= PHYS2D_ALL_LAYERS},
                 {"inertia", between(body->inertia, PHYS2D_MIN_INERTIA, PHYS2D_MAX_INERTIA)},
                 {"belt", fabs(body->belt) <= fastest},
                 {"boost", between(body->boost, 0, fastest)});
}

/* `most` bounds a finite limit, and `fastest` the motor's speed. */
static const char *drive_fault(const phys2d_body *body, double most, double fastest)
{
    return FAULT({"min", body->min == -INFINITY || fabs(body->min) <= most},
                 {"max", body->max == INFINITY || fabs(body->max) <= most},
                 {"max", body->min <= body->max}, {"speed", fabs(body->speed) <= fastest},
                 {"stiffness", between(body->stiffness, 0, PHYS2D_MAX_FORCE)},
                 {"damping", between(body->damping, 0, PHYS2D_MAX_FORCE)});
}

static const char *joint_fault(const phys2d_body *body)
{
    const char *fault = FAULT({"role", body->role == PHYS2D_SOLID}, {"flags", has_only(body, 0)},
                              {"angle", fabs(body->angle) <= PHYS2D_MAX_ANGLE},
                              {"strength", between(body->strength, 0, PHYS2D_MAX_FORCE)},
                              {"gap", p2_vec_within(body->gap, PHYS2D_MAX_COORDINATE)});
    if (fault || body->kind == PHYS2D_WELD)
        return fault;
    if (body->kind == PHYS2D_HINGE)
        return either(FAULT({"position", p2_vec_within(body->position, PHYS2D_MAX_COORDINATE)},
                            {"max_torque", between(body->max_torque, 0, PHYS2D_MAX_FORCE)}),
                      drive_fault(body, PHYS2D_MAX_ANGLE, PHYS2D_MAX_SPIN));
    return either(FAULT({"axis", p2_vec_within(body->axis, PHYS2D_MAX_COORDINATE)},
                        {"axis", !vec_is_zero(body->axis)},
                        {"travel", fabs(body->travel) <= PHYS2D_MAX_COORDINATE},
                        {"max_force", between(body->max_force, 0, PHYS2D_MAX_FORCE)}),
                  drive_fault(body, PHYS2D_MAX_COORDINATE, PHYS2D_MAX_SPEED));
}

static const char *kind_fault(const phys2d_body *body)
{
    if (p2_joins(body->kind))
        return body->kind == PHYS2D_LINK ? link_fault(body) : joint_fault(body);
    return either(body->kind == PHYS2D_BALL ? ball_fault(body) : outline_fault(body),
                  rigid_fault(body));
}

const char *p2_body_fault(const phys2d_body *body)
{
    const char *fault = FAULT({"kind", (uint64_t)body->kind <= PHYS2D_ARC},
                              {"role", (uint64_t)body->role <= PHYS2D_GOAL},
                              {"color", (uint64_t)body->color <= PHYS2D_GREY});
    return fault ? fault : either(kind_fault(body), traits_fault(body));
}
