#include "impacts/limits.h"
#include "impacts/meetings.h"
#include "solver/joints/joint.h"

/* What is left before a limit. The gap and the speed are fractions of a link's length or a joint's
 * size, or else radians. */
struct room {
    double gap, closing;
    double size; /* m */
    int8_t side; /* -1 for a min, and 1 for a max */
};

struct ends {
    uint32_t of[2];
};

static struct ends ends_of(const struct p2_bodies *bodies, struct p2_limit limit)
{
    if (limit.is_link)
        return (struct ends){{bodies->links.at[limit.index].a, bodies->links.at[limit.index].b}};
    const uint32_t *ends = bodies->joints.at[limit.index].ends;
    return (struct ends){{ends[0], ends[1]}};
}

static int8_t *taken_side(const struct p2_bodies *bodies, struct p2_limit limit)
{
    return limit.is_link ? &bodies->links.at[limit.index].taken_side
                         : &bodies->joints.at[limit.index].taken_side;
}

uint32_t p2_limit_stamp(const struct p2_bodies *bodies, struct p2_limit limit)
{
    const struct ends ends = ends_of(bodies, limit);
    return bodies->states.at[ends.of[0]].changes + bodies->states.at[ends.of[1]].changes;
}

/* A side of 0 stands for the one that the joint moves towards. */
static struct room room_at(const struct p2_bodies *bodies, struct p2_limit limit, double time,
                           int8_t side)
{
    if (limit.is_link) {
        const struct p2_link_state *link = &bodies->links.at[limit.index];
        const struct p2_path apart =
            p2_relative_path(p2_true_motion_at(bodies, link->a, time).path,
                             p2_true_motion_at(bodies, link->b, time).path);
        const double rate = vec_dot(apart.velocity, vec_unit(apart.position, (vec){0, 0}));
        return (struct room){1 - vec_length(apart.position) / link->length, rate / link->length,
                             link->length, 1};
    }
    const struct p2_joint_drive *drive = &bodies->world->joints.at[limit.index].drive;
    const struct p2_coordinates all = p2_coordinates_at(bodies, limit.index, time);
    const struct p2_coordinate *free = &all.at[all.locked];
    const double size = bodies->joints.at[limit.index].size, rate = p2_rate_of(free, all.ends);
    if (side == 0)
        side = rate < 0 ? -1 : 1;
    const double scale = side / (vec_is_zero(free->direction) ? 1 : size);
    return (struct room){((side < 0 ? drive->min : drive->max) - free->value) * scale, rate * scale,
                         size, side};
}

/* Whether it closes faster than the slowest rebound on level ground, and than a joint may be moving
 * as it mends. The solver stops anything slower. */
static bool is_hard(const struct p2_bodies *bodies, struct room room)
{
    return (room.closing - P2_MENDING_RATE * P2_DEAD_BAND) * room.size >
           vec_length(bodies->gravity) * bodies->dt / 2;
}

/* The time is found by bisection, and a last linear step. */
static void predict(struct p2_loop *loop, struct p2_limit limit)
{
    const struct p2_bodies *bodies = loop->bodies;
    const struct ends ends = ends_of(bodies, limit);
    double from = loop->now,
           to = p2_min(p2_until(bodies, ends.of[0]), p2_until(bodies, ends.of[1]));
    struct room before = room_at(bodies, limit, from, 0);
    if (before.gap < P2_SLOP && *taken_side(bodies, limit) != before.side)
        return;
    struct room after = room_at(bodies, limit, to, before.side);
    if (!(after.gap < P2_SLOP))
        return;
    while (before.gap > 0 && after.gap < 0 && before.gap - after.gap > P2_SLOP &&
           to - from > P2_SAME_MOMENT * bodies->dt) {
        const double middle = (from + to) / 2;
        const struct room room = room_at(bodies, limit, middle, after.side);
        *(room.gap > 0 ? &from : &to) = middle;
        *(room.gap > 0 ? &before : &after) = room;
    }
    const double share = before.gap <= 0  ? 0
                         : after.gap >= 0 ? 1
                                          : before.gap / (before.gap - after.gap);
    if (is_hard(bodies, share > 0 ? after : before))
        p2_queue_push(&loop->queue, p2_min(from + (to - from) * share, to), P2_REACHES_LIMIT,
                      limit.index, limit.is_link, p2_limit_stamp(bodies, limit));
}

/* A joint among others that presses on its own limit, by a motor or a spring, is left to the
 * solver. Two such could knock each other off their limits without end, since a limit's force lasts
 * until the substep ends. */
static bool is_struck(const struct p2_bodies *bodies, uint32_t index)
{
    const struct p2_joint_state *joint = &bodies->joints.at[index];
    if (!p2_joint_has_limit(joint))
        return false;
    const struct p2_joint_drive *drive = &bodies->world->joints.at[index].drive;
    const bool presses = (drive->effort > 0 && drive->speed != 0) ||
                         (drive->stiffness > 0 && (drive->min > 0 || drive->max < 0));
    for (size_t i = 0; presses && i < 2; i++) {
        const struct p2_range own = p2_joints_of(bodies, joint->ends[i]);
        if (own.end - own.first > 1)
            return false;
    }
    return true;
}

/* The pace of a body whose intervals are single substeps, or else P2_NONE. */
static uint32_t fine_pace_of(const struct p2_solver *solver, uint32_t body)
{
    const uint32_t pace = p2_solver_has(solver, body) ? p2_island_of(solver, body)->pace : P2_NONE;
    return pace != P2_NONE && solver->groups[pace].pace.substeps == 1 ? pace : P2_NONE;
}

static void list(struct p2_loop *loop, struct p2_limit limit, bool struck)
{
    *taken_side(loop->bodies, limit) = 0;
    if (!struck)
        return;
    const struct ends ends = ends_of(loop->bodies, limit);
    const uint32_t pace =
        fine_pace_of(loop->solver, ends.of[!p2_is_movable(loop->bodies, ends.of[0])]);
    if (pace != P2_NONE)
        loop->failed |= !P2_PUSH(loop->limits[pace], limit);
}

void p2_list_limits(struct p2_loop *loop)
{
    const struct p2_bodies *bodies = loop->bodies;
    for (size_t pace = 0; pace < P2_PACES; pace++)
        loop->limits[pace].count = 0;
    for (uint32_t i = 0; bodies->has_limits && i < bodies->joints.count; i++)
        list(loop, (struct p2_limit){i, false}, is_struck(bodies, i));
    for (uint32_t i = 0; bodies->has_limits && i < bodies->links.count; i++)
        list(loop, (struct p2_limit){i, true}, p2_link_has_limit(&bodies->links.at[i]));
}

void p2_take_limits(struct p2_loop *loop, uint32_t pace)
{
    for (size_t i = 0; i < loop->limits[pace].count; i++) {
        const struct p2_limit limit = loop->limits[pace].at[i];
        const struct room room = room_at(loop->bodies, limit, loop->now, 0);
        *taken_side(loop->bodies, limit) =
            (int8_t)(room.gap >= P2_SLOP && is_hard(loop->bodies, room) ? room.side : 0);
    }
}

void p2_predict_taken_limits(struct p2_loop *loop, uint32_t pace)
{
    for (size_t i = 0; i < loop->limits[pace].count; i++)
        if (*taken_side(loop->bodies, loop->limits[pace].at[i]) != 0)
            predict(loop, loop->limits[pace].at[i]);
}

void p2_predict_limits(struct p2_loop *loop, uint32_t body)
{
    const struct p2_bodies *bodies = loop->bodies;
    if (fine_pace_of(loop->solver, body) == P2_NONE)
        return;
    for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++)
        if (is_struck(bodies, bodies->joints_by_body.at[own.first]))
            predict(loop, (struct p2_limit){bodies->joints_by_body.at[own.first], false});
    for (struct p2_range own = p2_links_of(bodies, body); own.first < own.end; own.first++)
        if (p2_link_has_limit(&bodies->links.at[bodies->links_by_ball.at[own.first]]))
            predict(loop, (struct p2_limit){bodies->links_by_ball.at[own.first], true});
}

/* Returns whether a body may have one more such impact before the solver takes over. */
static bool count_loss(struct p2_bodies *bodies, uint32_t body)
{
    return !p2_is_movable(bodies, body) || ++p2_record(bodies, body)->losses <= P2_COLLAPSE_LOSSES;
}

void p2_strike_limit(struct p2_loop *loop, struct p2_limit limit)
{
    const struct ends ends = ends_of(loop->bodies, limit);
    if (count_loss(loop->bodies, ends.of[0]) && count_loss(loop->bodies, ends.of[1]))
        p2_resolve_at_limit(loop, ends.of);
}
