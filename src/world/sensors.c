/* A path comes in many pieces, one for each impact or substep. Each is merged into the pair's last
 * visit, found in a hash table, so a body that stays in a sensor costs one visit. Slots are only
 * keys: the order of the events does not depend on them. */
#include "world/sensors.h"
#include "world/filled.h"
#include "world/traits.h"

#include <string.h>

/* The start time of a visit that stands for an overlap left from the last tick. */
#define BEFORE (-1.0)

/* Visits that are closer than this fraction of a tick are merged. */
#define SAME_MOMENT 1e-9

enum { MIN_TABLE = 16 };

static bool same_pair(struct p2_sensor_overlap a, struct p2_sensor_overlap b)
{
    return a.body == b.body && a.sensor == b.sensor;
}

/* Merges a part into a visit, if they are of one pair and at most `moment` seconds apart. */
static bool merge_visit(struct p2_visit *whole, const struct p2_visit *part, double moment)
{
    if (!same_pair(whole->who, part->who) || part->from > whole->to + moment ||
        whole->from > part->to + moment)
        return false;
    if (part->from < whole->from) {
        whole->from = part->from;
        whole->entry = part->entry;
    }
    if (part->to >= whole->to) {
        whole->to = part->to;
        whole->exit = part->exit;
    }
    return true;
}

/* Where the table holds the index of a pair's last visit, or P2_NONE if it has had none. */
static uint32_t *last_visit(const phys2d_world *world, struct p2_sensor_overlap who)
{
    uint64_t hash = ((uint64_t)who.body << 32 | who.sensor) * 0x9e3779b97f4a7c15U;
    for (size_t i = (size_t)(hash >> 32);; i++) {
        uint32_t *place = &world->last_visits.at[i & (world->last_visits.count - 1)];
        if (*place == P2_NONE || same_pair(world->visits.at[*place].who, who))
            return place;
    }
}

/* Makes the table hold the visits so far, at most half full with one more. */
static bool reserve_table(phys2d_world *world)
{
    size_t count = world->visits.count, size = MIN_TABLE;
    if (count > 0 && 2 * count < world->last_visits.count)
        return true;
    while (size <= 2 * count || size <= 2 * world->sensor_overlaps.count)
        size *= 2;
    if (!P2_RESIZE(world->last_visits, size))
        return false;
    P2_FILL_NONE(world->last_visits);
    for (uint32_t i = 0; i < count; i++)
        *last_visit(world, world->visits.at[i].who) = i;
    return true;
}

static bool note(phys2d_world *world, struct p2_visit visit)
{
    if (!reserve_table(world))
        return false;
    uint32_t *last = last_visit(world, visit.who);
    if (*last != P2_NONE && merge_visit(&world->visits.at[*last], &visit, SAME_MOMENT * visit.to))
        return true;
    if (!P2_PUSH(world->visits, visit))
        return false;
    *last = (uint32_t)world->visits.count - 1;
    return true;
}

static bool is_sink(const phys2d_world *world, const struct p2_obstacle *sensor)
{
    return world->bodies.at[sensor->body].role == PHYS2D_SINK;
}

static double entry_time(const struct p2_obstacle *sensor, double reach, struct p2_path path,
                         double dt)
{
    if (vec_length_squared(p2_from_segment(sensor->a, sensor->b, path.position)) <= reach * reach)
        return 0;
    return p2_toi_segment(path, sensor->a, sensor->b, reach, dt);
}

/* The edges of a filled sensor sense as any do. Between two crossings of them, a path is wholly
 * inside or wholly outside. */
static bool sense_inside(phys2d_world *world, struct p2_sensor_overlap who, struct p2_path path,
                         double from, double to)
{
    double time = from;
    do {
        struct p2_path rest = p2_path_later(path, time - from);
        double next = time + p2_next_crossing(world, who.sensor, rest, to - time);
        next = p2_min(p2_max(next, time + SAME_MOMENT * (to - from)), to);
        next = next > time ? next : to;
        if (p2_fills(world, who.sensor, p2_path_point(rest, (next - time) / 2)) &&
            !note(world, (struct p2_visit){who, time, next, rest.position,
                                           p2_path_point(rest, next - time)}))
            return false;
        time = next;
    } while (time < to);
    return true;
}

bool p2_sense_path(phys2d_world *world, uint32_t slot, double radius, struct p2_path path,
                   double from, double to)
{
    P2_ASSERT(from <= to);
    /* A path that ends where it touches a sink must be seen to touch it, whatever the rounding. */
    double dt = to - from, margin = 1e-9 * radius;
    struct p2_path back = p2_path_later(path, dt);
    back.velocity = vec_scale(back.velocity, -1);
    margin += 0x1p-48 * (fabs(path.position.x) + fabs(path.position.y));
    struct p2_aabb box = p2_path_aabb(path, dt, radius + margin);
    for (uint32_t cursor = 0, i;
         (i = p2_tree_next(&world->sensor_tree, box, &cursor)) != P2_NONE;) {
        const struct p2_obstacle *sensor = &world->obstacles.at[i];
        if (!p2_layers_meet(world, slot, sensor->body))
            continue;
        if (sensor->number == P2_NONE) {
            if (!sense_inside(world, (struct p2_sensor_overlap){slot, sensor->body}, path, from,
                              to))
                return false;
            continue;
        }
        double reach = radius + sensor->radius + (is_sink(world, sensor) ? margin : 0);
        double entry = entry_time(sensor, reach, path, dt);
        if (entry > dt)
            continue;

        /* Behind an outline's corner come its edges, which are tested only as a piece begins. */
        double exit = world->bodies.at[slot].kind == PHYS2D_BALL
                          ? p2_max(entry, dt - entry_time(sensor, reach, back, dt))
                          : dt;
        struct p2_visit visit = {{slot, sensor->body},
                                 from + entry,
                                 from + exit,
                                 p2_path_point(path, entry),
                                 p2_path_point(path, exit)};
        if (!note(world, visit))
            return false;
    }
    return true;
}

bool p2_sense_edge(phys2d_world *world, uint32_t slot, double radius, vec a, vec b, double from,
                   double to)
{
    struct p2_aabb box = p2_segment_aabb(a, b, radius);
    struct p2_path along = {a, vec_sub(b, a), {0, 0}};
    for (uint32_t cursor = 0, i;
         (i = p2_tree_next(&world->sensor_tree, box, &cursor)) != P2_NONE;) {
        const struct p2_obstacle *sensor = &world->obstacles.at[i];
        double fraction = entry_time(sensor, radius + sensor->radius, along, 1);
        if (fraction > 1 || sensor->number == P2_NONE || !p2_layers_meet(world, slot, sensor->body))
            continue;
        vec point = p2_path_point(along, fraction);
        if (!note(world, (struct p2_visit){{slot, sensor->body}, from, to, point, point}))
            return false;
    }
    return true;
}

bool p2_sense_cover(phys2d_world *world, uint32_t slot, struct p2_pose moved, double from,
                    double to)
{
    const struct p2_outline *outline = &world->outlines.at[world->bodies.at[slot].index];
    const struct p2_aabb box = p2_segment_aabb(moved.position, moved.position, outline->extent);
    const vec start = vec_add(outline->anchor, outline->shift), back = p2_rotation(-moved.angle);
    for (uint32_t cursor = 0, i;
         (i = p2_tree_next(&world->sensor_tree, box, &cursor)) != P2_NONE;) {
        const struct p2_obstacle *sensor = &world->obstacles.at[i];
        const bool covered =
            sensor->number != P2_NONE && p2_layers_meet(world, slot, sensor->body) &&
            p2_fills(world, slot,
                     vec_add(start, vec_rotate(vec_sub(sensor->a, moved.position), back)));
        if (covered &&
            !note(world, (struct p2_visit){{slot, sensor->body}, from, to, sensor->a, sensor->a}))
            return false;
    }
    return true;
}

double p2_sink_time(const phys2d_world *world, const struct p2_ball *ball, struct p2_path path,
                    double dt)
{
    double radius = ball->radius;
    struct p2_aabb box = p2_path_aabb(path, dt, radius);
    double first = INFINITY;
    for (uint32_t cursor = 0, i;
         (i = p2_tree_next(&world->sensor_tree, box, &cursor)) != P2_NONE;) {
        const struct p2_obstacle *sensor = &world->obstacles.at[i];
        if (!is_sink(world, sensor) || !p2_layers_meet(world, ball->body, sensor->body))
            continue;
        if (sensor->number != P2_NONE)
            first = p2_min(first, entry_time(sensor, radius + sensor->radius, path, dt));
        else if (p2_fills(world, sensor->body, path.position))
            first = 0;
    }
    return first;
}

/* A number for a body that does not depend on its slot. */
static uint64_t rank(const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    return (uint64_t)body->index * 2 + (body->kind != PHYS2D_BALL);
}

static int by_pair_and_time(const void *first, const void *second, const void *world)
{
    const struct p2_visit *a = first, *b = second;
    uint64_t pair_a = rank(world, a->who.body) << 32 | rank(world, a->who.sensor);
    uint64_t pair_b = rank(world, b->who.body) << 32 | rank(world, b->who.sensor);
    if (pair_a != pair_b)
        return pair_a < pair_b ? -1 : 1;
    return (a->from > b->from) - (a->from < b->from);
}

static struct p2_visit visit_before(const phys2d_world *world, struct p2_sensor_overlap who)
{
    const struct p2_body *body = &world->bodies.at[who.body];
    struct p2_visit visit = {.who = who, .from = BEFORE};
    if (body->kind == PHYS2D_BALL) {
        visit.exit = world->balls.at[body->index].position;
    } else {
        const struct p2_outline *outline = &world->outlines.at[body->index];
        visit.exit = vec_add(outline->anchor, outline->shift);
    }
    return visit;
}

/* Joins the visits that follow the one at *next without a break, and moves *next past them. */
static struct p2_visit whole_visit(const phys2d_world *world, size_t *next, double moment)
{
    struct p2_visit whole = world->visits.at[(*next)++];
    while (*next < world->visits.count && merge_visit(&whole, &world->visits.at[*next], moment))
        ++*next;
    return whole;
}

static void report(phys2d_world *world, struct p2_visit visit, double start, double dt)
{
    struct p2_sensor_overlap who = visit.who;
    if (visit.from != BEFORE)
        (void)p2_event_add(world, PHYS2D_ENTER, start + visit.from, who.body, who.sensor,
                           visit.entry, 0);
    bool sunk = world->bodies.at[who.sensor].role == PHYS2D_SINK &&
                world->bodies.at[who.body].kind == PHYS2D_BALL;
    /* A sleeping body reports no path, and stays where it was. */
    bool unseen = visit.to == 0 && p2_slot_sleeps(world, who.body);
    if (sunk || unseen || visit.to >= dt * (1 - SAME_MOMENT))
        world->sensor_overlaps.at[world->sensor_overlaps.count++] = who;
    else
        (void)p2_event_add(world, PHYS2D_LEAVE, start + visit.to, who.body, who.sensor, visit.exit,
                           0);
}

bool p2_sense_finish(phys2d_world *world, double start, double dt)
{
    for (size_t i = 0; i < world->sensor_overlaps.count; i++)
        if (!note(world, visit_before(world, world->sensor_overlaps.at[i])))
            return false;
    size_t most = world->visits.count;
    if (!P2_RESERVE(world->sensor_overlaps, most) ||
        !P2_RESERVE(world->events, world->events.count + 2 * most))
        return false;
    P2_SORT(world->visits, by_pair_and_time, world);

    world->sensor_overlaps.count = 0;
    for (size_t next = 0; next < world->visits.count;)
        report(world, whole_visit(world, &next, dt * SAME_MOMENT), start, dt);
    world->visits.count = 0;
    return true;
}

static bool involves(struct p2_sensor_overlap overlap, uint32_t slot)
{
    return overlap.body == slot || overlap.sensor == slot;
}

bool p2_queue_leaves(phys2d_world *world, uint32_t slot)
{
    size_t count = world->pending_leaves.count;
    for (size_t i = 0; i < world->sensor_overlaps.count; i++)
        count += involves(world->sensor_overlaps.at[i], slot);
    if (!P2_RESERVE(world->pending_leaves, count))
        return false;
    for (size_t i = 0; world->pending_leaves.count < count; i++) {
        struct p2_sensor_overlap who = world->sensor_overlaps.at[i];
        if (!involves(who, slot))
            continue;
        struct p2_pending_leave *leave = &world->pending_leaves.at[world->pending_leaves.count++];
        leave->event =
            (struct p2_event){.time = phys2d_world_time(world),
                              .point = visit_before(world, who).exit,
                              .a = {who.body, world->bodies.at[who.body].generation, 0},
                              .b = {who.sensor, world->bodies.at[who.sensor].generation, 0},
                              .kind = PHYS2D_LEAVE};
        for (size_t k = 0; k < 2; k++) {
            const char *name = p2_name_of(world, k ? who.sensor : who.body);
            p2_copy_bytes(leave->names[k], name, strlen(name) + 1);
        }
    }
    return true;
}

/* Puts a name in the pool until the next compaction. */
static bool lend_name(phys2d_world *world, const char *name, uint32_t *offset)
{
    size_t bytes = strlen(name) + 1, start = world->names.count;
    if (!P2_RESIZE(world->names, start + bytes))
        return false;
    p2_copy_bytes(world->names.at + start, name, bytes);
    world->dead_name_bytes += bytes;
    *offset = (uint32_t)start;
    return true;
}

bool p2_report_pending_leaves(phys2d_world *world)
{
    for (size_t i = 0; i < world->pending_leaves.count; i++) {
        const struct p2_pending_leave *leave = &world->pending_leaves.at[i];
        struct p2_event event = leave->event;
        if (!lend_name(world, leave->names[0], &event.a.name) ||
            !lend_name(world, leave->names[1], &event.b.name) || !p2_event_push(world, event))
            return false;
    }
    return true;
}
