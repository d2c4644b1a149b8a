/* Compiles the rest of a file for AVX2, up to its P2_END_AVX2. Every header that holds no kernel
 * must be included before this one. */
#ifndef P2_LANES_ENABLE_AVX2_H
#define P2_LANES_ENABLE_AVX2_H

#include <immintrin.h>
#include <math.h>
#include <string.h>

#define P2_USE_AVX2

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,popcnt"))), apply_to = function)
#define P2_END_AVX2 _Pragma("clang attribute pop")
#else
#pragma GCC target("avx2,popcnt")
#define P2_END_AVX2
#endif

#endif
