/* What a level holds. */
#ifndef P2_LEVEL_H
#define P2_LEVEL_H

#include "level/buffer.h"
#include "level/build/auto_names.h"
#include "level/by_id.h"
#include "level/statement.h"

#include <phys2d/level.h>

#include <stdatomic.h>

/* A timed action is stored as text, with its defaults and its name filled in, and parsed when it is
 * due. That takes little memory, and gives timed, typed and saved actions one code path. */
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
    atomic_size_t users; /* a reference count */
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
    size_t forces_applied; /* in this tick, so that a retried step applies none twice */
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

/* A level with no world yet, or NULL. */
phys2d_level *p2_level_new(void);

/* NULL for a body that the text did not lay. */
const struct p2_origin *p2_origin_find(const struct p2_script *script, phys2d_id id);

#endif
