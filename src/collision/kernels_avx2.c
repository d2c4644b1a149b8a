/* The kernels with eight lanes. Nothing here runs unless the processor has AVX2. */
#include "collision/first_bounds.h"
#include "collision/kernels.h"
#include "collision/piles.h"

#ifdef P2_HAS_AVX2
#include "base/lanes_enable_avx2.h"

#include "collision/kernels_body.h"

const struct p2_collision_kernels p2_avx2_collision_kernels = {
    bound_falling, scan,     search,      pair,      list_pairs,
    collide,       earliest, place_cores, safe_step, classify_pile};
P2_END_AVX2
#endif
