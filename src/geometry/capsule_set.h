/* A set of capsules in an AABB tree, for overlap tests against circles. A zeroed set is empty. */
#ifndef P2_CAPSULE_SET_H
#define P2_CAPSULE_SET_H

#include "geometry/aabb_tree.h"

struct p2_capsule {
    vec a, b;
    double radius;
};

struct p2_capsule_set {
    P2_ARRAY(struct p2_capsule) capsules;
    struct p2_tree tree;
};

static inline bool p2_capsule_overlaps(struct p2_capsule capsule, vec centre, double radius)
{
    double reach = capsule.radius + radius;
    return vec_length_squared(p2_from_segment(capsule.a, capsule.b, centre)) <= reach * reach;
}

static inline struct p2_aabb p2_capsule_aabb(struct p2_capsule capsule)
{
    return p2_segment_aabb(capsule.a, capsule.b, capsule.radius);
}

/* Call this once the capsules are listed. False if out of memory. */
bool p2_capsule_set_build(struct p2_capsule_set *zones);
bool p2_capsule_set_overlaps(const struct p2_capsule_set *zones, vec centre, double radius);
void p2_capsule_set_free(struct p2_capsule_set *zones);

#endif
