/* The pieces, who is in the cast, and what passes to and from the rig. */
#include "step/casting.h"

/* A guess at how far a body gets allows for its speed to grow by this factor. A guess that proves
 * short costs only a second try. */
#define HASTE 2.0

/* Of a radius: the least that any body is expected to move. */
#define STIR 0.1

static double guess_travel(const phys2d_world *world, double speed, double radius, double span)
{
    return HASTE * (speed + vec_length(world->settings.gravity) * span) * span + STIR * radius;
}

bool p2_casting_enrol(struct p2_casting *casting, struct p2_role *role)
{
    if (role->cast)
        return true;
    role->cast = true;
    casting->size++;
    for (uint32_t i = role->first_piece;
         i < casting->pieces.count && p2_role_of(casting, &casting->pieces.at[i]) == role; i++)
        if (!P2_PUSH(casting->fresh, i))
            return false;
    return true;
}

static bool list_ball(struct p2_casting *casting, const phys2d_world *world, uint32_t index,
                      double span)
{
    const struct p2_ball *ball = &world->balls.at[index];
    casting->balls.at[index] =
        (struct p2_role){false, (uint32_t)casting->pieces.count,
                         guess_travel(world, vec_length(ball->velocity), ball->radius, span)};
    struct p2_capsule capsule = {ball->position, ball->position, ball->radius};
    return P2_PUSH(casting->pieces, (struct p2_cast_piece){capsule, P2_BALL_PIECE, index, true}) &&
           ((ball->flags & P2_ASLEEP) || p2_casting_enrol(casting, &casting->balls.at[index]));
}

static bool list_outline(struct p2_casting *casting, const phys2d_world *world, uint32_t index,
                         double span)
{
    const struct p2_outline *outline = &world->outlines.at[index];
    const vec *points = world->points.at + outline->first_point, turn = p2_turn(outline->angle);
    double turning = p2_min(fabs(outline->spin), 1 / span) * outline->extent;
    casting->outlines.at[index] = (struct p2_role){
        false, (uint32_t)casting->pieces.count,
        guess_travel(world, vec_length(outline->velocity) + turning, outline->radius, span)};
    for (uint32_t i = 0; i < p2_edge_count(outline); i++) {
        struct p2_capsule capsule = {
            p2_outline_place(outline, turn, points[i]),
            p2_outline_place(outline, turn, points[(i + 1) % outline->point_count]),
            outline->radius};
        if (!P2_PUSH(casting->pieces, (struct p2_cast_piece){capsule, P2_EDGE_PIECE, index, true}))
            return false;
    }
    return (outline->flags & P2_ASLEEP) || p2_casting_enrol(casting, &casting->outlines.at[index]);
}

/* A link goes as far as the farther of its balls. */
static void follow_ends(struct p2_casting *casting, const phys2d_world *world, uint32_t index)
{
    const struct p2_link *link = &world->links.at[index];
    casting->links.at[index].travel =
        p2_max(casting->balls.at[world->bodies.at[link->a].index].travel,
               casting->balls.at[world->bodies.at[link->b].index].travel);
}

static bool list_link(struct p2_casting *casting, const phys2d_world *world, uint32_t index)
{
    const struct p2_link *link = &world->links.at[index];
    uint32_t a = world->bodies.at[link->a].index, b = world->bodies.at[link->b].index;
    struct p2_cast_piece piece = {
        {world->balls.at[a].position, world->balls.at[b].position, link->radius},
        P2_LINK_PIECE,
        index,
        !(link->flags & P2_GHOST)};
    casting->links.at[index] = (struct p2_role){.first_piece = (uint32_t)casting->pieces.count};
    follow_ends(casting, world, index);
    bool awake = casting->balls.at[a].cast || casting->balls.at[b].cast;
    return P2_PUSH(casting->pieces, piece) &&
           (!awake || p2_casting_enrol(casting, &casting->links.at[index]));
}

static bool list_pieces(struct p2_casting *casting, const phys2d_world *world, double span)
{
    for (uint32_t i = (uint32_t)world->fixed_balls; i < world->balls.count; i++) {
        uint32_t flags = world->balls.at[i].flags & (P2_LINKED | P2_GONE);
        casting->loose += flags == 0;
        if (flags == P2_LINKED && !list_ball(casting, world, i, span))
            return false;
    }
    for (uint32_t i = 0; i < world->moving_outlines; i++)
        if (p2_outline_is_free(&world->outlines.at[i]) && !list_outline(casting, world, i, span))
            return false;
    for (uint32_t i = 0; i < world->links.count; i++)
        if (!(world->links.at[i].flags & P2_GONE) && !list_link(casting, world, i))
            return false;
    return true;
}

bool p2_casting_begin(struct p2_casting *casting, const phys2d_world *world, double span)
{
    casting->pieces.count = casting->fresh.count = casting->loose = casting->size = 0;
    if (!P2_RESIZE(casting->balls, world->balls.count) ||
        !P2_RESIZE(casting->outlines, world->moving_outlines) ||
        !P2_RESIZE(casting->links, world->links.count))
        return false;
    P2_ZERO(casting->balls);
    P2_ZERO(casting->outlines);
    P2_ZERO(casting->links);
    if (!list_pieces(casting, world, span))
        return false;
    p2_tree_clear(&casting->waiting);
    for (uint32_t i = 0; i < casting->pieces.count; i++) {
        const struct p2_cast_piece *piece = &casting->pieces.at[i];
        if (!p2_role_of(casting, piece)->cast &&
            !p2_tree_add(&casting->waiting, p2_capsule_box(piece->capsule), i))
            return false;
    }
    return p2_tree_build(&casting->waiting);
}

bool p2_casting_add_ball(struct p2_casting *casting, const phys2d_world *world, uint32_t index,
                         double span)
{
    if (casting->balls.at[index].cast)
        return true;
    casting->loose--;
    return list_ball(casting, world, index, span) &&
           p2_casting_enrol(casting, &casting->balls.at[index]);
}

bool p2_casting_add_all(struct p2_casting *casting, const phys2d_world *world, double span)
{
    for (size_t i = 0; i < casting->pieces.count; i++)
        if (!p2_casting_enrol(casting, p2_role_of(casting, &casting->pieces.at[i])))
            return false;
    for (uint32_t i = (uint32_t)world->fixed_balls; i < world->balls.count; i++)
        if (!(world->balls.at[i].flags & (P2_LINKED | P2_GONE)) &&
            !p2_casting_add_ball(casting, world, i, span))
            return false;
    return true;
}

static bool list_cast(p2_indices *list, const struct p2_role *roles, size_t count)
{
    list->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (roles[i].cast && !P2_PUSH(*list, i))
            return false;
    return true;
}

bool p2_casting_call(struct p2_casting *casting, struct p2_flock *flock)
{
    struct p2_cast *cast = &casting->cast;
    phys2d_world *world = flock->world;
    cast->bonds.count = 0;
    if (!list_cast(&cast->balls, casting->balls.at, casting->balls.count) ||
        !list_cast(&cast->outlines, casting->outlines.at, casting->outlines.count) ||
        !list_cast(&cast->links, casting->links.at, casting->links.count))
        return false;
    for (size_t i = 0; i < cast->balls.count; i++)
        world->balls.at[cast->balls.at[i]].flags &= ~(uint32_t)P2_ASLEEP;
    for (size_t i = 0; i < cast->outlines.count; i++)
        world->outlines.at[cast->outlines.at[i]].flags &= ~(uint32_t)P2_ASLEEP;
    for (size_t i = 0; i < flock->tracks.count; i++)
        if (casting->balls.at[flock->tracks.at[i].home].cast)
            flock->tracks.at[i].flags |= P2_RIGGED;
    return true;
}

bool p2_casting_review(struct p2_casting *casting, const phys2d_world *world)
{
    const struct p2_cast *cast = &casting->cast;
    for (size_t i = 0; i < cast->balls.count; i++)
        casting->balls.at[cast->balls.at[i]].travel = cast->ball_travel.at[i];
    for (size_t i = 0; i < cast->outlines.count; i++)
        casting->outlines.at[cast->outlines.at[i]].travel = cast->outline_travel.at[i];
    for (size_t i = 0; i < cast->links.count; i++)
        follow_ends(casting, world, cast->links.at[i]);
    if (casting->loose == 0 && casting->waiting.leaves.count == 0)
        return true;
    for (uint32_t i = 0; i < casting->pieces.count; i++)
        if (p2_role_of(casting, &casting->pieces.at[i])->cast && !P2_PUSH(casting->fresh, i))
            return false;
    return true;
}

void p2_casting_free(struct p2_casting *casting)
{
    struct p2_cast *cast = &casting->cast;
    void *blocks[] = {cast->balls.at,       cast->outlines.at,       cast->links.at,
                      cast->ball_travel.at, cast->outline_travel.at, cast->bonds.at,
                      casting->pieces.at,   casting->balls.at,       casting->outlines.at,
                      casting->links.at,    casting->fresh.at};
    for (size_t i = 0; i < P2_COUNT(blocks); i++)
        free(blocks[i]);
    p2_tree_free(&casting->waiting);
    p2_zones_free(&casting->zones);
}
