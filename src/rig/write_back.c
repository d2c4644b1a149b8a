/* Writes the outcome of a slice back to the world and the cast. */
#include "rig/state.h"

/* A link with more slack than this fraction of its length keeps its balls awake. */
#define SLACK_AT_REST 1e-5

static uint32_t flags_after(const struct body *body, bool pulled, uint32_t flags)
{
    flags &= ~(uint32_t)(P2_SUPPORTED | P2_CROWDED | P2_OVERLAPPED | P2_SPAWN_OVERLAP);
    return flags | (body->touching || pulled ? P2_SUPPORTED : 0U) |
           (body->crowded ? P2_CROWDED : 0U) |
           (body->easing ? P2_OVERLAPPED | P2_SPAWN_OVERLAP : 0U) | (body->gone ? P2_REMOVED : 0U);
}

/* These two return the body's travel. */
static double store_ball(struct p2_rig *rig, const struct body *body, const struct motion *motion)
{
    struct p2_ball *ball = &rig->world->balls.at[body->source];
    ball->position = body->position;
    ball->velocity = motion->velocity;
    ball->angle += body->angle;
    ball->spin = motion->spin;
    p2_properties_of(rig->world, ball)->load_count = 0;
    ball->flags = flags_after(body, motion->load > 0, ball->flags);
    return sqrt(body->travel);
}

static double store_outline(struct p2_rig *rig, uint32_t index)
{
    const struct body *body = &rig->bodies.at[index];
    struct p2_outline *outline = &rig->world->outlines.at[body->source];
    outline->shift = vec_add(outline->shift, vec_sub(body->position, body->origin));
    outline->velocity = rig->motions.at[index].velocity;
    outline->angle += body->angle;
    outline->spin = rig->motions.at[index].spin;
    outline->flags = flags_after(body, body->inverse_mass == 0, outline->flags);
    return sqrt(body->travel);
}

static void store_links(struct p2_rig *rig, const struct p2_cast *cast)
{
    for (size_t i = 0; i < rig->links.count; i++) {
        const struct link *link = &rig->links.at[i];
        struct p2_link *target = &rig->world->links.at[cast->links.at[i]];
        target->tension = rig->rows.at[link->row].tension;
        target->mean = rig->rows.at[link->row].mean;
        target->slack = rig->rows.at[link->row].length - target->length;
        if (fabs(target->slack) > SLACK_AT_REST * target->length) {
            rig->bodies.at[rig->rows.at[link->row].a_body].easing = true;
            rig->bodies.at[rig->rows.at[link->row].b_body].easing = true;
        }
        target->filtered_tension = link->filtered_tension;
        if (link->gone)
            target->flags |= P2_REMOVED;
    }
}

static bool store_bonds(const struct p2_rig *rig, struct p2_cast *cast)
{
    cast->bonds.count = 0;
    for (uint32_t i = 0; i < rig->pairs.count; i++) {
        const struct probe *probe = &rig->probes.at[i];
        uint32_t other = probe->a < rig->point_end ? probe->a : probe->b;
        if (!p2_rig_presses(rig, i) || probe->p >= rig->point_end || other >= rig->point_end)
            continue;
        struct p2_bond bond = {rig->nodes.at[probe->p].surface.slot,
                               rig->nodes.at[other].surface.slot};
        if (!P2_PUSH(cast->bonds, bond))
            return false;
    }
    return true;
}

void p2_rig_store(struct p2_rig *rig, struct p2_cast *cast)
{
    if (!p2_rig_got(rig, P2_RESIZE(cast->ball_travel, cast->balls.count) &&
                             P2_RESIZE(cast->outline_travel, cast->outlines.count) &&
                             store_bonds(rig, cast)))
        return;
    store_links(rig, cast);
    for (uint32_t i = 1; i < rig->ball_end; i++)
        cast->ball_travel.at[i - 1] = store_ball(rig, &rig->bodies.at[i], &rig->motions.at[i]);
    for (uint32_t i = rig->ball_end; i < rig->body_end; i++)
        cast->outline_travel.at[i - rig->ball_end] = store_outline(rig, i);
}
