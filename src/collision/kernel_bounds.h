/* The first bounds of shapes in free fall, a shape to a lane. They are those of p2_shape_bound. */
#ifndef P2_KERNEL_BOUNDS_H
#define P2_KERNEL_BOUNDS_H

#include "base/wide.h"
#include "collision/first_bounds.h"

#define STATES(field) wide_gather_pairs(group->states, offsetof(struct p2_state, field))

/* The lanes past the end of a range repeat its last shape. */
struct shape_group {
    size_t shapes[WIDTH];
    const void *states[WIDTH];
    wide_vec place, reach; /* m: the middle of each, and how far it and its margin go from there */
};

P2_INLINE void measure_balls(const struct p2_bodies *bodies, struct shape_group *group)
{
    EACH_OF_WIDTH {
        group->states[lane] = &bodies->states.at[group->shapes[lane]];
        P2_PREFETCH_AHEAD(&bodies->states.at[group->shapes[lane]]);
    }
    group->place = STATES(position);
    group->reach.x = group->reach.y = STATES(radius).x * (1 + P2_CONTACT_MARGIN / 2);
}

/* As p2_core_box_of, along one axis. */
P2_INLINE void add_core(wide centre, wide half, wide far, wide *place, wide *reach)
{
    const wide back = wide_min(half - centre, far), ahead = wide_min(half + centre, far);
    *place += (ahead - back) / 2;
    *reach += (ahead + back) / 2 + far * (8 * FLT_EPSILON);
}

P2_INLINE void measure_pieces(const struct p2_shapes *shapes, const struct p2_bodies *bodies,
                              struct shape_group *group)
{
    const struct p2_rectangle *own = &p2_piece_hull(shapes, (uint32_t)group->shapes[0])->rectangle;
    const void *rotations[WIDTH], *sizes[WIDTH];
    uint32_t offsets[WIDTH];
    EACH_OF_WIDTH {
        const size_t body = shapes->carriers.at[group->shapes[lane] - shapes->first_convex];
        group->states[lane] = &bodies->states.at[body];
        rotations[lane] = &bodies->rotations.at[body - bodies->first_outline];
        sizes[lane] = &bodies->outline_properties.at[body - bodies->first_outline].size;
        offsets[lane] =
            (uint32_t)((group->shapes[lane] - group->shapes[0]) * sizeof(struct p2_hull));
        p2_prefetch_at(own, (2 * P2_BATCH + lane) * sizeof(struct p2_hull));
    }
    _Static_assert(offsetof(struct p2_rectangle, axis) == 4 * sizeof(float) &&
                       offsetof(struct p2_rectangle, extent) == 7 * sizeof(float),
                   "each gather takes three floats in a row");
    const struct wide_triple first = wide_gather(&own->centre[0], offsets),
                             second = wide_gather(&own->half[1], offsets);
    const wide far = wide_gather(&own->axis[1], offsets).of[2];
    const wide_vec half = {first.of[2], second.of[0]},
                   axis = wide_rotate((wide_vec){second.of[1], second.of[2]},
                                      wide_gather_pairs(rotations, 0)),
                   centre = wide_rotate((wide_vec){first.of[0], first.of[1]}, axis),
                   along = {wide_abs(axis.x), wide_abs(axis.y)};
    const wide swing = wide_abs(STATES(angle).y) * bodies->dt * far;
    group->place = STATES(position);
    group->reach.x = group->reach.y =
        STATES(radius).x + wide_gather_pairs(sizes, 0).x * (P2_CONTACT_MARGIN / 2);
    add_core(centre.x, along.x * half.x + along.y * half.y + swing, far, &group->place.x,
             &group->reach.x);
    add_core(centre.y, along.y * half.x + along.x * half.y + swing, far, &group->place.y,
             &group->reach.y);
}

/* What all the bounds have in common, in the grid's units. */
struct free_fall {
    wide_vec fall; /* half the travel of a body at rest */
    wide per_speed, per_metre, bulge;
};

P2_INLINE struct free_fall free_fall_of(const struct p2_bodies *bodies, vec drift, double units)
{
    const double dt = bodies->dt;
    const vec g = bodies->gravity;
    return (struct free_fall){
        wide_vec_of(vec_scale(vec_sub(vec_scale(g, dt / 2), drift), dt / 2 * units)),
        wide_of(dt / 2 * units), wide_of(units),
        wide_of((fabs(g.x) + fabs(g.y)) * dt * dt / 8 * units)};
}

/* Returns the lanes whose bounds fit the grid. */
P2_INLINE unsigned place_falling(const struct p2_grid *grid, const struct free_fall *shared,
                                 const struct shape_group *group)
{
    const wide_vec travel = wide_mul_add(shared->fall, STATES(velocity), shared->per_speed),
                   centre = wide_mul_add(travel, group->place, shared->per_metre);
    _Static_assert(offsetof(struct p2_state, flags) == offsetof(struct p2_state, radius) + 12,
                   "the flags are the last word of the radius's pair");
    lane_ints engaged = {0};
    EACH_OF_WIDTH
        engaged[2 * lane + 1] = P2_ENGAGED;
    engaged &= (lane_ints)STATES(radius).y;
    wide_vec half = {wide_abs(travel.x) + shared->bulge, wide_abs(travel.y) + shared->bulge};
    const wide spare =
        wide_if((wide_mask)engaged != 0, (half.x + half.y) * (2 * P2_SPARE_TRAVEL)) + 3;
    half = wide_mul_add(wide_add(half, (wide_vec){spare, spare}), group->reach, shared->per_metre);

    /* Adding 1.5 × 2^52 rounds to a whole number, which is then in the lowest bits. */
    int64_t x[WIDTH], y[WIDTH];
    float widths[WIDTH], heights[WIDTH];
    lanes_store(x, (lanes)(centre.x + 0x1.8p52));
    lanes_store(y, (lanes)(centre.y + 0x1.8p52));
    wide_to_floats(widths, half.x);
    wide_to_floats(heights, half.y);
    EACH_OF_WIDTH {
        grid->bounds.at[group->shapes[lane]] =
            (struct p2_bound){(uint32_t)x[lane], (uint32_t)y[lane], widths[lane], heights[lane]};
        grid->keys.at[group->shapes[lane]] = p2_grid_key(grid, x[lane], y[lane]);
    }
    return wide_bits((wide_max(half.x, half.y) <= P2_CELL_UNITS / 2.0) &
                     (wide_abs(centre.x) + wide_abs(centre.y) < 0x1p48));
}

static size_t bound_falling(const struct p2_broad_phase *broad, struct p2_range range,
                            uint32_t *left)
{
    const struct p2_grid grid = broad->grid;
    const struct p2_shapes shapes = *broad->shapes;
    const struct p2_bodies bodies = *shapes.bodies;
    const struct free_fall shared = free_fall_of(&bodies, broad->drift, grid.units);
    const bool balls = p2_shape_is_ball(&shapes, range.first);
    const uint32_t jointed = bodies.joints.count > 0 ? P2_LINKED : 0,
                   unusual = P2_IMMOVABLE | P2_ASLEEP | P2_EXTENDED | P2_CAGED;
    uint8_t *traits = broad->traits.at;
    size_t count = 0;
    for (size_t first = range.first; first < range.end; first += WIDTH) {
        struct shape_group group;
        EACH_OF_WIDTH
            group.shapes[lane] = first + lane < range.end ? first + lane : range.end - 1;
        if (balls)
            measure_balls(&bodies, &group);
        else
            measure_pieces(&shapes, &bodies, &group);
        const unsigned fitting = place_falling(&grid, &shared, &group);
        uint32_t flags[WIDTH], all = 0;
        EACH_OF_WIDTH {
            all |= flags[lane] = ((const struct p2_state *)group.states[lane])->flags;
            traits[group.shapes[lane]] =
                (uint8_t)((!balls || (flags[lane] & P2_ENGAGED) ? P2_NEEDS_JUDGING : 0) |
                          (flags[lane] & jointed ? P2_JOINTED : 0));
        }
        if (!(all & unusual) && fitting == (1U << WIDTH) - 1)
            continue;
        for (size_t lane = 0; lane < WIDTH && first + lane < range.end; lane++)
            if ((flags[lane] & unusual) || !(fitting >> lane & 1))
                left[count++] = (uint32_t)(first + lane);
    }
    return count;
}

#undef STATES

#endif
