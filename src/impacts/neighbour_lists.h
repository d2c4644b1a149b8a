/* Neighbour lists (Verlet, 1967) for the balls of a dense gas, each with one event in the queue
 * (Lubachevsky, 1991).
 *
 * A caged ball is struck many times before it has gone its own radius. Its cage is a circle about
 * where it is, and its bound the box about that, whatever its path. It lists the shapes that may
 * reach it there. After an impact it needs no search, and queues only the earliest of its events.
 */
#ifndef P2_NEIGHBOUR_LISTS_H
#define P2_NEIGHBOUR_LISTS_H

#include "impacts/loop.h"

/* Makes the lists from the broad phase's pairs, before anything is predicted. */
void p2_make_lists(struct p2_loop *loop);

/* Adds a shape to a caged ball's list, unless it is there. */
void p2_list_neighbour(struct p2_loop *loop, uint32_t ball, uint32_t shape);

/* Predicts for a caged ball. If anything but gravity moves it, or it has too many neighbours, it
 * is caged no longer. */
void p2_predict_caged(struct p2_loop *loop, uint32_t ball);

/* The same for one ball and then another, but faster. */
void p2_predict_both_caged(struct p2_loop *loop, uint32_t a, uint32_t b);

/* Whether an event of the kind P2_EARLIEST is an impact that is still to happen. */
static inline bool p2_is_impact(const struct p2_loop *loop, const struct p2_prediction *earliest)
{
    return earliest->b != earliest->a &&
           loop->bodies->states.at[earliest->b].changes == loop->lists.at[earliest->a].stamp;
}

/* Predicts again for a ball whose P2_EARLIEST event has left the queue and changed no path. If that
 * impact is still to happen, it becomes an ordinary prediction, as do all others of the ball. */
void p2_follow_up(struct p2_loop *loop, struct p2_prediction earliest);

#endif
