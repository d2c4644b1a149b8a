/* Two counting sorts: by the greater shape, and then by the lesser. */
#include "collision/pair_sort.h"

#include <string.h>

static void accumulate(p2_indices *counts)
{
    for (uint32_t i = 0, sum = 0; i < counts->count; i++)
        counts->at[i] = sum += counts->at[i];
}

static int by_second_shape(const void *first, const void *second, const void *context)
{
    const struct p2_shape_pair *a = first, *b = second;
    (void)context;
    return (a->b > b->b) - (a->b < b->b);
}

/* The counting sorts leave a shape's obstacles in any order. This is called for each of them, and
 * sorts the shape's pairs if it has two or more and that one is last. */
static void order_obstacles(struct p2_shape_pair *pairs, size_t count, uint32_t obstacle)
{
    if (count > 1 && (pairs[count - 2].b & P2_STATIC) && pairs[count - 1].b == obstacle)
        p2_sort(pairs, count, sizeof *pairs, by_second_shape, NULL);
}

/* All obstacles share the last key. */
P2_INLINE uint32_t second_key(const struct p2_shapes *shapes, struct p2_shape_pair pair)
{
    return pair.b < shapes->count ? pair.b : shapes->count;
}

bool p2_sort_pairs(struct p2_broad_phase *broad)
{
    const struct p2_shapes shapes = *broad->shapes;
    const struct p2_pairing_part *end = broad->parts + broad->part_count;
    size_t count = 0;
    for (const struct p2_pairing_part *part = broad->parts; part < end; part++)
        count += part->other_pairs.count;
    if (count >= P2_NONE || !P2_RESERVE(broad->pairs, count + P2_PAIRS_PADDING) ||
        !P2_RESIZE(broad->pairs, count) || !P2_RESIZE(broad->half_sorted, count) ||
        !P2_RESIZE(broad->pair_starts, count ? shapes.count + 1 : 0) ||
        !P2_RESIZE(broad->second_starts, count ? shapes.count + 1 : 0))
        return false;
    memset(broad->pairs.at + count, 0, P2_PAIRS_PADDING * sizeof *broad->pairs.at);
    P2_ZERO(broad->pair_starts);
    P2_ZERO(broad->second_starts);
    uint32_t *firsts = broad->pair_starts.at, *seconds = broad->second_starts.at;
    struct p2_shape_pair *half = broad->half_sorted.at, *sorted = broad->pairs.at;
    for (const struct p2_pairing_part *part = broad->parts; part < end; part++) {
        for (size_t i = 0; i < part->other_pairs.count; i++) {
            firsts[part->other_pairs.at[i].a]++;
            seconds[second_key(&shapes, part->other_pairs.at[i])]++;
        }
    }
    p2_prefetch_run(half, 0, count * sizeof *half);
    p2_prefetch_run(sorted, 0, count * sizeof *sorted);
    accumulate(&broad->pair_starts);
    accumulate(&broad->second_starts);
    for (const struct p2_pairing_part *part = end; part-- > broad->parts;)
        for (size_t i = part->other_pairs.count; i-- > 0;)
            half[--seconds[second_key(&shapes, part->other_pairs.at[i])]] = part->other_pairs.at[i];
    for (size_t i = count; i-- > 0;)
        sorted[--firsts[half[i].a]] = half[i];
    for (size_t i = count ? seconds[shapes.count] : 0; i < count; i++)
        order_obstacles(sorted + firsts[half[i].a], firsts[half[i].a + 1] - firsts[half[i].a],
                        half[i].b);
    return true;
}
