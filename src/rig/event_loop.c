/* The rig's event loop: times of impact within a substep, by conservative advancement, in order. */
#include "base/heap.h"
#include "rig/contact.h"

/* Surfaces touch within this fraction of their reach, plus the rounding of their coordinates. */
#define TOUCHING 1e-12
#define COORDINATE_ROUNDING 1e-15

/* Impacts within this time, s, happen together. */
#define TOGETHER 1e-11

/* What slides along a surface passes over an end that it meets at less than this angle, rad: it
 * has only sunk a little into the edge before. */
#define SEAM_ANGLE 0.1

enum { MAX_ADVANCES = 48 };

/* What one look at a pair costs of the impacts' budget. */
enum { LOOK_WORK = 2 };

struct glimpse {
    struct moment p, a, b;
    struct touch touch;
    vec velocity;         /* of p, seen from the nearest point */
    double gap, approach; /* a gap within rounding is 0 */
};

static struct glimpse glimpse_at(const struct p2_rig *rig, uint32_t pair, double time)
{
    const struct probe *probe = &rig->probes.at[pair];
    struct glimpse seen = {.p = p2_rig_point_at(rig, probe->p, time),
                           .a = p2_rig_point_at(rig, probe->a, time)};
    seen.b = probe->b == probe->a ? seen.a : p2_rig_point_at(rig, probe->b, time);
    seen.touch = p2_rig_touch(rig, probe, seen.p.position, seen.a.position, seen.b.position);
    seen.velocity =
        p2_passing_velocity(seen.p.velocity, seen.a.velocity, seen.b.velocity, seen.touch.fraction);
    seen.approach = -vec_dot(seen.touch.normal, seen.velocity);
    seen.gap = seen.touch.distance - probe->reach;
    double scale = fabs(seen.p.position.x) + fabs(seen.p.position.y);
    if (seen.gap <= TOUCHING * probe->reach + COORDINATE_ROUNDING * scale)
        seen.gap = 0;
    return seen;
}

static bool is_impact(const struct p2_rig *rig, uint32_t pair, const struct glimpse *seen)
{
    const struct probe *probe = &rig->probes.at[pair];
    if (p2_manifold_is_round(seen->touch) && probe->kind != PAIR_BALLS) {
        uint32_t slider = probe->p < rig->point_end ? probe->p : probe->a;
        bool grazes = rig->bodies.at[rig->points.at[slider].body].touching &&
                      seen->approach < SEAM_ANGLE * vec_length(seen->velocity);
        if (probe->kind == PAIR_LINK || grazes)
            return false;
    }
    return seen->approach > p2_rig_impact_speed(rig, pair, seen->touch.normal);
}

bool p2_rig_strikes(const struct p2_rig *rig, uint32_t pair, double time)
{
    if (!p2_rig_may_bounce(rig, pair))
        return false;
    struct glimpse seen = glimpse_at(rig, pair, time);
    return seen.gap <= TOGETHER * seen.approach && is_impact(rig, pair, &seen);
}

static double swing_of(const struct p2_rig *rig, uint32_t point)
{
    double spin = rig->motions.at[rig->points.at[point].body].spin;
    return spin * spin * vec_length(rig->nodes.at[point].arm);
}

/* A bound on how fast the speed of approach can grow, m/s²: by the points' accelerations, and by
 * the Coriolis and centrifugal terms of an edge that turns at ω, 2ωv + ω²d. */
static double most_acceleration(const struct p2_rig *rig, uint32_t pair, const struct glimpse *seen)
{
    const struct probe *probe = &rig->probes.at[pair];
    vec bend = vec_sub(rig->bodies.at[rig->points.at[probe->p].body].bend,
                       rig->bodies.at[rig->points.at[probe->a].body].bend);
    double own = vec_length(bend) + swing_of(rig, probe->p) +
                 p2_max(swing_of(rig, probe->a), swing_of(rig, probe->b));
    double turning = vec_length_squared(vec_sub(seen->b.velocity, seen->a.velocity));
    double length = vec_length_squared(vec_sub(seen->b.position, seen->a.position));
    if (turning == 0 || length == 0)
        return own;
    double spin = sqrt(turning / length);
    double speed = vec_length(seen->velocity) + sqrt(turning) + own * rig->step_context.dt;
    return own + 2 * spin * speed + spin * spin * seen->touch.distance;
}

/* Conservative advancement: each step goes to the first root of gap - approach t - most t²/2. */
static double next_impact(struct p2_rig *rig, uint32_t pair, double time)
{
    for (int i = 0; i < MAX_ADVANCES && time <= rig->step_context.dt; i++) {
        rig->impact_budget -= LOOK_WORK;
        struct glimpse seen = glimpse_at(rig, pair, time);
        if (seen.gap == 0 && seen.approach >= 0)
            return is_impact(rig, pair, &seen) ? time : INFINITY;
        double most = most_acceleration(rig, pair, &seen);
        double root = sqrt(seen.approach * seen.approach + 2 * most * seen.gap);
        if (seen.approach > 0)
            time += 2 * seen.gap / (root + seen.approach);
        else if (most > 0)
            time += (root - seen.approach) / most;
        else
            break;
    }
    return INFINITY;
}

static inline bool is_earlier(const void *first, const void *second)
{
    const struct appointment *a = first, *b = second;
    return a->time < b->time || (a->time == b->time && a->pair < b->pair);
}

/* An entry of the event queue whose time is no longer its pair's is stale. */
static void schedule(struct p2_rig *rig, uint32_t pair, double now)
{
    double due = p2_rig_may_bounce(rig, pair) ? next_impact(rig, pair, now) : INFINITY;
    struct appointment entry = {due, pair};
    rig->pairs.at[pair].due = due;
    if (due != INFINITY)
        p2_rig_got(rig, P2_HEAP_PUSH(rig->event_queue, entry, is_earlier));
}

static void replan(struct p2_rig *rig, uint32_t index, double now)
{
    uint32_t first = rig->bodies.at[index].first_point, count = rig->bodies.at[index].point_count;
    p2_rig_plan_body(rig, index);
    for (uint32_t point = first; point < first + count; point++)
        p2_rig_plan_point(rig, point);
    p2_rig_search_strays(rig, first, count);

    uint32_t stamp = ++rig->stamp;
    for (uint32_t point = first; point < first + count; point++) {
        rig->impact_budget -= LOOK_WORK;
        for (uint32_t i = rig->points.at[point].first_pair; i != P2_NONE;
             i = p2_rig_next_pair(rig, i, point)) {
            if (rig->pairs.at[i].stamp != stamp)
                schedule(rig, i, now);
            rig->pairs.at[i].stamp = stamp;
        }
    }
}

void p2_rig_event_loop(struct p2_rig *rig)
{
    rig->event_queue.count = 0;
    for (size_t i = 0; i < rig->hot.count; i++)
        schedule(rig, rig->hot.at[i], 0);
    while (rig->event_queue.count > 0 && rig->impact_budget > 0 && !rig->failed && !rig->jammed) {
        struct appointment next = rig->event_queue.at[0];
        P2_HEAP_POP(rig->event_queue, is_earlier);
        if (next.time != rig->pairs.at[next.pair].due)
            continue;
        p2_rig_resolve(rig, next.pair, next.time);
        for (size_t i = 0; i < rig->clustered.count; i++)
            replan(rig, rig->clustered.at[i], next.time);
    }
}
