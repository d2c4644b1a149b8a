/* The manifold of two convex cores, by the separating axis test and clipping (Ericson, "Real-Time
 * Collision Detection", 5.2.1; Gregorius, "Robust Contact Creation for Physics Simulations").
 *
 * It departs from the usual in its choice of axis. Any axis that separates two cores keeps them
 * apart if it is made a constraint, so it takes the one that their relative travel violates least,
 * or not at all. A body that slides towards the next edge of a floor therefore meets that edge's
 * face, and not its end, with no need of ghost vertices.
 *
 * It has no branches, and is compiled for `lanes` of floats and for single doubles. The file that
 * includes it defines those, their operations and SAT_ROUNDING, as a fraction of the tolerance. */
#ifndef P2_SEPARATING_AXES_H
#define P2_SEPARATING_AXES_H

#include "collision/shapes.h"

struct xy {
    lanes x, y;
};

struct corners {
    lanes x[P2_MAX_CORNERS], y[P2_MAX_CORNERS], nx[P2_MAX_CORNERS], ny[P2_MAX_CORNERS];
};

/* All of it is in the world's axes. */
struct placement {
    struct xy offset; /* of a's origin from b's */
    struct xy travel; /* of a past b, over the time that the manifold must serve */
    struct xy a_rotation, b_rotation;
    lanes a_radius, b_radius;
    lanes tolerance; /* how deeply a corner may be grazed */
    lanes turn;      /* rad of a past b in that time; 0 unless the travel is that of a's origin */
};

/* The normal n points from a to b, and the tangent t is a quarter turn anticlockwise from it. The
 * arms are r × n and r × t, for the first point r as seen from each origin. The second point has
 * normal arms that are greater by `spread`, and an enormous gap if there is none. */
struct manifold {
    struct xy normal;
    lanes gaps[2];
    lanes a_normal_arm, a_tangent_arm, b_normal_arm, b_tangent_arm, spread;
    lanes separation; /* of the surfaces, along the normal */
    lanes a_face;     /* 1 if the normal is that of a face of a, or else 0 */
    lane_ints single, round;
};

struct axis {
    struct xy normal;
    lanes score, separation, a_face;
};

P2_INLINE lanes xy_dot(struct xy a, struct xy b)
{
    return a.x * b.x + a.y * b.y;
}

P2_INLINE lanes xy_cross(struct xy a, struct xy b)
{
    return a.x * b.y - a.y * b.x;
}

P2_INLINE struct xy xy_rotate(struct xy a, struct xy by)
{
    return (struct xy){a.x * by.x - a.y * by.y, a.x * by.y + a.y * by.x};
}

P2_INLINE struct xy xy_opposite(struct xy a)
{
    return (struct xy){-a.x, -a.y};
}

P2_INLINE struct xy xy_pick(lane_ints first, struct xy a, struct xy b)
{
    return (struct xy){lanes_pick(first, a.x, b.x), lanes_pick(first, a.y, b.y)};
}

/* The best axis between two points, of which the second is `apart` from the first, and the first
 * travels: the line between them where they pass closest if they stay `clear`, or else now. An
 * `aim` above 0 is the fraction of the travel to take in place of the closest. */
P2_INLINE struct xy axis_between_points(struct xy apart, struct xy travel, lanes clear, lanes aim)
{
    lanes time = xy_dot(apart, travel) / (xy_dot(travel, travel) + 1e-30F);
    time = lanes_min(lanes_max(time, lanes_of(0)), lanes_of(1));
    const struct xy passing = {apart.x - travel.x * time, apart.y - travel.y * time};
    time = lanes_pick(xy_dot(passing, passing) > clear * clear, lanes_pick(aim > 0, aim, time),
                      lanes_of(0));
    const struct xy line = {apart.x - travel.x * time, apart.y - travel.y * time};
    lanes inverse = 1 / (lanes_sqrt(xy_dot(line, line)) + 1e-30F);
    return (struct xy){line.x * inverse, line.y * inverse};
}

P2_INLINE lanes lowest(const struct corners *hull, struct xy along)
{
    return lanes_min(lanes_min(hull->x[0] * along.x + hull->y[0] * along.y,
                               hull->x[1] * along.x + hull->y[1] * along.y),
                     lanes_min(hull->x[2] * along.x + hull->y[2] * along.y,
                               hull->x[3] * along.x + hull->y[3] * along.y));
}

/* An axis ranks by the room that it has left at the end of the travel, which may be less than none.
 * One along which the shapes already overlap by more than an impact's squeeze ranks below all
 * those. */
P2_INLINE struct axis rank_axis(struct xy normal, lanes separation, struct xy travel, lanes clear,
                                lanes tolerance)
{
    const lanes zero = lanes_of(0), room = separation - clear;
    const lanes closing = lanes_pick(room < tolerance * (float)(1 - P2_IMPACT_SQUEEZE / P2_GRAZE),
                                     lanes_abs(travel.x) + lanes_abs(travel.y),
                                     lanes_max(xy_dot(normal, travel), zero));
    return (struct axis){normal, room - closing, separation, zero};
}

P2_INLINE struct axis better_axis(struct axis best, struct axis other, lane_ints wins)
{
    return (struct axis){xy_pick(wins, other.normal, best.normal),
                         lanes_pick(wins, other.score, best.score),
                         lanes_pick(wins, other.separation, best.separation), best.a_face};
}

/* Of equal axes the first wins, so b's faces come first: a floor's normal is exact. */
P2_INLINE struct axis best_face_axis(const struct corners *a, const struct corners *b,
                                     struct xy travel, lanes clear, lanes tolerance)
{
    struct axis best = {.score = lanes_of(-1e30F)};
#pragma GCC unroll 4
    for (int i = 0; i < P2_MAX_CORNERS; i++) {
        struct xy out = {b->nx[i], b->ny[i]};
        lanes separation = lowest(a, out) - xy_dot(out, (struct xy){b->x[i], b->y[i]});
        struct axis axis = rank_axis(xy_opposite(out), separation, travel, clear, tolerance);
        best = better_axis(best, axis, axis.score > best.score);
    }
    lanes to_beat = best.score += tolerance * SAT_ROUNDING;
#pragma GCC unroll 4
    for (int i = 0; i < P2_MAX_CORNERS; i++) {
        struct xy out = {a->nx[i], a->ny[i]};
        lanes separation = lowest(b, out) - xy_dot(out, (struct xy){a->x[i], a->y[i]});
        struct axis axis = rank_axis(out, separation, travel, clear, tolerance);
        best = better_axis(best, axis, axis.score > best.score);
    }
    best.a_face = lanes_pick(best.score > to_beat, lanes_of(1), lanes_of(0));
    return best;
}

struct edge {
    struct xy from, to;
};

P2_INLINE struct edge facing_edge(const struct corners *hull, struct xy along)
{
    struct edge edge = {{hull->x[0], hull->y[0]}, {hull->x[1], hull->y[1]}};
    lanes best = hull->nx[0] * along.x + hull->ny[0] * along.y;
#pragma GCC unroll 4
    for (int i = 1; i < P2_MAX_CORNERS; i++) {
        lanes facing = hull->nx[i] * along.x + hull->ny[i] * along.y;
        int next = (i + 1) % P2_MAX_CORNERS;
        edge.from = xy_pick(facing > best, (struct xy){hull->x[i], hull->y[i]}, edge.from);
        edge.to = xy_pick(facing > best, (struct xy){hull->x[next], hull->y[next]}, edge.to);
        best = lanes_max(facing, best);
    }
    return edge;
}

/* From a corner of a to one of b. */
struct span {
    struct edge line;
    lanes square;
};

P2_INLINE struct span span_of(struct xy from, struct xy to)
{
    const struct xy apart = {to.x - from.x, to.y - from.y};
    return (struct span){{from, to}, xy_dot(apart, apart)};
}

P2_INLINE struct span shorter(struct span best, struct span other)
{
    const lane_ints wins = other.square < best.square;
    return (struct span){{xy_pick(wins, other.line.from, best.line.from),
                          xy_pick(wins, other.line.to, best.line.to)},
                         lanes_min(other.square, best.square)};
}

/* An edge in the axes of a normal: where it begins and ends along the tangent, and its height. */
struct profile {
    lanes low, high, height, slope;
};

P2_INLINE struct profile profile_of(struct xy from, struct xy to, struct xy normal)
{
    lanes low = xy_cross(normal, from), high = lanes_max(xy_cross(normal, to), low);
    lanes height = xy_dot(normal, from);
    return (struct profile){low, high, height,
                            (xy_dot(normal, to) - height) / (high - low + 1e-20F)};
}

P2_INLINE lanes height_at(struct profile edge, lanes along)
{
    return edge.height + edge.slope * (lanes_min(lanes_max(along, edge.low), edge.high) - edge.low);
}

/* Clips two facing edges to each other, in b's frame. Where they do not overlap along the tangent,
 * the one point is a's nearer corner. */
P2_INLINE struct manifold clip(struct edge a, struct edge b, struct xy normal,
                               const struct placement *at)
{
    struct profile on_a = profile_of(a.from, a.to, normal), on_b = profile_of(b.to, b.from, normal);
    lanes low = lanes_min(lanes_max(on_a.low, on_b.low), on_a.high);
    lanes high = lanes_min(on_a.high, on_b.high);
    lanes a_heights[] = {height_at(on_a, low) + at->a_radius, height_at(on_a, high) + at->a_radius};
    lanes b_heights[] = {height_at(on_b, low) - at->b_radius, height_at(on_b, high) - at->b_radius};
    struct manifold manifold = {.normal = xy_rotate(normal, at->b_rotation),
                                .single = high - low < at->tolerance};
    manifold.gaps[0] = b_heights[0] - a_heights[0];
    manifold.gaps[1] = lanes_pick(manifold.single, lanes_of(1e15F), b_heights[1] - a_heights[1]);
    lane_ints second = manifold.gaps[1] < manifold.gaps[0];
    manifold.a_normal_arm = xy_cross(normal, at->offset) - low;
    manifold.b_normal_arm = -low;
    manifold.a_tangent_arm =
        lanes_pick(second, a_heights[1], a_heights[0]) - xy_dot(normal, at->offset);
    manifold.b_tangent_arm = lanes_pick(second, b_heights[1], b_heights[0]);
    manifold.spread = lanes_pick(manifold.single, lanes_of(0), low - high);
    return manifold;
}

/* The best face, and the edges that face each other across it, in b's frame. */
struct facing {
    struct axis axis;
    struct edge of_a, of_b;
};

/* The line between the nearest corners of those edges, and the axis that it gives. */
struct corner_pair {
    struct edge line;
    struct xy normal;
};

P2_INLINE lanes clearance_of(const struct placement *at)
{
    return at->a_radius + at->b_radius - at->tolerance;
}

P2_INLINE struct corner_pair nearest_corners(const struct facing *faces, const struct placement *at,
                                             lanes aim)
{
    const struct edge a = faces->of_a, b = faces->of_b;
    const struct edge line = shorter(shorter(span_of(a.from, b.to), span_of(a.to, b.from)),
                                     shorter(span_of(a.from, b.from), span_of(a.to, b.to)))
                                 .line;
    return (struct corner_pair){
        line, axis_between_points((struct xy){line.to.x - line.from.x, line.to.y - line.from.y},
                                  at->travel, clearance_of(at), aim)};
}

/* `separation` is that of the cores along the corners' axis. */
P2_INLINE struct manifold manifold_of(struct facing faces, struct corner_pair corners,
                                      lanes separation, const struct placement *at)
{
    const struct edge line = corners.line, a = faces.of_a, b = faces.of_b;
    struct axis corner =
        rank_axis(corners.normal, separation, at->travel, clearance_of(at), at->tolerance);
    lane_ints round =
        (corner.score > faces.axis.score + at->tolerance * SAT_ROUNDING) & (separation > 0);
    struct axis axis = better_axis(faces.axis, corner, round);
    struct manifold manifold =
        clip((struct edge){xy_pick(round, line.from, a.from), xy_pick(round, line.from, a.to)},
             (struct edge){xy_pick(round, line.to, b.from), xy_pick(round, line.to, b.to)},
             axis.normal, at);
    manifold.separation = axis.separation - (at->a_radius + at->b_radius);
    manifold.round = round;
    manifold.a_face = axis.a_face;
    return manifold;
}

/* Turns the offset, the travel and a's rotation into b's frame. */
P2_INLINE struct placement seen_from_b(struct placement at)
{
    const struct xy back = {at.b_rotation.x, -at.b_rotation.y};
    at.offset = xy_rotate(at.offset, back);
    at.travel = xy_rotate(at.travel, back);
    at.a_rotation = xy_rotate(at.a_rotation, back);
    return at;
}

P2_INLINE struct manifold collide_hulls(const struct corners *laid, const struct corners *b,
                                        const struct placement *in_world)
{
    const struct placement at = seen_from_b(*in_world);
    struct corners a;
#pragma GCC unroll 4
    for (int i = 0; i < P2_MAX_CORNERS; i++) {
        struct xy point = xy_rotate((struct xy){laid->x[i], laid->y[i]}, at.a_rotation);
        struct xy normal = xy_rotate((struct xy){laid->nx[i], laid->ny[i]}, at.a_rotation);
        a.x[i] = point.x + at.offset.x, a.y[i] = point.y + at.offset.y;
        a.nx[i] = normal.x, a.ny[i] = normal.y;
    }
    const struct axis axis = best_face_axis(&a, b, at.travel, clearance_of(&at), at.tolerance);
    const struct facing faces = {axis, facing_edge(&a, axis.normal),
                                 facing_edge(b, xy_opposite(axis.normal))};
    const struct corner_pair corners = nearest_corners(&faces, &at, (lanes){0});
    return manifold_of(faces, corners,
                       lowest(b, corners.normal) + lowest(&a, xy_opposite(corners.normal)), &at);
}

#endif
