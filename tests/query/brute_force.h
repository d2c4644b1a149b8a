/* Searches checked against a look at every body, by the public interface and plain geometry. */
#ifndef QUERY_BRUTE_FORCE_H
#define QUERY_BRUTE_FORCE_H

#include "geometry/vec.h"
#include "support/check.h"

#include <phys2d/phys2d.h>

enum { MAX_SHAPES = 256, MAX_CORNERS = 8 };

struct shape {
    phys2d_id id;
    phys2d_body body;
    vec points[MAX_CORNERS]; /* where they now are; an arc has only its centre */
    size_t count;
};

/* Every body, in the order of adding. */
struct shapes {
    struct shape at[MAX_SHAPES];
    size_t count;
};

static inline void list_shapes(const phys2d_world *world, struct shapes *shapes)
{
    shapes->count = 0;
    for (phys2d_id id = {0}; (id = phys2d_body_next(world, id)).bits;) {
        CHECK(shapes->count < MAX_SHAPES);
        struct shape *shape = &shapes->at[shapes->count++];
        *shape = (struct shape){.id = id, .body = PHYS2D_INIT(phys2d_body)};
        CHECK_OK(phys2d_body_get(world, id, &shape->body));
        if (shape->body.kind == PHYS2D_BALL || shape->body.kind == PHYS2D_ARC)
            shape->points[shape->count++] = vec_add(shape->body.position, shape->body.shift);
        else
            while (phys2d_body_point(world, id, shape->count, &shape->points[shape->count]) == 0)
                CHECK(++shape->count < MAX_CORNERS);
    }
}

/* The arc must have arc_from < arc_to. */
static inline vec point_on_arc(const struct shape *arc, double fraction)
{
    const phys2d_body *body = &arc->body;
    const double angle = body->angle + body->arc_from + fraction * (body->arc_to - body->arc_from);
    return vec_mul_add(arc->points[0], (vec){cos(angle), sin(angle)}, body->arc_radius);
}

static inline vec from_arc(const struct shape *arc, vec point)
{
    const vec offset = vec_sub(point, arc->points[0]);
    const double half = (arc->body.arc_to - arc->body.arc_from) / 2;
    const double middle = arc->body.angle + arc->body.arc_from + half;
    const double turn = remainder(atan2(offset.y, offset.x) - middle, P2_FULL_TURN);
    return vec_sub(point, point_on_arc(arc, p2_clamp(0.5 + turn / (2 * half), 0, 1)));
}

/* It is 0 from inside. */
static inline double distance_to(const struct shape *shape, vec point)
{
    if (shape->body.kind == PHYS2D_ARC)
        return fmax(vec_length(from_arc(shape, point)) - shape->body.radius, 0);
    double least = INFINITY;
    bool inside = false;
    for (size_t i = 0; i < shape->count; i++) {
        const size_t last = shape->body.kind == PHYS2D_POLYGON ? 0 : i;
        const vec a = shape->points[i], b = shape->points[i + 1 < shape->count ? i + 1 : last];
        least = fmin(least, vec_length(p2_from_segment(a, b, point)));
        inside ^= (a.y > point.y) != (b.y > point.y) &&
                  point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y);
    }
    return inside && (shape->body.flags & PHYS2D_FILLED) ? 0 : fmax(least - shape->body.radius, 0);
}

static inline double clearance(const struct shapes *shapes, vec point)
{
    double least = INFINITY;
    for (size_t i = 0; i < shapes->count; i++)
        least = fmin(least, distance_to(&shapes->at[i], point));
    return least;
}

static inline const struct shape *shape_of(const struct shapes *shapes, phys2d_id id)
{
    for (size_t i = 0; i < shapes->count; i++)
        if (shapes->at[i].id.bits == id.bits)
            return &shapes->at[i];
    FAIL("a search found a body that is not in the world");
}

static inline phys2d_id check_nearest(const phys2d_world *world, const struct shapes *shapes,
                                      vec point)
{
    double distance = -1;
    const phys2d_id id = phys2d_body_nearest(world, point, INFINITY, PHYS2D_FIND_ANY, &distance);
    CHECK_NEAR(distance, clearance(shapes, point), 1e-10);
    CHECK_NEAR(distance, distance_to(shape_of(shapes, id), point), 1e-10);
    return id;
}

/* A step as long as the clearance cannot pass through a body, so such steps must reach the hit. */
static inline phys2d_hit check_cast(const phys2d_world *world, const struct shapes *shapes,
                                    vec from, vec to)
{
    phys2d_hit hit = PHYS2D_INIT(phys2d_hit);
    CHECK_OK(phys2d_world_cast(world, from, to, PHYS2D_FIND_ANY, PHYS2D_ALL_LAYERS, &hit));
    if (hit.body.bits)
        CHECK_NEAR(distance_to(shape_of(shapes, hit.body), hit.point), 0, 1e-10);
    const vec way = vec_unit(vec_sub(to, from), (vec){1, 0});
    double marched = 0, clear = clearance(shapes, from);
    if (clear < 1e-10)
        return hit;
    while (clear > 1e-11 && marched < hit.distance) {
        marched += clear;
        clear = clearance(shapes, vec_mul_add(from, way, marched));
    }
    CHECK_AT_LEAST(marched, hit.distance - 1e-6);
    CHECK(!hit.body.bits || marched < hit.distance + 1e-6);
    return hit;
}

struct found {
    phys2d_id ids[MAX_SHAPES];
    size_t count;
};

static inline bool add_to_found(void *context, phys2d_id id)
{
    struct found *found = context;
    CHECK(found->count < MAX_SHAPES);
    found->ids[found->count++] = id;
    return true;
}

/* A square holds every body that its inner circle touches, and none that its outer one misses. */
static inline struct found check_area(const phys2d_world *world, const struct shapes *shapes,
                                      vec centre, double half)
{
    struct found found = {0};
    const struct p2_aabb box = p2_segment_aabb(centre, centre, half);
    CHECK_OK(phys2d_world_area(world, box.low, box.high, PHYS2D_FIND_ANY, PHYS2D_ALL_LAYERS,
                               add_to_found, &found));
    size_t next = 0;
    for (size_t i = 0; i < shapes->count; i++) {
        const double distance = distance_to(&shapes->at[i], centre);
        const bool is_found = next < found.count && found.ids[next].bits == shapes->at[i].id.bits;
        CHECK(is_found ? distance < half * sqrt(2) + 1e-10 : distance > half - 1e-10);
        next += is_found;
    }
    CHECK_EQUAL(next, found.count);
    return found;
}

#endif
