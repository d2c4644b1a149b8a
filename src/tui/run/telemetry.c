#include "telemetry.h"

static const double sum_rate = 60;   /* readings a second, at most */
static const double track_rate = 15; /* so few that a trail is dotted, and not taken for a wall */

/* In a world of more bodies, sums are taken only while the plots are shown. */
enum { FEW_BODIES = 2000 };

/* Trails are drawn for this many bodies, or else for the selected one alone. */
enum { MAX_TRAILS = 32 };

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
    log_cut(&telemetry->sums, time);
    log_cut(&telemetry->tracks, time);
    log_cut(&telemetry->impacts, time);
    log_cut(&telemetry->own_impacts, time);
}

struct reading sums_of(const phys2d_world *world)
{
    phys2d_stats stats = PHYS2D_INIT(phys2d_stats);
    (void)phys2d_world_stats(world, 0, &stats);
    return (struct reading){
        .time = phys2d_world_time(world),
        .sums = {stats.energy, stats.kinetic, stats.momentum.x, stats.momentum.y},
    };
}

static bool involves(const struct reading *reading, phys2d_id id)
{
    return same_body(reading->impact.a, id) || same_body(reading->impact.b, id);
}

static void observe_impacts(struct telemetry *telemetry, const phys2d_world *world,
                            phys2d_id selected)
{
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0; phys2d_event_get(world, i, &event) == PHYS2D_OK; i++) {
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

static bool is_due(const phys2d_world *world, double rate)
{
    return phys2d_world_ticks(world) % (uint64_t)ceil(settings_of(world).rate / rate) == 0;
}

void telemetry_observe(struct telemetry *telemetry, const phys2d_world *world, phys2d_id selected)
{
    observe_impacts(telemetry, world, selected);
    if (is_due(world, track_rate) && phys2d_world_awake(world) > 0)
        observe_tracks(telemetry, world, selected);
    if (is_due(world, sum_rate) &&
        (telemetry->shown[SHOW_PLOTS] || phys2d_body_count(world) <= FEW_BODIES))
        log_add(&telemetry->sums, sums_of(world));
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
