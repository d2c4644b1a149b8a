/* Playing a level: its rules, its timed actions, and those that a program gives as it runs. */
#ifndef P2_PLAY_H
#define P2_PLAY_H

#include "level/level.h"

/* The whole number of ticks nearest to a time. */
uint64_t p2_ticks_in(const phys2d_level *level, double seconds);

/* Parses one of the script's actions. Fails only for lack of memory. */
bool p2_action_parse(const struct p2_script *script, const struct p2_action *stored,
                     struct p2_statement *action);

/* Puts a body's name wherever a rule's action says "it". False if it does and that body has gone.
 */
bool p2_resolve_it(const phys2d_world *world, struct p2_statement *action, phys2d_id it);

#endif
