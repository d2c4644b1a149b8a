/* What an event of two balls will read lies all over memory, and each read leads to the next. So it
 * is fetched in stages, while the events before it are handled. */
#ifndef P2_PREFETCH_H
#define P2_PREFETCH_H

#include "impacts/loop.h"

/* Fewer balls than this, with their grid, stay in the cache. */
enum { P2_CACHED_BALLS = 1 << 12 };

P2_INLINE void p2_prefetch_ball(const struct p2_loop *loop, uint32_t ball, bool searches)
{
    const struct p2_grid *grid = &loop->broad->grid;
    __builtin_prefetch(&loop->bodies->states.at[ball]);
    __builtin_prefetch(&loop->bodies->world->ball_materials.at[ball]);
    __builtin_prefetch(&loop->bodies->slots.at[ball]);
    if (!searches) {
        __builtin_prefetch(&loop->lists.at[ball]);
    } else {
        __builtin_prefetch(&grid->bounds.at[ball]);
        __builtin_prefetch(&grid->keys.at[ball]);
        __builtin_prefetch(&grid->entries.at[ball]);
    }
}

P2_INLINE void p2_prefetch_neighbours(const struct p2_loop *loop, uint32_t ball)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < P2_BATCH; i++)
        p2_prefetch_at(loop->bodies->states.at,
                       loop->lists.at[ball].shapes[i] * sizeof(struct p2_state));
}

/* Where the rows of cells about a ball start, or else their entries. */
P2_INLINE void p2_prefetch_rows(const struct p2_grid *grid, uint32_t ball, bool entries)
{
#pragma GCC unroll 3
    for (uint32_t row = 0; row < 3; row++) {
        const uint32_t *start =
            &grid->starts
                 .at[(grid->keys.at[ball] + (row - 1) * grid->columns - 1) & (grid->cells - 1)];
        if (!entries) {
            __builtin_prefetch(start);
            p2_prefetch_at(start, 3 * sizeof *start);
            continue;
        }
#pragma GCC unroll 2
        for (size_t at = *start; at < *start + P2_BATCH; at += P2_BATCH - 1) {
            __builtin_prefetch(grid->x.at + at);
            __builtin_prefetch(grid->y.at + at);
            __builtin_prefetch(grid->half_widths.at + at);
            __builtin_prefetch(grid->half_heights.at + at);
            p2_prefetch_at(grid->items.at, at * sizeof *grid->items.at);
        }
    }
}

/* Stage 3 is the first, and is meant for an event that is three ahead. */
P2_INLINE void p2_prefetch_stage(const struct p2_loop *loop, size_t ahead, int stage)
{
    if (loop->queue.sorted.count < ahead)
        return;
    const struct p2_prediction *coming = &loop->queue.sorted.at[loop->queue.sorted.count - ahead];
    if (coming->kind != P2_EARLIEST &&
        (coming->kind != P2_TOUCHES || !p2_shape_is_ball(loop->shapes, coming->b)))
        return;
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        uint32_t ball = i ? coming->b : coming->a;
        bool searches = coming->kind != P2_EARLIEST || (i && coming->a == coming->b);
        if (stage == 3)
            p2_prefetch_ball(loop, ball, searches);
        else if (searches)
            p2_prefetch_rows(&loop->broad->grid, ball, stage == 1);
        else if (stage == 1)
            p2_prefetch_neighbours(loop, ball);
    }
}

/* Call this after taking each event, and as `opened` after opening a span. */
P2_INLINE void p2_prefetch_coming(const struct p2_loop *loop, bool opened)
{
    if (loop->bodies->first_outline < P2_CACHED_BALLS)
        return;
    p2_prefetch_stage(loop, 1, opened ? 3 : 1);
    p2_prefetch_stage(loop, 2, opened ? 3 : 2);
    p2_prefetch_stage(loop, 3, 3);
}

#endif
