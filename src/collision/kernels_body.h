/* The code of the kernels that kernels.h describes, for any number of lanes. */
#ifndef P2_COLLISION_KERNELS_BODY_H
#define P2_COLLISION_KERNELS_BODY_H

#include "collision/hull_lanes.h"
#include "collision/kernel_advancement.h"
#include "collision/kernel_earliest.h"
#include "collision/kernel_piles.h"
#include "collision/kernels.h"

enum { MAX_RUN = P2_MAX_PAIRING / 2, MAX_RECORDS = 6 };

/* The differences are taken on wrapping integers, and only then become floats. */
P2_INLINE lanes distances(const uint32_t *centres, uint32_t origin)
{
    return lanes_abs(
        __builtin_convertvector((lane_ints)((lane_words)lanes_load(centres) - origin), lanes));
}

/* A bit for each of up to MAX_RUN entries that overlaps the bound. */
P2_INLINE uint64_t overlap_bits(const struct p2_grid *grid, struct p2_bound bound, uint32_t first,
                                uint32_t count)
{
    uint64_t bits = 0;
    uint32_t done = 0;
    do {
        uint32_t at = first + done;
        lane_ints across = distances(grid->x.at + at, bound.x) <=
                           lanes_load(grid->half_widths.at + at) + bound.half_width;
        lane_ints up = distances(grid->y.at + at, bound.y) <=
                       lanes_load(grid->half_heights.at + at) + bound.half_height;
        bits |= (uint64_t)lanes_bits(across & up) << done;
        done += LANES;
    } while (done < count);
    return bits & (((uint64_t)1 << count) - 1);
}

/* It has no branch on what it finds, and so writes up to four words past that. */
P2_INLINE size_t scan_run(const struct p2_grid *grid, struct p2_bound bound, uint32_t from,
                          uint32_t to, uint32_t *found)
{
    typedef uint32_t four __attribute__((vector_size(16)));
    static const four SET_BITS[] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                    {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                    {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t COUNTS[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    size_t count = 0;
    do {
        uint64_t bits = overlap_bits(grid, bound, from, to - from < LANES ? to - from : LANES);
#pragma GCC unroll 2
        for (uint32_t i = 0; i < LANES; i += 4) {
            four entries = SET_BITS[bits >> i & 15] + (from + i);
            memcpy(found + count, &entries, sizeof entries);
            count += COUNTS[bits >> i & 15];
        }
        from += LANES;
    } while (from < to);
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

/* The entries that one entry overlaps, as bits: beside it, and in the row above. */
struct overlaps {
    uint32_t entry;
    uint32_t firsts[2]; /* the entry of bit 0, as each half of the bits counts */
    uint64_t bits;
};

/* It looks at up to MAX_RUN entries in each of two runs. */
P2_INLINE struct overlaps overlaps_of(const struct p2_grid *grid, uint32_t entry,
                                      struct p2_range beside, struct p2_range above)
{
    const struct p2_bound bound = {grid->x.at[entry], grid->y.at[entry],
                                   grid->half_widths.at[entry], grid->half_heights.at[entry]};
    return (struct overlaps){entry,
                             {beside.first, above.first - MAX_RUN},
                             overlap_bits(grid, bound, beside.first, beside.end - beside.first) |
                                 overlap_bits(grid, bound, above.first, above.end - above.first)
                                     << MAX_RUN};
}

P2_INLINE struct p2_range take_run(struct p2_range *left)
{
    const uint32_t first = left->first;
    left->first = left->end - first < MAX_RUN ? left->end : first + MAX_RUN;
    return (struct p2_range){first, left->first};
}

/* The same for runs of any length. Returns how many records it has stored, or 0 if there are too
 * many of those or of overlaps. */
P2_INLINE uint32_t crowded_overlaps(const struct p2_grid *grid, uint32_t entry,
                                    struct p2_range beside, struct p2_range above,
                                    struct overlaps out[MAX_RECORDS])
{
    for (uint32_t count = 0, found = 0; count < MAX_RECORDS;) {
        out[count] = overlaps_of(grid, entry, take_run(&beside), take_run(&above));
        found += (uint32_t)__builtin_popcountll(out[count++].bits);
        if (beside.first == beside.end && above.first == above.end)
            return found < P2_MAX_PAIRING ? count : 0;
    }
    return 0;
}

/* Whether an entry overlaps any other is a coin toss in a gas, so the first loop has no branch on
 * it, and the second sees only those that do. */
static size_t pair(const struct p2_grid *shared, uint32_t *next, uint32_t end,
                   struct p2_shape_pair *pairs)
{
    const struct p2_grid own = *shared, *grid = &own;
    const uint32_t *starts = grid->starts.at, *above = starts + grid->columns - 1;
    const uint32_t wrapping = starts[grid->cells - grid->columns - 1];
    enum { MOST = 128 };
    struct overlaps entries[MOST + MAX_RECORDS];
    uint32_t entry = *next, seen = 0;
    for (; entry < end && entry < wrapping && seen < MOST; entry++) {
        const size_t key = grid->entry_keys.at[entry];
        const struct p2_range beside = {entry + 1, starts[key + 2]},
                              over = {above[key], above[key + 3]};
        if (((beside.end - beside.first) | (over.end - over.first)) < MAX_RUN) {
            entries[seen] = overlaps_of(grid, entry, beside, over);
            seen += entries[seen].bits != 0;
            continue;
        }
        const uint32_t records = crowded_overlaps(grid, entry, beside, over, entries + seen);
        if (records == 0)
            break;
        seen += records;
    }
    *next = entry;
    size_t count = 0;
    for (const struct overlaps *at = entries; at < entries + seen; at++) {
        const uint32_t item = grid->items.at[at->entry];
        for (uint64_t bits = at->bits; bits; bits &= bits - 1) {
            uint32_t bit = (uint32_t)__builtin_ctzll(bits);
            pairs[count++] = p2_ordered_pair(item, grid->items.at[at->firsts[bit / MAX_RUN] + bit]);
        }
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
