/* Performing one action that has been parsed and checked. */
#ifndef P2_ACTIONS_H
#define P2_ACTIONS_H

#include "level/build/spawn.h"

/* Performs any action. If what it names has gone, or cannot respond, it does nothing. False if out
 * of memory, and then nothing has changed. */
bool p2_perform(phys2d_level *level, const struct p2_statement *action, bool on_group);

/* Adds all of an action's bodies or none, and stores the id of the first. */
bool p2_add_bodies(phys2d_level *level, const struct p2_spawner *spawner, phys2d_id *first);

/* Performs a select statement or action. One without by= leaves the control as it is. */
void p2_select(phys2d_level *level, const struct p2_statement *select, phys2d_id id);

/* If the selected ball has gone, selects the first from `next`, which followed it. */
void p2_update_selection(phys2d_level *level, phys2d_id next);

#endif
