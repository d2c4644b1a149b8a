#include "query/search.h"
#include "base/record.h"
#include "geometry/segments.h"
#include "query/piece.h"
#include "world/filled.h"
#include "world/ranges.h"

/* Building the tree costs about half as much as this many passes over the bodies. */
enum { SCANS_PER_BUILD = 16 };

static unsigned class_of(const struct p2_body *body)
{
    if (body->kind == PHYS2D_BALL)
        return PHYS2D_FIND_BALLS;
    if (p2_joins(body->kind))
        return PHYS2D_FIND_LINKS;
    return body->flags & PHYS2D_WALL ? PHYS2D_FIND_WALLS : PHYS2D_FIND_OUTLINES;
}

static bool can_move(const phys2d_world *world, uint32_t slot)
{
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    return phys2d_body_motion(world, p2_id_of(world, slot), &motion) == PHYS2D_OK &&
           motion.can_move;
}

bool p2_is_sought(const phys2d_world *world, uint32_t slot, unsigned which)
{
    return (which & class_of(&world->bodies.at[slot])) &&
           (!(which & PHYS2D_FIND_SOLID) || p2_can_be_hit(world, slot)) &&
           (!(which & PHYS2D_FIND_MOVABLE) || can_move(world, slot));
}

struct filter {
    unsigned which;
    uint64_t layers;
};

static bool passes(const phys2d_world *world, uint32_t slot, struct filter filter)
{
    return (filter.layers & PHYS2D_LAYER_BIT(world->bodies.at[slot].layer)) &&
           p2_is_sought(world, slot, filter.which);
}

static bool index_piece(phys2d_world *world, struct p2_piece piece)
{
    return p2_tree_add(&world->piece_tree, p2_segment_aabb(piece.a, piece.b, piece.radius),
                       (uint32_t)world->indexed_pieces.count) &&
           P2_PUSH(world->indexed_pieces, piece);
}

/* The inside of a filled polygon is one more piece, with no edge, across its AABB. */
static bool index_body(phys2d_world *world, uint32_t slot)
{
    struct p2_aabb box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (struct p2_pieces walk = p2_pieces_of(world, slot); p2_next_piece(&walk);) {
        box = p2_aabb_union(box, p2_segment_aabb(walk.piece.a, walk.piece.b, 0));
        if (!index_piece(world, walk.piece))
            return false;
    }
    return !(world->bodies.at[slot].flags & PHYS2D_FILLED) ||
           index_piece(world, (struct p2_piece){box.low, box.high, 0, slot, P2_NONE});
}

/* The tree is no part of the world's state, and one thread at a time uses a world. */
static phys2d_world *without_stale_tree(const phys2d_world *seen)
{
    phys2d_world *world = (phys2d_world *)seen;
    if (!world->indexed) {
        p2_tree_clear(&world->piece_tree);
        world->scans = 0;
        world->indexed = true;
    }
    return world;
}

static bool update_index(const phys2d_world *seen)
{
    phys2d_world *world = without_stale_tree(seen);
    if (world->piece_tree.nodes.count > 0)
        return true;
    world->indexed_pieces.count = 0;
    p2_tree_clear(&world->piece_tree);
    for (uint32_t slot = world->first_body; slot != P2_NONE; slot = world->bodies.at[slot].next)
        if (!index_body(world, slot))
            return false;
    return p2_tree_build(&world->piece_tree);
}

bool p2_index_if_worthwhile(const phys2d_world *seen)
{
    phys2d_world *world = without_stale_tree(seen);
    if (world->piece_tree.nodes.count == 0 && ++world->scans % SCANS_PER_BUILD == 0)
        (void)update_index(world);
    return world->piece_tree.nodes.count > 0;
}

struct ray {
    vec from, direction;
    double length; /* m, as far as the nearest hit so far */
    vec normal;    /* there */
};

static bool ray_may_meet(const struct ray *ray, struct p2_aabb box)
{
    vec half = vec_scale(vec_sub(box.high, box.low), 0.5);
    vec middle = vec_sub(vec_add(box.low, half), ray->from);
    double slack = 1e-14 * (fabs(middle.x) + fabs(middle.y) + fabs(box.low.x) + fabs(box.low.y));
    vec end = vec_mul_add(ray->from, ray->direction, ray->length);
    return p2_aabbs_overlap(box, p2_segment_aabb(ray->from, end, slack)) &&
           fabs(vec_cross(ray->direction, middle)) <=
               fabs(ray->direction.y) * half.x + fabs(ray->direction.x) * half.y + slack;
}

/* A piece is two round ends and the face that looks at the ray's start. The face reaches slightly
 * past its ends, so that no ray slips between two edges. Returns whether the ray was shortened. */
static bool cast_at(struct ray *ray, const struct p2_piece *piece)
{
    if (vec_length(p2_from_segment(piece->a, piece->b, ray->from)) <= piece->radius)
        return false;
    bool meets = false;
    for (size_t i = 0; i < 2 && piece->radius > 0; i++) {
        struct p2_path path = {vec_sub(ray->from, i ? piece->b : piece->a), ray->direction, {0, 0}};
        double distance = p2_toi_point(path, piece->radius, ray->length);
        if (distance <= ray->length) {
            *ray = (struct ray){ray->from, ray->direction, distance,
                                vec_unit(p2_path_point(path, distance), ray->normal)};
            meets = true;
        }
    }
    vec along = vec_sub(piece->b, piece->a), start = vec_sub(ray->from, piece->a);
    vec normal = vec_unit(vec_scale(vec_perp(along), vec_cross(along, start)), (vec){0, 0});
    double closing = -vec_dot(ray->direction, normal);
    double distance = (vec_dot(start, normal) - piece->radius) / closing;
    if (!(closing > 0 && distance >= 0 && distance <= ray->length))
        return meets;
    double passed = vec_dot(vec_mul_add(start, ray->direction, distance), along);
    if (fabs(passed / vec_length_squared(along) - 0.5) > 0.5 + 1e-12)
        return meets;
    ray->length = distance;
    ray->normal = normal;
    return true;
}

static bool are_in_range(vec a, vec b)
{
    return p2_vec_within(a, 2 * PHYS2D_MAX_COORDINATE) &&
           p2_vec_within(b, 2 * PHYS2D_MAX_COORDINATE);
}

phys2d_status phys2d_world_cast(const phys2d_world *world, phys2d_vec from, phys2d_vec to,
                                unsigned which, uint64_t layers, phys2d_hit *hit)
{
    if (!world || !hit || !are_in_range(from, to))
        return PHYS2D_ERR_RANGE;
    if (!update_index(world))
        return PHYS2D_ERR_MEMORY;
    struct ray ray = {
        from, vec_unit(vec_sub(to, from), (vec){1, 0}), vec_length(vec_sub(to, from)), {0, 0}};
    phys2d_id body = {0};
    for (uint32_t i = 0; i < world->piece_tree.nodes.count;) {
        const struct p2_tree_node *node = &world->piece_tree.nodes.at[i];
        bool near = ray_may_meet(&ray, node->box);
        i = near ? i + 1 : node->skip;
        if (!near || node->item == P2_NONE)
            continue;
        const struct p2_piece *piece = &world->indexed_pieces.at[node->item];
        if (piece->edge != P2_NONE && passes(world, piece->body, (struct filter){which, layers}) &&
            !p2_fills(world, piece->body, from) && cast_at(&ray, piece))
            body = p2_id_of(world, piece->body);
    }
    phys2d_hit found = {sizeof found, body,
                        body.bits ? vec_mul_add(from, ray.direction, ray.length) : to, ray.normal,
                        ray.length};
    return p2_record_copy(hit, &found);
}

static bool overlaps_box(const phys2d_world *world, const struct p2_piece *piece,
                         struct p2_aabb box)
{
    if (piece->edge == P2_NONE)
        return p2_fills(world, piece->body, box.low);
    if (p2_min(p2_distance_to_aabb(piece->a, box), p2_distance_to_aabb(piece->b, box)) <=
        piece->radius)
        return true;
    const vec corners[] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    for (size_t i = 0; i < P2_COUNT(corners); i++)
        if (vec_length(p2_from_segment(piece->a, piece->b, corners[i])) <= piece->radius ||
            phys2d_segments_meet(piece->a, piece->b, corners[i], corners[(i + 1) % 4], NULL))
            return true;
    return false;
}

/* A body's pieces are numbered in a row, so sorting them brings each body's together. */
phys2d_status phys2d_world_area(const phys2d_world *world, phys2d_vec corner, phys2d_vec opposite,
                                unsigned which, uint64_t layers, phys2d_body_visitor *visit,
                                void *context)
{
    if (!world || !visit || !are_in_range(corner, opposite))
        return PHYS2D_ERR_RANGE;
    struct p2_aabb box = p2_segment_aabb(corner, opposite, 0);
    p2_indices found = {0};
    bool ready = update_index(world);
    const struct p2_piece *pieces = world->indexed_pieces.at;
    for (uint32_t cursor = 0, i;
         ready && (i = p2_tree_next(&world->piece_tree, box, &cursor)) != P2_NONE;)
        if (passes(world, pieces[i].body, (struct filter){which, layers}) &&
            overlaps_box(world, &pieces[i], box))
            ready = P2_PUSH(found, i);
    p2_sort_indices(&found);
    for (size_t i = 0; ready && i < found.count; i++) {
        uint32_t slot = pieces[found.at[i]].body;
        if ((i == 0 || slot != pieces[found.at[i - 1]].body) &&
            !visit(context, p2_id_of(world, slot)))
            break;
    }
    P2_FREE(found);
    return ready ? PHYS2D_OK : PHYS2D_ERR_MEMORY;
}
