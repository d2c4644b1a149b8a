/* The kernels for any processor, and the choice between them and the wider ones. */
#include "collision/kernels_body.h"

const struct p2_collision_kernels *p2_choose_collision_kernels(int max_lanes)
{
    static const struct p2_collision_kernels plain = {
        bound_falling, scan,     search,      pair,      list_pairs,
        collide,       earliest, place_cores, safe_step, classify_pile};
#ifdef P2_HAS_AVX2
    if (p2_use_avx2(max_lanes))
        return &p2_avx2_collision_kernels;
#endif
    (void)max_lanes;
    return &plain;
}
