/* A hierarchical hash grid for the swept bounds that the uniform grid cannot hold, because they are
 * large or have left their cell. Each level has cells four times as wide as the last. */
#ifndef P2_OVERFLOW_GRID_H
#define P2_OVERFLOW_GRID_H

#include "solver/body_state.h"

enum { P2_OVERFLOW_LEVELS = 32 };

struct p2_entry {
    struct p2_circle circle;
    uint32_t body_state;
    uint32_t level;
    uint64_t cell; /* a hash of its level, column and row */
    uint32_t next; /* in its bucket */
};

struct p2_overflow {
    double finest; /* m across a cell of the first level */
    P2_ARRAY(struct p2_entry) entries;
    p2_indices buckets;
    p2_indices entry_of; /* by body state, for those that are in */
    uint32_t population[P2_OVERFLOW_LEVELS];
    uint32_t levels; /* how many have been used */
};

/* Empties the overflow grid for that many body states. False if out of memory. */
bool p2_overflow_reset(struct p2_overflow *overflow, double finest, size_t states);

void p2_overflow_add(struct p2_overflow *overflow, uint32_t body_state, struct p2_circle circle);
void p2_overflow_move(struct p2_overflow *overflow, uint32_t body_state, struct p2_circle circle);

/* Appends the body states whose swept bounds meet a circle, for which there must be room. */
void p2_overflow_search(const struct p2_overflow *overflow, struct p2_circle circle,
                        p2_indices *found);

void p2_overflow_free(struct p2_overflow *overflow);

#endif
