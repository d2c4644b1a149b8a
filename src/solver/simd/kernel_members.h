/* From the bodies to the solver's members, and between those and their records. */
#ifndef P2_KERNEL_MEMBERS_H
#define P2_KERNEL_MEMBERS_H

#include "solver/simd/member_lanes.h"

/* The rooms are those of p2_shape_bound, less a hundredth of the margin for the rounding of floats.
 */
static void load_members(const struct p2_partition *shared)
{
    const struct p2_partition job = *shared;
    const struct p2_bodies bodies = *job.bodies;
    for (size_t i = job.range.first; i < job.range.end; i += WIDTH) {
        const struct places at = places_of(&job, &bodies, i);
        const struct wide_line states = wide_gather_lines(at.states);
        wide_vec offset;
        wide spin_offset;
        const struct wide_motion motion =
            motion_at(&at, states, bodies.gravity, job.from, &offset, &spin_offset);
        const wide_vec last =
            wide_gather_pairs((const void *const *)at.members, offsetof(struct p2_member, rim));
        const wide_mask tail =
            ((wide_mask)last.y & body_bits()) | (has_flags(states, P2_LINKED) & pressed_bit());
        wide_scatter_lines(at.members,
                           (struct wide_line){{motion.position,
                                               wide_add(motion.velocity, offset),
                                               {motion.angle, motion.spin + spin_offset},
                                               {last.x, (wide)tail}}});
        for (unsigned bits = wide_bits(has_flags(states, P2_PIVOTED)); bits; bits &= bits - 1) {
            struct p2_member *member = &job.members[i + (size_t)__builtin_ctz(bits)];
            member->pressed |= p2_swings(job.bodies, member->body);
        }
        if (job.from > 0) {
            const wide_vec gone = wide_sub(motion.position, wide_of_pairs(job.origins + i));
            wide_to_records(job.records.gone + i, gone.x, gone.y,
                            wide_abs(motion.angle) * wide_of_floats(ROOM(extent)) +
                                rounding_of(gone));
            continue;
        }
        for (size_t lane = 0; job.to < bodies.dt && lane < WIDTH; lane++)
            job.origins[i + lane] = p2_axes_of(job.members[i + lane].position);
        struct wide_sweep sweep = sweep_over(&motion, bodies.dt);
        wide_vec travel = wide_sub(sweep.travel, wide_vec_of(vec_scale(job.drift, bodies.dt)));
        wide spare = (wide_abs(travel.x) + wide_abs(travel.y) + 4 * sweep.bulge) * P2_SPARE_TRAVEL;
        wide margin =
            sweep.bulge + 0.99 * (wide_of_floats(ROOM(size)) * (P2_CONTACT_MARGIN / 2) + spare);
        wide_to_floats(ROOM(left), margin + wide_max(-travel.x, (wide){0}));
        wide_to_floats(ROOM(down), margin + wide_max(-travel.y, (wide){0}));
        wide_to_floats(ROOM(right), margin + wide_max(travel.x, (wide){0}));
        wide_to_floats(ROOM(up), margin + wide_max(travel.y, (wide){0}));
        wide_to_floats(ROOM(turn), sweep.turn);
    }
}

static void begin_members(const struct p2_partition *shared)
{
    static const vec upright = {1, 0};
    const struct p2_partition job = *shared;
    const struct p2_bodies bodies = *job.bodies;
    const p2_quad fall = p2_quad_of(p2_axes_of(bodies.gravity) * job.h, (p2_axes){0});
    const wide zero = {0}, half = wide_of(job.h / 2);
    for (size_t i = job.range.first; i < job.range.end; i += WIDTH) {
        struct places at = places_of(&job, &bodies, i);
        const struct wide_line members = wide_gather_lines(at.members);
        wide_vec velocity = PAIR(members, p2_member, velocity),
                 turning = PAIR(members, p2_member, angle);
        wide_vec place = wide_mul_add(PAIR(members, p2_member, position), velocity, half);
        P2_PREFETCH_AHEAD(&job.records.changes[i]);
        P2_PREFETCH_AHEAD(&job.records.earlier[i]);
        P2_PREFETCH_AHEAD(&job.records.offsets[i]);
        P2_PREFETCH_AHEAD(&job.records.places[i]);
        P2_PREFETCH_AHEAD(&job.records.velocities[i]);
        wide lever = zero;
        bool any_outline = false;
        EACH_OF_WIDTH {
            job.records.changes[i + lane] = fall;
            job.records.earlier[i + lane] = job.records.offsets[i + lane] = (p2_quad){0};
            any_outline |= job.body_of[i + lane] >= bodies.first_outline;
        }
        if (any_outline) {
            const void *rotations[WIDTH];
            EACH_OF_WIDTH {
                uint32_t outline = job.body_of[i + lane] - bodies.first_outline;
                rotations[lane] =
                    outline < bodies.rotations.count ? &bodies.rotations.at[outline] : &upright;
                lever[lane] = outline < bodies.rotations.count;
            }
            wide_vec rotation = wide_rotate(
                wide_gather_pairs(rotations, 0),
                wide_rotation(wide_if(lever > 0, turning.x + turning.y * half), FLT_EPSILON));
            wide_to_quads(job.records.rotations + i, rotation.x, rotation.y, zero, zero);
        }
        wide_to_quads(job.records.places + i, place.x, place.y, place.x - wide_rounded(place.x),
                      place.y - wide_rounded(place.y));
        wide_to_quads(job.records.velocities + i, velocity.x, velocity.y,
                      turning.y * PAIR(members, p2_member, rim).x, lever);
    }
}

static void end_members(const struct p2_partition *shared, double length)
{
    const struct p2_partition job = *shared;
    const float half = (float)(job.h / 2);
    const wide time = wide_of(length);
    for (size_t i = job.range.first; i < job.range.end; i += WIDTH) {
        const struct places at = places_of(&job, job.bodies, i);
        const struct wide_line members = wide_gather_lines(at.members);
        const lanes first = lanes_load(job.records.changes + i),
                    second = lanes_load(job.records.changes + i + WIDTH / 2);
        const struct wide_quad change = wide_of_quads(first, second),
                               offset = wide_of_quads(
                                   lanes_load(job.records.offsets + i) + first * half,
                                   lanes_load(job.records.offsets + i + WIDTH / 2) + second * half);
        const wide_vec velocity = PAIR(members, p2_member, velocity),
                       turning = PAIR(members, p2_member, angle);
        const wide rim = PAIR(members, p2_member, rim).x;
        wide_scatter_lines(
            at.members,
            (struct wide_line){
                {wide_add(wide_mul_add(PAIR(members, p2_member, position), velocity, time),
                          (wide_vec){offset.of[P2_X], offset.of[P2_Y]}),
                 wide_add(velocity, (wide_vec){change.of[P2_X], change.of[P2_Y]}),
                 {offset.of[P2_TURN] / rim + (turning.x + turning.y * time),
                  change.of[P2_TURN] / rim + turning.y},
                 {rim, (wide)(TAIL(members) |
                              ((wide_abs(change.of[P2_SQUEEZE]) > 0) & pressed_bit()))}}});
    }
}

#endif
