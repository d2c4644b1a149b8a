/* The body at or near a point. */
#include "query/band.h"
#include "query/search.h"
#include "world/filled.h"

#include <phys2d/query.h>

struct candidate {
    uint32_t slot;
    double distance, radius;
};

struct search {
    const phys2d_world *world;
    vec point;
    unsigned which;
    bool in_order; /* the bodies come in the order of adding, and have no ranks */
    struct candidate best;
};

/* The least radius breaks a tie, and then the order of adding. */
static bool is_better(const struct search *search, struct candidate next)
{
    const struct candidate best = search->best;
    if (next.distance != best.distance)
        return next.distance < best.distance;
    if (next.radius != best.radius)
        return next.radius < best.radius;
    return !search->in_order &&
           p2_rank_of(search->world, next.slot) < p2_rank_of(search->world, best.slot);
}

static struct candidate surface_of(uint32_t slot, double from_core, double radius)
{
    return (struct candidate){slot, p2_max(from_core - radius, 0), radius};
}

static struct candidate measure(const phys2d_world *world, uint32_t slot, uint32_t part, vec point)
{
    if (part == P2_INSIDE)
        return (struct candidate){slot, 0, world->outlines.at[world->bodies.at[slot].index].extent};
    if (part == P2_CURVE) {
        const struct p2_band band = p2_band_of(world, slot);
        return surface_of(slot, p2_band_distance(band, point), band.radius);
    }
    const struct p2_piece piece = p2_piece_at(world, slot, part);
    return surface_of(slot, vec_length(p2_from_segment(piece.a, piece.b, point)), piece.radius);
}

/* From within a filled polygon its edges do not count, and from outside only they do. */
static bool offer(void *context, uint32_t slot, uint32_t part, struct p2_aabb box)
{
    struct search *search = context;
    const struct candidate next = measure(search->world, slot, part, search->point);
    (void)box;
    if (is_better(search, next) && p2_is_sought(search->world, slot, search->which) &&
        p2_fills(search->world, slot, search->point) == (part == P2_INSIDE))
        search->best = next;
    return true;
}

/* No more than the distance to any part in the box, even after rounding. */
static double least_distance(const void *context, struct p2_aabb box)
{
    const struct search *search = context;
    double size = fabs(box.low.x) + fabs(box.low.y) + fabs(box.high.x) + fabs(box.high.y);
    return p2_distance_to_aabb(search->point, box) * (1 - 1e-14) - 1e-14 * size;
}

/* This search cannot report a failure, so without memory for the trees it looks at every body. */
static void search_without_memory(struct search *search)
{
    const phys2d_world *world = search->world;
    search->in_order = true;
    for (uint32_t slot = world->first_body; slot != P2_NONE; slot = world->bodies.at[slot].next)
        p2_visit_parts(world, slot, offer, search);
}

phys2d_id phys2d_body_nearest(const phys2d_world *world, phys2d_vec point, double reach,
                              unsigned which, double *distance)
{
    if (!isfinite(point.x) || !isfinite(point.y))
        return (phys2d_id){0};
    struct search search = {world, point, which, false, {P2_NONE, reach, INFINITY}};
    if (!p2_search(world,
                   (struct p2_search){least_distance, offer, &search, &search.best.distance}))
        search_without_memory(&search);
    if (search.best.slot == P2_NONE)
        return (phys2d_id){0};
    if (distance)
        *distance = search.best.distance;
    return p2_id_of(world, search.best.slot);
}
