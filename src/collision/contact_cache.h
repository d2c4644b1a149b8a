/* The contact cache: all that the solver remembers from one tick to the next. A copy of a world
 * takes it along. It is indexed by slots, but nothing is ordered by them. */
#ifndef P2_CONTACT_CACHE_H
#define P2_CONTACT_CACHE_H

#include "base/simd.h"

/* What a lasting contact carried at the end of a tick. Each row of four is gathered whole. */
struct p2_load {
    _Alignas(p2_quad) uint32_t owner; /* the slot of its lesser shape */
    uint32_t partner;                 /* and of its greater one */
    uint32_t features;                /* tells apart the contacts of those two */
    uint32_t next;                    /* the owner's next load, or P2_NONE */
    float normal[2], tangent;         /* N */
    float gap;                        /* m */
    float mean_normal[2], mean_tangent;
    float pushes; /* 1 if the solver is to push an overlap out, or else 0 */
};

struct p2_slot_memory {
    float forces[3]; /* its friction of the floor and of rolling */
};

/* clang-format off */
#define P2_CACHE_ARRAYS(X) \
    X(P2_ARRAY(struct p2_load), loads) \
    X(P2_ARRAY(struct p2_slot_memory), slots) \
    X(p2_indices, first_loads) /* by slot; stale if the load there has another owner */ \
    X(P2_ARRAY(uint8_t), slices) /* by slot: that its island took */
/* clang-format on */

struct p2_cache {
    P2_DECLARE_ARRAYS(P2_CACHE_ARRAYS)
};

/* Makes an entry for each of that many slots. False if out of memory. */
bool p2_cache_fit(struct p2_cache *cache, size_t slots);

/* Chains each owner's loads, once they have been replaced. */
void p2_cache_index(struct p2_cache *cache);

/* NULL if out of memory. */
struct p2_cache *p2_cache_copy(const struct p2_cache *cache);

/* NULL is allowed in these two. */
size_t p2_cache_bytes(const struct p2_cache *cache);
void p2_cache_destroy(struct p2_cache *cache);

P2_INLINE const struct p2_load *p2_cache_find(const struct p2_cache *cache, uint32_t owner,
                                              uint32_t partner, uint32_t features)
{
    const struct p2_load *loads = cache->loads.at;
    for (size_t i = cache->first_loads.at[owner]; i < cache->loads.count && loads[i].owner == owner;
         i = loads[i].next)
        if (loads[i].partner == partner && loads[i].features == features)
            return &loads[i];
    return NULL;
}

/* The same, but it first tries the load after the last one found, since contacts mostly come in the
 * order of the last tick. */
P2_INLINE const struct p2_load *p2_cache_find_next(const struct p2_cache *cache, uint32_t owner,
                                                   uint32_t partner, uint32_t features,
                                                   size_t *cursor)
{
    if (*cursor < cache->loads.count) {
        const struct p2_load *next = &cache->loads.at[*cursor];
        if (!((next->owner ^ owner) | (next->partner ^ partner) | (next->features ^ features)))
            return &cache->loads.at[(*cursor)++];
    }
    const struct p2_load *found = p2_cache_find(cache, owner, partner, features);
    *cursor = found ? (size_t)(found - cache->loads.at) + 1 : *cursor;
    return found;
}

static inline double p2_mean_load(const struct p2_load *load)
{
    return load->mean_normal[0] + load->mean_normal[1];
}

static inline bool p2_is_loaded(const struct p2_load *load)
{
    return load->normal[0] + load->normal[1] > 0;
}

#endif
