#include "world/events.h"
#include "base/record.h"
#include "world/world.h"

static struct p2_event_body event_body_of(const phys2d_world *world,
                                          struct p2_event_body event_body)
{
    const struct p2_body *body = &world->bodies.at[event_body.slot];
    return event_body.generation
               ? event_body
               : (struct p2_event_body){event_body.slot, body->generation, body->name};
}

bool p2_event_add(phys2d_world *world, phys2d_event_kind kind, double time, uint32_t a, uint32_t b,
                  vec point, double impulse)
{
    if (!p2_impact_add(world, time, a, b, point, (vec){0, 0}, impulse))
        return false;
    world->events.at[world->events.count - 1].kind = kind;
    return true;
}

void p2_pin_events(phys2d_world *world)
{
    for (size_t i = 0; !world->events_pinned && i < world->events.count; i++) {
        world->events.at[i].a = event_body_of(world, world->events.at[i].a);
        world->events.at[i].b = event_body_of(world, world->events.at[i].b);
    }
    world->events_pinned = true;
}

static int by_time(const void *first, const void *second, const void *context)
{
    const struct p2_event *a = first, *b = second;
    (void)context;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

/* Moves each event to the place that its serial number gives, by cycles. */
static void permute(struct p2_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        while (events[i].serial != i) {
            const struct p2_event moved = events[i];
            events[i] = events[moved.serial];
            events[moved.serial] = moved;
        }
    }
}

enum { SPANS = 512 };

static size_t span_of(const phys2d_world *world, double start, double time)
{
    return (size_t)p2_clamp((time - start) * (world->settings.rate * SPANS), 0, SPANS - 1);
}

/* A pile has hundreds of events in a tick, so a stable counting sort first shares them out among
 * short spans of time. Most spans are then in order. */
void p2_sort_events(phys2d_world *world)
{
    if (!world->events_unsorted)
        return;
    world->events_unsorted = false;
    struct p2_event *events = world->events.at;
    const size_t count = world->events.count;
    const double start = phys2d_world_time(world);
    uint32_t next[SPANS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[span_of(world, start, events[i].time) + 1]++;
    for (size_t span = 1; span < SPANS; span++)
        next[span] += next[span - 1];
    for (size_t i = 0; i < count; i++)
        events[i].serial = next[span_of(world, start, events[i].time)]++;
    permute(events, count);
    for (size_t i = 1; i < count; i++) {
        if (events[i].time >= events[i - 1].time)
            continue;
        const size_t span = span_of(world, start, events[i].time),
                     first = span > 0 ? next[span - 1] : 0;
        p2_sort(events + first, next[span] - first, sizeof *events, by_time, NULL);
        i = next[span];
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
    struct p2_event_body a = event_body_of(world, held->a), b = event_body_of(world, held->b);
    phys2d_event out = {.struct_size = sizeof out,
                        .kind = held->kind,
                        .time = held->time,
                        .a = p2_id_from(a.slot, a.generation),
                        .b = p2_id_from(b.slot, b.generation),
                        .a_name = world->names.at + a.name,
                        .b_name = world->names.at + b.name,
                        .point = held->point,
                        .impulse = held->impulse,
                        .normal = held->normal};
    return p2_record_copy(event, &out);
}
