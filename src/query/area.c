/* The bodies that overlap a box. */
#include "geometry/segments.h"
#include "query/band.h"
#include "query/search.h"
#include "world/filled.h"

#include <phys2d/query.h>

struct area {
    const phys2d_world *world;
    struct p2_search_filter filter;
    struct p2_aabb box;
    p2_indices found; /* slots */
};

static bool piece_overlaps(struct p2_piece piece, struct p2_aabb box)
{
    if (p2_min(p2_distance_to_aabb(piece.a, box), p2_distance_to_aabb(piece.b, box)) <=
        piece.radius)
        return true;
    const vec corners[] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    for (size_t i = 0; i < P2_COUNT(corners); i++)
        if (vec_length(p2_from_segment(piece.a, piece.b, corners[i])) <= piece.radius ||
            phys2d_segments_meet(piece.a, piece.b, corners[i], corners[(i + 1) % 4], NULL))
            return true;
    return false;
}

static bool part_overlaps(const phys2d_world *world, uint32_t slot, uint32_t part,
                          struct p2_aabb box)
{
    if (part == P2_INSIDE)
        return p2_fills(world, slot, box.low);
    return part == P2_CURVE ? p2_band_overlaps(p2_band_of(world, slot), box)
                            : piece_overlaps(p2_piece_at(world, slot, part), box);
}

static double bound(const void *context, struct p2_aabb box)
{
    const struct area *area = context;
    return p2_aabbs_overlap(area->box, box) ? 0 : INFINITY;
}

/* A body may be listed once for each of its parts. False means out of memory. */
static bool offer(void *context, uint32_t slot, uint32_t part, struct p2_aabb box)
{
    struct area *area = context;
    const size_t count = area->found.count;
    (void)box;
    if ((count > 0 && area->found.at[count - 1] == slot) ||
        !p2_passes(area->world, slot, area->filter) ||
        !part_overlaps(area->world, slot, part, area->box))
        return true;
    return P2_PUSH(area->found, slot);
}

static int compare_ranks(const void *first, const void *second, const void *world)
{
    const uint64_t a = p2_rank_of(world, *(const uint32_t *)first);
    const uint64_t b = p2_rank_of(world, *(const uint32_t *)second);
    return (a > b) - (a < b);
}

phys2d_status phys2d_world_area(const phys2d_world *world, phys2d_vec corner, phys2d_vec opposite,
                                unsigned which, uint64_t layers, phys2d_body_visitor *visit,
                                void *context)
{
    if (!world || !visit || !p2_can_search_between(corner, opposite))
        return PHYS2D_ERR_RANGE;
    struct area area = {world, {which, layers}, p2_segment_aabb(corner, opposite, 0), {0}};
    const bool ready = p2_search(world, (struct p2_search){bound, offer, &area, &(double){0}});
    P2_SORT(area.found, compare_ranks, world);
    const uint32_t *found = area.found.at;
    for (size_t i = 0; ready && i < area.found.count; i++)
        if ((i == 0 || found[i] != found[i - 1]) && !visit(context, p2_id_of(world, found[i])))
            break;
    P2_FREE(area.found);
    return ready ? PHYS2D_OK : PHYS2D_ERR_MEMORY;
}
