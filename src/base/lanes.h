/* A vector of floats, and the few operations on it that C has no operator for.
 *
 * A kernel is written once over these and compiled for each width: 4 lanes in portable code, 8 in a
 * file that first includes lanes_enable_avx2.h, and 16 after lanes_enable_avx512.h. Lanes never
 * mix, and no operation is approximate, so all give the same bits. */
#ifndef P2_LANES_H
#define P2_LANES_H

#include "base/simd.h"

#include <math.h>
#include <string.h>

#if defined(P2_USE_AVX512)
#define LANES 16
#elif defined(P2_USE_AVX2)
#define LANES 8
#else
#define LANES 4
#endif

typedef float lanes __attribute__((vector_size(4 * LANES)));
typedef int32_t lane_ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t lane_words __attribute__((vector_size(4 * LANES)));

/* Records of four floats, transposed so that each vector holds one field. */
struct quad {
    lanes of[4];
};

/* A processor overlaps only short chains of dependent operations. So a long kernel is cut into
 * stages, and each stage goes through a chunk of this many groups of lanes before the next begins.
 */
enum { CHUNK = 4 };

/* The offsets of records that follow one another. */
static const uint32_t IN_A_ROW[P2_MAX_LANES] = {0,   16,  32,  48,  64,  80,  96,  112,
                                                128, 144, 160, 176, 192, 208, 224, 240};

P2_INLINE lanes lanes_load(const void *from)
{
    lanes value;
    memcpy(&value, from, sizeof value);
    return value;
}

P2_INLINE void lanes_store(void *to, lanes value)
{
    memcpy(to, &value, sizeof value);
}

P2_INLINE lanes lanes_of(float value)
{
    return value - (lanes){0};
}

P2_INLINE lanes lanes_abs(lanes a)
{
    return (lanes)((lane_ints)a & INT32_MAX);
}

#if defined(P2_USE_AVX512)
#include "base/lanes_avx512.h"
#elif defined(P2_USE_AVX2)
#include "base/lanes_avx2.h"
#else
#include "base/lanes_plain.h"
#endif

P2_INLINE lanes lanes_clamp(lanes value, lanes low, lanes high)
{
    return lanes_min(lanes_max(value, low), high);
}

#endif
