/* The two halves of a step of conservative advancement, with a core's corners in lanes.
 *
 * Two separations are bounded, and the longer step is taken. One is along a fixed axis. The other
 * is from the line of the nearest face as it turns, which lets a body slide along that face. */
#ifndef P2_KERNEL_ADVANCEMENT_H
#define P2_KERNEL_ADVANCEMENT_H

#include "base/wide.h"
#include "collision/kernels.h"

enum { CORNER_VECTORS = P2_MAX_CORNERS / WIDTH };

#define EACH_VECTOR(i) _Pragma("GCC unroll 2") for (size_t i = 0; (i) < CORNER_VECTORS; (i)++)

P2_INLINE wide_vec load_corners(const struct p2_corners *corners, size_t i)
{
    return (wide_vec){(wide)lanes_load(corners->x + i * WIDTH),
                      (wide)lanes_load(corners->y + i * WIDTH)};
}

P2_INLINE void store_corners(struct p2_corners *corners, size_t i, wide_vec value)
{
    lanes_store(corners->x + i * WIDTH, (lanes)value.x);
    lanes_store(corners->y + i * WIDTH, (lanes)value.y);
}

/* The first of a core's `count` points stands in for those past the count. */
P2_INLINE wide_vec gather_corners(const vec *points, uint32_t count, size_t i)
{
    const void *each[WIDTH];
#pragma GCC unroll 4
    for (size_t k = 0; k < WIDTH; k++)
        each[k] = &points[i * WIDTH + k < count ? i * WIDTH + k : 0];
    return wide_gather_pairs(each, 0);
}

P2_INLINE void move_convex(const struct p2_bodies *bodies, const struct p2_convex *convex,
                           uint8_t corner, double time, double dt, struct p2_moving_core *out)
{
    struct p2_motion motion = p2_motion_at(bodies, convex->body, time);
    wide_vec rotation = wide_vec_of(
        p2_rotated(bodies->rotations.at[convex->body - bodies->first_outline], motion.angle));
    const vec *points = convex->core.points + (corner == P2_WHOLE ? 0 : corner);
    out->count = corner == P2_WHOLE ? convex->core.count : 1;
    out->spin = p2_max(fabs(motion.spin), fabs(motion.spin + motion.spin_rate * dt));
    out->bend = out->spin * out->spin + fabs(motion.spin_rate);
    out->swerve = out->bend * convex->extent;
    EACH_VECTOR(i)
    {
        wide_vec arm = wide_rotate(gather_corners(points, out->count, i), rotation);
        store_corners(&out->positions, i, wide_add(wide_vec_of(motion.path.position), arm));
        store_corners(
            &out->velocities, i,
            wide_mul_add(wide_vec_of(motion.path.velocity), wide_perp(arm), wide_of(motion.spin)));
        store_corners(&out->accelerations, i, wide_vec_of(motion.path.acceleration));
    }
}

/* `second` in the second corner, and `first` in the rest. */
P2_INLINE void store_ends(struct p2_corners *corners, vec first, vec second)
{
    EACH_VECTOR(i)
    store_corners(
        corners, i,
        wide_pick_vec((wide_mask){0, -(i == 0)}, wide_vec_of(second), wide_vec_of(first)));
}

static void move_core(const struct p2_shapes *shapes, uint32_t shape, uint8_t corner, double time,
                      double dt, struct p2_moving_core *out)
{
    out->stretches = p2_shape_is_link(shapes, shape);
    if (p2_shape_is_convex(shapes, shape)) {
        move_convex(shapes->bodies, p2_convex_of(shapes, shape), corner, time, dt, out);
        return;
    }
    struct p2_path first = {0}, second = {0};
    if (shape & P2_STATIC) {
        const struct p2_obstacle *edge = p2_obstacle_of(shapes, shape);
        first.position = corner == 1 ? edge->b : edge->a;
        second.position = corner == 0 ? edge->a : edge->b;
        out->count = vec_is_zero(vec_sub(first.position, second.position)) ? 1 : 2;
    } else {
        struct p2_carriers carriers = p2_carriers_of(shapes, shape);
        first = p2_path_at(shapes->bodies, carriers.first, time);
        second = out->stretches ? p2_path_at(shapes->bodies, carriers.second, time) : first;
        out->count = out->stretches ? 2 : 1;
    }
    out->spin = out->bend = out->swerve = 0;
    store_ends(&out->positions, first.position, second.position);
    store_ends(&out->velocities, first.velocity, second.velocity);
    store_ends(&out->accelerations, first.acceleration, second.acceleration);
}

/* The corners that follow those of one vector. */
P2_INLINE wide_vec next_corners(const struct p2_corners *corners, size_t i)
{
    wide_vec own = load_corners(corners, i), next = load_corners(corners, (i + 1) % CORNER_VECTORS);
    return (wide_vec){wide_shifted(own.x, next.x), wide_shifted(own.y, next.y)};
}

/* The least of some vectors' lanes, of which none is NaN, and the first lane that has it. */
P2_INLINE uint32_t find_least(const wide *values, size_t count, double *least)
{
    wide all = values[0];
    unsigned bits = 0;
#pragma GCC unroll 4
    for (size_t i = 1; i < count; i++)
        all = wide_min(all, values[i]);
    all = wide_least(all);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        bits |= wide_bits(values[i] == all) << i * WIDTH;
    *least = all[0];
    return (uint32_t)__builtin_ctz(bits | 1U << (count * WIDTH - 1));
}

/* Returns whether the nearest corner lies beside the face that separates best. Separations are
 * compared by their signed squares, which spares all roots but one. An edge of no length gives NaN.
 */
P2_INLINE bool find_best_face(const struct p2_moving_core cores[2], struct p2_nearness *near)
{
    wide depths[2 * CORNER_VECTORS], heights[CORNER_VECTORS];
#pragma GCC unroll 4
    for (size_t i = 0; i < P2_COUNT(depths); i++) {
        const struct p2_corners *own = &cores[i / CORNER_VECTORS].positions,
                                *other = &cores[1 - i / CORNER_VECTORS].positions;
        wide_vec start = load_corners(own, i % CORNER_VECTORS),
                 along = wide_sub(next_corners(own, i % CORNER_VECTORS), start);
        wide least = wide_of(INFINITY);
#pragma GCC unroll 4
        for (uint32_t k = 0; k < P2_MAX_CORNERS; k++)
            least = wide_min(least,
                             wide_cross(wide_sub(wide_vec_of(p2_corner(other, k)), start), along));
        depths[i] = wide_min(-least * wide_abs(least) / wide_dot(along, along), wide_of(INFINITY));
    }
    double depth, height;
    uint32_t best = find_least(depths, P2_COUNT(depths), &depth);
    if (depth == INFINITY)
        return false;
    near->face_owner = best / P2_MAX_CORNERS;
    near->face = best % P2_MAX_CORNERS;
    const struct p2_corners *own = &cores[near->face_owner].positions,
                            *other = &cores[!near->face_owner].positions;
    vec start = p2_corner(own, near->face), along = vec_sub(p2_corner(own, near->face + 1), start);
    EACH_VECTOR(i)
    heights[i] =
        wide_cross(wide_sub(load_corners(other, i), wide_vec_of(start)), wide_vec_of(along));
    vec nearest = vec_sub(p2_corner(other, find_least(heights, CORNER_VECTORS, &height)), start);
    double square = vec_length_squared(along), inverse = 1 / sqrt(square);
    near->distance = near->face_separation = height * inverse;
    near->axis = vec_scale(vec_perp(along), near->face_owner ? inverse : -inverse);
    double reach = vec_dot(nearest, along);
    return (reach >= 0) & (reach <= square);
}

/* As p2_from_segment. */
P2_INLINE wide_vec from_segments(wide_vec a, wide_vec b, wide_vec point)
{
    wide_vec along = wide_sub(b, a), offset = wide_sub(point, a);
    wide reach = wide_dot(offset, along), square = wide_dot(along, along);
    wide_vec beside = wide_scale(wide_perp(along), wide_cross(along, offset) / square);
    return wide_pick_vec(reach <= 0, offset,
                         wide_pick_vec(reach >= square, wide_sub(point, b), beside));
}

/* The best face holds the nearest point of its core, unless it has no length. */
P2_INLINE void find_nearest_points(const struct p2_moving_core cores[2], struct p2_nearness *near)
{
    const struct p2_corners *own = &cores[near->face_owner].positions,
                            *other = &cores[!near->face_owner].positions;
    const wide_vec ends[] = {wide_vec_of(p2_corner(own, near->face)),
                             wide_vec_of(p2_corner(own, near->face + 1))};
    struct p2_corners ways;
    wide squares[CORNER_VECTORS];
    EACH_VECTOR(i)
    {
        wide_vec start = load_corners(other, i), next = next_corners(other, i);
        wide_vec way = wide_scale(from_segments(ends[0], ends[1], start), wide_of(-1));
        squares[i] = wide_dot(way, way);
#pragma GCC unroll 2
        for (size_t k = 0; k < 2; k++) {
            wide_vec back = from_segments(start, next, ends[k]);
            way = wide_pick_vec(wide_dot(back, back) < squares[i], back, way);
            squares[i] = wide_min(wide_dot(back, back), squares[i]);
        }
        store_corners(&ways, i, way);
    }
    double square;
    vec shortest = vec_scale(p2_corner(&ways, find_least(squares, CORNER_VECTORS, &square)),
                             near->face_owner ? 1 : -1);
    double distance = sqrt(square);
    if (near->face_separation < -1e-9 * distance && near->face_separation > -INFINITY)
        return;
    near->distance = distance;
    near->axis = vec_unit(shortest, (vec){0, 1});
}

static void place_cores(struct p2_advancement *search, double time)
{
    const struct p2_pair *pair = search->pair;
    struct p2_moving_core *cores = search->cores;
    move_core(search->shapes, pair->a, pair->a_corner, time, search->to - time, &cores[0]);
    move_core(search->shapes, pair->b, pair->b_corner, time, search->to - time, &cores[1]);
    search->near = (struct p2_nearness){.face_separation = -INFINITY};
    if (!p2_has_closed_form(cores) && !find_best_face(cores, &search->near))
        find_nearest_points(cores, &search->near);
}

/* The lesser of a step and the time that each lane's parabola stays positive, as p2_toi_plane finds
 * it. Most stay so for all of `dt`. Testing them against the step so far would make the rounding
 * depend on the number of lanes. */
P2_INLINE double shortened(double step, double dt, wide height, wide rate, wide pull)
{
    const wide zero = {0};
    wide_mask doubtful =
        ~(wide_mask)(height + (wide_min(rate, zero) + wide_min(pull, zero) * dt / 2) * dt > 0);
    if (!wide_any(doubtful))
        return step;
    height = wide_max(height, zero);
    wide discriminant = rate * rate - 2 * pull * height,
         root = wide_sqrt(wide_max(discriminant, zero));
    wide_mask falls = rate < 0;
    wide time = wide_pick(falls, 2 * height, rate + root) / wide_pick(falls, root - rate, -pull);
    wide_mask never = (wide_mask)wide_pick(falls, (wide)(discriminant < 0), (wide)(pull >= 0));
    time = wide_pick(doubtful & ~never, time, wide_of(step));
    time = wide_if((height != 0) | (rate != 0) | (pull != 0), time);
    return p2_min(step, wide_least(time)[0]);
}

/* The paths of one core's corners, as seen from a corner of another. */
struct corner_paths {
    wide_vec position, velocity, acceleration;
};

P2_INLINE struct corner_paths paths_from(const struct p2_moving_core *own, uint32_t corner,
                                         const struct p2_moving_core *other, size_t i)
{
    struct p2_path from = p2_corner_path(own, corner);
    return (struct corner_paths){
        wide_sub(load_corners(&other->positions, i), wide_vec_of(from.position)),
        wide_sub(load_corners(&other->velocities, i), wide_vec_of(from.velocity)),
        wide_sub(load_corners(&other->accelerations, i), wide_vec_of(from.acceleration))};
}

P2_INLINE double step_along_axis(const struct p2_moving_core cores[2], vec axis, double distance,
                                 double dt)
{
    double step = dt;
    const bool swapped = cores[1].count < cores[0].count;
    const wide_vec along = wide_vec_of(vec_scale(axis, swapped ? -1 : 1));
    for (uint32_t k = 0; k < cores[swapped].count; k++) {
        EACH_VECTOR(i)
        {
            struct corner_paths path = paths_from(&cores[swapped], k, &cores[!swapped], i);
            step = shortened(
                step, dt, wide_dot(path.position, along) - distance, wide_dot(path.velocity, along),
                wide_dot(path.acceleration, along) - cores[0].swerve - cores[1].swerve);
        }
    }
    return step;
}

P2_INLINE wide norms(wide_vec a)
{
    return wide_abs(a.x) + wide_abs(a.y);
}

/* With e the face and w a corner from its start, F = w × e - distance |e| must stay positive. */
P2_INLINE double step_from_face(const struct p2_moving_core *own, uint32_t face,
                                const struct p2_moving_core *other, double distance, double dt)
{
    double step = dt = p2_min(dt, 1 / (own->spin + other->spin)),
           swerve = own->swerve + other->swerve;
    struct p2_path edge =
        p2_relative_path(p2_corner_path(own, face), p2_corner_path(own, face + 1));
    double length = vec_length(edge.position);
    double edge_pull = fabs(edge.acceleration.x) + fabs(edge.acceleration.y) + own->bend * length;
    double edge_speed = own->stretches
                            ? fabs(edge.velocity.x) + fabs(edge.velocity.y) + edge_pull * dt
                            : own->spin * length;
    double longest = own->stretches ? length + edge_speed * dt : length;
    double growth = distance * vec_dot(edge.position, edge.velocity) / length;
    double growth_rate =
        own->stretches ? distance * (edge_speed * edge_speed + longest * edge_pull) / length : 0;
    const wide_vec along = wide_vec_of(edge.position);
    EACH_VECTOR(i)
    {
        struct corner_paths path = paths_from(own, face, other, i);
        wide pull = norms(path.acceleration), speed = norms(path.velocity) + (pull + swerve) * dt;
        wide unknown = edge_speed * (pull * dt + 2 * speed) + swerve * longest +
                       (norms(path.position) + speed * dt) * edge_pull + growth_rate;
        step = shortened(step, dt, wide_cross(path.position, along) - distance * length,
                         wide_cross(path.velocity, along) +
                             wide_cross(path.position, wide_vec_of(edge.velocity)) - growth,
                         wide_cross(path.acceleration, along) - unknown);
    }
    return step;
}

static double safe_step(const struct p2_advancement *search, double distance, double dt)
{
    const struct p2_nearness *near = &search->near;
    double step = step_along_axis(search->cores, near->axis, distance, dt);
    if (step < dt && near->face_separation > distance * (1 - 1e-6))
        step = p2_max(step, step_from_face(&search->cores[near->face_owner], near->face,
                                           &search->cores[!near->face_owner], distance, dt));
    return step;
}

#endif
