/* The kernels see an arc as its tangent plane at the ball's nearest point. The plane moves along
 * its normal by v² H / 2ρ, for a round of H seconds, which brings the ball back onto the circle at
 * the next round. With one substep in a round that is the SHAKE method, which keeps the energy. */
#include "solver/surfaces.h"
#include "collision/curves.h"
#include "collision/surfaces.h"

/* Level, and so long that no ball can reach an end. */
static const struct p2_hull PLANE = {
    {{0}, {1e6F}, {1}, 1, 1e6F}, {-1e6F, 1e6F, 1e6F, -1e6F}, {0}, {0, 1, 0, -1}, {-1, 0, 1, 0}};

void p2_note_surface(struct p2_solver *solver, struct p2_set *set, const struct p2_contact *contact,
                     struct p2_hull_batch *batch, size_t lane)
{
    struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
    p2_filter_pair(solver->shapes, p2_ordered_pair(contact->a, contact->b), pairs);
    if (pairs->surface & P2_CURVE) {
        uint32_t stand_in = P2_LANE(set, batch, all.b, lane) / sizeof(p2_quad);
        P2_LANE(set, batch, b_hull, lane) = &PLANE;
        p2_place_stand_in(solver, stand_in, solver->bodies->ground, (vec){0, 0});

        /* No plane can vouch for a path beside a curve, so the event loop watches every one. */
        solver->records.sweeps[stand_in][P2_SWERVE] = INFINITY;
    }
    if (pairs->surface & (P2_BELT | P2_CURVE))
        set->failed |= !P2_PUSH(set->surfaces, (struct p2_surface_contact){batch, lane, pairs[0]});
}

void p2_place_curves(struct p2_solver *solver, const struct p2_set *set, struct p2_substep substep,
                     double round_length)
{
    const struct p2_records *records = &solver->records;
    for (size_t i = 0; i < set->surfaces.count; i++) {
        const struct p2_surface_contact *own = &set->surfaces.at[i];
        if (!(own->pair.surface & P2_CURVE))
            continue;
        size_t ball = P2_LANE(set, own->batch, all.a, own->lane) / sizeof(p2_quad);
        size_t plane = P2_LANE(set, own->batch, all.b, own->lane) / sizeof(p2_quad);
        const struct p2_member *member = &solver->members.at[ball];
        vec position = p2_member_position(member, (p2_quad){0}, substep.time);
        struct p2_curve_touch touch =
            p2_follow_curve(solver->shapes, &own->pair, substep.now,
                            (struct p2_glide){position, member->velocity, round_length});
        vec tangent = vec_perp(touch.normal);
        double sliding = vec_dot(
            vec_sub(p2_member_velocity(member, records->changes[ball]), touch.pivot_velocity),
            tangent);
        vec velocity = vec_mul_add(vec_mul_add(touch.velocity, tangent, touch.belt), touch.normal,
                                   sliding * sliding * touch.curvature * round_length / 2);
        records->places[plane] = p2_place_record(touch.point);
        records->rotations[plane] = (p2_quad){(float)tangent.x, (float)tangent.y};
        records->velocities[plane] = (p2_quad){(float)velocity.x, (float)velocity.y, 0, 1};
    }
}

void p2_run_belts(const struct p2_solver *solver, const struct p2_set *set, double time)
{
    for (size_t i = 0; i < set->surfaces.count; i++) {
        const struct p2_surface_contact *own = &set->surfaces.at[i];
        struct p2_batch *batch = &own->batch->all;
        vec normal = p2_normal_of(set, batch, own->lane);
        if (own->pair.surface & P2_BELT)
            P2_LANE(set, batch, slip, own->lane) +=
                (float)p2_belt_slip(solver->shapes, own->pair.b, normal, time);
    }
}
