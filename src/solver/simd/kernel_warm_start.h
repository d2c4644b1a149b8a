/* Between loads, which last from slice to slice as accelerations, and batches:  λ = h load.
 * An overlap s past the dead band is pushed out at  bias = min(rate s, share of a slice × load),
 * so a pair that bears nothing gains no speed. */
#ifndef P2_KERNEL_WARM_START_H
#define P2_KERNEL_WARM_START_H

#include "solver/simd/kernel_solve.h"

/* The fields of a quad of traits, of starts, and of loads. */
enum { START_RIM, RADIUS, FRICTION, MOBILITY };
enum { VX = 2, VY };
enum { PARTNER, NORMAL, TANGENT, MEAN };

/* Returns the mobility of each pair. */
KERNEL lanes take_traits(struct p2_batch *batch, size_t lane, const struct p2_records *records)
{
    struct quad a = quad_gather(records->traits, AT(a)), b = quad_gather(records->traits, AT(b));
    struct quad start = quad_gather(records->starts, AT(contact));
    lanes radius = lanes_min(a.of[RADIUS], b.of[RADIUS]),
          mobility = a.of[MOBILITY] + b.of[MOBILITY];
    SET(radius, radius);
    SET(reach, (a.of[RADIUS] + b.of[RADIUS]) + radius * P2_SLOP);
    SET(friction, a.of[FRICTION] * b.of[FRICTION]);
    SET(rim, a.of[START_RIM] + b.of[START_RIM]);
    SET(a_fraction, a.of[MOBILITY] / mobility);
    SET(b_fraction, b.of[MOBILITY] / mobility);
    SET(x, start.of[X]);
    SET(y, start.of[Y]);
    SET(vx, start.of[VX]);
    SET(vy, start.of[VY]);
    return mobility;
}

/* No spring is taken to be squeezed by more than a radius, which bounds the load in a jam. */
static void prepare(struct p2_batch *batches, size_t count, const struct p2_records *shared,
                    const struct p2_substep *substep)
{
    const struct p2_records records = *shared;
    const struct p2_substep step = *substep;
    const lanes zero = {0};
    EACH_GROUP_OF_LANES
    {
        lanes mobility = take_traits(batch, lane, &records);
        struct gauge g = gauge_of(GET(x), GET(y), GET(reach));
        struct quad load = quad_gather(records.loads, AT(contact));
        lanes radius = GET(radius), most = radius * step.rate;
        lanes mean = lanes_max(load.of[MEAN], -load.of[MEAN]);
        lanes carried = lanes_min(load.of[NORMAL], mean + (load.of[NORMAL] - mean) * step.carry);
        lanes normal = lanes_min(carried * step.dt, most);
        lanes tangent = load.of[TANGENT] * (normal / (load.of[NORMAL] + 1e-30F));
        lanes excess = lanes_min(-g.gap - radius * P2_DEAD_BAND, radius * P2_MAX_BIAS);
        excess = (lanes)((lane_ints)excess & (load.of[MEAN] < mobility * step.jam));
        SET(bias, lanes_min(lanes_max(excess, zero) * (P2_BIAS_RATE / step.slice),
                            lanes_max(load.of[MEAN], zero) * (P2_BIAS_LOAD * step.slice)));
        SET(mean, lanes_min(mean * step.dt, most));
        SET(nx, g.nx);
        SET(ny, g.ny);
        SET(normal, normal);
        SET(tangent, tangent);
        apply(batch, lane, records.changes, gather_ends(batch, lane, records.changes),
              normal * g.nx - tangent * g.ny, normal * g.ny + tangent * g.nx, normal, tangent);
    }
}

/* A mean that has all but died away is dropped, before it becomes a slow subnormal. */
static struct p2_impulse_summary store_impulses(struct p2_batch *batches, size_t count,
                                                const struct p2_records *shared,
                                                const struct p2_substep *substep,
                                                struct p2_overlap *overlaps)
{
    const struct p2_records records = *shared;
    const struct p2_substep step = *substep;
    const lanes zero = {0};
    struct p2_impulse_summary found = {0};
    float peaks[P2_BATCH] = {0}, sums[P2_BATCH] = {0};
    EACH_GROUP_OF_LANES
    {
        fetch_later_batch(batch, sizeof *batch);
        lanes mean = lanes_max(GET(mean) * step.rate - 1e-15F, zero);
        quad_scatter(records.loads, AT(contact),
                     (struct quad){{quad_gather(records.loads, AT(contact)).of[PARTNER],
                                    GET(normal) * step.rate, GET(tangent) * step.rate, mean}});
        lanes depth = -measure(batch, lane, records.offsets, step.slice).gap, radius = GET(radius);
        lanes strain =
            lanes_max(mean, GET(normal) * (step.rate * P2_PASSING_LOAD)) / (radius + 1e-30F);
        lanes_store(peaks + lane, lanes_max(strain, lanes_load(peaks + lane)));
        lanes_store(sums + lane, strain + lanes_load(sums + lane));
        for (unsigned bits = lanes_bits(depth > radius * P2_EASED_OVERLAP); bits;
             bits &= bits - 1) {
            int i = __builtin_ctz(bits);
            overlaps[found.overlaps++] =
                (struct p2_overlap){AT(contact)[i] / sizeof(struct p2_cached_contact),
                                    depth[i] / radius[i], mean[i] / radius[i]};
        }
    }
    for (int i = 0; i < P2_BATCH; i++) {
        found.peak = peaks[i] > found.peak ? peaks[i] : found.peak;
        found.sum += sums[i];
    }
    return found;
}

#endif
