/* The first body on a ray. */
#include "base/record.h"
#include "geometry/segments.h"
#include "geometry/time_of_impact.h"
#include "query/search.h"
#include "world/filled.h"

#include <phys2d/query.h>

struct meeting {
    double distance; /* m */
    vec normal;
};

struct ray {
    const phys2d_world *world;
    struct p2_search_filter filter;
    vec from, to, direction;
    double length; /* m */
    struct meeting nearest;
    uint32_t slot, rank; /* of the piece that it meets there */
};

static bool ray_may_meet(const struct ray *ray, struct p2_aabb box)
{
    vec half = vec_scale(vec_sub(box.high, box.low), 0.5);
    vec middle = vec_sub(vec_add(box.low, half), ray->from);
    double slack = 1e-14 * (fabs(middle.x) + fabs(middle.y) + fabs(box.low.x) + fabs(box.low.y));
    vec end = vec_mul_add(ray->from, ray->direction, ray->nearest.distance + slack);
    return p2_aabbs_overlap(box, p2_segment_aabb(ray->from, end, slack)) &&
           fabs(vec_cross(ray->direction, middle)) <=
               fabs(ray->direction.y) * half.x + fabs(ray->direction.x) * half.y + slack;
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

/* Of two pieces at one distance, the one that was added first wins. */
static bool cast_at(void *context, const struct p2_piece *piece, uint32_t rank)
{
    struct ray *ray = context;
    if (!ray_may_meet(ray, p2_piece_aabb(piece)) || piece->edge == P2_NONE ||
        !p2_passes(ray->world, piece->body, ray->filter) ||
        vec_length(p2_from_segment(piece->a, piece->b, ray->from)) <= piece->radius)
        return true;
    struct meeting first = meet_face(ray, piece);
    if (piece->radius > 0 || first.distance == INFINITY)
        first = nearer(first, nearer(meet_end(ray, piece->a, piece->radius),
                                     meet_end(ray, piece->b, piece->radius)));
    const bool wins = first.distance < ray->nearest.distance ||
                      (first.distance == ray->nearest.distance && rank < ray->rank);
    if (wins && !p2_fills(ray->world, piece->body, ray->from)) {
        ray->nearest = first;
        ray->slot = piece->body;
        ray->rank = rank;
    }
    return true;
}

static void search_tree(struct ray *ray)
{
    const struct p2_tree *tree = &ray->world->piece_tree;
    for (uint32_t i = 0; i < tree->nodes.count;) {
        const struct p2_tree_node *node = &tree->nodes.at[i];
        const bool near = ray_may_meet(ray, node->box);
        i = near ? i + 1 : node->skip;
        if (near && node->item != P2_NONE)
            cast_at(ray, &ray->world->indexed_pieces.at[node->item], node->item);
    }
}

phys2d_status phys2d_world_cast(const phys2d_world *world, phys2d_vec from, phys2d_vec to,
                                unsigned which, uint64_t layers, phys2d_hit *hit)
{
    if (!world || !hit || !p2_can_search_between(from, to))
        return PHYS2D_ERR_RANGE;
    const double length = vec_length(vec_sub(to, from));
    struct ray ray = {
        world,  {which, layers},  from,    to,     vec_unit(vec_sub(to, from), (vec){1, 0}),
        length, {length, {0, 0}}, P2_NONE, P2_NONE};
    if (p2_index_if_worthwhile(world))
        search_tree(&ray);
    else
        p2_scan_pieces(world, cast_at, &ray);
    phys2d_hit found = {sizeof found, {0}, to, ray.nearest.normal, ray.nearest.distance};
    if (ray.slot != P2_NONE) {
        found.body = p2_id_of(world, ray.slot);
        found.point = vec_mul_add(from, ray.direction, found.distance);
    }
    return p2_record_copy(hit, &found);
}
