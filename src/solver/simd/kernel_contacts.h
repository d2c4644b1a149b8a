/* What the kernels of every kind of contact share. */
#ifndef P2_KERNEL_CONTACTS_H
#define P2_KERNEL_CONTACTS_H

#include "solver/simd/contact_kernels.h"
#include "solver/simd/kernel_common.h"

/* These use the caller's variables `batch`, `own` (the same batch as its full type) and `setup`. */
#define AT(field) P2_LANES(batch, field, LANES)
#define OWN_AT(field) P2_LANES(own, field, LANES)
#define SETUP_AT(field) P2_LANES(setup, field, LANES)
#define SETUP_GET(field) lanes_load(SETUP_AT(field))
#define SETUP_SET(field, value) lanes_store(SETUP_AT(field), value)

#define GO_TO(first, lane) (own = (__typeof__(own))(first) + (lane), batch = &own->all)
#define EACH_BATCH(first, count)                                                                   \
    for (size_t lane = 0; lane < (count) && (GO_TO(first, lane), true); lane += LANES)

/* These two go by chunks. A chunk begins at the lane `start`, and `k` counts its `size` batches. */
#define EACH_CHUNK(count)                                                                          \
    for (size_t start = 0, size;                                                                   \
         size = ((count)-start) / LANES, (size = size < CHUNK ? size : CHUNK) > 0;                 \
         start += size * LANES)
#define EACH_IN_CHUNK(first)                                                                       \
    for (size_t k = 0; k < size && (GO_TO(first, start + k * LANES), true); k++)

/* A large pile's batches outgrow the cache. This fetches a later one, given the size of a lane. */
P2_INLINE void prefetch_batch(const void *batch, size_t size)
{
    p2_prefetch_run(batch, P2_BATCHES_AHEAD * LANES * size, LANES * size);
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

P2_INLINE lanes pushing_load(struct p2_setup *setup, lanes mean, lanes jamming)
{
    return lanes_pick(mean < jamming, mean * SETUP_GET(pushes), (lanes){0});
}

/* A contact that opens faster than any push lets go of its load faster than it took it up, as a
 * material that yields does. Otherwise a heavy body would bounce on a light one as on a spring. */
P2_INLINE lanes unloaded(lanes impulse, lanes opening, lanes mass, const struct p2_round *round)
{
    const lanes zero = {0};
    return lanes_max(
        impulse - lanes_max(opening - round->push_limit, zero) * mass * round->unloading, zero);
}

/* For axis_between_points. A pair that bears a load is not passing, but going round. */
P2_INLINE lanes aim_of(struct p2_batch *batch, const struct p2_round *round)
{
    return lanes_pick(GET(normal) > 0, lanes_of(round->aim), (lanes){0});
}

/* `opening` is the speed of the anchors along the normal, by which the gap has grown since the
 * round began. */
P2_INLINE void set_normal(struct p2_batch *batch, struct p2_setup *setup, struct xy normal,
                          lanes gap, lanes opening, const struct p2_round *round)
{
    SET(nx, normal.x);
    SET(ny, normal.y);
    SETUP_SET(gap, gap);
    if (!round->starts_interval)
        return;
    SETUP_SET(start_nx, normal.x);
    SETUP_SET(start_ny, normal.y);
    SETUP_SET(start_gap, gap - opening * (round->h / 2));
}

/* Sets the row of friction from its inverse effective mass and its present slip. */
P2_INLINE void set_friction_row(struct p2_batch *batch, struct p2_setup *setup, lanes inverse_mass,
                                lanes slip, lanes leak, const struct p2_round *round)
{
    lanes mean = next_mean(SETUP_GET(mean_tangent), GET(tangent), round);
    SETUP_SET(mean_tangent, mean);
    SET(tangent_mass, 1 / inverse_mass);
    SET(slip, slip - inverse_mass * (mean * leak));
}

/* The same for the normal row of a contact with one point. */
P2_INLINE void set_normal_row(struct p2_batch *batch, struct p2_setup *setup, lanes inverse_mass,
                              lanes speed, lanes gap, lanes jamming, lanes leak,
                              const struct p2_round *round)
{
    lanes mean = next_mean(SETUP_GET(mean_normal[0]), GET(normal), round), mass = 1 / inverse_mass;
    lanes error = speed + allowed_closing(gap, SETUP_GET(size),
                                          pushing_load(setup, mean, jamming) * inverse_mass, round);
    lanes impulse = unloaded(GET(normal), error, mass, round);
    SET(normal, impulse);
    SETUP_SET(mean_normal[0], mean);
    SET(normal_mass, mass);
    SET(target, error - inverse_mass * normal_pull(mean, impulse, leak));
}

/* Each of these two stores an impulse, given the change in its speed, and returns its increase. */
P2_INLINE lanes solve_normal_row(struct p2_batch *batch, lanes speed, lanes leak)
{
    lanes before = GET(normal);
    lanes impulse =
        lanes_max(before * (1 - leak) - GET(normal_mass) * (speed + GET(target)), (lanes){0});
    SET(normal, impulse);
    return impulse - before;
}

P2_INLINE lanes solve_friction_row(struct p2_batch *batch, lanes slip, lanes normal, lanes leak)
{
    lanes before = GET(tangent), grip = GET(friction) * normal;
    lanes impulse =
        lanes_clamp(before * (1 - leak) - GET(tangent_mass) * (slip + GET(slip)), -grip, grip);
    SET(tangent, impulse);
    return impulse - before;
}

P2_INLINE struct xy impulse_of(struct p2_batch *batch, lanes normal, lanes tangent)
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

/* The changes of velocity of a batch's bodies. */
struct sides {
    struct quad a, b;
};

P2_INLINE struct sides gather_sides(struct p2_batch *batch, const p2_quad *changes)
{
    return (struct sides){quad_gather(changes, AT(a)), quad_gather(changes, AT(b))};
}

P2_INLINE void scatter_sides(struct p2_batch *batch, p2_quad *changes, struct sides both)
{
    quad_scatter(changes, AT(a), both.a);
    quad_scatter(changes, AT(b), both.b);
}

/* Solves batches that share no body. Each turn solves one, gathers the next and scatters the last,
 * so that the processor has three chains of operations to overlap. It is the body of a
 * p2_solving_pass whose parameters are named `batches`, `count` and `shared`. The expression
 * `solve` gives the new sides of the batch `own` from `both`. */
#define SOLVE_BATCHES(type, solve)                                                                 \
    do {                                                                                           \
        p2_quad *changes = shared->records.changes;                                                \
        struct type *own = batches;                                                                \
        struct sides both = gather_sides(&own->all, changes), last = both;                         \
        for (size_t done = 0; done < count; done += LANES, own += LANES) {                         \
            const struct sides solved = solve;                                                     \
            if (done + LANES < count)                                                              \
                both = gather_sides(&own[LANES].all, changes);                                     \
            if (done > 0)                                                                          \
                scatter_sides(&own[-LANES].all, changes, last);                                    \
            last = solved;                                                                         \
        }                                                                                          \
        scatter_sides(&own[-LANES].all, changes, last);                                            \
    } while (0)

P2_INLINE float *second_impulses(void *batch)
{
    return P2_LANES((struct p2_hull_batch *)batch, second, LANES);
}

/* Fetches the rows of a later batch that are loaded and stored. */
P2_INLINE void prefetch_in_order(const struct p2_listed_batch *order)
{
    p2_prefetch_run(order[P2_BATCHES_AHEAD - 1].batch, 0,
                    LANES * offsetof(struct p2_batch, a_inertia));
    p2_prefetch_run(order[P2_BATCHES_AHEAD - 1].setup, 0, LANES * sizeof *order->setup);
}

P2_INLINE void find_hulls(const void **hulls, const struct p2_shapes *shapes, lanes pieces)
{
    const struct p2_shapes own = *shapes;
    uint32_t each[LANES];
    lanes_store(each, pieces);
    for (size_t i = 0; i < LANES; i++)
        hulls[i] = p2_piece_hull(&own, each[i]);
}

/* An unused lane's contact is between the first convex piece and itself. */
P2_INLINE void load_hulls(const struct p2_listed_batch *order, const struct p2_round *round)
{
    struct p2_setup *setup = order->setup;
    const struct quad shapes = quad_gather(&round->contacts->a, SETUP_AT(contact));
    if (order->kind == P2_POINT_CONTACT) {
        struct p2_point_batch *own = (void *)order->batch;
        find_hulls(OWN_AT(hull), round->shapes, shapes.of[1]);
        return;
    }
    struct p2_hull_batch *own = (void *)order->batch;
    find_hulls(OWN_AT(a_hull), round->shapes, shapes.of[0]);
    find_hulls(OWN_AT(b_hull), round->shapes, shapes.of[1]);
    OWN_SET(leak, LEAK);
    OWN_SET(most, lanes_of(INFINITY));
}

static void load(const struct p2_listed_batch *order, size_t count, const struct p2_lane *contacts,
                 const struct p2_round *round)
{
    const float h = round->h;
    for (; count-- > 0; order++) {
        struct p2_batch *batch = order->batch;
        struct p2_setup *setup = order->setup;
        struct quad offsets = quad_gather(contacts + order->first_lane, IN_A_ROW);
        prefetch_in_order(order);
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++) {
            uint32_t later = contacts[order[P2_BATCHES_AHEAD - 1].first_lane + i].contact;
            p2_prefetch_at(round->contacts, later);
            p2_prefetch_at(round->loads->mean_normal, later);
        }
        SETUP_SET(contact, offsets.of[0]);
        SET(a, offsets.of[1]);
        SET(b, offsets.of[2]);
        struct quad contact = quad_gather(round->contacts, SETUP_AT(contact));
        struct quad forces = quad_gather(round->loads->normal, SETUP_AT(contact));
        struct quad means = quad_gather(round->loads->mean_normal, SETUP_AT(contact));
        SETUP_SET(a_radius, contact.of[0]);
        SETUP_SET(b_radius, contact.of[1]);
        SETUP_SET(size, contact.of[2]);
        SET(friction, contact.of[3]);
        SET(normal, forces.of[0] * h);
        if (p2_has_two_points(order->kind))
            lanes_store(second_impulses(batch), forces.of[1] * h);
        SET(tangent, forces.of[2] * h);
        SETUP_SET(mean_normal[0], means.of[0] * h);
        SETUP_SET(mean_normal[1], means.of[1] * h);
        SETUP_SET(mean_tangent, means.of[2] * h);
        SETUP_SET(pushes, means.of[3]);
        if (order->kind == P2_POINT_CONTACT || order->kind == P2_HULL_CONTACT)
            load_hulls(order, round);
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
    for (; count-- > 0; order++) {
        struct p2_batch *batch = order->batch;
        struct p2_setup *setup = order->setup;
        prefetch_in_order(order);
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++)
            p2_prefetch_at(round->loads->mean_normal, P2_LANES(order[1].setup, contact, LANES)[i]);
        const lanes second =
            p2_has_two_points(order->kind) ? lanes_load(second_impulses(batch)) : zero;
        quad_scatter(round->loads->normal, SETUP_AT(contact),
                     (struct quad){
                         {GET(normal) * rate, second * rate, GET(tangent) * rate, SETUP_GET(gap)}});
        quad_scatter(round->loads->mean_normal, SETUP_AT(contact),
                     (struct quad){{mean_force(SETUP_GET(mean_normal[0]), rate),
                                    mean_force(SETUP_GET(mean_normal[1]), rate),
                                    mean_force(SETUP_GET(mean_tangent), rate), SETUP_GET(pushes)}});

        struct xy normal = {SETUP_GET(start_nx), SETUP_GET(start_ny)};
        struct quad a = quad_gather(round->records.sweeps, AT(a)),
                    b = quad_gather(round->records.sweeps, AT(b));
        lanes far = sweep_along(b, normal), swerve = b.of[P2_SWERVE], b_mass = GET(b_mass);
        if (order->kind == P2_LINK_CONTACT) {
            struct p2_link_batch *own = (void *)batch;
            struct quad c = quad_gather(round->records.sweeps, OWN_AT(c));
            far = lanes_min(far, sweep_along(c, normal));
            swerve = lanes_max(swerve, c.of[P2_SWERVE]);
        }
        lanes least = SETUP_GET(start_gap) + lanes_min(far - sweep_along(a, normal), zero) -
                      (swerve + a.of[P2_SWERVE]);
        lanes depth =
            lanes_min((SETUP_GET(a_radius) + SETUP_GET(b_radius)) * (float)(1 - P2_CORE_CLEARANCE),
                      SETUP_GET(size));
        lanes impulse = GET(normal) + second;
        order->risky = (uint16_t)lanes_bits(least < depth * (float)-P2_UNWATCHED_DEPTH);
        order->a_in_pile = (uint16_t)lanes_bits(impulse * GET(a_mass) > round->pile_load);
        order->b_in_pile = (uint16_t)lanes_bits(impulse * b_mass > round->pile_load);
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
