#include "collision/grid.h"
#include "collision/kernels.h"

enum {
    MAX_CELLS_PER_ITEM = 4,

    /* How far a bound may come to reach from the centre that its item was sorted by. */
    LOOSE_REACH = 3 * P2_CELL_UNITS / 4
};

bool p2_grid_reset(struct p2_grid *grid, double cell, struct p2_aabb region, size_t count)
{
    double most = (double)(MAX_CELLS_PER_ITEM * count);
    double columns = p2_min((region.high.x - region.low.x) / cell + 4, 1e15);
    double rows = p2_min((region.high.y - region.low.y) / cell + 4, 1e15);
    if (columns * rows > most)
        columns = p2_min(columns, p2_max(most / rows, sqrt(most) + 4));
    grid->cell = cell;
    grid->units = P2_CELL_UNITS / cell;
    grid->columns = (uint32_t)columns | 1;
    grid->cells = 16;
    while (grid->cells < p2_min(columns * rows, most) || grid->cells < 2 * grid->columns + 4)
        grid->cells *= 2;
    grid->origin = 0;
    grid->origin = p2_grid_key(grid, p2_grid_units(grid, region.low.x - cell),
                               p2_grid_units(grid, region.low.y - cell));

    size_t padded = count + P2_BATCH;
    return P2_RESIZE(grid->starts, (size_t)grid->cells + 1) && P2_RESIZE(grid->bounds, count) &&
           P2_RESIZE(grid->keys, count) && P2_RESIZE(grid->entries, count) &&
           P2_RESIZE(grid->items, padded) && P2_RESIZE(grid->tags, padded) &&
           P2_RESIZE(grid->entry_keys, count) && P2_RESIZE(grid->x, padded) &&
           P2_RESIZE(grid->y, padded) && P2_RESIZE(grid->half_widths, padded) &&
           P2_RESIZE(grid->half_heights, padded);
}

/* A counting sort, with one more cell at the end for what is left out. */
void p2_grid_sort(struct p2_grid *grid)
{
    const uint32_t *keys = grid->keys.at, count = (uint32_t)grid->keys.count, cells = grid->cells;
    uint32_t *starts = grid->starts.at, *items = grid->items.at, *entries = grid->entries.at;
    P2_ZERO(grid->starts);
    for (uint32_t i = 0; i < count; i++)
        starts[keys[i]]++;
    for (uint32_t cell = 0, sum = 0; cell <= cells; cell++)
        starts[cell] = sum += starts[cell];
    for (uint32_t i = count; i-- > 0;)
        items[entries[i] = --starts[keys[i]]] = i;
    grid->count = starts[cells];

    /* A kernel reads whole vectors, and masks what lies past the end. */
    for (uint32_t i = 0, end = grid->count; i < P2_BATCH; i++) {
        grid->x.at[end + i] = grid->y.at[end + i] = grid->tags.at[end + i] = items[count + i] = 0;
        grid->half_widths.at[end + i] = grid->half_heights.at[end + i] = 0;
    }
}

P2_INLINE void set_entry(const struct p2_grid *grid, uint32_t entry, struct p2_bound bound)
{
    grid->x.at[entry] = bound.x;
    grid->y.at[entry] = bound.y;
    grid->half_widths.at[entry] = bound.half_width;
    grid->half_heights.at[entry] = bound.half_height;
}

void p2_grid_fill(const struct p2_grid *shared, const uint8_t *traits, uint32_t first_entry,
                  uint32_t end_entry)
{
    const struct p2_grid grid = *shared;
    for (uint32_t entry = first_entry; entry < end_entry; entry++) {
        uint32_t item = grid.items.at[entry];
        set_entry(&grid, entry, grid.bounds.at[item]);
        grid.entry_keys.at[entry] = grid.keys.at[item];
        grid.tags.at[entry] = item << P2_TRAIT_BITS | traits[item];
    }
}

/* An entry looks at the rest of its cell and the cell to its right, and at the three above. */
size_t p2_grid_later_items(const struct p2_grid *grid, uint32_t entry, size_t most, uint32_t *found)
{
    enum { AT_ONCE = 64 };
    const uint32_t *starts = grid->starts.at, key = grid->entry_keys.at[entry];
    const struct p2_bound bound = grid->bounds.at[grid->items.at[entry]];
    size_t count = 0;
    for (uint32_t row = 0; row < 2; row++) {
        uint32_t cell = (key + row * (grid->columns - 1)) & (grid->cells - 1);
        for (uint32_t left = 2 + row, from = row ? starts[cell] : entry + 1; left > 0;
             cell = from = 0) {
            uint32_t cells = left < grid->cells - cell ? left : grid->cells - cell,
                     end = starts[cell + cells];
            for (; from < end && count < most; from += AT_ONCE)
                count += grid->kernels->scan(
                    grid, bound, from, from + AT_ONCE < end ? from + AT_ONCE : end, found + count);
            left -= cells;
        }
    }
    return count;
}

/* No cell may come twice in a block, whichever way the numbers wrap. */
static struct p2_cell_block block_about(const struct p2_grid *grid, int64_t x, int64_t y,
                                        struct p2_bound bound)
{
    int64_t across = (int64_t)bound.half_width + LOOSE_REACH + 2;
    int64_t up = (int64_t)bound.half_height + LOOSE_REACH + 2;
    int64_t width = ((x + across) >> P2_CELL_BITS) - ((x - across) >> P2_CELL_BITS) + 1;
    int64_t rows = ((y + up) >> P2_CELL_BITS) - ((y - up) >> P2_CELL_BITS) + 1;
    int64_t run = (rows - 1) * grid->columns + width;
    uint32_t key = p2_grid_key(grid, x - across, y - up);
    if (run > grid->cells)
        return (struct p2_cell_block){0, grid->cells, 1};
    if (width >= grid->columns)
        return (struct p2_cell_block){key, (uint32_t)run, 1};
    return (struct p2_cell_block){key, (uint32_t)width, (uint32_t)rows};
}

size_t p2_grid_search(const struct p2_grid *grid, struct p2_aabb box, uint32_t *found)
{
    int64_t x, y;
    struct p2_bound bound = p2_grid_bound(grid, box, &x, &y);

    /* Past 2^31 units every wrapped difference is within the bound, so no more is needed. */
    bound.half_width = bound.half_width < 0x1p32F ? bound.half_width : 0x1p32F;
    bound.half_height = bound.half_height < 0x1p32F ? bound.half_height : 0x1p32F;
    bool vast = bound.half_width == 0x1p32F || bound.half_height == 0x1p32F;
    const struct p2_cell_block block =
        vast ? (struct p2_cell_block){0, grid->cells, 1} : block_about(grid, x, y, bound);
    return grid->kernels->search(grid, bound, &block, found);
}

bool p2_grid_update(const struct p2_grid *grid, uint32_t item, struct p2_aabb box)
{
    int64_t x, y;
    struct p2_bound bound = p2_grid_bound(grid, box, &x, &y), first = grid->bounds.at[item];
    int32_t across = (int32_t)(bound.x - first.x), up = (int32_t)(bound.y - first.y);
    bool near = fabsf((float)across) + bound.half_width <= LOOSE_REACH &&
                fabsf((float)up) + bound.half_height <= LOOSE_REACH &&
                p2_grid_key(grid, x - across, y - up) == grid->keys.at[item];
    if (near)
        set_entry(grid, grid->entries.at[item], bound);
    else
        p2_grid_remove(grid, item);
    return near;
}

void p2_grid_remove(const struct p2_grid *grid, uint32_t item)
{
    if (grid->keys.at[item] < grid->cells)
        grid->half_widths.at[grid->entries.at[item]] = NAN;
    grid->keys.at[item] = grid->cells;
}
