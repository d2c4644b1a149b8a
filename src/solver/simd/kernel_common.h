/* What the kernels of every kind of contact share. */
#ifndef P2_KERNEL_COMMON_H
#define P2_KERNEL_COMMON_H

#include "collision/hull_lanes.h"
#include "solver/simd/kernels.h"

/* Each macro below works on `batch` and `lane`. */
#define EACH_GROUP_OF_LANES(batches)                                                               \
    for (struct p2_batch *batch = (batches).at; (batches).count-- > 0;                             \
         batch = (void *)((char *)batch + (batches).stride))                                       \
        for (size_t lane = 0; lane < P2_BATCH; lane += LANES)

enum { GROUPS = P2_BATCH / LANES };

/* These two go by chunks. `k` counts a chunk's `size` groups, and `own` is the batch as its own
 * type, whose size must be the stride. */
#define EACH_CHUNK(batches)                                                                        \
    for (size_t left = (batches).count * GROUPS, size; (size = left < CHUNK ? left : CHUNK) > 0;   \
         left -= size, (batches).at = (char *)(batches).at + CHUNK / GROUPS * (batches).stride)
#define EACH_IN_CHUNK(batches)                                                                     \
    for (size_t k = 0, lane; k < size && (own = (__typeof__(own))(batches).at + k / GROUPS,        \
                                         batch = &own->all, lane = k % GROUPS * LANES, true);      \
         k++)

#define AT(field) (batch->field + lane)
#define GET(field) lanes_load(AT(field))
#define SET(field, value) lanes_store(AT(field), value)
#define OWN_GET(field) lanes_load(own->field + lane)
#define OWN_SET(field, value) lanes_store(own->field + lane, value)

#define LEAK lanes_of((float)P2_LEAK)

/* A large pile's batches outgrow the cache. These fetch what follows a batch of that size. */
P2_INLINE void prefetch_batch(const struct p2_batch *batch, size_t size)
{
    p2_prefetch_run(batch, P2_BATCHES_AHEAD * size, size);
}

P2_INLINE void prefetch_setup(const struct p2_batch *batch)
{
    p2_prefetch_run(batch->setup, P2_BATCHES_AHEAD * sizeof *batch->setup, sizeof *batch->setup);
}

P2_INLINE struct xy relative(struct quad from, struct quad to)
{
    return (struct xy){to.of[P2_X] - from.of[P2_X], to.of[P2_Y] - from.of[P2_Y]};
}

/* A new contact's mean starts at its first impulse. */
P2_INLINE lanes next_mean(lanes mean, lanes impulse, const struct p2_round *round)
{
    return lanes_pick(mean == 0, impulse, mean + (impulse - mean) * round->mean_rate);
}

/* What the leak gives back in each substep. A mean from a harder time cannot throw the pair apart.
 */
P2_INLINE lanes normal_pull(lanes mean, lanes impulse, lanes leak)
{
    return lanes_min(mean, impulse + impulse) * leak;
}

/* The speed at which a gap may close, or less than none to push an overlap out. `load` is the mean
 * impulse times K, and is zero for a contact that must not push. `squeeze` is how far a steady load
 * sinks a contact that leaks. */
P2_INLINE lanes allowed_closing(lanes gap, lanes size, lanes load, const struct p2_round *round)
{
    const lanes zero = {0};
    lanes excess =
        lanes_clamp(-gap - size * round->dead_band, zero, size * (float)P2_IMPACT_SQUEEZE);
    lanes squeeze = load * (round->h * (float)(1 + P2_LEAK / P2_MEAN_RATE)),
          push = lanes_max((excess - squeeze) * round->push_rate, excess * round->lifting_rate);
    return lanes_max(gap - size * (float)P2_SLOP, zero) * (1 / round->length) -
           lanes_min(lanes_min(push, lanes_of(round->push_limit)), load * round->push_stopped);
}

P2_INLINE lanes pushing_load(const struct p2_batch *batch, size_t lane, lanes mean, lanes jamming)
{
    return lanes_pick(mean < jamming, mean * GET(setup->pushes), (lanes){0});
}

/* A contact that opens faster than any push lets go of its load faster than it took it up, as a
 * material that yields does. Otherwise a heavy body would bounce on a light one as on a spring. */
P2_INLINE lanes unloaded(lanes impulse, lanes opening, lanes mass, const struct p2_round *round)
{
    const lanes zero = {0};
    return lanes_max(
        impulse - lanes_max(opening - round->push_limit, zero) * mass * round->unloading, zero);
}

/* `opening` is the speed of the anchors along the normal, by which the gap has grown since the
 * round began. */
P2_INLINE void set_normal(struct p2_batch *batch, size_t lane, struct xy normal, lanes gap,
                          lanes opening, const struct p2_round *round)
{
    SET(nx, normal.x);
    SET(ny, normal.y);
    SET(setup->gap, gap);
    if (!round->starts_interval)
        return;
    SET(setup->start_nx, normal.x);
    SET(setup->start_ny, normal.y);
    SET(setup->start_gap, gap - opening * (round->h / 2));
}

/* Sets the row of friction from its inverse effective mass and its present slip. */
P2_INLINE void set_friction_row(struct p2_batch *batch, size_t lane, lanes inverse_mass, lanes slip,
                                lanes leak, const struct p2_round *round)
{
    lanes mean = next_mean(GET(setup->mean_tangent), GET(tangent), round);
    SET(setup->mean_tangent, mean);
    SET(tangent_mass, 1 / inverse_mass);
    SET(slip, slip - inverse_mass * (mean * leak));
}

/* The same for the normal row of a contact with one point. */
P2_INLINE void set_normal_row(struct p2_batch *batch, size_t lane, lanes inverse_mass, lanes speed,
                              lanes gap, lanes jamming, lanes leak, const struct p2_round *round)
{
    lanes mean = next_mean(GET(setup->mean_normal[0]), GET(normal), round), mass = 1 / inverse_mass;
    lanes error =
        speed + allowed_closing(gap, GET(setup->size),
                                pushing_load(batch, lane, mean, jamming) * inverse_mass, round);
    lanes impulse = unloaded(GET(normal), error, mass, round);
    SET(normal, impulse);
    SET(setup->mean_normal[0], mean);
    SET(normal_mass, mass);
    SET(target, error - inverse_mass * normal_pull(mean, impulse, leak));
}

/* Each of these two stores an impulse, given the change in its speed, and returns its increase. */
P2_INLINE lanes solve_normal_row(struct p2_batch *batch, size_t lane, lanes speed, lanes leak)
{
    lanes before = GET(normal);
    lanes impulse =
        lanes_max(before * (1 - leak) - GET(normal_mass) * (speed + GET(target)), (lanes){0});
    SET(normal, impulse);
    return impulse - before;
}

P2_INLINE lanes solve_friction_row(struct p2_batch *batch, size_t lane, lanes slip, lanes normal,
                                   lanes leak)
{
    lanes before = GET(tangent), grip = GET(friction) * normal;
    lanes impulse =
        lanes_clamp(before * (1 - leak) - GET(tangent_mass) * (slip + GET(slip)), -grip, grip);
    SET(tangent, impulse);
    return impulse - before;
}

P2_INLINE struct xy impulse_of(const struct p2_batch *batch, size_t lane, lanes normal,
                               lanes tangent)
{
    return xy_rotate((struct xy){normal, tangent}, (struct xy){GET(nx), GET(ny)});
}

P2_INLINE struct quad kicked(struct quad change, struct xy impulse, lanes inverse_mass, lanes spin,
                             lanes normal)
{
    return (struct quad){{change.of[P2_X] + impulse.x * inverse_mass,
                          change.of[P2_Y] + impulse.y * inverse_mass, change.of[P2_TURN] + spin,
                          change.of[P2_SQUEEZE] + normal}};
}

/* The same as EACH_GROUP_OF_LANES, for a list of batches. */
#define EACH_IN_ORDER(order, count)                                                                \
    for (struct p2_batch * batch; (count)-- > 0 && (batch = (order)->batch, true); (order)++)      \
        for (size_t lane = 0; lane < P2_BATCH; lane += LANES)

/* Fetches the rows of a later batch that are loaded and stored. */
P2_INLINE void prefetch_in_order(const struct p2_listed_batch *order)
{
    p2_prefetch_run(order[P2_BATCHES_AHEAD - 1].batch, 0, offsetof(struct p2_batch, a_inertia));
    p2_prefetch_run(order[P2_BATCHES_AHEAD - 1].setup, 0, sizeof *order->setup);
}

static void load(const struct p2_listed_batch *order, size_t count, const struct p2_lane *contacts,
                 const struct p2_round *round)
{
    const float h = round->h;
    EACH_IN_ORDER(order, count)
    {
        struct quad offsets = quad_gather(contacts + order->first_lane + lane, IN_A_ROW);
        prefetch_in_order(order);
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++) {
            uint32_t later = contacts[order[P2_BATCHES_AHEAD - 1].first_lane + lane + i].contact;
            p2_prefetch_at(round->contacts, later);
            p2_prefetch_at(round->loads->mean_normal, later);
        }
        batch->setup = order->setup;
        SET(setup->contact, offsets.of[0]);
        SET(a, offsets.of[1]);
        SET(b, offsets.of[2]);
        struct quad contact = quad_gather(round->contacts, AT(setup->contact));
        struct quad forces = quad_gather(round->loads->normal, AT(setup->contact));
        struct quad means = quad_gather(round->loads->mean_normal, AT(setup->contact));
        SET(setup->a_radius, contact.of[0]);
        SET(setup->b_radius, contact.of[1]);
        SET(setup->size, contact.of[2]);
        SET(friction, contact.of[3]);
        SET(normal, forces.of[0] * h);
        if (p2_has_two_points(order->kind))
            lanes_store(((struct p2_hull_batch *)(void *)batch)->second + lane, forces.of[1] * h);
        SET(tangent, forces.of[2] * h);
        SET(setup->mean_normal[0], means.of[0] * h);
        SET(setup->mean_normal[1], means.of[1] * h);
        SET(setup->mean_tangent, means.of[2] * h);
        SET(setup->pushes, means.of[3]);
    }
}

/* A mean that has all but died away is dropped, before it becomes a slow subnormal. */
P2_INLINE lanes mean_force(lanes mean, float rate)
{
    return lanes_pick(lanes_abs(mean) > 1e-25F, mean * rate, (lanes){0});
}

/* The least that a body's sweep adds to a gap along a normal which points at it. */
P2_INLINE lanes sweep_along(struct quad sweep, struct xy normal)
{
    return xy_dot((struct xy){sweep.of[P2_X], sweep.of[P2_Y]}, normal);
}

static void store(struct p2_listed_batch *order, size_t count, const struct p2_round *round)
{
    const float rate = 1 / round->h;
    const lanes zero = {0};
    EACH_IN_ORDER(order, count)
    {
        prefetch_in_order(order);
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++)
            p2_prefetch_at(round->loads->mean_normal, order[1].setup->contact[lane + i]);
        const lanes second =
            p2_has_two_points(order->kind)
                ? lanes_load(((struct p2_hull_batch *)(void *)batch)->second + lane)
                : zero;
        quad_scatter(round->loads->normal, AT(setup->contact),
                     (struct quad){{GET(normal) * rate, second * rate, GET(tangent) * rate,
                                    GET(setup->gap)}});
        quad_scatter(
            round->loads->mean_normal, AT(setup->contact),
            (struct quad){{mean_force(GET(setup->mean_normal[0]), rate),
                           mean_force(GET(setup->mean_normal[1]), rate),
                           mean_force(GET(setup->mean_tangent), rate), GET(setup->pushes)}});

        struct xy normal = {GET(setup->start_nx), GET(setup->start_ny)};
        struct quad a = quad_gather(round->records.sweeps, AT(a)),
                    b = quad_gather(round->records.sweeps, AT(b));
        lanes far = sweep_along(b, normal), swerve = b.of[P2_SWERVE], b_mass = GET(b_mass);
        if (order->kind == P2_LINK_CONTACT) {
            const struct p2_link_batch *own = (const void *)batch;
            struct quad c = quad_gather(round->records.sweeps, own->c + lane);
            far = lanes_min(far, sweep_along(c, normal));
            swerve = lanes_max(swerve, c.of[P2_SWERVE]);
        }
        lanes least = GET(setup->start_gap) + lanes_min(far - sweep_along(a, normal), zero) -
                      (swerve + a.of[P2_SWERVE]);
        lanes depth = lanes_min((GET(setup->a_radius) + GET(setup->b_radius)) *
                                    (float)(1 - P2_CORE_CLEARANCE),
                                GET(setup->size));
        lanes impulse = GET(normal) + second;
        if (lane == 0)
            order->risky = order->a_in_pile = order->b_in_pile = 0;
        order->risky |= (uint8_t)(lanes_bits(least < depth * (float)-P2_UNWATCHED_DEPTH) << lane);
        order->a_in_pile |= (uint8_t)(lanes_bits(impulse * GET(a_mass) > round->pile_load) << lane);
        order->b_in_pile |= (uint8_t)(lanes_bits(impulse * b_mass > round->pile_load) << lane);
    }
}

/* offset += h change, and change += change - earlier change. The second repeats the last substep's
 * forces and impulses all at once. */
static void integrate(const struct p2_records *records, size_t from, size_t to, float h)
{
    p2_quad *changes = records->changes, *earlier = records->earlier, *offsets = records->offsets;
    for (size_t i = from; i < to; i += LANES / 4) {
        lanes now = lanes_load(&changes[i]);
        lanes_store(&offsets[i], lanes_load(&offsets[i]) + now * h);
        lanes_store(&changes[i], now + (now - lanes_load(&earlier[i])));
        lanes_store(&earlier[i], now);
    }
}

#endif
