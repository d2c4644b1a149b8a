/* Contacts between any two convex cores: a manifold of up to two points, and one row of friction.
 * The two normal rows are solved together, as a 2 by 2 complementarity problem. Solved in turn,
 * they would let a column of boxes fall over. */
#ifndef P2_KERNEL_HULLS_H
#define P2_KERNEL_HULLS_H

#include "solver/simd/kernel_contacts.h"

/* Here and below, `normal` is the sum of both points' impulses. */
P2_INLINE void turn_by_normals(struct p2_batch *batch, struct quad *a, struct quad *b, lanes normal,
                               lanes second)
{
    struct p2_hull_batch *own = (void *)batch;
    const lanes couple = second * OWN_GET(spread);
    a->of[P2_TURN] -= GET(a_inertia) * (normal * OWN_GET(a_normal_arm) + couple);
    b->of[P2_TURN] += OWN_GET(b_inertia) * (normal * OWN_GET(b_normal_arm) + couple);
}

/* Applies all that turn_by_normals does not. */
P2_INLINE struct sides kick_hulls(struct p2_batch *batch, struct sides both, lanes normal,
                                  lanes tangent)
{
    struct p2_hull_batch *own = (void *)batch;
    struct xy impulse = impulse_of(batch, normal, tangent);
    return (struct sides){kicked(both.a, impulse, -GET(a_mass),
                                 -(tangent * OWN_GET(a_tangent_arm) * GET(a_inertia)), normal),
                          kicked(both.b, impulse, GET(b_mass),
                                 tangent * OWN_GET(b_tangent_arm) * OWN_GET(b_inertia), normal)};
}

/* `a` and `b` are the bodies' velocities. The travel is that of a's anchor, or of the point of a
 * that is at a fixed edge. */
P2_INLINE struct placement place_hulls(struct p2_batch *batch, struct p2_setup *setup,
                                       const struct quad *a, const struct quad *b,
                                       const struct p2_round *round)
{
    const struct p2_records *records = &round->records;
    struct quad a_rotation = quad_gather(records->rotations, AT(a)),
                b_rotation = quad_gather(records->rotations, AT(b));
    struct xy offset =
        between(quad_gather(records->places, AT(b)), quad_gather(records->places, AT(a)));
    struct xy velocity = relative(*b, *a);
    const lanes spin =
        lanes_pick(b->of[P2_LEVER] > 0, b->of[P2_TURN], a->of[P2_TURN] * a->of[P2_LEVER]);
    return (struct placement){offset,
                              {(velocity.x + spin * offset.y) * round->length,
                               (velocity.y - spin * offset.x) * round->length},
                              {a_rotation.of[P2_X], a_rotation.of[P2_Y]},
                              {b_rotation.of[P2_X], b_rotation.of[P2_Y]},
                              SETUP_GET(a_radius),
                              SETUP_GET(b_radius),
                              SETUP_GET(size) * (float)P2_GRAZE,
                              (a->of[P2_TURN] * a->of[P2_LEVER] - spin) * round->length};
}

/* The normal is held still for a round, while a face that turns closes on what lies on it. Returns
 * the mean speed of that over the round, or 0 if they part. */
P2_INLINE lanes turning_speed(struct p2_setup *setup, const struct manifold *m, lanes a_spin,
                              lanes b_spin, lanes sliding, const struct p2_round *round)
{
    lane_ints of_a = m->a_face > 0;
    lanes shift = lanes_pick(of_a, SETUP_GET(b_radius), -SETUP_GET(a_radius));
    lanes a_arm = m->a_tangent_arm + shift, b_arm = m->b_tangent_arm + shift;
    lanes face = lanes_pick(of_a, a_spin, b_spin), corner = lanes_pick(of_a, b_spin, a_spin);
    lanes face_arm = lanes_pick(of_a, -a_arm, b_arm), corner_arm = lanes_pick(of_a, -b_arm, a_arm);
    lanes curving = face * (face * face_arm + 2 * (sliding - corner * corner_arm)) +
                    corner * corner * corner_arm;
    lanes most = SETUP_GET(size) * ((float)P2_IMPACT_SQUEEZE / round->length);
    return lanes_pick(m->round, (lanes){0},
                      lanes_clamp(curving * (round->length / 2), -most, (lanes){0}));
}

/* K, and the first row of its inverse. Where K is nearly singular, the points are solved in turn.
 */
P2_INLINE void set_block(struct p2_batch *batch, lanes first, lanes coupling, lanes second)
{
    struct p2_hull_batch *own = (void *)batch;
    lanes normal_mass = 1 / first, second_mass = 1 / second;
    lanes share = coupling * second_mass, rest = first - coupling * share;
    lane_ints regular = rest > first * 1e-3F;
    lanes inverse = 1 / lanes_pick(regular, rest, first);
    SET(normal_mass, normal_mass);
    OWN_SET(second_mass, second_mass);
    OWN_SET(coupling, coupling);
    OWN_SET(inverse[0], inverse);
    OWN_SET(inverse[1], lanes_pick(regular, -(share * inverse), (lanes){0}));
}

P2_INLINE void set_normal_rows(struct p2_batch *batch, struct p2_setup *setup,
                               const struct manifold *manifold, const lanes matrix[3],
                               const lanes speeds[2], lanes jamming, const struct p2_round *round)
{
    struct p2_hull_batch *own = (void *)batch;
    const lanes zero = {0};
    lanes impulses[] = {GET(normal) + lanes_pick(manifold->single, OWN_GET(second), zero),
                        lanes_pick(manifold->single, zero, OWN_GET(second))};
    lanes means[] = {next_mean(SETUP_GET(mean_normal[0]), impulses[0], round),
                     next_mean(SETUP_GET(mean_normal[1]), impulses[1], round)};
    lanes load =
        pushing_load(setup, means[0] + means[1], jamming) * lanes_min(matrix[0], matrix[2]);
    set_block(batch, matrix[0], matrix[1], matrix[2]);
    lanes errors[2], pulls[2];
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        errors[i] = speeds[i] + allowed_closing(manifold->gaps[i], SETUP_GET(size), load, round);
        impulses[i] =
            unloaded(impulses[i], errors[i], i ? OWN_GET(second_mass) : GET(normal_mass), round);
        pulls[i] = normal_pull(means[i], impulses[i], OWN_GET(leak));
    }
    SET(normal, impulses[0]);
    OWN_SET(second, impulses[1]);
    SETUP_SET(mean_normal[0], means[0]);
    SETUP_SET(mean_normal[1], means[1]);
    SET(target, errors[0] - (matrix[0] * pulls[0] + matrix[1] * pulls[1]));
    OWN_SET(second_target, errors[1] - (matrix[1] * pulls[0] + matrix[2] * pulls[1]));
}

/* `a` and `b` are the bodies' velocities. */
P2_INLINE void set_hull_rows(struct p2_batch *batch, struct p2_setup *setup, struct manifold *m,
                             struct quad a, struct quad b, const struct p2_round *round)
{
    struct p2_hull_batch *own = (void *)batch;
    m->a_normal_arm *= a.of[P2_LEVER];
    m->a_tangent_arm = lanes_pick(a.of[P2_LEVER] == 0, lanes_of(1), m->a_tangent_arm);
    struct xy velocity = relative(a, b);
    lanes a_spin = a.of[P2_TURN], b_spin = b.of[P2_TURN], opening = xy_dot(velocity, m->normal);
    lanes speed = opening + (b_spin * m->b_normal_arm - a_spin * m->a_normal_arm);
    lanes slip =
        xy_cross(m->normal, velocity) + (b_spin * m->b_tangent_arm - a_spin * m->a_tangent_arm);
    speed += turning_speed(setup, m, a_spin * a.of[P2_LEVER], b_spin, xy_cross(m->normal, velocity),
                           round);
    set_normal(batch, setup, m->normal, m->separation, opening, round);
    OWN_SET(a_normal_arm, m->a_normal_arm);
    OWN_SET(b_normal_arm, m->b_normal_arm);
    OWN_SET(a_tangent_arm, m->a_tangent_arm);
    OWN_SET(b_tangent_arm, m->b_tangent_arm);
    OWN_SET(spread, m->spread);

    a = quad_gather(round->records.masses, AT(a)), b = quad_gather(round->records.masses, AT(b));
    SET(a_mass, a.of[P2_INVERSE_MASS]);
    SET(b_mass, b.of[P2_INVERSE_MASS]);
    SET(a_inertia, a.of[P2_INVERSE_INERTIA]);
    OWN_SET(b_inertia, b.of[P2_INVERSE_INERTIA]);
    lanes ia = a.of[P2_INVERSE_INERTIA], ib = b.of[P2_INVERSE_INERTIA];
    lanes linear = a.of[P2_INVERSE_MASS] + b.of[P2_INVERSE_MASS];

    /* A point right at a pivot could give no way at all. */
    linear = lanes_pick(linear > 0, linear,
                        (ia + ib) * SETUP_GET(size) * SETUP_GET(size) * 1e-2F + 1e-30F);
    lanes a_second = m->a_normal_arm + m->spread, b_second = m->b_normal_arm + m->spread;
    const lanes matrix[] = {
        linear + ia * m->a_normal_arm * m->a_normal_arm + ib * m->b_normal_arm * m->b_normal_arm,
        linear + ia * m->a_normal_arm * a_second + ib * m->b_normal_arm * b_second,
        linear + ia * a_second * a_second + ib * b_second * b_second};
    const lanes speeds[] = {speed, speed + m->spread * (b_spin - a_spin)};
    set_normal_rows(batch, setup, m, matrix, speeds, a.of[P2_JAMMING], round);
    set_friction_row(batch, setup,
                     linear + ia * m->a_tangent_arm * m->a_tangent_arm +
                         ib * m->b_tangent_arm * m->b_tangent_arm,
                     slip, OWN_GET(leak), round);
}

static void prepare_hulls(struct p2_batches batches, const struct p2_round *shared)
{
    const struct p2_round round = *shared;
    const struct p2_records *records = &round.records;
    struct p2_hull_batch *own;
    struct p2_batch *batch;
    struct quad a[CHUNK], b[CHUNK];
    struct hull_pairs pairs[CHUNK];
    EACH_CHUNK (batches.count) {
        struct p2_setup *setups = batches.setups + start;
        EACH_IN_CHUNK (batches.at) {
#pragma GCC unroll 16
            for (size_t i = 0; i < LANES; i++)
                __builtin_prefetch(OWN_AT(a_hull)[i]), __builtin_prefetch(OWN_AT(b_hull)[i]);
            a[k] = quad_gather(records->velocities, AT(a));
            b[k] = quad_gather(records->velocities, AT(b));
            pairs[k].a = OWN_AT(a_hull);
            pairs[k].b = OWN_AT(b_hull);
            pairs[k].aim = aim_of(batch, &round);
            pairs[k].at = place_hulls(batch, setups + k * LANES, &a[k], &b[k], &round);
        }
        collide_chunk(pairs, size);
        EACH_IN_CHUNK (batches.at) {
            prefetch_batch(batch, sizeof *own);
            prefetch_batch(setups + k * LANES, sizeof *setups);
            set_hull_rows(batch, setups + k * LANES, &pairs[k].found, a[k], b[k], &round);
        }
        EACH_IN_CHUNK (batches.at) {
            const lanes normal = GET(normal) + OWN_GET(second);
            struct sides both = gather_sides(batch, records->changes);
            turn_by_normals(batch, &both.a, &both.b, normal, OWN_GET(second));
            scatter_sides(batch, records->changes, kick_hulls(batch, both, normal, GET(tangent)));
        }
    }
}

/* Three clamps solve the 2 by 2 problem exactly: the first point as if both pushed, then each in
 * turn. Given the errors of the speeds, it leaves the increases of the whole impulse and of the
 * second point's. */
P2_INLINE void solve_block(struct p2_batch *batch, lanes values[2])
{
    struct p2_hull_batch *own = (void *)batch;
    lanes kept[] = {GET(normal) * (1 - OWN_GET(leak)), OWN_GET(second) * (1 - OWN_GET(leak))};
    lanes first =
        lanes_min(kept[0], OWN_GET(inverse[0]) * values[0] + OWN_GET(inverse[1]) * values[1]);
    lanes second =
        lanes_min(kept[1], (values[1] - OWN_GET(coupling) * first) * OWN_GET(second_mass));
    first = lanes_min(kept[0], (values[0] - OWN_GET(coupling) * second) * GET(normal_mass));
    kept[0] = lanes_min(kept[0] - first, OWN_GET(most));
    kept[1] = lanes_min(kept[1] - second, OWN_GET(most));
    values[1] = kept[1] - OWN_GET(second);
    values[0] = (kept[0] - GET(normal)) + values[1];
    SET(normal, kept[0]);
    OWN_SET(second, kept[1]);
}

P2_INLINE struct sides solve_hull_batch(struct p2_hull_batch *own, struct sides both)
{
    struct p2_batch *batch = &own->all;
    struct quad a = both.a, b = both.b;
    const struct xy velocity = relative(a, b), axis = {GET(nx), GET(ny)};
    const lanes a_spin = a.of[P2_TURN], b_spin = b.of[P2_TURN],
                speed = xy_dot(velocity, axis) +
                        (b_spin * OWN_GET(b_normal_arm) - a_spin * OWN_GET(a_normal_arm));
    lanes normals[] = {speed + GET(target),
                       speed + (OWN_GET(spread) * (b_spin - a_spin) + OWN_GET(second_target))};
    solve_block(batch, normals);
    turn_by_normals(batch, &a, &b, normals[0], normals[1]);
    const lanes slip = xy_cross(axis, velocity) + (b.of[P2_TURN] * OWN_GET(b_tangent_arm) -
                                                   a.of[P2_TURN] * OWN_GET(a_tangent_arm));
    return kick_hulls(
        batch, (struct sides){a, b}, normals[0],
        solve_friction_row(batch, slip, GET(normal) + OWN_GET(second), OWN_GET(leak)));
}

static void solve_hulls(void *batches, size_t count, const struct p2_round *shared)
{
    SOLVE_BATCHES(p2_hull_batch, solve_hull_batch(own, both));
}

#endif
