/* A substep of a mechanism. With J a coordinate's Jacobian and C its value, a locked coordinate
 * takes the impulse
 *
 *     λ = -w (J v + h C''/2 + mending(C)),
 *
 * where v is the velocity after all impulses and w is very large. The term in C'' makes the substep
 * the SHAKE method, which keeps energy. Limits, motors and springs are terms of the same form, with
 * bounds. So the changes of velocity solve one system,
 *
 *     (M + Σ w JᵀJ) Δv = Σ Jᵀ λ(v before),
 *
 * which is as sparse as the mechanism, and definite even if its loops are redundant or it is taut.
 * It is solved again while a term reaches or leaves a bound: an active set method.
 *
 * A light body under great tension would ring faster than the substeps can follow. It gets the
 * inertia that slows it enough, after Andrews, Teichmann and Kry, "Geometric Stiffness for
 * Real-time Constrained Multibody Dynamics" (2017). */
#include "solver/groups.h"
#include "solver/joints/drive.h"

/* These declare `node` and `edge`. */
#define EACH_NODE(work)                                                                            \
    for (struct p2_node *node = (work)->nodes + (work)->mechanism->nodes.first,                    \
                        *last = (work)->nodes + (work)->mechanism->nodes.end;                      \
         node < last; node++)
#define EACH_EDGE(work)                                                                            \
    for (struct p2_edge *edge = (work)->edges + (work)->mechanism->edges.first,                    \
                        *last = (work)->edges + (work)->mechanism->edges.end;                      \
         edge < last; edge++)

/* A pivot that is smaller than this fraction of what it began as is only rounding. */
static const double PIVOT_NOISE = 1e-14;

struct work {
    struct p2_solver *solver;
    struct p2_bodies *bodies;
    const struct p2_mechanism *mechanism;
    struct p2_node *nodes;
    struct p2_edge *edges;
    struct p2_column *columns;
    struct p2_block *blocks;
    struct p2_substep substep;
    double rate; /* 1/h */
};

static void load_nodes(const struct work *work)
{
    const struct p2_solver *solver = work->solver;
    const double h = work->substep.h;
    EACH_NODE (work)
        node->moment = node->pull = 0;
    EACH_EDGE (work) {
        double force = work->bodies->joints.at[edge->joint].load.peak;
        for (size_t end = 0; end < 2; end++) {
            if (edge->nodes[end] == P2_NONE)
                continue;
            work->nodes[edge->nodes[end]].moment += force * edge->arms[end];
            work->nodes[edge->nodes[end]].pull += force * edge->turning;
        }
    }
    EACH_NODE (work) {
        const struct p2_member *member = &solver->members.at[node->member];
        p2_quad change = solver->records.changes[node->member],
                offset = solver->records.offsets[node->member];
        struct p2_joint_end *end = &node->end;
        double per_rim = 1 / member->rim;
        end->position = p2_member_position(member, offset, work->substep.time);
        end->velocity = p2_member_velocity(member, change);
        end->angle = member->angle + member->spin * work->substep.time + offset[P2_TURN] * per_rim;
        end->spin = member->spin + change[P2_TURN] * per_rim;
        end->rotation = p2_rotation(end->angle);
        node->quiet = node->moment * h * h < P2_QUIET_JOINT_RINGING * node->inertia &&
                      node->pull * h * h < P2_QUIET_JOINT_RINGING * node->mass &&
                      (node->moment == 0 || end->spin * end->spin * h * h < 2 * P2_SUBSTEP_TURN);
        node->free[0] = end->velocity.x - node->applied[0];
        node->free[1] = end->velocity.y - node->applied[1];
        node->free[2] = end->spin - node->applied[2];
    }
}

P2_INLINE double rate_of(const struct p2_coordinate *coordinate, const double a[3],
                         const double b[3])
{
    return coordinate->direction.x * (a[0] - b[0]) + coordinate->direction.y * (a[1] - b[1]) +
           coordinate->arms[0] * a[2] + coordinate->arms[1] * b[2];
}

static void load_edge(const struct work *work, struct p2_edge *edge)
{
    struct p2_node spare[2];
    const struct p2_node *nodes[2];
    for (size_t i = 0; i < 2; i++) {
        nodes[i] = edge->nodes[i] == P2_NONE ? &spare[i] : &work->nodes[edge->nodes[i]];
        if (edge->nodes[i] != P2_NONE)
            continue;
        struct p2_joint_end end = p2_joint_end_at(
            work->bodies, work->bodies->joints.at[edge->joint].ends[i], work->substep.now);
        spare[i] = (struct p2_node){
            .end = end, .quiet = true, .free = {end.velocity.x, end.velocity.y, end.spin}};
    }
    struct p2_coordinates *all = &edge->coordinates;
    p2_joint_coordinates(work->bodies, edge->joint, &nodes[0]->end, &nodes[1]->end, all);
    if (work->bodies->joints.at[edge->joint].snapped)
        all->locked = all->count = 0;

    /* A body that rings would feed on the term in C''. */
    double most = nodes[0]->quiet && nodes[1]->quiet
                      ? 2 * P2_SUBSTEP_TURN * edge->size * work->rate * work->rate
                      : 0;
    for (uint32_t i = 0; i < all->count; i++) {
        struct p2_coordinate *coordinate = &all->at[i];
        coordinate->curvature = p2_clamp(coordinate->curvature, -most, most);
        bool is_angle = vec_is_zero(coordinate->direction);
        double scale = is_angle ? 1 : edge->size;
        double weight = work->mechanism->weight * (is_angle ? edge->size * edge->size : 1);
        edge->rates[i] = rate_of(coordinate, nodes[0]->free, nodes[1]->free);
        edge->weights[i] = weight;
        edge->offsets[i] = -weight * (coordinate->curvature * work->substep.h / 2 +
                                      p2_mending(coordinate->value, scale, work->rate));
        if (i == all->locked)
            p2_set_terms(work->solver, edge, work->substep.h);
    }
}

/* Added mass or inertia resists the substep's whole change of velocity, and not only the joints'.
 */
static void start_column(const struct work *work, const struct p2_node *node)
{
    struct p2_column *column = &work->columns[node - work->nodes];
    double slowing = work->substep.h * work->substep.h * (1 / P2_MAX_RINGING);
    double mass = p2_max(node->mass, node->pull * slowing),
           inertia = p2_max(node->inertia, node->moment * slowing);
    *column = (struct p2_column){.diagonal = {{mass}, {0, mass}, {0, 0, inertia}},
                                 .least = {mass, mass, inertia},
                                 .blocks = column->blocks};
    if (node->quiet)
        return;
    const struct p2_member *member = &work->solver->members.at[node->member];
    p2_quad earlier = work->solver->records.earlier[node->member];
    vec before = p2_member_velocity(member, earlier);
    column->value[0] = (mass - node->mass) * (before.x - node->free[0]);
    column->value[1] = (mass - node->mass) * (before.y - node->free[1]);
    column->value[2] =
        (inertia - node->inertia) * (member->spin + earlier[P2_TURN] / member->rim - node->free[2]);
}

/* What a joint adds to the system. Its linear parts are the same for both bodies, but for sign. */
struct sums {
    double xx, xy, yy, both;
    vec impulse;
    struct {
        vec cross;
        double own, torque;
    } ends[2];
};

P2_INLINE struct sums sum_coordinates(const struct p2_edge *edge)
{
    struct sums sums = {0};
    for (uint32_t i = 0; i < edge->coordinates.count; i++) {
        const struct p2_coordinate *coordinate = &edge->coordinates.at[i];
        double weight = edge->weights[i], impulse = edge->offsets[i] - weight * edge->rates[i];
        vec weighted = vec_scale(coordinate->direction, weight);
        sums.xx += weighted.x * coordinate->direction.x;
        sums.xy += weighted.x * coordinate->direction.y;
        sums.yy += weighted.y * coordinate->direction.y;
        sums.both += weight * coordinate->arms[0] * coordinate->arms[1];
        sums.impulse = vec_mul_add(sums.impulse, coordinate->direction, impulse);
#pragma GCC unroll 2
        for (size_t end = 0; end < 2; end++) {
            double arm = coordinate->arms[end];
            sums.ends[end].cross = vec_mul_add(sums.ends[end].cross, weighted, arm);
            sums.ends[end].own += weight * arm * arm;
            sums.ends[end].torque += impulse * arm;
        }
    }
    return sums;
}

P2_INLINE void add_to_column(struct p2_column *column, const struct sums *sums, size_t end)
{
    double sign = end ? -1 : 1;
    column->diagonal[0][0] += sums->xx;
    column->diagonal[1][0] += sums->xy;
    column->diagonal[1][1] += sums->yy;
    column->diagonal[2][0] += sign * sums->ends[end].cross.x;
    column->diagonal[2][1] += sign * sums->ends[end].cross.y;
    column->diagonal[2][2] += sums->ends[end].own;
    column->value[0] += sign * sums->impulse.x;
    column->value[1] += sign * sums->impulse.y;
    column->value[2] += sums->ends[end].torque;
    column->least[0] += PIVOT_NOISE * sums->xx;
    column->least[1] += PIVOT_NOISE * sums->yy;
    column->least[2] += PIVOT_NOISE * sums->ends[end].own;
}

static void add_edge(const struct work *work, struct p2_edge *edge)
{
    if (edge->coordinates.count > edge->coordinates.locked)
        p2_sum_terms(work->solver, edge);
    struct sums sums = sum_coordinates(edge);
    if (edge->nodes[0] != P2_NONE)
        add_to_column(&work->columns[edge->nodes[0]], &sums, 0);
    if (edge->nodes[1] != P2_NONE)
        add_to_column(&work->columns[edge->nodes[1]], &sums, 1);
    if (edge->block == P2_NONE)
        return;
    bool a_first = edge->nodes[0] < edge->nodes[1];
    vec a = vec_scale(sums.ends[0].cross, -1), b = sums.ends[1].cross;
    vec across = a_first ? b : a, down = a_first ? a : b;
    double(*at)[3] = work->blocks[edge->block].at;
    at[0][0] -= sums.xx, at[0][1] -= sums.xy, at[0][2] += down.x;
    at[1][0] -= sums.xy, at[1][1] -= sums.yy, at[1][2] += down.y;
    at[2][0] += across.x, at[2][1] += across.y, at[2][2] += sums.both;
}

/* Solves with the terms as they are bound, and returns whether that was right. */
static bool solve(const struct work *work)
{
    static const double still[3];
    const struct p2_mechanism *mechanism = work->mechanism;
    EACH_NODE (work)
        start_column(work, node);
    for (uint32_t i = mechanism->blocks.first; i < mechanism->blocks.end; i++)
        work->blocks[i] = (struct p2_block){.row = work->blocks[i].row};
    EACH_EDGE (work)
        add_edge(work, edge);
    p2_cholesky_solve(work->columns, work->blocks, mechanism->nodes);

    bool changed = false;
    EACH_EDGE (work) {
        const double *a = edge->nodes[0] == P2_NONE ? still : work->columns[edge->nodes[0]].value,
                     *b = edge->nodes[1] == P2_NONE ? still : work->columns[edge->nodes[1]].value;
        vec impulse = {0, 0};
        for (uint32_t i = 0; i < edge->coordinates.count; i++) {
            const struct p2_coordinate *coordinate = &edge->coordinates.at[i];
            double rate = edge->rates[i] + rate_of(coordinate, a, b);
            impulse = vec_mul_add(impulse, coordinate->direction,
                                  edge->offsets[i] - edge->weights[i] * rate);
            if (i == edge->coordinates.locked)
                changed |= p2_update_bounds(work->solver, edge, rate);
        }
        edge->impulse = impulse;
    }
    return !changed;
}

/* The force that a joint will have felt once it has taken its impulse. A link feels its tension. */
static double felt_after(const struct work *work, const struct p2_edge *edge)
{
    double filtered = work->bodies->joints.at[edge->joint].load.filtered;
    double impulse = work->bodies->world->joints.at[edge->joint].kind == PHYS2D_LINK
                         ? -vec_dot(edge->impulse, edge->coordinates.at[0].direction)
                         : vec_length(edge->impulse);
    return filtered + p2_min(work->substep.h / P2_SNAP_TIME, 1) * (impulse * work->rate - filtered);
}

static struct p2_edge *most_overloaded(const struct work *work)
{
    struct p2_edge *worst = NULL;
    double overload = 1;
    EACH_EDGE (work) {
        double strength = work->bodies->world->joints.at[edge->joint].strength;
        if (strength > 0 && edge->coordinates.count > 0 &&
            felt_after(work, edge) > overload * strength) {
            overload = felt_after(work, edge) / strength;
            worst = edge;
        }
    }
    return worst;
}

static bool snap(const struct work *work, struct p2_edge *edge)
{
    struct p2_bodies *bodies = work->bodies;
    const struct p2_joint *joint = &bodies->world->joints.at[edge->joint];
    struct p2_joint_state *own = &bodies->joints.at[edge->joint];
    size_t end = edge->nodes[0] == P2_NONE;
    const struct p2_joint_end *body = &work->nodes[edge->nodes[end]].end;
    own->snapped = true;
    edge->coordinates.locked = edge->coordinates.count = 0;
    return p2_event_add(bodies->world, PHYS2D_SNAP, bodies->start + work->substep.now, joint->a,
                        joint->body,
                        vec_add(body->position, vec_rotate(own->arms[end], body->rotation)),
                        joint->strength * P2_SNAP_TIME);
}

P2_INLINE void change_member(const struct p2_solver *solver, uint32_t member, double x, double y,
                             double spin)
{
    solver->records.changes[member] +=
        (p2_quad){(float)x, (float)y, (float)(spin * solver->members.at[member].rim)};
}

static void apply(const struct work *work)
{
    EACH_NODE (work) {
        const double *change = work->columns[node - work->nodes].value;
        change_member(work->solver, node->member, change[0] - node->applied[0],
                      change[1] - node->applied[1], change[2] - node->applied[2]);
        for (size_t i = 0; i < 3; i++)
            node->applied[i] = change[i];
    }
    double kept = 1 / (1 + P2_JOINT_PEAK_DECAY * work->substep.h);
    EACH_EDGE (work) {
        struct p2_joint_load *load = &work->bodies->joints.at[edge->joint].load;
        load->peak = p2_max(load->peak * kept, vec_length(edge->impulse) * work->rate);
        if (work->mechanism->breakable)
            load->filtered = felt_after(work, edge);
        edge->total = vec_add(edge->total, edge->impulse);
        edge->pull -= vec_dot(edge->impulse, edge->coordinates.at[0].direction);
    }
}

static bool step_mechanism(const struct work *work)
{
    load_nodes(work);
    EACH_EDGE (work)
        load_edge(work, edge);
    for (int pass = 1; pass <= P2_MAX_JOINT_PASSES; pass++) {
        if (!solve(work))
            continue;
        struct p2_edge *worst =
            work->mechanism->breakable && pass < P2_MAX_JOINT_PASSES ? most_overloaded(work) : NULL;
        if (!worst)
            break;
        if (!snap(work, worst))
            return false;
    }
    apply(work);
    return true;
}

bool p2_solve_mechanisms(struct p2_solver *solver, const struct p2_group *group,
                         struct p2_substep substep)
{
    const struct p2_mechanisms *mechanisms = &solver->mechanisms;
    struct work work = {.solver = solver,
                        .bodies = solver->bodies,
                        .nodes = mechanisms->nodes.at,
                        .edges = mechanisms->edges.at,
                        .columns = mechanisms->columns.at,
                        .blocks = mechanisms->blocks.at,
                        .substep = substep,
                        .rate = 1 / substep.h};
    for (uint32_t i = group->mechanisms.first; i < group->mechanisms.end; i++) {
        work.mechanism = &mechanisms->all.at[i];
        if (!step_mechanism(&work))
            return false;
    }
    return true;
}
