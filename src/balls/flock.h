/* The flock: every ball that can move, through one slice.
 *
 * Lasting contacts are solved first, in substeps. Then a sweep moves the balls from impact to
 * impact, in order of time, and is also the guard that lets nothing through. */
#ifndef P2_FLOCK_H
#define P2_FLOCK_H

#include "balls/kernels.h"
#include "balls/loft.h"
#include "balls/solver.h"
#include "balls/sweep.h"
#include "base/crew.h"
#include "geometry/zones.h"

/* Neighbouring tracks that look for obstacles together. */
enum { P2_CHUNK = 16 };

typedef P2_ARRAY(struct p2_pair) p2_pairs;

/* Who deals with a pair of balls, or with a ball and an obstacle. */
enum p2_verdict {
    P2_SWEPT,     /* the sweep */
    P2_SOLVED,    /* the solver */
    P2_FACE_ONLY, /* the solver, for which this edge has no ends */
    P2_IGNORED,
    P2_IF_CHOSEN, /* the solver, if it has both balls anyway */
    P2_CATCHING,  /* the solver, if it has either ball */
    P2_PRESSED    /* the solver, which takes both balls for it */
};

/* A run of tracks, and so a band of the world. How a flock is parted depends on its size alone, and
 * a job writes only to its own part, so the number of threads changes no result. */
struct p2_part {
    uint32_t first, end;
    bool failed;       /* out of memory */
    uint32_t flags;    /* of all its balls together */
    size_t kept_loads; /* of its sleepers */

    p2_pairs pairs, edges; /* in order of a; an edge's b is an obstacle */
    P2_ARRAY(uint8_t) pair_verdicts, edge_verdicts;
    p2_indices doubts;   /* pairs whose verdict waits for the flood */
    p2_indices touches;  /* those of them that it runs through */
    p2_indices rushes;   /* pairs that close fast enough to be strikes */
    p2_pairs overlaps;   /* to ease apart; b may be P2_OBSTACLE_KEY plus an obstacle */
    p2_indices hoppers;  /* tracks whose envelopes end within the slice */
    p2_indices restless; /* tracks that have to find their events for themselves */
    p2_forecasts forecasts;
    struct p2_solver_part solver;
};

/* What the search for pairs and edges needs of a ball, in few bytes. */
struct p2_placement {
    float x, y; /* at the start */
    float roam; /* m: how far its rim can get; negated if its envelope ends within the slice */
    struct p2_spot spot;
};

struct p2_nudge {
    vec sum;        /* m */
    double largest; /* of what went into that; 0 if nothing did */
};

/* Balls that lie deep in one another. */
struct p2_heap {
    vec moment; /* about its first ball */
    double mass;
    struct p2_box stops; /* the balls that obstacles stop from going further out, or NaN */
    double depth, pairs; /* overlaps over reaches, summed, and how many */
};

struct p2_flock {
    /* Set before gathering. */
    phys2d_world *world;
    struct p2_slice slice;
    struct p2_crew *crew;
    struct p2_kernels kernels;
    const struct p2_zones *zones; /* where the rig moves, or NULL if there is none */

    vec drift;     /* envelopes are drawn in a frame that moves at this velocity */
    double margin; /* m: by which first envelopes are widened, as far as they fit the grid */
    P2_ARRAY(struct p2_track) tracks;
    bool lazy;         /* see view.h */
    p2_indices berths; /* if lazy: where each track lies */
    uint32_t filled;   /* if lazy: how many tracks are filled */
    P2_ARRAY(struct p2_placement) placements;
    p2_indices keys;                /* each placement's cell */
    P2_ARRAY(struct p2_box) chunks; /* what each can reach, by its first track and its part */
    p2_indices order;               /* by track: its ball's index among those that move */
    p2_indices sets, found;
    P2_ARRAY(uint8_t) chosen; /* by track: the solver has it */
    P2_ARRAY(struct p2_nudge) nudges;
    P2_ARRAY(struct p2_heap) heaps; /* by first ball */
    p2_pairs deep;
    struct p2_grid grid;
    struct p2_loft loft;
    size_t part_count; /* the last part is the loft's, and may be empty */
    struct p2_part parts[P2_MOST_PARTS];

    struct p2_solver solver;
    struct p2_sweep sweep;
    p2_indices trespassers; /* balls that came near a zone, by index in the world */
};

/* How many threads that many balls can keep busy. */
size_t p2_flock_parts(size_t balls);

/* Runs a job on every part. False if one of them ran out of memory, as everywhere below. */
bool p2_flock_run(struct p2_flock *flock, p2_job *job);

/* Copies the balls into tracks, and sorts their envelopes into the grid. */
bool p2_flock_gather(struct p2_flock *flock);

/* Fills every track of a lazy flock, before the sweep. */
bool p2_flock_fill(struct p2_flock *flock);

/* Leaves the flock with no balls. */
void p2_flock_dismiss(struct p2_flock *flock);

/* Stores in flock->found the tracks whose envelopes meet a circle. */
void p2_flock_search(struct p2_flock *flock, struct p2_circle circle);

/* Moves the tracks that are not absent through the slice, and notes their events. */
bool p2_flock_advance(struct p2_flock *flock);

/* Copies the tracks back. It cannot fail. */
void p2_flock_commit(struct p2_flock *flock);

/* Puts the world's balls in the tracks' order, which keeps neighbours together in memory. */
void p2_flock_reorder(struct p2_flock *flock);

void p2_flock_free(struct p2_flock *flock);

/* The first phases of gathering, for at least one ball. */
bool p2_choose_scale(struct p2_flock *flock);
void p2_place_balls(struct p2_flock *flock);

/* The share of the slice that a ball's first envelope covers. */
double p2_first_share(const struct p2_flock *flock, const struct p2_ball *ball);

/* The phases of p2_flock_advance, in order. */
bool p2_find_pairs(struct p2_flock *flock);
bool p2_wake_touched(struct p2_flock *flock);
bool p2_find_edges(struct p2_flock *flock);
bool p2_share_out(struct p2_flock *flock);
bool p2_solve_contacts(struct p2_flock *flock);
bool p2_ease_overlaps(struct p2_flock *flock);
bool p2_sweep_impacts(struct p2_flock *flock);

/* Steps of those, for one part. The second gives the verdicts that waited for p2_share_out. */
void p2_judge_edges(struct p2_flock *flock, struct p2_part *part);
void p2_settle_doubts(struct p2_flock *flock, struct p2_part *part);

/* Sets a track that is not held on its free flight, from its own time. */
void p2_track_launch(const struct p2_flock *flock, struct p2_track *track);

/* The parts' flags together: those of the tracks when they were filled, or none if the flock is
 * lazy, and then P2_SMOTHERED and P2_SUPPORTED as pairing and judging find them. */
uint32_t p2_flock_flags(const struct p2_flock *flock);

/* Each part's dummy has a cache line to itself. */
static inline uint32_t p2_dummy_track(const struct p2_flock *flock, size_t part)
{
    return (uint32_t)((flock->tracks.count / 4 + 1 + part) * 4);
}

static inline void p2_part_expect(struct p2_part *part, bool allocated)
{
    part->failed |= !allocated;
}

#endif
