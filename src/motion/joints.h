/* The working copies of the world's joints, and each body's list of its own. */
#ifndef P2_MOTION_JOINTS_H
#define P2_MOTION_JOINTS_H

#include "motion/bodies.h"

#include <string.h>

/* A joint's form is all that decides which equations it has: a bit for each p2_joint_term that
 * acts, these flags, and above them its kind. */
enum {
    P2_DRIVEN = (1 << P2_JOINT_TERMS) - 1,
    P2_ELASTIC_JOINT = 1 << P2_JOINT_TERMS,
    P2_SLACK_JOINT = 2 << P2_JOINT_TERMS,
    P2_BREAKABLE_JOINT = 4 << P2_JOINT_TERMS,
    P2_PIVOTED_JOINT = 8 << P2_JOINT_TERMS, /* one of its bodies is */
    P2_JOINT_KIND = 16 << P2_JOINT_TERMS,
    P2_PLAIN_HINGE = PHYS2D_HINGE * P2_JOINT_KIND
};

static inline phys2d_kind p2_kind_of_form(uint32_t form)
{
    return (phys2d_kind)(form / P2_JOINT_KIND);
}

/* Whether it has a limit that is struck in an impact. One that can snap is the solver's alone. */
static inline bool p2_joint_has_limit(const struct p2_joint_state *joint)
{
    return (joint->form & (1 << P2_MIN_TERM | 1 << P2_MAX_TERM)) &&
           !(joint->form & P2_BREAKABLE_JOINT);
}

static inline bool p2_link_has_limit(const struct p2_link_state *link)
{
    return !link->rigid && !link->springy && !link->breakable;
}

/* Copies all that does not depend on where the bodies are. False if out of memory. */
bool p2_load_joints(struct p2_bodies *bodies);

/* Fills in the rest, in every tick. */
void p2_place_joints(const struct p2_bodies *shared);

/* Marks a joint as snapped, in the world too, and lets its two bodies hit each other. */
void p2_snap_joint(struct p2_bodies *bodies, uint32_t index);

/* Finds the pins again if a joint has snapped since. False if out of memory. */
bool p2_refresh_pins(struct p2_bodies *bodies);

/* Takes back those marks in the world, after a tick that has failed. */
void p2_undo_snaps(phys2d_world *world);

void p2_commit_joints(const struct p2_bodies *bodies);

/* Whether a joint is one of the world's, and does not stand for a link: see jointed_links.h. */
static inline bool p2_is_own_joint(const struct p2_bodies *bodies, uint32_t joint)
{
    return joint < bodies->world->joints.count;
}

/* The joints of a body that can move, as a range of joints_by_body. */
static inline struct p2_range p2_joints_of(const struct p2_bodies *bodies, uint32_t body)
{
    if (bodies->joints.count == 0 || !(p2_flags_of(bodies, body) & P2_LINKED))
        return (struct p2_range){0, 0};
    return (struct p2_range){bodies->joint_starts.at[body], bodies->joint_starts.at[body + 1]};
}

/* The sum of the inverse masses of those of a link's balls that have joints, or 0 for a spring or a
 * link that is solved with them. */
static inline double p2_jointed_mobility(const struct p2_bodies *bodies,
                                         const struct p2_link_state *link)
{
    const uint32_t ends[] = {link->a, link->b};
    double sum = 0;
    for (size_t i = 0; bodies->joints.count > 0 && !link->springy && !link->is_joint && i < 2;
         i++) {
        const struct p2_range joints = p2_joints_of(bodies, ends[i]);
        sum +=
            joints.first < joints.end ? bodies->world->ball_materials.at[ends[i]].inverse_mass : 0;
    }
    return sum;
}

/* Whether a joint or a pin keeps two bodies from hitting each other. Neither is the ground, and
 * there must be joints. It reads up to four indices past those of a. */
P2_INLINE bool p2_are_joined(const struct p2_bodies *bodies, uint32_t a, uint32_t b)
{
    if (bodies->pins.of_slot.count > 0 &&
        p2_share_pin(&bodies->pins, p2_properties_of(bodies, a).slot,
                     p2_properties_of(bodies, b).slot))
        return true;
    typedef int32_t four __attribute__((vector_size(16)));
    uint32_t at = bodies->joint_starts.at[a];
    const uint32_t end = bodies->joint_starts.at[a + 1];
    four found = {0};
    do {
        four others;
        memcpy(&others, bodies->joined_by_body.at + at, sizeof others);
        found |= (others == (int32_t)b) & ((four){0, 1, 2, 3} < (int32_t)(end - at));
        at += 4;
    } while (at < end);
    const p2_axis_bits halves = (p2_axis_bits)found;
    return (halves[0] | halves[1]) != 0;
}

static inline bool p2_is_awake(const struct p2_bodies *bodies, uint32_t body)
{
    return !(p2_flags_of(bodies, body) & (P2_IMMOVABLE | P2_ASLEEP));
}

#endif
