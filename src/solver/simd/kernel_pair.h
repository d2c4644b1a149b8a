/* Finding swept bounds that meet:  (xj - xi)² + (yj - yi)² <= (ri + rj)².
 * The differences are taken on wrapping integers, and only then become floats. */
#ifndef P2_KERNEL_PAIR_H
#define P2_KERNEL_PAIR_H

#include "solver/simd/lanes.h"

KERNEL struct p2_grid_proxy proxy_at(const struct p2_grid *grid, uint32_t entry)
{
    return (struct p2_grid_proxy){grid->radius.at[entry], grid->x.at[entry], grid->y.at[entry]};
}

/* A bit for each of up to LANES entries, from `first` on, that meets the proxy. */
KERNEL unsigned meeting_bits(const struct p2_grid *grid, struct p2_grid_proxy grid_proxy,
                             uint32_t first, uint32_t count)
{
    lanes dx = lanes_of_difference(grid->x.at + first, grid_proxy.x);
    lanes dy = lanes_of_difference(grid->y.at + first, grid_proxy.y);
    lanes reach = lanes_load(grid->radius.at + first) + grid_proxy.radius;
    return lanes_bits(dx * dx + dy * dy <= reach * reach) & ((1U << count) - 1);
}

KERNEL uint32_t one_vector(uint32_t from, uint32_t to)
{
    return to - from < LANES ? to - from : LANES;
}

KERNEL size_t search_entries(const struct p2_grid *grid, struct p2_grid_proxy grid_proxy,
                             uint32_t from, uint32_t to, uint32_t *found)
{
    size_t count = 0;
    do {
        count += lanes_store_indices(found + count, from,
                                     meeting_bits(grid, grid_proxy, from, one_vector(from, to)));
        from += LANES;
    } while (from < to);
    return count;
}

static size_t search(const struct p2_grid *shared, struct p2_grid_proxy grid_proxy,
                     struct p2_block block, uint32_t *found)
{
    const struct p2_grid own = *shared, *grid = &own;
    const uint32_t *starts = grid->starts.at;
    size_t count = 0;
    for (uint32_t key = block.key; block.rows-- > 0;
         key = (key + grid->columns) & (grid->cells - 1)) {
        uint32_t from = starts[key], end = key + block.width;
        if (end > grid->cells) {
            count += search_entries(grid, grid_proxy, from, grid->count, found + count);
            from = 0;
            end -= grid->cells;
        }
        count += search_entries(grid, grid_proxy, from, starts[end], found + count);
    }
    return count;
}

/* Adds to the pairs that an entry has found so far. It may write past the last, but the count stops
 * at the same limit for any number of lanes. */
KERNEL size_t pair_with(const struct p2_grid *grid, uint32_t entry, uint32_t from, uint32_t to,
                        struct p2_pair *pairs, size_t count, size_t most)
{
    struct p2_grid_proxy grid_proxy = proxy_at(grid, entry);
    do {
        count += lanes_store_pairs(pairs + count, entry, from,
                                   meeting_bits(grid, grid_proxy, from, one_vector(from, to)));
        from += LANES;
    } while (from < to && count < most);
    return count < most ? count : most;
}

/* An entry looks at the rest of its cell, the cell to its right, and the three above. */
static size_t pair_across_wrap(const struct p2_grid *grid, uint32_t entry, size_t most,
                               struct p2_pair *pairs)
{
    const uint32_t *starts = grid->starts.at, key = grid->keys.at[entry];
    const uint32_t others[] = {1, grid->columns - 1, grid->columns, grid->columns + 1};
    size_t count = pair_with(grid, entry, entry + 1, starts[key + 1], pairs, 0, most);
    for (size_t i = 0; i < P2_COUNT(others); i++) {
        uint32_t cell = (key + others[i]) & (grid->cells - 1);
        count = pair_with(grid, entry, starts[cell], starts[cell + 1], pairs, count, most);
    }
    return count;
}

/* What an entry meets within one vector beside it and one above. */
struct sighting {
    uint32_t first_above;
    uint16_t beside, above; /* bits */
};

/* Looks at entries from *next on, until one has more to look at than two vectors hold, and returns
 * a bit for each that meets anything. That is a coin toss, so there is no branch on it. */
KERNEL uint64_t sight(const struct p2_grid *grid, uint32_t *next, uint32_t to,
                      struct sighting *sightings)
{
    const uint32_t *starts = grid->starts.at, *above = starts + grid->columns - 1;
    uint64_t seen = 0;
    uint32_t i = *next;
    for (unsigned k = 0; i < to; i++, k++) {
        size_t key = grid->keys.at[i];
        uint32_t beside_count = starts[key + 2] - (i + 1), first = above[key];
        uint32_t above_count = above[key + 3] - first;
        if (beside_count > LANES || above_count > LANES)
            break;
        struct p2_grid_proxy grid_proxy = proxy_at(grid, i);
        unsigned beside = meeting_bits(grid, grid_proxy, i + 1, beside_count);
        unsigned over = meeting_bits(grid, grid_proxy, first, above_count);
        sightings[k] = (struct sighting){first, (uint16_t)beside, (uint16_t)over};
        seen |= (uint64_t)((beside | over) != 0) << k;
    }
    *next = i;
    return seen;
}

static size_t pair(const struct p2_grid *shared, uint32_t from, uint32_t to, size_t most,
                   struct p2_pair *pairs)
{
    const struct p2_grid own = *shared, *grid = &own;
    const uint32_t *starts = grid->starts.at, *above = starts + grid->columns - 1;
    const uint32_t wrapping = starts[grid->cells - grid->columns - 1];
    const uint32_t plain_end = to < wrapping ? to : wrapping;
    struct p2_pair *next = pairs;
    uint32_t i = from;
    while (i < plain_end) {
        struct sighting sightings[P2_PAIRING_RUN];
        const uint32_t first = i;
        for (uint64_t seen = sight(grid, &i, plain_end, sightings); seen; seen &= seen - 1) {
            uint32_t k = (uint32_t)__builtin_ctzll(seen), entry = first + k;
            next += lanes_store_pairs(next, entry, entry + 1, sightings[k].beside);
            next += lanes_store_pairs(next, entry, sightings[k].first_above, sightings[k].above);
        }
        if (i == plain_end)
            break;
        size_t key = grid->keys.at[i],
               beside = pair_with(grid, i, i + 1, starts[key + 2], next, 0, most);
        next += pair_with(grid, i, above[key], above[key + 3], next, beside, most);
        i++;
    }
    for (; i < to; i++)
        next += pair_across_wrap(shared, i, most, next);
    return (size_t)(next - pairs);
}

#endif
