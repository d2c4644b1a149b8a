/* Finding the body that a statement names, and checking that it can respond to the action. */
#ifndef P2_TARGETS_H
#define P2_TARGETS_H

#include "level/level.h"
#include "level/report.h"

/* True for a ball or an outline that forces can move. */
bool p2_can_be_steered(const phys2d_world *world, phys2d_id id);

/* The first ball that can be steered, searching from one body and wrapping round; else any such
 * outline. */
phys2d_id p2_first_to_steer(const phys2d_world *world, phys2d_id from);

/* False if the body has gone. */
bool p2_copy_name(const phys2d_world *world, phys2d_id id, char name[P2_NAME_SIZE]);

/* Finds the body that a statement names, or reports that there is none. */
bool p2_find_target(const phys2d_world *world, const struct p2_statement *statement, size_t index,
                    struct p2_report *report, phys2d_id *id);

/* Reports that no body has a name, with the likeliest one that was meant. */
bool p2_fail_unknown_body(const phys2d_world *world, const char *name, const char *at,
                          struct p2_report *report);

/* Finds a counter, or reports that there is none. */
bool p2_find_counter(const struct p2_script *script, const char *name, const char *at,
                     struct p2_report *report, uint32_t *index);

/* Reports a link or joint that cannot join the bodies it names, as far as they exist. Any other
 * statement passes. */
bool p2_check_joined_bodies(const phys2d_world *world, const struct p2_statement *link,
                            struct p2_report *report);

/* Reports a body that cannot take the first or second place in an event. The zero id passes. The
 * body may stand for a group, whose other members need not be fixed if it is. */
bool p2_check_event_body(const phys2d_world *world, enum p2_trigger trigger, size_t place,
                         phys2d_id id, bool is_group, const char *at, struct p2_report *report);

/* Reports an action that its body could not respond to. */
bool p2_check_target(const phys2d_level *level, const struct p2_statement *action, phys2d_id id,
                     struct p2_report *report);

/* The same for a group that has members, of which one that can respond is enough. */
bool p2_check_group(const phys2d_level *level, const struct p2_statement *action,
                    struct p2_report *report);

#endif
