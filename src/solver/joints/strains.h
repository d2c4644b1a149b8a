/* How a gang's bodies move at the present kick, and what its joints ask for as a result. */
#ifndef P2_STRAINS_H
#define P2_STRAINS_H

#include "solver/joints/kinds.h"
#include "solver/joints/twigs.h"

static void find_positions(const struct work *work)
{
    const p2_quad *offsets = work->solver->records.offsets;
    const wide time = wide_of(work->substep.time);
    EACH_NODE (work) {
        const struct wide_triple offset = wide_gather(offsets, node->members);
        motion->end.position = wide_add(wide_mul_add(node->position, node->velocity, time),
                                        (wide_vec){offset.of[P2_X], offset.of[P2_Y]});
    }
}

/* A body that rings would feed on the terms by which an arm's chord differs from its tangent. */
P2_INLINE void set_turning(const struct work *work, struct motion *motion)
{
    const wide turn = wide_if(motion->quiet, wide_within(motion->end.spin * work->h,
                                                         wide_of(sqrt(2 * P2_SUBSTEP_TURN)))),
               square = turn * turn, rate = square * work->rate;
    motion->turning = (wide_vec){rate * (square * (real)(1.0 / 24) - (real)0.5),
                                 motion->free[2] - rate * turn * (real)(1.0 / 6)};
}

/* The velocities after the kick are extrapolated from the last two substeps. From the last alone
 * they would lag, and a fast machine would gain energy in every turn. */
static void find_motions(const struct work *shared)
{
    const struct work copy = *shared, *work = &copy;
    const struct p2_records records = work->solver->records;
    const wide time = wide_of(work->substep.time);
    EACH_NODE (work) {
        struct end *end = &motion->end;
        const struct wide_triple offset = wide_gather(records.offsets, node->members),
                                 change = wide_gather(records.changes, node->members);
        end->angle = node->angle + node->spin * time + offset.of[P2_TURN] * node->per_rim;
        end->velocity = wide_add(node->velocity, (wide_vec){change.of[P2_X], change.of[P2_Y]});
        end->spin = node->spin + change.of[P2_TURN] * node->per_rim;
        motion->free[0] = end->velocity.x - node->applied[0];
        motion->free[1] = end->velocity.y - node->applied[1];
        motion->free[2] = end->spin - node->applied[2];
        end->spin += node->trend[2];
        if (!IN_FLOATS)
            end->velocity = wide_add(end->velocity, (wide_vec){node->trend[0], node->trend[1]});
    }
    if (!IN_FLOATS)
        find_positions(work);
    EACH_NODE (work)
        motion->end.rotation = wide_rotation(motion->end.angle, REAL_EPSILON);
    const real ringing = work->h * work->h / (real)P2_QUIET_JOINT_RINGING,
               fastest = (real)sqrt(2 * P2_SUBSTEP_TURN) * work->rate;
    EACH_NODE (work) {
        motion->quiet = (node->moment * ringing < node->inertia) &
                        ((node->moment == 0) | (wide_abs(motion->end.spin) < fastest));
        if (!IN_FLOATS)
            motion->quiet &= node->pull * ringing < node->mass;
        set_turning(work, motion);
    }
}

/* For an end that no joint can move. */
static const struct motion *given_motion(const struct work *work, const struct tie *tie, size_t end,
                                         struct motion *out)
{
    const struct p2_bodies *bodies = work->solver->bodies;
    out->end = (struct end){.rotation.x = wide_of(1)};
    for (size_t lane = 0; lane < work->gang->count; lane++) {
        uint32_t body = bodies->joints.at[tie->joints[lane]].ends[end];
        if (body != bodies->ground)
            set_end(&out->end, lane, p2_joint_end_at(bodies, body, work->substep.now));
    }
    out->free[0] = out->end.velocity.x;
    out->free[1] = out->end.velocity.y;
    out->free[2] = out->end.spin;
    out->quiet = ~(wide_mask){0};
    set_turning(work, out);
    return out;
}

P2_INLINE wide mobility_of(const struct work *work, const struct p2_edge *edge,
                           const struct coordinate *coordinate)
{
    wide mobility = {0};
    for (size_t end = 0; end < 2; end++) {
        if (edge->nodes[end] == P2_NONE)
            continue;
        const struct node *node = &work->nodes[edge->nodes[end]];
        mobility += wide_dot(coordinate->direction, coordinate->direction) / node->mass +
                    coordinate->arms[end] * coordinate->arms[end] / node->inertia;
    }
    return mobility;
}

static void find_demands(const struct work *work, uint32_t index, const struct motion *a,
                         const struct motion *b)
{
    const struct p2_edge *edge = &work->edges[index];
    const struct tie *tie = &work->ties[index];
    const struct strain *strain = &work->strains[index];
    const real h = work->h;
    const wide most = wide_if(a->quiet & b->quiet,
                              tie->size * (2 * (real)P2_SUBSTEP_TURN * work->rate * work->rate));
    for (uint32_t i = 0; i < strain->freedom.count; i++) {
        const struct coordinate *coordinate = &work->coordinates[strain->first + i];
        struct demand *demand = &work->demands[strain->first + i];
        wide swing = wide_within(coordinate->curvature, most) * (h / 2);
        demand->rate = rate_of(coordinate, a->free, b->free);
        if (i < strain->freedom.locked) {
            demand->rate += swing + held_back(tie->creeps[i], coordinate->value, work->rate);
            continue;
        }
        wide locking = locking_weight(tie->weight, tie, coordinate);
        if (edge->form & 1 << P2_SPRING_TERM)
            set_spring(tie->drive, edge->form, coordinate->value,
                       mobility_of(work, edge, coordinate), locking, h);
        set_motor_and_limits(
            tie->drive, edge->form, coordinate->value, swing,
            held_back(tie->creeps[i], past_limits(tie->drive, coordinate->value), work->rate),
            locking, h);
    }
}

static void find_strains(const struct work *work)
{
    for (uint32_t i = 0; i < work->twig_count; i++)
        measure_twig(work, i);
    uint32_t first = 0;
    for (uint32_t i = work->twig_count; i < trunk_end(work); i++) {
        const struct p2_edge *edge = &work->edges[i];
        const struct tie *tie = &work->ties[i];
        struct strain *strain = &work->strains[i];
        struct motion given;
        const struct motion *a = edge->nodes[0] == P2_NONE ? given_motion(work, tie, 0, &given)
                                                           : &work->motions[edge->nodes[0]],
                            *b = edge->nodes[1] == P2_NONE ? given_motion(work, tie, 1, &given)
                                                           : &work->motions[edge->nodes[1]];
        struct frame frame = frame_of(&tie->anchors, &a->end, &b->end);
        struct freedom freedom = coordinates_of(edge->form, &frame, work->coordinates + first);
        strain->freedom = freedom;
        strain->first = first;
        first += freedom.count;
        if (freedom.pinned) {
            strain->arms[0] = frame.arms[0];
            strain->arms[1] = frame.arms[1];
            strain->gap = frame.apart;
            strain->slip =
                wide_add(pin_slip(frame.arms, a, b), pin_held_back(work, tie, frame.apart));
        }
        if (freedom.count > 0)
            find_demands(work, i, a, b);
    }
}

#endif
