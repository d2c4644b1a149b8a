/* What a level needs to know of a world beyond its public calls. */
#ifndef P2_SLOTS_H
#define P2_SLOTS_H

#include <phys2d/body.h>

/* Bodies that exist at once have different slots, all below the count. */
size_t p2_slot_count(const phys2d_world *world);
size_t p2_slot_in(phys2d_id id);

/* How many bodies overlapped a sensor at the end of the last tick. */
size_t p2_count_inside(const phys2d_world *world, phys2d_id sensor);

/* True if a sensor held a body at the end of the last tick, even if either has since gone. */
bool p2_sensors_remember(const phys2d_world *world);

/* Makes the names that the world makes up for a kind, such as ball7, begin above that number. */
void p2_skip_names(phys2d_world *world, phys2d_kind kind, uint32_t number);

#endif
