/* The vector kernels of collision detection. kernels_body.h has their code. */
#ifndef P2_COLLISION_KERNELS_H
#define P2_COLLISION_KERNELS_H

#include "collision/advancement.h"
#include "collision/grid.h"

/* The pairing kernel finds fewer pairs than these: for one entry, and in one call. */
enum { P2_MAX_PAIRING = 64, P2_PAIRS_AT_ONCE = 2048 };

/* Pairs of entries, by their tags. */
struct p2_tagged_pairs {
    uint32_t firsts[P2_PAIRS_AT_ONCE], seconds[P2_PAIRS_AT_ONCE];
};

/* Rows of cells, from a first cell on. */
struct p2_cell_block {
    uint32_t key, width, rows;
};

/* Pairs of hulls, as in separating_axes.h, and then their manifolds. */
struct p2_hull_queries {
    const void *a[P2_BATCH], *b[P2_BATCH];
    float x[P2_BATCH], y[P2_BATCH], travel_x[P2_BATCH], travel_y[P2_BATCH], turn[P2_BATCH];
    float a_cosine[P2_BATCH], a_sine[P2_BATCH], b_cosine[P2_BATCH], b_sine[P2_BATCH];
    float a_radius[P2_BATCH], b_radius[P2_BATCH], tolerance[P2_BATCH];

    float nx[P2_BATCH], ny[P2_BATCH], gaps[2][P2_BATCH], separation[P2_BATCH];
    float a_arm[P2_BATCH], b_arm[P2_BATCH], spread[P2_BATCH];
    int32_t round[P2_BATCH];
};

struct p2_broad_phase;
struct p2_pairing_part;
struct p2_pile_run;

enum { P2_MAX_NEIGHBOURS = 12 };

/* When a ball first meets another, or else reaches a limit of time. */
struct p2_earliest {
    double time; /* s from now */
    uint16_t
        due; /* a bit for each neighbour that it meets at that moment, then one for the limit */
    bool unusual; /* a neighbour is not in free fall, and has been left out */
};

struct p2_collision_kernels {
    /* Gives their traits and first bounds to a range of balls, or else of convex pieces. It stores
     * and counts those that are not in free fall or do not fit the grid, which need other bounds.
     */
    size_t (*bound_falling)(const struct p2_broad_phase *broad, struct p2_range range,
                            uint32_t *left);

    /* Stores the items of a run of entries that overlap a bound, and counts them. */
    size_t (*scan)(const struct p2_grid *grid, struct p2_bound bound, uint32_t from, uint32_t to,
                   uint32_t *found);

    /* The same for a block of cells. */
    size_t (*search)(const struct p2_grid *grid, struct p2_bound bound,
                     const struct p2_cell_block *block, uint32_t *found);

    /* Stores the pairs that p2_grid_later_items finds for the entries from *next on, and counts
     * them. It moves *next on to `end`, or as far as there is room, or to an entry that has too
     * many neighbours or lies where the cells wrap. */
    size_t (*pair)(const struct p2_grid *grid, uint32_t *next, uint32_t end,
                   struct p2_tagged_pairs *out);

    /* Does what p2_list_pair does for each. */
    void (*list_pairs)(const struct p2_tagged_pairs *pairs, size_t count,
                       struct p2_pairing_part *part);

    void (*collide)(struct p2_hull_queries *queries);

    /* For a ball in free fall among balls, padded with itself to P2_MAX_NEIGHBOURS. */
    struct p2_earliest (*earliest)(const struct p2_bodies *bodies, uint32_t ball,
                                   const uint32_t *neighbours, double now, double limit);

    /* Moves a search's cores to a time, and finds their nearest approach unless it has a closed
     * form. */
    void (*place_cores)(struct p2_advancement *search, double time);

    /* How much of `dt` the cores are sure to stay `distance` apart for. */
    double (*safe_step)(const struct p2_advancement *search, double distance, double dt);

    void (*classify_pile)(struct p2_pile_run *run);
};

/* The widest that the processor runs, up to `max_lanes` unless that is 0. */
const struct p2_collision_kernels *p2_choose_collision_kernels(int max_lanes);

extern const struct p2_collision_kernels p2_avx2_collision_kernels;

#endif
