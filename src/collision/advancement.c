/* A point against a segment that does not turn has a closed form. All else is conservative
 * advancement (Mirtich, 1996), to second order: each step goes as far as a parabola under the
 * separation stays positive, so the steps converge as Newton's do.
 *
 * Two separations are bounded, and the longer step is taken. One is along a fixed axis. The other
 * is from the line of the nearest face as it turns, which lets a body slide along that face. */
#include "collision/advancement.h"

enum { MAX_STEPS = 32 };

struct moving_core {
    struct p2_path corners[P2_MAX_CORNERS]; /* their accelerations leave out the turning */
    uint32_t count;
    bool stretches; /* it is a link */
    double spin;    /* rad/s, at most */
    double bend;    /* 1/s²: the most that turning adds to the acceleration, for each m of arm */
    double swerve;  /* m/s²: the same at the farthest corner */
};

/* The nearest approach of two cores. */
struct nearness {
    double distance;
    vec axis; /* from the first to the second */
    double face_separation;
    uint32_t face_owner, face;
};

static double norm(vec a)
{
    return fabs(a.x) + fabs(a.y);
}

static void move_core(const struct p2_shapes *shapes, uint32_t shape, uint8_t corner, double time,
                      double dt, struct moving_core *out)
{
    struct p2_core core = p2_feature_of(p2_core_at(shapes, shape, time), corner);
    struct p2_carriers carriers = p2_carriers_of(shapes, shape);
    struct p2_motion motion = p2_motion_at(shapes->bodies, carriers.first, time);
    bool turns = p2_shape_is_convex(shapes, shape);
    out->count = core.count;
    out->stretches = p2_shape_is_link(shapes, shape);
    out->spin = turns ? p2_max(fabs(motion.spin), fabs(motion.spin + motion.spin_rate * dt)) : 0;
    out->bend = turns ? out->spin * out->spin + fabs(motion.spin_rate) : 0;
    out->swerve = turns ? out->bend * p2_convex_of(shapes, shape)->extent : 0;
    for (uint32_t i = 0; i < core.count; i++) {
        vec swing =
            turns ? vec_scale(vec_perp(vec_sub(core.points[i], motion.path.position)), motion.spin)
                  : (vec){0, 0};
        out->corners[i] = (struct p2_path){core.points[i], vec_add(motion.path.velocity, swing),
                                           motion.path.acceleration};
    }
    if (out->stretches)
        out->corners[1] = p2_path_at(shapes->bodies, carriers.second, time);
}

static vec corner_of(const struct moving_core *core, uint32_t index)
{
    return core->corners[index < core->count ? index : 0].position;
}

/* Returns whether the nearest corner lies beside the face that separates best. */
static bool find_best_face(const struct moving_core cores[2], struct nearness *near)
{
    bool beside = false;
    for (uint32_t owner = 0; owner < 2; owner++) {
        const struct moving_core *own = &cores[owner], *other = &cores[!owner];
        for (uint32_t i = 0; own->count > 1 && i < own->count; i++) {
            vec start = corner_of(own, i), along = vec_sub(corner_of(own, i + 1), start),
                nearest = {0, 0};
            double least = INFINITY, square = vec_length_squared(along);
            for (uint32_t k = 0; k < other->count; k++) {
                vec offset = vec_sub(corner_of(other, k), start);
                if (vec_cross(offset, along) < least) {
                    least = vec_cross(offset, along);
                    nearest = offset;
                }
            }
            double inverse = 1 / sqrt(square);
            if (square > 0 && least * inverse > near->face_separation) {
                *near = (struct nearness){least * inverse,
                                          vec_scale(vec_perp(along), owner ? inverse : -inverse),
                                          least * inverse, owner, i};
                beside = vec_dot(nearest, along) >= 0 && vec_dot(nearest, along) <= square;
            }
        }
    }
    return beside;
}

static struct nearness nearness_of(const struct moving_core cores[2])
{
    struct nearness near = {.face_separation = -INFINITY};
    if (find_best_face(cores, &near))
        return near;
    vec shortest = {INFINITY, 0};
    for (uint32_t owner = 0; owner < 2; owner++) {
        const struct moving_core *own = &cores[owner], *other = &cores[!owner];
        for (uint32_t i = 0; i < (own->count == 2 ? 1 : own->count); i++) {
            for (uint32_t k = 0; k < other->count; k++) {
                vec away =
                    p2_from_segment(corner_of(own, i), corner_of(own, i + 1), corner_of(other, k));
                if (vec_length_squared(away) < vec_length_squared(shortest))
                    shortest = vec_scale(away, owner ? -1 : 1);
            }
        }
    }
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

static double step_along_axis(const struct moving_core cores[2], vec axis, double distance)
{
    double step = INFINITY;
    for (uint32_t i = 0; i < cores[0].count; i++) {
        for (uint32_t k = 0; k < cores[1].count; k++) {
            struct p2_path path = relative_path(cores[0].corners[i], cores[1].corners[k]);
            step = p2_min(step, p2_toi_plane(p2_max(vec_dot(path.position, axis) - distance, 0),
                                             vec_dot(path.velocity, axis),
                                             vec_dot(path.acceleration, axis) - cores[0].swerve -
                                                 cores[1].swerve));
        }
    }
    return step;
}

/* With e the face and w a corner from its start, F = w × e - distance |e| must stay positive. */
static double step_from_face(const struct moving_core *own, uint32_t face,
                             const struct moving_core *other, double distance, double dt)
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
        step = p2_min(
            step,
            p2_toi_plane(p2_max(vec_cross(path.position, edge.position) - distance * length, 0),
                         vec_cross(path.velocity, edge.position) +
                             vec_cross(path.position, edge.velocity) - growth,
                         vec_cross(path.acceleration, edge.position) - unknown));
    }
    return step;
}

static void move_cores(const struct p2_shapes *shapes, const struct p2_pair *pair, double time,
                       double dt, struct moving_core cores[2])
{
    move_core(shapes, pair->a, pair->a_corner, time, dt, &cores[0]);
    move_core(shapes, pair->b, pair->b_corner, time, dt, &cores[1]);
}

double p2_core_distance(const struct p2_shapes *shapes, const struct p2_pair *pair, double time)
{
    struct moving_core cores[2];
    move_cores(shapes, pair, time, 0, cores);
    if (cores[0].count == 1 && cores[1].count <= 2)
        return vec_length(p2_from_segment(corner_of(&cores[1], 0), corner_of(&cores[1], 1),
                                          corner_of(&cores[0], 0)));
    return nearness_of(cores).distance;
}

static double extent_of(const struct p2_shapes *shapes, uint32_t shape)
{
    return p2_shape_is_convex(shapes, shape) ? p2_convex_of(shapes, shape)->extent : 0;
}

/* How long the circles that two outlines turn within stay apart. */
static double time_apart(const struct p2_shapes *shapes, const struct p2_pair *pair,
                         const struct moving_core *second, double distance, double time, double dt)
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

double p2_time_of_approach(const struct p2_shapes *shapes, const struct p2_pair *pair,
                           double distance, double from, double to)
{
    struct moving_core cores[2];
    move_cores(shapes, pair, from, to - from, cores);
    if (cores[0].count == 1 && cores[1].count <= 2 && !cores[1].stretches &&
        cores[0].bend + cores[1].bend == 0) {
        vec along = vec_sub(corner_of(&cores[1], 1), corner_of(&cores[1], 0));
        return from + p2_toi_segment(relative_path(cores[1].corners[0], cores[0].corners[0]),
                                     (vec){0, 0}, along, distance, to - from);
    }
    double time = from, least = P2_SAME_MOMENT * shapes->bodies->dt / 16;
    for (int i = 0; i < MAX_STEPS; i++) {
        struct nearness near = nearness_of(cores);
        double step = step_along_axis(cores, near.axis, distance);
        if (step < to - time && near.face_separation > distance * (1 - 1e-6))
            step = p2_max(step, step_from_face(&cores[near.face_owner], near.face,
                                               &cores[!near.face_owner], distance, to - time));
        if (step < to - time && !cores[1].stretches &&
            (cores[0].spin + cores[1].spin) * (to - time) > 1)
            step = p2_max(step, time_apart(shapes, pair, &cores[1], distance, time, to - time));
        if (step >= to - time)
            return INFINITY;
        time += step;
        if (step < least)
            break;
        move_cores(shapes, pair, time, to - time, cores);
    }
    return time;
}
