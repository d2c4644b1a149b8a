#include "collision/overflow_grid.h"

static double width_of(const struct p2_overflow *overflow, uint32_t level)
{
    return overflow->finest * (double)((uint64_t)1 << 2 * level);
}

static int64_t line_of(double place, double width)
{
    return (int64_t)floor(p2_clamp(place / width, -0x1p60, 0x1p60));
}

static uint64_t cell_of(uint32_t level, int64_t column, int64_t row)
{
    return ((uint64_t)column * 0x9e3779b97f4a7c15U + (uint64_t)row) * 0xd6e8feb86659fd93U + level;
}

static uint32_t *bucket_of(const struct p2_overflow *overflow, uint64_t cell)
{
    return &overflow->buckets.at[((cell >> 40) + cell) & (overflow->buckets.count - 1)];
}

bool p2_overflow_reset(struct p2_overflow *overflow, double finest, size_t states)
{
    for (size_t i = 0; i < overflow->entries.count; i++)
        *bucket_of(overflow, overflow->entries.at[i].cell) = P2_NONE;
    overflow->entries.count = overflow->levels = 0;
    overflow->finest = finest;
    p2_fill_bytes(overflow->population, 0, sizeof overflow->population);

    size_t buckets = 16;
    while (buckets < states)
        buckets *= 2;
    if (buckets != overflow->buckets.count) {
        if (!P2_RESIZE(overflow->buckets, buckets))
            return false;
        P2_FILL_NONE(overflow->buckets);
    }
    return P2_RESIZE(overflow->entry_of, states) && P2_RESERVE(overflow->entries, states);
}

static void house(struct p2_overflow *overflow, uint32_t index, struct p2_circle circle)
{
    uint32_t level = 0;
    while (level + 1 < P2_OVERFLOW_LEVELS && 2 * circle.radius > width_of(overflow, level))
        level++;
    double width = width_of(overflow, level);
    struct p2_entry *entry = &overflow->entries.at[index];
    entry->circle = circle;
    entry->level = level;
    entry->cell = cell_of(level, line_of(circle.centre.x, width), line_of(circle.centre.y, width));
    entry->next = *bucket_of(overflow, entry->cell);
    *bucket_of(overflow, entry->cell) = index;
    overflow->population[level]++;
    overflow->levels = level < overflow->levels ? overflow->levels : level + 1;
}

void p2_overflow_add(struct p2_overflow *overflow, uint32_t body_state, struct p2_circle circle)
{
    uint32_t index = (uint32_t)overflow->entries.count++;
    overflow->entries.at[index].body_state = body_state;
    overflow->entry_of.at[body_state] = index;
    house(overflow, index, circle);
}

void p2_overflow_move(struct p2_overflow *overflow, uint32_t body_state, struct p2_circle circle)
{
    uint32_t index = overflow->entry_of.at[body_state];
    const struct p2_entry *entry = &overflow->entries.at[index];
    uint32_t *link = bucket_of(overflow, entry->cell);
    while (*link != index)
        link = &overflow->entries.at[*link].next;
    *link = entry->next;
    overflow->population[entry->level]--;
    house(overflow, index, circle);
}

static void note_if_near(const struct p2_entry *entry, struct p2_circle circle, p2_indices *found)
{
    double reach = entry->circle.radius + circle.radius;
    if (vec_length_squared(vec_sub(entry->circle.centre, circle.centre)) <= reach * reach)
        found->at[found->count++] = entry->body_state;
}

static void search_level(const struct p2_overflow *overflow, uint32_t level,
                         struct p2_circle circle, p2_indices *found)
{
    double width = width_of(overflow, level), reach = circle.radius + width / 2;
    int64_t left = line_of(circle.centre.x - reach, width);
    int64_t right = line_of(circle.centre.x + reach, width);
    int64_t top = line_of(circle.centre.y + reach, width);
    for (int64_t row = line_of(circle.centre.y - reach, width); row <= top; row++) {
        for (int64_t column = left; column <= right; column++) {
            uint64_t cell = cell_of(level, column, row);
            for (uint32_t i = *bucket_of(overflow, cell); i != P2_NONE;
                 i = overflow->entries.at[i].next)
                if (overflow->entries.at[i].cell == cell)
                    note_if_near(&overflow->entries.at[i], circle, found);
        }
    }
}

void p2_overflow_search(const struct p2_overflow *overflow, struct p2_circle circle,
                        p2_indices *found)
{
    /* Where a level has more cells to visit than the overflow grid has entries, ask the entries. */
    uint32_t level = 0, below = 0;
    for (; level < overflow->levels; below += overflow->population[level++]) {
        double across = 2 * circle.radius / width_of(overflow, level) + 2;
        if (across * across < (double)overflow->entries.count)
            break;
    }
    for (size_t i = 0; below > 0 && i < overflow->entries.count; i++)
        if (overflow->entries.at[i].level < level)
            note_if_near(&overflow->entries.at[i], circle, found);
    for (; level < overflow->levels; level++)
        if (overflow->population[level])
            search_level(overflow, level, circle, found);
}

void p2_overflow_free(struct p2_overflow *overflow)
{
    P2_FREE(overflow->entries);
    P2_FREE(overflow->buckets);
    P2_FREE(overflow->entry_of);
}
