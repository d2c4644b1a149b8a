/* A twig is a body that hangs from a later one by a plain hinge, and bears only other twigs. It is
 * eliminated as in Featherstone's articulated-body algorithm, which takes a third of the arithmetic
 * of a block of the Cholesky factorization. Nothing can make it taut, so it needs no compliance.
 *
 * Let its column be [M c; cᵀ I], with the right-hand side (p, τ). If its pin gains the velocity q
 * and it gains the spin ω, its centre gains q + ω u, where u is its arm turned back by a right
 * angle. With B = M u + c and d = I + u·(B + c),
 *
 *     ω = (τ + u·p - B·q) / d,   and the pin gives it the impulse M q + B ω - p. */
#ifndef P2_TWIGS_H
#define P2_TWIGS_H

#include "solver/joints/assembly.h"

P2_INLINE wide_vec felt_at_pin(const struct twig *twig, wide_vec velocity)
{
    return (wide_vec){twig->xx * velocity.x + twig->xy * velocity.y,
                      twig->xy * velocity.x + twig->yy * velocity.y};
}

P2_INLINE uint32_t parent_of(const struct work *work, uint32_t index)
{
    return work->edges[index].nodes[0] + work->edges[index].nodes[1] - index;
}

P2_INLINE void measure_twig(const struct work *work, uint32_t index)
{
    const struct tie *tie = &work->ties[index];
    const size_t end = work->edges[index].nodes[1] == index;
    const struct motion *a = &work->motions[index], *b = &work->motions[parent_of(work, index)];
    struct twig *twig = &work->twigs[index];
    const wide_vec arms[] = {wide_rotate(tie->anchors.arms[end], a->end.rotation),
                             wide_rotate(tie->anchors.arms[!end], b->end.rotation)};
    twig->slip = pin_slip(arms, a, b);
    twig->arms[0] = arms[0];
    twig->arms[1] = arms[1];
}

P2_INLINE void eliminate_twig(const struct work *work, uint32_t index)
{
    struct twig *twig = &work->twigs[index];
    const wide_vec own = twig->arms[0], other = twig->arms[1];

    const struct column *column = &work->columns[index];
    const wide(*m)[3] = column->diagonal, *p = column->value;
    wide_vec coupling = {m[0][0] * own.y - m[1][0] * own.x + m[2][0],
                         m[1][0] * own.y - m[1][1] * own.x + m[2][1]};
    wide inverse = 1 / (m[2][2] + own.y * (coupling.x + m[2][0]) - own.x * (coupling.y + m[2][1]));
    const wide_vec turning = wide_scale(coupling, inverse), push = {p[0], p[1]};
    const wide spin = (p[2] + own.y * p[0] - own.x * p[1]) * inverse;
    struct sums sums = {m[0][0] - coupling.x * turning.x, m[1][0] - coupling.x * turning.y,
                        m[1][1] - coupling.y * turning.y, .both = {0}};
    twig->turning = turning;
    twig->spin = spin;
    twig->xx = sums.xx, twig->xy = sums.xy, twig->yy = sums.yy;
    twig->pull = sums.impulse =
        wide_sub(wide_add(felt_at_pin(twig, twig->slip), push), wide_scale(coupling, spin));
    sums.ends[0].cross = felt_at_pin(twig, wide_perp(other));
    sums.ends[0].own = wide_cross(other, sums.ends[0].cross);
    sums.ends[0].torque = wide_cross(other, sums.impulse);
    add_to_column(&work->columns[parent_of(work, index)], &sums, 0);
}

/* Eliminates the twigs, and solves for the other bodies. */
static void solve_trunk(const struct work *work)
{
    const struct p2_mechanisms *mechanisms = &work->solver->mechanisms;
    for (uint32_t k = 0; k < work->twig_count; k++)
        eliminate_twig(work, k);
    assemble(work);
    cholesky_solve((struct matrix){
        work->columns, work->blocks, mechanisms->spans.at + work->mechanism->nodes.first,
        mechanisms->rows.at + work->mechanism->blocks.first, work->twig_count, work->node_count});
}

/* Its parent has been solved. Only the size of the impulse is used, so either end's will do. */
P2_INLINE void solve_twig(const struct work *work, uint32_t index)
{
    const struct twig *twig = &work->twigs[index];
    const wide *parent = work->columns[parent_of(work, index)].value;
    wide_vec pin = {parent[0] - twig->arms[1].y * parent[2],
                    parent[1] + twig->arms[1].x * parent[2]};
    work->strains[index].impulse = wide_sub(felt_at_pin(twig, pin), twig->pull);
    pin = wide_sub(pin, twig->slip);
    wide spin = twig->spin - wide_dot(twig->turning, pin), *value = work->columns[index].value;
    value[0] = pin.x + spin * twig->arms[0].y;
    value[1] = pin.y - spin * twig->arms[0].x;
    value[2] = spin;
}

#endif
