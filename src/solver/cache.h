/* All that the solvers remember from one slice to the next: contact forces for warm starting, and
 * the state of their substep control. The world holds it by an opaque pointer. A zeroed one is
 * empty. */
#ifndef P2_CACHE_H
#define P2_CACHE_H

#include "base/array.h"
#include "geometry/vec.h"

/* The force in a contact of the ball solver at the end of the last slice. */
struct p2_cached_contact {
    uint32_t partner;      /* the other ball's slot, or P2_OBSTACLE_KEY plus an obstacle's key */
    float normal, tangent; /* force over the pair's reduced mass, m/s² */
    float mean;            /* a running mean of `normal`, negated if easing alone is to part them */
};

/* The forces and friction state of a contact of the rig. */
struct p2_warm_start {
    double normal, tangent; /* N */
    double mean;            /* N, a running mean of `normal` */
    vec preload;            /* N, the normal and tangent force that it bears without giving */
    double rolling;         /* N m */
    double slip;            /* m, how far it has crept while it stuck */
    double twist;           /* rad, the same for rolling */
    double allowance;       /* m, of overlap that is eased away rather than pushed against */
    bool stuck, parked;     /* it neither slides; nor rolls */
};

/* A contact of the rig at the end of the last slice. */
struct p2_rig_cached_contact {
    uint64_t first, second; /* each a slot << 32, plus the number of its point or edge */
    struct p2_warm_start hold;
    uint32_t owner; /* the slot of one of them that can move */
};

/* Recent contact accelerations divided by the balls' radii, 1/s². They set the substeps. */
struct p2_strain {
    float peak, bulk;
    uint32_t substeps; /* of the slice in which they were measured */
};

struct p2_cache {
    P2_ARRAY(struct p2_cached_contact) loads; /* indexed by each ball's p2_properties */
    P2_ARRAY(struct p2_rig_cached_contact) rig_contacts;
    uint32_t slices; /* in a tick */
    struct p2_strain strain;
    float rig_rate; /* substeps a second that the rig last called for */
    float rig_calm; /* s for which that has been more than enough */
};

/* Reuses the memory of `to`. False if out of memory, and `to` is then fit only to be freed or
 * copied to again. */
bool p2_cache_copy(struct p2_cache *to, const struct p2_cache *from);

size_t p2_cache_bytes(const struct p2_cache *cache);
void p2_cache_free(struct p2_cache *cache);

#endif
