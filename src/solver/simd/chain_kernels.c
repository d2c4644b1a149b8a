/* The kernels of chains for any processor, and the choice between them and the wider ones. */
#include "solver/simd/kernel_chains.h"

const struct p2_chain_kernels *p2_choose_chain_kernels(int max_lanes)
{
    static const struct p2_chain_kernels plain = CHAIN_KERNELS;
#ifdef P2_HAS_AVX2
    if (p2_use_avx2(max_lanes))
        return &p2_avx2_chain_kernels;
#endif
    (void)max_lanes;
    return &plain;
}
