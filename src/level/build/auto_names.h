/* Names for bodies that were given none: ball1, ball2 and so on, skipping those that are taken. */
#ifndef P2_AUTO_NAMES_H
#define P2_AUTO_NAMES_H

#include "base/array.h"
#include "level/grammar.h"

/* A stem is a keyword that lays bodies, up to P2_GRID, or one of these two, for maps. */
enum { P2_PEG_STEM = P2_GRID + 1, P2_GOAL_STEM, P2_STEM_COUNT };

struct p2_namer {
    uint32_t last[P2_STEM_COUNT]; /* every number up to here has been used */
    const p2_indices *taken;      /* sorted keys of the names in the level's text */
    const p2_indices *also_taken; /* keys in any order, or NULL */
};

/* Stands for the part of a name before any dot, in any case. The key of a name such as ball7 is
 * its alone; other names may rarely share one. */
uint32_t p2_name_key(struct p2_span name);

/* True for the key of a name that could be given automatically. */
bool p2_key_is_numbered(uint32_t key);

/* True if the namer has passed this key, or been told of it. */
bool p2_key_is_used(const struct p2_namer *namer, uint32_t key);

void p2_next_name(struct p2_namer *namer, const phys2d_world *world, unsigned stem,
                  char name[P2_NAME_SIZE]);

/* Writes a whole number after a name's end, and returns the new end. */
char *p2_append_index(char *end, const char *before, uint64_t index);

#endif
