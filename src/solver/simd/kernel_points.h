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
P2_INLINE struct sides kick_points(struct p2_batch *batch, struct sides both, lanes normal,
                                   lanes tangent)
{
    struct p2_point_batch *own = (void *)batch;
    const struct xy impulse = impulse_of(batch, normal, tangent);
    return (struct sides){
        kicked(both.a, impulse, -GET(a_mass), -(tangent * GET(a_inertia)), normal),
        kicked(both.b, impulse, GET(b_mass), tangent * (OWN_GET(tangent_arm) * OWN_GET(b_inertia)),
               normal)};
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
            struct sides both = gather_sides(batch, records->changes);
            turn_by_normal(own, &both.b, GET(normal));
            scatter_sides(batch, records->changes,
                          kick_points(batch, both, GET(normal), GET(tangent)));
        }
    }
}

P2_INLINE struct sides solve_point_batch(struct p2_point_batch *own, struct sides both)
{
    struct p2_batch *batch = &own->all;
    const struct xy velocity = relative(both.a, both.b), axis = {GET(nx), GET(ny)};
    const lanes normal = solve_normal_row(
        batch, xy_dot(velocity, axis) + both.b.of[P2_TURN] * OWN_GET(normal_arm), LEAK);
    turn_by_normal(own, &both.b, normal);
    const lanes slip =
        (xy_cross(axis, velocity) - both.a.of[P2_TURN]) + both.b.of[P2_TURN] * OWN_GET(tangent_arm);
    return kick_points(batch, both, normal, solve_friction_row(batch, slip, GET(normal), LEAK));
}

static void solve_points(void *batches, size_t count, const struct p2_round *shared)
{
    SOLVE_BATCHES(p2_point_batch, solve_point_batch(own, both));
}

#endif
