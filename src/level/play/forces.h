/* Actions that last: a push, a drive, or a velocity that is held for a time. */
#ifndef P2_PLAY_FORCES_H
#define P2_PLAY_FORCES_H

#include "level/level.h"

/* These two are false if out of memory. The second may then be called again. */
bool p2_begin_force(phys2d_level *level, const struct p2_statement *action, phys2d_id id);
bool p2_apply_forces(phys2d_level *level);

/* Call this after each tick. */
void p2_expire_forces(phys2d_level *level);

#endif
