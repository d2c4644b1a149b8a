/* What happened in the last tick. */
#include "base/record.h"
#include "physics/world.h"

bool p2_event_add(phys2d_world *world, phys2d_event_kind kind, double time, uint32_t a, uint32_t b,
                  vec point, double impulse)
{
    return P2_PUSH(world->events, (struct p2_event){.time = time,
                                                    .impulse = impulse,
                                                    .point = point,
                                                    .a = p2_id_of(world, a),
                                                    .b = p2_id_of(world, b),
                                                    .a_name = world->bodies.at[a].name,
                                                    .b_name = world->bodies.at[b].name,
                                                    .kind = kind,
                                                    .serial = (uint32_t)world->events.count});
}

static int by_time(const void *first, const void *second, const void *context)
{
    const struct p2_event *a = first, *b = second;
    (void)context;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

void p2_sort_events(phys2d_world *world)
{
    for (size_t i = 1; i < world->events.count; i++) {
        if (world->events.at[i].time < world->events.at[i - 1].time) {
            P2_SORT(world->events, by_time, NULL);
            return;
        }
    }
}

size_t phys2d_event_count(const phys2d_world *world)
{
    return world->events.count;
}

phys2d_status phys2d_event_get(const phys2d_world *world, size_t index, phys2d_event *event)
{
    if (!world || index >= world->events.count)
        return PHYS2D_ERR_RANGE;
    const struct p2_event *held = &world->events.at[index];
    phys2d_event out = {.struct_size = sizeof out,
                        .kind = held->kind,
                        .time = held->time,
                        .a = held->a,
                        .b = held->b,
                        .a_name = world->names.at + held->a_name,
                        .b_name = world->names.at + held->b_name,
                        .point = held->point,
                        .impulse = held->impulse};
    return p2_record_copy(event, &out);
}
