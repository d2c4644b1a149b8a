/* What the tests of balls and of links share. */
#ifndef PROBE_H
#define PROBE_H

#include "support/check.h"
#include "support/watch.h"

#include <math.h>

/* A level's lines for a world with nothing in it, and for balls that keep all their energy. */
#define SPACE "world 100 100 walls=off\n"
#define ELASTIC "default ball bounce=1 friction=0\ndefault grid bounce=1 friction=0\n"

void check_vec(const char *file, int line, const char *what, phys2d_vec value, phys2d_vec right,
               double tolerance);

#define CHECK_VEC(value, x, y, tolerance)                                                          \
    check_vec(__FILE__, __LINE__, #value, (value), (phys2d_vec){(x), (y)}, (tolerance))

/* Steps for a time, and tells how a body then moves. */
phys2d_motion motion_after(phys2d_level *level, double seconds, const char *name);

/* How NAME.index of a grid moves. */
phys2d_motion motion_in_grid(const phys2d_level *level, const char *name, int index);

/* Steps until a tick has an event of that kind, which must come within a time. */
phys2d_event await_event(phys2d_level *level, phys2d_event_kind kind, double seconds);

/* Steps for a time, and fails if a ball's state is ever not finite, or its centre meets a fixed
 * segment on the straight line from where it was a tick before. That line stands for the ball's
 * path only where the segments enclose convex rooms, as the walls do. */
void run_confined(phys2d_level *level, double seconds);

#endif
