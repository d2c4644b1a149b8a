#include "telemetry.h"

#include "base/utf8.h"

#include <string.h>

/* A second: so few that a trail is dotted, and not taken for a wall. */
static const double track_rate = 15;

/* If more bodies move, or the world holds more, only the selected one leaves a trail. */
enum { MAX_TRAILS = 32, FEW_BODIES = 2000 };

static void log_add(struct log *log, struct reading reading)
{
    log->readings[log->next] = reading;
    log->next = (log->next + 1) % LOG_SIZE;
    log->count += log->count < LOG_SIZE;
}

const struct reading *log_reading(const struct log *log, size_t age)
{
    return age < log->count ? &log->readings[(log->next + LOG_SIZE - 1 - age) % LOG_SIZE] : NULL;
}

static void log_cut(struct log *log, double time)
{
    for (; log->count > 0 && log_reading(log, 0)->time > time; log->count--)
        log->next = (log->next + LOG_SIZE - 1) % LOG_SIZE;
}

void telemetry_rewind(struct telemetry *telemetry, double time)
{
    log_cut(&telemetry->crossings, time);
    log_cut(&telemetry->tracks, time);
    log_cut(&telemetry->impacts, time);
    log_cut(&telemetry->own_impacts, time);
}

static bool involves(const struct reading *reading, phys2d_id id)
{
    return same_body(reading->impact.a, id) || same_body(reading->impact.b, id);
}

static void observe_crossing(struct telemetry *telemetry, const phys2d_event *event)
{
    struct reading reading = {.time = event->time,
                              .crossing = {event->b, event->kind == PHYS2D_ENTER, ""}};
    size_t size = strnlen(event->a_name, sizeof reading.crossing.name - 1);
    while (p2_utf8_is_continuation(event->a_name[size]))
        size--;
    memcpy(reading.crossing.name, event->a_name, size);
    log_add(&telemetry->crossings, reading);
}

static void observe_events(struct telemetry *telemetry, const phys2d_world *world,
                           phys2d_id selected)
{
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0; phys2d_event_get(world, i, &event) == PHYS2D_OK; i++) {
        if (event.kind == PHYS2D_ENTER || event.kind == PHYS2D_LEAVE)
            observe_crossing(telemetry, &event);
        if (event.kind != PHYS2D_IMPACT)
            continue;
        struct reading reading = {.time = event.time,
                                  .impact = {event.point, event.a, event.b, event.impulse}};
        log_add(&telemetry->impacts, reading);
        if (involves(&reading, selected))
            log_add(&telemetry->own_impacts, reading);
    }
}

static void track(struct telemetry *telemetry, const phys2d_world *world, phys2d_id id)
{
    phys2d_motion motion = motion_of(world, id);
    if (motion.awake)
        log_add(&telemetry->tracks,
                (struct reading){.time = phys2d_world_time(world),
                                 .track = {motion.position, (unsigned)body_of(world, id).color}});
}

static void observe_tracks(struct telemetry *telemetry, const phys2d_world *world,
                           phys2d_id selected)
{
    if (phys2d_world_awake(world) > MAX_TRAILS || phys2d_body_count(world) > FEW_BODIES) {
        track(telemetry, world, selected);
        return;
    }
    EACH_BODY (id, world)
        if (is_free(world, id))
            track(telemetry, world, id);
}

void telemetry_observe(struct telemetry *telemetry, const phys2d_world *world, phys2d_id selected)
{
    observe_events(telemetry, world, selected);
    if (is_due(world, track_rate) && phys2d_world_awake(world) > 0)
        observe_tracks(telemetry, world, selected);
}

static const struct reading *last_of(const struct log *log, phys2d_id id)
{
    for (size_t age = 0; age < log->count; age++)
        if (involves(log_reading(log, age), id))
            return log_reading(log, age);
    return NULL;
}

const struct reading *telemetry_last_impact(const struct telemetry *telemetry, phys2d_id id)
{
    const struct reading *recent = last_of(&telemetry->impacts, id);
    return recent ? recent : last_of(&telemetry->own_impacts, id);
}
