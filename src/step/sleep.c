#include "step/sleep.h"
#include "base/union_find.h"
#include "collision/manifold.h"
#include "solver/lazy_state.h"
#include "step/scratch.h"

/* Below these speeds, as fractions of sqrt(g size), a supported body is still. What is not
 * supported, or has no weight, must have stopped outright. */
#define LONE_SPEED 1e-5     /* a ball that could roll on for ever */
#define RIGGED_SPEED 3e-4   /* a linked ball or an outline */
#define HEMMED_SPEED 3e-3   /* a ball in a crowd, or beside one */
#define RATTLING_SPEED 3e-2 /* a loose ball within a crowd */

#define MIN_DOZE 0.5   /* s for which it must be still */
#define DOZE_FALLS 3.0 /* and as many times sqrt(size / g) */

enum { TICKS_BETWEEN_SEARCHES = 8 };

bool p2_sleep_prepare(phys2d_world *world)
{
    struct p2_scratch *scratch = world->scratch;
    size_t bodies = world->balls.count + world->moving_outlines;
    return !world->settings.sleep ||
           (P2_RESERVE(scratch->islands, bodies) && P2_RESIZE(scratch->stirring, bodies));
}

void p2_wake_all(phys2d_world *world)
{
    for (size_t i = 0; i < world->balls.count; i++)
        p2_wake(&world->balls.at[i].flags);
    for (size_t i = 0; i < world->moving_outlines; i++)
        p2_wake(&world->outlines.at[i].flags);
    world->wake_all = false;
}

/* Whether a ball slept until something struck it in this slice. */
static bool was_woken(const phys2d_world *world, const struct p2_body_state *body_state)
{
    return !(body_state->flags & (P2_ASLEEP | P2_ABSENT)) &&
           (world->balls.at[body_state->home].flags & P2_ASLEEP);
}

static void wake_if_unsupported(phys2d_world *world, const struct p2_body_state *sleeper,
                                const struct p2_body_state *other)
{
    if ((sleeper->flags & (P2_ASLEEP | P2_ABSENT)) == P2_ASLEEP && was_woken(world, other))
        p2_wake(&world->balls.at[sleeper->home].flags);
}

void p2_wake_unsupported(phys2d_world *world)
{
    const struct p2_context *ctx = &world->scratch->ctx;
    const struct p2_body_state *states = ctx->states.at;
    if (!(p2_context_flags(ctx) & P2_ASLEEP))
        return;
    bool any = false;
    for (size_t i = 0; !any && i < ctx->states.count; i++)
        any = states[i].stamp > 0 && was_woken(world, &states[i]);
    for (size_t k = 0; any && k < ctx->part_count; k++) {
        const p2_pairs *pairs = &ctx->parts[k].pairs;
        for (size_t i = 0; i < pairs->count; i++) {
            wake_if_unsupported(world, &states[pairs->at[i].a], &states[pairs->at[i].b]);
            wake_if_unsupported(world, &states[pairs->at[i].b], &states[pairs->at[i].a]);
        }
    }
}

/* A ball that rolls to and fro in a hollow of a pile is pressed by none, but has nowhere to go. */
static double speed_of_stillness(phys2d_world *world, const struct p2_ball *ball)
{
    struct p2_context *ctx = &world->scratch->ctx;
    if (ball->flags & P2_CROWDED)
        return HEMMED_SPEED;
    bool ahead = false, behind = false;
    p2_context_search(ctx, (struct p2_circle){ball->position, 2 * ball->radius});
    for (size_t i = 0; i < ctx->found.count; i++) {
        const struct p2_ball *other = p2_ball_of(ctx, ctx->found.at[i]);
        if (other->flags & P2_CROWDED)
            *(vec_dot(vec_sub(other->position, ball->position), ball->velocity) > 0 ? &ahead
                                                                                    : &behind) =
                true;
    }
    return ahead && behind ? RATTLING_SPEED : ahead || behind ? HEMMED_SPEED : LONE_SPEED;
}

/* Such a ball may have no speed, but only at the top of a bounce. */
static bool is_falling(const phys2d_world *world, const struct p2_ball *ball, double gravity)
{
    return gravity > 0 && world->settings.floor == 0 && !(ball->flags & (P2_SUPPORTED | P2_LINKED));
}

static bool ball_is_still(phys2d_world *world, const struct p2_ball *ball, double gravity)
{
    double rim = ball->spin * ball->radius,
           square = p2_max(vec_length_squared(ball->velocity), rim * rim);
    double scale = ball->flags & P2_SUPPORTED ? gravity * ball->radius : 0;
    double limit = ball->flags & P2_LINKED ? RIGGED_SPEED : LONE_SPEED;
    if ((ball->flags & P2_OVERLAPPED) || is_falling(world, ball, gravity))
        return false;
    if (square <= limit * limit * scale)
        return true;
    if ((ball->flags & P2_LINKED) || square > RATTLING_SPEED * RATTLING_SPEED * scale)
        return false;
    limit = speed_of_stillness(world, ball);
    return square <= limit * limit * scale;
}

static double size_of(const struct p2_outline *outline)
{
    return outline->extent + outline->radius;
}

static bool outline_is_still(const struct p2_outline *outline, double gravity)
{
    double speed = vec_length(outline->velocity) + fabs(outline->spin) * size_of(outline);
    double scale = outline->flags & P2_SUPPORTED ? gravity * size_of(outline) : 0;
    return !(outline->flags & P2_OVERLAPPED) &&
           speed * speed <= RIGGED_SPEED * RIGGED_SPEED * scale;
}

/* Keeps the clock of a body that is still, and tells whether it is ready to sleep. */
static bool dozes(phys2d_world *world, uint32_t slot, uint32_t *flags, double size, double gravity)
{
    double tick = 1 / world->settings.rate, *clock = &world->bodies.at[slot].still;
    double time = *clock = (*flags & P2_DOZING ? *clock : 0) + tick;
    *flags |= P2_DOZING;
    return time >= MIN_DOZE && time > 2.5 * tick &&
           (gravity == 0 || time * time * gravity >= DOZE_FALLS * DOZE_FALLS * size);
}

/* Notes who stirs, and tells whether anyone awake is ready to sleep. */
static bool keep_clocks(phys2d_world *world)
{
    bool *stirring = world->scratch->stirring.at, any = false;
    double gravity = vec_length(world->settings.gravity);
    P2_ZERO(world->scratch->stirring);
    for (size_t i = world->fixed_balls; i < world->balls.count; i++) {
        struct p2_ball *ball = &world->balls.at[i];
        if (ball->flags & P2_ASLEEP)
            continue;
        bool still = ball_is_still(world, ball, gravity);
        if (!still && (ball->flags & P2_DOZING))
            p2_wake(&ball->flags);
        stirring[i] = !still || !dozes(world, ball->body, &ball->flags, ball->radius, gravity);
        any |= !stirring[i];
    }
    stirring += world->balls.count;
    for (size_t i = 0; i < world->moving_outlines; i++) {
        struct p2_outline *outline = &world->outlines.at[i];
        if ((outline->flags & P2_ASLEEP) || !p2_outline_is_free(outline))
            continue;
        bool still = outline_is_still(outline, gravity);
        if (!still)
            p2_wake(&outline->flags);
        stirring[i] =
            !still || !dozes(world, outline->body, &outline->flags, size_of(outline), gravity);
        any |= !stirring[i];
    }
    return any;
}

static uint32_t node_of(const phys2d_world *world, uint32_t slot)
{
    const struct p2_body *body = &world->bodies.at[slot];
    return body->index + (body->kind == PHYS2D_BALL ? 0 : (uint32_t)world->balls.count);
}

static void join_slots(phys2d_world *world, uint32_t a, uint32_t b)
{
    a = node_of(world, a);
    b = node_of(world, b);
    if (a >= world->fixed_balls && b >= world->fixed_balls)
        p2_union(&world->scratch->islands, a, b);
}

static void find_islands(phys2d_world *world)
{
    struct p2_scratch *scratch = world->scratch;
    const struct p2_context *ctx = &scratch->ctx;
    (void)p2_union_find_reset(&scratch->islands, scratch->stirring.count);
    for (const struct p2_partition *part = ctx->parts; part < ctx->parts + ctx->part_count;
         part++) {
        for (size_t i = 0; i < part->pairs.count; i++) {
            struct p2_body_state spares[2];
            const struct p2_body_state *a = p2_state_view(ctx, part->pairs.at[i].a, &spares[0]);
            const struct p2_body_state *b = p2_state_view(ctx, part->pairs.at[i].b, &spares[1]);
            if (!((a->flags | b->flags) & P2_ABSENT) && p2_states_touch(a, b))
                p2_union(&scratch->islands, a->home, b->home);
        }
    }
    for (size_t i = 0; i < world->links.count; i++)
        join_slots(world, world->links.at[i].a, world->links.at[i].b);
    for (size_t i = 0; i < scratch->routing.cast.bonds.count; i++)
        join_slots(world, scratch->routing.cast.bonds.at[i].a, scratch->routing.cast.bonds.at[i].b);
    for (uint32_t i = 0; i < scratch->stirring.count; i++)
        scratch->stirring.at[p2_find_root(&scratch->islands, i)] |= scratch->stirring.at[i];
}

static bool island_rests(struct p2_scratch *scratch, size_t node)
{
    return !scratch->stirring.at[p2_find_root(&scratch->islands, (uint32_t)node)];
}

void p2_rest_still_islands(phys2d_world *world)
{
    if (!world->settings.sleep || !world->scratch->stirring.count || !keep_clocks(world) ||
        world->ticks % TICKS_BETWEEN_SEARCHES != 0)
        return;
    find_islands(world);
    for (size_t i = world->fixed_balls; i < world->balls.count; i++) {
        struct p2_ball *ball = &world->balls.at[i];
        if (island_rests(world->scratch, i)) {
            ball->flags |= P2_ASLEEP;
            ball->velocity = (vec){0, 0};
            ball->spin = 0;
        }
    }
    for (size_t i = 0; i < world->moving_outlines; i++) {
        struct p2_outline *outline = &world->outlines.at[i];
        if (p2_outline_is_free(outline) && island_rests(world->scratch, world->balls.count + i)) {
            outline->flags |= P2_ASLEEP;
            outline->velocity = (vec){0, 0};
            outline->spin = 0;
        }
    }
}
