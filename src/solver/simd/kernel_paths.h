/* From the solver's members back to the bodies' paths. */
#ifndef P2_KERNEL_PATHS_H
#define P2_KERNEL_PATHS_H

#include "solver/simd/member_lanes.h"

P2_INLINE wide_vec pairs_if(wide_mask x, wide_mask y, wide_vec value)
{
    return (wide_vec){wide_if(x, value.x), wide_if(y, value.y)};
}

/* Under steady forces the path is the parabola that they give. After an impact within the interval,
 * a parabola through both ends could bulge far from where the body went, so the path bends only by
 * as much of the `fall` as the body has gained. A body that is struck free falls again, so its
 * velocity must not hold the whole fall from the start. `noise` is the speed that floats leave to a
 * body at rest, by which it would creep. */
P2_INLINE struct wide_motion follow(struct wide_line members, struct wide_motion start, double rate,
                                    double noise, vec fall, wide_vec *offset, wide *spin_offset)
{
    const wide half = wide_of(0.5), first_spin = start.spin + *spin_offset,
               rim = PAIR(members, p2_member, rim).x;
    const wide_vec first = wide_add(start.velocity, *offset),
                   turning = PAIR(members, p2_member, angle);
    wide_vec end = PAIR(members, p2_member, velocity);
    wide_vec mean =
        wide_scale(wide_sub(PAIR(members, p2_member, position), start.position), wide_of(rate));
    wide spin = turning.y, mean_spin = (turning.x - start.angle) * rate;
    wide_mask across = wide_abs(end.x) + wide_abs(mean.x) >= noise,
              up = wide_abs(end.y) + wide_abs(mean.y) >= noise,
              turns = wide_abs(spin * rim) + wide_abs(mean_spin * rim) >= noise;
    end = pairs_if(across, up, end), mean = pairs_if(across, up, mean);
    spin = wide_if(turns, spin), mean_spin = wide_if(turns, mean_spin);

    wide_vec gain = wide_sub(end, first), misfit = wide_sub(wide_mul_add(mean, gain, -half), first);
    wide_mask steady =
        wide_dot(misfit, misfit) <= wide_dot(gain, gain) * (P2_STEADY_FORCE * P2_STEADY_FORCE);
    wide spin_gain = spin - first_spin;
    const wide fallen =
                   wide_dot(gain, wide_vec_of(fall)) * (1 / (vec_length_squared(fall) + DBL_MIN)),
               share = wide_min(wide_max(fallen, wide_of(0)), wide_of(1));
    gain = wide_pick_vec(steady, gain, wide_scale(wide_vec_of(fall), share));
    spin_gain = wide_if(wide_abs(mean_spin - spin_gain * half - first_spin) <=
                            wide_abs(spin_gain) * P2_STEADY_FORCE,
                        spin_gain);

    struct wide_motion path = {
        start.position, wide_mul_add(mean, gain, -half), wide_scale(gain, wide_of(rate)),
        start.angle,    mean_spin - spin_gain * half,    spin_gain * rate};
    *offset = wide_sub(end, wide_add(path.velocity, gain));
    *spin_offset = spin - (path.spin + spin_gain);
    return path;
}

/* A member that was not pressed keeps its own path, and what is stored for it goes to `spare`. */
P2_INLINE struct wide_motion keep_unpressed(struct places *at, struct wide_motion path,
                                            struct wide_motion own, wide_mask pressed, void *spare)
{
    EACH_OF_WIDTH
        if (!pressed[lane])
            at->states[lane] = at->extensions[lane] = spare;
    path.velocity = wide_pick_vec(pressed, path.velocity, own.velocity);
    path.acceleration = wide_pick_vec(pressed, path.acceleration, own.acceleration);
    path.spin = wide_pick(pressed, path.spin, own.spin);
    path.spin_rate = wide_pick(pressed, path.spin_rate, own.spin_rate);
    return path;
}

/* Takes a travel from the room on two opposite sides, and returns the least that there is on the
 * way. */
P2_INLINE wide use_room(float *behind, float *ahead, wide travel)
{
    wide back = wide_of_floats(behind), front = wide_of_floats(ahead);
    wide_to_floats(behind, back + travel);
    wide_to_floats(ahead, front - travel);
    return wide_min(wide_min(back, front), wide_min(back + travel, front - travel));
}

static size_t publish_members(const struct p2_partition *shared, uint32_t *strayed)
{
    const struct p2_partition job = *shared;
    const struct p2_bodies bodies = *job.bodies;
    const double dt = job.to - job.from, rate = 1 / dt,
                 noise = P2_FLOAT_NOISE * vec_length(bodies.gravity) * job.h;
    const int64_t gained = TAIL_OF(p2_state, .flags = P2_EXTENDED | P2_CONSTRAINED |
                                                      P2_NEXT_SUPPORTED | p2_sliced_flag(&job));
    struct p2_extension spare;
    size_t count = 0;
    for (size_t i = job.range.first; i < job.range.end; i += WIDTH) {
        struct places at = places_of(&job, &bodies, i);
        EACH_OF_WIDTH
            P2_PREFETCH_AHEAD((struct p2_extension *)at.extensions[lane]);
        wide_vec offset;
        wide spin_offset;
        const struct wide_line states = wide_gather_lines(at.states),
                               members = wide_gather_lines(at.members);
        struct wide_motion start =
            motion_at(&at, states, (vec){0, 0}, job.from, &offset, &spin_offset);
        struct wide_motion path = follow(members, start, rate, noise, vec_scale(bodies.gravity, dt),
                                         &offset, &spin_offset);
        const wide_mask pressed = (TAIL(members) & pressed_bit()) != 0;
        if (wide_any(~pressed))
            path = keep_unpressed(&at, path, start, pressed, &spare);

        const struct wide_motion stored = job.from > 0 ? later_by(path, -job.from) : path;
        const wide_mask tail = (TAIL(states) + TAIL_OF(p2_state, .changes = 1)) | gained;
        wide_scatter_lines(at.states,
                           (struct wide_line){{stored.position,
                                               stored.velocity,
                                               {stored.angle, stored.spin},
                                               {PAIR(states, p2_state, radius).x, (wide)tail}}});
        wide_scatter_lines(at.extensions, (struct wide_line){{path.acceleration,
                                                              offset,
                                                              {path.spin_rate, spin_offset},
                                                              {wide_of(job.to), wide_of(job.to)}}});

        struct wide_sweep sweep = sweep_over(&path, dt);
        wide extent = wide_of_floats(ROOM(extent));
        wide_to_records(job.records.sweeps + i, sweep.travel.x, sweep.travel.y,
                        sweep.bulge + sweep.turn * extent + rounding_of(sweep.travel));
        wide further =
            wide_min(wide_abs(path.angle) + sweep.turn, wide_of(2)) - wide_of_floats(ROOM(turn));
        wide_mask strays =
            wide_min(use_room(ROOM(left), ROOM(right), sweep.travel.x - job.drift.x * dt),
                     use_room(ROOM(down), ROOM(up), sweep.travel.y - job.drift.y * dt)) <
            sweep.bulge + wide_max(further, (wide){0}) * extent;
        if (!wide_any(strays))
            continue;
        EACH_OF_WIDTH {
            strayed[count] = job.body_of[i + lane];
            count += strays[lane] && i + lane < job.range.end;
        }
    }
    return count;
}

#endif
