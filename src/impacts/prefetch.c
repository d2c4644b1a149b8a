/* In order of time, events leap all over the memory of a large scene. Most are known from the
 * start, so what they will read is fetched ahead. Each stage reads what the one before fetched. */
#include "impacts/prefetch.h"

enum {
    STAGE = 2,      /* events between one stage and the next */
    MAX_FETCHED = 3 /* of a ball's neighbours; few have more */
};

/* With more balls than the first, events fetch their own; with the second, their neighbours too. */
enum { CACHED_BALLS = 4000, FAR_MORE_BALLS = 20000 };

P2_INLINE void fetch_entry(const struct p2_context *ctx, uint32_t index)
{
    if (ctx->lazy)
        __builtin_prefetch(&ctx->state_slots.at[index]);
    if (ctx->loop.neighbour_lists.count > 0)
        __builtin_prefetch(&ctx->loop.neighbour_lists.at[index]);
}

P2_INLINE void fetch_body(const struct p2_context *ctx, uint32_t index)
{
    if (p2_state_is_filled(ctx, index)) {
        p2_fetch_state(p2_state_at(ctx, index));
    } else {
        __builtin_prefetch(p2_unfilled_ball(ctx, index));
        __builtin_prefetch(p2_properties_of(ctx->world, p2_unfilled_ball(ctx, index)));
    }
}

P2_INLINE void fetch_neighbours_entries(const struct p2_context *ctx, uint32_t index)
{
    for (size_t i = 0; i < MAX_FETCHED; i++)
        __builtin_prefetch(
            &ctx->state_slots.at[p2_neighbour(ctx->loop.neighbour_lists.at, index, i)]);
}

P2_INLINE void fetch_neighbours(const struct p2_context *ctx, uint32_t index)
{
    for (size_t i = 0; i < MAX_FETCHED; i++)
        p2_fetch_course(ctx, p2_neighbour(ctx->loop.neighbour_lists.at, index, i));
}

/* The two that an event some stages ahead is likely to fill. */
P2_INLINE void fetch_vacant_states(const struct p2_context *ctx)
{
    size_t first = ctx->filled + 3 * (size_t)STAGE;
    if (first + 1 < ctx->states.count) {
        p2_fetch_state(&ctx->states.at[first]);
        p2_fetch_state(&ctx->states.at[first + 1]);
    }
}

static inline uint32_t second_ball(const struct p2_prediction *event)
{
    return event->b & P2_OBSTACLE_KEY ? event->a : event->b;
}

void p2_fetch_ahead(struct p2_context *ctx)
{
    struct p2_event_loop *loop = &ctx->loop;
    const p2_predictions *waiting = &loop->queue.waiting;
    if (ctx->states.count <= CACHED_BALLS)
        return;
    for (; loop->fetched < loop->queue.next && loop->fetched + 3 * (size_t)STAGE < waiting->count;
         loop->fetched++) {
        const struct p2_prediction *near = &waiting->at[loop->fetched + STAGE];
        const struct p2_prediction *middle = near + STAGE, *far = middle + STAGE;
        fetch_entry(ctx, far->a);
        fetch_entry(ctx, second_ball(far));
        fetch_body(ctx, middle->a);
        fetch_body(ctx, second_ball(middle));
        if (!ctx->lazy || loop->neighbour_lists.count <= FAR_MORE_BALLS)
            continue;
        fetch_vacant_states(ctx);
        fetch_neighbours_entries(ctx, middle->a);
        fetch_neighbours_entries(ctx, second_ball(middle));
        fetch_neighbours(ctx, near->a);
        fetch_neighbours(ctx, second_ball(near));
    }
}
