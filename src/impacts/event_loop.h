/* The state of the event loop, and of the impacts that it resolves together at one moment. */
#ifndef P2_EVENT_LOOP_H
#define P2_EVENT_LOOP_H

#include "impacts/event_queue.h"
#include "impacts/neighbour_list.h"

struct p2_trajectory;
struct p2_context;

/* What a prediction's b is, if not another body state or P2_OBSTACLE_KEY plus an obstacle. */
#define P2_LOOK 0xffffffffU /* the swept bound ends, or its forces change */
#define P2_SINK 0xfffffffeU

/* Of a slice: events closer than this happen at one moment. */
#define P2_SAME_MOMENT 6e-10

/* A ball, or an obstacle's surface, that takes part in the present moment. */
struct p2_member {
    uint32_t body_state;        /* P2_NONE for a surface */
    vec velocity, acceleration; /* of a surface */
    vec value;                  /* whichever velocity or acceleration is being solved for */
    double mobility;
    double rim, rim_mobility;
    bool lossy, struck, resting;
};

struct p2_hit {
    uint32_t a, b;  /* members */
    uint32_t group; /* hits that share balls are resolved together */
    uint32_t body;  /* the slot of b */
    vec normal;     /* towards a */
    double bounce, friction;
    double closing, noise;   /* m/s, before */
    double resting;          /* m/s: a slower rebound ends in rest */
    double impulse, tangent; /* N s */
    bool impact, reported, lossy, rests;
};

/* clang-format off */
#define P2_EVENT_LOOP_ARRAYS(X) \
    X(P2_ARRAY(struct p2_neighbours), neighbour_lists) /* by body state; may be empty */ \
    X(p2_predictions, due) \
    X(P2_ARRAY(struct p2_member), members) \
    X(P2_ARRAY(struct p2_hit), hits) \
    X(p2_indices, groups)
/* clang-format on */

struct p2_event_loop {
    struct p2_queue queue;
    size_t fetched;      /* of the predictions that wait in it */
    size_t free_impacts; /* how many more that lose nothing count against no budget */
    size_t work, most_work;
    P2_DECLARE_ARRAYS(P2_EVENT_LOOP_ARRAYS)
};

/* time_of_impact.c: the next event of a pair, or INFINITY if it has none for now. */
double p2_toi_balls(const struct p2_context *ctx, const struct p2_trajectory *a,
                    const struct p2_trajectory *b);
double p2_toi_edge(const struct p2_context *ctx, const struct p2_body_state *ball,
                   const struct p2_obstacle *edge, double now);

/* predict_initial.c fills the queue, and predict.c adds to it for each member, whose path has
 * changed. */
bool p2_first_predictions(struct p2_context *ctx);
bool p2_renew_predictions(struct p2_context *ctx);

/* prefetch.c: called for each prediction that leaves the queue. It changes only the speed. */
void p2_fetch_ahead(struct p2_context *ctx);

/* simultaneous.c: the mechanics of a group of hits, on its members' values. */
struct p2_impact_group {
    struct p2_member *members;
    struct p2_hit *hits;
    size_t count; /* of hits */
    size_t *work;
};

/* Gives the least impulses that leave no hit closing. */
void p2_impact_group_stop(struct p2_impact_group group);

/* The same, and then the rebound and the friction. */
void p2_impact_group_bounce(struct p2_impact_group group);

/* impact.c: resolves the hits of a moment, and reports them. */
bool p2_resolve_hits(struct p2_context *ctx, double now);

#endif
