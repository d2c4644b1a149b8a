/* Predicting a ball's next events from a query of the broad phase, whenever its path has changed.
 */
#include "collision/swept_bound.h"
#include "impacts/schedule.h"
#include "solver/lazy_state.h"

/* With fewer neighbours than the first, a swept bound doubles; past the second, it halves. */
enum { FEW_NEIGHBOURS = 3, MANY_NEIGHBOURS = 12, MAX_DOUBLINGS = 40 };

static inline bool expect_own(struct p2_context *ctx, uint32_t index)
{
    const struct p2_body_state *body_state = p2_state_at(ctx, index);
    return p2_expect_look(ctx, NULL, index, body_state) &&
           p2_expect_sink(ctx, NULL, index, body_state);
}

static void file_bound(struct p2_context *ctx, uint32_t index, struct p2_circle bound)
{
    struct p2_body_state *body_state = p2_state_at(ctx, index);
    if (body_state->flags & P2_IN_OVERFLOW) {
        p2_overflow_move(&ctx->overflow, index, bound);
    } else if (!p2_grid_update(&ctx->grid, index, bound)) {
        p2_grid_hide(&ctx->grid, index);
        p2_overflow_add(&ctx->overflow, index, bound);
        body_state->flags |= P2_IN_OVERFLOW;
    }
}

static struct p2_circle draw_bound(struct p2_context *ctx, struct p2_body_state *body_state)
{
    double dt = ctx->slice.dt, left = dt - body_state->time;
    double limit = p2_bound_limit(&ctx->grid, body_state->radius) *
                   (double)((uint64_t)1 << body_state->doublings);
    double swell = p2_bound_swell(body_state->path, ctx->drift, left);
    double fraction = p2_bound_fraction(body_state->radius, swell, limit);
    if (fraction < 1)
        body_state->until = p2_min(
            body_state->until, body_state->time + p2_max(fraction * left, P2_SHORTEST_HOP * dt));
    return p2_bound_of(ctx, body_state);
}

static bool expect_balls(struct p2_context *ctx, uint32_t index, const uint32_t *others,
                         size_t count)
{
    struct p2_trajectory course = p2_trajectory_of(ctx, index, p2_state_at(ctx, index)->time);
    for (size_t i = 0; i < count; i++)
        if (!p2_expect_ball(ctx, NULL, &course, others[i]))
            return false;
    return true;
}

static bool look_for_balls(struct p2_context *ctx, uint32_t index, struct p2_circle bound)
{
    struct p2_body_state *body_state = p2_state_at(ctx, index);
    p2_context_search(ctx, bound);
    file_bound(ctx, index, bound);
    size_t count = ctx->found.count;
    ctx->loop.work += count;
    if (count < FEW_NEIGHBOURS && body_state->doublings < MAX_DOUBLINGS &&
        body_state->until < ctx->slice.dt)
        body_state->doublings++;
    else if (count > MANY_NEIGHBOURS && body_state->doublings > 0)
        body_state->doublings--;

    struct p2_neighbours *neighbour_lists =
        ctx->loop.neighbour_lists.count ? ctx->loop.neighbour_lists.at : NULL;
    for (size_t i = 0; neighbour_lists && i < count; i++)
        p2_neighbours_add_once(neighbour_lists, ctx->found.at[i], index);
    if (neighbour_lists)
        p2_neighbours_forget(&neighbour_lists[index]);
    return expect_balls(ctx, index, ctx->found.at, count);
}

/* An event with an obstacle voids the later ones, so only the earliest so far are kept. */
static bool look_for_edges(struct p2_context *ctx, uint32_t index, const struct p2_tree *tree)
{
    const struct p2_body_state *body_state = p2_state_at(ctx, index);
    double dt = body_state->until - body_state->time, latest = INFINITY;
    struct p2_aabb box = p2_path_aabb(body_state->path, dt, body_state->radius * (1 + 1e-6));
    for (uint32_t cursor = 0, i; (i = p2_tree_next(tree, box, &cursor)) != P2_NONE;) {
        double time = p2_toi_edge(ctx, body_state, &ctx->world->obstacles.at[i], body_state->time);
        ctx->loop.work++;
        if (time > latest)
            continue;
        latest = p2_min(latest, time + P2_SAME_MOMENT * ctx->slice.dt);
        if (!p2_expect(ctx, NULL, time, index, P2_OBSTACLE_KEY | i))
            return false;
    }
    return true;
}

/* The ball is within its first swept bound now, so it stays there if it ends there. That swept
 * bound is drawn again from the ball, which is at hand; leaving out the fall only makes it smaller.
 */
static bool keeps_neighbours(const struct p2_context *ctx, uint32_t index)
{
    const struct p2_body_state *body_state = p2_state_at(ctx, index);
    if (ctx->loop.neighbour_lists.count == 0 ||
        !p2_neighbours_is_known(&ctx->loop.neighbour_lists.at[index]) ||
        (body_state->flags & P2_IN_OVERFLOW))
        return false;
    const struct p2_ball *ball = &ctx->world->balls.at[body_state->home];
    if (ball->flags & P2_ASLEEP)
        return false; /* nobody has looked for the obstacles near it */
    struct p2_path first = {ball->position, ball->velocity, {0, 0}};
    double dt = ctx->slice.dt, left = dt - body_state->time;
    double radius = P2_BOUND_SKIN * ball->radius + p2_bound_swell(first, ctx->drift, dt);
    double bulge = (fabs(body_state->path.acceleration.x) + fabs(body_state->path.acceleration.y)) *
                   left * left / 8;
    double room = p2_bound_widened(ctx, radius) - ball->radius - bulge;
    vec end = vec_mul_add(p2_path_point(body_state->path, left), ctx->drift, -dt);
    return bulge < (P2_BOUND_SKIN - 1) * ball->radius &&
           vec_length_squared(vec_sub(end, p2_bound_centre(first, ctx->drift, 0, dt))) <
               room * room;
}

static bool look_around(struct p2_context *ctx, uint32_t index)
{
    const phys2d_world *world = ctx->world;
    struct p2_body_state *body_state = p2_state_at(ctx, index);
    bool hopping = body_state->until < ctx->slice.dt;
    body_state->until = ctx->slice.dt;
    if (!(body_state->flags & P2_CONSTRAINED))
        p2_state_launch(ctx, body_state);
    if (!hopping && keeps_neighbours(ctx, index)) {
        const struct p2_neighbours *neighbour_lists = ctx->loop.neighbour_lists.at;
        uint32_t others[P2_MAX_NEIGHBOURS];
        for (size_t i = 0; i < P2_MAX_NEIGHBOURS; i++)
            others[i] = p2_neighbour(neighbour_lists, index, i);
        return expect_balls(ctx, index, others, neighbour_lists[index].count) &&
               expect_own(ctx, index);
    }
    struct p2_circle bound = draw_bound(ctx, body_state);
    if (ctx->zones && p2_capsule_set_overlaps(ctx->zones, bound.centre, bound.radius) &&
        !P2_PUSH(ctx->intruders, body_state->home))
        return false;
    if (!(body_state->flags & P2_SMOTHERED) && !look_for_balls(ctx, index, bound))
        return false;
    if (!(body_state->flags & P2_STALLED) &&
        (!look_for_edges(ctx, index, &world->fixed_tree) ||
         (world->motor_tree.nodes.count && !look_for_edges(ctx, index, &world->motor_tree))))
        return false;
    return expect_own(ctx, index);
}

bool p2_renew_predictions(struct p2_context *ctx)
{
    for (size_t i = 0; i < ctx->loop.members.count; i++) {
        uint32_t index = ctx->loop.members.at[i].body_state;
        if (index == P2_NONE)
            continue;
        if (!(p2_state_at(ctx, index)->flags & P2_REMOVED) && !look_around(ctx, index))
            return false;
        p2_state_at(ctx, index)->flags &= ~(uint32_t)P2_PENDING;
    }
    ctx->loop.members.count = 0;
    return true;
}
