#include "query/reactions.h"
#include "query/piece.h"

#include <phys2d/query.h>

struct search {
    const phys2d_world *world;
    p2_reaction_visitor *visit;
    void *context;
};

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

/* `force` acts on b, and its opposite on a. */
static void visit_pair(const struct search *search, phys2d_id a, phys2d_id b, vec force)
{
    for (size_t i = 0; i < 2; i++) {
        uint32_t slot = p2_slot_of(search->world, i ? b : a);
        if (slot != P2_NONE && is_fixed(search->world, slot))
            search->visit(search->context, i ? b : a, vec_scale(force, i ? 1 : -1));
    }
}

static bool visit_contact(void *context, const phys2d_contact *contact)
{
    visit_pair(context, contact->a, contact->b, contact->force);
    return true;
}

void p2_visit_reactions(const phys2d_world *world, p2_reaction_visitor *visit, void *context)
{
    struct search search = {world, visit, context};
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0; phys2d_event_get(world, i, &event) == PHYS2D_OK; i++)
        if (event.kind == PHYS2D_IMPACT)
            visit_pair(&search, event.a, event.b,
                       vec_scale(event.normal, event.impulse * world->settings.rate));
    (void)phys2d_world_contacts(world, visit_contact, &search);
}
