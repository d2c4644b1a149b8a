#include "balls/loft.h"

static double width_of(const struct p2_loft *loft, uint32_t level)
{
    return loft->finest * (double)((uint64_t)1 << 2 * level);
}

static int64_t line_of(double place, double width)
{
    return (int64_t)floor(p2_clamp(place / width, -0x1p60, 0x1p60));
}

static uint64_t cell_of(uint32_t level, int64_t column, int64_t row)
{
    return ((uint64_t)column * 0x9e3779b97f4a7c15U + (uint64_t)row) * 0xd6e8feb86659fd93U + level;
}

static uint32_t *bucket_of(const struct p2_loft *loft, uint64_t cell)
{
    return &loft->buckets.at[((cell >> 40) + cell) & (loft->buckets.count - 1)];
}

bool p2_loft_reset(struct p2_loft *loft, double finest, size_t tracks)
{
    for (size_t i = 0; i < loft->lodgers.count; i++)
        *bucket_of(loft, loft->lodgers.at[i].cell) = P2_NONE;
    loft->lodgers.count = loft->levels = 0;
    loft->finest = finest;
    p2_fill_bytes(loft->population, 0, sizeof loft->population);

    size_t buckets = 16;
    while (buckets < tracks)
        buckets *= 2;
    if (buckets != loft->buckets.count) {
        if (!P2_RESIZE(loft->buckets, buckets))
            return false;
        P2_FILL_NONE(loft->buckets);
    }
    return P2_RESIZE(loft->lodger_of, tracks) && P2_RESERVE(loft->lodgers, tracks);
}

static void house(struct p2_loft *loft, uint32_t index, struct p2_circle circle)
{
    uint32_t level = 0;
    while (level + 1 < P2_LOFT_LEVELS && 2 * circle.radius > width_of(loft, level))
        level++;
    double width = width_of(loft, level);
    struct p2_lodger *lodger = &loft->lodgers.at[index];
    lodger->circle = circle;
    lodger->level = level;
    lodger->cell = cell_of(level, line_of(circle.centre.x, width), line_of(circle.centre.y, width));
    lodger->next = *bucket_of(loft, lodger->cell);
    *bucket_of(loft, lodger->cell) = index;
    loft->population[level]++;
    loft->levels = level < loft->levels ? loft->levels : level + 1;
}

void p2_loft_add(struct p2_loft *loft, uint32_t track, struct p2_circle circle)
{
    uint32_t index = (uint32_t)loft->lodgers.count++;
    loft->lodgers.at[index].track = track;
    loft->lodger_of.at[track] = index;
    house(loft, index, circle);
}

void p2_loft_move(struct p2_loft *loft, uint32_t track, struct p2_circle circle)
{
    uint32_t index = loft->lodger_of.at[track];
    const struct p2_lodger *lodger = &loft->lodgers.at[index];
    uint32_t *link = bucket_of(loft, lodger->cell);
    while (*link != index)
        link = &loft->lodgers.at[*link].next;
    *link = lodger->next;
    loft->population[lodger->level]--;
    house(loft, index, circle);
}

static void note_if_near(const struct p2_lodger *lodger, struct p2_circle circle, p2_indices *found)
{
    double reach = lodger->circle.radius + circle.radius;
    if (vec_square(vec_sub(lodger->circle.centre, circle.centre)) <= reach * reach)
        found->at[found->count++] = lodger->track;
}

static void search_level(const struct p2_loft *loft, uint32_t level, struct p2_circle circle,
                         p2_indices *found)
{
    double width = width_of(loft, level), reach = circle.radius + width / 2;
    int64_t left = line_of(circle.centre.x - reach, width);
    int64_t right = line_of(circle.centre.x + reach, width);
    int64_t top = line_of(circle.centre.y + reach, width);
    for (int64_t row = line_of(circle.centre.y - reach, width); row <= top; row++) {
        for (int64_t column = left; column <= right; column++) {
            uint64_t cell = cell_of(level, column, row);
            for (uint32_t i = *bucket_of(loft, cell); i != P2_NONE; i = loft->lodgers.at[i].next)
                if (loft->lodgers.at[i].cell == cell)
                    note_if_near(&loft->lodgers.at[i], circle, found);
        }
    }
}

void p2_loft_search(const struct p2_loft *loft, struct p2_circle circle, p2_indices *found)
{
    /* Where a level has more cells to visit than the loft has lodgers, ask the lodgers. */
    uint32_t level = 0, below = 0;
    for (; level < loft->levels; below += loft->population[level++]) {
        double across = 2 * circle.radius / width_of(loft, level) + 2;
        if (across * across < (double)loft->lodgers.count)
            break;
    }
    for (size_t i = 0; below > 0 && i < loft->lodgers.count; i++)
        if (loft->lodgers.at[i].level < level)
            note_if_near(&loft->lodgers.at[i], circle, found);
    for (; level < loft->levels; level++)
        if (loft->population[level])
            search_level(loft, level, circle, found);
}

void p2_loft_free(struct p2_loft *loft)
{
    P2_FREE(loft->lodgers);
    P2_FREE(loft->buckets);
    P2_FREE(loft->lodger_of);
}
