/* The operations of lanes.h with AVX-512. lanes_plain.h says what each does. */
#ifndef P2_LANES_AVX512_H
#define P2_LANES_AVX512_H

#include <immintrin.h>

P2_INLINE lanes lanes_pick(lane_ints first, lanes a, lanes b)
{
    return (lanes)((first & (lane_ints)a) | (~first & (lane_ints)b));
}

P2_INLINE lanes lanes_max(lanes a, lanes b)
{
    return _mm512_max_ps(a, b);
}

P2_INLINE lanes lanes_min(lanes a, lanes b)
{
    return _mm512_min_ps(a, b);
}

P2_INLINE lanes lanes_sqrt(lanes a)
{
    return _mm512_sqrt_ps(a);
}

P2_INLINE unsigned lanes_bits(lane_ints truths)
{
    return _mm512_movepi32_mask((__m512i)truths);
}

/* Transposes each quarter of four vectors. */
P2_INLINE struct quad transposed(lanes a, lanes b, lanes c, lanes d)
{
    lanes ab_low = _mm512_unpacklo_ps(a, b), ab_high = _mm512_unpackhi_ps(a, b);
    lanes cd_low = _mm512_unpacklo_ps(c, d), cd_high = _mm512_unpackhi_ps(c, d);
    return (struct quad){
        {_mm512_shuffle_ps(ab_low, cd_low, 0x44), _mm512_shuffle_ps(ab_low, cd_low, 0xee),
         _mm512_shuffle_ps(ab_high, cd_high, 0x44), _mm512_shuffle_ps(ab_high, cd_high, 0xee)}};
}

P2_INLINE lanes load_four(const void *a, const void *b, const void *c, const void *d)
{
    lanes four = _mm512_broadcast_f32x4(_mm_loadu_ps(a));
    four = _mm512_mask_broadcast_f32x4(four, 0x00f0, _mm_loadu_ps(b));
    four = _mm512_mask_broadcast_f32x4(four, 0x0f00, _mm_loadu_ps(c));
    return _mm512_mask_broadcast_f32x4(four, 0xf000, _mm_loadu_ps(d));
}

/* Gathering and scattering are bound by their loads, so they read two offsets in one. */
P2_INLINE uint64_t two_offsets(const uint32_t *at)
{
    uint64_t both;
    memcpy(&both, at, sizeof both);
    return both;
}

P2_INLINE void load_eight(const char *records, const uint32_t *at, lanes rows[2])
{
    const uint64_t a = two_offsets(at), b = two_offsets(at + 4), c = two_offsets(at + 8),
                   d = two_offsets(at + 12);
    rows[0] = load_four(records + (uint32_t)a, records + (uint32_t)b, records + (uint32_t)c,
                        records + (uint32_t)d);
    rows[1] = load_four(records + (a >> 32), records + (b >> 32), records + (c >> 32),
                        records + (d >> 32));
}

P2_INLINE void store_two(char *records, const uint32_t *at, __m128 first, __m128 second)
{
    const uint64_t both = two_offsets(at);
    _mm_storeu_ps((void *)(records + (uint32_t)both), first);
    _mm_storeu_ps((void *)(records + (both >> 32)), second);
}

P2_INLINE void store_eight(char *records, const uint32_t *at, lanes a, lanes b)
{
    store_two(records, at, _mm512_castps512_ps128(a), _mm512_castps512_ps128(b));
    store_two(records, at + 4, _mm512_extractf32x4_ps(a, 1), _mm512_extractf32x4_ps(b, 1));
    store_two(records, at + 8, _mm512_extractf32x4_ps(a, 2), _mm512_extractf32x4_ps(b, 2));
    store_two(records, at + 12, _mm512_extractf32x4_ps(a, 3), _mm512_extractf32x4_ps(b, 3));
}

P2_INLINE struct quad quad_gather(const void *records, const uint32_t *at)
{
    lanes rows[4];
    load_eight(records, at, rows);
    load_eight(records, at + 2, rows + 2);
    return transposed(rows[0], rows[1], rows[2], rows[3]);
}

P2_INLINE lanes load_four_fields(const void *const *records, size_t offset)
{
    return load_four((const char *)records[0] + offset, (const char *)records[4] + offset,
                     (const char *)records[8] + offset, (const char *)records[12] + offset);
}

P2_INLINE struct quad quad_gather_field(const void *const *records, size_t offset)
{
    return transposed(load_four_fields(records, offset), load_four_fields(records + 1, offset),
                      load_four_fields(records + 2, offset), load_four_fields(records + 3, offset));
}

P2_INLINE void quad_scatter(void *records, const uint32_t *at, struct quad fields)
{
    struct quad rows = transposed(fields.of[0], fields.of[1], fields.of[2], fields.of[3]);
    store_eight(records, at, rows.of[0], rows.of[1]);
    store_eight(records, at + 2, rows.of[2], rows.of[3]);
}

#endif
