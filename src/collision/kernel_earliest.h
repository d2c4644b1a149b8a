/* The earliest event of a caged ball, over several neighbours at once. */
#ifndef P2_KERNEL_EARLIEST_H
#define P2_KERNEL_EARLIEST_H

#include "base/wide.h"
#include "collision/kernels.h"

/* The same formula as toi_linear. A neighbour that is not in free fall counts as missed, and its
 * flags are added to `unusual`. */
P2_INLINE wide times_to_meet(const struct p2_state *states, const struct p2_state *own,
                             const uint32_t *neighbours, double now, lane_ints *unusual)
{
    const void *others[WIDTH];
    lane_ints telling = {0};
#pragma GCC unroll 4
    for (size_t k = 0; k < WIDTH; k++) {
        others[k] = &states[neighbours[k]];
        telling[2 * k + 1] = ~P2_FREE_FALL;
    }
    wide_vec place = wide_gather_pairs(others, offsetof(struct p2_state, position));
    wide_vec velocity = wide_gather_pairs(others, offsetof(struct p2_state, velocity));
    wide_vec radius_and_flags = wide_gather_pairs(others, offsetof(struct p2_state, radius));
    telling &= (lane_ints)radius_and_flags.y;
    *unusual |= telling;
    wide vx = own->velocity.x - velocity.x, vy = own->velocity.y - velocity.y;
    wide x = (place.x - own->position.x) - vx * now, y = (place.y - own->position.y) - vy * now;
    wide reach = radius_and_flags.x + own->radius, closing = x * vx + y * vy,
         miss = x * vy - y * vx;
    reach *= reach;
    wide discriminant = (vx * vx + vy * vy) * reach - miss * miss;
    wide time =
        wide_max(x * x + y * y - reach, (wide){0}) / (closing + wide_sqrt(wide_abs(discriminant)));
    lane_ints meets =
        (lane_ints)(wide_min(closing, discriminant) > 0) & (lane_ints)((wide_mask)telling == 0);
    return wide_pick((wide_mask)meets, time, wide_of(INFINITY));
}

static struct p2_earliest earliest(const struct p2_bodies *bodies, uint32_t ball,
                                   const uint32_t *neighbours, double now, double limit)
{
    enum { MOST = P2_MAX_NEIGHBOURS / WIDTH };
    const struct p2_state *states = bodies->states.at;
    wide times[MOST], least = wide_of(INFINITY);
    lane_ints unusual = {0};
#pragma GCC unroll 6
    for (size_t i = 0; i < MOST; i++) {
        times[i] = times_to_meet(states, &states[ball], neighbours + i * WIDTH, now, &unusual);
        least = wide_min(least, times[i]);
    }
    least = wide_min(wide_least(least), wide_of(limit));
    wide soon = least + 2 * P2_SAME_MOMENT * bodies->dt;
    unsigned bits = (unsigned)(limit <= soon[0]) << P2_MAX_NEIGHBOURS;
#pragma GCC unroll 6
    for (size_t i = 0; i < MOST; i++)
        bits |= wide_bits(times[i] <= soon) << i * WIDTH;
    return (struct p2_earliest){least[0], (uint16_t)bits, lanes_bits(unusual != 0) != 0};
}

#endif
