#include "collision/grid.h"
#include "solver/simd/kernels.h"

/* Of a cell: how far past its own a swept bound may reach. It starts at no more than half. */
#define LOOSENESS 0.75

enum { MAX_CELLS_PER_BALL = 4, CELL_UNITS = 1 << P2_CELL_BITS };

bool p2_grid_lay_out(struct p2_grid *grid, double cell, struct p2_aabb box, size_t count)
{
    double most = (double)(MAX_CELLS_PER_BALL * count);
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
        !P2_RESIZE(grid->x, padded) || !P2_RESIZE(grid->y, padded) ||
        !P2_RESIZE(grid->radius, padded))
        return false;
    P2_ZERO(grid->starts);
    for (size_t i = count; i < padded; i++)
        grid->x.at[i] = grid->y.at[i] = 0, grid->radius.at[i] = 0;
    return true;
}

/* Along one axis, for a place in the cell before an entry's own (0), in that (1), or after it (2).
 */
static bool stays_near(uint32_t place, uint32_t cell, float radius)
{
    int32_t off_middle = (int32_t)(place % CELL_UNITS + cell * CELL_UNITS) - 3 * CELL_UNITS / 2;
    return fabs((double)off_middle) + radius <= (0.5 + LOOSENESS) * CELL_UNITS;
}

bool p2_grid_update(struct p2_grid *grid, uint32_t entry, struct p2_circle circle)
{
    int64_t x = p2_grid_units(grid, circle.centre.x), y = p2_grid_units(grid, circle.centre.y);
    struct p2_grid_proxy grid_proxy = {p2_grid_radius(grid, circle.radius), (uint32_t)x,
                                       (uint32_t)y};
    uint32_t corner = grid->keys.at[entry] - grid->columns - 1;
    uint32_t past = (p2_grid_key(grid, x, y) - corner) & (grid->cells - 1);
    uint32_t row = past / grid->columns, column = past % grid->columns;
    if (row > 2 || column > 2 || !stays_near(grid_proxy.x, column, grid_proxy.radius) ||
        !stays_near(grid_proxy.y, row, grid_proxy.radius))
        return false;
    grid->x.at[entry] = grid_proxy.x;
    grid->y.at[entry] = grid_proxy.y;
    grid->radius.at[entry] = grid_proxy.radius;
    return true;
}

static struct p2_block block_about(const struct p2_grid *grid, int64_t x, int64_t y, float radius)
{
    int64_t reach = (int64_t)radius + (int64_t)(LOOSENESS * CELL_UNITS) + 2;
    if (reach > (int64_t)1 << 40)
        return (struct p2_block){0, grid->cells, 1};
    int64_t width = ((x + reach) >> P2_CELL_BITS) - ((x - reach) >> P2_CELL_BITS) + 1;
    int64_t rows = ((y + reach) >> P2_CELL_BITS) - ((y - reach) >> P2_CELL_BITS) + 1;
    int64_t run = (rows - 1) * grid->columns + width;
    uint32_t key = p2_grid_key(grid, x - reach, y - reach);
    if (run > grid->cells)
        return (struct p2_block){0, grid->cells, 1};
    if (width >= grid->columns)
        return (struct p2_block){key, (uint32_t)run, 1};
    return (struct p2_block){key, (uint32_t)width, (uint32_t)rows};
}

size_t p2_grid_search(const struct p2_grid *grid, const struct p2_kernels *kernels,
                      struct p2_circle circle, uint32_t *found)
{
    int64_t x = p2_grid_units(grid, circle.centre.x), y = p2_grid_units(grid, circle.centre.y);
    struct p2_grid_proxy grid_proxy = {p2_grid_radius(grid, circle.radius), (uint32_t)x,
                                       (uint32_t)y};
    return kernels->search(grid, grid_proxy, block_about(grid, x, y, grid_proxy.radius), found);
}

void p2_grid_free(struct p2_grid *grid)
{
    P2_FREE(grid->starts);
    P2_FREE(grid->keys);
    P2_FREE(grid->x);
    P2_FREE(grid->y);
    P2_FREE(grid->radius);
}
