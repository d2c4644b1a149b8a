/* The kernels with eight lanes. Nothing here runs unless the processor has AVX2. */
#include "balls/kernels.h"

#ifdef P2_HAS_AVX2
#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi2,popcnt")
#endif

#define P2_USE_AVX2
#include "balls/kernel_brake.h"
#include "balls/kernel_load.h"
#include "balls/kernel_pair.h"
#include "balls/kernel_press.h"
#include "balls/kernel_stride.h"

struct p2_kernels p2_avx2_kernels(void)
{
    return (struct p2_kernels){search, pair, prime, aim, press, brake, survey, stride};
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
