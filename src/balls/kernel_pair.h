/* Finding envelopes that meet:  (xj - xi)² + (yj - yi)² <= (ri + rj)².
 * The differences are taken on wrapping integers, and only then become floats. */
#ifndef P2_KERNEL_PAIR_H
#define P2_KERNEL_PAIR_H

#include "balls/lanes.h"

/* A bit for each of the entries from `first` on, short of `end`, that meets the spot. */
KERNEL unsigned meeting_bits(const struct p2_grid *grid, struct p2_spot spot, uint32_t first,
                             uint32_t end)
{
    lanes dx = lanes_of_difference(grid->x.at + first, spot.x);
    lanes dy = lanes_of_difference(grid->y.at + first, spot.y);
    lanes reach = lanes_load(grid->radius.at + first) + spot.radius;
    uint32_t left = end - first < LANES ? end - first : LANES;
    return lanes_bits(dx * dx + dy * dy <= reach * reach) & ((1U << left) - 1);
}

static size_t search(const struct p2_grid *grid, struct p2_spot spot, uint32_t from, uint32_t to,
                     uint32_t *found)
{
    size_t count = 0;
    do {
        for (unsigned bits = meeting_bits(grid, spot, from, to); bits; bits &= bits - 1)
            found[count++] = from + (uint32_t)__builtin_ctz(bits);
        from += LANES;
    } while (from < to);
    return count;
}

/* Adds to the pairs that an entry has found so far. It may write past the last, but the count stops
 * at the same limit for any number of lanes. */
KERNEL size_t pair_with(const struct p2_grid *grid, uint32_t entry, uint32_t from, uint32_t to,
                        struct p2_pair *pairs, size_t count)
{
    struct p2_spot spot = {grid->x.at[entry], grid->y.at[entry], grid->radius.at[entry]};
    do {
        count += lanes_store_pairs(pairs + count, entry, from, meeting_bits(grid, spot, from, to));
        from += LANES;
    } while (from < to && count < P2_MOST_PAIRS);
    return count < P2_MOST_PAIRS ? count : P2_MOST_PAIRS;
}

/* An entry looks at the rest of its cell, the cell to its right, and the three above. */
static size_t pair(const struct p2_grid *shared, uint32_t from, uint32_t to, struct p2_pair *pairs)
{
    const struct p2_grid own = *shared, *grid = &own;
    const uint32_t *starts = grid->starts.at, cells = grid->cells;
    struct p2_pair *next = pairs;
    for (uint32_t i = from; i < to; i++) {
        uint32_t key = grid->keys.at[i], above = key + grid->columns - 1;
        size_t count =
            pair_with(grid, i, i + 1, starts[key + 1 < cells ? key + 2 : cells], next, 0);
        if (above + 3 <= cells) {
            count = pair_with(grid, i, starts[above], starts[above + 3], next, count);
        } else {
            if (key + 1 == cells)
                count = pair_with(grid, i, 0, starts[1], next, count);
            for (uint32_t cell = above; cell < above + 3; cell++)
                count = pair_with(grid, i, starts[cell & (cells - 1)],
                                  starts[(cell & (cells - 1)) + 1], next, count);
        }
        next += count;
    }
    return (size_t)(next - pairs);
}

#endif
