#include "impacts/loop.h"
#include "impacts/depenetration.h"
#include "impacts/free_balls.h"
#include "impacts/limits.h"
#include "impacts/meetings.h"
#include "impacts/neighbour_lists.h"
#include "impacts/new_paths.h"
#include "impacts/predict.h"
#include "impacts/prefetch.h"
#include "impacts/reclaim.h"
#include "impacts/watched.h"
#include "motion/sensing.h"

/* A body's bound grows to at most 2 to this power times its first length. */
enum { MAX_DOUBLINGS = 20 };

static bool is_of_pair(const struct p2_prediction *prediction)
{
    return prediction->kind == P2_TOUCHES || prediction->kind == P2_PENETRATES;
}

P2_INLINE bool holds(const struct p2_loop *loop, const struct p2_prediction *prediction)
{
    const struct p2_state *states = loop->bodies->states.at;
    if (prediction->kind == P2_REACHES_LIMIT)
        return prediction->stamp ==
               p2_limit_stamp(loop->bodies, (struct p2_limit){prediction->a, prediction->b});
    if (!is_of_pair(prediction))
        return prediction->kind == P2_INTERVAL ||
               prediction->stamp == states[prediction->a].changes;
    if (p2_shape_is_ball(loop->shapes, prediction->b))
        return prediction->stamp == states[prediction->a].changes + states[prediction->b].changes;
    return prediction->stamp == p2_shape_stamp(loop->shapes, prediction->a) +
                                    p2_shape_stamp(loop->shapes, prediction->b);
}

static size_t keep_holding(const void *context, const struct p2_prediction *from, size_t count,
                           struct p2_prediction *to)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        to[kept] = from[i];
        kept += holds(context, &from[i]);
    }
    return kept;
}

static bool open_next_span(struct p2_loop *loop)
{
    if (!p2_queue_open_next(&loop->queue, keep_holding, loop))
        return false;
    p2_prefetch_coming(loop, true);
    return true;
}

/* The earliest prediction that still holds, or NULL if there is none by that time. */
P2_INLINE const struct p2_prediction *next_by(struct p2_loop *loop, double time)
{
    for (;;) {
        const struct p2_prediction *next = p2_queue_first(&loop->queue);
        if (next && (next->time > time || holds(loop, next)))
            return next->time > time ? NULL : next;
        if (next)
            p2_queue_take(&loop->queue, next);
        else if (!open_next_span(loop))
            return NULL;
    }
}

static void predict_for_group(struct p2_loop *loop, uint32_t pace)
{
    const struct p2_solver *solver = loop->solver;
    const struct p2_group *group = &solver->groups[pace];
    p2_predict_strayed(loop, group);
    p2_predict_taken_limits(loop, pace);
    for (const struct p2_set *set = solver->sets.at + group->sets.first;
         set < solver->sets.at + group->sets.end; set++) {
        for (size_t i = 0; i < set->risky.count; i++)
            p2_predict_pair(loop, set->risky.at[i], P2_FOR_CRUSHING, loop->now);
        for (size_t i = 0; !loop->has_sinks && i < set->expiring.count; i++)
            p2_predict_alone(loop, set->expiring.at[i]);
        for (uint32_t i = set->members.first; loop->has_sinks && i < set->members.end; i++)
            p2_predict_alone(loop, solver->members.at[i].body);
    }
    if (group->next_interval < group->pace.intervals)
        p2_queue_push(&loop->queue, p2_interval_start(solver, group, group->next_interval),
                      P2_INTERVAL, pace, 0, 0);
}

static void advance(struct p2_loop *loop, uint32_t pace)
{
    p2_take_limits(loop, pace);
    loop->failed |= !p2_solver_advance(loop->solver, &loop->solver->groups[pace]);
}

static void start_groups(struct p2_loop *loop)
{
    struct p2_solver *solver = loop->solver;
    p2_list_limits(loop);
    for (uint32_t pace = 0; !loop->failed && pace < P2_PACES; pace++)
        if (solver->groups[pace].members.end > 0)
            advance(loop, pace);
    for (uint32_t pace = 0; !loop->failed && pace < P2_PACES; pace++)
        if (solver->groups[pace].members.end > 0)
            predict_for_group(loop, pace);
    if (!loop->failed)
        p2_start_watching(loop);
}

static void start_free_bodies(struct p2_loop *loop)
{
    const struct p2_bodies *bodies = loop->bodies;
    for (const struct p2_pairing_part *part = loop->broad->parts;
         part < loop->broad->parts + loop->broad->part_count; part++) {
        p2_predict_free_pairs(loop, &part->free_pairs);
        for (size_t i = 0; i < part->expiring.count; i++)
            if (!p2_solver_has(loop->solver, part->expiring.at[i]))
                p2_predict_alone(loop, part->expiring.at[i]);
    }

    /* A caged ball must have only one P2_EARLIEST event. One that has strayed has it already. */
    for (uint32_t ball = bodies->first_free_ball; ball < loop->lists.count; ball++)
        if ((p2_flags_of(bodies, ball) & (P2_CAGED | P2_STRAYED)) == P2_CAGED)
            p2_predict_caged(loop, ball);
    for (uint32_t ball = bodies->first_free_ball; loop->has_sinks && ball < bodies->first_outline;
         ball++)
        if (!p2_solver_has(loop->solver, ball) && !(p2_flags_of(bodies, ball) & P2_ASLEEP) &&
            p2_until(bodies, ball) == bodies->dt)
            p2_predict_alone(loop, ball);
}

P2_INLINE const struct p2_prediction *next_due_now(struct p2_loop *loop)
{
    return next_by(loop, loop->now + P2_SAME_MOMENT * loop->bodies->dt);
}

/* The next prediction, if it is of a pair and falls due now. */
static const struct p2_prediction *next_simultaneous(struct p2_loop *loop)
{
    const struct p2_prediction *next;
    while ((next = next_due_now(loop)) && next->kind == P2_EARLIEST && !loop->failed)
        p2_follow_up(loop, p2_queue_take(&loop->queue, next));
    return next && is_of_pair(next) ? next : NULL;
}

/* The other ball often has the same impact as its own earliest event. */
static void meet_listed(struct p2_loop *loop, struct p2_prediction due)
{
    if (!p2_is_impact(loop, &due)) {
        p2_follow_up(loop, due);
        return;
    }
    const struct p2_prediction *next = next_due_now(loop);
    bool twice = next && next->kind == P2_EARLIEST && next->a == due.b && next->b == due.a;
    struct p2_prediction twin;
    if (twice) {
        twin = p2_queue_take(&loop->queue, next);
        next = next_due_now(loop);
    }
    struct p2_shape_pair both = p2_ordered_pair(due.a, due.b);
    if (!next && p2_resolve_free_balls(loop, both.a, both.b)) {
        loop->events++;
        return;
    }
    p2_follow_up(loop, due);
    if (twice)
        p2_follow_up(loop, twin);
}

static void meet(struct p2_loop *loop, struct p2_prediction due)
{
    loop->events++;
    const struct p2_prediction *next = next_simultaneous(loop);
    if (!next && p2_shape_is_ball(loop->shapes, due.b) && p2_resolve_free_balls(loop, due.a, due.b))
        return;
    p2_examine(loop, &due);
    while (!loop->failed && (next = next_simultaneous(loop))) {
        bool repeated = next->a == due.a && next->b == due.b && next->kind == due.kind;
        due = p2_queue_take(&loop->queue, next);
        if (!repeated)
            p2_examine(loop, &due);
    }
    p2_resolve_meetings(loop);
}

static void expire(struct p2_loop *loop, uint32_t body)
{
    p2_will_change(loop, body);
    p2_renew_path(loop, body);
    uint32_t *doublings = &p2_record(loop->bodies, body)->doublings;
    *doublings += *doublings < MAX_DOUBLINGS && loop->broad->found.count < P2_BATCH;
}

static void begin_interval(struct p2_loop *loop, uint32_t pace)
{
    p2_reclaim_contacts(loop, pace);
    advance(loop, pace);
    if (loop->failed)
        return;
    predict_for_group(loop, pace);
    p2_watch_again(loop, pace);
}

static void handle(struct p2_loop *loop, struct p2_prediction due)
{
    if (is_of_pair(&due)) {
        meet(loop, due);
    } else if (due.kind == P2_EARLIEST) {
        meet_listed(loop, due);
    } else if (due.kind == P2_EXPIRES) {
        expire(loop, due.a);
    } else if (due.kind == P2_REACHES_LIMIT) {
        p2_strike_limit(loop, (struct p2_limit){due.a, due.b});
    } else if (due.kind == P2_REACHES_SINK) {
        p2_will_change(loop, due.a);
        loop->bodies->states.at[due.a].flags |= P2_REMOVED;
    } else {
        begin_interval(loop, due.a);
    }
}

static bool has_sinks(const phys2d_world *world)
{
    const struct p2_tree *tree = &world->sensor_tree;
    for (size_t i = 0; i < tree->nodes.count; i++)
        if (tree->nodes.at[i].item != P2_NONE &&
            world->bodies.at[world->obstacles.at[tree->nodes.at[i].item].body].role == PHYS2D_SINK)
            return true;
    return false;
}

/* Round numbers often put impacts right at the end of a tick, where rounding would split them. */
P2_INLINE bool waits_for_next_tick(const struct p2_loop *loop, const struct p2_prediction *due)
{
    return due->time > (1 - P2_SAME_MOMENT) * loop->bodies->dt &&
           (due->kind == P2_TOUCHES || due->kind == P2_EARLIEST);
}

static void run_until(struct p2_loop *loop, double time)
{
    while (!loop->failed) {
        if (loop->pending.count > 0)
            p2_predict_pending(loop);
        const struct p2_prediction *first = next_by(loop, time);
        if (!first)
            break;
        struct p2_prediction due = p2_queue_take(&loop->queue, first);
        p2_prefetch_coming(loop, false);
        if (waits_for_next_tick(loop, &due))
            continue;
        loop->now = p2_max(loop->now, due.time);
        handle(loop, due);
    }
}

bool p2_run_events(struct p2_loop *loop, struct p2_broad_phase *broad, struct p2_solver *solver)
{
    loop->bodies = solver->bodies;
    loop->shapes = solver->shapes;
    loop->broad = broad;
    loop->solver = solver;
    loop->now = 0;
    loop->events = loop->struck_paces = 0;
    loop->has_sinks = has_sinks(loop->bodies->world);
    loop->failed = false;
    loop->pending.count = loop->meetings.count = loop->zones.count = loop->zone_entries.count = 0;
    p2_queue_reset(&loop->queue, loop->bodies->dt);
    p2_make_lists(loop);
    if (!loop->failed)
        start_groups(loop);
    if (!loop->failed)
        start_free_bodies(loop);

    /* Depenetration changes paths, and so could hide that a pair closes. */
    run_until(loop, 0);
    if (!loop->failed)
        p2_depenetrate(loop);
    run_until(loop, INFINITY);
    return !loop->failed && !loop->queue.failed;
}

void p2_loop_free(struct p2_loop *loop)
{
    for (size_t i = 0; i < P2_PACES; i++) {
        P2_FREE(loop->watched[i]);
        P2_FREE(loop->limits[i]);
    }
    P2_FREE_ARRAYS(P2_QUEUE_ARRAYS, &loop->queue);
    P2_FREE_ARRAYS(P2_CLUSTER_ARRAYS, &loop->cluster);
    P2_FREE_ARRAYS(P2_LOOP_ARRAYS, loop);
}
