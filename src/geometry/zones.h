/* A set of capsules that can say quickly whether a circle meets one. A zeroed set is empty. */
#ifndef P2_ZONES_H
#define P2_ZONES_H

#include "geometry/tree.h"

struct p2_capsule {
    vec a, b;
    double radius;
};

struct p2_zones {
    P2_ARRAY(struct p2_capsule) capsules;
    struct p2_tree tree;
};

static inline bool p2_capsule_meets(struct p2_capsule capsule, vec centre, double radius)
{
    double reach = capsule.radius + radius;
    return vec_square(p2_from_segment(capsule.a, capsule.b, centre)) <= reach * reach;
}

static inline struct p2_box p2_capsule_box(struct p2_capsule capsule)
{
    return p2_box_about(capsule.a, capsule.b, capsule.radius);
}

/* Call this once the capsules are listed. False if out of memory. */
bool p2_zones_build(struct p2_zones *zones);
bool p2_zones_meet(const struct p2_zones *zones, vec centre, double radius);
void p2_zones_free(struct p2_zones *zones);

#endif
