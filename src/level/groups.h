/* Groups. A group is nothing but a name: its members are the bodies whose names go on from it with
 * a dot. So a grid is still a group after it has been saved ball by ball. */
#ifndef P2_GROUPS_H
#define P2_GROUPS_H

#include "level/level.h"

/* These two ignore the case of ASCII letters, as the world does. The NULL name of a body that has
 * gone is no member. */
bool p2_same_name(const char *a, const char *b);
bool p2_is_member(const char *name, const char *group);

/* The next member after a body, in the order of adding; start from the zero id. */
phys2d_id p2_next_member(const phys2d_world *world, const char *group, phys2d_id after);

/* NAME.0 or NAME.0.0, with which a rope, cloth, grid or map begins; or the zero id. */
phys2d_id p2_first_member(const phys2d_world *world, const char *name);

/* That, or else any member that is left. */
phys2d_id p2_any_member(const phys2d_world *world, const char *group);

/* The index of the counter or group of that name, or P2_NONE. */
uint32_t p2_find_declared(const struct p2_script *script, const p2_declarations *list,
                          const char *name);

/* For a name such as drop.7 or drop.7.2, where rules add to "drop": the index of that group, and
 * the 7. Otherwise P2_NONE. */
uint32_t p2_find_maker(const struct p2_script *script, const char *name, uint64_t *number);

/* Names what a rule's action adds, from a number on. Returns how many numbers that takes. */
uint64_t p2_number_members(struct p2_statement *action, uint64_t first);

#endif
