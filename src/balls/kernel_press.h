/* One pass over the contacts between balls. With n the true normal in this substep, t its left,
 * v the velocity of b from a, s the gap, h the substep, and impulses over the reduced mass:
 *
 *     λ = max(0, λ + γ (Λ - λ) + bias - v.n - max(s, 0) / h)         Λ += γ (λ - Λ)
 *     τ = clamp(τ - (v.t - rims) / 3, -μ λ, μ λ)
 *
 * Carried from substep to substep, λ sums the closing speed, so a contact is a spring of stiffness
 * m / h². The leak γ towards its running mean Λ damps the slow sway of a pile, and unlike a leak
 * towards zero it does not creep. The 3 is for two uniform discs, which also spin. */
#ifndef P2_KERNEL_PRESS_H
#define P2_KERNEL_PRESS_H

#include "balls/lanes.h"

#define AT(field) (batch->field + lane)
#define GET(field) lanes_load(AT(field))
#define EACH_GROUP_OF_LANES                                                                        \
    for (struct p2_batch *batch = batches; count && batch != batches + count; batch++)             \
        for (size_t lane = 0; lane < P2_BATCH; lane += LANES)

/* The fields of a quad, where it holds offsets and where it holds changes. */
enum { X, Y, MOBILITY, RIM_MOBILITY };
enum { RIM = 2, IMPULSE };

struct contacts {
    struct quad a, b; /* offsets */
    lanes nx, ny, gap;
};

KERNEL struct contacts measure(const struct p2_batch *batch, size_t lane, struct p2_bodies bodies,
                               float time)
{
    struct contacts c = {.a = quad_gather(bodies.offsets, AT(a)),
                         .b = quad_gather(bodies.offsets, AT(b))};
    lanes x = GET(x) + (GET(vx) * time + (c.b.of[X] - c.a.of[X]));
    lanes y = GET(y) + (GET(vy) * time + (c.b.of[Y] - c.a.of[Y]));
    lanes distance = lanes_sqrt(x * x + y * y), inverse = 1 / (distance + 1e-30F);
    c.nx = x * inverse;
    c.ny = y * inverse;
    c.gap = distance - GET(reach);
    return c;
}

/* Gives the balls the difference between the new impulses and those that they already have. It is
 * taken between vectors, or a normal that turns would leave a force behind. */
KERNEL void apply(struct p2_batch *batch, size_t lane, struct p2_bodies bodies,
                  const struct contacts *c, struct quad a, struct quad b, lanes normal,
                  lanes tangent)
{
    lanes px = normal * c->nx - tangent * c->ny, py = normal * c->ny + tangent * c->nx;
    lanes mass = GET(mass), dx = (px - GET(px)) * mass, dy = (py - GET(py)) * mass;
    lanes squeeze = (normal - GET(normal)) * mass, rub = (tangent - GET(tangent)) * mass;
    lanes_store(AT(px), px);
    lanes_store(AT(py), py);
    lanes_store(AT(normal), normal);
    lanes_store(AT(tangent), tangent);
    quad_scatter(bodies.changes, AT(a),
                 (struct quad){{a.of[X] - dx * c->a.of[MOBILITY], a.of[Y] - dy * c->a.of[MOBILITY],
                                a.of[RIM] - rub * c->a.of[RIM_MOBILITY], a.of[IMPULSE] + squeeze}});
    quad_scatter(bodies.changes, AT(b),
                 (struct quad){{b.of[X] + dx * c->b.of[MOBILITY], b.of[Y] + dy * c->b.of[MOBILITY],
                                b.of[RIM] - rub * c->b.of[RIM_MOBILITY], b.of[IMPULSE] + squeeze}});
}

static void press(struct p2_batch *batches, size_t count, struct p2_bodies bodies,
                  const struct p2_substep *substep)
{
    const float time = substep->time, rate = substep->rate, leak = substep->leak;
    const lanes zero = {0};
    EACH_GROUP_OF_LANES
    {
        struct contacts c = measure(batch, lane, bodies, time);
        struct quad a = quad_gather(bodies.changes, AT(a)), b = quad_gather(bodies.changes, AT(b));
        lanes vx = GET(vx) + (b.of[X] - a.of[X]), vy = GET(vy) + (b.of[Y] - a.of[Y]);

        lanes settling = (GET(usual) - GET(normal)) * leak;
        lanes wanted = GET(normal) + settling + GET(bias) - lanes_max(c.gap, zero) * rate;
        lanes normal = lanes_max(wanted - (vx * c.nx + vy * c.ny), zero);
        lanes_store(AT(usual), GET(usual) - settling);

        lanes slip = (vy * c.nx - vx * c.ny) - (GET(rim) + (a.of[RIM] + b.of[RIM]));
        lanes grip = GET(friction) * normal;
        lanes tangent = lanes_min(lanes_max(GET(tangent) - slip * (1.0F / 3), -grip), grip);
        apply(batch, lane, bodies, &c, a, b, normal, tangent);
    }
}

/* Gives the balls the impulses that the last slice ended with. No spring is taken to be squeezed by
 * more than a radius, which bounds the load in a jam. */
static void prime(struct p2_batch *batches, size_t count, struct p2_bodies bodies,
                  const struct p2_substep *substep)
{
    const lanes zero = {0};
    EACH_GROUP_OF_LANES
    {
        struct contacts c = measure(batch, lane, bodies, 0);
        lanes radius = GET(bias), most = radius * substep->rate;
        lanes normal = lanes_min(GET(normal) * substep->span, most);
        lanes tangent = lanes_min(lanes_max(GET(tangent) * substep->span, -most), most);
        lanes excess = lanes_min(-c.gap - radius * P2_DEAD_BAND, radius * P2_MOST_BIAS);
        lanes bias = lanes_min(lanes_max(excess, zero) * (P2_BIAS_RATE / substep->slice),
                               GET(usual) * (P2_BIAS_LOAD * substep->slice));
        lanes_store(AT(bias), bias);
        lanes_store(AT(usual), lanes_min(GET(usual) * substep->span, most));
        lanes_store(AT(reach), GET(reach) + radius * P2_SLOP);
        lanes_store(AT(mass), 1 / (c.a.of[MOBILITY] + c.b.of[MOBILITY]));
        lanes_store(AT(px), zero);
        lanes_store(AT(py), zero);
        lanes_store(AT(normal), zero);
        lanes_store(AT(tangent), zero);
        apply(batch, lane, bodies, &c, quad_gather(bodies.changes, AT(a)),
              quad_gather(bodies.changes, AT(b)), normal, tangent);
    }
}

/* A mean that has all but died away is dropped, before it becomes a slow subnormal. */
static void survey(struct p2_batch *batches, size_t count, struct p2_bodies bodies,
                   const struct p2_substep *substep)
{
    const lanes zero = {0};
    EACH_GROUP_OF_LANES
    {
        lanes_store(AT(bias), measure(batch, lane, bodies, substep->slice).gap);
        lanes_store(AT(normal), GET(normal) * substep->rate);
        lanes_store(AT(tangent), GET(tangent) * substep->rate);
        lanes_store(AT(usual), lanes_max(GET(usual) * substep->rate - 1e-15F, zero));
    }
}

#endif
