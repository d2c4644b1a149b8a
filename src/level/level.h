/* What a level holds. */
#ifndef P2_LEVEL_H
#define P2_LEVEL_H

#include "level/build/auto_names.h"
#include "level/by_id.h"
#include "level/statement.h"

#include <stdatomic.h>

/* An action is kept as its own words, with its defaults and its name filled in. So it takes little
 * room, is performed as a typed one is, and is saved as it stands. */
struct p2_action {
    uint64_t tick;
    uint32_t line;
    size_t words; /* an offset in script->words */
};

/* Where the text laid a body. `alone` is as in phys2d_origin. */
struct p2_origin {
    phys2d_id id;
    uint32_t key; /* of its name, which no later body may have */
    unsigned line : 31, alone : 1;
};

struct p2_map_lines {
    size_t first, last;
};

/* What the text said. It never changes once read, so copies of a level share it. */
struct p2_script {
    atomic_size_t users;
    phys2d_text title, about;
    P2_ARRAY(struct p2_action) actions; /* in the order that they happen */
    struct p2_buffer words;
    P2_ARRAY(struct p2_origin) origins; /* in order of id */
    P2_ARRAY(struct p2_map_lines) maps;
    size_t world_line;
    bool walled;                 /* its world began with walls, whose names stay taken */
    p2_indices numbered_names;   /* sorted keys */
    struct p2_defaults defaults; /* as at the text's end */
};

/* A push or drive in progress. */
struct p2_timed_force {
    phys2d_id id;
    phys2d_vec force;
    uint64_t ticks_left;
    enum p2_keyword_id keyword;
};

struct phys2d_level {
    phys2d_world *world;
    struct p2_script *script;
    double rate;
    bool closed; /* it has four walls, and no action removes one */
    phys2d_id selected;
    phys2d_control control;
    size_t next_action;
    P2_ARRAY(struct p2_timed_force) forces;
    size_t forces_applied; /* in this tick, should it have to be tried again */
    struct p2_namer namer;
    p2_indices typed_names;     /* keys of those that phys2d_level_act was given */
    struct p2_statement action; /* scratch */
};

/* A body's record; all zero, with no name, if it has gone. */
static inline phys2d_body p2_body_read(const phys2d_world *world, phys2d_id id)
{
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    (void)phys2d_body_get(world, id, &body);
    return body;
}

/* level.c: a level with no world yet, or NULL. */
phys2d_level *p2_level_new(void);

/* NULL for a body that the text did not lay. */
const struct p2_origin *p2_origin_find(const struct p2_script *script, phys2d_id id);

/* The whole number of ticks nearest to a time. */
uint64_t p2_ticks_in(const phys2d_level *level, double seconds);

/* Parses one of the script's actions. Fails only for lack of memory. */
bool p2_action_parse(const struct p2_script *script, size_t index, struct p2_statement *action);

/* Performs a select statement or action. One without by= leaves the control as it is. */
void p2_select(phys2d_level *level, const struct p2_statement *select, phys2d_id id);

/* targets.c: a ball or an outline that forces can move. */
bool p2_can_be_steered(const phys2d_world *world, phys2d_id id);

/* The first ball that can be steered, from one body on and round again; else any such outline. */
phys2d_id p2_first_to_steer(const phys2d_world *world, phys2d_id from);

/* NAME.0 or NAME.0.0, with which a rope, cloth, grid or map begins; or the zero id. */
phys2d_id p2_first_member(const phys2d_world *world, const char *name);

/* Finds the body that a statement names, or reports that there is none. */
bool p2_find_target(const phys2d_world *world, const struct p2_statement *statement, size_t index,
                    struct p2_report *report, phys2d_id *id);

/* Reports an action that its body could not respond to. */
bool p2_check_target(const phys2d_level *level, const struct p2_statement *action, phys2d_id id,
                     struct p2_report *report);

#endif
