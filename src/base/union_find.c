#include "base/union_find.h"

/* A round of Borůvka's method: each root takes a lesser neighbour as its parent. Returns how many
 * edges are left, which then lead from root to root. */
static size_t contract(p2_indices *parents, struct p2_ends *edges, size_t count)
{
    uint32_t *parent = parents->at;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        parent[edges[i].greater] = edges[i].lesser;
    for (size_t i = 0, end = parents->count; i < end; i++)
        parent[i] = parent[parent[i]];
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = parent[edges[i].lesser], b = parent[edges[i].greater];
        edges[kept] = p2_ends_of(a, b);
        kept += a != b;
    }
    return kept;
}

/* Each union waits for the one before, and those rounds do not. A round may remove just one edge of
 * a star, so there are only a few. */
void p2_union_all(p2_indices *parents, struct p2_ends *edges, size_t count)
{
    enum { MAX_ROUNDS = 3, INDICES_PER_EDGE = 4 };
    for (int round = 0; round < MAX_ROUNDS && count * INDICES_PER_EDGE > parents->count; round++)
        count = contract(parents, edges, count);
    for (size_t i = 0; i < count; i++)
        p2_union(parents, edges[i].lesser, edges[i].greater);
}
