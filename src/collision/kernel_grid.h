/* Finding the bounds in the grid that overlap, and listing their pairs. */
#ifndef P2_KERNEL_GRID_H
#define P2_KERNEL_GRID_H

#include "base/lanes.h"
#include "collision/first_bounds.h"
#include "collision/kernels.h"

/* The differences are taken on wrapping integers, and only then become floats. */
P2_INLINE lanes distances(const uint32_t *centres, uint32_t origin)
{
    return lanes_abs(
        __builtin_convertvector((lane_ints)((lane_words)lanes_load(centres) - origin), lanes));
}

/* A bit for each of the next LANES entries that overlaps the bound, and comes before `end`. */
P2_INLINE unsigned overlap_bits(const struct p2_grid *grid, struct p2_bound bound, size_t at,
                                size_t end)
{
    static const int32_t WANTED[2 * P2_BATCH] = {-1, -1, -1, -1, -1, -1, -1, -1};
    const lane_ints across = distances(grid->x.at + at, bound.x) <=
                             lanes_load(grid->half_widths.at + at) + bound.half_width,
                    up = distances(grid->y.at + at, bound.y) <=
                         lanes_load(grid->half_heights.at + at) + bound.half_height;
    const size_t left = end - at < LANES ? end - at : LANES;
    return lanes_bits(across & up & (lane_ints)lanes_load(WANTED + P2_BATCH - left));
}

P2_INLINE size_t scan_run(const struct p2_grid *grid, struct p2_bound bound, size_t from, size_t to,
                          uint32_t *found)
{
    size_t count = 0;
    do
        count += lanes_compress(found + count, (lane_words)lanes_load(grid->items.at + from),
                                overlap_bits(grid, bound, from, to));
    while ((from += LANES) < to);
    return count;
}

static size_t scan(const struct p2_grid *shared, struct p2_bound bound, uint32_t from, uint32_t to,
                   uint32_t *found)
{
    const struct p2_grid grid = *shared;
    return scan_run(&grid, bound, from, to, found);
}

static size_t search(const struct p2_grid *shared, struct p2_bound bound,
                     const struct p2_cell_block *block, uint32_t *found)
{
    const struct p2_grid grid = *shared;
    const uint32_t *starts = grid.starts.at;
    size_t count = 0;
    for (uint32_t key = block->key, rows = block->rows; rows-- > 0;
         key = (key + grid.columns) & (grid.cells - 1)) {
        uint32_t from = starts[key], end = key + block->width;
        if (end > grid.cells) {
            count += scan(shared, bound, from, grid.count, found + count);
            from = 0;
            end -= grid.cells;
        }
        count += scan_run(&grid, bound, from, starts[end], found + count);
    }
    return count;
}

/* Those of LANES entries, from a first one on, that an entry overlaps. */
struct overlaps {
    uint32_t entry, first, bits;
};

/* Whether an entry overlaps any other is a coin toss, so this has no branch on it. Returns the end
 * of what it has stored. */
P2_INLINE struct overlaps *add_overlaps(const struct p2_grid *grid, struct p2_bound bound,
                                        uint32_t entry, size_t from, size_t to,
                                        struct overlaps *out)
{
    do {
        const unsigned bits = overlap_bits(grid, bound, from, to);
        *out = (struct overlaps){entry, (uint32_t)from, bits};
        out += bits != 0;
    } while ((from += LANES) < to);
    return out;
}

P2_INLINE size_t count_overlaps(const struct overlaps *first, const struct overlaps *end)
{
    size_t count = 0;
    for (; first < end; first++)
        count += (size_t)__builtin_popcount(first->bits);
    return count;
}

static size_t pair(const struct p2_grid *shared, uint32_t *next, uint32_t end,
                   struct p2_tagged_pairs *out)
{
    enum {
        MAX_CANDIDATES = 6 * P2_MAX_PAIRING,
        ROOM = P2_PAIRS_AT_ONCE / P2_BATCH,
        MOST_FOR_ONE = MAX_CANDIDATES / LANES + 2
    };
    const struct p2_grid own = *shared, *grid = &own;
    const uint32_t *starts = grid->starts.at, *above = starts + grid->columns - 1;
    const uint32_t wrapping = starts[grid->cells - grid->columns - 1];
    struct overlaps found[ROOM], *last = found;
    size_t entry = *next, count = 0;
    for (end = end < wrapping ? end : wrapping; entry < end && last < found + ROOM - MOST_FOR_ONE;
         entry++) {
        const size_t key = grid->entry_keys.at[entry], beside = starts[key + 2], from = above[key],
                     to = above[key + 3], candidates = beside - entry + to - from;
        if (candidates > MAX_CANDIDATES)
            break;
        const struct p2_bound bound = {grid->x.at[entry], grid->y.at[entry],
                                       grid->half_widths.at[entry], grid->half_heights.at[entry]};
        struct overlaps *more = add_overlaps(grid, bound, (uint32_t)entry, entry + 1, beside, last);
        more = add_overlaps(grid, bound, (uint32_t)entry, from, to, more);
        if (candidates > P2_MAX_PAIRING && count_overlaps(last, more) >= P2_MAX_PAIRING)
            break;
        last = more;
    }
    *next = (uint32_t)entry;
    for (const struct overlaps *at = found; at < last; at++) {
        lanes_store(out->firsts + count, (lanes)((lane_words){0} + grid->tags.at[at->entry]));
        count += lanes_compress(out->seconds + count,
                                (lane_words)lanes_load(grid->tags.at + at->first), at->bits);
    }
    return count;
}

P2_INLINE void list_each(const struct p2_tagged_pairs *pairs, size_t from, size_t to,
                         struct p2_pairing_part *lists)
{
    for (size_t i = from; i < to; i++) {
        const uint32_t a = pairs->firsts[i], b = pairs->seconds[i];
        p2_list_pair(lists, p2_ordered_pair(a >> P2_TRAIT_BITS, b >> P2_TRAIT_BITS), a, b);
    }
}

/* Neighbours in the grid are mostly alike, so a whole vector of pairs mostly goes to one list. */
static void list_pairs(const struct p2_tagged_pairs *pairs, size_t count,
                       struct p2_pairing_part *part)
{
    enum { ALL = (1 << LANES) - 1 };
    struct p2_pairing_part lists = *part;
    size_t at = 0;
    for (; at + LANES <= count; at += LANES) {
        const lane_ints a = (lane_ints)lanes_load(pairs->firsts + at),
                        b = (lane_ints)lanes_load(pairs->seconds + at);
        const lanes lesser =
                        lanes_pick(a < b, (lanes)(a >> P2_TRAIT_BITS), (lanes)(b >> P2_TRAIT_BITS)),
                    greater =
                        lanes_pick(a < b, (lanes)(b >> P2_TRAIT_BITS), (lanes)(a >> P2_TRAIT_BITS));
        const lane_ints free = ((a | b) & P2_NEEDS_JUDGING) == 0;
        if (lanes_bits(~free & ((a & b & P2_SPECIAL_IF_SHARED) == 0)) == ALL) {
            lanes_store_pairs(lists.other_pairs.at + lists.other_pairs.count, lesser, greater);
            lists.other_pairs.count += LANES;
        } else if (lanes_bits(free) == ALL) {
            lanes_store_pairs(lists.free_pairs.at + lists.free_pairs.count, lesser, greater);
            lists.free_pairs.count += LANES;
        } else {
            list_each(pairs, at, at + LANES, &lists);
        }
    }
    list_each(pairs, at, count, &lists);
    *part = lists;
}

#endif
