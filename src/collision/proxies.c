/* Making each ball's proxy, which holds its first swept bound, and counting-sorting them by cell.
 */
#include "collision/swept_bound.h"
#include "impacts/prefetch.h"

#include <string.h>

/* Returns its cell. */
static inline uint32_t place_at(struct p2_proxy *proxy, const struct p2_grid *grid, vec centre,
                                double radius)
{
    int64_t x = p2_grid_units(grid, centre.x), y = p2_grid_units(grid, centre.y);
    proxy->grid_proxy.x = (uint32_t)x;
    proxy->grid_proxy.y = (uint32_t)y;
    proxy->grid_proxy.radius = p2_grid_radius(grid, radius);
    return p2_grid_key(grid, x, y);
}

static struct p2_path first_path(const struct p2_context *ctx, const struct p2_ball *ball)
{
    struct p2_flight flight =
        p2_flight_under_forces(ctx->world, ball, ball->velocity, ctx->slice.dt);
    return (struct p2_path){ball->position, ball->velocity, flight.acceleration};
}

static double fraction_of(const struct p2_context *ctx, double radius, double swell)
{
    return p2_bound_fraction(radius, swell, p2_bound_limit(&ctx->grid, radius));
}

double p2_first_fraction(const struct p2_context *ctx, const struct p2_ball *ball)
{
    return fraction_of(ctx, ball->radius,
                       p2_bound_swell(first_path(ctx, ball), ctx->drift, ctx->slice.dt));
}

/* For a ball that feels more than gravity, is fast, or is large. */
static uint32_t place_unusual(struct p2_proxy *proxy, const struct p2_context *ctx,
                              const struct p2_ball *ball)
{
    const struct p2_grid *grid = &ctx->grid;
    struct p2_path path = first_path(ctx, ball);
    double dt = ctx->slice.dt, skin = P2_BOUND_SKIN * ball->radius;
    double swell = p2_bound_swell(path, ctx->drift, dt);
    double fraction = fraction_of(ctx, ball->radius, swell), radius = skin + swell * fraction;
    double widened = p2_bound_widened(ctx, radius),
           max_travel = skin + 2 * swell + (widened - radius);
    uint32_t key =
        place_at(proxy, grid, p2_bound_centre(path, ctx->drift, 0, dt * fraction), widened);
    proxy->max_travel = (float)(fraction < 1 ? -max_travel : max_travel);
    return radius > (P2_FITTING + 0.5) / 2 * grid->cell ? grid->cells : key;
}

static void place(void *context, size_t index)
{
    struct p2_context *ctx = context;
    const phys2d_world *world = ctx->world;
    const struct p2_grid grid = ctx->grid;
    const double dt = ctx->slice.dt, fitting = P2_FITTING * grid.cell;
    const double fall =
        p2_bound_swell((struct p2_path){.acceleration = world->settings.gravity}, (vec){0, 0}, dt);
    const double margin = ctx->margin;
    const double2 drift = {ctx->drift.x, ctx->drift.y};
    const uint32_t first = ctx->parts[index].first, forced = p2_forced_flags(world);
    const struct p2_ball *end = p2_context_balls(ctx) + ctx->parts[index].end;
    struct p2_proxy *proxy = ctx->proxies.at + first;
    uint32_t *key = ctx->keys.at + first, flags = 0;
    for (const struct p2_ball *ball = p2_context_balls(ctx) + first; ball < end;
         ball++, proxy++, key++) {
        p2_fetch_onward(ball, end);
        double2 position = {ball->position.x, ball->position.y};
        float2 rounded = __builtin_convertvector(position, float2);
        memcpy(&proxy->x, &rounded, sizeof rounded);
        flags |= ball->flags;

        double2 half = ((double2){ball->velocity.x, ball->velocity.y} - drift) * (dt / 2);
        double2 centre = position + half;
        double swell = P2_BOUND_SLACK * p2_rough_length(half[0], half[1]) + fall;
        double radius = P2_BOUND_SKIN * ball->radius + swell;
        double widened = p2_min(radius + margin, fitting);
        proxy->max_travel = (float)(widened + swell);
        *key = place_at(proxy, &grid, (vec){centre[0], centre[1]}, widened);
        if (((ball->flags | P2_ANY_BALL) & forced) ||
            radius > p2_min(fitting, P2_MAX_SWOLLEN * ball->radius))
            *key = place_unusual(proxy, ctx, ball);
    }
    ctx->parts[index].flags = flags;
}

/* A counting sort, with one more cell at the end for the overflow grid. */
static void sort_by_cell(struct p2_context *ctx)
{
    const uint32_t *keys = ctx->keys.at;
    uint32_t *starts = ctx->grid.starts.at, *order = ctx->order.at;
    const uint32_t count = (uint32_t)ctx->states.count, cells = ctx->grid.cells;
    for (uint32_t i = 0; i < count; i++)
        starts[keys[i]]++;
    for (uint32_t cell = 0, sum = 0; cell < cells; cell += 2) {
        starts[cell] = sum += starts[cell];
        starts[cell + 1] = sum += starts[cell + 1];
    }
    starts[cells] = count;
    for (uint32_t i = count; i-- > 0;)
        order[--starts[keys[i]]] = i;
    ctx->grid.count = starts[cells];
}

void p2_place_balls(struct p2_context *ctx)
{
    (void)p2_context_run(ctx, place);
    sort_by_cell(ctx);
}
