/* One pass over the contacts between balls. With n the normal and s the gap, both measured at the
 * start of a round of H seconds, t left of n, v the velocity of b from a, and impulses over the
 * reduced mass m:
 *
 *     λ = max(0, λ + γ (Λ - λ) + bias - max(s, 0) / H - v.n)         Λ += γ (λ - Λ)
 *     τ = clamp(τ - (v.t - rims) / 3, -μ λ, μ λ)
 *
 * Carried from substep to substep, λ sums the closing speed, so a contact is a spring of stiffness
 * m / h². The leak γ towards its running mean Λ damps the slow sway of a pile, and unlike a leak
 * towards zero it does not creep. The 3 is for two uniform discs, which also spin. */
#ifndef P2_KERNEL_SOLVE_H
#define P2_KERNEL_SOLVE_H

#include "solver/simd/lanes.h"

/* The fields of a quad of changes. */
enum { X, Y, RIM, SQUEEZE };

struct gauge {
    lanes nx, ny, gap;
};

KERNEL struct gauge gauge_of(lanes x, lanes y, lanes reach)
{
    lanes distance = lanes_sqrt(x * x + y * y), inverse = 1 / (distance + 1e-30F);
    return (struct gauge){x * inverse, y * inverse, distance - reach};
}

KERNEL struct gauge measure(const struct p2_batch *batch, size_t lane,
                            const struct p2_change *offsets, float time)
{
    struct quad a = quad_gather(offsets, AT(a)), b = quad_gather(offsets, AT(b));
    return gauge_of(GET(x) + (GET(vx) * time + (b.of[X] - a.of[X])),
                    GET(y) + (GET(vy) * time + (b.of[Y] - a.of[Y])), GET(reach));
}

/* A large pile's batches outgrow the cache. This fetches the first so many bytes of one to come. */
KERNEL void fetch_later_batch(const struct p2_batch *batch, size_t bytes)
{
#pragma GCC unroll 16
    for (size_t at = sizeof batch->contact; at < bytes; at += P2_CACHE_LINE)
        __builtin_prefetch((const char *)(batch + P2_BATCHES_AHEAD) + at);
}

/* The changes of the two balls of each contact. */
struct ends {
    struct quad a, b;
};

KERNEL struct ends gather_ends(const struct p2_batch *batch, size_t lane,
                               const struct p2_change *changes)
{
    return (struct ends){quad_gather(changes, AT(a)), quad_gather(changes, AT(b))};
}

/* Gives b a further impulse of x, y, which has those parts along n and t, and a its opposite. */
KERNEL void apply(const struct p2_batch *batch, size_t lane, struct p2_change *changes,
                  struct ends ends, lanes x, lanes y, lanes normal, lanes tangent)
{
    lanes fraction = GET(a_fraction), rub = tangent + tangent;
    quad_scatter(
        changes, AT(a),
        (struct quad){{ends.a.of[X] - x * fraction, ends.a.of[Y] - y * fraction,
                       ends.a.of[RIM] - rub * fraction, ends.a.of[SQUEEZE] + normal * fraction}});
    fraction = GET(b_fraction);
    quad_scatter(
        changes, AT(b),
        (struct quad){{ends.b.of[X] + x * fraction, ends.b.of[Y] + y * fraction,
                       ends.b.of[RIM] - rub * fraction, ends.b.of[SQUEEZE] + normal * fraction}});
}

struct impulses {
    lanes normal, tangent;
};

KERNEL struct impulses solve(const struct p2_batch *batch, size_t lane, const struct ends *ends,
                             lanes nx, lanes ny)
{
    const lanes zero = {0};
    lanes vx = ends->b.of[X] - ends->a.of[X], vy = ends->b.of[Y] - ends->a.of[Y];
    lanes normal = lanes_max((GET(normal) + GET(target)) - (vx * nx + vy * ny), zero);
    lanes slip = (vy * nx - vx * ny) + (GET(slip) - (ends->a.of[RIM] + ends->b.of[RIM]));
    lanes cached = GET(friction) * normal;
    return (struct impulses){
        normal, lanes_min(lanes_max(GET(tangent) - slip * (1.0F / 3), -cached), cached)};
}

static void solve_contacts(struct p2_batch *batches, size_t count, const struct p2_records *records,
                           const struct p2_substep *substep)
{
    struct p2_change *changes = records->changes;
    (void)substep;
    EACH_GROUP_OF_LANES
    {
        fetch_later_batch(batch, offsetof(struct p2_batch, x));
        struct ends ends = gather_ends(batch, lane, changes);
        lanes nx = GET(nx), ny = GET(ny);
        struct impulses now = solve(batch, lane, &ends, nx, ny);
        lanes normal = now.normal - GET(normal), tangent = now.tangent - GET(tangent);
        SET(normal, now.normal);
        SET(tangent, now.tangent);
        apply(batch, lane, changes, ends, normal * nx - tangent * ny, normal * ny + tangent * nx,
              normal, tangent);
    }
}

KERNEL void shed(struct p2_batch *batch, size_t lane, const struct ends *ends, struct gauge g,
                 float most_fraction)
{
    const lanes zero = {0};
    lane_ints unequal = lanes_min(GET(a_fraction), GET(b_fraction)) < most_fraction;
    if (!lanes_bits(unequal))
        return;
    lanes opening = (GET(vx) + (ends->b.of[X] - ends->a.of[X])) * g.nx +
                    (GET(vy) + (ends->b.of[Y] - ends->a.of[Y])) * g.ny;
    lanes excess = lanes_max(GET(normal) - P2_MEAN_RANGE * GET(mean), zero) * P2_SHEDDING;
    SET(target, GET(target) - (lanes)((lane_ints)excess & unequal & (opening > GET(bias))));
}

/* Impulses that the balls already have turn with the normal, or a force would be left behind. */
static void update_normals(struct p2_batch *batches, size_t count, const struct p2_records *records,
                           const struct p2_substep *substep)
{
    struct p2_change *changes = records->changes;
    const struct p2_change *offsets = records->offsets;
    const float time = substep->time, rate = substep->rate / P2_ROUND, leak = substep->leak;
    const float unequal = substep->unequal;
    const lanes zero = {0};
    EACH_GROUP_OF_LANES
    {
        fetch_later_batch(batch, sizeof *batch);
        struct gauge g = measure(batch, lane, offsets, time);
        lanes settling = (GET(mean) - GET(normal)) * leak;
        SET(mean, GET(mean) - settling * (float)P2_ROUND);
        SET(target, (settling + GET(bias)) - lanes_max(g.gap, zero) * rate -
                        (GET(vx) * g.nx + GET(vy) * g.ny));
        SET(slip, (GET(vy) * g.nx - GET(vx) * g.ny) - GET(rim));

        struct ends ends = gather_ends(batch, lane, changes);
        shed(batch, lane, &ends, g, unequal);
        struct impulses now = solve(batch, lane, &ends, g.nx, g.ny);
        struct impulses old = {GET(normal), GET(tangent)};
        lanes x = (now.normal * g.nx - now.tangent * g.ny) -
                  (old.normal * GET(nx) - old.tangent * GET(ny));
        lanes y = (now.normal * g.ny + now.tangent * g.nx) -
                  (old.normal * GET(ny) + old.tangent * GET(nx));
        SET(nx, g.nx);
        SET(ny, g.ny);
        SET(normal, now.normal);
        SET(tangent, now.tangent);
        apply(batch, lane, changes, ends, x, y, now.normal - old.normal, now.tangent - old.tangent);
    }
}

#endif
