#include "level/slots.h"
#include "world/sensors.h"

size_t p2_slot_count(const phys2d_world *world)
{
    return world->bodies.count;
}

size_t p2_slot_in(phys2d_id id)
{
    return (uint32_t)id.bits;
}

size_t p2_count_inside(const phys2d_world *world, phys2d_id sensor)
{
    size_t count = 0;
    for (size_t i = 0; i < world->sensor_overlaps.count; i++)
        count += world->sensor_overlaps.at[i].sensor == p2_slot_in(sensor);
    return count;
}

bool p2_sensors_remember(const phys2d_world *world)
{
    return world->sensor_overlaps.count > 0 || world->pending_leaves.count > 0;
}

void p2_skip_names(phys2d_world *world, phys2d_kind kind, uint32_t number)
{
    if (world->name_counters[kind] < number)
        world->name_counters[kind] = number;
}
