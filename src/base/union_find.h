/* Union-find over indices, with path halving. A root is its own parent.
 * There is no union by rank: the least index is the root, so the order of unions does not matter.
 */
#ifndef P2_UNION_FIND_H
#define P2_UNION_FIND_H

#include "base/array.h"

/* Puts each index from `first` up to `end` in a set of its own. */
static inline void p2_union_find_clear(uint32_t *parent, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        parent[i] = i;
}

/* The same for all of `count` indices. False if out of memory. */
static inline bool p2_union_find_reset(p2_indices *parents, size_t count)
{
    if (!P2_RESIZE(*parents, count))
        return false;
    p2_union_find_clear(parents->at, 0, (uint32_t)count);
    return true;
}

static inline uint32_t p2_find_root(p2_indices *parents, uint32_t i)
{
    P2_ASSERT(i < parents->count);
    uint32_t *parent = parents->at;
    while (parent[i] != i)
        i = parent[i] = parent[parent[i]];
    return i;
}

/* Two steps up nearly always reach a root, so the branch is easy to predict. */
static inline void p2_union(p2_indices *parents, uint32_t a, uint32_t b)
{
    uint32_t *parent = parents->at, first = parent[parent[a]], second = parent[parent[b]];
    if ((parent[first] ^ first) | (parent[second] ^ second)) {
        first = p2_find_root(parents, a);
        second = p2_find_root(parents, b);
    }
    uint32_t root = first < second ? first : second;
    parent[first] = parent[second] = parent[a] = parent[b] = root;
}

struct p2_ends {
    uint32_t lesser, greater;
};

static inline struct p2_ends p2_ends_of(uint32_t a, uint32_t b)
{
    return (struct p2_ends){a < b ? a : b, a < b ? b : a};
}

/* The fast way to unite many edges is to hook each, and then to unite the edges that hooking
 * leaves. This makes the lesser end the parent of the greater. It always writes an edge between the
 * old parent and the new at `rest`, with its ends in either order. Returns where the next is to go,
 * which is the same place if there was no old parent. */
static inline struct p2_ends *p2_hook(uint32_t *parent, struct p2_ends edge, struct p2_ends *rest)
{
    const uint32_t former = parent[edge.greater];
    parent[edge.greater] = edge.lesser;
    *rest = (struct p2_ends){former, edge.lesser};
    return rest + (former != edge.greater);
}

/* Overwrites the edges, whose ends may come in either order. Those must lie from `first` up to
 * `end`, and it touches no other index. */
void p2_union_rest(p2_indices *parents, uint32_t first, uint32_t end, struct p2_ends *edges,
                   size_t count);

#endif
