/* The kernels of contacts and members with 16 lanes. Nothing here runs unless the processor has
 * AVX-512. */
#include "solver/simd/contact_kernels.h"

#ifdef P2_HAS_AVX2
#include "base/lanes_enable_avx512.h"

#include "solver/simd/contact_kernels_body.h"

const struct p2_contact_kernels p2_avx512_contact_kernels = KERNELS;
P2_END_AVX512
#endif
