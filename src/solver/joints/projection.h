/* Closing a joint that has opened, or a limit that has been passed, by moving its bodies and giving
 * them no speed. A speed would stay with them, and near a taut position it would be far greater
 * than that of the joint. The move is the least that does it, in the metric of the masses.
 *
 * A body under tension counts with its geometric stiffness over a slice, if that is more. Otherwise
 * the light links of a loaded chain would be turned far past straight, and further each time. */
#ifndef P2_PROJECTION_H
#define P2_PROJECTION_H

#include "solver/joints/strains.h"

/* How much of an error is to go in a slice. A large one goes slowly enough for the contacts to
 * answer, and one within the rounding of the places is none. */
P2_INLINE wide correction(const struct work *work, wide error, wide scale)
{
    const real noise = (real)(IN_FLOATS ? P2_SLOP : P2_NOISE);
    return wide_if(
        wide_abs(error) >= noise * scale,
        wide_within(error, (real)P2_DEAD_BAND * scale +
                               (real)(P2_MENDING_RATE * P2_SLICE) * work->h * wide_abs(error)));
}

/* Returns the lanes that are to move. */
P2_INLINE wide_mask aim_pin(const struct work *work, wide size, wide_vec gap, wide_vec *slip)
{
    *slip = (wide_vec){correction(work, gap.x, size), correction(work, gap.y, size)};
    return (slip->x != 0) | (slip->y != 0);
}

P2_INLINE wide_mask aim_twig(const struct work *work, uint32_t index)
{
    struct twig *twig = &work->twigs[index];
    const wide_vec apart = wide_sub(work->motions[index].end.position,
                                    work->motions[parent_of(work, index)].end.position);
    return aim_pin(work, work->ties[index].size,
                   wide_add(apart, wide_sub(twig->arms[0], twig->arms[1])), &twig->slip);
}

/* A joint that can snap feels the jerk with which it would start to close that far in a slice. It
 * goes on feeling that while something keeps it from closing. */
static void feel_closing(const struct work *work, uint32_t index, wide distance)
{
    struct tie *tie = &work->ties[index];
    wide mobility = {0};
    for (size_t end = 0; end < 2; end++) {
        const uint32_t node = work->edges[index].nodes[end];
        if (node != P2_NONE)
            mobility += 1 / work->nodes[node].mass +
                        tie->arms[end] * tie->arms[end] / work->nodes[node].inertia;
    }
    const wide force = distance * work->rate / (mobility * (real)(P2_SLICE * P2_SNAP_TIME));
    tie->filtered = wide_pick(distance > 0, wide_max(tie->filtered, force), tie->filtered);
}

/* A free coordinate counts only if it is at a limit. The error that holds a load stays. */
static wide_mask aim_joint(const struct work *work, uint32_t index)
{
    const struct tie *tie = &work->ties[index];
    const uint32_t form = work->edges[index].form;
    struct strain *strain = &work->strains[index];
    wide_mask moves = {0};
    wide distance = {0};
    strain->weight = tie->weight * (real)(P2_JOINT_COMPLIANCE / P2_PROJECTION_COMPLIANCE);
    if (strain->freedom.pinned) {
        moves = aim_pin(
            work, tie->size,
            wide_mul_add(strain->gap, pin_held_back(work, tie, strain->gap), wide_of(-work->h)),
            &strain->slip);
        distance = wide_length(strain->slip);
    }
    for (uint32_t i = 0; i < strain->freedom.count; i++) {
        const struct coordinate *coordinate = &work->coordinates[strain->first + i];
        struct demand *demand = &work->demands[strain->first + i];
        wide error = coordinate->value;
        demand->weight = locking_weight(strain->weight, tie, coordinate);
        if (i == strain->freedom.locked) {
            error = past_limits(tie->drive, error);
            demand->weight = wide_if(error != 0, demand->weight);
        }
        error = correction(work, error - held_back(tie->creeps[i], error, work->rate) * work->h,
                           coordinate->is_angle ? wide_of(1) : tie->size);
        demand->push = -demand->weight * error;
        moves |= demand->push != 0;
        if (!coordinate->is_angle)
            distance =
                wide_max(distance, p2_kind_of_form(form) == PHYS2D_LINK ? error : wide_abs(error));
    }
    if (form & P2_BREAKABLE_JOINT)
        feel_closing(work, index, distance);
    return moves & (tie->weight > 0);
}

/* The mechanisms of those lanes must not fall asleep, still as they are. */
static void keep_awake(const struct work *work, wide_mask lanes_that_move)
{
    struct p2_state *states = work->solver->bodies->states.at;
    for (size_t lane = 0; lane < work->gang->count; lane++)
        if (lanes_that_move[lane])
            states[member_of(work, work->nodes, lane)->body].flags |= P2_NEXT_OVERLAPPED;
}

/* It follows a slice's last substep, whose arms and coordinates it uses. */
static void project(const struct work *work)
{
    wide_mask moves = {0};
    if (IN_FLOATS)
        find_positions(work);
    for (uint32_t i = 0; i < work->twig_count; i++)
        moves |= aim_twig(work, i);
    for (uint32_t i = work->twig_count; i < trunk_end(work); i++)
        moves |= aim_joint(work, i);
    if (!wide_any(moves))
        return;
    const real square = (real)(P2_SLICE * P2_SLICE) * work->h * work->h;
    for (uint32_t i = 0; i < work->node_count; i++) {
        const struct node *node = &work->nodes[i];
        clear_column(&work->columns[i], wide_max(node->mass, node->pull * square),
                     wide_max(node->inertia, node->moment * square));
    }
    solve_trunk(work);
    for (uint32_t k = work->twig_count; k-- > 0;)
        solve_twig(work, k);
    wide farthest = {0};
    for (uint32_t i = 0; i < work->node_count; i++) {
        const wide *move = work->columns[i].value;
        change_members(work->solver->records.offsets, &work->nodes[i], move[0], move[1], move[2]);
        farthest = wide_max(farthest, wide_abs(move[0]) + wide_abs(move[1]) +
                                          wide_abs(move[2]) * work->ties->size);
    }
    keep_awake(work, farthest > (real)P2_DEAD_BAND * work->ties->size);
}

#endif
