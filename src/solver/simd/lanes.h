/* A vector of floats, and the few operations on it that C has no operator for. It has four lanes,
 * in portable code, unless the file that includes this has asked for AVX2. */
#ifndef P2_LANES_H
#define P2_LANES_H

#include "solver/simd/kernels.h"

#include <string.h>

#define KERNEL P2_INLINE

#ifdef P2_USE_AVX2
#define LANES 8
#else
#define LANES 4
#endif

typedef float lanes __attribute__((vector_size(4 * LANES)));
typedef int32_t lane_ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t lane_words __attribute__((vector_size(4 * LANES)));

/* Records of four floats, turned so that each vector holds one field. */
struct quad {
    lanes of[4];
};

KERNEL lanes lanes_load(const void *from)
{
    lanes value;
    memcpy(&value, from, sizeof value);
    return value;
}

KERNEL void lanes_store(void *to, lanes value)
{
    memcpy(to, &value, sizeof value);
}

KERNEL lanes lanes_of_difference(const uint32_t *places, uint32_t origin)
{
    return __builtin_convertvector((lane_ints)((lane_words)lanes_load(places) - origin), lanes);
}

/* For kernels that go through `count` `batches`. */
#define EACH_GROUP_OF_LANES                                                                        \
    for (struct p2_batch *batch = batches; count-- > 0; batch++)                                   \
        for (size_t lane = 0; lane < P2_BATCH; lane += LANES)
#define AT(field) (batch->field + lane)
#define GET(field) lanes_load(AT(field))
#define SET(field, value) lanes_store(AT(field), value)

#ifdef P2_USE_AVX2
#include "solver/simd/lanes_avx2.h"
#else
#include "solver/simd/lanes_plain.h"
#endif

#endif
