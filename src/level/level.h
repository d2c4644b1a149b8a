/* What a level holds. */
#ifndef P2_LEVEL_H
#define P2_LEVEL_H

#include "level/buffer.h"
#include "level/build/auto_names.h"
#include "level/by_id.h"
#include "level/measure/tallies.h"
#include "level/rules.h"

#include <phys2d/level.h>

#include <stdatomic.h>

/* Where the text laid a body. `alone` is as in phys2d_origin. */
struct p2_origin {
    phys2d_id id;
    uint32_t key; /* of its name, which no later body may have */
    unsigned line : 31, alone : 1;
};

struct p2_map_lines {
    size_t first, last;
};

/* clang-format off */
#define P2_SCRIPT_ARRAYS(X) \
    X(P2_ARRAY(struct p2_action), actions) /* in the order that they happen */ \
    X(P2_ARRAY(struct p2_origin), origins) /* in order of id */ \
    X(P2_ARRAY(struct p2_map_lines), maps) \
    X(p2_indices, numbered_names) /* sorted keys */ \
    X(P2_ARRAY(struct p2_rule), rules) \
    X(p2_indices, key_rules) /* the first rule of each key */ \
    X(p2_declarations, counters) \
    X(p2_declarations, groups) /* that rules add to */ \
    X(P2_ARRAY(struct p2_label), labels) \
    X(P2_ARRAY(struct p2_plot), plots)

#define P2_LEVEL_ARRAYS(X) \
    X(P2_ARRAY(struct p2_timed_force), forces) \
    X(p2_indices, typed_names) /* keys of those that phys2d_level_act was given */ \
    X(P2_ARRAY(struct p2_rule_state), rule_states) /* in step with script->rules */ \
    X(P2_ARRAY(double), counters) /* in step with script->counters */ \
    X(P2_ARRAY(uint64_t), next_members) /* the next number in each of script->groups */ \
    X(p2_firings, queue) \
    X(P2_ARRAY(struct p2_tally), tallies) /* by slot */
/* clang-format on */

/* What the text said. It never changes once read, so copies of a level share it. */
struct p2_script {
    atomic_size_t users; /* a reference count */
    phys2d_text title, about;
    struct p2_buffer words; /* strings, one after another; the first is empty */
    P2_DECLARE_ARRAYS(P2_SCRIPT_ARRAYS)
    size_t world_line;
    bool walled; /* its world began with walls, whose names stay taken */
    bool watches_events;
    unsigned tallied; /* the P2_TALLY_ bits that its plots need */
    bool follows;
    double view_width;
    size_t next_level;           /* an offset in `words` */
    struct p2_defaults defaults; /* as at the text's end */
};

/* A push, drive or held velocity in progress. */
struct p2_timed_force {
    phys2d_id id;
    phys2d_vec force;
    double period; /* s; 0 if it is steady */
    uint64_t ticks_done, ticks_left;
    double unused; /* the fraction of its last tick that lies past its end */
    enum p2_keyword_id keyword;
};

struct phys2d_level {
    phys2d_world *world;
    struct p2_script *script;
    P2_DECLARE_ARRAYS(P2_LEVEL_ARRAYS)
    double rate;
    bool closed;        /* it has four walls, and no action removes one */
    bool events_queued; /* the rules have seen the events of the last tick */
    bool sample_ended;  /* mean forces begin afresh with the next tick */
    phys2d_id selected;
    phys2d_control control;
    size_t next_action;
    size_t forces_applied; /* in this tick, so that a retried step applies none twice */
    struct p2_namer namer;
    struct p2_game game;
    struct p2_statement action; /* scratch */
};

static inline const char *p2_words_at(const struct p2_script *script, size_t offset)
{
    return offset ? script->words.bytes.at + offset : "";
}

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

/* 0 for such a body. */
static inline size_t p2_line_of(const phys2d_level *level, phys2d_id id)
{
    const struct p2_origin *origin = p2_origin_find(level->script, id);
    return origin ? (size_t)origin->line : 0;
}

#endif
