/* A joint that strikes its min or max, or a slack link that comes taut, does so in an impact with
 * no bounce. The solver ignores the limit while the bodies close on it, and holds it afterwards.
 * That takes a group whose intervals are single substeps. In any other, the solver stops them. */
#ifndef P2_LIMITS_H
#define P2_LIMITS_H

#include "impacts/loop.h"

/* Lists the limits of each such group, at the start of a tick. */
void p2_list_limits(struct p2_loop *loop);

/* Marks those that the solver is to ignore in the group's next interval. */
void p2_take_limits(struct p2_loop *loop, uint32_t pace);

/* Predicts for those, once the solver has advanced. */
void p2_predict_taken_limits(struct p2_loop *loop, uint32_t pace);

/* Predicts for the limits of a body whose path has changed. */
void p2_predict_limits(struct p2_loop *loop, uint32_t body);

/* The sum of the changes of a limit's bodies. */
uint32_t p2_limit_stamp(const struct p2_bodies *bodies, struct p2_limit limit);

/* Resolves a P2_REACHES_LIMIT event. */
void p2_strike_limit(struct p2_loop *loop, struct p2_limit limit);

#endif
