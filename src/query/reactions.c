/* An event and a cached load hold the size of a force but no normal, so the normal is found again
 * from the shapes. That is reliable only where one of the two has not moved since. */
#include "query/reactions.h"
#include "collision/contact_cache.h"
#include "collision/pair_filter.h"
#include "query/piece.h"

/* An impact within this fraction of the moving body's radius from an edge's end is on that end. */
static const double END_MARGIN = 0.01;

/* A motor counts while it stands still. */
static bool is_fixed(const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    if (body->generation % 2 == 0 || p2_joins(body->kind))
        return false;
    if (body->kind == PHYS2D_BALL)
        return world->balls.at[body->index].flags & P2_FIXED;
    const struct p2_outline *outline = &world->outlines.at[body->index];
    return !p2_outline_is_free(outline) && vec_is_zero(outline->velocity) && outline->spin == 0;
}

static vec shorter(vec a, vec b)
{
    return vec_length_squared(b) < vec_length_squared(a) ? b : a;
}

static vec from_piece(const struct p2_piece *piece, vec point)
{
    return p2_from_segment(piece->a, piece->b, point);
}

static struct p2_piece nearest_piece(const phys2d_world *world, uint32_t slot, vec point)
{
    struct p2_pieces walk = p2_pieces_of(world, slot);
    struct p2_piece nearest = walk.piece;
    while (p2_next_piece(&walk))
        if (vec_length_squared(from_piece(&walk.piece, point)) <=
            vec_length_squared(from_piece(&nearest, point)))
            nearest = walk.piece;
    return nearest;
}

/* Towards the fixed body. A thick one gives the normal itself, and so does the side of a thin edge.
 * At a thin edge's end it comes from the other body, moved back to the time of the impact. */
static vec impact_normal(const phys2d_world *world, const phys2d_event *event, phys2d_id fixed,
                         phys2d_id other)
{
    struct p2_piece edge = nearest_piece(world, p2_slot_of(world, fixed), event->point);
    if (edge.radius > 0)
        return vec_scale(from_piece(&edge, event->point), -1);
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    if (phys2d_body_motion(world, other, &motion) != PHYS2D_OK)
        return (vec){0, 0};

    struct p2_piece striker = nearest_piece(world, p2_slot_of(world, other), event->point);
    vec from_end = shorter(vec_sub(event->point, edge.a), vec_sub(event->point, edge.b));
    if (vec_length(from_end) > END_MARGIN * striker.radius) {
        vec normal = vec_perp(vec_sub(edge.b, edge.a));
        return vec_scale(normal, vec_dot(normal, from_piece(&striker, event->point)));
    }
    vec point = vec_mul_add(event->point, motion.velocity, phys2d_world_time(world) - event->time);
    striker = nearest_piece(world, p2_slot_of(world, other), point);
    return from_piece(&striker, point);
}

static void visit_impacts(const phys2d_world *world, p2_reaction_visitor *visit, void *context)
{
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0; phys2d_event_get(world, i, &event) == PHYS2D_OK; i++) {
        phys2d_id ids[] = {event.a, event.b};
        for (size_t k = 0; k < 2 && event.kind == PHYS2D_IMPACT; k++) {
            uint32_t slot = p2_slot_of(world, ids[k]);
            if (slot == P2_NONE || !is_fixed(world, slot))
                continue;
            vec normal = vec_unit(impact_normal(world, &event, ids[k], ids[1 - k]), (vec){0, 0});
            visit(context, ids[k], vec_scale(normal, event.impulse * world->settings.rate));
        }
    }
}

/* The shortest vector from one piece to another that it does not cross. */
static vec between(const struct p2_piece *from, const struct p2_piece *to)
{
    vec back = shorter(from_piece(to, from->a), from_piece(to, from->b));
    return shorter(vec_scale(back, -1), shorter(from_piece(from, to->a), from_piece(from, to->b)));
}

/* Towards the fixed body. A small polygon may collide as one piece, so all its edges are tried. */
static vec contact_normal(const phys2d_world *world, const uint32_t slots[2],
                          const uint32_t edges[2])
{
    struct p2_piece edge = p2_piece_at(world, slots[0], edges[0]);
    struct p2_piece piece = p2_piece_at(world, slots[1], edges[1]);
    vec normal = between(&piece, &edge);
    struct p2_pieces walk = p2_pieces_of(world, slots[1]);
    if (walk.outline && (walk.outline->flags & P2_CLOSED) && walk.count <= P2_MAX_CORNERS)
        while (p2_next_piece(&walk))
            normal = shorter(normal, between(&walk.piece, &edge));
    return vec_unit(normal, (vec){0, 0});
}

static void visit_contacts(const phys2d_world *world, p2_reaction_visitor *visit, void *context)
{
    for (size_t i = 0; world->cache && i < world->cache->loads.count; i++) {
        const struct p2_load *load = &world->cache->loads.at[i];
        bool owns = is_fixed(world, load->owner);
        uint32_t slots[2], edges[2];
        slots[!owns] = load->owner;
        slots[owns] = load->partner;
        if (!p2_is_loaded(load) || !is_fixed(world, slots[0]) ||
            world->bodies.at[slots[1]].generation % 2 == 0)
            continue;
        /* As collision/finding.h packs them. */
        edges[!owns] = (load->features >> 16) / (P2_WHOLE + 1);
        edges[owns] = (load->features & 0xffff) / (P2_WHOLE + 1);
        vec force = {load->normal[0] + load->normal[1], load->tangent};
        visit(context, p2_id_of(world, slots[0]),
              vec_rotate(force, contact_normal(world, slots, edges)));
    }
}

void p2_visit_reactions(const phys2d_world *world, p2_reaction_visitor *visit, void *context)
{
    visit_impacts(world, visit, context);
    visit_contacts(world, visit, context);
}
