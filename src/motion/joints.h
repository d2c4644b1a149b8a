/* The working copies of the world's joints, and each body's list of its own. */
#ifndef P2_MOTION_JOINTS_H
#define P2_MOTION_JOINTS_H

#include "motion/bodies.h"

/* False if out of memory. */
bool p2_load_joints(struct p2_bodies *bodies);

void p2_commit_joints(const struct p2_bodies *bodies);

/* The joints of a body that can move, as a range of joints_by_body. */
static inline struct p2_range p2_joints_of(const struct p2_bodies *bodies, uint32_t body)
{
    if (bodies->joints.count == 0 || !(p2_flags_of(bodies, body) & P2_LINKED))
        return (struct p2_range){0, 0};
    return (struct p2_range){bodies->joint_starts.at[body], bodies->joint_starts.at[body + 1]};
}

static inline bool p2_is_awake(const struct p2_bodies *bodies, uint32_t body)
{
    return !(p2_flags_of(bodies, body) & (P2_IMMOVABLE | P2_ASLEEP));
}

#endif
