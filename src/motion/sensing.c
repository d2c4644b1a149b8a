/* A ball's path is tested exactly. An outline's is cut into short pieces, over each of which its
 * corners move along chords and its edges stay where the piece began. */
#include "motion/sensing.h"
#include "world/sensors.h"

static bool sense_outline_piece(struct p2_bodies *bodies, uint32_t body, double from, double to)
{
    phys2d_world *world = bodies->world;
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    const vec *points = world->points.at + outline->first_point;

    /* What rests on a floor may lie a hair above it, and still meets a sensor laid there. */
    const double radius = bodies->states.at[body].radius * (1 + P2_DEAD_BAND);
    struct p2_motion start = p2_motion_at(bodies, body, from), end = p2_motion_at(bodies, body, to);
    vec before = p2_rotation_of(bodies, body, start.angle);
    vec after = p2_rotation_of(bodies, body, end.angle);
    for (uint32_t i = 0; i < outline->point_count; i++) {
        vec arm = vec_sub(points[i], outline->anchor);
        vec next = vec_sub(points[(i + 1) % outline->point_count], outline->anchor);
        vec corner = vec_add(start.path.position, vec_rotate(arm, before));
        vec chord = vec_sub(vec_add(end.path.position, vec_rotate(arm, after)), corner);
        struct p2_path path = {corner, vec_scale(chord, 1 / (to - from)), {0, 0}};
        if (!p2_sense_path(world, outline->body, radius, path, from, to))
            return false;
        if (i < p2_edge_count(outline) &&
            !p2_sense_edge(world, outline->body, radius, corner,
                           vec_add(start.path.position, vec_rotate(next, before)), from, to))
            return false;
    }
    return !(world->bodies.at[outline->body].flags & PHYS2D_FILLED) ||
           p2_sense_cover(world, outline->body, (struct p2_pose){start.path.position, start.angle},
                          from, to);
}

/* No piece is longer than a substep, or moves the outline further than its own radius. */
static bool sense_outline(struct p2_bodies *bodies, uint32_t body, double from, double to)
{
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    struct p2_motion motion = p2_motion_at(bodies, body, from);
    double radius = bodies->states.at[body].radius, dt = to - from;
    uint32_t cursor = 0;
    if (p2_tree_next(&bodies->world->sensor_tree,
                     p2_path_aabb(motion.path, dt, outline->extent + radius), &cursor) == P2_NONE)
        return true;
    double speed = vec_length(motion.path.velocity) + fabs(motion.spin) * outline->extent;
    double wanted = p2_max(P2_SLICE * dt / bodies->dt, speed * dt / radius);
    int pieces = (int)ceil(p2_min(wanted, P2_SLICE * P2_MAX_SLICES * dt / bodies->dt));
    for (int i = 0; i < pieces; i++) {
        double begin = from + dt * i / pieces;
        double end = i + 1 < pieces ? from + dt * (i + 1) / pieces : to;
        if (end > begin && !sense_outline_piece(bodies, body, begin, end))
            return false;
    }
    return true;
}

bool p2_sense_piece(struct p2_bodies *bodies, uint32_t body, double time)
{
    double from = bodies->sensed_until.at[body];
    if (p2_flags_of(bodies, body) & (P2_IMMOVABLE | P2_REMOVED))
        return true;
    bodies->sensed_until.at[body] = time;
    if (!p2_is_ball(bodies, body))
        return sense_outline(bodies, body, from, time);
    const struct p2_ball *ball = &bodies->world->balls.at[body];
    return p2_sense_path(bodies->world, ball->body, ball->radius, p2_path_at(bodies, body, from),
                         from, time);
}

void p2_leave_with_sunk_balls(const struct p2_bodies *bodies)
{
    phys2d_world *world = bodies->world;
    for (size_t i = 0; i < world->sensor_overlaps.count; i++) {
        struct p2_sensor_overlap who = world->sensor_overlaps.at[i];
        uint32_t body = p2_body_of_slot(bodies, who.body);
        if ((p2_flags_of(bodies, body) & P2_REMOVED) &&
            world->bodies.at[who.sensor].role != PHYS2D_SINK)
            (void)p2_event_add(world, PHYS2D_LEAVE, bodies->start + bodies->dt, who.body,
                               who.sensor, p2_path_at(bodies, body, bodies->dt).position, 0);
    }
}
