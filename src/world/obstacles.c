#include "world/obstacles.h"
#include "world/arcs.h"

static bool add_edge(phys2d_world *world, struct p2_obstacle edge)
{
    bool solid = world->bodies.at[edge.body].role == PHYS2D_SOLID;
    return p2_tree_add(solid ? &world->fixed_tree : &world->sensor_tree,
                       p2_segment_aabb(edge.a, edge.b, edge.radius),
                       (uint32_t)world->obstacles.count) &&
           P2_PUSH(world->obstacles, edge);
}

/* The true curve of an arc is a point at its centre, with the bound of its chords and their bulge.
 */
static bool add_curve(phys2d_world *world, const struct p2_outline *arc, struct p2_aabb chords)
{
    vec centre = vec_add(arc->anchor, arc->shift);
    double margin = arc->radius + arc->arc_radius / P2_ARC_CHORDS;
    return p2_tree_add(&world->fixed_tree, p2_segment_aabb(chords.low, chords.high, margin),
                       (uint32_t)world->obstacles.count) &&
           P2_PUSH(world->obstacles,
                   (struct p2_obstacle){centre, centre, arc->radius, arc->bounce, arc->friction,
                                        arc->body, P2_CURVE_PIECE});
}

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
        if (!add_edge(world, edge))
            return false;
        box = p2_aabb_union(box, p2_segment_aabb(edge.a, edge.b, 0));
    }
    if (body->kind == PHYS2D_ARC && body->role == PHYS2D_SOLID)
        return add_curve(world, outline, box);
    return body->role == PHYS2D_SOLID || !(body->flags & PHYS2D_FILLED) ||
           add_edge(world,
                    (struct p2_obstacle){
                        .a = box.low, .b = box.high, .body = outline->body, .number = P2_NONE});
}

static bool add_fixed(phys2d_world *world)
{
    world->obstacles.count = 0;
    p2_tree_clear(&world->fixed_tree);
    p2_tree_clear(&world->sensor_tree);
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
        if (!add_edge(world, edge))
            return false;
    }
    return p2_tree_build(&world->fixed_tree) && p2_tree_build(&world->sensor_tree);
}

bool p2_update_obstacles(phys2d_world *world)
{
    P2_ASSERT(!world->unsorted);
    world->obstacles_stale = world->obstacles_stale && !add_fixed(world);
    return !world->obstacles_stale;
}
