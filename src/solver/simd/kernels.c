/* The kernels for any processor, and the choice between them and the wider ones. */
#include "solver/simd/kernel_friction.h"
#include "solver/simd/kernel_integrate.h"
#include "solver/simd/kernel_pair.h"
#include "solver/simd/kernel_solve.h"
#include "solver/simd/kernel_warm_start.h"

struct p2_kernels p2_choose_kernels(int lanes_wanted)
{
#ifdef P2_HAS_AVX2
    if ((lanes_wanted == 0 || lanes_wanted >= 8) && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("bmi2"))
        return p2_avx2_kernels();
#endif
    (void)lanes_wanted;
    return (struct p2_kernels){search,         pair,  prepare,        update_normals,
                               solve_contacts, brake, store_impulses, integrate};
}
