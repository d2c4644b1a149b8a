/* A pile passes to the rig when a link or an outline comes near, and back when it has gone. The
 * forces between its balls pass with it, or it would slump and recover each time. */
#include "rig/state.h"

/* Whether the ball solver has such pairs: a ball against a ball or an obstacle. */
static bool is_shared(const struct p2_rig *rig, uint32_t pair)
{
    return p2_rig_is_ball(rig, rig->probes.at[pair].p) && !rig->pairs.at[pair].linked &&
           rig->pairs.at[pair].edge >= rig->edge_end;
}

static uint32_t partner_of(const struct p2_rig *rig, uint32_t pair)
{
    const struct surface *target = p2_rig_target(rig, pair);
    return rig->pairs.at[pair].edge == P2_NONE ? target->slot
                                               : P2_OBSTACLE_KEY + target->number / 2;
}

static double reduced_mass(const struct p2_rig *rig, const struct probe *probe)
{
    const struct body *bodies = rig->bodies.at;
    return 1 / (bodies[probe->p].inverse_mass + bodies[rig->points.at[probe->a].body].inverse_mass);
}

static const struct p2_cached_contact *load_from(const struct p2_rig *rig, uint32_t ball,
                                                 uint32_t partner)
{
    const struct p2_properties *source =
        &rig->world->ball_properties.at[rig->bodies.at[ball].source];
    for (uint32_t i = source->first_load; i < source->first_load + source->load_count; i++)
        if (rig->world->cache->loads.at[i].partner == partner)
            return &rig->world->cache->loads.at[i];
    return NULL;
}

/* The force is a preload, and the overlap allowed, so the pile is in balance just as it lies. */
void p2_rig_inherit_load(struct p2_rig *rig, uint32_t index)
{
    if (!is_shared(rig, index))
        return;
    const struct probe *probe = &rig->probes.at[index];
    const struct p2_cached_contact *load = load_from(rig, probe->p, partner_of(rig, index));
    if (!load && probe->kind == PAIR_BALLS)
        load = load_from(rig, probe->a, rig->nodes.at[probe->p].surface.slot);
    if (!load || !(load->normal > 0))
        return;
    vec force = vec_scale((vec){load->normal, load->tangent}, reduced_mass(rig, probe));
    rig->pairs.at[index].hold = (struct p2_warm_start){.normal = force.x,
                                                       .tangent = force.y,
                                                       .mean = force.x,
                                                       .preload = force,
                                                       .allowance = probe->reach};
    rig->pairs.at[index].seen = 0;
}

static bool export_cache_of(const struct p2_rig *rig, uint32_t ball)
{
    phys2d_world *world = rig->world;
    struct p2_properties *target = &world->ball_properties.at[rig->bodies.at[ball].source];
    target->first_load = (uint32_t)world->cache->loads.count;
    for (uint32_t i = rig->points.at[ball].first_pair; i != P2_NONE;
         i = p2_rig_next_pair(rig, i, ball)) {
        const struct p2_warm_start *hold = &rig->pairs.at[i].hold;
        if (rig->probes.at[i].p != ball || !p2_rig_presses(rig, i) || !is_shared(rig, i))
            continue;
        double inverse = 1 / reduced_mass(rig, &rig->probes.at[i]);
        struct p2_cached_contact load = {partner_of(rig, i), (float)(hold->normal * inverse),
                                         (float)(hold->tangent * inverse),
                                         (float)(hold->mean * inverse)};
        if (!P2_PUSH(world->cache->loads, load))
            return false;
    }
    target->load_count = (uint32_t)world->cache->loads.count - target->first_load;
    return true;
}

bool p2_rig_export_contact_cache(const struct p2_rig *rig)
{
    for (uint32_t ball = 1; ball < rig->ball_end; ball++)
        if (!rig->bodies.at[ball].linked && !export_cache_of(rig, ball))
            return false;
    return true;
}
