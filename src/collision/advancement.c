/* A point against a segment that does not turn has a closed form. All else is conservative
 * advancement (Mirtich, 1996), to second order: each step goes as far as a parabola under the
 * separation stays positive, so the steps converge as Newton's do. */
#include "collision/curves.h"
#include "collision/kernels.h"
#include "collision/surfaces.h"

enum { MAX_STEPS = 32 };

/* How long the circles that two outlines turn within stay apart. */
static double time_apart(const struct p2_shapes *shapes, const struct p2_pair *pair,
                         const struct p2_moving_core *second, double distance, double time,
                         double dt)
{
    struct p2_path path = p2_path_at(shapes->bodies, pair->bodies[0], time);
    vec ends[2] = {{0, 0}, {0, 0}};
    if (pair->b & P2_STATIC) {
        ends[0] = p2_corner(&second->positions, 0);
        ends[1] = p2_corner(&second->positions, 1);
    } else {
        path = p2_relative_path(p2_path_at(shapes->bodies, pair->bodies[1], time), path);
    }
    distance += p2_shape_extent(shapes, pair->a) + p2_shape_extent(shapes, pair->b);
    if (vec_length(p2_from_segment(ends[0], ends[1], path.position)) <= distance)
        return 0;
    return p2_toi_segment(path, ends[0], ends[1], distance, dt);
}

double p2_begin_advancement(struct p2_advancement *search)
{
    const struct p2_moving_core *cores = search->cores;
    if (search->pair->surface & P2_CURVE)
        return p2_curve_distance(search->shapes, search->pair, search->from);
    search->kernels->place_cores(search, search->from);
    if (p2_has_closed_form(cores))
        return vec_length(p2_from_segment(p2_corner(&cores[1].positions, 0),
                                          p2_corner(&cores[1].positions, 1),
                                          p2_corner(&cores[0].positions, 0)));
    return search->near.distance;
}

double p2_advance_until(struct p2_advancement *search, double distance, double near_enough)
{
    if (search->pair->surface & P2_CURVE)
        return p2_curve_time(search->shapes, search->pair, distance, search->from, search->to);
    const struct p2_moving_core *cores = search->cores;
    double time = search->from, to = search->to,
           least = P2_SAME_MOMENT * search->shapes->bodies->dt / 16;
    for (int i = 1; !p2_has_closed_form(cores); i++) {
        double step = search->kernels->safe_step(search, distance, to - time);
        if (step < to - time && !cores[1].stretches &&
            (cores[0].spin + cores[1].spin) * (to - time) > 1)
            step = p2_max(step, time_apart(search->shapes, search->pair, &cores[1], distance, time,
                                           to - time));
        if (step >= to - time)
            return INFINITY;
        time += step;
        if (step < least || i == MAX_STEPS || search->near.distance < near_enough)
            return time;
        search->kernels->place_cores(search, time);
    }
    vec along = vec_sub(p2_corner(&cores[1].positions, 1), p2_corner(&cores[1].positions, 0));
    return time + p2_toi_segment(
                      p2_relative_path(p2_corner_path(&cores[1], 0), p2_corner_path(&cores[0], 0)),
                      (vec){0, 0}, along, distance, to - time);
}
