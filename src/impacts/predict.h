/* Predicting the next event of a pair, and of a body whose path has changed. */
#ifndef P2_PREDICT_H
#define P2_PREDICT_H

#include "impacts/loop.h"

enum p2_watch {
    P2_FOR_TOUCH,
    P2_FOR_PENETRATION, /* the pair may sink by its allowance */
    P2_FOR_GRAZING,     /* the same, but short intervals do not lessen the allowance */
    P2_FOR_CRUSHING     /* it is the solver's contact, and may sink nearly to the greatest depth */
};

P2_INLINE uint32_t p2_shape_stamp(const struct p2_shapes *shapes, uint32_t shape)
{
    struct p2_carriers carriers = p2_carriers_of(shapes, shape);
    const struct p2_state *states = shapes->bodies->states.at;
    return states[carriers.first].changes +
           (carriers.second != carriers.first ? states[carriers.second].changes : 0);
}

/* No event is predicted before `earliest`. */
void p2_predict_pair(struct p2_loop *loop, struct p2_shape_pair both, enum p2_watch watch,
                     double earliest);

/* The same for a touch from now on, with a fast path for two balls. */
void p2_predict_touch(struct p2_loop *loop, struct p2_shape_pair both);

/* Predicts when a shape touches one that its bound overlaps. */
void p2_predict_neighbour(struct p2_loop *loop, uint32_t shape, uint32_t other);

/* Predicts for a ball that has just ceased to be caged. */
void p2_predict_uncaged(struct p2_loop *loop, uint32_t ball);

/* Caged balls are left out of these, since they predict for themselves. */
void p2_predict_free_pairs(struct p2_loop *loop, const p2_shape_pairs *pairs);

/* Predicts when a body's path runs out, and when it reaches a sink. */
void p2_predict_alone(struct p2_loop *loop, uint32_t body);

/* Call this before changing a body's path: it voids the body's predictions and makes it pending. */
void p2_will_change(struct p2_loop *loop, uint32_t body);

/* Predicts anew for the pending bodies. */
void p2_predict_pending(struct p2_loop *loop);

/* Predicts for the bodies that the solver has taken out of their first bounds, but only the pairs
 * that were not listed at the start of the tick. */
void p2_predict_strayed(struct p2_loop *loop, const struct p2_group *group);

#endif
