/* The operations of wide.h on doubles, which have half the lanes of lanes.h. */
#ifndef P2_WIDE_DOUBLES_H
#define P2_WIDE_DOUBLES_H

#include "base/lanes.h"

#include <float.h>

#define REAL_EPSILON DBL_EPSILON

enum { WIDTH = LANES / 2 };

typedef double real;
typedef real wide __attribute__((vector_size(8 * WIDTH)));
typedef int64_t wide_mask __attribute__((vector_size(8 * WIDTH)));

typedef struct {
    wide x, y;
} wide_vec;

/* The first three fields of a record for each lane. */
struct wide_triple {
    wide of[3];
};

/* All four. */
struct wide_quad {
    wide of[4];
};

/* A cache line of eight doubles for each lane. */
struct wide_line {
    wide_vec pairs[4];
};

P2_INLINE p2_quad record_at(const void *records, uint32_t offset)
{
    p2_quad record;
    memcpy(&record, (const char *)records + offset, sizeof record);
    return record;
}

#if defined(P2_USE_AVX512)
#include "base/wide_avx512.h"
#elif defined(P2_USE_AVX2)

P2_INLINE wide wide_pick(wide_mask first, wide a, wide b)
{
    return _mm256_blendv_pd(b, a, (wide)first);
}

P2_INLINE wide wide_max(wide a, wide b)
{
    return _mm256_max_pd(a, b);
}

P2_INLINE wide wide_min(wide a, wide b)
{
    return _mm256_min_pd(a, b);
}

P2_INLINE wide wide_sqrt(wide a)
{
    return _mm256_sqrt_pd(a);
}

P2_INLINE unsigned wide_bits(wide_mask truths)
{
    return (unsigned)_mm256_movemask_pd((wide)truths);
}

P2_INLINE wide wide_least(wide a)
{
    a = wide_min(a, _mm256_permute_pd(a, 5));
    return wide_min(a, _mm256_permute2f128_pd(a, a, 1));
}

P2_INLINE wide wide_shifted(wide a, wide next)
{
    return _mm256_permute4x64_pd(_mm256_blend_pd(a, next, 1), 0x39);
}

P2_INLINE struct wide_triple wide_gather(const void *records, const uint32_t *at)
{
    p2_quad a = record_at(records, at[0]), b = record_at(records, at[1]),
            c = record_at(records, at[2]), d = record_at(records, at[3]);
    _MM_TRANSPOSE4_PS(a, b, c, d);
    return (struct wide_triple){{_mm256_cvtps_pd(a), _mm256_cvtps_pd(b), _mm256_cvtps_pd(c)}};
}

P2_INLINE wide_vec wide_gather_pairs(const void *const *records, size_t offset)
{
    const char *a = records[0], *b = records[1], *c = records[2], *d = records[3];
    wide even = _mm256_loadu2_m128d((const void *)(c + offset), (const void *)(a + offset));
    wide odd = _mm256_loadu2_m128d((const void *)(d + offset), (const void *)(b + offset));
    return (wide_vec){_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd)};
}

P2_INLINE void wide_scatter_pairs(void *const *records, size_t offset, wide_vec pairs)
{
    char *a = records[0], *b = records[1], *c = records[2], *d = records[3];
    _mm256_storeu2_m128d((void *)(c + offset), (void *)(a + offset),
                         _mm256_unpacklo_pd(pairs.x, pairs.y));
    _mm256_storeu2_m128d((void *)(d + offset), (void *)(b + offset),
                         _mm256_unpackhi_pd(pairs.x, pairs.y));
}

P2_INLINE wide wide_of_floats(const float *from)
{
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
}

P2_INLINE void wide_to_floats(float *to, wide value)
{
    _mm_storeu_ps(to, _mm256_cvtpd_ps(value));
}

P2_INLINE void wide_to_quads(p2_quad records[WIDTH], wide x, wide y, wide z, wide w)
{
    p2_quad a = _mm256_cvtpd_ps(x), b = _mm256_cvtpd_ps(y), c = _mm256_cvtpd_ps(z),
            d = _mm256_cvtpd_ps(w);
    _MM_TRANSPOSE4_PS(a, b, c, d);
    records[0] = a, records[1] = b, records[2] = c, records[3] = d;
}

P2_INLINE struct wide_quad wide_of_quads(lanes first, lanes second)
{
    p2_quad a = _mm256_castps256_ps128(first), b = _mm256_extractf128_ps(first, 1),
            c = _mm256_castps256_ps128(second), d = _mm256_extractf128_ps(second, 1);
    _MM_TRANSPOSE4_PS(a, b, c, d);
    return (struct wide_quad){
        {_mm256_cvtps_pd(a), _mm256_cvtps_pd(b), _mm256_cvtps_pd(c), _mm256_cvtps_pd(d)}};
}

#else

/* Takes a in the lanes where a comparison is true, and b in the others. */
P2_INLINE wide wide_pick(wide_mask first, wide a, wide b)
{
    return (wide)lanes_pick((lane_ints)first, (lanes)a, (lanes)b);
}

P2_INLINE wide wide_max(wide a, wide b)
{
    return wide_pick(a > b, a, b);
}

P2_INLINE wide wide_min(wide a, wide b)
{
    return wide_pick(a < b, a, b);
}

P2_INLINE wide wide_sqrt(wide a)
{
    return (wide){sqrt(a[0]), sqrt(a[1])};
}

/* A bit for each lane where a comparison is true. */
P2_INLINE unsigned wide_bits(wide_mask truths)
{
    return (unsigned)((truths[0] & 1) | (truths[1] & 2));
}

/* The least of all lanes, in each. */
P2_INLINE wide wide_least(wide a)
{
    return wide_min(a, (wide){a[1], a[0]});
}

/* The lanes of a from its second on, and then the first of `next`. */
P2_INLINE wide wide_shifted(wide a, wide next)
{
    return (wide){a[1], next[0]};
}

/* `at` holds the offset in bytes of each lane's record. */
P2_INLINE struct wide_triple wide_gather(const void *records, const uint32_t *at)
{
    p2_quad a = record_at(records, at[0]), b = record_at(records, at[1]);
    return (struct wide_triple){{{a[0], b[0]}, {a[1], b[1]}, {a[2], b[2]}}};
}

/* Loads the two doubles at an offset in each lane's own record. */
P2_INLINE wide_vec wide_gather_pairs(const void *const *records, size_t offset)
{
    wide a = (wide)lanes_load((const char *)records[0] + offset),
         b = (wide)lanes_load((const char *)records[1] + offset);
    return (wide_vec){{a[0], b[0]}, {a[1], b[1]}};
}

P2_INLINE void wide_scatter_pairs(void *const *records, size_t offset, wide_vec pairs)
{
    lanes_store((char *)records[0] + offset, (lanes)(wide){pairs.x[0], pairs.y[0]});
    lanes_store((char *)records[1] + offset, (lanes)(wide){pairs.x[1], pairs.y[1]});
}

P2_INLINE wide wide_of_floats(const float *from)
{
    return (wide){from[0], from[1]};
}

P2_INLINE void wide_to_floats(float *to, wide value)
{
    to[0] = (float)value[0], to[1] = (float)value[1];
}

P2_INLINE void wide_to_quads(p2_quad records[WIDTH], wide x, wide y, wide z, wide w)
{
    for (size_t lane = 0; lane < WIDTH; lane++)
        records[lane] = (p2_quad){(float)x[lane], (float)y[lane], (float)z[lane], (float)w[lane]};
}

/* The other way round, from the two vectors that the records fill. */
P2_INLINE struct wide_quad wide_of_quads(lanes first, lanes second)
{
    return (struct wide_quad){{{first[0], second[0]},
                               {first[1], second[1]},
                               {first[2], second[2]},
                               {first[3], second[3]}}};
}

#endif

#ifndef P2_USE_AVX512

/* Loads each lane's own cache line. */
P2_INLINE struct wide_line wide_gather_lines(void *const *lines)
{
    struct wide_line fields;
#pragma GCC unroll 4
    for (size_t i = 0; i < P2_COUNT(fields.pairs); i++)
        fields.pairs[i] = wide_gather_pairs((const void *const *)lines, i * sizeof(p2_axes));
    return fields;
}

P2_INLINE void wide_scatter_lines(void *const *lines, struct wide_line fields)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < P2_COUNT(fields.pairs); i++)
        wide_scatter_pairs(lines, i * sizeof(p2_axes), fields.pairs[i]);
}

#endif

P2_INLINE void wide_to_records(p2_quad records[WIDTH], wide x, wide y, wide z)
{
    wide_to_quads(records, x, y, z, (wide){0});
}

/* Each lane, rounded to a float. */
P2_INLINE wide wide_rounded(wide value)
{
    typedef float narrow __attribute__((vector_size(4 * WIDTH)));
    return __builtin_convertvector(__builtin_convertvector(value, narrow), wide);
}

/* Adds to the first three fields. Every record is read before any is written, and the first lane is
 * written last. */
P2_INLINE void wide_add_to_records(p2_quad *records, const uint32_t *at, wide x, wide y, wide z)
{
    p2_quad sums[WIDTH];
    wide_to_records(sums, x, y, z);
#pragma GCC unroll 4
    for (size_t lane = 0; lane < WIDTH; lane++)
        sums[lane] += record_at(records, at[lane]);
#pragma GCC unroll 4
    for (size_t lane = WIDTH; lane-- > 0;)
        memcpy((char *)records + at[lane], &sums[lane], sizeof *sums);
}

P2_INLINE wide wide_abs(wide a)
{
    return (wide)((wide_mask)a & INT64_MAX);
}

#endif
