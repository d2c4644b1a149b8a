#include "balls/grid.h"
#include "balls/kernels.h"

/* Of a cell: how far past its own an envelope may reach. It starts at no more than half. */
#define LOOSENESS 0.75

enum { MOST_CELLS_PER_BALL = 4, CELL_UNITS = 1 << P2_CELL_BITS };

bool p2_grid_lay_out(struct p2_grid *grid, double cell, struct p2_box box, size_t count)
{
    double most = (double)(MOST_CELLS_PER_BALL * count);
    double columns = (box.high.x - box.low.x) / cell + 4,
           rows = (box.high.y - box.low.y) / cell + 4;
    if (columns * rows > most)
        columns = p2_min(columns, p2_max(most / rows, sqrt(most) + 1));
    grid->cell = cell;
    grid->bound = 0x1p61;
    grid->units = CELL_UNITS / cell;
    grid->columns = (uint32_t)columns | 1;
    grid->cells = 16;
    while (grid->cells < p2_min(columns * rows, most) || grid->cells < 2 * grid->columns + 4)
        grid->cells *= 2;
    grid->origin = 0;
    grid->origin = p2_grid_key(grid, p2_grid_units(grid, box.low.x - cell),
                               p2_grid_units(grid, box.low.y - cell));

    size_t padded = count + P2_WIDEST;
    if (!P2_RESIZE(grid->starts, (size_t)grid->cells + 2) || !P2_RESIZE(grid->keys, count) ||
        !P2_RESIZE(grid->homes, count) || !P2_RESIZE(grid->x, padded) ||
        !P2_RESIZE(grid->y, padded) || !P2_RESIZE(grid->radius, padded))
        return false;
    P2_ZERO(grid->starts);
    for (size_t i = count; i < padded; i++)
        grid->x.at[i] = grid->y.at[i] = 0, grid->radius.at[i] = 0;
    return true;
}

static bool stays_near(uint32_t place, uint32_t cell, float radius)
{
    int32_t off_middle = (int32_t)(place - (cell << P2_CELL_BITS) - CELL_UNITS / 2);
    return fabs((double)off_middle) + radius <= (0.5 + LOOSENESS) * CELL_UNITS;
}

static inline struct p2_spot spot_of(const struct p2_grid *grid, struct p2_circle circle)
{
    return (struct p2_spot){(uint32_t)p2_grid_units(grid, circle.centre.x),
                            (uint32_t)p2_grid_units(grid, circle.centre.y),
                            p2_grid_radius(grid, circle.radius)};
}

bool p2_grid_update(struct p2_grid *grid, uint32_t entry, struct p2_circle circle)
{
    struct p2_spot spot = spot_of(grid, circle);
    uint32_t home = grid->homes.at[entry];
    if (!stays_near(spot.x, home & 0xffff, spot.radius) ||
        !stays_near(spot.y, home >> 16, spot.radius))
        return false;
    grid->x.at[entry] = spot.x;
    grid->y.at[entry] = spot.y;
    grid->radius.at[entry] = spot.radius;
    return true;
}

static bool search_entries(const struct p2_grid *grid, const struct p2_kernels *kernels,
                           struct p2_spot spot, uint32_t from, uint32_t to, p2_indices *found)
{
    if (!P2_RESERVE(*found, found->count + (to - from) + 1))
        return false;
    found->count += kernels->search(grid, spot, from, to, found->at + found->count);
    return true;
}

static bool search_cells(const struct p2_grid *grid, const struct p2_kernels *kernels,
                         struct p2_spot spot, uint32_t key, uint32_t length, p2_indices *found)
{
    const uint32_t *starts = grid->starts.at;
    if (key + length <= grid->cells)
        return search_entries(grid, kernels, spot, starts[key], starts[key + length], found);
    return search_entries(grid, kernels, spot, starts[key], grid->count, found) &&
           search_entries(grid, kernels, spot, 0, starts[key + length - grid->cells], found);
}

bool p2_grid_search(const struct p2_grid *grid, const struct p2_kernels *kernels,
                    struct p2_circle circle, p2_indices *found)
{
    struct p2_spot spot = spot_of(grid, circle);
    double reach = circle.radius + LOOSENESS * grid->cell;
    int64_t left = p2_grid_units(grid, circle.centre.x - reach);
    int64_t bottom = p2_grid_units(grid, circle.centre.y - reach);
    int64_t right = p2_grid_units(grid, circle.centre.x + reach);
    int64_t top = p2_grid_units(grid, circle.centre.y + reach);
    int64_t width = (right >> P2_CELL_BITS) - (left >> P2_CELL_BITS) + 1;
    int64_t rows = (top >> P2_CELL_BITS) - (bottom >> P2_CELL_BITS) + 1;

    /* No cell may be visited twice, whichever way the numbers wrap. */
    if (rows >= grid->cells || width >= grid->cells || rows * grid->columns + width > grid->cells)
        return search_entries(grid, kernels, spot, 0, grid->count, found);
    uint32_t key = p2_grid_key(grid, left, bottom);
    if (width >= grid->columns)
        return search_cells(grid, kernels, spot, key,
                            (uint32_t)((rows - 1) * grid->columns + width), found);
    for (; rows-- > 0; key = (key + grid->columns) & (grid->cells - 1))
        if (!search_cells(grid, kernels, spot, key, (uint32_t)width, found))
            return false;
    return true;
}

void p2_grid_free(struct p2_grid *grid)
{
    P2_FREE(grid->starts);
    P2_FREE(grid->keys);
    P2_FREE(grid->homes);
    P2_FREE(grid->x);
    P2_FREE(grid->y);
    P2_FREE(grid->radius);
}
