#include "query/piece.h"

static struct p2_pieces one_piece(vec a, vec b, double radius, uint32_t slot)
{
    return (struct p2_pieces){.piece = {a, b, radius, slot, 0}, .count = 1};
}

struct p2_pieces p2_pieces_of(const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    if (body->kind == PHYS2D_BALL) {
        const struct p2_ball *ball = &world->balls.at[body->index];
        return one_piece(ball->position, ball->position, ball->radius, slot);
    }
    if (body->kind == PHYS2D_LINK) {
        const struct p2_link *link = &world->links.at[body->index];
        return one_piece(p2_ball_in(world, link->a)->position, p2_ball_in(world, link->b)->position,
                         link->radius, slot);
    }
    if (p2_is_joint(body->kind)) {
        const struct p2_joint *joint = &world->joints.at[body->index];
        return one_piece(p2_joint_point(world, joint, 0), p2_joint_point(world, joint, 1),
                         joint->radius, slot);
    }
    const struct p2_outline *outline = &world->outlines.at[body->index];
    const vec *points = &world->points.at[outline->first_point];
    vec turn = p2_rotation(outline->angle);
    vec start = p2_outline_to_world(outline, turn, points[0]);
    return (struct p2_pieces){
        {start, start, outline->radius, slot, 0}, 0, p2_edge_count(outline), outline, points, turn};
}

bool p2_next_piece(struct p2_pieces *walk)
{
    if (walk->done == walk->count)
        return false;
    walk->piece.edge = walk->done++;
    if (walk->outline) {
        vec laid = walk->points[walk->done % walk->outline->point_count];
        walk->piece.a = walk->piece.b;
        walk->piece.b = p2_outline_to_world(walk->outline, walk->turn, laid);
    }
    return true;
}

struct p2_piece p2_piece_at(const phys2d_world *world, uint32_t slot, uint32_t edge)
{
    struct p2_pieces walk = p2_pieces_of(world, slot);
    P2_ASSERT(edge < walk.count);
    walk.done = edge;
    if (walk.outline)
        walk.piece.b = p2_outline_to_world(walk.outline, walk.turn, walk.points[edge]);
    p2_next_piece(&walk);
    return walk.piece;
}

bool p2_is_dynamic(const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    if (body->kind == PHYS2D_BALL)
        return !(world->balls.at[body->index].flags & P2_FIXED);
    return p2_joins(body->kind) || p2_outline_is_free(&world->outlines.at[body->index]);
}
