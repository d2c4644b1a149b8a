/* Playing a level: its timed actions, and those that a program gives as it runs. */
#ifndef P2_PLAY_H
#define P2_PLAY_H

#include "level/level.h"

/* The whole number of ticks nearest to a time. */
uint64_t p2_ticks_in(const phys2d_level *level, double seconds);

/* Parses one of the script's actions. Fails only for lack of memory. */
bool p2_action_parse(const struct p2_script *script, size_t index, struct p2_statement *action);

/* Performs a select statement or action. One without by= leaves the control as it is. */
void p2_select(phys2d_level *level, const struct p2_statement *select, phys2d_id id);

#endif
