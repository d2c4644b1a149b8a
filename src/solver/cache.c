#include "solver/cache.h"

bool p2_cache_copy(struct p2_cache *to, const struct p2_cache *from)
{
    to->slices = from->slices;
    to->strain = from->strain;
    to->rig_rate = from->rig_rate;
    to->rig_calm = from->rig_calm;
    return P2_COPY(to->loads, from->loads) && P2_COPY(to->rig_contacts, from->rig_contacts);
}

size_t p2_cache_bytes(const struct p2_cache *cache)
{
    return sizeof *cache + cache->loads.count * sizeof *cache->loads.at +
           cache->rig_contacts.count * sizeof *cache->rig_contacts.at;
}

void p2_cache_free(struct p2_cache *cache)
{
    P2_FREE(cache->loads);
    P2_FREE(cache->rig_contacts);
}
