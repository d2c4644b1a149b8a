/* The kernels with eight lanes. Nothing here runs unless the processor has AVX2. */
#include "solver/simd/kernels.h"

#ifdef P2_HAS_AVX2
#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi2,popcnt")
#endif

#define P2_USE_AVX2
#include "solver/simd/kernel_friction.h"
#include "solver/simd/kernel_integrate.h"
#include "solver/simd/kernel_pair.h"
#include "solver/simd/kernel_solve.h"
#include "solver/simd/kernel_warm_start.h"

struct p2_kernels p2_avx2_kernels(void)
{
    return (struct p2_kernels){search,         pair,  prepare,        update_normals,
                               solve_contacts, brake, store_impulses, integrate};
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
