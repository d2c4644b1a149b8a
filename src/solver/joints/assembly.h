/* The matrix and right-hand side of a gang's substep: see mechanism_solver.h. */
#ifndef P2_ASSEMBLY_H
#define P2_ASSEMBLY_H

#include "solver/joints/gangs.h"

/* A pivot that is smaller than this fraction of what it began as is only rounding. */
static const real PIVOT_NOISE = 45 * REAL_EPSILON;

P2_INLINE wide rate_of(const struct coordinate *coordinate, const wide a[3], const wide b[3])
{
    return coordinate->direction.x * (a[0] - b[0]) + coordinate->direction.y * (a[1] - b[1]) +
           coordinate->arms[0] * a[2] + coordinate->arms[1] * b[2];
}

/* The same for both coordinates of a pin. */
P2_INLINE wide_vec slip_of(const wide_vec arms[2], const wide a[3], const wide b[3])
{
    return (wide_vec){a[0] - b[0] - arms[0].y * a[2] + arms[1].y * b[2],
                      a[1] - b[1] + arms[0].x * a[2] - arms[1].x * b[2]};
}

/* The mean velocity of one anchor past the other from this kick to the next, with no impulse. */
P2_INLINE wide_vec pin_slip(const wide_vec arms[2], const struct motion *a, const struct motion *b)
{
    return wide_add((wide_vec){a->free[0] - b->free[0], a->free[1] - b->free[1]},
                    wide_sub(wide_rotate(arms[0], a->turning), wide_rotate(arms[1], b->turning)));
}

P2_INLINE wide_vec pin_held_back(const struct work *work, const struct tie *tie, wide_vec gap)
{
    return (wide_vec){held_back(tie->creeps[1], gap.x, work->rate),
                      held_back(tie->creeps[2], gap.y, work->rate)};
}

P2_INLINE wide locking_weight(wide linear, const struct tie *tie,
                              const struct coordinate *coordinate)
{
    return coordinate->is_angle ? linear * tie->size * tie->size : linear;
}

P2_INLINE void clear_column(struct column *column, wide mass, wide inertia)
{
    column->diagonal[0][0] = column->diagonal[1][1] = column->least[0] = mass;
    column->diagonal[2][2] = column->least[2] = inertia;
    column->diagonal[1][0] = column->diagonal[2][0] = column->diagonal[2][1] = wide_of(0);
    column->value[0] = column->value[1] = column->value[2] = wide_of(0);
}

/* Added mass or inertia resists the substep's whole change of velocity, and not only the joints'.
 */
static void start_columns(const struct work *shared)
{
    const struct work copy = *shared, *work = &copy;
    const real slowing = work->h * work->h * (real)(1 / P2_MAX_RINGING);
    struct column *column = work->columns;
    EACH_NODE (work) {
        const wide mass = IN_FLOATS ? node->mass : wide_max(node->mass, node->pull * slowing),
                   inertia = wide_max(node->inertia, node->moment * slowing);
        clear_column(column, mass, inertia);
        if (wide_any((mass > node->mass) | (inertia > node->inertia))) {
            const struct wide_triple earlier =
                wide_gather(work->solver->records.earlier, node->members);
            column->value[0] +=
                (mass - node->mass) * (node->velocity.x + earlier.of[P2_X] - motion->free[0]);
            column->value[1] +=
                (mass - node->mass) * (node->velocity.y + earlier.of[P2_Y] - motion->free[1]);
            column->value[2] +=
                (inertia - node->inertia) *
                (node->spin + earlier.of[P2_TURN] * node->per_rim - motion->free[2]);
        }
        column++;
    }
}

/* What a joint adds to the system. Its linear parts are the same for both bodies, but for sign. */
struct sums {
    wide xx, xy, yy, both;
    wide_vec impulse;
    struct {
        wide_vec cross; /* between the body's own linear and angular parts */
        wide own, torque;
    } ends[2];
};

P2_INLINE struct sums sum_pin(const struct strain *strain)
{
    const wide weight = strain->weight;
    wide_vec impulse = wide_scale(strain->slip, -weight), a = wide_scale(strain->arms[0], weight),
             b = wide_scale(strain->arms[1], weight);
    return (struct sums){
        weight,
        wide_of(0),
        weight,
        -wide_dot(a, strain->arms[1]),
        impulse,
        {{wide_perp(a), wide_dot(a, strain->arms[0]), wide_cross(strain->arms[0], impulse)},
         {wide_perp(b), wide_dot(b, strain->arms[1]), wide_cross(impulse, strain->arms[1])}}};
}

P2_INLINE void sum_coordinate(struct sums *sums, const struct coordinate *coordinate,
                              const struct demand *demand)
{
    wide_vec weighted = wide_scale(coordinate->direction, demand->weight);
    sums->xx += weighted.x * coordinate->direction.x;
    sums->xy += weighted.x * coordinate->direction.y;
    sums->yy += weighted.y * coordinate->direction.y;
    sums->both += demand->weight * coordinate->arms[0] * coordinate->arms[1];
    sums->impulse = wide_mul_add(sums->impulse, coordinate->direction, demand->push);
#pragma GCC unroll 2
    for (size_t end = 0; end < 2; end++) {
        wide arm = coordinate->arms[end];
        sums->ends[end].cross = wide_mul_add(sums->ends[end].cross, weighted, end ? -arm : arm);
        sums->ends[end].own += demand->weight * arm * arm;
        sums->ends[end].torque += demand->push * arm;
    }
}

P2_INLINE void add_to_column(struct column *column, const struct sums *sums, size_t end)
{
    column->diagonal[0][0] += sums->xx;
    column->diagonal[1][0] += sums->xy;
    column->diagonal[1][1] += sums->yy;
    column->diagonal[2][0] += sums->ends[end].cross.x;
    column->diagonal[2][1] += sums->ends[end].cross.y;
    column->diagonal[2][2] += sums->ends[end].own;
    column->value[0] += end ? -sums->impulse.x : sums->impulse.x;
    column->value[1] += end ? -sums->impulse.y : sums->impulse.y;
    column->value[2] += sums->ends[end].torque;
}

P2_INLINE void add_sums(const struct work *work, struct p2_edge edge, const struct sums *sums)
{
    if (edge.nodes[0] != P2_NONE)
        add_to_column(&work->columns[edge.nodes[0]], sums, 0);
    if (edge.nodes[1] != P2_NONE)
        add_to_column(&work->columns[edge.nodes[1]], sums, 1);
    if (edge.block == P2_NONE)
        return;
    bool a_first = edge.nodes[0] < edge.nodes[1];
    wide_vec a = sums->ends[0].cross, b = sums->ends[1].cross;
    wide_vec across = a_first ? b : a, down = a_first ? a : b;
    const wide own[3][3] = {{-sums->xx, -sums->xy, -down.x},
                            {-sums->xy, -sums->yy, -down.y},
                            {-across.x, -across.y, sums->both}};
    wide(*at)[3] = work->blocks[edge.block].at;
#pragma GCC unroll 9
    for (size_t i = 0; i < 9; i++)
        at[i / 3][i % 3] += own[i / 3][i % 3];
}

static void add_coordinates(const struct work *work, uint32_t index)
{
    const struct strain *strain = &work->strains[index];
    struct sums sums = strain->freedom.pinned ? sum_pin(strain) : (struct sums){0};
    for (uint32_t i = strain->first; i < strain->first + strain->freedom.count; i++)
        sum_coordinate(&sums, &work->coordinates[i], &work->demands[i]);
    add_sums(work, work->edges[index], &sums);
}

/* Adds the joints that are no twigs'. */
static void assemble(const struct work *work)
{
    for (uint32_t i = work->twig_count; i < work->block_count; i++)
        work->blocks[i] = (struct block){0};
    for (uint32_t i = work->twig_count; i < trunk_end(work); i++) {
        if (work->strains[i].freedom.count > 0) {
            add_coordinates(work, i);
        } else {
            struct sums sums = sum_pin(&work->strains[i]);
            add_sums(work, work->edges[i], &sums);
        }
    }
    for (struct column *column = work->columns + work->twig_count;
         column < work->columns + work->node_count; column++) {
        column->least[1] = column->least[0] + PIVOT_NOISE * column->diagonal[1][1];
        column->least[0] += PIVOT_NOISE * column->diagonal[0][0];
        column->least[2] += PIVOT_NOISE * column->diagonal[2][2];
    }
}

#endif
