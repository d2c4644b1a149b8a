#include "world/obstacles.h"
#include "world/arcs.h"
#include "world/overlays.h"

/* The true curve of an arc follows its chords, as a point at its centre. */
static bool add_outline(phys2d_world *world, const struct p2_outline *outline)
{
    const vec *points = world->points.at + outline->first_point;
    const struct p2_body *body = &world->bodies.at[outline->body];
    vec turn = p2_rotation(outline->angle);
    struct p2_aabb box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < p2_edge_count(outline); i++) {
        struct p2_obstacle edge = {
            .a = p2_outline_to_world(outline, turn, points[i]),
            .b = p2_outline_to_world(outline, turn, points[(i + 1) % outline->point_count]),
            .radius = outline->radius,
            .bounce = outline->bounce,
            .friction = outline->friction,
            .body = outline->body,
            .number = i};
        if (!P2_PUSH(world->obstacles, edge))
            return false;
        box = p2_aabb_union(box, p2_segment_aabb(edge.a, edge.b, 0));
    }
    const vec centre = vec_add(outline->anchor, outline->shift);
    if (body->kind == PHYS2D_ARC && body->role == PHYS2D_SOLID)
        return P2_PUSH(world->obstacles,
                       (struct p2_obstacle){centre, centre, outline->radius, outline->bounce,
                                            outline->friction, outline->body, P2_CURVE_PIECE});
    return body->role == PHYS2D_SOLID || !(body->flags & PHYS2D_FILLED) ||
           P2_PUSH(world->obstacles,
                   (struct p2_obstacle){
                       .a = box.low, .b = box.high, .body = outline->body, .number = P2_NONE});
}

/* A curve has the bound of its chords and their bulge. */
static bool build_trees(phys2d_world *world)
{
    struct p2_aabb chords = {0};
    p2_tree_clear(&world->fixed_tree);
    p2_tree_clear(&world->sensor_tree);
    for (uint32_t i = 0; i < world->obstacles.count; i++) {
        const struct p2_obstacle *edge = &world->obstacles.at[i];
        if (edge->body == P2_NONE)
            continue;
        const struct p2_body *body = &world->bodies.at[edge->body];
        struct p2_aabb box = p2_segment_aabb(edge->a, edge->b, 0);
        double margin = edge->radius;
        if (body->kind == PHYS2D_ARC && edge->number == P2_CURVE_PIECE) {
            box = chords;
            margin += world->outlines.at[body->index].arc_radius / P2_ARC_CHORDS;
        }
        chords = edge->number == 0 ? box : p2_aabb_union(chords, box);
        if (!p2_tree_add(body->role == PHYS2D_SOLID ? &world->fixed_tree : &world->sensor_tree,
                         p2_segment_aabb(box.low, box.high, margin), i))
            return false;
    }
    return p2_tree_build(&world->fixed_tree) && p2_tree_build(&world->sensor_tree);
}

static bool add_fixed(phys2d_world *world)
{
    world->obstacles.count = 0;
    for (size_t i = world->moving_outlines; i < world->outlines.count; i++)
        if (!add_outline(world, &world->outlines.at[i]))
            return false;
    for (size_t i = 0; i < world->fixed_balls; i++) {
        const struct p2_ball *peg = &world->balls.at[i];
        struct p2_obstacle edge = {.a = peg->position,
                                   .b = peg->position,
                                   .radius = peg->radius,
                                   .bounce = world->ball_materials.at[i].bounce,
                                   .friction = world->ball_materials.at[i].friction,
                                   .body = peg->body};
        if (!P2_PUSH(world->obstacles, edge))
            return false;
    }
    return p2_cut_covered_edges(world) && build_trees(world);
}

bool p2_update_obstacles(phys2d_world *world)
{
    P2_ASSERT(!world->unsorted);
    world->obstacles_stale = world->obstacles_stale && !add_fixed(world);
    return !world->obstacles_stale;
}
