/* From the bodies and joints to a gang at the start of a tick or a round, and back. */
#ifndef P2_GANG_LOADS_H
#define P2_GANG_LOADS_H

#include "solver/joints/gangs.h"

/* kg or kg m², for a pivoted outline's mass and a knot's inertia. */
static const double IMMOBILE = IN_FLOATS ? FLT_MAX : 1e100;

/* N: a fading peak is dropped here, before it becomes a slow subnormal. */
static const double FADED = 1e-25;

/* Returns the mass of each lane's mechanism. */
static wide load_nodes(const struct work *work)
{
    const struct p2_solver *solver = work->solver;
    const struct p2_bodies *bodies = solver->bodies;
    const uint32_t *firsts[WIDTH];
    for (size_t lane = 0; lane < WIDTH; lane++)
        firsts[lane] = solver->mechanisms.bodies.at + mechanism_in(work, lane)->nodes.first;
    wide mass = {0};
    for (uint32_t i = 0; i < work->node_count; i++) {
        struct node *node = &work->nodes[i];
        p2_axes inverses[WIDTH], others[WIDTH];
        for (size_t lane = 0; lane < WIDTH; lane++) {
            const uint32_t body = firsts[lane][i];
            const struct p2_properties own = p2_properties_of(bodies, body);
            node->members[lane] = p2_record_offset(solver->member_of.at[body]);
            inverses[lane] = (p2_axes){own.inverse_mass, own.inverse_inertia};
            others[lane] =
                (p2_axes){p2_rim_of(bodies, body),
                          own.inverse_mass > 0 ? 0 : bodies->world->bodies.at[own.slot].mass};
        }
        const wide_vec inverse = wide_of_pairs(inverses), other = wide_of_pairs(others);
        node->mass = wide_pick(inverse.x > 0, 1 / inverse.x, wide_of(IMMOBILE));
        node->inertia = wide_pick(inverse.y > 0, 1 / inverse.y, wide_of(IMMOBILE));
        node->rim = other.x;
        node->per_rim = 1 / other.x;
        node->moment = node->pull = node->trend[0] = node->trend[1] = node->trend[2] = wide_of(0);
        mass += wide_pick(inverse.x > 0, node->mass, other.y);
    }
    return mass;
}

/* `tie` has its joints, and its drive if it needs one. */
static void load_tie(const struct work *work, const struct p2_edge *edge, struct tie *tie)
{
    const struct p2_bodies *bodies = work->solver->bodies;
    const void *joints[WIDTH];
    uint32_t offsets[WIDTH];
    for (size_t lane = 0; lane < WIDTH; lane++) {
        joints[lane] = &bodies->joints.at[tie->joints[lane]];
        offsets[lane] = tie->joints[lane] * (uint32_t)sizeof *bodies->joints.at;
    }
    const wide_vec forces =
        wide_gather_pairs(joints, offsetof(struct p2_joint_state, load.filtered));
    tie->filtered = forces.x;
    tie->peak = wide_if(forces.y > (real)FADED, forces.y);
    tie->size = wide_gather_pairs(joints, offsetof(struct p2_joint_state, size)).x;
    gather_anchors(&tie->anchors, joints, edge->form);
    if (!IN_FLOATS) {
        const struct wide_triple creeps = wide_gather(bodies->joints.at->load.creeps, offsets);
        for (size_t k = 0; k < 3; k++)
            tie->creeps[k] = creeps.of[k] * work->h;
    }
    for (size_t end = 0; end < 2; end++) {
        tie->arms[end] = wide_length(tie->anchors.arms[end]);
        if (edge->nodes[end] == P2_NONE)
            continue;
        const struct wide_triple last =
            wide_gather(bodies->joints.at->load.accelerations[end], offsets);
        for (size_t k = 0; k < 3; k++)
            work->nodes[edge->nodes[end]].applied[k] = last.of[k] * work->h;
    }
    for (size_t lane = 0; (edge->form & (P2_DRIVEN | P2_BREAKABLE_JOINT)) && lane < WIDTH; lane++) {
        const struct p2_joint *source = &bodies->world->joints.at[tie->joints[lane]];
        tie->strength[lane] = (real)source->strength;
        if (edge->form & P2_DRIVEN)
            set_drive(tie->drive, lane, source);
    }
}

/* The force of a link turns with the link. That of a slider turns with b, and acts where a is. */
static void allow_for_turning(struct tie *tie, const struct p2_edge *edge,
                              const struct p2_bodies *bodies)
{
    if (p2_kind_of_form(edge->form) == PHYS2D_LINK && !(edge->form & P2_ELASTIC_JOINT))
        tie->turning = 2 / tie->anchors.length;
    if (p2_kind_of_form(edge->form) != PHYS2D_SLIDER || edge->nodes[1] == P2_NONE)
        return;
    for (size_t lane = 0; lane < WIDTH; lane++) {
        const struct p2_joint_state *own = &bodies->joints.at[tie->joints[lane]];
        vec place = vec_add(bodies->states.at[own->ends[0]].position, own->arms[0]);
        tie->arms[1][lane] =
            (real)vec_length(vec_sub(place, bodies->states.at[own->ends[1]].position));
    }
    tie->arms[1] = wide_max(tie->arms[1], tie->size);
    tie->turning = 1 / tie->arms[1];
}

/* The square of an impulse can overflow a float, as when a body is moved a great way. */
P2_INLINE wide size_of(wide_vec impulse)
{
    return wide_min(wide_length(impulse), wide_of(IN_FLOATS ? 0x1p64 : INFINITY));
}

P2_INLINE void add_load(struct node *nodes, struct p2_edge edge, const struct tie *tie)
{
    const wide peak = tie->peak;
#pragma GCC unroll 2
    for (size_t end = 0; end < 2; end++) {
        if (edge.nodes[end] == P2_NONE)
            continue;
        nodes[edge.nodes[end]].moment += peak * tie->arms[end];
        if (edge.form != P2_PLAIN_HINGE)
            nodes[edge.nodes[end]].pull += peak * tie->turning;
    }
}

static void load_gang(const struct work *work)
{
    const wide weight = load_nodes(work) * (real)(1 / P2_JOINT_COMPLIANCE);
    for (size_t lane = 0; lane < WIDTH; lane++) {
        const uint32_t *joints =
            work->solver->mechanisms.joints.at + mechanism_in(work, lane)->edges.first;
        for (uint32_t i = 0; i < work->edge_count; i++)
            work->ties[i].joints[lane] = joints[i];
    }
    struct drive *drive = work->drives;
    for (uint32_t i = 0; i < work->edge_count; i++) {
        const struct p2_edge *edge = &work->edges[i];
        struct tie *tie = &work->ties[i];
        tie->weight = weight;
        tie->turning = tie->total = wide_of(0);
        tie->drive = edge->form & P2_DRIVEN ? drive++ : NULL;
        load_tie(work, edge, tie);
        allow_for_turning(tie, edge, work->solver->bodies);
        add_load(work->nodes, *edge, tie);
    }
}

static void load_gangs(struct p2_solver *solver, const struct p2_group *group)
{
    struct work work;
    work.h = (real)p2_substep_of(solver, group);
    for (uint32_t k = group->gangs[PRECISION].first; k < group->gangs[PRECISION].end; k++) {
        find_work(&work, solver, k);
        load_gang(&work);
    }
}

/* A mechanism in floats has no joint to anything outside it, so its places and velocities can count
 * from those of its last body. Their rounding then depends on its span alone. */
static void warm_mechanisms(struct p2_solver *solver, const struct p2_group *group)
{
    static const struct p2_member origin;
    for (uint32_t k = group->gangs[PRECISION].first; k < group->gangs[PRECISION].end; k++) {
        struct work work;
        find_work(&work, solver, k);
        const struct p2_member *bases[WIDTH];
        for (size_t lane = 0; lane < WIDTH; lane++)
            bases[lane] =
                IN_FLOATS ? member_of(&work, &work.nodes[work.node_count - 1], lane) : &origin;
        for (struct node *node = work.nodes; node < work.nodes + work.node_count; node++) {
            p2_axes places[WIDTH], velocities[WIDTH], turnings[WIDTH];
#pragma GCC unroll 8
            for (size_t lane = 0; lane < WIDTH; lane++) {
                const struct p2_member *member = member_of(&work, node, lane);
                places[lane] = p2_axes_of(member->position) - p2_axes_of(bases[lane]->position);
                velocities[lane] = p2_axes_of(member->velocity) - p2_axes_of(bases[lane]->velocity);
                turnings[lane] = (p2_axes){member->angle, member->spin};
            }
            const wide_vec turning = wide_of_pairs(turnings);
            node->position = wide_of_pairs(places);
            node->velocity = wide_of_pairs(velocities);
            node->angle = turning.x;
            node->spin = turning.y;
            change_members(solver->records.changes, node, node->applied[0], node->applied[1],
                           node->applied[2]);
        }
    }
}

static void store_tie(const struct work *work, const struct p2_edge *edge, const struct tie *tie)
{
    struct p2_bodies *bodies = work->solver->bodies;
    wide force = tie->total / (real)bodies->dt;
    p2_quad accelerations[2][WIDTH] = {0};
    for (size_t end = 0; end < 2; end++) {
        if (edge->nodes[end] == P2_NONE)
            continue;
        const wide *applied = work->nodes[edge->nodes[end]].applied;
        wide_to_records(accelerations[end], applied[0] * work->rate, applied[1] * work->rate,
                        applied[2] * work->rate);
    }
    for (size_t lane = 0; lane < work->gang->count; lane++) {
        struct p2_joint_load *load = &bodies->joints.at[tie->joints[lane]].load;
        load->force = force[lane];
        load->peak = tie->peak[lane];
        if (edge->form & P2_BREAKABLE_JOINT)
            load->filtered = tie->filtered[lane];
        for (size_t end = 0; end < 2; end++)
            memcpy(load->accelerations[end], &accelerations[end][lane],
                   sizeof *load->accelerations);
        for (size_t k = 0; !IN_FLOATS && k < 3; k++)
            load->creeps[k] = (float)(tie->creeps[k][lane] * work->rate);
        EACH_TERM (edge->form)
            load->bounds[i] = (int8_t)tie->drive->bounds[i][lane];
    }
}

static void store_mechanisms(struct p2_solver *solver, const struct p2_group *group)
{
    struct work work;
    work.rate = (real)(1 / p2_substep_of(solver, group));
    for (uint32_t k = group->gangs[PRECISION].first; k < group->gangs[PRECISION].end; k++) {
        find_work(&work, solver, k);
        for (uint32_t i = 0; i < work.edge_count; i++)
            store_tie(&work, &work.edges[i], &work.ties[i]);
    }
}

#endif
