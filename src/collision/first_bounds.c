#include "collision/first_bounds.h"
#include "collision/cell_size.h"
#include "collision/kernels.h"

/* Beside bodies that may be in lasting contact, the limit depends on the body alone, since pairs
 * beyond a first bound are never given to the solver. */
double p2_travel_limit(const struct p2_broad_phase *broad, uint32_t body)
{
    const struct p2_bodies *bodies = broad->shapes->bodies;
    double radius = bodies->states.at[body].radius;
    if (!p2_is_ball(bodies, body))
        return 4 * (radius + p2_outline_of(bodies, body)->extent);
    double room = 0.99 * broad->grid.cell - (2 + P2_CONTACT_MARGIN) * radius;
    return (bodies->flags & P2_ENGAGED) || room < radius / 4 ? 4 * radius : room;
}

static void limit_first_travel(struct p2_broad_phase *broad, struct p2_pairing_part *part,
                               uint32_t body)
{
    struct p2_bodies *bodies = broad->shapes->bodies;
    if (!(p2_flags_of(bodies, body) & (P2_ENGAGED | P2_IMMOVABLE | P2_CAGED)))
        p2_limit_travel(bodies, broad->drift, body, 0, p2_travel_limit(broad, body));
    if (p2_until(bodies, body) < bodies->dt)
        part->failed |= !P2_PUSH(part->expiring, body);
}

static void place_any_ball(struct p2_broad_phase *broad, struct p2_pairing_part *part,
                           uint32_t ball)
{
    const struct p2_bodies *bodies = broad->shapes->bodies;
    uint32_t flags = p2_flags_of(bodies, ball);
    p2_grid_place(&broad->grid, ball, p2_ball_bound(bodies, broad->drift, ball, 0));
    if (flags & P2_FIXED) {
        p2_grid_skip(&broad->grid, ball);
    } else if (broad->grid.keys.at[ball] == broad->grid.cells || (flags & P2_EXTENDED)) {
        limit_first_travel(broad, part, ball);
        p2_grid_place(&broad->grid, ball, p2_ball_bound(bodies, broad->drift, ball, 0));
    }
}

/* A part lists shapes in its own stretch of `found`. */
static void bound_range(struct p2_broad_phase *broad, size_t index, struct p2_range own)
{
    uint32_t *left = broad->found.at + own.first;
    for (const uint32_t *end = left + broad->grid.kernels->bound_falling(broad, own, left);
         left < end; left++) {
        const uint32_t shape = *left;
        if (p2_shape_flags(broad->shapes, shape) & P2_ASLEEP)
            broad->traits.at[shape] |= P2_DORMANT;
        if (p2_shape_is_ball(broad->shapes, shape))
            place_any_ball(broad, &broad->parts[index], shape);
        else
            p2_grid_place(&broad->grid, shape,
                          p2_shape_bound(broad->shapes, broad->drift, shape, 0));
    }
}

static void bound_bodies(void *context, size_t index)
{
    struct p2_broad_phase *broad = context;
    const struct p2_shapes *shapes = broad->shapes;
    const uint32_t balls = shapes->first_convex, *starts = shapes->convex_starts.at;
    const struct p2_range outlines =
        p2_part_range(shapes->bodies->ground - balls, broad->part_count, index);
    bound_range(broad, index, p2_part_range(balls, broad->part_count, index));
    for (uint32_t i = outlines.first; i < outlines.end; i++)
        limit_first_travel(broad, &broad->parts[index], balls + i);
    bound_range(broad, index,
                (struct p2_range){balls + starts[outlines.first], balls + starts[outlines.end]});
}

static void bound_links(void *context, size_t index)
{
    struct p2_broad_phase *broad = context;
    const struct p2_shapes *shapes = broad->shapes;
    const struct p2_range range =
        p2_part_range(shapes->count - shapes->first_link, broad->part_count, index);
    for (uint32_t i = shapes->first_link + range.first; i < shapes->first_link + range.end; i++) {
        const struct p2_link_state *link = p2_link_of(shapes, i);
        broad->traits.at[i] = P2_NEEDS_JUDGING | P2_IS_LINK |
                              (p2_link_is_awake(shapes->bodies, link) ? 0 : P2_DORMANT);
        if (link->ghost)
            p2_grid_skip(&broad->grid, i);
        else
            p2_grid_place(&broad->grid, i, p2_shape_bound(shapes, broad->drift, i, 0));
    }
}

void p2_draw_first_bounds(struct p2_broad_phase *broad)
{
    const struct p2_shapes *shapes = broad->shapes;
    const struct p2_bodies *bodies = shapes->bodies;
    p2_thread_pool_run(bodies->pool, bound_bodies, broad, broad->part_count);
    if (shapes->count > shapes->first_link)
        p2_thread_pool_run(bodies->pool, bound_links, broad, broad->part_count);
}
