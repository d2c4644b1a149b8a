#include "world/filled.h"
#include "geometry/polygon.h"
#include "world/filter.h"
#include "world/pins.h"

/* A solid ball or outline, by the points of its core. */
struct occupant {
    uint32_t slot, flags, count;
    const struct p2_outline *outline; /* NULL for a ball */
    vec centre, rotation;
    double radius;
    bool yields;
};

static const struct p2_outline *outline_in(const phys2d_world *world, uint32_t slot)
{
    return &world->outlines.at[world->bodies.at[slot].index];
}

double p2_distance_to_core(const phys2d_world *world, uint32_t slot, vec point)
{
    const struct p2_body *body = &world->bodies.at[slot];
    if (body->kind == PHYS2D_BALL)
        return vec_length(vec_sub(point, world->balls.at[body->index].position));
    const struct p2_outline *outline = outline_in(world, slot);
    const vec *points = world->points.at + outline->first_point,
              laid = p2_outline_from_world(outline, point);
    double least = INFINITY;
    for (uint32_t i = 0; i < p2_edge_count(outline); i++) {
        const vec away = p2_from_segment(points[i], points[(i + 1) % outline->point_count], laid);
        least = p2_min(least, vec_length_squared(away));
    }
    return sqrt(least);
}

bool p2_fills(const phys2d_world *world, uint32_t slot, vec point)
{
    if (!(world->bodies.at[slot].flags & PHYS2D_FILLED))
        return false;
    const struct p2_outline *outline = outline_in(world, slot);
    return p2_polygon_contains(world->points.at + outline->first_point, outline->point_count,
                               p2_outline_from_world(outline, point));
}

/* The balls, and then the outlines. */
static struct occupant occupant_at(const phys2d_world *world, size_t index)
{
    if (index < world->balls.count) {
        const struct p2_ball *ball = &world->balls.at[index];
        return (struct occupant){ball->body,
                                 ball->flags,
                                 1,
                                 NULL,
                                 ball->position,
                                 {1, 0},
                                 ball->radius,
                                 !(ball->flags & P2_FIXED)};
    }
    const struct p2_outline *outline = &world->outlines.at[index - world->balls.count];
    vec rotation = p2_rotation(outline->angle);
    return (struct occupant){outline->body,
                             outline->flags,
                             outline->point_count,
                             outline,
                             p2_outline_to_world(outline, rotation, outline->centre),
                             rotation,
                             outline->radius,
                             p2_outline_is_free(outline)};
}

static vec point_of(const phys2d_world *world, const struct occupant *body, uint32_t index)
{
    if (!body->outline)
        return body->centre;
    return p2_outline_to_world(body->outline, body->rotation,
                               world->points.at[body->outline->first_point + index % body->count]);
}

/* The path may first cross the edge's line beside the edge, and then come back through it. */
static double time_to_cross(struct p2_path path, vec a, vec b, double dt)
{
    vec along = vec_sub(b, a);
    double height = vec_cross(along, vec_sub(path.position, a));
    double rate = vec_cross(along, path.velocity), pull = vec_cross(along, path.acceleration);
    double root = rate + copysign(sqrt(p2_max(rate * rate - 2 * pull * height, 0)), rate);
    const double times[] = {-2 * height / root, -root / pull};
    for (size_t i = 0; i < 2 && rate * rate >= 2 * pull * height; i++) {
        if (!(times[i] > 0 && times[i] <= dt))
            continue;
        double passed = vec_dot(vec_sub(p2_path_point(path, times[i]), a), along);
        if (fabs(passed / vec_length_squared(along) - 0.5) <= 0.5 + 1e-9)
            return times[i];
    }
    return INFINITY;
}

double p2_next_crossing(const phys2d_world *world, uint32_t slot, struct p2_path path, double dt)
{
    struct occupant polygon = occupant_at(world, world->balls.count + world->bodies.at[slot].index);
    double first = INFINITY;
    for (uint32_t i = 0; i < polygon.count; i++)
        first = p2_min(first, time_to_cross(path, point_of(world, &polygon, i),
                                            point_of(world, &polygon, i + 1), dt));
    return first;
}

static bool is_solid(const phys2d_world *world, uint32_t slot)
{
    return world->bodies.at[slot].role == PHYS2D_SOLID;
}

static bool index_polygons(const phys2d_world *world, struct p2_tree *tree)
{
    for (uint32_t i = 0; i < world->outlines.count; i++) {
        uint32_t slot = world->outlines.at[i].body;
        if (!(world->bodies.at[slot].flags & PHYS2D_FILLED) || !is_solid(world, slot))
            continue;
        struct occupant polygon = occupant_at(world, world->balls.count + i);
        struct p2_aabb box = {polygon.centre, polygon.centre};
        for (uint32_t k = 0; k < polygon.count; k++) {
            vec point = point_of(world, &polygon, k);
            box = p2_aabb_union(box, (struct p2_aabb){point, point});
        }
        if (!p2_tree_add(tree, box, i))
            return false;
    }
    return p2_tree_build(tree);
}

/* A fixed thing within a polygon that swings on a pivot is its axle. */
static bool is_buried(const phys2d_world *world, const struct occupant *body,
                      const struct occupant *polygon)
{
    bool strikes = body->yields || (polygon->yields && !(polygon->flags & P2_PIVOTED));
    if (!strikes || body->slot == polygon->slot || !is_solid(world, body->slot) ||
        !p2_may_meet(world, p2_id_of(world, body->slot), p2_id_of(world, polygon->slot)))
        return false;
    for (uint32_t i = 0; i < body->count; i++)
        if (!p2_fills(world, polygon->slot, point_of(world, body, i)))
            return false;
    return !p2_are_jointed(world, body->slot, polygon->slot);
}

/* Finds a polygon that holds every point of a body's core. */
static bool find_holder(const phys2d_world *world, const struct p2_tree *tree,
                        const struct occupant *body, struct occupant *polygon)
{
    vec point = point_of(world, body, 0);
    for (uint32_t cursor = 0, i;
         (i = p2_tree_next(tree, (struct p2_aabb){point, point}, &cursor)) != P2_NONE;) {
        *polygon = occupant_at(world, world->balls.count + i);
        if (is_buried(world, body, polygon))
            return true;
    }
    return false;
}

static bool reaches_out(const phys2d_world *world, const struct occupant *body,
                        const struct occupant *polygon)
{
    for (uint32_t i = 0; i < polygon->count; i++) {
        vec a = point_of(world, polygon, i), b = point_of(world, polygon, i + 1);
        for (uint32_t k = 0; k < body->count; k++)
            if (vec_length(p2_from_segment(a, b, point_of(world, body, k))) <
                body->radius - polygon->radius)
                return true;
    }
    return false;
}

bool p2_visit_buried(const phys2d_world *world, p2_buried_visitor *visit, void *context)
{
    struct p2_tree tree = {0};
    struct p2_pins pins = {0};
    bool ready = world->filled == 0 || (index_polygons(world, &tree) && p2_find_pins(&pins, world));
    for (size_t i = 0; ready && world->filled > 0 && i < world->balls.count + world->outlines.count;
         i++) {
        struct occupant body = occupant_at(world, i), polygon;
        if (find_holder(world, &tree, &body, &polygon) && !reaches_out(world, &body, &polygon) &&
            !p2_share_pin(&pins, body.slot, polygon.slot))
            visit(context, p2_id_of(world, body.slot), p2_id_of(world, polygon.slot));
    }
    p2_tree_free(&tree);
    p2_pins_free(&pins);
    return ready;
}

/* The move that takes a body over the nearest edge that has room beyond it; zero if none has. */
static vec way_out(const phys2d_world *world, const struct p2_tree *tree,
                   const struct occupant *body, const struct occupant *polygon)
{
    struct p2_aabb room = {{0, 0}, world->settings.size};
    vec best = {0, 0};
    for (uint32_t i = 0; i < polygon->count; i++) {
        vec a = point_of(world, polygon, i), b = point_of(world, polygon, i + 1);
        vec depth = p2_from_segment(a, b, body->centre);
        vec normal = vec_unit(vec_perp(vec_sub(b, a)), depth);
        if (vec_is_zero(depth) &&
            p2_fills(world, polygon->slot, vec_mul_add(body->centre, normal, PHYS2D_MIN_RADIUS)))
            normal = vec_scale(normal, -1);
        vec out = vec_unit(vec_scale(depth, -1), normal);
        double behind = 0;
        for (uint32_t k = 0; k < body->count; k++)
            behind = p2_max(behind, vec_dot(vec_sub(body->centre, point_of(world, body, k)), out));
        vec move = vec_scale(out, vec_length(depth) + behind + body->radius + polygon->radius);
        struct occupant moved = *body, other;
        moved.outline = NULL;
        moved.count = 1;
        moved.centre = vec_add(body->centre, move);
        if ((vec_is_zero(best) || vec_length_squared(move) < vec_length_squared(best)) &&
            (!world->settings.walls ||
             p2_aabbs_overlap(room, (struct p2_aabb){moved.centre, moved.centre})) &&
            !find_holder(world, tree, &moved, &other))
            best = move;
    }
    return best;
}

static vec *place_of(phys2d_world *world, uint32_t slot, uint32_t **flags)
{
    const struct p2_body *body = &world->bodies.at[slot];
    bool is_ball = body->kind == PHYS2D_BALL;
    *flags = is_ball ? &world->balls.at[body->index].flags : &world->outlines.at[body->index].flags;
    return is_ball ? &world->balls.at[body->index].position
                   : &world->outlines.at[body->index].shift;
}

/* What hangs from a link, a joint or a pivot cannot simply be put elsewhere. */
bool p2_evict_buried(phys2d_world *world)
{
    struct p2_tree *tree = &world->filled_tree;
    p2_tree_clear(tree);
    if (!index_polygons(world, tree))
        return false;
    for (size_t i = 0; i < world->balls.count + world->outlines.count; i++) {
        struct occupant body = occupant_at(world, i), polygon;
        if (!body.yields || (body.flags & (P2_LINKED | P2_PIVOTED)) ||
            !find_holder(world, tree, &body, &polygon))
            continue;
        uint32_t *flags = NULL;
        vec *place = place_of(world, body.slot, &flags);
        if (!P2_PUSH(world->evictions, (struct p2_eviction){body.slot, *place}))
            return false;
        *place = vec_add(*place, way_out(world, tree, &body, &polygon));
        *flags |= P2_OVERLAPPED | P2_SPAWNED;
        p2_wake(flags);
    }
    return true;
}

void p2_undo_evictions(phys2d_world *world)
{
    uint32_t *flags = NULL;
    for (size_t i = 0; i < world->evictions.count; i++)
        *place_of(world, world->evictions.at[i].slot, &flags) = world->evictions.at[i].from;
}
