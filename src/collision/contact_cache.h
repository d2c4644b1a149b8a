/* The contact cache: all that the solver remembers from one tick to the next. A copy of a world
 * takes it along. It is indexed by slots, but nothing is ordered by them. */
#ifndef P2_CONTACT_CACHE_H
#define P2_CONTACT_CACHE_H

#include "base/simd.h"

#include <math.h>

/* What a lasting contact carried at the end of a tick. Each row of four is gathered whole. */
struct p2_load {
    _Alignas(p2_quad) uint32_t owner; /* the slot of its lesser shape */
    uint32_t partner;                 /* and of its greater one */
    uint32_t features;                /* tells apart the contacts of those two */
    uint32_t skip; /* the loads between it and its owner's next, or 0 if it has no next */
    float normal[2], tangent; /* N */
    float gap;                /* m */
    float mean_normal[2], mean_tangent;
    float pushes; /* 1 if the solver is to push an overlap out, or else 0 */
};

typedef P2_ARRAY(struct p2_load) p2_loads;

/* The loads that a slot owns. Most searches for a load that is not there end at the bits. */
struct p2_owner {
    uint32_t first;    /* one more than the index of its first, or 0 */
    uint32_t partners; /* a bit for each partner's slot, modulo 32 */
};

struct p2_slot_memory {
    float forces[3]; /* its friction of the floor and of rolling */
};

/* The island that a body was last in. */
struct p2_last_island {
    uint8_t slices; /* that it took */
    bool few;       /* it had at most P2_FEW_BODIES */
    bool stands;    /* and something that cannot move bore them */
};

/* clang-format off */
#define P2_CACHE_ARRAYS(X) \
    X(p2_loads, loads) \
    X(P2_ARRAY(struct p2_slot_memory), slots) \
    X(P2_ARRAY(struct p2_owner), owners) /* by slot */ \
    X(P2_ARRAY(struct p2_last_island), islands) /* by slot */
/* clang-format on */

struct p2_cache {
    P2_DECLARE_ARRAYS(P2_CACHE_ARRAYS)
};

/* Makes an entry for each of that many slots. False if out of memory. */
bool p2_cache_fit(struct p2_cache *cache, size_t slots);

/* Takes that array's loads, and leaves it the old ones. It cannot fail. */
void p2_cache_replace(struct p2_cache *cache, p2_loads *loads);

/* NULL if out of memory. */
struct p2_cache *p2_cache_copy(const struct p2_cache *cache);

/* NULL is allowed in these two. */
size_t p2_cache_bytes(const struct p2_cache *cache);
void p2_cache_destroy(struct p2_cache *cache);

P2_INLINE const struct p2_load *p2_cache_find(const struct p2_cache *cache, uint32_t owner,
                                              uint32_t partner, uint32_t features)
{
    const struct p2_owner own = cache->owners.at[owner];
    if (!(own.partners >> partner % 32 & 1))
        return NULL;
    for (const struct p2_load *load = cache->loads.at + own.first - 1,
                              *end = cache->loads.at + cache->loads.count;
         load < end && load->owner == owner; load += 1 + load->skip)
        if (load->partner == partner && load->features == features)
            return load;
    return NULL;
}

/* For a contact that is not in the cache. The bodies' order may have changed since the last tick,
 * and with it the owner. */
static inline struct p2_load p2_new_load(const struct p2_cache *cache, uint32_t owner,
                                         uint32_t partner, uint32_t features, bool two_points)
{
    const struct p2_load *old =
        p2_cache_find(cache, partner, owner, features >> 16 | features << 16);
    if (!old)
        return (struct p2_load){
            .owner = owner, .partner = partner, .features = features, .gap = INFINITY};
    return (struct p2_load){owner,
                            partner,
                            features,
                            0,
                            {old->normal[two_points], old->normal[!two_points]},
                            old->tangent,
                            old->gap,
                            {old->mean_normal[two_points], old->mean_normal[!two_points]},
                            old->mean_tangent,
                            0};
}

static inline double p2_mean_load(const struct p2_load *load)
{
    return load->mean_normal[0] + load->mean_normal[1];
}

static inline bool p2_is_loaded(const struct p2_load *load)
{
    return load->normal[0] + load->normal[1] > 0;
}

/* A load that the solver has had has a gap. */
static inline bool p2_is_promised(const struct p2_load *load)
{
    return load->gap == INFINITY && p2_mean_load(load) > 0;
}

#endif
