/* Finding the mechanisms, and the pattern of each one's matrix.
 *
 * The bodies are numbered backwards along a breadth-first search, as in reverse Cuthill-McKee
 * ordering. A tree then fills in no block, so its cost is linear, and each closed loop adds one to
 * the columns along it. The pattern of a column is that of its own joints, and of its children in
 * the elimination tree (Davis, "Direct Methods for Sparse Linear Systems", chapter 4). */
#include "solver/groups.h"

/* kg or kg m², for a pivoted outline's mass and a knot's inertia. */
static const double IMMOBILE = 1e100;

static const struct p2_joint_state *joint_at(const struct p2_bodies *bodies, uint32_t place)
{
    return &bodies->joints.at[bodies->joints_by_body.at[place]];
}

static uint32_t other_end(const struct p2_joint_state *joint, uint32_t body)
{
    return joint->ends[joint->ends[0] == body];
}

static void add_node(struct p2_solver *solver, uint32_t body, double h)
{
    const struct p2_bodies *bodies = solver->bodies;
    struct p2_mechanisms *mechanisms = &solver->mechanisms;
    struct p2_properties own = p2_properties_of(bodies, body);
    const struct p2_joint_state *joint = joint_at(bodies, p2_joints_of(bodies, body).first);
    const float *last = joint->load.accelerations[joint->ends[1] == body];
    mechanisms->node_of.at[body] = (uint32_t)mechanisms->nodes.count;
    mechanisms->nodes.at[mechanisms->nodes.count++] =
        (struct p2_node){.applied = {last[0] * h, last[1] * h, last[2] * h},
                         .mass = own.inverse_mass > 0 ? 1 / own.inverse_mass : IMMOBILE,
                         .inertia = own.inverse_inertia > 0 ? 1 / own.inverse_inertia : IMMOBILE,
                         .body = body,
                         .member = solver->member_of.at[body]};
}

/* Adds the nodes of the mechanism that has a body, and returns their mass. */
static double add_nodes(struct p2_solver *solver, uint32_t root, double h)
{
    const struct p2_bodies *bodies = solver->bodies;
    uint32_t *queue = solver->mechanisms.queue.at, *node_of = solver->mechanisms.node_of.at;
    uint32_t count = 1;
    double mass = 0;
    node_of[queue[0] = root] = 0;
    for (uint32_t i = 0; i < count; i++) {
        mass += bodies->world->bodies.at[p2_properties_of(bodies, queue[i]).slot].mass;
        for (struct p2_range own = p2_joints_of(bodies, queue[i]); own.first < own.end;
             own.first++) {
            uint32_t other = other_end(joint_at(bodies, own.first), queue[i]);
            if (p2_is_movable(bodies, other) && node_of[other] == P2_NONE)
                node_of[queue[count++] = other] = 0;
        }
    }
    while (count > 0)
        add_node(solver, queue[--count], h);
    return mass;
}

static int by_number(const void *first, const void *second, const void *context)
{
    const uint32_t *a = first, *b = second;
    (void)context;
    return (*a > *b) - (*a < *b);
}

static void note_row(struct p2_mechanisms *mechanisms, uint32_t column, uint32_t row)
{
    if (row == P2_NONE || row <= column || mechanisms->marks.at[row] == column)
        return;
    mechanisms->marks.at[row] = column;
    mechanisms->queue.at[mechanisms->queue.count++] = row;
}

static bool add_column(struct p2_mechanisms *mechanisms, const struct p2_bodies *bodies,
                       uint32_t node)
{
    uint32_t body = mechanisms->nodes.at[node].body;
    p2_indices *rows = &mechanisms->queue;
    rows->count = 0;
    for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++)
        note_row(mechanisms, node,
                 mechanisms->node_of.at[other_end(joint_at(bodies, own.first), body)]);
    for (uint32_t child = mechanisms->children.at[node]; child != P2_NONE;
         child = mechanisms->siblings.at[child])
        for (struct p2_range own = mechanisms->columns.at[child].blocks; own.first < own.end;
             own.first++)
            note_row(mechanisms, node, mechanisms->blocks.at[own.first].row);
    if (rows->count > 1)
        P2_SORT(*rows, by_number, NULL);

    size_t first = mechanisms->blocks.count, end = first + rows->count;
    if (end >= P2_NONE || !P2_RESIZE(mechanisms->blocks, end))
        return false;
    mechanisms->columns.at[node].blocks = (struct p2_range){(uint32_t)first, (uint32_t)end};
    for (size_t i = 0; i < rows->count; i++)
        mechanisms->blocks.at[first + i].row = rows->at[i];
    if (rows->count > 0) {
        mechanisms->siblings.at[node] = mechanisms->children.at[rows->at[0]];
        mechanisms->children.at[rows->at[0]] = node;
    }
    return true;
}

/* The force of a link turns with the link. That of a slider turns with b, and acts where a is. */
static void allow_for_turning(struct p2_edge *edge, const struct p2_bodies *bodies)
{
    const struct p2_joint *source = &bodies->world->joints.at[edge->joint];
    const struct p2_joint_state *own = &bodies->joints.at[edge->joint];
    const struct p2_state *states = bodies->states.at;
    if (source->kind == PHYS2D_LINK && source->drive.stiffness == 0)
        edge->turning = 2 / source->length;
    if (source->kind != PHYS2D_SLIDER || edge->nodes[1] == P2_NONE)
        return;
    vec place = vec_add(states[own->ends[0]].position, own->arms[0]);
    edge->arms[1] = p2_max(vec_length(vec_sub(place, states[own->ends[1]].position)), edge->size);
    edge->turning = 1 / edge->arms[1];
}

/* A joint is added by the earlier of its nodes. */
static void add_edges(struct p2_mechanisms *mechanisms, const struct p2_bodies *bodies,
                      uint32_t node, struct p2_mechanism *mechanism)
{
    uint32_t body = mechanisms->nodes.at[node].body;
    const uint32_t *node_of = mechanisms->node_of.at;
    for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++) {
        uint32_t index = bodies->joints_by_body.at[own.first];
        const struct p2_joint_state *joint = &bodies->joints.at[index];
        const struct p2_joint *source = &bodies->world->joints.at[index];
        uint32_t other = node_of[other_end(joint, body)];
        if (other < node)
            continue;
        uint32_t block = other == P2_NONE ? P2_NONE : mechanisms->columns.at[node].blocks.first;
        while (block != P2_NONE && mechanisms->blocks.at[block].row != other)
            block++;
        mechanisms->edges.at[mechanisms->edges.count++] =
            (struct p2_edge){.joint = index,
                             .nodes = {node_of[joint->ends[0]], node_of[joint->ends[1]]},
                             .block = block,
                             .size = p2_joint_size(bodies, index),
                             .arms = {vec_length(joint->arms[0]), vec_length(joint->arms[1])},
                             .terms = (uint32_t)mechanisms->terms.count};
        allow_for_turning(&mechanisms->edges.at[mechanisms->edges.count - 1], bodies);
        mechanisms->terms.count += p2_has_drive(&source->drive) ? P2_JOINT_TERMS : 0;
        mechanism->breakable |= source->strength > 0;
    }
}

static bool add_mechanism(struct p2_solver *solver, uint32_t root, double h)
{
    struct p2_mechanisms *mechanisms = &solver->mechanisms;
    struct p2_mechanism mechanism = {.nodes.first = (uint32_t)mechanisms->nodes.count,
                                     .edges.first = (uint32_t)mechanisms->edges.count,
                                     .blocks.first = (uint32_t)mechanisms->blocks.count};
    mechanism.weight = add_nodes(solver, root, h) / P2_JOINT_COMPLIANCE;
    mechanism.nodes.end = (uint32_t)mechanisms->nodes.count;
    for (uint32_t node = mechanism.nodes.first; node < mechanism.nodes.end; node++) {
        if (!add_column(mechanisms, solver->bodies, node))
            return false;
        add_edges(mechanisms, solver->bodies, node, &mechanism);
    }
    mechanism.edges.end = (uint32_t)mechanisms->edges.count;
    mechanism.blocks.end = (uint32_t)mechanisms->blocks.count;
    return P2_PUSH(mechanisms->all, mechanism);
}

static bool make_room(struct p2_mechanisms *mechanisms, const struct p2_bodies *bodies)
{
    size_t joints = bodies->joints.count;
    size_t nodes = 2 * joints < bodies->ground ? 2 * joints : bodies->ground;
    if (!P2_RESERVE(mechanisms->nodes, nodes) || !P2_RESERVE(mechanisms->columns, nodes) ||
        !P2_RESERVE(mechanisms->edges, joints) ||
        !P2_RESERVE(mechanisms->terms, P2_JOINT_TERMS * joints) ||
        !P2_RESIZE(mechanisms->node_of, (size_t)bodies->ground + 1) ||
        !P2_RESERVE(mechanisms->queue, nodes) || !P2_RESIZE(mechanisms->marks, nodes) ||
        !P2_RESIZE(mechanisms->children, nodes) || !P2_RESIZE(mechanisms->siblings, nodes))
        return false;
    P2_FILL_NONE(mechanisms->node_of);
    P2_FILL_NONE(mechanisms->marks);
    P2_FILL_NONE(mechanisms->children);
    mechanisms->all.count = mechanisms->nodes.count = mechanisms->edges.count =
        mechanisms->terms.count = mechanisms->blocks.count = 0;
    return true;
}

bool p2_build_mechanisms(struct p2_solver *solver)
{
    const struct p2_bodies *bodies = solver->bodies;
    struct p2_mechanisms *mechanisms = &solver->mechanisms;
    if (bodies->joints.count == 0)
        return true;
    if (!make_room(mechanisms, bodies))
        return false;
    for (struct p2_group *group = solver->groups; group < solver->groups + P2_PACES; group++) {
        group->mechanisms.first = (uint32_t)mechanisms->all.count;
        for (uint32_t k = group->sets.first; k < group->sets.end; k++) {
            for (struct p2_range own = solver->sets.at[k].members; own.first < own.end;
                 own.first++) {
                uint32_t body = solver->members.at[own.first].body;
                struct p2_range joints = p2_joints_of(bodies, body);
                if (joints.first < joints.end && p2_is_awake(bodies, body) &&
                    mechanisms->node_of.at[body] == P2_NONE &&
                    !add_mechanism(solver, body, p2_substep_of(solver, group)))
                    return false;
            }
        }
        group->mechanisms.end = (uint32_t)mechanisms->all.count;
    }
    return true;
}

void p2_warm_mechanisms(struct p2_solver *solver, const struct p2_group *group)
{
    const struct p2_mechanisms *mechanisms = &solver->mechanisms;
    for (uint32_t k = group->mechanisms.first; k < group->mechanisms.end; k++) {
        for (struct p2_range own = mechanisms->all.at[k].nodes; own.first < own.end; own.first++) {
            const struct p2_node *node = &mechanisms->nodes.at[own.first];
            solver->records.changes[node->member] +=
                (p2_quad){(float)node->applied[0], (float)node->applied[1],
                          (float)(node->applied[2] * solver->members.at[node->member].rim)};
        }
    }
}

static void store_edge(struct p2_solver *solver, const struct p2_edge *edge, double rate)
{
    struct p2_bodies *bodies = solver->bodies;
    struct p2_joint_load *load = &bodies->joints.at[edge->joint].load;
    bool is_link = bodies->world->joints.at[edge->joint].kind == PHYS2D_LINK;
    load->force = (is_link ? edge->pull : vec_length(edge->total)) / bodies->dt;
    for (size_t end = 0; end < 2; end++)
        for (size_t i = 0; edge->nodes[end] != P2_NONE && i < 3; i++)
            load->accelerations[end][i] =
                (float)(solver->mechanisms.nodes.at[edge->nodes[end]].applied[i] * rate);
}

void p2_store_mechanisms(struct p2_solver *solver, const struct p2_group *group)
{
    const struct p2_mechanisms *mechanisms = &solver->mechanisms;
    for (uint32_t k = group->mechanisms.first; k < group->mechanisms.end; k++)
        for (struct p2_range own = mechanisms->all.at[k].edges; own.first < own.end; own.first++)
            store_edge(solver, &mechanisms->edges.at[own.first], 1 / p2_substep_of(solver, group));
}
