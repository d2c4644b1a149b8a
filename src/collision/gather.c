/* Copying the world's balls into body states, in the order of the grid's cells. */
#include "collision/swept_bound.h"
#include "solver/lazy_state.h"
#include "world/sensors.h"

enum { BALLS_PER_PART = 2500, PROXIES_AHEAD = 96 };

size_t p2_context_parts(size_t balls)
{
    size_t twos = (balls + BALLS_PER_PART) / ((size_t)2 * BALLS_PER_PART);
    return twos == 0 ? 1 : 2 * twos < P2_MAX_PARTS ? 2 * twos : P2_MAX_PARTS - 2;
}

/* Parts begin at even body states, for the kernels' sake. */
static void divide(struct p2_context *ctx, size_t in_grid)
{
    size_t count = ctx->states.count, parts = p2_context_parts(count);
    ctx->part_count = parts + 1;
    for (size_t i = 0; i <= parts; i++) {
        struct p2_partition *part = &ctx->parts[i];
        part->first = (uint32_t)(i * in_grid / parts) & ~1U;
        part->end = i == parts ? (uint32_t)count : (uint32_t)((i + 1) * in_grid / parts) & ~1U;
        part->failed = false;
    }
}

void p2_state_launch(const struct p2_context *ctx, struct p2_body_state *body_state)
{
    const phys2d_world *world = ctx->world;
    body_state->path.acceleration = world->settings.gravity;
    body_state->spin_rate = 0;
    if (!((body_state->flags | P2_ANY_BALL) & p2_forced_flags(world)))
        return;
    const struct p2_ball *ball = &world->balls.at[body_state->home];
    double left = ctx->slice.dt - body_state->time;
    struct p2_flight flight = p2_flight_under_forces(world, ball, body_state->path.velocity, left);
    body_state->path.acceleration = flight.acceleration;
    if (flight.lasts < left)
        body_state->until = p2_min(body_state->until, body_state->time + flight.lasts);
    body_state->spin_rate = p2_ball_drive_spin(world, ball, (vec){0, 0});
}

static void list_expired(struct p2_context *ctx, struct p2_partition *part, uint32_t first,
                         uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        if (p2_proxy_of(ctx, i)->max_travel < 0)
            p2_part_expect(part, P2_PUSH(part->expired, i));
}

/* Enters some body states in the grid, and returns a box that holds all that they can reach. */
static struct p2_aabb enter_chunk(struct p2_context *ctx, struct p2_partition *part, uint32_t first,
                                  uint32_t end)
{
    const struct p2_grid grid = ctx->grid;
    const struct p2_proxy *proxies = ctx->proxies.at;
    const uint32_t *order = ctx->order.at, *keys = ctx->keys.at;
    const uint32_t ahead = end + PROXIES_AHEAD <= part->end ? PROXIES_AHEAD : 0;
    enum { X, Y, TRAVEL, FIELDS = 4 }; /* the fourth only fills a vector */
    float low[FIELDS], high[FIELDS];
    for (int k = 0; k < FIELDS; k++)
        low[k] = INFINITY, high[k] = -INFINITY;
    for (size_t i = first; i < end; i++) {
        __builtin_prefetch(&proxies[order[i + ahead]]);
        const struct p2_proxy at = proxies[order[i]];
        const float values[FIELDS] = {at.x, at.y, at.max_travel, at.grid_proxy.radius};
        grid.keys.at[i] = keys[order[i]];
        grid.x.at[i] = at.grid_proxy.x;
        grid.y.at[i] = at.grid_proxy.y;
        grid.radius.at[i] = at.grid_proxy.radius;
        for (int k = 0; k < FIELDS; k++) {
            low[k] = low[k] < values[k] ? low[k] : values[k];
            high[k] = high[k] > values[k] ? high[k] : values[k];
        }
    }
    if (low[TRAVEL] < 0 && ctx->lazy)
        list_expired(ctx, part, first, end);
    vec farthest = {p2_max(-low[X], high[X]), p2_max(-low[Y], high[Y])};
    return p2_segment_aabb((vec){low[X], low[Y]}, (vec){high[X], high[Y]},
                           p2_max_travel(ctx, farthest, (float)p2_max(-low[TRAVEL], high[TRAVEL])));
}

/* Ends a fresh body state where its first swept bound does. */
static void shorten(const struct p2_context *ctx, struct p2_body_state *body_state)
{
    body_state->until *= p2_first_fraction(ctx, &ctx->world->balls.at[body_state->home]);
}

static void fill_part(void *context, size_t index)
{
    struct p2_context *ctx = context;
    struct p2_partition *part = &ctx->parts[index];
    const uint32_t forced = p2_forced_flags(ctx->world), end = part->end;
    const double dt = ctx->slice.dt;
    uint32_t flags = part->flags;
    part->expired.count = 0;
    for (uint32_t i = part->first; i < end; i++) {
        struct p2_body_state *body_state = &ctx->states.at[i];
        p2_state_fill(ctx, i, ctx->order.at[i], body_state);
        if (p2_proxy_of(ctx, i)->max_travel < 0)
            shorten(ctx, body_state);
        if (body_state->flags & P2_ASLEEP) {
            body_state->flags |= P2_CONSTRAINED;
            body_state->path.acceleration = (vec){0, 0};
            part->kept_loads += body_state->load_count;
        } else if ((body_state->flags | P2_ANY_BALL) & forced) {
            p2_state_launch(ctx, body_state);
        }
        flags |= body_state->flags;
        if (body_state->until < dt)
            p2_part_expect(part, P2_PUSH(part->expired, i));
    }
    part->flags = flags;
}

static void enter_part(void *context, size_t index)
{
    struct p2_context *ctx = context;
    struct p2_partition *part = &ctx->parts[index];
    part->flags = 0;
    part->kept_loads = part->expired.count = 0;
    for (uint32_t first = part->first; first < part->end; first += P2_CHUNK)
        ctx->chunks.at[first / P2_CHUNK + index] = enter_chunk(
            ctx, part, first, first + P2_CHUNK < part->end ? first + P2_CHUNK : part->end);
    if (!ctx->lazy)
        fill_part(ctx, index);
}

/* A view cannot show a swept bound that ends early, so those body states are filled at once. */
static void assign_slots(struct p2_context *ctx)
{
    p2_copy_bytes(ctx->state_slots.at, ctx->order.at, ctx->order.count * sizeof(uint32_t));
    ctx->filled = 0;
    for (const struct p2_partition *part = ctx->parts; part < ctx->parts + ctx->part_count; part++)
        for (size_t i = 0; i < part->expired.count; i++)
            shorten(ctx, p2_state_take(ctx, part->expired.at[i]));
}

bool p2_context_fill(struct p2_context *ctx)
{
    ctx->lazy = false;
    return p2_context_run(ctx, fill_part);
}

static bool may_be_lazy(const struct p2_context *ctx)
{
    return !(p2_context_flags(ctx) & ~(uint32_t)(P2_KNOT | P2_ROLLING | P2_DOZING)) &&
           !ctx->zones && p2_forced_flags(ctx->world) == P2_FORCED && !p2_has_sensors(ctx->world);
}

void p2_context_dismiss(struct p2_context *ctx)
{
    ctx->states.count = ctx->order.count = ctx->intruders.count = ctx->part_count = 0;
    ctx->lazy = false;
}

bool p2_context_gather(struct p2_context *ctx)
{
    const phys2d_world *world = ctx->world;
    size_t count = world->balls.count - world->fixed_balls;
    p2_context_dismiss(ctx);
    if (!P2_RESIZE(ctx->states, count) || !P2_RESIZE(ctx->proxies, count) ||
        !P2_RESIZE(ctx->order, count) || !P2_RESIZE(ctx->keys, count) ||
        !P2_RESIZE(ctx->state_slots, count) || !P2_RESIZE(ctx->chosen, count) ||
        !P2_RESIZE(ctx->woken, count) || !P2_RESIZE(ctx->hops, count) ||
        !P2_RESIZE(ctx->on_static, count) || !P2_RESERVE(ctx->found, count + P2_WIDEST) ||
        !P2_RESIZE(ctx->chunks, count / P2_CHUNK + P2_MAX_PARTS))
        return false;
    if (count == 0)
        return true;

    if (!p2_choose_scale(ctx))
        return false;
    divide(ctx, count);
    p2_place_balls(ctx);
    ctx->lazy = may_be_lazy(ctx);
    divide(ctx, ctx->grid.count);
    if (!p2_context_run(ctx, enter_part))
        return false;
    if (ctx->lazy)
        assign_slots(ctx);
    struct p2_body_state spare;
    for (uint32_t i = ctx->grid.count; i < count; i++)
        p2_overflow_add(&ctx->overflow, i, p2_bound_of(ctx, p2_state_view(ctx, i, &spare)));
    return true;
}
