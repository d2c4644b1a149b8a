#include "collision/pair_filter.h"
#include "collision/surfaces.h"
#include "motion/joints.h"
#include "motion/mounts.h"
#include "world/filled.h"

/* The link between two balls, a rigid one for choice, or NULL. */
static const struct p2_link_state *link_between(const struct p2_bodies *bodies, uint32_t a,
                                                uint32_t b)
{
    struct p2_range of_a = p2_links_of(bodies, a), of_b = p2_links_of(bodies, b);
    struct p2_range range = of_a.end - of_a.first <= of_b.end - of_b.first ? of_a : of_b;
    const struct p2_link_state *found = NULL;
    for (uint32_t i = range.first; i < range.end; i++) {
        const struct p2_link_state *link = &bodies->links.at[bodies->links_by_ball.at[i]];
        bool joins = (link->a == a && link->b == b) || (link->a == b && link->b == a);
        if (joins && !link->snapped && (!found || link->rigid))
            found = link;
    }
    return found;
}

/* The ball that a shape is, fixed or not, or else the ground. */
static uint32_t ball_of(const struct p2_shapes *shapes, uint32_t shape)
{
    if (p2_shape_is_ball(shapes, shape))
        return shape;
    if (!(shape & P2_STATIC))
        return shapes->bodies->ground;
    return p2_body_of_slot(shapes->bodies, p2_obstacle_of(shapes, shape)->body);
}

/* What a shape brings to a pair. */
struct side {
    uint32_t bodies[2]; /* its own, and a link's second ball or else the ground */
    double radius, size, bounce, friction;
};

P2_INLINE struct side side_of(const struct p2_shapes *shapes, uint32_t shape)
{
    const struct p2_bodies *bodies = shapes->bodies;
    if (shape < shapes->first_link) {
        uint32_t body = p2_body_of_shape(shapes, shape);
        struct p2_properties own = p2_properties_of(bodies, body);
        return (struct side){{body, bodies->ground},
                             bodies->states.at[body].radius,
                             own.size,
                             own.bounce,
                             own.friction};
    }
    if (shape & P2_STATIC) {
        const struct p2_obstacle *edge = p2_obstacle_of(shapes, shape);
        return (struct side){
            {bodies->ground, bodies->ground}, edge->radius, INFINITY, edge->bounce, edge->friction};
    }
    const struct p2_link_state *link = p2_link_of(shapes, shape);
    const struct p2_ball_material *a = &bodies->world->ball_materials.at[link->a],
                                  *b = &bodies->world->ball_materials.at[link->b];
    return (struct side){{link->a, link->b},
                         link->radius,
                         INFINITY,
                         (a->bounce + b->bounce) / 2,
                         (a->friction + b->friction) / 2};
}

P2_INLINE void describe(const struct p2_shapes *shapes, uint32_t a, uint32_t b,
                        struct p2_pair *pair)
{
    struct side first = side_of(shapes, a), second = side_of(shapes, b);
    *pair =
        (struct p2_pair){.a = a,
                         .b = b,
                         .a_corner = P2_WHOLE,
                         .b_corner = P2_WHOLE,
                         .bodies = {first.bodies[0], second.bodies[0], second.bodies[1]},
                         .a_radius = first.radius,
                         .b_radius = second.radius,
                         .size = p2_min(p2_min(first.size, second.size),
                                        P2_MAX_SIZE_IN_RADII * p2_max(first.radius, second.radius)),
                         .bounce = first.bounce * second.bounce,
                         .friction = first.friction * second.friction};
    if (p2_shape_is_link(shapes, b))
        pair->size = p2_min(pair->size, p2_reach(pair));
}

/* Lets a pair come as near as `reach`. Returns 0 if that is none, so it does not collide, or 1. */
static size_t limit_reach(struct p2_pair *pair, double reach)
{
    double fraction = p2_min(reach / p2_reach(pair), 1);
    pair->a_radius *= fraction;
    pair->b_radius *= fraction;
    pair->size *= fraction;
    return fraction > 0;
}

/* What is mounted on a fixed thing can never get clear of it, and must not try. A pair whose mount
 * is `distance` from the fixed feature keeps half of that, or nothing if the feature is its axle.
 */
static size_t allow_for_mount(struct p2_pair *pair, double distance)
{
    if (distance >= p2_reach(pair))
        return 1;
    return limit_reach(pair, distance > P2_DEAD_BAND * p2_reach(pair) ? distance / 2 : 0);
}

/* The ends of a spring or slack link hit each other with their own radii, and those of a rigid link
 * do not. */
static size_t filter_linked_balls(const struct p2_shapes *shapes, struct p2_pair *pair)
{
    const struct p2_bodies *bodies = shapes->bodies;
    uint32_t other = ball_of(shapes, pair->b);
    const struct p2_link_state *link = link_between(bodies, pair->a, other);
    if (!link)
        return 1;
    const struct p2_ball *balls = bodies->world->balls.at;
    return limit_reach(pair, !link->rigid ? balls[pair->a].radius + balls[other].radius : 0);
}

/* A link from a ball that is mounted right on an outline misses only the corners there. */
static size_t allow_for_mounted_link(const struct p2_shapes *shapes, struct p2_pair *pair,
                                     uint32_t end)
{
    const struct p2_bodies *bodies = shapes->bodies;
    const double reach = p2_mounted_reach(bodies, end, p2_shape_slot(shapes, pair->a));
    if (reach > 0)
        return limit_reach(pair, reach);
    const vec point = p2_core_at(shapes, pair->a, 0).points[pair->a_corner];
    return vec_length(vec_sub(point, bodies->states.at[end].position)) >= p2_reach(pair);
}

/* Either of two balls may be mounted in the other. */
static size_t allow_for_mounted_balls(const struct p2_shapes *shapes, struct p2_pair *pair)
{
    const struct p2_bodies *bodies = shapes->bodies;
    return limit_reach(
        pair, p2_min(p2_mounted_reach(bodies, pair->bodies[0], p2_shape_slot(shapes, pair->b)),
                     p2_mounted_reach(bodies, pair->bodies[1], p2_shape_slot(shapes, pair->a))));
}

/* A link misses its own balls, and leaves room for the next ball of its chain. */
static size_t filter_point_and_link(const struct p2_shapes *shapes, struct p2_pair *pair)
{
    const struct p2_bodies *bodies = shapes->bodies;
    uint32_t ball = ball_of(shapes, pair->a);
    size_t count = 1;
    for (size_t i = 1; i <= 2 && count; i++) {
        uint32_t end = pair->bodies[i];
        if (ball == end)
            return 0;
        bool thick = P2_NEIGHBOUR_REACH * bodies->shortest_link < p2_reach(pair);
        const struct p2_link_state *next = thick ? link_between(bodies, ball, end) : NULL;
        if (next && next->rigid)
            limit_reach(pair, P2_NEIGHBOUR_REACH * next->length);
        if ((pair->a & P2_STATIC) && !p2_is_movable(bodies, end)) {
            vec point = p2_core_at(shapes, pair->a, 0).points[pair->a_corner];
            count =
                allow_for_mount(pair, vec_length(vec_sub(point, bodies->states.at[end].position)));
        } else if (bodies->mounts.count > 0) {
            count = allow_for_mounted_link(shapes, pair, end);
        }
    }
    return count;
}

static uint8_t corner_count(const struct p2_shapes *shapes, uint32_t shape)
{
    if (p2_shape_is_ball(shapes, shape))
        return 1;
    return (uint8_t)(shape & P2_STATIC ? p2_core_at(shapes, shape, 0).count
                                       : p2_convex_of(shapes, shape)->core.count);
}

/* Two segments can only come to touch through an end of one, and a link's ends are balls. So only
 * the other shape's corners meet the link. */
__attribute__((noinline)) static size_t filter_with_link(const struct p2_shapes *shapes,
                                                         struct p2_pair *pairs)
{
    const struct p2_pair whole = pairs[0];
    size_t count = 0;
    if (p2_link_of(shapes, whole.b)->snapped)
        return 0;
    for (uint8_t i = 0; i < corner_count(shapes, whole.a); i++) {
        pairs[count] = whole;
        pairs[count].a_corner = i;
        count += filter_point_and_link(shapes, &pairs[count]);
    }
    return count;
}

/* An outline that is pivoted on or near a fixed edge meets it corner by corner, so that only the
 * corners at the pivot are excused. `own_pivot` is in its own frame. */
__attribute__((noinline)) static size_t
filter_pivoted(const struct p2_shapes *shapes, struct p2_pair *pairs, vec pivot, vec own_pivot)
{
    const struct p2_pair whole = pairs[0];
    const struct p2_core *own = &p2_convex_of(shapes, whole.a)->core;
    struct p2_core fixed = p2_core_at(shapes, whole.b, 0);
    double distance = vec_length(p2_from_segment(fixed.points[0], fixed.points[1], pivot));
    if (distance >= p2_reach(&whole))
        return 1;
    size_t count = 0;
    for (uint8_t i = 0; fixed.count > 1 && i < corner_count(shapes, whole.a); i++) {
        pairs[count] = whole;
        pairs[count].a_corner = i;
        bool at_pivot = vec_length(vec_sub(own->points[i], own_pivot)) < p2_reach(&whole);
        count += at_pivot ? allow_for_mount(&pairs[count], distance) : 1;
    }
    for (uint8_t i = 0; i < corner_count(shapes, whole.b); i++) {
        pairs[count] = whole;
        pairs[count].b_corner = i;
        count += allow_for_mount(&pairs[count], vec_length(vec_sub(fixed.points[i], pivot)));
    }
    return count;
}

/* Whether an outline that slides along an axis lies flush on the line of a thin, plain, fixed edge
 * that runs that way. It could never ease off that edge, and would jam. */
static bool slides_flush(const struct p2_shapes *shapes, const struct p2_pair *pair, vec axis)
{
    const struct p2_obstacle *edge = p2_obstacle_of(shapes, pair->b);
    const vec along = vec_sub(edge->b, edge->a);
    const double graze = P2_GRAZE * pair->size;
    if (p2_is_ball(shapes->bodies, pair->bodies[0]) || pair->surface || edge->radius > graze ||
        fabs(vec_cross(axis, along)) >= P2_SLOP * vec_length(along))
        return false;
    const struct p2_outline *outline = p2_outline_of(shapes->bodies, pair->bodies[0]);
    const vec *points = shapes->bodies->world->points.at + outline->first_point,
              origin = p2_outline_from_world(outline, edge->a),
              laid_axis = vec_rotate(axis, p2_rotation(-outline->angle));
    double left = -INFINITY, right = -INFINITY;
    for (uint32_t i = 0; i < outline->point_count; i++) {
        const double height = vec_cross(laid_axis, vec_sub(points[i], origin));
        left = p2_max(left, height), right = p2_max(right, -height);
    }
    return fabs(p2_min(left, right)) < graze && p2_max(left, right) > graze;
}

/* The two bodies of a joint do not hit each other, but those of an anchored link do.
 * A hinge to something fixed is a pivot, and a ball misses what it overlaps at every angle of one.
 */
__attribute__((noinline)) static size_t filter_jointed(const struct p2_shapes *shapes,
                                                       struct p2_pair *pairs)
{
    const struct p2_bodies *bodies = shapes->bodies;
    const uint32_t body = pairs->bodies[0];
    if (!(pairs->b & P2_STATIC)) {
        if (bodies->joints.count > 0 && p2_are_joined(bodies, body, pairs->bodies[1]))
            return 0;
        return p2_is_ball(bodies, body) ? filter_linked_balls(shapes, pairs) : 1;
    }
    const uint32_t other = p2_shape_slot(shapes, pairs->b);
    if (p2_share_pin(&bodies->pins, p2_properties_of(bodies, body).slot, other))
        return 0;
    vec pivot = bodies->states.at[body].position, own_pivot = {0, 0};
    bool pivoted = p2_flags_of(bodies, body) & P2_PIVOTED;
    double nearest = INFINITY;
    for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++) {
        uint32_t index = bodies->joints_by_body.at[own.first];
        const struct p2_joint_state *state = &bodies->joints.at[index];
        size_t far = state->ends[0] == body;
        if (!(p2_flags_of(bodies, state->ends[far]) & P2_FIXED) || !p2_is_own_joint(bodies, index))
            continue;
        const struct p2_joint *joint = &bodies->world->joints.at[index];
        if (((far ? joint->b : joint->a) == other && joint->kind != PHYS2D_LINK) ||
            (joint->kind == PHYS2D_SLIDER && joint->strength == 0 &&
             slides_flush(shapes, pairs, state->axis)))
            return 0;
        if (joint->kind != PHYS2D_HINGE)
            continue;
        struct p2_core fixed = p2_core_at(shapes, pairs->b, 0);
        vec pin = vec_add(bodies->states.at[state->ends[far]].position, state->arms[far]);
        double distance = vec_length(p2_from_segment(fixed.points[0], fixed.points[1], pin));
        if (distance < nearest) {
            nearest = distance;
            pivot = pin;
            own_pivot = joint->anchors[!far];
            pivoted = true;
        }
    }
    if (!p2_is_ball(bodies, body))
        return pivoted ? filter_pivoted(shapes, pairs, pivot, own_pivot) : 1;
    const bool always_overlaps =
        !(pairs->surface & P2_CURVE) &&
        nearest + vec_length(own_pivot) < p2_reach(pairs) - P2_GRAZE * pairs->size;
    return always_overlaps ? 0 : filter_linked_balls(shapes, pairs);
}

static bool is_end_of(const struct p2_shapes *shapes, uint32_t shape, uint32_t link)
{
    return p2_link_of(shapes, link)->a == shape || p2_link_of(shapes, link)->b == shape;
}

size_t p2_filter_pair(const struct p2_shapes *shapes, struct p2_shape_pair shapes_of_pair,
                      struct p2_pair pairs[P2_MAX_FEATURE_PAIRS])
{
    const struct p2_bodies *bodies = shapes->bodies;
    uint32_t a = shapes_of_pair.a, b = shapes_of_pair.b;
    P2_ASSERT(a < b);
    bool a_is_link = p2_shape_is_link(shapes, a), b_is_link = p2_shape_is_link(shapes, b);
    if (b_is_link && (a_is_link || is_end_of(shapes, a, b)))
        return 0;
    bool swapped = a_is_link || (!b_is_link && (p2_shape_flags(shapes, a) & P2_MOTOR));
    describe(shapes, swapped ? b : a, swapped ? a : b, pairs);

    uint32_t flags[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        flags[i] = p2_flags_of(bodies, pairs->bodies[i]);
    bool none_moves =
        (flags[0] & P2_IMMOVABLE) && (flags[1] & P2_IMMOVABLE) && (flags[2] & P2_FIXED);
    if (none_moves || ((flags[0] | flags[1] | flags[2]) & P2_REMOVED))
        return 0;
    if ((bodies->world->has_layers || bodies->world->has_surfaces) &&
        !p2_filter_by_traits(shapes, pairs))
        return 0;
    if (a_is_link || b_is_link)
        return filter_with_link(shapes, pairs);
    if (pairs->bodies[0] == pairs->bodies[1] ||
        (bodies->mounts.count > 0 && !allow_for_mounted_balls(shapes, pairs)))
        return 0;
    if ((flags[0] & P2_LINKED) && (flags[1] & (P2_LINKED | P2_IMMOVABLE)))
        return filter_jointed(shapes, pairs);
    return (flags[0] & P2_PIVOTED) && (b & P2_STATIC)
               ? filter_pivoted(shapes, pairs, bodies->states.at[pairs->bodies[0]].position,
                                (vec){0, 0})
               : 1;
}
