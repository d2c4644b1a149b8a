/* What collides. Every shape is a convex core of one to four points, with a radius about it.
 *
 * Shapes are numbered: the balls, as bodies are; then the convex pieces of the outlines that move;
 * then the links, unless all are ghosts. An edge of a fixed outline, or a fixed ball, is P2_STATIC
 * plus its obstacle.
 *
 * A free, convex polygon of up to four corners is one piece, until another body is found within
 * it. Any other outline has a piece for each edge. */
#ifndef P2_SHAPES_H
#define P2_SHAPES_H

#include "motion/bodies.h"

#define P2_STATIC 0x80000000U

enum { P2_MAX_CORNERS = 4 };

/* The corners go anticlockwise. */
struct p2_core {
    vec points[P2_MAX_CORNERS];
    uint32_t count;
};

/* As p2_from_segment, from the nearest edge of a core. */
static inline vec p2_from_core(const struct p2_core *core, vec point)
{
    vec away = p2_from_segment(core->points[0], core->points[core->count > 1], point);
    for (uint32_t i = 1; core->count > 2 && i < core->count; i++) {
        vec other = p2_from_segment(core->points[i], core->points[(i + 1) % core->count], point);
        away = vec_length_squared(other) < vec_length_squared(away) ? other : away;
    }
    return away;
}

/* A rectangle about a core. Its centre and half sides are along the axis and a quarter turn from
 * it. */
struct p2_rectangle {
    float centre[2], half[2], axis[2];
    float is_core; /* 1 if it is the core itself, or else 0 */
    float extent;  /* as in struct p2_convex, rounded up */
};

/* A core as the narrow phase takes it, with four corners and the outward normal of the edge that
 * follows each. An edge of no length has a normal too: a rod is a rectangle of no width. */
struct p2_hull {
    _Alignas(P2_CACHE_LINE) struct p2_rectangle rectangle;
    _Alignas(p2_quad) float x[P2_MAX_CORNERS];
    float y[P2_MAX_CORNERS], nx[P2_MAX_CORNERS], ny[P2_MAX_CORNERS];
};

/* The same in doubles. */
struct p2_exact_hull {
    double x[P2_MAX_CORNERS], y[P2_MAX_CORNERS], nx[P2_MAX_CORNERS], ny[P2_MAX_CORNERS];
};

struct p2_convex {
    struct p2_core core; /* from its outline's anchor, as laid */
    uint32_t body;
    uint32_t number; /* among its outline's pieces */
    double extent;   /* m, from the anchor to its farthest corner */
};

/* clang-format off */
#define P2_SHAPES_ARRAYS(X) \
    X(P2_ARRAY(struct p2_convex), convexes) \
    X(P2_ARRAY(struct p2_hull), hulls) /* by convex piece */ \
    X(p2_indices, carriers) /* the same: its body again, where it is quick to read */ \
    X(p2_indices, convex_starts) /* by outline, and then the count */
/* clang-format on */

struct p2_shapes {
    struct p2_bodies *bodies;
    uint32_t first_convex, first_link, count;
    bool current;   /* the pieces still match the world's outlines */
    bool has_flush; /* an outline was flush when they were cut: see flush.h */
    P2_DECLARE_ARRAYS(P2_SHAPES_ARRAYS)
};

/* The hull of a single point at the origin. */
extern const struct p2_hull p2_point_hull;

/* Numbers the shapes, and cuts the outlines into pieces unless that is current. False if out of
 * memory. */
bool p2_shapes_prepare(struct p2_shapes *shapes, struct p2_bodies *bodies);

struct p2_exact_hull p2_exact_hull_of(const struct p2_core *core);
struct p2_hull p2_hull_of(const struct p2_core *core);

/* A shape's core in the world at that time. */
struct p2_core p2_core_at(const struct p2_shapes *shapes, uint32_t shape, double time);

static inline bool p2_shape_is_ball(const struct p2_shapes *shapes, uint32_t shape)
{
    return shape < shapes->first_convex;
}

static inline bool p2_shape_is_link(const struct p2_shapes *shapes, uint32_t shape)
{
    return shape >= shapes->first_link && shape < P2_STATIC;
}

static inline bool p2_shape_is_convex(const struct p2_shapes *shapes, uint32_t shape)
{
    return shape >= shapes->first_convex && shape < shapes->first_link;
}

static inline const struct p2_convex *p2_convex_of(const struct p2_shapes *shapes, uint32_t shape)
{
    return &shapes->convexes.at[shape - shapes->first_convex];
}

static inline const struct p2_hull *p2_piece_hull(const struct p2_shapes *shapes, uint32_t shape)
{
    return &shapes->hulls.at[shape - shapes->first_convex];
}

/* Of a ball or a convex piece. */
static inline const struct p2_hull *p2_whole_hull(const struct p2_shapes *shapes, uint32_t shape)
{
    return p2_shape_is_ball(shapes, shape) ? &p2_point_hull : p2_piece_hull(shapes, shape);
}

static inline const struct p2_link_state *p2_link_of(const struct p2_shapes *shapes, uint32_t shape)
{
    return &shapes->bodies->links.at[shape - shapes->first_link];
}

static inline const struct p2_obstacle *p2_obstacle_of(const struct p2_shapes *shapes,
                                                       uint32_t shape)
{
    return &shapes->bodies->world->obstacles.at[shape ^ P2_STATIC];
}

/* Of a ball or a convex piece. */
P2_INLINE uint32_t p2_body_of_shape(const struct p2_shapes *shapes, uint32_t shape)
{
    return p2_shape_is_ball(shapes, shape) ? shape
                                           : shapes->carriers.at[shape - shapes->first_convex];
}

/* The bodies that a shape moves with: a link's two balls, or the same body twice. */
struct p2_carriers {
    uint32_t first, second;
};

P2_INLINE struct p2_carriers p2_carriers_of(const struct p2_shapes *shapes, uint32_t shape)
{
    if (p2_shape_is_ball(shapes, shape))
        return (struct p2_carriers){shape, shape};
    if (p2_shape_is_link(shapes, shape))
        return (struct p2_carriers){p2_link_of(shapes, shape)->a, p2_link_of(shapes, shape)->b};
    uint32_t body = shape & P2_STATIC ? shapes->bodies->ground
                                      : shapes->carriers.at[shape - shapes->first_convex];
    return (struct p2_carriers){body, body};
}

P2_INLINE uint32_t p2_shape_flags(const struct p2_shapes *shapes, uint32_t shape)
{
    struct p2_carriers carriers = p2_carriers_of(shapes, shape);
    return p2_flags_of(shapes->bodies, carriers.first) |
           p2_flags_of(shapes->bodies, carriers.second);
}

/* When the path or the bound of a shape runs out. */
P2_INLINE double p2_shape_until(const struct p2_shapes *shapes, uint32_t shape)
{
    struct p2_carriers carriers = p2_carriers_of(shapes, shape);
    return p2_min(p2_until(shapes->bodies, carriers.first),
                  p2_until(shapes->bodies, carriers.second));
}

/* The shapes of a ball or outline, without a ball's links. */
static inline struct p2_range p2_shapes_of(const struct p2_shapes *shapes, uint32_t body)
{
    if (p2_is_ball(shapes->bodies, body))
        return (struct p2_range){body, body + 1};
    const uint32_t *starts = shapes->convex_starts.at + (body - shapes->first_convex);
    return (struct p2_range){shapes->first_convex + starts[0], shapes->first_convex + starts[1]};
}

static inline double p2_shape_radius(const struct p2_shapes *shapes, uint32_t shape)
{
    if (shape & P2_STATIC)
        return p2_obstacle_of(shapes, shape)->radius;
    if (p2_shape_is_link(shapes, shape))
        return p2_link_of(shapes, shape)->radius;
    return shapes->bodies->states.at[p2_carriers_of(shapes, shape).first].radius;
}

/* As in struct p2_convex, or 0 for any other shape. */
static inline double p2_shape_extent(const struct p2_shapes *shapes, uint32_t shape)
{
    return p2_shape_is_convex(shapes, shape) ? p2_convex_of(shapes, shape)->extent : 0;
}

static inline uint32_t p2_shape_slot(const struct p2_shapes *shapes, uint32_t shape)
{
    const phys2d_world *world = shapes->bodies->world;
    if (p2_shape_is_ball(shapes, shape))
        return shapes->bodies->slots.at[shape];
    if (shape & P2_STATIC)
        return p2_obstacle_of(shapes, shape)->body;
    if (p2_shape_is_link(shapes, shape))
        return world->links.at[shape - shapes->first_link].body;
    return p2_properties_of(shapes->bodies, p2_carriers_of(shapes, shape).first).slot;
}

#endif
