/* The ball solver's context: its working state for one slice, and its phases.
 *
 * Lasting contacts are solved first, in substeps. Then the event loop moves the balls from one time
 * of impact to the next. It also checks the solver's paths, which is why no ball tunnels. */
#ifndef P2_CONTEXT_H
#define P2_CONTEXT_H

#include "base/thread_pool.h"
#include "collision/overflow_grid.h"
#include "geometry/capsule_set.h"
#include "impacts/event_loop.h"
#include "solver/simd/kernels.h"
#include "solver/solver.h"

/* Neighbouring body states that look for obstacles together. */
enum { P2_CHUNK = 16 };

typedef P2_ARRAY(struct p2_pair) p2_pairs;

/* Who deals with a pair of balls, or with a ball and an obstacle. */
enum p2_route {
    P2_SWEPT,     /* the event loop */
    P2_SOLVED,    /* the solver */
    P2_FACE_ONLY, /* the solver, for which this edge has no ends */
    P2_IGNORED,
    P2_IF_CHOSEN, /* the solver, if it has both balls anyway */
    P2_CATCHING,  /* the solver, if it has either ball */
    P2_PRESSED    /* the solver, which takes both balls for it */
};

/* clang-format off */
#define P2_PARTITION_ARRAYS(X) \
    /* in order of a; an edge's b is an obstacle */ \
    X(p2_pairs, pairs) \
    X(p2_pairs, edges) \
    X(P2_ARRAY(uint8_t), pair_routes) \
    X(P2_ARRAY(uint8_t), edge_routes) \
    X(p2_indices, deferred) /* pairs whose route waits for the flood */ \
    X(p2_indices, touches) /* those of them that it runs through */ \
    X(p2_indices, rushes) /* pairs that close fast enough to be strikes */ \
    X(p2_pairs, overlaps) /* to ease apart; b may be P2_OBSTACLE_KEY plus an obstacle */ \
    X(p2_indices, expired) /* body states whose swept bounds end within the slice */ \
    X(p2_indices, restless) /* body states that have to find their events for themselves */ \
    X(p2_predictions, predictions)
/* clang-format on */

/* A run of body states, and so a band of the world. How the balls are partitioned depends on their
 * number alone, and a job writes only to its own part, so the number of threads changes no result.
 */
struct p2_partition {
    uint32_t first, end;
    bool failed;       /* out of memory */
    uint32_t flags;    /* of all its balls together */
    size_t kept_loads; /* of its sleepers */

    struct p2_solver_part solver;
    P2_DECLARE_ARRAYS(P2_PARTITION_ARRAYS)
};

/* What the search for pairs and edges needs of a ball, in few bytes. */
struct p2_proxy {
    float x, y;       /* at the start */
    float max_travel; /* m: how far its rim can get; negated if its swept bound ends within the
                         slice */
    struct p2_grid_proxy grid_proxy;
};

struct p2_nudge {
    vec sum;        /* m */
    double largest; /* of what went into that; 0 if nothing did */
};

/* Balls that lie deep in one another. */
struct p2_cluster {
    vec moment; /* about its first ball */
    double mass;
    struct p2_aabb stops; /* the balls that obstacles stop from going further out, or NaN */
    double depth, pairs;  /* overlaps over reaches, summed, and how many */
};

/* clang-format off */
#define P2_CONTEXT_ARRAYS(X) \
    X(P2_ARRAY(struct p2_body_state), states) \
    X(p2_indices, state_slots) /* if lazy: where each body state lies */ \
    X(P2_ARRAY(struct p2_proxy), proxies) \
    X(p2_indices, keys) /* each proxy's cell */ \
    /* what each can reach, by its first body state and its part */ \
    X(P2_ARRAY(struct p2_aabb), chunks) \
    X(p2_indices, order) /* by body state: its ball's index among those that move */ \
    X(p2_indices, parents) \
    X(p2_indices, found) \
    /* These four are by body state. */ \
    X(P2_ARRAY(uint8_t), woken) /* it sleeps, and something is about to touch it */ \
    X(P2_ARRAY(uint8_t), hops) /* if it seeds the solver: 1 + the gaps it may recruit across */ \
    X(P2_ARRAY(uint8_t), chosen) /* the contact solver has it */ \
    X(P2_ARRAY(uint8_t), on_static) /* an obstacle pressed on it */ \
    X(P2_ARRAY(struct p2_nudge), nudges) \
    X(P2_ARRAY(struct p2_cluster), clusters) /* by first ball */ \
    X(p2_pairs, deep) \
    X(p2_indices, intruders) /* balls that came near a zone, by index in the world */
/* clang-format on */

struct p2_context {
    /* Set before gathering. */
    phys2d_world *world;
    struct p2_slice slice;
    struct p2_thread_pool *pool;
    struct p2_kernels kernels;
    const struct p2_capsule_set *zones; /* where the rig moves, or NULL if there is none */

    vec drift;       /* swept bounds are drawn in a frame that moves at this velocity */
    double margin;   /* m: by which first swept bounds are widened, as far as they fit the grid */
    bool lazy;       /* see lazy_state.h */
    uint32_t filled; /* if lazy: how many body states are filled */
    struct p2_grid grid;
    struct p2_overflow overflow;
    size_t part_count; /* the last part is the overflow grid's, and may be empty */
    struct p2_partition parts[P2_MAX_PARTS];

    struct p2_solver solver;
    struct p2_event_loop loop;
    P2_DECLARE_ARRAYS(P2_CONTEXT_ARRAYS)
};

/* How many threads that many balls can keep busy. */
size_t p2_context_parts(size_t balls);

/* Runs a job on every part. False if one of them ran out of memory, as everywhere below. */
bool p2_context_run(struct p2_context *ctx, p2_job *job);

/* Copies the balls into body states, and sorts their swept bounds into the grid. */
bool p2_context_gather(struct p2_context *ctx);

/* Fills every body state of a lazy context, before the event loop. */
bool p2_context_fill(struct p2_context *ctx);

/* Leaves the context with no balls. */
void p2_context_dismiss(struct p2_context *ctx);

/* Stores in ctx->found the body states whose swept bounds meet a circle. */
void p2_context_search(struct p2_context *ctx, struct p2_circle circle);

/* Moves the body states that are not absent through the slice, and notes their events. */
bool p2_context_advance(struct p2_context *ctx);

/* Copies the body states back. It cannot fail. */
void p2_context_commit(struct p2_context *ctx);

/* Puts the world's balls in the body states' order, which keeps neighbours together in memory. */
void p2_context_reorder(struct p2_context *ctx);

void p2_context_free(struct p2_context *ctx);

/* The first phases of gathering, for at least one ball. */
bool p2_choose_scale(struct p2_context *ctx);
void p2_place_balls(struct p2_context *ctx);

/* The fraction of the slice that a ball's first swept bound covers. */
double p2_first_fraction(const struct p2_context *ctx, const struct p2_ball *ball);

/* The phases of p2_context_advance, in order. */
bool p2_find_pairs(struct p2_context *ctx);
bool p2_wake_touched(struct p2_context *ctx);
bool p2_find_edges(struct p2_context *ctx);
bool p2_classify_pairs(struct p2_context *ctx);
bool p2_solve_contacts(struct p2_context *ctx);
bool p2_depenetrate(struct p2_context *ctx);
bool p2_run_event_loop(struct p2_context *ctx);

/* Fills one partition's edge_routes, and marks its balls that seed the contact solver. */
void p2_classify_edges(struct p2_context *ctx, struct p2_partition *part);

/* Routes one partition's deferred pairs, once ctx->chosen is known. */
void p2_route_deferred_pairs(struct p2_context *ctx, struct p2_partition *part);

/* Sets a body state that is not held on its free flight, from its own time. */
void p2_state_launch(const struct p2_context *ctx, struct p2_body_state *body_state);

/* The parts' flags together: those of the body states when they were filled, or none if the context
 * is lazy, and then P2_SMOTHERED and P2_SUPPORTED as pairing and judging find them. */
uint32_t p2_context_flags(const struct p2_context *ctx);

/* Each part's dummy has a cache line to itself. */
static inline uint32_t p2_dummy_state(const struct p2_context *ctx, size_t part)
{
    return (uint32_t)((ctx->states.count / 4 + 1 + part) * 4);
}

static inline void p2_part_expect(struct p2_partition *part, bool allocated)
{
    part->failed |= !allocated;
}

#endif
