/* Moving apart bodies that overlap. It changes their paths and not their true velocities, so it
 * throws nothing, and the event loop keeps it from pushing one body through another. */
#ifndef P2_DEPENETRATION_H
#define P2_DEPENETRATION_H

#include "impacts/loop.h"

/* Works on the overlaps that the contacts listed, and makes their bodies pending. */
void p2_depenetrate(struct p2_loop *loop);

#endif
