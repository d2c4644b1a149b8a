/* Neighbour lists (Verlet, 1967) for the balls of a dense gas, each with one event in the queue
 * (Lubachevsky, 1991).
 *
 * A caged ball is struck many times before it has gone its own radius. Its bound is therefore a
 * box about where it is, whatever its path, and it lists the shapes whose bounds overlap that box.
 * After an impact it needs no search, and queues only the earliest of its events. */
#ifndef P2_NEIGHBOUR_LISTS_H
#define P2_NEIGHBOUR_LISTS_H

#include "impacts/loop.h"

/* Makes the lists from the broad phase's pairs, before anything is predicted. */
void p2_make_lists(struct p2_loop *loop);

/* Adds a shape to a caged ball's list, unless it is there. */
void p2_list_neighbour(struct p2_loop *loop, uint32_t ball, uint32_t shape);

/* Predicts for a caged ball. If anything but gravity moves it, or it has too many neighbours,
 * this is false, and the ball is no longer caged. */
bool p2_predict_listed(struct p2_loop *loop, uint32_t ball);

/* Whether an event of the kind P2_EARLIEST is an impact that is still to happen. */
static inline bool p2_is_impact(const struct p2_loop *loop, const struct p2_prediction *earliest)
{
    return earliest->b != P2_NONE &&
           loop->bodies->states.at[earliest->b].changes == loop->lists.at[earliest->a].stamp;
}

/* What an event of the kind P2_EARLIEST will read lies all over memory. The first of these fetches
 * what its own fields lead to, and the second, called later, what the lists do. */
P2_INLINE void p2_prefetch_listed(const struct p2_loop *loop, const struct p2_prediction *earliest)
{
    const uint32_t both[] = {earliest->a, earliest->b == P2_NONE ? earliest->a : earliest->b};
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        __builtin_prefetch(&loop->lists.at[both[i]]);
        __builtin_prefetch(&loop->bodies->states.at[both[i]]);
        __builtin_prefetch(&loop->bodies->world->ball_materials.at[both[i]]);
        __builtin_prefetch(&loop->bodies->slots.at[both[i]]);
    }
}

/* A neighbour that is no ball gives an address beyond the array, so the sum is of integers. */
P2_INLINE void p2_prefetch_neighbours(const struct p2_loop *loop, uint32_t ball)
{
    const struct p2_neighbour_list *list = &loop->lists.at[ball];
#pragma GCC unroll 12
    for (size_t i = 0; i < P2_MAX_NEIGHBOURS; i++)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        __builtin_prefetch((const void *)((uintptr_t)loop->bodies->states.at +
                                          (uintptr_t)list->shapes[i] * sizeof(struct p2_state)));
}

/* Predicts again for a ball whose P2_EARLIEST event has left the queue and changed no path. If that
 * impact is still to happen, it becomes an ordinary prediction, as do all others of the ball. */
void p2_follow_up(struct p2_loop *loop, struct p2_prediction earliest);

#endif
