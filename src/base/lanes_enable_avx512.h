/* As lanes_enable_avx2.h, for AVX-512 and up to P2_END_AVX512. */
#ifndef P2_LANES_ENABLE_AVX512_H
#define P2_LANES_ENABLE_AVX512_H

#include <immintrin.h>
#include <math.h>
#include <string.h>

#define P2_USE_AVX512

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,avx512vl,popcnt,bmi"))),      \
                             apply_to = function)
#define P2_END_AVX512 _Pragma("clang attribute pop")
#else
#pragma GCC target("avx512f,avx512dq,avx512vl,popcnt,bmi")
#define P2_END_AVX512
#endif

#endif
