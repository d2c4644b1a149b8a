/* A substep of a mechanism. With J a coordinate's Jacobian and C its value, a locked coordinate
 * takes the impulse
 *
 *     λ = -w (J v + h C''/2 + held_back),
 *
 * where v is the velocity after all impulses and w is very large. The term in C'' makes the substep
 * the SHAKE method, which keeps energy. Limits, motors and springs are terms of the same form, with
 * bounds. So the changes of velocity solve one system,
 *
 *     (M + Σ w JᵀJ) Δv = Σ Jᵀ λ(v before),
 *
 * which is as sparse as the mechanism, and definite even if its loops are redundant or it is taut.
 * It is solved again while a term reaches or leaves a bound: an active set method. The bodies that
 * merely hang from others by plain hinges are eliminated first, in twigs.h. What error is left in
 * C is taken out by projection.h.
 *
 * A light body under great tension would ring faster than the substeps can follow. It gets the
 * inertia that slows it enough, after Andrews, Teichmann and Kry, "Geometric Stiffness for
 * Real-time Constrained Multibody Dynamics" (2017). */
#ifndef P2_MECHANISM_SOLVER_H
#define P2_MECHANISM_SOLVER_H

#include "solver/joints/gang_loads.h"
#include "solver/joints/projection.h"

/* Sets a joint's weights and pushes, with its terms as they are now bound. */
P2_INLINE void weigh(const struct work *work, uint32_t index)
{
    const struct tie *tie = &work->ties[index];
    struct strain *strain = &work->strains[index];
    strain->weight = tie->weight;
    for (uint32_t i = 0; i < strain->freedom.count; i++) {
        struct demand *demand = &work->demands[strain->first + i];
        struct term term = {
            .weight = locking_weight(tie->weight, tie, &work->coordinates[strain->first + i])};
        if (i == strain->freedom.locked)
            term = sum_terms(tie->drive, work->edges[index].form);
        demand->weight = wide_if(tie->weight > 0, term.weight);
        demand->push = wide_if(tie->weight > 0, term.offset - term.weight * demand->rate);
    }
}

/* Solves with the terms as they are bound, and returns the lanes in which that was wrong. */
static wide_mask solve_as_bound(const struct work *work)
{
    static const wide still[3];
    for (uint32_t k = work->twig_count; k < trunk_end(work); k++)
        weigh(work, k);
    solve_trunk(work);
    wide_mask wrong = {0};
    for (uint32_t k = work->twig_count; k < trunk_end(work); k++) {
        const struct p2_edge *edge = &work->edges[k];
        struct tie *tie = &work->ties[k];
        struct strain *strain = &work->strains[k];
        const wide *a = edge->nodes[0] == P2_NONE ? still : work->columns[edge->nodes[0]].value,
                   *b = edge->nodes[1] == P2_NONE ? still : work->columns[edge->nodes[1]].value;
        wide_vec impulse = {0};
        if (strain->freedom.pinned) {
            const wide_vec creep = wide_add(strain->slip, slip_of(strain->arms, a, b));
            tie->creeps[1] = creep.x, tie->creeps[2] = creep.y;
            impulse = wide_scale(creep, -tie->weight);
        }
        for (uint32_t i = 0; i < strain->freedom.count; i++) {
            const struct coordinate *coordinate = &work->coordinates[strain->first + i];
            const struct demand *demand = &work->demands[strain->first + i];
            wide added = rate_of(coordinate, a, b);
            impulse =
                wide_mul_add(impulse, coordinate->direction, demand->push - demand->weight * added);
            tie->creeps[i] = demand->rate + added;
            if (i < strain->freedom.locked)
                continue;
            tie->creeps[i] = creep_of_limits(tie->drive, edge->form, tie->creeps[i]);
            wrong |= update_bounds(tie->drive, edge->form, demand->rate + added, tie->weight > 0);
        }
        strain->impulse = impulse;
    }
    return wrong;
}

P2_INLINE wide tension_of(const struct work *work, const struct strain *strain)
{
    return -wide_dot(strain->impulse, work->coordinates[strain->first].direction);
}

/* The force that a joint will have felt once it has taken its impulse. A link feels its tension. */
P2_INLINE wide felt_after(const struct work *work, uint32_t index)
{
    const struct strain *strain = &work->strains[index];
    wide filtered = work->ties[index].filtered;
    wide impulse = p2_kind_of_form(work->edges[index].form) == PHYS2D_LINK
                       ? tension_of(work, strain)
                       : wide_length(strain->impulse);
    return filtered + (real)p2_min(work->h / P2_SNAP_TIME, 1) * (impulse * work->rate - filtered);
}

/* Lets the most overloaded joint go in each of some lanes, and returns whether there was any. */
static bool release_overloaded(const struct work *work, wide_mask lanes_to_try)
{
    wide overload = wide_of(1), worst = {0};
    for (uint32_t i = 0; i < work->edge_count; i++) {
        if (!(work->edges[i].form & P2_BREAKABLE_JOINT))
            continue;
        wide own = felt_after(work, i) / work->ties[i].strength;
        wide_mask worse = lanes_to_try & (work->ties[i].weight > 0) & (own > overload);
        overload = wide_pick(worse, own, overload);
        worst = wide_pick(worse, wide_of(i), worst);
    }
    for (size_t lane = 0; lane < WIDTH; lane++)
        if (overload[lane] > 1)
            work->ties[(uint32_t)worst[lane]].weight[lane] = 0;
    return wide_any(overload > 1);
}

/* Goes lane by lane, so that the order of the events does not depend on the width. The broad phase
 * left out the pairs that were joined, so the bodies must ask it again. */
static bool report_snaps(const struct work *work)
{
    struct p2_bodies *bodies = work->solver->bodies;
    for (size_t lane = 0; lane < work->gang->count; lane++) {
        bool any = false;
        for (uint32_t i = 0; i < work->edge_count; i++) {
            if (work->ties[i].weight[lane] > 0)
                continue;
            const struct p2_joint *joint = &bodies->world->joints.at[work->ties[i].joints[lane]];
            const struct p2_joint_state *own = &bodies->joints.at[work->ties[i].joints[lane]];
            if (joint->snapped)
                continue;
            p2_snap_joint(bodies, work->ties[i].joints[lane]);
            any = true;
            size_t end = work->edges[i].nodes[0] == P2_NONE;
            const struct end *body = &work->motions[work->edges[i].nodes[end]].end;
            vec point = vec_add(wide_lane(body->position, lane),
                                vec_rotate(own->arms[end], wide_lane(body->rotation, lane)));
            if (!p2_event_add(bodies->world, PHYS2D_SNAP, bodies->start + work->substep.now,
                              joint->a, joint->body, point, joint->strength * P2_SNAP_TIME))
                return false;
        }
        for (uint32_t i = 0; any && i < work->node_count; i++)
            bodies->states.at[member_of(work, &work->nodes[i], lane)->body].flags |=
                P2_STRAYED | P2_LOOSENED;
    }
    return true;
}

/* Returns the size of the impulse. */
P2_INLINE wide note_peak(struct tie *tie, wide_vec impulse, real kept, real rate)
{
    const wide size = size_of(impulse);
    tie->peak = wide_max(tie->peak * kept, size * rate);
    return size;
}

static void apply(const struct work *shared)
{
    const struct work copy = *shared, *work = &copy;
    p2_quad *changes = work->solver->records.changes;
    const real kept = 1 / (1 + (real)P2_MENDING_RATE * work->h);
    for (uint32_t k = work->twig_count; k-- > 0;)
        solve_twig(work, k);
    const struct column *column = work->columns;
    for (struct node *node = work->nodes; node < work->nodes + work->node_count; node++, column++) {
        const wide x = column->value[0], y = column->value[1], spin = column->value[2];
        const wide gains[] = {x - node->applied[0], y - node->applied[1], spin - node->applied[2]};
        node->applied[0] = x, node->applied[1] = y, node->applied[2] = spin;
        node->trend[2] = gains[2];
        if (!IN_FLOATS)
            node->trend[0] = gains[0], node->trend[1] = gains[1];
        node->moment = node->pull = wide_of(0);
        change_members(changes, node, gains[0], gains[1], gains[2]);
    }
    for (size_t i = 0; i < work->twig_count; i++) {
        struct tie *tie = &work->ties[i];
        tie->total += note_peak(tie, work->strains[i].impulse, kept, work->rate);
        work->nodes[work->edges[i].nodes[0]].moment += tie->peak * tie->arms[0];
        work->nodes[work->edges[i].nodes[1]].moment += tie->peak * tie->arms[1];
    }
    for (uint32_t i = work->twig_count; i < trunk_end(work); i++) {
        const struct strain *strain = &work->strains[i];
        struct tie *tie = &work->ties[i];
        const wide size = note_peak(tie, strain->impulse, kept, work->rate);
        add_load(work->nodes, work->edges[i], tie);
        if (work->edges[i].form & P2_BREAKABLE_JOINT)
            tie->filtered = felt_after(work, i);
        tie->total +=
            p2_kind_of_form(work->edges[i].form) == PHYS2D_LINK ? tension_of(work, strain) : size;
    }
}

/* A limit that the event loop has taken counts as out of reach. */
static void set_limits(const struct work *work)
{
    const struct p2_bodies *bodies = work->solver->bodies;
    for (const struct tie *tie = work->ties; tie < work->ties + work->edge_count; tie++) {
        for (size_t lane = 0; tie->drive && lane < WIDTH; lane++) {
            const struct p2_joint_drive *own = &bodies->world->joints.at[tie->joints[lane]].drive;
            const int8_t taken = bodies->joints.at[tie->joints[lane]].taken_side;
            tie->drive->min[lane] = (real)(taken < 0 ? -FLT_MAX : own->min);
            tie->drive->max[lane] = (real)(taken > 0 ? FLT_MAX : own->max);
        }
    }
}

/* A lane that was right gets the same result from each further pass. */
static bool step_gang(const struct work *work)
{
    bool breakable = !IN_FLOATS && work->mechanism->forms & P2_BREAKABLE_JOINT, snapped = false;
    wide_mask used = {0};
    for (size_t lane = 0; lane < WIDTH; lane++)
        used[lane] = lane < work->gang->count ? -1 : 0;
    if (work->mechanism->drives > 0 && work->substep.time < work->substep.h)
        set_limits(work);
    find_motions(work);
    find_strains(work);
    for (int pass = 1; pass <= P2_MAX_JOINT_PASSES; pass++) {
        start_columns(work);
        wide_mask wrong = solve_as_bound(work) & used;
        if (breakable && pass < P2_MAX_JOINT_PASSES && release_overloaded(work, used & ~wrong))
            snapped = true;
        else if (!wide_any(wrong))
            break;
    }
    apply(work);
    if ((uint32_t)(work->substep.now / work->substep.h) % P2_SLICE == P2_SLICE - 1)
        project(work);
    return !snapped || report_snaps(work);
}

static bool solve_mechanisms(struct p2_solver *solver, const struct p2_group *group,
                             struct p2_substep substep)
{
    struct work work;
    work.substep = substep;
    work.h = (real)substep.h;
    work.rate = (real)(1 / substep.h);
    for (uint32_t k = group->gangs[PRECISION].first; k < group->gangs[PRECISION].end; k++) {
        find_work(&work, solver, k);
        if (!step_gang(&work))
            return false;
    }
    return true;
}

#define MECHANISM_KERNELS                                                                          \
    {                                                                                              \
        add_gangs, load_gangs, warm_mechanisms, solve_mechanisms, store_mechanisms                 \
    }

#endif
