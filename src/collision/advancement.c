/* A point against a segment that does not turn has a closed form. All else is conservative
 * advancement (Mirtich, 1996), to second order: each step goes as far as a parabola under the
 * separation stays positive, so the steps converge as Newton's do.
 *
 * Two separations are bounded, and the longer step is taken. One is along a fixed axis. The other
 * is from the line of the nearest face as it turns, which lets a body slide along that face. */
#include "collision/advancement.h"
#include "collision/curves.h"
#include "collision/surfaces.h"

enum { MAX_STEPS = 32 };

static double norm(vec a)
{
    return fabs(a.x) + fabs(a.y);
}

static void move_core(const struct p2_shapes *shapes, uint32_t shape, uint8_t corner, double time,
                      double dt, struct p2_moving_core *out)
{
    const struct p2_bodies *bodies = shapes->bodies;
    out->stretches = p2_shape_is_link(shapes, shape);
    out->spin = out->bend = out->swerve = 0;
    if (p2_shape_is_convex(shapes, shape)) {
        const struct p2_convex *convex = p2_convex_of(shapes, shape);
        struct p2_motion motion = p2_motion_at(bodies, convex->body, time);
        vec rotation = p2_rotation_of(bodies, convex->body, motion.angle);
        out->count = corner == P2_WHOLE ? convex->core.count : 1;
        out->spin = p2_max(fabs(motion.spin), fabs(motion.spin + motion.spin_rate * dt));
        out->bend = out->spin * out->spin + fabs(motion.spin_rate);
        out->swerve = out->bend * convex->extent;
        for (uint32_t i = 0; i < out->count; i++) {
            vec arm = vec_rotate(convex->core.points[corner == P2_WHOLE ? i : corner], rotation);
            out->corners[i] =
                (struct p2_path){vec_add(motion.path.position, arm),
                                 vec_mul_add(motion.path.velocity, vec_perp(arm), motion.spin),
                                 motion.path.acceleration};
        }
    } else if (shape & P2_STATIC) {
        struct p2_core core = p2_feature_of(p2_core_at(shapes, shape, time), corner);
        out->count = core.count;
        for (uint32_t i = 0; i < core.count; i++)
            out->corners[i] = (struct p2_path){.position = core.points[i]};
    } else {
        struct p2_carriers carriers = p2_carriers_of(shapes, shape);
        out->count = out->stretches ? 2 : 1;
        out->corners[0] = p2_path_at(bodies, carriers.first, time);
        out->corners[1] = p2_path_at(bodies, carriers.second, time);
    }
    for (uint32_t i = out->count; i < P2_MAX_CORNERS; i++)
        out->corners[i].position = out->corners[0].position;
}

static vec corner_of(const struct p2_moving_core *core, uint32_t index)
{
    return core->corners[index % P2_MAX_CORNERS].position;
}

/* Returns whether the nearest corner lies beside the face that separates best. Separations are
 * compared by their signed squares, which spares all roots but one. */
static bool find_best_face(const struct p2_moving_core cores[2], struct p2_nearness *near)
{
    double best = -INFINITY;
    for (uint32_t owner = 0; owner < 2; owner++) {
        const struct p2_moving_core *own = &cores[owner], *other = &cores[!owner];
        for (uint32_t i = 0; own->count > 1 && i < own->count; i++) {
            vec start = corner_of(own, i), along = vec_sub(corner_of(own, i + 1), start);
            double least = INFINITY;
#pragma GCC unroll 4
            for (uint32_t k = 0; k < P2_MAX_CORNERS; k++)
                least = p2_min(least, vec_cross(vec_sub(corner_of(other, k), start), along));
            double score = least * fabs(least) / vec_length_squared(along);
            near->face_owner = score > best ? owner : near->face_owner;
            near->face = score > best ? i : near->face;
            best = p2_max(score, best);
        }
    }
    if (best == -INFINITY)
        return false;
    const struct p2_moving_core *own = &cores[near->face_owner], *other = &cores[!near->face_owner];
    vec start = corner_of(own, near->face), along = vec_sub(corner_of(own, near->face + 1), start);
    vec nearest = vec_sub(corner_of(other, 0), start);
    for (uint32_t k = 1; k < other->count; k++)
        if (vec_cross(vec_sub(corner_of(other, k), start), along) < vec_cross(nearest, along))
            nearest = vec_sub(corner_of(other, k), start);
    double square = vec_length_squared(along), inverse = 1 / sqrt(square);
    near->distance = near->face_separation = vec_cross(nearest, along) * inverse;
    near->axis = vec_scale(vec_perp(along), near->face_owner ? inverse : -inverse);
    return vec_dot(nearest, along) >= 0 && vec_dot(nearest, along) <= square;
}

static struct p2_nearness nearness_of(const struct p2_moving_core cores[2])
{
    struct p2_nearness near = {.face_separation = -INFINITY};
    if (find_best_face(cores, &near))
        return near;

    /* The best face holds the nearest point of its core, unless it has no length. */
    const struct p2_moving_core *own = &cores[near.face_owner], *other = &cores[!near.face_owner];
    vec ends[] = {corner_of(own, near.face), corner_of(own, near.face + 1)},
        shortest = {INFINITY, 0};
    for (uint32_t k = 0; k < other->count; k++) {
        const vec ways[] = {
            p2_from_segment(ends[0], ends[1], corner_of(other, k)),
            vec_scale(p2_from_segment(corner_of(other, k), corner_of(other, k + 1), ends[0]), -1),
            vec_scale(p2_from_segment(corner_of(other, k), corner_of(other, k + 1), ends[1]), -1)};
        for (size_t i = 0; i < P2_COUNT(ways); i++)
            shortest =
                vec_length_squared(ways[i]) < vec_length_squared(shortest) ? ways[i] : shortest;
    }
    shortest = vec_scale(shortest, near.face_owner ? -1 : 1);
    double distance = vec_length(shortest);
    if (near.face_separation < -1e-9 * distance && near.face_separation > -INFINITY)
        return near;
    near.distance = distance;
    near.axis = vec_unit(shortest, (vec){0, 1});
    return near;
}

static struct p2_path relative_path(struct p2_path from, struct p2_path to)
{
    return (struct p2_path){vec_sub(to.position, from.position),
                            vec_sub(to.velocity, from.velocity),
                            vec_sub(to.acceleration, from.acceleration)};
}

/* The lesser of a step and the time that a parabola stays positive. Most stay so for all of it. */
P2_INLINE double shortened(double step, double height, double rate, double acceleration)
{
    if (height + (p2_min(rate, 0) + p2_min(acceleration, 0) * step / 2) * step > 0)
        return step;
    return p2_min(step, p2_toi_plane(p2_max(height, 0), rate, acceleration));
}

static double step_along_axis(const struct p2_moving_core cores[2], vec axis, double distance,
                              double step)
{
    for (uint32_t i = 0; i < cores[0].count; i++) {
        for (uint32_t k = 0; k < cores[1].count; k++) {
            struct p2_path path = relative_path(cores[0].corners[i], cores[1].corners[k]);
            step = shortened(step, vec_dot(path.position, axis) - distance,
                             vec_dot(path.velocity, axis),
                             vec_dot(path.acceleration, axis) - cores[0].swerve - cores[1].swerve);
        }
    }
    return step;
}

/* With e the face and w a corner from its start, F = w × e - distance |e| must stay positive. */
static double step_from_face(const struct p2_moving_core *own, uint32_t face,
                             const struct p2_moving_core *other, double distance, double dt)
{
    double step = dt = p2_min(dt, 1 / (own->spin + other->spin)),
           swerve = own->swerve + other->swerve;
    struct p2_path edge = relative_path(own->corners[face], own->corners[(face + 1) % own->count]);
    double length = vec_length(edge.position);
    double edge_pull = norm(edge.acceleration) + own->bend * length;
    double edge_speed = own->stretches ? norm(edge.velocity) + edge_pull * dt : own->spin * length;
    double longest = own->stretches ? length + edge_speed * dt : length;
    double growth = distance * vec_dot(edge.position, edge.velocity) / length;
    double growth_rate =
        own->stretches ? distance * (edge_speed * edge_speed + longest * edge_pull) / length : 0;
    for (uint32_t k = 0; k < other->count; k++) {
        struct p2_path path = relative_path(own->corners[face], other->corners[k]);
        double pull = norm(path.acceleration), speed = norm(path.velocity) + (pull + swerve) * dt;
        double unknown = edge_speed * (pull * dt + 2 * speed) + swerve * longest +
                         (norm(path.position) + speed * dt) * edge_pull + growth_rate;
        step = shortened(step, vec_cross(path.position, edge.position) - distance * length,
                         vec_cross(path.velocity, edge.position) +
                             vec_cross(path.position, edge.velocity) - growth,
                         vec_cross(path.acceleration, edge.position) - unknown);
    }
    return step;
}

static void move_cores(const struct p2_shapes *shapes, const struct p2_pair *pair, double time,
                       double dt, struct p2_moving_core cores[2])
{
    move_core(shapes, pair->a, pair->a_corner, time, dt, &cores[0]);
    move_core(shapes, pair->b, pair->b_corner, time, dt, &cores[1]);
}

static double extent_of(const struct p2_shapes *shapes, uint32_t shape)
{
    return p2_shape_is_convex(shapes, shape) ? p2_convex_of(shapes, shape)->extent : 0;
}

/* How long the circles that two outlines turn within stay apart. */
static double time_apart(const struct p2_shapes *shapes, const struct p2_pair *pair,
                         const struct p2_moving_core *second, double distance, double time,
                         double dt)
{
    struct p2_path path = p2_path_at(shapes->bodies, pair->bodies[0], time);
    vec ends[2] = {{0, 0}, {0, 0}};
    if (pair->b & P2_STATIC) {
        ends[0] = corner_of(second, 0);
        ends[1] = corner_of(second, 1);
    } else {
        path = relative_path(p2_path_at(shapes->bodies, pair->bodies[1], time), path);
    }
    distance += extent_of(shapes, pair->a) + extent_of(shapes, pair->b);
    if (vec_length(p2_from_segment(ends[0], ends[1], path.position)) <= distance)
        return 0;
    return p2_toi_segment(path, ends[0], ends[1], distance, dt);
}

/* Whether a search has a closed form. */
static bool is_simple(const struct p2_moving_core cores[2])
{
    return cores[0].count == 1 && cores[1].count <= 2 && !cores[1].stretches &&
           cores[0].bend + cores[1].bend == 0;
}

double p2_begin_advancement(struct p2_advancement *search, const struct p2_shapes *shapes,
                            const struct p2_pair *pair, double from, double to)
{
    struct p2_moving_core *cores = search->cores;
    search->shapes = shapes;
    search->pair = pair;
    search->from = from;
    search->to = to;
    if (pair->surface & P2_CURVE)
        return p2_curve_distance(shapes, pair, from);
    move_cores(shapes, pair, from, to - from, cores);
    if (is_simple(cores))
        return vec_length(p2_from_segment(corner_of(&cores[1], 0), corner_of(&cores[1], 1),
                                          corner_of(&cores[0], 0)));
    search->near = nearness_of(cores);
    return search->near.distance;
}

double p2_advance_until(struct p2_advancement *search, double distance)
{
    if (search->pair->surface & P2_CURVE)
        return p2_curve_time(search->shapes, search->pair, distance, search->from, search->to);
    struct p2_moving_core *cores = search->cores;
    const struct p2_nearness *near = &search->near;
    double time = search->from, to = search->to,
           least = P2_SAME_MOMENT * search->shapes->bodies->dt / 16;
    if (is_simple(cores)) {
        vec along = vec_sub(corner_of(&cores[1], 1), corner_of(&cores[1], 0));
        return time + p2_toi_segment(relative_path(cores[1].corners[0], cores[0].corners[0]),
                                     (vec){0, 0}, along, distance, to - time);
    }
    for (int i = 1;; i++) {
        double step = 0;
        if (near->face_separation > distance * (1 - 1e-6))
            step = step_from_face(&cores[near->face_owner], near->face, &cores[!near->face_owner],
                                  distance, to - time);
        if (step < to - time)
            step = p2_max(step, step_along_axis(cores, near->axis, distance, to - time));
        if (step < to - time && !cores[1].stretches &&
            (cores[0].spin + cores[1].spin) * (to - time) > 1)
            step = p2_max(step, time_apart(search->shapes, search->pair, &cores[1], distance, time,
                                           to - time));
        if (step >= to - time)
            return INFINITY;
        time += step;
        if (step < least || i == MAX_STEPS)
            return time;
        move_cores(search->shapes, search->pair, time, to - time, cores);
        search->near = nearness_of(cores);
    }
}
