/* A uniform grid (spatial hash) of the swept bounds of ordinary size, sorted by their centre's
 * cell.
 *
 * Cells are numbered row after row, and the numbers wrap, so the table stays small however far the
 * balls spread. Places are fixed-point and wrap too, so they are as fine at 1e7 m as at the origin.
 * Either wrap can only add a false pair, which the exact test then drops. */
#ifndef P2_GRID_H
#define P2_GRID_H

#include "solver/body_state.h"

enum {
    P2_CELL_BITS = 16, /* a cell is 2^16 units wide */
    P2_WIDEST = 8      /* lanes that a kernel may read past the last entry */
};

/* A swept bound in units. A radius of NaN meets nothing. */
struct p2_grid_proxy {
    float radius;
    uint32_t x, y;
};

/* Rows of cells, from a first cell on. None may come twice, whichever way the numbers wrap. */
struct p2_block {
    uint32_t key, width, rows;
};

struct p2_grid {
    double cell;       /* m: twice the largest radius that it takes */
    double elbow_room; /* m: the radius that any swept bound may have, in a thin gas */
    double units;      /* in a metre */
    double bound;      /* the most units, which a variable clamps to without a branch */
    uint32_t origin;   /* taken from every key, so that the box's corner is cell 0 */
    uint32_t columns;  /* cells in a row */
    uint32_t cells;    /* a power of two, above two rows and a bit */
    uint32_t count;    /* of entries, which are the first so many body states */
    p2_indices starts; /* the first entry of each cell, and then the count */
    p2_indices keys;   /* each entry's cell */
    p2_indices x, y;
    P2_ARRAY(float) radius;
};

static inline int64_t p2_grid_units(const struct p2_grid *grid, double metres)
{
    return (int64_t)p2_clamp(metres * grid->units, -grid->bound, grid->bound);
}

/* The shifts here and in grid.c round down, as they do with every compiler that has vectors. */
static inline uint32_t p2_grid_key(const struct p2_grid *grid, int64_t x, int64_t y)
{
    uint32_t column = (uint32_t)(x >> P2_CELL_BITS), row = (uint32_t)(y >> P2_CELL_BITS);
    return (row * grid->columns + column - grid->origin) & (grid->cells - 1);
}

/* The padding covers the rounding of both the places and the floats. */
static inline float p2_grid_radius(const struct p2_grid *grid, double metres)
{
    return (float)p2_min(metres * (grid->units * (1 + 1e-6)) + 2, grid->bound);
}

static inline void p2_grid_hide(struct p2_grid *grid, uint32_t entry)
{
    grid->radius.at[entry] = NAN;
}

/* Chooses the cells for about `count` balls, most of them in a box, and empties them. */
bool p2_grid_lay_out(struct p2_grid *grid, double cell, struct p2_aabb box, size_t count);

/* Replaces an entry's swept bound, unless the new one strays too far from its cell. */
bool p2_grid_update(struct p2_grid *grid, uint32_t entry, struct p2_circle circle);

struct p2_kernels;

/* Stores the entries whose swept bounds meet a circle, and counts them. */
size_t p2_grid_search(const struct p2_grid *grid, const struct p2_kernels *kernels,
                      struct p2_circle circle, uint32_t *found);

void p2_grid_free(struct p2_grid *grid);

#endif
