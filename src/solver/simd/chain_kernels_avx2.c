/* The kernels of chains with eight lanes. Nothing here runs unless the processor has AVX2. */
#include "solver/simd/kernels.h"

#ifdef P2_HAS_AVX2
#include "base/lanes_enable_avx2.h"

#include "solver/simd/kernel_chains.h"

const struct p2_chain_kernels p2_avx2_chain_kernels = CHAIN_KERNELS;
P2_END_AVX2
#endif
