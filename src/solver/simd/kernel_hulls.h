/* Contacts between any two convex cores: a manifold of up to two points, and one row of friction.
 * The two normal rows are solved together, as a 2 by 2 complementarity problem. Solved in turn,
 * they would let a column of boxes fall over. */
#ifndef P2_KERNEL_HULLS_H
#define P2_KERNEL_HULLS_H

#include "solver/simd/kernel_common.h"

/* `normal` is the sum of both points' impulses. */
P2_INLINE void apply_to_hulls(struct p2_batch *batch, size_t lane, p2_quad *changes, struct quad a,
                              struct quad b, lanes normal, lanes second, lanes tangent)
{
    const struct p2_hull_batch *own = (const void *)batch;
    struct xy impulse = impulse_of(batch, lane, normal, tangent);
    lanes couple = second * OWN_GET(spread);
    lanes on_a = (normal * OWN_GET(a_normal_arm) + couple) + tangent * OWN_GET(a_tangent_arm);
    lanes on_b = (normal * OWN_GET(b_normal_arm) + couple) + tangent * OWN_GET(b_tangent_arm);
    quad_scatter(changes, AT(a),
                 kicked(a, impulse, -GET(a_mass), -(on_a * GET(a_inertia)), normal));
    quad_scatter(changes, AT(b),
                 kicked(b, impulse, GET(b_mass), on_b * OWN_GET(b_inertia), normal));
}

P2_INLINE struct manifold measure_hulls(struct p2_batch *batch, size_t lane, struct quad a,
                                        struct quad b, const struct p2_round *round)
{
    const struct p2_hull_batch *own = (const void *)batch;
    const struct p2_records *records = &round->records;

    struct quad a_rotation = quad_gather(records->rotations, AT(a)),
                b_rotation = quad_gather(records->rotations, AT(b));
    struct xy offset =
        between(quad_gather(records->places, AT(b)), quad_gather(records->places, AT(a)));
    struct xy velocity = relative(b, a);
    struct placement at = {offset,
                           {(velocity.x + b.of[P2_TURN] * offset.y) * round->length,
                            (velocity.y - b.of[P2_TURN] * offset.x) * round->length},
                           {a_rotation.of[P2_X], a_rotation.of[P2_Y]},
                           {b_rotation.of[P2_X], b_rotation.of[P2_Y]},
                           GET(a_radius),
                           GET(b_radius),
                           GET(size) * (float)P2_GRAZE};
    struct manifold manifold;
    collide_lanes(own->a_hull + lane, own->b_hull + lane, &at, &manifold);
    manifold.a_normal_arm *= a.of[P2_LEVER];
    manifold.a_tangent_arm = lanes_pick(a.of[P2_LEVER] == 0, lanes_of(1), manifold.a_tangent_arm);
    return manifold;
}

/* The normal is held still for a round, while a face that turns closes on what lies on it. Returns
 * the mean speed of that over the round, or 0 if they part. */
P2_INLINE lanes turning_speed(const struct p2_batch *batch, size_t lane, const struct manifold *m,
                              lanes a_spin, lanes b_spin, lanes sliding,
                              const struct p2_round *round)
{
    lane_ints of_a = m->a_face > 0;
    lanes shift = lanes_pick(of_a, GET(b_radius), -GET(a_radius));
    lanes a_arm = m->a_tangent_arm + shift, b_arm = m->b_tangent_arm + shift;
    lanes face = lanes_pick(of_a, a_spin, b_spin), corner = lanes_pick(of_a, b_spin, a_spin);
    lanes face_arm = lanes_pick(of_a, -a_arm, b_arm), corner_arm = lanes_pick(of_a, -b_arm, a_arm);
    lanes curving = face * (face * face_arm + 2 * (sliding - corner * corner_arm)) +
                    corner * corner * corner_arm;
    lanes most = GET(size) * ((float)P2_MAX_PUSHED_OVERLAP / round->length);
    return lanes_pick(m->round, (lanes){0},
                      lanes_clamp(curving * (round->length / 2), -most, (lanes){0}));
}

/* K, and the first row of its inverse. Where K is nearly singular, the points are solved in turn.
 */
P2_INLINE void set_block(struct p2_batch *batch, size_t lane, lanes first, lanes coupling,
                         lanes second)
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

P2_INLINE void set_normal_rows(struct p2_batch *batch, size_t lane, const struct manifold *manifold,
                               const lanes matrix[3], const lanes speeds[2], lanes jamming,
                               const struct p2_round *round)
{
    struct p2_hull_batch *own = (void *)batch;
    const lanes zero = {0};
    lanes impulses[] = {GET(normal) + lanes_pick(manifold->single, GET(second), zero),
                        lanes_pick(manifold->single, zero, GET(second))};
    lanes means[] = {next_mean(GET(mean_normal[0]), impulses[0], round),
                     next_mean(GET(mean_normal[1]), impulses[1], round)};
    lanes load =
        pushing_load(batch, lane, means[0] + means[1], jamming) * lanes_min(matrix[0], matrix[2]);
    set_block(batch, lane, matrix[0], matrix[1], matrix[2]);
    lanes errors[2], pulls[2];
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        errors[i] = speeds[i] + allowed_closing(manifold->gaps[i], GET(size), load, round);
        impulses[i] =
            unloaded(impulses[i], errors[i], i ? OWN_GET(second_mass) : GET(normal_mass), round);
        pulls[i] = normal_pull(means[i], impulses[i], OWN_GET(leak));
    }
    SET(normal, impulses[0]);
    SET(second, impulses[1]);
    SET(mean_normal[0], means[0]);
    SET(mean_normal[1], means[1]);
    SET(target, errors[0] - (matrix[0] * pulls[0] + matrix[1] * pulls[1]));
    OWN_SET(second_target, errors[1] - (matrix[1] * pulls[0] + matrix[2] * pulls[1]));
}

static void prepare_hulls(struct p2_batches batches, const struct p2_round *shared)
{
    const struct p2_round round = *shared;
    const struct p2_records *records = &round.records;
    EACH_GROUP_OF_LANES (batches) {
        struct p2_hull_batch *own = (void *)batch;
        prefetch_batch(batch, sizeof *own, 0, sizeof *own);
        struct quad a = quad_gather(records->velocities, AT(a)),
                    b = quad_gather(records->velocities, AT(b));
        struct manifold m = measure_hulls(batch, lane, a, b, &round);
        struct xy velocity = relative(a, b);
        lanes a_spin = a.of[P2_TURN], b_spin = b.of[P2_TURN], opening = xy_dot(velocity, m.normal);
        lanes speed = opening + (b_spin * m.b_normal_arm - a_spin * m.a_normal_arm);
        lanes slip =
            xy_cross(m.normal, velocity) + (b_spin * m.b_tangent_arm - a_spin * m.a_tangent_arm);
        speed += turning_speed(batch, lane, &m, a_spin * a.of[P2_LEVER], b_spin,
                               xy_cross(m.normal, velocity), &round);
        set_normal(batch, lane, m.normal, m.separation, opening, &round);
        OWN_SET(a_normal_arm, m.a_normal_arm);
        OWN_SET(b_normal_arm, m.b_normal_arm);
        OWN_SET(a_tangent_arm, m.a_tangent_arm);
        OWN_SET(b_tangent_arm, m.b_tangent_arm);
        OWN_SET(spread, m.spread);

        a = quad_gather(records->masses, AT(a)), b = quad_gather(records->masses, AT(b));
        SET(a_mass, a.of[P2_INVERSE_MASS]);
        SET(b_mass, b.of[P2_INVERSE_MASS]);
        SET(a_inertia, a.of[P2_INVERSE_INERTIA]);
        OWN_SET(b_inertia, b.of[P2_INVERSE_INERTIA]);
        lanes ia = a.of[P2_INVERSE_INERTIA], ib = b.of[P2_INVERSE_INERTIA];
        lanes linear = a.of[P2_INVERSE_MASS] + b.of[P2_INVERSE_MASS];

        /* A point right at a pivot could give no way at all. */
        linear = lanes_pick(linear > 0, linear, (ia + ib) * GET(size) * GET(size) * 1e-2F + 1e-30F);
        lanes a_second = m.a_normal_arm + m.spread, b_second = m.b_normal_arm + m.spread;
        const lanes matrix[] = {
            linear + ia * m.a_normal_arm * m.a_normal_arm + ib * m.b_normal_arm * m.b_normal_arm,
            linear + ia * m.a_normal_arm * a_second + ib * m.b_normal_arm * b_second,
            linear + ia * a_second * a_second + ib * b_second * b_second};
        const lanes speeds[] = {speed, speed + m.spread * (b_spin - a_spin)};
        set_normal_rows(batch, lane, &m, matrix, speeds, a.of[P2_JAMMING], &round);
        set_friction_row(batch, lane,
                         linear + ia * m.a_tangent_arm * m.a_tangent_arm +
                             ib * m.b_tangent_arm * m.b_tangent_arm,
                         slip, OWN_GET(leak), &round);
        apply_to_hulls(batch, lane, records->changes, quad_gather(records->changes, AT(a)),
                       quad_gather(records->changes, AT(b)), GET(normal) + GET(second), GET(second),
                       GET(tangent));
    }
}

/* Three clamps solve the 2 by 2 problem exactly: the first point as if both pushed, then each in
 * turn. */
static void solve_hulls(struct p2_batches batches, const struct p2_round *round)
{
    p2_quad *changes = round->records.changes;
    EACH_GROUP_OF_LANES (batches) {
        struct p2_hull_batch *own = (void *)batch;
        prefetch_batch(batch, sizeof *own, offsetof(struct p2_batch, second),
                       offsetof(struct p2_hull_batch, a_hull));
        struct quad a = quad_gather(changes, AT(a)), b = quad_gather(changes, AT(b));
        struct xy velocity = relative(a, b), axis = {GET(nx), GET(ny)};
        lanes a_spin = a.of[P2_TURN], b_spin = b.of[P2_TURN];
        lanes speed = xy_dot(velocity, axis) +
                      (b_spin * OWN_GET(b_normal_arm) - a_spin * OWN_GET(a_normal_arm));
        lanes errors[] = {speed + GET(target),
                          speed + (OWN_GET(spread) * (b_spin - a_spin) + OWN_GET(second_target))};
        lanes kept[] = {GET(normal) * (1 - OWN_GET(leak)), GET(second) * (1 - OWN_GET(leak))};
        lanes first =
            lanes_min(kept[0], OWN_GET(inverse[0]) * errors[0] + OWN_GET(inverse[1]) * errors[1]);
        lanes second =
            lanes_min(kept[1], (errors[1] - OWN_GET(coupling) * first) * OWN_GET(second_mass));
        first = lanes_min(kept[0], (errors[0] - OWN_GET(coupling) * second) * GET(normal_mass));
        kept[0] -= first, kept[1] -= second;
        second = kept[1] - GET(second);
        lanes normal = (kept[0] - GET(normal)) + second, couple = second * OWN_GET(spread);
        SET(normal, kept[0]);
        SET(second, kept[1]);

        a_spin -= GET(a_inertia) * (normal * OWN_GET(a_normal_arm) + couple);
        b_spin += OWN_GET(b_inertia) * (normal * OWN_GET(b_normal_arm) + couple);
        lanes slip = xy_cross(axis, velocity) +
                     (b_spin * OWN_GET(b_tangent_arm) - a_spin * OWN_GET(a_tangent_arm));
        apply_to_hulls(batch, lane, changes, a, b, normal, second,
                       solve_friction_row(batch, lane, slip, kept[0] + kept[1], OWN_GET(leak)));
    }
}

#endif
