/* Adding the bodies that a statement describes to a world. */
#ifndef P2_SPAWN_H
#define P2_SPAWN_H

#include "geometry/vec.h"
#include "level/level.h"
#include "level/report.h"

struct p2_spawner {
    phys2d_world *world;
    phys2d_settings settings;
    bool closed;  /* centres must lie within the walls */
    bool dry_run; /* the bodies are for later, when others will be elsewhere */
    const struct p2_script *script;
    const struct p2_statement *statement; /* it has its name, unless it is a map */
    struct p2_report *report;
};

struct p2_spawner p2_spawner_for(const phys2d_level *level, const struct p2_statement *statement,
                                 struct p2_report *report);

/* All of these are false after reporting why, and then may have added some of their bodies. */

/* Adds the bodies of any statement but a map. */
bool p2_spawn(const struct p2_spawner *spawner);

/* Adds one body, and stores its id unless that is NULL. */
bool p2_spawn_body(const struct p2_spawner *spawner, const phys2d_body *body, phys2d_id *id);

/* Reports a name that a rope, cloth, grid or map would share with another statement. The world
 * cannot tell, since it knows only the members' names. */
bool p2_check_group_names(const struct p2_spawner *spawner);

/* Reports a centre that would lie outside the walls. */
bool p2_check_inside(const struct p2_spawner *spawner, const phys2d_body *body, vec centre);

/* Adds the bodies that a statement lays to *total, or reports that they would pass the limit. */
bool p2_count_bodies(const struct p2_statement *statement, size_t *total, struct p2_report *report);

/* Removes every body that was added after `last`. */
void p2_remove_after(phys2d_world *world, phys2d_id last);

#endif
