/* The event loop. It follows every body's path through the tick, and stops at each time of impact.
 * It is also the one guarantee that nothing passes through anything, since no path goes unwatched:
 * a pair in lasting contact may overlap a little, but gets an event before its cores can meet. */
#ifndef P2_LOOP_H
#define P2_LOOP_H

#include "impacts/cluster.h"
#include "impacts/queue.h"
#include "solver/solver.h"

/* Two features that touch at the present time. */
struct p2_meeting {
    struct p2_pair pair;
    struct p2_manifold manifold;
    struct p2_approach approaches[2];
    double threshold; /* m/s: see restitution.h */
    bool blow;        /* it closes too fast to be a lasting contact */
    bool bears;       /* it only takes part in another's blow: see touching.c */
    uint32_t root;    /* the first meeting of its cluster */
};

/* Whether an approach, or any of its own points, closes fast enough to bounce. */
static inline bool p2_is_hard_at(const struct p2_meeting *meeting,
                                 const struct p2_approach *approach)
{
    return approach->closing > meeting->threshold + approach->noise;
}

static inline bool p2_is_hard(const struct p2_meeting *meeting)
{
    return p2_is_hard_at(meeting, &meeting->approaches[0]) ||
           (meeting->manifold.count > 1 && p2_is_hard_at(meeting, &meeting->approaches[1]));
}

/* Bodies that move as one for the rest of a tick or an interval: see zones.c. */
struct p2_zone {
    uint32_t anchor; /* the ground or a motor, or P2_NONE if it is free */
    uint32_t first;  /* in zone_entries */
    double mass;
    vec velocity;
    double jammed_mass; /* kg, of the lighter body of the pair that began it */
    vec along;          /* the tangent of the fixed edge that began it, or zero */
    double friction;    /* on that edge */
};

struct p2_zone_entry {
    uint32_t body, next;
};

/* See neighbour_lists.h. */
struct p2_neighbour_list {
    _Alignas(P2_CACHE_LINE) p2_float_axes centre; /* of the ball's cage, in the bounds' frame */
    uint32_t stamp; /* the `changes` of the ball that its earliest event is with */
    uint16_t count;
    bool mixed; /* some of the shapes are no balls */
    uint32_t shapes[P2_MAX_NEIGHBOURS];
};

struct p2_watch_entry {
    struct p2_watched_pair pair;
    uint32_t
        members[2]; /* the first is P2_NONE unless one group has both, and the pair has an axis */
};

/* A joint with a min or max, or a slack link: see limits.h. */
struct p2_limit {
    uint32_t index;
    bool is_link;
};

/* clang-format off */
#define P2_LOOP_ARRAYS(X) \
    X(p2_indices, pending) /* bodies */ \
    X(P2_ARRAY(struct p2_neighbour_list), lists) /* by ball, if any is caged */ \
    X(P2_ARRAY(struct p2_meeting), meetings) \
    X(p2_indices, meeting_parents) /* for union-find */ \
    X(P2_ARRAY(uint64_t), meeting_keys) /* for sorting */ \
    X(P2_ARRAY(struct p2_zone), zones) \
    X(P2_ARRAY(struct p2_zone_entry), zone_entries)
/* clang-format on */

struct p2_loop {
    struct p2_bodies *bodies;
    const struct p2_shapes *shapes;
    struct p2_broad_phase *broad;
    struct p2_solver *solver;
    double now;
    double fall;           /* m: the most that two caged balls can fall in a tick, together */
    uint64_t events;       /* of pairs, in this tick */
    uint64_t struck_paces; /* a bit for each group that has taken a blow in its present interval */
    bool has_sinks;
    bool failed; /* out of memory */
    struct p2_queue queue;
    struct p2_cluster cluster;
    P2_ARRAY(struct p2_watch_entry)
    watched[P2_PACES]; /* that each group's later intervals must look at again */
    P2_ARRAY(struct p2_limit) limits[P2_PACES];
    P2_DECLARE_ARRAYS(P2_LOOP_ARRAYS)
};

/* Takes the bodies to the end of the tick, with the solver's help. False if out of memory. */
bool p2_run_events(struct p2_loop *loop, struct p2_broad_phase *broad, struct p2_solver *solver);

void p2_loop_free(struct p2_loop *loop);

#endif
