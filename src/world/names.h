/* The names of bodies. Their text lies in one pool, and a hash table with linear probing finds a
 * body by its name, in any case. */
#ifndef P2_NAMES_H
#define P2_NAMES_H

#include "world/world.h"

/* A name that is about to be given. */
struct p2_name {
    char text[PHYS2D_MAX_NAME + 1];
    size_t length;
    uint32_t number; /* in a name such as "ball7" that the world made up; else 0 */
};

/* Takes the wanted name, or for NULL makes one up, and makes room for it. */
phys2d_status p2_name_choose(phys2d_world *world, const char *wanted, phys2d_kind kind,
                             struct p2_name *name);
void p2_name_give(phys2d_world *world, uint32_t slot, const struct p2_name *name);

/* Frees the name for another body. Its text stays in the pool for the events that cite it. */
void p2_name_forget(phys2d_world *world, uint32_t slot);

#endif
