/* Contacts between two balls. */
#ifndef P2_KERNEL_DISCS_H
#define P2_KERNEL_DISCS_H

#include "solver/simd/kernel_contacts.h"

P2_INLINE struct sides kick_discs(struct p2_batch *batch, struct sides both, lanes normal,
                                  lanes tangent)
{
    struct p2_disc_batch *own = (void *)batch;
    struct xy impulse = impulse_of(batch, normal, tangent);
    return (struct sides){
        kicked(both.a, impulse, -GET(a_mass), -(tangent * GET(a_inertia)), normal),
        kicked(both.b, impulse, GET(b_mass), -(tangent * OWN_GET(b_inertia)), normal)};
}

/* Two balls at the start of a round. */
struct disc_pair {
    struct xy apart, velocity, normal;
    lanes rims; /* the sum of their speeds */
};

P2_INLINE struct disc_pair measure_discs(struct p2_batch *batch, struct p2_setup *setup,
                                         const struct p2_round *round)
{
    const struct p2_records *records = &round->records;
    const struct xy apart =
        between(quad_gather(records->places, AT(a)), quad_gather(records->places, AT(b)));
    const struct quad a = quad_gather(records->velocities, AT(a)),
                      b = quad_gather(records->velocities, AT(b));
    const struct xy velocity = relative(a, b),
                    travel = {velocity.x * -round->length, velocity.y * -round->length};
    const lanes clear =
        SETUP_GET(a_radius) + SETUP_GET(b_radius) - SETUP_GET(size) * (float)P2_GRAZE;
    return (struct disc_pair){apart, velocity,
                              axis_between_points(apart, travel, clear, aim_of(batch, round)),
                              a.of[P2_TURN] + b.of[P2_TURN]};
}

P2_INLINE void set_disc_rows(struct p2_disc_batch *own, struct p2_setup *setup,
                             const struct disc_pair *pair, const struct p2_round *round)
{
    struct p2_batch *batch = &own->all;
    const lanes leak = lanes_of(round->leak),
                gap =
                    xy_dot(pair->apart, pair->normal) - (SETUP_GET(a_radius) + SETUP_GET(b_radius)),
                opening = xy_dot(pair->velocity, pair->normal);
    set_normal(batch, setup, pair->normal, gap, opening, round);
    const struct quad a = quad_gather(round->records.masses, AT(a)),
                      b = quad_gather(round->records.masses, AT(b));
    SET(a_mass, a.of[P2_INVERSE_MASS]);
    SET(b_mass, b.of[P2_INVERSE_MASS]);
    SET(a_inertia, a.of[P2_INVERSE_INERTIA]);
    OWN_SET(b_inertia, b.of[P2_INVERSE_INERTIA]);
    const lanes linear = a.of[P2_INVERSE_MASS] + b.of[P2_INVERSE_MASS] + 1e-30F,
                angular = a.of[P2_INVERSE_INERTIA] + b.of[P2_INVERSE_INERTIA];
    set_normal_row(batch, setup, linear, opening, gap, a.of[P2_JAMMING], leak, round);
    set_friction_row(batch, setup, linear + angular,
                     xy_cross(pair->normal, pair->velocity) - pair->rims, leak, round);
}

static void prepare_discs(struct p2_batches batches, const struct p2_round *shared)
{
    const struct p2_round round = *shared;
    p2_quad *changes = round.records.changes;
    struct p2_disc_batch *own;
    struct p2_batch *batch;
    struct disc_pair pairs[CHUNK];
    EACH_CHUNK (batches.count) {
        struct p2_setup *setups = batches.setups + start;
        EACH_IN_CHUNK (batches.at)
            pairs[k] = measure_discs(batch, setups + k * LANES, &round);
        EACH_IN_CHUNK (batches.at) {
            prefetch_batch(batch, sizeof *own);
            prefetch_batch(setups + k * LANES, sizeof *setups);
            set_disc_rows(own, setups + k * LANES, &pairs[k], &round);
        }
        EACH_IN_CHUNK (batches.at)
            scatter_sides(
                batch, changes,
                kick_discs(batch, gather_sides(batch, changes), GET(normal), GET(tangent)));
    }
}

P2_INLINE struct sides solve_disc_batch(struct p2_disc_batch *own, struct sides both, lanes leak)
{
    struct p2_batch *batch = &own->all;
    prefetch_batch(batch, sizeof *own);
    const struct xy velocity = relative(both.a, both.b), axis = {GET(nx), GET(ny)};
    const lanes normal = solve_normal_row(batch, xy_dot(velocity, axis), leak),
                slip = xy_cross(axis, velocity) - (both.a.of[P2_TURN] + both.b.of[P2_TURN]);
    return kick_discs(batch, both, normal, solve_friction_row(batch, slip, GET(normal), leak));
}

static void solve_discs(void *batches, size_t count, const struct p2_round *shared)
{
    const lanes leak = lanes_of(shared->leak);
    SOLVE_BATCHES(p2_disc_batch, solve_disc_batch(own, both, leak));
}

#endif
