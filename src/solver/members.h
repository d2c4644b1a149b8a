/* The bodies as the constraint solver holds them.
 *
 * A substep of length h is drift, kick, drift: position Verlet, so that a body's velocity and
 * position are of the same moment between substeps. Its pose at the start of a round is in doubles.
 * Within the round the kernels work on changes from that, in floats, which keeps them accurate at
 * any speed and place. A ball's spin is there the speed of its rim. */
#ifndef P2_MEMBERS_H
#define P2_MEMBERS_H

#include "base/simd.h"
#include "geometry/vec.h"

/* The fields of a record. */
enum { P2_X, P2_Y, P2_TURN, P2_SQUEEZE };
enum { P2_LEVER = 3 };                                    /* velocities */
enum { P2_INVERSE_MASS, P2_INVERSE_INERTIA, P2_JAMMING }; /* masses */
enum { P2_SWERVE = 2 };                                   /* sweeps */

/* Each is indexed by member, and then by stand-in: a body that cannot move, as one contact sees it.
 */
struct p2_records {
    p2_quad *changes; /* of velocity since the round began, and the normal impulses so far */
    p2_quad *earlier; /* the same, a substep ago */
    p2_quad *offsets; /* the changes, summed over time */

    /* At the round's first kick. A place is the sum of two floats. The lever is 1 for an outline
     * that moves, and 0 for what is fixed or a ball, which no normal impulse turns. */
    p2_quad *places, *velocities, *rotations;

    /* The jamming is the impulse from which a contact counts as jammed. */
    p2_quad *masses;

    /* The travel over an interval, and how far any point of the body strays from that. */
    p2_quad *sweeps;

    /* The same from the start of the tick to that of an interval, if that is not the first. */
    p2_quad *gone;
};

enum { P2_RECORD_ARRAYS = sizeof(struct p2_records) / sizeof(p2_quad *) };

/* Memory whose layout only a kernel knows. */
struct p2_line {
    _Alignas(P2_CACHE_LINE) char bytes[P2_CACHE_LINE];
};

struct p2_member {
    _Alignas(P2_CACHE_LINE) vec position;
    vec velocity;
    double angle, spin;
    double rim; /* see p2_rim_of */
    uint32_t body;
    bool pressed; /* a contact or joint has acted on it in this interval */
    bool in_pile;
};

/* The kernels take members in blocks. A partition's last block is filled up with the ground. */
enum { P2_BLOCK = P2_MAX_LANES / 2 };

/* What the first bounds of a block's bodies allow: how much further each may go in the four
 * directions, and how far it may turn from the start of the tick. */
struct p2_rooms {
    float left[P2_BLOCK], down[P2_BLOCK], right[P2_BLOCK], up[P2_BLOCK], turn[P2_BLOCK];
    float size[P2_BLOCK], extent[P2_BLOCK]; /* as in struct p2_properties */
};

/* Where a round stands. */
struct p2_substep {
    double h;    /* s */
    double time; /* s from the start of the round to the present kick */
    double now;  /* s from the start of the tick to the same */
};

static inline uint32_t p2_record_offset(uint32_t member)
{
    return member * (uint32_t)sizeof(p2_quad);
}

/* m: what turns a body's spin into that of a record. */
static inline double p2_rim_of(const struct p2_bodies *bodies, uint32_t body)
{
    return p2_is_ball(bodies, body) ? bodies->states.at[body].radius : 1;
}

static inline vec p2_member_velocity(const struct p2_member *member, p2_quad change)
{
    return vec_add(member->velocity, (vec){change[P2_X], change[P2_Y]});
}

/* Where a member is at the present kick. */
static inline vec p2_member_position(const struct p2_member *member, p2_quad offset, double time)
{
    return vec_add(vec_mul_add(member->position, member->velocity, time),
                   (vec){offset[P2_X], offset[P2_Y]});
}

#endif
