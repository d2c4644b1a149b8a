#include "level/measure/quantities.h"
#include "geometry/vec.h"
#include "level/level.h"
#include "level/slots.h"

#define OF_MOTION(name, value)                                                                     \
    static double name(const struct p2_specimen *specimen)                                         \
    {                                                                                              \
        const phys2d_motion *motion = &specimen->motion;                                           \
        return value;                                                                              \
    }
#define OF_STATS(name, value)                                                                      \
    static double name(const phys2d_stats *stats)                                                  \
    {                                                                                              \
        return value;                                                                              \
    }

OF_MOTION(x, motion->position.x)
OF_MOTION(y, motion->position.y)
OF_MOTION(vx, motion->velocity.x)
OF_MOTION(vy, motion->velocity.y)
OF_MOTION(speed, vec_length(motion->velocity))
OF_MOTION(angle, motion->angle)
OF_MOTION(spin, motion->spin)
OF_STATS(total_energy, stats->energy)
OF_STATS(total_kinetic, stats->kinetic)
OF_STATS(total_px, stats->momentum.x)
OF_STATS(total_py, stats->momentum.y)

static double kinetic(const struct p2_specimen *specimen)
{
    const phys2d_motion *motion = &specimen->motion;
    return (specimen->body.mass * vec_length_squared(motion->velocity) +
            motion->inertia * motion->spin * motion->spin) /
           2;
}

/* The table of counts goes by slot, so it grows no larger than the world. */
bool p2_reserve_impacts(phys2d_level *level)
{
    while (level->script->plots_impacts && level->impacts.count < p2_slot_count(level->world))
        if (!P2_PUSH(level->impacts, (struct p2_impact_count){{0}, 0}))
            return false;
    return true;
}

static void count_impact(phys2d_level *level, phys2d_id id)
{
    struct p2_impact_count *entry = &level->impacts.at[p2_slot_in(id)];
    *entry = (struct p2_impact_count){id, entry->id.bits == id.bits ? entry->count + 1 : 1};
}

void p2_count_impacts(phys2d_level *level)
{
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0;
         level->script->plots_impacts && phys2d_event_get(level->world, i, &event) == PHYS2D_OK;
         i++) {
        if (event.kind == PHYS2D_IMPACT) {
            count_impact(level, event.a);
            count_impact(level, event.b);
        }
    }
}

static double impacts(const struct p2_specimen *specimen)
{
    const phys2d_level *level = specimen->level;
    size_t slot = p2_slot_in(specimen->id);
    bool counted =
        slot < level->impacts.count && level->impacts.at[slot].id.bits == specimen->id.bits;
    return counted ? (double)level->impacts.at[slot].count : 0;
}

static double inside(const struct p2_specimen *specimen)
{
    return (double)p2_count_inside(specimen->level->world, specimen->id);
}

static bool is_sensor(const phys2d_body *body)
{
    return body->role != PHYS2D_SOLID;
}

/* clang-format off */
const struct p2_quantity P2_QUANTITIES[] = {
    {"x",       "m",      .of_body = x},
    {"y",       "m",      .of_body = y},
    {"vx",      "m/s",    .of_body = vx},
    {"vy",      "m/s",    .of_body = vy},
    {"speed",   "m/s",    .of_body = speed},
    {"angle",   "rad",    .of_body = angle},
    {"spin",    "rad/s",  .of_body = spin},
    {"kinetic", "J",      .of_body = kinetic, .of_world = total_kinetic},
    {"impacts", "",       .of_body = impacts, .needs_impacts = true},
    {"inside",  "",       .of_body = inside, .applies = is_sensor, .holder = "a sensor, sink or goal"},
    {"energy",  "J",      .of_world = total_energy},
    {"px",      "kg m/s", .of_world = total_px},
    {"py",      "kg m/s", .of_world = total_py},
    {0}
};
/* clang-format on */

const struct p2_quantity *p2_find_quantity(struct p2_span word, bool of_world)
{
    for (const struct p2_quantity *quantity = P2_QUANTITIES; quantity->name; quantity++)
        if ((of_world ? quantity->of_world != NULL : quantity->of_body != NULL) &&
            p2_span_is(word, quantity->name))
            return quantity;
    return NULL;
}
