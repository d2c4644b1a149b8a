/* The vector kernels of collision detection. kernels_body.h has their code. */
#ifndef P2_COLLISION_KERNELS_H
#define P2_COLLISION_KERNELS_H

#include "collision/grid.h"
#include "collision/pair_filter.h"

/* The most entries that the pairing kernel compares one entry with. */
enum { P2_MAX_PAIRING = 4 * P2_BATCH };

/* Rows of cells, from a first cell on. */
struct p2_cell_block {
    uint32_t key, width, rows;
};

/* Pairs of hulls, as in separating_axes.h, and then their manifolds. */
struct p2_hull_queries {
    const void *a[P2_BATCH], *b[P2_BATCH];
    float x[P2_BATCH], y[P2_BATCH], travel_x[P2_BATCH], travel_y[P2_BATCH];
    float a_cosine[P2_BATCH], a_sine[P2_BATCH], b_cosine[P2_BATCH], b_sine[P2_BATCH];
    float a_radius[P2_BATCH], b_radius[P2_BATCH], tolerance[P2_BATCH];

    float nx[P2_BATCH], ny[P2_BATCH], gaps[2][P2_BATCH], separation[P2_BATCH];
    float a_arm[P2_BATCH], b_arm[P2_BATCH], spread[P2_BATCH];
    int32_t round[P2_BATCH];
};

struct p2_collision_kernels {
    /* Stores the entries of a run that overlap a bound, and counts them. */
    size_t (*scan)(const struct p2_grid *grid, struct p2_bound bound, uint32_t from, uint32_t to,
                   uint32_t *found);

    /* The same for a block of cells, but it stores items. */
    size_t (*search)(const struct p2_grid *grid, struct p2_bound bound, struct p2_cell_block block,
                     uint32_t *found);

    /* Stores the pairs of entries that p2_grid_later_entries gives for those from *next to `end`,
     * and counts them. It stops early, with *next at an entry that has too many neighbours or lies
     * where the cells wrap. There must be room for P2_MAX_PAIRING pairs each. */
    size_t (*pair)(const struct p2_grid *grid, uint32_t *next, uint32_t end,
                   struct p2_shape_pair *pairs);

    void (*collide)(struct p2_hull_queries *queries);
};

/* The widest that the processor runs, up to `max_lanes` unless that is 0. */
const struct p2_collision_kernels *p2_choose_collision_kernels(int max_lanes);

extern const struct p2_collision_kernels p2_avx2_collision_kernels;

#endif
