#include "collision/overflow_grid.h"

/* Looking in one cell costs about as much as testing this many entries. */
enum { ENTRIES_PER_CELL = 4 };

static int64_t line_of(double place, double cells_per_metre)
{
    double lines = p2_clamp(place * cells_per_metre, -0x1p60, 0x1p60);
    return (int64_t)lines - (lines < 0);
}

static uint64_t cell_of(uint32_t level, int64_t column, int64_t row)
{
    return ((uint64_t)column * 0x9e3779b97f4a7c15U + (uint64_t)row) * 0xd6e8feb86659fd93U + level;
}

static uint32_t *bucket_of(const struct p2_overflow_grid *grid, uint64_t cell)
{
    return &grid->buckets.at[((cell >> 40) + cell) & (grid->buckets.count - 1)];
}

/* Both tables are left empty, and only what was used is cleared. */
static bool fit_table(p2_indices *table, size_t count)
{
    if (table->count == count)
        return true;
    if (!P2_RESIZE(*table, count))
        return false;
    P2_FILL_NONE(*table);
    return true;
}

bool p2_overflow_reset(struct p2_overflow_grid *grid, double finest, size_t items)
{
    for (size_t i = 0; i < grid->entries.count; i++) {
        *bucket_of(grid, grid->entries.at[i].cell) = P2_NONE;
        grid->entry_of.at[grid->entries.at[i].item] = P2_NONE;
    }
    grid->entries.count = grid->levels = 0;
    for (uint32_t level = 0; level < P2_OVERFLOW_LEVELS; level++)
        grid->of_level[level] = (struct p2_overflow_level){
            .cells_per_metre = level ? grid->of_level[level - 1].cells_per_metre / 4 : 1 / finest};
    size_t buckets = 16;
    while (buckets < items)
        buckets *= 2;
    return fit_table(&grid->buckets, buckets) && fit_table(&grid->entry_of, items) &&
           P2_RESERVE(grid->entries, items);
}

static void unlink_entry(struct p2_overflow_grid *grid, uint32_t index)
{
    const struct p2_overflow_entry *entry = &grid->entries.at[index];
    uint32_t *link = bucket_of(grid, entry->cell);
    while (*link != index)
        link = &grid->entries.at[*link].next;
    *link = entry->next;
    grid->of_level[entry->level].population--;
}

void p2_overflow_put(struct p2_overflow_grid *grid, uint32_t item, struct p2_aabb box)
{
    if (grid->entry_of.at[item] == P2_NONE)
        grid->entry_of.at[item] = (uint32_t)grid->entries.count++;
    else
        unlink_entry(grid, grid->entry_of.at[item]);
    uint32_t level = 0;
    double extent = p2_max(box.high.x - box.low.x, box.high.y - box.low.y);
    while (level + 1 < P2_OVERFLOW_LEVELS && extent * grid->of_level[level].cells_per_metre > 1)
        level++;
    struct p2_overflow_level *own = &grid->of_level[level];
    uint64_t cell = cell_of(level, line_of(box.low.x, own->cells_per_metre),
                            line_of(box.low.y, own->cells_per_metre));
    grid->entries.at[grid->entry_of.at[item]] =
        (struct p2_overflow_entry){box, cell, item, level, *bucket_of(grid, cell)};
    *bucket_of(grid, cell) = grid->entry_of.at[item];
    own->population++;
    own->all = own->population > 1 ? p2_aabb_union(own->all, box) : box;
    own->extent = p2_max(own->extent, 1.001 * extent);
    grid->levels = level < grid->levels ? grid->levels : level + 1;
}

/* If the cells would cost more to visit than all the entries, it tests the entries. */
static size_t search_level(const struct p2_overflow_grid *grid, uint32_t level, struct p2_aabb box,
                           uint32_t *found)
{
    const struct p2_overflow_entry *entries = grid->entries.at;
    const double scale = grid->of_level[level].cells_per_metre,
                 extent = grid->of_level[level].extent;
    const int64_t left = line_of(box.low.x - extent, scale), right = line_of(box.high.x, scale),
                  bottom = line_of(box.low.y - extent, scale), top = line_of(box.high.y, scale);
    size_t count = 0;
    if ((double)(right - left + 1) * (double)(top - bottom + 1) * ENTRIES_PER_CELL >=
        (double)grid->entries.count) {
        for (size_t i = 0; i < grid->entries.count; i++)
            if ((entries[i].level == level) & p2_aabbs_overlap(entries[i].box, box))
                found[count++] = entries[i].item;
        return count;
    }
    for (int64_t row = bottom; row <= top; row++) {
        for (int64_t column = left; column <= right; column++) {
            uint64_t cell = cell_of(level, column, row);
            for (uint32_t i = *bucket_of(grid, cell); i != P2_NONE; i = entries[i].next) {
                found[count] = entries[i].item;
                count += (entries[i].cell == cell) & p2_aabbs_overlap(entries[i].box, box);
            }
        }
    }
    return count;
}

size_t p2_overflow_search(const struct p2_overflow_grid *grid, struct p2_aabb box, uint32_t *found)
{
    size_t count = 0;
    for (uint32_t level = 0; level < grid->levels; level++)
        if (grid->of_level[level].population > 0 &&
            p2_aabbs_overlap(grid->of_level[level].all, box))
            count += search_level(grid, level, box, found + count);
    return count;
}
