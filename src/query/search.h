/* What searches by ray, area and distance share: their filters, and a branch-and-bound walk of the
 * broad phase. The solver's grid lasts only for a tick, so searches keep trees of their own. */
#ifndef P2_SEARCH_H
#define P2_SEARCH_H

#include "query/parts.h"

struct p2_search_filter {
    unsigned which; /* PHYS2D_FIND_ bits */
    uint64_t layers;
};

/* Whether such bits, or a whole filter, allow the body in a slot. */
bool p2_is_sought(const phys2d_world *world, uint32_t slot, unsigned which);
bool p2_passes(const phys2d_world *world, uint32_t slot, struct p2_search_filter filter);

/* Whether both points are within the range of a search. */
bool p2_can_search_between(vec a, vec b);

struct p2_search {
    /* No more than the distance to anything in a box, nor than the bound of a box within it. */
    double (*bound)(const void *context, struct p2_aabb box);
    p2_part_visitor *visit;
    void *context;
    const double *limit; /* a visit may lower it */
};

/* Visits each part whose leaf has a bound within the limit, with the box of that leaf. The order
 * depends on the history of the trees, so an answer must not. False means out of memory, or that a
 * visit returned false. */
bool p2_search(const phys2d_world *world, struct p2_search search);

/* It rises with the order of adding, and is known only during and after p2_search. */
static inline uint64_t p2_rank_of(const phys2d_world *world, uint32_t slot)
{
    P2_ASSERT(p2_has_proxy(&world->proxies, slot));
    return world->proxies.of_slot.at[slot].rank;
}

#endif
