/* The first body on a ray. */
#include "base/record.h"
#include "geometry/segments.h"
#include "geometry/time_of_impact.h"
#include "query/band.h"
#include "query/search.h"
#include "world/filled.h"

#include <phys2d/query.h>

struct meeting {
    double distance; /* m */
    vec normal;
};

static const struct meeting no_meeting = {INFINITY, {0, 0}};

struct ray {
    const phys2d_world *world;
    struct p2_search_filter filter;
    vec from, to, direction;
    vec inverse;   /* of each component of the direction, kept finite */
    double length; /* m */
    struct meeting nearest;
    uint32_t slot, part; /* that it meets there */
    double limit;        /* m: the distance by which that meeting is compared with others */
};

/* The slab test: how far along the ray it enters a box, or INFINITY. The box is widened by more
 * than the rounding, and the result is never greater for a box that holds another. */
static double entry_into(const void *context, struct p2_aabb box)
{
    const struct ray *ray = context;
    const double slack = 1e-14 * (p2_max(-box.low.x, box.high.x) + p2_max(-box.low.y, box.high.y) +
                                  (fabs(ray->from.x) + fabs(ray->from.y)));
    const vec low = vec_sub(box.low, ray->from), high = vec_sub(box.high, ray->from);
    const struct p2_aabb slabs = p2_segment_aabb(
        (vec){(low.x - slack) * ray->inverse.x, (low.y - slack) * ray->inverse.y},
        (vec){(high.x + slack) * ray->inverse.x, (high.y + slack) * ray->inverse.y}, 0);
    const double entry = p2_max(p2_max(slabs.low.x, slabs.low.y), 0);
    return entry <= p2_min(slabs.high.x, slabs.high.y) ? entry : INFINITY;
}

/* An end of no radius is met only by a ray that runs right through it. */
static struct meeting meet_end(const struct ray *ray, vec end, double radius)
{
    const struct p2_path path = {vec_sub(ray->from, end), ray->direction, {0, 0}};
    const vec back = vec_scale(ray->direction, -1);
    if (radius > 0) {
        const double distance = p2_toi_point(path, radius, ray->length);
        return (struct meeting){distance, distance <= ray->length
                                              ? vec_unit(p2_path_point(path, distance), back)
                                              : back};
    }
    const double ahead = vec_dot(path.position, back);
    return (struct meeting){
        ahead > 0 && p2_orientation(ray->from, ray->to, end) == 0 ? ahead : INFINITY, back};
}

/* The face that looks at the ray's start. It reaches slightly past its ends, so that no ray slips
 * between two edges. */
static struct meeting meet_face(const struct ray *ray, const struct p2_piece *piece)
{
    vec along = vec_sub(piece->b, piece->a), start = vec_sub(ray->from, piece->a);
    vec normal = vec_unit(vec_scale(vec_perp(along), vec_cross(along, start)), (vec){0, 0});
    double closing = -vec_dot(ray->direction, normal);
    double distance = (vec_dot(start, normal) - piece->radius) / closing;
    double passed = vec_dot(vec_mul_add(start, ray->direction, distance), along);
    bool meets = closing > 0 && distance >= 0 &&
                 fabs(passed / vec_length_squared(along) - 0.5) <= 0.5 + 1e-12;
    return (struct meeting){meets ? distance : INFINITY, normal};
}

static struct meeting nearer(struct meeting first, struct meeting second)
{
    return second.distance < first.distance ? second : first;
}

static struct meeting meet_piece(const struct ray *ray, struct p2_piece piece)
{
    if (vec_length(p2_from_segment(piece.a, piece.b, ray->from)) <= piece.radius)
        return no_meeting;
    const struct meeting face = meet_face(ray, &piece);
    if (piece.radius == 0 && face.distance < INFINITY)
        return face;
    return nearer(
        face, nearer(meet_end(ray, piece.a, piece.radius), meet_end(ray, piece.b, piece.radius)));
}

/* `side` is 1 for the outer face, which a ray meets as it enters a circle, and -1 for the inner,
 * which it meets as it leaves one. */
static struct meeting meet_band_face(const struct ray *ray, struct p2_band band, double side)
{
    const vec start = vec_sub(ray->from, band.centre);
    const double radius = band.arc.radius + side * band.radius;
    const double ahead = -vec_dot(start, ray->direction), miss = vec_cross(ray->direction, start);
    const double height = vec_length(start) - band.arc.radius;
    const bool clear = side * height > band.radius;
    if (radius <= 0 || fabs(miss) > radius || !(side > 0 ? clear && ahead > 0 : clear || ahead > 0))
        return no_meeting;
    const double past = -side * sqrt((radius - miss) * (radius + miss));
    const vec arm = vec_mul_add(vec_scale(ray->direction, past), vec_perp(ray->direction), miss);
    if (!p2_band_spans(band, arm))
        return no_meeting;
    return (struct meeting){p2_max(ahead + past, 0), vec_unit(vec_scale(arm, side), arm)};
}

/* A ray that starts within a band may leave it and meet it again. From there it can also come upon
 * the half of a round end that lies buried in the band, which does not count. */
static struct meeting meet_band(const struct ray *ray, struct p2_band band)
{
    struct meeting first = nearer(meet_band_face(ray, band, 1), meet_band_face(ray, band, -1));
    const bool within = p2_band_distance(band, ray->from) <= band.radius;
    for (int i = 0; i < 2 && !p2_is_whole_circle(band.arc); i++) {
        const struct meeting end = meet_end(ray, p2_band_end(band, i), band.radius);
        const vec point = vec_mul_add(ray->from, ray->direction, p2_min(end.distance, ray->length));
        if (!within ||
            (end.distance > 0 && p2_band_distance(band, point) >= band.radius * (1 - 1e-9)))
            first = nearer(first, end);
    }
    return first;
}

/* Of two parts at one distance, the one that was added first wins. */
static bool wins(const struct ray *ray, double distance, uint32_t slot, uint32_t part)
{
    if (distance != ray->limit || ray->slot == P2_NONE)
        return distance <= ray->limit;
    return slot == ray->slot ? part < ray->part
                             : p2_rank_of(ray->world, slot) < p2_rank_of(ray->world, ray->slot);
}

/* Rounding may put a meeting just short of its part's tight box. It then counts as at the box, or
 * else the order of the search would decide whether it is found. */
static bool cast_at(void *context, uint32_t slot, uint32_t part, struct p2_aabb box)
{
    struct ray *ray = context;
    const phys2d_world *world = ray->world;
    if (part == P2_INSIDE || !p2_passes(world, slot, ray->filter))
        return true;
    struct meeting first;
    if (part == P2_CURVE) {
        first = meet_band(ray, p2_band_of(world, slot));
    } else {
        const struct p2_piece piece = p2_piece_at(world, slot, part);
        first = meet_piece(ray, piece);
        box = p2_segment_aabb(piece.a, piece.b, piece.radius);
    }
    const double distance = p2_max(first.distance, entry_into(ray, box));
    if (wins(ray, distance, slot, part) && !p2_fills(world, slot, ray->from)) {
        ray->nearest = first;
        ray->slot = slot;
        ray->part = part;
        ray->limit = distance;
    }
    return true;
}

static double finite_inverse(double value)
{
    return fabs(value) > 1e-290 ? 1 / value : 1e290;
}

phys2d_status phys2d_world_cast(const phys2d_world *world, phys2d_vec from, phys2d_vec to,
                                unsigned which, uint64_t layers, phys2d_hit *hit)
{
    if (!world || !hit || !p2_can_search_between(from, to))
        return PHYS2D_ERR_RANGE;
    const double length = vec_length(vec_sub(to, from));
    const vec direction = vec_unit(vec_sub(to, from), (vec){1, 0});
    struct ray ray = {.world = world,
                      .filter = {which, layers},
                      .from = from,
                      .to = to,
                      .direction = direction,
                      .inverse = {finite_inverse(direction.x), finite_inverse(direction.y)},
                      .length = length,
                      .nearest = {length, {0, 0}},
                      .slot = P2_NONE,
                      .limit = length};
    if (!p2_search(world, (struct p2_search){entry_into, cast_at, &ray, &ray.limit}))
        return PHYS2D_ERR_MEMORY;
    phys2d_hit found = {sizeof found, {0}, to, ray.nearest.normal, ray.nearest.distance};
    if (ray.slot != P2_NONE) {
        found.body = p2_id_of(world, ray.slot);
        found.point = vec_mul_add(from, ray.direction, found.distance);
    }
    return p2_record_copy(hit, &found);
}
