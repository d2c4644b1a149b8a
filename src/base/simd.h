/* What code that calls the vector kernels needs to know of them. */
#ifndef P2_SIMD_H
#define P2_SIMD_H

#include "base/array.h"

#include <phys2d/base.h>

#define P2_INLINE static inline __attribute__((always_inline))

/* Most kernels have 4 or 8 lanes, and their data comes in batches of 8. Those of lasting contacts
 * may have 16. */
enum { P2_BATCH = 8, P2_MAX_LANES = 16 };

/* A record that a kernel gathers and scatters whole. */
typedef float p2_quad __attribute__((vector_size(16)));

/* Both axes of a vector, for loops over every ball. */
typedef double p2_axes __attribute__((vector_size(16)));

typedef float p2_float_axes __attribute__((vector_size(8)));
typedef int64_t p2_axis_bits __attribute__((vector_size(16)));

P2_INLINE p2_axes p2_axes_of(phys2d_vec vector)
{
    return (p2_axes){vector.x, vector.y};
}

P2_INLINE phys2d_vec p2_vec_of(p2_axes axes)
{
    return (phys2d_vec){axes[0], axes[1]};
}

P2_INLINE p2_axes p2_axes_abs(p2_axes value)
{
    return (p2_axes)((p2_axis_bits)value & INT64_MAX);
}

P2_INLINE p2_axes p2_axes_min(p2_axes a, p2_axes b)
{
    const p2_axis_bits first = a < b;
    return (p2_axes)((first & (p2_axis_bits)a) | (~first & (p2_axis_bits)b));
}

P2_INLINE p2_float_axes p2_rounded(p2_axes value)
{
    return __builtin_convertvector(value, p2_float_axes);
}

P2_INLINE p2_quad p2_quad_of(p2_axes first, p2_axes second)
{
    p2_float_axes low = p2_rounded(first), high = p2_rounded(second);
    return (p2_quad){low[0], low[1], high[0], high[1]};
}

/* A position in floats, as x and y and then what rounding took from each. */
P2_INLINE p2_quad p2_place_record(phys2d_vec position)
{
    p2_float_axes high = p2_rounded(p2_axes_of(position));
    p2_float_axes low = p2_rounded(p2_axes_of(position) - __builtin_convertvector(high, p2_axes));
    return (p2_quad){high[0], high[1], low[0], low[1]};
}

/* For prefetching. The offset may lie outside the array, so the sum is of integers. */
P2_INLINE const void *p2_address(const void *array, size_t offset)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (const void *)((uintptr_t)array + offset);
}

P2_INLINE void p2_prefetch_at(const void *array, size_t offset)
{
    __builtin_prefetch(p2_address(array, offset));
}

/* Fetches a run of bytes. Memory that is about to be used out of order
 * comes much sooner if it is first fetched in order. */
P2_INLINE void p2_prefetch_run(const void *array, size_t from, size_t bytes)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < bytes; at += P2_CACHE_LINE)
        __builtin_prefetch(p2_address(array, from + at));
}

/* For a pass over a large array, since the processor's own prefetching stops at the end of each
 * page. The second is for a pass that goes backwards. */
#define P2_PREFETCH_AHEAD(item) p2_prefetch_run(item, 2048 + 12 * sizeof *(item), sizeof *(item))
#define P2_PREFETCH_BEHIND(item)                                                                   \
    p2_prefetch_run(item, -(2048 + 12 * sizeof *(item)), sizeof *(item))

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

/* The same for 16 lanes. The first processors with AVX-512 slow their clocks for it, and are known
 * by their lack of VBMI2. */
static inline bool p2_use_avx512(int max_lanes)
{
#ifdef P2_HAS_AVX2
    return (max_lanes == 0 || max_lanes >= P2_MAX_LANES) && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2");
#else
    (void)max_lanes;
    return false;
#endif
}

#endif
