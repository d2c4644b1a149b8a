/* The vector kernels, and the data that they work on. Each is written once, in kernel_*.h, and
 * compiled for four lanes on any processor and for eight with AVX2. Both give the same bits. */
#ifndef P2_KERNELS_H
#define P2_KERNELS_H

#include "collision/grid.h"

enum {
    P2_ROUND = 4,         /* substeps, for which contacts keep their normals */
    P2_PAIRING_RUN = 64,  /* entries that are paired in one call: a bit each */
    P2_BATCH = 8,         /* contacts, no two of which share a ball */
    P2_BATCHES_AHEAD = 5, /* that a kernel fetches, and there must be room for after the last */
    P2_MAX_PAIRS =
        64 /* that one ball of the grid finds; only those in a heap, or among dust, have more */
};

struct p2_pair {
    uint32_t a, b;
};

/* The records below are four words each, so that a kernel can gather them whole. */

/* How much a ball's velocity has changed since the slice began, and by how much its contacts have
 * squeezed it, as a speed. Working in changes keeps floats accurate at any speed. */
struct p2_change {
    float x, y, rim, squeeze;
};

struct p2_traits {
    float rim; /* its speed, at the start */
    float radius, friction, mobility;
};

/* Where a contact's b is from its a at the start, and how fast it moves. */
struct p2_start {
    float x, y, vx, vy;
};

struct p2_records {
    struct p2_change *changes, *earlier; /* by body state: now, and a substep ago */
    struct p2_change *offsets;           /* the changes, summed over time */
    struct p2_traits *traits;
    struct p2_start *starts; /* by contact */
    struct p2_cached_contact *loads;
};

/* Impulses are for one substep, over the pair's reduced mass, so they are speeds. Records are named
 * by their distance in bytes from the first. */
struct p2_batch {
    _Alignas(P2_CACHE_LINE / 2) uint32_t contact[P2_BATCH];

    /* What every substep needs. */
    uint32_t a[P2_BATCH], b[P2_BATCH];
    float nx[P2_BATCH], ny[P2_BATCH];
    float target[P2_BATCH], slip[P2_BATCH]; /* along the normal and across, with no changes */
    float friction[P2_BATCH], a_fraction[P2_BATCH], b_fraction[P2_BATCH];
    float normal[P2_BATCH], tangent[P2_BATCH];

    /* What only the first of a round does. */
    float x[P2_BATCH], y[P2_BATCH], vx[P2_BATCH], vy[P2_BATCH], rim[P2_BATCH];
    float reach[P2_BATCH], bias[P2_BATCH], mean[P2_BATCH];

    float radius[P2_BATCH]; /* the smaller one */
};

/* Balls that the floor or rolling resistance holds back. */
struct p2_friction_constraint {
    uint32_t body_state[P2_BATCH];
    float vx[P2_BATCH], vy[P2_BATCH], rim[P2_BATCH];               /* at the start */
    float floor[P2_BATCH], floor_rim[P2_BATCH], rolling[P2_BATCH]; /* limits */
    float x[P2_BATCH], y[P2_BATCH], turn[P2_BATCH];                /* impulses */
};

struct p2_substep {
    float dt, rate; /* s, and its inverse */
    float time;     /* s into the slice */
    float slice;    /* s */
    float carry;    /* the fraction of a load above its mean that lasts from the slice before */
    float
        unequal; /* a contact sheds only if one ball takes less than this fraction of its impulse */
    float jam;   /* N: a contact that bears more is jammed, and no push would free it */
    float leak;  /* the share by which an impulse and its running mean near each other */
};

/* A contact that ends the slice overlapping by more than P2_EASED_OVERLAP. */
struct p2_overlap {
    uint32_t contact;
    float fraction; /* of the smaller radius */
    float load;     /* 1/s²: over that radius */
};

struct p2_impulse_summary {
    size_t overlaps;
    float peak, sum; /* 1/s²: of the loads, each over its radius */
};

/* The solver's tolerances, as fractions of the smaller radius. */
#define P2_SLOP 2e-5F           /* a gap that counts as none, above the noise of floats */
#define P2_DEAD_BAND 0.005F     /* an overlap that is left alone */
#define P2_EASED_OVERLAP 0.008F /* above it, things that bear no load are eased apart */
#define P2_MAX_BIAS 0.05F       /* the deepest overlap that adds to the push */

/* An overlap is pushed out by this share in a slice: slower than a deep pile sways, or it would
 * feed the swaying. */
#define P2_BIAS_RATE 0.035F

/* A load that is above its mean counts for this much of itself in choosing the substeps. */
#define P2_PASSING_LOAD 0.25F

/* A light ball between a heavy one and the ground is a spring that would throw it back. So a
 * contact that opens with over so many times its mean load sheds such a part of the excess in a
 * substep. */
#define P2_MEAN_RANGE 5.0F
#define P2_SHEDDING 0.25F

/* The push is no faster than the load can take back within this fraction of a slice. */
#define P2_BIAS_LOAD 0.25F

typedef void p2_pass(struct p2_batch *batches, size_t count, const struct p2_records *records,
                     const struct p2_substep *substep);

struct p2_kernels {
    /* Stores the entries of a block that meet a proxy, and counts them. It may write to P2_WIDEST
     * more places. */
    size_t (*search)(const struct p2_grid *grid, struct p2_grid_proxy grid_proxy,
                     struct p2_block block, uint32_t *found);

    /* The same for the pairs of some entries with later ones, up to `most` each. */
    size_t (*pair)(const struct p2_grid *grid, uint32_t from, uint32_t to, size_t most,
                   struct p2_pair *pairs);

    /* Completes batches that name only their records, and gives the balls their last loads. */
    p2_pass *prepare;

    /* One substep: the first of a round, and any other. */
    p2_pass *update_normals, *solve_contacts;
    void (*brake)(struct p2_friction_constraint *batches, size_t count,
                  const struct p2_records *records);

    /* Stores the loads, and lists the overlaps, for which there must be room. */
    struct p2_impulse_summary (*store_impulses)(struct p2_batch *batches, size_t count,
                                                const struct p2_records *records,
                                                const struct p2_substep *substep,
                                                struct p2_overlap *overlaps);

    /* Ends a substep for the body states from one even number to another, and begins the next. */
    void (*integrate)(const struct p2_records *records, size_t from, size_t to, float dt);
};

/* The widest that the processor runs, up to `lanes` unless that is 0. */
struct p2_kernels p2_choose_kernels(int lanes);

#if defined(__x86_64__) && !defined(P2_PLAIN)
#define P2_HAS_AVX2
struct p2_kernels p2_avx2_kernels(void);
#endif

#endif
