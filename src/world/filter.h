/* The pair filter as a level's checks need it, by ids and with none of the world's records. */
#ifndef P2_WORLD_FILTER_H
#define P2_WORLD_FILTER_H

#include <phys2d/base.h>

/* Whether the layers of two bodies, which must exist, let them hit each other. */
bool p2_may_meet(const phys2d_world *world, phys2d_id a, phys2d_id b);

/* Whether a ball or an outline, which must exist, has a joint. */
bool p2_has_joint(const phys2d_world *world, phys2d_id body);

/* Visits each ball or outline that lies wholly within a filled polygon which it can hit. False if
 * out of memory. */
typedef void p2_buried_visitor(void *context, phys2d_id body, phys2d_id polygon);
bool p2_visit_buried(const phys2d_world *world, p2_buried_visitor *visit, void *context);

#endif
