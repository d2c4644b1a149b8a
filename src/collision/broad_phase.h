/* The broad phase: which shapes may touch. It lists the pairs once at the start of a tick, and then
 * answers for each shape whose path has changed.
 *
 * Shapes that move are in a uniform grid, or in an overflow grid if they do not fit it. Fixed edges
 * are in the world's tree of obstacles. */
#ifndef P2_BROAD_PHASE_H
#define P2_BROAD_PHASE_H

#include "collision/grid.h"
#include "collision/overflow_grid.h"
#include "collision/pair_filter.h"

typedef P2_ARRAY(struct p2_shape_pair) p2_shape_pairs;

/* This many pairs of zeros follow the sorted `pairs`, for kernels that read ahead. */
enum { P2_PAIRS_PADDING = 128 };

/* clang-format off */
#define P2_PAIRING_PART_ARRAYS(X) \
    X(p2_shape_pairs, free_pairs)  /* a ball with a ball or an obstacle, neither of them engaged */ \
    X(p2_shape_pairs, other_pairs) \
    X(p2_shape_pairs, jointed_pairs) /* of two jointed bodies, which become those unless one joint has both */ \
    X(p2_indices, found) \
    X(p2_indices, heaped)   /* shapes */ \
    X(p2_indices, expiring) /* bodies whose first bounds end within the tick */

#define P2_SORTER_ARRAYS(X) \
    X(p2_shape_pairs, strays)      /* whose lesser shapes are another sorter's */ \
    X(p2_shape_pairs, half_sorted) /* by the greater shape alone */ \
    X(p2_indices, second_starts)

#define P2_BROAD_PHASE_ARRAYS(X) \
    X(P2_ARRAY(uint8_t), traits) /* by shape */ \
    X(p2_shape_pairs, pairs)     /* every part's other pairs, in order */ \
    X(p2_indices, pair_starts)   /* by lesser shape */ \
    X(p2_indices, found)         /* by the last p2_find_neighbours */
/* clang-format on */

/* What one job finds. */
struct p2_pairing_part {
    bool failed; /* out of memory */
    P2_DECLARE_ARRAYS(P2_PAIRING_PART_ARRAYS)
};

/* What one thread sorts: see pair_sort.c. */
struct p2_sorter {
    struct p2_range places; /* in `pairs` */
    bool failed;            /* out of memory */
    P2_DECLARE_ARRAYS(P2_SORTER_ARRAYS)
};

struct p2_broad_phase {
    struct p2_shapes *shapes;
    vec drift; /* see bounds.h */
    struct p2_grid grid;
    struct p2_overflow_grid overflow;
    size_t part_count, sorter_count;
    struct p2_pairing_part parts[P2_MAX_PARTS];
    struct p2_sorter sorters[P2_MAX_PARTS];
    P2_DECLARE_ARRAYS(P2_BROAD_PHASE_ARRAYS)
};

/* Draws every shape's first bound and lists the pairs that overlap, but for those of two sleepers.
 * The order of `pairs` depends on nothing but the order of their shapes. Here and below, false
 * means out of memory. */
bool p2_find_pairs(struct p2_broad_phase *broad, struct p2_shapes *shapes);

/* Gives a shape a new bound from `time` on, and lists in `found` all that this overlaps. */
bool p2_find_neighbours(struct p2_broad_phase *broad, uint32_t shape, double time);

/* Lists in `found` at least all that a shape touches at that time, and keeps its bound. */
bool p2_find_near(struct p2_broad_phase *broad, uint32_t shape, double time);

/* Stores the shapes that move whose bounds overlap a box, and counts them. The broad phase's own
 * `found` is large enough to take them. */
size_t p2_search_grids(const struct p2_broad_phase *broad, struct p2_aabb box, uint32_t *found);

/* How far a body that touches nothing should go within one bound. */
double p2_travel_limit(const struct p2_broad_phase *broad, uint32_t body);

void p2_broad_phase_free(struct p2_broad_phase *broad);

#endif
