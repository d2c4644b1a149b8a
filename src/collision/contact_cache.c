#include "collision/contact_cache.h"

bool p2_cache_fit(struct p2_cache *cache, size_t slots)
{
    if (!P2_RESERVE(cache->slots, slots) || !P2_RESERVE(cache->first_loads, slots) ||
        !P2_RESERVE(cache->slices, slots))
        return false;
    while (cache->slots.count < slots) {
        cache->slots.at[cache->slots.count++] = (struct p2_slot_memory){0};
        cache->first_loads.at[cache->first_loads.count++] =
            cache->slices.at[cache->slices.count++] = 0;
    }
    return true;
}

/* A stale first load either lies before the one being chained, or has another owner: a later one
 * of the same owner would already have replaced it. */
void p2_cache_index(struct p2_cache *cache)
{
    struct p2_load *loads = cache->loads.at;
    for (uint32_t i = (uint32_t)cache->loads.count; i-- > 0;) {
        uint32_t *first = &cache->first_loads.at[loads[i].owner];
        bool current =
            *first > i && *first < cache->loads.count && loads[*first].owner == loads[i].owner;
        loads[i].next = current ? *first : P2_NONE;
        *first = i;
    }
}

struct p2_cache *p2_cache_copy(const struct p2_cache *cache)
{
    struct p2_cache *copy = calloc(1, sizeof *copy);
    if (copy && P2_COPY(copy->loads, cache->loads) && P2_COPY(copy->slots, cache->slots) &&
        P2_COPY(copy->first_loads, cache->first_loads) && P2_COPY(copy->slices, cache->slices))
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
               (sizeof *cache->slots.at + sizeof *cache->first_loads.at + sizeof *cache->slices.at);
}

void p2_cache_destroy(struct p2_cache *cache)
{
    if (cache)
        P2_FREE_ARRAYS(P2_CACHE_ARRAYS, cache);
    free(cache);
}
