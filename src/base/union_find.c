#include "base/union_find.h"

/* Points every index at its root. Returns how many edges are left, which then lead from root to
 * root. */
static size_t contract(uint32_t *parent, uint32_t first, uint32_t end, struct p2_ends *edges,
                       size_t count)
{
    size_t kept = 0;
    for (size_t i = first; i < end; i++)
        parent[i] = parent[parent[i]];
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = parent[edges[i].lesser], b = parent[edges[i].greater];
        edges[kept] = p2_ends_of(a, b);
        kept += a != b;
    }
    return kept;
}

/* Each union waits for the one before, and rounds of Borůvka's method do not. A round may remove
 * just one edge of a star, so there are only a few. */
void p2_union_rest(p2_indices *parents, uint32_t first, uint32_t end, struct p2_ends *edges,
                   size_t count)
{
    enum { MAX_ROUNDS = 3, INDICES_PER_EDGE = 4 };
    for (int round = 0; round < MAX_ROUNDS && count * INDICES_PER_EDGE > end - first; round++) {
        for (size_t i = 0; round > 0 && i < count; i++)
            parents->at[edges[i].greater] = edges[i].lesser;
        count = contract(parents->at, first, end, edges, count);
    }
    for (size_t i = 0; i < count; i++)
        p2_union(parents, edges[i].lesser, edges[i].greater);
}
