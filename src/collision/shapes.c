#include "collision/shapes.h"
#include "collision/flush.h"
#include "world/arcs.h"

#include <float.h>

const struct p2_hull p2_point_hull = {
    .rectangle = {.axis = {1, 0}, .is_core = 1}, .nx = {0, 1, 0, -1}, .ny = {-1, 0, 1, 0}};

/* A triangle repeats its last corner, and the normal there is that of the edge before. */
struct p2_exact_hull p2_exact_hull_of(const struct p2_core *core)
{
    static const uint8_t corners[][P2_MAX_CORNERS] = {
        {0, 0, 0, 0}, {0, 1, 1, 0}, {0, 1, 2, 2}, {0, 1, 2, 3}};
    const uint8_t *order = corners[core->count - 1];
    struct p2_exact_hull hull;
    vec normal = {-1, 0};
    for (size_t i = 0; i < P2_MAX_CORNERS; i++) {
        vec from = core->points[order[i]], to = core->points[order[(i + 1) % P2_MAX_CORNERS]];
        normal =
            vec_unit(vec_perp(vec_sub(from, to)), core->count == 3 ? normal : vec_perp(normal));
        hull.x[i] = from.x;
        hull.y[i] = from.y;
        hull.nx[i] = normal.x;
        hull.ny[i] = normal.y;
    }
    return hull;
}

/* A hull counts as a rectangle if it differs from one by less than floats can tell. */
static struct p2_rectangle rectangle_of(const struct p2_exact_hull *hull)
{
    const vec axis = {hull->nx[1], hull->ny[1]};
    vec corners[P2_MAX_CORNERS];
    struct p2_aabb box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    double extent = 0;
    for (size_t i = 0; i < P2_MAX_CORNERS; i++) {
        corners[i] = vec_rotate((vec){hull->x[i], hull->y[i]}, (vec){axis.x, -axis.y});
        box = p2_aabb_union(box, (struct p2_aabb){corners[i], corners[i]});
        extent = p2_max(extent, vec_length(corners[i]));
    }
    const vec centre = vec_scale(vec_add(box.low, box.high), 0.5), half = vec_sub(box.high, centre);
    const double misfit = fabs(corners[1].y - corners[0].y) + fabs(corners[3].y - corners[2].y) +
                          fabs(corners[3].x - corners[0].x);
    return (struct p2_rectangle){{(float)centre.x, (float)centre.y},
                                 {(float)half.x, (float)half.y},
                                 {(float)axis.x, (float)axis.y},
                                 misfit <= FLT_EPSILON / 4 * (half.x + half.y),
                                 (float)(extent * (1 + FLT_EPSILON))};
}

struct p2_hull p2_hull_of(const struct p2_core *core)
{
    struct p2_exact_hull exact = p2_exact_hull_of(core);
    struct p2_hull hull = {.rectangle = rectangle_of(&exact)};
    for (size_t i = 0; i < P2_MAX_CORNERS; i++) {
        hull.x[i] = (float)exact.x[i];
        hull.y[i] = (float)exact.y[i];
        hull.nx[i] = (float)exact.nx[i];
        hull.ny[i] = (float)exact.ny[i];
    }
    return hull;
}

struct p2_core p2_core_at(const struct p2_shapes *shapes, uint32_t shape, double time)
{
    const struct p2_bodies *bodies = shapes->bodies;
    if (shape & P2_STATIC) {
        const struct p2_obstacle *edge = p2_obstacle_of(shapes, shape);
        return (struct p2_core){{edge->a, edge->b}, vec_is_zero(vec_sub(edge->a, edge->b)) ? 1 : 2};
    }
    struct p2_carriers carriers = p2_carriers_of(shapes, shape);
    struct p2_motion motion = p2_motion_at(bodies, carriers.first, time);
    if (p2_shape_is_ball(shapes, shape))
        return (struct p2_core){{motion.path.position}, 1};
    if (p2_shape_is_link(shapes, shape))
        return (struct p2_core){
            {motion.path.position, p2_path_at(bodies, carriers.second, time).position}, 2};
    struct p2_core core = p2_convex_of(shapes, shape)->core;
    vec rotation = p2_rotation_of(bodies, carriers.first, motion.angle);
    for (uint32_t i = 0; i < core.count; i++)
        core.points[i] = vec_add(motion.path.position, vec_rotate(core.points[i], rotation));
    return core;
}

static bool add_convex(struct p2_shapes *shapes, uint32_t body, uint32_t number,
                       struct p2_core core)
{
    struct p2_convex convex = {core, body, number, 0};
    for (uint32_t i = 0; i < core.count; i++) {
        convex.core.points[i] =
            vec_sub(core.points[i], p2_outline_of(shapes->bodies, body)->anchor);
        convex.extent = p2_max(convex.extent, vec_length(convex.core.points[i]));
    }
    return P2_PUSH(shapes->convexes, convex) && P2_PUSH(shapes->carriers, convex.body) &&
           P2_PUSH(shapes->hulls, p2_hull_of(&convex.core));
}

/* 1 for a convex polygon that goes anticlockwise, -1 for one that goes clockwise, or else 0. */
static int convex_winding(const vec *points, uint32_t count)
{
    uint32_t left = 0, right = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec corner = points[(i + 1) % count];
        double turn =
            vec_cross(vec_sub(corner, points[i]), vec_sub(points[(i + 2) % count], corner));
        left += turn > 0;
        right += turn < 0;
    }
    return (left == count) - (right == count);
}

/* The true curve of an arc has a square about its circle for a core, which serves only as a bound.
 */
static bool add_curve(struct p2_shapes *shapes, uint32_t body)
{
    const struct p2_outline *arc = p2_outline_of(shapes->bodies, body);
    struct p2_aabb box = p2_segment_aabb(arc->anchor, arc->anchor, arc->arc_radius);
    return add_convex(
        shapes, body, P2_CURVE_PIECE,
        (struct p2_core){{box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}}, 4});
}

static bool add_outline(struct p2_shapes *shapes, uint32_t body)
{
    const struct p2_outline *outline = p2_outline_of(shapes->bodies, body);
    const vec *points = shapes->bodies->world->points.at + outline->first_point;
    const struct p2_inset inset = p2_inset_for(shapes->bodies, body);
    shapes->has_flush |= inset.depth != 0;
    uint32_t count = outline->point_count;
    uint32_t telling = P2_CLOSED | P2_OCCUPIED | P2_MOTOR | P2_PIVOTED;
    bool whole =
        (p2_flags_of(shapes->bodies, body) & telling) == P2_CLOSED && count <= P2_MAX_CORNERS;
    int winding = whole ? convex_winding(points, count) : 0;
    if (winding != 0) {
        struct p2_core core = {.count = count};
        for (uint32_t i = 0; i < count; i++)
            core.points[i] = p2_inset_corner(&inset, winding > 0 ? i : count - 1 - i);
        return add_convex(shapes, body, 0, core);
    }
    for (uint32_t i = 0; i < p2_edge_count(outline); i++) {
        vec a = p2_inset_corner(&inset, i), b = p2_inset_corner(&inset, i + 1);
        if (!add_convex(shapes, body, i,
                        (struct p2_core){{a, b}, vec_is_zero(vec_sub(a, b)) ? 1 : 2}))
            return false;
    }
    return outline->arc_radius == 0 || add_curve(shapes, body);
}

static bool cut_outlines(struct p2_shapes *shapes)
{
    const struct p2_bodies *bodies = shapes->bodies;
    shapes->convexes.count = shapes->carriers.count = shapes->hulls.count =
        shapes->convex_starts.count = 0;
    shapes->has_flush = false;
    for (uint32_t body = bodies->first_outline; body <= bodies->ground; body++)
        if (!P2_PUSH(shapes->convex_starts, (uint32_t)shapes->convexes.count) ||
            (body < bodies->ground && !add_outline(shapes, body)))
            return false;
    return true;
}

bool p2_shapes_prepare(struct p2_shapes *shapes, struct p2_bodies *bodies)
{
    shapes->bodies = bodies;
    bool renumbered = shapes->first_convex != bodies->first_outline;
    shapes->first_convex = bodies->first_outline;
    if (!shapes->current || renumbered)
        shapes->current = cut_outlines(shapes);
    shapes->first_link = shapes->first_convex + (uint32_t)shapes->convexes.count;
    shapes->count =
        shapes->first_link + (bodies->solid_links.count > 0 ? (uint32_t)bodies->links.count : 0);
    return shapes->current;
}
