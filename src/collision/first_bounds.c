#include "collision/first_bounds.h"
#include "collision/bounds.h"
#include "collision/cell_size.h"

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

/* For a shape that is no ball. */
P2_INLINE uint8_t traits_of(const struct p2_shapes *shapes, const struct p2_bodies *bodies,
                            uint32_t shape)
{
    if (p2_shape_is_link(shapes, shape))
        return P2_NEEDS_JUDGING | P2_IS_LINK |
               (p2_link_is_awake(bodies, p2_link_of(shapes, shape)) ? 0 : P2_DORMANT);
    const uint32_t flags = p2_flags_of(bodies, p2_body_of_shape(shapes, shape));
    return (uint8_t)(P2_NEEDS_JUDGING | (flags & P2_ASLEEP ? P2_DORMANT : 0) |
                     (flags & P2_LINKED ? P2_JOINTED : 0));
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

/* What the first bounds of all bodies in free fall have in common, in the grid's units. */
struct free_fall {
    p2_axes fall; /* half the travel of a ball at rest */
    p2_axes per_speed, per_metre, bulge;
};

static struct free_fall free_fall_of(const struct p2_broad_phase *broad)
{
    const double dt = broad->shapes->bodies->dt;
    const vec g = broad->shapes->bodies->gravity;
    const p2_axes units = {broad->grid.units, broad->grid.units};
    return (struct free_fall){p2_axes_of(vec_sub(vec_scale(g, dt / 2), broad->drift)) *
                                  (dt / 2 * units),
                              dt / 2 * units, units, (fabs(g.x) + fabs(g.y)) * dt * dt / 8 * units};
}

/* The same as placing p2_shape_bound, given the shape's place and how far it reaches from there
 * with its margin. Returns whether it is placed. */
P2_INLINE bool place_falling(const struct p2_grid *grid, const struct free_fall *shared,
                             const struct p2_state *state, uint32_t shape, p2_axes place,
                             p2_axes reach)
{
    p2_axes travel = p2_axes_of(state->velocity) * shared->per_speed + shared->fall;
    p2_axes centre = place * shared->per_metre + travel;
    p2_axes half = p2_axes_abs(travel) + shared->bulge;
    if (state->flags & P2_ENGAGED)
        half += (half + (p2_axes){half[1], half[0]}) * (2 * P2_SPARE_TRAVEL);
    half += reach * shared->per_metre + 3;
    p2_axis_bits fits = (half <= P2_CELL_UNITS / 2.0) & (p2_axes_abs(centre) < 0x1p48);
    if (!(fits[0] & fits[1]))
        return false;
    int64_t x = (int64_t)centre[0], y = (int64_t)centre[1];
    p2_float_axes rounded = p2_rounded(half);
    grid->bounds.at[shape] = (struct p2_bound){(uint32_t)x, (uint32_t)y, rounded[0], rounded[1]};
    grid->keys.at[shape] = p2_grid_key(grid, x, y);
    return true;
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

static void bound_balls(void *context, size_t index)
{
    struct p2_broad_phase *broad = context;
    const struct p2_bodies *bodies = broad->shapes->bodies;
    const struct p2_state *states = bodies->states.at;
    const struct p2_grid grid = broad->grid;
    const struct p2_range range = p2_part_range(bodies->first_outline, broad->part_count, index);
    const struct free_fall shared = free_fall_of(broad);
    const uint32_t jointed = bodies->joints.count > 0 ? P2_LINKED : 0;
    uint8_t *traits = broad->traits.at;
    for (uint32_t i = range.first; i < range.end; i++) {
        P2_PREFETCH_AHEAD(&states[i]);
        uint32_t flags = states[i].flags;
        traits[i] =
            (uint8_t)((flags & P2_ENGAGED ? P2_NEEDS_JUDGING : 0) |
                      (flags & P2_ASLEEP ? P2_DORMANT : 0) | (flags & jointed ? P2_JOINTED : 0));
        if ((flags & (P2_FIXED | P2_ASLEEP | P2_EXTENDED | P2_CAGED)) ||
            !place_falling(&grid, &shared, &states[i], i, p2_axes_of(states[i].position),
                           states[i].radius *
                               (p2_axes){1 + P2_CONTACT_MARGIN / 2, 1 + P2_CONTACT_MARGIN / 2}))
            place_any_ball(broad, &broad->parts[index], i);
    }
}

P2_INLINE bool place_falling_convex(const struct p2_grid *grid, const struct free_fall *shared,
                                    const struct p2_shapes *shapes, const struct p2_bodies *bodies,
                                    uint32_t shape)
{
    const uint32_t piece = shape - shapes->first_convex, body = shapes->carriers.at[piece],
                   outline = body - bodies->first_outline;
    const struct p2_state *state = &bodies->states.at[body];
    const struct p2_rectangle *own = &shapes->hulls.at[piece].rectangle;
    p2_prefetch_at(own, 2 * sizeof *shapes->hulls.at * P2_BATCH);
    if (state->flags & (P2_IMMOVABLE | P2_ASLEEP | P2_EXTENDED))
        return false;
    const double margin = P2_CONTACT_MARGIN / 2 * bodies->outline_properties.at[outline].size;
    const struct p2_core_box core =
        p2_core_box_of(own, bodies->rotations.at[outline], fabs(state->spin) * bodies->dt);
    return place_falling(grid, shared, state, shape, p2_axes_of(state->position) + core.centre,
                         core.half + (state->radius + margin));
}

static void bound_others(void *context, size_t index)
{
    struct p2_broad_phase *broad = context;
    const struct p2_shapes shapes = *broad->shapes;
    const struct p2_bodies bodies = *shapes.bodies;
    const struct p2_grid grid = broad->grid;
    const struct free_fall shared = free_fall_of(broad);
    const struct p2_range range =
        p2_part_range(shapes.count - shapes.first_convex, broad->part_count, index);
    for (uint32_t i = shapes.first_convex + range.first; i < shapes.first_convex + range.end; i++) {
        if (!p2_shape_has_bound(&shapes, i)) {
            p2_grid_skip(&grid, i);
            continue;
        }
        broad->traits.at[i] = traits_of(&shapes, &bodies, i);
        if (i >= shapes.first_link || !place_falling_convex(&grid, &shared, &shapes, &bodies, i))
            p2_grid_place(&grid, i, p2_shape_bound(broad->shapes, broad->drift, i, 0));
    }
}

void p2_draw_first_bounds(struct p2_broad_phase *broad)
{
    const struct p2_shapes *shapes = broad->shapes;
    const struct p2_bodies *bodies = shapes->bodies;
    for (uint32_t body = bodies->first_outline; body < bodies->ground; body++)
        limit_first_travel(broad, broad->parts, body);
    p2_thread_pool_run(bodies->pool, bound_balls, broad, broad->part_count);
    if (shapes->count > shapes->first_convex)
        p2_thread_pool_run(bodies->pool, bound_others, broad, broad->part_count);
}
