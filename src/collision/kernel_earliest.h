/* The earliest impacts of a caged ball, over several neighbours at once. */
#ifndef P2_KERNEL_EARLIEST_H
#define P2_KERNEL_EARLIEST_H

#include "base/wide.h"
#include "collision/kernels.h"

/* The same formula as toi_linear. A miss gives NaN or a negative speed of closing. */
P2_INLINE wide times_to_meet(const struct p2_state *own, const void *const *others, wide radii,
                             double now)
{
    wide_vec place = wide_gather_pairs(others, offsetof(struct p2_state, position));
    wide_vec velocity = wide_gather_pairs(others, offsetof(struct p2_state, velocity));
    wide vx = velocity.x - own->velocity.x, vy = velocity.y - own->velocity.y;
    wide x = (place.x - own->position.x) + vx * now, y = (place.y - own->position.y) + vy * now;
    wide reach = (radii + own->radius) * (radii + own->radius), closing = -(x * vx + y * vy),
         miss = x * vy - y * vx;
    wide discriminant = (vx * vx + vy * vy) * reach - miss * miss;
    wide time =
        wide_max(x * x + y * y - reach, (wide){0}) / (closing + wide_sqrt(wide_abs(discriminant)));
    return wide_pick(wide_min(closing, discriminant) > 0, time, wide_of(INFINITY));
}

static struct p2_earliest earliest(const struct p2_bodies *bodies, uint32_t ball,
                                   const uint32_t *neighbours, double now)
{
    const struct p2_state *states = bodies->states.at;
    double times[P2_MAX_NEIGHBOURS];
    wide first = wide_of(INFINITY), second = first;
    bool unusual = false;
#pragma GCC unroll 6
    for (size_t i = 0; i < P2_MAX_NEIGHBOURS; i += WIDTH) {
        const void *others[WIDTH];
#pragma GCC unroll 4
        for (size_t k = 0; k < WIDTH; k++) {
            uint32_t other = neighbours[i + k];
            if (__builtin_expect(other >= bodies->first_outline ||
                                     (states[other].flags & ~(uint32_t)P2_FREE_FALL),
                                 0)) {
                unusual = true;
                other = ball;
            }
            others[k] = &states[other];
        }
        wide time =
            times_to_meet(&states[ball], others,
                          wide_gather_pairs(others, offsetof(struct p2_state, radius)).x, now);
        lanes_store(times + i, (lanes)time);
        second = wide_min(second, wide_max(first, time));
        first = wide_min(first, time);
    }
    struct p2_earliest found = {first[0], second[0], ball, unusual};
#pragma GCC unroll 4
    for (size_t k = 1; k < WIDTH; k++) {
        found.second = p2_min(p2_min(found.second, second[k]), p2_max(found.first, first[k]));
        found.first = p2_min(found.first, first[k]);
    }
    unsigned bits = 0;
#pragma GCC unroll 6
    for (size_t i = 0; i < P2_MAX_NEIGHBOURS; i += WIDTH)
        bits |= lanes_bits((lane_ints)((wide)lanes_load(times + i) == found.first)) << 2 * i;
    found.ball = found.first < INFINITY ? neighbours[__builtin_ctz(bits) / 2] : ball;
    return found;
}

#endif
