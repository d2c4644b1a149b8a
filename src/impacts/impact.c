/* The hits of one moment. True velocities bounce; paths take the same change, and then stop closing
 * if they still do; and where balls come to rest on something, so do their accelerations. */
#include "base/union_find.h"
#include "solver/lazy_state.h"

typedef void group_solver(struct p2_impact_group group);

static int by_group(const void *first, const void *second, const void *context)
{
    const struct p2_hit *a = first, *b = second;
    (void)context;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return a->a != b->a ? (a->a > b->a) - (a->a < b->a) : (a->b > b->b) - (a->b < b->b);
}

static bool sort_into_groups(struct p2_event_loop *loop)
{
    if (loop->hits.count == 1)
        return true;
    if (!p2_union_find_reset(&loop->groups, loop->members.count))
        return false;
    for (size_t i = 0; i < loop->hits.count; i++)
        p2_union(&loop->groups, loop->hits.at[i].a, loop->hits.at[i].b);
    for (size_t i = 0; i < loop->hits.count; i++)
        loop->hits.at[i].group = p2_find_root(&loop->groups, loop->hits.at[i].a);
    P2_SORT(loop->hits, by_group, NULL);
    return true;
}

static void solve_groups(struct p2_event_loop *loop, group_solver *solve)
{
    struct p2_hit *hits = loop->hits.at;
    for (size_t first = 0, end = 0; first < loop->hits.count; first = end) {
        while (end < loop->hits.count && hits[end].group == hits[first].group)
            end++;
        solve((struct p2_impact_group){loop->members.at, hits + first, end - first, &loop->work});
    }
}

static struct p2_body_state *state_of(struct p2_context *ctx, const struct p2_member *member)
{
    return member->body_state == P2_NONE ? NULL : p2_state_at(ctx, member->body_state);
}

#define EACH_MEMBER(member)                                                                        \
    for (struct p2_member * (member) = ctx->loop.members.at;                                       \
         (member) < ctx->loop.members.at + ctx->loop.members.count; (member)++)

static void bounce(struct p2_context *ctx)
{
    const uint32_t wedged = P2_STALLED | P2_ANCHORED;
    EACH_MEMBER(member)
    {
        const struct p2_body_state *body_state = state_of(ctx, member);
        member->value = body_state ? p2_state_velocity(body_state) : member->velocity;
        if (body_state && (body_state->flags & wedged) != wedged) {
            member->mobility = body_state->inverse_mass;
            member->rim = body_state->spin * body_state->radius;
            member->rim_mobility = p2_state_rim_mobility(body_state);
        }
    }
    solve_groups(&ctx->loop, p2_impact_group_bounce);
    EACH_MEMBER(member)
    {
        struct p2_body_state *body_state = state_of(ctx, member);
        if (!body_state)
            continue;
        if (body_state->flags & P2_STALLED)
            body_state->velocity_offset = member->value;
        else
            body_state->path.velocity = vec_sub(member->value, body_state->velocity_offset);
        if (member->rim_mobility > 0 && member->rim != body_state->spin * body_state->radius)
            body_state->spin = member->rim / body_state->radius;
    }
}

static vec path_velocity(struct p2_context *ctx, const struct p2_member *member)
{
    const struct p2_body_state *body_state = state_of(ctx, member);
    return body_state ? body_state->path.velocity : member->velocity;
}

/* Notes what a hit means for its two members, and reports it. */
static bool account_for(struct p2_context *ctx, struct p2_hit *hit, double now)
{
    struct p2_event_loop *loop = &ctx->loop;
    struct p2_member *a = &loop->members.at[hit->a], *b = &loop->members.at[hit->b];
    double rebound = vec_dot(vec_sub(a->value, b->value), hit->normal);
    bool rests = !hit->impact || (hit->resting > 0 && rebound <= hit->resting) ||
                 vec_dot(vec_sub(path_velocity(ctx, a), path_velocity(ctx, b)), hit->normal) <
                     p2_min(rebound, 0) - hit->noise;
    bool lossy = hit->lossy || loop->free_impacts == 0;
    hit->rests = rests;
    loop->free_impacts -= !lossy;
    a->lossy |= lossy;
    b->lossy |= lossy;
    *(rests ? &a->resting : &a->struck) = true;
    *(rests ? &b->resting : &b->struck) = true;
    if (!hit->reported || hit->impulse == 0)
        return true;
    const struct p2_body_state *ball = p2_state_at(ctx, a->body_state);
    return p2_event_add(ctx->world, PHYS2D_IMPACT, ctx->slice.start + now, ball->body, hit->body,
                        vec_mul_add(ball->path.position, hit->normal, -ball->radius), hit->impulse);
}

/* A held ball flies free again once it is struck clear of what bore it. */
static bool is_lifted(const struct p2_context *ctx, const struct p2_body_state *body_state)
{
    if (body_state->flags & (P2_CROWDED | P2_OVERLAPPED | P2_STALLED))
        return false;
    const struct p2_ball *ball = &ctx->world->balls.at[body_state->home];
    vec pull = p2_ball_acceleration(ctx->world, ball, (vec){0, 0}, ctx->slice.dt);
    vec support = vec_sub(body_state->path.acceleration, pull);
    return vec_is_zero(pull) || vec_dot(p2_state_velocity(body_state), support) >
                                    vec_length_squared(support) * ctx->slice.dt / 32;
}

/* After an impact the ball slips differently, so the friction that its path had would do the wrong
 * work. Its support S = N n + f t turns its rim by -2 f, which tells the normal part. */
static void drop_friction(const struct p2_context *ctx, struct p2_body_state *body_state)
{
    vec gravity = ctx->world->settings.gravity,
        support = vec_sub(body_state->path.acceleration, gravity);
    double friction = -body_state->spin_rate * body_state->radius / 2,
           square = vec_length_squared(support);
    uint32_t other_torques = p2_forced_flags(ctx->world) | P2_FORCED | P2_ROLLING;
    if (friction == 0 || friction * friction >= square ||
        ((body_state->flags | P2_ANY_BALL) & other_torques))
        return;
    double normal = sqrt(square - friction * friction);
    vec turn = {normal * normal / square, -normal * friction / square};
    body_state->path.acceleration = vec_add(gravity, vec_rotate(support, turn));
    body_state->spin_rate = 0;
}

static void hold_or_release(struct p2_context *ctx)
{
    EACH_MEMBER(member)
    {
        struct p2_body_state *body_state = state_of(ctx, member);
        if (!body_state || !(member->resting || member->struck))
            continue;
        body_state->flags &= ~(uint32_t)P2_ASLEEP;
        body_state->doublings = 0;
        if (member->resting) {
            body_state->flags |= P2_CONSTRAINED | P2_SUPPORTED;
        } else if ((body_state->flags & P2_CONSTRAINED) && is_lifted(ctx, body_state)) {
            body_state->path.velocity = p2_state_velocity(body_state);
            body_state->velocity_offset = (vec){0, 0};
            body_state->flags &= ~(uint32_t)(P2_CONSTRAINED | P2_SUPPORTED);
        } else if (body_state->flags & P2_CONSTRAINED) {
            drop_friction(ctx, body_state);
        }
    }
}

static void stop_paths(struct p2_context *ctx)
{
    EACH_MEMBER(member)
    {
        const struct p2_body_state *body_state = state_of(ctx, member);
        member->value = path_velocity(ctx, member);
        member->mobility =
            body_state && !(body_state->flags & P2_STALLED) ? body_state->inverse_mass : 0;
    }
    solve_groups(&ctx->loop, p2_impact_group_stop);
    EACH_MEMBER(member)
    {
        struct p2_body_state *body_state = state_of(ctx, member);
        if (!body_state)
            continue;
        body_state->velocity_offset =
            vec_sub(body_state->velocity_offset, vec_sub(member->value, body_state->path.velocity));
        body_state->path.velocity = member->value;
    }
}

static void stop_accelerations(struct p2_context *ctx)
{
    EACH_MEMBER(member)
    {
        const struct p2_body_state *body_state = state_of(ctx, member);
        member->value = body_state ? body_state->path.acceleration : member->acceleration;
    }
    solve_groups(&ctx->loop, p2_impact_group_stop);
    EACH_MEMBER(member)
    {
        struct p2_body_state *body_state = state_of(ctx, member);
        if (body_state)
            body_state->path.acceleration = member->value;
    }
}

bool p2_resolve_hits(struct p2_context *ctx, double now)
{
    struct p2_event_loop *loop = &ctx->loop;
    if (!sort_into_groups(loop))
        return false;
    bounce(ctx);
    for (size_t i = 0; i < loop->hits.count; i++)
        if (!account_for(ctx, &loop->hits.at[i], now))
            return false;
    hold_or_release(ctx);

    /* From here on, only the hits that end in rest count. */
    size_t kept = 0;
    for (size_t i = 0; i < loop->hits.count; i++)
        if (loop->hits.at[i].rests)
            loop->hits.at[kept++] = loop->hits.at[i];
    loop->hits.count = kept;
    if (kept > 0) {
        stop_paths(ctx);
        stop_accelerations(ctx);
    }
    return true;
}
