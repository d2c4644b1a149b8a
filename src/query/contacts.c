/* The lasting contacts, from the contact cache. A cached load holds the sizes of its forces but no
 * normal, so that is found again from the shapes as they stand. */
#include "collision/contact_cache.h"
#include "collision/pair_filter.h"
#include "query/piece.h"
#include "world/arcs.h"

#include <phys2d/query.h>

/* The nearest points of two cores. */
struct span {
    vec start, across;
};

static struct span shorter(struct span a, struct span b)
{
    return vec_length_squared(b.across) < vec_length_squared(a.across) ? b : a;
}

/* From one piece to another that it does not cross. */
static struct span between(const struct p2_piece *from, const struct p2_piece *to)
{
    struct span best = {from->a, {INFINITY, 0}};
    for (size_t i = 0; i < 2; i++) {
        vec own = i ? from->b : from->a, other = i ? to->b : to->a;
        vec across = p2_from_segment(from->a, from->b, other);
        best = shorter(best, (struct span){own, vec_scale(p2_from_segment(to->a, to->b, own), -1)});
        best = shorter(best, (struct span){vec_sub(other, across), across});
    }
    return best;
}

/* The edges that a contact may lie on. A small, free polygon may collide as one piece. */
struct edges {
    struct p2_piece at[P2_MAX_CORNERS];
    size_t count;
};

static struct p2_piece nearest_on_arc(const struct p2_outline *outline, vec ball)
{
    vec centre = vec_add(outline->anchor, outline->shift);
    vec radial = p2_arc_nearest(p2_arc_of(outline, 0), vec_sub(ball, centre)).radial;
    vec point = vec_mul_add(centre, radial, outline->arc_radius);
    return (struct p2_piece){point, point, outline->radius, outline->body, P2_CURVE_PIECE};
}

/* `feature` is as collision/candidate.h packs it. A piece of a cut edge has a number past the
 * count of edges: see world/overlays.c. */
static struct edges edges_of(const phys2d_world *world, uint32_t slot, uint32_t feature,
                             uint32_t other)
{
    uint32_t number = feature / (P2_WHOLE + 1);
    struct p2_pieces walk = p2_pieces_of(world, slot);
    if (walk.outline && walk.outline->arc_radius > 0 && number == P2_CURVE_PIECE)
        return (struct edges){{nearest_on_arc(walk.outline, p2_ball_in(world, other)->position)},
                              1};
    if (number > 0 || !walk.outline || !p2_outline_is_free(walk.outline) ||
        !(walk.outline->flags & P2_CLOSED) || walk.count > P2_MAX_CORNERS)
        return (struct edges){{p2_piece_at(world, slot, number % walk.count)}, 1};
    struct edges edges = {.count = 0};
    while (p2_next_piece(&walk))
        edges.at[edges.count++] = walk.piece;
    return edges;
}

static phys2d_contact contact_of(const phys2d_world *world, const struct p2_load *load)
{
    struct edges a = edges_of(world, load->owner, load->features >> 16, load->partner);
    struct edges b = edges_of(world, load->partner, load->features & 0xffff, load->owner);
    struct span span = between(a.at, b.at);
    for (size_t i = 1; i < a.count * b.count; i++)
        span = shorter(span, between(&a.at[i / b.count], &b.at[i % b.count]));
    vec normal = vec_unit(span.across, (vec){0, 1});
    return (phys2d_contact){
        sizeof(phys2d_contact),
        p2_id_of(world, load->owner),
        p2_id_of(world, load->partner),
        vec_mul_add(span.start, normal, a.at[0].radius),
        normal,
        vec_rotate((vec){load->normal[0] + load->normal[1], load->tangent}, normal)};
}

/* Since the last tick a slot may have been freed, or taken by another body. */
static bool was_stepped(const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    return body->generation % 2 == 1 && body->added != (uint32_t)world->ticks;
}

phys2d_status phys2d_world_contacts(const phys2d_world *world, phys2d_contact_visitor *visit,
                                    void *context)
{
    if (!world || !visit)
        return PHYS2D_ERR_RANGE;
    for (size_t i = 0; world->cache && i < world->cache->loads.count; i++) {
        const struct p2_load *load = &world->cache->loads.at[i];
        if (!p2_is_loaded(load) || !was_stepped(world, load->owner) ||
            !was_stepped(world, load->partner))
            continue;
        phys2d_contact contact = contact_of(world, load);
        if (!visit(context, &contact))
            break;
    }
    return PHYS2D_OK;
}
