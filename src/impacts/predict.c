#include "impacts/predict.h"
#include "collision/advancement.h"
#include "collision/bounds.h"
#include "collision/cell_size.h"
#include "collision/restitution.h"
#include "impacts/clearance.h"
#include "impacts/limits.h"
#include "impacts/neighbour_lists.h"
#include "impacts/zones.h"
#include "motion/joints.h"
#include "motion/sensing.h"
#include "world/sensors.h"

#include <string.h>

/* A pair of balls that has none of these needs no pair filter. */
enum { SPECIAL = P2_LINKED | P2_SPAWNED | P2_HEAPED | P2_REMOVED | P2_IN_ZONE | P2_LAYERED };

/* The distance that a pair's cores may come down to, from the one that they have. Each step towards
 * the greatest depth is half of what is left.
 *
 * Each interval starts anew from the depth so far, and a spring, a joint or another contact can
 * press hard on a pair that the solver does not have yet. So until its first event in an interval,
 * the allowance of such a pair shrinks with the square of that interval, as the travel under a
 * force does. In cloth and piles that would cost too many events. */
static double allowed_distance(const struct p2_loop *loop, const struct p2_pair *pair,
                               struct p2_sides sides, enum p2_watch watch, double distance)
{
    double reach = p2_reach(pair), depth = p2_max(reach - distance, 0),
           most = p2_max_depth_of(pair, sides.either);
    const bool is_plain = !(sides.either & P2_KNOT) && !(sides.both & P2_IN_PILE);
    double allowance = P2_SINK_ALLOWANCE * pair->size;
    if (watch == P2_FOR_PENETRATION && is_plain && p2_losses_of(loop->bodies, pair) == 0) {
        const double intervals = p2_most_intervals(loop->solver, pair);
        allowance /= intervals * intervals;
    }
    double target = watch == P2_FOR_CRUSHING ? (p2_max(depth, P2_UNWATCHED_DEPTH * most) + most) / 2
                                             : p2_min(depth + allowance, (depth + most) / 2);

    /* Bodies that were laid deeper than that must be able to jostle as they part. */
    const double least =
        depth > most && (sides.both & P2_SPAWNED) ? P2_SINK_ALLOWANCE : P2_CRUSHING;
    return p2_min(reach - target, p2_min(distance, reach) * (1 - least));
}

/* Bodies that were laid across each other, or nearly on one spot, first have to be moved apart. So
 * do cores that touched at a joint which has just snapped. */
static bool is_excused(const struct p2_shapes *shapes, const struct p2_pair *pair,
                       struct p2_sides sides, double distance)
{
    bool both_move = p2_is_movable(shapes->bodies, pair->bodies[1]);
    if (distance <= (sides.both & P2_LOOSENED ? P2_GRAZE * p2_reach(pair) : 0) ||
        (both_move && (sides.either & P2_HEAPED)))
        return true;
    return (sides.either & P2_SPAWNED) && p2_shape_is_ball(shapes, pair->b) &&
           p2_reach(pair) - distance > p2_max_depth(p2_reach(pair), pair->size);
}

static struct p2_prediction predict_features(const struct p2_loop *loop, const struct p2_pair *pair,
                                             enum p2_watch watch, double end)
{
    struct p2_sides sides = p2_sides_of(loop->bodies, pair);
    struct p2_advancement search;
    search.kernels = loop->broad->grid.kernels;
    search.shapes = loop->shapes;
    search.pair = pair;
    search.from = loop->now;
    search.to = end;
    double distance = p2_begin_advancement(&search);

    /* What is laid across a fixed edge bounces from the side that it is eased out to. */
    if (distance <= 0 && watch == P2_FOR_TOUCH && loop->now == 0 && (pair->b & P2_STATIC) &&
        (sides.either & P2_SPAWNED))
        return (struct p2_prediction){.time = 0, .kind = P2_TOUCHES};
    if (is_excused(loop->shapes, pair, sides, distance) ||
        ((sides.either & P2_IN_ZONE) && p2_zones_settle(loop, pair)))
        return (struct p2_prediction){.time = INFINITY};
    if (watch == P2_FOR_TOUCH && (sides.both & P2_IN_PILE) && !p2_is_elastic(pair) &&
        !p2_is_lightly_piled(loop->bodies, pair))
        watch = P2_FOR_PENETRATION;
    bool touch = watch == P2_FOR_TOUCH;
    double target = touch ? p2_min(p2_reach(pair), distance)
                          : allowed_distance(loop, pair, sides, watch, distance);

    /* A touch must be found exactly, but a depth need only not be passed. */
    double near_enough =
        touch ? -INFINITY : target + (p2_min(p2_reach(pair), distance) - target) / 2;
    return (struct p2_prediction){.time = p2_advance_until(&search, target, near_enough),
                                  .kind = touch ? P2_TOUCHES : P2_PENETRATES};
}

void p2_predict_pair(struct p2_loop *loop, struct p2_shape_pair both, enum p2_watch watch,
                     double earliest)
{
    const struct p2_shapes *shapes = loop->shapes;
    double end = p2_min(p2_shape_until(shapes, both.a), p2_shape_until(shapes, both.b));
    struct p2_pair pairs[P2_MAX_FEATURE_PAIRS];
    bool may_meet = end > loop->now && !p2_ball_stays_clear(loop, both, watch, end);
    size_t count = may_meet ? p2_filter_pair(shapes, both, pairs) : 0;
    for (size_t i = 0; i < count; i++) {
        struct p2_prediction next = predict_features(loop, &pairs[i], watch, end);
        if (next.time > end)
            continue;
        p2_queue_push(&loop->queue, p2_clamp(next.time, earliest, end), next.kind, both.a, both.b,
                      p2_shape_stamp(shapes, both.a) + p2_shape_stamp(shapes, both.b));
    }
}

/* For two balls that the bound in predict_balls could not clear. */
static void predict_near_balls(struct p2_loop *loop, struct p2_shape_pair both,
                               const struct p2_path *relative, double end)
{
    const struct p2_bodies *bodies = loop->bodies;
    const struct p2_state *a = &bodies->states.at[both.a], *b = &bodies->states.at[both.b];
    const struct p2_path path = *relative;
    uint32_t flags = a->flags | b->flags;
    double now = loop->now, reach = a->radius + b->radius;
    if (flags & SPECIAL) {
        p2_predict_pair(loop, both, P2_FOR_TOUCH, now);
        return;
    }
    bool penetrates = false;
    if (flags & (P2_CONSTRAINED | P2_IN_PILE)) {
        const struct p2_ball_material *materials = bodies->world->ball_materials.at;
        struct p2_pair pair = {
            .a_radius = a->radius, .b_radius = b->radius, .size = p2_min(a->radius, b->radius)};
        double distance = vec_length(path.position);
        penetrates = (a->flags & b->flags & P2_IN_PILE) &&
                     materials[both.a].bounce * materials[both.b].bounce < 1 &&
                     (p2_is_in_deep_pile(bodies, both.a) || p2_is_in_deep_pile(bodies, both.b));
        reach = penetrates
                    ? allowed_distance(loop, &pair, (struct p2_sides){flags, a->flags & b->flags},
                                       P2_FOR_PENETRATION, distance)
                    : p2_min(reach, distance);
    }
    double time = now + p2_toi_point(path, reach, end - now);
    if (time <= end && end > now)
        p2_queue_push(&loop->queue, time, penetrates ? P2_PENETRATES : P2_TOUCHES, both.a, both.b,
                      a->changes + b->changes);
}

/* Over a time t, a parabola is within |a| t²/2 of its tangent. */
P2_INLINE void predict_balls(struct p2_loop *loop, struct p2_shape_pair both)
{
    const struct p2_bodies *bodies = loop->bodies;
    const struct p2_state *a = &bodies->states.at[both.a], *b = &bodies->states.at[both.b];
    double now = loop->now, end = bodies->dt, near = a->radius + b->radius;
    p2_axes apart = p2_axes_of(b->position) - p2_axes_of(a->position),
            velocity = p2_axes_of(b->velocity) - p2_axes_of(a->velocity), pull = {0, 0};
    if ((a->flags | b->flags) & (P2_EXTENDED | P2_ASLEEP)) {
        pull = p2_axes_of(p2_acceleration_of(bodies, both.b)) -
               p2_axes_of(p2_acceleration_of(bodies, both.a));
        end = p2_min(p2_until(bodies, both.a), p2_until(bodies, both.b));
        near += (fabs(pull[0]) + fabs(pull[1])) * (end - now) * (end - now) / 2;
    }
    apart += (velocity + pull * (now / 2)) * now;
    velocity += pull * now;
    if (p2_min_distance_squared(p2_vec_of(apart), p2_vec_of(velocity), end - now) <= near * near)
        predict_near_balls(
            loop, both, &(struct p2_path){p2_vec_of(apart), p2_vec_of(velocity), p2_vec_of(pull)},
            end);
}

P2_INLINE void predict_touch(struct p2_loop *loop, struct p2_shape_pair both)
{
    if (p2_shape_is_ball(loop->shapes, both.b))
        predict_balls(loop, both);
    else
        p2_predict_pair(loop, both, P2_FOR_TOUCH, loop->now);
}

void p2_predict_touch(struct p2_loop *loop, struct p2_shape_pair both)
{
    predict_touch(loop, both);
}

void p2_predict_free_pairs(struct p2_loop *loop, const p2_shape_pairs *pairs)
{
    enum { AHEAD = 12 };
    const struct p2_state *states = loop->bodies->states.at;
    for (size_t i = 0; i < pairs->count; i++) {
        const struct p2_shape_pair *pair = &pairs->at[i];
        if (i + AHEAD < pairs->count && !(pair[AHEAD].b & P2_STATIC)) {
            __builtin_prefetch(&states[pair[AHEAD].a]);
            __builtin_prefetch(&states[pair[AHEAD].b]);
        }
        if (!(states[pair->a].flags & P2_CAGED) &&
            ((pair->b & P2_STATIC) || !(states[pair->b].flags & P2_CAGED)))
            predict_touch(loop, *pair);
    }
}

void p2_predict_alone(struct p2_loop *loop, uint32_t body)
{
    const struct p2_bodies *bodies = loop->bodies;
    const struct p2_state *state = &bodies->states.at[body];
    double until = p2_until(bodies, body);
    if ((state->flags & P2_EXTENDED) && until < bodies->extensions.at[body].end)
        p2_queue_push(&loop->queue, until, P2_EXPIRES, body, 0, state->changes);
    if (!loop->has_sinks || !p2_is_ball(bodies, body) || (state->flags & (P2_FIXED | P2_REMOVED)))
        return;
    double time = loop->now + p2_sink_time(bodies->world, &bodies->world->balls.at[body],
                                           p2_path_at(bodies, body, loop->now), until - loop->now);
    if (time <= until)
        p2_queue_push(&loop->queue, time, P2_REACHES_SINK, body, 0, state->changes);
}

static void make_pending(struct p2_loop *loop, uint32_t body)
{
    struct p2_state *state = &loop->bodies->states.at[body];
    if (!(state->flags & P2_PENDING))
        loop->failed |= !P2_PUSH(loop->pending, body);
    state->flags |= P2_PENDING | P2_STRAYED;
}

/* A sleeper that is struck keeps its support until it is known to have lost it. */
void p2_will_change(struct p2_loop *loop, uint32_t body)
{
    struct p2_state *state = &loop->bodies->states.at[body];
    if (state->flags & P2_PENDING)
        return;
    loop->failed |= !p2_sense_until(loop->bodies, body, loop->now);
    if (state->flags & P2_ASLEEP) {
        p2_extend(loop->bodies, body);
        p2_wake(&state->flags);
        state->flags |= (state->flags & P2_SUPPORTED ? P2_CONSTRAINED | P2_NEXT_SUPPORTED : 0U) |
                        (state->flags & P2_IN_PILE ? P2_NEXT_IN_PILE : 0U);
    }
    state->changes++;
    make_pending(loop, body);
}

P2_INLINE bool has_pair(const struct p2_shape_pair *pairs, size_t count, struct p2_shape_pair both)
{
    bool found = false;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        found |= memcmp(&pairs[i], &both, sizeof both) == 0;
    return found;
}

/* A binary search, which ends by comparing a whole run so as to have no branch on the answer. */
P2_INLINE bool is_listed(const struct p2_broad_phase *broad, struct p2_shape_pair both)
{
    enum { RUN = 8 };
    if (broad->pairs.count < RUN)
        return has_pair(broad->pairs.at, broad->pairs.count, both);
    size_t low = broad->pair_starts.at[both.a], last = broad->pairs.count - RUN;
    for (size_t high = broad->pair_starts.at[both.a + 1]; high - low > RUN;) {
        size_t middle = low + (high - low) / 2;
        *(broad->pairs.at[middle].b <= both.b ? &low : &high) = middle;
    }
    return has_pair(broad->pairs.at + (low < last ? low : last), RUN, both);
}

/* A neighbour that gets its next path first must then search for this pair itself. */
static void hand_over(struct p2_loop *loop, uint32_t shape, uint32_t other)
{
    struct p2_carriers carriers = p2_carriers_of(loop->shapes, other);
    const uint32_t both[] = {carriers.first, carriers.second};
    for (size_t i = 0; i < 2; i++) {
        uint32_t *flags = &loop->bodies->states.at[both[i]].flags;
        if ((*flags & (P2_SLICED | P2_STRAYED)) == P2_SLICED &&
            p2_until(loop->bodies, both[i]) < p2_shape_until(loop->shapes, shape) &&
            !is_listed(loop->broad, p2_ordered_pair(shape, other)))
            *flags |= P2_STRAYED;
    }
}

P2_INLINE void predict_neighbour(struct p2_loop *loop, uint32_t shape, uint32_t other)
{
    if ((p2_shape_flags(loop->shapes, other) & P2_SLICED) &&
        p2_shape_until(loop->shapes, other) < p2_shape_until(loop->shapes, shape))
        hand_over(loop, shape, other);
    predict_touch(loop, p2_ordered_pair(shape, other));
}

void p2_predict_neighbour(struct p2_loop *loop, uint32_t shape, uint32_t other)
{
    predict_neighbour(loop, shape, other);
}

/* A neighbour that is still pending will find this shape in its turn. */
static void search_from(struct p2_loop *loop, uint32_t shape, bool unlisted_only)
{
    struct p2_broad_phase *broad = loop->broad;
    loop->failed |= !p2_find_neighbours(broad, shape, loop->now);
    const struct p2_shapes shapes = *loop->shapes;
    const bool is_link = p2_shape_is_link(&shapes, shape),
               jointed = shapes.bodies->joints.count > 0 && !is_link;
    uint32_t *found = broad->found.at;
    size_t kept = 0;
    for (size_t i = 0, count = broad->found.count; i < count; i++) {
        uint32_t other = found[kept] = found[i], flags = p2_shape_flags(&shapes, other);
        if ((flags & P2_CAGED) && p2_shape_is_ball(&shapes, other))
            p2_list_neighbour(loop, other, shape);
        bool both_links = is_link && p2_shape_is_link(&shapes, other),
             known = unlisted_only && is_listed(broad, p2_ordered_pair(shape, other));
        kept += (other != shape) & !(flags & P2_PENDING) & !both_links & !known;
    }
    for (size_t i = 0; i < kept; i++)
        if (!jointed || found[i] >= shapes.first_link ||
            !p2_are_joined(shapes.bodies, p2_body_of_shape(&shapes, shape),
                           p2_body_of_shape(&shapes, found[i])))
            predict_neighbour(loop, shape, found[i]);
}

static void limit_travel(struct p2_loop *loop, uint32_t body)
{
    uint32_t doublings = p2_history_of(loop->bodies, body).doublings;
    p2_limit_travel(loop->bodies, loop->broad->drift, body, loop->now,
                    p2_travel_limit(loop->broad, body) * (1U << doublings));
    p2_predict_alone(loop, body);
}

void p2_predict_uncaged(struct p2_loop *loop, uint32_t ball)
{
    limit_travel(loop, ball);
    search_from(loop, ball, false);
}

static void search_pending(struct p2_loop *loop, bool unlisted_only)
{
    const struct p2_bodies *bodies = loop->bodies;
    for (size_t i = 0; i < loop->pending.count; i++) {
        uint32_t body = loop->pending.at[i];
        bodies->states.at[body].flags &= ~(uint32_t)P2_PENDING;
        if (p2_flags_of(bodies, body) & P2_REMOVED)
            continue;
        if (p2_flags_of(bodies, body) & P2_CAGED) {
            p2_predict_caged(loop, body);
            continue;
        }
        for (struct p2_range own = p2_shapes_of(loop->shapes, body); own.first < own.end;
             own.first++)
            search_from(loop, own.first, unlisted_only);
        for (struct p2_range links = p2_links_of(bodies, body);
             bodies->solid_links.count > 0 && links.first < links.end; links.first++) {
            uint32_t shape = loop->shapes->first_link + bodies->links_by_ball.at[links.first];
            if (p2_shape_has_bound(loop->shapes, shape) &&
                !(p2_shape_flags(loop->shapes, shape) & P2_PENDING))
                search_from(loop, shape, unlisted_only);
        }
    }
    loop->pending.count = 0;
}

void p2_predict_pending(struct p2_loop *loop)
{
    for (size_t i = 0; i < loop->pending.count; i++) {
        if (!(p2_flags_of(loop->bodies, loop->pending.at[i]) & P2_CAGED))
            limit_travel(loop, loop->pending.at[i]);
        else if (loop->has_sinks)
            p2_predict_alone(loop, loop->pending.at[i]);
    }
    for (size_t i = 0; loop->bodies->has_limits && i < loop->pending.count; i++)
        p2_predict_limits(loop, loop->pending.at[i]);
    search_pending(loop, false);
}

void p2_predict_strayed(struct p2_loop *loop, const struct p2_group *group)
{
    for (const struct p2_set *set = loop->solver->sets.at + group->sets.first;
         set < loop->solver->sets.at + group->sets.end; set++)
        for (size_t i = 0; i < set->strayed.count; i++)
            make_pending(loop, set->strayed.at[i]);
    search_pending(loop, true);
}
