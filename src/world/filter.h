/* The pair filter as a level's checks need it, by ids and with none of the world's records. */
#ifndef P2_WORLD_FILTER_H
#define P2_WORLD_FILTER_H

#include <phys2d/base.h>

/* Whether the layers of two bodies, which must exist, let them hit each other. */
bool p2_may_meet(const phys2d_world *world, phys2d_id a, phys2d_id b);

#endif
