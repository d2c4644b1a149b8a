/* Contacts between a ball and a convex piece. They have one point, and so are solved as those of
 * two balls are, but that the normal impulse turns the piece. */
#ifndef P2_KERNEL_POINTS_H
#define P2_KERNEL_POINTS_H

#include "solver/simd/kernel_hulls.h"

P2_INLINE void turn_by_normal(struct p2_point_batch *own, struct quad *b, lanes normal)
{
    b->of[P2_TURN] += normal * (OWN_GET(normal_arm) * OWN_GET(b_inertia));
}

/* Applies all that turn_by_normal does not. */
P2_INLINE void apply_to_points(struct p2_batch *batch, p2_quad *changes, struct quad a,
                               struct quad b, lanes normal, lanes tangent)
{
    struct p2_point_batch *own = (void *)batch;
    const struct xy impulse = impulse_of(batch, normal, tangent);
    quad_scatter(changes, AT(a),
                 kicked(a, impulse, -GET(a_mass), -(tangent * GET(a_inertia)), normal));
    quad_scatter(changes, AT(b),
                 kicked(b, impulse, GET(b_mass),
                        tangent * (OWN_GET(tangent_arm) * OWN_GET(b_inertia)), normal));
}

/* `a` and `b` are the bodies' velocities. */
P2_INLINE void set_point_rows(struct p2_batch *batch, struct p2_setup *setup,
                              const struct manifold *m, struct quad a, struct quad b,
                              const struct p2_round *round)
{
    struct p2_point_batch *own = (void *)batch;
    const struct xy velocity = relative(a, b);
    const lanes opening = xy_dot(velocity, m->normal), sliding = xy_cross(m->normal, velocity);
    const lanes speed = opening + b.of[P2_TURN] * m->b_normal_arm +
                        turning_speed(setup, m, (lanes){0}, b.of[P2_TURN], sliding, round),
                slip = sliding + (b.of[P2_TURN] * m->b_tangent_arm - a.of[P2_TURN]);
    set_normal(batch, setup, m->normal, m->separation, opening, round);
    OWN_SET(normal_arm, m->b_normal_arm);
    OWN_SET(tangent_arm, m->b_tangent_arm);

    a = quad_gather(round->records.masses, AT(a)), b = quad_gather(round->records.masses, AT(b));
    const lanes linear = a.of[P2_INVERSE_MASS] + b.of[P2_INVERSE_MASS] + 1e-30F,
                inertia = b.of[P2_INVERSE_INERTIA];
    SET(a_mass, a.of[P2_INVERSE_MASS]);
    SET(b_mass, b.of[P2_INVERSE_MASS]);
    SET(a_inertia, a.of[P2_INVERSE_INERTIA]);
    OWN_SET(b_inertia, inertia);
    set_normal_row(batch, setup, linear + inertia * m->b_normal_arm * m->b_normal_arm, speed,
                   m->gaps[0], a.of[P2_JAMMING], LEAK, round);
    set_friction_row(batch, setup,
                     linear + a.of[P2_INVERSE_INERTIA] +
                         inertia * m->b_tangent_arm * m->b_tangent_arm,
                     slip, LEAK, round);
}

static void prepare_points(struct p2_batches batches, const struct p2_round *shared)
{
    const void *points[LANES];
    for (size_t i = 0; i < LANES; i++)
        points[i] = &p2_point_hull;
    const struct p2_round round = *shared;
    const struct p2_records *records = &round.records;
    struct p2_point_batch *own;
    struct p2_batch *batch;
    struct quad a[CHUNK], b[CHUNK];
    struct hull_pairs pairs[CHUNK];
    EACH_CHUNK (batches.count) {
        struct p2_setup *setups = batches.setups + start;
        EACH_IN_CHUNK (batches.at) {
#pragma GCC unroll 16
            for (size_t i = 0; i < LANES; i++)
                __builtin_prefetch(OWN_AT(hull)[i]);
            a[k] = quad_gather(records->velocities, AT(a));
            b[k] = quad_gather(records->velocities, AT(b));
            pairs[k].a = points;
            pairs[k].b = OWN_AT(hull);
            pairs[k].at = place_hulls(batch, setups + k * LANES, &a[k], &b[k], &round);
            pairs[k].at.a_rotation = (struct xy){lanes_of(1), lanes_of(0)};
        }
        for (size_t k = 0; k < size; k++)
            collide_points(&pairs[k]);
        EACH_IN_CHUNK (batches.at) {
            prefetch_batch(batch, sizeof *own);
            prefetch_batch(setups + k * LANES, sizeof *setups);
            set_point_rows(batch, setups + k * LANES, &pairs[k].found, a[k], b[k], &round);
        }
        EACH_IN_CHUNK (batches.at) {
            a[k] = quad_gather(records->changes, AT(a));
            b[k] = quad_gather(records->changes, AT(b));
            turn_by_normal(own, &b[k], GET(normal));
            apply_to_points(batch, records->changes, a[k], b[k], GET(normal), GET(tangent));
        }
    }
}

/* As solve_discs. */
static void solve_points(void *batches, size_t count, const struct p2_round *round)
{
    p2_quad *changes = round->records.changes;
    struct p2_point_batch *own = batches;
    struct p2_batch *batch = batches;
    struct quad a = quad_gather(changes, AT(a)), b = quad_gather(changes, AT(b));
    EACH_BATCH (batches, count) {
        struct xy velocity = relative(a, b), axis = {GET(nx), GET(ny)};
        lanes normal = solve_normal_row(
            batch, xy_dot(velocity, axis) + b.of[P2_TURN] * OWN_GET(normal_arm), LEAK);
        turn_by_normal(own, &b, normal);
        const lanes slip = (xy_cross(axis, velocity) - a.of[P2_TURN]) +
                           b.of[P2_TURN] * OWN_GET(tangent_arm),
                    tangent = solve_friction_row(batch, slip, GET(normal), LEAK);
        struct p2_batch *later = &own[lane + LANES < count ? LANES : 0].all;
        const struct quad next_a = quad_gather(changes, P2_LANES(later, a, LANES)),
                          next_b = quad_gather(changes, P2_LANES(later, b, LANES));
        apply_to_points(batch, changes, a, b, normal, tangent);
        a = next_a, b = next_b;
    }
}

#endif
