/* The code of the kernels that kernels.h describes, for any number of lanes. */
#ifndef P2_COLLISION_KERNELS_BODY_H
#define P2_COLLISION_KERNELS_BODY_H

#include "collision/hull_lanes.h"
#include "collision/kernel_advancement.h"
#include "collision/kernel_bounds.h"
#include "collision/kernel_earliest.h"
#include "collision/kernel_piles.h"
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

/* Stores the entries that those bits stand for, and counts them. It has no branch, and so writes up
 * to four words past them. */
P2_INLINE size_t list_bits(size_t bits, uint32_t first, uint32_t *found)
{
    typedef uint32_t four __attribute__((vector_size(16)));
    static const four SET_BITS[] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                    {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                    {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t COUNTS[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    size_t count = 0;
#pragma GCC unroll 2
    for (uint32_t i = 0; i < LANES; i += 4) {
        const four entries = SET_BITS[bits >> i & 15] + (first + i);
        memcpy(found + count, &entries, sizeof entries);
        count += COUNTS[bits >> i & 15];
    }
    return count;
}

P2_INLINE size_t scan_run(const struct p2_grid *grid, struct p2_bound bound, uint32_t from,
                          uint32_t to, uint32_t *found)
{
    size_t count = 0;
    do
        count += list_bits(overlap_bits(grid, bound, from, to), from, found + count);
    while ((from += LANES) < to);
    return count;
}

static size_t scan(const struct p2_grid *grid, struct p2_bound bound, uint32_t from, uint32_t to,
                   uint32_t *found)
{
    return scan_run(grid, bound, from, to, found);
}

static size_t search(const struct p2_grid *grid, struct p2_bound bound, struct p2_cell_block block,
                     uint32_t *found)
{
    const uint32_t *starts = grid->starts.at;
    size_t count = 0;
    for (uint32_t key = block.key; block.rows-- > 0;
         key = (key + grid->columns) & (grid->cells - 1)) {
        uint32_t from = starts[key], end = key + block.width;
        if (end > grid->cells) {
            count += scan(grid, bound, from, grid->count, found + count);
            from = 0;
            end -= grid->cells;
        }
        count += scan_run(grid, bound, from, starts[end], found + count);
    }
    for (size_t i = 0; i < count; i++)
        found[i] = grid->items.at[found[i]];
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

static size_t pair(const struct p2_grid *shared, uint32_t *next, uint32_t end, uint32_t *entries,
                   uint32_t *others)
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
        lanes_store(entries + count, (lanes)((lane_words){0} + at->entry));
        count += list_bits(at->bits, at->first, others + count);
    }
    return count;
}

static void collide(struct p2_hull_queries *queries)
{
#define GET(field) lanes_load(queries->field + lane)
#define SET(field, value) lanes_store(queries->field + lane, value)
    for (size_t lane = 0; lane < P2_BATCH; lane += LANES) {
        struct hull_pairs pairs = {.a = queries->a + lane,
                                   .b = queries->b + lane,
                                   .at = {{GET(x), GET(y)},
                                          {GET(travel_x), GET(travel_y)},
                                          {GET(a_cosine), GET(a_sine)},
                                          {GET(b_cosine), GET(b_sine)},
                                          GET(a_radius),
                                          GET(b_radius),
                                          GET(tolerance)}};
        collide_chunk(&pairs, 1);
        const struct manifold manifold = pairs.found;
        SET(nx, manifold.normal.x);
        SET(ny, manifold.normal.y);
        SET(gaps[0], manifold.gaps[0]);
        SET(gaps[1], manifold.gaps[1]);
        SET(separation, manifold.separation);
        SET(a_arm, manifold.a_normal_arm);
        SET(b_arm, manifold.b_normal_arm);
        SET(spread, manifold.spread);
        SET(round, (lanes)manifold.round);
    }
}

#endif
