/* The broad phase of searches, as the world holds it: each body's leaves in a dynamic tree, and a
 * list of the bodies whose leaves are out of date. Steps and edits only add to that list, which
 * cannot fail, and query/refresh.c does the rest. All is empty until the first search, and none of
 * it is part of the world's state. */
#ifndef P2_PROXIES_H
#define P2_PROXIES_H

#include "geometry/dynamic_tree.h"

/* What has befallen a body since the last search. Each outweighs those before it. */
enum p2_change { P2_UNCHANGED, P2_STEPPED, P2_EDITED, P2_GONE };

struct p2_proxy {
    struct p2_aabb box;  /* that of a ball's leaf, if it has been fattened since the last edit */
    uint64_t rank;       /* rises with the order of adding */
    uint32_t first_leaf; /* P2_NO_NODE for a free slot, or a body added since the last search */
    uint8_t change;      /* an enum p2_change */
    bool fixed;          /* which tree holds the leaves */
};

struct p2_proxies {
    P2_ARRAY(struct p2_proxy) of_slot;
    p2_indices changed;              /* slots; it has room for all of them */
    struct p2_dynamic_tree trees[2]; /* of what can move, and of what is fixed */
    uint64_t next_rank;
};

static inline bool p2_has_proxy(const struct p2_proxies *proxies, uint32_t slot)
{
    return slot < proxies->of_slot.count && proxies->of_slot.at[slot].first_leaf != P2_NO_NODE;
}

/* A new body needs no note, and nor do the links and joints of a body that has one. */
static inline void p2_note_change(struct p2_proxies *proxies, uint32_t slot, enum p2_change change)
{
    if (!p2_has_proxy(proxies, slot))
        return;
    struct p2_proxy *proxy = &proxies->of_slot.at[slot];
    if (proxy->change == P2_UNCHANGED)
        proxies->changed.at[proxies->changed.count++] = slot;
    if (proxy->change < change)
        proxy->change = (uint8_t)change;
}

/* Notes the bodies that a tick has moved. Call it before any of them is put to sleep. */
void p2_note_tick(phys2d_world *world);

/* Leaves them empty. */
void p2_proxies_free(struct p2_proxies *proxies);

#endif
