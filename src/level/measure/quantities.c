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
OF_MOTION(px, specimen->body.mass * motion->velocity.x)
OF_MOTION(py, specimen->body.mass * motion->velocity.y)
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

static double impacts(const struct p2_specimen *specimen)
{
    return (double)p2_tally_of(specimen->level, specimen->id).impacts;
}

static double force(const struct p2_specimen *specimen)
{
    struct p2_tally tally = p2_tally_of(specimen->level, specimen->id);
    double sum = specimen->body.kind == PHYS2D_LINK ? tally.force.x : vec_length(tally.force);
    return tally.ticks > 0 ? sum / (double)tally.ticks : 0;
}

static double travel(const struct p2_specimen *specimen)
{
    return specimen->body.travel;
}

static bool is_slider(const phys2d_body *body)
{
    return body->kind == PHYS2D_SLIDER;
}

static double inside(const struct p2_specimen *specimen)
{
    return (double)p2_count_inside(specimen->level->world, specimen->id);
}

static bool is_sensor(const phys2d_body *body)
{
    return body->role != PHYS2D_SOLID;
}

static bool is_solid(const phys2d_body *body)
{
    return !is_sensor(body);
}

static bool has_mass(const phys2d_body *body)
{
    return body->kind != PHYS2D_LINK && body->mass > 0;
}

#define WITH_MASS .applies = has_mass, .holder = "a body with a mass"

/* clang-format off */
const struct p2_quantity P2_QUANTITIES[] = {
    {"x",       "m",      .of_body = x},
    {"y",       "m",      .of_body = y},
    {"vx",      "m/s",    .of_body = vx},
    {"vy",      "m/s",    .of_body = vy},
    {"speed",   "m/s",    .of_body = speed},
    {"angle",   "rad",    .of_body = angle},
    {"spin",    "rad/s",  .of_body = spin},
    {"energy",  "J",      .of_world = total_energy},
    {"kinetic", "J",      .of_body = kinetic, .of_world = total_kinetic, WITH_MASS},
    {"px",      "kg m/s", .of_body = px, .of_world = total_px, WITH_MASS},
    {"py",      "kg m/s", .of_body = py, .of_world = total_py, WITH_MASS},
    {"impacts", "",       .of_body = impacts, .tally = P2_TALLY_IMPACTS},
    {"force",   "N",      .of_body = force, .tally = P2_TALLY_FORCES, .applies = is_solid,
                          .holder = "a solid body, a wall, a link or a joint"},
    {"inside",  "",       .of_body = inside, .applies = is_sensor, .holder = "a sensor, sink or goal"},
    {"travel",  "m",      .of_body = travel, .applies = is_slider, .holder = "a slider"},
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
