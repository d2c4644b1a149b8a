/* From the bodies to the solver's members and records, and back to paths, a body to a lane. */
#ifndef P2_KERNEL_MEMBERS_H
#define P2_KERNEL_MEMBERS_H

#include "base/wide.h"

/* The two doubles from a field on, in a line of that type. */
#define PAIR(line, type, field) (line).pairs[offsetof(struct type, field) / sizeof(p2_axes)]

/* A state and a member each end in small fields that take the place of one double. The first of
 * these gives them, and the second their bits in a record with that initializer. */
#define TAIL(line) ((wide_mask)(line).pairs[3].y)
#define TAIL_OF(type, ...) tail_bits(&(const struct type){__VA_ARGS__})

/* A field of the rooms of the members from `i` on. */
#define ROOM(field) (job.rooms[i / P2_BLOCK].field + i % P2_BLOCK)

/* As struct p2_motion. */
struct wide_motion {
    wide_vec position, velocity, acceleration;
    wide angle, spin, spin_rate;
};

/* Where each lane's body is kept. */
struct places {
    void *members[WIDTH], *states[WIDTH], *extensions[WIDTH];
};

P2_INLINE struct places places_of(const struct p2_partition *job, const struct p2_bodies *bodies,
                                  size_t first)
{
    struct places at;
    EACH_OF_WIDTH {
        at.members[lane] = &job->members[first + lane];
        at.states[lane] = &bodies->states.at[job->body_of[first + lane]];
        at.extensions[lane] = &bodies->extensions.at[job->body_of[first + lane]];
    }
    return at;
}

P2_INLINE int64_t tail_bits(const void *line)
{
    int64_t bits;
    memcpy(&bits, (const char *)line + P2_CACHE_LINE - sizeof bits, sizeof bits);
    return bits;
}

P2_INLINE wide_mask has_flags(struct wide_line states, uint32_t flags)
{
    return (TAIL(states) & TAIL_OF(p2_state, .flags = flags)) != 0;
}

P2_INLINE int64_t body_bits(void)
{
    static const struct p2_member body = {.body = UINT32_MAX};
    return tail_bits(&body);
}

P2_INLINE int64_t pressed_bit(void)
{
    static const struct p2_member pressed = {.pressed = true};
    return tail_bits(&pressed);
}

P2_INLINE struct wide_motion later_by(struct wide_motion motion, double time)
{
    wide t = wide_of(time);
    return (struct wide_motion){
        wide_mul_add(motion.position, wide_mul_add(motion.velocity, motion.acceleration, t / 2), t),
        wide_mul_add(motion.velocity, motion.acceleration, t),
        motion.acceleration,
        motion.angle + (motion.spin + motion.spin_rate * (t / 2)) * t,
        motion.spin + motion.spin_rate * t,
        motion.spin_rate};
}

/* As p2_motion_at, and it stores the offsets of the velocity and spin. A body that is not extended
 * has that acceleration. */
P2_INLINE struct wide_motion motion_at(const struct places *at, struct wide_line states,
                                       vec falling, double time, wide_vec *offset,
                                       wide *spin_offset)
{
    const wide_vec turning = PAIR(states, p2_state, angle);
    const wide_mask extended = has_flags(states, P2_EXTENDED);
    struct wide_motion motion = {PAIR(states, p2_state, position),
                                 PAIR(states, p2_state, velocity),
                                 wide_vec_of(falling),
                                 turning.x,
                                 turning.y,
                                 {0}};
    *offset = (wide_vec){{0}, {0}};
    *spin_offset = (wide){0};
    if (wide_any(extended)) {
        const struct wide_line more = wide_gather_lines(at->extensions);
        motion.acceleration =
            wide_pick_vec(extended, PAIR(more, p2_extension, acceleration), motion.acceleration);
        motion.spin_rate = wide_if(extended, PAIR(more, p2_extension, spin_rate).x);
        *offset = wide_pick_vec(extended, PAIR(more, p2_extension, velocity_offset), *offset);
        *spin_offset = wide_if(extended, PAIR(more, p2_extension, spin_rate).y);
    }
    return time > 0 ? later_by(motion, time) : motion;
}

/* How far a body goes in `dt` seconds, how far its parabola bulges from that, and its turn as in
 * p2_turn_bound. */
struct wide_sweep {
    wide_vec travel;
    wide bulge, turn;
};

P2_INLINE struct wide_sweep sweep_over(const struct wide_motion *motion, double dt)
{
    return (struct wide_sweep){
        wide_scale(wide_mul_add(motion->velocity, motion->acceleration, wide_of(dt / 2)),
                   wide_of(dt)),
        (wide_abs(motion->acceleration.x) + wide_abs(motion->acceleration.y)) * (dt * dt / 8),
        wide_min((wide_abs(motion->spin) + wide_abs(motion->spin_rate) * (dt / 2)) * dt,
                 wide_of(2))};
}

/* How far floats may put a travel off. */
P2_INLINE wide rounding_of(wide_vec travel)
{
    return (wide_abs(travel.x) + wide_abs(travel.y)) * FLT_EPSILON;
}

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
        wide_dot(misfit, misfit) <= wide_dot(gain, gain) * (P2_STEADY_MISFIT * P2_STEADY_MISFIT);
    wide spin_gain = spin - first_spin;
    const wide fallen =
                   wide_dot(gain, wide_vec_of(fall)) * (1 / (vec_length_squared(fall) + DBL_MIN)),
               share = wide_min(wide_max(fallen, wide_of(0)), wide_of(1));
    gain = wide_pick_vec(steady, gain, wide_scale(wide_vec_of(fall), share));
    spin_gain = wide_if(wide_abs(mean_spin - spin_gain * half - first_spin) <=
                            wide_abs(spin_gain) * P2_STEADY_MISFIT,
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

#define MEMBER_KERNELS                                                                             \
    {                                                                                              \
        load_members, begin_members, end_members, publish_members                                  \
    }

#endif
