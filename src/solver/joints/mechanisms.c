/* Finding the mechanisms, and the pattern of each one's matrix.
 *
 * The bodies are numbered backwards along a breadth-first search, as in reverse Cuthill-McKee
 * ordering. A tree then fills in no block, so its cost is linear, and each closed loop adds one to
 * the columns along it. The pattern of a column is that of its own joints, and of its children in
 * the elimination tree (Davis, "Direct Methods for Sparse Linear Systems", chapter 4).
 *
 * The search goes by the joints near each body before it goes by the bodies' order. So mechanisms
 * that are built alike mostly get one pattern, however they lie. */
#include "solver/groups.h"

#include <string.h>

struct search {
    struct p2_mechanisms *mechanisms;
    const struct p2_bodies *bodies;
};

static const struct p2_joint_state *joint_at(const struct p2_bodies *bodies, uint32_t place)
{
    return &bodies->joints.at[bodies->joints_by_body.at[place]];
}

static uint32_t other_end(const struct p2_joint_state *joint, uint32_t body)
{
    return joint->ends[joint->ends[0] == body];
}

static uint32_t degree_of(const struct p2_bodies *bodies, uint32_t body)
{
    struct p2_range own = p2_joints_of(bodies, body);
    return p2_is_movable(bodies, body) ? own.end - own.first : 0;
}

static void colour_bodies(struct p2_mechanisms *mechanisms, const struct p2_bodies *bodies)
{
    P2_ZERO(mechanisms->colours);
    for (uint32_t i = 0; i < 2 * bodies->joints.count; i++) {
        const struct p2_joint_state *joint = &bodies->joints.at[i / 2];
        uint32_t hash =
            (joint->form << 16 ^ degree_of(bodies, joint->ends[!(i % 2)]) << 1 ^ i % 2) *
            0x9e3779b1U;
        mechanisms->colours.at[joint->ends[i % 2]] += hash ^ hash >> 15;
    }
}

static int compare(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int by_joints(const void *first, const void *second, const void *context)
{
    const struct search *search = context;
    const uint32_t *a = first, *b = second, *colours = search->mechanisms->colours.at;
    int order = compare(degree_of(search->bodies, *a), degree_of(search->bodies, *b));
    order = order ? order : compare(colours[*a], colours[*b]);
    return order ? order : compare(*a, *b);
}

/* Queues the bodies of a mechanism, and returns their number. Their node_of becomes the mark. */
static uint32_t search_from(const struct search *search, uint32_t root, uint32_t mark)
{
    const struct p2_bodies *bodies = search->bodies;
    uint32_t *queue = search->mechanisms->queue.at, *node_of = search->mechanisms->node_of.at;
    uint32_t count = 1;
    node_of[queue[0] = root] = mark;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = count;
        for (struct p2_range own = p2_joints_of(bodies, queue[i]); own.first < own.end;
             own.first++) {
            uint32_t other = other_end(joint_at(bodies, own.first), queue[i]);
            if (p2_is_movable(bodies, other) && node_of[other] != mark)
                node_of[queue[count++] = other] = mark;
        }
        if (count - first > 1)
            p2_sort(queue + first, count - first, sizeof *queue, by_joints, search);
    }
    return count;
}

/* Numbers the nodes of the mechanism that has a body, and returns their number. */
static uint32_t add_nodes(struct p2_mechanisms *mechanisms, const struct p2_bodies *bodies,
                          uint32_t root)
{
    const struct search search = {mechanisms, bodies};
    const uint32_t *queue = mechanisms->queue.at;
    for (uint32_t i = search_from(&search, root, 0); i-- > 0;)
        root = by_joints(&queue[i], &root, &search) < 0 ? queue[i] : root;
    uint32_t count = search_from(&search, root, 1);
    for (uint32_t node = 0; node < count; node++) {
        uint32_t body = queue[count - 1 - node];
        mechanisms->bodies.at[mechanisms->bodies.count++] = body;
        mechanisms->node_of.at[body] = node;
        mechanisms->marks.at[node] = mechanisms->children.at[node] = P2_NONE;
    }
    return count;
}

static void note_row(struct p2_mechanisms *mechanisms, uint32_t column, uint32_t row)
{
    if (row == P2_NONE || row <= column || mechanisms->marks.at[row] == column)
        return;
    mechanisms->marks.at[row] = column;
    mechanisms->queue.at[mechanisms->queue.count++] = row;
}

static bool add_column(struct p2_mechanisms *mechanisms, const struct p2_bodies *bodies,
                       uint32_t node, const struct p2_mechanism *mechanism)
{
    uint32_t body = mechanisms->bodies.at[mechanism->nodes.first + node];
    struct p2_range *spans = mechanisms->spans.at + mechanism->nodes.first;
    p2_indices *rows = &mechanisms->queue;
    rows->count = 0;
    for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++)
        note_row(mechanisms, node,
                 mechanisms->node_of.at[other_end(joint_at(bodies, own.first), body)]);
    for (uint32_t child = mechanisms->children.at[node]; child != P2_NONE;
         child = mechanisms->siblings.at[child])
        for (struct p2_range own = spans[child]; own.first < own.end; own.first++)
            note_row(mechanisms, node, mechanisms->rows.at[mechanism->blocks.first + own.first]);
    if (rows->count > 1)
        p2_sort_indices(rows);

    size_t first = mechanisms->rows.count, end = first + rows->count;
    if (end >= P2_NONE || !P2_RESIZE(mechanisms->rows, end))
        return false;
    spans[node] = (struct p2_range){(uint32_t)first - mechanism->blocks.first,
                                    (uint32_t)end - mechanism->blocks.first};
    for (size_t i = 0; i < rows->count; i++)
        mechanisms->rows.at[first + i] = rows->at[i];
    if (rows->count > 0) {
        mechanisms->siblings.at[node] = mechanisms->children.at[rows->at[0]];
        mechanisms->children.at[rows->at[0]] = node;
    }
    return true;
}

/* A joint is added by the earlier of its nodes. */
static void add_edges(struct p2_mechanisms *mechanisms, const struct p2_bodies *bodies,
                      uint32_t node, struct p2_mechanism *mechanism)
{
    uint32_t body = mechanisms->bodies.at[mechanism->nodes.first + node];
    const uint32_t *node_of = mechanisms->node_of.at;
    for (struct p2_range own = p2_joints_of(bodies, body); own.first < own.end; own.first++) {
        const struct p2_joint_state *joint = joint_at(bodies, own.first);
        uint32_t other = node_of[other_end(joint, body)];
        if (other < node)
            continue;
        uint32_t block =
            other == P2_NONE ? P2_NONE : mechanisms->spans.at[mechanism->nodes.first + node].first;
        while (block != P2_NONE && mechanisms->rows.at[mechanism->blocks.first + block] != other)
            block++;
        mechanisms->joints.at[mechanisms->edges.count] = bodies->joints_by_body.at[own.first];
        mechanisms->edges.at[mechanisms->edges.count++] = (struct p2_edge){
            {node_of[joint->ends[0]], node_of[joint->ends[1]]}, block, joint->form};
        mechanism->drives += (joint->form & P2_DRIVEN) != 0;
        mechanism->forms |= joint->form;
    }
}

/* A few bodies that only plain hinges join need no great weights. Floats then lose about as many
 * digits as there are in the ratio of the whole mass to the least that an anchor feels. The noise
 * in a force grows with the rate, so a high one gets doubles, as does a vast moment of inertia. */
static bool fits_floats(const struct p2_mechanisms *mechanisms,
                        const struct p2_mechanism *mechanism, const struct p2_bodies *bodies)
{
    enum { MOST_BODIES = 32, MOST_RATIO = 1000, MOST_RATE = 120, MOST_MOMENT = 1000000 };
    if (mechanism->twigs < mechanism->edges.end - mechanism->edges.first ||
        mechanism->twigs >= MOST_BODIES || bodies->world->settings.rate > MOST_RATE)
        return false;
    double mass = 0, mobility = 0, longest_square = 1;
    for (uint32_t i = mechanism->edges.first; i < mechanism->edges.end; i++) {
        const struct p2_joint_state *joint = &bodies->joints.at[mechanisms->joints.at[i]];
        for (size_t end = 0; end < 2; end++) {
            const struct p2_properties own = p2_properties_of(bodies, joint->ends[end]);
            const double square =
                vec_length_squared(bodies->world->joints.at[mechanisms->joints.at[i]].anchors[end]);
            mobility = p2_max(mobility, own.inverse_inertia > 0
                                            ? own.inverse_mass + square * own.inverse_inertia
                                            : INFINITY);
            longest_square = p2_max(longest_square, square);
        }
    }
    for (uint32_t i = mechanism->nodes.first; i < mechanism->nodes.end; i++)
        mass += 1 / p2_properties_of(bodies, mechanisms->bodies.at[i]).inverse_mass;
    return mass * mobility <= MOST_RATIO && mass * longest_square <= MOST_MOMENT;
}

/* In looking for a loop, all that cannot move counts as one more body, and a pivot as a joint to
 * it. */
static void tell_joints(const struct p2_mechanisms *mechanisms,
                        const struct p2_mechanism *mechanism, const struct p2_bodies *bodies)
{
    const struct p2_range nodes = mechanism->nodes, edges = mechanism->edges;
    uint32_t inner = 0, outer = 0;
    for (uint32_t i = edges.first; i < edges.end; i++)
        ++*(mechanisms->edges.at[i].block == P2_NONE ? &outer : &inner);
    for (uint32_t i = nodes.first; i < nodes.end; i++)
        outer += (p2_flags_of(bodies, mechanisms->bodies.at[i]) & P2_PIVOTED) != 0;
    for (uint32_t i = edges.first; i < edges.end; i++) {
        struct p2_joint_state *joint = &bodies->joints.at[mechanisms->joints.at[i]];
        joint->looped = outer > 1 || inner >= nodes.end - nodes.first;
        joint->limp = mechanism->precision == P2_IN_FLOATS && inner >= P2_SHORTEST_ROPE;
    }
}

static bool add_mechanism(struct p2_mechanisms *mechanisms, const struct p2_bodies *bodies,
                          uint32_t body)
{
    struct p2_mechanism mechanism = {.nodes.first = (uint32_t)mechanisms->bodies.count,
                                     .edges.first = (uint32_t)mechanisms->edges.count,
                                     .blocks.first = (uint32_t)mechanisms->rows.count};
    uint32_t count = add_nodes(mechanisms, bodies, body);
    for (uint32_t node = 0; node < count; node++) {
        if (!add_column(mechanisms, bodies, node, &mechanism))
            return false;
        add_edges(mechanisms, bodies, node, &mechanism);
        const struct p2_edge *edges = mechanisms->edges.at + mechanism.edges.first;
        mechanism.twigs += mechanism.twigs == node &&
                           mechanisms->edges.count == mechanism.edges.first + node + 1 &&
                           edges[node].block != P2_NONE && edges[node].form == P2_PLAIN_HINGE;
    }
    mechanism.nodes.end = (uint32_t)mechanisms->bodies.count;
    mechanism.edges.end = (uint32_t)mechanisms->edges.count;
    mechanism.blocks.end = (uint32_t)mechanisms->rows.count;
    mechanism.precision =
        fits_floats(mechanisms, &mechanism, bodies) ? P2_IN_FLOATS : P2_IN_DOUBLES;
    tell_joints(mechanisms, &mechanism, bodies);
    return P2_PUSH(mechanisms->all, mechanism);
}

static int compare_edges(const struct p2_mechanism *a, const struct p2_mechanism *b,
                         const struct p2_edge *edges)
{
    uint32_t count = a->edges.end - a->edges.first;
    int order = compare(count, b->edges.end - b->edges.first);
    for (uint32_t i = 0; order == 0 && i < count; i++) {
        const struct p2_edge *x = &edges[a->edges.first + i], *y = &edges[b->edges.first + i];
        order = 4 * compare(x->form, y->form) + 2 * compare(x->nodes[0], y->nodes[0]) +
                compare(x->nodes[1], y->nodes[1]);
    }
    return order;
}

static int by_pattern(const void *first, const void *second, const void *edges)
{
    const struct p2_mechanism *a = first, *b = second;
    int order = compare_edges(a, b, edges);
    return order ? order : compare(a->nodes.first, b->nodes.first);
}

static bool make_room(struct p2_mechanisms *mechanisms, const struct p2_bodies *bodies)
{
    size_t joints = bodies->joints.count;
    size_t nodes = 2 * joints < bodies->ground ? 2 * joints : bodies->ground;
    mechanisms->all.count = mechanisms->bodies.count = mechanisms->edges.count =
        mechanisms->rows.count = 0;
    return P2_RESERVE(mechanisms->bodies, nodes) && P2_RESERVE(mechanisms->spans, nodes) &&
           P2_RESERVE(mechanisms->rows, joints) && P2_RESERVE(mechanisms->edges, joints) &&
           P2_RESERVE(mechanisms->joints, joints) &&
           P2_RESIZE(mechanisms->node_of, (size_t)bodies->ground + 1) &&
           P2_RESIZE(mechanisms->colours, (size_t)bodies->ground + 1) &&
           P2_RESERVE(mechanisms->queue, nodes) && P2_RESERVE(mechanisms->marks, nodes) &&
           P2_RESERVE(mechanisms->children, nodes) && P2_RESERVE(mechanisms->siblings, nodes);
}

bool p2_find_mechanisms(struct p2_mechanisms *mechanisms, const struct p2_bodies *bodies)
{
    if (bodies->indices_current || bodies->joints.count == 0)
        return true;
    if (!make_room(mechanisms, bodies))
        return false;
    P2_FILL_NONE(mechanisms->node_of);
    colour_bodies(mechanisms, bodies);
    for (uint32_t body = bodies->first_free_ball; body < bodies->ground; body++)
        if (degree_of(bodies, body) > 0 && mechanisms->node_of.at[body] == P2_NONE &&
            !add_mechanism(mechanisms, bodies, body))
            return false;
    P2_SORT(mechanisms->all, by_pattern, mechanisms->edges.at);
    struct p2_mechanism *all = mechanisms->all.at;
    for (size_t i = 1; i < mechanisms->all.count; i++)
        all[i].pattern =
            all[i - 1].pattern + (compare_edges(&all[i - 1], &all[i], mechanisms->edges.at) != 0);
    return true;
}

bool p2_build_gangs(struct p2_solver *solver)
{
    const struct p2_bodies *bodies = solver->bodies;
    struct p2_mechanisms *mechanisms = &solver->mechanisms;
    const struct p2_mechanism_kernels **kernels = mechanisms->kernels;
    kernels[P2_IN_DOUBLES] = &p2_plain_mechanism_kernels;
    kernels[P2_IN_FLOATS] = &p2_plain_float_mechanism_kernels;
#ifdef P2_HAS_AVX2
    if (p2_use_avx2(bodies->world->widest_lanes)) {
        kernels[P2_IN_DOUBLES] = &p2_avx2_mechanism_kernels;
        kernels[P2_IN_FLOATS] = &p2_avx2_float_mechanism_kernels;
    }
#endif
    if (bodies->joints.count == 0)
        return true;
    mechanisms->gangs.count = mechanisms->lasting.count = 0;
    for (struct p2_group *group = solver->groups; group < solver->groups + P2_PACES; group++)
        for (size_t k = 0; group->members.end > 0 && k < P2_PRECISIONS; k++)
            if (!kernels[k]->form(solver, group))
                return false;
    for (struct p2_group *group = solver->groups; group < solver->groups + P2_PACES; group++)
        for (size_t k = 0; group->members.end > 0 && k < P2_PRECISIONS; k++)
            kernels[k]->load(solver, group);
    return true;
}
