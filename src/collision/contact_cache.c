#include "collision/contact_cache.h"

bool p2_cache_fit(struct p2_cache *cache, size_t slots)
{
    if (!P2_RESERVE(cache->slots, slots) || !P2_RESERVE(cache->owners, slots) ||
        !P2_RESERVE(cache->islands, slots))
        return false;
    while (cache->slots.count < slots) {
        cache->slots.at[cache->slots.count++] = (struct p2_slot_memory){0};
        cache->owners.at[cache->owners.count++] = (struct p2_owner){0};
        cache->islands.at[cache->islands.count++] = (struct p2_last_island){0};
    }
    return true;
}

void p2_cache_replace(struct p2_cache *cache, p2_loads *loads)
{
    if (cache->loads.count > 0)
        P2_ZERO(cache->owners);
    P2_SWAP(cache->loads, *loads);
    struct p2_load *all = cache->loads.at;
    struct p2_owner *owners = cache->owners.at;
    for (size_t next = cache->loads.count; next > 0; next--) {
        struct p2_load *load = &all[next - 1];
        P2_PREFETCH_BEHIND(load);
        struct p2_owner *owner = &owners[load->owner];
        const uint32_t after = (uint32_t)next + 1,
                       skip = (owner->first > after ? owner->first : after) - after;

        /* Most are 0 already. Writing to a load would take it out of its own thread's cache. */
        if (load->skip != skip)
            load->skip = skip;
        *owner = (struct p2_owner){(uint32_t)next, owner->partners | 1U << load->partner % 32};
    }
}

struct p2_cache *p2_cache_copy(const struct p2_cache *cache)
{
    struct p2_cache *copy = calloc(1, sizeof *copy);
    if (copy && P2_COPY(copy->loads, cache->loads) && P2_COPY(copy->slots, cache->slots) &&
        P2_COPY(copy->owners, cache->owners) && P2_COPY(copy->islands, cache->islands))
        return copy;
    p2_cache_destroy(copy);
    return NULL;
}

size_t p2_cache_bytes(const struct p2_cache *cache)
{
    if (!cache)
        return 0;
    return cache->loads.count * sizeof *cache->loads.at +
           cache->slots.count *
               (sizeof *cache->slots.at + sizeof *cache->owners.at + sizeof *cache->islands.at);
}

void p2_cache_destroy(struct p2_cache *cache)
{
    if (cache)
        P2_FREE_ARRAYS(P2_CACHE_ARRAYS, cache);
    free(cache);
}
