/* The test of separating_axes.h for two rectangles, which takes fewer operations. A rod is a
 * rectangle of no width, and a ball's core has no length either. */
#ifndef P2_RECTANGLES_H
#define P2_RECTANGLES_H

#include "base/lanes.h"

#define SAT_ROUNDING 1e-3F
#include "collision/separating_axes.h"

/* As struct p2_rectangle. */
struct rectangle {
    struct xy centre, half, axis;
};

/* `value`, negated where `sign` is negative. */
P2_INLINE lanes signed_by(lanes value, lanes sign)
{
    return (lanes)((lane_ints)value ^ ((lane_ints)sign & INT32_MIN));
}

P2_INLINE struct xy in_axes(struct xy vector, struct xy axis)
{
    return (struct xy){xy_dot(axis, vector), xy_cross(axis, vector)};
}

/* How far a rectangle reaches from its centre, along a direction in its own axes. */
P2_INLINE lanes reach_along(struct xy half, struct xy along)
{
    return half.x * lanes_abs(along.x) + half.y * lanes_abs(along.y);
}

/* As facing_edge, from the rectangle's centre and in its own axes. */
P2_INLINE struct edge facing_side(struct xy half, struct xy along)
{
    const lane_ints long_side = lanes_abs(along.y) >= lanes_abs(along.x);
    const lanes sign = lanes_pick(long_side, along.y, along.x), x = signed_by(half.x, sign),
                y = signed_by(half.y, sign);
    return (struct edge){{x, signed_by(y, (lanes)~long_side)}, {signed_by(x, (lanes)long_side), y}};
}

P2_INLINE struct xy moved_by(struct xy point, struct xy offset)
{
    return (struct xy){point.x + offset.x, point.y + offset.y};
}

/* The better of two opposite faces, whose normals are the direction and its opposite. `apart` is
 * how far b's centre lies along it from a's. */
P2_INLINE struct axis rank_sides(struct xy direction, lanes apart, lanes reach,
                                 const struct placement *at)
{
    return rank_axis((struct xy){signed_by(direction.x, apart), signed_by(direction.y, apart)},
                     lanes_abs(apart) - reach, at->travel, clearance_of(at), at->tolerance);
}

/* Two rectangles, in the axes of b's. */
struct rectangle_pair {
    struct placement at; /* its rotations are those of the rectangles' axes */
    struct xy apart;     /* from a's centre to b's */
    struct xy halves[2];
    struct facing faces;
};

P2_INLINE struct rectangle_pair face_rectangles(const struct rectangle *a,
                                                const struct rectangle *b, struct placement at)
{
    at.a_rotation = xy_rotate(a->axis, at.a_rotation);
    at.b_rotation = xy_rotate(b->axis, at.b_rotation);
    at = seen_from_b(at);
    const lanes zero = {0}, one = lanes_of(1);
    const struct xy axis = at.a_rotation, across = {axis.y, axis.x},
                    centre = moved_by(xy_rotate(a->centre, axis), at.offset),
                    apart = {b->centre.x - centre.x, b->centre.y - centre.y},
                    from_a = in_axes(apart, axis);

    /* The travel so far is that of a's anchor, which may be far from an edge of a wheel. */
    const struct xy arm = xy_rotate(a->centre, axis);
    at.travel = moved_by(at.travel, (struct xy){-arm.y * at.turn, arm.x * at.turn});

    struct axis best = rank_sides((struct xy){zero, one}, apart.y,
                                  b->half.y + reach_along(a->half, across), &at),
                other = rank_sides((struct xy){one, zero}, apart.x,
                                   b->half.x + reach_along(a->half, axis), &at);
    best = better_axis(best, other, other.score > best.score);
    const lanes to_beat = best.score += at.tolerance * SAT_ROUNDING;
    other = rank_sides((struct xy){-axis.y, axis.x}, from_a.y,
                       a->half.y + reach_along(b->half, across), &at);
    best = better_axis(best, other, other.score > best.score);
    other = rank_sides(axis, from_a.x, a->half.x + reach_along(b->half, axis), &at);
    best = better_axis(best, other, other.score > best.score);
    best.a_face = lanes_pick(best.score > to_beat, one, zero);

    const struct edge of_a = facing_side(a->half, in_axes(best.normal, axis)),
                      of_b = facing_side(b->half, xy_opposite(best.normal));
    const struct facing faces = {
        best,
        {moved_by(xy_rotate(of_a.from, axis), centre), moved_by(xy_rotate(of_a.to, axis), centre)},
        {moved_by(of_b.from, b->centre), moved_by(of_b.to, b->centre)}};
    return (struct rectangle_pair){at, apart, {a->half, b->half}, faces};
}

P2_INLINE lanes separation_along(const struct rectangle_pair *pair, struct xy normal)
{
    return xy_dot(pair->apart, normal) - reach_along(pair->halves[1], normal) -
           reach_along(pair->halves[0], in_axes(normal, pair->at.a_rotation));
}

/* The manifold of a point at a's origin and a rectangle. It has the rectangle's two pairs of sides
 * and its nearest corner to choose from, and nothing to clip. */
P2_INLINE struct manifold collide_point(const struct rectangle *b, struct placement at)
{
    at.b_rotation = xy_rotate(b->axis, at.b_rotation);
    at = seen_from_b(at);
    const lanes zero = {0}, one = lanes_of(1), reach = at.a_radius + at.b_radius;
    const struct xy apart = moved_by(b->centre, xy_opposite(at.offset)),
                    corner = {apart.x - signed_by(b->half.x, apart.x),
                              apart.y - signed_by(b->half.y, apart.y)},
                    line = axis_between_points(corner, at.travel, clearance_of(&at), zero);
    struct axis best = rank_sides((struct xy){zero, one}, apart.y, b->half.y, &at),
                other = rank_sides((struct xy){one, zero}, apart.x, b->half.x, &at);
    best = better_axis(best, other, other.score > best.score);
    other = rank_axis(line, xy_dot(apart, line) - reach_along(b->half, line), at.travel,
                      clearance_of(&at), at.tolerance);
    const lane_ints round =
        (other.score > best.score + at.tolerance * (2 * SAT_ROUNDING)) & (other.separation > 0);
    best = better_axis(best, other, round);
    const lanes distance = lanes_pick(round, xy_dot(corner, line), best.separation);
    return (struct manifold){.normal = xy_rotate(best.normal, at.b_rotation),
                             .gaps = {distance - reach, lanes_of(1e15F)},
                             .a_normal_arm = zero,
                             .a_tangent_arm = at.a_radius,
                             .b_normal_arm = xy_cross(at.offset, best.normal),
                             .b_tangent_arm =
                                 xy_dot(best.normal, at.offset) + distance - at.b_radius,
                             .spread = zero,
                             .separation = best.separation - reach,
                             .a_face = zero,
                             .single = ~(lane_ints){0},
                             .round = round};
}

#endif
