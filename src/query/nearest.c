/* The body at or near a point. For one search, a pass over the bodies costs less than an index. */
#include "query/piece.h"
#include "query/search.h"
#include "world/filled.h"

#include <phys2d/query.h>

struct candidate {
    uint32_t slot;
    double distance, radius;
};

static struct candidate measure(const phys2d_world *world, uint32_t slot, vec point)
{
    if (p2_fills(world, slot, point))
        return (struct candidate){slot, 0, world->outlines.at[world->bodies.at[slot].index].extent};
    double least = INFINITY;
    struct p2_pieces walk = p2_pieces_of(world, slot);
    while (p2_next_piece(&walk))
        least = p2_min(vec_length(p2_from_segment(walk.piece.a, walk.piece.b, point)), least);
    return (struct candidate){slot, p2_max(least - walk.piece.radius, 0), walk.piece.radius};
}

phys2d_id phys2d_body_nearest(const phys2d_world *world, phys2d_vec point, double reach,
                              unsigned which, double *distance)
{
    if (!isfinite(point.x) || !isfinite(point.y))
        return (phys2d_id){0};
    struct candidate best = {P2_NONE, reach, INFINITY};
    for (uint32_t slot = world->first_body; slot != P2_NONE; slot = world->bodies.at[slot].next) {
        if (!p2_is_sought(world, slot, which & ~(unsigned)PHYS2D_FIND_MOVABLE))
            continue;
        struct candidate next = measure(world, slot, point);
        bool is_better = next.distance < best.distance ||
                         (next.distance == best.distance && next.radius < best.radius);
        if (is_better && p2_is_sought(world, slot, which))
            best = next;
    }
    if (best.slot == P2_NONE)
        return (phys2d_id){0};
    if (distance)
        *distance = best.distance;
    return p2_id_of(world, best.slot);
}
