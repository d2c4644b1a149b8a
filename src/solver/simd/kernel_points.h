/* Contacts between a ball and a convex piece. They have one point, and so are solved as those of
 * two balls are, but that the normal impulse turns the piece. */
#ifndef P2_KERNEL_POINTS_H
#define P2_KERNEL_POINTS_H

#include "solver/simd/kernel_hulls.h"

P2_INLINE void turn_by_normal(const struct p2_point_batch *own, size_t lane, struct quad *b,
                              lanes normal)
{
    b->of[P2_TURN] += normal * (OWN_GET(normal_arm) * OWN_GET(b_inertia));
}

/* Applies all that turn_by_normal does not. */
P2_INLINE void apply_to_points(struct p2_batch *batch, size_t lane, p2_quad *changes, struct quad a,
                               struct quad b, lanes normal, lanes tangent)
{
    const struct p2_point_batch *own = (const void *)batch;
    const struct xy impulse = impulse_of(batch, lane, normal, tangent);
    quad_scatter(changes, AT(a),
                 kicked(a, impulse, -GET(a_mass), -(tangent * GET(a_inertia)), normal));
    quad_scatter(changes, AT(b),
                 kicked(b, impulse, GET(b_mass),
                        tangent * (OWN_GET(tangent_arm) * OWN_GET(b_inertia)), normal));
}

/* `a` and `b` are the bodies' velocities. */
P2_INLINE void set_point_rows(struct p2_batch *batch, size_t lane, const struct manifold *m,
                              struct quad a, struct quad b, const struct p2_round *round)
{
    struct p2_point_batch *own = (void *)batch;
    const struct xy velocity = relative(a, b);
    const lanes opening = xy_dot(velocity, m->normal), sliding = xy_cross(m->normal, velocity);
    const lanes speed = opening + b.of[P2_TURN] * m->b_normal_arm +
                        turning_speed(batch, lane, m, (lanes){0}, b.of[P2_TURN], sliding, round),
                slip = sliding + (b.of[P2_TURN] * m->b_tangent_arm - a.of[P2_TURN]);
    set_normal(batch, lane, m->normal, m->separation, opening, round);
    OWN_SET(normal_arm, m->b_normal_arm);
    OWN_SET(tangent_arm, m->b_tangent_arm);

    a = quad_gather(round->records.masses, AT(a)), b = quad_gather(round->records.masses, AT(b));
    const lanes linear = a.of[P2_INVERSE_MASS] + b.of[P2_INVERSE_MASS] + 1e-30F,
                inertia = b.of[P2_INVERSE_INERTIA];
    SET(a_mass, a.of[P2_INVERSE_MASS]);
    SET(b_mass, b.of[P2_INVERSE_MASS]);
    SET(a_inertia, a.of[P2_INVERSE_INERTIA]);
    OWN_SET(b_inertia, inertia);
    set_normal_row(batch, lane, linear + inertia * m->b_normal_arm * m->b_normal_arm, speed,
                   m->gaps[0], a.of[P2_JAMMING], LEAK, round);
    set_friction_row(batch, lane,
                     linear + a.of[P2_INVERSE_INERTIA] +
                         inertia * m->b_tangent_arm * m->b_tangent_arm,
                     slip, LEAK, round);
}

static void prepare_points(struct p2_batches batches, const struct p2_round *shared)
{
    static const void *const POINTS[P2_BATCH] = {&p2_point_hull, &p2_point_hull, &p2_point_hull,
                                                 &p2_point_hull, &p2_point_hull, &p2_point_hull,
                                                 &p2_point_hull, &p2_point_hull};
    const struct p2_round round = *shared;
    const struct p2_records *records = &round.records;
    struct p2_point_batch *own;
    struct p2_batch *batch;
    struct quad a[CHUNK], b[CHUNK];
    struct hull_pairs pairs[CHUNK];
    EACH_CHUNK (batches) {
        EACH_IN_CHUNK (batches) {
#pragma GCC unroll 8
            for (size_t i = lane; i < lane + LANES; i++)
                __builtin_prefetch(own->hulls[i]);
            a[k] = quad_gather(records->velocities, AT(a));
            b[k] = quad_gather(records->velocities, AT(b));
            pairs[k].a = POINTS;
            pairs[k].b = own->hulls + lane;
            pairs[k].at = place_hulls(batch, lane, &a[k], &b[k], &round);
            pairs[k].at.a_rotation = (struct xy){lanes_of(1), lanes_of(0)};
        }
        for (size_t k = 0; k < size; k++)
            collide_points(&pairs[k]);
        EACH_IN_CHUNK (batches) {
            prefetch_batch(batch, sizeof *own);
            prefetch_setup(batch);
            set_point_rows(batch, lane, &pairs[k].found, a[k], b[k], &round);
        }
        EACH_IN_CHUNK (batches) {
            a[k] = quad_gather(records->changes, AT(a));
            b[k] = quad_gather(records->changes, AT(b));
            turn_by_normal(own, lane, &b[k], GET(normal));
            apply_to_points(batch, lane, records->changes, a[k], b[k], GET(normal), GET(tangent));
        }
    }
}

/* As solve_discs. */
static void solve_points(struct p2_batches batches, const struct p2_round *round)
{
    p2_quad *changes = round->records.changes;
    struct p2_point_batch *all = batches.at;
    struct quad a = quad_gather(changes, all->all.a), b = quad_gather(changes, all->all.b);
    for (size_t k = 0, last = batches.count * GROUPS - 1; k <= last; k++) {
        struct p2_point_batch *own = &all[k / GROUPS];
        struct p2_batch *batch = &own->all;
        const size_t lane = k % GROUPS * LANES, next = k < last ? k + 1 : k;
        struct xy velocity = relative(a, b), axis = {GET(nx), GET(ny)};
        lanes normal = solve_normal_row(
            batch, lane, xy_dot(velocity, axis) + b.of[P2_TURN] * OWN_GET(normal_arm), LEAK);
        turn_by_normal(own, lane, &b, normal);
        const lanes slip = (xy_cross(axis, velocity) - a.of[P2_TURN]) +
                           b.of[P2_TURN] * OWN_GET(tangent_arm),
                    tangent = solve_friction_row(batch, lane, slip, GET(normal), LEAK);
        const struct p2_batch *later = &all[next / GROUPS].all;
        const struct quad next_a = quad_gather(changes, later->a + next % GROUPS * LANES),
                          next_b = quad_gather(changes, later->b + next % GROUPS * LANES);
        apply_to_points(batch, lane, changes, a, b, normal, tangent);
        a = next_a, b = next_b;
    }
}

#endif
