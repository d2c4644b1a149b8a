/* How finely an island is stepped. It takes the substeps that its own loads and speeds ask for, so
 * nothing outside it changes them. */
#ifndef P2_PACE_H
#define P2_PACE_H

#include "solver/islands.h"

/* A tick is cut into intervals, and the solver gives each body a new path for each. An interval is
 * a slice or two, or a single substep in an island that is bouncy or springy: a path then has the
 * true velocity at every moment, so an impact on it is exact. */
struct p2_pace {
    uint32_t slices, intervals;
    uint32_t rounds, substeps; /* in an interval, and in a round */
    bool is_pile;              /* see P2_DEEP_PILE_RATE */
};

/* A pace is a number of slices and one of these. A large island runs the
 * narrow phase only once in an interval, which is a slice for a pile and up to two for a cloth. */
enum {
    P2_BY_ROUNDS,
    P2_BY_SUBSTEPS,
    P2_AS_CLOTH,
    P2_AS_PILE,
    P2_MANNERS,
    P2_PACES = 12 * P2_MANNERS
};

struct p2_pace p2_pace_of(uint32_t pace);

/* Sets each island's pace, and counts its substeps. */
void p2_choose_paces(struct p2_islands *islands, struct p2_bodies *bodies);

#endif
