/* The rig's contact cache, for warm starting. Slots are only its keys, and order nothing. */
#include "rig/state.h"

static uint64_t name_of(const struct surface *surface)
{
    return (uint64_t)surface->slot << 32 | surface->number;
}

/* The same either way round, since two balls may trade places in the world's order. */
static size_t bucket_of(const struct p2_rig *rig, uint64_t first, uint64_t second)
{
    uint64_t mixed = (first + second) ^ (first >> 32) * (second >> 32);
    return (size_t)(mixed * 0x9e3779b97f4a7c15U >> 36) & (rig->cached_heads.count - 1);
}

static bool index_rig_cache(struct p2_rig *rig)
{
    size_t count = rig->world->cache->rig_contacts.count, buckets = 1;
    while (buckets < 2 * count)
        buckets *= 2;
    if (!P2_RESIZE(rig->cached_heads, buckets) || !P2_RESIZE(rig->cached_chain, count))
        return false;
    P2_FILL_NONE(rig->cached_heads);
    for (uint32_t i = 0; i < count; i++) {
        const struct p2_rig_cached_contact *cached = &rig->world->cache->rig_contacts.at[i];
        uint32_t *head = &rig->cached_heads.at[bucket_of(rig, cached->first, cached->second)];
        rig->cached_chain.at[i] = *head;
        *head = i;
    }
    return true;
}

static void recall(struct p2_rig *rig, uint32_t index)
{
    const struct probe *probe = &rig->probes.at[index];
    struct pair *pair = &rig->pairs.at[index];
    uint64_t first = name_of(&rig->nodes.at[probe->p].surface);
    uint64_t second = name_of(p2_rig_target(rig, index));
    for (uint32_t i = rig->cached_heads.at[bucket_of(rig, first, second)]; i != P2_NONE;
         i = rig->cached_chain.at[i]) {
        const struct p2_rig_cached_contact *cached = &rig->world->cache->rig_contacts.at[i];
        bool swapped =
            probe->kind == PAIR_BALLS && cached->first == second && cached->second == first;
        if (swapped || (cached->first == first && cached->second == second)) {
            pair->hold = cached->hold;
            pair->hold.rolling *= swapped ? -1 : 1;
            pair->hold.twist *= swapped ? -1 : 1;
            pair->seen = 0;
            return;
        }
    }
    p2_rig_inherit_load(rig, index);
}

void p2_rig_read_cache(struct p2_rig *rig)
{
    if (!p2_rig_got(rig, index_rig_cache(rig)))
        return;
    for (uint32_t i = 0; i < rig->pairs.count; i++)
        recall(rig, i);
}

static bool sleeps(const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    return body->generation % 2 == 1 && body->kind != PHYS2D_LINK && p2_slot_sleeps(world, slot);
}

void p2_rig_write_cache(struct p2_rig *rig)
{
    phys2d_world *world = rig->world;
    size_t kept = 0;
    for (size_t i = 0; i < world->cache->rig_contacts.count; i++)
        if (sleeps(world, world->cache->rig_contacts.at[i].owner))
            world->cache->rig_contacts.at[kept++] = world->cache->rig_contacts.at[i];
    world->cache->rig_contacts.count = kept;

    for (uint32_t i = 0; i < rig->pairs.count; i++) {
        const struct probe *probe = &rig->probes.at[i];
        const struct pair *pair = &rig->pairs.at[i];
        if (pair->seen != rig->step_context.count + 1 || !(pair->hold.normal > 0 || pair->sunk))
            continue;
        uint32_t owner = probe->p < rig->point_end   ? probe->p
                         : probe->a < rig->point_end ? probe->a
                                                     : probe->b;
        struct p2_rig_cached_contact cached = {name_of(&rig->nodes.at[probe->p].surface),
                                               name_of(p2_rig_target(rig, i)), pair->hold,
                                               rig->nodes.at[owner].surface.slot};
        if (!p2_rig_got(rig, P2_PUSH(world->cache->rig_contacts, cached)))
            return;
    }
}
