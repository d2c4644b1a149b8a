/* Two counting sorts: by the greater shape, and then by the lesser. Each thread has a sorter, for a
 * range of lesser shapes. The order is total, so the number of sorters changes no result. */
#include "collision/pair_sort.h"

#include <string.h>

/* Turns counts into the places where each key's pairs end. */
static void accumulate(uint32_t *counts, size_t keys, uint32_t sum)
{
    for (size_t i = 0; i < keys; i++)
        counts[i] = sum += counts[i];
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

/* The pairing parts whose lists a sorter takes. */
static struct p2_range lists_of(const struct p2_broad_phase *broad, size_t index)
{
    return p2_part_range(broad->part_count, broad->sorter_count, index);
}

/* The first of the lesser shapes that a sorter has. They go with its lists, so that nearly
 * all the pairs of a pile stay with the thread that found them. */
static uint32_t first_shape_of(const struct p2_broad_phase *broad, size_t index)
{
    return p2_part_range(broad->shapes->count, broad->part_count, lists_of(broad, index).first)
        .first;
}

static void take_out_strays(void *context, size_t index)
{
    struct p2_broad_phase *broad = context;
    struct p2_sorter *sorter = &broad->sorters[index];
    const uint32_t first = first_shape_of(broad, index), end = first_shape_of(broad, index + 1);
    sorter->strays.count = 0;
    sorter->failed = false;
    for (struct p2_range lists = lists_of(broad, index); lists.first < lists.end; lists.first++) {
        const p2_shape_pairs pairs = broad->parts[lists.first].other_pairs;
        size_t kept = 0;
        for (size_t i = 0; i < pairs.count; i++) {
            if (pairs.at[i].a - first < end - first)
                pairs.at[kept++] = pairs.at[i];
            else
                sorter->failed |= !P2_PUSH(sorter->strays, pairs.at[i]);
        }
        broad->parts[lists.first].other_pairs.count = kept;
    }
}

/* Moves each pair to a list of the sorter that has its lesser shape. */
static bool deal_out_strays(struct p2_broad_phase *broad)
{
    const size_t sorters = broad->sorter_count;
    uint32_t firsts[P2_MAX_PARTS];
    p2_shape_pairs *lists[P2_MAX_PARTS];
    p2_thread_pool_run(broad->shapes->bodies->pool, take_out_strays, broad, sorters);
    for (size_t i = 0; i < sorters; i++) {
        if (broad->sorters[i].failed)
            return false;
        firsts[i] = first_shape_of(broad, i);
        lists[i] = &broad->parts[lists_of(broad, i).first].other_pairs;
    }
    for (size_t from = 0; from < sorters; from++) {
        const p2_shape_pairs strays = broad->sorters[from].strays;
        for (size_t i = 0; i < strays.count; i++) {
            size_t to = 0;
            for (size_t k = 1; k < sorters; k++)
                to += strays.at[i].a >= firsts[k];
            if (!P2_PUSH(*lists[to], strays.at[i]))
                return false;
        }
    }
    return true;
}

/* All obstacles share the last key. */
P2_INLINE uint32_t second_key(struct p2_range shapes, struct p2_shape_pair pair)
{
    return (pair.b < shapes.end ? pair.b : shapes.end) - shapes.first;
}

static void sort_part(void *context, size_t index)
{
    const struct p2_broad_phase *broad = context;
    const struct p2_range places = broad->sorters[index].places, lists = lists_of(broad, index),
                          own = {first_shape_of(broad, index), first_shape_of(broad, index + 1)},
                          others = {own.first, broad->shapes->count};
    const size_t count = places.end - places.first, keys = others.end - others.first + 1;
    uint32_t *firsts = broad->pair_starts.at, *seconds = broad->sorters[index].second_starts.at;
    struct p2_shape_pair *half = broad->sorters[index].half_sorted.at, *sorted = broad->pairs.at;
    memset(firsts + own.first, 0, (own.end - own.first) * sizeof *firsts);
    memset(seconds, 0, keys * sizeof *seconds);
    for (size_t k = lists.first; k < lists.end; k++) {
        const p2_shape_pairs pairs = broad->parts[k].other_pairs;
        for (size_t i = 0; i < pairs.count; i++) {
            firsts[pairs.at[i].a]++;
            seconds[second_key(others, pairs.at[i])]++;
        }
    }
    p2_prefetch_run(half, 0, count * sizeof *half);
    p2_prefetch_run(sorted + places.first, 0, count * sizeof *sorted);
    accumulate(firsts + own.first, own.end - own.first, places.first);
    accumulate(seconds, keys, 0);
    for (size_t k = lists.end; k-- > lists.first;) {
        const p2_shape_pairs pairs = broad->parts[k].other_pairs;
        for (size_t i = pairs.count; i-- > 0;)
            half[--seconds[second_key(others, pairs.at[i])]] = pairs.at[i];
    }
    for (size_t i = count; i-- > 0;)
        sorted[--firsts[half[i].a]] = half[i];
    for (size_t i = seconds[keys - 1]; i < count; i++) {
        const uint32_t a = half[i].a, end = a + 1 < own.end ? firsts[a + 1] : places.end;
        order_obstacles(sorted + firsts[a], end - firsts[a], half[i].b);
    }
}

static size_t count_pairs(const struct p2_broad_phase *broad, struct p2_range lists)
{
    size_t count = 0;
    for (; lists.first < lists.end; lists.first++)
        count += broad->parts[lists.first].other_pairs.count;
    return count;
}

bool p2_sort_pairs(struct p2_broad_phase *broad)
{
    const uint32_t shapes = broad->shapes->count;
    const size_t count = count_pairs(broad, (struct p2_range){0, (uint32_t)broad->part_count}),
                 threads = p2_thread_pool_size(broad->shapes->bodies->pool);
    if (count >= P2_NONE || !P2_RESERVE(broad->pairs, count + P2_PAIRS_PADDING) ||
        !P2_RESIZE(broad->pairs, count) || !P2_RESIZE(broad->pair_starts, count ? shapes + 1 : 0))
        return false;
    memset(broad->pairs.at + count, 0, P2_PAIRS_PADDING * sizeof *broad->pairs.at);
    if (count == 0)
        return true;
    broad->pair_starts.at[shapes] = (uint32_t)count;
    broad->sorter_count = threads < broad->part_count ? threads : broad->part_count;
    if (broad->sorter_count > 1 && !deal_out_strays(broad))
        return false;
    uint32_t place = 0;
    for (size_t i = 0; i < broad->sorter_count; i++) {
        struct p2_sorter *sorter = &broad->sorters[i];
        const uint32_t own = (uint32_t)count_pairs(broad, lists_of(broad, i));
        sorter->places = (struct p2_range){place, place + own};
        place += own;
        if (!P2_RESERVE(sorter->half_sorted, own) || !P2_RESERVE(sorter->second_starts, shapes + 1))
            return false;
    }
    p2_thread_pool_run(broad->shapes->bodies->pool, sort_part, broad, broad->sorter_count);
    return true;
}
