/* Those operations of wide_doubles.h that the kernels of members need, with AVX-512. */
#ifndef P2_WIDE_AVX512_H
#define P2_WIDE_AVX512_H

#include <immintrin.h>

P2_INLINE wide wide_pick(wide_mask first, wide a, wide b)
{
    return (wide)lanes_pick((lane_ints)first, (lanes)a, (lanes)b);
}

P2_INLINE wide wide_max(wide a, wide b)
{
    return _mm512_max_pd(a, b);
}

P2_INLINE wide wide_min(wide a, wide b)
{
    return _mm512_min_pd(a, b);
}

P2_INLINE wide wide_sqrt(wide a)
{
    return _mm512_sqrt_pd(a);
}

P2_INLINE unsigned wide_bits(wide_mask truths)
{
    return _mm512_movepi64_mask((__m512i)truths);
}

P2_INLINE wide_vec unzipped(wide even, wide odd)
{
    return (wide_vec){_mm512_unpacklo_pd(even, odd), _mm512_unpackhi_pd(even, odd)};
}

P2_INLINE wide load_every_second(const void *const *records, size_t offset)
{
    return (wide)load_four((const char *)records[0] + offset, (const char *)records[2] + offset,
                           (const char *)records[4] + offset, (const char *)records[6] + offset);
}

P2_INLINE wide_vec wide_gather_pairs(const void *const *records, size_t offset)
{
    return unzipped(load_every_second(records, offset), load_every_second(records + 1, offset));
}

/* Transposes the quarters of four vectors. */
P2_INLINE void transpose_quarters(wide a, wide b, wide c, wide d, wide out[4])
{
    const wide ab_low = _mm512_shuffle_f64x2(a, b, 0x44),
               ab_high = _mm512_shuffle_f64x2(a, b, 0xee),
               cd_low = _mm512_shuffle_f64x2(c, d, 0x44),
               cd_high = _mm512_shuffle_f64x2(c, d, 0xee);
    out[0] = _mm512_shuffle_f64x2(ab_low, cd_low, 0x88);
    out[1] = _mm512_shuffle_f64x2(ab_low, cd_low, 0xdd);
    out[2] = _mm512_shuffle_f64x2(ab_high, cd_high, 0x88);
    out[3] = _mm512_shuffle_f64x2(ab_high, cd_high, 0xdd);
}

P2_INLINE struct wide_line wide_gather_lines(void *const *lines)
{
    wide rows[2][4];
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++)
        transpose_quarters(_mm512_load_pd(lines[i]), _mm512_load_pd(lines[i + 2]),
                           _mm512_load_pd(lines[i + 4]), _mm512_load_pd(lines[i + 6]), rows[i]);
    return (struct wide_line){{unzipped(rows[0][0], rows[1][0]), unzipped(rows[0][1], rows[1][1]),
                               unzipped(rows[0][2], rows[1][2]), unzipped(rows[0][3], rows[1][3])}};
}

P2_INLINE void store_every_second(void *const *lines, wide a, wide b, wide c, wide d)
{
    wide rows[4];
    transpose_quarters(a, b, c, d, rows);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        _mm512_store_pd(lines[2 * i], rows[i]);
}

P2_INLINE void wide_scatter_lines(void *const *lines, struct wide_line fields)
{
    const wide_vec *pairs = fields.pairs, a = unzipped(pairs[0].x, pairs[0].y),
                   b = unzipped(pairs[1].x, pairs[1].y), c = unzipped(pairs[2].x, pairs[2].y),
                   d = unzipped(pairs[3].x, pairs[3].y);
    store_every_second(lines, a.x, b.x, c.x, d.x);
    store_every_second(lines + 1, a.y, b.y, c.y, d.y);
}

P2_INLINE wide wide_of_floats(const float *from)
{
    return _mm512_cvtps_pd(_mm256_loadu_ps(from));
}

P2_INLINE void wide_to_floats(float *to, wide value)
{
    _mm256_storeu_ps(to, _mm512_cvtpd_ps(value));
}

P2_INLINE lanes picked_floats(lanes a, lanes b, lane_ints places)
{
    return _mm512_permutex2var_ps(a, (__m512i)places, b);
}

P2_INLINE struct wide_quad wide_of_quads(lanes first, lanes second)
{
    const lane_ints places = {0, 4, 8, 12, 16, 20, 24, 28, 1, 5, 9, 13, 17, 21, 25, 29};
    const lanes xy = picked_floats(first, second, places),
                zw = picked_floats(first, second, places + 2);
    return (struct wide_quad){{_mm512_cvtps_pd(_mm512_castps512_ps256(xy)),
                               _mm512_cvtps_pd(_mm512_extractf32x8_ps(xy, 1)),
                               _mm512_cvtps_pd(_mm512_castps512_ps256(zw)),
                               _mm512_cvtps_pd(_mm512_extractf32x8_ps(zw, 1))}};
}

P2_INLINE lanes narrowed(wide low, wide high)
{
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(low)), _mm512_cvtpd_ps(high),
                              1);
}

P2_INLINE void wide_to_quads(p2_quad records[WIDTH], wide x, wide y, wide z, wide w)
{
    const lane_ints places = {0, 8, 16, 24, 1, 9, 17, 25, 2, 10, 18, 26, 3, 11, 19, 27};
    const lanes xy = narrowed(x, y), zw = narrowed(z, w);
    lanes_store(records, picked_floats(xy, zw, places));
    lanes_store(records + WIDTH / 2, picked_floats(xy, zw, places + WIDTH / 2));
}

#endif
