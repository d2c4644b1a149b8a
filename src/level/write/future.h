/* Saving what is still to come: timed actions, rules and plots. A line that names a body which has
 * gone for good is left out, since it would do nothing and the name would not be known. */
#ifndef P2_FUTURE_H
#define P2_FUTURE_H

#include "level/write/writer.h"

void p2_write_future(struct p2_writer *writer, const phys2d_level *level);

#endif
