/* Showing the bodies' paths to the sensors, one piece at a time. */
#ifndef P2_SENSING_H
#define P2_SENSING_H

#include "motion/bodies.h"

bool p2_sense_piece(struct p2_bodies *bodies, uint32_t body, double time);

/* Call this before a body's path changes at `time`, and at the end of the tick. False if out of
 * memory. */
static inline bool p2_sense_until(struct p2_bodies *bodies, uint32_t body, double time)
{
    return bodies->sensed_until.count == 0 || p2_sense_piece(bodies, body, time);
}

/* Reports that a ball which sank at the very end of the tick has left every other sensor. Call it
 * after p2_sense_finish, which makes room for that. */
void p2_leave_with_sunk_balls(const struct p2_bodies *bodies);

#endif
