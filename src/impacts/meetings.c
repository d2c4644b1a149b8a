#include "impacts/meetings.h"
#include "base/union_find.h"
#include "collision/curves.h"
#include "collision/restitution.h"
#include "impacts/predict.h"
#include "impacts/resolve.h"
#include "impacts/touching.h"
#include "impacts/zones.h"

enum outcome { APART, GRAZES, YIELDS, MEETS };

/* A body that slides along a surface is a little sunk in it, and so just clips the next corner. One
 * that is sharp, or flush, may be sunk as deeply as it can be. */
static bool grazes(const struct p2_bodies *bodies, const struct p2_meeting *meeting)
{
    if (!meeting->manifold.round)
        return false;
    const struct p2_pair *pair = &meeting->pair;
    const uint32_t flags = p2_flags_of(bodies, pair->bodies[0]);
    const double reach = p2_reach(pair),
                 skin = flags & P2_FLUSH
                            ? reach
                            : p2_skin_of(p2_properties_of(bodies, pair->bodies[0]).extent),
                 depth = p2_max(P2_GRAZE * pair->size, p2_min(skin, p2_max_depth_of(pair, flags)));
    const vec velocity = {meeting->approaches->closing, meeting->approaches->sliding};
    return (reach + meeting->manifold.points->gap) * fabs(velocity.y) >
           (reach - depth) * vec_length(velocity);
}

/* Finds the points of a meeting, and returns the greatest of their speeds and pressures. */
static struct p2_approach approach(const struct p2_loop *loop, struct p2_meeting *meeting)
{
    const struct p2_pair *pair = &meeting->pair;
    struct p2_manifold *manifold = &meeting->manifold;
    if (manifold->count > 1 &&
        !p2_strike_together(&manifold->points[0], &manifold->points[1], pair->size))
        manifold->count = 1;
    struct p2_approach most = {
        .closing = -INFINITY, .path_closing = -INFINITY, .pressing = -INFINITY};
    for (size_t i = 0; i < manifold->count; i++) {
        struct p2_approach own = meeting->approaches[i] =
            p2_approach_of(loop->bodies, pair, &manifold->points[i], loop->now);
        most.closing = p2_max(most.closing, own.closing - own.noise);
        most.path_closing = p2_max(most.path_closing, own.path_closing - own.noise);
        most.pressing =
            p2_max(most.pressing, own.path_closing > -own.noise ? own.pressing : -INFINITY);
    }
    return most;
}

/* Whether a heavy body is being driven hard into a light one, within a pile of a few. If the pair
 * yielded, a light body that rattles against a wall would sink into the heavy one at each turn. */
static bool crushes(const struct p2_bodies *bodies, const struct p2_pair *pair,
                    struct p2_sides sides, double closing)
{
    return (sides.both & P2_IN_PILE) && !(sides.either & (P2_LINKED | P2_PIVOTED)) &&
           p2_was_among_few(bodies, pair->bodies[0]) && p2_was_among_few(bodies, pair->bodies[1]) &&
           p2_is_uneven(bodies, pair, sides) && !vec_is_zero(bodies->gravity) &&
           closing > P2_PILE_REBOUND * sqrt(vec_length(bodies->gravity) * pair->size);
}

static void set_thresholds(const struct p2_loop *loop, struct p2_meeting *meeting,
                           const struct p2_approach *most)
{
    const struct p2_bodies *bodies = loop->bodies;
    const struct p2_pair *pair = &meeting->pair;
    const struct p2_point *point = meeting->manifold.points;
    const struct p2_sides sides = p2_sides_of(bodies, pair);
    double pressing = most->pressing, bend = point->curvature,
           sliding = meeting->approaches[0].sliding;
    if (bend != 0)
        pressing += bend * sliding * sliding + p2_curve_pressure(bodies, sliding, bend);

    /* What presses a body that turns fast does not last the tick. */
    pressing *= p2_min(p2_time_to_turn(bodies, pair, loop->now) / bodies->dt, 1);

    /* The force that would stand in for small bounces follows a turning face only roughly. */
    if (p2_is_elastic(pair) && p2_turns_in_flight(bodies, pair, loop->now))
        pressing *= P2_ELASTIC_THRESHOLD;
    const double pressure =
        p2_pressure(bodies, sides, point->gap / pair->size, point->normal, pressing);

    /* A force that already holds a sliding pair apart hides its pressure. The slight closing that
     * it leaves must not count as a blow. */
    const double least =
        (sides.either & P2_CONSTRAINED) && !p2_is_elastic(pair) ? P2_DEAD_BAND * fabs(sliding) : 0;
    meeting->threshold = p2_max(p2_restitution_threshold(bodies, pair, sides, pressure), least);
    meeting->blow =
        most->closing > p2_max(p2_contact_threshold(bodies, pair, sides, pressure), least) ||
        crushes(bodies, pair, sides, most->closing);
    meeting->bears = false;
}

bool p2_touches_now(const struct p2_loop *loop, struct p2_meeting *meeting)
{
    p2_collide(loop->shapes, &meeting->pair, loop->now, &meeting->manifold);
    const double gap = meeting->manifold.points[0].gap, size = meeting->pair.size;
    if (gap > P2_DEAD_BAND * size ||
        gap < -p2_max_depth(p2_reach(&meeting->pair), size) - P2_DEAD_BAND * size)
        return false;
    const struct p2_approach most = approach(loop, meeting);
    set_thresholds(loop, meeting, &most);
    return !meeting->blow || !grazes(loop->bodies, meeting);
}

/* A point that is sunk may be taking up its load, at no more than the speed of a tick's fall. */
bool p2_would_bounce(const struct p2_loop *loop, const struct p2_pair *pair)
{
    struct p2_manifold both;
    p2_collide(loop->shapes, pair, loop->now, &both);
    for (size_t i = 0; i < both.count; i++) {
        struct p2_meeting meeting = {.pair = *pair, .manifold = both};
        meeting.manifold.count = 1;
        meeting.manifold.points[0] = both.points[i];
        const struct p2_approach most = approach(loop, &meeting);
        set_thresholds(loop, &meeting, &most);
        const double gap = both.points[i].gap, dt = loop->bodies->dt;
        if (p2_is_hard(&meeting) && !grazes(loop->bodies, &meeting) &&
            p2_may_close(gap, most.closing, dt - loop->now) &&
            (gap > 0 || most.closing > vec_length(loop->bodies->gravity) * dt))
            return true;
    }
    return false;
}

/* Whether a pair is something that cannot be moved, and a body with no pile or links that has just
 * taken a blow. If such a pair yielded, a ball that bounces in a wedge would sink with each blow,
 * and be pushed out into the next. */
static bool is_driven_in(const struct p2_loop *loop, const struct p2_pair *pair)
{
    const struct p2_history history = p2_history_of(loop->bodies, pair->bodies[0]);
    return history.struck && loop->now - history.last_impact < P2_SAME_MOMENT * loop->bodies->dt &&
           !p2_is_movable(loop->bodies, pair->bodies[1]) &&
           !(p2_sides_of(loop->bodies, pair).either & (P2_IN_PILE | P2_LINKED));
}

static enum outcome judge(const struct p2_loop *loop, struct p2_meeting *meeting, bool penetrates)
{
    const struct p2_bodies *bodies = loop->bodies;
    const struct p2_pair *pair = &meeting->pair;
    struct p2_manifold *manifold = &meeting->manifold;
    p2_collide(loop->shapes, pair, loop->now, manifold);
    const struct p2_approach most = approach(loop, meeting);
    if (manifold->points[0].gap >
        P2_SLOP * pair->size + fabs(most.path_closing) * P2_SAME_MOMENT * bodies->dt)
        return APART;
    set_thresholds(loop, meeting, &most);
    const bool held = p2_sides_of(bodies, pair).either & (P2_CONSTRAINED | P2_IN_PILE);
    if (held && grazes(bodies, meeting))
        return GRAZES;
    if (penetrates)
        return MEETS;

    /* An impact takes nothing that the solver's forces are about to take, and so could recur for
     * ever while only the true velocities close. */
    if (held && most.path_closing <= 0 && p2_losses_of(bodies, pair) > P2_COLLAPSE_LOSSES)
        return YIELDS;
    if (held)
        return meeting->blow || (most.closing > 0 && is_driven_in(loop, pair)) ? MEETS : YIELDS;
    const double sliding = meeting->approaches[0].sliding,
                 curving = manifold->round ? sliding * sliding / p2_reach(pair) : 0;
    return most.path_closing > 0 || most.pressing > curving ? MEETS : YIELDS;
}

/* A search for a time of impact ends early only beside something that spins very fast. */
static void count_false_alarm(struct p2_loop *loop, const struct p2_pair *pair)
{
    double most = 0;
    for (size_t i = 0; i < 3; i++)
        if (p2_is_movable(loop->bodies, pair->bodies[i]))
            most =
                p2_max(most, p2_record(loop->bodies, pair->bodies[i])->losses += P2_INSTANT_LOSS);
    if (most > P2_ZONE_LOSSES)
        p2_join_zone(loop, pair);
}

void p2_examine(struct p2_loop *loop, const struct p2_prediction *prediction)
{
    struct p2_shape_pair both = {prediction->a, prediction->b};
    struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
    const size_t count = p2_filter_pair(loop->shapes, both, pairs);
    const bool penetrates = prediction->kind == P2_PENETRATES;
    enum outcome most = APART;
    loop->failed |= !P2_RESERVE(loop->meetings, loop->meetings.count + count);
    for (size_t i = 0; !loop->failed && i < count; i++) {
        struct p2_meeting *meeting = &loop->meetings.at[loop->meetings.count];
        meeting->pair = pairs[i];
        enum outcome outcome = judge(loop, meeting, penetrates);
        loop->meetings.count += outcome == MEETS;
        most = outcome > most ? outcome : most;
    }
    if (most == MEETS)
        return;
    const enum p2_watch watch = most == GRAZES                 ? P2_FOR_GRAZING
                                : most == YIELDS || penetrates ? P2_FOR_PENETRATION
                                                               : P2_FOR_TOUCH;
    for (size_t i = 0; most == APART && i < count; i++)
        count_false_alarm(loop, &pairs[i]);
    p2_predict_pair(loop, both, watch, loop->now + 2 * P2_SAME_MOMENT * loop->bodies->dt);
}

static int by_key(const void *first, const void *second, const void *context)
{
    const uint64_t *a = first, *b = second;
    (void)context;
    return (*a > *b) - (*a < *b);
}

static int by_cluster_and_pair(const void *first, const void *second, const void *context)
{
    const struct p2_meeting *a = first, *b = second;
    const uint64_t keys[][2] = {
        {a->root, b->root},
        {(uint64_t)a->pair.a << 32 | a->pair.b, (uint64_t)b->pair.a << 32 | b->pair.b},
        {a->pair.a_corner * 8U + a->pair.b_corner, b->pair.a_corner * 8U + b->pair.b_corner}};
    int order = 0;
    for (size_t i = 0; order == 0 && i < P2_COUNT(keys); i++)
        order = by_key(&keys[i][0], &keys[i][1], context);
    return order;
}

/* Of a pair that is listed several times, one that does more than bear comes first. */
static int by_cluster(const void *first, const void *second, const void *context)
{
    const struct p2_meeting *a = first, *b = second;
    const int order = by_cluster_and_pair(a, b, context);
    return order ? order : a->bears - b->bears;
}

/* Sorting the pairs of a body and a meeting brings together the meetings that share a body. */
static bool sort_into_clusters(struct p2_loop *loop)
{
    size_t count = loop->meetings.count;
    loop->meeting_keys.count = 0;
    if (!P2_RESERVE(loop->meeting_keys, 3 * count))
        return false;
    uint64_t *keys = loop->meeting_keys.at;
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t body = loop->meetings.at[i / 3].pair.bodies[i % 3];
        if (p2_is_movable(loop->bodies, body))
            keys[loop->meeting_keys.count++] = (uint64_t)body << 32 | i / 3;
    }
    P2_SORT(loop->meeting_keys, by_key, NULL);
    for (size_t i = 1; i < loop->meeting_keys.count; i++)
        if (keys[i] >> 32 == keys[i - 1] >> 32)
            p2_union(&loop->meeting_parents, (uint32_t)keys[i], (uint32_t)keys[i - 1]);
    for (uint32_t i = 0; i < count; i++)
        loop->meetings.at[i].root = p2_find_root(&loop->meeting_parents, i);
    P2_SORT(loop->meetings, by_cluster, NULL);
    struct p2_meeting *meetings = loop->meetings.at;
    loop->meetings.count = 1;
    for (size_t i = 1; i < count; i++)
        if (by_cluster_and_pair(&meetings[loop->meetings.count - 1], &meetings[i], NULL) != 0)
            meetings[loop->meetings.count++] = meetings[i];
    return true;
}

/* Through links, an earlier cluster may have changed the velocities that a later one was judged by.
 */
static void refresh(const struct p2_loop *loop, struct p2_meeting *meeting)
{
    if (p2_sides_of(loop->bodies, &meeting->pair).either & P2_PENDING)
        for (size_t i = 0; i < meeting->manifold.count; i++)
            meeting->approaches[i] = p2_approach_of(loop->bodies, &meeting->pair,
                                                    &meeting->manifold.points[i], loop->now);
}

void p2_resolve_meetings(struct p2_loop *loop)
{
    const uint32_t due = (uint32_t)loop->meetings.count;
    loop->failed |= !p2_union_find_reset(&loop->meeting_parents, due);
    for (uint32_t i = 0; !loop->failed && i < due; i++)
        p2_add_touching(loop, i);
    loop->failed |= !loop->failed && loop->meetings.count > 1 && !sort_into_clusters(loop);
    const size_t count = loop->meetings.count;
    struct p2_meeting *meetings = loop->meetings.at;
    for (size_t first = 0, end = 0; !loop->failed && first < count; first = end) {
        do
            refresh(loop, &meetings[end++]);
        while (end < count && meetings[end].root == meetings[first].root);
        p2_resolve(loop, meetings + first, end - first, NULL);
    }
    loop->meetings.count = 0;
}

void p2_resolve_at_limit(struct p2_loop *loop, const uint32_t ends[2])
{
    loop->meeting_parents.count = 0;
    p2_add_bearing(loop, ends);
    loop->failed |= !loop->failed && loop->meetings.count > 1 && !sort_into_clusters(loop);
    if (!loop->failed)
        p2_resolve(loop, loop->meetings.at, loop->meetings.count, ends);
    loop->meetings.count = 0;
}
