#include "impacts/neighbour_lists.h"
#include "collision/bounds.h"
#include "impacts/predict.h"

/* The centre of a bound is kept in wrapping fixed point, with this many units in a metre. The
 * grid's units would not do: they depend on far bodies, and so would the rounding of each impact.
 */
#define UNITS 0x1p22

P2_INLINE bool is_caged(const struct p2_loop *loop, uint32_t shape)
{
    return p2_shape_is_ball(loop->shapes, shape) && (p2_flags_of(loop->bodies, shape) & P2_CAGED);
}

/* Past P2_MAX_NEIGHBOURS only the count is right, and it tells that the list must be made anew. */
P2_INLINE void append(struct p2_neighbour_list *list, uint32_t shape)
{
    list->shapes[list->count < P2_MAX_NEIGHBOURS ? list->count : 0] = shape;
    list->count++;
}

/* A ball that is too fast, or too large or too far out for the fixed point, gets a list that is too
 * long from the start, and so leaves its cage. */
static void begin_list(struct p2_loop *loop, uint32_t ball)
{
    enum { MAX_RADII_IN_A_TICK = 64 };
    const double dt = loop->bodies->dt;
    struct p2_neighbour_list *list = &loop->lists.at[ball];
    struct p2_path path = p2_path_at(loop->bodies, ball, loop->now);
    vec centre = vec_mul_add(path.position, loop->broad->drift, -loop->now),
        velocity = vec_sub(path.velocity, loop->broad->drift);
    double radius = loop->bodies->states.at[ball].radius;
    double fall = (fabs(path.acceleration.x) + fabs(path.acceleration.y)) * dt * dt;
    bool fits = (fabs(velocity.x) + fabs(velocity.y)) * dt < MAX_RADII_IN_A_TICK * radius &&
                radius + fall < 0x1p30 / UNITS && fabs(centre.x) + fabs(centre.y) < 0x1p48 / UNITS;
    list->x = fits ? (uint32_t)(int64_t)(centre.x * UNITS) : 0;
    list->y = fits ? (uint32_t)(int64_t)(centre.y * UNITS) : 0;
    list->count = fits ? 0 : P2_MAX_NEIGHBOURS + 1;
    for (size_t i = 0; i < P2_MAX_NEIGHBOURS; i++)
        list->shapes[i] = ball;
}

static void list_pairs(struct p2_loop *loop, const p2_shape_pairs *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        struct p2_shape_pair pair = pairs->at[i];
        if (is_caged(loop, pair.a))
            append(&loop->lists.at[pair.a], pair.b);
        if (is_caged(loop, pair.b))
            append(&loop->lists.at[pair.b], pair.a);
    }
}

void p2_make_lists(struct p2_loop *loop)
{
    const struct p2_bodies *bodies = loop->bodies;
    loop->failed |= !P2_RESIZE(loop->lists, bodies->flags & P2_CAGED ? bodies->first_outline : 0);
    if (loop->failed || loop->lists.count == 0)
        return;
    for (uint32_t ball = bodies->first_free_ball; ball < bodies->first_outline; ball++)
        if (is_caged(loop, ball))
            begin_list(loop, ball);
    for (size_t i = 0; i < loop->broad->part_count; i++)
        list_pairs(loop, &loop->broad->parts[i].free_pairs);
    list_pairs(loop, &loop->broad->pairs);
}

void p2_list_neighbour(struct p2_loop *loop, uint32_t ball, uint32_t shape)
{
    struct p2_neighbour_list *list = &loop->lists.at[ball];
    bool known = false;
#pragma GCC unroll 12
    for (size_t i = 0; i < P2_MAX_NEIGHBOURS; i++)
        known |= list->shapes[i] == shape;
    if (!known)
        append(list, shape);
}

/* When a ball, going straight, would be P2_SKIN radii from the centre of its bound along an axis.
 * The bound is wider than that by all that the ball can fall in a tick. */
P2_INLINE double leaving_time(const struct p2_loop *loop, uint32_t ball)
{
    const struct p2_bodies *bodies = loop->bodies;
    const struct p2_state *state = &bodies->states.at[ball];
    p2_axes gain = p2_axes_of(bodies->gravity) * loop->now;
    p2_axes velocity = p2_axes_of(state->velocity) - p2_axes_of(loop->broad->drift);
    p2_axes place = p2_axes_of(state->position) + (velocity + gain * 0.5) * loop->now;
    p2_axes off = {(int32_t)((uint32_t)(int64_t)(place[0] * UNITS) - loop->lists.at[ball].x),
                   (int32_t)((uint32_t)(int64_t)(place[1] * UNITS) - loop->lists.at[ball].y)};
    velocity += gain;
    p2_axes ahead = (p2_axes)((p2_axis_bits)off ^ ((p2_axis_bits)velocity & INT64_MIN));
    p2_axes times = (P2_SKIN * state->radius * UNITS - 2 - ahead) / (p2_axes_abs(velocity) * UNITS);
    return loop->now + p2_max(p2_min(times[0], times[1]), 0);
}

static void queue_earliest(struct p2_loop *loop, uint32_t ball, double time, uint32_t other)
{
    if (time <= loop->bodies->dt)
        p2_queue_push(&loop->queue, time, P2_EARLIEST, ball, other,
                      loop->bodies->states.at[ball].changes);
}

/* Queues an ordinary prediction for every neighbour, in place of the earliest alone. */
static void predict_each(struct p2_loop *loop, uint32_t ball)
{
    const struct p2_neighbour_list *list = &loop->lists.at[ball];
    for (uint32_t i = 0; i < list->count; i++)
        p2_predict_neighbour(loop, ball, list->shapes[i]);
    queue_earliest(loop, ball, leaving_time(loop, ball), P2_NONE);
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
        if (other == ball)
            continue;
        append(&loop->lists.at[ball], other);
        if (is_caged(loop, other))
            p2_list_neighbour(loop, other, ball);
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

/* Events of one moment must be resolved together, so a ball with two of them queues all. */
bool p2_predict_listed(struct p2_loop *loop, uint32_t ball)
{
    struct p2_state *states = loop->bodies->states.at;
    struct p2_neighbour_list *list = &loop->lists.at[ball];
    if ((states[ball].flags & ~(uint32_t)P2_FREE_FALL) == P2_EXTENDED)
        drop_extension(loop->bodies, ball);
    if (list->count > P2_MAX_NEIGHBOURS)
        renew_list(loop, ball);
    if (!can_use_list(loop, ball)) {
        states[ball].flags &= ~(uint32_t)P2_CAGED;
        return false;
    }
    double leaves = leaving_time(loop, ball);
    struct p2_earliest found =
        loop->broad->grid.kernels->earliest(loop->bodies, ball, list->shapes, loop->now);
    double meets = loop->now + found.first, first = p2_min(leaves, meets);
    if (p2_min(p2_max(leaves, meets), loop->now + found.second) - first <=
        2 * P2_SAME_MOMENT * loop->bodies->dt) {
        predict_each(loop, ball);
        return true;
    }
    for (const uint32_t *other = list->shapes; found.unusual && other < list->shapes + list->count;
         other++)
        if (!p2_shape_is_ball(loop->shapes, *other) ||
            (states[*other].flags & ~(uint32_t)P2_FREE_FALL))
            p2_predict_neighbour(loop, ball, *other);
    list->stamp = states[found.ball].changes;
    queue_earliest(loop, ball, first, meets < leaves ? found.ball : P2_NONE);
    return true;
}

void p2_follow_up(struct p2_loop *loop, struct p2_prediction earliest)
{
    if (p2_is_impact(loop, &earliest) && can_use_list(loop, earliest.a)) {
        predict_each(loop, earliest.a);
        return;
    }
    if (earliest.b == P2_NONE)
        renew_list(loop, earliest.a);
    p2_predict_anew(loop, earliest.a);
}
