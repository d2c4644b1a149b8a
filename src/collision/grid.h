/* A uniform grid of bounds, sorted by the cell that holds their centre (Ericson, "Real-Time
 * Collision Detection", 7.1), and built anew in each tick.
 *
 * Cells are numbered row after row, and the numbers wrap, so the table stays small however far the
 * bodies spread. Centres are fixed-point and wrap too, so they are as fine at 1e7 m as at the
 * origin. Either wrap can only add a false pair, which the narrow phase drops. */
#ifndef P2_GRID_H
#define P2_GRID_H

#include "base/simd.h"
#include "geometry/vec.h"

/* The bits of an item's traits: see first_bounds.h. */
enum { P2_TRAIT_BITS = 4 };

enum { P2_CELL_BITS = 16, P2_CELL_UNITS = 1 << P2_CELL_BITS };

/* An AABB in the grid's units. One with a half width of NaN overlaps nothing. */
struct p2_bound {
    uint32_t x, y;
    float half_width, half_height;
};

/* clang-format off */
#define P2_GRID_ARRAYS(X) \
    X(P2_ARRAY(struct p2_bound), bounds) /* by item, as first given */ \
    X(p2_indices, keys)    /* by item: its cell, or the number of cells if it is left out */ \
    X(p2_indices, entries) /* by item */ \
    X(p2_indices, starts)  /* by cell: its first entry; then the count of entries */ \
    X(p2_indices, items)   /* by entry, as are the rest; those left out come last */ \
    X(p2_indices, entry_keys) \
    X(p2_indices, tags) /* the item, above P2_TRAIT_BITS of its traits */ \
    X(p2_indices, x) \
    X(p2_indices, y) \
    X(P2_ARRAY(float), half_widths) \
    X(P2_ARRAY(float), half_heights)
/* clang-format on */

struct p2_collision_kernels;

struct p2_grid {
    const struct p2_collision_kernels *kernels;
    double cell;      /* m: no entry starts out wider or higher */
    double units;     /* in a metre */
    uint32_t origin;  /* taken from every key, so that the region's corner is cell 0 */
    uint32_t columns; /* cells in a row */
    uint32_t cells;   /* a power of two, and more than two rows */
    uint32_t count;   /* of entries */
    P2_DECLARE_ARRAYS(P2_GRID_ARRAYS)
};

static inline int64_t p2_grid_units(const struct p2_grid *grid, double metres)
{
    return (int64_t)p2_clamp(metres * grid->units, -0x1p61, 0x1p61);
}

/* The shifts round down, as they do with every compiler that has vectors. */
static inline uint32_t p2_grid_key(const struct p2_grid *grid, int64_t x, int64_t y)
{
    uint32_t column = (uint32_t)(x >> P2_CELL_BITS), row = (uint32_t)(y >> P2_CELL_BITS);
    return (row * grid->columns + column - grid->origin) & (grid->cells - 1);
}

/* The padding covers the rounding of both the centres and the floats. */
P2_INLINE struct p2_bound p2_grid_bound(const struct p2_grid *grid, struct p2_aabb box, int64_t *x,
                                        int64_t *y)
{
    double scale = grid->units * (0.5 + 1e-6);
    *x = p2_grid_units(grid, (box.low.x + box.high.x) / 2);
    *y = p2_grid_units(grid, (box.low.y + box.high.y) / 2);
    return (struct p2_bound){(uint32_t)*x, (uint32_t)*y,
                             (float)((box.high.x - box.low.x) * scale + 2),
                             (float)((box.high.y - box.low.y) * scale + 2)};
}

/* To build: reset for `count` items, most of them in a region; place or skip each; sort; and fill
 * every entry. Placing and filling may be shared among threads. False if out of memory. */
bool p2_grid_reset(struct p2_grid *grid, double cell, struct p2_aabb region, size_t count);

/* An item that is too large for a cell is left out. */
P2_INLINE void p2_grid_place(const struct p2_grid *grid, uint32_t item, struct p2_aabb box)
{
    int64_t x, y;
    struct p2_bound bound = grid->bounds.at[item] = p2_grid_bound(grid, box, &x, &y);
    bool fits =
        (bound.half_width <= P2_CELL_UNITS / 2.0F) & (bound.half_height <= P2_CELL_UNITS / 2.0F);
    grid->keys.at[item] = fits ? p2_grid_key(grid, x, y) : grid->cells;
}

static inline void p2_grid_skip(const struct p2_grid *grid, uint32_t item)
{
    grid->bounds.at[item].half_width = NAN;
    grid->keys.at[item] = grid->cells;
}

void p2_grid_sort(struct p2_grid *grid);
void p2_grid_fill(const struct p2_grid *shared, const uint8_t *traits, uint32_t first_entry,
                  uint32_t end_entry);

/* Stores the items of up to about `most` later entries whose first bounds overlap an entry's, and
 * counts them. Over all entries, that finds each pair once. There must be room for P2_BATCH more.
 */
size_t p2_grid_later_items(const struct p2_grid *grid, uint32_t entry, size_t most,
                           uint32_t *found);

/* Stores the items whose bounds overlap a box, and counts them. The same room is needed. */
size_t p2_grid_search(const struct p2_grid *grid, struct p2_aabb box, uint32_t *found);

/* Replaces an item's bound. If that strays too far from its cell, the item is taken out and this
 * is false. */
bool p2_grid_update(const struct p2_grid *grid, uint32_t item, struct p2_aabb box);

void p2_grid_remove(const struct p2_grid *grid, uint32_t item);

#endif
