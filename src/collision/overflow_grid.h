/* A hierarchical hash grid (Ericson, "Real-Time Collision Detection", 7.2.1) for the bounds that
 * the uniform grid cannot hold, because they are large or have strayed from their cells. Each level
 * has cells four times as wide as the last. */
#ifndef P2_OVERFLOW_GRID_H
#define P2_OVERFLOW_GRID_H

#include "base/array.h"
#include "geometry/vec.h"

enum { P2_OVERFLOW_LEVELS = 32 };

struct p2_overflow_entry {
    struct p2_aabb box;
    uint64_t cell; /* a hash of its level, column and row */
    uint32_t item, level;
    uint32_t next; /* in its bucket */
};

/* clang-format off */
#define P2_OVERFLOW_ARRAYS(X) \
    X(P2_ARRAY(struct p2_overflow_entry), entries) \
    X(p2_indices, buckets) \
    X(p2_indices, entry_of) /* by item; P2_NONE for one that is not in */
/* clang-format on */

struct p2_overflow_level {
    double cells_per_metre;
    double extent;      /* m: no entry of it is wider or higher */
    struct p2_aabb all; /* holds all of them */
    uint32_t population;
};

struct p2_overflow_grid {
    struct p2_overflow_level of_level[P2_OVERFLOW_LEVELS];
    uint32_t levels; /* how many have been used */
    P2_DECLARE_ARRAYS(P2_OVERFLOW_ARRAYS)
};

/* Empties the grid, and makes room for that many items. `finest` is the width of the first level's
 * cells. False if out of memory. */
bool p2_overflow_reset(struct p2_overflow_grid *grid, double finest, size_t items);

/* Adds an item, or moves it. */
void p2_overflow_put(struct p2_overflow_grid *grid, uint32_t item, struct p2_aabb box);

/* Stores the items whose bounds overlap a box, and counts them. There must be room for one more. */
size_t p2_overflow_search(const struct p2_overflow_grid *grid, struct p2_aabb box, uint32_t *found);

#endif
