/* Contacts between a point of body a and a link from b to c. The link's point of contact moves as
 * (1 - along) b + along c. Past the link's ends its balls take over. */
#ifndef P2_KERNEL_LINKS_H
#define P2_KERNEL_LINKS_H

#include "solver/simd/kernel_contacts.h"

struct trio {
    struct quad a, b, c;
};

P2_INLINE struct trio gather_trio(const p2_quad *records, struct p2_link_batch *own)
{
    return (struct trio){quad_gather(records, OWN_AT(all.a)), quad_gather(records, OWN_AT(all.b)),
                         quad_gather(records, OWN_AT(c))};
}

/* The velocity of the link's point past a's anchor. */
P2_INLINE struct xy link_velocity(struct trio all, lanes along)
{
    struct xy first = relative(all.a, all.b), swing = relative(all.b, all.c);
    return (struct xy){first.x + swing.x * along, first.y + swing.y * along};
}

P2_INLINE void apply_to_link(struct p2_batch *batch, p2_quad *changes, struct trio all,
                             lanes normal, lanes tangent)
{
    struct p2_link_batch *own = (void *)batch;
    struct xy impulse = impulse_of(batch, normal, tangent);
    lanes torque = normal * OWN_GET(normal_arm) + tangent * OWN_GET(tangent_arm);
    quad_scatter(changes, AT(a),
                 kicked(all.a, impulse, -GET(a_mass), -(torque * GET(a_inertia)), normal));
    quad_scatter(changes, AT(b), kicked(all.b, impulse, GET(b_mass), (lanes){0}, (lanes){0}));
    quad_scatter(changes, OWN_AT(c),
                 kicked(all.c, impulse, OWN_GET(c_mass), (lanes){0}, (lanes){0}));
}

/* The paths are watched along the shortest way from the point to the link. Along the link's normal,
 * the next ball of a straight chain would always seem to be about to cross. */
P2_INLINE void note_start(struct p2_setup *setup, struct xy way, struct xy velocity,
                          const struct p2_round *round)
{
    lanes distance = lanes_sqrt(xy_dot(way, way)), inverse = 1 / (distance + 1e-30F);
    struct xy axis = {way.x * inverse, way.y * inverse};
    SETUP_SET(start_nx, axis.x);
    SETUP_SET(start_ny, axis.y);
    SETUP_SET(start_gap, distance - (SETUP_GET(a_radius) + SETUP_GET(b_radius)) -
                             xy_dot(velocity, axis) * (round->h / 2));
}

/* Stores the normal, the arms and how far along the link the point is, and returns the gap. A point
 * beyond an end feels the link's line only if it will reach the link in this round. */
P2_INLINE lanes measure_link(struct p2_batch *batch, struct p2_setup *setup, struct trio velocities,
                             const struct p2_round *round)
{
    const lanes zero = {0}, one = lanes_of(1);
    struct p2_link_batch *own = (void *)batch;
    struct trio places = gather_trio(round->records.places, own);
    struct quad rotation = quad_gather(round->records.rotations, AT(a));
    struct xy corner = xy_rotate((struct xy){OWN_GET(corner_x), OWN_GET(corner_y)},
                                 (struct xy){rotation.of[P2_X], rotation.of[P2_Y]});
    struct xy start = between(places.a, places.b), span = between(places.b, places.c);
    start = (struct xy){start.x - corner.x, start.y - corner.y};
    lanes inverse_length = 1 / (lanes_sqrt(xy_dot(span, span)) + 1e-30F);
    struct xy unit = {span.x * inverse_length, span.y * inverse_length};
    lanes height = xy_cross(unit, start), position = -xy_dot(start, unit) * inverse_length;
    struct xy normal =
        xy_pick(height < 0, (struct xy){unit.y, -unit.x}, (struct xy){-unit.y, unit.x});
    lanes along = lanes_clamp(position, zero, one),
          gap = lanes_abs(height) - (SETUP_GET(a_radius) + SETUP_GET(b_radius));
    struct xy velocity = link_velocity(velocities, along);
    SET(nx, normal.x);
    SET(ny, normal.y);
    if (round->starts_interval)
        note_start(setup, (struct xy){start.x + span.x * along, start.y + span.y * along}, velocity,
                   round);

    lanes later = position - xy_dot(velocity, unit) * inverse_length * round->length;
    lane_ints beside = position == along;
    lane_ints arrives = (lanes_max(position, later) >= 0) & (lanes_min(position, later) <= 1) &
                        (gap > SETUP_GET(size) * (float)-P2_GRAZE);
    lane_ints ball = velocities.a.of[P2_LEVER] == 0;
    OWN_SET(along, along);
    OWN_SET(normal_arm, xy_cross(corner, normal));
    OWN_SET(tangent_arm, lanes_pick(ball, one, xy_dot(corner, normal) + SETUP_GET(a_radius)));
    gap = lanes_pick(beside | arrives, gap, lanes_of(1e15F));
    SETUP_SET(gap, gap);
    return gap;
}

static void prepare_links(struct p2_batches batches, const struct p2_round *round)
{
    struct p2_link_batch *own;
    struct p2_batch *batch;
    EACH_BATCH (batches.at, batches.count) {
        struct p2_setup *setup = batches.setups + lane;
        struct trio velocities = gather_trio(round->records.velocities, own);
        lanes gap = measure_link(batch, setup, velocities, round), along = OWN_GET(along),
              rest = 1 - along;
        struct trio masses = gather_trio(round->records.masses, own);
        SET(a_mass, masses.a.of[P2_INVERSE_MASS]);
        SET(a_inertia, masses.a.of[P2_INVERSE_INERTIA]);
        SET(b_mass, masses.b.of[P2_INVERSE_MASS] * rest);
        OWN_SET(c_mass, masses.c.of[P2_INVERSE_MASS] * along);

        lanes linear = GET(a_mass) + GET(b_mass) * rest + OWN_GET(c_mass) * along;

        /* At a fixed end of the link, a fixed point could give no way at all. */
        linear = lanes_max(linear,
                           (masses.b.of[P2_INVERSE_MASS] + masses.c.of[P2_INVERSE_MASS]) * 1e-4F) +
                 1e-30F;
        lanes angular = GET(a_inertia), spin = velocities.a.of[P2_TURN];
        lanes normal_arm = OWN_GET(normal_arm), tangent_arm = OWN_GET(tangent_arm);
        struct xy velocity = link_velocity(velocities, along), normal = {GET(nx), GET(ny)};
        lanes jamming = lanes_min(masses.b.of[P2_JAMMING], masses.c.of[P2_JAMMING]);
        set_normal_row(batch, setup, linear + angular * normal_arm * normal_arm,
                       xy_dot(velocity, normal) - spin * normal_arm, gap, jamming, LEAK, round);
        set_friction_row(batch, setup, linear + angular * tangent_arm * tangent_arm,
                         xy_cross(normal, velocity) - spin * tangent_arm, LEAK, round);
        apply_to_link(batch, round->records.changes, gather_trio(round->records.changes, own),
                      GET(normal), GET(tangent));
    }
}

static void solve_links(void *batches, size_t count, const struct p2_round *round)
{
    p2_quad *changes = round->records.changes;
    struct p2_link_batch *own;
    struct p2_batch *batch;
    EACH_BATCH (batches, count) {
        struct trio all = gather_trio(changes, own);
        struct xy velocity = link_velocity(all, OWN_GET(along)), axis = {GET(nx), GET(ny)};
        lanes normal = solve_normal_row(
            batch, xy_dot(velocity, axis) - all.a.of[P2_TURN] * OWN_GET(normal_arm), LEAK);
        lanes spin = all.a.of[P2_TURN] - normal * OWN_GET(normal_arm) * GET(a_inertia);
        lanes tangent = solve_friction_row(
            batch, xy_cross(axis, velocity) - spin * OWN_GET(tangent_arm), GET(normal), LEAK);
        apply_to_link(batch, changes, all, normal, tangent);
    }
}

#endif
