#include "impacts/neighbour_lists.h"
#include "collision/bounds.h"
#include "impacts/clearance.h"

#include <string.h>

P2_INLINE bool is_caged(const struct p2_loop *loop, uint32_t shape)
{
    return p2_shape_is_ball(loop->shapes, shape) && (p2_flags_of(loop->bodies, shape) & P2_CAGED);
}

/* A branch on `wanted` would often be mispredicted. A count past P2_MAX_NEIGHBOURS tells that the
 * list must be made anew. */
P2_INLINE void append_if(struct p2_neighbour_list *list, uint32_t shape, bool wanted)
{
    if (list->count < P2_MAX_NEIGHBOURS) {
        uint32_t *slot = &list->shapes[list->count];
        *slot ^= (*slot ^ shape) & -(uint32_t)wanted;
        list->count += wanted;
    } else if (wanted) {
        list->count = P2_MAX_NEIGHBOURS + 1;
    }
}

/* For a shape that may not be a ball. */
P2_INLINE void append(const struct p2_loop *loop, struct p2_neighbour_list *list, uint32_t shape)
{
    append_if(list, shape, true);
    if (!p2_shape_is_ball(loop->shapes, shape))
        list->mixed = true;
}

/* A ball that is too fast, or too far out for floats, gets a list that is too long from the start,
 * and so leaves its cage. The margin of its bound covers the rounding of the centre. */
P2_INLINE void begin_list(struct p2_loop *loop, uint32_t ball)
{
    enum { MAX_RADII_IN_A_TICK = 64, MAX_RADII_FROM_ORIGIN = 1 << 18 };
    struct p2_neighbour_list *list = &loop->lists.at[ball];
    struct p2_path path = p2_path_at(loop->bodies, ball, loop->now);
    p2_axes drift = p2_axes_of(loop->broad->drift);
    p2_axes centre = p2_axes_of(path.position) - drift * loop->now, far = p2_axes_abs(centre),
            speed = p2_axes_abs(p2_axes_of(path.velocity) - drift);
    double radius = loop->bodies->states.at[ball].radius;
    bool fits = (speed[0] + speed[1]) * loop->bodies->dt < MAX_RADII_IN_A_TICK * radius &&
                far[0] + far[1] < MAX_RADII_FROM_ORIGIN * radius;
    list->centre = p2_rounded(centre);
    list->count = fits ? 0 : P2_MAX_NEIGHBOURS + 1;
    list->mixed = false;
    for (size_t i = 0; i < P2_MAX_NEIGHBOURS; i++)
        list->shapes[i] = ball;
}

P2_INLINE p2_axes centre_of(const struct p2_loop *loop, uint32_t ball)
{
    return __builtin_convertvector(loop->lists.at[ball].centre, p2_axes);
}

/* Whether two caged balls can meet while both keep to their cages. */
P2_INLINE bool can_meet(const struct p2_loop *loop, uint32_t a, uint32_t b)
{
    const struct p2_state *states = loop->bodies->states.at;
    p2_axes apart = centre_of(loop, a) - centre_of(loop, b);
    double reach = (1 + P2_SKIN) * (states[a].radius + states[b].radius) + loop->fall;
    apart *= apart;
    return apart[0] + apart[1] <= reach * reach;
}

static void list_pairs(struct p2_loop *loop, const p2_shape_pairs *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        struct p2_shape_pair pair = pairs->at[i];
        bool first = is_caged(loop, pair.a), second = is_caged(loop, pair.b);
        if (first && second) {
            const bool meet = can_meet(loop, pair.a, pair.b);
            append_if(&loop->lists.at[pair.a], pair.b, meet);
            append_if(&loop->lists.at[pair.b], pair.a, meet);
        } else if (first || second) {
            append(loop, &loop->lists.at[first ? pair.a : pair.b], first ? pair.b : pair.a);
        }
    }
}

void p2_make_lists(struct p2_loop *loop)
{
    const struct p2_bodies *bodies = loop->bodies;
    loop->failed |= !P2_RESIZE(loop->lists, bodies->flags & P2_CAGED ? bodies->first_outline : 0);
    if (loop->failed || loop->lists.count == 0)
        return;
    loop->fall = (fabs(bodies->gravity.x) + fabs(bodies->gravity.y)) * bodies->dt * bodies->dt;
    for (uint32_t ball = bodies->first_free_ball; ball < bodies->first_outline; ball++)
        if (is_caged(loop, ball))
            begin_list(loop, ball);
    for (size_t i = 0; i < loop->broad->part_count; i++)
        list_pairs(loop, &loop->broad->parts[i].free_pairs);
    list_pairs(loop, &loop->broad->pairs);
}

P2_INLINE bool has(const struct p2_neighbour_list *list, uint32_t shape)
{
    uint32_t __attribute__((vector_size(16))) shapes[3];
    _Static_assert(sizeof shapes == sizeof list->shapes, "three vectors hold a list");
    memcpy(shapes, list->shapes, sizeof shapes);
    p2_axis_bits same =
        (p2_axis_bits)((shapes[0] == shape) | (shapes[1] == shape) | (shapes[2] == shape));
    return same[0] | same[1];
}

void p2_list_neighbour(struct p2_loop *loop, uint32_t ball, uint32_t shape)
{
    if (!has(&loop->lists.at[ball], shape))
        append(loop, &loop->lists.at[ball], shape);
}

/* How soon a ball, going straight, would be P2_SKIN radii from the centre of its cage, but no more
 * than two ticks. Its bound is wider than that by all that it can fall in a tick. */
P2_INLINE double time_in_cage(const struct p2_loop *loop, uint32_t ball)
{
    const struct p2_bodies *bodies = loop->bodies;
    const struct p2_state *state = &bodies->states.at[ball];
    p2_axes gain = p2_axes_of(bodies->gravity) * loop->now;
    p2_axes velocity = p2_axes_of(state->velocity) - p2_axes_of(loop->broad->drift);
    p2_axes off =
        p2_axes_of(state->position) - centre_of(loop, ball) + (velocity + gain * 0.5) * loop->now;
    velocity += gain;
    vec v = p2_vec_of(velocity), place = p2_vec_of(off);
    double skin = P2_SKIN * state->radius, outwards = vec_dot(place, v),
           square = vec_length_squared(v);
    double room = p2_max(skin * skin - vec_length_squared(place), 0);
    return p2_min((sqrt(outwards * outwards + square * room) - outwards) / square, 2 * bodies->dt);
}

/* Queues an ordinary prediction for every neighbour, in place of the earliest alone. */
static void predict_each(struct p2_loop *loop, uint32_t ball)
{
    const struct p2_neighbour_list *list = &loop->lists.at[ball];
    for (uint32_t i = 0; i < list->count; i++)
        p2_predict_neighbour(loop, ball, list->shapes[i]);
    p2_queue_push(&loop->queue, loop->now + p2_max(time_in_cage(loop, ball), 0), P2_EARLIEST, ball,
                  ball, loop->bodies->states.at[ball].changes);
}

static void renew_list(struct p2_loop *loop, uint32_t ball)
{
    const struct p2_broad_phase *broad = loop->broad;
    loop->failed |= !p2_find_neighbours(loop->broad, ball, loop->now);
    for (size_t i = 0; i < broad->found.count; i++)
        if (p2_shape_is_ball(loop->shapes, broad->found.at[i]))
            __builtin_prefetch(&loop->lists.at[broad->found.at[i]]);
    begin_list(loop, ball);
    for (size_t i = 0; i < broad->found.count; i++) {
        uint32_t other = broad->found.at[i];
        if (is_caged(loop, other)) {
            struct p2_neighbour_list *theirs = &loop->lists.at[other];
            const bool meet = (other != ball) & can_meet(loop, ball, other);
            append_if(&loop->lists.at[ball], other, meet);
            append_if(theirs, ball, meet & !has(theirs, ball));
        } else if (other != ball) {
            append(loop, &loop->lists.at[ball], other);
        }
    }
}

P2_INLINE bool can_use_list(const struct p2_loop *loop, uint32_t ball)
{
    return !(p2_flags_of(loop->bodies, ball) & ~(uint32_t)P2_FREE_FALL) &&
           loop->lists.at[ball].count <= P2_MAX_NEIGHBOURS;
}

/* An impact on a wall fills in a ball's extension, though it mostly leaves the ball in free fall.
 */
static void drop_extension(struct p2_bodies *bodies, uint32_t ball)
{
    const struct p2_extension *own = &bodies->extensions.at[ball];
    if (vec_is_zero(vec_sub(own->acceleration, bodies->gravity)) &&
        vec_is_zero(own->velocity_offset) && own->spin_rate == 0 && own->spin_offset == 0 &&
        own->until == bodies->dt)
        bodies->states.at[ball].flags &= ~(uint32_t)P2_EXTENDED;
}

/* The kernel takes only balls in free fall. Any other neighbour gets an ordinary prediction, but
 * for an obstacle that is out of reach until the ball predicts again. */
static void predict_unusual(struct p2_loop *loop, uint32_t ball, double until)
{
    const struct p2_neighbour_list *list = &loop->lists.at[ball];
    for (const uint32_t *other = list->shapes; other < list->shapes + list->count; other++)
        if (*other & P2_STATIC ? !p2_ball_stays_clear(loop, (struct p2_shape_pair){ball, *other},
                                                      P2_FOR_TOUCH, until)
                               : !p2_shape_is_ball(loop->shapes, *other) ||
                                     (p2_flags_of(loop->bodies, *other) & ~(uint32_t)P2_FREE_FALL))
            p2_predict_neighbour(loop, ball, *other);
}

P2_INLINE struct p2_earliest earliest_among(const struct p2_loop *loop, uint32_t ball,
                                            const uint32_t *balls)
{
    return loop->broad->grid.kernels->earliest(loop->bodies, ball, balls, loop->now,
                                               time_in_cage(loop, ball));
}

/* Events of one moment must be resolved together, so a ball with two of them queues all. */
P2_INLINE void queue_earliest(struct p2_loop *loop, uint32_t ball, const uint32_t *balls,
                              struct p2_earliest found)
{
    const struct p2_state *states = loop->bodies->states.at;
    struct p2_neighbour_list *list = &loop->lists.at[ball];
    if (found.due & (found.due - 1)) {
        predict_each(loop, ball);
        return;
    }

    /* A branch on whether it meets a ball or leaves its cage would often be mispredicted. */
    const uint32_t index = (uint32_t)__builtin_ctz(found.due),
                   meets = index < P2_MAX_NEIGHBOURS ? UINT32_MAX : 0,
                   other = (balls[index & meets] & meets) | (ball & ~meets);
    list->stamp = states[other].changes;
    p2_queue_push(&loop->queue, loop->now + found.time, P2_EARLIEST, ball, other,
                  states[ball].changes);
    if (found.unusual || list->mixed)
        predict_unusual(loop, ball, loop->now + found.time + 2 * P2_SAME_MOMENT * loop->bodies->dt);
}

/* All that is rare: a ball that has struck a wall, has one near, or cannot stay in its cage. */
__attribute__((noinline)) static void predict_with_care(struct p2_loop *loop, uint32_t ball)
{
    struct p2_state *state = &loop->bodies->states.at[ball];
    const struct p2_neighbour_list *list = &loop->lists.at[ball];
    if ((state->flags & ~(uint32_t)P2_FREE_FALL) == P2_EXTENDED)
        drop_extension(loop->bodies, ball);
    if (list->count > P2_MAX_NEIGHBOURS)
        renew_list(loop, ball);
    if (!can_use_list(loop, ball)) {
        state->flags &= ~(uint32_t)P2_CAGED;
        p2_predict_uncaged(loop, ball);
        return;
    }
    uint32_t balls[P2_MAX_NEIGHBOURS], count = 0;
    for (size_t i = 0; i < P2_MAX_NEIGHBOURS; i++) {
        balls[i] = ball;
        if (p2_shape_is_ball(loop->shapes, list->shapes[i]))
            balls[count++] = list->shapes[i];
    }
    queue_earliest(loop, ball, balls, earliest_among(loop, ball, balls));
}

P2_INLINE bool lists_only_balls(const struct p2_loop *loop, uint32_t ball)
{
    return can_use_list(loop, ball) && !loop->lists.at[ball].mixed;
}

void p2_predict_caged(struct p2_loop *loop, uint32_t ball)
{
    const uint32_t *balls = loop->lists.at[ball].shapes;
    if (lists_only_balls(loop, ball))
        queue_earliest(loop, ball, balls, earliest_among(loop, ball, balls));
    else
        predict_with_care(loop, ball);
}

/* A search is one long chain of latencies, and queueing ends it with branches that cannot be
 * predicted. So both searches come first, and the processor overlaps them. */
void p2_predict_both_caged(struct p2_loop *loop, uint32_t a, uint32_t b)
{
    if (!lists_only_balls(loop, a) || !lists_only_balls(loop, b)) {
        p2_predict_caged(loop, a);
        p2_predict_caged(loop, b);
        return;
    }
    const uint32_t *near_a = loop->lists.at[a].shapes, *near_b = loop->lists.at[b].shapes;
    const struct p2_earliest first = earliest_among(loop, a, near_a),
                             second = earliest_among(loop, b, near_b);
    queue_earliest(loop, a, near_a, first);
    queue_earliest(loop, b, near_b, second);
}

void p2_follow_up(struct p2_loop *loop, struct p2_prediction earliest)
{
    if (p2_is_impact(loop, &earliest) && can_use_list(loop, earliest.a)) {
        predict_each(loop, earliest.a);
        return;
    }
    if (earliest.b == earliest.a)
        renew_list(loop, earliest.a);
    p2_predict_caged(loop, earliest.a);
}
