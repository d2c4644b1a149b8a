/* Union-find over indices, with path halving. A root is its own parent.
 * There is no union by rank: the least index is the root, so the order of unions does not matter.
 */
#ifndef P2_UNION_FIND_H
#define P2_UNION_FIND_H

#include "base/array.h"

/* Puts each of `count` indices in a set of its own. False if out of memory. */
static inline bool p2_union_find_reset(p2_indices *parents, size_t count)
{
    if (!P2_RESIZE(*parents, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        parents->at[i] = i;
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

/* Unites the ends of many edges, which it overwrites. Every index must still be in a set of its
 * own.
 */
void p2_union_all(p2_indices *parents, struct p2_ends *edges, size_t count);

#endif
