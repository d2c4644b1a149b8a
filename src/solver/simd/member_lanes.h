/* What the kernels of members share. They take a body to a lane, and its state, extension and
 * member a whole cache line at a time. */
#ifndef P2_MEMBER_LANES_H
#define P2_MEMBER_LANES_H

#include "base/wide.h"
#include "solver/simd/kernels.h"

#define IS_PAIR(type, field, index) (offsetof(struct type, field) == (index) * sizeof(p2_axes))
_Static_assert(IS_PAIR(p2_state, velocity, 1) && IS_PAIR(p2_state, angle, 2) &&
                   IS_PAIR(p2_state, radius, 3) && IS_PAIR(p2_member, velocity, 1) &&
                   IS_PAIR(p2_member, angle, 2) && IS_PAIR(p2_member, rim, 3) &&
                   IS_PAIR(p2_extension, velocity_offset, 1) &&
                   IS_PAIR(p2_extension, spin_rate, 2) && IS_PAIR(p2_extension, until, 3),
               "lines are stored in this order");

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

#endif
