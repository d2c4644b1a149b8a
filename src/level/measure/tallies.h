/* What a level adds up for each body from tick to tick: its impacts, and the impulse that gives its
 * mean force. That takes time in every tick, so a level keeps only the tallies that it plots. */
#ifndef P2_TALLIES_H
#define P2_TALLIES_H

#include <phys2d/level.h>

#include <stdbool.h>

enum { P2_TALLY_IMPACTS = 1, P2_TALLY_FORCES = 2 };

struct p2_tally {
    phys2d_id id;
    uint64_t impacts;
    uint64_t ticks;   /* that the body has lived through in the present sample */
    phys2d_vec force; /* N, summed over those ticks; for a link, x is its tension */
};

/* Makes room before a step. False if out of memory. */
bool p2_reserve_tallies(phys2d_level *level);

/* Adds the step that has just been taken. */
void p2_update_tallies(phys2d_level *level);

/* All zeros for a body that has not been through a step. */
struct p2_tally p2_tally_of(const phys2d_level *level, phys2d_id id);

#endif
