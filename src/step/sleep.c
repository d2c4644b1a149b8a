#include "step/sleep.h"
#include "base/union_find.h"
#include "motion/flight.h"
#include "step/cavities.h"

enum { TICKS_BETWEEN_RESTS = 8 };

/* The marks of an island. */
enum { HAS_PILE = 1, SQUEEZED = 2, STIRS = 4 };

void p2_wake_all(phys2d_world *world)
{
    for (size_t i = 0; i < world->balls.count; i++)
        p2_wake(&world->balls.at[i].flags);
    for (size_t i = 0; i < world->moving_outlines; i++)
        p2_wake(&world->outlines.at[i].flags);
    world->wake_all = false;
}

void p2_rouse(struct p2_bodies *bodies, uint32_t body)
{
    uint32_t *flags = &bodies->states.at[body].flags;
    if (!(*flags & P2_ASLEEP))
        return;
    *flags &= ~(uint32_t)P2_ASLEEP;
    if (p2_has_resistance(bodies->world) || (*flags & (P2_FORCED | P2_PIVOTED)))
        p2_launch(bodies, body, 0);
}

static void join(struct p2_scratch *scratch, uint32_t a, uint32_t b)
{
    if (p2_is_movable(&scratch->bodies, a) && p2_is_movable(&scratch->bodies, b))
        p2_union(&scratch->sleep_parents, a, b);
}

bool p2_spread_waking(struct p2_scratch *scratch)
{
    struct p2_bodies *bodies = &scratch->bodies;
    const struct p2_cache *cache = bodies->world->cache;
    if (!P2_RESIZE(scratch->marks, bodies->ground))
        return false;
    if (!(bodies->flags & P2_ASLEEP))
        return true;
    if (!p2_union_find_reset(&scratch->sleep_parents, bodies->ground))
        return false;
    for (size_t i = 0; i < cache->loads.count; i++)
        join(scratch, p2_body_behind(bodies, cache->loads.at[i].owner),
             p2_body_behind(bodies, cache->loads.at[i].partner));
    for (size_t i = 0; i < bodies->links.count; i++)
        join(scratch, bodies->links.at[i].a, bodies->links.at[i].b);
    for (size_t i = 0; i < bodies->joints.count; i++)
        join(scratch, bodies->joints.at[i].ends[0], bodies->joints.at[i].ends[1]);
    P2_ZERO(scratch->marks);
    for (uint32_t body = bodies->first_free_ball; body < bodies->ground; body++)
        if (!(p2_flags_of(bodies, body) & P2_ASLEEP))
            scratch->marks.at[p2_find_root(&scratch->sleep_parents, body)] = STIRS;
    for (uint32_t body = bodies->first_free_ball; body < bodies->ground; body++)
        if (scratch->marks.at[p2_find_root(&scratch->sleep_parents, body)])
            p2_rouse(bodies, body);
    return true;
}

/* A body as the world now holds it. */
struct sleeper {
    uint32_t *flags;
    vec *velocity;
    double *spin;
    double size;
    uint32_t slot;
};

P2_INLINE struct sleeper sleeper_of(const struct p2_bodies *bodies, uint32_t body)
{
    if (p2_is_ball(bodies, body)) {
        struct p2_ball *ball = &bodies->world->balls.at[body];
        return (struct sleeper){&ball->flags, &ball->velocity, &ball->spin, ball->radius,
                                ball->body};
    }
    struct p2_outline *outline = &bodies->world->outlines.at[body - bodies->first_outline];
    return (struct sleeper){&outline->flags, &outline->velocity, &outline->spin,
                            outline->extent + outline->radius, outline->body};
}

/* Whether a ball rolls at a steady speed on something at rest, in a cavity of a pile. It might take
 * minutes to reach the other side, and every tick until then would visit all the sleepers. `unit`
 * is g size, a squared speed. */
static bool coasts_in_cavity(const struct p2_scratch *scratch, uint32_t ball, struct sleeper own,
                             double unit)
{
    if (!p2_solver_has(&scratch->solver, ball) ||
        scratch->solver.islands.demands.at[ball].loads != 1)
        return false;
    const vec up = vec_unit(vec_scale(scratch->bodies.gravity, -1), (vec){0, 0}),
              gain = vec_scale(p2_acceleration_of(&scratch->bodies, ball), P2_SLEEP_TIME),
              lowest_point = vec_mul_add(*own.velocity, vec_perp(up), -*own.spin * own.size);
    const double barely = P2_STILL_BODY * P2_STILL_BODY * unit;
    return vec_length_squared(gain) < P2_STILL_LONE_BALL * P2_STILL_LONE_BALL * unit &&
           vec_length_squared(lowest_point) < barely &&
           p2_is_in_cavity(scratch, ball, up,
                           vec_length_squared(*own.velocity) < barely ? (vec){0, 0}
                                                                      : *own.velocity);
}

/* What is not supported must have stopped outright, and not just be at the top of a bounce. An
 * island with a deep overlap has the lowest limit, which it meets only if it has no room to push
 * that out. */
static bool is_still(const struct p2_scratch *scratch, uint32_t body, struct sleeper own,
                     uint8_t island, double gravity)
{
    const phys2d_world *world = scratch->bodies.world;
    uint32_t flags = *own.flags;
    double rim = *own.spin * own.size,
           square = p2_max(vec_length_squared(*own.velocity), rim * rim);
    if (flags & P2_OVERLAPPED)
        return false;
    if (!(flags & P2_SUPPORTED))
        return square == 0 && (gravity == 0 || world->settings.floor > 0 || (flags & P2_PIVOTED));
    const bool is_loose_ball = p2_is_ball(&scratch->bodies, body) && !(flags & P2_LINKED);
    const double unit = p2_max(gravity, P2_LEAST_GRAVITY * own.size) * own.size,
                 limit = island & SQUEEZED    ? P2_STILL_LONE_BALL
                         : !is_loose_ball     ? P2_STILL_BODY
                         : flags & P2_IN_PILE ? P2_STILL_IN_PILE
                         : island & HAS_PILE  ? P2_STILL_RATTLING
                                              : P2_STILL_LONE_BALL;
    return square <= limit * limit * unit ||
           (is_loose_ball && !(island & SQUEEZED) &&
            square <= P2_STILL_RATTLING * P2_STILL_RATTLING * unit &&
            coasts_in_cavity(scratch, body, own, unit));
}

/* Runs a body's timer, and tells whether it is ready to sleep. */
static bool dozes(phys2d_world *world, struct sleeper own, bool still, double gravity)
{
    if (!still) {
        if (*own.flags & P2_DOZING)
            p2_wake(own.flags);
        return false;
    }
    double tick = 1 / world->settings.rate, *timer = &world->bodies.at[own.slot].still;
    double time = *timer = (*own.flags & P2_DOZING ? *timer : 0) + tick;
    *own.flags |= P2_DOZING;
    return time >= P2_SLEEP_TIME && time > 2.5 * tick &&
           (gravity == 0 || time * time * gravity >= P2_SLEEP_FALLS * P2_SLEEP_FALLS * own.size);
}

static void put_to_sleep(struct sleeper own)
{
    *own.flags |= P2_ASLEEP;
    *own.velocity = (vec){0, 0};
    *own.spin = 0;
}

void p2_rest_still_islands(struct p2_scratch *scratch)
{
    const struct p2_bodies *bodies = &scratch->bodies;
    const struct p2_solver *solver = &scratch->solver;
    phys2d_world *world = bodies->world;
    const uint32_t *island_of = solver->islands.island_of.at;
    uint8_t *marks = scratch->marks.at;
    double gravity = vec_length(world->settings.gravity);
    bool may_rest = world->ticks % TICKS_BETWEEN_RESTS == 0;
    p2_fill_bytes(marks, 0, solver->islands.all.count);
    for (uint32_t body = bodies->first_free_ball; body < solver->islands.island_of.count; body++)
        if (island_of[body] != P2_NONE && (p2_flags_of(bodies, body) & P2_NEXT_IN_PILE))
            marks[island_of[body]] |= HAS_PILE;
    for (size_t k = 0; k < scratch->contacts.part_count; k++) {
        const p2_indices squeezed = scratch->contacts.parts[k].squeezed;
        for (size_t i = 0; i < squeezed.count; i++)
            if (p2_solver_has(solver, squeezed.at[i]))
                marks[island_of[squeezed.at[i]]] |= SQUEEZED;
    }
    for (uint32_t body = bodies->first_free_ball; body < bodies->ground; body++) {
        struct sleeper own = sleeper_of(bodies, body);
        if (p2_flags_of(bodies, body) & (P2_ASLEEP | P2_MOTOR))
            continue;
        uint8_t *mark = p2_solver_has(solver, body) ? &marks[island_of[body]] : NULL;
        const double grip = world->settings.floor > 0 ? p2_floor_braking(bodies, body).linear : 0;
        bool ready = dozes(world, own,
                           is_still(scratch, body, own, mark ? *mark : 0, gravity + grip), gravity);
        if (mark && !ready)
            *mark |= STIRS;
        else if (!mark && ready && may_rest)
            put_to_sleep(own);
    }
    for (uint32_t body = bodies->first_free_ball;
         may_rest && body < solver->islands.island_of.count; body++)
        if (island_of[body] != P2_NONE && !(marks[island_of[body]] & STIRS))
            put_to_sleep(sleeper_of(bodies, body));
}
