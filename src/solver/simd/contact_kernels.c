/* The kernels of contacts and members for any processor, and the choice between them and the wider
 * ones. */
#include "solver/simd/contact_kernels_body.h"

const struct p2_contact_kernels *p2_choose_contact_kernels(int max_lanes)
{
    static const struct p2_contact_kernels plain = KERNELS;
#ifdef P2_HAS_AVX2
    if (p2_use_avx512(max_lanes))
        return &p2_avx512_contact_kernels;
    if (p2_use_avx2(max_lanes))
        return &p2_avx2_contact_kernels;
#endif
    (void)max_lanes;
    return &plain;
}
