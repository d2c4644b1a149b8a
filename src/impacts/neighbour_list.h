/* Verlet neighbour lists: for each ball, the few others whose swept bounds overlap its first one.
 * After an impact most balls of a gas stay within that bound, and need not query the grid. */
#ifndef P2_NEIGHBOUR_LIST_H
#define P2_NEIGHBOUR_LIST_H

#include "solver/body_state.h"

enum { P2_MAX_NEIGHBOURS = 5 };

struct p2_neighbours {
    uint16_t count; /* past the most if they are unknown, or it is awake by an obstacle */
    int16_t gaps[P2_MAX_NEIGHBOURS]; /* from its own body state's index to theirs */
};

static inline bool p2_neighbours_is_known(const struct p2_neighbours *neighbours)
{
    return neighbours->count <= P2_MAX_NEIGHBOURS;
}

static inline void p2_neighbours_forget(struct p2_neighbours *neighbours)
{
    neighbours->count = P2_MAX_NEIGHBOURS + 1;
}

/* Past the count, this is the ball itself. */
static inline uint32_t p2_neighbour(const struct p2_neighbours *neighbour_lists, uint32_t own,
                                    size_t which)
{
    return (uint32_t)((int64_t)own + neighbour_lists[own].gaps[which]);
}

static inline void p2_neighbours_add(struct p2_neighbours *neighbour_lists, uint32_t own,
                                     uint32_t other)
{
    struct p2_neighbours *neighbours = &neighbour_lists[own];
    if (neighbours->count >= P2_MAX_NEIGHBOURS || other - own + INT16_MAX > 2U * INT16_MAX)
        p2_neighbours_forget(neighbours);
    else
        neighbours->gaps[neighbours->count++] = (int16_t)((int64_t)other - own);
}

static inline void p2_neighbours_add_once(struct p2_neighbours *neighbour_lists, uint32_t own,
                                          uint32_t other)
{
    for (size_t i = 0; i < P2_MAX_NEIGHBOURS; i++)
        if (p2_neighbour(neighbour_lists, own, i) == other)
            return;
    p2_neighbours_add(neighbour_lists, own, other);
}

#endif
