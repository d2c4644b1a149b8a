/* From the world to the working copy, and back. */
#include "motion/bodies.h"
#include "motion/flight.h"
#include "motion/jointed_links.h"
#include "motion/joints.h"
#include "motion/mounts.h"

/* Fewer than the second number gain less from two threads than a boundary costs one. */
enum { BODIES_PER_PART = 2500, FEWEST_TO_SHARE = 4000 };

size_t p2_part_count(size_t count)
{
    size_t pairs = (count + BODIES_PER_PART) / ((size_t)2 * BODIES_PER_PART);
    return count < FEWEST_TO_SHARE ? 1 : 2 * pairs < P2_MAX_PARTS ? 2 * pairs : P2_MAX_PARTS;
}

/* Far from the origin doubles grow coarse, and the radius must stay well above their spacing. */
static double thickened(double radius, double length, vec place)
{
    double spacing = 0x1p-52 * (fabs(place.x) + fabs(place.y));
    return p2_max(p2_max(radius, P2_MIN_THICKNESS * p2_max(length, PHYS2D_MIN_RADIUS)),
                  0x1p12 * spacing);
}

double p2_radius_of_outline(const struct p2_outline *outline)
{
    return thickened(outline->radius, 2 * outline->extent,
                     vec_add(outline->anchor, outline->shift));
}

static void load_outline(struct p2_bodies *bodies, uint32_t body)
{
    const struct p2_outline *outline = p2_outline_of(bodies, body);
    P2_PREFETCH_AHEAD(outline);
    P2_PREFETCH_AHEAD(&bodies->outline_properties.at[body - bodies->first_outline]);
    P2_ASSERT(bodies->slots.at[body] == outline->body);
    bool is_free = p2_outline_is_free(outline);
    const double radius =
        is_free ? p2_radius_of_outline(outline) + outline->padding : outline->radius;
    bodies->states.at[body] = (struct p2_state){
        .position = vec_add(outline->anchor, outline->shift),
        .velocity = outline->velocity,
        .spin = outline->spin,
        .radius = radius,
        .flags = is_free ? outline->flags : (outline->flags & ~(uint32_t)P2_ENGAGED) | P2_MOTOR};
    const double size = is_free ? fabs(outline->inradius) + radius : INFINITY;
    bodies->outline_properties.at[body - bodies->first_outline] =
        (struct p2_properties){outline->inverse_mass,
                               outline->inverse_inertia,
                               outline->bounce,
                               outline->friction,
                               size,
                               outline->extent,
                               outline->body,
                               outline->padding};
    bodies->rotations.at[body - bodies->first_outline] = p2_rotation(outline->angle);
}

struct loading {
    struct p2_bodies *bodies;
    size_t parts;
    uint32_t flags[P2_MAX_PARTS];
};

/* Returns the flags of those that can move. */
static uint32_t load_balls(const struct p2_bodies *bodies, size_t first, size_t end)
{
    const struct p2_ball *balls = bodies->world->balls.at;
    struct p2_state *states = bodies->states.at;
    uint32_t all = 0;
    const uint32_t may_stay_caged = p2_has_resistance(bodies->world) ? 0 : P2_CAGED;
    for (size_t i = first; i < end; i++) {
        P2_PREFETCH_AHEAD(&states[i]);
        P2_PREFETCH_AHEAD(&balls[i]);
        const struct p2_ball ball = balls[i];
        struct p2_state *state = &states[i];
        state->position = ball.position, state->velocity = ball.velocity;
        state->angle = 0, state->spin = ball.spin, state->radius = ball.radius;
        state->changes = 0;
        state->flags =
            ball.flags & (ball.flags == may_stay_caged ? ball.flags : ~(uint32_t)P2_CAGED);
        P2_ASSERT(bodies->slots.at[i] == ball.body);
        all |= ball.flags & P2_FIXED ? 0 : state->flags;
    }
    return all;
}

static void load_part(void *context, size_t part)
{
    struct loading *loading = context;
    struct p2_bodies *bodies = loading->bodies;
    struct p2_state *states = bodies->states.at;
    const struct p2_range range = p2_part_range(bodies->ground, loading->parts, part);
    const uint32_t balls = bodies->first_outline;
    const bool resisted = p2_has_resistance(bodies->world);
    uint32_t all = load_balls(bodies, range.first, range.end < balls ? range.end : balls);
    for (uint32_t i = range.first > balls ? range.first : balls; i < range.end; i++) {
        load_outline(bodies, i);
        all |= states[i].flags & P2_IMMOVABLE ? 0 : states[i].flags;
    }
    loading->flags[part] = all;
    for (uint32_t i = range.first; i < range.end && (resisted || (all & (P2_FORCED | P2_PIVOTED)));
         i++) {
        const uint32_t flags = states[i].flags;
        if (flags & P2_IMMOVABLE)
            continue;
        if (flags & P2_FORCED)
            states[i].velocity = p2_speed_capped(bodies, i, states[i].velocity);
        if ((resisted || (flags & (P2_FORCED | P2_PIVOTED))) && !(flags & P2_ASLEEP))
            p2_launch(bodies, i, 0);
    }
}

static bool load_slots(struct p2_bodies *bodies)
{
    if (!P2_RESIZE(bodies->slots, bodies->ground))
        return false;
    for (uint32_t body = 0; body < bodies->ground; body++)
        bodies->slots.at[body] = p2_is_ball(bodies, body) ? bodies->world->balls.at[body].body
                                                          : p2_outline_of(bodies, body)->body;
    return true;
}

static void load_link(struct p2_bodies *bodies, size_t index)
{
    const struct p2_link *link = &bodies->world->links.at[index];
    struct p2_link_state *own = &bodies->links.at[index];
    P2_PREFETCH_AHEAD(link);
    P2_PREFETCH_AHEAD(own);
    *own = (struct p2_link_state){.a = bodies->balls_by_slot.at[link->a],
                                  .b = bodies->balls_by_slot.at[link->b],
                                  .radius = link->radius,
                                  .length = link->length,
                                  .load = link->load,
                                  .ghost = link->flags & P2_GHOST,
                                  .rigid = p2_link_is_rigid(link),
                                  .springy = link->stiffness > 0,
                                  .breakable = link->strength > 0};
    bodies->has_limits |= p2_link_has_limit(own);
    if (own->springy || own->breakable)
        bodies->link_records.at[index] = link->record;
    bodies->shortest_link = p2_min(bodies->shortest_link, link->length);
    bodies->has_short_links |=
        link->length < bodies->states.at[own->a].radius + bodies->states.at[own->b].radius;
    if (!own->ghost)
        bodies->solid_links.at[bodies->solid_links.count++] = (uint32_t)index;
    bodies->link_starts.at[own->a + 2]++;
    bodies->link_starts.at[own->b + 2]++;
}

/* A ball stands in for the round ends of its links. */
static void thicken_links(struct p2_bodies *bodies)
{
    for (size_t i = 0; i < bodies->solid_links.count; i++) {
        const uint32_t index = bodies->solid_links.at[i];
        struct p2_link_state *own = &bodies->links.at[index];
        struct p2_state *a = &bodies->states.at[own->a], *b = &bodies->states.at[own->b];
        own->radius = thickened(bodies->world->links.at[index].radius, own->length, a->position);
        a->radius = p2_max(a->radius, own->radius);
        b->radius = p2_max(b->radius, own->radius);
    }
}

/* A counting sort. The counts lie two places up, so that placing leaves each start in its own. */
static bool load_links(struct p2_bodies *bodies)
{
    size_t count = bodies->world->links.count;
    if (!P2_RESIZE(bodies->links, count) || !P2_RESIZE(bodies->link_records, count) ||
        !P2_RESIZE(bodies->links_by_ball, 2 * count) || !P2_RESERVE(bodies->solid_links, count) ||
        !P2_RESIZE(bodies->balls_by_slot, count ? bodies->world->bodies.count : 0) ||
        !P2_RESIZE(bodies->link_starts, count ? (size_t)bodies->first_outline + 2 : 0))
        return false;
    P2_ZERO(bodies->link_starts);
    bodies->shortest_link = INFINITY;
    bodies->has_limits = bodies->has_short_links = false;
    bodies->solid_links.count = 0;
    for (uint32_t ball = 0; count > 0 && ball < bodies->first_outline; ball++)
        bodies->balls_by_slot.at[bodies->slots.at[ball]] = ball;
    for (size_t i = 0; i < count; i++)
        load_link(bodies, i);
    uint32_t *starts = bodies->link_starts.at;
    for (size_t i = 2; i < bodies->link_starts.count; i++)
        starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < count; i++) {
        bodies->links_by_ball.at[starts[bodies->links.at[i].a + 1]++] = i;
        bodies->links_by_ball.at[starts[bodies->links.at[i].b + 1]++] = i;
    }
    return true;
}

bool p2_bodies_load(struct p2_bodies *bodies, phys2d_world *world)
{
    bodies->world = world;
    bodies->start = phys2d_world_time(world);
    bodies->dt = 1 / world->settings.rate;
    bodies->gravity = world->settings.gravity;
    bodies->first_free_ball = (uint32_t)world->fixed_balls;
    bodies->first_outline = (uint32_t)world->balls.count;
    bodies->ground = bodies->first_outline + (uint32_t)world->moving_outlines;
    bodies->counters = world->counters;
    size_t count = (size_t)bodies->ground + 1;
    if (!P2_RESIZE(bodies->states, count) || !P2_RESIZE(bodies->extensions, count) ||
        !P2_RESIZE(bodies->histories, count) ||
        !P2_RESIZE(bodies->outline_properties, world->moving_outlines + 1) ||
        !P2_RESIZE(bodies->rotations, world->moving_outlines) ||
        !P2_RESIZE(bodies->sensed_until, world->sensor_tree.nodes.count ? count : 0))
        return false;
    P2_ZERO(bodies->sensed_until);

    bodies->indices_current &= !world->indices_stale;
    if (!bodies->indices_current && !load_slots(bodies))
        return false;
    struct loading loading = {bodies, p2_part_count(count), {0}};
    p2_thread_pool_run(bodies->pool, load_part, &loading, loading.parts);
    bodies->states.at[bodies->ground] = (struct p2_state){.flags = P2_FIXED};
    bodies->extensions.at[bodies->ground] = (struct p2_extension){0};
    bodies->outline_properties.at[world->moving_outlines] =
        (struct p2_properties){.size = INFINITY, .slot = P2_NONE};
    bodies->flags = 0;
    for (size_t i = 0; i < loading.parts; i++)
        bodies->flags |= loading.flags[i];
    bodies->snapped = bodies->pins_stale = false;
    bodies->indices_current = bodies->indices_current && p2_jointed_links_hold(bodies);
    if (!bodies->indices_current && (!load_links(bodies) || !p2_load_joints(bodies)))
        return false;
    thicken_links(bodies);
    p2_place_joints(bodies);
    return p2_find_mounts(bodies);
}

/* Whether a ball in free fall was struck several times in the tick, and more often than it went
 * its own radius. A third as often will do for one that is caged already. */
P2_INLINE bool is_caged(const struct p2_bodies *bodies, const struct p2_state *state)
{
    enum { SEVERAL = 6 };
    uint32_t impacts = state->changes * (state->flags & P2_CAGED ? 3 : 1);
    return impacts >= SEVERAL && vec_length(state->velocity) * bodies->dt < impacts * state->radius;
}

P2_INLINE uint32_t next_flags(uint32_t flags)
{
    _Static_assert(P2_NEXT_SUPPORTED / P2_SUPPORTED == P2_NEXT_IN_PILE / P2_IN_PILE,
                   "one shift moves both");
    return (flags & P2_WORLD_FLAGS &
            ~(uint32_t)(P2_SUPPORTED | P2_IN_PILE | P2_OVERLAPPED | P2_SPAWNED)) |
           (flags & (P2_NEXT_SUPPORTED | P2_NEXT_IN_PILE)) / (P2_NEXT_SUPPORTED / P2_SUPPORTED) |
           (flags & P2_NEXT_OVERLAPPED ? P2_OVERLAPPED : 0U) |
           (flags & P2_NEXT_SPAWNED ? P2_SPAWNED : 0U);
}

/* A body at the end of the tick. */
struct ending {
    vec position, velocity;
    double angle, spin;
};

static void limit_speed(const struct p2_bodies *bodies, uint32_t body, vec *velocity, double *spin)
{
    if (p2_flags_of(bodies, body) & P2_FORCED)
        *velocity = p2_speed_capped(bodies, body, *velocity);
    if (fabs(velocity->x) + fabs(velocity->y) + fabs(*spin) <= P2_SPEED_LIMIT)
        return;
    *velocity = (vec){p2_clamp(velocity->x, -P2_SPEED_LIMIT, P2_SPEED_LIMIT),
                      p2_clamp(velocity->y, -P2_SPEED_LIMIT, P2_SPEED_LIMIT)};
    *spin = p2_clamp(*spin, -P2_SPIN_LIMIT, P2_SPIN_LIMIT);
}

/* The same as p2_true_motion_at, in fewer operations. Returns whether the body may be over a limit
 * of speed. */
P2_INLINE bool find_ending(const struct p2_state *state, const struct p2_extension *extension,
                           p2_axes fall, p2_axes dt, struct ending *end)
{
    p2_axes velocity = p2_axes_of(state->velocity), gain = fall, offset = fall;
    double mean_spin = end->spin = state->spin;
    if (state->flags & P2_EXTENDED) {
        gain = p2_axes_of(extension->acceleration) * dt;
        offset = gain + p2_axes_of(extension->velocity_offset);
        mean_spin += extension->spin_rate * dt[0] / 2;
        end->spin += extension->spin_rate * dt[0] + extension->spin_offset;
    }
    end->position = p2_vec_of(p2_axes_of(state->position) + (velocity + gain * 0.5) * dt);
    end->velocity = p2_vec_of(velocity + offset);
    end->angle = state->angle + mean_spin * dt[0];
    p2_axes speeds = p2_axes_abs(velocity + offset);
    return speeds[0] + speeds[1] + fabs(end->spin) > P2_SPEED_LIMIT || (state->flags & P2_FORCED);
}

static void commit_balls(const struct p2_bodies *bodies, uint32_t first, uint32_t end)
{
    const p2_axes dt = {bodies->dt, bodies->dt}, fall = p2_axes_of(bodies->gravity) * dt;
    const struct p2_state *state = bodies->states.at + first;
    const struct p2_extension *extension = bodies->extensions.at + first;
    struct p2_ball *ball = bodies->world->balls.at + first;
    for (uint32_t i = first; i < end; i++, state++, extension++, ball++) {
        P2_PREFETCH_AHEAD(state);
        P2_PREFETCH_AHEAD(ball);
        uint32_t flags = state->flags;
        struct ending ending;
        if (flags & (P2_FIXED | P2_ASLEEP))
            continue;
        if (flags & P2_EXTENDED)
            P2_PREFETCH_AHEAD(extension);
        bool fast = find_ending(state, extension, fall, dt, &ending);
        ball->position = ending.position;
        ball->velocity = ending.velocity;
        ball->angle += ending.angle;
        ball->spin = ending.spin;
        if (fast)
            limit_speed(bodies, i, &ball->velocity, &ball->spin);
        flags = flags & ~(uint32_t)(P2_STRAYED | P2_CAGED | P2_HAS_HISTORY) ? next_flags(flags) : 0;
        ball->flags = flags == 0 && is_caged(bodies, state) &&
                              bodies->world->ball_materials.at[i].friction == 0
                          ? P2_CAGED
                          : flags;
    }
}

static void commit_outlines(const struct p2_bodies *bodies, uint32_t first, uint32_t end)
{
    const p2_axes dt = {bodies->dt, bodies->dt}, fall = p2_axes_of(bodies->gravity) * dt;
    for (uint32_t i = first; i < end; i++) {
        const struct p2_state *state = &bodies->states.at[i];
        struct p2_outline *outline = &bodies->world->outlines.at[i - bodies->first_outline];
        P2_PREFETCH_AHEAD(state);
        P2_PREFETCH_AHEAD(outline);
        P2_PREFETCH_AHEAD(&bodies->extensions.at[i]);
        struct ending ending;
        if (state->flags & (P2_FIXED | P2_ASLEEP))
            continue;
        bool fast = find_ending(state, &bodies->extensions.at[i],
                                state->flags & P2_MOTOR ? (p2_axes){0} : fall, dt, &ending);
        vec travel = vec_sub(ending.position, vec_add(outline->anchor, outline->shift));
        outline->shift = vec_add(outline->shift, travel);
        outline->velocity = ending.velocity;
        outline->angle += ending.angle;
        outline->spin = ending.spin;
        if (fast)
            limit_speed(bodies, i, &outline->velocity, &outline->spin);
        outline->flags = next_flags(state->flags);
        outline->padding = bodies->outline_properties.at[i - bodies->first_outline].padding;
    }
}

static void commit_part(void *context, size_t part)
{
    const struct p2_bodies *bodies = context;
    const size_t parts = p2_part_count(bodies->ground);
    struct p2_range range = p2_part_range(bodies->first_outline, parts, part);
    if (range.first < range.end)
        commit_balls(bodies, range.first, range.end);
    range = p2_part_range(bodies->ground - bodies->first_outline, parts, part);
    commit_outlines(bodies, bodies->first_outline + range.first, bodies->first_outline + range.end);
}

void p2_bodies_commit(struct p2_bodies *bodies)
{
    phys2d_world *world = bodies->world;
    p2_thread_pool_run(bodies->pool, commit_part, bodies, p2_part_count(bodies->ground));
    for (size_t i = 0; i < bodies->links.count; i++) {
        const struct p2_link_state *link = &bodies->links.at[i];
        P2_PREFETCH_AHEAD(link);
        p2_prefetch_at(&world->links.at[i].load, 32 * sizeof *world->links.at);
        world->links.at[i].load = link->load;
        if (link->springy || link->breakable)
            world->links.at[i].record = bodies->link_records.at[i];
        if (link->snapped)
            world->links.at[i].flags |= P2_REMOVED;
    }
    p2_commit_joints(bodies);
    p2_commit_jointed_links(bodies);
    world->counters = bodies->counters;
    bodies->indices_current = true;
}
