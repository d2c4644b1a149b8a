#include "world/obstacles.h"
#include "world/world.h"

static bool is_motor(const struct p2_outline *outline)
{
    return !(outline->flags & P2_FIXED) && !p2_outline_is_free(outline);
}

/* The swept AABB of a motor's edge. No point leaves its circle about the anchor. */
static struct p2_aabb swept_aabb(const struct p2_outline *motor, const struct p2_obstacle *edge,
                                 double dt)
{
    vec hub = vec_add(motor->anchor, motor->shift), travel = vec_scale(motor->velocity, dt);
    double arm = p2_max(vec_length(vec_sub(edge->a, hub)), vec_length(vec_sub(edge->b, hub)));
    double turn = fabs(motor->spin) * dt;
    struct p2_aabb box = turn < 1 ? p2_segment_aabb(edge->a, edge->b, edge->radius + turn * arm)
                                  : p2_segment_aabb(hub, hub, edge->radius + arm);
    return p2_aabb_union(box,
                         (struct p2_aabb){vec_add(box.low, travel), vec_add(box.high, travel)});
}

static bool add_edge(phys2d_world *world, struct p2_obstacle edge, double dt)
{
    struct p2_tree *tree = &world->motor_tree;
    struct p2_aabb box = p2_segment_aabb(edge.a, edge.b, edge.radius);
    if (edge.motor != P2_NONE)
        box = swept_aabb(&world->outlines.at[edge.motor], &edge, dt);
    else if (world->bodies.at[edge.body].role == PHYS2D_SOLID)
        tree = &world->fixed_tree;
    else
        tree = &world->sensor_tree;
    edge.key = (world->bodies.at[edge.body].first_key + edge.key) & ~P2_OBSTACLE_KEY;
    return p2_tree_add(tree, box, (uint32_t)world->obstacles.count) &&
           P2_PUSH(world->obstacles, edge);
}

static bool add_outline(phys2d_world *world, size_t index, double dt)
{
    const struct p2_outline *outline = &world->outlines.at[index];
    const vec *points = world->points.at + outline->first_point;
    vec turn = p2_rotation(outline->angle);
    for (uint32_t i = 0; i < p2_edge_count(outline); i++) {
        struct p2_obstacle edge = {
            .a = p2_outline_to_world(outline, turn, points[i]),
            .b = p2_outline_to_world(outline, turn, points[(i + 1) % outline->point_count]),
            .radius = outline->radius,
            .bounce = outline->bounce,
            .friction = outline->friction,
            .body = outline->body,
            .key = i,
            .motor = is_motor(outline) ? (uint32_t)index : P2_NONE};
        if (!add_edge(world, edge, dt))
            return false;
    }
    return true;
}

static bool add_fixed(phys2d_world *world)
{
    world->obstacles.count = 0;
    p2_tree_clear(&world->fixed_tree);
    p2_tree_clear(&world->sensor_tree);
    for (size_t i = world->moving_outlines; i < world->outlines.count; i++)
        if (!add_outline(world, i, 0))
            return false;
    for (size_t i = 0; i < world->fixed_balls; i++) {
        const struct p2_ball *peg = &world->balls.at[i];
        struct p2_obstacle edge = {.a = peg->position,
                                   .b = peg->position,
                                   .radius = peg->radius,
                                   .bounce = world->ball_properties.at[i].bounce,
                                   .friction = world->ball_properties.at[i].friction,
                                   .body = peg->body,
                                   .motor = P2_NONE};
        if (!add_edge(world, edge, 0))
            return false;
    }
    world->fixed_obstacles = world->obstacles.count;
    return p2_tree_build(&world->fixed_tree) && p2_tree_build(&world->sensor_tree);
}

bool p2_update_obstacles(phys2d_world *world, double dt)
{
    P2_ASSERT(!world->unsorted);
    if (world->obstacles_stale && !add_fixed(world))
        return false;
    world->obstacles_stale = false;
    world->obstacles.count = world->fixed_obstacles;
    p2_tree_clear(&world->motor_tree);
    for (size_t i = 0; i < world->moving_outlines; i++)
        if (is_motor(&world->outlines.at[i]) && !add_outline(world, i, dt))
            return false;
    return p2_tree_build(&world->motor_tree);
}

void p2_advance_motors(phys2d_world *world, double dt)
{
    for (size_t i = 0; i < world->moving_outlines; i++) {
        struct p2_outline *outline = &world->outlines.at[i];
        if (is_motor(outline)) {
            outline->shift = vec_mul_add(outline->shift, outline->velocity, dt);
            outline->angle += outline->spin * dt;
        }
    }
}
