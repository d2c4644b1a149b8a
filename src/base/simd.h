/* What code that calls the vector kernels needs to know of them. */
#ifndef P2_SIMD_H
#define P2_SIMD_H

#include "base/array.h"

#include <phys2d/base.h>

#define P2_INLINE static inline __attribute__((always_inline))

/* The most lanes that a kernel has. Data for kernels comes in batches of this many. */
enum { P2_BATCH = 8 };

/* A record that a kernel gathers and scatters whole. */
typedef float p2_quad __attribute__((vector_size(16)));

/* Both axes of a vector, for loops over every ball. */
typedef double p2_axes __attribute__((vector_size(16)));

typedef int64_t p2_axis_bits __attribute__((vector_size(16)));

P2_INLINE p2_axes p2_axes_of(phys2d_vec vector)
{
    return (p2_axes){vector.x, vector.y};
}

P2_INLINE p2_axes p2_axes_abs(p2_axes value)
{
    return (p2_axes)((p2_axis_bits)value & INT64_MAX);
}

#if defined(__x86_64__) && !defined(P2_PLAIN)
#define P2_HAS_AVX2
#endif

/* Whether to run the eight-lane kernels, given the most lanes allowed, or 0 for any number. */
static inline bool p2_use_avx2(int max_lanes)
{
#ifdef P2_HAS_AVX2
    return (max_lanes == 0 || max_lanes >= P2_BATCH) && __builtin_cpu_supports("avx2");
#else
    (void)max_lanes;
    return false;
#endif
}

#endif
