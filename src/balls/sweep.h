/* The sweep: what it foresees, and the impacts of one moment. */
#ifndef P2_SWEEP_H
#define P2_SWEEP_H

#include "balls/company.h"
#include "balls/queue.h"

struct p2_course;
struct p2_flock;

/* What a forecast's b is, if not another track or P2_OBSTACLE_KEY plus an obstacle. */
#define P2_LOOK 0xffffffffU /* the envelope ends, or its forces change */
#define P2_SINK 0xfffffffeU

/* Of a slice: events closer than this happen at one moment. */
#define P2_SAME_MOMENT 6e-10

/* A ball, or an obstacle's surface, that takes part in the present moment. */
struct p2_member {
    uint32_t track;             /* P2_NONE for a surface */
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

struct p2_sweep {
    struct p2_queue queue;
    size_t fetched; /* of the forecasts that wait in it */
    p2_forecasts due;
    P2_ARRAY(struct p2_member) members;
    P2_ARRAY(struct p2_hit) hits;
    P2_ARRAY(struct p2_company) companies; /* by track, or none where they would not pay */
    p2_indices groups;
    size_t free_impacts; /* how many more that lose nothing count against no budget */
    size_t work, most_work;
};

/* forecast.c: the next event of a pair, or INFINITY if it has none for now. */
double p2_forecast_balls(const struct p2_flock *flock, const struct p2_course *a,
                         const struct p2_course *b);
double p2_forecast_edge(const struct p2_flock *flock, const struct p2_track *ball,
                        const struct p2_obstacle *edge, double now);

/* outset.c fills the queue, and lookout.c adds to it for each member, whose path has changed. */
bool p2_first_forecasts(struct p2_flock *flock);
bool p2_renew_forecasts(struct p2_flock *flock);

/* fetch.c: called for each forecast that leaves the queue. It changes only the speed. */
void p2_fetch_ahead(struct p2_flock *flock);

/* impulses.c: the mechanics of a group of hits, on its members' values. */
struct p2_group {
    struct p2_member *members;
    struct p2_hit *hits;
    size_t count; /* of hits */
    size_t *work;
};

/* Gives the least impulses that leave no hit closing. */
void p2_group_stop(struct p2_group group);

/* The same, and then the rebound and the friction. */
void p2_group_bounce(struct p2_group group);

/* impact.c: resolves the hits of a moment, and reports them. */
bool p2_resolve_hits(struct p2_flock *flock, double now);

#endif
