/* The vector kernels, and the data that they work on. Each is written once, in kernel_*.h, and
 * compiled for four lanes on any processor and for eight with AVX2. Both give the same bits. */
#ifndef P2_KERNELS_H
#define P2_KERNELS_H

#include "balls/grid.h"

enum {
    P2_BATCH = 8,      /* contacts, no two of which share a ball */
    P2_MOST_PAIRS = 64 /* that one ball of the grid finds; only balls laid in a heap have so many */
};

struct p2_pair {
    uint32_t a, b;
};

/* How much a ball's velocity has changed since the slice began, and the normal impulse that other
 * balls have given it. Working in changes keeps floats accurate at any speed. */
struct p2_change {
    float x, y, rim, impulse;
};

/* How far that has taken it from the straight line of its first velocity, and how it yields. */
struct p2_offset {
    float x, y, mobility, rim_mobility;
};

struct p2_bodies {
    struct p2_change *changes, *earlier; /* now, and a substep ago */
    struct p2_offset *offsets;
};

/* Impulses are for one substep, over the pair's reduced mass, so they are speeds. */
struct p2_batch {
    uint32_t a[P2_BATCH], b[P2_BATCH];
    float x[P2_BATCH], y[P2_BATCH], vx[P2_BATCH], vy[P2_BATCH]; /* of b from a, at the start */
    float rim[P2_BATCH];                                        /* their rims' speeds, summed */
    float reach[P2_BATCH], friction[P2_BATCH], mass[P2_BATCH];
    float bias[P2_BATCH];
    float normal[P2_BATCH], tangent[P2_BATCH], usual[P2_BATCH];
    float px[P2_BATCH], py[P2_BATCH]; /* the impulse on b, as last applied */
};

struct p2_substep {
    float span, rate; /* s, and its inverse */
    float time;       /* s into the slice */
    float slice;      /* s */
    float leak;       /* the share by which an impulse and its running mean near each other */
};

/* The solver's tolerances, as shares of the smaller radius. */
#define P2_SLOP 2e-5F       /* a gap that counts as none, above the noise of floats */
#define P2_DEAD_BAND 0.005F /* an overlap that is left alone */
#define P2_MOST_BIAS 0.05F  /* the deepest overlap that adds to the push */

/* An overlap is pushed out by this share in a slice: slower than a deep pile sways, or it would
 * feed the swaying. */
#define P2_BIAS_RATE 0.04F

/* The push is no faster than the load can take back within this share of a slice. */
#define P2_BIAS_LOAD 0.25F

struct p2_kernels {
    /* Stores the entries from one to another that meet a spot, and counts them. */
    size_t (*search)(const struct p2_grid *grid, struct p2_spot spot, uint32_t from, uint32_t to,
                     uint32_t *found);

    /* The same for the pairs of each such entry with later ones. There must be room for
     * P2_MOST_PAIRS + P2_WIDEST each. */
    size_t (*pair)(const struct p2_grid *grid, uint32_t from, uint32_t to, struct p2_pair *pairs);

    /* Takes batches that hold loads as accelerations, and the smaller radius as `bias`. */
    void (*prime)(struct p2_batch *batches, size_t count, struct p2_bodies bodies,
                  const struct p2_substep *substep);
    void (*press)(struct p2_batch *batches, size_t count, struct p2_bodies bodies,
                  const struct p2_substep *substep);

    /* Leaves loads as accelerations again, and each gap as `bias`. */
    void (*survey)(struct p2_batch *batches, size_t count, struct p2_bodies bodies,
                   const struct p2_substep *substep);

    /* Ends a substep for the bodies from one to another, and begins the next. */
    void (*stride)(struct p2_bodies bodies, size_t from, size_t to, float span);
};

/* The widest that the processor runs, up to `lanes` unless that is 0. */
struct p2_kernels p2_choose_kernels(int lanes);

#if defined(__x86_64__) && !defined(P2_PLAIN)
#define P2_HAS_AVX2
struct p2_kernels p2_avx2_kernels(void);
#endif

#endif
