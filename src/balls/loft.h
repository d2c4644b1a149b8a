/* The loft: envelopes that the grid cannot hold, because they are large or have strayed.
 * It is a hash of grids, each with cells four times as wide as the last. */
#ifndef P2_LOFT_H
#define P2_LOFT_H

#include "balls/track.h"

enum { P2_LOFT_LEVELS = 32 };

struct p2_lodger {
    struct p2_circle circle;
    uint32_t track;
    uint32_t level;
    uint64_t cell; /* a hash of its level, column and row */
    uint32_t next; /* in its bucket */
};

struct p2_loft {
    double finest; /* m across a cell of the first level */
    P2_ARRAY(struct p2_lodger) lodgers;
    p2_indices buckets;
    p2_indices lodger_of; /* by track, for those that are in */
    uint32_t population[P2_LOFT_LEVELS];
    uint32_t levels; /* how many have been used */
};

/* Empties the loft for that many tracks. False if out of memory. */
bool p2_loft_reset(struct p2_loft *loft, double finest, size_t tracks);

void p2_loft_add(struct p2_loft *loft, uint32_t track, struct p2_circle circle);
void p2_loft_move(struct p2_loft *loft, uint32_t track, struct p2_circle circle);

/* Appends the tracks whose envelopes meet a circle, for which there must be room. */
void p2_loft_search(const struct p2_loft *loft, struct p2_circle circle, p2_indices *found);

void p2_loft_free(struct p2_loft *loft);

#endif
