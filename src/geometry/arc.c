/* An arc is two faces, which are circles that its turning does not change, and two round ends. */
#include "geometry/arc.h"

enum { MAX_STEPS = 32 };

struct p2_arc p2_arc_between(double radius, double from, double to)
{
    double sweep = to - from;
    if (sweep < 0)
        sweep -= P2_FULL_TURN * floor(sweep / P2_FULL_TURN);
    return (struct p2_arc){radius, from, sweep > 0 ? p2_min(sweep, P2_FULL_TURN) : P2_FULL_TURN};
}

/* Seen from the middle of the arc, its ends lie at half the sweep to either side. */
struct p2_arc_point p2_arc_nearest(struct p2_arc arc, vec point)
{
    if (p2_is_whole_circle(arc))
        return (struct p2_arc_point){vec_unit(point, (vec){0, -1}), false};
    vec middle = p2_rotation(arc.start + arc.sweep / 2), end = p2_rotation(arc.sweep / 2);
    vec radial = vec_unit(point, middle);
    double side = vec_cross(middle, radial);
    if (vec_cross((vec){vec_dot(middle, radial), fabs(side)}, end) >= 0)
        return (struct p2_arc_point){radial, false};
    return (struct p2_arc_point){p2_rotation(arc.start + (side > 0 ? arc.sweep : 0)), true};
}

/* `side` is 1 for the outer face, and -1 for the inner. */
static double toi_face(struct p2_path path, struct p2_arc arc, double spin, double reach,
                       double side, double dt)
{
    double times[P2_MAX_DESCENTS], radius = arc.radius + side * reach;
    size_t count = radius >= 0 ? p2_circle_descents(path, radius, side, dt, times) : 0;
    for (size_t i = 0; i < count; i++) {
        vec point = p2_path_point(path, times[i]);
        struct p2_arc turned = {arc.radius, arc.start + spin * times[i], arc.sweep};
        if (side * (vec_length(point) - arc.radius) >= -1e-12 * arc.radius &&
            !p2_arc_nearest(turned, point).is_end)
            return times[i];
    }
    return INFINITY;
}

/* An end that turns is found by conservative advancement, along the line from it to the point. */
static double toi_end(struct p2_path path, vec end, double spin, double reach, double dt)
{
    if (spin == 0) {
        path.position = vec_sub(path.position, end);
        return p2_toi_point(path, reach, dt);
    }
    double time = 0, swerve = spin * spin * vec_length(end);
    for (int i = 0; i < MAX_STEPS; i++) {
        struct p2_path now = p2_path_later(path, time);
        vec arm = vec_rotate(end, p2_rotation(spin * time)), apart = vec_sub(now.position, arm);
        vec axis = vec_unit(apart, (vec){0, 1});
        double step = p2_toi_plane(p2_max(vec_length(apart) - reach, 0),
                                   vec_dot(vec_mul_add(now.velocity, vec_perp(arm), -spin), axis),
                                   vec_dot(now.acceleration, axis) - swerve);
        time += step;
        if (time > dt)
            return INFINITY;
        if (step < 1e-11 * dt)
            break;
    }
    return time;
}

/* An end can be met only from within reach of the whole circle, so the search starts there. */
double p2_toi_arc(struct p2_path path, struct p2_arc arc, double spin, double reach, double dt)
{
    double height = vec_length(path.position) - arc.radius, start = 0, times[P2_MAX_DESCENTS];
    if (fabs(height) - reach >
        (vec_length(path.velocity) + vec_length(path.acceleration) * dt) * dt)
        return INFINITY;
    double first =
        p2_min(toi_face(path, arc, spin, reach, 1, dt), toi_face(path, arc, spin, reach, -1, dt));
    if (p2_is_whole_circle(arc))
        return first;
    if (spin != 0 && fabs(height) > reach) {
        if (!p2_circle_descents(path, arc.radius + copysign(reach, height), copysign(1, height), dt,
                                times))
            return first;
        start = times[0];
    }
    for (int i = 0; i < 2 && start < first; i++) {
        vec end = vec_scale(p2_rotation(arc.start + i * arc.sweep + spin * start), arc.radius);
        first = p2_min(first, start + toi_end(p2_path_later(path, start), end, spin, reach,
                                              p2_min(first, dt) - start));
    }
    return first;
}
